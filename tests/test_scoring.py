"""The metrics, mention matching and document pairing of the scorer."""

from argparse import Namespace
from dataclasses import astuple, replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import accuracy
from corefsieve import Entity, InputError
from corefsieve.scoring import score
from corefsieve.scoring.assignment import find_best_alignment
from helpers import build_conllu, build_tree_document, read_string

UNANNOTATED_DOCUMENT = build_tree_document(" ".join(f"w{n}/X/0/root" for n in range(10)))


def build_documents(*entities):
    """Return a list of one document with `entities`, whose mentions are word indices or (start, end, head)."""
    spans = [
        [(mention, mention + 1) if isinstance(mention, int) else mention for mention in entity] for entity in entities
    ]
    return [
        replace(
            UNANNOTATED_DOCUMENT,
            entities=[Entity("", [UNANNOTATED_DOCUMENT.create_mention(*span) for span in entity]) for entity in spans],
        )
    ]


def test_metrics_match_values_derived_from_definitions():
    scores = score(build_documents([0, 1, 2], [3, 4, 5, 6]), build_documents([0, 1], [2, 3], [5, 6, 7, 8]))
    expected = {
        "muc": (2 / 5, 2 / 5),
        "bcub": ((5 / 3 + 5 / 4) / 7, 4 / 8),
        "ceafm": (4 / 7, 4 / 8),
        "ceafe": (1.3 / 2, 1.3 / 3),
        "blanc": ((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        "lea": ((3 / 3 + 4 / 6) / 7, (2 + 4 / 6) / 8),
        "mentions": (6 / 7, 6 / 8),
    }
    for metric, (recall, precision) in expected.items():
        assert astuple(getattr(scores, metric))[:2] == pytest.approx((100 * recall, 100 * precision)), metric
    assert scores.blanc.f1 == pytest.approx(100 * (4 / 17 + 1 / 2) / 2)
    assert scores.conll == pytest.approx(100 * (2 / 5 + 5 / 11 + 0.52) / 3)


@pytest.mark.parametrize(
    ("span", "matching_modes"),
    [((0, 4, 2), "exact head partial"), ((1, 3, 1), "partial"), ((1, 5, 2), "head"), ((0, 2, 0), "")],
)
@pytest.mark.parametrize("match", ["exact", "head", "partial"])
def test_match_mode_determines_which_spans_match(span, matching_modes, match):
    scores = score(build_documents([(0, 4, 2), 7]), build_documents([span, 7]), match=match)
    assert scores.muc.f1 == (100 if match in matching_modes else 0)


def test_singletons_are_scored_only_when_enabled():
    key, response = build_documents([0, 1], [5]), build_documents([0, 1], [6])
    assert score(key, response).conll == 100
    assert score(key, response, singletons=True).ceafe.f1 == 50
    assert astuple(score(build_documents([0], [1]), build_documents([0], [1]), singletons=True).muc) == (0, 0, 0)


def test_zeros_are_matched_by_dependencies_or_excluded():
    def read_with_zero(zero_position):
        lines = build_conllu("a/X/0/root/_/Entity=(e1) b/X/1/dep/_/Entity=(e1)").split("\n")
        if zero_position:
            lines.insert(zero_position, f"{zero_position}.1\t_\t_\t_\t_\t_\t_\t_\t1:nsubj\tEntity=(e1)")
        return read_string("\n".join(lines), "conllu")

    assert score(read_with_zero(1), read_with_zero(2)).conll == 100
    assert score(read_with_zero(1), read_with_zero(None)).muc.recall == 50
    assert score(read_with_zero(1), read_with_zero(None), zeros=False).conll == 100


def test_mismatched_documents_raise_input_error():
    def build_named_documents(name, word_count=2):
        return [build_tree_document(f"# newdoc id = {name}", "a/X/0/root/_/Entity=(e1) " * word_count)]

    assert (
        score(
            build_named_documents("a") + build_named_documents("b", 3),
            build_named_documents("b", 3) + build_named_documents("a"),
        ).conll
        == 100
    )
    with pytest.raises(InputError, match="'a' is not in the response, which has 'b'"):
        score(build_named_documents("a"), build_named_documents("b"))
    with pytest.raises(InputError, match="'b' is not in the key"):
        score(build_named_documents("a"), build_named_documents("a") + build_named_documents("b"))
    with pytest.raises(InputError, match="2 words in the key but 3"):
        score(build_named_documents("a"), build_named_documents("a", 3))
    with pytest.raises(InputError, match="no coreference annotation"):
        score(build_documents(), build_documents([0, 1]))


PARTITIONS = st.dictionaries(st.integers(0, 9), st.integers(0, 3), min_size=1).map(
    lambda labels: [[word for word in labels if labels[word] == label] for label in set(labels.values())]
)


@given(PARTITIONS, PARTITIONS)
def test_swapping_key_and_response_swaps_recall_and_precision(left, right):
    forward = score(build_documents(*left), build_documents(*right), singletons=True)
    backward = score(build_documents(*right), build_documents(*left), singletons=True)
    for metric, value in vars(forward).items():
        assert 0 <= value.recall <= 100
        assert value.recall == pytest.approx(getattr(backward, metric).precision)


@given(st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.integers(1, 9)))
def test_alignment_weight_matches_brute_force_maximum(weights):
    max_weight = max(sum(weights.get(pair, 0) for pair in enumerate(order)) for order in permutations(range(4)))
    left, right, values = np.array([(*pair, value) for pair, value in weights.items()], int).reshape(-1, 3).T
    assert values[find_best_alignment(left, right, values)].sum() == max_weight


def test_scores_match_official_scorer_test_cases(corpus):
    report = accuracy.compare_scorers({"scorer-cases": corpus("scorer-cases")}, Namespace())
    assert (report["cases"], report["agreeing"]) == (127, 127)


def test_key_without_heads_derives_them_from_response_trees():
    (key,) = read_string("#begin document (d)\nthe (1\ndog 1)\nit (1)\n#end document", "conll")
    response = build_tree_document("the/X/2/det dog/X/0/root/_/Entity=(e1) it/X/0/root/_/Entity=(e1)")
    assert score([key], [replace(response, id="d-0", source=None)], match="head").conll == 100
    with pytest.raises(InputError, match="needs heads or trees"):
        score([key], [key], match="head")
