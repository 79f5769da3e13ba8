"""Reparse annotated documents from their raw text, so that classifiers are trained on the parser's errors too."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import batched

from corefsieve.document import Document, Entity
from corefsieve.frontends import FrontEnd

_DOCUMENTS_PER_BATCH = 20


def to_raw_text(gold: Document) -> Document:
    """Return a copy with a blank line before each paragraph and before each sentence that has a speaker."""
    words, text_parts, word_shifts = gold.words, [], []
    position = shift = 0
    for sentence in gold.sentences:
        start, end = words.start[sentence.start], words.end[sentence.end - 1]
        separator = "\n\n" if sentence.speaker and position else gold.text[position:start]
        shift += len(separator) - (start - position)
        text_parts += [separator, gold.text[start:end]]
        word_shifts += [shift] * (sentence.end - sentence.start)
        position = end
    starts, ends = (
        [offset + word_shift for offset, word_shift in zip(offsets, word_shifts, strict=True)]
        for offsets in (words.start, words.end)
    )
    document = replace(gold, text="".join(text_parts), words=replace(words, start=starts, end=ends))
    document.entities = [
        Entity(
            entity.name,
            [
                document.create_mention(mention.token_start, mention.token_end)
                for mention in entity.mentions
                if mention.text
            ],
        )
        for entity in gold.entities
    ]
    return document


def reparse_documents(front_end: FrontEnd, documents: Sequence[Document]) -> list[Document]:
    """Parse each document from its text alone, and project its annotation onto the parser's tokens."""
    return prepare_annotated_documents(
        front_end,
        (Document(document.text, document.id, entities=document.entities) for document in map(to_raw_text, documents)),
    )


def prepare_annotated_documents(front_end: FrontEnd, documents: Iterable[Document]) -> list[Document]:
    """Run the front end on the documents that have entities. Raw text's annotation is projected by character offset."""
    annotated = [document for document in documents if document.entities]
    return [
        prepared if original.words else project_annotation(prepared, original)
        for batch in batched(annotated, _DOCUMENTS_PER_BATCH, strict=False)
        for original, prepared in zip(batch, front_end.prepare_documents(batch), strict=True)
    ]


def project_annotation(parsed: Document, gold: Document) -> Document:
    """Return `parsed` with the entities of `gold`. Each mention covers the tokens that overlap its character span."""
    words, entities = parsed.words, []
    for entity in gold.entities:
        token_spans = [
            (bisect_right(words.end, mention.start), bisect_left(words.start, mention.end))
            for mention in entity.mentions
        ]
        if mentions := [parsed.create_mention(start, end) for start, end in token_spans if start < end]:
            entities.append(Entity(entity.name, mentions))
    return replace(parsed, entities=entities)
