"""Find the prose of a Markdown text with markdown-it-py, whose tokens have line numbers but no offsets."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, pairwise

lazy from markdown_it import MarkdownIt, rules_inline
lazy from markdown_it.rules_inline import StateInline
lazy from markdown_it.token import Token

from corefsieve.frontends.layout import TABLE_ROW, Line, create_code_edit, iter_line_breaks, iter_url_edits
from corefsieve.frontends.prose import Edit, EditKind, remove_overlaps
from corefsieve.packs.frontend_model import LayoutRules

type _InlineRule = Callable[[StateInline, bool], bool]

_LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*+\r?\n(?=[\w\"'-]++ ?[:=])(?s:.*?)\n\1[ \t]*+(?=[\r\n]|\Z)")
_EXTENSION_MARKUP = re.compile(r"\A\[(?:[ xX]|![A-Za-z]++)\](?=\s|\Z)|\[\^[\w-]++\]:?|[ ]\{#[\w-]++\}\Z")
"""Task list boxes, alert labels, footnote labels and heading ids, which CommonMark treats as text."""
_HTML_CODE = re.compile(r"<(code|kbd|samp|tt)>[^<]*+</\1>")
_HTML_LINE_BREAK = re.compile(r"<br\s*+/?>", re.IGNORECASE)
_BLOCK_TYPES = ("fence", "code_block", "html_block", "table_open")
_SPAN_KEY = "source_span"


def find_markdown_edits(text: str, rules: LayoutRules) -> list[Edit]:
    """Return the sorted, disjoint edits that reduce the Markdown `text` to the prose of its paragraphs and headings."""
    # These replacements keep every offset. The library would replace NUL itself.
    text = text.replace("\0", "\ufffd")
    source_start = int(text.startswith("\ufeff"))
    if front_matter := _FRONT_MATTER.match(text, source_start):
        source_start = front_matter.end()
    line_starts = [source_start, *(match.end() for match in _LINE_END.finditer(text, source_start)), len(text)]
    edits = [Edit(0, source_start, EditKind.BLOCK)]
    position, block_end_line = source_start, 0
    for token in _create_parser().parse(text[source_start:]):
        if not token.map or token.map[0] < block_end_line:
            continue
        if token.type in _BLOCK_TYPES:
            start, end, block_end_line = line_starts[token.map[0]], line_starts[token.map[1]], token.map[1]
            # The last line break stays outside the block, so that a speaker label after it starts a line.
            end = start + len(text[start:end].rstrip())
            edits += (Edit(position, start, EditKind.BREAK), Edit(start, end, EditKind.BLOCK))
            position = end
        elif token.type == "inline" and token.content.strip():
            lines = _locate_lines(text, token.content, line_starts[token.map[0] : token.map[1] + 1])
            edits.append(Edit(position, lines[0].content_start, EditKind.BREAK))
            edits += _iter_paragraph_edits(token, lines, rules)
            position = lines[-1].end
    return remove_overlaps([*edits, Edit(position, len(text), EditKind.BREAK)])


def _locate_lines(text: str, content: str, line_starts: list[int]) -> list[Line]:
    """Return the position in `text` of each line of an inline token's `content`, without its outer whitespace."""
    lines = []
    for content_line, (start, end) in zip(content.split("\n"), pairwise(line_starts), strict=False):
        stripped = content_line.strip()
        lines.append(Line(start, max(text.rfind(stripped, start, end), start) if stripped else start, stripped))
    return lines


def _iter_paragraph_edits(token: Token, lines: list[Line], rules: LayoutRules) -> Iterator[Edit]:
    """Yield the edits of the inline `token`, whose content is `lines`, with offsets in the source."""
    content_lines = token.content.split("\n")
    line_offsets = list(accumulate((len(line) + 1 for line in content_lines), initial=0))
    indents = [len(line) - len(line.lstrip()) for line in content_lines]

    def map_offset(offset: int) -> int:
        index = min(bisect_right(line_offsets, offset), len(lines)) - 1
        column = offset - line_offsets[index] - indents[index]
        return lines[index].content_start + min(max(column, 0), len(lines[index].content))

    for edit in _iter_inline_edits(token, rules):
        yield edit._replace(start=map_offset(edit.start), end=map_offset(edit.end))
    yield from (Edit(line.start, line.content_start, EditKind.MARKUP) for line in lines[1:])
    yield from (
        Edit(line.content_start, line.end, EditKind.BLOCK) for line in lines if TABLE_ROW.fullmatch(line.content)
    )
    yield from iter_line_breaks([line for line in lines if line.content], rules)


def _iter_inline_edits(token: Token, rules: LayoutRules) -> Iterator[Edit]:
    """Yield the edits of the inline `token`, with offsets in its content. They may overlap."""
    content = token.content
    for child in token.children or ():
        if _SPAN_KEY not in child.meta or child.type == "text":
            continue
        start, end = child.meta[_SPAN_KEY]
        match child.type:
            case "code_inline":
                yield create_code_edit(content, start, end, rules)
            case "link_open" if child.markup == "autolink":
                yield Edit(start, start + 1, EditKind.MARKUP)
                yield Edit(start + 1, end - 1, EditKind.LITERAL)
                yield Edit(end - 1, end, EditKind.MARKUP)
            case "text_special":
                yield Edit(start, end, EditKind.MARKUP, child.content)
            case "hardbreak":
                yield Edit(start, start + 1, EditKind.MARKUP)
            case "html_inline" if code := _HTML_CODE.match(content, start):
                yield Edit(start, code.end(), EditKind.LITERAL)
            case "html_inline" if _HTML_LINE_BREAK.fullmatch(child.content):
                yield Edit(start, end, EditKind.MARKUP, " ")
            # The library keeps the inner one of two emphasis characters as the token.
            case "strong_open":
                yield Edit(start - 1, end, EditKind.MARKUP)
            case "strong_close":
                yield Edit(start, end + 1, EditKind.MARKUP)
            case _:
                yield Edit(start, end, EditKind.MARKUP)
    yield from (Edit(*match.span(), EditKind.MARKUP) for match in _EXTENSION_MARKUP.finditer(content))
    yield from iter_url_edits(content, 0, len(content))


@cache
def _create_parser() -> MarkdownIt:
    """Return a CommonMark parser with tables and strikethrough, whose inline tokens have their spans in `meta`."""
    # `text_join` would merge escapes and character references into the adjacent text.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
    inline_rules: dict[str, _InlineRule] = {
        "escape": rules_inline.escape,
        "backticks": rules_inline.backtick,
        "strikethrough": rules_inline.strikethrough.tokenize,
        "emphasis": rules_inline.emphasis.tokenize,
        "link": rules_inline.link,
        "image": rules_inline.image,
        "autolink": rules_inline.autolink,
        "html_inline": rules_inline.html_inline,
        "entity": rules_inline.entity,
    }
    for name, rule in inline_rules.items():
        parser.inline.ruler.at(name, _record_spans(name, rule))
    return parser


def _record_spans(name: str, rule: _InlineRule) -> _InlineRule:
    """Wrap the inline `rule` called `name`, so that it stores the span of each markup token that it creates."""

    def apply_rule(state: StateInline, silent: bool) -> bool:
        start, first_index = state.pos, len(state.tokens) + bool(state.pending)
        if not rule(state, silent):
            return False
        # The first new token is the pending text, if there was any.
        if silent or not (tokens := state.tokens[first_index:]):
            return True
        if name == "link":
            tokens[0].meta[_SPAN_KEY] = (start, start + 1)
            tokens[-1].meta[_SPAN_KEY] = (state.md.helpers.parseLinkLabel(state, start, True), state.pos)
        elif name in ("emphasis", "strikethrough"):
            offsets = accumulate((len(token.content) for token in tokens), initial=start)
            for token, span in zip(tokens, pairwise(offsets), strict=True):
                token.meta[_SPAN_KEY] = span
        else:
            tokens[0].meta[_SPAN_KEY] = (start, state.pos)
        return True

    return apply_rule
