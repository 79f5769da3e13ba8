"""Write CoNLL-U with CorefUD annotation."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from corefsieve.document import Document, Mention, Node
from corefsieve.document.ids import IdAllocator, normalize_line
from corefsieve.formats.brackets import build_bracket_marks, require_words
from corefsieve.formats.conllu import MISSING_VALUE, is_declaration, is_document_start, parse_comment
from corefsieve.formats.conllu_lines import generate_lines
from corefsieve.formats.corefud import DEFAULT_FIELDS
from corefsieve.formats.losses import LossReport, iter_corefud_mentions
from corefsieve.formats.output_chunk import OutputChunk, allocate_document_id, log_chunk_warnings, log_renamed_id

_ENTITY_DECLARATION = f"# global.Entity = {'-'.join(DEFAULT_FIELDS)}"
_UNANNOTATED_SUFFIXES = (f"\t{MISSING_VALUE}", "\tSpaceAfter=No")
_COREFERENCE_ATTRIBUTES = ("Entity=", "Bridge=", "SplitAnte=")
_SENTENCE_ID_PATTERN = re.compile(r"(\n# sent_id = )(.*)")
_INVALID_SENTENCE_ID_CHARACTER = re.compile(r"[ /]")


def render_document(document: Document) -> OutputChunk:
    """Render one document. If it was read from CoNLL-U, only the coreference in its source lines changes.

    Returns:
        A chunk whose `text` is a `str.format` template, with a positional field for each entity's id and the field
        `newdoc` for the `# newdoc` line, or `optional_newdoc` if the source has none. Its `title` is the document's id.
    """
    losses = LossReport(document, "conllu")
    if not document.words:
        require_words(document)
        losses.add_change("documents without words are omitted", repr(document.id))
        return OutputChunk("", warnings=losses.format_warnings())
    source = document.source if document.source and document.source.format == "conllu" else None
    lines = [
        line.replace("{", "{{").replace("}", "}}")
        for line in (source.lines if source else generate_lines(document, losses))
        if not is_declaration(line)
    ]
    _replace_coreference(lines, document, bool(source), losses)
    newdoc_indices = [index for index, line in enumerate(lines) if "newdoc" in line and is_document_start(line)]
    if newdoc_indices:
        has_id = not source or any(parse_comment(lines[index])[1] for index in newdoc_indices)
        for index in reversed(newdoc_indices):
            del lines[index]
        lines[newdoc_indices[0] : newdoc_indices[0]] = ["{newdoc}" if has_id else "# newdoc", _ENTITY_DECLARATION]
    else:
        leading_blank_count = next(index for index, line in enumerate(lines) if line.strip())
        lines[:leading_blank_count] = ["{optional_newdoc}" + _ENTITY_DECLARATION]
    return OutputChunk(
        "\n".join(lines).strip("\n") + "\n\n",
        title=normalize_line(document.unique_id) or MISSING_VALUE,
        entity_count=len(document.entities),
        warnings=losses.format_warnings(),
        copied_file=source.location.file if source else "",
        has_id=bool(document.source and document.source.has_id),
    )


def join_chunks(chunks: Iterable[OutputChunk]) -> Iterator[str]:
    """Fill in the ids of entities, documents and sentences, which must be unique per file."""
    next_entity_id = 1
    document_ids, sentence_ids = IdAllocator(), IdAllocator()
    for index, chunk in enumerate(chunk for chunk in log_chunk_warnings(chunks) if chunk.text):
        document_id = allocate_document_id(document_ids, chunk)
        newdoc = f"# newdoc id = {document_id}"
        entity_ids = range(next_entity_id, next_entity_id + chunk.entity_count)
        next_entity_id += chunk.entity_count
        text = chunk.text.format(*entity_ids, newdoc=newdoc, optional_newdoc=f"{newdoc}\n" if index else "")
        prefix = "" if chunk.copied_file else _INVALID_SENTENCE_ID_CHARACTER.sub("_", document_id) + "-"
        renamed_ids: list[tuple[str, str]] = []
        allocate = partial(_allocate_sentence_id, sentence_ids, prefix, chunk.copied_file, renamed_ids)
        yield _SENTENCE_ID_PATTERN.sub(allocate, "\n" + text)[1:]
        if renamed_ids and chunk.copied_file:
            log_renamed_id(f"{chunk.copied_file}: the sent_id", *renamed_ids[0], len(renamed_ids) - 1)


def _allocate_sentence_id(
    allocator: IdAllocator, prefix: str, copied_file: str, renamed_ids: list[tuple[str, str]], comment: re.Match[str]
) -> str:
    """Return `comment` with `prefix` before its id and a suffix if that is in use, which is added to `renamed_ids`."""
    preferred_id = prefix + comment[2]
    if (sentence_id := allocator.allocate_id(preferred_id, copied_file)) != preferred_id:
        renamed_ids.append((preferred_id, sentence_id))
    return comment[1] + sentence_id


def _replace_coreference(lines: list[str], document: Document, has_empty_nodes: bool, losses: LossReport) -> None:
    """Replace the coreference attributes in `lines` with `document.entities`, in place."""
    row_line_indices = [index for index, line in enumerate(lines) if line[:1].isdecimal()]
    nodes = _NodeIndex(lines, row_line_indices, document)
    marks = build_bracket_marks(
        span
        for entity_index, mention in iter_corefud_mentions(document, has_empty_nodes, losses)
        for span in nodes.build_spans(f"e{{{entity_index}}}", mention)
    )
    for index in row_line_indices:
        if index not in marks and lines[index].endswith(_UNANNOTATED_SUFFIXES):
            continue
        leading_columns, _, misc = lines[index].rpartition("\t")
        attributes = [
            attribute
            for attribute in misc.split("|")
            if attribute != MISSING_VALUE and not attribute.startswith(_COREFERENCE_ATTRIBUTES)
        ]
        if index in marks:
            attributes = ["Entity=" + "".join(marks[index]), *filter(None, attributes)]
        lines[index] = f"{leading_columns}\t{'|'.join(attributes) or MISSING_VALUE}"


class _NodeIndex:
    """Maps mentions to `lines`. Nodes are the rows of words and of empty nodes, but not of multiword tokens."""

    def __init__(self, lines: list[str], row_line_indices: list[int], document: Document) -> None:
        self._lines, self._sentences = lines, document.sentences
        self._line_by_node = [index for index in row_line_indices if "-" not in lines[index].partition("\t")[0]]
        self._node_by_word = [
            node for node, index in enumerate(self._line_by_node) if "." not in lines[index].partition("\t")[0]
        ]

    def build_spans(self, entity_id: str, mention: Mention) -> list[tuple[int, int, str, str]]:
        """Return the argument of `build_bracket_marks` for each part of `mention`, with line indices as positions."""
        if not mention.shape:
            first, last = self._node_by_word[mention.token_start], self._node_by_word[mention.token_end - 1]
            head = first if mention.head is None else self._node_by_word[mention.head]
            return [
                (self._line_by_node[first], self._line_by_node[last], f"{entity_id}--{head - first + 1}", entity_id)
            ]
        parts = [(self._find_node(first), self._find_node(last)) for first, last in mention.shape.parts]
        nodes = [node for first, last in parts for node in range(first, last + 1)]
        head_number = nodes.index(self._find_node(mention.shape.head)) + 1
        names = [f"{entity_id}[{number}/{len(parts)}]" for number in range(1, len(parts) + 1)]
        return [
            (self._line_by_node[first], self._line_by_node[last], f"{name}--{head_number}", name)
            for (first, last), name in zip(parts, names if len(parts) > 1 else [entity_id], strict=True)
        ]

    def _find_node(self, node: Node) -> int:
        if not node.empty:
            return self._node_by_word[node.word]
        # An empty node before its sentence's first word is found by searching backward from that word.
        step = -1 if node.word < self._sentences[node.sentence].start else 1
        index = self._node_by_word[node.word + (step < 0)] + step
        while int(self._lines[self._line_by_node[index]].partition("\t")[0].partition(".")[2]) != node.empty:
            index += step
        return index
