"""Classifier sieves and learned pruning: training, prediction, storage, tuning and cross-validation."""

import json
import random
import re
import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

import corefsieve
from corefsieve import PackError
from corefsieve.cli import main
from corefsieve.frontends import FrontEnd
from corefsieve.learning.boosting import fit_booster, to_trees
from corefsieve.learning.crossval import crossval
from corefsieve.learning.dual_cost import DualCostProblem
from corefsieve.learning.examples import Examples
from corefsieve.learning.reparsing import reparse_documents
from corefsieve.learning.training import train_pack
from corefsieve.linking.linker import Links
from corefsieve.models.calibration import CalibrationCurve
from corefsieve.models.classifier_file import MODELS_PATH, load_models
from corefsieve.models.svm import to_feature_vectors
from corefsieve.packs import Pack
from corefsieve.packs.model import RankerOptions, SvmOptions
from corefsieve.postprocessing.confidence import apply_calibration, select_links
from corefsieve.scoring import score
from corefsieve.tuning.prepared_corpus import TuningCorpus
from corefsieve.tuning.tuner import tune_pack
from helpers import SHE, build_conllu, build_tree_document, list_chains, read_string, write_pack

NAMES = ["Ada", "Bea", "Cy", "Di", "Eve", "Flo", "Gia", "Hal", "Ivy", "Jo", "Kit", "Liv"]
SIEVE = """
learned:
  after: pronouns
  anaphors: anaphor.is_pronoun and anaphor.is_first
  candidates: candidate.is_name
  search: {{sentences: 1}}
  classifier:
    learner: {learner}
    replaces: [pronouns]
    features:
      relation: candidate.head.rel
      verb: candidate.head.parent.lower
      sentences: distance(anaphor, candidate)
      {more}
"""
RANKER = SIEVE.format(learner="ranker\n    trees: 40\n    smoothing: 1", more="size: candidate.entity.size")
SVM = SIEVE.format(learner="svm", more="letters: length(candidate.head.form)")


def build_story(number, verbs=("saw", "met")):
    """After "saw", "she" is the object, unlike what the hand-written rules say. After "met", the subject."""
    generator, sentences = random.Random(number), [f"# newdoc id = d{number}"]
    names = generator.sample(NAMES, len(NAMES))
    for index in range(0, len(names), 2):
        verb, entity = generator.choice(verbs), f"/Entity=(e{index})"
        annotations = ("", entity) if verb == "saw" else (entity, "")
        subject, object_ = names[index : index + 2]
        sentences += [
            f"{subject}/PROPN/2/nsubj/_{annotations[0]} {verb}/VERB/0/root {object_}/PROPN/2/obj/_{annotations[1]}",
            f"She/PRON/2/nsubj/{SHE}{entity} smiled/VERB/0/root",
        ]
    return build_conllu(*sentences)


def stories(numbers):
    """Return one annotated document for each of `numbers`."""
    return read_string("".join(map(build_story, numbers)), "conllu")


def compute_conll_score(directory, **options):
    held_out = stories(range(100, 104))
    return score(held_out, corefsieve.load(directory, **options).pipe(held_out)).conll


def collect_used_rules(directory, **options):
    resolved = corefsieve.load(directory, **options).pipe(stories(range(100, 104)))
    return {mention.rule for document in resolved for _, mention in document.iter_numbered_mentions()} - {None}


@pytest.fixture(scope="module")
def ranker_directory(tmp_path_factory):
    directory = write_pack(tmp_path_factory.mktemp("ranker"), sieves=RANKER)
    train_pack(Pack(str(directory)), stories(range(12)))
    return directory


@pytest.fixture
def ranker_copy(ranker_directory, tmp_path):
    return shutil.copytree(ranker_directory, tmp_path / "parent")


def create_random_examples(seed, row_count=240):
    generator = np.random.default_rng(seed)
    rows = generator.integers(0, [2, 4, 6, 200], (row_count, 4)).astype(np.uint8)
    is_positive = rows[:, 0] * rows[:, 1] + (rows[:, 3] > 90) + generator.normal(size=row_count) > 2
    return Examples(rows, is_positive, np.arange(row_count) // 3, np.arange(row_count) // 30, np.ones(row_count))


@settings(max_examples=8)
@given(st.integers(0, 1000), st.integers(1, 8))
def test_converted_trees_match_scikit_learn_predictions(seed, depth):
    booster = fit_booster(create_random_examples(seed), RankerOptions(tree_count=12, depth=depth, smoothing=1))
    held_out = create_random_examples(seed + 1).rows
    assert booster.predict(held_out).std() > 0.1
    assert to_trees(booster).compute_scores(held_out) == pytest.approx(booster.predict(held_out), abs=1e-5)


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from([0.1, 0.37, 1]))
def test_svm_on_merged_rows_matches_scikit_learn_on_all_rows(seed, epsilon):
    examples, spans = create_random_examples(seed).mask_features(np.array([1, 1, 1, 0], bool)), np.array([1, -4, 5, 1])
    problem = DualCostProblem(examples, spans, SvmOptions(gamma=0.5))
    assert len(problem.points) < len(examples.rows) / 2
    model, points = problem.fit_model(epsilon), to_feature_vectors(examples.rows, spans)
    assert model.compute_scores(examples.rows) == pytest.approx(
        problem.fit_svc(epsilon).decision_function(points), abs=1e-5
    )
    unmerged = SVC(C=100, gamma=0.5, class_weight={True: 1, False: epsilon}).fit(points, examples.is_positive)
    assert model.compute_scores(examples.rows) == pytest.approx(unmerged.decision_function(points), abs=0.05)


@pytest.mark.parametrize(("sieves", "rule"), [(RANKER, "learned/ranker"), (SVM, "learned/svm")])
def test_classifier_learns_links_that_rules_miss(tmp_path, sieves, rule):
    directory = write_pack(tmp_path, sieves=sieves)
    untrained = compute_conll_score(directory)
    train_pack(Pack(str(directory)), stories(range(12)))
    assert (
        untrained
        == compute_conll_score(directory, without=["classifiers"])
        == compute_conll_score(directory, without=["learned"])
        < 80
    )
    assert compute_conll_score(directory) == 100
    assert collect_used_rules(directory) == {rule}


def test_output_is_independent_of_batch_size(ranker_directory):
    resolver, documents = corefsieve.load(ranker_directory), stories(range(100, 104))
    assert list(map(list_chains, resolver.pipe(documents, 1))) == list(map(list_chains, resolver.pipe(documents)))


def test_entity_features_reflect_earlier_links(tmp_path):
    """Only the size of the entity that "She" has just joined determines the antecedent of "Her"."""
    sieves = """
    pronouns: remove
    learned:
      anaphors: anaphor.is_pronoun
      candidates: candidate.is_name
      search: {limit: 2}
      classifier:
        learner: ranker
        smoothing: 1
        features:
          clue: concat(candidate.head.rel, candidate.head.parent.lower) if anaphor.head.lower == "she"
          size: candidate.entity.size
    """
    text = re.sub(r"1\tShe\tshe(.*\n.*\n\n)", r"\g<0>1\tHer\ther\1", "".join(map(build_story, range(13))))
    *documents, held_out = read_string(text, "conllu")
    train_pack(Pack(str(write_pack(tmp_path, sieves=sieves))), documents)
    assert list_chains(corefsieve.load(tmp_path)(held_out)) == list_chains(held_out)
    assert len(list_chains(held_out)[0]) == 3


def test_feature_reads_draft_of_replaced_sieve(tmp_path):
    sieves = SIEVE.format(learner="ranker", more="drafted: anaphor.draft_antecedent == candidate")
    train_pack(Pack(str(write_pack(tmp_path, sieves=sieves.replace("candidate.head.rel", "true")))), stories(range(12)))
    assert compute_conll_score(tmp_path) == 100


def test_learned_pruning_filters_overgenerated_mentions(tmp_path):
    mentions = """
    extract:
      verbs: {from: words, when: {verb: word is VERB}, only-for: prune/unlikely}
    prune:
      unlikely:
        classifier:
          learner: ranker
          features: {tag: mention.head.upos, role: 'concat(mention.head.rel, mention.head.parent.lower)'}
    """
    directory = write_pack(tmp_path, mentions=mentions)

    def collect_mention_texts(**options):
        return {
            text for chain in list_chains(corefsieve.load(directory, **options)(stories([100])[0])) for text in chain
        }

    assert "smiled" not in collect_mention_texts(singletons=True)
    train_pack(Pack(str(directory)), stories(range(12)))
    assert "smiled" in collect_mention_texts(singletons=True) - collect_mention_texts() - collect_mention_texts(
        singletons=True, without=["classifiers"]
    )
    annotated = {text for chain in list_chains(stories([100])[0]) for text in chain}
    assert collect_mention_texts() <= annotated and collect_mention_texts(without=["classifiers"]) - annotated


def test_learned_edge_matches_annotation(tmp_path):
    """This corpus leaves "here" out of a mention, but keeps "abroad"."""

    def build_text(number, word):
        end_tags = ("/Entity=e1)", "") if word == "here" else ("", "/Entity=e1)")
        phrase = f"the/DET/2/det/_/Entity=(e1 cook/NOUN/4/nsubj/_{end_tags[0]} {word}/ADV/2/amod/_{end_tags[1]}"
        return build_conllu(
            f"# newdoc id = {number}", f"{phrase} ate{number}/VERB/0/root", f"She/PRON/0/root/{SHE}/Entity=(e1)"
        )

    schemes = """
    corefud:
      choose:
        last:
          among: between(mention.head, mention.last)
          classifier: {learner: ranker, smoothing: 1, features: {word: word.lower, next: word.next.lower}}
    """.replace("corefud", Pack("ud").default_scheme)
    documents = read_string(
        "".join(build_text(number, ("here", "abroad")[number % 2]) for number in range(16)), "conllu"
    )
    directory = write_pack(tmp_path / "base", schemes=schemes)
    train_pack(Pack(str(directory)), documents[2:])

    def list_first_mentions(pack, **options):
        return [list_chains(document)[0][0] for document in corefsieve.load(pack, **options).pipe(documents[:2])]

    assert list_first_mentions(directory) == ["the cook", "the cook abroad"]
    assert list_first_mentions(directory, without=["classifiers"]) == ["the cook here", "the cook abroad"]
    child_directory = write_pack(
        tmp_path / "child", "../base", schemes=f"{Pack('ud').default_scheme}: {{last: mention.head}}"
    )
    assert list_first_mentions(child_directory) == ["the cook", "the cook"]


@pytest.mark.parametrize("partial", [True, False])
def test_partial_documents_train_only_sieves_that_enable_partial(tmp_path, partial):
    """The complete documents have only "met". The partial ones annotate only an initial "saw" and its distractor."""
    complete_texts = [build_story(number, ["met"]) for number in range(12)]
    partial_documents = []
    for document in stories(range(20, 60)):
        subject, verb, _ = document.words.form[:3]
        if verb == "saw":
            distractor = corefsieve.Entity(subject, [document.create_mention(0, 1)])
            partial_documents.append(replace(document, entities=[document.entities[0], distractor]))
    directory = write_pack(tmp_path, sieves=RANKER + f"    partial: {partial}")
    train_pack(Pack(str(directory)), read_string("".join(complete_texts), "conllu"), partial=partial_documents)
    assert (compute_conll_score(directory) == 100) == partial


def test_reparsing_projects_annotation_onto_parser_tokens():
    gold = build_tree_document(
        "New-York/PROPN/2/nsubj/_/Entity=(e1) lost/VERB/0/root its/PRON/4/nmod/_/Entity=(e1) way/NOUN/2/obj"
    )
    (reparsed,) = reparse_documents(FrontEnd(Pack("en")), [gold])
    assert [(mention.text, mention.token_start, mention.token_end) for mention in reparsed.entities[0].mentions] == [
        ("New-York", 0, 3),
        ("its", 4, 5),
    ]


@pytest.mark.parametrize(
    ("old", "new", "feature_name"),
    [("head.rel", "head.upos", "'relation'"), ("      size: candidate.entity.size", "", "'size'")],
)
def test_load_rejects_model_with_edited_features(ranker_copy, old, new, feature_name):
    (ranker_copy / "sieves.yaml").write_text(RANKER.replace(old, new))
    with pytest.raises(PackError, match=f"{feature_name} of the classifier 'learned'.*corefsieve train"):
        corefsieve.load(ranker_copy)
    assert compute_conll_score(ranker_copy, without=["classifiers"]) < 80
    train_pack(Pack(str(ranker_copy)), stories(range(12)))
    corefsieve.load(ranker_copy)


def test_load_rejects_model_with_out_of_range_feature_indices(ranker_copy):
    arrays = dict(np.load(ranker_copy / MODELS_PATH))
    np.savez(ranker_copy / MODELS_PATH, **{**arrays, "0.features": arrays["0.features"] + 500})
    with pytest.raises(PackError, match="don't fit together"):
        corefsieve.load(ranker_copy)


def test_attributions_are_largest_for_predictive_features(ranker_directory):
    model = load_models(Pack(str(ranker_directory)))["learned"]
    feature_values = {"relation": "obj", "verb": "saw"}
    row = [
        encoding.texts.index(feature_values[name]) if name in feature_values else 1
        for name, encoding in model.encodings.items()
    ]
    attributions = model.compute_attributions(np.array(row, np.uint8))
    assert min(attributions["relation"], attributions["verb"]) > 1 > abs(attributions["sentences"])


@pytest.mark.parametrize(
    ("files", "rules"),
    [
        ({}, {"learned/ranker"}),
        ({"sieves": "pronouns: {search: {sentences: 2}}"}, {"pronouns/agreeing"}),
        ({"tuned__general": "relaxed: [pronouns/agreeing/gender]"}, {"pronouns/agreeing"}),
        ({"sieves": "pronouns: remove"}, set()),
        ({"pack": "format: 1\nextends: ../parent\ninherit-classifiers: false"}, {"pronouns/agreeing"}),
    ],
)
def test_child_pack_rules_override_inherited_classifier(ranker_copy, files, rules):
    used_rules = collect_used_rules(write_pack(ranker_copy.parent / "child", extends="../parent", **files))
    assert used_rules & {"learned/ranker", "pronouns/agreeing"} == rules


def test_inherited_models_are_kept_unless_new_models_score_higher(ranker_copy):
    child = write_pack(ranker_copy.parent / "child", extends="../parent")
    assert not train_pack(Pack(str(child)), stories(range(20, 23))).models
    assert compute_conll_score(child) == 100
    swapped_text = "".join(build_story(number).replace("saw", "x").replace("met", "saw") for number in range(20, 32))
    assert train_pack(Pack(str(child)), read_string(swapped_text, "conllu")).models
    assert compute_conll_score(child) < 60


def test_tuning_sets_threshold_and_preserves_rule_only_settings(ranker_copy):
    (ranker_copy / "tuned").mkdir()
    (ranker_copy / "tuned/general.yaml").write_text(
        "thresholds: {learned: null}\nwithout-classifiers: {thresholds: {tFar: 5}}"
    )
    tuning = tune_pack(Pack(str(ranker_copy)), stories(range(12)), trials=40, parts=("thresholds",))
    assert tuning.score_before == 0 and tuning.score_after == compute_conll_score(ranker_copy) == 100
    written = yaml.safe_load((ranker_copy / "tuned/general.yaml").read_text())
    assert written["thresholds"]["learned"] and written["without-classifiers"]["thresholds"]["tFar"] == 5


def test_confidence_equals_measured_rule_precision(tmp_path):
    directory, held_out = write_pack(tmp_path), stories([100])[0]
    assert list_chains(corefsieve.load(directory, min_confidence=0.5)(held_out)) == []
    documents = stories(range(30))
    tune_pack(Pack(str(directory)), documents, trials=1)
    resolver = corefsieve.load(directory)
    is_correct = [
        any(
            {antecedent.token_start, anaphor.token_start} == {mention.token_start for mention in gold.mentions}
            for gold in key.entities
        )
        for key in documents
        for entity in resolver(key).entities
        for antecedent, anaphor in pairwise(entity.mentions)
    ]
    first, *later = resolver(held_out).entities[0].mentions
    assert first.confidence is None and later[0].confidence == pytest.approx(np.mean(is_correct), abs=0.03)
    assert list_chains(corefsieve.load(directory, min_confidence=later[0].confidence)(held_out)) == list_chains(
        resolver(held_out)
    )
    assert list_chains(corefsieve.load(directory, min_confidence=later[0].confidence + 0.01)(held_out)) == []


def test_link_below_min_confidence_splits_entity():
    anaphors, rules = np.array([1, 2, 3, 4]), np.array(["precise", "learned", "learned", "new"], object)
    links = Links(
        entity=np.zeros(5, int),
        pruned=np.zeros(5, bool),
        anaphor=anaphors,
        candidate=anaphors - 1,
        rule=rules,
        probability=np.array([np.nan, 0.4, 0.9, np.nan]),
        pass_scores={},
        confidence=None,
    )
    calibrated = apply_calibration(links, {"precise": CalibrationCurve(np.log(4)), "learned": CalibrationCurve(0, 1)})
    assert calibrated.confidence == pytest.approx([0.8, 0.4, 0.9, np.nan], nan_ok=True)
    selected = select_links(calibrated, calibrated.confidence >= 0.5)
    assert selected.entity.tolist() == [0, 0, 2, 2, 4]
    assert selected.confidence == pytest.approx([0.8, 0.9])


def test_tuning_refits_models_for_training_documents(ranker_directory):
    corpus = TuningCorpus(Pack(str(ranker_directory)), stories([*range(6), 100]), "full")
    stored = load_models(corpus.pack)["learned"].predictor.leaves
    uses_stored_model = [np.array_equal(models["learned"].predictor.leaves, stored) for models in corpus.models]
    assert uses_stored_model == [False] * 6 + [True]


def test_crossval_reports_folds_curves_and_features(tmp_path, capsys):
    directory, gold = write_pack(tmp_path / "pack", sieves=SVM), tmp_path / "gold.conllu"
    gold.write_text("".join(map(build_story, range(12))))
    arguments = ["crossval", str(gold), "--pack", str(directory), "--folds", "3", "--select"]
    assert main([*arguments, "--json", "--plot", str(tmp_path / "curve.svg")]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [(fold["documents"], fold["f1"]) for fold in report["folds"]] == [(4, 100)] * 3
    assert [(row["name"], row["kept"]) for row in report["features"]][2:] == [("sentences", True), ("letters", False)]
    assert [point["epsilon"] for point in report["curve"]] == list(SvmOptions().epsilons)
    assert "<svg" in (tmp_path / "curve.svg").read_text()
    assert main(arguments) == 0
    assert "letters    dropped" in capsys.readouterr().out
    assert not (directory / "learned").exists()


def test_lower_epsilon_trades_precision_for_recall(tmp_path):
    uninformative_sieves = SIEVE.format(learner="svm", more="").replace("candidate.head.parent.lower", "true")
    curve = crossval(Pack(str(write_pack(tmp_path, sieves=uninformative_sieves))), stories(range(12)), folds=3).curve
    assert curve[0.05].recall == 100 > curve[1].recall
    assert curve[0.05].precision == 50


def test_ranker_crossval_counts_links(ranker_directory):
    result = crossval(Pack(str(ranker_directory)), stories(range(12)), folds=3)
    assert result.total == (72, 72, 72)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("learner: ranker", "learner: rankr", r"sieves.yaml:7:\d+: unknown learner 'rankr'; did you mean 'ranker'"),
        ("[pronouns]", "[pronons]", "did you mean 'pronouns'"),
        ("candidate.head.rel", "candidate.head", "a condition, a number or text, not a word"),
        ("candidate.entity.size", "candidate.entity.size + 1", "a feature of entities is"),
        ("candidate.entity.size", "candidate.is_first and anaphor.is_name", "make two features"),
        ("ranker\n    trees: 40\n    smoothing: 1", "svm", "features of entities need a ranker"),
        ("trees: 40", "depth: 9", "at most 8"),
    ],
)
def test_invalid_declaration_raises_pack_error(tmp_path, old, new, message):
    with pytest.raises(PackError, match=message):
        Pack(str(write_pack(tmp_path, sieves=RANKER.replace(old, new))))


def test_hand_written_sieve_cannot_read_draft(tmp_path):
    with pytest.raises(PackError, match="the draft can be used only"):
        Pack(str(write_pack(tmp_path, sieves="pronouns: {when: {big: candidate.draft_size > 1}}")))
