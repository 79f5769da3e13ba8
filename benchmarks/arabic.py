"""Evaluate the ar pack on QurAna's pronouns, and fit its ranker."""

import shutil
import tempfile
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

import corefsieve
from benchmarks.corpora import Corpora
from benchmarks.qurana import Chapter, compute_outcomes, find_predicted_antecedents, read_chapters
from benchmarks.refitting import RULES_DIRECTORY
from benchmarks.report import Report
from corefsieve import Document
from corefsieve.document import create_annotated_entity
from corefsieve.learning.fitting import fit_classifiers
from corefsieve.learning.held_out_tables import estimate_held_out_tables
from corefsieve.learning.training_set import TrainingSet
from corefsieve.models.classifier_file import MODELS_PATH, save_models
from corefsieve.models.counts import compute_fingerprint
from corefsieve.packs.pack import Pack
from corefsieve.pipeline.pipeline import LEARNED_PARTS
from corefsieve.utils.arrays import Array

PACK_DIRECTORY = RULES_DIRECTORY / "ar"
FOLD_COUNT = 4
DEVELOPMENT_REMAINDER = 2
"""The rules were written from the chapters whose number, modulo `FOLD_COUNT`, is this."""


def annotate_chapter(chapter: Chapter, resolved: Document) -> Document:
    """Return the chapter's document with gold chains over the mentions of `resolved`.

    QurAna's antecedents have inconsistent boundaries, so each maps to the first mention whose head it contains.
    """
    mentions_by_head = defaultdict(list)
    for _, mention in resolved.iter_numbered_mentions():
        mentions_by_head[mention.head].append(mention)
    concept_counts_by_span: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for word, concept, antecedent in chapter.pronouns:
        for span in (range(word, word + 1), antecedent):
            if mentions := next((mentions_by_head[head] for head in span if head in mentions_by_head), None):
                # A coordination shares its head with its first conjunct. Take the one that ends nearer the span's end.
                closest = min(mentions, key=lambda mention: abs(mention.token_end - span.stop))
                concept_counts_by_span[closest.token_start, closest.token_end][concept] += 1
    chains = defaultdict(list)
    for token_span, concept_counts in concept_counts_by_span.items():
        chains[concept_counts.most_common(1)[0][0]].append(chapter.document.create_mention(*token_span))
    return replace(chapter.document, entities=list(map(create_annotated_entity, chains.values())))


class _ClassifierFitter:
    """Fits only the classifiers. Tables would contain the corpus's words, which its licence does not let us ship."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        resolver = corefsieve.load("ar", singletons=True, without=LEARNED_PARTS)
        self._documents = [annotate_chapter(chapter, resolver(chapter.document)) for chapter in chapters]
        pack = Pack("ar")
        tables = estimate_held_out_tables(pack, self._documents, None)
        self._training_set = TrainingSet(pack, self._documents, pack.default_scheme, tables)

    @contextmanager
    def fit_pack_copy(self, chapter_mask: Array) -> Iterator[Path]:
        """Yield a temporary copy of the pack that is fitted on `chapter_mask`, bool, shape (chapter_count,)."""
        with tempfile.TemporaryDirectory() as temp_directory:
            directory = Path(shutil.copytree(PACK_DIRECTORY, Path(temp_directory, "ar")))
            fingerprints = [compute_fingerprint(self._documents[index]) for index in np.flatnonzero(chapter_mask)]
            save_models(Pack(str(directory)), fit_classifiers(self._training_set, chapter_mask), fingerprints)
            yield directory


def _report_accuracy(chapters: Sequence[Chapter], responses: dict[int, Document]) -> Report:
    def compute_accuracy(subset: Sequence[Chapter], strict: bool = False) -> float:
        return 100 * fmean(
            is_correct
            for chapter in subset
            for is_correct in compute_outcomes(chapter, find_predicted_antecedents(responses[chapter.number]), strict)
        )

    held_out = [chapter for chapter in chapters if chapter.number % FOLD_COUNT != DEVELOPMENT_REMAINDER]
    return {
        "accuracy": compute_accuracy(chapters),
        "unread_chapters": compute_accuracy(held_out),
        "strict": compute_accuracy(chapters, strict=True),
    }


def evaluate_qurana(corpora: Corpora, options: Namespace) -> Report:
    """Score the ar pack on QurAna's third-person pronouns: its rules alone, and with its ranker cross-validated."""
    chapters = read_chapters(corpora["qurana"])
    rule_resolver = corefsieve.load("ar", without=LEARNED_PARTS)
    fitter, chapter_folds = _ClassifierFitter(chapters), np.arange(len(chapters)) % FOLD_COUNT
    ranker_responses: dict[int, Document] = {}
    for fold in range(FOLD_COUNT):
        with fitter.fit_pack_copy(chapter_folds != fold) as directory:
            resolver = corefsieve.load(directory)
        ranker_responses |= {chapter.number: resolver(chapter.document) for chapter in chapters[fold::FOLD_COUNT]}
    return {
        "pronouns": sum(len(chapter.scored_pronouns) for chapter in chapters),
        "rules": _report_accuracy(chapters, {chapter.number: rule_resolver(chapter.document) for chapter in chapters}),
        "ranker": _report_accuracy(chapters, ranker_responses),
    }


def rebuild_arabic_pack(corpora: Corpora, options: Namespace) -> Report:
    """Refit the ranker of rules/ar on QurAna. Modifies the checkout."""
    chapters = read_chapters(corpora["qurana"])
    with _ClassifierFitter(chapters).fit_pack_copy(np.ones(len(chapters), bool)) as directory:
        shutil.copyfile(directory / MODELS_PATH, PACK_DIRECTORY / MODELS_PATH)
    return {"chapters": len(chapters), "bytes": (PACK_DIRECTORY / MODELS_PATH).stat().st_size}
