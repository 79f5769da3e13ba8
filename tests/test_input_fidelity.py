"""Readers keep every field, boundary and speaker of their input, and scores match the official scorers."""

import json
from dataclasses import astuple
from itertools import combinations, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefsieve
from corefsieve import Document, InputError
from corefsieve.scoring import score
from helpers import STORY, build_conllu, list_chains, list_spans, read_string


def convert_record(resolver, record, format):
    return json.loads("".join(corefsieve.write(resolver.pipe(read_string(json.dumps(record), "jsonl")), format)))


def read_conll(rows, header="#begin document (d); part 000"):
    (document,) = read_string("\n".join([header, *rows, "#end document"]), "conll")
    return document


def list_sentences(document):
    return [" ".join(document.words.form[start:end]) for start, end, *_ in document.sentences]


@pytest.mark.parametrize(
    ("format", "field"),
    [("json", "entities"), ("resolved-json", "resolved"), ("resolved-json", "replacements")]
    + [("jsonl", field) for field in ("sentences", "speakers", "clusters")],
)
def test_field_with_name_of_output_field_is_renamed(english, format, field, caplog):
    output = convert_record(english, {"text": "Mara lost her keys.", field: 7, f"input_{field}": 8}, format)
    assert (output[f"input_input_{field}"], output[f"input_{field}"]) == (7, 8)
    assert output[field] != 7
    assert caplog.messages[0].endswith(f"renamed: '{field}' to 'input_input_{field}'")


def test_unread_layout_field_is_carried_through(english):
    assert convert_record(english, {"text": "Hello.", "speakers": ["Ann", "Bo"]}, "json")["speakers"] == ["Ann", "Bo"]


def test_repeated_json_key_is_rejected():
    with pytest.raises(InputError, match=r"input\.jsonl:1: the field 'text' occurs 2 times"):
        read_string('{"text": "a", "text": "b"}', "jsonl")


@pytest.mark.parametrize(
    ("text", "tokens", "expected"),
    [
        ('He said "hi" (twice).', "He said `` hi '' -LRB- twice -RRB- .", 'He said " hi " ( twice ) .'),
        (
            "“It\u2019s 1/2…” [sic]",
            r"\" It 's 1\/2 ... \" -lsb- sic -rsb-".replace('\\"', '"'),
            "“ It \u2019s 1/2 … ” [ sic ]",
        ),
        ("Cafe\u0301 OPEN", "café open", "Cafe\u0301 OPEN"),
    ],
)
def test_normalized_tokens_are_aligned_with_text(text, tokens, expected):
    document = Document.from_dict({"text": text, "sentences": [tokens.split()]})
    assert (document.text, list(document.words.form)) == (text, tokens.split())
    assert [
        text[start:end] for start, end in zip(document.words.start, document.words.end, strict=True)
    ] == expected.split()


def test_sentence_strings_are_aligned_across_whitespace_differences():
    document = Document.from_dict({"text": "Mara\n  left. She ran.", "sentences": ["Mara left.", "She ran."]})
    assert [turn[:2] for turn in document.given.turns] == [(0, 12), (13, 21)]


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        ([["I", "shall", "go"]], "word 1 of 'sentences', 'shall', does not match 'text' at offset 1"),
        ([["I", "will", "n't", "go"]], "word 1 of 'sentences', 'will', does not match 'text' at offset 1"),
        (["I won't go.", "Bye."], "sentence 1 of 'sentences', 'Bye.', does not match 'text' at offset 11"),
    ],
)
def test_segment_missing_from_text_is_named(sentences, message):
    with pytest.raises(InputError, match=message):
        Document.from_dict({"text": "I won't go. He will.", "sentences": sentences})


FORMS = ["I", "saw", "you", "and", "I", "saw", "you", "."]
SPEAKERS = ["Ann"] * 4 + ["Bo"] * 4


@pytest.mark.parametrize("speakers", [SPEAKERS, [SPEAKERS]])
def test_speakers_of_words_apply_within_sentence(english, speakers):
    document = english({"sentences": [FORMS], "speakers": speakers})
    assert list_spans(document) == [[(0, 1), (6, 7)], [(2, 3), (4, 5)]]
    assert len(document.sentences) == 1
    assert Document.from_dict(json.loads(json.dumps(document.to_dict()))).speaker_spans == tuple(document.speaker_spans)


def test_speakers_of_words_round_trip_through_conll_and_are_reported_for_conllu(english, caplog):
    document = english({"sentences": [FORMS], "speakers": SPEAKERS})
    (written,) = read_string("".join(corefsieve.write([document], "conll")), "conll")
    assert json.loads("".join(corefsieve.write([written], "jsonl")))["speakers"] == [SPEAKERS]
    list(corefsieve.write([document], "conllu"))
    assert caplog.messages[0].endswith("each sentence has only its first speaker: 'Bo' at offset 14")


def test_speakers_that_cannot_be_assigned_to_words_are_rejected():
    with pytest.raises(InputError, match="item 0 of 'speakers' has 2 values with different speakers"):
        Document.from_dict({"sentences": [FORMS], "speakers": [["Ann", "Bo"]]})


@pytest.mark.parametrize("comment", ["# newdoc_id = {}", "#newdoc-id={}", "# newdoc  id: {}", "# newdoc = {}"])
@pytest.mark.usefixtures("small_shards")
def test_spellings_of_newdoc_id_equal_standard_one(run, comment):
    for name, line in (("variant", comment), ("standard", "# newdoc id = {}")):
        Path(f"{name}.conllu").write_text("".join(build_conllu(line.format(name), *STORY) for name in "xy"))
    assert [document.id for document in corefsieve.read("variant.conllu")] == ["x", "y"]
    options = ("--pack", "ud", "--to", "conllu")
    assert run("resolve", "variant.conllu", *options) == run("resolve", "standard.conllu", *options)


def test_attributes_on_closing_bracket_are_named_as_cause():
    with pytest.raises(InputError, match=r":2: the closing bracket 'e1-person-1\)' has attributes; .* 'e1\)'"):
        read_string(build_conllu("a/X/0/root/_/Entity=(e1-person-1 b/X/1/dep/_/Entity=e1-person-1)"), "conllu")


def test_conll_entity_ids_may_have_names():
    rows = ["0\ta\t(abstract-1(place-12", "1\tb\tplace-12)abstract-1)", "2\tc\t(abstract-1)", "3\td\t(e3)|(4)"]
    assert list_chains(read_conll(rows, "# begin document ")) == [["a b", "c"], ["a b"], ["d"], ["d"]]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["d 0 0 a -", "d 0 1 b -", "d 0 0 c -", "d 0 0 e -"], ["a b", "c", "e"]),
        (["1 a -", "2 b -", "1 c -", "", "1 e -"], ["a b", "c", "e"]),
        (["d 0 0 a - (TOP* -", "d 0 1 b - *) -", "d 0 2 c - (TOP*) -"], ["a b", "c"]),
        (['0 " -', "1 a -", "2 ! -", '3 " -', '4 " -', "5 b -"], ['" a ! "', '" b']),
        (["d 0 0 a -", "d 0 1 . -", "d 0 2 b -", ""], ["a . b"]),
        (["d 0 0 a -", "d 0 0 b -", ""], ["a b"]),
    ],
)
def test_conll_sentences_without_blank_lines(rows, expected):
    assert list_sentences(read_conll(rows)) == expected


def test_parser_splits_conll_document_without_boundaries(english):
    sentences = ["Mara lost her keys .", "She had left them in the U.S.", "It was very late when she found them ."]
    rows = [f"{index}\t{form}\t_" for index, form in enumerate(" ".join(sentences).split())]
    resolved = english(read_conll(rows))
    assert list_sentences(resolved) == sentences
    assert "" not in "".join(corefsieve.write([resolved], "conll")).splitlines()


def build_conll_document(entities, word_count=6):
    cells = [
        "|".join(f"({index})" for index, entity in enumerate(entities) for item in entity if item == word)
        for word in range(word_count)
    ]
    return read_conll([f"w {cell or '-'}" for cell in cells])


def test_span_in_two_key_entities_scores_as_in_reference_scorer():
    scores = score([build_conll_document([[0, 1], [1, 2, 3]])], [build_conll_document([[0, 1, 2, 3]])], singletons=True)
    assert astuple(scores.muc) == pytest.approx((200 / 3,) * 3)
    assert astuple(scores.bcub) == pytest.approx((80, 68.75, 73.95), abs=0.01)


def compute_blanc_links(entities):
    links = {frozenset(pair) for entity in entities for pair in combinations(entity, 2)}
    return links, {frozenset(pair) for left, right in combinations(entities, 2) for pair in product(left, right)}


OVERLAPPING_ENTITIES = st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=4), min_size=2, max_size=3)


@given(OVERLAPPING_ENTITIES, st.permutations(range(6)), st.integers(1, 4))
def test_blanc_with_repeated_key_spans_counts_distinct_pairs(key, words, size):
    response = [words[:size], words[size:]]
    blanc = score([build_conll_document(key)], [build_conll_document(response)], singletons=True).blanc
    kinds = list(zip(compute_blanc_links(key), compute_blanc_links(response), strict=True))
    assert blanc.recall == pytest.approx(sum(50 * len(gold & system) / len(gold) for gold, system in kinds))
    assert blanc.precision == pytest.approx(sum(50 * len(gold & system) / len(system) for gold, system in kinds))


@given(OVERLAPPING_ENTITIES, OVERLAPPING_ENTITIES)
def test_no_score_exceeds_100(key, response):
    key, response = (
        [Document.from_dict({"sentences": [["w"] * 6], "clusters": [[[word] * 2 for word in item] for item in side]})]
        for side in (key, response)
    )
    assert max(max(astuple(metric)) for metric in vars(score(key, response, singletons=True)).values()) <= 100


def test_missing_heads_are_reported_and_can_be_first_words(run, caplog):
    Path("key.conllu").write_text(
        build_conllu("the/X/2/det/_/Entity=(e1 dog/X/0/root/_/Entity=e1) it/X/2/dep/_/Entity=(e1)")
    )
    Path("response.conllu").write_text(
        build_conllu("the/X/2/det dog/X/0/root/_/Entity=(e1--1) it/X/2/dep/_/Entity=(e1--1)")
    )
    command = ("score", "key.conllu", "response.conllu", "--match", "head", "--json")
    assert json.loads(run(*command, "--missing-heads", "first")[1])["muc"]["f1"] == 0
    assert caplog.messages == []
    assert json.loads(run(*command)[1])["muc"]["f1"] == 100
    assert "--missing-heads first" in caplog.text
