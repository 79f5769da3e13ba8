"""Rebuild the en and en-lit packs, and evaluate en on held-out genres and by confidence."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

import numpy as np

import corefsieve
from benchmarks import gap, novels
from benchmarks.corpora import Corpora
from benchmarks.ontogum import read_ontogum, score_by_characters
from benchmarks.refitting import copy_unfitted_pack, install_fitted_files
from benchmarks.report import Report
from corefsieve import Document
from corefsieve.frontends import FrontEnd
from corefsieve.learning.reparsing import to_raw_text
from corefsieve.learning.training import train_pack
from corefsieve.packs import Pack
from corefsieve.scoring import score_pairs
from corefsieve.tuning.summary import format_summary
from corefsieve.tuning.tuner import tune_pack

LITBANK_CREDIT = "LitBank (Bamman, Lewke and Mansoor 2020), CC BY 4.0, without Pride and Prejudice"
CREDIT = (
    "Learned from the training part of OntoGUM (Zhu, Pradhan and Zeldes 2021), from GUM by Amir Zeldes and its "
    "annotators at Georgetown University, CC BY 4.0. The pronoun ranker also learned from the development part of GAP "
    "(Webster, Recasens, Axelrod and Baldridge 2018), Apache-2.0. Rebuild with: python -m benchmarks rebuild"
)
TRIAL_COUNTS = {False: 400, True: 40}
"""The number of tuning trials, by whether classifiers are enabled."""
GENRE_FOLD_COUNT = 5
CONFIDENCE_LEVELS = (0.0, 0.5, 0.7, 0.8, 0.9)


def _tune_variants(directory: str, documents: list[Document], singletons: bool = False) -> Report:
    """Tune the pack without classifiers and then with them, and return the second result."""
    for classifiers, trials in TRIAL_COUNTS.items():
        tuning = tune_pack(Pack(directory), documents, trials=trials, singletons=singletons, classifiers=classifiers)
        print(*format_summary(tuning), sep="\n", file=sys.stderr)
    return tuning.as_dict()


def _train_english_pack(directory: str, corpora: Corpora) -> None:
    passages = list(gap.read_passages(corpora["gap"] / gap.FILE_BY_PART["train"]))
    parsed = FrontEnd(Pack(directory)).prepare_documents([Document(passage.text) for passage in passages])
    partial_documents = list(map(gap.Passage.annotate_document, passages, parsed, strict=True))
    train_pack(Pack(directory), read_ontogum(corpora, "train"), credit=CREDIT, reparse=True, partial=partial_documents)


def rebuild_english_pack(corpora: Corpora, options: Namespace) -> Report:
    """Retrain and tune rules/en. Modifies the checkout."""
    with copy_unfitted_pack("en") as directory:
        _train_english_pack(directory, corpora)
        report = _tune_variants(directory, read_ontogum(corpora, "train"))
        install_fitted_files(directory)
    return report


def rebuild_literary_pack(corpora: Corpora, options: Namespace) -> Report:
    """Retrain and tune rules/en-lit. Modifies the checkout."""
    documents = novels.read_training_excerpts(corpora)
    with copy_unfitted_pack("en-lit") as directory:
        credit = f"Learned from {LITBANK_CREDIT}. Rebuild with: python -m benchmarks rebuild-lit"
        train_pack(Pack(directory), documents, credit=credit)
        report = _tune_variants(directory, documents, singletons=True)
        install_fitted_files(directory)
    return report


def _score_pack(pack: str, gold: list[Document]) -> dict[str, float]:
    resolver, raw_keys = corefsieve.load(pack), list(map(to_raw_text, gold))
    return {
        "gold_trees": score_pairs(zip(gold, resolver.pipe(gold), strict=True), zeros=False).conll,
        "raw_text": score_by_characters(raw_keys, resolver.pipe(document.text for document in raw_keys)).conll,
    }


def _score_without_genres(
    corpora: Corpora, excluded_genres: list[str], scored_genres: list[str]
) -> dict[str, dict[str, float]]:
    development = read_ontogum(corpora, "dev")
    with copy_unfitted_pack("en") as directory:
        train_pack(
            Pack(directory),
            [document for document in read_ontogum(corpora, "train") if document.genre not in excluded_genres],
        )
        return {
            name: _score_pack(directory, [document for document in development if document.genre == name])
            for name in scored_genres
        }


def evaluate_held_out_genres(corpora: Corpora, options: Namespace) -> Report:
    """Score each genre's development documents with an untuned en that is trained without its fold of genres."""
    development = read_ontogum(corpora, "dev")
    genres = sorted({str(document.genre) for document in development})
    folds = [genres[start::GENRE_FOLD_COUNT] for start in range(GENRE_FOLD_COUNT)]
    with ProcessPoolExecutor() as executor:
        baseline_scores, *fold_scores = executor.map(
            partial(_score_without_genres, corpora), [[], *folds], [genres, *folds]
        )
    rows = {
        "left_out": {name: scores for fold in fold_scores for name, scores in fold.items()},
        "trained_alike_on_all": baseline_scores,
        "shipped": {
            name: _score_pack("en", [document for document in development if document.genre == name]) for name in genres
        },
    }
    return {
        title: {**{kind: fmean(scores[kind] for scores in row.values()) for kind in row[genres[0]]}, "genres": row}
        for title, row in rows.items()
    }


def _iter_link_outcomes(gold: Document, resolved: Document) -> Iterator[tuple[float, bool]]:
    """Yield each link's confidence, and whether the mention and its predecessor are in the same gold entity."""
    gold_entity_by_span = {
        (mention.start, mention.end): entity_number for entity_number, mention in gold.iter_numbered_mentions()
    }
    for entity in resolved.entities:
        for previous, mention in zip(entity.mentions, entity.mentions[1:], strict=False):
            if mention.confidence is not None:
                gold_entity = gold_entity_by_span.get((mention.start, mention.end))
                yield (
                    mention.confidence,
                    gold_entity is not None and gold_entity == gold_entity_by_span.get((previous.start, previous.end)),
                )


def evaluate_confidence(corpora: Corpora, options: Namespace) -> Report:
    """Measure link accuracy by confidence on OntoGUM, and the effect of --min-confidence."""
    gold = read_ontogum(corpora, options.part)
    resolver, raw_keys = corefsieve.load("en"), list(map(to_raw_text, gold))
    report: Report = {}
    for name, keys, inputs in (
        ("gold_trees", gold, gold),
        ("raw_text", raw_keys, [Document(document.text) for document in raw_keys]),
    ):
        pairs = zip(keys, resolver.pipe(inputs), strict=True)
        confidences, is_correct = np.array([link for pair in pairs for link in _iter_link_outcomes(*pair)]).T
        bands = np.digitize(confidences, CONFIDENCE_LEVELS) - 1
        report[name] = {
            f"from_{CONFIDENCE_LEVELS[band]}": {
                "links": int((bands == band).sum()),
                "mean_confidence": 100 * confidences[bands == band].mean(),
                "right": 100 * is_correct[bands == band].mean(),
            }
            for band in np.unique(bands)
        }
    for level in CONFIDENCE_LEVELS:
        muc = score_pairs(zip(gold, corefsieve.load("en", min_confidence=level).pipe(gold), strict=True)).muc
        report[f"at_least_{level}"] = {"muc_precision": muc.precision, "muc_recall": muc.recall}
    return report
