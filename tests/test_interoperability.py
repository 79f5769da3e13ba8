"""The UD validator and udapi accept what the writers produce, and whatever a format cannot represent is reported."""

import gc
import io
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import udapi
from hypothesis import given
from hypothesis import strategies as st
from udtools import Validator

import corefsieve
from corefsieve import Document, Entity
from corefsieve.document import Span
from corefsieve.packs import list_shipped_packs
from corefsieve.scoring import score
from helpers import STORY, build_conllu, build_tree_document, list_spans, read_string

FORMAT_VALIDATOR = Validator(lang="en", level=2, check_coref=True, output=None)
SENTENCES = {
    "ar": "جاء/VERB/0/root الولد/NOUN/1/nsubj/Gender=Masc|Number=Sing و/CCONJ/5/cc "
    "هو/PRON/5/nsubj/Gender=Masc|Number=Sing|Person=3|PronType=Prs يضحك/VERB/1/conj",
    "de": "Anna/PROPN/2/nsubj lacht/VERB/0/root und/CCONJ/5/cc Anna/PROPN/5/nsubj singt/VERB/2/conj",
    "en": "Ann/PROPN/2/nsubj laughs/VERB/0/root and/CCONJ/5/cc Ann/PROPN/5/nsubj sings/VERB/2/conj",
    "es": "Ana/PROPN/2/nsubj ríe/VERB/0/root y/CCONJ/5/cc Ana/PROPN/5/nsubj canta/VERB/2/conj",
    "fr": "Anne/PROPN/2/nsubj rit/VERB/0/root et/CCONJ/5/cc Anne/PROPN/5/nsubj chante/VERB/2/conj",
    "nl": "Anna/PROPN/2/nsubj lacht/VERB/0/root en/CCONJ/5/cc Anna/PROPN/5/nsubj zingt/VERB/2/conj",
    "zh": "张三/PROPN/2/nsubj 说/VERB/0/root 他/PRON/4/nsubj/Person=3|PronType=Prs 高兴/ADJ/2/ccomp",
}


def write_string(documents, format):
    return "".join(corefsieve.write(documents, format))


def list_validation_errors(text, validator=FORMAT_VALIDATOR):
    state = validator.validate_end(validator.validate_file_handle(io.StringIO(text)))
    return [f"{incident.testid}: {incident.message}" for incident in state.error_tracker if incident.is_error()]


def read_with_udapi(text):
    """Assert that `text` is valid CorefUD, and return each entity's mentions as udapi reads them."""
    assert list_validation_errors(text) == []
    document = udapi.Document()
    # udapi runs a full garbage collection after each read, which is slow while parsers are loaded.
    gc.freeze()
    try:
        document.from_conllu_string(text)
    finally:
        gc.unfreeze()
    return [
        [" ".join(word.form for word in mention.words) for mention in entity.mentions]
        for entity in document.coref_entities
    ]


def build_valid_conllu(sentence, *comments, sentence_id="1"):
    text = " ".join(word.partition("/")[0] for word in sentence.split())
    return build_conllu(*comments, f"# sent_id = {sentence_id}", f"# text = {text}", sentence)


def add_flat_trees(document):
    heads = [-1 if index == start else start for start, end, *_ in document.sentences for index in range(start, end)]
    deprel = ["root" if head < 0 else "dep" for head in heads]
    return replace(document, words=replace(document.words, upos=["X"] * len(heads), head=heads, deprel=deprel))


def build_document(sentences, clusters, **fields):
    return add_flat_trees(Document.from_dict({"sentences": sentences, "clusters": clusters, **fields}))


@pytest.mark.parametrize("pack", list_shipped_packs())
def test_every_pack_writes_valid_corefud_from_every_input_format(pack):
    resolver = corefsieve.load(pack, singletons=True)
    sentence = SENTENCES.get(pack.partition("-")[0], SENTENCES["en"])
    forms = [word.partition("/")[0] for word in sentence.split()]
    (gold,) = read_string(build_valid_conllu(sentence, "# newdoc id = a"), "conllu")
    documents = [gold, replace(gold, source=None)]
    rules = resolver.pack.parser_rules
    if rules.model or rules.segmenter_rules:
        rows = "".join(f"nw/a 0 {index} {form} -\n" for index, form in enumerate(forms))
        documents += read_string(f"#begin document (nw/a/b); part 000\n{rows}\n#end document\n", "conll")
        documents += read_string(json.dumps({"sentences": [forms]}), "jsonl")
        documents += read_string(" ".join(forms), "text")
    resolved = list(resolver.pipe(documents))
    assert len(read_with_udapi(write_string(resolved, "conllu"))) == sum(len(item.entities) for item in resolved) > 0
    assert list(map(list_spans, read_string(write_string(resolved, "conll"), "conll"))) == list(
        map(list_spans, resolved)
    )


def test_english_text_passes_language_specific_validation(english):
    text = 'Mara has\u200b lost her\u200bkeys (again), and she said "no".\n\nHer cafe\u0301 is\ufeff closed.'
    output = write_string([english(text)], "conllu")
    assert list_validation_errors(output, Validator(lang="en", level=4, check_coref=True, output=None)) == []
    assert read_with_udapi(output) == [["Mara", "her", "she", "Her"]]


AWKWARD_TEXT = st.lists(
    st.sampled_from([*"ab/ _#=(){}|;-\t\n\r\x85\u2028\xa0\u200b\u0301\u0323\ud800\ufffd\x1b", "-2", "#end document"]),
    min_size=1,
    max_size=3,
).map("".join)


@st.composite
def generate_record(draw):
    sentences = draw(st.lists(st.lists(AWKWARD_TEXT, min_size=1, max_size=4), min_size=1, max_size=3))
    forms = [form for sentence in sentences for form in sentence]
    span = st.lists(st.integers(0, len(forms) - 1), min_size=2, max_size=2).map(sorted)
    return {
        "id": draw(st.none() | AWKWARD_TEXT),
        "genre": draw(AWKWARD_TEXT),
        "text": draw(st.sampled_from(["", " ", "\u200b"])).join(forms),
        "sentences": sentences,
        "speakers": [draw(AWKWARD_TEXT) for _ in forms],
        "clusters": draw(st.lists(st.lists(span, min_size=1, max_size=4), min_size=1, max_size=3)),
    }


@given(st.lists(generate_record(), min_size=1, max_size=4))
def test_generated_ids_tokens_and_mentions_give_valid_files(records):
    documents = list(map(add_flat_trees, read_string("\n".join(map(json.dumps, records)), "jsonl")))
    assert read_with_udapi(write_string(documents, "conllu"))
    for format in ("conllu", "conll"):
        written = read_string(write_string(documents, format), format)
        assert len({document.id for document in written}) == len(documents)
        assert [[sentence[:2] for sentence in document.sentences] for document in written] == [
            [sentence[:2] for sentence in document.sentences] for document in documents
        ]


@pytest.mark.parametrize(("format", "jobs"), [("conllu", 1), ("conll", 1), ("conllu", 2)])
def test_documents_without_ids_get_distinct_ids(run, format, jobs):
    Path("notes.jsonl").write_text('{"text": "Mara lost her keys."}\n{"text": "Tom sold his car."}\n')
    status, output, errors = run("resolve", "notes.jsonl", "--to", format, "--jobs", jobs)
    assert (status, errors) == (0, "")
    assert [document.id for document in read_string(output, format)] == ["notes", "notes-2"]


@pytest.mark.parametrize("format", ["conllu", "conll"])
def test_repeated_ids_are_reported_and_still_pair_with_key(format, caplog):
    lines = [json.dumps({"id": "a  b", "sentences": [["x"] * size], "clusters": [[[0, 0], [1, 1]]]}) for size in (2, 3)]
    key = read_string("\n".join(lines), "jsonl")
    assert score(key, read_string(write_string(key, format), format)).conll == 100
    assert caplog.messages == ["the document id 'a b' is already in the output, so it is written as 'a b-2'"]


def test_merged_conllu_files_get_distinct_ids(tmp_path, caplog):
    for name in "ab":
        (tmp_path / f"{name}.conllu").write_text(build_valid_conllu(STORY[0], "# newdoc id = d"))
    output = write_string(corefsieve.read(tmp_path), "conllu")
    assert list_validation_errors(output) == []
    assert re.findall("# (?:newdoc |sent_)id = (.*)", output) == ["d", "1", "d-2", "1-2"]
    assert len(caplog.messages) == 2


def test_merged_conll_files_without_ids_get_distinct_headers(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.conll").write_text("# begin document \n0\tx\t_\n# end document\n")
    headers = re.findall(".*begin.*", write_string(corefsieve.read(tmp_path), "conll"))
    assert headers == ["# begin document ", "#begin document (b); part 000"]


@pytest.mark.parametrize(
    ("clusters", "expected", "change"),
    [
        ([[[0, 1], [1, 2]]], [["a b", "c"]], "cross another of their entity are shortened: 'b c' at word 1"),
        ([[[0, 0], [2, 3]]], [["a", "c"]], "span sentences are shortened to one: 'c d' at word 2"),
        ([[[0, 0]], [[0, 0], [1, 1]]], [["a"], ["b"]], "span of an earlier one are omitted: 'a' at word 0"),
    ],
)
def test_mentions_that_corefud_cannot_represent_are_adapted_and_reported(clusters, expected, change, caplog):
    assert read_with_udapi(write_string([build_document([list("abc"), ["d"]], clusters)], "conllu")) == expected
    (message,) = caplog.messages
    assert message.endswith(change)


def test_shortened_mention_keeps_its_head():
    document = build_document([list("abc"), list("de")], [])
    mentions = [document.create_mention(*span) for span in ((0, 2, 0), (1, 3, 1), (2, 5, 4))]
    assert read_with_udapi(write_string([replace(document, entities=[Entity("", mentions)])], "conllu")) == [
        ["a b", "d e"]
    ]


@pytest.mark.parametrize("format", ["conllu", "conll"])
def test_whitespace_token_is_replaced_and_reported(format, caplog):
    (written,) = read_string(write_string([build_document([["a", "\n"], ["b"]], [])], format), format)
    assert list(written.words.form) == ["a", "_", "b"]
    assert caplog.messages[0].endswith(r"'\n' at word 1")


def test_parsed_whitespace_tokens_have_valid_tags(english):
    document = english({"sentences": [["Mara", "lost", "\t", "it", ".", "\n"], ["\xa0"], ["She", "left", "."]]})
    assert list_validation_errors(write_string([document], "conllu")) == []


def test_warnings_of_worker_processes_reach_main_process(run, caplog):
    Path("in.jsonl").write_text(json.dumps({"sentences": [["Mara", "left", "\n"]]}))
    assert run("resolve", "in.jsonl", "--to", "conllu", "--jobs", 2)[0] == 0
    assert caplog.messages[0].startswith("in.jsonl:1: in the conllu output of document 'in', words are normalized")


def test_conll_output_has_asterisks_for_parse_bits_and_nested_named_entities(caplog):
    named_entities = [Span(0, 2, "WORK OF ART"), Span(0, 1, "PERSON"), Span(1, 3, "ORG"), Span(2, 4, "GPE")]
    document = replace(build_document([list("abc"), ["d"]], []), named_entities=named_entities)
    rows = [line.split("\t") for line in write_string([document], "conll").splitlines() if "\t" in line]
    assert [(row[5], row[10]) for row in rows] == [("*", "(WORK_OF_ART(PERSON)"), ("*", "*)"), ("*", "*"), ("*", "*")]
    assert caplog.messages[0].endswith("are omitted: 'ORG' at word 1 and 1 more")


ZERO_MENTIONS = """\
# newdoc id = d
# global.Entity = eid-etype-head-other
# sent_id = 1
# text = a b c
0.1 _ _ _ _ _ _ _ 1:nsubj Entity=(e1--1)
0.2 _ _ _ _ _ _ _ 1:obj Entity=(e2--2
1 a a X _ _ 0 root 0:root Entity=e2)
2 b b X _ _ 1 dep 1:dep Entity=(e1--1)
3 c c X _ _ 1 dep 1:dep _
3.1 _ _ _ _ _ _ _ 1:obl Entity=(e2--1)

# sent_id = 2
# text = d e f
0.1 _ _ _ _ _ _ _ 1:nsubj Entity=(e2--1)
1 d d X _ _ 0 root 0:root Entity=(e1[1/2]--2)
2 e e X _ _ 1 dep 1:dep _
3 f f X _ _ 1 dep 1:dep Entity=(e1[2/2]--2)

"""
ZERO_MENTIONS = re.sub(r"(?m)^\d.*", lambda row: row[0].replace(" ", "\t"), ZERO_MENTIONS)


def test_zero_and_discontinuous_mentions_round_trip(caplog):
    assert write_string(read_string(ZERO_MENTIONS, "conllu"), "conllu") == ZERO_MENTIONS
    assert read_with_udapi(ZERO_MENTIONS) == [["_", "b", "d f"], ["_ a", "_", "_"]]
    assert caplog.messages == []


@pytest.mark.parametrize("format", ["conll", "jsonl", "brat"])
def test_formats_without_empty_nodes_report_zero_and_discontinuous_mentions(format, caplog):
    write_string(read_string(ZERO_MENTIONS, "conllu"), format)
    assert [message.partition("'d', ")[2] for message in caplog.messages] == [
        "zero mentions are omitted: '' at word 0 and 2 more",
        "discontinuous mentions include their gaps: 'd e f' at word 3",
    ]


def test_scheme_drops_mention_that_shares_one_word_with_earlier_mention_of_its_entity():
    document = build_tree_document(
        "a/NOUN/0/root/_/Entity=(e1 b/NOUN/1/nmod/_/Entity=e1)(e1 c/NOUN/2/nmod/_/Entity=e1)"
    )
    resolved = corefsieve.load("ud", singletons=True)(document, mentions=[(0, 3, "x"), (2, 5, "x")])
    assert list_spans(resolved)[0] == [(0, 2)]
