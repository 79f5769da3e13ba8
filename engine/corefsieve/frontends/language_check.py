"""Reject documents and parsers whose language is not the pack's."""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex
lazy from spacy.util import find_matching_language

from corefsieve.document import Document
from corefsieve.errors import InputError, ParserError
from corefsieve.frontends.language_model import load_identifier
from corefsieve.packs.layers import list_shipped_packs
from corefsieve.packs.pack import Pack

_UNDETERMINED = "und"
_MULTILINGUAL_MODELS = ("xx", "mul")
_NO_LINGUISTIC_CONTENT = "zxx"
_WINDOW_COUNT, _WINDOW_CHARACTERS = 8, 400
_FAST_PATH_CHARACTERS = 120
_MIN_SAMPLE_BYTES = 40
_MIN_DISTINCT_BIGRAMS = 25
_MIN_MARGIN = 7.0
"""The minimum log-likelihood ratio of another language to the pack's, divided by the square root of the byte count."""
_MIN_MIXED_RATIO = 0.1
"""A text is mixed, and accepted, if this fraction of its sample is in sentences of the pack's language."""

QUOTATION = re.compile(r'"[^"]*"|[“„][^“”]*[“”]|«[^«»]*»|「[^「」]*」|‘[^‘’]*’(?!\w)|(?<!\S)\'[^\']*\'(?!\w)')
_SENTENCE_BOUNDARY = regex.compile(r"[.!?:]\s|(?![.!?])\p{Sentence_Terminal}|\n\s*\n")
_PROSE_TOKEN = regex.compile(
    r"(?<!\S)[(¿¡—]?(?:\p{Lo}|\p{Ll}(?!\s))[\p{Ll}\p{Lo}\p{M}'’-]*+[,;.!?)،]*+(?!\S)"
    r"|\p{Lo}[\p{Lo}\p{M}]++(?![\p{Lo}#])"
)
"""A lowercase word of several letters, or a run of caseless letters. This excludes names, numbers and code."""
_ITEM_SEPARATOR = re.compile(r"[,;|\t\n]\s*")


def require_language(pack: Pack, document: Document) -> None:
    """Raise `InputError` if `document` is clearly not in the language of `pack`. The message names the pack to use."""
    if not (language := identify_other_language(document.text, _get_language_code(pack))):
        return
    shipped_packs = [Pack(name) for name in list_shipped_packs() if "-" not in name]
    if matches := [shipped for shipped in shipped_packs if _get_language_code(shipped) == language]:
        hint = f"use --pack {matches[0].name}"
    else:
        names = " or ".join(shipped.name for shipped in shipped_packs if _get_language_code(shipped) == _UNDETERMINED)
        hint = f"use --pack {names}, with CoNLL-U input or a --parser for that language"
    message = f"document {document.label} is in language {language}, but the pack '{pack.name}' is for {pack.language}"
    raise InputError(f"{message}; {hint}", document.location)


def require_parser_language(pack: Pack, parser_name: str, parser_language: str) -> None:
    """Raise `ParserError` if `parser_language`, a spaCy language code, differs from the language of `pack`."""
    language = _get_language_code(pack)
    if language in (_UNDETERMINED, parser_language) or parser_language in _MULTILINGUAL_MODELS:
        return
    spacy_language = find_matching_language(language)
    if spacy_language != parser_language and (spacy_language or language in load_identifier().labels):
        raise ParserError(
            f"the parser '{parser_name}' is for language {parser_language}, but the pack '{pack.name}' is for "
            f"{pack.language}; choose a parser and a pack of the same language"
        )


def identify_other_language(text: str, expected_language: str) -> str | None:
    """Return the language code of `text` if it clearly differs from `expected_language`, or else None.

    The cost is bounded. The result is None for short or mixed text, and if the model lacks `expected_language`.
    """
    if expected_language == _UNDETERMINED or len(text[:_MIN_SAMPLE_BYTES].encode(errors="replace")) < _MIN_SAMPLE_BYTES:
        return None
    identifier = load_identifier()
    # A long text is probed at three offsets, as any one of them may be in a quotation.
    quarters = (1, 2, 3) if len(text) > _WINDOW_COUNT * _WINDOW_CHARACTERS else (2,)
    starts = (max(len(text) - _FAST_PATH_CHARACTERS, 0) * quarter // 4 for quarter in quarters)
    if all(
        identifier.classify(text[start : start + _FAST_PATH_CHARACTERS])[0] == expected_language for start in starts
    ):
        return None
    sentences = list(_sample_prose(text))
    sample = " ".join(sentences)
    byte_count = len(sample.encode())
    if byte_count < _MIN_SAMPLE_BYTES or len(set(pairwise(sample))) < _MIN_DISTINCT_BIGRAMS:
        return None
    scores = _score_languages(sample, expected_language)
    language = next(iter(scores))
    margin = (scores[language] - scores.get(expected_language, scores[language])) / byte_count**0.5
    if language == _NO_LINGUISTIC_CONTENT or margin < _MIN_MARGIN:
        return None
    expected_length = sum(
        len(sentence)
        for sentence in sentences
        if next(iter(_score_languages(sentence, expected_language))) == expected_language
    )
    return None if expected_length >= _MIN_MIXED_RATIO * len(sample) else language


def _get_language_code(pack: Pack) -> str:
    """Return the primary subtag of the pack's language, without a region or script."""
    return re.split(r"[-_]", pack.language)[0].lower()


def _score_languages(text: str, expected_language: str) -> dict[str, float]:
    """Return log-likelihoods in descending order.

    Other languages without a two-letter code are omitted: most are regional varieties of one that has such a code.
    """
    return {
        language: score
        for language, score in load_identifier().rank(text)
        if len(language) == 2 or language in (expected_language, _NO_LINGUISTIC_CONTENT)
    }


def _sample_prose(text: str) -> Iterator[str]:
    """Yield the prose tokens of each sentence in evenly spaced windows of `text`, outside quotations.

    A sentence is skipped if they are under a third of its characters, as in a list of names or source code, or if
    it has a separator for every two words, as in a table.
    """
    windows = [text]
    if len(text) > _WINDOW_COUNT * _WINDOW_CHARACTERS:
        stride = len(text) // _WINDOW_COUNT
        windows = [text[index * stride : index * stride + _WINDOW_CHARACTERS] for index in range(_WINDOW_COUNT)]
    for window in windows:
        for sentence in _SENTENCE_BOUNDARY.split(QUOTATION.sub(" ", window)):
            tokens, runs = _PROSE_TOKEN.findall(sentence), sentence.split()
            is_tabular = 2 * len(_ITEM_SEPARATOR.findall(sentence.strip())) >= len(runs)
            if tokens and not is_tabular and 3 * sum(map(len, tokens)) >= sum(map(len, runs)):
                yield " ".join(tokens)
