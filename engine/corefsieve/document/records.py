"""Create a document from a dict with the layout of a line of `jsonl` input."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from corefsieve.document.alignment import align_segments
from corefsieve.document.annotations import apply_user_annotations
from corefsieve.document.model import (
    CharSpan,
    DocumentBase,
    Sentence,
    assign_addressees,
    build_text_and_words,
    create_annotated_entity,
    has_visible_text,
)
from corefsieve.errors import InputError

NO_SPEAKER = "-"
_MISSING_SPEAKERS = (None, "", NO_SPEAKER, "_")
LAYOUT_FIELDS = ("text", "sentences", "speakers", "clusters", "given")
_ID_FIELDS = ("id", "doc_key")


def get_record_id(record: Mapping[str, Any]) -> str:
    """Return the record's `id` or else its `doc_key` as a string, or '' if it has neither."""
    return next((str(record[name]) for name in _ID_FIELDS if record.get(name) not in (None, "")), "")


def from_record[D: DocumentBase](document_class: type[D], record: Mapping[str, Any], document_id: str) -> D:
    """Create an instance of `document_class` from a `jsonl` record.

    Raises:
        InputError: `record` has neither `text` nor `sentences`, or has an invalid field.
    """
    text, speakers = record.get("text"), record.get("speakers")
    sentences: Any = record.get("sentences")
    if not isinstance(text, str | None):
        raise InputError(f"'text' must be a string, got {type(text).__name__}")
    document = document_class(text or "", document_id, genre=_get_genre(record))
    unused_fields = {"sentences", "speakers", "clusters"}
    if _is_list_of(sentences, list) and all(_is_list_of(sentence, str) for sentence in sentences) and any(sentences):
        _add_words(document, sentences, speakers)
        _add_clusters(document, record.get("clusters") or [])
        unused_fields = set()
    elif _is_list_of(sentences, str) and sentences:
        _add_turns(document, sentences, speakers)
        unused_fields = {"clusters"}
    elif text is None and not (_is_list_of(sentences, list) and not any(sentences)):
        if "text" in record and sentences is None:
            raise InputError("'text' is null")
        if sentences is None:
            raise InputError(f"expected 'text' or 'sentences', but the fields are: {', '.join(map(str, record))}")
        raise InputError("'sentences' must be a list of lists of words, or a list of strings")
    # A field of the layout that has a value but was not read is carried through like any other.
    document.fields = {
        name: value
        for name, value in record.items()
        if name not in LAYOUT_FIELDS or (name in unused_fields and value not in (None, []))
    }
    return apply_user_annotations(document, record.get("given") or {})


def _is_list_of(value: Any, item_type: type) -> bool:
    """Return whether `value` is a list of `item_type`. A tuple counts as a list, at both levels."""
    accepted_types = (list, tuple) if item_type is list else item_type
    return isinstance(value, list | tuple) and all(isinstance(item, accepted_types) for item in value)


def _get_genre(record: Mapping[str, Any]) -> str | None:
    genre, document_key = record.get("genre"), record.get("doc_key")
    if isinstance(genre, str):
        return genre
    return document_key.partition("/")[0] if isinstance(document_key, str) and "/" in document_key else None


def _parse_speakers(speakers: Any, sentence_lengths: list[int]) -> list[str]:
    """Return each word's speaker. `speakers` has one per sentence, or one per word (flat or nested)."""
    sentence_count = len(sentence_lengths)
    if speakers in (None, []):
        return [""] * sum(sentence_lengths)
    if isinstance(speakers, list | tuple) and sentence_count != len(speakers) == sum(sentence_lengths):
        speakers = [speakers[start:end] for start, end in pairwise(accumulate(sentence_lengths, initial=0))]
    if not isinstance(speakers, list | tuple) or len(speakers) != sentence_count:
        raise InputError(f"'speakers' must be a list with an item for each of the {sentence_count} sentences")
    word_speakers = []
    for index, (item, length) in enumerate(zip(speakers, sentence_lengths, strict=True)):
        values = item if isinstance(item, list | tuple) else [item]
        if invalid := [value for value in values if not isinstance(value, str | int | None)]:
            raise InputError(f"a speaker must be a string, an integer or null, got {type(invalid[0]).__name__}")
        names = ["" if value in _MISSING_SPEAKERS else str(value) for value in values]
        if len(names) != length:
            if len(set(names) - {""}) > 1:
                raise InputError(
                    f"item {index} of 'speakers' has {len(names)} values with different speakers; give one speaker, "
                    "or the sentence as a list of words with a speaker for each"
                )
            names = [max(names, default="")] * length
        word_speakers += names
    return word_speakers


def _add_words(document: DocumentBase, token_lists: Sequence[Sequence[str]], speakers: Any) -> None:
    forms, lengths = [form for tokens in token_lists for form in tokens], list(map(len, token_lists))
    if not all(forms):
        raise InputError(f"word {forms.index('')} of 'sentences' is empty")
    if document.text:
        document.words = align_segments(forms, document.text, "word")
    else:
        document.text, document.words = build_text_and_words(forms)
    document.sentences = [
        Sentence(start, end) for start, end in pairwise(accumulate(lengths, initial=0)) if end > start
    ]
    if any(word_speakers := _parse_speakers(speakers, lengths)):
        document.set_word_speakers(word_speakers)
        document.sentences = assign_addressees(document.sentences, document.speaker_spans)


def _add_turns(document: DocumentBase, sentences: Sequence[str], speakers: Any) -> None:
    if document.text:
        aligned = align_segments(sentences, document.text, "sentence")
    else:
        document.text, aligned = build_text_and_words(sentences)
    turns = map(CharSpan, aligned.start, aligned.end, _parse_speakers(speakers, [1] * len(sentences)), strict=True)
    visible_turns = (turn for turn, sentence in zip(turns, sentences, strict=True) if has_visible_text(sentence))
    document.given = replace(document.given, turns=tuple(visible_turns))


def _add_clusters(document: DocumentBase, clusters: Any) -> None:
    if not _is_list_of(clusters, list):
        raise InputError("'clusters' must be a list of lists of [first word, last word]")
    word_count = len(document.words)
    for cluster in clusters:
        for span in cluster:
            if not (_is_list_of(span, int) and len(span) == 2 and 0 <= span[0] <= span[1] < word_count):
                raise InputError(
                    f"{span} in 'clusters' must be word indices [first, last] with 0 <= first <= last < {word_count}, "
                    "written as integers"
                )
        if cluster:
            document.entities.append(
                create_annotated_entity([document.create_mention(first, last + 1) for first, last in cluster])
            )
