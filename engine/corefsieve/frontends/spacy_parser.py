"""Parse documents with spaCy: raw text by paragraph, and tokenized input with its words and sentences unchanged."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, islice, pairwise

lazy from spacy.language import Language
lazy from spacy.pipeline import Sentencizer
lazy from spacy.tokens import Doc

from corefsieve.document import NO_HEAD, Document, Sentence, Span, Words
from corefsieve.errors import ParserError
from corefsieve.frontends.passages import Passage, split_passages

_BATCH_WORDS = 4000
_SENTENCES_PER_PASSAGE = 8
_SURROGATE_CODE_POINTS = range(0xD800, 0xE000)


def parse_documents(
    nlp: Language, documents: Sequence[Document], character_replacements: Mapping[str, str]
) -> list[Document]:
    """Return a copy of each document with the tags, trees and named entities that `nlp` predicts, unconverted.

    `character_replacements` apply to the parser's input only; the documents keep their text and forms.

    Raises:
        ParserError: `nlp` has no dependency parser.
    """
    # spaCy cannot hash a lone surrogate, which text that was truncated inside a surrogate pair contains.
    translation = dict.fromkeys(_SURROGATE_CODE_POINTS, "\ufffd") | str.maketrans(dict(character_replacements))
    terminators = "".join(Sentencizer.default_punct_chars)
    passage_lists = [
        [] if document.words else list(split_passages(document.text, terminators)) for document in documents
    ]
    doc_lists = [
        list(_iter_pretokenized_docs(nlp, document, translation))
        if document.words
        else [nlp.make_doc(passage.text.translate(translation)) for passage in passages]
        for document, passages in zip(documents, passage_lists, strict=True)
    ]
    parsed_docs = _parse_in_batches(nlp, [doc for docs in doc_lists for doc in docs])
    return [
        _apply_parse(document, passages, list(islice(parsed_docs, len(docs))))
        for document, passages, docs in zip(documents, passage_lists, doc_lists, strict=True)
    ]


def _parse_in_batches(nlp: Language, docs: list[Doc]) -> Iterator[Doc]:
    """Parse `docs` in order, in batches of about `_BATCH_WORDS` words. spaCy's word batcher reorders long inputs."""
    batch_indices = (word_count // _BATCH_WORDS for word_count in accumulate(map(len, docs)))
    for _, group in groupby(zip(batch_indices, docs, strict=True), key=lambda pair: pair[0]):
        batch = [doc for _, doc in group]
        yield from nlp.pipe(batch, batch_size=len(batch))


def _has_provisional_sentences(document: Document) -> bool:
    """Return whether the parser may split the sentences of `document`, because its file has no boundaries."""
    return bool(document.source and not document.source.has_sentences)


def _iter_sentence_groups(sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    """Yield groups of `_SENTENCES_PER_PASSAGE` sentences, or single sentences where a group exceeds `_BATCH_WORDS`."""
    for index in range(0, len(sentences), _SENTENCES_PER_PASSAGE):
        group = sentences[index : index + _SENTENCES_PER_PASSAGE]
        if group[-1].end - group[0].start <= _BATCH_WORDS:
            yield group
        else:
            yield from ([sentence] for sentence in group)


def _iter_pretokenized_docs(nlp: Language, document: Document, translation: Mapping[int, str]) -> Iterator[Doc]:
    """Yield an unparsed Doc with fixed sentence boundaries for each group of sentences."""
    inner_start = None if _has_provisional_sentences(document) else False
    for sentences in _iter_sentence_groups(document.sentences):
        forms = document.words.form[sentences[0].start : sentences[-1].end]
        sent_starts: list[bool | int | None] = [
            word == sentence.start or inner_start
            for sentence in sentences
            for word in range(sentence.start, sentence.end)
        ]
        yield Doc(
            nlp.vocab, words=[form.translate(translation).strip() or "_" for form in forms], sent_starts=sent_starts
        )


def _apply_parse(document: Document, passages: list[Passage], docs: list[Doc]) -> Document:
    """Return `document` with the annotations of `docs`. `passages` is empty if `document` is already tokenized."""
    tags: list[tuple[str, str, str, str, str]] = []
    heads: list[int] = []
    entities: list[Span] = []
    for doc in docs:
        offset = len(heads)
        tags += [(token.lemma_, token.pos_, token.tag_, str(token.morph), token.dep_) for token in doc]
        heads += [NO_HEAD if token.head.i == token.i else offset + token.head.i for token in doc]
        entities += [Span(offset + entity.start, offset + entity.end, entity.label_) for entity in doc.ents]
    lemma, upos, xpos, feats, deprel = (column if any(column) else () for column in zip(*tags, strict=True))
    if not deprel:
        raise ParserError("this spaCy model gives no dependency trees; choose one that has a parser")
    if passages:
        document = _apply_segmentation(document, passages, docs)
    elif _has_provisional_sentences(document):
        boundaries = accumulate((len(sentence) for doc in docs for sentence in doc.sents), initial=0)
        speakers = [speaker for sentence in document.sentences for speaker in document.list_word_speakers(sentence)]
        document = replace(document, sentences=[Sentence(start, end) for start, end in pairwise(boundaries)])
        document.set_word_speakers(speakers)
    return replace(
        document,
        words=replace(document.words, lemma=lemma, upos=upos, xpos=xpos, feats=feats, head=heads, deprel=deprel),
        named_entities=entities if document.named_entities is None else document.named_entities,
    )


def _apply_segmentation(document: Document, passages: list[Passage], docs: list[Doc]) -> Document:
    """Return `document` with the words and sentences of `docs`, which has one Doc per passage."""
    starts: list[int] = []
    ends: list[int] = []
    sentences: list[Sentence] = []
    for passage, doc in zip(passages, docs, strict=True):
        offset = len(starts)
        sentences += [Sentence(offset + span.start, offset + span.end, passage.paragraph_index) for span in doc.sents]
        starts += passage.offsets[[token.idx for token in doc]].tolist()
        ends += (passage.offsets[[token.idx + len(token) - 1 for token in doc]] + 1).tolist()
    forms = [document.text[start:end] for start, end in zip(starts, ends, strict=True)]
    return replace(document, words=Words(form=forms, start=starts, end=ends), sentences=sentences)
