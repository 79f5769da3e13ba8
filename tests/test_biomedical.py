"""The en-bio pack, with the real parser, and the CRAFT reader."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefsieve
from benchmarks import craft, craft_lists
from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE
from corefsieve.interpreter.evaluator import Frame
from corefsieve.interpreter.words import WordTable
from corefsieve.linking.program import Program
from corefsieve.pipeline.draft import prepare_mentions
from helpers import list_chains, write_pack


@pytest.fixture(scope="module")
def bio():
    return corefsieve.load("en-bio")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sox9 is expressed in the gonad. This protein binds DNA.", [["Sox9", "This protein"]]),
        ("Wild-type mice were fed. Mutant mice were starved. These mice lost weight.", [["Mutant mice", "These mice"]]),
        ("Pax6 expression begins early. Mutations in Pax6 cause aniridia.", [["Pax6", "Pax6"]]),
        (
            "Patients with chronic kidney disease (CKD) were enrolled. CKD is common. This disease is costly.",
            [["chronic kidney disease", "CKD", "This disease"]],
        ),
        (
            "We cultured embryonic stem (ES) cells. The ES cells were then injected.",
            [["embryonic stem (ES) cells", "The ES cells"]],
        ),
        ("BRCA1 interacts with BARD1. BRCA2 does not. BRCA1 is phosphorylated.", [["BRCA1", "BRCA1"]]),
        ("Fgf9+/− mice are fertile. Fgf9−/− mice die at birth.", []),
        ("The p53 protein is stable. It binds DNA, and its loss causes cancer.", [["The p53 protein", "It", "its"]]),
        ("A 54-year-old woman presented with fever. She was given aspirin.", [["A 54-year-old woman", "She"]]),
    ],
)
def test_raw_text_resolves_to_expected_chains(bio, text, expected):
    assert list_chains(bio(text)) == expected


def test_full_scheme_keeps_parenthesized_abbreviation():
    text = "Tumor necrosis factor (TNF) drives inflammation. TNF is made by macrophages."
    assert list_chains(corefsieve.load("en-bio", scheme="full")(text)) == [["Tumor necrosis factor", "TNF", "TNF"]]


UNKNOWN_GENE = "In the embryo, bag of marbles is needed for meiosis. This gene is conserved."


def test_user_gene_list_adds_gene_names(bio, tmp_path):
    pack = Path(write_pack(tmp_path, extends="en-bio"))
    (pack / "lexicons").mkdir(exist_ok=True)
    (pack / "lexicons" / "gene-names.txt").write_text("bag of marbles\nSET\n")
    resolver = corefsieve.load(pack)
    assert ["bag of marbles", "This gene"] not in list_chains(bio(UNKNOWN_GENE))
    assert list_chains(resolver(UNKNOWN_GENE)) == [["bag of marbles", "This gene"]]
    assert list_chains(resolver("We set a timer. They set a trap.")) == []


def test_user_named_entities_add_gene_names(bio):
    assert list_chains(bio(UNKNOWN_GENE, named_entities=[(15, 29, "Gene")])) == [["bag of marbles", "This gene"]]


def compute_svm_features(bio, text, anaphor, candidate):
    document, rules = bio(text), bio.pack.get_rules("general")
    evaluator = prepare_mentions(WordTable([document]), Program(rules))
    spans = evaluator.mentions.spans
    texts = [document.create_mention(first, last + 1).text for first, last in zip(spans.first, spans.last, strict=True)]
    pair = Frame({ANAPHOR: np.array([texts.index(anaphor)]), CANDIDATE: np.array([texts.index(candidate)])}, 1)
    (svm,) = (classifier for classifier in rules.classifiers if classifier.learner == "svm")
    values = {feature.name: evaluator.evaluate_array(feature.expression, pair) for feature in svm.columns}
    return {
        name: evaluator.words.vocabulary.decode(value)[0] if value.dtype.kind == "i" else value[0]
        for name, value in values.items()
    }


def test_svm_has_eleven_published_features(bio):
    text = "Sox9 is essential. A Sox9 allele was found. Several Wnt4 exons were lost. The Sox9 gene was intact."
    assert compute_svm_features(bio, text, "The Sox9 gene", "A Sox9 allele") == {
        **{"Fa": "Definite", "Fc": "Indefinite", "Num": True, "Mm": True, "Sd": 2, "Ed": 2},
        **{"Ta": "Gene", "Tc": "Variant", "Sa": False, "Gn": "Same", "Sgn": True},
    }
    name_features = compute_svm_features(bio, text, "The Sox9 gene", "Sox9")
    assert (name_features["Fc"], name_features["Sa"], name_features["Gn"], name_features["Sgn"]) == (
        "Proper",
        True,
        "Same",
        False,
    )
    exon_features = compute_svm_features(bio, text, "The Sox9 gene", "Several Wnt4 exons")
    assert (exon_features["Fc"], exon_features["Tc"], exon_features["Num"], exon_features["Gn"]) == (
        "Quantified",
        "GenePart",
        False,
        "Different",
    )


@given(st.lists(st.sampled_from([*"()-/.,", " ", " ", "\n\n", "Sox9", "Fig", "et al", "2", "A", "this", "mice"])))
def test_mentions_are_unique_substrings_of_any_text(bio, fragments):
    text = "".join(fragments)
    mentions = [mention for _, mention in bio(text).iter_numbered_mentions()]
    assert all(text[mention.start : mention.end] == mention.text for mention in mentions)
    assert len({(mention.start, mention.end) for mention in mentions}) == len(mentions)


def test_craft_reader_merges_chains_and_drops_discontinuous_mentions_and_appositions(tmp_path):
    extents = {"a": [(0, 4)], "b": [(6, 10)], "c": [(15, 17)], "d": [(0, 4), (18, 22)], "e": [(18, 22)]}
    links = [("a", "b", "Coreferring strings"), ("c", "b", "Coreferring strings")]
    links += [("d", "e", "Coreferring strings"), ("a", "e", "APPOS Head")]
    spans = {
        name: "".join(f'<span start="{start}" end="{end}"/>' for start, end in ranges)
        for name, ranges in extents.items()
    }
    elements = [
        *(f'<annotation id="{name}">{spans[name]}</annotation>' for name in extents),
        *(f'<vertex id="v{name}" annotation="{name}"/>' for name in extents),
        *(
            f'<triple subject="v{source}" object="v{target}" property="{relation}"/>'
            for source, target, relation in links
        ),
    ]
    files = {
        "articles/ids/craft-ids-dev.txt": "1\n",
        "articles/txt/1.txt": "Sox9, SOX9 and it gene",
        "coreference-annotation/knowtator-2/1.xml": f"<document>{''.join(elements)}</document>",
    }
    for name, contents in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(contents)
    assert [list_chains(article) for article in craft.read_articles(tmp_path, "dev")] == [[["Sox9", "SOX9", "it"]]]


def test_shipped_word_lists_match_craft(bio, corpus, tmp_path):
    assert craft_lists.write_word_lists(corpus("craft"), tmp_path)["gene-names"] > 1000
    for file in tmp_path.iterdir():
        assert file.read_bytes() == (bio.pack.directory / "lexicons" / file.name).read_bytes()


def test_documented_examples_run(run):
    page = (Path(__file__).parent.parent / "docs" / "biomedical.md").read_text("utf-8")
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], {})
    status, output, _ = run(*shlex.split(re.search(r"```sh\n(.*)", page)[1])[1:])
    assert status == 0
    assert "Bone morphogenetic protein 4 | BMP4 | This protein" in output
