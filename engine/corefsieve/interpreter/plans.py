"""Cache keys and dependency analysis of expressions, for common subexpression elimination."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from corefsieve.dsl.expressions import (
    Definition,
    Dependencies,
    Expression,
    Kind,
    Table,
    Variable,
    get_definition_bodies,
)

_SPAN_ATTRIBUTES = ("head", "first", "last", "length", "sentence", "label", "source")


class ExpressionKey:
    """An interned key, shared by all expressions that differ only in source location and variable names."""

    __slots__ = ("__weakref__",)


_INTERNED_KEYS: WeakValueDictionary[Hashable, ExpressionKey] = WeakValueDictionary()


@dataclass(slots=True)
class Plan:
    """The properties of an expression that determine how its values are cached."""

    key: ExpressionKey
    variables: tuple[Variable, ...]
    """The free variables, in order of first use."""
    subject: Variable | None
    """The only free variable, if the expression has operands and linking cannot change its values; else None."""
    is_word_level: bool
    """Whether the values depend only on words, and so stay valid for any mention table."""
    is_local: bool
    """Whether the value for a mention is independent of the other mentions."""
    reduces_sets: bool
    """Whether the operator builds sets from its operands and returns a scalar."""
    has_correlated_sets: bool
    """Whether a subexpression that is not a column of one variable has a set as an operand."""
    source_key: ExpressionKey
    """The key of the innermost set if the expression is a filter, and otherwise `key`."""


def get_plan(expression: Expression) -> Plan:
    """Return the plan of `expression`, which is computed on first use and stored in `expression.plan`."""
    if expression.plan is None:
        operand_plans = [get_plan(operand) for operand in expression.operands]
        variables = tuple(expression.variables)
        if len(variables) > 1:
            ordered_variables = dict.fromkeys(variable for operand in operand_plans for variable in operand.variables)
            variables = tuple(variable for variable in ordered_variables if variable in variables)
        key: list[Hashable] = [expression.operator, expression.type.kind.value, expression.type.is_set]
        for operand in operand_plans:
            key += (
                operand.key,
                *[variables.index(variable) if variable in variables else None for variable in operand.variables],
            )
        is_column = len(variables) == 1 and operand_plans and Dependencies.RESULT not in expression.dependencies
        has_word_variable = bool(variables) and variables[0].type.kind is Kind.WORD
        # `overlaps` looks values up in a literal on its right without building it.
        is_lookup = expression.operator == "overlaps" and expression.operands[1].operator == "constant"
        has_set_operand = any(operand.type.is_set for operand in expression.operands[: 1 if is_lookup else None])
        interned_key = _INTERNED_KEYS.setdefault((*key, _get_value_key(expression.value)), ExpressionKey())
        expression.plan = Plan(
            key=interned_key,
            source_key=operand_plans[0].source_key if expression.operator == "filter" else interned_key,
            variables=variables,
            subject=variables[0] if is_column else None,
            is_word_level=has_word_variable and Dependencies.MENTIONS not in expression.dependencies,
            is_local=_is_local(expression, operand_plans),
            reduces_sets=has_set_operand and not expression.type.is_set,
            has_correlated_sets=not is_column
            and (has_set_operand or any(plan.has_correlated_sets for plan in operand_plans)),
        )
    plan: Plan = expression.plan
    return plan


def get_cache_info(definition: Definition) -> tuple[Hashable, bool]:
    """Return the cache key of the column of `definition`, and whether the column depends only on words."""
    if definition.cache_info is None:
        has_word_variable = definition.variable.type.kind is Kind.WORD
        key = _INTERNED_KEYS.setdefault((get_plan(definition.body).key, has_word_variable), ExpressionKey())
        definition.cache_info = key, has_word_variable and Dependencies.MENTIONS not in definition.body.dependencies
    return definition.cache_info


class FilterChain(NamedTuple):
    """A set with the filters that are applied to it."""

    source: Expression
    word_conditions: list[Expression]
    """The conjuncts of the filters' conditions that depend on the member alone."""
    correlated_conditions: list[tuple[Variable, Expression]]
    """The other conjuncts, innermost filter first, each with the variable that is bound to the member."""


def split_filter_chain(expression: Expression) -> FilterChain:
    """Return the innermost set of `expression`, and the conditions of the filters around it."""
    if expression.operator != "filter":
        return FilterChain(expression, [], [])
    collection, condition = expression.operands
    chain = split_filter_chain(collection)
    for conjunct in condition.operands if condition.operator == "and" else (condition,):
        if get_plan(conjunct).subject is expression.value:
            chain.word_conditions.append(conjunct)
        else:
            chain.correlated_conditions.append((expression.value, conjunct))
    return chain


def _get_value_key(value: Any) -> Hashable:
    if isinstance(value, Definition):
        return get_cache_info(value)[0]
    if isinstance(value, tuple):
        return tuple(map(_get_value_key, value))
    key: Hashable = None if isinstance(value, Variable) else value
    return key


def _is_local(expression: Expression, operand_plans: list[Plan]) -> bool:
    if not operand_plans:
        return True
    if expression.type.kind is Kind.MENTION or not all(plan.is_local for plan in operand_plans):
        return False
    value = expression.value
    if expression.operands[0].type.kind is Kind.MENTION and expression.operator not in ("defined", "learned"):
        return expression.operator == "column" and value in _SPAN_ATTRIBUTES
    return all(
        get_plan(body).is_local for body in get_definition_bodies(value.key if isinstance(value, Table) else value)
    )
