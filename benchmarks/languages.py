"""Evaluate the Spanish and French packs on held-out documents, and rebuild them."""

import re
from argparse import Namespace
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import corefsieve
from benchmarks.corpora import Corpora
from benchmarks.ontogum import score_by_characters
from benchmarks.refitting import copy_unfitted_pack, install_fitted_files
from benchmarks.report import Report
from corefsieve import Document, Entity, Mention
from corefsieve.learning.training import train_pack
from corefsieve.packs import Pack
from corefsieve.pipeline.pipeline import LEARNED_PARTS
from corefsieve.resolver import Resolver
from corefsieve.scoring import score, score_pairs
from corefsieve.tuning.tuner import tune_pack

FOLD_COUNT = 4
TRIAL_COUNT = 100
TOKENIZATION_SPACE = re.compile(r"(?<=\w') | (?=[,.]|-\w)")


class Language(NamedTuple):
    """The names of a language's pack, corpus and spaCy model, and the corpus's attribution."""

    pack: str
    corpus: str
    parser: str
    credit: str

    def read_corpus(self, corpora: Corpora, part: str) -> list[Document]:
        """Read the "train" or "dev" part."""
        return list(corefsieve.read(corpora[self.corpus] / f"{part}.conllu"))


LANGUAGES = (
    Language("es", "ancora", "es_core_news_md", "AnCora (Recasens and Martí 2010), in CorefUD, CC BY 4.0"),
    Language("fr", "democrat", "fr_core_news_md", "Democrat (Landragin 2016), as parsed by Bruno Oberle, CC BY-SA 4.0"),
)


@contextmanager
def _fit_pack_copy(language: Language, documents: list[Document]) -> Iterator[str]:
    """Yield a temporary copy of the pack, trained on `documents` and tuned with and without its classifiers."""
    with copy_unfitted_pack(language.pack) as directory:
        credit = f"Learned from {language.credit}. Rebuild with: python -m benchmarks rebuild_languages"
        train_pack(Pack(directory), documents, credit=credit)
        for classifiers in (False, True):
            tune_pack(Pack(directory), documents, trials=TRIAL_COUNT, jobs=1, classifiers=classifiers)
        yield directory


def _compute_conll(resolver: Resolver, documents: list[Document]) -> float:
    return score(documents, resolver.pipe(documents), zeros=False).conll


def _detokenize(document: Document) -> Document:
    """Remove the spaces that tokenization inserted, and keep only overt mentions."""
    removed_offsets = [match.start() for match in TOKENIZATION_SPACE.finditer(document.text)]

    def shift_mention(mention: Mention) -> Mention:
        start, end = (offset - bisect_left(removed_offsets, offset) for offset in (mention.start, mention.end))
        return replace(mention, start=start, end=end)

    entities = [
        Entity(entity.name, [shift_mention(mention) for mention in entity.mentions if mention.text])
        for entity in document.entities
    ]
    return Document(TOKENIZATION_SPACE.sub("", document.text), document.id, entities=entities)


def _score_raw_text(resolver: Resolver, documents: list[Document]) -> float:
    keys = [_detokenize(document) for document in documents]
    return score_by_characters(keys, resolver.pipe(key.text for key in keys)).conll


def _cross_validate(language: Language, training: list[Document], development: list[Document]) -> Report:
    documents = training + development
    variants = {"hybrid": ["classifiers"], "whole_pack": []}
    resolved: dict[str, dict[int, Document]] = {name: {} for name in variants}
    for fold in range(FOLD_COUNT):
        held_out = range(fold, len(documents), FOLD_COUNT)
        fold_training = [document for index, document in enumerate(documents) if index not in held_out]
        with _fit_pack_copy(language, fold_training) as directory:
            for name, without in variants.items():
                responses = corefsieve.load(directory, without=without).pipe(documents[index] for index in held_out)
                resolved[name].update(zip(held_out, responses, strict=True))
    parts = {
        "train": range(len(training)),
        "dev": range(len(training), len(documents)),
        "both": range(len(documents)),
    }
    return {
        name: {
            part: score_pairs(((documents[index], responses[index]) for index in indices), zeros=False).conll
            for part, indices in parts.items()
        }
        for name, responses in resolved.items()
    }


def evaluate_languages(corpora: Corpora, options: Namespace) -> Report:
    """Score the ud, es and fr packs on AnCora and Democrat, cross-validating the learned and tuned parts."""
    report: Report = {}
    for language in LANGUAGES:
        training, development = language.read_corpus(corpora, "train"), language.read_corpus(corpora, "dev")
        parts = {"train": training, "dev": development, "both": training + development}
        rule_resolver = corefsieve.load(language.pack, without=LEARNED_PARTS)
        parsing_resolver = corefsieve.load(language.pack, without=LEARNED_PARTS, parser=language.parser)
        report[language.pack] = {
            "ud": {part: _compute_conll(corefsieve.load("ud"), documents) for part, documents in parts.items()},
            "rules": {part: _compute_conll(rule_resolver, documents) for part, documents in parts.items()},
            "rules_on_raw_dev": _score_raw_text(parsing_resolver, development),
            **_cross_validate(language, training, development),
        }
    return report


def rebuild_language_packs(corpora: Corpora, options: Namespace) -> Report:
    """Retrain and tune rules/es and rules/fr on all their documents. Modifies the checkout."""
    report: Report = {}
    for language in LANGUAGES:
        documents = language.read_corpus(corpora, "train") + language.read_corpus(corpora, "dev")
        with _fit_pack_copy(language, documents) as directory:
            install_fitted_files(directory)
        report[language.pack] = {"documents": len(documents)}
    return report
