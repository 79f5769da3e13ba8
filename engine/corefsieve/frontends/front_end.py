"""Add the layers that a pack requires to each document: speaker turns, words, tags, trees and named entities."""

from collections.abc import Callable, Sequence
from functools import partial

from corefsieve.document import Document, has_visible_text
from corefsieve.errors import InputError
from corefsieve.frontends.constituents import convert_constituents
from corefsieve.frontends.language_check import require_language
from corefsieve.frontends.layout import find_text_edits
from corefsieve.frontends.limits import require_within_limits
from corefsieve.frontends.mail import MailThread, assign_mail_speakers, find_mail_thread
from corefsieve.frontends.markdown import find_markdown_edits
from corefsieve.frontends.normalization import compose_document_text, restore_original_text
from corefsieve.frontends.parsers import convert_parser_labels, create_parser, normalize_lemmas
from corefsieve.frontends.prose import Edit, ProseView, remove_overlaps
from corefsieve.frontends.relation_check import describe_unconverted_relations, find_unknown_relations
from corefsieve.frontends.script_check import require_script
from corefsieve.frontends.turns import add_turns, assign_speakers, log_detected_turns, mask_speaker_labels
from corefsieve.frontends.user_spans import merge_named_entities
from corefsieve.packs.pack import GENERAL_GENRE, Pack

_DEFAULT_HINT = "give CoNLL-U that has them, or name a spaCy model with --parser"
_LAYER_COLUMNS = {"upos": "upos", "xpos": "xpos", "lemmas": "lemma", "features": "feats"}


class FrontEnd:
    """The first stage of the pipeline.

    Args:
        pack: Declares the required layers and the default parser.
        parser: The name or directory of a spaCy model to use instead of the pack's. It also replaces the input's
            tags and trees, unless `keep_trees` is set.
        transcript: Whether raw text has speaker labels. None detects that for each document.
        keep_trees: Whether `parser` applies only to documents that lack a layer.
    """

    def __init__(
        self, pack: Pack, parser: str | None = None, transcript: bool | None = None, *, keep_trees: bool = False
    ) -> None:
        self._pack, self._transcript = pack, transcript
        self._replaces_trees = bool(parser) and not keep_trees
        self._parser = create_parser(pack, parser)

    def prepare_documents(self, documents: Sequence[Document]) -> list[Document]:
        """Return a copy of each document with the layers that the pack needs.

        Raises:
            InputError: A document exceeds a limit, does not fit the pack, or lacks a layer that no parser adds.
        """
        for document in documents:
            require_within_limits(document, is_unspaced=bool(self._pack.parser_rules.segmenter_rules))
        edit_lists = list(map(self._find_edits, documents))
        threads = list(map(self._find_thread, documents, edit_lists, strict=True))
        edit_lists = [
            remove_overlaps([*thread.edits, *edits]) for thread, edits in zip(threads, edit_lists, strict=True)
        ]
        with_turns = [
            add_turns(document, self._transcript, self._pack.parser_rules, edits)
            for document, edits in zip(documents, edit_lists, strict=True)
        ]
        views = [
            ProseView(document, edits) if edits else None
            for document, edits in zip(with_turns, edit_lists, strict=True)
        ]
        masked = [
            view.document if view else mask_speaker_labels(document)
            for document, view in zip(with_turns, views, strict=True)
        ]
        parsed = self._add_layers(list(map(compose_document_text, masked)))
        aligned = map(restore_original_text, parsed, (document.text for document in masked), strict=True)
        restored = [
            view.restore_source(document) if view else document for document, view in zip(aligned, views, strict=True)
        ]
        prepared = [
            merge_named_entities(
                assign_speakers(document, original.text) if original.given.turns and not original.words else document
            )
            for original, document in zip(with_turns, restored, strict=True)
        ]
        prepared = list(map(assign_mail_speakers, prepared, (thread.parts for thread in threads), strict=True))
        # Log last, because a batch that fails is prepared again in halves.
        for original, document in zip(documents, with_turns, strict=True):
            if self._transcript is None and document is not original:
                log_detected_turns(document)
        return prepared

    def _find_edits(self, document: Document) -> list[Edit]:
        """Return the edits that reduce raw text to prose. A tokenized document has none."""
        if document.words:
            return []
        find_edits = find_markdown_edits if _is_markdown(document) else find_text_edits
        return find_edits(document.text, self._pack.parser_rules.layout)

    def _find_thread(self, document: Document, edits: Sequence[Edit]) -> MailThread:
        """Return the e-mail in plain text, unless the user has given its speakers or set `transcript`."""
        if document.words or document.given.turns or self._transcript is not None or _is_markdown(document):
            return MailThread()
        return find_mail_thread(document.text, edits, self._pack.parser_rules.layout)

    def _add_layers(self, documents: Sequence[Document]) -> list[Document]:
        pack = self._pack
        documents = [normalize_lemmas(pack, document) for document in documents]
        for document in documents:
            require_script(pack, document)
            require_language(pack, document)
        if not self._replaces_trees:
            _update_matching(documents, partial(find_unknown_relations, pack), self._convert_relations)
        if rules := pack.constituent_rules:
            quotations = pack.get_rules(GENERAL_GENRE).quotations
            _update_matching(
                documents, self._is_convertible, lambda batch: convert_constituents(batch, rules, quotations)
            )
        if self._parser:
            _update_matching(documents, self._needs_parsing, self._parser.parse_documents)
        for document in documents:
            if missing_layers := " and no ".join(self._find_missing_layers(document)):
                message = f"document {document.label} has no {missing_layers}, which the pack '{pack.name}' needs"
                raise InputError(f"{message}; {pack.input_advice or _DEFAULT_HINT}", document.location)
        return documents

    def _convert_relations(self, documents: list[Document]) -> list[Document]:
        """Convert input trees as if the pack's parser had made them. Raise `InputError` if unknown relations remain."""
        converted = convert_parser_labels(self._pack, documents)
        for document in converted:
            if description := describe_unconverted_relations(self._pack, document):
                raise InputError(f"document {document.label} has {description}", document.location)
        return converted

    def _needs_parsing(self, document: Document) -> bool:
        return bool((self._replaces_trees and document.words) or self._find_missing_layers(document))

    def _is_convertible(self, document: Document) -> bool:
        """Return whether the pack's constituent rules apply to `document`.

        If the pack requires no trees, they also apply to treebank tags without constituents.
        """
        words = document.words
        tags_suffice = words.xpos and not words.upos and "trees" not in self._pack.required_annotations
        return not self._replaces_trees and not words.head and bool(document.constituents or tags_suffice)

    def _find_missing_layers(self, document: Document) -> list[str]:
        if not document.words:
            return ["words", *self._pack.required_annotations] if has_visible_text(document.text) else []
        return [layer for layer in self._pack.required_annotations if not _has_layer(document, layer)]


def _is_markdown(document: Document) -> bool:
    return document.source is not None and document.source.format == "markdown"


def _update_matching(
    documents: list[Document],
    predicate: Callable[[Document], object],
    transform: Callable[[list[Document]], list[Document]],
) -> None:
    """Replace in place the documents that satisfy `predicate`, with one call of `transform` for all of them."""
    if indices := [index for index, document in enumerate(documents) if predicate(document)]:
        for index, document in zip(indices, transform([documents[index] for index in indices]), strict=True):
            documents[index] = document


def _has_layer(document: Document, layer: str) -> bool:
    if layer == "entities":
        return document.named_entities is not None
    if layer == "trees":
        return bool(document.words.head and (document.words.deprel or document.constituents))
    return bool(getattr(document.words, _LAYER_COLUMNS[layer]))
