"""Tests of `corefsieve explain` and of its consistency with `resolve`."""

import json
import random
from dataclasses import replace
from functools import cache
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corefsieve
from corefsieve.analysis.inspector import Inspector
from corefsieve.cli import main
from corefsieve.explanation.explainer import explain_coreference
from corefsieve.learning.training import train_pack
from corefsieve.packs import Pack, list_shipped_packs
from corefsieve.tuning.tuner import tune_pack
from helpers import SHE, STORY, build_conllu, build_tree_document, write_pack
from test_classifiers import RANKER, SVM, stories
from test_linking import FILES

HARBOUR = list(corefsieve.read(Path(__file__).parent.parent / "examples/harbour.conllu"))


def index_entities_by_extent(document):
    return {
        (mention.token_start, mention.token_end - 1): number for number, mention in document.iter_numbered_mentions()
    }


def explain_and_verify(trace, resolved, anaphor, candidate):
    """Return the explanation of a pair, after asserting that it matches `resolved` and that its steps support it."""
    entities, explanation = index_entities_by_extent(resolved), explain_coreference(trace, anaphor, candidate)
    is_linked = anaphor in entities and entities[anaphor] == entities.get(candidate)
    assert explanation.linked == is_linked, explanation.reason
    steps = explanation.steps
    if explanation.cause in ("link", "beaten", "veto", "threshold", "least-score"):
        assert all(condition.holds or condition.relaxed for condition in steps[0].conditions)
        assert steps[0].rule in explanation.reason
    if explanation.cause == "condition":
        assert any(
            not condition.holds and not condition.relaxed and condition.name in explanation.reason
            for condition in steps[0].conditions
        )
    if explanation.cause == "veto":
        assert all(condition.holds or condition.relaxed for condition in steps[1].conditions)
    return explanation


@pytest.fixture(scope="module")
def colour_pipelines(tmp_path_factory):
    """An inspector and a resolver for the pack of test_linking, and a resolver with its `colour` condition relaxed."""
    pack = write_pack(tmp_path_factory.mktemp("pack"), None, **FILES)
    relaxed_pack = write_pack(tmp_path_factory.mktemp("pack"), pack, tuned__general="relaxed: [same/form/colour]")
    return Inspector(pack), corefsieve.load(pack), corefsieve.load(relaxed_pack)


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_explain_matches_resolve_for_random_text(colour_pipelines, seed):
    (inspector, resolver, relaxed_resolver), rng = colour_pipelines, random.Random(seed)
    words = [f"{rng.choice('abc')}/X/0/root/{rng.choice(['Colour=Red', 'Colour=Blue', '_'])}" for _ in range(12)]
    document = build_tree_document(*(" ".join(words[start : start + 3]) for start in range(0, 12, 3)))
    (trace,), resolved = inspector.trace_documents([document]), resolver(document)
    relaxed_entities = index_entities_by_extent(relaxed_resolver(document))
    extents = [(index, index) for index in range(12)]
    for anaphor, candidate in rng.sample(list(permutations(extents, 2)), 10):
        if explain_and_verify(trace, resolved, anaphor, candidate).relaxations:
            assert relaxed_entities[anaphor] == relaxed_entities[candidate]


@cache
def load_shipped_pack(name, without):
    """Return an inspector, a resolver and prepared documents for a shipped pack."""
    inspector = Inspector(name, without=without)
    examples_file = list_shipped_packs()[name] / "examples.conllu"
    documents = HARBOUR if name == "en" else list(corefsieve.read(examples_file))
    return inspector, corefsieve.load(name, without=without), inspector.pipeline.prepare_documents(documents)


@pytest.mark.parametrize(
    ("name", "without"),
    [
        ("en", ("classifiers",)),
        *((name, ()) for name, directory in list_shipped_packs().items() if (directory / "examples.conllu").exists()),
    ],
)
def test_explain_matches_resolve_for_shipped_pack(name, without):
    (inspector, resolver, documents), rng = load_shipped_pack(name, without), random.Random(0)
    for document in rng.sample(documents, min(4, len(documents))):
        (trace,), resolved = inspector.trace_documents([document]), resolver(document)
        output_extents = list(index_entities_by_extent(resolved))
        output_mentions = set(map(trace.find_mention, output_extents))
        # Exclude words that identify a mention that is in the output with other boundaries.
        word_extents = [(index, index) for index in range(len(document.words))]
        extra_extents = [extent for extent in word_extents if trace.find_mention(extent) not in output_mentions]
        pairs = list(permutations([*output_extents, *rng.sample(extra_extents, min(3, len(extra_extents)))], 2))
        for anaphor, candidate in rng.sample(pairs, min(15 if name == "en" else 4, len(pairs))):
            explain_and_verify(trace, resolved, anaphor, candidate)
        assert all(
            explain_coreference(trace, extent).linked or trace.scheme.singletons for extent in output_extents[:2]
        )


RULES = {
    "mentions": """
        extract:
          nouns: {from: words, when: {noun: 'word.upos in ["PROPN", "PRON"]'}}
        prune:
          no-cy: {when: {named: mention.head.form == "Cy"}}
        """,
    "sieves": """
        pronouns:
          anaphors: anaphor.head.upos == "PRON"
          search: {sentences: 1}
          rules:
            near:
              when:
                a-name: candidate.head.upos == "PROPN"
                short?: length(candidate.head.form) < 4
        """,
    "constraints": 'not-bea: {search: {sentences: 9}, when: {named: candidate.head.form == "Bea"}}',
    "schemes": 'plain: {singletons: false}\nno-ada: {drop: {first: mention.head.form == "Ada"}}',
}
NAMES = (
    "Flo/PROPN/0/root",
    "Di/PROPN/0/root Ada/PROPN/1/conj Bea/PROPN/1/conj Cy/PROPN/1/conj Petra/PROPN/1/conj",
    f"She/PRON/2/nsubj/{SHE} smiled/VERB/0/root",
)


@pytest.fixture
def run_explain(tmp_path, capsys):
    """A function that runs `explain` and returns its parsed JSON, or else its exit status, stdout and stderr."""

    def run_command(*arguments, sentences=NAMES, pack=None):
        (tmp_path / "text.conllu").write_text(build_conllu(*sentences))
        pack = pack or write_pack(tmp_path / "pack", None, **RULES)
        status = main(["explain", str(tmp_path / "text.conllu"), "--pack", str(pack), *arguments])
        stdout, stderr = capsys.readouterr()
        return json.loads(stdout) if "--json" in arguments else (status, stdout, stderr)

    return run_command


def test_link_explanation_lists_values_and_skipped_candidates(run_explain):
    explanation = run_explain("--anaphor", "she", "--json")
    assert (explanation["linked"], explanation["reason"]) == (True, "pronouns/near links “She” to “Ada”.")
    (step,) = explanation["steps"]
    assert step["conditions"][2]["values"] == {"length(candidate.head.form)": "3", "candidate.head.form": "Ada"}
    assert [(skipped["candidate"]["text"], skipped["why"]) for skipped in step["passed_over"]] == [
        ("Petra", "the condition short fails"),
        ("Bea", "the constraint not-bea vetoes it"),
    ]


@pytest.mark.parametrize(
    ("candidate", "options", "cause", "expected_reason"),
    [
        ("smiled", (), "not-extracted", "extract/nouns, fails on noun"),
        ("Cy", (), "pruned", "pruned by prune/no-cy"),
        ("Flo", (), "window", "outside its window of 1 sentence"),
        ("Petra", (), "condition", "the condition short fails; relaxing pronouns/near/short would make the link"),
        ("Bea", (), "veto", "the constraint not-bea vetoes it"),
        ("Di", (), "beaten", "“Ada” beats “Di”"),
        ("Ada", ("--scheme", "no-ada"), "scheme", "drops"),
    ],
)
def test_explain_reports_cause_of_missing_link(run_explain, candidate, options, cause, expected_reason):
    explanation = run_explain("--anaphor", "She", "--candidate", candidate, "--json", *options)
    assert (explanation["linked"], explanation["cause"]) == (False, cause) and expected_reason in explanation["reason"]
    assert explanation["relaxations"] == ["pronouns/near/short"] * (cause == "condition")


def test_entity_values_reflect_state_when_sieve_ran(run_explain, tmp_path):
    sieves = """
        early: {rules: {r: {when: {size: candidate.entity.size > 1, same: anaphor.head.form == candidate.head.form}}}}
        late: {rules: {r: {when: {same: anaphor.head.form == candidate.head.form}}}}
        """
    pack = write_pack(tmp_path / "custom", None, mentions=RULES["mentions"], sieves=sieves)
    sentences = ["A/PROPN/0/root"] * 3
    explanation = run_explain("--anaphor", "A#3", "--candidate", "A#1", "--json", sentences=sentences, pack=pack)
    assert explanation["linked"] and "late/r" in explanation["reason"] and "a chain of 2 links" in explanation["reason"]
    sentences = ["A/PROPN/0/root"] * 2 + ["B/PROPN/0/root"]
    explanation = run_explain("--anaphor", "B", "--candidate", "A#2", "--json", sentences=sentences, pack=pack)
    early_step = next(step for step in explanation["steps"] if step["rule"] == "early/r")
    assert early_step["conditions"][0]["values"] == {"candidate.entity.size": "1"}


def test_explain_reports_boundary_changed_by_scheme(run_explain, tmp_path):
    pack = write_pack(tmp_path / "custom", None, **RULES | {"schemes": "plain: {last: mention.head.next}"})
    explanation = run_explain("--anaphor", "She", "--json", pack=pack)
    assert explanation["reason"].endswith("the scheme gives “She” as “She smiled”.")


def test_explain_resolves_and_validates_span_queries(run_explain):
    status, stdout, stderr = run_explain("--anaphor", "Bea", "--candidate", "Bea", sentences=STORY, pack="ud")
    assert status == 0 and stdout.startswith("Linked. exact-string/same-text") and "this is about 'Bea#2'" in stderr
    for query, expected_message in (("Be", "as whole words"), ("Bea#3", "has only 2"), ("", "as whole words")):
        status, stdout, stderr = run_explain("--anaphor", query, sentences=STORY)
        assert (status, stdout) == (2, "") and expected_message in stderr


@pytest.mark.parametrize("sieves", [RANKER, SVM], ids=["ranker", "svm"])
def test_explain_reports_classifier_link_and_rejection(tmp_path, sieves):
    train_pack(Pack(str(write_pack(tmp_path, sieves=sieves))), stories(range(30)))
    (document,) = stories([100])
    (trace,), resolved = Inspector(tmp_path).trace_documents([document]), corefsieve.load(tmp_path)(document)
    pronoun = (3, 3)
    antecedent, distractor = ((2, 2), (0, 0)) if document.words.form[1] == "saw" else ((0, 0), (2, 2))
    link, rejection = (explain_and_verify(trace, resolved, pronoun, extent) for extent in (antecedent, distractor))
    prediction = link.steps[0].classifier
    assert prediction.probability > 0.5 > prediction.runner_up.probability
    assert prediction.runner_up.candidate.token_start == distractor[0]
    assert {"relation", "verb"} <= {attribution.feature for attribution in prediction.features[:3]}
    assert rejection.cause == "beaten" and rejection.steps[0].classifier.score == prediction.runner_up.score
    strict_trace = trace.relink_with_settings(replace(trace.settings, thresholds=frozenset({("learned", 1.0)})))
    assert explain_coreference(strict_trace, pronoun, antecedent).cause == "threshold"
    assert explain_coreference(strict_trace, pronoun).steps[0].candidate.token_start == antecedent[0]


def test_explain_reports_link_below_min_confidence(tmp_path):
    pack = write_pack(tmp_path, None, **RULES)
    tune_pack(Pack(str(pack)), stories(range(6)), trials=2)
    (document,) = stories([100])
    accepted, rejected = (
        explain_coreference(Inspector(pack, min_confidence=min_confidence).trace_documents([document])[0], (3, 3))
        for min_confidence in (0, 0.99)
    )
    assert accepted.linked and 0 < accepted.steps[0].confidence < 0.99
    assert (rejected.linked, rejected.cause) == (False, "confidence")
