"""The pipeline: a pack with its options, its front end and its stored models."""

import logging
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from corefsieve.document import Document, Entity
from corefsieve.document.annotations import parse_names
from corefsieve.dsl.regexes import RegexTimeoutError
from corefsieve.errors import InputError, PackError, format_unknown_name
from corefsieve.formats.names import read_names
from corefsieve.frontends import FrontEnd
from corefsieve.interpreter.lookups import LookupTables
from corefsieve.interpreter.words import WordTable
from corefsieve.linking.program import Program
from corefsieve.mentions.assertions import has_user_annotations
from corefsieve.mentions.name_index import NameIndex
from corefsieve.mentions.reconciliation import reconcile_mentions
from corefsieve.models.calibration import load_calibration
from corefsieve.models.classifier import Models
from corefsieve.models.classifier_file import load_models
from corefsieve.models.compatibility import iter_compatibility_warnings
from corefsieve.models.estimation import View, estimate_lookups
from corefsieve.models.table_file import load_counts
from corefsieve.packs.knowledge_rules import USER_ANNOTATION_RULE, compile_knowledge_rules
from corefsieve.packs.model import Rules, TunedSettings
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.pipeline.batch import Batch, BatchOptions
from corefsieve.utils.gc import pause_gc

LEARNED_PARTS = ("tuning", "lexical", "classifiers")

_logger = logging.getLogger("corefsieve")
compatibility_logger = _logger.getChild("compatibility")


class Pipeline:
    """Resolving, explaining, training and tuning all call `prepare_documents` and then `create_batches`.

    The arguments are those of `corefsieve.load`, and:

    Args:
        load_learned: Whether to load the pack's tables, classifiers and confidences. Training passes its own to
            `create_batches` instead, so that it also works where the stored ones are missing or outdated.

    Raises:
        PackError: The pack is invalid, or lacks a genre, scheme or sieve that an option names.
        InputError: `names` or `min_confidence` is invalid.
    """

    def __init__(
        self,
        pack: str | os.PathLike[str] | Pack = "en",
        *,
        genre: str | None = None,
        scheme: str | None = None,
        singletons: bool = False,
        gold_mentions: bool = False,
        without: Iterable[str] = (),
        parser: str | os.PathLike[str] | None = None,
        names: str | os.PathLike[str] | Iterable[Any] | None = None,
        names_encoding: str = "utf-8",
        transcript: bool | None = None,
        min_confidence: float = 0.0,
        load_learned: bool = True,
    ) -> None:
        if isinstance(names, str | os.PathLike):
            names = read_names(Path(names), names_encoding)
        self.names = parse_names(() if names is None else names)
        self.pack = pack if isinstance(pack, Pack) else Pack(os.fspath(pack))
        self._genre = None if genre is None else self.pack.require_genre(genre)
        scheme = self.pack.require_scheme(scheme)
        self.without = frozenset(without.split(",") if isinstance(without, str) else without)
        _require_known_parts(self.pack, self.without)
        if "tuning" not in self.without:
            self.pack.check_tuning()
        if "classifiers" in self.without:
            self.pack = self.pack.copy_without_classifiers()
        self.models: Models = load_models(self.pack, self.without) if load_learned else {}
        calibration = load_calibration(self.pack, "classifiers" not in self.without) if load_learned else {}
        for warning in iter_compatibility_warnings(self.pack, calibration, self.without) if load_learned else ():
            compatibility_logger.warning("%s", warning)
        if not 0 <= min_confidence <= 1:
            raise InputError(f"--min-confidence must be from 0 to 1, got {min_confidence:g}")
        self.options = BatchOptions(scheme, singletons, gold_mentions, calibration, min_confidence)
        self._front_end = FrontEnd(self.pack, None if parser is None else os.fspath(parser), transcript)
        counts = load_counts(self.pack) if load_learned and "lexical" not in self.without else None
        self._lookups = estimate_lookups(counts, self.pack, [View(name) for name in self.pack.genres])
        self._name_index = (
            NameIndex(self.names, compile_knowledge_rules(self.pack.get_user_annotation_rules(GENERAL_GENRE)))
            if self.names
            else None
        )
        self._programs: dict[tuple[Rules, TunedSettings | None], Program] = {}
        self._annotation_rules: dict[Rules, Rules] = {}

    def prepare_documents(self, documents: Sequence[Document]) -> list[Document]:
        """Run the front end. Each result has the layers that the pack needs, and keeps its annotation.

        Raises:
            InputError: A document does not fit the pack or the options.
        """
        for document in documents if self.options.gold_mentions else ():
            if not document.words and not document.given.mentions:
                message = f"gold mentions need annotated input or given mentions, and {document.label} is raw text"
                raise InputError(message, document.location)
        with self.locate_regex_timeouts():
            return self._front_end.prepare_documents(documents)

    def create_batches(
        self,
        documents: Sequence[Document],
        *,
        tunable: bool = False,
        tables: tuple[LookupTables, Sequence[int]] | None = None,
        models: Models | None = None,
        max_words: int = sys.maxsize,
    ) -> Iterator[Batch]:
        """Group prepared documents by rules and settings, and extract their mentions. Empty documents are skipped.

        Args:
            documents: Results of `prepare_documents`.
            tunable: Whether the batches will be linked under other settings than their genre's. If not, the rules
                that those settings disable are left out.
            tables: Learned tables and the index of each document's view of them, instead of the pack's tables.
            models: Classifiers instead of the pack's.
            max_words: The approximate size at which a new batch starts.
        """
        genres = [self._genre or self.pack.find_genre(document.genre) for document in documents]
        lookups, views = tables or (self._lookups, [self.pack.genres.index(genre) for genre in genres])
        groups, word_count = defaultdict(list), 0
        for index, (document, genre) in enumerate(zip(documents, genres, strict=True)):
            if document.words:
                settings = self._get_settings(genre)
                groups[self._select_rules(document, genre), settings, word_count // max_words].append(index)
                word_count += len(document.words)
        for (rules, settings, _), indices in groups.items():
            words = WordTable([documents[index] for index in indices])
            words.set_lookups(lookups, [views[index] for index in indices])
            program = self._get_program(rules, None if tunable else settings, models)
            with self.locate_regex_timeouts():
                batch = Batch(words, program, settings, self.options, indices)
            yield batch

    def resolve_documents(self, documents: Sequence[Document]) -> list[Document]:
        """Run every stage, and return a copy of each document with its entities."""
        prepared, entities = self.prepare_documents(documents), dict[int, list[Entity]]()
        with self.locate_regex_timeouts(), pause_gc():
            for batch in self.create_batches(prepared):
                entities.update(zip(batch.indices, batch.resolve_entities(), strict=True))
        features = self.pack.parser_rules.non_ud_features
        return [
            replace(
                document,
                words=document.words if original.words.head else document.words.remove_features(features),
                entities=entities.get(index, []),
            )
            for index, (original, document) in enumerate(zip(documents, prepared, strict=True))
        ]

    @contextmanager
    def locate_regex_timeouts(self) -> Iterator[None]:
        """Re-raise the timeout of a rule's regular expression with the file and line of that expression."""
        try:
            yield
        except RegexTimeoutError as error:
            raise error.locate_in_files(
                file for file in self.pack.list_rule_files()[::-1] if file.suffix == ".yaml"
            ) from None

    def warn_of_unmeasured_rules(self) -> None:
        """Log the enabled rules that have no confidence, if `min_confidence` is set and so drops their links."""
        if not self.options.min_confidence:
            return
        unmeasured_paths = dict.fromkeys(
            rule.path
            for genre in ([self._genre] if self._genre else self.pack.genres)
            for sieve, _ in self._get_program(
                self.pack.get_user_annotation_rules(genre), self._get_settings(genre), None
            ).sieves
            for rule in sieve.rules
            if sieve.name != USER_ANNOTATION_RULE and rule.path not in self.options.calibration
        )
        if unmeasured_paths:
            _logger.warning(
                "A minimum confidence of %g drops every link of these rules, whose confidence is not measured: %s. "
                "'corefsieve tune' measures the rules that make links in its files.",
                self.options.min_confidence,
                ", ".join(unmeasured_paths),
            )

    def _get_settings(self, genre: str) -> TunedSettings:
        return self.pack.default_settings if "tuning" in self.without else self.pack.get_settings(genre)

    def _select_rules(self, document: Document, genre: str) -> Rules:
        """Return the genre's rules, with the changes of `knowledge.yaml` if user annotations apply to `document`."""
        genre_rules = self.pack.get_rules(genre)
        if not self._name_index and not has_user_annotations(document):
            return genre_rules
        if genre_rules not in self._annotation_rules:
            rules = self.pack.get_user_annotation_rules(genre)
            reconcile = partial(reconcile_mentions, names=self._name_index, rules=compile_knowledge_rules(rules))
            self._annotation_rules[genre_rules] = replace(rules, apply_user_annotations=reconcile)
        return self._annotation_rules[genre_rules]

    def _get_program(self, rules: Rules, settings: TunedSettings | None, models: Models | None) -> Program:
        if models is not None:
            return Program(rules, self.without, models, settings)
        if (rules, settings) not in self._programs:
            self._programs[rules, settings] = Program(rules, self.without, self.models, settings)
        return self._programs[rules, settings]


def _require_known_parts(pack: Pack, without: frozenset[str]) -> None:
    parts = {*LEARNED_PARTS, *(sieve.name for genre in pack.genres for sieve in pack.get_rules(genre).sieves)}
    parts |= {classifier.name for classifier in pack.get_rules(GENERAL_GENRE).classifiers}
    if unknown_parts := sorted(without - parts):
        raise PackError(format_unknown_name("part or sieve", unknown_parts[0], parts))
