"""Atoms evaluated as categorical columns, and the conditions that test their values."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefsieve.dsl.expressions import Expression, Kind
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.utils.arrays import NONE, Array

MIN_VALUE_DOCUMENTS = 3
"""A text value must occur in this many documents, so that no rule names the topic of one or two."""
_NUMBER_CUTS = (0, 1, 2, 3, 5, 10)
_NEGATIONS = {" == ": " != ", " != ": " == ", " <= ": " > ", " > ": " <= ", " in ": " not in "}
_OPERATOR_PATTERN = re.compile(r" (?:and|or|if|otherwise|is|has|agrees|subset|overlaps|matches|not|in|[=!<>]=|[<>]) ")


class Atom(NamedTuple):
    name: str
    text: str
    expression: Expression


@dataclass(frozen=True)
class Condition:
    """A condition of an induced rule: `subject` alone, or `subject` compared with `values`."""

    atom_name: str
    subject: str
    values: tuple[str, ...] = ()
    """Texts, where the empty one stands for none."""
    is_negated: bool = False
    labels: frozenset[str] = frozenset()
    """The values that are written without quotation marks."""

    @property
    def name(self) -> str:
        value = "listed" if len(self.values) > 2 else "-or-".join(map(format_slug, self.values))
        side, _, atom = self.atom_name.rpartition("/")
        if self.is_negated and "-up-to-" in atom:
            return "-".join(filter(None, (side, atom.replace("-up-to-", "-over-"))))
        parts = (side, atom, "not" * self.is_negated, value) if value else (side, "not" * self.is_negated, atom)
        return "-".join(filter(None, parts))

    def negate(self) -> Condition:
        return Condition(self.atom_name, self.subject, self.values, not self.is_negated, self.labels)

    def format_text(self, word_list: str | None = None) -> str:
        """Return the expression. If `word_list` names a list of `values`, it refers to that."""
        if not self.values:
            return negate_text(self.subject) if self.is_negated else self.subject
        subject = f"({self.subject})" if _OPERATOR_PATTERN.search(_mask_brackets(self.subject)) else self.subject
        literals = [value if value in self.labels else format_literal(value) for value in self.values]
        if len(literals) == 1:
            return f"{subject} {'!=' if self.is_negated else '=='} {literals[0]}"
        return f"{subject} {'not ' * self.is_negated}in " + (
            f"@{word_list}" if word_list else f"[{', '.join(literals)}]"
        )


def negate_text(text: str) -> str:
    """Return the simplest expression that is true exactly where the boolean expression `text` is false."""
    operators = list(_OPERATOR_PATTERN.finditer(_mask_brackets(text)))
    if any(match[0].strip() in ("and", "or", "if", "otherwise") for match in operators):
        return f"not ({text})"
    if text.startswith("not "):
        return text.removeprefix("not ")
    # An order comparison of two words is false either way if one is none, so only numbers can be flipped.
    if len(operators) == 1 and (match := operators[0])[0] in _NEGATIONS:
        is_ordering = match[0] in (" <= ", " > ")
        if not is_ordering or text[match.end() :].isdecimal():
            return text[: match.start()] + _NEGATIONS[match[0]] + text[match.end() :]
    return f"not {text}"


def _mask_brackets(text: str) -> str:
    """Replace quoted texts and the contents of brackets with as many underscores."""
    while (masked := re.sub(r"""\"[^"]*"|'[^']*'|\([^()]*\)""", lambda match: "_" * len(match[0]), text)) != text:
        text = masked
    return text


def format_literal(value: str) -> str:
    return "none" if not value else f"'{value}'" if '"' in value else f'"{value}"'


def is_writable(value: str) -> bool:
    """Whether the text can be a literal in a rule and an entry of a word list."""
    return value.isprintable() and value == " ".join(value.split()) and not ('"' in value and "'" in value)


def format_slug(value: str) -> str:
    """Return the value as part of a name. Punctuation is spelt out, as in `comma`."""
    words = re.findall(r"[^\W_]+", value.lower()) or unicodedata.name(value[:1] or " ", "symbol").lower().split()
    return "-".join(words[:3]) if value else "none"


class _Column(NamedTuple):
    condition: Condition
    values: list[str] | None
    """The text of each code. None for a boolean column, whose codes are 0 and 1."""


class AtomTable:
    """The values of atoms for each row of a frame.

    Attributes:
        codes: int32, shape (rows, columns). No two columns share a code, so one `bincount` counts all of their values.
        offsets: int64, shape (columns + 1,). The first code of each column.
        column_of: int64, shape (codes,).
        is_testable: bool, shape (codes,). Whether a condition may test for the code.
        value_bits: float64, shape (codes,). The bits needed to name the code among its text column's testable codes.
        is_text: bool, shape (codes,). Whether the code belongs to a text column.
    """

    def __init__(self, evaluator: Evaluator, atoms: Iterable[Atom], frame: Frame, documents: Array) -> None:
        """`documents` has the index of each row's document."""
        self._columns: list[_Column] = []
        self._documents, self._min_documents = documents, min(MIN_VALUE_DOCUMENTS, len(evaluator.words.documents) - 1)
        columns, testable = list[Array](), list[Array]()

        def add_boolean(name: str, text: str, values: Array) -> None:
            if values.any() and not values.all():
                self._columns.append(_Column(Condition(name, text), None))
                columns.append(values)
                testable.append(np.ones(2, bool))

        for name, text, expression in atoms:
            values = evaluator.evaluate_array(expression, frame)
            if expression.type.kind is Kind.BOOLEAN:
                add_boolean(name, text, values)
            elif expression.type.kind is Kind.NUMBER:
                for cut in _NUMBER_CUTS:
                    add_boolean(f"{name}-up-to-{cut}", f"{text} <= {cut}", values <= cut)
            else:
                ids, codes = _factorize(values)
                texts = evaluator.words.vocabulary.decode(ids)
                is_common = self._mark_common(codes[:, None], documents, len(ids))
                labels = frozenset(filter(str.isidentifier, expression.type.labels or ()))
                self._columns.append(_Column(Condition(name, text, labels=labels), texts))
                columns.append(codes)
                testable.append(is_common & np.array(list(map(is_writable, texts)), bool))
        sizes = list(map(len, testable))
        self.offsets = np.cumsum([0, *sizes])
        self.codes = np.empty((frame.size, len(columns)), np.int32)
        for index, column in enumerate(columns):
            self.codes[:, index] = column + self.offsets[index]
        self.column_of = np.arange(len(sizes)).repeat(sizes)
        self.is_testable = np.concatenate([np.zeros(0, bool), *testable])
        self.is_text = np.array([column.values is not None for column in self._columns], bool)[self.column_of]
        choice_counts = np.bincount(self.column_of, self.is_testable, len(sizes))
        self.value_bits = np.log2(np.maximum(choice_counts, 2))[self.column_of] * self.is_text
        self.is_none = np.array([not value for column in self._columns for value in column.values or "01"], bool)

    def find_supported_codes(self, rows: Array) -> Array:
        """Return a bool mask of the testable codes that the rows `rows` have in enough documents."""
        is_supported: Array = self.is_testable & self._mark_common(
            self.codes[rows], self._documents[rows], len(self.is_testable)
        )
        return is_supported

    def _mark_common(self, codes: Array, documents: Array, code_count: int) -> Array:
        """`codes` has shape (rows, columns), and `documents` shape (rows,)."""
        is_present = np.zeros((code_count, documents.max(initial=0) + 1), bool)
        is_present[codes, documents[:, None]] = True
        is_common: Array = is_present.sum(axis=1) >= self._min_documents
        return is_common

    def match_rows(self, test: ValueTest, codes: Array) -> Array:
        """Return a bool mask of the rows of `codes`, a subset of `self.codes`, that pass the test."""
        column = codes[:, self.column_of[test.codes[0]]]
        matches: Array = column == test.codes[0] if len(test.codes) == 1 else np.isin(column, test.codes)
        return ~matches if test.is_negated else matches

    def match_all(self, tests: Sequence[ValueTest]) -> Array:
        matches = np.ones(len(self.codes), bool)
        for test in tests:
            matches &= self.match_rows(test, self.codes)
        return matches

    def to_condition(self, test: ValueTest) -> Condition:
        index = self.column_of[test.codes[0]]
        (condition, texts), offset = self._columns[int(index)], int(self.offsets[index])
        if texts is None:
            return condition if test.codes[0] > offset else condition.negate()
        values = tuple(sorted(texts[code - offset] for code in test.codes))
        return Condition(condition.atom_name, condition.subject, values, test.is_negated, condition.labels)


class ValueTest(NamedTuple):
    """Whether a column has one of `codes`, or none of them."""

    codes: tuple[int, ...]
    is_negated: bool = False


def _factorize(ids: Array) -> tuple[Array, Array]:
    """Return the distinct vocabulary ids, and each row's index among them, without sorting the rows."""
    is_present = np.zeros(ids.max(initial=0) + 2, bool)
    is_present[ids - NONE] = True
    return is_present.nonzero()[0] + NONE, (is_present.cumsum() - 1)[ids - NONE]
