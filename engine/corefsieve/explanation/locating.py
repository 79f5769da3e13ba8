"""Resolve span queries, such as `her` or `her#2`, to word extents in a document."""

import re
from collections.abc import Callable
from itertools import accumulate
from unicodedata import normalize

from corefsieve.document import Document
from corefsieve.errors import InputError, format_unknown_name
from corefsieve.explanation.analysis import Extent, Trace

_OCCURRENCE_PATTERN = re.compile(r"(?P<text>.+?)\s*#(?P<number>[1-9][0-9]{0,8})", re.DOTALL)


def _normalize_text(text: str) -> str:
    return normalize("NFKD", "".join(text.split())).replace("’", "'")


def _normalize_and_casefold(text: str) -> str:
    return _normalize_text(text).casefold()


def _strip_occurrence_number(query: str) -> str:
    return match["text"] if (match := _OCCURRENCE_PATTERN.fullmatch(query)) else query


def find_occurrences(document: Document, query: str) -> list[Extent]:
    """Find all whole-word matches of `query`, ignoring its occurrence number and whitespace.

    Case is ignored only if there is no case-sensitive match.
    """
    for normalize_text in (_normalize_text, _normalize_and_casefold):
        query_text = normalize_text(_strip_occurrence_number(query))
        forms = list(map(normalize_text, document.words.form))
        word_by_offset = {offset: index for index, offset in enumerate(accumulate(map(len, forms), initial=0))}
        starts = (match.start() for match in re.finditer(f"(?={re.escape(query_text)})", "".join(forms)))
        extents = [
            (word_by_offset[start], word_by_offset[end] - 1)
            for start in starts
            if query_text and start in word_by_offset and (end := start + len(query_text)) in word_by_offset
        ]
        if extents:
            return extents
    return []


def format_span_query(document: Document, extent: Extent) -> str:
    """Return the query that selects `extent`, with an occurrence number if its text is ambiguous."""
    first, last = extent
    text = " ".join(document.words.form[first : last + 1])
    occurrences = find_occurrences(document, f"{text}#1")
    return f"{text}#{occurrences.index(extent) + 1}" if len(occurrences) > 1 and extent in occurrences else text


def find_document(
    prepare_documents: Callable[[list[Document]], list[Document]],
    documents: list[Document],
    document_id: str | None,
    queries: list[str],
) -> Document:
    """Return the first document that matches all `queries`, after preparing it.

    Args:
        prepare_documents: Parses documents. It is called only for those that contain every query as a substring.
        documents: The documents to search.
        document_id: If given, only documents with this `id` or `unique_id` are searched.
        queries: Span queries.

    Raises:
        InputError: If `document_id` is unknown or no document matches.
    """
    if document_id is not None:
        valid_ids = [document.unique_id for document in documents]
        documents = [document for document in documents if document_id in (document.id, document.unique_id)]
        if not documents:
            raise InputError(format_unknown_name("document", document_id, valid_ids))
    query_texts = [_normalize_and_casefold(_strip_occurrence_number(query)) for query in queries]
    for document in documents:
        document_texts = [_normalize_and_casefold(text) for text in (document.text, "".join(document.words.form))]
        if all(any(query_text in text for text in document_texts) for query_text in query_texts):
            (prepared_document,) = prepare_documents([document])
            if all(find_occurrences(prepared_document, query) for query in queries):
                return prepared_document
    prefix = f"document {documents[0].label} doesn't have" if len(documents) == 1 else "no document has"
    raise InputError(f"{prefix} {' and '.join(map(repr, queries))} as whole words")


def select_extents(trace: Trace, anaphor_query: str, candidate_query: str | None = None) -> list[Extent]:
    """Resolve one or two queries in the trace of a single document.

    Without occurrence numbers, this selects the first anaphor that follows a candidate (or has a link, if
    `candidate_query` is None), and the nearest candidate before it.

    Raises:
        InputError: If an occurrence number is out of range, or both queries select the same span.
    """
    anaphors = _find_matching_extents(trace, anaphor_query)
    if candidate_query is None:
        linked_anaphors = set(trace.links.anaphor.tolist())
        return [next((extent for extent in anaphors if trace.find_mention(extent) in linked_anaphors), anaphors[0])]
    candidates = _find_matching_extents(trace, candidate_query)
    anaphor = next((extent for extent in anaphors if extent > candidates[0]), anaphors[0])
    if not (candidates := [extent for extent in candidates if extent != anaphor]):
        hint = "select another occurrence, as in WORDS#2"
        raise InputError(f"the anaphor and the candidate are the same words, '{anaphor_query}'; {hint}")
    return [anaphor, max((extent for extent in candidates if extent < anaphor), default=candidates[0])]


def _find_matching_extents(trace: Trace, query: str) -> list[Extent]:
    """Return the numbered occurrence, or else the occurrences that are mentions, or else all occurrences."""
    (document,) = trace.documents
    occurrences = find_occurrences(document, query)
    if match := _OCCURRENCE_PATTERN.fullmatch(query):
        if (number := int(match["number"])) > len(occurrences):
            message = f"document {document.label} has only {len(occurrences)} of '{match['text']}'"
            raise InputError(message, document.location)
        return [occurrences[number - 1]]
    return [extent for extent in occurrences if trace.find_mention(extent) is not None] or occurrences
