"""`induce` and `fit`: run each step on every fold and on the whole corpus, and keep what gains held out."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

import numpy as np

from corefsieve.document import Document
from corefsieve.errors import InputError
from corefsieve.induction.fitting_job import FittingJob, StepResult, Task
from corefsieve.induction.pack_files import Changes, apply_changes, open_scratch_pack, plan_reset
from corefsieve.induction.rule_file import CLASSIFIERS_FILE, RULES_FILE
from corefsieve.induction.rules import InducedRule
from corefsieve.induction.templates import Templates
from corefsieve.learning.gold import compute_score, prepare_annotated_corpus
from corefsieve.packs.pack import Pack
from corefsieve.parallel.backends import open_executor, validate_executor_options
from corefsieve.parallel.executor import Executor
from corefsieve.pipeline import BatchOptions
from corefsieve.tuning.prepared_corpus import ScoreGain
from corefsieve.tuning.validation import FOLD_COUNT, assign_folds
from corefsieve.utils.arrays import Array
from corefsieve.utils.locks import lock_pack_directory
from corefsieve.utils.progress import create_progress_bar

MIN_DOCUMENTS = 5
"""Training and tuning need three documents in each fold's training part."""
DEFAULT_TRIALS = 150


@dataclass(frozen=True)
class Step:
    """What one step is worth on held-out documents, after the steps before it."""

    name: str
    before: float
    after: float
    standard_error: float
    is_kept: bool

    @property
    def gain(self) -> float:
        return self.after - self.before

    @staticmethod
    def from_counts(name: str, before: Array, after: Array, is_kept: bool | None = None) -> Step:
        """By default the step is kept if it gains."""
        gain = ScoreGain.from_counts(before, after)
        is_kept = gain.is_significant(0) if is_kept is None else is_kept
        return Step(name, compute_score(before), compute_score(after), gain.standard_error, is_kept)


@dataclass
class FittingResult:
    """The outcome of `fit_pack`.

    Attributes:
        documents: The documents that the rules' evidence refers to.
        total: The whole procedure against the pack without its earlier induced files.
        rules: The rules mined from all documents, whether they were kept or not.
        changes: What was, or in a dry run would be, changed in the pack's directory.
        ignores_classifiers: Whether rules were mined without the classifiers, as those had seen the documents.
    """

    documents: Sequence[Document]
    total: Step
    rules: Sequence[InducedRule]
    changes: Changes
    ignores_classifiers: bool
    steps: list[Step] = field(default_factory=list)


def fit_pack(
    pack: Pack,
    documents: Iterable[Document],
    *,
    rules_only: bool = False,
    dry_run: bool = False,
    scheme: str | None = None,
    singletons: bool = False,
    parser: str | None = None,
    seed: int = 0,
    trials: int = DEFAULT_TRIALS,
    with_examples: bool = True,
    credit: str = "",
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> FittingResult:
    """Induce rules for `pack`, and unless `rules_only`, train and tune it. Its files change only at the very end.

    The arguments are the options of `corefsieve induce` and `corefsieve fit`.

    Raises:
        InputError: An option is invalid, or there are too few annotated documents.
        PackError: The pack is a shipped one and this is no dry run, or it has no `induction.yaml`.
    """
    if not dry_run:
        pack.require_user_pack()
    if seed < 0 or trials < 1:
        raise InputError(f"--seed must be >= 0 and --trials >= 1, got {seed} and {trials}")
    validate_executor_options(jobs, scheduler)
    Templates(pack)
    options = BatchOptions(pack.require_scheme(scheme), singletons)
    job_name = "induction" if rules_only else "fitting"
    corpus = prepare_annotated_corpus(pack, documents, parser, job_name, deduplicate=True)
    if not rules_only and len(corpus) < MIN_DOCUMENTS:
        hint = "give more, or split long ones into several documents"
        raise InputError(f"fitting needs at least {MIN_DOCUMENTS} annotated documents, got {len(corpus)}; {hint}")
    corpus = [replace(document, source=None) for document in corpus]
    job = FittingJob(pack, corpus, options, seed, trials, with_examples, credit)
    with (
        nullcontext() if dry_run else lock_pack_directory(pack.directory),
        open_executor(job, jobs or min(os.cpu_count() or 1, FOLD_COUNT + 1), scheduler) as executor,
    ):
        procedure = _Procedure(
            executor, plan_reset(pack, (RULES_FILE,) if rules_only else (RULES_FILE, CLASSIFIERS_FILE))
        )
        result = procedure.induce_rules()
        if not rules_only:
            procedure.train_and_tune(result)
        if not dry_run:
            apply_changes(pack.directory, result.changes)
    return result


class _Procedure:
    """Holds one task for the whole corpus, followed by one for each fold."""

    def __init__(self, executor: Executor[FittingJob], reset: Changes) -> None:
        self._executor, self._job = executor, executor.job
        with open_scratch_pack(self._job.pack, reset) as scratch:
            self._ignores_classifiers = self._job.are_classifiers_fitted_on_corpus(scratch.load_pack())
            reset = scratch.collect_changes()
        genres = [self._job.pack.find_genre(document.genre) for document in self._job.documents]
        folds = np.array(assign_folds(genres, self._job.seed))
        self._tasks = [
            Task((folds != fold).nonzero()[0].tolist(), (folds == fold).nonzero()[0].tolist(), reset)
            for fold in (FOLD_COUNT, *range(FOLD_COUNT))
        ]
        self._initial_counts = self._readable_counts = np.zeros(0)

    def induce_rules(self) -> FittingResult:
        results = self._run_step("inducing rules", FittingJob.induce_rules, self._tasks)
        self._initial_counts = _join_counts(results, "before")
        step = Step.from_counts("induced rules", self._initial_counts, _join_counts(results, "after"))
        if step.is_kept:
            self._keep_changes(results)
        self._readable_counts = _join_counts(results, "after" if step.is_kept else "before")
        documents = self._job.sample_documents(self._tasks[0])
        return FittingResult(
            documents, step, results[0].rules, self._tasks[0].changes, self._ignores_classifiers, [step]
        )

    def train_and_tune(self, result: FittingResult) -> None:
        whole, *folds = self._tasks
        candidates = self._job.list_classifier_templates(whole.changes)
        trained = self._run_step(
            "training on folds", FittingJob.train_models, [task._replace(classifiers=candidates) for task in folds]
        )
        plain = _join_counts(trained, "none")
        result.steps.append(Step.from_counts("training", self._readable_counts, plain, is_kept=True))
        trials = {
            name: Step.from_counts(f"classifier {name}", plain, _join_counts(trained, name)) for name in candidates
        }
        result.steps += trials.values()
        kept = [name for name, step in trials.items() if step.is_kept]
        self._tasks = [task._replace(classifiers=kept) for task in self._tasks]
        self._keep_changes([*self._run_step("training", FittingJob.train_models, self._tasks[:1]), *trained])
        tuned = self._run_step("tuning", FittingJob.tune_settings, self._tasks)
        before, after = _join_counts(tuned, "before"), _join_counts(tuned, "after")
        if kept:
            result.steps.append(Step.from_counts("the kept classifiers together", plain, before, is_kept=True))
        # Tuning keeps only the changes that pass a cross-validation of its own.
        result.steps.append(Step.from_counts("tuning", before, after, is_kept=True))
        result.total, result.changes = (
            Step.from_counts("all steps", self._initial_counts, after, is_kept=True),
            tuned[0].changes,
        )

    def _run_step(
        self, description: str, method: Callable[[FittingJob, Task], StepResult], tasks: list[Task]
    ) -> list[StepResult]:
        results = []
        with create_progress_bar(description, len(tasks), "fold") as progress:
            for result in self._executor.map(method, tasks):
                results.append(result)
                progress.update()
        return results

    def _keep_changes(self, results: list[StepResult]) -> None:
        self._tasks = [task._replace(changes=result.changes) for task, result in zip(self._tasks, results, strict=True)]


def _join_counts(results: list[StepResult], variant: str) -> Array:
    return np.concatenate([result.counts[variant] for result in results if variant in result.counts])
