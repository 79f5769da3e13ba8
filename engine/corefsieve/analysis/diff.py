"""Compare two runs: the links gained and lost, and the change in score. Dataclass field names are JSON keys."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corefsieve.analysis.cases import Case
from corefsieve.analysis.run import Run, compute_conll_score
from corefsieve.utils.arrays import Array

RESAMPLE_COUNT = 2000
DEFAULT_MAX_CASES = 20
_RESAMPLE_BATCH_SIZE = 100


@dataclass(frozen=True)
class LinkChanges:
    """The links that only one of two runs has. `right` and `wrong` are None if the corpus has no gold."""

    links: int
    right: int | None
    wrong: int | None
    cases: list[Case]


@dataclass(frozen=True)
class ScoreChange:
    """The CoNLL scores of two runs."""

    before: float
    after: float
    change: float
    interval: tuple[float, float] | None
    """The 95% bootstrap confidence interval of `change`, or None for a single document."""


@dataclass(frozen=True)
class Diff:
    """The result of `corefsieve diff`. `score` is None if the corpus has no gold."""

    gained: LinkChanges
    lost: LinkChanges
    score: ScoreChange | None


def diff_runs(old: Run, new: Run, max_cases: int | None = None) -> Diff:
    """Compare two runs on one corpus, listing at most `max_cases` gained and `max_cases` lost links."""
    score_change = None
    if new.corpus.has_gold:
        score_change = ScoreChange(
            before=old.score,
            after=new.score,
            change=new.score - old.score,
            interval=bootstrap_confidence_interval(old.metric_counts, new.metric_counts),
        )
    return Diff(
        gained=find_link_changes(new, old, max_cases), lost=find_link_changes(old, new, max_cases), score=score_change
    )


def find_link_changes(run: Run, reference: Run, max_cases: int | None) -> LinkChanges:
    """Find the links of `run` whose mentions are not coreferent in `reference`."""
    links, corpus = run.chains.find_links_missing_from(reference.chains), run.corpus
    correct_mask = corpus.gold.are_coreferent(links)
    cases = [
        Case.from_span_codes(
            run,
            [anaphor, candidate],
            rule=run.find_linking_rule(anaphor, candidate, reference.chains),
            is_correct=is_correct if corpus.has_gold else None,
        )
        for (anaphor, candidate), is_correct in zip(
            links.T[:max_cases].tolist(), correct_mask[:max_cases].tolist(), strict=True
        )
    ]
    return LinkChanges(
        links=len(correct_mask),
        right=int(correct_mask.sum()) if corpus.has_gold else None,
        wrong=int((~correct_mask).sum()) if corpus.has_gold else None,
        cases=cases,
    )


def bootstrap_confidence_interval(counts_before: Array, counts_after: Array) -> tuple[float, float] | None:
    """Estimate the 95% interval of the change in CoNLL score by a paired bootstrap over documents.

    Args:
        counts_before: The old run's `Run.metric_counts`, shape (document_count, 3, 4).
        counts_after: The new run's, in the same shape. Both are scored on the same resamples.

    Returns:
        The lower and upper bound, or None for fewer than two documents.
    """
    if (document_count := len(counts_before)) < 2:
        return None
    rng, differences = np.random.default_rng(0), []
    for _ in range(RESAMPLE_COUNT // _RESAMPLE_BATCH_SIZE):
        weights = rng.multinomial(document_count, np.full(document_count, 1 / document_count), _RESAMPLE_BATCH_SIZE)
        old_scores, new_scores = (
            compute_conll_score(np.tensordot(weights, counts, 1)) for counts in (counts_before, counts_after)
        )
        differences.append(new_scores - old_scores)
    lower, upper = np.percentile(differences, [2.5, 97.5])
    return float(lower), float(upper)


def format_diff(diff: Diff) -> Iterator[str]:
    """Yield the lines of the text report."""
    for label, sign, changes in (("gained", "+", diff.gained), ("lost", "-", diff.lost)):
        counts = "" if changes.right is None or not changes.links else f": {changes.right} right, {changes.wrong} wrong"
        yield f"{changes.links} link{'s' * (changes.links != 1)} {label}{counts}"
        for case in changes.cases:
            correctness = "" if case.right is None else "right  " if case.right else "wrong  "
            yield f"  {sign} {correctness}{case.document}  {case.rule}"
            yield f"      {case.context}"
        if len(changes.cases) < changes.links:
            yield f"  and {changes.links - len(changes.cases)} more; --examples shows more of them"
    if score := diff.score:
        interval_text = "one document gives no interval"
        if score.interval:
            lower, upper = score.interval
            interval_text = f"95% interval {lower:+.2f} to {upper:+.2f}"
        yield f"CoNLL score {score.before:.2f} -> {score.after:.2f}: {score.change:+.2f} ({interval_text})"
