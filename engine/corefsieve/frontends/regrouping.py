"""Group tokens into words for analysis, and project the analysis back onto the tokens."""

from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise

from corefsieve.document import NO_HEAD, Document, Span, Words


def group_tokens(document: Document, first_tokens: list[int]) -> Document:
    """Return `document` with consecutive tokens joined into untagged words.

    Args:
        document: A tokenized document.
        first_tokens: The index of each word's first token, ascending. Includes the first token of every sentence.
    """

    def find_word(token: int) -> int:
        return bisect_right(first_tokens, token) - 1

    tokens, token_ranges = document.words, list(pairwise([*first_tokens, len(document.words)]))
    return replace(
        document,
        words=Words(
            form=["".join(tokens.form[start:end]) for start, end in token_ranges],
            start=[tokens.start[start] for start, _ in token_ranges],
            end=[tokens.end[end - 1] for _, end in token_ranges],
        ),
        sentences=[
            sentence._replace(start=find_word(sentence.start), end=find_word(sentence.end - 1) + 1)
            for sentence in document.sentences
        ],
        named_entities=document.named_entities
        and [Span(find_word(start), find_word(end - 1) + 1, label) for start, end, label in document.named_entities],
    )


def project_onto_tokens(original: Document, analysed: Document, continuation_relation: str) -> Document:
    """Undo `group_tokens`: return `original` with the tags, trees and named entities of `analysed`.

    As in Universal Dependencies, a word's first token gets the word's analysis, and its other tokens depend on the
    first by `continuation_relation`. Named entities that `original` already has are kept.
    """
    tokens, words = original.words, analysed.words
    if not tokens or len(tokens) == len(words):
        return analysed
    word_by_token = [bisect_right(words.start, start) - 1 for start in tokens.start]
    first_tokens = [token for token, word in enumerate(word_by_token) if not token or word != word_by_token[token - 1]]
    alignment = [(word, first_tokens[word] == token) for token, word in enumerate(word_by_token)]
    lemma, upos, xpos, feats = (
        [column[word] if is_first else "" for word, is_first in alignment] if column else ()
        for column in (words.lemma, words.upos, words.xpos, words.feats)
    )
    parent_tokens = [NO_HEAD if parent == NO_HEAD else first_tokens[parent] for parent in words.head]
    head = [parent_tokens[word] if is_first else first_tokens[word] for word, is_first in alignment]
    deprel = [
        (words.deprel[word] if words.deprel else "") if is_first else continuation_relation
        for word, is_first in alignment
    ]
    boundaries = [*first_tokens, len(tokens)]
    projected_entities = analysed.named_entities and [
        Span(boundaries[start], boundaries[end], label) for start, end, label in analysed.named_entities
    ]
    return replace(
        original,
        words=replace(tokens, lemma=lemma, upos=upos, xpos=xpos, feats=feats, head=head, deprel=deprel),
        named_entities=projected_entities if original.named_entities is None else original.named_entities,
    )
