"""The kernel runs: one for each sequence of consecutive hand-written sieves, and one for each classifier sieve."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.linking import kernel
from corefsieve.linking.candidates import find_pairs, order_pairs
from corefsieve.linking.program import AssembledTest, Program
from corefsieve.linking.ranking import NO_RANKING, CandidateBuffers, Ranking
from corefsieve.models.classifier import Model
from corefsieve.models.svm import SvmModel
from corefsieve.models.trees import TreeEnsemble
from corefsieve.packs.model import FeatureGroup, Sieve
from corefsieve.utils.arrays import Array, create_filled_array

_STATIC_GROUPS = (FeatureGroup.ANAPHOR, FeatureGroup.CANDIDATE, FeatureGroup.PAIR)
_SIDE_BY_GROUP = {FeatureGroup.ANAPHOR: ANAPHOR, FeatureGroup.CANDIDATE: CANDIDATE}


class _PairFields(NamedTuple):
    """Named views of the rows of a pair table: int64, (field_count, pair_count). See `kernel.Pairs`.

    The fields share one array so that one NumPy call reorders or concatenates them all.
    """

    anaphor: Array
    candidate: Array
    sieve: Array
    entry: Array
    mask: Array
    rule: Array


_PAIR_FIELD_COUNT = len(_PairFields._fields)


class SievePass:
    """The candidate pairs of consecutive sieves, which one kernel run links.

    Attributes:
        pairs: In evaluation order.
        rule_paths: object array. The `sieve/rule` path of each rule of the sieves.
        rule_indices: int64, (pair_count,). Each pair's index in `rule_paths`.
    """

    def __init__(
        self, evaluator: Evaluator, program: Program, sieves: Sequence[tuple[Sieve, list[AssembledTest]]]
    ) -> None:
        self.rule_paths = np.array([rule.path for sieve, _ in sieves for rule in sieve.rules], object)
        number_count = max((len(test.number_expressions) for _, tests in sieves for test in tests), default=0)
        pair_tables, number_tables = [np.zeros((_PAIR_FIELD_COUNT, 0), np.int64)], [np.zeros((number_count, 0))]
        rule_offset = 0
        for sieve_index, (sieve, tests) in enumerate(sieves):
            pairs_by_rule = [find_pairs(evaluator, rule, program.rules.thresholds) for rule in sieve.rules]
            if any(pairs.size for pairs in pairs_by_rule):
                pair_table, numbers = _build_ordered_pairs(
                    evaluator,
                    sieve,
                    tests,
                    pairs_by_rule,
                    sieve_index=sieve_index,
                    rule_offset=rule_offset,
                    number_count=number_count,
                )
                pair_tables.append(pair_table)
                number_tables.append(numbers)
            rule_offset += len(tests)
        fields = _PairFields(*_concatenate_columns(pair_tables))
        self.rule_indices = fields.rule
        self.pairs = kernel.Pairs(
            anaphor=fields.anaphor,
            candidate=fields.candidate,
            sieve=fields.sieve,
            entry=fields.entry,
            mask=fields.mask,
            numbers=_concatenate_columns(number_tables),
        )

    @property
    def frame(self) -> Frame:
        """The pairs, as bindings of the anaphor and the candidate."""
        return Frame({ANAPHOR: self.pairs.anaphor, CANDIDATE: self.pairs.candidate}, len(self.rule_indices))


class ClassifierPass(SievePass):
    """The candidate pairs of a classifier sieve, with their encoded features.

    Attributes:
        model: None while the classifier is untrained.
        cached_scores: float64, (pair_count,). Scores that the kernel uses unchanged. It computes those that are NaN.
    """

    def __init__(self, evaluator: Evaluator, program: Program, sieve: Sieve, tests: list[AssembledTest]) -> None:
        super().__init__(evaluator, program, [(sieve, tests)])
        assert sieve.classifier
        self.classifier = sieve.classifier
        self.model: Model | None = None
        self._evaluator = evaluator
        self._entity_features = program.entity_features[sieve.name]
        self._max_candidates = int(np.bincount(self.pairs.anaphor).max(initial=0))
        self._codes: dict[FeatureGroup, Array] = {}
        self.set_model(program.models[sieve.name])

    def set_model(self, model: Model | None) -> None:
        """Replace the model and reset the cached scores. Features are re-encoded only if the encodings changed."""
        if model and not (self.model and model.encodings is self.model.encodings):
            self._codes = {group: self._encode_group(model, group) for group in _STATIC_GROUPS}
        self.model = model
        self._cached_ranking = NO_RANKING
        self.cached_scores = create_filled_array(len(self.rule_indices), np.nan, float)
        if model and isinstance(model.predictor, SvmModel):
            self.cached_scores = model.predictor.compute_scores(self.get_static_rows(np.arange(len(self.rule_indices))))

    def _encode_group(self, model: Model, group: FeatureGroup) -> Array:
        """Return the group's codes: a row per mention for the features of one side, else a row per pair."""
        evaluator, features = self._evaluator, self.classifier.columns_by_group[group]
        if not len(self.rule_indices):
            return np.zeros((0, len(features)), np.uint8)
        side = _SIDE_BY_GROUP.get(group)
        return model.encode_features(evaluator, features, evaluator.get_full_frame(side) if side else self.frame)

    def get_static_rows(self, pairs: Array) -> Array:
        """Return a uint8 row for each pair index in `pairs`, with the codes of all but the entity features."""
        return np.hstack(
            [
                self._codes[FeatureGroup.ANAPHOR][self.pairs.anaphor[pairs]],
                self._codes[FeatureGroup.CANDIDATE][self.pairs.candidate[pairs]],
                self._codes[FeatureGroup.PAIR][pairs],
            ]
        )

    def build_ranking(self, threshold: float, exact: bool) -> Ranking:
        """Allocate the ranking for one kernel run. The model's first ranking is the score cache of later ones.

        Args:
            threshold: The minimum probability of a link.
            exact: Whether trees ignore `cached_scores`, which may come from a run under other settings.
        """
        assert self.model
        predictor, pair_count = self.model.predictor, len(self.rule_indices)
        uses_trees = isinstance(predictor, TreeEnsemble)
        scores = create_filled_array(pair_count, np.nan, float) if exact and uses_trees else self.cached_scores.copy()
        ranking = Ranking(
            is_enabled=True,
            uses_softmax=uses_trees,
            threshold=threshold,
            trees=predictor if isinstance(predictor, TreeEnsemble) else NO_RANKING.trees,
            anaphor_codes=self._codes[FeatureGroup.ANAPHOR],
            candidate_codes=self._codes[FeatureGroup.CANDIDATE],
            pair_codes=self._codes[FeatureGroup.PAIR],
            entity_features=self._entity_features,
            cached_codes=self._cached_ranking.entity_codes,
            cached_scores=self._cached_ranking.scores,
            entity_codes=np.zeros((pair_count, len(self._entity_features)), np.uint8),
            scores=scores,
            probabilities=create_filled_array(pair_count, np.nan, float),
            buffers=CandidateBuffers.allocate(self._max_candidates, len(self.classifier.features)),
        )
        if self._cached_ranking is NO_RANKING:
            self._cached_ranking = ranking
        return ranking


@dataclass(frozen=True)
class PassScores:
    """A classifier sieve's output in one run, with a row for each of its pairs."""

    classifier_pass: ClassifierPass
    scores: Array
    probabilities: Array
    """NaN for a pair that was not ranked. For a ranker, it is the probability of the candidate's whole entity."""
    entity_codes: Array

    def get_feature_rows(self, pairs: Array) -> Array:
        """Return a uint8 row for each pair index in `pairs`, with the codes of all features."""
        return np.hstack([self.classifier_pass.get_static_rows(pairs), self.entity_codes[pairs]])


def _concatenate_columns(tables: list[Array]) -> Array:
    """Concatenate along axis 1. `tables[0]` is empty and only supplies the shape, so a single table needs no copy."""
    return np.ascontiguousarray(tables[1] if len(tables) == 2 else np.concatenate(tables, axis=1))


def _build_ordered_pairs(
    evaluator: Evaluator,
    sieve: Sieve,
    tests: list[AssembledTest],
    pairs_by_rule: list[Frame],
    *,
    sieve_index: int,
    rule_offset: int,
    number_count: int,
) -> tuple[Array, Array]:
    """Return the pair table and the `Pairs.numbers` of one sieve, in evaluation order."""
    pair_count = sum(pairs.size for pairs in pairs_by_rule)
    table, numbers = np.zeros((_PAIR_FIELD_COUNT, pair_count), np.int64), np.zeros((number_count, pair_count))
    fields, start = _PairFields(*table), 0
    fields.sieve.fill(sieve_index)
    for rule_index, (test, pairs) in enumerate(zip(tests, pairs_by_rule, strict=True), rule_offset):
        if not pairs.size:
            continue
        rows = slice(start, start + pairs.size)
        fields.anaphor[rows], fields.candidate[rows] = pairs.bindings[ANAPHOR], pairs.bindings[CANDIDATE]
        fields.entry[rows], fields.rule[rows] = test.entry, rule_index
        test.fill_operands(evaluator, pairs, fields.mask[rows], numbers[:, rows])
        start = rows.stop
    order = order_pairs(evaluator, sieve, Frame({ANAPHOR: fields.anaphor, CANDIDATE: fields.candidate}, pair_count))
    return table.take(order, axis=1), numbers.take(order, axis=1)
