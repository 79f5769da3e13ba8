"""Write one line of JSON per document: with its entities, or in the layout of neural resolvers."""

import json
from collections.abc import Mapping
from typing import Any

from corefsieve.document import Document, Mention
from corefsieve.document.records import LAYOUT_FIELDS, NO_SPEAKER
from corefsieve.formats.brackets import require_words
from corefsieve.formats.losses import LossReport, list_word_mentions, report_gaps
from corefsieve.formats.output_chunk import OutputChunk

_RENAMED_FIELD_PREFIX = "input_"


def render_record(document: Document, content: Mapping[str, Any], losses: LossReport) -> OutputChunk:
    """Render a JSON line with the document's id and part, then `document.fields`, then `content`.

    A field whose name the output needs is kept under a name with `_RENAMED_FIELD_PREFIX`.
    """
    # Preserve the type of an id that was a number in the input.
    input_id = document.fields.get("id", document.id)
    record = {"id": input_id if str(input_id) == document.id else document.id}
    if document.part is not None:
        record["part"] = document.part
    for name, value in document.fields.items():
        if name in record and value in (record[name], None, ""):
            continue
        output_name = name
        while (
            output_name in record or output_name in content or (output_name != name and output_name in document.fields)
        ):
            output_name = _RENAMED_FIELD_PREFIX + output_name
        if output_name != name:
            losses.add_change(
                "input fields with the name of an output field are renamed", f"{name!r} to {output_name!r}"
            )
        record[output_name] = value
    line = json.dumps({**record, **content}, ensure_ascii=False, check_circular=bool(document.fields))
    return OutputChunk(line + "\n", warnings=losses.format_warnings())


def render_document(document: Document) -> OutputChunk:
    """Render the `json` format: the entities, with each mention's offsets, rule and confidence."""
    losses = LossReport(document, "json")
    for _, mention in document.iter_numbered_mentions():
        if mention.shape:
            report_gaps(mention, losses)
    entities = [
        {"name": entity.name, "mentions": [_serialize_mention(mention) for mention in entity.mentions]}
        for entity in document.entities
    ]
    return render_record(document, {"entities": entities}, losses)


def _serialize_mention(mention: Mention) -> dict[str, object]:
    return {
        "start": mention.start,
        "end": mention.end,
        "token_start": mention.token_start,
        "token_end": mention.token_end,
        "text": mention.text,
        "rule": mention.rule,
        "confidence": mention.confidence,
    }


def render_clusters(document: Document) -> OutputChunk:
    """Render the `jsonl` format: `sentences`, `speakers` and `clusters`, merged into the input record if any."""
    require_words(document)
    source, losses = document.source, LossReport(document, "jsonl")
    input_record = json.loads("".join(source.lines), strict=False) if source and source.format == "jsonl" else {}
    record = {
        name: value for name, value in input_record.items() if name in LAYOUT_FIELDS and name not in document.fields
    }
    if not input_record and not document.fields:
        record = {"doc_key": document.id if document.part is None else f"{document.id}_{document.part}"}
        record |= {"genre": document.genre} if document.genre else {}
    # Tokenized sentences in the input record are written back unchanged.
    if not _has_tokenized_sentences(record):
        record["text"] = record.get("text") or document.text
        record["sentences"] = [list(document.words.form[start:end]) for start, end, *_ in document.sentences]
        record["speakers"] = [
            [speaker or NO_SPEAKER for speaker in document.list_word_speakers(sentence)]
            for sentence in document.sentences
        ]
    record["clusters"] = [
        [[mention.token_start, mention.token_end - 1] for mention in mentions]
        for entity in document.entities
        if (mentions := list_word_mentions(entity.mentions, losses))
    ]
    return render_record(document, record, losses)


def _has_tokenized_sentences(record: Mapping[str, Any]) -> bool:
    sentences = record.get("sentences")
    return isinstance(sentences, list) and any(sentences) and all(map(_is_token_list, sentences))


def _is_token_list(sentence: Any) -> bool:
    return isinstance(sentence, list) and all(isinstance(word, str) for word in sentence)
