"""Type rules: each `build_` function checks its operands and builds one expression, or raises `OperandTypeError`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache, partial, reduce
from itertools import zip_longest
from operator import methodcaller
from typing import Self

from corefsieve.dsl.builtins import FUNCTIONS, FUNCTIONS_WITH_LITERAL_LAST_ARGUMENT
from corefsieve.dsl.expressions import (
    BOOLEAN,
    ENTITY,
    MENTION,
    NONE,
    NUMBER,
    TEXT,
    TEXTS,
    WORD,
    WORDS,
    Definition,
    Dependencies,
    Expression,
    Kind,
    Table,
    Type,
    build_constant,
    build_expression,
    build_negation,
    build_reference,
)
from corefsieve.dsl.facts import FactTable, VectorTable
from corefsieve.dsl.regexes import memoize
from corefsieve.dsl.syntax import RuleError
from corefsieve.errors import format_unknown_name

_STORABLE_KINDS = (Kind.BOOLEAN, Kind.NUMBER, Kind.TEXT, Kind.WORD, Kind.MENTION)


class OperandTypeError(Exception):
    """A type or name error without a position. The compiler converts it to a `RuleError`.

    Attributes:
        unknown_name: The name that failed to resolve, or None for any other error.
    """

    def __init__(self, message: str, *, unknown_name: str | None = None) -> None:
        super().__init__(message)
        self.unknown_name = unknown_name

    @classmethod
    def from_unknown_name(cls, kind: str, name: str, valid_names: Iterable[str]) -> Self:
        """Build the error for a `name` that is not in `valid_names`. `kind` describes it, as in "word list"."""
        return cls(format_unknown_name(kind, name, valid_names), unknown_name=str(name))

    def to_rule_error(self, offset: int) -> RuleError:
        """Convert to a `RuleError` at `offset`, with the same message and `unknown_name`."""
        return RuleError(str(self), offset, unknown_name=self.unknown_name)


def require_type(expression: Expression, *types: Type) -> Expression:
    """Return `expression` if its type is one of `types`, else raise `OperandTypeError`."""
    if expression.type not in types:
        raise OperandTypeError(f"expected {' or '.join(map(str, types))}, found {expression.type}")
    return expression


def require_value(expression: Expression) -> Expression:
    """Return `expression` if it is none or can be stored in a column, else raise `OperandTypeError`."""
    if expression.type.kind not in (*_STORABLE_KINDS, Kind.NONE):
        raise OperandTypeError(f"{expression.type} can't be used as a value; name one of its attributes")
    return expression


def is_label(name: str, labels: frozenset[str]) -> bool:
    """Return whether `name` is in `labels`, or is a subtype `a:b` of a label and no likely typo of a listed subtype."""
    base, colon, subtype = name.partition(":")
    if name in labels or not colon or base not in labels:
        return name in labels
    listed_subtypes = [label.partition(":")[2] for label in labels if label.startswith(f"{base}:")]
    return not get_close_matches(subtype, listed_subtypes, n=1, cutoff=0.7)


def _check_labels(left: Expression, right: Expression) -> None:
    """Check that the bare labels of a constant operand are possible values of the non-constant operand."""
    for literal, operand in ((left, right), (right, left)):
        if literal.operator != "constant" or operand.operator == "constant":
            continue
        for label in sorted(literal.type.labels or ()):
            if operand.type.labels is None:
                raise OperandTypeError(f"'{label}' is not a name that is known here; if it is text, write \"{label}\"")
            if not is_label(label, operand.type.labels):
                raise OperandTypeError.from_unknown_name("value", label, operand.type.labels)


def _infer_common_type(*expressions: Expression) -> Type:
    """Return the type that `expressions` share, ignoring none. Its labels are closed only if all of theirs are."""
    types = [require_value(expression).type for expression in expressions if expression.type != NONE] or [NONE]
    if mismatched := [type for type in types if type != types[0]]:
        raise OperandTypeError(f"{types[0]} and {mismatched[0]} don't go together")
    label_sets = [type.labels for type in types if type.labels is not None]
    return replace(types[0], labels=frozenset().union(*label_sets) if len(label_sets) == len(types) else None)


def _cast_none(expression: Expression, type: Type) -> Expression:
    return build_constant(type) if expression.type == NONE else expression


def build_exists(expression: Expression) -> Expression:
    """Build the condition that `expression` has a value."""
    return build_expression("exists", BOOLEAN, require_value(expression))


def build_comparison(comparator: str, left: Expression, right: Expression) -> Expression:
    """Build `left <comparator> right`. Sets are equal if they are non-empty and have the same members."""
    if comparator == "!=":
        return build_negation(build_comparison("==", left, right))
    if comparator == "==" and NONE in (left.type, right.type):
        return build_negation(build_exists(right if left.type == NONE else left))
    type = _infer_common_type(left, right)
    if comparator != "==" and (type.is_set or type.kind not in (Kind.NUMBER, Kind.WORD, Kind.MENTION)):
        raise OperandTypeError(f"'{comparator}' compares numbers, words or mentions, not {type}")
    if type.is_set:
        return build_expression(
            "and",
            BOOLEAN,
            build_set_relation("overlaps", left, right),
            build_set_relation("subset", left, right),
            build_set_relation("subset", right, left),
        )
    _check_labels(left, right)
    return build_expression("compare", BOOLEAN, left, right, value=comparator)


def build_set_relation(operator: str, left: Expression, right: Expression) -> Expression:
    """Build the relation `overlaps`, `subset` or `agrees`. A scalar operand is treated as a singleton set."""
    require_type(left, TEXT, TEXTS, WORD, WORDS)
    require_type(right, replace(left.type, is_set=True), replace(left.type, is_set=False))
    _check_labels(left, right)
    if right.operator == "constant" and right.type.is_set and _is_lower_case(left):
        right = build_constant(right.type, _to_lower_case(right.value))
    return build_expression(operator, BOOLEAN, left, right)


def _is_lower_case(text: Expression) -> bool:
    """Return whether `text` is statically known to be in lower case."""
    if text.operator == "defined":
        return _is_lower_case(text.value.body)
    if text.operator in ("join", "choice", "union"):
        operands = [
            operand for operand in text.operands if operand.type.kind is Kind.TEXT and operand.operator != "constant"
        ]
        return bool(operands) and all(map(_is_lower_case, operands))
    return text.operator == "lower" or (text.operator == "column" and text.value == "lower")


@lru_cache(maxsize=256)
def _to_lower_case(entries: frozenset[str]) -> frozenset[str]:
    """Lower-case a word list, whose capitalized entries would otherwise never match lower-case text."""
    return frozenset(map(str.lower, entries))


def build_membership(item: Expression, collection: Expression) -> Expression:
    """Build `item in collection`."""
    if item.type.is_set:
        raise OperandTypeError("'in' takes one value on its left; for a set, use 'overlaps' or 'subset of'")
    return build_set_relation("overlaps", item, require_type(collection, TEXTS, WORDS))


def build_set_literal(items: list[Expression]) -> Expression:
    """Build `[items]`, as a constant if every item is constant."""
    type = replace(_infer_common_type(*(require_type(item, TEXT, WORD) for item in items)), is_set=True)
    if all(item.operator == "constant" for item in items):
        labels = frozenset().union(*(item.type.labels or () for item in items))
        return build_constant(replace(type, labels=labels or None), frozenset(item.value for item in items))
    return build_expression("union", type, *items)


def build_arithmetic(operator: str, left: Expression, right: Expression) -> Expression:
    """Build `left <operator> right`. If either operand is a set, `+` is the union."""
    if operator == "+" and (left.type.is_set or right.type.is_set):
        set_operands = (replace(operand, type=replace(operand.type, is_set=True)) for operand in (left, right))
        return build_expression("union", _infer_common_type(*set_operands), left, right)
    return build_expression(
        "arithmetic", NUMBER, require_type(left, NUMBER), require_type(right, NUMBER), value=operator
    )


def build_conditional(condition: Expression, if_true: Expression, if_false: Expression) -> Expression:
    """Build `if_true if condition else if_false`."""
    type = _infer_common_type(if_true, if_false)
    return (
        build_expression("choice", type, condition, _cast_none(if_true, type), _cast_none(if_false, type))
        if type != NONE
        else if_true
    )


def build_fallback(*options: Expression) -> Expression:
    """Build `a otherwise b ...`, which evaluates to the first of `options` that has a value."""
    type = _infer_common_type(*options)
    if type == NONE:
        return options[0]
    operator = "or" if type == BOOLEAN else "otherwise"
    typed_options = [_cast_none(option, type) for option in reversed(options)]
    return reduce(lambda rest, option: build_expression(operator, type, option, rest), typed_options)


def _make_replacer(regex: Expression, replacement: Expression) -> Callable[[str], str]:
    try:
        re.sub(regex.value.pattern, replacement.value, "")
    except (re.error, IndexError) as error:
        raise OperandTypeError(f"bad replacement: {error}") from None
    return memoize(partial(regex.value.sub, replacement.value))


def _make_translator(from_characters: Expression, to_characters: Expression) -> Callable[[str], str]:
    if from_characters.operator != "constant":
        raise OperandTypeError("the characters that translate changes must be text in quotation marks")
    if len(to_characters.value) > len(from_characters.value) or len(set(from_characters.value)) < len(
        from_characters.value
    ):
        raise OperandTypeError(
            "translate takes each character to change once, and at most as many replacements; "
            f"got '{from_characters.value}' and '{to_characters.value}'"
        )
    return methodcaller("translate", dict(zip_longest(map(ord, from_characters.value), to_characters.value)))


_REWRITER_FACTORIES: dict[str, Callable[..., Callable[[str], str]]] = {
    "replace": _make_replacer,
    "translate": _make_translator,
}


def _is_word_list(texts: Expression) -> bool:
    """Return whether `texts` is a non-empty constant set.

    Functions of such a set are folded at compile time, so the result is still looked up, not materialized per row.
    """
    return texts.operator == "constant" and texts.type.is_set and bool(texts.value)


def _build_rewrite(texts: Expression, rewrite: Callable[[str], str], type: Type) -> Expression:
    if _is_word_list(texts):
        return build_constant(type, frozenset(filter(None, map(rewrite, texts.value))))
    return build_expression("rewrite", type, texts, value=rewrite)


def build_function_call(name: str, arguments: list[Expression]) -> Expression:
    """Build a call of the built-in function `name`, with the overload that matches the types of `arguments`."""
    argument_types = tuple(argument.type for argument in arguments)
    result_type = dict(FUNCTIONS[name]).get(argument_types)
    if result_type is None:
        expected = " or ".join(f"({', '.join(map(str, parameters))})" for parameters, _ in FUNCTIONS[name])
        raise OperandTypeError(f"{name} takes {expected}, not ({', '.join(map(str, argument_types))})")
    if name in FUNCTIONS_WITH_LITERAL_LAST_ARGUMENT and arguments[-1].operator != "constant":
        raise OperandTypeError(f"the last argument of {name} must be text in quotation marks")
    if name == "lower" and _is_word_list(arguments[0]):
        return build_constant(result_type, _to_lower_case(arguments[0].value))
    if name in _REWRITER_FACTORIES:
        return _build_rewrite(arguments[0], _REWRITER_FACTORIES[name](*arguments[1:]), result_type)
    if name in ("frequency", "occurrence"):
        if len(arguments[0].variables) != 1:
            raise OperandTypeError(f"{name} counts a value of one word or one mention")
        (variable,) = arguments[0].variables
        definition = Definition(variable, arguments[0])
        return build_expression(
            name, NUMBER, build_reference(variable), value=definition, dependencies=arguments[0].dependencies
        )
    return build_expression(name, result_type, *arguments)


def build_table_lookup(table: Table, arguments: list[Expression]) -> Expression:
    """Build a lookup in a learned `table`: by one mention, or by two mentions or entities if it counts pairs."""
    argument_types = tuple(argument.type for argument in arguments)
    if table.count_unit == "pairs" and argument_types == (ENTITY, ENTITY):
        return build_expression(
            "across",
            NUMBER,
            *(entity.operands[0] for entity in arguments),
            value=table,
            dependencies=Dependencies.ENTITIES,
        )
    if argument_types != (MENTION,) * (2 if table.count_unit == "pairs" else 1):
        raise OperandTypeError(
            f"{table.name} takes {'two mentions or two entities' if table.count_unit == 'pairs' else 'a mention'}"
        )
    type = Type(Kind.TEXT, labels=frozenset(table.labels)) if table.labels else NUMBER
    return build_expression(
        "learned", type, *arguments, value=table, dependencies=Dependencies.TABLES | Dependencies.MENTIONS
    )


def build_fact_lookup(name: str, facts: FactTable | VectorTable, arguments: list[Expression]) -> Expression:
    """Build a lookup of a text in a `FactTable`, or the similarity of two texts in a `VectorTable`."""
    argument_types = tuple(argument.type for argument in arguments)
    if isinstance(facts, FactTable) and argument_types in ((TEXT,), (TEXTS,)):
        return _build_rewrite(arguments[0], facts.get_value, TEXTS if argument_types[0].is_set else TEXT)
    if isinstance(facts, VectorTable) and argument_types == (TEXT, TEXT):
        return build_expression("similarity", NUMBER, *arguments, value=facts)
    raise OperandTypeError(f"{name} takes {'text or a set of texts' if isinstance(facts, FactTable) else 'two texts'}")


def build_entity_attribute(entity: Expression, definition: Definition) -> Expression:
    """Build a mention attribute pooled over `entity`: the union of texts, or whether any mention meets a condition."""
    type = definition.body.type
    if type.kind not in (Kind.TEXT, Kind.BOOLEAN):
        raise OperandTypeError(f"an entity pools text and conditions, not {type}")
    pooled_type = type if type == BOOLEAN else replace(type, is_set=True)
    return build_expression(
        "pooled", pooled_type, entity.operands[0], value=definition, dependencies=Dependencies.ENTITIES
    )
