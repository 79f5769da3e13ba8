"""The worker-side job of `tune`, and the client that sends it evaluation requests."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from corefsieve.models.calibration import Calibration
from corefsieve.packs.model import TunedSettings
from corefsieve.packs.pack import GENERAL_GENRE
from corefsieve.parallel.executor import Executor
from corefsieve.tuning.calibration import calibrate_rules
from corefsieve.tuning.prepared_corpus import PreparedCorpus, TuningCorpus
from corefsieve.tuning.required import RequiredCases
from corefsieve.utils.arrays import Array

type DocumentIndices = tuple[int, ...]
"""Indices into the documents of a `TuningCorpus`."""

_WORDS_PER_TASK = 300_000
_MAX_REQUESTS_PER_TASK = 8
_MAX_PREPARED_CORPORA = 8
"""The capacity of a worker's LRU cache, which must cover all concurrent searches."""


class _CountsRequest(NamedTuple):
    indices: DocumentIndices
    settings: TunedSettings
    exact: bool = False


class _FailuresRequest(NamedTuple):
    genre: str
    settings: TunedSettings


@dataclass
class TrialWorker:
    """Evaluates settings. Each worker prepares a subset of documents on first use, and caches it."""

    corpus: TuningCorpus
    parser: str | None = None
    _prepared_corpora: dict[DocumentIndices, PreparedCorpus] = field(default_factory=dict)
    _required_cases: dict[str, RequiredCases] = field(default_factory=dict)

    def compute_metric_counts(self, request: _CountsRequest) -> Array:
        """Return the metric counts of the requested documents, shape (document_count, component_count, 4)."""
        return self._get_prepared_corpus(request.indices).compute_metric_counts(request.settings, request.exact)

    def find_failures(self, request: _FailuresRequest) -> Array:
        """Return whether each required case of the requested genre fails."""
        genre = request.genre
        if genre not in self._required_cases:
            pack = self.corpus.pack
            # Any genre may fall back to the general settings.
            genres = pack.genres if genre == GENERAL_GENRE else [genre]
            self._required_cases[genre] = RequiredCases(pack, genres, self.corpus.scheme, self.parser)
        return self._required_cases[genre].find_failures(request.settings)

    def run_trial(self, request: tuple[_CountsRequest, _FailuresRequest]) -> tuple[Array, Array]:
        """Return both the metric counts and the failures, in one round trip."""
        counts_request, failures_request = request
        return self.compute_metric_counts(counts_request), self.find_failures(failures_request)

    def run_batch(self, task: tuple[Callable[[TrialWorker, Any], Any], list[Any]]) -> list[Any]:
        """Apply a method of this class to each of a list of requests."""
        method, requests = task
        return [method(self, request) for request in requests]

    def compute_calibration(self, document_settings: Sequence[TunedSettings]) -> Calibration:
        """Calibrate the rules on the whole corpus, given the settings of each document."""
        return calibrate_rules(self._get_prepared_corpus(tuple(range(len(document_settings)))), document_settings)

    def _get_prepared_corpus(self, indices: DocumentIndices) -> PreparedCorpus:
        cache = self._prepared_corpora
        cache[indices] = cache.pop(indices) if indices in cache else PreparedCorpus(self.corpus, indices)
        if len(cache) > _MAX_PREPARED_CORPORA:
            del cache[next(iter(cache))]
        return cache[indices]


@dataclass(frozen=True)
class CorpusSample:
    """Evaluates the documents at `indices` and the required cases of `genre` on the executor's workers."""

    executor: Executor[TrialWorker]
    indices: DocumentIndices
    genre: str = GENERAL_GENRE

    def compute_metric_counts(self, settings: TunedSettings, exact: bool = False) -> Array:
        """Return the result of `PreparedCorpus.compute_metric_counts` for the sample's documents."""
        return next(self.iter_metric_counts([settings], exact))

    def iter_metric_counts(self, all_settings: Iterable[TunedSettings], exact: bool = False) -> Iterator[Array]:
        """Yield the metric counts under each of `all_settings`, in order."""
        requests = [_CountsRequest(self.indices, settings, exact) for settings in all_settings]
        return self._dispatch_requests(TrialWorker.compute_metric_counts, requests)

    def compute_counts_with_document_settings(self, document_settings: Sequence[TunedSettings]) -> Array:
        """Return exact metric counts, with each document linked under its entry of `document_settings`."""
        distinct_settings = list(dict.fromkeys(document_settings))
        all_counts = self.iter_metric_counts(distinct_settings, exact=True)
        counts_by_settings = dict(zip(distinct_settings, all_counts, strict=True))
        return np.stack([counts_by_settings[settings][row] for row, settings in enumerate(document_settings)])

    def find_failures(self, settings: TunedSettings) -> Array:
        """Return whether each required case fails, bool, shape (case_count,)."""
        return next(self.executor.map(TrialWorker.find_failures, [_FailuresRequest(self.genre, settings)]))

    def run_trials(self, all_settings: Iterable[TunedSettings]) -> Iterator[tuple[Array, Array]]:
        """Yield the metric counts and the failures under each of `all_settings`, in order."""
        requests = [
            (_CountsRequest(self.indices, settings), _FailuresRequest(self.genre, settings))
            for settings in all_settings
        ]
        return self._dispatch_requests(TrialWorker.run_trial, requests)

    def _dispatch_requests[Request, Response](
        self, method: Callable[[TrialWorker, Request], Response], requests: list[Request]
    ) -> Iterator[Response]:
        """Send requests in batches, since a trial on a small sample is faster than a round trip to a worker."""
        batch_size = 1
        if self.executor.is_parallel:
            word_count = sum(len(self.executor.job.corpus.documents[index].words) for index in self.indices)
            batch_size = min(1 + _WORDS_PER_TASK // (1 + word_count), _MAX_REQUESTS_PER_TASK)
        tasks = ((method, requests[start : start + batch_size]) for start in range(0, len(requests), batch_size))
        return chain.from_iterable(self.executor.map(TrialWorker.run_batch, tasks))
