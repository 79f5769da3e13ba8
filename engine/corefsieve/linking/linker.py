"""Run the sieves: build the kernel's tables from the columns once, then link under any settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from corefsieve.dsl.expressions import MENTION_VARIABLE
from corefsieve.interpreter.evaluator import Evaluator
from corefsieve.linking.condition_mask import ConditionMask
from corefsieve.linking.kernel_tables import KernelTables
from corefsieve.linking.passes import ClassifierPass, PassScores, SievePass
from corefsieve.linking.program import Program
from corefsieve.linking.pruning_classifier import PruningClassifier
from corefsieve.linking.ranking import NO_RANKING
from corefsieve.packs.model import PruningRule, TunedSettings
from corefsieve.utils.arrays import Array


@dataclass(frozen=True)
class Links:
    """The result of a run. `entity` and `pruned` have a row per mention, and the other arrays a row per link."""

    entity: Array
    """int64. The root mention of each mention's entity."""
    pruned: Array
    """bool. The mentions that the settings excluded from linking."""
    anaphor: Array
    candidate: Array
    rule: Array
    """object. The `sieve/rule` path of each link."""
    probability: Array
    """float64. The classifier's probability, or NaN for the link of a hand-written rule."""
    pass_scores: Mapping[str, PassScores]
    """By classifier name."""
    confidence: Array
    """float64. NaN until the links are calibrated."""


class Linker:
    """Holds everything for linking a batch's mentions that is independent of the settings.

    Args:
        evaluator: Bound to the batch's mentions.
        program: The rules to run.
        pruning: Whether to apply the pruning rules that depend on the settings.

    Attributes:
        prunings: Each of those rules with the object that computes its mask.
        passes: The kernel runs, in order.
        classifiers: The pruning classifiers and the classifier passes, by classifier name.
    """

    def __init__(self, evaluator: Evaluator, program: Program, pruning: bool = True) -> None:
        self.evaluator = evaluator
        self._mention_count = evaluator.mentions.size
        self.prunings: list[tuple[PruningRule, ConditionMask | PruningClassifier]] = []
        for rule in program.rules.prunings if pruning else ():
            if rule.tunable_test:
                frame = evaluator.get_full_frame(MENTION_VARIABLE)
                self.prunings.append((rule, ConditionMask(evaluator, rule.tunable_test, frame)))
            elif rule.classifier:
                self.prunings.append((rule, PruningClassifier(evaluator, rule, program.models)))
        self.passes: list[SievePass] = []
        for is_learned, sieves in groupby(program.sieves, lambda sieve_and_tests: bool(sieve_and_tests[0].classifier)):
            if is_learned:
                self.passes += [ClassifierPass(evaluator, program, sieve, tests) for sieve, tests in sieves]
            else:
                self.passes.append(SievePass(evaluator, program, list(sieves)))
        learned_stages: list[PruningClassifier | ClassifierPass] = [
            *(pruner for _, pruner in self.prunings if isinstance(pruner, PruningClassifier)),
            *(sieve_pass for sieve_pass in self.passes if isinstance(sieve_pass, ClassifierPass)),
        ]
        self.classifiers = {stage.classifier.name: stage for stage in learned_stages}
        self.tables = KernelTables(evaluator, program)

    def link_mentions(
        self,
        settings: TunedSettings,
        until: SievePass | None = None,
        exact: bool = False,
        excluded: Array | None = None,
    ) -> Links:
        """Run the passes, starting from singleton entities.

        Args:
            settings: The relaxations and thresholds.
            until: The last pass to run. By default all run.
            exact: Whether to ignore the scores that `freeze_scores` stored.
            excluded: bool, shape (mentions,). Further mentions to prune.
        """
        thresholds, pruned = dict(settings.thresholds), np.zeros(self._mention_count, bool)
        if excluded is not None:
            pruned |= excluded
        for _, pruner in self.prunings:
            pruned |= pruner.compute_mask(settings)
        state, pass_scores = self.tables.build_state(settings, pruned), {}
        anaphors, candidates = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        rule_paths, probabilities = [np.zeros(0, object)], [np.zeros(0)]
        for sieve_pass in self.passes[: self.passes.index(until) + 1] if until else self.passes:
            ranking = NO_RANKING
            if isinstance(sieve_pass, ClassifierPass):
                if not sieve_pass.model:
                    continue
                name = sieve_pass.classifier.name
                ranking = sieve_pass.build_ranking(thresholds.get(name, np.nan), exact)
                pass_scores[name] = PassScores(sieve_pass, ranking.scores, ranking.probabilities, ranking.entity_codes)
            if not len(sieve_pass.rule_indices):
                continue
            linked = state.link_pairs(sieve_pass.pairs, ranking)
            anaphors.append(sieve_pass.pairs.anaphor[linked])
            candidates.append(sieve_pass.pairs.candidate[linked])
            rule_paths.append(sieve_pass.rule_paths[sieve_pass.rule_indices[linked]])
            probabilities.append(ranking.probabilities[linked] if ranking.is_enabled else np.full(len(linked), np.nan))
        return Links(
            entity=state.entities.parent,
            pruned=pruned,
            anaphor=np.concatenate(anaphors),
            candidate=np.concatenate(candidates),
            rule=np.concatenate(rule_paths),
            probability=np.concatenate(probabilities),
            pass_scores=pass_scores,
            confidence=np.full(sum(map(len, anaphors)), np.nan),
        )

    def freeze_scores(self, settings: TunedSettings) -> None:
        """Store the rankers' scores under `settings`. Later runs are faster, but exact only for those settings."""
        if self.classifiers:
            for pass_scores in self.link_mentions(settings, exact=True).pass_scores.values():
                pass_scores.classifier_pass.cached_scores = pass_scores.scores
