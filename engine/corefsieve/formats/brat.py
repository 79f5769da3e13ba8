"""Write brat's standoff annotation, whose offsets are those of the document's text."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from corefsieve.document import Document, Mention
from corefsieve.errors import InputError
from corefsieve.formats.losses import LossReport, list_word_mentions
from corefsieve.formats.output_chunk import OutputChunk, log_chunk_warnings

ANNOTATION_CONF = """\
[entities]
Mention

[relations]
Coreference\tArg1:Mention, Arg2:Mention
<OVERLAP>\tArg1:Mention, Arg2:Mention, <OVL-TYPE>:<ANY>

[events]

[attributes]
"""
"""The `annotation.conf` under which brat shows and edits these files."""

# An annotation line cannot contain a line break or a tab, so a mention with one is split into fragments.
_FRAGMENT_PATTERN = re.compile(r"\S(?:[^\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]*\S)?")


def render_document(document: Document) -> OutputChunk:
    """Render the `.ann` content. The chunk's title is the document's id, if the input specified one."""
    explicit_id = document.unique_id if document.source and document.source.has_id else ""
    losses = LossReport(document, "brat")
    text = "".join(_iter_annotation_lines(document, losses))
    return OutputChunk(text, title=explicit_id, source_text=document.text, warnings=losses.format_warnings())


def join_chunks(chunks: Iterable[OutputChunk]) -> Iterator[str]:
    """Yield the text of the only chunk. Raise InputError if there are several."""
    first_chunks = list(islice(chunks, 2))
    if len(first_chunks) > 1:
        raise InputError("brat needs a pair of files per document; write several documents to a directory with -o DIR/")
    yield from (chunk.text for chunk in log_chunk_warnings(first_chunks))


def _iter_annotation_lines(document: Document, losses: LossReport) -> Iterator[str]:
    mention_id = 0
    for entity in document.entities:
        mentions = []
        for mention in list_word_mentions(entity.mentions, losses):
            if mention.text.strip():
                mentions.append(mention)
            else:
                losses.add_mention_change("mentions of only whitespace are omitted", mention)
        for index, mention in enumerate(mentions):
            mention_id += 1
            yield f"T{mention_id}\tMention {_format_text_bound(mention)}\n"
            if index:
                yield f"R{mention_id}\tCoreference Arg1:T{mention_id} Arg2:T{mention_id - 1}\n"
            if mention.rule:
                yield f"#{mention_id}\tAnnotatorNotes T{mention_id}\t{' '.join(mention.rule.split())}\n"


def _format_text_bound(mention: Mention) -> str:
    fragments = list(_FRAGMENT_PATTERN.finditer(mention.text))
    offsets = ";".join(f"{mention.start + fragment.start()} {mention.start + fragment.end()}" for fragment in fragments)
    return f"{offsets}\t{' '.join(fragment[0] for fragment in fragments)}"
