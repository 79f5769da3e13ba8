"""An induced rule, with the evidence for it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from corefsieve.induction.atoms import Condition
from corefsieve.induction.templates import Tree

_MAX_NAME_LENGTH = 44
MAX_INLINE_VALUES = 4
"""A condition with more values than this refers to a word list."""


class WordSpan(NamedTuple):
    """A half-open range of the words of one mined document."""

    document: int
    start: int
    end: int


class Evidence(NamedTuple):
    """What a rule changes on the mined documents, given the rules before it."""

    gain: float
    """In points of the CoNLL score."""
    document_count: int
    """The documents whose counts change."""
    fixed: list[tuple[WordSpan, WordSpan]]
    """The right links that it adds and the wrong ones that it removes, each as (antecedent, anaphor)."""
    broken: list[tuple[WordSpan, WordSpan]]


@dataclass
class InducedRule:
    """One entry of a rule file.

    Attributes:
        kind: `edge`, `drop`, `prune`, `extract`, `link`, `condition`, `constraint`, `attribute` or `removal`.
        parents: The keys above the entry, such as `("mentions", "prune")`.
        body: The entry's value.
        is_optional: Whether tuning can switch the entry off.
        context: Entries that the parent needs, such as a new sieve's `search`. They are placed two levels up.
        word_lists: The word lists that `body` uses.
        instances: Spans that the rule is right about, one or two at a time, from which its example is chosen.
    """

    kind: str
    parents: tuple[str, ...]
    name: str
    body: Tree | str
    is_optional: bool = False
    context: Tree = field(default_factory=dict)
    word_lists: dict[str, list[str]] = field(default_factory=dict)
    instances: list[tuple[WordSpan, ...]] = field(default_factory=list)
    evidence: Evidence | None = None
    example: str = ""
    is_example_runnable: bool = False

    @property
    def path(self) -> str:
        """The name by which tuned files, `explain` and `check` refer to it."""
        keys = [
            key for key in self.parents[self.parents[0] in ("sieves", "mentions") :] if key not in ("rules", "when")
        ]
        return "/".join([*keys, self.name])


class RuleBuilder:
    """Names rules and their word lists so that they collide with nothing in the pack."""

    def __init__(self, taken_names: Iterable[str]) -> None:
        self._taken = set(taken_names)

    def choose_name(self, *parts: str) -> str:
        """Join `parts` without repeating a side's name, and add a number if the result is taken."""
        words: list[str] = []
        side = ""
        for first, *rest in (part.split("-") for part in parts if part):
            words += rest if first == side else [first, *rest]
            side = first if first in ("anaphor", "candidate") else side
        name = "-".join(words)
        return next(
            option for number in count(1) if (option := f"{name}-{number}".removesuffix("-1")) not in self._taken
        )

    def name_rule(self, conditions: Iterable[Condition], prefix: str = "", suffix: str = "") -> str:
        """Name a rule after as many of its conditions as fit, the affirmative ones first."""
        parts: list[str] = []
        for condition in sorted(
            conditions, key=lambda item: (item.is_negated or "" in item.values, len(item.values) > 2)
        ):
            if not parts or len("-".join([prefix, *parts, condition.name, suffix])) <= _MAX_NAME_LENGTH:
                parts.append(condition.name)
        return self.choose_name(prefix, *parts, suffix)

    def reserve_names(self, rule: InducedRule) -> None:
        self._taken.update([rule.name, *rule.word_lists])

    def format_conditions(
        self, name: str, conditions: Iterable[Condition], doubtful: Collection[Condition] = ()
    ) -> tuple[dict[str, str], dict[str, list[str]]]:
        """Return the `when` mapping of the rule `name`, and the word lists that it uses."""
        when, word_lists = dict[str, str](), dict[str, list[str]]()
        for condition in conditions:
            list_name = None
            if len(condition.values) > MAX_INLINE_VALUES and not condition.labels:
                list_name = self.choose_name(name, str(len(word_lists) + 1) * bool(word_lists), "words")
                word_lists[list_name] = list(condition.values)
            key = RuleBuilder(key.removesuffix("?") for key in when).choose_name(condition.name)
            when[key + "?" * (condition in doubtful)] = condition.format_text(list_name)
        return when, word_lists
