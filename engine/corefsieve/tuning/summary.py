"""Format tuning results as text."""

from collections.abc import Iterator

from corefsieve.packs.pack import GENERAL_GENRE
from corefsieve.tuning.prepared_corpus import ScoreGain
from corefsieve.tuning.space import ParameterValue
from corefsieve.tuning.validation import StudyOutcome, TuningResult


def format_value(value: ParameterValue) -> str:
    """Format the state of a condition or the value of a threshold."""
    if isinstance(value, bool):
        return "relaxed" if value else "in force"
    return "off" if value is None else f"{value:g}"


def _format_gain(gain: ScoreGain) -> str:
    return f"{gain.points:+.2f} ± {gain.standard_error:.2f}"


def format_outcome(outcome: StudyOutcome) -> str:
    """Return one line with a study's gains and, if it was rejected, the reason."""
    heading = f"{outcome.genre} ({outcome.document_count} documents)"
    if not outcome.search_result.changes:
        return f"{heading}: no change gains more than chance would."
    gains = f"{outcome.training_gain.points:+.2f} fitted, {_format_gain(outcome.held_out_gain)} held out"
    if outcome.is_accepted:
        return f"{heading}: {gains}."
    qualifier = "new" if outcome.genre == GENERAL_GENRE else "its own"
    return f"{heading}: {gains}, which is too little to keep {qualifier} settings."


def format_changes(outcome: StudyOutcome) -> list[str]:
    """Return one line for each parameter change of an accepted study, and none for a rejected one."""
    return [
        f"{change.name}: {format_value(change.old_value)} -> {format_value(change.new_value)}, "
        f"worth {change.score_gain:+.2f}"
        for change in outcome.search_result.changes
        if outcome.is_accepted
    ]


def format_conclusion(tuning: TuningResult) -> str:
    """Return the overall change in score."""
    if tuning.score_after == tuning.score_before:
        return f"The settings stay as they are: {tuning.metric} {tuning.score_before:.2f}."
    return (
        f"On these documents, {tuning.metric} goes from {tuning.score_before:.2f} to {tuning.score_after:.2f}. "
        f"On documents held out from the search, the general settings gain {_format_gain(tuning.held_out_gain)}."
    )


def format_summary(tuning: TuningResult) -> Iterator[str]:
    """Yield the lines that `corefsieve tune` prints."""
    for outcome in tuning.outcomes:
        yield format_outcome(outcome)
        yield from (f"  {line}" for line in format_changes(outcome))
    yield format_conclusion(tuning)
