"""Store the parses of a pack's examples, so that `check` needs no parser and is independent of parser versions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from corefsieve.analysis.examples import Example, remove_whitespace
from corefsieve.document import Document, Span
from corefsieve.errors import PackError, SourceLocation
from corefsieve.formats import InputChunk, read, read_chunk, write
from corefsieve.frontends import FrontEnd
from corefsieve.packs.layout import INDUCED_DIRECTORY
from corefsieve.packs.pack import Pack
from corefsieve.utils.files import write_atomically

PARSES_FILENAME = "examples.conllu"
INDUCED_PARSES_FILE = f"{INDUCED_DIRECTORY}/{PARSES_FILENAME}"
_PARSER_COMMENT_PREFIX = "# parser = "
_WORD_LINE_PATTERN = re.compile(r"[0-9]+\t")
_NAMED_ENTITY_PATTERN = re.compile(r"[\t|]NE=(?P<prefix>[BI])-(?P<label>[^|\t]+)[^\t]*$")


def load_stored_parses(files: Iterable[Path]) -> dict[str, Document]:
    """Load parses, keyed by their text without whitespace. Later files override earlier ones."""
    return {
        remove_whitespace(document.text): _restore_named_entities(document) for file in files for document in read(file)
    }


def list_parse_files(pack: Pack) -> list[Path]:
    """Return the files of stored parses of `pack` and of the packs that it extends, induced ones first."""
    return [*pack.find_inherited_files(INDUCED_PARSES_FILE), *pack.find_inherited_files(PARSES_FILENAME)]


def read_parse(text: str) -> Document:
    """Return the document that `serialize_parse` wrote as `text`."""
    return _restore_named_entities(next(read_chunk(InputChunk("conllu", text, PARSES_FILENAME, "example"))))


def parse_examples(pack: Pack, examples: Sequence[Example], parser: str | None) -> dict[str, Document]:
    """Parse `examples` with `parser`, or with the pack's parser if it is None. Keys are as in `load_stored_parses`."""
    examples_by_text = {remove_whitespace(example.text): example for example in examples}
    documents = [Document(example.text, example.rule.replace("/", "-")) for example in examples_by_text.values()]
    prepared_documents = FrontEnd(pack, parser, transcript=False).prepare_documents(documents)
    return dict(zip(examples_by_text, prepared_documents, strict=True))


def store_parses(pack: Pack, examples: Sequence[Example], parser: str | None, reparse: bool = False) -> int:
    """Parse the examples without a stored or inherited parse, and rewrite the pack's file of parses.

    Generated parses that no example uses are deleted. A parse without a `# parser =` line is always kept.

    Args:
        pack: The pack to write to.
        examples: All examples of `pack`.
        parser: The parser to use. Defaults to the pack's parser.
        reparse: Whether to replace the pack's existing generated parses too.

    Returns:
        The number of texts that were parsed.
    """
    file = pack.directory / PARSES_FILENAME
    inherited_parses = load_stored_parses(path for path in list_parse_files(pack) if path != file)
    local_parses = load_stored_parses([file] if file.is_file() else [])
    example_keys = dict.fromkeys(remove_whitespace(example.text) for example in examples)
    serialized_parses = {
        key: "\n".join(get_source_lines(document)).strip("\n") + "\n\n"
        for key, document in local_parses.items()
        if (key in example_keys and not reparse)
        or not any(line.startswith(_PARSER_COMMENT_PREFIX) for line in get_source_lines(document))
    }
    available_keys = serialized_parses.keys() | inherited_parses.keys()
    unparsed = [example for example in examples if remove_whitespace(example.text) not in available_keys]
    used_ids = {local_parses[key].id for key in serialized_parses}
    new_parses = parse_examples(pack, unparsed, parser)
    parser_name = Path(parser or pack.parser_rules.model or pack.name).name
    for key, document in new_parses.items():
        numbered_ids = (f"{document.id}-{number}" for number in count(1))
        document_id = next(numbered_id for numbered_id in numbered_ids if numbered_id not in used_ids)
        used_ids.add(document_id)
        serialized_parses[key] = serialize_parse(replace(document, id=document_id), parser_name)
    if serialized_parses:
        ordered_keys = example_keys | serialized_parses
        write_atomically((serialized_parses[key] for key in ordered_keys if key in serialized_parses), file)
    else:
        file.unlink(missing_ok=True)
    return len(new_parses)


def require_writable(pack: Pack) -> None:
    """Raise `PackError` for a shipped pack that was loaded by name. Maintainers pass its directory instead."""
    if Path(pack.name) != pack.directory:
        hint = "pass its directory to maintain it, or create your own with 'corefsieve init DIR'"
        raise PackError(f"'{pack.name}' is a shipped pack; {hint}", SourceLocation(str(pack.directory)))


def get_source_lines(document: Document) -> Sequence[str]:
    """Return the input lines that `document` was read from, if any."""
    return list(document.source.lines) if document.source else ()


def serialize_parse(document: Document, parser_name: str) -> str:
    """Format `document` as CoNLL-U with a `# parser =` line, and named entities as `NE=` tags in the last column."""
    lines = "".join(write([replace(document, entities=[], source=None)], "conllu")).split("\n")
    lines = [f"{_PARSER_COMMENT_PREFIX}{parser_name}" if line.startswith("# global.Entity") else line for line in lines]
    word_line_indices = [index for index, line in enumerate(lines) if _WORD_LINE_PATTERN.match(line)]
    for start, end, label in document.named_entities or ():
        for word_index in range(start, end):
            line_index = word_line_indices[word_index]
            if not _NAMED_ENTITY_PATTERN.search(line := lines[line_index]):
                line_prefix = line[:-1] if line.endswith("\t_") else f"{line}|"
                lines[line_index] = f"{line_prefix}NE={'B' if word_index == start else 'I'}-{label}"
    return "\n".join(lines)


def _restore_named_entities(document: Document) -> Document:
    """Return `document` with the named entities that its `NE=` tags encode."""
    spans: list[Span] = []
    for word_index, line in enumerate(filter(_WORD_LINE_PATTERN.match, get_source_lines(document))):
        if match := _NAMED_ENTITY_PATTERN.search(line):
            is_continuation = match["prefix"] == "I" and spans and spans[-1].end == word_index
            spans.append(Span(spans.pop().start if is_continuation else word_index, word_index + 1, match["label"]))
    return replace(document, named_entities=spans) if spans else document
