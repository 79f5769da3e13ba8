"""Match listed names against a document's words, in time logarithmic in the number of names."""

import logging
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from corefsieve.document import Document, KnownName
from corefsieve.errors import InputError, SourceLocation, format_unknown_name
from corefsieve.packs.knowledge_rules import FACT_NAMES, KnowledgeRules

_logger = logging.getLogger("corefsieve")
_AMBIGUOUS = ""
_MAX_ALIAS_WARNINGS = 100
_APOSTROPHES = str.maketrans("’‘ʼ", "'''")


class NameMatch(NamedTuple):
    """A half-open word range that spells a listed name. `name` is canonical, or empty for an ambiguous alias."""

    start: int
    end: int
    name: str


@lru_cache(maxsize=100_000)
def _normalize_key(text: str) -> str:
    """Return the lookup key of `text`. It has no whitespace, so matching is independent of tokenization."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_APOSTROPHES).split())


class NameIndex:
    """Maps the spellings of listed names and their aliases to canonical names and facts.

    Raises:
        InputError: A column name is misspelled, or a name has an unknown or contradictory fact.
    """

    def __init__(self, names: Iterable[KnownName], rules: KnowledgeRules) -> None:
        self.facts: dict[str, dict[str, str]] = {}
        """The facts of each canonical name, converted to the pack's labels."""
        self._rules = rules
        self._ignored_columns: set[str] = set()
        name_by_spelling: dict[str, str] = {}
        name_by_alias: dict[str, str] = {}
        owners_by_alias: dict[str, dict[str, str]] = {}
        for name in names:
            self._add_facts(name)
            for table, text in ((name_by_spelling, name.name), *((name_by_alias, alias) for alias in name.aliases)):
                key = _normalize_key(text)
                # Add case variants: a name may start a sentence, occur in a headline, or be listed in a single case.
                title_key = _normalize_key(text.title()) if text.islower() or text.isupper() else key
                for spelling in (key, key[:1].upper() + key[1:], key.upper(), title_key):
                    table[spelling] = name.name if table.get(spelling, name.name) == name.name else _AMBIGUOUS
                    if table is name_by_alias:
                        owners_by_alias.setdefault(spelling, {})[name.name] = text
        self._name_by_key = name_by_alias | name_by_spelling | {_normalize_key(name): name for name in self.facts}
        self._sorted_keys = sorted(self._name_by_key)
        self._warn_about_shared_aliases(owners_by_alias)

    def _warn_about_shared_aliases(self, owners_by_alias: Mapping[str, Mapping[str, str]]) -> None:
        """Warn about each alias that does not resolve to its row. `owners_by_alias` is {key: {name: alias}}."""
        conflicts: dict[str, tuple[str, list[str]]] = {}
        for key, owners in owners_by_alias.items():
            resolved_name = self._name_by_key[key]
            for name, alias in owners.items():
                if resolved_name != name and key == _normalize_key(alias):
                    conflicts.setdefault(key.casefold(), (alias, list(filter(None, {**owners, resolved_name: ""}))))
        for alias, names in list(conflicts.values())[:_MAX_ALIAS_WARNINGS]:
            _logger.warning("The alias %r is ignored, because several names share it: %s", alias, repr(names)[1:-1])
        if len(conflicts) > _MAX_ALIAS_WARNINGS:
            _logger.warning("%d more shared aliases are ignored", len(conflicts) - _MAX_ALIAS_WARNINGS)

    def _add_facts(self, name: KnownName) -> None:
        facts, location = self.facts.setdefault(name.name, {}), name.location
        for column, text in name.facts:
            if (fact := column.lower()) not in FACT_NAMES:
                self._ignore_column(fact, location)
                continue
            labels = self._rules.labels[fact]
            if text.casefold() not in labels and fact != "type":
                raise InputError(f"'{name.name}' has an {format_unknown_name(fact, text, labels)}", location)
            if (label := labels.get(text.casefold(), text)) and facts.setdefault(fact, label) != label:
                raise InputError(f"'{name.name}' is listed twice, with another {fact}", location)

    def _ignore_column(self, column: str, location: SourceLocation | None) -> None:
        """Warn once about an unknown `column`, or raise `InputError` if it resembles a known one."""
        if column in self._ignored_columns:
            return
        if get_close_matches(column, ("aliases", *FACT_NAMES), cutoff=0.75):
            raise InputError(format_unknown_name("column of names", column, ("aliases", *FACT_NAMES)), location)
        self._ignored_columns.add(column)
        _logger.warning(
            "The names' column '%s' is not used; those that are: aliases, %s", column, ", ".join(FACT_NAMES)
        )

    def get_canonical_name(self, text: str) -> str | None:
        """Return the listed name that `text` spells, or None if `text` is unknown or ambiguous."""
        return self._name_by_key.get(_normalize_key(text)) or None

    def find_matches(self, document: Document) -> Iterator[NameMatch]:
        """Yield the longest match that starts at each word, within its sentence."""
        keys = list(map(_normalize_key, document.words.form)) if self._sorted_keys else []
        prefix_keys = {key for key in set(keys) if key and self._is_key_prefix(key)}
        for sentence in document.sentences if prefix_keys else ():
            for start in range(sentence.start, sentence.end):
                if keys[start] in prefix_keys and (match := self._find_longest_match(keys, start, sentence.end)):
                    yield match

    def _is_key_prefix(self, text: str) -> bool:
        index = bisect_left(self._sorted_keys, text)
        return index < len(self._sorted_keys) and self._sorted_keys[index].startswith(text)

    def _find_longest_match(self, keys: list[str], start: int, sentence_end: int) -> NameMatch | None:
        match, text = None, ""
        for end in range(start + 1, sentence_end + 1):
            text += keys[end - 1]
            if not keys[end - 1] or not self._is_key_prefix(text):
                break
            if text in self._name_by_key:
                match = NameMatch(start, end, self._name_by_key[text])
        return match


def collect_facts(name: str, indexes: Iterable[NameIndex]) -> Mapping[str, str]:
    """Return the facts about `name` in all `indexes`. A later index overrides an earlier one."""
    return {fact: label for index in indexes for fact, label in index.facts.get(name, {}).items()}
