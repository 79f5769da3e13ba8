"""Evaluate and format the terms of a condition (its attributes and calls) for one word, mention or pair."""

import re
from collections.abc import Callable, Iterator

import numpy as np
from lark import Token

from corefsieve.dsl.expressions import Dependencies, Expression, Kind, Variable
from corefsieve.dsl.syntax import SyntaxTree, get_offset, get_subtrees, get_token, parse_source
from corefsieve.errors import PackError
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.interpreter.ragged_arrays import RaggedArray
from corefsieve.packs.model import TunedSettings
from corefsieve.packs.namespace import Namespace
from corefsieve.packs.nodes import ScalarNode
from corefsieve.utils.arrays import NONE, Array

_ALL_DEPENDENCIES = ~Dependencies.NONE
_MAX_SET_MEMBERS = 12
# Strings and regular expressions are matched whole, so that the brackets inside them are not counted.
_BRACKET_OR_LITERAL_PATTERN = re.compile(r"\"[^\"]*\"|'[^']*'|/(?:\\.|[^/\\])+/|[][()]")


class ValueFormatter:
    """Formats the values of expressions for one binding of their variables.

    Args:
        evaluator: Evaluates the expressions.
        namespace: The attributes and predicates that terms are compiled against.
        settings: The threshold values.
        bindings: The word or mention index of each variable.
        get_entities: Returns each mention's entity id, shape (mention_count,), at the time that the rule was
            evaluated. Without it, terms that depend on entities have no value.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        namespace: Namespace,
        settings: TunedSettings,
        bindings: dict[Variable, int],
        get_entities: Callable[[], Array] | None = None,
    ) -> None:
        self._evaluator, self._namespace = evaluator, namespace
        self._bindings, self._get_entities = bindings, get_entities
        self._thresholds = dict(settings.thresholds)
        self._frame = Frame({variable: np.array([index]) for variable, index in bindings.items()}, 1)

    def format_term_values(self, condition: ScalarNode, expand_predicates: bool) -> dict[str, str]:
        """Map the source text of each term in `condition` to its formatted value.

        If `expand_predicates`, the terms in the bodies of boolean predicates are included. A predicate whose own value
        cannot be formatted is always expanded.
        """
        values = {}
        for term, predicate_body in self._iter_terms(condition.value, parse_source(condition.value)):
            try:
                expression = self._namespace.compile_expression(
                    ScalarNode(condition.location, term), list(self._bindings), _ALL_DEPENDENCIES
                )
            except PackError:
                continue  # The term is not a value by itself, such as an entity or a tag.
            if expression.operator == "constant":
                continue
            if (value := self.format_value(expression)) is not None:
                values[" ".join(term.split())] = value
            if predicate_body and expression.type.kind is Kind.BOOLEAN and (expand_predicates or value is None):
                body_node = ScalarNode(condition.location, predicate_body)
                values |= self.format_term_values(body_node, expand_predicates=False)
        return values

    def _iter_terms(self, text: str, tree: SyntaxTree) -> Iterator[tuple[str, str | None]]:
        """Yield each term's source text and, if it calls a predicate on names or attributes, the expanded body."""
        if tree.data == "call":
            name, arguments = str(get_token(tree)), get_subtrees(get_subtrees(tree)[0])
            is_expandable = name in self._namespace.get_predicate_names() and all(
                argument.data in ("name", "attribute") for argument in arguments
            )
            argument_texts = [_get_source_text(text, argument) for argument in arguments]
            body = self._namespace.expand_predicate(name, argument_texts) if is_expandable else None
            yield _get_source_text(text, tree), body
        if tree.data in ("attribute", "has", "has_no", "name"):
            if tree.data != "name" or get_token(tree) not in ("anaphor", "candidate", "mention"):
                yield _get_source_text(text, tree), None
        else:
            for subtree in get_subtrees(tree)[: 1 if tree.data in ("is_tagged", "is_not_tagged") else None]:
                yield from self._iter_terms(text, subtree)

    def format_value(self, expression: Expression) -> str | None:
        """Return the formatted value of `expression`, or None if it cannot be evaluated outside the kernel."""
        if expression.operator == "threshold":
            return format_number(self._thresholds[expression.value]) if expression.value in self._thresholds else "off"
        if Dependencies.ENTITIES in expression.dependencies:
            return self._format_entity_value(expression)
        if Dependencies.THRESHOLDS in expression.dependencies:
            return None
        values = self._evaluator.evaluate_expression(expression, self._frame)
        if isinstance(values, RaggedArray):
            return self._format_set(expression.type.kind, values.members)
        return self._format_scalar(expression.type.kind, values[0])

    def _format_entity_value(self, expression: Expression) -> str | None:
        if not self._get_entities or any(operand.operator != "variable" for operand in expression.operands):
            return None
        evaluator, entity_ids = self._evaluator, self._get_entities()
        mentions = [self._bindings[operand.value] for operand in expression.operands]
        entity_members = [(entity_ids == entity_ids[mention]).nonzero()[0] for mention in mentions]
        match expression.operator:
            case "size":
                return str(len(entity_members[0]))
            case "column":
                is_first_mention = entity_members[0][0] == mentions[0]
                return self._format_scalar(Kind.BOOLEAN, is_first_mention)
            case "pooled" if expression.type.kind is Kind.BOOLEAN:
                flags = np.asarray(evaluator.get_column(expression.value))[entity_members[0]]
                return self._format_scalar(Kind.BOOLEAN, bool(flags.any()))
            case "pooled":
                value_sets = RaggedArray.from_values(evaluator.get_column(expression.value))[entity_members[0]]
                return self._format_set(Kind.TEXT, value_sets.members)
            case "across":
                table_keys = evaluator.get_table_keys(expression.value)
                first_keys, second_keys = np.meshgrid(*(np.unique(table_keys[members]) for members in entity_members))
                view = evaluator.words.views[evaluator.mentions.document[mentions[0]]]
                table_values = evaluator.words.lookups.find_values(view, first_keys, second_keys)
                return self._format_set(Kind.NUMBER, np.sort(table_values[~np.isnan(table_values)]))
        return None

    def _format_set(self, kind: Kind, members: Array) -> str:
        items = [self._format_scalar(kind, member) for member in dict.fromkeys(members.tolist())]
        return f"[{', '.join(items[:_MAX_SET_MEMBERS])}{', …' * (len(items) > _MAX_SET_MEMBERS)}]" if items else "none"

    def _format_scalar(self, kind: Kind, value: float) -> str:
        words = self._evaluator.words
        if kind is Kind.BOOLEAN:
            return "true" if value else "false"
        if kind is Kind.NUMBER:
            return format_number(value)
        if value == NONE:
            return "none"
        if kind is Kind.TEXT:
            return words.vocabulary.strings[int(value)]
        if kind is Kind.MENTION:
            spans = self._evaluator.mentions.spans
            forms = words.get_column("form")[spans.first[int(value)] : spans.last[int(value)] + 1]
            return f"“{' '.join(self._format_scalar(Kind.TEXT, form) for form in forms)}”"
        form, *tags = (words.get_column(name)[int(value)] for name in ("form", "upos", "deprel"))
        labels = " ".join(self._format_scalar(Kind.TEXT, tag) for tag in tags if tag != NONE)
        return f"“{self._format_scalar(Kind.TEXT, form)}”" + (f" ({labels})" if labels else "")


def format_number(value: float) -> str:
    """Format `value` with four significant digits, as an integer from 1000 up, or as `undefined` if it is NaN."""
    return "undefined" if np.isnan(value) else f"{value + 0:.4g}" if abs(value) < 1000 else f"{value:.0f}"


def _get_source_text(text: str, tree: SyntaxTree) -> str:
    """Return the part of `text` that `tree` covers. The parser discards brackets, so unbalanced ones are completed."""
    start = get_offset(tree)
    end = max(token.end_pos or 0 for token in tree.scan_values(lambda value: isinstance(value, Token)))
    depth, min_depth = 0, 0
    for lexeme in _BRACKET_OR_LITERAL_PATTERN.findall(text[start:end]):
        depth += (lexeme in ("(", "[")) - (lexeme in (")", "]"))
        min_depth = min(min_depth, depth)
    closing_brackets = re.match(rf"(?:\s*[])]){{{depth - min_depth}}}", text[end:])
    return "(" * -min_depth + text[start:end] + (closing_brackets[0] if closing_brackets else "")
