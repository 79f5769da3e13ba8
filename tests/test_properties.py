"""Invariants and fuzz tests. With COREFSIEVE_FUZZ=N, the readers and the rule parser get N inputs each."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import corefsieve
from corefsieve import CorefsieveError
from corefsieve.formats import WRITERS, InputChunk, read_chunk
from corefsieve.formats.names import read_names
from helpers import STORY, build_conllu, build_tree_document, write_pack
from test_formats import CONLL, COREFUD

FUZZ_INPUT_COUNT = int(os.environ.get("COREFSIEVE_FUZZ", 150))
TEXT_FRAGMENTS = [
    *("Mara Quist", "she", "her keys", "the old boat", "it", "Tomas and Ines", "they", "I", "you", "he's", "Dr. Berg"),
    *("said", "lost", "saw", "is", "who", "and", ",", ".", ".", '"', "(", ")", "\n\n", "\nANNA: ", "\nBEN: ", "😀"),
]
TEXTS = [" ".join(random.Random(seed).choices(TEXT_FRAGMENTS, k=3 * seed)) for seed in range(16)]
NAMES = {"Mara Quist": {"aliases": ["the old boat", "Ines"], "gender": "f"}, "Berg": []}


@pytest.fixture(scope="module")
def documents(english):
    return list(english.pipe(TEXTS))


@pytest.mark.parametrize("options", [{}, {"singletons": True, "scheme": "full", "names": NAMES}], ids=["", "names"])
def test_entities_partition_mentions_at_any_batch_size(documents, options):
    resolver = corefsieve.load("en", **options)
    resolved = list(resolver.pipe(documents))
    assert sum(len(document.entities) for document in resolved) > 20
    for document in resolved:
        mentions = [mention for _, mention in document.iter_numbered_mentions()]
        assert len({(mention.start, mention.end) for mention in mentions}) == len(mentions)
        assert all(document.text[mention.start : mention.end] == mention.text != "" for mention in mentions)
    for batch_characters in (1, 300):
        assert list(resolver.pipe(documents, batch_characters)) == resolved


def test_given_mentions_override_pack_decisions(english, documents):
    rng = random.Random(0)
    for document in documents[2:]:
        words = rng.sample(range(len(document.words)), 6)
        given = {(document.words.start[word], document.words.end[word]): index % 2 for index, word in enumerate(words)}
        resolved = english(document, mentions=[(*span, entity) for span, entity in given.items()])
        entity_by_span = {(mention.start, mention.end): number for number, mention in resolved.iter_numbered_mentions()}
        assert (
            len({(entity, entity_by_span[span]) for span, entity in given.items()})
            == len(set(map(entity_by_span.get, given)))
            == 2
        )


def test_parser_batch_size_does_not_change_result(english, documents):
    assert list(english.pipe(TEXTS, 1)) == documents


def test_hash_seed_does_not_change_output(tmp_path, documents):
    (tmp_path / "in.conllu").write_text("".join(corefsieve.write(documents, "conllu")), "utf-8")
    (tmp_path / "names.txt").write_text("Mara Quist | Ines | the old boat\nBerg")
    command = [sys.executable, "-m", "corefsieve", "resolve", "in.conllu", "--names", "names.txt", "--to", "html"]
    first_output, second_output = (
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True).stdout
        for seed in "12"
    )
    assert first_output == second_output and b"<mark" in first_output


FUZZ_TOKENS = [
    *"\t\n\r ()[]{}|-_.:;,=#*&!@?/\\\"'01²٣\ufeff\u2028",
    *("\n\n", "-1", "9" * 5000, "1e999", "null", "true", "[]", "{}", '""', "1-2", "1.1", "[1/2]", "\\ud800", "remove"),
]


def mutate_text(text, seed):
    """Return `text` with one to three characters, fields or lines deleted, inserted, duplicated or replaced."""
    rng = random.Random(seed)
    for _ in range(rng.randint(1, 3)):
        separator = rng.choice(["", "", "\n", "\t" if "\t" in text else " "])
        parts = text.split(separator) if separator else list(text)
        index, replacements = (
            rng.randrange(len(parts) + 1),
            rng.choice([FUZZ_TOKENS, FUZZ_TOKENS, parts or FUZZ_TOKENS, [""]]),
        )
        parts[index : index + rng.randint(0, 1)] = [rng.choice(replacements)]
        text = separator.join(parts)
    return text


JSONL_RECORD = {
    "id": "a",
    "text": "Ada met Bea",
    "sentences": [["Ada", "met"], ["Bea"]],
    "speakers": [["A", "A"], ["B"]],
    "clusters": [[[0, 0], [2, 2]]],
    "given": {"mentions": [[0, 3, "x"]], "named_entities": [{"start": 8, "end": 11, "label": "ORG"}], "names": ["Bea"]},
}


@pytest.fixture(scope="module")
def permissive_resolver(tmp_path_factory):
    """A resolver whose pack requires no annotation layer, so that it accepts any document from a mutated file."""
    pack_directory = write_pack(tmp_path_factory.mktemp("pack"), pack="format: 1\nextends: ud\nneeds: []")
    return corefsieve.load(pack_directory)


@pytest.mark.parametrize(
    ("format", "text"),
    [("conllu", COREFUD), ("conllu", build_conllu(*STORY)), ("conll", CONLL), ("jsonl", json.dumps(JSONL_RECORD))],
    ids=["corefud", "conllu", "conll", "jsonl"],
)
def test_mutated_input_is_read_or_rejected_with_line_number(permissive_resolver, format, text):
    documents, errors = [], []
    for seed in range(FUZZ_INPUT_COUNT):
        documents += read_chunk(InputChunk(format, mutate_text(text, seed), "file", "stem"), errors.append)
    assert documents and errors and all(error.location.line for error in errors)
    for document in permissive_resolver.pipe(documents, on_error=errors.append):
        for output_format in WRITERS:
            assert isinstance("".join(corefsieve.write([document], output_format)), str)


def test_mutated_names_table_is_read_or_rejected(tmp_path):
    rejected_count = 0
    for seed in range(FUZZ_INPUT_COUNT):
        (tmp_path / "names.csv").write_text(mutate_text('name,aliases,gender\nAda,"A|B",f\nBea,,\n', seed), "utf-8")
        try:
            assert all(name.name for name in read_names(tmp_path / "names.csv"))
        except CorefsieveError as error:
            rejected_count += bool(error.location.line)
    assert 0 < rejected_count < FUZZ_INPUT_COUNT


RULES = {
    "mentions": "extract:\n  all: {from: words}\n  runs:\n    pattern: word(word.form matches /^[A-Z]/)+ head(true)?\n",
    "attributes": 'mentions:\n  key:\n    a: replace(mention.head.lower, /(.)$/, "\\1") if mention.length < 2\n'
    "predicates:\n  same(a, b): a.key in b.entity.key\n",
    "sieves": "s:\n  search: {limit: 3, order: tree}\n  prefer: {near: -1 * anaphor.position}\n  rules:\n    r:\n"
    "      when:\n        same?: same(anaphor, candidate) and not anaphor has word(word.lower in @listed)\n",
    "resolved": "spelling:\n  when: {later: anaphor > candidate}\n  suffix: '\"s\"'\n",
}


def test_mutated_rule_file_runs_or_is_rejected_with_line_number(tmp_path):
    story, rejected_count = build_tree_document(*STORY), 0
    for seed in range(FUZZ_INPUT_COUNT):
        name = list(RULES)[seed % len(RULES)]
        write_pack(tmp_path, extends=None, lexicons__listed="met", **RULES)
        Path(tmp_path, f"{name}.yaml").write_text(mutate_text(RULES[name], seed), "utf-8")
        try:
            corefsieve.load(tmp_path)(story).resolved_text()
        except CorefsieveError as error:
            assert error.location.line
            rejected_count += 1
    assert 0 < rejected_count < FUZZ_INPUT_COUNT
