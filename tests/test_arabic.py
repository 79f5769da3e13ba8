"""The ar pack on all input formats. `corefsieve check` runs the rule examples. The analyses are model-written."""

import json
import re
import unicodedata
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefsieve
from benchmarks import qurana
from corefsieve.analysis.examples import find_examples, remove_whitespace
from corefsieve.analysis.outcomes import run_examples
from corefsieve.cli import main
from corefsieve.models.classifier_file import MODELS_PATH
from helpers import build_conllu, build_tree_document, list_chains, list_spans, read_string, write_pack

HE, SHE, THEY = (
    f"Gender={features}|Person=3" for features in ("Masc|Number=Sing", "Fem|Number=Sing", "Masc|Number=Plur")
)


@pytest.fixture(scope="module")
def arabic():
    return corefsieve.load("ar")


def remove_trees(document):
    return replace(document, words=replace(document.words, head=(), deprel=()))


def create_tagged_document(*sentences):
    """Return a document without trees from sentences of `form/lemma/UPOS[/feats]`."""
    rows = (
        "".join(
            "{}\t{}\t{}\t{}\t_\t{}\t_\t_\t_\t_\n".format(number, *word.split("/"), "_")
            for number, word in enumerate(sentence.split(), 1)
        )
        for sentence in sentences
    )
    return read_string("\n".join(rows), "conllu")[0]


def create_conll_document(*trees, parse_bits=True):
    lines = ["#begin document (nw/x/00/x_1); part 000"]
    for tree in trees:
        for number, (opening, tag, word, closing) in enumerate(
            re.findall(r"((?:\([A-Z]+ (?=\())*)\((\S+) ([^\s()]+)\)(\)*)", tree)
        ):
            parse_bit = f"{opening.replace(' ', '')}*{closing}" if parse_bits else "-"
            lines.append(f"nw/x/00/x_1 0 {number} {word} {tag} {parse_bit} - - - - * -")
        lines.append("")
    return read_string("\n".join([*lines, "#end document\n"]), "conll")[0]


def test_rule_examples_pass_without_trees(arabic):
    documents = {
        remove_whitespace(document.text): document
        for document in corefsieve.read(arabic.pack.directory / "examples.conllu")
    }
    # Without a tree there are no appositions or fronted clauses, and no phrase holds a clause.
    examples = [
        example
        for example in find_examples(arabic.pack)[0]
        if not example.rule.startswith(("precise-constructs", "cataphora"))
        and all(left.end <= right.start for left, right in pairwise(example.marked_spans))
    ]
    cases = [(example, remove_trees(documents[remove_whitespace(example.text)])) for example in examples]
    assert len(cases) > 20
    assert {
        result.example.text: result.failures for result in run_examples(arabic.pack, cases) if result.failures
    } == {}


def create_document_with_names(*names):
    return build_tree_document(*(f"وصل/VERB/0/root {name}/PROPN/1/nsubj ./PUNCT/1/punct" for name in names))


@pytest.mark.parametrize(
    ("spelling", "variant"),
    [
        ("أحمد", "احمد"),
        ("مصطفى", "مصطفي"),
        ("فاطمة", "فاطمه"),
        ("كريم", "کریم"),
        ("فؤاد", unicodedata.normalize("NFD", "فؤاد")),
    ],
)
def test_spelling_variants_of_name_corefer(arabic, spelling, variant):
    (entity,) = arabic(create_document_with_names(spelling, "سالم", variant)).entities
    assert [(mention.text, mention.rule) for mention in entity.mentions] == [
        (spelling, None),
        (variant, "exact-string/same-text"),
    ]


@given(st.lists(st.text("\u064e\u064f\u0650\u0651\u0652\u0640\u200f", max_size=2), min_size=4, max_size=4))
def test_vowel_marks_and_tatweel_do_not_affect_name_matching(arabic, marks):
    marked = "".join(letter + mark for letter, mark in zip("حامد", marks, strict=True))
    assert list_chains(arabic(create_document_with_names("حامد", "حماد", marked))) == [["حامد", marked]]


def test_word_list_is_normalized_like_text(tmp_path, arabic):
    document = build_tree_document(
        "وصل/VERB/0/root الاطباق/NOUN/1/nsubj/Number=Plur و/CCONJ/4/cc وصل/VERB/1/conj "
        "الرسائل/NOUN/4/nsubj/Number=Plur",
        f"هي/PRON/2/nsubj/{SHE} هنا/ADV/0/root ./PUNCT/2/punct",
    )
    assert list_chains(arabic(document)) == [["الرسائل", "هي"]]
    pack = write_pack(tmp_path, extends="ar", **{"lexicons__person-nouns": "رَسَائِل"})
    assert list_chains(corefsieve.load(pack)(document)) == [["الاطباق", "هي"]]


def test_prague_treebank_conventions_are_supported(arabic):
    """Names are X, nouns have no gender, and a conjunction is the root."""
    document = build_tree_document(
        f"و/CCONJ/0/root وصل/VERB/1/parataxis/{HE} الرئيس/NOUN/2/nsubj/Number=Sing بيير/X/5/nmod لوران/X/3/nmod "
        "إلى/ADP/7/case القرية/NOUN/2/obl/Number=Sing ./PUNCT/1/punct",
        f"و/CCONJ/0/root شكر/VERB/1/parataxis/{HE} لوران/X/2/nsubj أهل/NOUN/2/obj/Number=Sing ها/PRON/4/nmod/{SHE}",
    )
    assert list_chains(arabic(document)) == [["الرئيس بيير لوران", "لوران"], ["القرية", "ها"]]


def test_impersonal_pronoun_is_not_linked(arabic):
    def create_reported_speech(verb):
        return build_tree_document(
            f"أكد/VERB/0/root/{HE} الوزير/NOUN/1/nsubj/Number=Sing أن/SCONJ/5/mark ه/PRON/5/nsubj/{HE} "
            f"{verb}/VERB/1/ccomp/{HE} ./PUNCT/1/punct"
        )

    assert list_chains(arabic(create_reported_speech("سافر"))) == [["الوزير", "ه"]]
    assert list_chains(arabic(create_reported_speech("تم"))) == []


FULL_TAGS = (
    "(TOP (S (VP (PV+PVSUFF_SUBJ:3MS اِشْتَرَى#{i$otaraY#A$trY#{i$otaray+a) "
    "(NP (DET+NOUN+CASE_DEF_NOM الوَزِيرُ#waziyr#Alwzyr#Al+waziyr+u)) "
    "(NP (NOUN+CASE_INDEF_ACC كُتُباً#kitAb#ktbA#kutub+AF))) (PUNC .#DEFAULT#.#.)))",
    "(TOP (S (CONJ وَ-#clitics#w#wa-) (VP (PRT (NEG_PART لَمْ#lam#lm#lam)) "
    "(IV3MS+IV+IVSUFF_MOOD:J يَقْرَأْ-#qara>#yqr>#ya+qora>+o-) (NP (IVSUFF_DO:3FS -ها#clitics#hA#-hA)) "
    "(PP (PREP فِي#fiy#fy#fiy) (NP (NOUN+CASE_DEF_GEN بَيْتِ-#bayot#byt#bayot+i-) "
    "(NP (POSS_PRON_3MS -هِ#clitics#h#-hi))))) (PUNC .#DEFAULT#.#.)))",
    "(TOP (S (VP (PV+PVSUFF_SUBJ:3MS اِسْتَقالَ#{isotaqAl#AstqAl#{isotaqAl+a) "
    "(NP (DEM_PRON_MS هٰذا#h`*A#h*A#h`*A) (DET+NOUN+CASE_DEF_NOM الوَزِيرُ#waziyr#Alwzyr#Al+waziyr+u))) "
    "(PUNC .#DEFAULT#.#.)))",
)
REDUCED_TAGS = (
    "(TOP (S (VP (VBD قالت) (NP (NP (DT+NN الوزيرة)) (NP (NNP ليلى) (NNP حداد))) (SBAR (IN إن) (S (NP (PRP ها)) "
    "(VP (VBD قابلت) (NP (NP (DT+NNS المعلمين)) (SBAR (WHNP (WP الذين)) (S (VP (VBD كرم) (NP (PRP هم)) "
    "(NP (DT+NN الرئيس)))))))))) (PUNC .)))",
    "(TOP (S (CC و) (VP (VBD شكرت) (NP (NNP حداد)) (NP (NP (NNP خالد)) (CC و) (NP (NNP سالم))) "
    "(PP (IN على) (NP (NN عمل) (NP (PRP$ هما))))) (PUNC .)))",
)


@pytest.mark.parametrize("parse_bits", [True, False])
def test_conll_with_full_tags_and_ontonotes_word_column(arabic, parse_bits):
    document = create_conll_document(*FULL_TAGS, parse_bits=parse_bits)
    resolved = arabic(document)
    assert list_spans(resolved) == [[(1, 2), (10, 11), (13, 15)], [(2, 3), (7, 8)]]
    assert resolved.words.form == document.words.form


def test_conll_with_reduced_tags():
    resolved = corefsieve.load("ar", scheme="ontonotes")(create_conll_document(*REDUCED_TAGS))
    assert list_chains(resolved) == [
        ["الوزيرة ليلى حداد", "ها", "حداد"],
        ["المعلمين الذين كرم هم الرئيس", "هم"],
        ["خالد و سالم", "هما"],
    ]
    assert " ".join(resolved.words.deprel[:13]) == (
        "root nsubj appos flat mark nsubj ccomp obj dep acl:relcl obj nsubj punct"
    )


def test_ranker_resolves_verses_with_split_articles_and_buckwalter_lemmas(arabic):
    document = create_tagged_document(
        f"دَخَلَ/daxala/VERB/{HE} ٱلْ/_/DET قَوْمُ/qawom/NOUN/Gender=Masc ٱلْ/_/DET قَرْيَةَ/qaroyap/NOUN/Gender=Fem",
        f"فَ/_/PART سَكَنُ/sakana/VERB/{THEY} و/_/PRON/{THEY}|PronType=Prs هَا/_/PRON/{SHE}|PronType=Prs",
    )
    resolved = arabic(document)
    assert list_spans(resolved) == [[(1, 3), (7, 8)], [(3, 5), (8, 9)]]
    assert {entity.mentions[1].rule for entity in resolved.entities} == {"ranked-pronouns/ranker"}
    assert list_spans(corefsieve.load("ar", without=["classifiers"])(document)) == list_spans(resolved)


def test_shipped_model_contains_no_corpus_words(arabic):
    learned_directory = arabic.pack.directory / "learned"
    assert {file.name for file in learned_directory.iterdir()} == {"classifiers.npz", "provenance.yaml"}
    with np.load(arabic.pack.directory / MODELS_PATH) as arrays:
        (ranker,) = json.loads(arrays["header"].tobytes())["classifiers"].values()
    texts = {text for encoding in ranker["encodings"].values() for text in encoding["texts"] or () if text}
    rules = "".join(file.read_text("utf-8") for file in arabic.pack.directory.parent.glob("[au][rd]/*.yaml"))
    assert texts and all(re.fullmatch("[A-Z][A-Za-z]+", text) and text in rules for text in texts)


def test_lexical_pair_sieve_learns_across_spelling_variants(tmp_path):
    def create_conllu(number, synonym, annotation="/_/Entity=(e1)"):
        return build_conllu(
            f"# newdoc id = d{number}",
            f"سافر{number}/VERB/0/root الملك/NOUN/1/nsubj{annotation}",
            f"عاد/VERB/0/root {synonym}/NOUN/1/nsubj{annotation}",
        )

    corpus = tmp_path / "gold.conllu"
    corpus.write_text(
        "".join(create_conllu(number, synonym) for number, synonym in enumerate(["العاهل", "العاهِل", "العاهـل"] * 2)),
        "utf-8",
    )
    pack = write_pack(tmp_path / "pack", extends="ar", tuned__general="thresholds: {tHPU: 0.8}")
    assert main(["train", str(corpus), "--pack", str(pack)]) == 0
    (entity,) = corefsieve.load(pack)(read_string(create_conllu(9, "العَاهل", ""), "conllu")[0]).entities
    assert entity.mentions[1].rule == "lexical-pair/heads"


def test_raw_text_error_suggests_external_parser(capsys):
    assert main(["resolve", "--pack", "ar", "--text", "وصل الوزير وألقى كلمته."]) == 2
    message = capsys.readouterr().err
    assert "Stanza" in message and "CoNLL-U" in message and "Traceback" not in message


@pytest.mark.parametrize(
    ("mention", "expected"),
    [(range(10, 11), True), (range(5, 11), True), (range(4, 11), False), (range(11, 19), True), (range(8, 10), False)],
)
def test_qurana_metric_accepts_expected_spans(mention, expected):
    assert qurana.is_correct_antecedent(mention, {range(10, 20)}) is expected


def test_qurana_sources_are_aligned_by_letters(tmp_path):
    """The morphology splits a segment that the annotation doesn't, and both have one with no letters."""
    (morphology := tmp_path / "tf" / "0.4").mkdir(parents=True)
    for name, values in {
        "unicode": "بَابٌ\n\nيَا\nرَجُلُ\nبَيْتُ\nهُ",
        "pos": "noun\npronoun\nparticle\nnoun\nnoun\npronoun",
        "posx": "6\tpersonal",
        "lemma": "baAb\n4\trajul\nbayot",
        "gn": "4\tm\nm\nm",
        "nu": "6\ts",
        "ps": "6\t3",
    }.items():
        (morphology / f"{name}.tf").write_text(f"@node\n\n{values}\n", "utf-8")
    (pronouns := tmp_path / "data" / "quran-pron").mkdir(parents=True)
    (pronouns / "pronxml-7.xml").write_text(
        "<!-- licence -->\n<?xml version='1.0' encoding='utf-8' ?>\n<chapter id='7'>"
        "<verse id='1'><seg id='20'> يَارَجُلُ </seg><seg id='21'> </seg></verse><verse id='2'><seg id='22'> بَيْتُ </seg>"
        "<pron id='1' ant='20 21' con='5'><seg id='23'> هُ </seg></pron></verse></chapter>",
        "utf-8",
    )
    (chapter,) = qurana.read_chapters(tmp_path)
    words = chapter.document.words
    assert (list(words.lemma), list(words.upos)) == (["rajul", "bayot", ""], ["NOUN", "NOUN", "PRON"])
    assert words.feats[2] == f"{HE}|PronType=Prs"
    assert chapter.scored_pronouns == [(2, "5", range(1))]
    assert [qurana.compute_outcomes(chapter, predictions) for predictions in ({2: range(1)}, {2: range(1, 2)}, {})] == [
        [True],
        [False],
        [False],
    ]
