"""The tasks of `induce` and `fit`. Each runs on a scratch copy of the pack, so any worker can run it."""

import random
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from corefsieve.analysis.parses import INDUCED_PARSES_FILE
from corefsieve.document import Document
from corefsieve.errors import PackError
from corefsieve.induction.examples import attach_examples
from corefsieve.induction.miner import RuleMiner, StateFactory
from corefsieve.induction.pack_files import Changes, ScratchPack, open_scratch_pack
from corefsieve.induction.rule_file import (
    CLASSIFIERS_FILE,
    RULES_FILE,
    add_header,
    format_rules,
    format_tree,
    merge_trees,
)
from corefsieve.induction.rules import InducedRule
from corefsieve.induction.state import Key, MiningState
from corefsieve.induction.templates import Templates, Tree, to_tree, warn_skipped
from corefsieve.learning.fitting import NoPositiveExamplesError
from corefsieve.learning.training import train_pack
from corefsieve.models.classifier_file import MODELS_PATH, read_models
from corefsieve.models.counts import compute_fingerprint
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.pipeline import BatchOptions, Pipeline
from corefsieve.pipeline.pipeline import compatibility_logger
from corefsieve.tuning.tuner import NothingToTuneError, tune_pack
from corefsieve.utils.arrays import Array
from corefsieve.utils.progress import hide_progress

MAX_MINED_WORDS = 250_000
"""A larger corpus is sampled, as mining holds all candidate pairs in memory."""


class Task(NamedTuple):
    """One step on one fold.

    Attributes:
        training: The indices of the documents to fit on.
        held_out: The indices of the documents to score. Empty for the run whose result is written.
        changes: What the earlier steps of this fold have changed in the pack.
        classifiers: The names of the classifier templates to use.
    """

    training: list[int]
    held_out: list[int]
    changes: Changes
    classifiers: Collection[str] = ()


class StepResult(NamedTuple):
    changes: Changes
    """All changes to the pack so far."""
    counts: dict[str, Array]
    """The CoNLL counts of the held-out documents, by the variant of the pack that was scored."""
    rules: Sequence[InducedRule] = ()


@dataclass
class FittingJob:
    """`documents` are annotated, and have the layers that the pack needs."""

    pack: Pack
    documents: Sequence[Document]
    options: BatchOptions
    seed: int = 0
    trials: int = 0
    with_examples: bool = True
    credit: str = ""

    def induce_rules(self, task: Task) -> StepResult:
        """Mine rules, and score the variants `before` and `after`."""
        with self._open_pack(task) as scratch:
            pack = scratch.load_pack()
            without = ["classifiers"] * self.are_classifiers_fitted_on_corpus(pack)
            counts = {"before": self._count_held_out(pack, task, without)}
            mined, documents = pack.copy_without_classifiers() if without else pack, self.sample_documents(task)
            factory = StateFactory(mined, mined.get_settings(GENERAL_GENRE), documents, self.options)
            rules = RuleMiner(factory).mine_rules()
            parses = ""
            if self.with_examples and not task.held_out:
                parses = attach_examples(factory.build_pack(rules), rules, documents)
            text = add_header(format_rules(rules, factory.templates), "induce")
            changes: Changes = {RULES_FILE: text.encode() if rules else None}
            if parses:
                kept = (scratch.directory / INDUCED_PARSES_FILE).is_file() and pack.layers[-1].induced
                earlier = (scratch.directory / INDUCED_PARSES_FILE).read_bytes() if kept else b""
                changes[INDUCED_PARSES_FILE] = earlier + parses.encode()
            elif not pack.layers[-1].induced:
                changes[INDUCED_PARSES_FILE] = None
            counts["after"] = self._count_held_out(scratch.load_pack(changes), task, without)
            return StepResult(scratch.collect_changes(), counts, rules)

    def train_models(self, task: Task) -> StepResult:
        """Count the tables and fit the classifiers. Scores `after`, `none` and each template's classifier alone."""
        with self._open_pack(task) as scratch:
            names, pack = list(task.classifiers), self._declare_classifiers(scratch, task.classifiers)
            rules = pack.get_rules(GENERAL_GENRE)
            if rules.tables or rules.classifiers:
                documents = [self.documents[index] for index in task.training]
                try:
                    train_pack(pack, documents, self.options.scheme, credit=self.credit)
                except NoPositiveExamplesError:
                    if not names:
                        raise
                    names, pack = [], self._declare_classifiers(scratch, [])
                    train_pack(pack, documents, self.options.scheme, credit=self.credit)
            if not pack.get_rules(GENERAL_GENRE).classifiers:
                # An earlier run may have kept classifiers that this one does not.
                scratch.load_pack({MODELS_PATH: None})
            changes = scratch.collect_changes()
            counts = {"after": self._count_held_out(scratch.load_pack(), task)}
            for name in task.classifiers if task.held_out else ():
                counts[name] = self._count_held_out(self._declare_classifiers(scratch, {name} & {*names}), task)
            counts["none"] = self._count_held_out(self._declare_classifiers(scratch, []), task)
            return StepResult(changes, counts)

    def tune_settings(self, task: Task) -> StepResult:
        """Tune with the classifiers `task.classifiers`, and score the variants `before` and `after`."""
        with self._open_pack(task) as scratch:
            pack = self._declare_classifiers(scratch, task.classifiers)
            counts = {"before": self._count_held_out(pack, task)}
            has_classifiers = bool(pack.get_rules(GENERAL_GENRE).classifiers)
            # The settings without classifiers do not affect the score that a fold reports.
            for classifiers in (False, True) if has_classifiers and not task.held_out else (True,):
                with suppress(NothingToTuneError):
                    tune_pack(
                        scratch.load_pack(),
                        [self.documents[index] for index in task.training],
                        trials=self.trials,
                        seed=self.seed,
                        scheme=self.options.scheme,
                        singletons=self.options.singletons,
                        classifiers=classifiers,
                    )
            counts["after"] = self._count_held_out(scratch.load_pack(), task)
            return StepResult(scratch.collect_changes(), counts)

    def are_classifiers_fitted_on_corpus(self, pack: Pack) -> bool:
        """Whether the pack's classifiers have seen any of the documents, so that their errors there are too few."""
        files = pack.find_inherited_files(MODELS_PATH)
        models, seen = read_models(files[-1], pack) if files else ({}, frozenset())
        return bool(models) and not seen.isdisjoint(map(compute_fingerprint, self.documents))

    def list_classifier_templates(self, changes: Changes) -> list[str]:
        """Return the usable classifier templates. A pack that declares classifiers itself gets none."""
        with open_scratch_pack(self.pack, changes) as scratch:
            pack, names = scratch.load_pack(), []
            for name, _ in (
                () if pack.get_rules(GENERAL_GENRE).classifiers else Templates(pack).root.get_mapping("classifiers")
            ):
                try:
                    self._declare_classifiers(scratch, [name])
                except PackError as error:
                    warn_skipped(name, error.message)
                else:
                    names.append(name)
            return names

    @contextmanager
    def _open_pack(self, task: Task) -> Iterator[ScratchPack]:
        # Tasks run side by side, so threads and progress bars of their own would only interfere.
        with open_scratch_pack(self.pack, task.changes) as scratch, threadpool_limits(1), hide_progress():
            # A scratch pack is scored with subsets of its models, so the others are expected to be unused.
            compatibility_logger.disabled = True
            try:
                yield scratch
            finally:
                compatibility_logger.disabled = False

    def _declare_classifiers(self, scratch: ScratchPack, names: Collection[str]) -> Pack:
        pack = scratch.load_pack({CLASSIFIERS_FILE: None})
        if not names:
            return pack
        templates, tree = Templates(pack), dict[str, object]()
        for name, node in templates.root.get_mapping("classifiers"):
            if name in names:
                tree = merge_trees(tree, self._nest_classifier(to_tree(node)))
        return scratch.load_pack({CLASSIFIERS_FILE: add_header(format_tree(tree, templates), "fit").encode()})

    def _nest_classifier(self, template: Tree) -> Tree:
        """Put each part of a classifier template under the keys that a rule file has for it."""
        parents = {"choose": {"schemes": {self.options.scheme: template}}, "prune": {"mentions": template}}
        return next((parents[key] for key in template if key in parents), template)

    def sample_documents(self, task: Task) -> list[Document]:
        """Return the training documents that rules are mined from."""
        order = random.Random(self.seed).sample(task.training, len(task.training))
        totals = np.cumsum([len(self.documents[index].words) for index in order])
        return [
            self.documents[index] for index in sorted(order[: max(3, int(totals.searchsorted(MAX_MINED_WORDS)) + 1)])
        ]

    def _count_held_out(self, pack: Pack, task: Task, without: Sequence[str] = ()) -> Array:
        """Return the CoNLL counts of the held-out documents, float64 of shape (documents, 3, 4)."""
        counts = np.zeros((len(task.held_out), 3, 4))
        if task.held_out:
            pipeline = Pipeline(pack, scheme=self.options.scheme, singletons=self.options.singletons, without=without)
            for batch in pipeline.create_batches([self.documents[index] for index in task.held_out], max_words=100_000):
                key = Key(batch.evaluator.words, self.options.singletons)
                counts[batch.indices] = MiningState(pack, batch, key).outcome.counts
        return counts
