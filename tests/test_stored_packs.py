"""Packs and documents that users stored in format 1 load unchanged and keep their behaviour.

The tables and classifiers under `data/stored_packs` were learned from GUM and AnCora, both CC BY 4.0.
"""

import json
from pathlib import Path

import pytest

import corefsieve
from corefsieve.scoring import score
from helpers import SHE, build_tree_document, list_chains

STORED = Path(__file__).parent / "data" / "stored_packs"
SCORE_MARGIN = 0.5


@pytest.mark.parametrize("name", ["en-edited", "en-trained", "zh-dictionary"])
def test_check_passes_for_stored_pack(run, name):
    status, output, _ = run("check", "--pack", STORED / name)
    assert status == 0, output


def test_added_sieve_links():
    document = corefsieve.load(STORED / "en-edited", without=["classifiers"])(
        "The trawler came in late. She was full of herring."
    )
    assert list_chains(document) == [["The trawler", "She"]]
    assert document.entities[0].mentions[1].rule == "ships/she"


def test_edited_copy_keeps_its_window():
    text = "Anna sat down. Rain fell. Cars passed. A door banged. The lamp went out. She waited."
    assert list_chains(corefsieve.load("en", without=["classifiers"])(text)) == [["Anna", "She"]]
    assert list_chains(corefsieve.load(STORED / "en-copy", without=["classifiers"])(text)) == []
    assert list_chains(corefsieve.load(STORED / "en-copy")("Anna sat down. She waited.")) == [["Anna", "She"]]


def test_trained_pack_runs_its_own_classifiers():
    own, inherited = corefsieve.load(STORED / "en-trained"), corefsieve.load("en")
    assert own.pipeline.models.keys() & inherited.pipeline.models.keys()
    for name in own.pipeline.models.keys() & inherited.pipeline.models.keys():
        assert own.pipeline.models[name].encodings != inherited.pipeline.models[name].encodings
    assert list_chains(own("Anna sat down. She waited."))[0] == ["Anna", "She"]


def test_trained_pack_keeps_its_score(corpus):
    key = list(corefsieve.read(corpus("gum") / "full" / "dev"))
    assert score(key, corefsieve.load(STORED / "en-trained").pipe(key)).conll > 61.2 - SCORE_MARGIN


def test_tuned_pack_keeps_its_score(corpus):
    key = list(corefsieve.read(corpus("ancora") / "dev.conllu"))
    assert score(key, corefsieve.load(STORED / "ud-tuned").pipe(key), zeros=False).conll > 55.2 - SCORE_MARGIN


def test_tuned_pack_applies_its_confidences():
    document = build_tree_document(
        "Ana/PROPN/2/nsubj/Gender=Fem|Number=Sing llegó/VERB/0/root", f"Ella/PRON/2/nsubj/{SHE} sonrió/VERB/0/root"
    )
    resolved = corefsieve.load(STORED / "ud-tuned")(document)
    confidences = [mention.confidence for entity in resolved.entities for mention in entity.mentions[1:]]
    assert confidences
    assert all(0 < confidence < 1 for confidence in confidences)


def test_user_dictionary_applies():
    assert list_chains(corefsieve.load(STORED / "zh-dictionary")("云中来走进房间，他坐了下来。")) == [["云中来", "他"]]


def test_document_dicts_restore_entities_and_resolved_text():
    records = [json.loads(line) for line in (STORED / "documents.jsonl").read_text("utf-8").splitlines()]
    documents = list(map(corefsieve.Document.from_dict, records))
    assert list_chains(documents[0]) == [["Bob", "his"], ["his keys", "them"]]
    assert documents[0].resolved_text() == "Bob lost Robert Hale's keys. Mara found Robert Hale's keys."
    for record, document in zip(records, documents, strict=True):
        assert [entity.name for entity in document.entities] == [entity["name"] for entity in record["entities"]]
        assert corefsieve.Document.from_dict(document.to_dict()) == document


def test_document_dict_keeps_the_key_of_a_location():
    record = {"corefsieve": 1, "text": "", "source": {"format": "text", "place": {"file": "a.txt", "line": 3}}}
    assert corefsieve.Document.from_dict(record).to_dict()["source"]["place"] == {
        "file": "a.txt",
        "line": 3,
        "column": 0,
    }
