"""Segment text that is written without spaces into sentences and words, and tag the words, with jieba."""

import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise

lazy from jieba import Tokenizer
lazy from jieba.posseg import POSTokenizer

from corefsieve.document import VISIBLE_CHAR_CLASS, Document, Sentence, Words
from corefsieve.frontends.lines import LineSpan, split_paragraphs
from corefsieve.frontends.regrouping import group_tokens
from corefsieve.packs.frontend_model import DictionaryEntry, SegmenterRules
from corefsieve.utils.locking import cache_with_lock

GUESSED_TAG_PREFIX = "?"
"""Prefixes the tag of an out-of-vocabulary word. The predicted tags of its parts follow, joined by `+`."""

# The length is bounded because jieba takes quadratic time on a run without punctuation.
_NON_SPACE_RUN = re.compile(VISIBLE_CHAR_CLASS + "{1,500}")
_WORD_CACHE_SIZE = 100_000
_MAX_GUESS_CHARACTERS = 12
_MAX_MULTICHARACTER_RATIO = 0.02
"""Input counts as tokenized by character if at most this fraction of its tokens are longer dictionary words."""


class Segmenter:
    """A word segmenter and part-of-speech tagger that combines jieba's dictionary with a pack's.

    Args:
        rules: The pack's dictionary and regular expressions.
        variants: A `str.translate` table from variant to standard characters, applied before every lookup.
    """

    def __init__(self, rules: SegmenterRules, variants: Mapping[int, str]) -> None:
        self._rules = rules
        self._variants = variants
        self._pack_dictionary = {word.translate(variants): entry for word, entry in rules.dictionary.items()}
        self._tagger = _load_jieba(tuple(self._pack_dictionary.items()), tuple(variants.items()))
        self._tag_by_word: Mapping[str, str] = self._tagger.word_tag_tab
        self._get_cached_tag = lru_cache(_WORD_CACHE_SIZE)(self._look_up_tag)
        self._get_cached_parts = lru_cache(_WORD_CACHE_SIZE)(self._split_word)

    def segment_document(self, document: Document) -> Document:
        """Return a copy of the raw-text `document` with sentences and tagged words."""
        forms: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        sentences = []
        for paragraph_index, lines in enumerate(split_paragraphs(document.text, self._rules)):
            text, offsets = self._unwrap_lines(document.text, lines)
            normalized = text.translate(self._variants)
            boundaries = [0, *(match.end() for match in self._rules.sentence_end.finditer(normalized)), len(text)]
            for sentence_start, sentence_end in pairwise(boundaries):
                if spans := list(self._iter_word_spans(normalized, sentence_start, sentence_end)):
                    sentences.append(Sentence(len(forms), len(forms) + len(spans), paragraph_index))
                    forms += [text[start:end] for start, end in spans]
                    starts += [offsets[start] for start, _ in spans]
                    ends += [offsets[end - 1] + 1 for _, end in spans]
        return self._add_tags(replace(document, words=Words(form=forms, start=starts, end=ends), sentences=sentences))

    def tag_document(self, document: Document) -> Document:
        """Return the tokenized `document` with tags, or unchanged if it already has tags.

        If its tokens are single characters, they are first grouped into words.
        """
        if document.words.xpos or document.words.upos:
            return document
        forms = [form.translate(self._variants) for form in document.words.form]
        if sum(len(form) > 1 and form in self._tag_by_word for form in forms) > _MAX_MULTICHARACTER_RATIO * len(forms):
            return self._add_tags(document)
        first_tokens = []
        for sentence in document.sentences:
            tokens = forms[sentence.start : sentence.end]
            # Group only single characters: a longer token is already a word.
            text = "".join(token if len(token) == 1 else " " for token in tokens)
            continuations = {
                index for start, end in self._iter_word_spans(text, 0, len(text)) for index in range(start + 1, end)
            }
            first_tokens += [sentence.start + index for index in range(len(tokens)) if index not in continuations]
        return self._add_tags(group_tokens(document, first_tokens))

    def _add_tags(self, document: Document) -> Document:
        lemmas = [form.translate(self._variants) for form in document.words.form]
        tags = list(map(self._get_cached_tag, lemmas))
        return replace(document, words=replace(document.words, lemma=lemmas, xpos=tags))

    def _unwrap_lines(self, text: str, lines: list[LineSpan]) -> tuple[str, list[int]]:
        """Return the concatenation of `lines`, and the offset in `text` of each of its characters.

        A line break between two letters of a script that uses spaces becomes a space.
        """
        parts: list[str] = []
        offsets: list[int] = []
        for start, end in lines:
            if (
                offsets
                and (adjacent_characters := text[offsets[-1]] + text[start]).isalpha()
                and self._rules.unsplittable.fullmatch(adjacent_characters)
            ):
                parts.append(" ")
                offsets.append(start - 1)
            parts.append(text[start:end])
            offsets += range(start, end)
        return "".join(parts), offsets

    def _iter_word_spans(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Yield the character range of each word in `text[start:end]`."""
        for run in _NON_SPACE_RUN.finditer(text, start, end):
            words = self._tagger.tokenizer.cut(run[0])
            lengths = (len(part) for word in words for part in self._get_cached_parts(word))
            forbidden_boundaries = {
                index
                for match in self._rules.unsplittable.finditer(text, run.start(), run.end())
                for index in range(match.start() + 1, match.end())
            }
            boundaries = accumulate(lengths, initial=run.start())
            yield from pairwise(boundary for boundary in boundaries if boundary not in forbidden_boundaries)

    def _split_word(self, word: str) -> tuple[str, ...]:
        """Split `word` recursively at the group ends of the first split pattern that divides it."""
        if word in self._pack_dictionary:
            return (word,)
        for regex in self._rules.splits + (() if word in self._tag_by_word else self._rules.unknown_splits):
            if match := regex.fullmatch(word):
                boundaries = sorted({0, len(word), *(max(match.end(group + 1), 0) for group in range(regex.groups))})
                if len(boundaries) > 2:
                    return tuple(
                        part for start, end in pairwise(boundaries) for part in self._get_cached_parts(word[start:end])
                    )
        return (word,)

    def _look_up_tag(self, word: str) -> str:
        return self._tag_by_word.get(word) or GUESSED_TAG_PREFIX + "+".join(
            part.flag for part in self._tagger.cut(word[:_MAX_GUESS_CHARACTERS])
        )


@cache_with_lock
def _load_jieba(
    entries: tuple[tuple[str, DictionaryEntry], ...], variants: tuple[tuple[int, str], ...]
) -> POSTokenizer:
    """Return a separate tagger with `entries` added, so that a pack shares no dictionary with other users of jieba.

    This module uses undocumented attributes of jieba. tests/test_chinese.py compares them with its public API.
    """
    # The first use of each lazy name imports jieba, whose modules emit warnings.
    with warnings.catch_warnings(action="ignore"):
        tokenizer = Tokenizer()
        tagger = POSTokenizer(tokenizer)
    # Replaces `tokenizer.initialize()`, which logs, and reads and writes a cache in the shared temporary directory.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    translation = dict(variants)
    tags, variant_characters = tagger.word_tag_tab, frozenset(map(chr, translation))
    # Lookups use standard characters, so add the standard spelling of each dictionary word that has a variant.
    for word in [word for word in tags if not variant_characters.isdisjoint(word)]:
        if tokenizer.FREQ[word] > tokenizer.FREQ.get(normalized := word.translate(translation), 0):
            tokenizer.add_word(normalized, tokenizer.FREQ[word], tags.get(normalized, tags[word]))
    for word, entry in entries:
        tokenizer.add_word(word, entry.frequency, entry.tag)
    tagger.makesure_userdict_loaded()
    return tagger
