"""Tune the general settings and then each genre's, accepting only changes that gain on held-out documents."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

from corefsieve.learning.gold import compute_score
from corefsieve.packs.model import TunedSettings
from corefsieve.packs.pack import GENERAL_GENRE
from corefsieve.tuning.prepared_corpus import ScoreGain
from corefsieve.tuning.search import Searcher, SearchRequest, SearchResult
from corefsieve.utils.arrays import Array

FOLD_COUNT = 3
MIN_GENRE_DOCUMENTS = 5
GENRE_SIGNIFICANCE_LEVEL = 0.05
"""The family-wise probability of accepting any genre's settings that are no better than the general ones."""
GENRE_TRIAL_DIVISOR = 4
"""A genre's trial limit is the general limit divided by this."""


@dataclass(frozen=True)
class StudyOutcome:
    """The cross-validated result of tuning one genre, or the general settings.

    Attributes:
        genre: The genre, or `GENERAL_GENRE`.
        document_count: The number of documents in the study.
        search_result: The result of the search on all of these documents.
        training_gain: The gain of `search_result` on the same documents.
        held_out_gain: The gain of the per-fold searches on their held-out documents.
        is_accepted: Whether the search changed anything and `held_out_gain` is significant.
    """

    genre: str
    document_count: int
    search_result: SearchResult
    training_gain: ScoreGain
    held_out_gain: ScoreGain
    is_accepted: bool


@dataclass(frozen=True)
class TuningResult:
    """The output of `tune_all_genres`.

    Attributes:
        metric: The metric that was maximized.
        outcomes: The general study, followed by the genres' studies.
        settings: The final settings of `GENERAL_GENRE` and of each genre that overrides them.
        score_before: The corpus's score under the pack's previous settings.
        score_after: The corpus's score under `settings`.
        held_out_gain: The cross-validated gain of the general settings over the pack's previous settings.
    """

    metric: str
    outcomes: list[StudyOutcome]
    settings: dict[str, TunedSettings]
    score_before: float
    score_after: float
    held_out_gain: ScoreGain

    def as_dict(self) -> dict[str, object]:
        """Return the output of `tune --json`."""
        return {
            "trials": len(self.outcomes[0].search_result.trial_runner.history),
            "metric": self.metric,
            "before": self.score_before,
            "after": self.score_after,
            "held_out_gain": self.held_out_gain.points,
            "held_out_error": self.held_out_gain.standard_error,
            "genres": sorted(self.settings),
        }


def group_indices_by_genre(genres: Sequence[str]) -> dict[str, list[int]]:
    """Return the document indices of each genre that has `MIN_GENRE_DOCUMENTS` but is not the whole corpus."""
    groups = {genre: _find_genre_indices(genres, genre) for genre in sorted(set(genres) - {GENERAL_GENRE})}
    return {genre: indices for genre, indices in groups.items() if MIN_GENRE_DOCUMENTS <= len(indices) < len(genres)}


def _find_genre_indices(genres: Sequence[str], genre: str) -> list[int]:
    return [index for index, document_genre in enumerate(genres) if document_genre == genre]


def count_planned_trials(genres: Sequence[str], max_trials: int) -> int:
    """Return the sum of the trial limits of all searches that `tune_all_genres` runs."""
    return (1 + FOLD_COUNT) * (max_trials + len(group_indices_by_genre(genres)) * _count_genre_trials(max_trials))


def _count_genre_trials(max_trials: int) -> int:
    return max(1, max_trials // GENRE_TRIAL_DIVISOR)


def tune_all_genres(searcher: Searcher, max_trials: int) -> TuningResult:
    """Run the general study and one study per genre. If the corpus's score does not rise, keep the pack's settings."""
    corpus, pack = searcher.corpus, searcher.corpus.pack
    folds = assign_folds(corpus.genres, searcher.seed)
    initial_settings = pack.get_settings(GENERAL_GENRE)
    general_request = SearchRequest(GENERAL_GENRE, range(len(corpus.documents)), initial_settings, max_trials)
    general, held_out_counts, fold_settings = _run_study(
        searcher, general_request, folds, [initial_settings] * FOLD_COUNT
    )
    if not general.is_accepted:
        fold_settings = [initial_settings] * FOLD_COUNT
    settings = {GENERAL_GENRE: general.search_result.settings if general.is_accepted else initial_settings}

    def get_settings(genre: str) -> TunedSettings:
        return settings.get(genre, settings[GENERAL_GENRE])

    sample = general.search_result.trial_runner.sample
    counts_before = sample.compute_counts_with_document_settings([pack.get_settings(genre) for genre in corpus.genres])
    general_counts = sample.compute_metric_counts(settings[GENERAL_GENRE], exact=True)
    previously_tuned_genres = pack.tuned_settings.keys() - {GENERAL_GENRE}
    for genre in previously_tuned_genres:
        # A genre keeps its previous settings unless the new general ones score higher on its documents.
        indices = _find_genre_indices(corpus.genres, genre)
        if not indices or compute_score(counts_before[indices]) >= compute_score(general_counts[indices]):
            settings[genre] = pack.tuned_settings[genre]

    outcomes = [general]
    for genre, indices in group_indices_by_genre(corpus.genres).items():
        request = SearchRequest(genre, indices, get_settings(genre), _count_genre_trials(max_trials))
        initial_fold_settings = [settings[genre]] * FOLD_COUNT if genre in settings else fold_settings
        outcome, _, _ = _run_study(searcher, request, folds, initial_fold_settings)
        outcomes.append(outcome)
        if outcome.is_accepted:
            settings[genre] = outcome.search_result.settings

    # Restore a genre's previous settings if replacing them breaks a required case.
    for genre in previously_tuned_genres:
        if get_settings(genre) != pack.get_settings(genre):
            find_failures = replace(sample, genre=genre).find_failures
            if (find_failures(get_settings(genre)) & ~find_failures(pack.get_settings(genre))).any():
                settings[genre] = pack.get_settings(genre)
    counts_after = sample.compute_counts_with_document_settings([get_settings(genre) for genre in corpus.genres])
    if not ScoreGain.from_counts(counts_before, counts_after).is_significant(0):
        settings, counts_after = {**pack.tuned_settings, GENERAL_GENRE: initial_settings}, counts_before
    return TuningResult(
        metric=corpus.metric,
        outcomes=outcomes,
        settings=settings,
        score_before=compute_score(counts_before),
        score_after=compute_score(counts_after),
        held_out_gain=ScoreGain.from_counts(counts_before, held_out_counts),
    )


def assign_folds(genres: Sequence[str], seed: int) -> list[int]:
    """Return each document's fold, stratified by genre."""
    order = list(range(len(genres)))
    random.Random(seed).shuffle(order)
    ranks = {index: rank for rank, index in enumerate(sorted(order, key=genres.__getitem__))}
    return [ranks[index] % FOLD_COUNT for index in range(len(genres))]


def _run_study(
    searcher: Searcher, request: SearchRequest, folds: list[int], initial_fold_settings: list[TunedSettings]
) -> tuple[StudyOutcome, Array, list[TunedSettings]]:
    """Run `request`, and cross-validate it with one more search per fold.

    Returns:
        The outcome, each document's metric counts under the settings searched without its fold, and those settings
        for each fold.
    """
    fold_requests = [
        request._replace(
            indices=[index for index in request.indices if folds[index] != fold],
            initial_settings=settings,
            name=f"fold-{fold + 1}",
        )
        for fold, settings in enumerate(initial_fold_settings)
    ]
    *fold_results, result = searcher.run_searches([*fold_requests, request])
    fold_settings = [fold_result.settings for fold_result in fold_results]
    sample = result.trial_runner.sample
    initial_counts, held_out_counts = (
        sample.compute_counts_with_document_settings([by_fold[folds[index]] for index in request.indices])
        for by_fold in (initial_fold_settings, fold_settings)
    )
    held_out_gain = ScoreGain.from_counts(initial_counts, held_out_counts)
    min_standard_errors = 0.0
    if request.genre != GENERAL_GENRE:
        # Bonferroni correction over the genres.
        genre_count = len(group_indices_by_genre(searcher.corpus.genres))
        min_standard_errors = NormalDist().inv_cdf(1 - GENRE_SIGNIFICANCE_LEVEL / genre_count)
    outcome = StudyOutcome(
        genre=request.genre,
        document_count=len(request.indices),
        search_result=result,
        training_gain=ScoreGain.from_counts(
            sample.compute_metric_counts(request.initial_settings), sample.compute_metric_counts(result.settings)
        ),
        held_out_gain=held_out_gain,
        is_accepted=bool(result.changes) and held_out_gain.is_significant(min_standard_errors),
    )
    return outcome, held_out_counts, fold_settings
