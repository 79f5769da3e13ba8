"""User-supplied names, mentions and named entities override the pack's decisions."""

import json
import pickle
from pathlib import Path

import pytest

import corefsieve
from corefsieve import InputError
from corefsieve.document import Span
from corefsieve.formats.names import read_names
from corefsieve.packs import Pack, list_shipped_packs
from helpers import STORY, build_tree_document, list_chains


def are_coreferent(document, first_text, second_text):
    return any({first_text, second_text} <= set(chain) for chain in list_chains(document))


def test_aliases_form_one_entity_with_listed_name(english):
    names = [{"name": "Robert Hale", "aliases": ["Bob Smith", "the Fox"]}]
    document = english("Robert Hale left. The Fox was seen in Rome. Police want BOB SMITH.", names=names)
    assert list_chains(document) == [["Robert Hale", "The Fox", "BOB SMITH"]]
    assert [mention.rule for mention in document.entities[0].mentions] == [None, *["given/same-entity"] * 2]
    assert english("Bob Smith lost his keys.", names=names).resolved_text() == "Bob Smith lost Robert Hale's keys."


def test_distinct_listed_names_never_corefer(english):
    text = "Marek Dvorak opened the shop. Dvorak retired."
    assert are_coreferent(english(text), "Marek Dvorak", "Dvorak")
    assert list_chains(english(text, names=["Marek Dvorak", "Dvorak"])) == []


def test_listed_gender_overrides_inferred_gender(english):
    names = {"Mary": {"gender": "male"}, "John": {"gender": "F"}}
    assert list_chains(english("Mary met John. She smiled. He left.", names=names)) == [["Mary", "He"], ["John", "She"]]
    assert list_chains(english("Mary lost her keys.", names=names)) == []


@pytest.mark.parametrize("text", ["Kim Novak met Lee.", "Will you call Lee?", "Berg met Lee."])
def test_partial_homonymous_and_ambiguous_aliases_do_not_match(english, text):
    names = {"Lee": ["Kim", "Will", "Berg"], "Karl Berg": ["Berg"]}
    assert list_chains(english(text, names=names)) == []


def test_user_mentions_keep_edges_and_entities(english):
    text = "The old keeper waved. It is raining. Reed is a sailor."
    mentions = [(8, 14, 7), {"start": 22, "end": 24, "entity": 7, "text": "It"}, (45, 53, 7), (37, 41, 8)]
    assert list_chains(english(text, mentions=mentions)) == [["keeper", "It", "a sailor"]]


def test_gold_mentions_option_uses_only_user_mentions():
    resolver = corefsieve.load("ud", gold_mentions=True, singletons=True)
    mentions = [{"token_start": 2, "token_end": 3}, {"token_start": 7, "token_end": 8}, (4, 7)]
    assert list_chains(resolver(build_tree_document(*STORY), mentions=mentions)) == [["met"], ["Bea", "Bea"]]


def test_user_named_entities_replace_parser_entities(english):
    document = english("Mary Kay lost her keys in Rome.", named_entities=[(0, 8, "ORG")])
    assert document.named_entities == [Span(0, 2, "ORG"), Span(6, 7, "GPE")]
    assert not are_coreferent(document, "Mary Kay", "her")


def test_user_annotations_do_not_affect_other_documents_in_batch(english):
    text = "Ada left. Bea wept."
    annotated = {"text": text, "given": {"names": [{"name": "Ada", "aliases": ["Bea"]}]}}
    assert list(map(list_chains, english.pipe([text, annotated, text]))) == [[], [["Ada", "Bea"]], []]


def test_name_matching_with_50_000_names():
    names = [{"name": f"Ada{number}", "aliases": [f"Bea {number}"]} for number in range(50_000)]
    document = build_tree_document(
        *(f"Ada{number}/PROPN/0/root Bea/PROPN/1/obj {number}/PROPN/2/flat" for number in (7, 49_999, 50_000))
    )
    assert list_chains(corefsieve.load("ud", names=names)(document)) == [["Ada7", "Bea 7"], ["Ada49999", "Bea 49999"]]


@pytest.mark.parametrize("pack", list_shipped_packs())
def test_shipped_pack_supports_user_annotations(pack):
    assert Pack(pack).get_user_annotation_rules("general").sieves[0].name == "given"


def test_pickled_resolver_keeps_options():
    resolver = pickle.loads(pickle.dumps(corefsieve.load("ud", names={"Ada": ["Bea"]}, without=["pronouns"])))
    assert list_chains(resolver(build_tree_document(STORY[0]))) == [["Ada", "Bea"]]


@pytest.mark.parametrize(
    ("annotations", "message"),
    [
        ({"mentions": [(0, 99)]}, "within the text's 9 characters"),
        ({"mentions": [(3, 4)]}, "only space"),
        ({"mentions": [{"start": 0, "end": 3, "text": "Bea"}]}, "point at 'Ada'"),
        ({"mentions": [(0, 3, "A"), (0, 3, "B")]}, "both 'A' and 'B'"),
        ({"named_entities": [(0, 3)]}, "no label"),
        ({"names": [{"name": "Ada", "gender": "femal"}]}, "did you mean 'female'"),
        ({"names": [{"name": "Ada", "gendr": "f"}]}, "did you mean 'gender'"),
        ({"names": [{"name": "Ada", "gender": "f"}, {"name": "Ada", "gender": "m"}]}, "twice"),
        ({"names": "Ada"}, "must be a list"),
    ],
)
def test_invalid_user_annotations_raise_input_error(english, annotations, message):
    with pytest.raises(InputError, match=message):
        english("Ada left.", **annotations)


@pytest.mark.parametrize(
    "table",
    [
        "name,aliases,gender\nAda Holt,Addy|Dr. Holt,female\nZoë,,\n",
        '\ufeff"Name";"Aliases";"Gender"\r\n"Ada Holt";"Addy; Dr. Holt";"female"\r\n;;\r\nZoë',
        'My cast\n\nname, aliases, gender,\nAda  Holt , "Addy, Dr. Holt", female,\nZoë\n',
        "gender\tname\taliases\rfemale\tAda Holt\tAddy | Dr. Holt\r\tZoë\r",
    ],
)
def test_read_names_accepts_spreadsheet_dialects(tmp_path, table):
    (tmp_path / "names.csv").write_bytes(table.encode())
    assert [name[:3] for name in read_names(tmp_path / "names.csv")] == [
        ("Ada Holt", ("Addy", "Dr. Holt"), (("gender", "female"),)),
        ("Zoë", (), ()),
    ]


def test_cli_accepts_names_and_mentions(run):
    Path("names.txt").write_text("Countess | Ada | Bea\n")
    _, output, _ = run("resolve", "story.conllu", "--pack", "ud", "--names", "names.txt", "--to", "resolved")
    assert output == "Ada met Bea . Countess smiled . Bea left ."
    Path("in.jsonl").write_text(json.dumps({"text": "Ada left.", "given": {"mentions": [[0, 3, "x"], [4, 8, "x"]]}}))
    assert json.loads(run("resolve", "in.jsonl", "--to", "jsonl")[1])["clusters"] == [[[0, 0], [1, 1]]]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Ada,Addy,f\n", "names.csv:1: a table of names needs a header row"),
        ("name,aliases\nAda,Addy,Ad\n", "names.csv:2: not a table of names: 'Ad' is in no named column"),
        ("name,gender\n\nAda,girl\n", "names.csv:3: 'Ada' has an unknown gender 'girl'"),
    ],
)
def test_cli_reports_invalid_names_table(run, table, message):
    Path("names.csv").write_text(table)
    status, output, errors = run("resolve", "story.conllu", "--pack", "ud", "--names", "names.csv")
    assert (status, output) == (2, "")
    assert message in errors
