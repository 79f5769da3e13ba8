"""OntoGUM as gold trees and as CoNLL-2012 constituents, and scoring by character spans for raw text."""

import re
from collections.abc import Iterable
from itertools import accumulate

import corefsieve
from benchmarks.corpora import Corpora
from corefsieve.document import Document, Entity, Mention, Span, Words
from corefsieve.scoring import Scores, score_pairs


def read_ontogum(corpora: Corpora, part: str) -> list[Document]:
    """Read the "train" or "dev" part, with gold trees."""
    return list(corefsieve.read(corpora["gum"] / "ontogum" / part))


def score_by_characters(keys: Iterable[Document], responses: Iterable[Document]) -> Scores:
    """Score by character spans, so that a key and its response may be tokenized differently."""
    return score_pairs(zip(map(_tokenize_by_character, keys), map(_tokenize_by_character, responses), strict=True))


def create_character_mention(start: int, end: int, text: str) -> Mention:
    """Return a mention whose token offsets equal its character offsets."""
    return Mention(start=start, end=end, token_start=start, token_end=end, text=text)


def _tokenize_by_character(document: Document) -> Document:
    entities = [
        Entity(
            entity.name,
            [create_character_mention(mention.start, mention.end, mention.text) for mention in entity.mentions],
        )
        for entity in document.entities
    ]
    return Document(document.text, document.id, words=Words(document.text), entities=entities)


def to_constituent_document(gold: Document, bracketed_trees: str) -> Document | None:
    """Return `gold` with the layers of a CoNLL-2012 file: tags, constituents and speakers, but no lemmas or paragraphs.

    Returns None if `bracketed_trees` lacks some of the words, as in a few of GUM's documents.
    """
    tags: list[str] = []
    spans: list[Span] = []
    open_phrases: list[tuple[int, str]] = []
    for tag, label in re.findall(r"\(([^\s()]+) [^\s()]+\)|\(([^\s()]+)|\)", bracketed_trees):
        if tag:
            tags.append(tag)
        elif label:
            open_phrases.append((len(tags), label.partition("-")[0]))
        else:
            start, label = open_phrases.pop()
            spans.append(Span(start, len(tags), label))
    if len(tags) != len(gold.words):
        return None
    next_starts = list(accumulate(len(form) + 1 for form in gold.words.form))
    return Document(
        " ".join(gold.words.form),
        gold.id,
        genre=gold.genre,
        words=Words(gold.words.form, [0, *next_starts[:-1]], [start - 1 for start in next_starts], xpos=tags),
        sentences=[sentence._replace(paragraph=0, addressee="") for sentence in gold.sentences],
        constituents=spans,
    )
