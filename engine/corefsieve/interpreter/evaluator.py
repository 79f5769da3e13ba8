"""The evaluator, which walks an expression once and computes its value for every row of a frame."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from corefsieve.dsl.builtins import ATTRIBUTE_DEPENDENCIES
from corefsieve.dsl.expressions import Definition, Dependencies, Expression, Kind, Table, Variable
from corefsieve.interpreter import functions, set_slices
from corefsieve.interpreter.functions import (
    PARAMETERIZED_TABLE_FUNCTIONS,
    PURE_FUNCTIONS,
    TABLE_FUNCTIONS,
    has_value,
    map_elements,
)
from corefsieve.interpreter.mentions import MentionTable
from corefsieve.interpreter.plans import FilterChain, get_cache_info, get_plan, split_filter_chain
from corefsieve.interpreter.quotations import QuotationRules, pair_quotation_marks
from corefsieve.interpreter.ragged_arrays import RaggedArray, Values, concatenate_values
from corefsieve.interpreter.set_slices import FrameTooLargeError, SetSlices
from corefsieve.interpreter.words import WordTable
from corefsieve.utils.arrays import NONE, Array, append_sentinel, create_filled_array

MAX_SMALL_BATCH_WORDS = 1500
"""Up to this word count, call overhead exceeds per-row cost, so each operation runs once on all rows and is cached."""

_WORD, _TEXT, _BOOLEAN, _NUMBER = Kind.WORD, Kind.TEXT, Kind.BOOLEAN, Kind.NUMBER
_SLICED_OPERATORS = ("between", "children")
_NO_ROWS = np.zeros(0, np.int64)
_QUOTATION_ATTRIBUTES, _MENTION_DEPENDENT_ATTRIBUTES = (
    {name for name, dependencies in ATTRIBUTE_DEPENDENCIES.items() if dependencies is required}
    for required in (Dependencies.QUOTATIONS, Dependencies.MENTIONS)
)


@dataclass(slots=True)
class Frame:
    """The rows to evaluate an expression on."""

    bindings: dict[Variable, Array]
    """For each variable, its word or mention index in each row: int64, shape (size,). Never NONE."""
    size: int
    is_full_table: bool = False
    """Whether the only variable is bound to every word or every mention, in order."""
    budgets: Array | None = None
    """Inside a filter whose condition builds sets from outer variables: each row's maximum set size, at least 1."""

    @staticmethod
    def from_rows(variable: Variable, rows: Array) -> Frame:
        """Create a frame that binds `variable` to the word or mention indices `rows`."""
        return Frame({variable: rows}, len(rows))

    def take(self, rows: Array) -> Frame:
        """Return the frame of the given `rows` of this frame."""
        bindings = {variable: column[rows] for variable, column in self.bindings.items()}
        return Frame(bindings, len(rows), budgets=None if self.budgets is None else self.budgets[rows])


class Evaluator:
    """Evaluates expressions over the words and mentions of one batch.

    Results may alias cached columns and must not be mutated. Conditions are bool and numbers float64. Words, mentions
    and texts are int64 indices or vocabulary ids, with NONE for no value. Sets are `RaggedArray`s.

    The cost of a row is bounded by the constants of `set_slices`, whatever the length of its sentence.
    """

    def __init__(self, words: WordTable, quotations: QuotationRules, mentions: MentionTable | None = None) -> None:
        self.words = words
        self._quotations = quotations
        self._mentions = mentions
        self._is_small_batch = words.size <= MAX_SMALL_BATCH_WORDS
        # Columns that depend on mentions are cached on the mention table, so they are discarded with it.
        self._word_cache, self._mention_cache = words.cache, mentions.cache if mentions else {}
        self._full_frames: dict[Variable, Frame] = {}
        self._superset: tuple[Evaluator, Array] | None = None

    @property
    def mentions(self) -> MentionTable:
        """The bound mention table."""
        assert self._mentions is not None, "no mentions are bound; the compiler must reject rules that need them"
        return self._mentions

    def bind_mentions(self, mentions: MentionTable) -> Evaluator:
        """Return an evaluator for `mentions` over the same words, which shares the word-level cache."""
        return Evaluator(self.words, self._quotations, mentions)

    def bind_mention_subset(self, mentions: MentionTable) -> Evaluator:
        """Like `bind_mentions`, but reuse mention-local columns when `mentions` is a subset of the bound mentions."""
        if mentions is self.mentions or (
            mentions.size == self.mentions.size and self.mentions.find_subset_rows(mentions) is not None
        ):
            return self
        subset, superset = self.bind_mentions(mentions), self._superset[0] if self._superset else self
        if (rows := superset.mentions.find_subset_rows(mentions)) is not None:
            subset._superset = superset, rows
        return subset

    def clear_cache(self) -> None:
        """Free the cached columns. They are recomputed on demand."""
        self._word_cache.clear()
        self._mention_cache.clear()
        if self._superset:
            self._superset[0].clear_cache()

    def get_full_frame(self, variable: Variable) -> Frame:
        """Return the frame that binds `variable` to every word or every mention."""
        if (frame := self._full_frames.get(variable)) is None:
            rows = self._get_table(variable.type.kind).rows
            frame = self._full_frames[variable] = Frame({variable: rows}, len(rows), is_full_table=True)
        return frame

    def evaluate_expression(self, expression: Expression, frame: Frame) -> Values:
        """Return the value of `expression` for each of the `frame.size` rows of `frame`.

        For a set on an unbounded number of rows, call `evaluate_sets`, which handles `FrameTooLargeError`.
        """
        plan = expression.plan or get_plan(expression)
        if (subject := plan.subject) is None or (frame.budgets is not None and expression.type.is_set):
            if plan.reduces_sets:
                return self._evaluate_in_chunks(_OPERATORS[expression.operator], expression, frame)
            return _OPERATORS[expression.operator](self, expression, frame)
        cache = self._word_cache if plan.is_word_level else self._mention_cache
        if (column := cache.get(plan.key)) is None:
            uses_superset = self._superset and plan.is_local and not plan.is_word_level
            evaluate = Evaluator._evaluate_in_superset if uses_superset else _OPERATORS[expression.operator]
            full_frame = frame if frame.is_full_table else self.get_full_frame(subject)
            # With large frames, the cache prevents each chunk of an enclosing filter from repeating a reduction.
            is_cached = self._is_small_batch or (plan.reduces_sets and self.words.has_large_frames)
            # In a large frame of pairs, evaluate a single-variable expression once per mention and gather.
            if not is_cached and frame.size <= 2 * full_frame.size:
                if not plan.reduces_sets:
                    return evaluate(self, expression, frame)
                # The value must equal the cached column's, so the budgets of an enclosing filter do not apply.
                return self._evaluate_in_chunks(
                    evaluate, expression, Frame(frame.bindings, frame.size, frame.is_full_table)
                )
            if plan.reduces_sets or expression.type.is_set:
                column = self._evaluate_in_chunks(evaluate, expression, full_frame)
            else:
                column = evaluate(self, expression, full_frame)
            if is_cached:
                cache[plan.key] = column
        if frame.is_full_table:
            return column
        if isinstance(column, RaggedArray):
            return self._take_sets(column, frame.bindings[subject], frame)
        return column[frame.bindings[subject]]

    if TYPE_CHECKING:

        def evaluate_array(self, expression: Expression, frame: Frame) -> Array:
            """Like `evaluate_expression`, for an expression that is not a set."""
    else:
        evaluate_array = evaluate_expression  # An alias, because a wrapper would add a call per node.

    def evaluate_sets(self, expression: Expression, frame: Frame) -> RaggedArray:
        """Like `evaluate_expression`, with scalars converted to singleton or empty sets."""
        return RaggedArray.from_values(self._evaluate_in_chunks(Evaluator.evaluate_expression, expression, frame))

    def select_rows(self, conditions: Iterable[Expression], frame: Frame) -> Array:
        """Return the ascending indices of the rows of `frame` that satisfy all `conditions`."""
        return self._evaluate_short_circuit(False, conditions, frame).nonzero()[0]

    def get_column(self, definition: Definition) -> Values:
        """Return the cached value of `definition` for every word or mention, followed by the sentinel row."""
        key, is_word_level = definition.cache_info or get_cache_info(definition)
        cache = self._word_cache if is_word_level else self._mention_cache
        if (column := cache.get(key)) is None:
            frame = self.get_full_frame(definition.variable)
            evaluate = self.evaluate_sets if definition.body.type.is_set else self.evaluate_expression
            values = evaluate(definition.body, frame)
            column = (
                RaggedArray(values.rows, values.members, values.size + 1)
                if isinstance(values, RaggedArray)
                else append_sentinel(values)
            )
            cache[key] = column
        return column

    def get_table_keys(self, table: Table) -> Array:
        """Return each mention's key id in the learned `table`, or NONE if absent: int64, shape (mention_count + 1,)."""
        key_ids = self.words.lookups.keys.get(table.name)
        if not key_ids:
            return np.full(self.mentions.size + 1, NONE)
        if table not in self.mentions.cache:
            texts = self._get_array_column(table.key)
            self.mentions.cache[table] = self.words.vocabulary.look_up_ids(texts, key_ids, NONE)
        keys = self.mentions.cache[table]
        assert not isinstance(keys, RaggedArray)
        return keys

    def _get_array_column(self, definition: Definition) -> Array:
        column = self.get_column(definition)
        assert not isinstance(column, RaggedArray)
        return column

    def _get_table(self, kind: Kind) -> WordTable | MentionTable:
        return self.words if kind is _WORD else self.mentions

    def _get_derived_column(self, name: str, source: Definition, derive: Callable[[Array], Array]) -> Values:
        """Return `derive` applied to the column of `source`, cached under `name`."""
        key, is_word_level = get_cache_info(source)
        cache = self._word_cache if is_word_level else self._mention_cache
        if (name, key) not in cache:
            cache[name, key] = derive(self._get_array_column(source))
        return cache[name, key]

    def _evaluate_in_chunks(self, evaluate: _Operator, expression: Expression, frame: Frame) -> Values:
        """Call `evaluate` on `frame`, or on chunks of it if the sets that it builds have too many members."""
        try:
            return evaluate(self, expression, frame)
        except FrameTooLargeError as error:
            chunk_count = min(frame.size, error.member_count // set_slices.MAX_CHUNK_MEMBERS + 1)
        self.words.has_large_frames = True
        chunks = np.array_split(np.arange(frame.size), chunk_count)
        return concatenate_values([self._evaluate_in_chunks(evaluate, expression, frame.take(rows)) for rows in chunks])

    def _take_sets(self, column: RaggedArray, rows: Array, frame: Frame) -> RaggedArray:
        """Return `column[rows]`, within the size limits of `frame`."""
        if not len(column.members):
            return RaggedArray(_NO_ROWS, _NO_ROWS, len(rows))
        return SetSlices.from_rows(column, rows).materialize_sets(frame.budgets)[0]

    def _evaluate_in_superset(self, expression: Expression, frame: Frame) -> Values:
        assert self._superset
        (superset, superset_rows), (variable,) = self._superset, expression.variables
        return superset.evaluate_expression(
            expression, Frame({variable: superset_rows[frame.bindings[variable]]}, frame.size)
        )

    def _gather_column(self, column: Values, expression: Expression, frame: Frame) -> Values:
        """Index `column`, which ends in a sentinel row, by the values of the first operand of `expression`."""
        owner = expression.operands[0]
        if frame.is_full_table and owner.operator == "variable":
            return (
                RaggedArray(column.rows, column.members, frame.size) if isinstance(column, RaggedArray) else column[:-1]
            )
        owners = self.evaluate_expression(owner, frame)
        if isinstance(owners, RaggedArray):
            assert not isinstance(column, RaggedArray)
            return owners.replace_members(column[owners.members])
        if isinstance(column, RaggedArray):
            return self._take_sets(column, owners, frame)
        return column[owners] if self._is_small_batch else column.take(owners)

    # One method for each operator that does more than combine its operands' values.

    def _evaluate_function(self, expression: Expression, frame: Frame) -> Values:
        operator = expression.operator
        operands = [self.evaluate_expression(operand, frame) for operand in expression.operands]
        if operator in PURE_FUNCTIONS:
            return PURE_FUNCTIONS[operator](*operands)
        if operator in TABLE_FUNCTIONS:
            return TABLE_FUNCTIONS[operator](self.words, *operands)
        assert not isinstance(operands[0], RaggedArray)
        return PARAMETERIZED_TABLE_FUNCTIONS[operator](self.words, expression.value, operands[0])

    def _evaluate_variable(self, expression: Expression, frame: Frame) -> Values:
        return frame.bindings[expression.value]

    def _evaluate_constant(self, expression: Expression, frame: Frame) -> Values:
        value, kind = expression.value, expression.type.kind
        if expression.type.is_set:
            if not value:
                return RaggedArray(_NO_ROWS, _NO_ROWS, frame.size)
            members = self.words.vocabulary.encode(sorted(filter(None, value)))
            set_slices.require_single_chunk(frame.size, frame.size * len(members))
            return RaggedArray(np.arange(frame.size).repeat(len(members)), np.tile(members, frame.size), frame.size)
        if kind is _BOOLEAN or kind is _NUMBER:
            return create_filled_array(frame.size, value or 0, bool if kind is _BOOLEAN else float)
        return create_filled_array(frame.size, self.words.vocabulary[value] if value else NONE)

    def _evaluate_column(self, expression: Expression, frame: Frame) -> Values:
        name = expression.value
        if name in _QUOTATION_ATTRIBUTES and name not in self.words.columns:
            rules = self._quotations
            may_open, may_close = (
                self._get_array_column(rules.open_condition),
                self._get_array_column(rules.close_condition),
            )
            self.words.columns |= pair_quotation_marks(self.words, rules, may_open, may_close)
        table = (
            self.words
            if expression.operands[0].type.kind is _WORD and name not in _MENTION_DEPENDENT_ATTRIBUTES
            else self.mentions
        )
        return self._gather_column(table.get_column(name), expression, frame)

    def _evaluate_defined(self, expression: Expression, frame: Frame) -> Values:
        definition = expression.value
        if self._is_small_batch and frame.is_full_table and expression.operands[0].operator == "variable":
            return self.evaluate_expression(definition.body, self.get_full_frame(definition.variable))
        return self._gather_column(self.get_column(definition), expression, frame)

    def _evaluate_split(self, expression: Expression, frame: Frame) -> Values:
        slices = functions.split_texts(self.words, self.evaluate_array(expression.operands[0], frame))
        return slices.materialize_sets(frame.budgets)[0]

    def _evaluate_scan(self, expression: Expression, frame: Frame) -> Values:
        name, condition = expression.value
        scan = partial(_SCANS[name], self.words)
        return self._gather_column(self._get_derived_column(name, condition, scan), expression, frame)

    def _evaluate_learned(self, expression: Expression, frame: Frame) -> Values:
        table, mentions = expression.value, [self.evaluate_array(operand, frame) for operand in expression.operands]
        keys, views = self.get_table_keys(table), self.words.views[self.mentions.document[mentions[0]]]
        values = self.words.lookups.find_values(views, keys[mentions[0]], keys[mentions[-1]])
        if not table.labels:
            return values
        labels: Array = append_sentinel(self.words.vocabulary.encode(table.labels))[np.fmax(values, NONE).astype(int)]
        return labels

    def _evaluate_frequency(self, expression: Expression, frame: Frame) -> Values:
        name, definition = expression.operator, expression.value
        count = partial(
            functions.count_occurrences, name == "occurrence", self._get_table(definition.variable.type.kind).document
        )
        return self._gather_column(self._get_derived_column(name, definition, count), expression, frame)

    def _evaluate_similarity(self, expression: Expression, frame: Frame) -> Values:
        left, right = (self.evaluate_array(operand, frame) for operand in expression.operands)
        return functions.compute_similarity(self.words, expression.value, left, right)

    def _evaluate_slices(self, chain: FilterChain, frame: Frame) -> SetSlices:
        """Return the whole sets of `chain.source`, a `between` or `children`, filtered by `chain.word_conditions`."""
        operands = [self.evaluate_array(operand, frame) for operand in chain.source.operands]
        slices = (
            SetSlices.from_word_ranges(self.words.rows, *operands)
            if chain.source.operator == "between"
            else SetSlices.from_rows(self.words.forest.children, *operands)
        )
        for condition in chain.word_conditions:
            plan = get_plan(condition)
            cache = self._word_cache if plan.is_word_level else self._mention_cache
            mask = cache[plan.key] = self.evaluate_array(condition, self.get_full_frame(plan.variables[0]))
            slices = slices.filter_members(mask[slices.members])
        return slices

    def _evaluate_sliced_words(self, expression: Expression, frame: Frame) -> Values:
        words, is_truncated = self._evaluate_slices(FilterChain(expression, [], []), frame).materialize_sets(
            frame.budgets
        )
        if is_truncated:
            self.words.truncated_sets.add(get_plan(expression).key)
        return words

    def _evaluate_aggregate(self, expression: Expression, frame: Frame) -> Values:
        """Evaluate `count`, `exists`, `first` or `last`, over the whole set unless a filter uses outer variables."""
        operand, truncated_sets = expression.operands[0], self.words.truncated_sets
        source_key = get_plan(operand).source_key
        if source_key not in truncated_sets:
            values = self.evaluate_expression(operand, frame)
            if source_key not in truncated_sets:
                return PURE_FUNCTIONS[expression.operator](values)
        if (chain := split_filter_chain(operand)).correlated_conditions:
            return self._evaluate_function(expression, frame)
        return self._evaluate_slices(chain, frame).compute_aggregate(expression.operator)

    def _evaluate_filter(self, expression: Expression, frame: Frame) -> Values:
        collection, condition = expression.operands
        source_key, truncated_sets = get_plan(expression).source_key, self.words.truncated_sets
        # The budgets of a correlated condition depend on the member count, so it must take one path in every batch.
        if source_key not in truncated_sets and not get_plan(condition).has_correlated_sets:
            words = RaggedArray.from_values(self.evaluate_expression(collection, frame))
            if source_key not in truncated_sets:
                return self._filter_words(words, expression.value, condition, frame)
        chain = split_filter_chain(expression)
        if chain.source.operator not in _SLICED_OPERATORS:
            words = RaggedArray.from_values(self.evaluate_expression(collection, frame))
            return self._filter_words(words, expression.value, condition, frame)
        # Apply the conditions on the member alone before truncation, so that it discards as few matches as possible.
        words, _ = self._evaluate_slices(chain, frame).materialize_sets(frame.budgets)
        for variable, conjunct in chain.correlated_conditions:
            words = self._filter_words(words, variable, conjunct, frame)
        return words

    def _filter_words(self, words: RaggedArray, member: Variable, condition: Expression, frame: Frame) -> RaggedArray:
        """Keep the `words` that satisfy `condition` when bound to `member`. A row's members share its budget."""
        if not len(words.members):
            return words
        bindings = {
            variable: words.members if variable is member else frame.bindings[variable][words.rows]
            for variable in condition.variables
        }
        member_frame = Frame(bindings, len(words.members))
        if get_plan(condition).has_correlated_sets:
            budgets = set_slices.MAX_NESTED_MEMBERS if frame.budgets is None else frame.budgets[words.rows]
            member_frame.budgets = np.maximum(budgets // words.counts[words.rows], 1)
        return words.filter_members(self.evaluate_array(condition, member_frame))

    def _evaluate_not(self, expression: Expression, frame: Frame) -> Values:
        return ~self.evaluate_array(expression.operands[0], frame)

    def _evaluate_and(self, expression: Expression, frame: Frame) -> Values:
        return self._evaluate_short_circuit(False, expression.operands, frame)

    def _evaluate_or(self, expression: Expression, frame: Frame) -> Values:
        return self._evaluate_short_circuit(True, expression.operands, frame)

    def _evaluate_short_circuit(self, is_disjunction: bool, conditions: Iterable[Expression], frame: Frame) -> Array:
        """Combine `conditions` with `or` or `and`, skipping decided rows when that is cheaper than evaluating all."""
        result, size = None, frame.size
        for condition in conditions:
            if result is None:
                result = self.evaluate_array(condition, frame)
                continue
            # Stop if no row is undecided. On short arrays, a byte search is faster than `any` or `all`.
            if (not is_disjunction) not in result.tobytes():
                break
            if self._is_small_batch or 2 * len(rows := (~result if is_disjunction else result).nonzero()[0]) > size:
                result = (
                    result | self.evaluate_array(condition, frame)
                    if is_disjunction
                    else result & self.evaluate_array(condition, frame)
                )
            else:
                result = result.copy()
                result[rows] = self.evaluate_array(condition, frame.take(rows))
        return create_filled_array(size, not is_disjunction, bool) if result is None else result

    def _evaluate_choice(self, expression: Expression, frame: Frame) -> Values:
        condition, if_true, if_false = expression.operands
        mask = self.evaluate_array(condition, frame)
        if 0 not in mask.tobytes():
            return self.evaluate_expression(if_true, frame)
        return self._replace_masked_rows(self.evaluate_expression(if_false, frame), mask, if_true, frame)

    def _evaluate_otherwise(self, expression: Expression, frame: Frame) -> Values:
        preferred, fallback = expression.operands
        if self._is_small_batch and preferred.operator == "choice":
            condition, _, if_false = preferred.operands
            # In a small batch, most cases of an attribute match no row.
            if (
                if_false.operator == "constant"
                and not if_false.value
                and 1 not in self.evaluate_array(condition, frame).tobytes()
            ):
                return self.evaluate_expression(fallback, frame)
        values = self.evaluate_expression(preferred, frame)
        return self._replace_masked_rows(values, ~has_value(values), fallback, frame)

    def _replace_masked_rows(self, base: Values, mask: Array, expression: Expression, frame: Frame) -> Values:
        """Return `base` with the rows in `mask` replaced by the values of `expression`, without mutating `base`."""
        rows = mask.nonzero()[0]
        if not len(rows):
            return base
        if len(rows) == frame.size:
            return self.evaluate_expression(expression, frame)
        replacements = (
            self.evaluate_expression(expression, frame)[rows]
            if self._is_small_batch
            else self.evaluate_expression(expression, frame.take(rows))
        )
        if isinstance(base, RaggedArray):
            assert isinstance(replacements, RaggedArray)
            return functions.compute_union(
                base.filter_members(~mask[base.rows]),
                RaggedArray(rows[replacements.rows], replacements.members, frame.size),
            )
        result = base.copy()
        result[rows] = replacements
        return result

    def _evaluate_compare(self, expression: Expression, frame: Frame) -> Values:
        left, right = expression.operands
        values = self.evaluate_array(left, frame)
        if right.operator != "constant" or not right.value:
            return functions.compare_values(expression.value, values, self.evaluate_array(right, frame))
        if right.type.kind is not _TEXT:
            return functions.apply_binary_operator(expression.value, values, right.value)
        text_id = self.words.vocabulary.get(right.value)
        is_equal: Array = np.zeros(frame.size, bool) if text_id is None else values == text_id
        return is_equal

    def _evaluate_arithmetic(self, expression: Expression, frame: Frame) -> Values:
        return functions.apply_binary_operator(
            expression.value, *(self.evaluate_array(operand, frame) for operand in expression.operands)
        )

    def _evaluate_overlaps(self, expression: Expression, frame: Frame) -> Values:
        """Evaluate `overlaps`, and also `subset` with a set on the left."""
        left, right = expression.operands
        if right.operator != "constant" or not right.type.is_set:
            return self._evaluate_function(expression, frame)
        # Look values up in the word list instead of materializing it for each row.
        values = self.evaluate_expression(left, frame)
        if not isinstance(values, RaggedArray):
            return self.words.vocabulary.is_in_set(values, right.value)
        is_listed = self.words.vocabulary.is_in_set(values.members, right.value)
        return (
            values.mark_rows_containing(is_listed)
            if expression.operator == "overlaps"
            else ~values.mark_rows_containing(~is_listed)
        )

    def _evaluate_subset(self, expression: Expression, frame: Frame) -> Values:
        return (self._evaluate_overlaps if expression.operands[0].type.is_set else self._evaluate_function)(
            expression, frame
        )

    def _evaluate_join(self, expression: Expression, frame: Frame) -> Values:
        texts, separator = expression.operands
        sets = RaggedArray.from_values(self.evaluate_expression(texts, frame))
        return functions.join_texts(self.words, sets, separator.value)

    def _evaluate_rewrite(self, expression: Expression, frame: Frame) -> Values:
        texts = self.evaluate_expression(expression.operands[0], frame)
        return map_elements(texts, lambda members: self.words.vocabulary.rewrite_texts(members, expression.value))


type _Operator = Callable[[Evaluator, Expression, Frame], Values]

_OPERATORS: dict[str, _Operator] = {
    **dict.fromkeys([*PURE_FUNCTIONS, *TABLE_FUNCTIONS, *PARAMETERIZED_TABLE_FUNCTIONS], Evaluator._evaluate_function),
    "variable": Evaluator._evaluate_variable,
    "constant": Evaluator._evaluate_constant,
    "column": Evaluator._evaluate_column,
    "defined": Evaluator._evaluate_defined,
    **dict.fromkeys(_SLICED_OPERATORS, Evaluator._evaluate_sliced_words),
    **dict.fromkeys(("count", "exists", "first", "last"), Evaluator._evaluate_aggregate),
    "split": Evaluator._evaluate_split,
    "scan": Evaluator._evaluate_scan,
    "learned": Evaluator._evaluate_learned,
    "frequency": Evaluator._evaluate_frequency,
    "similarity": Evaluator._evaluate_similarity,
    "filter": Evaluator._evaluate_filter,
    "not": Evaluator._evaluate_not,
    "and": Evaluator._evaluate_and,
    "or": Evaluator._evaluate_or,
    "choice": Evaluator._evaluate_choice,
    "otherwise": Evaluator._evaluate_otherwise,
    "compare": Evaluator._evaluate_compare,
    "arithmetic": Evaluator._evaluate_arithmetic,
    "overlaps": Evaluator._evaluate_overlaps,
    "subset": Evaluator._evaluate_subset,
    "join": Evaluator._evaluate_join,
    "rewrite": Evaluator._evaluate_rewrite,
    "occurrence": Evaluator._evaluate_frequency,
}
"""The method that evaluates each `Expression.operator`."""

_SCANS: dict[str, Callable[[WordTable, Array], Array]] = {
    "previous": WordTable.find_previous,
    "next": WordTable.find_next,
    "child": lambda words, mask: words.forest.find_first_child(mask),
    "ancestor": lambda words, mask: words.forest.find_ancestor(mask),
    "leftmost": lambda words, mask: words.forest.find_leftmost(mask),
    "rightmost": lambda words, mask: words.forest.find_rightmost(mask),
}
"""For each selector: given a boolean mask over words, the nearest matching word from each word."""
