"""The compiled form of a pack's rules for front ends."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from corefsieve.dsl.expressions import Expression
from corefsieve.dsl.regexes import Regex
from corefsieve.errors import SourceLocation


@dataclass(frozen=True)
class Promotion:
    """A rewrite that moves a word to its parent's position and makes the parent its dependent."""

    parent_relation: Expression
    stay_condition: Expression
    """Selects the old parent's other dependents that remain attached to it."""


@dataclass(frozen=True)
class RewriteStep:
    """One rewrite of trees or tags."""

    name: str
    location: SourceLocation
    condition: Expression
    assignments: Mapping[str, Expression]
    promotion: Promotion | None


class DictionaryEntry(NamedTuple):
    """A word that a pack adds to the segmenter's dictionary."""

    frequency: int | None
    tag: str | None


@dataclass(frozen=True)
class SegmenterRules:
    """The rules that split text without spaces into sentences, tagged words and shallow trees."""

    dictionary: Mapping[str, DictionaryEntry]
    sentence_end: Regex
    paragraph_start: Regex
    unsplittable: Regex
    splits: tuple[Regex, ...]
    unknown_splits: tuple[Regex, ...]
    continuation_relation: str
    """The relation of a word's later tokens to its first, where the input splits words into characters."""
    steps: tuple[RewriteStep, ...]


@dataclass(frozen=True)
class LayoutRules:
    """The patterns for the structure of raw text. Those for headings see a line, a line feed and the next line."""

    headings: tuple[Regex, ...]
    short_headings: tuple[Regex, ...]
    """Like `headings`, but only for a line that is too short to have been wrapped."""
    continuations: tuple[Regex, ...]
    """A match anywhere in the two lines overrides `headings` and `short_headings`."""
    list_markers: tuple[Regex, ...]
    datelines: tuple[Regex, ...]
    code_names: tuple[Regex, ...]
    """Each matches in full the content of inline code that is a name."""
    mail_senders: tuple[Regex, ...]
    mail_recipients: tuple[Regex, ...]
    mail_headers: tuple[Regex, ...]
    """The other header fields. The text from the first group on is parsed."""
    mail_attributions: tuple[Regex, ...]
    """As in `mail_senders` and `mail_recipients`, the first group is the mailbox."""


@dataclass(frozen=True)
class ParserRules:
    """The parser's model, and the rules that are applied to its input and output."""

    model: str | None
    character_replacements: Mapping[str, str]
    steps: tuple[RewriteStep, ...]
    variants: Mapping[int, str]
    """The standard form of each variant character, for `str.translate`."""
    segmenter_rules: SegmenterRules | None
    relations: frozenset[str]
    """The parser's own relations, which are not in `tags.yaml`."""
    field_labels: tuple[Regex, ...]
    """Each matches in full a lowercased label that is a heading or a form's field, and not a speaker."""
    dialogue_markers: tuple[Regex, ...]
    """Each matches a word that indicates conversation, such as a first-person or second-person pronoun."""
    layout: LayoutRules
    non_ud_features: frozenset[str]
    """The features that are removed from a parsed document after it is resolved."""


@dataclass(frozen=True)
class HeadRule:
    """A search among a phrase's children for a head with one of `labels`."""

    from_right: bool
    labels: frozenset[str]


@dataclass(frozen=True)
class ConstituentRules:
    """The rules that convert constituents to dependencies. `head_rules` is keyed by phrase label."""

    head_rules: Mapping[str, tuple[HeadRule, ...]]
    steps: tuple[RewriteStep, ...]
