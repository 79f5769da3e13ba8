"""Read MMC, CLUEWSC and the Chinese literature corpus. Rules were written from "train", and "dev" is held out."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import corefsieve
from benchmarks.corpora import Corpora
from corefsieve import Document, Mention
from corefsieve.document import create_annotated_entity
from corefsieve.frontends import FrontEnd

type CharSpan = tuple[int, int]
_POSSESSIVE = "的"


def read_scenes(corpora: Corpora, part: str) -> list[Document]:
    """Read one part of MMC's corrected scenes. Every third scene belongs to "dev"."""
    documents = corefsieve.read(corpora["mmc"] / "corrected.conll")
    return [scene for index, scene in enumerate(documents) if (index % 3 == 1) == (part == "dev")]


def read_projected_scenes(corpora: Corpora) -> list[Document]:
    """Read MMC's projected scenes, excluding the episodes that contain a corrected scene."""
    corrected_episodes = {scene.id[:6] for part in ("train", "dev") for scene in read_scenes(corpora, part)}
    return [
        scene for scene in corefsieve.read(corpora["mmc"] / "projected.conll") if scene.id[:6] not in corrected_episodes
    ]


@dataclass(frozen=True)
class Question:
    """A CLUEWSC item. `answer` is whether `pronoun` refers to `candidate`."""

    text: str
    pronoun: CharSpan
    candidate: CharSpan
    answer: bool

    def predict_answer(self, resolved: Document) -> bool:
        """Return whether `resolved` links the pronoun to the candidate.

        A mention of the pronoun's entity must lie within the candidate, or contain it at a boundary other than as a
        possessor.
        """
        (start, end), pronoun = self.candidate, self.pronoun
        return any(
            start <= mention.start <= mention.end <= end
            or (mention.start <= start and mention.end == end)
            or (mention.start == start and mention.end > end and self.text[end] != _POSSESSIVE)
            for entity in resolved.entities
            if any((mention.start, mention.end) == pronoun for mention in entity.mentions)
            for mention in entity.mentions
            if (mention.start, mention.end) != pronoun
        )


def read_questions(corpora: Corpora, part: str) -> Iterator[Question]:
    """Yield the items of one part of CLUEWSC."""
    for line in (corpora["cluewsc"] / f"{part}_few_all.json").read_text("utf-8").splitlines():
        item = json.loads(line)
        candidate, pronoun = (
            (start := item["target"][f"{span}_index"], start + len(item["target"][f"{span}_text"]))
            for span in ("span1", "span2")
        )
        yield Question(item["text"], pronoun=pronoun, candidate=candidate, answer=item["label"] == "true")


def read_essays(corpora: Corpora, part: str) -> Iterator[tuple[Document, list[list[CharSpan]]]]:
    """Yield each annotated essay as raw text, with its chains. The annotation is partial."""
    directory = corpora["zh-literature"] / "relation_extraction" / ("Validation" if part == "dev" else "Training")
    for file in sorted(directory.glob("*.ann")):
        text = file.with_suffix(".txt").read_bytes().decode()
        if chains := _read_chains(file, text):
            yield Document(text, file.stem), chains


def _read_chains(file: Path, text: str) -> list[list[CharSpan]]:
    """Read the chains of a brat file, omitting spans whose offsets do not match their text."""
    rows = [line.split() for line in file.read_text("utf-8").splitlines()]
    spans = {
        span_id: (int(start), int(end))
        for span_id, _, start, end, span_text in (row for row in rows if len(row) == 5)
        if (start + end).isdigit() and text[int(start) : int(end)] == span_text
    }
    chain_by_span: dict[CharSpan, frozenset[CharSpan]] = {}
    for row in rows:
        span_ids = [argument.rpartition(":")[2] for argument in row[2:]]
        if row[1:2] == ["Coreference"]:
            endpoints = [spans[span_id] for span_id in span_ids if span_id in spans]
            chain = frozenset().union(*(chain_by_span.get(span, {span}) for span in endpoints))
            chain_by_span |= dict.fromkeys(chain, chain)
    return sorted(map(sorted, set(chain_by_span.values())))


def prepare_annotated_essays(corpora: Corpora, part: str, front_end: FrontEnd) -> list[Document]:
    """Tokenize the essays with `front_end`, and expand each annotated span to word boundaries."""
    raw_essays, chains = zip(*read_essays(corpora, part), strict=True)
    return [
        replace(essay, entities=[create_annotated_entity(_align_chain(essay, chain)) for chain in essay_chains])
        for essay, essay_chains in zip(front_end.prepare_documents(raw_essays), chains, strict=True)
    ]


def _align_chain(document: Document, chain: Sequence[CharSpan]) -> list[Mention]:
    words = document.words
    spans = {(bisect_right(words.end, start), bisect_left(words.start, end)) for start, end in chain}
    return [document.create_mention(*span) for span in sorted(spans)]
