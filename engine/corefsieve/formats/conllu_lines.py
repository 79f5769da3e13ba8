"""Generate the CoNLL-U lines of a document that was not read from CoNLL-U, without its coreference."""

import unicodedata
from collections.abc import Iterator

from corefsieve.document import NO_HEAD, Document, Sentence
from corefsieve.document.ids import normalize_line
from corefsieve.formats.conllu import MISSING_VALUE
from corefsieve.formats.losses import LossReport


def generate_lines(document: Document, losses: LossReport) -> Iterator[str]:
    """Yield the lines. The values of `# newdoc id` and `# sent_id` are left for the writer to complete."""
    yield "# newdoc"
    if genre := normalize_line(document.genre or ""):
        yield f"# meta::genre = {genre}"
    for span in document.speaker_spans:
        losses.add_change("each sentence has only its first speaker", f"{span.label!r} at offset {span.start}")
    sentences = document.sentences
    for index, sentence in enumerate(sentences):
        if not index or sentence.paragraph != sentences[index - 1].paragraph:
            yield "# newpar"
        yield f"# sent_id = {index + 1}"
        for key, value in (("speaker", sentence.speaker), ("addressee", sentence.addressee)):
            if name := normalize_line(value):
                yield f"# {key} = {name}"
        ends_paragraph = index + 1 == len(sentences) or sentences[index + 1].paragraph != sentence.paragraph
        yield from _generate_sentence_lines(document, sentence, ends_paragraph, losses)
        yield ""


def _generate_sentence_lines(
    document: Document, sentence: Sentence, ends_paragraph: bool, losses: LossReport
) -> Iterator[str]:
    words, indices = document.words, range(sentence.start, sentence.end)
    forms = [_format_cell(words.form[index]) for index in indices]
    separators = [
        " " if (ends_paragraph and index == indices[-1]) or words.start[index + 1] != words.end[index] else ""
        for index in indices
    ]
    text = "".join(map(str.__add__, forms, separators, strict=True)).rstrip(" ")
    if not unicodedata.is_normalized("NFC", text):
        # A word starts with a character that would compose with the previous word.
        text, separators = " ".join(forms), [" "] * len(forms)
    yield f"# text = {text}"
    for index, form, separator in zip(indices, forms, separators, strict=True):
        if form != words.form[index]:
            losses.add_word_change("words are normalized in whitespace and Unicode", index, words.form[index])
        lemma, *tags = (
            column[index] if column else "" for column in (words.lemma, words.upos, words.xpos, words.feats)
        )
        head_id = deprel = ""
        if words.head:
            head, deprel = words.head[index], words.deprel[index] if words.deprel else ""
            head_id = "0" if head == NO_HEAD else str(head - sentence.start + 1)
        labels = ("_".join(label.split()) or MISSING_VALUE for label in (*tags, head_id, deprel))
        misc = MISSING_VALUE if separator else "SpaceAfter=No"
        yield "\t".join([str(index - sentence.start + 1), form, _format_cell(lemma), *labels, MISSING_VALUE, misc])


def _format_cell(value: str) -> str:
    return normalize_line(value) or MISSING_VALUE
