"""Evaluate a test that does not depend on entities once, and compute its result for any settings."""

from functools import reduce

import numpy as np

from corefsieve.dsl.entity_tests import Connective, IsRelaxed, Test, ThresholdTest, iter_leaves
from corefsieve.dsl.expressions import Expression
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.interpreter.functions import compare_values
from corefsieve.packs.model import TunedSettings
from corefsieve.utils.arrays import Array, create_filled_array


class ConditionMask:
    """Caches the values of the expressions in `test` on `frame`."""

    def __init__(self, evaluator: Evaluator, test: Test, frame: Frame) -> None:
        self._test = test
        self._size = frame.size
        expressions = (leaf.number if isinstance(leaf, ThresholdTest) else leaf for leaf in iter_leaves(test))
        self._columns = {
            expression: evaluator.evaluate_array(expression, frame)
            for expression in expressions
            if isinstance(expression, Expression)
        }

    def compute_mask(self, settings: TunedSettings) -> Array:
        """Return whether each row of the frame satisfies the test under `settings`."""
        return self._evaluate_test(self._test, settings)

    def _evaluate_test(self, test: Test, settings: TunedSettings) -> Array:
        match test:
            case Connective("not", (operand,)):
                return ~self._evaluate_test(operand, settings)
            case Connective(operator, operands):
                if not operands:
                    return create_filled_array(self._size, operator == "and", bool)
                masks = [self._evaluate_test(operand, settings) for operand in operands]
                return reduce(np.logical_and if operator == "and" else np.logical_or, masks)
            case IsRelaxed(path):
                return create_filled_array(self._size, path in settings.relaxed, bool)
            case ThresholdTest(number, comparator, threshold):
                threshold_value = np.array(dict(settings.thresholds).get(threshold, np.nan))
                return compare_values(comparator, self._columns[number], threshold_value)
        assert isinstance(test, Expression)
        return self._columns[test]
