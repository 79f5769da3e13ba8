"""A pack's tags, word lists, attributes and predicates, and the compilation of expressions that use them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from corefsieve.dsl import operators
from corefsieve.dsl.builtins import ATTRIBUTES, FUNCTIONS, SELECTORS
from corefsieve.dsl.compiler import Compiler
from corefsieve.dsl.expressions import (
    BOOLEAN,
    MENTION,
    MENTION_VARIABLE,
    NUMBER,
    TEXT,
    TEXTS,
    WORD,
    WORD_VARIABLE,
    WORDS,
    Definition,
    Dependencies,
    Expression,
    Kind,
    Table,
    Type,
    Variable,
    build_constant,
    build_reference,
)
from corefsieve.dsl.facts import Lexicons
from corefsieve.dsl.operators import OperandTypeError
from corefsieve.dsl.patterns import TokenPattern, compile_pattern
from corefsieve.dsl.syntax import RuleError, SyntaxTree, get_offset, get_token, parse_source
from corefsieve.errors import PackError
from corefsieve.packs import file_format
from corefsieve.packs.diagnostics import capture_errors, report_error
from corefsieve.packs.nodes import MappingNode, Node, ScalarNode
from corefsieve.packs.sections import FallbackKey

WORD_DEPENDENCIES = Dependencies.QUOTATIONS
MENTION_DEPENDENCIES = WORD_DEPENDENCIES | Dependencies.MENTIONS | Dependencies.TABLES
DRAFT_DEPENDENCIES = MENTION_DEPENDENCIES | Dependencies.DRAFT


class _AttributeScope(NamedTuple):
    section: str
    variable: Variable
    allowed: Dependencies


_ATTRIBUTE_SCOPES = {
    Kind.WORD: _AttributeScope(section="words", variable=WORD_VARIABLE, allowed=WORD_DEPENDENCIES),
    Kind.MENTION: _AttributeScope(section="mentions", variable=MENTION_VARIABLE, allowed=DRAFT_DEPENDENCIES),
}
_DEPENDENCY_ERRORS = {
    Dependencies.QUOTATIONS: "quotations are not yet known here",
    Dependencies.MENTIONS: "a word's mention is not yet known here",
    Dependencies.TABLES: "a learned table can't be used here",
    Dependencies.THRESHOLDS: "a threshold can be used only in the conditions of pruning rules, sieves and constraints",
    Dependencies.ENTITIES: "entities can be tested only in the conditions of sieves and constraints",
    Dependencies.DRAFT: "the draft can be used only in a rule that has a classifier",
    Dependencies.RESULT: "is_linked can be used only in a scheme",
}
_MAX_INFERRED_PARAMETERS = 3
_NAME_PATTERN = r"[^\W\d]\w*"
_SIGNATURE_PATTERN = re.compile(rf"{_NAME_PATTERN}\s*\(\s*({_NAME_PATTERN}(?:\s*,\s*{_NAME_PATTERN})*)\s*\)")


@contextmanager
def locate_errors(node: ScalarNode) -> Iterator[None]:
    """Convert an error in the expression `node` to a `PackError` with its location in the file."""
    try:
        yield
    except RuleError as error:
        raise Node(node.locate_offset(error.offset)).make_error(
            error.message, unknown_name=error.unknown_name
        ) from None
    except OperandTypeError as error:
        raise node.make_error(str(error), unknown_name=error.unknown_name) from None
    except RecursionError:
        raise node.make_error("this is nested too deeply; give its parts names as attributes") from None


class Namespace:
    """The symbol table of a pack. Attributes and tables are compiled on first use.

    Args:
        sections: The merged sections.
        lexicons: The merged word lists and facts.
        extra_relations: Dependency relations that are valid in addition to those in `tags.yaml`.
    """

    def __init__(self, sections: MappingNode, lexicons: Lexicons, extra_relations: Iterable[str] = ()) -> None:
        tags = sections.get_mapping("tags", *file_format.TAGS.keys)
        tagsets = {name: frozenset(labels.as_strings()) for name, labels in tags if name != "features"}
        tagsets["deprel"] = tagsets.get("deprel", frozenset()).union(extra_relations)
        self.tagsets: Mapping[str, frozenset[str]] = {name: labels for name, labels in tagsets.items() if labels}
        self.features: Mapping[str, frozenset[str]] = {
            name: frozenset(values.as_strings()) for name, values in tags.get_mapping("features")
        }
        self.lexicons = lexicons
        self._attribute_nodes = {kind: sections.get_mapping(scope.section) for kind, scope in _ATTRIBUTE_SCOPES.items()}
        self._predicate_nodes = sections.get_mapping("predicates")
        learning = sections.get_mapping("learning", *file_format.LEARNING.keys)
        self.thresholds: Collection[str] = learning.get_mapping("thresholds").entries
        self._table_nodes = learning.get_mapping("tables")
        self._tables: dict[str, Table] = {}
        self._definitions: dict[tuple[Kind, str], Definition] = {}
        self._feature_sets = sections.get_mapping("features")
        self._interned_definitions: dict[str, Definition] = {}
        self._used_predicates: set[str] = set()
        self._definition_stack: list[str] = []

    def check_definitions(self) -> None:
        """Compile every attribute and parse every predicate, including the unused ones."""
        for name, body in _iter_checked_entries(self._predicate_nodes):
            with capture_errors():
                self._parse_predicate(name, body)
        for kind, mapping in self._attribute_nodes.items():
            for name, _ in _iter_checked_entries(mapping):
                with capture_errors():
                    self._check_attribute(kind, mapping.get_key(name))

    def _parse_predicate(self, name: str, body: Node) -> SyntaxTree:
        self._parse_parameters(name)
        with locate_errors(body.as_scalar()):
            return parse_source(body.as_string())

    def _check_attribute(self, kind: Kind, key: ScalarNode) -> None:
        if not re.fullmatch(_NAME_PATTERN, key.value):
            raise key.make_error(f"'{key.value}' can't name an attribute: use letters, digits and '_'")
        if key.value in (*ATTRIBUTES[kind], *SELECTORS[kind], "size"):
            raise key.make_error(f"'{key.value}' is built in; choose another name")
        self.get_attribute(kind, key.value)

    def get_attribute_names(self, kind: Kind) -> Collection[str]:
        """Return the names of the attributes that the pack defines for values of `kind`."""
        return self._attribute_nodes[kind].entries if kind in self._attribute_nodes else ()

    def get_attribute(self, kind: Kind, name: str) -> Definition:
        """Return the definition of an attribute, compiling it on first use."""
        if (kind, name) not in self._definitions:
            scope = _ATTRIBUTE_SCOPES[kind]
            with self._detect_cycle(f"{scope.variable.name}.{name}"):
                body = self.compile_cases(self._attribute_nodes[kind][name], [scope.variable], scope.allowed)
            self._definitions[kind, name] = Definition(scope.variable, body)
        return self._definitions[kind, name]

    def get_table_names(self) -> Collection[str]:
        """Return the names of the learned tables."""
        return self._table_nodes.entries

    def get_table(self, name: str) -> Table:
        """Return a learned table's declaration, compiling it on first use."""
        if name not in self._tables:
            mapping = self._table_nodes[name].as_mapping(*file_format.TABLE.keys)
            if not re.fullmatch(_NAME_PATTERN, name) or name in (*FUNCTIONS, *self.get_predicate_names()):
                raise mapping.make_error(f"'{name}' can't name a table: use a new name of letters, digits and '_'")
            count_unit = mapping["counts"].as_choice("count unit", file_format.COUNT_UNIT.choices)
            with self._detect_cycle(name):
                key = self.compile_expression(
                    mapping["key"], [MENTION_VARIABLE], MENTION_DEPENDENCIES & ~Dependencies.TABLES, TEXT
                )
            labels = tuple(mapping["values"].as_strings()) if count_unit == "values" else ()
            if count_unit == "values" and not labels:
                raise mapping["values"].make_error("list the values that the attribute can have")
            self._tables[name] = Table(
                name=name, count_unit=count_unit, key=Definition(MENTION_VARIABLE, key), labels=labels
            )
        return self._tables[name]

    def get_feature_set(self, name_node: Node) -> MappingNode:
        """Return the uncompiled feature set that `name_node` names."""
        return self._feature_sets.get_mapping(name_node.as_choice("set of features", self._feature_sets.entries))

    def intern_definition(self, source_text: str, definition: Definition) -> Definition:
        """Return the first definition with this `source_text`, so that equal features share one column."""
        return self._interned_definitions.setdefault(source_text, definition)

    def get_predicate_names(self) -> Collection[str]:
        """Return the names of the predicates."""
        return self._predicate_nodes.entries

    def apply_predicate(self, predicate: str, arguments: Sequence[Expression]) -> Expression:
        """Compile the body of `predicate` with its parameters bound to `arguments`.

        Raises:
            OperandTypeError: If the argument count is wrong, or the body doesn't compile with these arguments.
        """
        parameters = self._parse_parameters(predicate)
        if len(parameters) != len(arguments):
            raise OperandTypeError(f"{predicate} takes {len(parameters)} arguments, not {len(arguments)}")
        body = self._predicate_nodes[predicate].as_scalar()
        self._used_predicates.add(predicate)
        tree = self._parse_predicate(predicate, body)
        with self._detect_cycle(predicate):
            try:
                return Compiler(self, dict(zip(parameters, arguments, strict=True))).compile_value(tree)
            except RuleError as error:
                # The error can be in the predicate or in its arguments, so the message has both locations.
                argument_types = ", ".join(str(argument.type) for argument in arguments)
                location = body.locate_offset(error.offset)
                raise OperandTypeError(
                    f"{predicate}, given {argument_types}, fails at {location}: {error.message}",
                    unknown_name=error.unknown_name,
                ) from None

    def expand_predicate(self, predicate: str, arguments: Sequence[str]) -> str:
        """Return the source text of `predicate` with its parameters replaced by the texts in `arguments`."""
        text = self._predicate_nodes[predicate].as_string()
        substitutions = dict(zip(self._parse_parameters(predicate), arguments, strict=True))
        names = (get_token(tree) for tree in parse_source(text).find_data("name"))
        for start, name in sorted(((get_offset(name), name) for name in names if name in substitutions), reverse=True):
            text = text[:start] + substitutions[name] + text[start + len(name) :]
        return text

    def check_unused_predicates(self) -> None:
        """Type-check the predicates that no compiled expression has applied."""
        for name, body in _iter_checked_entries(self._predicate_nodes):
            with capture_errors():
                self._check_unused_predicate(name, body)

    def _check_unused_predicate(self, name: str, body: Node) -> None:
        """Raise unless some combination of argument types compiles. Parameters have no declared types."""
        parameter_count = len(self._parse_parameters(name))
        if name in self._used_predicates or parameter_count > _MAX_INFERRED_PARAMETERS:
            return
        errors = []
        for types in product((MENTION, WORD, TEXT, NUMBER, BOOLEAN, TEXTS, WORDS), repeat=parameter_count):
            try:
                self.apply_predicate(name, [build_reference(Variable("argument", type)) for type in types])
                return
            except OperandTypeError as error:
                errors.append(error)
        raise body.make_error(str(errors[0]), unknown_name=errors[0].unknown_name)

    def _parse_parameters(self, predicate: str) -> list[str]:
        key = self._predicate_nodes.get_key(predicate)
        if not (signature := _SIGNATURE_PATTERN.fullmatch(key.value)):
            raise key.make_error("a predicate is named with its parameters, as in nested(a, b)")
        if predicate in FUNCTIONS:
            raise key.make_error(f"'{predicate}' is built in; choose another name")
        return re.split(r"\s*,\s*", signature[1])

    @contextmanager
    def _detect_cycle(self, name: str) -> Iterator[None]:
        if name in self._definition_stack:
            cycle = [*self._definition_stack[self._definition_stack.index(name) :], name]
            raise OperandTypeError(f"{name} has a circular definition: {' -> '.join(cycle)}")
        self._definition_stack.append(name)
        try:
            yield
        finally:
            self._definition_stack.pop()

    def _create_compiler(self, variables: Sequence[Variable]) -> Compiler:
        subject = build_reference(WORD_VARIABLE) if WORD_VARIABLE in variables else None
        return Compiler(self, {variable.name: build_reference(variable) for variable in variables}, subject)

    def compile_expression(
        self, node: Node, variables: Sequence[Variable], allowed: Dependencies, type: Type | None = None
    ) -> Expression:
        """Compile the scalar `node` as an expression.

        Args:
            node: The source text.
            variables: The variables in scope.
            allowed: The dependencies that the expression may have.
            type: The required type, if any. If it is set and errors are being collected, an invalid expression is
                reported and compiles to a constant.

        Raises:
            PackError: If the expression is invalid.
        """
        try:
            return self._compile_or_raise(node, variables, allowed, type)
        except PackError as error:
            if type is None:
                raise
            report_error(error)
            return build_constant(type)

    def compile_optional_condition(
        self, mapping: MappingNode, key: str, variable: Variable, allowed: Dependencies, default: bool
    ) -> Expression:
        """Compile the condition `mapping[key]` on `variable`, or return the constant `default` if `key` is absent."""
        if key not in mapping:
            return build_constant(BOOLEAN, default)
        return self.compile_expression(mapping[key], [variable], allowed, BOOLEAN)

    def _compile_or_raise(
        self, node: Node, variables: Sequence[Variable], allowed: Dependencies, type: Type | None
    ) -> Expression:
        scalar, compiler = node.as_scalar(), self._create_compiler(variables)
        with locate_errors(scalar):
            tree = parse_source(scalar.value)
            compiled = (
                compiler.compile_condition(tree)
                if type == BOOLEAN
                else operators.require_value(compiler.compile_value(tree))
            )
            _check_dependencies(compiled, allowed)
            return operators.require_type(compiled, type) if type else compiled

    def compile_cases(
        self, node: Node, variables: Sequence[Variable], allowed: Dependencies, type: Type | None = None
    ) -> Expression:
        """Like `compile_expression`, but `node` can also be named cases, of which the first with a value applies."""
        if not isinstance(node, MappingNode):
            return self.compile_expression(node, variables, allowed, type)
        cases, last_error = [], None
        for _, case in node:
            try:
                cases.append(self.compile_expression(case, variables, allowed, type))
            except PackError as error:
                report_error(last_error := error)
        if last_error:
            raise last_error
        if not cases:
            raise node.make_error("an attribute needs at least one case")
        try:
            return operators.build_fallback(*cases)
        except OperandTypeError as error:
            raise node.make_error(f"its cases differ: {error}", unknown_name=error.unknown_name) from None

    def compile_token_pattern(self, node: Node) -> TokenPattern:
        """Compile the scalar `node` as a token pattern."""
        scalar = node.as_scalar()
        with locate_errors(scalar):
            pattern = compile_pattern(parse_source(scalar.value, "pattern"), Compiler(self, {}))
            for slot in pattern.slots:
                _check_dependencies(slot, WORD_DEPENDENCIES)
        return pattern


def _iter_checked_entries(definitions: MappingNode) -> Iterator[tuple[str, Node]]:
    return ((name, body) for name, body in definitions if not isinstance(definitions.get_key(name), FallbackKey))


def _check_dependencies(expression: Expression, allowed: Dependencies) -> None:
    for dependency in expression.dependencies & ~allowed:
        raise OperandTypeError(_DEPENDENCY_ERRORS[dependency])
