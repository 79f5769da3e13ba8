"""Training, and the use of learned tables in rules."""

from dataclasses import replace

import numpy as np
import pytest
import yaml

import corefsieve
from corefsieve import InputError, PackError
from corefsieve.document import CharSpan, UserAnnotations
from corefsieve.frontends.limits import MAX_DOCUMENT_CHARACTERS
from corefsieve.learning.training import train_pack
from corefsieve.models.estimation import View, estimate_lookups
from corefsieve.models.table_file import load_counts
from corefsieve.packs import Pack
from corefsieve.tuning.prepared_corpus import TuningCorpus
from corpus import document, noun
from helpers import SHE, STORY, build_tree_document, list_chains, read_string, write_pack

GENRES = "format: 1\nextends: ud\ngenres: {plain: [], ads: []}"


def build_documents(numbers, genre="plain"):
    return read_string("".join(document(number, genre) for number in numbers), "conllu")


def look_up_value(lookups, table, first_key, second_key=None, view=0):
    keys = [np.array([lookups.keys[table].get(key, -1)]) for key in (first_key, second_key or first_key)]
    return lookups.find_values(np.array([view]), *keys)[0]


@pytest.fixture
def pack_directory(tmp_path):
    train_pack(
        Pack(str(write_pack(tmp_path, pack=GENRES))),
        build_documents(range(6)) + build_documents(range(6, 9), "ads"),
        credit="Us",
    )
    return tmp_path


def test_probabilities_are_smoothed_document_counts(pack_directory):
    pack = Pack(str(pack_directory))
    lookups = estimate_lookups(load_counts(pack), pack, [View("general"), View("ads")])
    assert look_up_value(lookups, "corefers", "car") == pytest.approx(9.5 / 10)
    assert look_up_value(lookups, "corefers", "weather") == pytest.approx(0.5 / 10)
    assert look_up_value(lookups, "kind_refers_back", "NOUN the") == pytest.approx((9 / 4 + 0.5) / 10)
    assert (
        look_up_value(lookups, "head_pair", "auto", "car")
        == look_up_value(lookups, "head_pair", "car", "auto")
        == pytest.approx(0.95)
    )
    assert look_up_value(lookups, "string_pair", "the weather") == pytest.approx(0.05)
    assert look_up_value(lookups, "head_pair", "auto", "car", view=1) == pytest.approx((3 + 10 * 0.95) / 13)
    assert np.isnan(look_up_value(lookups, "head_pair", "car", "cat0")) and np.isnan(
        look_up_value(lookups, "head_pair", "car", "car")
    )


def test_training_records_provenance(pack_directory):
    provenance = yaml.safe_load((pack_directory / "learned" / "provenance.yaml").read_text())
    assert (provenance["credit"], provenance["documents"], provenance["files"]) == ("Us", 9, ["input.conllu"])
    assert provenance["genres"] == {"ads": 3, "plain": 6}


@pytest.mark.parametrize(
    ("threshold", "expected"),
    [
        ("tC: null", [["the weather"] * 2]),
        ("tC: 0.04", [["the weather"] * 2]),
        ("tC: 0.06", []),
        ("tSPL: 0.07", []),
        ("tHPL: 0.07", []),
        ("tSPU: 0.9", [["the car", "the auto"], ["the weather"] * 2]),
        ("tHPU: 0.9", [["the car", "the auto"], ["the weather"] * 2]),
    ],
)
def test_threshold_controls_links(pack_directory, threshold, expected):
    write_pack(
        pack_directory,
        pack=GENRES,
        tuned__general=f"thresholds: {{{threshold}}}\nrelaxed: [prune/rarely-corefers/indefinite]",
    )
    text = build_tree_document(noun("car"), noun("weather"), noun("auto"), noun("weather"))
    assert list_chains(corefsieve.load(pack_directory)(text)) == expected
    for part in ("lexical", "tuning"):
        assert list_chains(corefsieve.load(pack_directory, without=[part])(text)) == [["the weather"] * 2]
    assert sum(map(len, list_chains(corefsieve.load(pack_directory, singletons=True)(text)))) == 4


def test_lexical_constraint_applies_to_all_mentions_of_both_entities(pack_directory):
    sieves = """
        replace: true
        next:
          search: {limit: 1}
          rules: {any: {when: {any: true}}}
        """
    write_pack(pack_directory, pack=GENRES, sieves=sieves, tuned__general="thresholds: {tHPL: 0.07}")
    text = build_tree_document(noun("car"), noun("unheard"), noun("weather"))
    assert list_chains(corefsieve.load(pack_directory)(text)) == [["the car", "the unheard"]]


def test_word_lists_are_bootstrapped_along_chains(tmp_path):
    def build_story(number):
        return build_tree_document(
            f"Bea/PROPN/2/nsubj/_/Entity=(e1) v{number}/VERB/0/root", f"She/PRON/0/root/{SHE}/Entity=(e1)"
        )

    text = build_tree_document(
        "Bea/PROPN/2/nsubj met/VERB/0/root Cy/PROPN/2/obj", f"He/PRON/0/root/{SHE.replace('Fem', 'Masc')}"
    )
    assert list_chains(corefsieve.load(write_pack(tmp_path))(text)) == [["Bea", "He"]]
    train_pack(Pack(str(tmp_path)), map(build_story, range(3)))
    assert list_chains(corefsieve.load(tmp_path)(text)) == [["Cy", "He"]]


def test_held_out_view_equals_training_without_document(pack_directory, tmp_path_factory):
    corpus = build_documents(range(6)) + build_documents(range(6, 9), "ads")
    lookups, views = TuningCorpus(Pack(str(pack_directory)), corpus, "full").tables
    reference_pack = Pack(str(write_pack(tmp_path_factory.mktemp("smaller"), pack=GENRES)))
    expected = estimate_lookups(train_pack(reference_pack, corpus[:-1]).counts, reference_pack, [View("ads")])
    for table, *keys in [
        ("corefers", "car"),
        ("head_pair", "car", "auto"),
        ("head_pair", "sale"),
        ("corefers", "sale"),
    ]:
        np.testing.assert_allclose(
            look_up_value(lookups, table, *keys, view=views[-1]), look_up_value(expected, table, *keys)
        )


def test_stale_or_corrupt_tables_raise_pack_error(pack_directory):
    write_pack(pack_directory, pack=GENRES, learning="tables: {corefers: {key: mention.head.form}}")
    with pytest.raises(PackError, match=r"'corefers' was trained as .* run 'corefsieve train'"):
        corefsieve.load(pack_directory)
    train_pack(Pack(str(pack_directory)), build_documents(range(3)))
    assert corefsieve.load(pack_directory)(build_tree_document(*STORY)).entities
    (pack_directory / "learned" / "tables.npz").write_bytes(b"cut short")
    with pytest.raises(PackError, match="can't be read"):
        corefsieve.load(pack_directory)


def test_training_rejects_invalid_corpus_and_shipped_pack(tmp_path):
    pack = Pack(str(write_pack(tmp_path)))
    with pytest.raises(InputError, match="needs coreference annotation"):
        train_pack(pack, [build_tree_document(*STORY)] * 3)
    with pytest.raises(InputError, match="at least 3 annotated documents, not 2"):
        train_pack(pack, build_documents(range(2)))
    with pytest.raises(PackError, match="shipped pack"):
        train_pack(Pack("ud"), build_documents(range(3)))
    assert not (tmp_path / "learned").exists()


def test_training_rejects_document_over_size_limit(tmp_path):
    *corpus, last = build_documents(range(3))
    oversized = replace(last, text=last.text.ljust(MAX_DOCUMENT_CHARACTERS + 1))
    with pytest.raises(InputError, match=f"d2.*{MAX_DOCUMENT_CHARACTERS:,}"):
        train_pack(Pack(str(write_pack(tmp_path))), [*corpus, oversized])
    assert not (tmp_path / "learned").exists()


def test_training_applies_given_named_entities_to_mentions(tmp_path):
    def label_first_word(gold):
        return replace(gold, given=UserAnnotations(named_entities=(CharSpan(0, gold.words.end[0], "PERSON"),)))

    pack = Pack(str(write_pack(tmp_path, learning="tables: {corefers: {key: mention.head.ner}}")))
    corpus = build_documents(range(3))
    assert "PERSON" not in train_pack(pack, corpus).counts.tables["corefers"].keys
    assert "PERSON" in train_pack(pack, map(label_first_word, corpus)).counts.tables["corefers"].keys
