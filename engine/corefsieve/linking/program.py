"""Compile the sieves' tests to the kernel's instruction table, which is independent of the settings."""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from corefsieve.dsl.entity_tests import (
    Connective,
    CrossEntityTest,
    EntityCount,
    IsFirst,
    IsRelaxed,
    SetTest,
    SizeAtLeast,
    Test,
    ThresholdTest,
)
from corefsieve.dsl.expressions import CANDIDATE, Definition, Expression, Table, Variable
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.linking.kernel import (
    ACCEPT,
    ANAPHOR_SIDE,
    CANDIDATE_SIDE,
    REJECT,
    REPORT_ONLY,
    Comparator,
    Instruction,
    Operation,
)
from corefsieve.linking.ranking import EntityFeature, Source
from corefsieve.models.classifier import Models
from corefsieve.packs.model import Classifier, Constraint, PairRule, Rules, Sieve, TunedSettings
from corefsieve.packs.selection import filter_enabled_rules, select_rules
from corefsieve.utils.arrays import Array

type PoolSource = Definition | Table | Constraint

_OPERATION_BY_RELATION = {
    "exists": Operation.EXISTS,
    "overlaps": Operation.OVERLAPS,
    "subset": Operation.SUBSET,
    "agrees": Operation.AGREES,
}
_SOURCE_BY_QUANTITY = {
    "size": Source.SIZE,
    "count": Source.COUNT,
    "rank": Source.RANK,
    "candidates": Source.CANDIDATES,
    "nearer": Source.NEARER,
}
_COMPARATOR_BY_SYMBOL = {
    "<": Comparator.LESS,
    "<=": Comparator.LESS_OR_EQUAL,
    ">": Comparator.GREATER,
    ">=": Comparator.GREATER_OR_EQUAL,
}


class PoolDefinition(NamedTuple):
    """Where a pool's values come from, and whether its sets are merged with their entities."""

    source: PoolSource
    is_merged: bool


@dataclass
class AssembledTest:
    """A compiled test: its first instruction, and the expressions to precompute for each pair."""

    entry: int = ACCEPT
    bit_conditions: list[Expression] = field(default_factory=list)
    """The condition for each bit of `Pairs.mask`."""
    number_expressions: list[Expression] = field(default_factory=list)
    """The expression for each row of `Pairs.numbers`."""

    def fill_operands(self, evaluator: Evaluator, pairs: Frame, masks: Array, numbers: Array) -> None:
        """Evaluate the expressions on `pairs`, into zeroed slices of `Pairs.mask` and `Pairs.numbers`."""
        for bit, condition in enumerate(self.bit_conditions):
            masks |= evaluator.evaluate_array(condition, pairs).astype(np.int64) << bit
        for row, expression in enumerate(self.number_expressions):
            numbers[row] = evaluator.evaluate_array(expression, pairs)


class Program:
    """The rules that run, compiled for the kernel.

    Args:
        declared: All rules of a genre.
        skipped_sieves: The names of the sieves to omit.
        models: The available classifiers. Rules that need any other classifier are omitted.
        fixed_settings: If given, the program is valid for these settings only, and omits the rules that they disable.

    Attributes:
        rules: The rules that were not omitted.
        draft: The program of the hand-written rules alone, if a classifier's features read their result.
        flags: The paths of the relaxable conditions, in the order of `KernelSettings.relaxed`.
        thresholds: The names of the thresholds, in the order of `KernelSettings.thresholds`.
        pools: The definition of each of the kernel's pools.
        sieves: Each sieve with the compiled test of each of its rules.
        entity_features: `Ranking.entity_features` for each classifier sieve, by name.
        instructions: int64, an `Instruction` per row.
    """

    def __init__(
        self,
        declared: Rules,
        skipped_sieves: Collection[str] = (),
        models: Models | None = None,
        fixed_settings: TunedSettings | None = None,
    ) -> None:
        self.declared_rules, self.models, self._skipped_sieves = declared, models or {}, skipped_sieves
        rules = select_rules(declared, self.models, skipped_sieves)
        self.rules = rules = filter_enabled_rules(rules, fixed_settings) if fixed_settings else rules
        self.draft = (
            Program(declared, skipped_sieves, fixed_settings=declared.default_settings) if rules.reads_draft else None
        )
        self.flags = sorted(rules.relaxable_paths)
        self.thresholds = list(rules.thresholds)
        self._instructions: list[Instruction] = []
        self.pools: list[PoolDefinition] = []
        self.sieves = [(sieve, [self._compile_rule(rule, sieve) for rule in sieve.rules]) for sieve in rules.sieves]
        self.entity_features = {
            sieve.name: self._compile_entity_features(sieve.classifier) for sieve in rules.sieves if sieve.classifier
        }
        self._finalize_instructions()

    def build_for_rules(self, declared: Rules) -> Program:
        """Return a program for `declared`, with this program's models and skipped sieves."""
        return Program(declared, self._skipped_sieves, self.models)

    def build_query_program(self, tests: Sequence[Test | Constraint]) -> tuple[Program, list[AssembledTest]]:
        """Return a program without sieves, and the compiled form of each of `tests` in it.

        The outcome is REPORT_ONLY for a pair that satisfies the test, or that the constraint forbids.
        """
        program, assembled_tests = copy(self), [AssembledTest() for _ in tests]
        program._instructions, program.pools, program.sieves = [], [], []
        for test, assembled in zip(tests, assembled_tests, strict=True):
            if isinstance(test, Constraint):
                assembled.entry = program._compile_constraint(test, REPORT_ONLY, REJECT, assembled)
            else:
                assembled.entry = program._compile_test(test, REPORT_ONLY, REJECT, assembled)
        program._finalize_instructions()
        return program, assembled_tests

    def _finalize_instructions(self) -> None:
        self.instructions = np.array(self._instructions, np.int64).reshape(-1, len(Instruction._fields))

    def _compile_entity_features(self, classifier: Classifier) -> Array:
        rows: list[EntityFeature] = []
        for feature in classifier.columns:
            if isinstance(expression := feature.entity_expression, EntityCount):
                pool = self._register_pool(expression.values, is_merged=True) if expression.values else 0
                source = _SOURCE_BY_QUANTITY[expression.quantity]
                rows.append(EntityFeature(source, operand=pool, side=_encode_side(expression.side)))
            elif expression:
                # `lower_feature` rejects a test that would need a bit of the pair's mask.
                entry = self._compile_test(expression, ACCEPT, REJECT, AssembledTest())
                rows.append(EntityFeature(Source.TEST, operand=entry))
        return np.array(rows, np.int64).reshape(-1, len(EntityFeature._fields))

    def _compile_rule(self, rule: PairRule, sieve: Sieve) -> AssembledTest:
        """Emit the rule's test, followed by the constraints, which a pair within one entity skips."""
        assembled, entry = AssembledTest(), ACCEPT
        for constraint in reversed(self.rules.constraints):
            if constraint.name not in sieve.ignored_constraints:
                entry = self._compile_constraint(constraint, REJECT, entry, assembled)
        entry = self._emit_instruction(Instruction(Operation.SAME_ENTITY, if_true=ACCEPT, if_false=entry))
        assembled.entry = self._compile_test(rule.test, entry, REJECT, assembled)
        return assembled

    def _compile_constraint(
        self, constraint: Constraint, if_forbidden: int, if_allowed: int, assembled: AssembledTest
    ) -> int:
        if constraint.is_link_time:
            return self._compile_test(constraint.rule.test, if_forbidden, if_allowed, assembled)
        # The two mentions of each forbidden pair share a unique value in this pool.
        pool = self._register_pool(constraint, is_merged=True)
        return self._emit_instruction(
            Instruction(
                Operation.OVERLAPS,
                if_true=if_forbidden,
                if_false=if_allowed,
                left=pool,
                left_side=ANAPHOR_SIDE,
                right=pool,
                right_side=CANDIDATE_SIDE,
            )
        )

    def _compile_test(self, test: Test, if_true: int, if_false: int, assembled: AssembledTest) -> int:
        """Emit `test` and return its first instruction. Operands go in reverse, so that jump targets are known."""
        match test:
            case Connective("not", (operand,)):
                return self._compile_test(operand, if_false, if_true, assembled)
            case Connective("and", operands):
                for operand in reversed(operands):
                    if_true = self._compile_test(operand, if_true, if_false, assembled)
                return if_true
            case Connective(_, operands):
                for operand in reversed(operands):
                    if_false = self._compile_test(operand, if_true, if_false, assembled)
                return if_false
            case _:
                return self._emit_instruction(self._compile_leaf(test, if_true, if_false, assembled))

    def _compile_leaf(self, test: Test, if_true: int, if_false: int, assembled: AssembledTest) -> Instruction:
        create_instruction = partial(Instruction, if_true=if_true, if_false=if_false)
        match test:
            case IsRelaxed(path):
                return create_instruction(Operation.IS_RELAXED, left=self.flags.index(path))
            case IsFirst(side):
                return create_instruction(Operation.IS_FIRST, left_side=_encode_side(side))
            case SizeAtLeast(side, size):
                return create_instruction(Operation.SIZE_AT_LEAST, left=size, left_side=_encode_side(side))
            case SetTest(relation, left, right):
                return create_instruction(
                    _OPERATION_BY_RELATION[relation],
                    left=self._register_pool(left.values, is_merged=left.is_pooled),
                    left_side=_encode_side(left.side),
                    right=self._register_pool(right.values, is_merged=right.is_pooled),
                    right_side=_encode_side(right.side),
                )
            case CrossEntityTest(table, symbol, threshold):
                return create_instruction(
                    Operation.ACROSS,
                    left=self._register_pool(table, is_merged=True),
                    right=self.thresholds.index(threshold),
                    comparator=_COMPARATOR_BY_SYMBOL[symbol],
                )
            case ThresholdTest(number, symbol, threshold):
                assembled.number_expressions.append(number)
                return create_instruction(
                    Operation.THRESHOLD,
                    left=len(assembled.number_expressions) - 1,
                    right=self.thresholds.index(threshold),
                    comparator=_COMPARATOR_BY_SYMBOL[symbol],
                )
        assert isinstance(test, Expression)
        assembled.bit_conditions.append(test)
        return create_instruction(Operation.BIT, left=len(assembled.bit_conditions) - 1)

    def _emit_instruction(self, instruction: Instruction) -> int:
        self._instructions.append(instruction)
        return len(self._instructions) - 1

    def _register_pool(self, source: PoolSource, *, is_merged: bool) -> int:
        """Return the index of the pool, and add it if it is new."""
        pool = PoolDefinition(source, is_merged)
        if pool not in self.pools:
            self.pools.append(pool)
        return self.pools.index(pool)


def _encode_side(side: Variable) -> int:
    return CANDIDATE_SIDE if side is CANDIDATE else ANAPHOR_SIDE
