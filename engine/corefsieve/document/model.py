"""The document model that every format, front end and stage shares."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from corefsieve.errors import SourceLocation

NO_HEAD = -1
VISIBLE_CHAR_CLASS = r"[^\s\ufeff\u200b]"
_VISIBLE_CHAR_PATTERN = re.compile(VISIBLE_CHAR_CLASS)


def has_visible_text(text: str) -> bool:
    """Return whether `text` has a character other than whitespace, a byte-order mark or a zero-width space."""
    return bool(_VISIBLE_CHAR_PATTERN.search(text))


@dataclass(slots=True)
class Words:
    """A document's words as parallel columns. A column that the input lacks is empty; a missing value is ''.

    `start` and `end` are character offsets. The other columns are named after those of CoNLL-U.
    """

    form: Sequence[str] = ()
    start: Sequence[int] = ()
    end: Sequence[int] = ()
    lemma: Sequence[str] = ()
    upos: Sequence[str] = ()
    xpos: Sequence[str] = ()
    feats: Sequence[str] = ()
    head: Sequence[int] = ()
    """The parent's index in the document, or NO_HEAD."""
    deprel: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.form)

    def remove_features(self, names: Collection[str]) -> Words:
        """Return a copy whose `feats` lack the features called `names`."""
        reduced = {
            feats: "|".join(feature for feature in feats.split("|") if feature.partition("=")[0] not in names)
            for feats in set(self.feats)
        }
        return replace(self, feats=[reduced[feats] for feats in self.feats])


def build_text_and_words(forms: Sequence[str]) -> tuple[str, Words]:
    """Join `forms` with spaces, and return that text and the words with their offsets in it."""
    starts = list(accumulate((len(form) + 1 for form in forms), initial=0))
    return " ".join(forms), Words(form=forms, start=starts[:-1], end=[start - 1 for start in starts[1:]])


class Sentence(NamedTuple):
    """A half-open range of words, with its paragraph index. `speaker` and `addressee` are '' if unknown."""

    start: int
    end: int
    paragraph: int = 0
    speaker: str = ""
    addressee: str = ""


class Span(NamedTuple):
    """A labelled, half-open range of words: a named entity or a constituent."""

    start: int
    end: int
    label: str


class CharSpan(NamedTuple):
    """A labelled, half-open range of the text's code points."""

    start: int
    end: int
    label: str = ""


class KnownName(NamedTuple):
    """The name and aliases of one individual, supplied by the user."""

    name: str
    aliases: tuple[str, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    """(key, value) pairs as the user wrote them, such as the gender."""
    location: SourceLocation | None = None


@dataclass(frozen=True, slots=True)
class UserAnnotations:
    """Annotations supplied by the user. Offsets count code points, so they are valid before tokenization."""

    mentions: tuple[CharSpan, ...] = ()
    """The label is the entity's name, or '' if unknown."""
    named_entities: tuple[CharSpan, ...] = ()
    names: tuple[KnownName, ...] = ()
    turns: tuple[CharSpan, ...] = ()
    """The label is the speaker. Text between two turns is not parsed."""


class Node(NamedTuple):
    """A word or a CorefUD empty node. Nodes sort in file order."""

    sentence: int
    word: int
    """The word's index in the document; for an empty node, that of the preceding word."""
    empty: int = 0
    """The number after the dot in an empty node's ID; 0 for a word."""


@dataclass(frozen=True, slots=True)
class MentionExtent:
    """The extent of an annotated mention that is discontinuous, or has an empty node as its head or at a boundary."""

    parts: tuple[tuple[Node, Node], ...]
    """The first and last node of each contiguous part."""
    head: Node
    dependencies: frozenset[tuple[str, str]] = frozenset()
    """The (parent, relation) pairs of `head`, if it is an empty node."""


class Substitution(NamedTuple):
    """An edit for the resolved text: replace `text[start:end]` with `prefix`, the entity's name and `suffix`."""

    start: int
    end: int
    prefix: str = ""
    suffix: str = ""
    next_word: CharSpan | None = None
    """An edit of the following word, whose label is the replacement text."""


class NameSource(NamedTuple):
    """The character range of the text that an entity's name was taken from."""

    start: int
    end: int
    first_word: CharSpan | None = None
    """An edit of the first word, applied when the name replaces another mention. The label is the replacement text."""


@dataclass(slots=True)
class Mention:
    """A span of text that refers to an entity. Both of its ranges are half-open.

    Attributes:
        start: The offset of the first character in `Document.text`, in code points.
        end: The offset after the last character.
        token_start: The index of the first word in `Document.words`.
        token_end: The index after the last word.
        text: `Document.text[start:end]`. It is empty for a zero mention read from CorefUD.
        head: The index of the head word in `Document.words`, or None if unknown.
        rule: The `sieve/rule` whose link joins this mention to the entity's first mention. None for the first
            mention, and for annotation read from a file.
        shape: The exact extent of a CorefUD mention that is discontinuous, or has an empty node as its head or at a
            boundary. None otherwise.
        confidence: The probability that the link named in `rule` is correct. None for a first mention, or if the pack
            has no calibration.
        spelling: How `Document.resolved_text` replaces this mention, or None if it is left unchanged.
    """

    start: int
    end: int
    token_start: int
    token_end: int
    text: str
    head: int | None = None
    rule: str | None = None
    shape: MentionExtent | None = field(default=None, repr=False)
    confidence: float | None = None
    spelling: Substitution | None = field(default=None, repr=False)


@dataclass(slots=True)
class Entity:
    """A cluster of coreferent mentions.

    Attributes:
        name: After resolving, the text of the most informative mention or the name that the user gave. After `read`,
            the text of the first mention. Assign to it to change the name that `Document.resolved_text` inserts.
        mentions: The mentions in order of position.
        name_source: The range of the text that `name` was taken from, or None. `Document.resolved_text` uses it to
            replace pronouns inside the name.
    """

    name: str
    mentions: list[Mention]
    name_source: NameSource | None = field(default=None, repr=False)


@dataclass(slots=True)
class Source:
    """A document's input format, location and original lines, which writers reuse for a lossless round trip."""

    format: str
    location: SourceLocation
    lines: Iterable[str] = ()
    has_id: bool = False
    """Whether the file specified the document's id, which otherwise defaults to the file's stem."""
    has_sentences: bool = True
    """Whether the file specified sentence boundaries. If not, they follow punctuation, and a parser may add more."""


@dataclass(slots=True, eq=False)
class DocumentBase:
    """The fields of `Document`, which documents them.

    This is a separate class so that the modules that implement `Document`'s conversions can import it without a cycle.
    """

    text: str = field(repr=False)
    id: str = "text"
    part: int | None = None
    genre: str | None = None
    words: Words = field(default_factory=Words, repr=False)
    sentences: Sequence[Sentence] = field(default=(), repr=False)
    named_entities: Sequence[Span] | None = field(default=None, repr=False)
    constituents: Sequence[Span] | None = field(default=None, repr=False)
    entities: list[Entity] = field(default_factory=list, repr=False)
    source: Source | None = field(default=None, repr=False)
    given: UserAnnotations = field(default=UserAnnotations(), repr=False)
    fields: Mapping[str, Any] = field(default_factory=dict, repr=False)
    speaker_spans: Sequence[CharSpan] = field(default=(), repr=False)
    markup: Sequence[CharSpan] = field(default=(), repr=False)

    @property
    def label(self) -> str:
        """The quoted id and the part number, for messages."""
        return f"'{self.id}'" if self.part is None else f"'{self.id}' part {self.part}"

    @property
    def unique_id(self) -> str:
        """The id with the part number appended, for formats that have no parts."""
        return self.id if self.part is None else f"{self.id}-{self.part}"

    @property
    def location(self) -> SourceLocation | None:
        """The file and line where the document starts, or None if it was not read from a file."""
        return self.source.location if self.source else None

    def create_mention(
        self, token_start: int, token_end: int, head: int | None = None, rule: str | None = None
    ) -> Mention:
        """Return a mention of the words from `token_start` up to `token_end`. It is not added to any entity."""
        start, end = self.words.start[token_start], self.words.end[token_end - 1]
        return Mention(start, end, token_start, token_end, self.text[start:end], head, rule)

    def list_markup(self, start: int, end: int) -> list[CharSpan]:
        """Return the spans of `markup` that lie within the characters from `start` up to `end`."""
        first, last = (bisect_left(self.markup, offset, key=lambda span: span.start) for offset in (start, end))
        return [span for span in self.markup[first:last] if span.end <= end]

    def get_plain_text(self, start: int, end: int) -> str:
        """Return `text[start:end]` without its markup, and with each run of whitespace as one space."""
        parts: list[str] = []
        for span in self.list_markup(start, end) if self.markup else ():
            parts += (self.text[start : span.start], span.label)
            start = span.end
        return " ".join(("".join(parts) + self.text[start:end]).split())

    def list_word_speakers(self, sentence: Sentence) -> list[str]:
        """Return the speaker of each word of `sentence`, or '' for a word without one."""
        spans, speakers = self.speaker_spans, [sentence.speaker] * (sentence.end - sentence.start)
        for index, offset in enumerate(self.words.start[sentence.start : sentence.end] if spans else ()):
            span_index = bisect_right(spans, offset, key=lambda span: span.start) - 1
            if span_index >= 0 and offset < spans[span_index].end:
                speakers[index] = spans[span_index].label
        return speakers

    def set_word_speakers(self, speakers: Sequence[str]) -> None:
        """Give each sentence the first of its words' `speakers`, and store the words of others in `speaker_spans`."""
        sentences, spans = [], []
        for sentence in self.sentences:
            speaker = next(filter(None, speakers[sentence.start : sentence.end]), "")
            sentences.append(sentence._replace(speaker=speaker))
            for name, run in groupby(range(sentence.start, sentence.end), speakers.__getitem__):
                if name != speaker:
                    indices = list(run)
                    spans.append(CharSpan(self.words.start[indices[0]], self.words.end[indices[-1]], name))
        self.sentences, self.speaker_spans = sentences, spans or ()

    def iter_numbered_mentions(self) -> Iterator[tuple[int, Mention]]:
        """Yield (entity number, mention) for every mention. Entity numbers start at 1."""
        for entity_number, entity in enumerate(self.entities, 1):
            for mention in entity.mentions:
                yield entity_number, mention


def create_annotated_entity(mentions: list[Mention]) -> Entity:
    """Sort `mentions` in place by position, and return an entity named after the first."""
    mentions.sort(key=lambda mention: (mention.token_start, -mention.token_end))
    return Entity(mentions[0].text, mentions)


def assign_addressees(sentences: Sequence[Sentence], speaker_spans: Iterable[CharSpan] = ()) -> Sequence[Sentence]:
    """If there are exactly two speakers, return `sentences` with each missing addressee set to the other speaker."""
    speakers = list({*(sentence.speaker for sentence in sentences), *(span.label for span in speaker_spans)} - {""})
    if len(speakers) != 2:
        return sentences
    addressee_by_speaker = dict(zip(speakers, reversed(speakers), strict=True))
    return [
        sentence._replace(addressee=sentence.addressee or addressee_by_speaker.get(sentence.speaker, ""))
        for sentence in sentences
    ]
