"""The parser interface, its implementations, and the choice among them for a pack."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Protocol

from corefsieve.document import Document
from corefsieve.errors import ParserError
from corefsieve.frontends.conversion import convert_documents
from corefsieve.frontends.language_check import require_parser_language
from corefsieve.frontends.models import load_model
from corefsieve.frontends.regrouping import project_onto_tokens
from corefsieve.frontends.relation_check import describe_unconverted_relations
from corefsieve.frontends.segmenter import Segmenter
from corefsieve.frontends.spacy_parser import parse_documents
from corefsieve.packs.frontend_model import SegmenterRules
from corefsieve.packs.pack import GENERAL_GENRE, Pack


class Parser(Protocol):
    """Adds words, sentences, tags and trees to documents."""

    def parse_documents(self, documents: Sequence[Document]) -> list[Document]:
        """Return a parsed copy of each document, with the labels that the pack's rules use.

        A document that has words keeps its words and sentences. Offsets refer to `Document.text`.

        Raises:
            ParserError: The parser's model cannot be loaded, or its language or relations do not fit the pack.
        """


@dataclass(frozen=True)
class SpacyParser:
    """Parses with a spaCy model, and converts the model's labels by the pack's `parser.yaml`."""

    pack: Pack
    model: str
    allow_directory: bool
    """Whether `model` may be a path. Only a user's option may, as loading a pack must run no code."""

    def parse_documents(self, documents: Sequence[Document]) -> list[Document]:
        """See `Parser.parse_documents`."""
        rules = self.pack.parser_rules
        nlp = load_model(self.model, self.allow_directory, include_tokenizer=not rules.segmenter_rules)
        require_parser_language(self.pack, self.model, str(nlp.lang))
        replacements = {chr(variant): standard for variant, standard in rules.variants.items()}
        replacements.update(rules.character_replacements)
        converted = convert_parser_labels(self.pack, parse_documents(nlp, documents, replacements))
        for document in converted:
            if description := describe_unconverted_relations(self.pack, document):
                raise ParserError(f"the parser '{self.model}' produces {description}")
        return converted


@dataclass(frozen=True)
class SegmentingParser:
    """Segments with jieba. The trees come from `tree_parser` or, if it is None, from `rules.steps`."""

    pack: Pack
    rules: SegmenterRules
    tree_parser: Parser | None

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(self.rules, self.pack.parser_rules.variants)

    def parse_documents(self, documents: Sequence[Document]) -> list[Document]:
        """See `Parser.parse_documents`."""
        segmenter = self._segmenter
        segmented = [
            segmenter.tag_document(document) if document.words else segmenter.segment_document(document)
            for document in documents
        ]
        if self.tree_parser:
            parsed = self.tree_parser.parse_documents(segmented)
        else:
            parsed = convert_documents(segmented, self.rules.steps, self.pack.get_rules(GENERAL_GENRE).quotations)
        return [
            project_onto_tokens(original, analysed, self.rules.continuation_relation)
            for original, analysed in zip(documents, parsed, strict=True)
        ]


def create_parser(pack: Pack, model: str | None = None) -> Parser | None:
    """Return the parser that `pack` declares, or None if it has none. `model` overrides the pack's spaCy model."""
    name = model or pack.parser_rules.model
    parser = SpacyParser(pack, name, allow_directory=bool(model)) if name else None
    segmenter_rules = pack.parser_rules.segmenter_rules
    return SegmentingParser(pack, segmenter_rules, tree_parser=parser) if segmenter_rules else parser


def convert_parser_labels(pack: Pack, documents: Sequence[Document]) -> list[Document]:
    """Convert the parser's labels in `documents` to the labels that the rules of `pack` use."""
    normalized = [normalize_lemmas(pack, document) for document in documents]
    return convert_documents(normalized, pack.parser_rules.steps, pack.get_rules(GENERAL_GENRE).quotations)


def normalize_lemmas(pack: Pack, document: Document) -> Document:
    """Replace the pack's variant characters in each lemma, which defaults to the word's form."""
    variants, words = pack.parser_rules.variants, document.words
    if not variants or not words:
        return document
    lemmas = [lemma or form for lemma, form in zip_longest(words.lemma, words.form)]
    normalized = {lemma: lemma.translate(variants) for lemma in set(lemmas)}
    return replace(document, words=replace(words, lemma=[normalized[lemma] for lemma in lemmas]))
