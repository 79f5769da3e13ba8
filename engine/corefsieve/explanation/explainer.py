"""Assemble an explanation and determine its deciding cause."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from corefsieve.explanation.analysis import Extent, Trace
from corefsieve.explanation.mentions import explain_dropped_mention, explain_missing_mention, explain_pruning
from corefsieve.explanation.model import Explanation, Step
from corefsieve.explanation.pairs import PairAnalyzer, PairEvaluation, RulePair

_MAX_NEAREST_RULES = 3
_MAX_DETAILED_LINKS = 6
_MAX_PRECEDING_MENTIONS = 5
_MAX_PAIRS_PER_SIEVE = 5


def explain_coreference(trace: Trace, anaphor: Extent, candidate: Extent | None = None) -> Explanation:
    """Explain why two spans are or are not coreferent. Without `candidate`, explain whether `anaphor` is linked."""
    base_explanation = Explanation(
        linked=False,
        reason="",
        cause="",
        anaphor=trace.get_text_span(anaphor),
        candidate=candidate and trace.get_text_span(candidate),
        steps=[],
    )
    mentions = []
    for extent in [anaphor] if candidate is None else [anaphor, candidate]:
        if (mention := trace.find_mention(extent)) is None:
            cause, reason, steps = explain_missing_mention(trace, extent)
            return replace(base_explanation, cause=cause, reason=f"{reason}.", steps=steps)
        mentions.append(mention)
    return _Explainer(trace, base_explanation, mentions).build_explanation()


class _Explainer:
    """Completes `base_explanation` for `mentions`: the anaphor's index, optionally followed by the candidate's."""

    def __init__(self, trace: Trace, base_explanation: Explanation, mentions: list[int]) -> None:
        self._trace, self._base_explanation, self._mentions = trace, base_explanation, mentions
        self._has_candidate = len(mentions) == 2
        self._pair_analyzer, self._links = PairAnalyzer(trace), trace.unfiltered_links
        self._is_low_confidence = ~trace.batch.mark_confident_links(trace.unfiltered_links)

    def build_explanation(self) -> Explanation:
        base, anaphor, candidate = self._base_explanation, self._mentions[0], self._mentions[-1]
        if self._has_candidate and anaphor == candidate:
            reason = f"{base.anaphor} and {base.candidate} are one and the same mention."
            return replace(base, cause="same-mention", reason=reason)
        if steps := [step for mention in self._mentions for step in explain_pruning(self._trace, mention)]:
            return self._build_unlinked_explanation("pruned", f"{steps[0].rule} {steps[0].summary}", steps)
        links = self._trace.find_link_path(anaphor, candidate) if self._has_candidate else self._find_links(anaphor)
        return self._explain_link(links) if links else self._explain_missing_link()

    def _find_links(self, mention: int) -> list[int]:
        """Return the links of `mention`, preferring confident links, and then outgoing links to incoming ones."""
        is_outgoing, is_incoming = self._links.anaphor == mention, self._links.candidate == mention
        is_confident = ~self._is_low_confidence
        masks = (is_outgoing & is_confident, is_incoming & is_confident, is_outgoing, is_incoming)
        return next((mask.nonzero()[0].tolist() for mask in masks if mask.any()), [])

    def _explain_link(self, links: list[int]) -> Explanation:
        """Explain `links`. On a path between two mentions, the last link made is the one that merged them."""
        base, options = self._base_explanation, self._trace.options
        deciding_link = links[0]
        if self._has_candidate:
            deciding_link = max(links, key=lambda link: (self._is_low_confidence[link], link))
        detailed_links = [deciding_link, *(link for link in links if link != deciding_link)][:_MAX_DETAILED_LINKS]
        steps = self._build_link_steps(detailed_links)
        deciding_step = steps[0]
        summary = f"{deciding_step.rule} {deciding_step.summary}"
        if deciding_step.classifier:
            summary += f" with a probability of {deciding_step.classifier.probability:.2f}"
        if self._has_candidate and len(links) > 1:
            summary += f", which completes a chain of {len(links)} links from {base.anaphor} to {base.candidate}"
        if self._is_low_confidence[deciding_link]:
            violation = (
                "its confidence is not measured, so it is not known to reach"
                if deciding_step.confidence is None
                else f"its confidence, {deciding_step.confidence}, is below"
            )
            reason = f"{summary}, but {violation} the least that was asked for, {options.min_confidence:g}."
            return replace(base, cause="confidence", reason=reason, steps=steps)
        entity_ids = self._trace.get_output_entities()
        if drop_steps := [
            explain_dropped_mention(self._trace, mention) for mention in self._mentions if entity_ids[mention] < 0
        ]:
            reason = f"{summary}, but the scheme {options.scheme} {drop_steps[0].summary}."
            return replace(base, cause="scheme", reason=reason, steps=[*drop_steps, *steps])
        if (entity_ids == entity_ids[self._mentions[0]]).sum() == 1:
            reason = f"{summary}, but the scheme {options.scheme} drops the rest of its entity."
            return replace(base, cause="scheme", reason=reason, steps=steps)
        reason = f"{summary}{self._describe_boundary_changes()}."
        return replace(base, linked=True, cause="link", reason=reason, steps=steps)

    def _build_link_steps(self, links: list[int]) -> list[Step]:
        analyzer, get_span, steps = self._pair_analyzer, self._trace.get_mention_span, []
        for link, evaluation in zip(links, analyzer.evaluate_pairs(map(analyzer.get_link_pair, links)), strict=True):
            summary = f"links {get_span(evaluation.pair.anaphor)} to {get_span(evaluation.pair.candidate)}"
            step = analyzer.build_step(evaluation, summary, is_link=True)
            confidence = float(self._links.confidence[link])
            steps.append(replace(step, confidence=None if np.isnan(confidence) else confidence))
        return steps

    def _describe_boundary_changes(self) -> str:
        """Return a clause for each queried span that the scheme outputs with other boundaries."""
        output_mentions, spans = self._trace.output_mentions
        queried_spans = (self._base_explanation.anaphor, self._base_explanation.candidate)
        clauses = ""
        for mention, queried_span in zip(self._mentions, queried_spans, strict=False):
            row = int((output_mentions == mention).argmax())
            output_span = self._trace.get_text_span((int(spans.first[row]), int(spans.last[row])))
            if output_span != queried_span:
                clauses += f"; the scheme gives {queried_span} as {output_span}"
        return clauses

    def _list_relevant_pairs(self) -> list[RulePair]:
        """List the queried pair or, without a candidate, the top-ranked pairs and those with preceding mentions."""
        analyzer, anaphor = self._pair_analyzer, self._mentions[0]
        if self._has_candidate:
            return analyzer.list_pairs_between(*self._mentions)
        document_indices = self._trace.evaluator.mentions.document
        return [
            *analyzer.list_top_pairs(anaphor, max_per_sieve=_MAX_PAIRS_PER_SIEVE),
            *(
                pair
                for mention in reversed(range(max(anaphor - _MAX_PRECEDING_MENTIONS, 0), anaphor))
                if document_indices[mention] == document_indices[anaphor]
                for pair in analyzer.list_pairs_between(anaphor, mention)
                if pair.anaphor == anaphor
            ),
        ]

    def _explain_missing_link(self) -> Explanation:
        analyzer, get_span = self._pair_analyzer, self._trace.get_mention_span
        evaluations = analyzer.evaluate_pairs(
            pair for pair in self._list_relevant_pairs() if not self._links.pruned[pair.candidate]
        )
        if not evaluations:
            reason = f"No sieve has a candidate for {get_span(self._mentions[0])}"
            return self._build_unlinked_explanation("no-candidate", reason, [])
        evaluations.sort(key=analyzer.compute_failure_cost)
        nearest = evaluations[:_MAX_NEAREST_RULES]
        rejections = list(map(analyzer.explain_rejection, nearest))
        steps = [
            step
            for evaluation, rejection in zip(nearest, rejections, strict=True)
            for step in self._build_rejection_steps(evaluation, rejection.summary)
        ]
        pair, rejection = nearest[0].pair, rejections[0]
        reason = (
            f"The nearest rule, {pair.rule.path}, doesn't link {get_span(pair.anaphor)} to {get_span(pair.candidate)}: "
            f"{rejection.summary}"
        )
        failed_paths = (
            evaluation.failed_conditions[0].path
            for evaluation in evaluations
            if _has_single_relaxable_failure(evaluation)
        )
        return self._build_unlinked_explanation(rejection.cause, reason, steps, failed_paths)

    def _build_rejection_steps(self, evaluation: PairEvaluation, summary: str) -> list[Step]:
        constraints = [] if evaluation.failed_conditions else evaluation.violated_constraints
        return [
            self._pair_analyzer.build_step(evaluation, summary),
            *(self._pair_analyzer.build_constraint_step(evaluation.pair, constraint) for constraint in constraints),
        ]

    def _build_unlinked_explanation(
        self, cause: str, reason: str, steps: list[Step], failed_paths: Iterable[str] = ()
    ) -> Explanation:
        """Build a negative explanation. Each suggested relaxation is verified by linking the batch again."""
        blocking_paths = (
            condition.path
            for step in steps
            if step.rule.startswith(("prune/", "constraints/"))
            for condition in step.conditions
            if condition.flagged
        )
        relaxations = [
            path
            for path in dict.fromkeys([*failed_paths, *blocking_paths])
            if path not in self._trace.settings.relaxed and self._is_linked_when_relaxed(path)
        ]
        if relaxations:
            reason += f"; relaxing {' or '.join(relaxations)} would make the link"
        return replace(self._base_explanation, cause=cause, reason=f"{reason}.", steps=steps, relaxations=relaxations)

    def _is_linked_when_relaxed(self, path: str) -> bool:
        settings = replace(self._trace.settings, relaxed=self._trace.settings.relaxed | {path})
        entity_ids = self._trace.relink_with_settings(settings).get_output_entities()
        entity_id = entity_ids[self._mentions[0]]
        return bool(
            entity_id >= 0
            and entity_id == entity_ids[self._mentions[-1]]
            and np.count_nonzero(entity_ids == entity_id) > 1
        )


def _has_single_relaxable_failure(evaluation: PairEvaluation) -> bool:
    return len(evaluation.failed_conditions) == 1 and evaluation.failed_conditions[0].relaxable
