"""Convert a pack's examples to required cases, which tuning must keep correct."""

from dataclasses import replace
from itertools import combinations

from corefsieve.analysis import parses
from corefsieve.analysis.examples import (
    NON_SIEVE_SECTIONS,
    Example,
    find_examples,
    is_defined_in_pack,
    remove_whitespace,
)
from corefsieve.document import Document, create_annotated_entity
from corefsieve.formats import InputChunk, read, read_chunk, write
from corefsieve.packs.pack import Pack
from corefsieve.pipeline.pipeline import LEARNED_PARTS
from corefsieve.resolver import Resolver
from corefsieve.tuning.required import REQUIRED_CASES_FILE
from corefsieve.utils.files import write_atomically

_EXAMPLE_ID_PREFIX = "example-"


def write_required_cases(pack: Pack) -> int:
    """Write the pack's own sieve examples that its rules resolve correctly in the default scheme.

    Existing cases that were not generated from examples are kept.

    Returns:
        The number of examples written.
    """
    file = pack.directory / REQUIRED_CASES_FILE
    parses_by_text = parses.load_stored_parses(parses.list_parse_files(pack))
    examples, _ = find_examples(pack)
    cases_by_text = {
        key: _build_required_case(example, parses_by_text[key])
        for example in examples
        if (key := remove_whitespace(example.text)) in parses_by_text
        and is_defined_in_pack(pack, example.location)
        and example.rule.partition("/")[0] not in NON_SIEVE_SECTIONS
    }
    cases = _round_trip_conllu(list(cases_by_text.values()))
    results = Resolver(pack.name, without=LEARNED_PARTS).pipe(cases)
    passing_cases = [
        case
        for case, result in zip(cases, results, strict=True)
        if case.entities and _matches_expected_links(case, result)
    ]
    existing_cases = read(file) if file.is_file() else ()
    manual_cases = [case for case in existing_cases if not case.id.startswith(_EXAMPLE_ID_PREFIX)]
    write_atomically(write([*passing_cases, *manual_cases], "conllu"), file)
    return len(passing_cases)


def _build_required_case(example: Example, parse: Document) -> Document:
    extents_by_entity: dict[str, list[tuple[int, int]]] = {}
    for span, extent in zip(example.marked_spans, example.align_marked_spans(parse), strict=True):
        if extent:
            extents_by_entity.setdefault(span.entity, []).append(extent)
    entities = [
        create_annotated_entity([parse.create_mention(first, last + 1) for first, last in extents])
        for extents in extents_by_entity.values()
    ]
    return replace(
        example.apply_speakers(parse), id=_EXAMPLE_ID_PREFIX + parse.id, genre=None, entities=entities, source=None
    )


def _round_trip_conllu(documents: list[Document]) -> list[Document]:
    """Serialize and reload `documents`, so that they equal what the tuner will read."""
    return list(read_chunk(InputChunk("conllu", "".join(write(documents, "conllu")), REQUIRED_CASES_FILE, "required")))


def _matches_expected_links(case: Document, result: Document) -> bool:
    expected, actual = _index_entities_by_span(case), _index_entities_by_span(result)
    return all(
        (expected[first] == expected[second]) == (first in actual and actual[first] == actual.get(second))
        for first, second in combinations(expected, 2)
    )


def _index_entities_by_span(document: Document) -> dict[tuple[int, int], int]:
    return {(mention.token_start, mention.token_end): number for number, mention in document.iter_numbered_mentions()}
