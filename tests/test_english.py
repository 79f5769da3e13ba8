"""The en pack, through the real parser."""

from dataclasses import replace

import pytest

import corefsieve
from helpers import build_tree_document, check_example, list_chains, read_string


@pytest.fixture(scope="module")
def english_full_scheme():
    return corefsieve.load("en", scheme="full", without=["tuning", "lexical"])


@pytest.mark.parametrize(
    "example",
    [
        "[[Tom's]2 brother]1 sold [his]1 car.",
        "[Emma]2 waited. [The nurse]1 finished [her]1 shift.",
        "[The president]1 thanked [John Smith]2 in [his]1 speech.",
        "[The red car]1 hit [the blue car]2.",
    ],
)
def test_rankers_resolve_simple_examples(english, example):
    check_example(english, example)


def test_repeated_name_links_across_long_distance(english):
    filler = "Rain fell on a roof. A bus went past. " * 150
    check_example(english, f"[Marek Dvorak]1 opened the shop. {filler}[Dvorak]1 retired.")


def test_default_scheme_excludes_appositives_predicates_and_relative_pronouns(english, english_full_scheme):
    text = "Nina Holt, the mayor, is a doctor. She thanked the nurse who stayed."
    assert list_chains(english(text)) == [["Nina Holt, the mayor", "She"]]
    assert list_chains(english_full_scheme(text)) == [
        ["Nina Holt", "the mayor", "a doctor", "She"],
        ["the nurse who stayed", "who"],
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Petra Lind (born 1961) is a judge. She lives in Malmö.", "Petra Lind"),
        ("Before she signed, Petra Lind read the lease.", "Petra Lind"),
        ("Ines and Tomas missed the ferry, so they walked.", "Ines and Tomas"),
        ("Mara's dog barked. Mara woke.", "Mara"),
    ],
)
def test_entity_is_named_after_most_informative_mention(english, text, name):
    assert english(text).entities[0].name == name


def test_speaker_metadata_links_first_and_second_person_pronouns(english):
    def build_turn(speaker, addressee, words):
        return f"# speaker = {speaker}", f"# addressee = {addressee}", words

    document = build_tree_document(
        "Ann/PROPN/3/nsubj Lee/PROPN/1/flat joined/VERB/0/root",
        *build_turn(
            "AnnLee", "Bo", "I/PRON/2/nsubj know/VERB/0/root you/PRON/2/obj we/PRON/5/nsubj met/VERB/2/parataxis"
        ),
        *build_turn("Bo", "AnnLee", "Me/PRON/0/root we/PRON/3/nsubj did/VERB/1/parataxis"),
    )
    assert list_chains(english(document)) == [["Ann Lee", "I"], ["you", "Me"], ["we", "we"]]


def test_parse_bits_are_used_without_parser():
    rows = [
        "Dr. NNP (TOP(S(NP* *",
        "Ada NNP * (PERSON*",
        "Holt NNP *) *)",
        "sold VBD (VP* *",
        "the DT (NP(NP* *",
        "house NN *) *",
        "of IN (PP* *",
        "her PRP$ (NP* *",
        "parents NNS *)))))) *",
        "",
        "It PRP (TOP(S(NP*) *",
        "pleased VBD (VP* *",
        "them PRP (NP*)))) *",
    ]
    lines = [row and "d 0 0 {} {} {} - - - - {} -".format(*row.split()) for row in rows]
    (document,) = read_string("\n".join(["#begin document (d); part 0", *lines, "#end document"]), "conll")
    resolved = corefsieve.load("en", without=["classifiers"])(document)
    assert list_chains(resolved) == [
        ["Dr. Ada Holt", "her"],
        ["the house of her parents", "It"],
        ["her parents", "them"],
    ]


def test_input_annotation_is_used_only_with_gold_mentions(english):
    resolved = english("Felix sold his car. It was rusty.")
    his, it = resolved.create_mention(2, 3), resolved.create_mention(5, 6)
    misannotated = replace(
        resolved, entities=[corefsieve.Entity("", [resolved.create_mention(0, 1), it]), corefsieve.Entity("", [his])]
    )
    assert list_chains(english(misannotated)) == [["Felix", "his"], ["his car", "It"]]
    assert list_chains(corefsieve.load("en", gold_mentions=True, singletons=True)(misannotated)) == [
        ["Felix", "his"],
        ["It"],
    ]
    assert list_chains(misannotated) == [["Felix", "It"], ["his"]]
