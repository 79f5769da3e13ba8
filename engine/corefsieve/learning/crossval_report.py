"""Render a cross-validation result as text tables or as a plot."""

import io
from collections.abc import Iterator
from pathlib import Path

lazy from matplotlib.figure import Figure

from corefsieve.learning.crossval import CrossValidation
from corefsieve.learning.examples import MatchCounts
from corefsieve.utils.files import write_atomically

PLOT_FORMATS = (".svg", ".png", ".pdf")
_HEADINGS = f"{'precision':>10}{'recall':>10}{'F':>10}"


def _format_metrics(counts: MatchCounts) -> str:
    return f"{counts.precision:10.2f}{counts.recall:10.2f}{counts.f1:10.2f}"


def format_tables(result: CrossValidation) -> Iterator[str]:
    """Yield the lines of the fold table, the curve table and, after feature selection, the feature table."""
    classifier, is_svm = result.classifier, result.axis == "epsilon"
    yield f"{classifier.name} ({classifier.learner}), counted by {classifier.measure}\n"
    yield f"{'fold':10}{'documents':>10}{_HEADINGS}" + (f"{'epsilon':>10}" if is_svm else "")
    for fold_number, fold in enumerate(result.folds, 1):
        epsilon = f"{fold.epsilon:10g}" if is_svm else ""
        yield f"{fold_number:<10}{fold.document_count:10}{_format_metrics(fold.counts)}{epsilon}"
    yield f"{'all':10}{sum(fold.document_count for fold in result.folds):10}{_format_metrics(result.total)}\n"
    yield f"{result.axis:20}{_HEADINGS}"
    for value, counts in result.curve.items():
        yield f"{value:<20g}{_format_metrics(counts)}"
    if features := result.features:
        width = max(len("feature"), *(len(str(row["name"])) for row in features)) + 2
        yield f"\n{'feature':{width}}{'':8}{'kept in folds':>14}{'gain in F':>11}"
        for row in features:
            gain = "first" if row["gain"] is None else f"{row['gain']:+.2f}"
            yield f"{row['name']:{width}}{'kept' if row['kept'] else 'dropped':8}{row['folds']:14}{gain:>11}"


def write_plot(result: CrossValidation, file: Path) -> None:
    """Plot precision, recall and F1 along `result.curve`. The suffix of `file` must be one of `PLOT_FORMATS`."""
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes, curve = figure.subplots(), result.curve
    for label, style, values in (
        ("precision", "o--", [counts.precision for counts in curve.values()]),
        ("recall", "s:", [counts.recall for counts in curve.values()]),
        ("F", "D-", [counts.f1 for counts in curve.values()]),
    ):
        axes.plot(list(curve), values, style, label=label, markersize=4)
    axes.set(xlabel="ε" if result.axis == "epsilon" else result.axis, ylabel=f"percent of {result.classifier.measure}")
    axes.set_title(f"{result.classifier.name}, {len(result.folds)} folds", parse_math=False)
    axes.grid(alpha=0.3)
    axes.legend()
    stream = io.BytesIO()
    figure.savefig(stream, format=file.suffix.lower().removeprefix("."))
    write_atomically([stream.getvalue()], file)
