"""The sampling and folds of the dual-cost-small benchmark, and the lookup of xrenner's interpreter."""

import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks.biomedical import PACK_NAME, SVM_SIEVE
from benchmarks.dual_cost_small import FOLD_COUNT, cross_validate_pairs, sample_negatives
from benchmarks.speed.peers import XRENNER_PYTHON_VARIABLE, find_xrenner_python
from corefsieve import InputError
from corefsieve.learning.crossval import find_classifier
from corefsieve.learning.examples import Examples, MatchCounts
from corefsieve.packs import Pack


def create_examples(rows, is_positive):
    row_count = len(rows)
    return Examples(rows, is_positive, np.arange(row_count), np.zeros(row_count, int), np.ones(row_count))


def test_negative_sampling_keeps_positives_and_class_weights():
    generator = np.random.default_rng(0)
    examples = create_examples(generator.integers(30, size=(5000, 2), dtype=np.uint8), np.arange(5000) < 40)
    sample = sample_negatives(examples, 100, generator)
    assert len(sample.rows) < 500
    assert sample.choice_id[sample.is_positive].tolist() == list(range(40))
    assert sample.weight[sample.is_positive].tolist() == [1] * 40
    assert sample.weight[~sample.is_positive].sum() == pytest.approx(4960)


def test_cross_validation_counts_each_pair_once():
    is_positive = np.arange(200) < 50
    examples = create_examples(is_positive.astype(np.uint8)[:, None], is_positive)
    result = cross_validate_pairs(examples, np.array([1]), find_classifier(Pack(PACK_NAME), SVM_SIEVE))
    assert len(result.folds) == FOLD_COUNT
    assert result.total == MatchCounts(correct=50, predicted=50, expected=50)


def test_xrenner_is_skipped_without_variable(monkeypatch):
    monkeypatch.delenv(XRENNER_PYTHON_VARIABLE, raising=False)
    assert find_xrenner_python() is None


def test_xrenner_variable_selects_interpreter(monkeypatch):
    monkeypatch.setenv(XRENNER_PYTHON_VARIABLE, sys.executable)
    assert find_xrenner_python() == Path(sys.executable)


def test_xrenner_variable_rejects_missing_executable(monkeypatch, tmp_path):
    monkeypatch.setenv(XRENNER_PYTHON_VARIABLE, str(tmp_path / "python"))
    with pytest.raises(InputError, match=f"{XRENNER_PYTHON_VARIABLE} must name a Python executable"):
        find_xrenner_python()
