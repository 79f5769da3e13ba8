"""Convert QurAna and the Quranic Arabic Corpus's morphology to documents, and score pronoun resolution."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from corefsieve import Document, InputError
from corefsieve.formats import InputChunk, read_chunk

MAX_OVERLAPPING_SEGMENTS = 6
"""A mention with more segments is correct only if it lies within an antecedent."""

_UPOS = {
    "noun": "NOUN",
    "pronoun": "PRON",
    "verb": "VERB",
    "adjective": "ADJ",
    "determiner": "DET",
    "preposition": "ADP",
    "conjunction": "CCONJ",
    "adverb": "ADV",
}
_FEATURES = {
    "Gender": ("gn", {"m": "Masc", "f": "Fem"}),
    "Number": ("nu", {"s": "Sing", "d": "Dual", "p": "Plur"}),
    "Person": ("ps", {"1": "1", "2": "2", "3": "3"}),
    "PronType": ("posx", {"personal": "Prs", "relative": "Rel", "demonstrative": "Dem"}),
}


class Pronoun(NamedTuple):
    """An annotated pronoun. `word` and `antecedent` are word indices."""

    word: int
    concept: str
    antecedent: range
    """Empty if the text contains no antecedent."""


@dataclass(frozen=True)
class Chapter:
    """A chapter's pronoun annotations, and its `document`, which has no entities."""

    number: int
    document: Document
    pronouns: list[Pronoun]

    @property
    def scored_pronouns(self) -> list[Pronoun]:
        """The third-person pronouns that have an earlier antecedent."""
        return [
            pronoun
            for pronoun in self.pronouns
            if "Person=3" in self.document.words.feats[pronoun.word]
            and pronoun.antecedent
            and pronoun.antecedent.start < pronoun.word
        ]

    def group_spans_by_concept(self, include_antecedents: bool) -> dict[str, set[range]]:
        """Return the spans of each concept's pronouns and, optionally, of their antecedents."""
        spans = defaultdict(set)
        for word, concept, antecedent in self.pronouns:
            spans[concept].add(range(word, word + 1))
            if include_antecedents and antecedent:
                spans[concept].add(antecedent)
        return spans


def _extract_letters(form: str) -> str:
    return "".join(character for character in form if unicodedata.category(character) == "Lo")


def _read_feature(file: Path) -> dict[int, str]:
    """Read a Text-Fabric feature file, in which a line without a node number refers to the next node."""
    values, node = {}, 0
    for line in file.read_text("utf-8").partition("\n\n")[2].splitlines():
        number, _, value = line.rpartition("\t")
        node = int(number) if number else node + 1
        values[node] = value
    return values


class _Morphology:
    """The analysis of every segment of the text, indexed by letter offset."""

    def __init__(self, directory: Path) -> None:
        self._features = {file.stem: _read_feature(file) for file in directory.glob("*.tf")}
        letters_by_node = {
            node: letters for node, form in self._features["unicode"].items() if (letters := _extract_letters(form))
        }
        self.letters = "".join(letters_by_node.values())
        self._nodes = list(letters_by_node)
        self._starts = list(accumulate(map(len, letters_by_node.values()), initial=0))

    def get_columns(self, start: int, length: int) -> list[str]:
        """Return the lemma, UPOS, XPOS and features of the segment that overlaps this range of letters most."""
        starts, end = self._starts, start + length
        index = max(
            range(bisect_right(starts, start) - 1, bisect_left(starts, end)),
            key=lambda index: min(end, starts[index + 1]) - max(start, starts[index]),
        )
        node_features = {name: values.get(self._nodes[index], "") for name, values in self._features.items()}
        feats = "|".join(
            f"{name}={values[node_features[key]]}"
            for name, (key, values) in _FEATURES.items()
            if node_features[key] in values
        )
        upos = "PROPN" if node_features["posx"] == "proper" else _UPOS.get(node_features["pos"], "PART")
        return [node_features["lemma"] or "_", upos, "_", feats or "_"]


def read_chapters(directory: Path) -> list[Chapter]:
    """Read the annotated chapters, sorted by number."""
    morphology = _Morphology(directory / "tf" / "0.4")
    chapters = (_read_chapter(file, morphology) for file in (directory / "data" / "quran-pron").glob("*.xml"))
    return sorted(chapters, key=lambda chapter: chapter.number)


def _read_chapter(file: Path, morphology: _Morphology) -> Chapter:
    # A licence comment precedes the XML declaration, which makes the file ill-formed.
    root = ElementTree.fromstring(re.sub(r"(?s)\A.*?\?>", "", file.read_text("utf-8")))
    # A few segments have no letters: they represent an implicit pronoun.
    verses = [
        [
            (int(segment.attrib["id"]), form)
            for segment in verse.iter("seg")
            if _extract_letters(form := (segment.text or "").strip())
        ]
        for verse in root
    ]
    offset = morphology.letters.find("".join(_extract_letters(form) for verse in verses for _, form in verse))
    if offset < 0:
        raise InputError(f"the letters of {file} are not in the morphology")
    lines = [f"# newdoc id = {root.attrib['id']}"]
    for verse in verses:
        for number, (_, form) in enumerate(verse, 1):
            length = len(_extract_letters(form))
            lines.append("\t".join([str(number), form, *morphology.get_columns(offset, length), *"____"]))
            offset += length
        lines.append("")
    (document,) = read_chunk(InputChunk("conllu", "\n".join(lines) + "\n", str(file), file.stem))
    segment_ids = [segment for verse in verses for segment, _ in verse]
    return Chapter(int(root.attrib["id"]), document, list(_iter_pronouns(root, segment_ids)))


def _iter_pronouns(root: ElementTree.Element, segment_ids: list[int]) -> Iterator[Pronoun]:
    word_by_segment_id = {segment: word for word, segment in enumerate(segment_ids)}
    for pronoun in root.iter("pron"):
        if (segment := int(pronoun[0].attrib["id"])) in word_by_segment_id:
            first, last = map(int, pronoun.attrib["ant"].split())
            yield Pronoun(
                word_by_segment_id[segment],
                pronoun.attrib["con"],
                range(bisect_left(segment_ids, first), bisect_right(segment_ids, last)),
            )


def is_correct_antecedent(mention: range, spans: set[range]) -> bool:
    """Return whether `mention` overlaps one of `spans`, subject to `MAX_OVERLAPPING_SEGMENTS`."""
    return any(
        span.start < mention.stop
        and mention.start < span.stop
        and (len(mention) <= MAX_OVERLAPPING_SEGMENTS or (span.start <= mention.start and mention.stop <= span.stop))
        for span in spans
    )


def find_predicted_antecedents(response: Document) -> dict[int, range]:
    """Map the index of each one-word mention to the span of the preceding mention of its entity."""
    antecedents: dict[int, range] = {}
    for entity in response.entities:
        spans = [range(mention.token_start, mention.token_end) for mention in entity.mentions]
        spans.sort(key=lambda span: (span.start, -span.stop))
        antecedents |= {span.start: previous for previous, span in pairwise(spans) if len(span) == 1}
    return antecedents


def compute_outcomes(chapter: Chapter, predictions: dict[int, range], strict: bool = False) -> list[bool]:
    """Return whether each scored pronoun's prediction is correct. `strict` rejects other pronouns' antecedents."""
    spans_by_concept = chapter.group_spans_by_concept(include_antecedents=not strict)
    return [
        word in predictions
        and is_correct_antecedent(
            predictions[word], (spans_by_concept[concept] | {antecedent}) - {range(word, word + 1)}
        )
        for word, concept, antecedent in chapter.scored_pronouns
    ]
