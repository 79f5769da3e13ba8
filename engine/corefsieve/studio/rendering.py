"""Conversion of a document to the data that the page renders: text blocks, predicted mentions and gold mentions."""

from collections import Counter
from itertools import count
from typing import NamedTuple

import numpy as np

from corefsieve.analysis.chains import Chains
from corefsieve.analysis.run import Run
from corefsieve.document import Document
from corefsieve.utils.arrays import NONE, Array

# A block ends at the first sentence boundary after this many words.
_BLOCK_WORDS = 160
# A sentence is split only if it is longer than this.
_MAX_SENTENCE_WORDS = 5 * _BLOCK_WORDS


class RenderedMention(NamedTuple):
    """A mention as a JSON array. `start` and the exclusive `end` are word indices in the document."""

    start: int
    end: int
    entity: int
    """The entity number, from 1. 0 for an extracted mention that is not in the result."""
    is_error: bool = False
    head: int = NONE
    """The head's word index. Set only if `entity` is 0."""


class _BlockHeader(NamedTuple):
    start: int
    opens_paragraph: bool = False
    speaker: str = ""


def render_text_blocks(document: Document) -> list[dict[str, object]]:
    """Split `document` into blocks of words, each word with its trailing space.

    A long paragraph becomes several blocks, so that the page can render only the visible ones.
    """
    words = document.words
    headers: list[_BlockHeader] = []
    for previous, sentence in zip([None, *document.sentences], document.sentences, strict=False):
        opens_paragraph = not previous or (previous.paragraph, previous.speaker) != (
            sentence.paragraph,
            sentence.speaker,
        )
        if opens_paragraph or sentence.start - headers[-1].start >= _BLOCK_WORDS:
            headers.append(_BlockHeader(sentence.start, opens_paragraph, sentence.speaker if opens_paragraph else ""))
        headers += [_BlockHeader(start) for start in range(sentence.start, sentence.end, _MAX_SENTENCE_WORDS)[1:]]
    next_starts = [*words.start[1:], -1]
    spaced_words = [
        form + " " * (end != start) for form, end, start in zip(words.form, words.end, next_starts, strict=False)
    ]
    ends = [*(header.start for header in headers[1:]), len(words)]
    return [
        {"start": start, "opens": opens, "speaker": speaker, "words": spaced_words[start:end]}
        for (start, opens, speaker), end in zip(headers, ends, strict=False)
    ]


def render_mentions(run: Run, index: int) -> tuple[list[RenderedMention], list[RenderedMention] | None]:
    """Return the (predicted, gold) mentions of the document at `index`.

    The predicted list includes unlinked mentions. The gold list is None for an unannotated document.
    A gold entity has the number of the predicted entity that it matches.
    """
    if not (batch := run.find_batch(index)):
        return [], None
    word_table, gold = batch.trace.evaluator.words, run.corpus.gold
    batch_index = batch.document_indices.index(index)
    offset, has_gold = int(word_table.offsets[batch_index]), bool(run.corpus.documents[index].entities)
    rows, spans = batch.trace.output_mentions
    in_document = word_table.document[spans.head] == batch_index
    codes = batch.encode_spans(spans)[in_document]
    entities = run.chains.get_entity_ids(codes).tolist()
    # Number the entities by descending size, so that the largest ones get distinct colours.
    entity_numbers = {entity: rank for rank, (entity, _) in enumerate(Counter(entities).most_common(), 1)}
    error_mask = _compute_error_mask(codes, run.chains, gold) & has_gold
    mentions = _build_rendered_mentions(
        spans.first[in_document],
        spans.last[in_document],
        offset,
        [entity_numbers[entity] for entity in entities],
        error_mask,
    )
    all_mentions = batch.trace.evaluator.mentions
    unlinked_spans = all_mentions.spans.take(
        np.setdiff1d((all_mentions.document[:-1] == batch_index).nonzero()[0], rows)
    )
    unlinked = zip(
        *((column - offset).tolist() for column in (unlinked_spans.first, unlinked_spans.last, unlinked_spans.head)),
        strict=True,
    )
    mentions += [RenderedMention(first, last + 1, entity=0, head=head) for first, last, head in unlinked]
    mentions.sort(key=lambda mention: (mention.start, -mention.end))
    if not has_gold:
        return mentions, None
    codes = gold.code[(gold.document == index) & (gold.code >= 0)]
    gold_numbers = _align_entity_numbers(
        gold.get_entity_ids(codes).tolist(), run.chains.get_entity_ids(codes).tolist(), entity_numbers
    )
    return mentions, _build_rendered_mentions(
        *batch.decode_extents(codes), offset, gold_numbers, _compute_error_mask(codes, gold, run.chains)
    )


def _build_rendered_mentions(
    first: Array, last: Array, offset: int, entities: list[int], error_mask: Array
) -> list[RenderedMention]:
    return list(
        map(
            RenderedMention,
            (first - offset).tolist(),
            (last + 1 - offset).tolist(),
            entities,
            error_mask.tolist(),
            strict=True,
        )
    )


def _compute_error_mask(codes: Array, chains: Chains, reference: Chains) -> Array:
    """Flag the mentions that `reference` lacks, or does not link to their predecessor in `chains`.

    `codes` holds integer span codes, shape (mention_count,). The result is bool, with the same shape.
    """
    error_mask: Array = (reference.get_entity_ids(codes) == NONE) | np.isin(
        codes, chains.find_links_missing_from(reference)[0]
    )
    return error_mask


def _align_entity_numbers(gold_ids: list[int], predicted_ids: list[int], entity_numbers: dict[int, int]) -> list[int]:
    """Return an entity number for each gold mention, by greedy one-to-one matching on shared mentions.

    Args:
        gold_ids: The gold entity ID of each gold mention.
        predicted_ids: The predicted entity ID of each gold mention.
        entity_numbers: The number of each predicted entity. Unmatched gold entities get higher numbers.
    """
    available_numbers, new_numbers, gold_numbers = dict(entity_numbers), count(len(entity_numbers) + 1), {}
    for (gold_id, predicted_id), _ in Counter(zip(gold_ids, predicted_ids, strict=True)).most_common():
        if gold_id not in gold_numbers and predicted_id in available_numbers:
            gold_numbers[gold_id] = available_numbers.pop(predicted_id)
    gold_numbers |= {gold_id: next(new_numbers) for gold_id in dict.fromkeys(gold_ids) if gold_id not in gold_numbers}
    return [gold_numbers[gold_id] for gold_id in gold_ids]
