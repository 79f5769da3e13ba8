"""Explain why a span is not extracted, is pruned, or is dropped from the output."""

from dataclasses import replace
from operator import itemgetter

import numpy as np

from corefsieve.dsl.expressions import MENTION_VARIABLE, WORD_VARIABLE, Variable
from corefsieve.explanation.analysis import Extent, Trace
from corefsieve.explanation.classifier_scores import explain_prediction
from corefsieve.explanation.model import Step
from corefsieve.interpreter.evaluator import Evaluator
from corefsieve.linking.pruning_classifier import PruningClassifier
from corefsieve.packs.model import ExtractionRule, PruningRule
from corefsieve.utils.arrays import append_sentinel

_MAX_NEAREST_RULES = 3


def explain_missing_mention(trace: Trace, extent: Extent) -> tuple[str, str, list[Step]]:
    """Return the cause, the reason and the steps that explain why no mention covers exactly `extent`."""
    text_span, evaluator, (first, last) = trace.get_text_span(extent), trace.unpruned_evaluator, extent
    if trace.options.gold_mentions:
        return "not-extracted", f"{text_span} is not one of the annotated mentions", []
    spans = evaluator.mentions.spans
    if len(matches := ((spans.first == first) & (spans.last == last)).nonzero()[0]):
        steps = [
            _build_step(trace, evaluator, f"prune/{rule.name}", f"prunes {text_span}", MENTION_VARIABLE, matches[0])
            for rule, is_pruned in trace.unconditionally_pruned
            if is_pruned[matches[0]]
        ]
        return "pruned", f"{text_span} is pruned by {steps[0].rule}", steps
    head = int(trace.evaluator.words.find_span_heads(np.array([first]), np.array([last]))[0])
    costs_and_steps = [_evaluate_extraction(trace, rule, head) for rule in trace.program.rules.extractions]
    steps = [step for _, step in sorted(costs_and_steps, key=itemgetter(0))][:_MAX_NEAREST_RULES]
    reason = f"{text_span} is never extracted as a mention: the nearest rule, {steps[0].rule}, {steps[0].summary}"
    return "not-extracted", reason, steps


def _evaluate_extraction(trace: Trace, rule: ExtractionRule, head: int) -> tuple[float, Step]:
    """Return a cost and a step for `rule` at the word `head`. The lower the cost, the nearer it is to matching.

    The cost is 0 if the rule extracts another span with that head. Otherwise it is the fraction of failed conditions
    (0.9 if none fails) for a rule on words, and 2 for any other rule.
    """
    evaluator, path = trace.unpruned_evaluator, f"extract/{rule.name}"
    spans = evaluator.mentions.spans
    matches = ((spans.head == head) & (spans.source == evaluator.words.vocabulary[rule.name])).nonzero()[0]
    if len(matches):
        extracted_span = trace.get_text_span((int(spans.first[matches[0]]), int(spans.last[matches[0]])))
        summary = f"gives {extracted_span} instead"
    else:
        summary = "gives no such mention"
    if rule.source != "words":
        location = trace.rule_index.get_location(path)
        return 0 if len(matches) else 2, Step(path, summary, location.file, location.line)
    step = _build_step(trace, evaluator, path, summary, WORD_VARIABLE, head)
    cost = 0.9
    if failed_names := [condition.name for condition in step.conditions if not condition.holds]:
        step = replace(step, summary=f"fails on {', '.join(failed_names)} at {trace.get_text_span((head, head))}")
        cost = len(failed_names) / len(step.conditions)
    return 0 if len(matches) else cost, step


def explain_pruning(trace: Trace, mention: int) -> list[Step]:
    """Return a step for each rule that prunes `mention` under the trace's settings."""
    return [
        _build_pruning_step(trace, rule, mention) for rule, is_pruned in trace.pruned_by_settings if is_pruned[mention]
    ]


def _build_pruning_step(trace: Trace, rule: PruningRule, mention: int) -> Step:
    summary = f"prunes {trace.get_mention_span(mention)}"
    step = _build_step(trace, trace.evaluator, f"prune/{rule.name}", summary, MENTION_VARIABLE, mention)
    if not rule.classifier:
        return step
    classifier = trace.linker.classifiers[rule.classifier.name]
    assert isinstance(classifier, PruningClassifier) and classifier.model
    row = classifier.frame.bindings[MENTION_VARIABLE].searchsorted(mention)
    feature_codes = classifier.encode_rows(classifier.model)[row]
    probability = float(classifier.probabilities[mention])
    prediction = explain_prediction(
        rule.classifier,
        classifier.model,
        feature_codes=feature_codes,
        probability=probability,
        settings=trace.settings,
        formatter=trace.create_value_formatter({MENTION_VARIABLE: mention}),
    )
    return replace(step, summary=f"{summary}, at a probability of {probability:.2f}", classifier=prediction)


def explain_dropped_mention(trace: Trace, mention: int) -> Step:
    """Explain why the scheme omits the linked `mention` from the output."""
    path, text_span = f"schemes/{trace.options.scheme}", trace.get_mention_span(mention)
    trace.evaluator.mentions.columns["is_linked"] = append_sentinel(np.ones(trace.evaluator.mentions.size, bool))
    step = _build_step(trace, trace.evaluator, path, "", MENTION_VARIABLE, mention)
    if not trace.scheme.keep_mask[mention]:
        true_conditions = [condition for condition in step.conditions if condition.holds]
        return replace(step, summary=f"drops {text_span} as {true_conditions[0].name}", conditions=true_conditions)
    entity_ids = trace.links.entity
    if trace.scheme.keep_mask[: len(entity_ids)][entity_ids == entity_ids[mention]].sum() <= 1:
        return replace(step, summary=f"drops {text_span}, which it leaves alone in its entity", conditions=[])
    summary = f"drops {text_span}: with their edges moved, it or its only partner repeats or crosses another mention"
    return replace(step, summary=summary, conditions=[])


def _build_step(trace: Trace, evaluator: Evaluator, path: str, summary: str, variable: Variable, row: int) -> Step:
    """Evaluate the rule at `path` with `variable` bound to the word or mention index `row`."""
    condition_results = {
        condition.path: trace.evaluate_condition(condition, evaluator, variable, row)
        for condition in trace.rule_index.get_conditions(path)
    }
    formatter = trace.create_value_formatter({variable: row}, evaluator)
    return trace.rule_index.build_step(path, summary, condition_results, trace.settings, formatter)
