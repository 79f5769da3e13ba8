"""Scores on OntoGUM, and agreement with the official scorers."""

import json
from argparse import Namespace
from collections.abc import Iterable

import corefsieve
from benchmarks.corpora import Corpora
from benchmarks.ontogum import read_ontogum, score_by_characters, to_constituent_document
from benchmarks.report import Report
from benchmarks.timing import time_call
from corefsieve import Document
from corefsieve.learning.reparsing import to_raw_text
from corefsieve.pipeline.pipeline import LEARNED_PARTS
from corefsieve.resolver import Resolver
from corefsieve.scoring import Scores, score, score_pairs

PARSERS = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg")
TOLERANCE = 0.01


def summarize_scores(scores: Scores) -> Report:
    """Return the CoNLL score, the F1 of its three metrics, and the F1 of mention detection."""
    return {
        "conll": scores.conll,
        "muc": scores.muc.f1,
        "bcub": scores.bcub.f1,
        "ceafe": scores.ceafe.f1,
        "mentions": scores.mentions.f1,
    }


def _evaluate_tokenized(resolver: Resolver, keys: list[Document], inputs: Iterable[Document]) -> Report:
    scores = score_pairs(zip(keys, resolver.pipe(inputs), strict=True), zeros=False)
    return {**summarize_scores(scores), "documents": len(keys)}


def _evaluate_raw_text(resolver: Resolver, gold: list[Document]) -> Report:
    keys = [to_raw_text(document) for document in gold]
    resolver("This loads the parser.")
    responses, seconds = time_call(lambda: list(resolver.pipe(key.text for key in keys)))
    word_count = sum(len(key.words) for key in keys)
    return {**summarize_scores(score_by_characters(keys, responses)), "words_per_second": word_count / seconds}


def evaluate_ontogum(corpora: Corpora, options: Namespace) -> Report:
    """Score en whole, without classifiers and as hand-written rules alone, on each kind of OntoGUM input."""
    gold = read_ontogum(corpora, options.part)
    constituent_keys, constituent_inputs = [], []
    for key in gold:
        trees = (corpora["gum"] / "const" / options.part / f"{key.id}.ptb").read_text("utf-8")
        if document := to_constituent_document(key, trees):
            constituent_keys.append(key)
            constituent_inputs.append(document)
    report: Report = {}
    for name, without in (("whole_pack", ()), ("hybrid", ("classifiers",)), ("rules_alone", LEARNED_PARTS)):
        resolver = corefsieve.load("en", without=without)
        report[name] = {
            "gold_trees": _evaluate_tokenized(resolver, gold, gold),
            "raw_text": _evaluate_raw_text(resolver, gold),
            "constituents": _evaluate_tokenized(resolver, constituent_keys, constituent_inputs),
            "gold_mentions": _evaluate_tokenized(
                corefsieve.load("en", without=without, gold_mentions=True), gold, gold
            ),
        }
    return {**report, "ud_pack": _evaluate_tokenized(corefsieve.load("ud"), gold, gold)}


def compare_parsers(corpora: Corpora, options: Namespace) -> Report:
    """Measure accuracy and speed on OntoGUM's raw text with each spaCy model."""
    gold = read_ontogum(corpora, options.part)
    return {name: _evaluate_raw_text(corefsieve.load("en", parser=name), gold) for name in PARSERS}


def compare_scorers(corpora: Corpora, options: Namespace) -> Report:
    """Compare our scorer with the official scorers on their test cases."""
    directory = corpora["scorer-cases"]
    differences = []
    for case in json.loads((directory / "expected.json").read_text("utf-8")):
        key, response = (corefsieve.read(directory / case[side]) for side in ("key", "response"))
        scores = score(key, response, match=case["match"], singletons=case["singletons"])
        differences.append(
            max(
                abs(getattr(getattr(scores, metric), measure) - expected)
                for metric, expected_by_measure in case["expected"].items()
                for measure, expected in expected_by_measure.items()
            )
        )
    agreement_count = sum(difference <= TOLERANCE for difference in differences)
    return {"cases": len(differences), "agreeing": agreement_count, "largest_difference": max(differences)}
