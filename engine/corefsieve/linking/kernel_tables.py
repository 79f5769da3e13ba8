"""The kernel's inputs besides the pairs: the mentions' values, the forbidden pairs and the learned tables."""

from typing import NamedTuple

import numpy as np

from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE, Table
from corefsieve.interpreter.evaluator import Evaluator
from corefsieve.interpreter.ragged_arrays import RaggedArray
from corefsieve.linking import kernel
from corefsieve.linking.candidates import find_pairs
from corefsieve.linking.condition_mask import ConditionMask
from corefsieve.linking.program import Program
from corefsieve.packs.model import Constraint, TunedSettings
from corefsieve.utils.arrays import Array


class _ConstraintPairs(NamedTuple):
    """The pairs that a constraint can forbid."""

    pool: int
    mentions: Array
    """int64, (2, pair_count): the anaphors and the candidates."""
    condition: ConditionMask
    """Selects the pairs that are forbidden under given settings."""


class KernelTables:
    """Evaluates the pools of `program` once, and builds a `KernelState` from them for any settings."""

    def __init__(self, evaluator: Evaluator, program: Program) -> None:
        self._program, self._mention_count = program, evaluator.mentions.size
        lookups, views = evaluator.words.lookups, evaluator.words.views[evaluator.mentions.document]
        self._learned_tables = kernel.LearnedTables(codes=lookups.codes, values=lookups.values, views=views)
        self._constraints: dict[Constraint, _ConstraintPairs] = {}
        slots, values = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for pool, (source, _) in enumerate(program.pools):
            if isinstance(source, Constraint):
                pairs = find_pairs(evaluator, source.rule, program.rules.thresholds)
                if pairs.size:
                    self._constraints[source] = _ConstraintPairs(
                        pool=pool,
                        mentions=np.array([pairs.bindings[ANAPHOR], pairs.bindings[CANDIDATE]]),
                        condition=ConditionMask(evaluator, source.rule.test, pairs),
                    )
            else:
                sets = RaggedArray.from_values(
                    evaluator.get_table_keys(source) if isinstance(source, Table) else evaluator.get_column(source)
                )
                slots.append(pool * self._mention_count + sets.rows)
                values.append(sets.members)
        self._slots, self._values = np.concatenate(slots), np.concatenate(values)

    def get_forbidden_pairs(self, constraint: Constraint, settings: TunedSettings) -> Array:
        """Return the anaphors and candidates that `constraint` forbids under `settings`: int64, (2, pair_count)."""
        if (pairs := self._constraints.get(constraint)) is None:
            return np.zeros((2, 0), np.int64)
        forbidden: Array = pairs.mentions[:, pairs.condition.compute_mask(settings)]
        return forbidden

    def build_state(self, settings: TunedSettings, pruned: Array) -> kernel.KernelState:
        """Return a state of singleton entities. `pruned` is a bool mask of the mentions that must not be linked."""
        program, thresholds, slots, values = self._program, dict(settings.thresholds), [self._slots], [self._values]
        for constraint, pairs in self._constraints.items():
            forbidden = self.get_forbidden_pairs(constraint, settings)
            # Both mentions of a forbidden pair get the pair's index as a value.
            slots.append(pairs.pool * self._mention_count + forbidden.ravel())
            values += [np.arange(forbidden.shape[1])] * 2
        return kernel.KernelState(
            program=program.instructions,
            entities=kernel.Entities.create_singletons(
                self._mention_count,
                is_merged=np.array([pool.is_merged for pool in program.pools], bool),
                slots=np.concatenate(slots),
                values=np.concatenate(values),
            ),
            settings=kernel.KernelSettings(
                relaxed=np.array([flag in settings.relaxed for flag in program.flags], bool),
                thresholds=np.array([thresholds.get(name, np.nan) for name in program.thresholds], float),
                pruned=pruned,
            ),
            learned_tables=self._learned_tables,
        )
