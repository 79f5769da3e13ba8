"""Tune a user's pack and write the result."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.metadata import version

import yaml
from threadpoolctl import threadpool_limits

from corefsieve.document import Document
from corefsieve.errors import InputError, PackError, format_unknown_name
from corefsieve.learning.gold import prepare_annotated_corpus
from corefsieve.models.calibration import save_calibration
from corefsieve.models.classifier_file import load_models
from corefsieve.models.table_file import TABLES_PATH
from corefsieve.packs.layers import WITHOUT_CLASSIFIERS_KEY
from corefsieve.packs.model import TunedSettings
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.parallel.backends import open_executor, validate_executor_options
from corefsieve.scoring.metrics import METRIC_COMPONENTS
from corefsieve.tuning.methods import SEARCH_METHODS, TRIAL_BATCH_SIZE
from corefsieve.tuning.prepared_corpus import TuningCorpus
from corefsieve.tuning.report import render_html_report
from corefsieve.tuning.search import Searcher
from corefsieve.tuning.space import TUNABLE_PARTS, SearchSpace
from corefsieve.tuning.storage import open_storage
from corefsieve.tuning.summary import format_changes, format_outcome
from corefsieve.tuning.trial_worker import TrialWorker
from corefsieve.tuning.validation import TuningResult, count_planned_trials, tune_all_genres
from corefsieve.utils.files import write_atomically
from corefsieve.utils.locks import lock_pack_directory
from corefsieve.utils.progress import create_progress_bar

_log = logging.getLogger("corefsieve")

REPORT_PATH = "studies/report.html"


class NothingToTuneError(PackError):
    """The pack has no relaxable condition and no threshold."""


def tune_pack(
    pack: Pack,
    documents: Iterable[Document],
    *,
    trials: int = 500,
    seed: int = 0,
    metric: str = "conll",
    method: str = "optuna",
    parts: tuple[str, ...] = TUNABLE_PARTS,
    scheme: str | None = None,
    singletons: bool = False,
    parser: str | None = None,
    storage: str | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    classifiers: bool = True,
) -> TuningResult:
    """Tune the pack, and write its `tuned` directory, its calibration and a report.

    No file in `tuned` changes until the search has finished.

    Args:
        pack: A user's pack.
        documents: The annotated corpus.
        trials: The trial limit of each search for the general settings.
        seed: Determines the folds and the sampling.
        metric: The metric to maximize, a key of `METRIC_COMPONENTS`.
        method: A key of `SEARCH_METHODS`.
        parts: The subset of `TUNABLE_PARTS` to search.
        scheme: The annotation scheme of `documents`. None selects the pack's default.
        singletons: Whether singleton entities are scored.
        parser: A spaCy model to use instead of the pack's.
        storage: A database URL for the trials. None selects a journal file in the pack.
        jobs: The number of worker processes. None selects one per core, up to `TRIAL_BATCH_SIZE`.
        scheduler: The address of a Dask scheduler whose workers run the trials.
        classifiers: If false, tune the settings that apply when classifiers are disabled.

    Raises:
        PackError: The pack is a shipped one, has nothing to tune, or is locked by another run.
        InputError: An argument is invalid, or the corpus is unusable.
    """
    pack.require_user_pack()
    for kind, name, valid_names in (("metric", metric, METRIC_COMPONENTS), ("method", method, SEARCH_METHODS)):
        if name not in valid_names:
            raise InputError(format_unknown_name(kind, name, valid_names))
    if trials < 1:
        raise InputError(f"--trials must be >= 1, got {trials}")
    if seed < 0:
        raise InputError(f"--seed must be >= 0, got {seed}")
    validate_executor_options(jobs, scheduler)
    original_pack = pack
    if not classifiers:
        pack = pack.copy_without_classifiers()
    if not SearchSpace(pack, pack.default_settings, parts, load_models(pack)).parameters:
        raise NothingToTuneError(
            f"the pack '{pack.name}' has nothing to tune; mark conditions with '?' or declare thresholds"
        )
    with lock_pack_directory(pack.directory):
        # Drop the source lines, which would be serialized to the workers and never read.
        annotated = [
            replace(document, source=None) for document in prepare_annotated_corpus(pack, documents, parser, "tuning")
        ]
        corpus = TuningCorpus(pack, annotated, pack.require_scheme(scheme), metric, singletons)
        if pack.get_rules(GENERAL_GENRE).tables and not pack.find_inherited_files(TABLES_PATH):
            _log.warning(
                "The pack has no learned tables, so their thresholds can do nothing; 'corefsieve train' makes them."
            )
        jobs = jobs or min(os.cpu_count() or 1, TRIAL_BATCH_SIZE)
        with (
            open_executor(TrialWorker(corpus, parser), jobs, scheduler) as executor,
            # The sampler's matrices are small, and busy-waiting BLAS threads would compete with the workers for cores.
            threadpool_limits(1),
            create_progress_bar("tuning", count_planned_trials(corpus.genres, trials), "trial") as progress,
        ):
            searcher = Searcher(
                executor,
                method=method,
                seed=seed,
                parts=parts,
                storage=open_storage(pack, storage),
                fingerprint=_compute_fingerprint(corpus),
                on_trial=progress.update,
            )
            tuning = tune_all_genres(searcher, trials)
            write_atomically(render_html_report(tuning, pack.directory.resolve().name), pack.directory / REPORT_PATH)
            document_settings = [tuning.settings.get(genre, tuning.settings[GENERAL_GENRE]) for genre in corpus.genres]
            (calibration,) = executor.map(TrialWorker.compute_calibration, [document_settings])
        save_calibration(original_pack, calibration, classifiers)
        _write_settings(original_pack, tuning, classifiers)
    return tuning


def _compute_fingerprint(corpus: TuningCorpus) -> str:
    """Hash every input of a trial's score except its settings."""
    digest = hashlib.sha256(
        repr((version("corefsieve"), corpus.scheme, corpus.metric, corpus.singletons, *corpus.models[0])).encode()
    )
    for file in corpus.pack.list_rule_files():
        digest.update(file.read_bytes())
    for document in corpus.documents:
        chains = [
            [(mention.token_start, mention.token_end, mention.shape is None) for mention in entity.mentions]
            for entity in document.entities
        ]
        digest.update(
            repr((document.genre, document.words, document.sentences, document.named_entities, chains)).encode()
        )
    return digest.hexdigest()


def _write_settings(pack: Pack, tuning: TuningResult, classifiers: bool) -> None:
    """Write one file per genre.

    A pack that runs classifiers has primary settings and rule-only settings. The variant that was not tuned is kept.
    """
    general_rules = pack.get_rules(GENERAL_GENRE)
    has_both_variants = bool(load_models(pack) if classifiers else general_rules.classifiers)
    primary_by_genre = tuning.settings if classifiers or not has_both_variants else pack.tuned_settings
    rule_only_by_genre = (
        pack.tuned_settings_without_classifiers if classifiers and has_both_variants else tuning.settings
    )
    directory, genres = pack.directory / "tuned", {*primary_by_genre, *rule_only_by_genre}
    directory.mkdir(exist_ok=True)
    # Write the general file first, because any tuned file in a pack shadows all inherited ones.
    for genre in sorted(genres, key=lambda genre: genre != GENERAL_GENRE):
        file = directory / f"{genre}.yaml"
        primary, rule_only = (
            by_genre.get(genre) or by_genre.get(GENERAL_GENRE) or pack.default_settings
            for by_genre in (primary_by_genre, rule_only_by_genre)
        )
        if (
            file.exists()
            and not pack.tuning_errors
            and primary == pack.tuned_settings[genre]
            and rule_only == pack.tuned_settings_without_classifiers[genre]
        ):
            continue
        contents = _serialize_settings(primary, general_rules.thresholds)
        if has_both_variants:
            contents[WITHOUT_CLASSIFIERS_KEY] = _serialize_settings(
                rule_only, pack.copy_without_classifiers().get_rules(GENERAL_GENRE).thresholds
            )
        body = yaml.safe_dump(contents, sort_keys=False, allow_unicode=True)
        write_atomically([*_format_header_comments(tuning, genre), body], file)
    for genre in pack.tuned_settings.keys() - genres:
        (directory / f"{genre}.yaml").unlink(missing_ok=True)


def _serialize_settings(settings: TunedSettings, threshold_names: Iterable[str]) -> dict[str, object]:
    values = dict(settings.thresholds)
    return {"thresholds": {name: values.get(name) for name in threshold_names}, "relaxed": sorted(settings.relaxed)}


def _format_header_comments(tuning: TuningResult, genre: str) -> Iterator[str]:
    yield "# Written by `corefsieve tune`. You may edit it; null switches a threshold's test off.\n"
    for outcome in tuning.outcomes:
        if outcome.genre == genre and (
            outcome.search_result.settings == tuning.settings.get(genre) or not outcome.is_accepted
        ):
            yield f"# {format_outcome(outcome)}\n"
            yield from (f"#   {line}\n" for line in format_changes(outcome))
