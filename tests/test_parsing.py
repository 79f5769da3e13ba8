"""Parsing of raw and pretokenized text with spaCy."""

import textwrap

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import corefsieve
from corefsieve.frontends.models import locate_model
from corefsieve.frontends.passages import MAX_PASSAGE_RUNS, split_passages
from helpers import list_chains, read_string, write_pack

TEXT = "Mara Quist lost her keys. She asked Felix Berg for help, and he found them in his boat."


def format_relations(document):
    words = document.words
    return {
        f"{form}-{deprel}-{words.form[head]}"
        for form, deprel, head in zip(words.form, words.deprel, words.head, strict=True)
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She is a doctor in Rome.", "She-nsubj-doctor is-cop-doctor in-case-Rome Rome-nmod-doctor"),
        ("He was seen by her brother.", "He-nsubj:pass-seen brother-obl:agent-seen her-nmod:poss-brother"),
        ("They sell cats, dogs and birds.", "cats-obj-sell dogs-conj-cats birds-conj-cats and-cc-birds"),
        (
            "President Anna Maria Berg spoke.",
            "Anna-nsubj-spoke Maria-flat-Anna Berg-flat-Anna President-nmod:desc-Anna",
        ),
        ("It ran out of the house.", "out-case-house of-case-house house-obl-ran"),
        ("The cat is in the box.", "cat-nsubj-box is-cop-box"),
    ],
)
def test_parser_trees_are_converted_to_universal_dependencies(english, text, expected):
    assert format_relations(english(text)) >= set(expected.split())


@pytest.mark.parametrize(
    "text",
    [
        f"  \t😀 Cafe\u0301 news:\r\n\r\n{TEXT}",
        f"\ufeff{TEXT}",
        TEXT.replace(" ", "\u00a0"),
        TEXT.replace(" ", " \t "),
        textwrap.fill(TEXT, 20),
        textwrap.fill(TEXT, 20).replace("\n", "\r\n"),
    ],
)
def test_whitespace_does_not_affect_entities_or_offset_accuracy(english, text):
    document = english(text)
    actual = [
        [" ".join(text[mention.start : mention.end].split()) for mention in entity.mentions]
        for entity in document.entities
    ]
    assert actual == [["Mara Quist", "her", "She"], ["her keys", "them"], ["Felix Berg", "he", "his"]]
    assert all(text[mention.start : mention.end] == mention.text for _, mention in document.iter_numbered_mentions())


def test_blank_line_ends_sentence(english):
    assert [sentence[:3] for sentence in english("The Old\n \nHouse stood empty.").sentences] == [(0, 2, 0), (2, 6, 1)]


@pytest.mark.parametrize("text", ["", " \n\t", "\u200b", "word", "?!...", "1 2 3\n4 5 6\n1 2 3"])
def test_text_without_coreference_has_no_entities(english, text):
    assert english(text).entities == []


@given(st.text(" \n\r\ta.\u00a0é", max_size=40), st.sampled_from([1, MAX_PASSAGE_RUNS]))
def test_passages_contain_every_character_once_at_its_offset(fragment, repeat_count):
    text = fragment * repeat_count
    passages = list(split_passages(text, "."))
    actual = [
        (offset, character)
        for passage in passages
        for offset, character in zip(passage.offsets, passage.text, strict=False)
        if character != " "
    ]
    assert actual == [(offset, character) for offset, character in enumerate(text) if not character.isspace()]
    assert all(len(passage.text.split()) <= MAX_PASSAGE_RUNS for passage in passages)


def test_pretokenized_words_and_sentences_are_preserved(english):
    sentences = [["Mara Quist", "didn't", "come", ".", "We", "waited"], ["She", "was", "ill", "."]]
    rows = "\n".join("".join(f"d\t0\t0\t{form}\t-\n" for form in sentence) for sentence in sentences)
    (document,) = read_string(f"#begin document (d)\n{rows}#end document", "conll")
    resolved = english(document)
    assert (list(resolved.words.form), resolved.sentences) == (list(document.words.form), document.sentences)
    assert list_chains(resolved) == [["Mara Quist", "She"]]


def test_parser_option_accepts_model_directory(tmp_path):
    model_location = locate_model("en_core_web_md", allow_directory=False)
    if isinstance(model_location, str):
        spacy.load(model_location).to_disk(model_location := tmp_path)
    assert list_chains(corefsieve.load("en", parser=model_location)("Mara lost her keys.")) == [["Mara", "her"]]


def test_conversion_step_that_creates_cycle_is_reported(tmp_path):
    repairs = "loop:\n  where: word.parent == none\n  set: {parent: word.child}"
    with pytest.raises(corefsieve.PackError, match=r"repairs.yaml:1:1: .*'loop'"):
        corefsieve.load(write_pack(tmp_path, extends="en", repairs=repairs))("Mara left.")


def test_long_and_short_passages_preserve_order(english):
    text = "Mara lost her keys.\n\n" + "1, 2, 3, 4, 5. " * 700 + "\n\nFelix sold his car."
    document = english(text)
    assert "".join(document.words.form) == "".join(text.split())
    assert list_chains(document) == [["Mara", "her"], ["Felix", "his"]]
