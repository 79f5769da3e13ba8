"""The spaCy component. spaCy imports this module for every pipeline, so the resolver is imported lazily."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup, Token

import corefsieve
from corefsieve.document import NO_HEAD, CharSpan, Document, Sentence, Span, UserAnnotations, Words, has_visible_text
from corefsieve.errors import CorefsieveError, InputError
lazy from corefsieve.frontends.language_check import require_parser_language
lazy from corefsieve.frontends.turns import BLANK_LINE, add_turns, assign_speakers, log_detected_turns
lazy from corefsieve.resolver import Resolver

CLUSTER_KEY_PREFIX = "coref_clusters"
GIVEN_MENTIONS_KEY = "coref_given"
_LAYER_SOURCES = {
    "trees": ("DEP", ("parser",)),
    "upos": ("POS", ("tagger", "attribute_ruler", "morphologizer")),
    "xpos": ("TAG", ("tagger",)),
    "features": ("MORPH", ("attribute_ruler", "morphologizer")),
    "lemmas": ("LEMMA", ("lemmatizer", "trainable_lemmatizer")),
    "entities": ("ENT_IOB", ("ner",)),
}
"""For each layer, its token attribute and the spaCy factories that set it."""

Doc.set_extension("resolved_text", default=None, force=True)


class _TokenLocation(NamedTuple):
    """Consecutive tokens with equal locations form one sentence."""

    sentence_index: int
    turn_index: int
    paragraph_index: int


class Component:
    """Fills `doc.spans["coref_clusters_1"]` and so on, from the tags, trees and entities that the Doc has."""

    def __init__(self, resolver: Resolver, nlp: Language | None = None, name: str = "corefsieve") -> None:
        """`nlp` is the pipeline that holds this component as `name`. It defaults to an empty one."""
        self.resolver, self._nlp, self._name = resolver, nlp or Language(), name

    def __call__(self, doc: Doc) -> Doc:
        """Annotate `doc` in place and return it."""
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """Annotate `docs` in place, in batches of `batch_size`, and yield them in order.

        Raises:
            InputError: A Doc lacks a layer that the pack needs, or does not fit the pack.
            ParserError: The pipeline's language is not the pack's.
            CorefsieveError: A later component of the pipeline merges or splits tokens.
        """
        self._require_final_tokens()
        doc_iterator = iter(docs)
        while batch := list(islice(doc_iterator, batch_size)):
            documents = self.resolver.convert_parser_labels([self._to_document(doc) for doc in batch])
            for doc, document in zip(batch, self.resolver.pipe(documents), strict=True):
                _annotate_doc(doc, document)
                yield doc

    def _require_final_tokens(self) -> None:
        """Reject a later component that retokenizes, because spaCy does not update the indices in `doc.spans`."""
        names = self._nlp.pipe_names
        for name in names[names.index(self._name) + 1 :] if self._name in names else ():
            if self._nlp.get_pipe_meta(name).retokenizes:
                raise CorefsieveError(
                    f"the component '{name}' changes the tokens after '{self._name}', which would shift the "
                    f"coreference spans; add it earlier, with nlp.add_pipe({name!r}, before={self._name!r})"
                )

    def _find_missing_layers(self, doc: Doc) -> list[str]:
        """Describe each layer that the pack's rules read and `doc` lacks, with the components that add it."""
        pack = self.resolver.pack
        layers = {"trees", "upos", *pack.required_annotations}
        if pack.parser_rules.model:
            # The rules were written for the output of that whole pipeline.
            layers |= {"lemmas", "entities"}
        # A pipeline's disabled components are evidence of an omission under any pack.
        disabled_factories = {self._nlp.get_pipe_meta(name).factory for name in self._nlp.disabled}
        return [
            f"{layer} ({', '.join(factories)})"
            for layer, (attribute, factories) in _LAYER_SOURCES.items()
            if (layer in layers or disabled_factories.intersection(factories))
            # An attribute ruler alone sets the lemmas and tags of a few words.
            and not doc.has_annotation(attribute, require_complete=layer in ("lemmas", "upos"))
        ]

    def _to_document(self, doc: Doc) -> Document:
        mentions = (
            CharSpan(span.start_char, span.end_char, span.label_) for span in doc.spans.get(GIVEN_MENTIONS_KEY, ())
        )
        pack, transcript = self.resolver.pack, self.resolver.transcript
        document = add_turns(Document(doc.text, given=UserAnnotations(tuple(mentions))), transcript, pack.parser_rules)
        given = document.given
        if given.turns and transcript is None:
            log_detected_turns(document)
        if not has_visible_text(document.text):
            return document
        # A pack with a segmenter does not need the pipeline's tags or trees.
        if pack.parser_rules.segmenter_rules and not (doc.has_annotation("DEP") and doc.has_annotation("POS")):
            entities = tuple(CharSpan(span.start_char, span.end_char, span.label_) for span in doc.ents)
            return replace(document, given=replace(given, named_entities=entities))
        if missing_layers := self._find_missing_layers(doc):
            raise InputError(
                f"this Doc lacks layers that the pack '{pack.name}' needs: {'; '.join(missing_layers)}. Add corefsieve "
                "after the parser and the other components of a trained pipeline, and leave those enabled"
            )
        require_parser_language(pack, f"{doc.lang_}_{self._nlp.meta['name']}", doc.lang_)
        document = _add_words(document, doc)
        return assign_speakers(document, document.text) if given.turns else document


@Language.factory(
    "corefsieve",
    default_config={
        "pack": "en",
        "genre": None,
        "scheme": None,
        "singletons": False,
        "gold_mentions": False,
        "without": [],
        "names": None,
        "transcript": None,
        "min_confidence": 0.0,
    },
    requires=["token.dep", "token.pos"],
    assigns=["doc.spans", "doc._.resolved_text"],
)
def make_component(
    nlp: Language,
    name: str,
    pack: str,
    genre: str | None,
    scheme: str | None,
    singletons: bool,
    gold_mentions: bool,
    without: list[str] | str,
    names: Any,
    transcript: bool | None,
    min_confidence: float,
) -> Component:
    """Create the component. spaCy passes `nlp` and `name`; the other arguments are those of `corefsieve.load`."""
    resolver = corefsieve.load(
        pack,
        genre,
        scheme=scheme,
        singletons=singletons,
        gold_mentions=gold_mentions,
        without=without,
        names=names,
        transcript=transcript,
        min_confidence=min_confidence,
    )
    return Component(resolver, nlp, name)


def _add_words(document: Document, doc: Doc) -> Document:
    """Return `document` with the words, sentences and named entities of `doc`.

    Whitespace tokens and speaker labels are omitted. A blank line or a new turn also ends a sentence.
    """
    turns = document.given.turns or (CharSpan(0, len(document.text)),)
    turn_starts = [turn.start for turn in turns]
    paragraph_starts = [match.end() for match in BLANK_LINE.finditer(document.text)]
    locations: dict[int, _TokenLocation] = {}
    for sentence_index, sentence in enumerate(doc.sents):
        for token in sentence:
            turn_index = bisect_right(turn_starts, token.idx + len(token) - 1) - 1
            if turn_index >= 0 and token.idx < turns[turn_index].end and has_visible_text(token.text):
                paragraph_index = bisect_right(paragraph_starts, token.idx)
                locations[token.i] = _TokenLocation(sentence_index, turn_index, paragraph_index)
    if not locations:
        return replace(document, text="")
    tokens = [doc[index] for index in locations]
    word_by_token = {index: word for word, index in enumerate(locations)}
    sentences: list[Sentence] = []
    renumbered_paragraphs: dict[int, int] = {}
    for location, run in groupby(locations.values()):
        paragraph = renumbered_paragraphs.setdefault(location.paragraph_index, len(renumbered_paragraphs))
        start = sentences[-1].end if sentences else 0
        sentences.append(Sentence(start, start + len(list(run)), paragraph))

    def find_parent_word(token: Token) -> int:
        parent = next((ancestor.i for ancestor in token.ancestors if ancestor.i in locations), None)
        return word_by_token[parent] if parent is not None and locations[parent] == locations[token.i] else NO_HEAD

    words = Words(
        form=[token.text for token in tokens],
        start=[token.idx for token in tokens],
        end=[token.idx + len(token) for token in tokens],
        lemma=[token.lemma_ for token in tokens],
        upos=[token.pos_ for token in tokens],
        xpos=[token.tag_ for token in tokens],
        feats=[str(token.morph) for token in tokens],
        head=[find_parent_word(token) for token in tokens],
        deprel=[token.dep_ for token in tokens],
    )
    entities = [
        Span(entity_words[0], entity_words[-1] + 1, span.label_)
        for span in doc.ents
        if (entity_words := [word_by_token[token.i] for token in span if token.i in word_by_token])
    ]
    named_entities = entities if doc.has_annotation("ENT_IOB") else None
    return replace(document, words=words, sentences=sentences, named_entities=named_entities)


def _annotate_doc(doc: Doc, document: Document) -> None:
    """Replace the cluster span groups and the resolved text of `doc` with the results in `document`."""
    for key in [key for key in doc.spans if re.fullmatch(rf"{CLUSTER_KEY_PREFIX}_\d+", key)]:
        del doc.spans[key]
    for cluster_number, entity in enumerate(document.entities, 1):
        spans = [doc.char_span(mention.start, mention.end, alignment_mode="expand") for mention in entity.mentions]
        attrs = {
            "name": entity.name,
            "rules": [mention.rule for mention in entity.mentions],
            "confidences": [mention.confidence for mention in entity.mentions],
        }
        key = f"{CLUSTER_KEY_PREFIX}_{cluster_number}"
        doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=[span for span in spans if span])
    doc._.resolved_text = str(document.resolved_text()) if document.entities else doc.text
