"""The spaCy component, in a real pipeline."""

import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

import corefsieve
from corefsieve.frontends.models import locate_model
from corefsieve.spacy_component import make_component

TEXT = "Mara Quist lost her keys."
EXPECTED_CLUSTERS = {"coref_clusters_1": ["Mara Quist", "her"]}


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load(locate_model("en_core_web_md", allow_directory=False))
    nlp.add_pipe("corefsieve", config={"pack": "en"})
    return nlp


def get_clusters(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def test_entry_point_loads_factory():
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
    assert EntryPoint("", project["entry-points"]["spacy_factories"]["corefsieve"], "").load() is make_component


def test_span_groups_follow_spacy_convention(nlp):
    doc = nlp(TEXT)
    assert get_clusters(doc) == EXPECTED_CLUSTERS
    assert doc.spans["coref_clusters_1"].attrs["name"] == "Mara Quist"
    assert doc._.resolved_text == "Mara Quist lost Mara Quist's keys."


def test_component_matches_resolver(nlp, english):
    text = "Felix sold his car. It was rusty. Ines and Tomas missed the ferry, so they walked."
    doc = nlp(text)
    actual = [[(span.start_char, span.end_char) for span in group] for group in doc.spans.values()]
    assert (
        actual
        == [[(mention.start, mention.end) for mention in entity.mentions] for entity in english(text).entities]
        != []
    )


@pytest.mark.parametrize("text", ["", " \n ", "\n\n  Mara Quist  lost\r\nher keys. \n", f"😀 News\n\n{TEXT}"])
def test_whitespace_tokens_are_ignored(nlp, text):
    assert get_clusters(nlp(text)) == (EXPECTED_CLUSTERS if text.strip() else {})


def test_second_run_after_token_merge_replaces_clusters(nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    doc.spans["coref_clusters_2"] = [doc[:1]]
    nlp.get_pipe("corefsieve")(doc)
    assert {key: [(span.start, span.end) for span in group] for key, group in doc.spans.items()} == {
        "coref_clusters_1": [(0, 1), (2, 3)]
    }


def test_component_reads_doc_trees_and_user_mentions():
    nlp = spacy.blank("xx")
    component = nlp.add_pipe("corefsieve", config={"pack": "ud"})
    analysis = {"heads": [1, 1, 3, 3], "deps": ["nsubj", "ROOT"] * 2, "pos": ["PROPN", "VERB"] * 2}
    doc = Doc(nlp.vocab, ["zork", "blips", "zork", "flaps"], **analysis)
    assert get_clusters(component(doc)) == {"coref_clusters_1": ["zork", "zork"]}
    doc.spans["coref_given"] = [Span(doc, 1, 2, "X"), Span(doc, 3, 4, "X")]
    assert get_clusters(component(doc))["coref_clusters_2"] == ["blips", "flaps"]
    with pytest.raises(corefsieve.InputError, match="after the parser"):
        nlp(TEXT)


@pytest.mark.parametrize("name", ["merge_entities", "merge_noun_chunks"])
def test_retokenizing_component_must_come_first(nlp, name):
    nlp.add_pipe(name)
    try:
        with pytest.raises(corefsieve.CorefsieveError, match=f"'{name}' changes the tokens after 'corefsieve'"):
            nlp(TEXT)
        nlp.remove_pipe(name)
        nlp.add_pipe(name, before="corefsieve")
        assert get_clusters(nlp("Mara Quist said that she left.")) == {"coref_clusters_1": ["Mara Quist", "she"]}
    finally:
        nlp.remove_pipe(name)


@pytest.mark.parametrize(
    ("disabled", "expected"),
    [
        (["tagger"], "needs: upos"),
        (["lemmatizer"], "needs: lemmas"),
        (["ner"], "needs: entities"),
        (["ner", "lemmatizer"], "lemmas .*; entities"),
    ],
)
def test_missing_layers_are_named(nlp, disabled, expected):
    with pytest.raises(corefsieve.InputError, match=expected):
        list(nlp.pipe([TEXT], disable=disabled))


@pytest.mark.parametrize(("pack", "expected"), [("fr", "language en, but the pack 'fr'"), ("ud", "'dobj'")])
def test_pipeline_must_fit_the_pack(nlp, pack, expected):
    component = spacy.blank("en").add_pipe("corefsieve", config={"pack": pack})
    with pytest.raises(corefsieve.CorefsieveError, match=expected):
        component(nlp(TEXT))


def test_pack_with_segmenter_needs_no_parser():
    nlp = spacy.blank("zh")
    nlp.add_pipe("corefsieve", config={"pack": "zh"})
    assert get_clusters(nlp("王建国昨天到了上海，他很高兴。")) == {"coref_clusters_1": ["王建国", "他"]}


def test_component_detects_speaker_turns(nlp):
    doc = nlp("ANNA: I lost my keys.\nBEN: I found my hat.")
    assert [[span.start_char for span in group] for group in doc.spans.values()] == [[6, 13], [27, 35]]


def test_spans_round_trip_through_doc_bin(nlp):
    data = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    (doc,) = DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.blank("en").vocab)
    assert (get_clusters(doc), doc.spans["coref_clusters_1"].attrs["name"]) == (EXPECTED_CLUSTERS, "Mara Quist")
    assert doc._.resolved_text == "Mara Quist lost Mara Quist's keys."


def test_pipe_supports_multiprocessing(nlp):
    assert [get_clusters(doc) for doc in nlp.pipe([TEXT, "Go."] * 2, n_process=2, batch_size=1)] == [
        EXPECTED_CLUSTERS,
        {},
    ] * 2


def test_saved_pipeline_keeps_options(nlp, tmp_path):
    blank_nlp = spacy.blank("en")
    blank_nlp.add_pipe("corefsieve", config={"names": [{"name": "M. Q.", "aliases": ["Mara Quist"]}]})
    blank_nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path).get_pipe("corefsieve")(nlp(TEXT))
    assert doc._.resolved_text == "Mara Quist lost M. Q.'s keys."
