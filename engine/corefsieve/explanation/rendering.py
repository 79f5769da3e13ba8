"""Format an explanation as text."""

from collections.abc import Iterator
from textwrap import fill

from corefsieve.explanation.model import ClassifierPrediction, ConditionResult, Explanation, Step
from corefsieve.explanation.values import format_number

_LINE_WIDTH = 110
_VALUE_INDENT = 11


def format_explanation(explanation: Explanation) -> Iterator[str]:
    """Yield the lines of the text report: the reason, then each step."""
    yield f"{'Linked' if explanation.linked else 'Not linked'}. {explanation.reason}"
    for step in explanation.steps:
        yield ""
        yield from _format_step(step)


def _format_step(step: Step) -> Iterator[str]:
    """Yield the lines of `step`. If any condition fails, those that hold are listed by name only."""
    yield f"{step.rule}: {step.summary}" + ("" if step.confidence is None else f" (confidence {step.confidence:.2f})")
    yield f"  at {step.file}:{step.line}"
    if step.anaphor and step.candidate:
        spans_by_role = {"anaphor": step.anaphor, "candidate": step.candidate}
        yield "  " + ", ".join(f"{role} {span} in sentence {span.sentence}" for role, span in spans_by_role.items())
    failed_conditions = [condition for condition in step.conditions if not condition.holds and not condition.relaxed]
    for condition in failed_conditions or step.conditions:
        yield from _format_condition(condition)
    if failed_conditions and (passed_names := [condition.name for condition in step.conditions if condition.holds]):
        yield _wrap_text(f"  holds  {', '.join(passed_names)}")
    if step.preferences:
        terms = ", ".join(f"{name} {score:+g}" for name, score in step.preferences.items())
        yield _wrap_text(f"  preference {format_number(sum(step.preferences.values()))}: {terms}")
    if step.classifier:
        yield from _format_prediction(step.classifier)
    for skipped in step.passed_over:
        yield f"  passed over {skipped.candidate} in sentence {skipped.candidate.sentence}: {skipped.why}"


def _format_condition(condition: ConditionResult) -> Iterator[str]:
    outcome = "holds" if condition.holds else "fails" if condition.relaxed else "FAILS"
    label = condition.name + "?" * condition.flagged + " (relaxed)" * condition.relaxed
    yield _wrap_text(f"  {outcome}  {label}: {condition.text}")
    # Replace spaces with NUL while wrapping, so that no line break falls inside `term = value`.
    assignments = (f"{term} = {value}".replace(" ", "\0") for term, value in condition.values.items())
    if values_text := "; ".join(assignments):
        yield _wrap_text(" " * _VALUE_INDENT + values_text, indent=_VALUE_INDENT).replace("\0", " ")


def _format_prediction(prediction: ClassifierPrediction) -> Iterator[str]:
    threshold = "off" if prediction.threshold is None else format_number(prediction.threshold)
    yield f"  score {prediction.score:.2f}, probability {prediction.probability:.2f}, threshold {threshold}"
    if runner_up := prediction.runner_up:
        yield f"  runner-up {runner_up.candidate}: score {runner_up.score:.2f}, probability {runner_up.probability:.2f}"
    for attribution in prediction.features:
        yield f"  {attribution.weight:+7.2f}  {attribution.feature} = {attribution.value}"


def _wrap_text(text: str, indent: int = 9) -> str:
    return fill(text, _LINE_WIDTH, subsequent_indent=" " * indent, break_on_hyphens=False, break_long_words=False)
