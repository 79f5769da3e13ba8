"""Render a self-contained HTML report of each study's score history and each parameter's effect."""

from collections.abc import Iterator
from html import escape
from itertools import accumulate, chain, islice
from typing import NamedTuple

import numpy as np

from corefsieve.learning.gold import compute_score
from corefsieve.tuning.search import SearchResult
from corefsieve.tuning.space import ParameterValue
from corefsieve.tuning.summary import format_changes, format_conclusion, format_outcome, format_value
from corefsieve.tuning.validation import TuningResult

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
svg { width: 100% } svg text { font-size: 13px; fill: #555 }
table { border-collapse: collapse; width: 100%; font-size: 14px } th { text-align: left }
td, th { padding: 1px 8px; border-bottom: 1px solid #eee } td:nth-child(4) { text-align: right }
td:last-child { width: 12rem } .bar { height: 10px } summary { cursor: pointer; margin-top: .5rem }
"""
_WIDTH, _HEIGHT, _LEFT_MARGIN, _TOP_MARGIN, _BOTTOM_MARGIN = 800, 260, 55, 10, 40
_BLUE, _ORANGE = "#1f66b0", "#c8641b"


class _ParameterEffect(NamedTuple):
    name: str
    selected_value: ParameterValue
    best_alternative: ParameterValue
    score_change: float


def render_html_report(tuning: TuningResult, pack_name: str) -> Iterator[str]:
    """Yield the report in chunks. Measuring the effects runs further trials, so the executor must still be open."""
    title = escape(f"Tuning {pack_name}")
    yield f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>{title}</title>\n'
    yield f"<style>{_STYLE}</style>\n"
    yield f"<h1>{title}</h1>\n<p>{escape(format_conclusion(tuning))}</p>\n"
    for outcome in tuning.outcomes:
        yield f"<details{' open' * outcome.is_accepted}><summary>{escape(format_outcome(outcome))}</summary>\n"
        yield f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in format_changes(outcome))}</ul>\n"
        yield f"<h2>Score over trials</h2>\n{_render_score_curve(outcome.search_result)}\n"
        yield "<h2>Each parameter's effect</h2>\n"
        yield "<p>The change in score if that parameter alone took its best other value.</p>\n"
        yield f"{_render_effects_table(outcome.search_result)}\n</details>\n"


def _render_score_curve(result: SearchResult) -> str:
    history = result.trial_runner.history
    best_scores = list(
        accumulate((history[0].score if trial.regression_count else trial.score for trial in history), max)
    )
    # Clip the lowest scores to the bottom of the y axis, since they would compress the others.
    min_score = min(best_scores[0], float(np.quantile([trial.score for trial in history], 0.25))) - 0.01
    max_score = max(trial.score for trial in history) + 0.01

    def to_x(trial_index: int) -> float:
        return _LEFT_MARGIN + (_WIDTH - _LEFT_MARGIN - 20) * trial_index / max(len(history) - 1, 1)

    def to_y(score: float) -> float:
        plot_height = _HEIGHT - _TOP_MARGIN - _BOTTOM_MARGIN
        return _TOP_MARGIN + plot_height * (max_score - max(score, min_score)) / (max_score - min_score)

    ticks = [
        f'<path d="M{_LEFT_MARGIN} {to_y(score):.1f}H{_WIDTH}" stroke="#ddd"/>'
        f'<text x="0" y="{to_y(score) + 4:.1f}">{score:.2f}</text>'
        for score in np.linspace(min_score, max_score, 5).tolist()
    ]
    ticks += [
        f'<text x="{to_x(index):.1f}" y="{_HEIGHT - 22}" text-anchor="middle">{index + 1}</text>'
        for index in sorted({*np.linspace(0, len(history) - 1, 5).astype(int).tolist()})
    ]
    dots = "".join(f"M{to_x(index):.1f} {to_y(trial.score):.1f}h0" for index, trial in enumerate(history))
    line = " ".join(f"{to_x(index):.1f},{to_y(score):.1f}" for index, score in enumerate(best_scores))
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        f'aria-label="The best score rose from {best_scores[0]:.2f} to {best_scores[-1]:.2f}">'
        f'{"".join(ticks)}<path d="{dots}" stroke="#aaa" stroke-width="3" stroke-linecap="round"/>'
        f'<polyline points="{line}" fill="none" stroke="{_BLUE}" stroke-width="2"/>'
        f'<text x="{_WIDTH / 2}" y="{_HEIGHT - 3}" text-anchor="middle">'
        "trials (dots) and the best so far (line)</text></svg>"
    )


def _measure_effects(result: SearchResult) -> list[_ParameterEffect]:
    """Score every point that differs from the result in one parameter."""
    space = result.trial_runner.space
    neighbours = [space.list_neighbours(result.point, index) for index in range(len(space.parameters))]
    settings = [result.settings, *map(space.to_settings, chain.from_iterable(neighbours))]
    all_scores = map(compute_score, result.trial_runner.sample.iter_metric_counts(settings))
    baseline_score, effects = next(all_scores), []
    for index, (parameter, points) in enumerate(zip(space.parameters, neighbours, strict=True)):
        scores = list(islice(all_scores, len(points)))
        best_neighbour = points[int(np.argmax(scores))]
        effects.append(
            _ParameterEffect(
                name=parameter.name,
                selected_value=parameter.choices[result.point[index]],
                best_alternative=parameter.choices[best_neighbour[index]],
                score_change=max(scores) - baseline_score,
            )
        )
    return effects


def _render_effects_table(result: SearchResult) -> str:
    effects = sorted(_measure_effects(result), key=lambda effect: -abs(effect.score_change))
    max_change = max(0.01, *(abs(effect.score_change) for effect in effects))
    rows = (
        f"<tr><td>{escape(effect.name)}<td>{format_value(effect.selected_value)}"
        f"<td>{format_value(effect.best_alternative)}<td>{effect.score_change:+.2f}"
        f'<td><div class="bar" style="width:{100 * abs(effect.score_change) / max_change:.0f}%;'
        f'background:{_BLUE if effect.score_change > 0 else _ORANGE}"></div>'
        for effect in effects
    )
    return f"<table><tr><th>parameter<th>found<th>other<th>effect<th>\n{''.join(rows)}</table>"
