"""Evaluate sieve rules and constraints on mention pairs, with the entities as they were when each sieve ran."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from corefsieve.dsl.entity_tests import CrossEntityTest, ThresholdTest, iter_leaves, lower_condition
from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE, Expression, is_equijoin, iter_conjuncts
from corefsieve.explanation.analysis import Trace
from corefsieve.explanation.classifier_scores import explain_prediction
from corefsieve.explanation.model import ClassifierPrediction, ScoredCandidate, SkippedCandidate, Step
from corefsieve.explanation.values import ValueFormatter, format_number
from corefsieve.interpreter.evaluator import Frame
from corefsieve.linking.candidates import sum_preference_scores
from corefsieve.linking.replay import LinkReplayer, ReplayQuery
from corefsieve.packs.conditions import Condition
from corefsieve.packs.model import Constraint, PairRule
from corefsieve.utils.arrays import Array

_MAX_SKIPPED_CANDIDATES = 12


class RulePair(NamedTuple):
    """A sieve rule applied to a pair of mention indices."""

    sieve_index: int
    rule: PairRule
    anaphor: int
    candidate: int


class Rejection(NamedTuple):
    """Why a rule does not link a pair. `cause` is the category, as in `Explanation.cause`."""

    cause: str
    summary: str


class _ScoredPair(NamedTuple):
    pair: RulePair
    probability: float


@dataclass(frozen=True)
class PairEvaluation:
    """The results of a rule's conditions and of the active constraints on one pair."""

    pair: RulePair
    condition_results: dict[str, bool]
    """Whether each condition holds, by path."""
    failed_conditions: list[Condition]
    """The conditions that fail and are not relaxed."""
    violated_constraints: list[Constraint]
    failed_conjuncts: list[Expression]
    """The failing `and` operands of the conditions that are not relaxable."""


class PairAnalyzer:
    """Replays the linking of a trace to evaluate and explain individual pairs."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._rule_index, self._sieves = trace, trace.rule_index, trace.program.rules.sieves
        self._replayer = LinkReplayer(trace.evaluator, trace.program, trace.settings, trace.unfiltered_links)
        self._get_entities = cache(self._replayer.compute_entities_at)

    def get_link_pair(self, link: int) -> RulePair:
        """Return the rule and mentions of the link with index `link` in `Trace.unfiltered_links`."""
        links, sieve_index = self._trace.unfiltered_links, int(self._replayer.link_sieve_indices[link])
        rule = next(rule for rule in self._sieves[sieve_index].rules if rule.path == links.rule[link])
        return RulePair(sieve_index, rule, int(links.anaphor[link]), int(links.candidate[link]))

    def list_pairs_between(self, first_mention: int, second_mention: int) -> list[RulePair]:
        """List the two mentions as a pair for every rule, in each direction that the rule searches."""
        earlier, later = sorted((first_mention, second_mention))
        pairs_by_direction = {
            "backward": [(later, earlier)],
            "forward": [(earlier, later)],
            "both": [(later, earlier), (earlier, later)],
        }
        return [
            RulePair(sieve_index, rule, anaphor, candidate)
            for sieve_index, sieve in enumerate(self._sieves)
            for rule in sieve.rules
            for anaphor, candidate in pairs_by_direction[rule.search.direction]
        ]

    def get_candidate_pairs(self, sieve_index: int, anaphor: int) -> dict[int, RulePair]:
        """Return the pairs of `anaphor` in the sieve's evaluation order, keyed by their rows in the sieve's pass."""
        rules_by_path = {rule.path: rule for rule in self._sieves[sieve_index].rules}
        return {
            row: RulePair(sieve_index, rules_by_path[path], anaphor, int(sieve_pass.pairs.candidate[row]))
            for sieve_pass in self._trace.linker.passes
            if not rules_by_path.keys().isdisjoint(sieve_pass.rule_paths)
            for row in (sieve_pass.pairs.anaphor == anaphor).nonzero()[0].tolist()
            if (path := sieve_pass.rule_paths[sieve_pass.rule_indices[row]]) in rules_by_path
        }

    def list_top_pairs(self, anaphor: int, max_per_sieve: int) -> list[RulePair]:
        """List each sieve's first pairs for `anaphor`, or the most probable pairs if the sieve is a classifier."""
        top_pairs = []
        for sieve_index in range(len(self._sieves)):
            scored_pairs = self._get_scored_pairs(sieve_index, anaphor).values()
            ranked_pairs = [scored.pair for scored in sorted(scored_pairs, key=lambda scored: -scored.probability)]
            top_pairs += (ranked_pairs or list(self.get_candidate_pairs(sieve_index, anaphor).values()))[:max_per_sieve]
        return top_pairs

    def evaluate_pairs(self, pairs: Iterable[RulePair]) -> list[PairEvaluation]:
        """Evaluate `pairs` in one replay. The result is in input order, without duplicates."""
        unique_pairs = list(dict.fromkeys(pairs))
        pairs_by_rule: dict[str, list[RulePair]] = {}
        for pair in unique_pairs:
            pairs_by_rule.setdefault(pair.rule.path, []).append(pair)
        queries = []
        for path, rule_pairs in pairs_by_rule.items():
            tests = [
                lower_condition(conjunct)
                for condition in self._rule_index.get_conditions(path)
                for conjunct in iter_conjuncts(condition.expression)
            ]
            frame = _build_frame(rule_pairs)
            queries += [
                ReplayQuery(test, rule_pairs[0].sieve_index, frame)
                for test in (*tests, *self._get_active_constraints(rule_pairs[0]))
            ]
        # The masks are consumed in the order in which the queries were built.
        masks, evaluations = iter(self._replayer.evaluate_queries(queries)), {}
        for path, rule_pairs in pairs_by_rule.items():
            conditions = self._rule_index.get_conditions(path)
            conjunct_masks = [
                (condition, conjunct, next(masks))
                for condition in conditions
                for conjunct in iter_conjuncts(condition.expression)
            ]
            violation_masks = {constraint: next(masks) for constraint in self._get_active_constraints(rule_pairs[0])}
            for row, pair in enumerate(rule_pairs):
                failures = [(condition, conjunct) for condition, conjunct, mask in conjunct_masks if not mask[row]]
                failed_paths = {condition.path for condition, _ in failures}
                blocking_paths = failed_paths - self._trace.settings.relaxed
                evaluations[pair] = PairEvaluation(
                    pair=pair,
                    condition_results={condition.path: condition.path not in failed_paths for condition in conditions},
                    failed_conditions=[condition for condition in conditions if condition.path in blocking_paths],
                    violated_constraints=[constraint for constraint, mask in violation_masks.items() if mask[row]],
                    failed_conjuncts=[conjunct for condition, conjunct in failures if not condition.relaxable],
                )
        return [evaluations[pair] for pair in unique_pairs]

    def _get_active_constraints(self, pair: RulePair) -> list[Constraint]:
        ignored = self._sieves[pair.sieve_index].ignored_constraints
        return [constraint for constraint in self._trace.program.rules.constraints if constraint.name not in ignored]

    def compute_failure_cost(self, evaluation: PairEvaluation) -> float:
        """Estimate how far a rule is from linking. With equal failures, more passed conditions give a lower cost."""
        if not evaluation.failed_conditions:
            return -10.0 + len(evaluation.violated_constraints) + 2 * self._is_outside_window(evaluation.pair)
        return (
            sum(map(self._compute_conjunct_cost, evaluation.failed_conjuncts))
            + sum(condition.relaxable for condition in evaluation.failed_conditions)
            + 1.5 * self._is_outside_window(evaluation.pair)
            - 0.3 * min(sum(evaluation.condition_results.values()), 4)
        )

    def _compute_conjunct_cost(self, conjunct: Expression) -> float:
        """Return a high cost if the failure suggests that the rule is irrelevant to the pair.

        From highest to lowest: a disabled threshold, a test of the anaphor alone, an equijoin, any other test.
        """
        leaves = iter_leaves(lower_condition(conjunct))
        threshold_tests = (leaf for leaf in leaves if isinstance(leaf, ThresholdTest | CrossEntityTest))
        if any(test.threshold not in dict(self._trace.settings.thresholds) for test in threshold_tests):
            return 6
        if conjunct.variables == {ANAPHOR}:
            return 4
        return 3.5 if len(conjunct.variables) == 2 and is_equijoin(conjunct) else 1.5

    def _get_sentence_distance(self, pair: RulePair) -> int:
        sentences = self._trace.evaluator.mentions.get_column("sentence")
        return int(abs(sentences[pair.anaphor] - sentences[pair.candidate]))

    def _is_outside_window(self, pair: RulePair) -> bool:
        max_distance = pair.rule.search.max_sentence_distance
        return max_distance is not None and self._get_sentence_distance(pair) > max_distance

    def explain_rejection(self, evaluation: PairEvaluation) -> Rejection:
        """Return the first cause that prevents the rule from linking the pair."""
        pair, get_span = evaluation.pair, self._trace.get_mention_span
        sieve, search = self._sieves[pair.sieve_index], pair.rule.search
        if evaluation.failed_conditions:
            return Rejection("condition", _format_failed_conditions(evaluation.failed_conditions))
        if self._is_outside_window(pair):
            window = f"{search.max_sentence_distance} sentence{'s' * (search.max_sentence_distance != 1)}"
            distance = self._get_sentence_distance(pair)
            return Rejection("window", f"they are outside its window of {window}, at a distance of {distance}")
        if evaluation.violated_constraints:
            return Rejection("veto", _format_violated_constraint(evaluation.violated_constraints[0]))
        candidate_pairs = self.get_candidate_pairs(pair.sieve_index, pair.anaphor).values()
        if pair not in candidate_pairs:
            score = sum_preference_scores(self._trace.evaluator, sieve.preferences, _build_frame([pair]))[0]
            if sieve.min_score is not None and score < sieve.min_score:
                summary = f"its score, {format_number(score)}, is below the least-score of {sieve.min_score}"
                return Rejection("least-score", summary)
            summary = f"{get_span(pair.candidate)} is not among the {search.limit} nearest matches, the search's limit"
            return Rejection("window", summary)
        if sieve.classifier:
            return self._explain_classifier_rejection(pair)
        selected = next(
            result.pair for result in self.evaluate_pairs(candidate_pairs) if not self._get_skip_reason(result)
        )
        selected_text = f"{get_span(selected.candidate)}{' (already in its entity)' * self._is_same_entity(selected)}"
        return Rejection("beaten", f"{selected_text} beats {get_span(pair.candidate)}, as it is tried first")

    def _is_same_entity(self, pair: RulePair) -> bool:
        entity_ids = self._get_entities(pair.sieve_index, pair.anaphor)
        return bool(entity_ids[pair.anaphor] == entity_ids[pair.candidate])

    def _explain_classifier_rejection(self, pair: RulePair) -> Rejection:
        prediction, get_span = self._explain_prediction(pair), self._trace.get_mention_span
        assert prediction
        prefix = f"its classifier gives {get_span(pair.candidate)} a probability of {prediction.probability:.2f}"
        links = self._trace.unfiltered_links
        is_selected = (links.anaphor == pair.anaphor) & (self._replayer.link_sieve_indices == pair.sieve_index)
        if is_selected.any():
            link = is_selected.argmax()
            summary = f"{prefix}, and {get_span(links.candidate[link])} beats it at {links.probability[link]:.2f}"
            return Rejection("beaten", summary)
        if prediction.threshold is None:
            return Rejection("threshold", f"{prefix}, but its threshold is off")
        return Rejection("threshold", f"{prefix}, below the threshold of {format_number(prediction.threshold)}")

    def _get_skip_reason(self, evaluation: PairEvaluation) -> str | None:
        if self._trace.unfiltered_links.pruned[evaluation.pair.candidate]:
            return "it is pruned"
        if evaluation.failed_conditions:
            return _format_failed_conditions(evaluation.failed_conditions)
        if evaluation.violated_constraints:
            return _format_violated_constraint(evaluation.violated_constraints[0])
        return None

    def build_step(self, evaluation: PairEvaluation, summary: str, is_link: bool = False) -> Step:
        """Build the step of a sieve rule. If `is_link`, it also lists the candidates that the sieve skipped."""
        pair, trace = evaluation.pair, self._trace
        sieve, frame = self._sieves[pair.sieve_index], _build_frame([pair])
        preference_names = [] if evaluation.failed_conditions else self._rule_index.get_preference_names(sieve.name)
        scores = (
            float(sum_preference_scores(trace.evaluator, (preference,), frame)[0]) for preference in sieve.preferences
        )
        step = self._rule_index.build_step(
            pair.rule.path, summary, evaluation.condition_results, trace.settings, self._create_value_formatter(pair)
        )
        return replace(
            step,
            anaphor=trace.get_mention_span(pair.anaphor),
            candidate=trace.get_mention_span(pair.candidate),
            preferences={name: round(score, 3) for name, score in zip(preference_names, scores, strict=False) if score},
            passed_over=self._list_skipped_candidates(pair) if is_link else [],
            classifier=None if evaluation.failed_conditions else self._explain_prediction(pair),
        )

    def build_constraint_step(self, pair: RulePair, constraint: Constraint) -> Step:
        """Build the step of a constraint that `pair` violates.

        A constraint that is not evaluated at link time may match any pair of mentions across the two entities. The
        step then shows that pair.
        """
        trace = self._trace
        if not constraint.is_link_time:
            entity_ids = self._get_entities(pair.sieve_index, pair.anaphor)
            forbidden_pairs = self._get_forbidden_pairs(constraint)
            pair_entity_ids = np.sort(entity_ids[[pair.anaphor, pair.candidate]])
            has_same_entities = np.equal(np.sort(entity_ids[forbidden_pairs.T]), pair_entity_ids).all(axis=1)
            anaphor, candidate = forbidden_pairs[:, has_same_entities.argmax()].tolist()
            pair = pair._replace(anaphor=anaphor, candidate=candidate)
        conditions = self._rule_index.get_conditions(constraint.rule.path)
        masks = self._replayer.evaluate_queries(
            [
                ReplayQuery(lower_condition(condition.expression), pair.sieve_index, _build_frame([pair]))
                for condition in conditions
            ]
        )
        condition_results = {condition.path: bool(mask[0]) for condition, mask in zip(conditions, masks, strict=True)}
        anaphor_span, candidate_span = trace.get_mention_span(pair.anaphor), trace.get_mention_span(pair.candidate)
        summary = f"keeps {anaphor_span} and {candidate_span} apart"
        step = self._rule_index.build_step(
            constraint.rule.path, summary, condition_results, trace.settings, self._create_value_formatter(pair)
        )
        return replace(step, anaphor=anaphor_span, candidate=candidate_span)

    def _get_forbidden_pairs(self, constraint: Constraint) -> Array:
        """Return the mention pairs that `constraint` matches: shape (2, pair_count)."""
        return self._trace.linker.tables.get_forbidden_pairs(constraint, self._trace.settings)

    def _create_value_formatter(self, pair: RulePair) -> ValueFormatter:
        return self._trace.create_value_formatter(
            {ANAPHOR: pair.anaphor, CANDIDATE: pair.candidate},
            get_entities=lambda: self._get_entities(pair.sieve_index, pair.anaphor),
        )

    def _list_skipped_candidates(self, linked_pair: RulePair) -> list[SkippedCandidate]:
        """List the candidates before `linked_pair` or, for a classifier, all others by descending probability."""
        pairs = list(self.get_candidate_pairs(linked_pair.sieve_index, linked_pair.anaphor).values())
        scored_pairs = self._get_scored_pairs(linked_pair.sieve_index, linked_pair.anaphor)
        probabilities = {pair.candidate: probability for pair, probability in scored_pairs.values()}
        considered_pairs = pairs if scored_pairs else pairs[: pairs.index(linked_pair)]
        skipped: dict[int, SkippedCandidate] = {}
        for evaluation in self.evaluate_pairs(
            pair for pair in considered_pairs if pair.candidate != linked_pair.candidate
        ):
            if (candidate := evaluation.pair.candidate) in skipped:
                continue
            if candidate in probabilities:
                reason = f"probability {probabilities[candidate]:.2f}"
            else:
                reason = self._get_skip_reason(evaluation) or "already in its entity"
            span = self._trace.get_mention_span(candidate)
            skipped[candidate] = SkippedCandidate(span, evaluation.pair.rule.path, reason)
        ranked_candidates = sorted(skipped, key=lambda candidate: -probabilities.get(candidate, -1))
        return [skipped[candidate] for candidate in ranked_candidates[:_MAX_SKIPPED_CANDIDATES]]

    def _get_scored_pairs(self, sieve_index: int, anaphor: int) -> dict[int, _ScoredPair]:
        """Return the pairs of `anaphor` that the sieve's classifier scored, by row; empty if it has no classifier."""
        if not (pass_scores := self._trace.unfiltered_links.pass_scores.get(self._sieves[sieve_index].name)):
            return {}
        return {
            row: _ScoredPair(pair, float(pass_scores.probabilities[row]))
            for row, pair in self.get_candidate_pairs(sieve_index, anaphor).items()
            if pass_scores.probabilities[row] >= 0
        }

    def _explain_prediction(self, pair: RulePair) -> ClassifierPrediction | None:
        scored_pairs = self._get_scored_pairs(pair.sieve_index, pair.anaphor)
        pair_row = next((row for row, scored in scored_pairs.items() if scored.pair.candidate == pair.candidate), None)
        if pair_row is None:
            return None
        pass_scores = self._trace.unfiltered_links.pass_scores[self._sieves[pair.sieve_index].name]
        entity_ids = self._get_entities(pair.sieve_index, pair.anaphor)
        alternatives = [
            ScoredCandidate(
                candidate=self._trace.get_mention_span(scored.pair.candidate),
                score=round(float(pass_scores.scores[row]), 3),
                probability=round(scored.probability, 4),
            )
            for row, scored in scored_pairs.items()
            if entity_ids[scored.pair.candidate] != entity_ids[pair.candidate]
        ]
        assert pass_scores.classifier_pass.model
        return explain_prediction(
            pass_scores.classifier_pass.classifier,
            pass_scores.classifier_pass.model,
            feature_codes=pass_scores.get_feature_rows(np.array([pair_row]))[0],
            probability=scored_pairs[pair_row].probability,
            settings=self._trace.settings,
            formatter=self._create_value_formatter(pair),
            runner_up=max(alternatives, key=lambda scored: (scored.probability, scored.score), default=None),
        )


def _build_frame(pairs: Sequence[RulePair]) -> Frame:
    anaphors, candidates = np.array([(pair.anaphor, pair.candidate) for pair in pairs], np.int64).T
    return Frame({ANAPHOR: anaphors, CANDIDATE: candidates}, len(pairs))


def _format_failed_conditions(conditions: Sequence[Condition]) -> str:
    names = [condition.path.rpartition("/")[2] for condition in conditions]
    if len(names) == 1:
        return f"the condition {names[0]} fails"
    return f"the conditions {', '.join(names[:-1])} and {names[-1]} fail"


def _format_violated_constraint(constraint: Constraint) -> str:
    return f"the constraint {constraint.name} vetoes it"
