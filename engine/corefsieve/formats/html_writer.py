"""Write one self-contained HTML page, with each document's chains coloured and numbered."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from html import escape
from itertools import chain

from corefsieve.document import Document, Mention
from corefsieve.formats.output_chunk import OutputChunk
from corefsieve.formats.pretty import format_title, sanitize_text

# Steps of the golden angle keep neighbouring entities' hues far apart.
_HUE_STEP = 137.5
_MAX_LISTED_MENTIONS = 12
_STYLE = """
:root { color-scheme: light dark; --fill: 88%; --line: 35% }
@media (prefers-color-scheme: dark) { :root { --fill: 22%; --line: 70% } }
body { font: 1.05rem/1.9 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
article { display: grid; grid-template-columns: minmax(0, 1fr) 19rem; gap: 0 2.5rem; margin-bottom: 3rem }
@media (max-width: 50rem) { article { display: block } }
h2 { grid-column: 1 / -1; font-size: 1.2rem; border-bottom: 1px solid GrayText; overflow-wrap: anywhere }
.text { white-space: pre-wrap; overflow-wrap: anywhere }
ol { margin: 0; position: sticky; top: 1rem; max-height: 95vh; overflow: auto; align-self: start; line-height: 1.5 }
li { margin: .2rem 0 .5rem }
small { display: block; opacity: .75 }
[data-entity] { background: hsl(var(--hue) 75% var(--fill)); color: inherit; font: inherit; cursor: pointer;
  border: 0; border-bottom: 2px solid hsl(var(--hue) 60% var(--line)); border-radius: .2em; padding: 0 .15em;
  text-align: start }
button { vertical-align: top }
mark:not(.cut)::after { content: attr(data-entity); font-size: .65em; vertical-align: sub; line-height: 0;
  margin-inline-start: .15em }
.chosen { outline: 2px solid CanvasText }
"""
_SCRIPT = """
document.addEventListener("click", event => {
  const target = event.target.closest("[data-entity]");
  const wasChosen = target?.classList.contains("chosen");
  document.querySelectorAll(".chosen").forEach(each => each.classList.remove("chosen"));
  if (!target || wasChosen) return;
  const chain = target.closest("article").querySelectorAll(`[data-entity="${target.dataset.entity}"]`);
  chain.forEach(each => each.classList.add("chosen"));
  if (target.tagName === "BUTTON") chain[0].scrollIntoView({block: "nearest"});
});
"""
_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; "
    f"script-src 'sha256-{b64encode(sha256(_SCRIPT.encode()).digest()).decode()}'"
)


def render_document(document: Document) -> OutputChunk:
    """Render one document as an `<article>` with its marked text and its list of entities."""
    title = _escape_text(format_title(document))
    text = f'<div class="text" dir="auto">{"".join(_render_marked_text(document))}</div>'
    return OutputChunk(
        f'<article>\n<h2 dir="auto">{title}</h2>\n{text}\n{_render_chains(document)}\n</article>\n', title=title
    )


def join_chunks(chunks: Iterable[OutputChunk]) -> Iterator[str]:
    """Wrap the chunks in a page that is titled after the first document."""
    chunks = iter(chunks)
    first_chunk = next(chunks, None)
    yield (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}">\n'
        f"<title>Coreference{f' in {first_chunk.title}' if first_chunk else ''}</title>\n"
        f"<style>{_STYLE}</style>\n</head>\n<body>\n"
    )
    yield from (chunk.text for chunk in chain([first_chunk] if first_chunk else [], chunks))
    yield f"<script>{_SCRIPT}</script>\n</body>\n</html>\n"


def _escape_text(text: str) -> str:
    return escape(sanitize_text(text))


def _format_entity_attributes(entity_number: int) -> str:
    return f'data-entity="{entity_number}" style="--hue: {entity_number * _HUE_STEP % 360:.0f}"'


def _format_opening_tag(document: Document, entity_number: int, mention: Mention, is_last_fragment: bool) -> str:
    tooltip_lines = [document.entities[entity_number - 1].name]
    if mention.rule:
        tooltip_lines.append(f"rule: {mention.rule}")
    if mention.confidence is not None:
        tooltip_lines.append(f"confidence: {mention.confidence:.0%}")
    tooltip = "&#10;".join(map(_escape_text, tooltip_lines))
    class_attribute = "" if is_last_fragment else ' class="cut"'
    return f'<mark {_format_entity_attributes(entity_number)}{class_attribute} title="{tooltip}">'


def _render_marked_text(document: Document) -> Iterator[str]:
    """Yield the text with `<mark>` elements. They must nest, so a mention that crosses another's end is split there."""
    # A stack of (start, entity number, mention), with the next fragment to open on top.
    pending = sorted(
        ((mention.start, number, mention) for number, mention in document.iter_numbered_mentions() if mention.text),
        key=_get_sort_key,
        reverse=True,
    )
    offset, open_ends = 0, [len(document.text)]
    while open_ends:
        if pending and pending[-1][0] < open_ends[-1]:
            start, entity_number, mention = pending.pop()
            end = min(mention.end, open_ends[-1])
            open_ends.append(end)
            if end < mention.end:
                pending.append((end, entity_number, mention))
                pending.sort(key=_get_sort_key, reverse=True)
            opening_tag = _format_opening_tag(document, entity_number, mention, is_last_fragment=end == mention.end)
            yield _escape_text(document.text[offset:start]) + opening_tag
            offset = start
        else:
            end = open_ends.pop()
            yield _escape_text(document.text[offset:end]) + ("</mark>" if open_ends else "")
            offset = end


def _get_sort_key(fragment: tuple[int, int, Mention]) -> tuple[int, int]:
    start, _, mention = fragment
    return start, -mention.end


def _render_chains(document: Document) -> str:
    items = []
    for entity_number, entity in enumerate(document.entities, 1):
        texts = list(dict.fromkeys(" ".join(mention.text.split()) for mention in entity.mentions))
        mention_list = " · ".join(f"<bdi>{_escape_text(text)}</bdi>" for text in texts[:_MAX_LISTED_MENTIONS])
        ellipsis = " …" if len(texts) > _MAX_LISTED_MENTIONS else ""
        button = f'<button {_format_entity_attributes(entity_number)} dir="auto">{_escape_text(entity.name)}</button>'
        items.append(f"<li>{button} ({len(entity.mentions)})<small>{mention_list}{ellipsis}</small></li>\n")
    return f"<ol>\n{''.join(items)}</ol>" if items else "<p>No entities.</p>"
