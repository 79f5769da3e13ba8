"""Build each document's entities from the linked mentions."""

import math
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from corefsieve.document import Entity, Mention
from corefsieve.dsl.expressions import MENTION_VARIABLE
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.interpreter.mentions import MentionSpans
from corefsieve.interpreter.words import WordTable
from corefsieve.linking.candidates import sum_preference_scores
from corefsieve.linking.linker import Links
from corefsieve.mentions.extraction import adjust_edges
from corefsieve.packs.model import NamingRules
from corefsieve.postprocessing.scheme import SchemeFilter
from corefsieve.postprocessing.substitutions import annotate_substitutions
from corefsieve.utils.arrays import NONE, Array, find_first_occurrences
from corefsieve.utils.jit import compile_cached


class _MentionColumns(NamedTuple):
    """The leading fields of `Mention`, in its order, as lists. Offsets are relative to each mention's document."""

    start: list[int]
    end: list[int]
    token_start: list[int]
    token_end: list[int]
    text: list[str]
    head: list[int]


def build_entities(evaluator: Evaluator, links: Links, scheme: SchemeFilter, naming: NamingRules) -> list[list[Entity]]:
    """Return each document's entities, in order of first mention."""
    words = evaluator.words
    rows, span_rows = scheme.select_mentions(links)
    # Group the mentions by entity, and order the entities by their first mentions.
    first_mentions = rows[np.sort(find_first_occurrences(links.entity[rows]))]
    index_by_root = np.zeros(len(links.entity), np.int64)
    index_by_root[links.entity[first_mentions]] = np.arange(len(first_mentions))
    entity_indices = index_by_root[links.entity[rows]]
    order = entity_indices.argsort(kind="stable")
    rows, spans = rows[order], scheme.spans.take(span_rows[order])

    # A first mention's parent link is NONE, which selects the appended element.
    parent_links = _find_parent_links(links.anaphor, links.candidate, first_mentions, len(links.entity))[rows]
    rules = np.append(links.rule, np.array([None]))[parent_links].tolist()
    confidences = [
        None if math.isnan(confidence) else confidence
        for confidence in np.append(links.confidence, np.nan)[parent_links].tolist()
    ]
    extents = repeat(None, len(rows))
    mentions = list(map(Mention, *_build_mention_columns(words, spans), rules, extents, confidences, strict=True))

    name_rows = _select_name_mentions(evaluator, links, naming, links.entity[first_mentions])
    name_spans = adjust_edges(
        evaluator, evaluator.mentions.spans.take(name_rows), naming.edges, Frame.from_rows(MENTION_VARIABLE, name_rows)
    )
    name_columns, document_indices = _build_mention_columns(words, name_spans), words.document[name_spans.head].tolist()
    name_texts = [
        words.documents[document_index].get_plain_text(start, end)
        for document_index, start, end in zip(document_indices, name_columns.start, name_columns.end, strict=True)
    ]
    given_names = words.vocabulary.decode(evaluator.mentions.get_column("given_entity_name")[name_rows])
    bounds = pairwise([0, *np.bincount(entity_indices).cumsum().tolist()])
    entities = [
        Entity(given_name or text, mentions[start:end])
        for given_name, text, (start, end) in zip(given_names, name_texts, bounds, strict=True)
    ]
    if naming.substitution and entities:
        annotate_substitutions(evaluator, naming.substitution, entities, rows, name_rows, name_spans)

    entities_by_document: list[list[Entity]] = [[] for _ in words.documents]
    for document_index, entity in zip(document_indices, entities, strict=True):
        entities_by_document[document_index].append(entity)
    return entities_by_document


def _build_mention_columns(words: WordTable, spans: MentionSpans) -> _MentionColumns:
    document_indices = words.document[spans.head]
    offsets = words.offsets[document_indices]
    starts, ends = words.get_column("start")[spans.first].tolist(), words.get_column("end")[spans.last].tolist()
    return _MentionColumns(
        start=starts,
        end=ends,
        token_start=(spans.first - offsets).tolist(),
        token_end=(spans.last + 1 - offsets).tolist(),
        text=[
            words.documents[document_index].text[start:end]
            for document_index, start, end in zip(document_indices.tolist(), starts, ends, strict=True)
        ],
        head=(spans.head - offsets).tolist(),
    )


def _select_name_mentions(evaluator: Evaluator, links: Links, naming: NamingRules, roots: Array) -> Array:
    """Return the mention that names each entity in `roots`. It may be one that the scheme drops, like an appositive."""
    scores = sum_preference_scores(evaluator, naming.preferences, evaluator.get_full_frame(MENTION_VARIABLE))
    order = np.lexsort([-scores, evaluator.mentions.get_column("given_entity_name")[:-1] == NONE, links.entity])
    name_rows: Array = order[links.entity[order].searchsorted(roots)]
    return name_rows


@compile_cached
def _find_parent_links(anaphors: Array, candidates: Array, first_mentions: Array, mention_count: int) -> Array:
    """Return the link that leads from each mention toward its entity's first mention, or NONE.

    An entity's links form a tree, whose leaves are removed one at a time. Each mention keeps the sum of the indices of
    its remaining links, so a leaf's sum is the index of its only link.
    """
    degrees, link_sums, parent_links = (
        np.zeros(mention_count, np.int64),
        np.zeros(mention_count, np.int64),
        np.full(mention_count, NONE),
    )
    for link in range(len(anaphors)):
        for mention in (anaphors[link], candidates[link]):
            degrees[mention] += 1
            link_sums[mention] += link
    for mention in first_mentions:
        degrees[mention] += 2  # Never a leaf.
    for leaf in range(mention_count):
        while degrees[leaf] == 1:
            link = parent_links[leaf] = link_sums[leaf]
            degrees[leaf], leaf = 0, anaphors[link] + candidates[link] - leaf
            degrees[leaf] -= 1
            link_sums[leaf] -= link
    return parent_links
