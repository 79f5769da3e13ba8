"""Compile syntax trees to expressions, resolving names and checking types."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from corefsieve.dsl import operators
from corefsieve.dsl.builtins import (
    ATTRIBUTE_DEPENDENCIES,
    ATTRIBUTES,
    FEATURE_BY_ATTRIBUTE,
    FUNCTIONS,
    RANKING_COUNTS,
    SCANS,
    SELECTORS,
    TAGSETS_BY_ATTRIBUTE,
)
from corefsieve.dsl.expressions import (
    BOOLEAN,
    FEATURES,
    NONE,
    NUMBER,
    REGEX,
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
    Variable,
    build_constant,
    build_expression,
    build_negation,
    build_reference,
)
from corefsieve.dsl.facts import Lexicons
from corefsieve.dsl.operators import OperandTypeError, require_type
from corefsieve.dsl.regexes import Regex
from corefsieve.dsl.syntax import RuleError, SyntaxTree, get_offset, get_subtrees, get_token

MAX_DEPTH, MAX_OPERATORS = 180, 10_000
LITERALS = {
    "none": build_constant(NONE),
    "true": build_constant(BOOLEAN, True),
    "false": build_constant(BOOLEAN, False),
}


class SymbolTable(Protocol):
    """The names that a pack declares."""

    tagsets: Mapping[str, frozenset[str]]
    features: Mapping[str, frozenset[str]]
    lexicons: Lexicons
    thresholds: Collection[str]

    def get_attribute_names(self, kind: Kind) -> Collection[str]:
        """Return the names of the attributes that the pack defines for `kind`."""

    def get_attribute(self, kind: Kind, name: str) -> Definition:
        """Return the compiled definition of the attribute `name` of `kind`."""

    def get_table_names(self) -> Collection[str]:
        """Return the names of the learned tables."""

    def get_table(self, name: str) -> Table:
        """Return the learned table `name`."""

    def get_predicate_names(self) -> Collection[str]:
        """Return the names of the predicates."""

    def apply_predicate(self, predicate: str, arguments: Sequence[Expression]) -> Expression:
        """Compile the body of `predicate` with its parameters bound to `arguments`."""


@dataclass(frozen=True)
class Compiler:
    """Compiles syntax trees against a pack's `symbols` and the variables and parameters in `scope`."""

    symbols: SymbolTable
    scope: Mapping[str, Expression]
    subject: Expression | None = None
    """The word that a bare tag or feature tests."""

    def compile_value(self, tree: SyntaxTree) -> Expression:
        """Compile `tree` to an expression of any type.

        Raises:
            RuleError: For an unknown name, a type error, or an expression over `MAX_DEPTH` or `MAX_OPERATORS`.
        """
        try:
            compiled = _NODE_COMPILERS[tree.data](self, tree)
        except OperandTypeError as error:
            raise error.to_rule_error(get_offset(tree)) from None
        if compiled.depth > MAX_DEPTH:
            raise RuleError(
                f"this is nested too deeply: over {MAX_DEPTH} levels, with its attributes", get_offset(tree)
            )
        if compiled.operator_count > MAX_OPERATORS:
            hint = "give its parts names as attributes"
            raise RuleError(
                f"with its predicates expanded, this has over {MAX_OPERATORS:,} operators; {hint}", get_offset(tree)
            )
        return compiled

    def compile_condition(self, tree: SyntaxTree) -> Expression:
        """Compile `tree` to a boolean expression, in which a bare name tests a tag of `subject`.

        Raises:
            RuleError: As `compile_value` does, or if the expression is not boolean.
        """
        if tree.data == "name" and get_token(tree) not in (*self.scope, *LITERALS):
            return self._compile_tag(tree)
        compiled = self.compile_value(tree)
        if compiled.type != BOOLEAN:
            raise RuleError(f"expected a condition, found {compiled.type}; compare it with something", get_offset(tree))
        return compiled

    def bind_subject(self, variable: Variable) -> Compiler:
        """Return a compiler for a selector's or slot's condition, with `variable` in scope and as the subject."""
        return Compiler(
            self.symbols, {**self.scope, variable.name: build_reference(variable)}, build_reference(variable)
        )

    def _compile_operands(self, tree: SyntaxTree) -> list[Expression]:
        return [self.compile_value(subtree) for subtree in get_subtrees(tree)]

    # Literals and names

    def _compile_number(self, tree: SyntaxTree) -> Expression:
        return build_constant(NUMBER, float(get_token(tree)))

    def _compile_string(self, tree: SyntaxTree) -> Expression:
        return build_constant(TEXT, get_token(tree)[1:-1])

    def _compile_regex(self, tree: SyntaxTree) -> Expression:
        try:
            return build_constant(REGEX, Regex(get_token(tree)[1:-1]))
        except re.error as error:
            raise RuleError(f"bad regular expression: {error.msg}", get_offset(tree) + 1 + (error.pos or 0)) from None

    def _compile_lexicon(self, tree: SyntaxTree) -> Expression:
        name = get_token(tree)[1:]
        if name not in self.symbols.lexicons:
            raise OperandTypeError.from_unknown_name("word list", name, self.symbols.lexicons)
        return build_constant(TEXTS, self.symbols.lexicons[name])

    def _compile_set_literal(self, tree: SyntaxTree) -> Expression:
        return operators.build_set_literal(self._compile_operands(tree))

    def _compile_name(self, tree: SyntaxTree) -> Expression:
        name = str(get_token(tree))
        if name in self.symbols.thresholds and name not in self.scope:
            return build_expression("threshold", NUMBER, value=name, dependencies=Dependencies.THRESHOLDS)
        return (
            self.scope.get(name)
            or LITERALS.get(name)
            or build_constant(Type(Kind.TEXT, labels=frozenset({name})), name)
        )

    def _compile_tag(self, tree: SyntaxTree) -> Expression:
        name = str(get_token(tree))
        if owner_names := [
            variable_name
            for variable_name, value in self.scope.items()
            if name in self.symbols.get_attribute_names(value.type.kind)
        ]:
            raise RuleError(f"'{name}' is an attribute; say whose, as in {owner_names[-1]}.{name}", get_offset(tree))
        if self.subject is None:
            raise RuleError(f"'{name}' is not a condition; to test a word's tag, write ... is {name}", get_offset(tree))
        tagsets = {column: self.symbols.tagsets.get(column, frozenset()) for column in ("upos", "deprel", "xpos")}
        for column, labels in tagsets.items():
            if operators.is_label(name, labels):
                column = "rel" if column == "deprel" and ":" not in name else column
                return operators.build_comparison(
                    "==", self._compile_builtin(self.subject, column), build_constant(TEXT, name)
                )
        raise RuleError.from_unknown_name(
            "tag or relation", name, frozenset().union(*tagsets.values()), get_offset(tree)
        )

    def _compile_feature(self, tree: SyntaxTree) -> Expression:
        name, _, value = get_token(tree).partition("=")
        if self.subject is None:
            raise OperandTypeError(f"say which word has the feature, as in mention.head is {name}={value}")
        if value not in (values := self._get_feature_values(name)):
            raise OperandTypeError.from_unknown_name(f"value of {name}", value, values)
        return build_expression(
            "has_feature", BOOLEAN, self._compile_builtin(self.subject, "feats"), value=(name, value)
        )

    def _get_feature_values(self, name: str) -> frozenset[str]:
        base = name.partition("[")[0]
        if base not in self.symbols.features:
            raise OperandTypeError.from_unknown_name("feature", base, self.symbols.features)
        return self.symbols.features[base]

    def _compile_call(self, tree: SyntaxTree) -> Expression:
        name, arguments = str(get_token(tree)), self._compile_operands(get_subtrees(tree)[0])
        if name in self.symbols.get_predicate_names():
            return self.symbols.apply_predicate(name, arguments)
        if name in self.symbols.get_table_names():
            return operators.build_table_lookup(self.symbols.get_table(name), arguments)
        if name in self.symbols.lexicons.facts:
            return operators.build_fact_lookup(name, self.symbols.lexicons.facts[name], arguments)
        if name not in FUNCTIONS:
            raise OperandTypeError.from_unknown_name(
                "predicate or function",
                name,
                [
                    *FUNCTIONS,
                    *self.symbols.get_predicate_names(),
                    *self.symbols.get_table_names(),
                    *self.symbols.lexicons.facts,
                ],
            )
        return operators.build_function_call(name, arguments)

    # Attributes

    def _compile_attribute(self, tree: SyntaxTree) -> Expression:
        owner_tree, *arguments = get_subtrees(tree)
        if owner_tree.data == "name" and get_token(owner_tree) not in self.scope:
            raise OperandTypeError.from_unknown_name("name", get_token(owner_tree), self.scope)
        owner, name = self.compile_value(owner_tree), str(get_token(tree))
        try:
            if arguments or name in SELECTORS.get(owner.type.kind, ()):
                return self._compile_selector(owner, name, arguments[0] if arguments else None)
            return self._resolve_attribute(owner, name)
        except OperandTypeError as error:
            raise error.to_rule_error(get_offset(get_token(tree))) from None

    def _resolve_attribute(self, owner: Expression, name: str) -> Expression:
        kind = owner.type.kind
        if owner.type == FEATURES:
            return build_expression(
                "feature", Type(Kind.TEXT, labels=self._get_feature_values(name)), owner, value=name
            )
        if kind is Kind.ENTITY:
            if name == "size":
                return build_expression("size", NUMBER, owner.operands[0], dependencies=Dependencies.ENTITIES)
            if name in RANKING_COUNTS and name not in self.symbols.get_attribute_names(Kind.MENTION):
                return build_expression(
                    "ranking", NUMBER, owner.operands[0], value=name, dependencies=Dependencies.ENTITIES
                )
            if name not in self.symbols.get_attribute_names(Kind.MENTION):
                raise OperandTypeError.from_unknown_name(
                    "attribute of an entity", name, ["size", *self.symbols.get_attribute_names(Kind.MENTION)]
                )
            return operators.build_entity_attribute(owner, self.symbols.get_attribute(Kind.MENTION, name))
        if kind not in ATTRIBUTES:
            raise OperandTypeError(f"{owner.type} has no attributes")
        if name in ATTRIBUTES[kind]:
            return self._compile_builtin(owner, name)
        if name not in self.symbols.get_attribute_names(kind):
            valid_names = [*ATTRIBUTES[kind], *SELECTORS[kind], *self.symbols.get_attribute_names(kind)]
            if kind is Kind.MENTION and name in (*ATTRIBUTES[Kind.WORD], *self.symbols.get_attribute_names(Kind.WORD)):
                raise OperandTypeError(
                    f"'{name}' is an attribute of a word, not of a mention; did you mean 'head.{name}'?"
                )
            raise OperandTypeError.from_unknown_name(f"attribute of {kind.value}", name, valid_names)
        definition = self.symbols.get_attribute(kind, name)
        return build_expression(
            "defined",
            _broadcast_type(owner, definition.body.type),
            owner,
            value=definition,
            dependencies=definition.body.dependencies,
        )

    def _compile_builtin(self, owner: Expression, name: str) -> Expression:
        labels = frozenset().union(
            *(self.symbols.tagsets.get(tagset, ()) for tagset in TAGSETS_BY_ATTRIBUTE.get(name, ()))
        )
        labels |= self.symbols.features.get(FEATURE_BY_ATTRIBUTE.get(name, ""), frozenset())
        type = replace(ATTRIBUTES[owner.type.kind][name], labels=labels or None)
        return build_expression(
            "column",
            _broadcast_type(owner, type),
            owner,
            value=name,
            dependencies=ATTRIBUTE_DEPENDENCIES.get(name, Dependencies.NONE),
        )

    def _compile_selector(self, owner: Expression, name: str, arguments: SyntaxTree | None) -> Expression:
        """Compile a selector: the words, or the first word, in relation `name` to `owner` that satisfy a condition."""
        valid_names = ("word", "words", *SCANS) if owner.type == WORDS else SELECTORS.get(owner.type.kind, ())
        if name not in valid_names:
            raise OperandTypeError.from_unknown_name(f"selector of {owner.type}", name, valid_names)
        variable = Variable({"child": "child", "children": "child", "ancestor": "ancestor"}.get(name, "word"), WORD)
        condition = LITERALS["true"]
        if arguments:
            if len(get_subtrees(arguments)) > 1:
                raise OperandTypeError(f"{name} takes one condition; join several with 'and'")
            condition = self.bind_subject(variable).compile_condition(get_subtrees(arguments)[0])
        if name in SCANS or (name == "child" and condition.variables <= {variable}):
            if outer_names := sorted(free_variable.name for free_variable in condition.variables - {variable}):
                raise OperandTypeError(
                    f"the condition of {name} can make use only of its own '{variable.name}', not '{outer_names[0]}'"
                )
            scan = (name, Definition(variable, condition))
            return build_expression("scan", owner.type, owner, value=scan, dependencies=condition.dependencies)
        if owner.type.kind is Kind.MENTION:
            owner = build_expression(
                "between", WORDS, self._compile_builtin(owner, "first"), self._compile_builtin(owner, "last")
            )
        elif variable.name == "child":
            owner = build_expression("children", WORDS, owner)
        words = build_expression("filter", WORDS, owner, condition, value=variable) if arguments else owner
        return build_expression("first", WORD, words) if name in ("word", "child") else words

    # Conditions

    def _compile_conjunction(self, tree: SyntaxTree) -> Expression:
        return build_expression("and", BOOLEAN, *map(self.compile_condition, get_subtrees(tree)))

    def _compile_disjunction(self, tree: SyntaxTree) -> Expression:
        return build_expression("or", BOOLEAN, *map(self.compile_condition, get_subtrees(tree)))

    def _compile_negation(self, tree: SyntaxTree) -> Expression:
        return build_negation(self.compile_condition(get_subtrees(tree)[0]))

    def _compile_comparison(self, tree: SyntaxTree) -> Expression:
        left, right = self._compile_operands(tree)
        if left.type == NUMBER and right.operator == "constant" and right.type.labels:
            raise OperandTypeError.from_unknown_name("threshold", right.value, self.symbols.thresholds)
        return operators.build_comparison(str(get_token(tree)), left, right)

    def _compile_membership(self, tree: SyntaxTree) -> Expression:
        return operators.build_membership(*self._compile_operands(tree))

    def _compile_non_membership(self, tree: SyntaxTree) -> Expression:
        return build_negation(self._compile_membership(tree))

    def _compile_set_relation(self, tree: SyntaxTree) -> Expression:
        return operators.build_set_relation(str(tree.data), *self._compile_operands(tree))

    def _compile_matches(self, tree: SyntaxTree) -> Expression:
        text, regex = self._compile_operands(tree)
        return build_expression("matches", BOOLEAN, require_type(text, TEXT), value=regex.value)

    def _compile_is_tagged(self, tree: SyntaxTree) -> Expression:
        word, tags = get_subtrees(tree)
        return replace(self, subject=require_type(self.compile_value(word), WORD)).compile_condition(tags)

    def _compile_is_not_tagged(self, tree: SyntaxTree) -> Expression:
        return build_negation(self._compile_is_tagged(tree))

    def _compile_has(self, tree: SyntaxTree) -> Expression:
        owner, arguments = get_subtrees(tree)
        return operators.build_exists(
            self._compile_selector(self.compile_value(owner), str(get_token(tree)), arguments)
        )

    def _compile_has_no(self, tree: SyntaxTree) -> Expression:
        return build_negation(self._compile_has(tree))

    # Values

    def _compile_arithmetic(self, tree: SyntaxTree) -> Expression:
        return operators.build_arithmetic(str(get_token(tree)), *self._compile_operands(tree))

    def _compile_unary_minus(self, tree: SyntaxTree) -> Expression:
        (operand,) = self._compile_operands(tree)
        if operand.operator == "constant" and operand.type == NUMBER:
            return build_constant(NUMBER, -operand.value)
        return operators.build_arithmetic("-", build_constant(NUMBER, 0), operand)

    def _compile_conditional(self, tree: SyntaxTree) -> Expression:
        true_tree, condition_tree, *false_trees = get_subtrees(tree)
        if_false = self.compile_value(false_trees[0]) if false_trees else LITERALS["none"]
        return operators.build_conditional(
            self.compile_condition(condition_tree), self.compile_value(true_tree), if_false
        )

    def _compile_otherwise(self, tree: SyntaxTree) -> Expression:
        return operators.build_fallback(*self._compile_operands(tree))


_NODE_COMPILERS: dict[str, Callable[[Compiler, SyntaxTree], Expression]] = {
    "number": Compiler._compile_number,
    "string": Compiler._compile_string,
    "regex": Compiler._compile_regex,
    "lexicon": Compiler._compile_lexicon,
    "listing": Compiler._compile_set_literal,
    "name": Compiler._compile_name,
    "feature": Compiler._compile_feature,
    "call": Compiler._compile_call,
    "attribute": Compiler._compile_attribute,
    "conjunction": Compiler._compile_conjunction,
    "disjunction": Compiler._compile_disjunction,
    "negated": Compiler._compile_negation,
    "compare": Compiler._compile_comparison,
    "member": Compiler._compile_membership,
    "not_member": Compiler._compile_non_membership,
    "subset": Compiler._compile_set_relation,
    "overlaps": Compiler._compile_set_relation,
    "agrees": Compiler._compile_set_relation,
    "matches": Compiler._compile_matches,
    "is_tagged": Compiler._compile_is_tagged,
    "is_not_tagged": Compiler._compile_is_not_tagged,
    "has": Compiler._compile_has,
    "has_no": Compiler._compile_has_no,
    "arithmetic": Compiler._compile_arithmetic,
    "negative": Compiler._compile_unary_minus,
    "conditional": Compiler._compile_conditional,
    "otherwise": Compiler._compile_otherwise,
}
"""The method that compiles each node of `rules.lark`, by the node's name."""


def _broadcast_type(owner: Expression, type: Type) -> Type:
    """Return the type of an attribute of `owner`, which is a set of `type` if `owner` is a set of words."""
    if not owner.type.is_set:
        return type
    if type not in (TEXT, WORD):
        raise OperandTypeError(f"this gives {type} for each word, which makes no set; use 'has word(...)' or 'count'")
    return replace(type, is_set=True)
