"""Find the examples in a pack's rules and parse their markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, product
from pathlib import Path
from typing import NamedTuple

from corefsieve.document import Document
from corefsieve.errors import PackError, SourceLocation
from corefsieve.packs.edited_copies import COPIES_DIRECTORY
from corefsieve.packs.nodes import MappingNode, Node
from corefsieve.packs.pack import GENERAL_GENRE, Pack

_MARKUP_PATTERN = re.compile(r"(\\[\[\]{¶\d]|\[|\][0-9]*|¶|\{[^{}]*\})")
UNDETERMINED_LANGUAGE = "und"
MENTION_RULE_SECTIONS = ("extract", "prune", "schemes")
"""The sections whose examples test mentions rather than links."""
NON_SIEVE_SECTIONS = (*MENTION_RULE_SECTIONS, "constraints")
"""The sections other than `sieves` whose rules may have examples."""


class MarkedSpan(NamedTuple):
    """A bracketed span. Offsets count non-whitespace characters, so they do not depend on a parse's spacing."""

    start: int
    end: int
    entity: str
    text: str


class SpeakerTurn(NamedTuple):
    """A `{speaker > addressee}` marker. `start` counts non-whitespace characters."""

    start: int
    speaker: str
    addressee: str


@dataclass(frozen=True)
class Example:
    """An example of the rule whose path is `rule`. `text` has no markup."""

    rule: str
    genre: str
    location: SourceLocation
    text: str
    marked_spans: tuple[MarkedSpan, ...]
    turns: tuple[SpeakerTurn, ...]

    def align_marked_spans(self, document: Document) -> list[tuple[int, int] | None]:
        """Return each marked span's first and last word index, or None if it starts or ends inside a word."""
        offsets = _compute_non_whitespace_offsets(document)
        word_by_start = {offsets[start]: index for index, start in reversed(list(enumerate(document.words.start)))}
        word_by_end = {offsets[end]: index for index, end in enumerate(document.words.end)}
        return [
            (word_by_start[span.start], word_by_end[span.end])
            if span.start in word_by_start and span.end in word_by_end
            else None
            for span in self.marked_spans
        ]

    def apply_speakers(self, document: Document) -> Document:
        """Return a copy of the parse `document` with the example's speakers and genre, and no entities."""
        offsets, sentences = _compute_non_whitespace_offsets(document), []
        for sentence in document.sentences:
            started_turns = [turn for turn in self.turns if turn.start <= offsets[document.words.start[sentence.start]]]
            if started_turns:
                current_turn = started_turns[-1]
                sentences.append(sentence._replace(speaker=current_turn.speaker, addressee=current_turn.addressee))
            else:
                sentences.append(sentence)
        return replace(document, sentences=sentences, genre=self.genre, entities=[])


def remove_whitespace(text: str) -> str:
    """Remove all whitespace. The result is the key that matches an example to its stored parse."""
    return "".join(text.split())


def _compute_non_whitespace_offsets(document: Document) -> list[int]:
    """Map each character offset to the number of non-whitespace characters before it."""
    return [0, *accumulate(not character.isspace() for character in document.text)]


def parse_example_markup(node: Node, rule: str = "", genre: str = GENERAL_GENRE) -> Example:
    """Parse an example such as `[Mara]1 lost [her]1 keys.` of the rule whose path is `rule`.

    Raises:
        PackError: If the brackets are unbalanced, or the example has too few marked spans for its kind of rule.
    """
    text, open_offsets, spans, turns = "", [], [], []
    for index, token in enumerate(_MARKUP_PATTERN.split(node.as_string())):
        if index % 2 == 0:
            text += token
        elif token.startswith("\\"):
            text += token[1:]
        elif token == "[":
            open_offsets.append(len(text))
        elif token.startswith("]"):
            if not open_offsets or not text[open_offsets[-1] :].strip():
                raise node.make_error("this ']' closes no words; write \\[ and \\] for brackets in the text")
            start = open_offsets.pop()
            spans.append(
                MarkedSpan(
                    start=len(remove_whitespace(text[:start])),
                    end=len(remove_whitespace(text)),
                    entity=token[1:],
                    text=text[start:].strip(),
                )
            )
        else:
            text += "\n\n"
            if token != "¶":
                speaker, _, addressee = token[1:-1].partition(">")
                turns.append(SpeakerTurn(len(remove_whitespace(text)), speaker.strip(), addressee.strip()))
    if open_offsets:
        raise node.make_error("a '[' is never closed; write \\[ and \\] for brackets in the text")
    if rule.partition("/")[0] in MENTION_RULE_SECTIONS:
        if not spans:
            raise node.make_error("mark the mention that the rule is about, as in: It [rains]")
    elif len(spans) < 2 or not all(span.entity for span in spans):
        raise node.make_error("mark two mentions or more, each with a number, as in: [Mara]1 lost [her]1 keys")
    paragraphs = filter(None, map(str.strip, text.split("\n\n")))
    return Example(
        rule=rule,
        genre=genre,
        location=node.location,
        text="\n\n".join(paragraphs),
        marked_spans=tuple(sorted(spans)),
        turns=tuple(turns),
    )


def iter_rule_nodes(sections: MappingNode) -> Iterator[tuple[str, MappingNode]]:
    """Yield the path and node of every rule that may have examples."""
    for section in NON_SIEVE_SECTIONS:
        for name, rule in sections.get_mapping(section):
            yield f"{section}/{name}", rule.as_mapping()
    for sieve_name, sieve in sections.get_mapping("sieves"):
        for name, rule in sieve.as_mapping().get_mapping("rules"):
            yield f"{sieve_name}/{name}", rule.as_mapping()
    for (scheme, node), key in product(sections.get_mapping("schemes"), ("drop", "edges")):
        for name, rule in node.as_mapping().get_mapping(key):
            if isinstance(rule, MappingNode):
                yield f"schemes/{scheme}/{key}/{name}", rule


def find_examples(pack: Pack) -> tuple[list[Example], list[PackError]]:
    """Return the pack's examples and the errors in their markup, skipping those inherited from another language."""
    examples, errors, seen = [], [], set()
    # Induced rules fit the pack to one language, even if it still declares none.
    is_fitted = pack.language == UNDETERMINED_LANGUAGE and bool(pack.layers[-1].induced)
    for genre in sorted(pack.genres, key=lambda genre: genre != GENERAL_GENRE):
        if genre != GENERAL_GENRE and pack.get_rules(genre) is pack.get_rules(GENERAL_GENRE):
            continue
        for path, rule in iter_rule_nodes(pack.get_rules(genre).sections):
            try:
                nodes = rule.get_list("examples")
            except PackError as error:
                errors.append(error)
                continue
            for node in nodes:
                if (path, node.location) in seen or _get_language_at(pack, node.location) != pack.language:
                    continue
                if is_fitted and not is_defined_in_pack(pack, node.location):
                    continue
                seen.add((path, node.location))
                try:
                    examples.append(parse_example_markup(node, path, genre))
                except PackError as error:
                    errors.append(error)
    return examples, errors


def _get_language_at(pack: Pack, location: SourceLocation) -> str:
    """Return the language, declared or inherited, of the layer that contains `location`."""
    language = pack.language
    for layer in pack.layers:
        language = layer.settings["language"].as_string() if "language" in layer.settings else language
        if Path(location.file) in layer.effective_paths.values():
            break
    return language


def is_defined_in_pack(pack: Pack, location: SourceLocation) -> bool:
    """Return whether `location` is in the pack's own files or in its edited copies of inherited files."""
    file = Path(location.file)
    return file in pack.layers[-1].effective_paths or pack.directory / COPIES_DIRECTORY in file.parents
