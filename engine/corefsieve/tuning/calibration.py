"""Estimate each rule's link precision on documents held out from the tables and classifiers."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from corefsieve.models.calibration import Calibration, CalibrationCurve
from corefsieve.packs.model import TunedSettings
from corefsieve.postprocessing.confidence import compute_log_odds
from corefsieve.tuning.prepared_corpus import PreparedCorpus
from corefsieve.utils.arrays import NONE, Array

# The prior's weight, in links. It shrinks a rule toward its sieve, and a sieve toward the whole pack.
_PRIOR_WEIGHT = 4.0


def calibrate_rules(corpus: PreparedCorpus, document_settings: Sequence[TunedSettings]) -> Calibration:
    """Fit a calibration curve for each rule. A link is correct if both of its spans belong to one gold entity."""
    parts = []
    for batch, linker, rows in corpus.batches:
        gold_entities, keep_mask = batch.get_gold_entities(), batch.scheme.keep_mask
        for settings in dict.fromkeys(document_settings[row] for row in rows):
            links = linker.link_mentions(settings, exact=True)
            uses_settings = np.array([document_settings[row] == settings for row in rows])
            link_mask = uses_settings[batch.evaluator.mentions.document[links.anaphor]]
            # A mention that the scheme excludes has no label.
            link_mask &= keep_mask[links.anaphor] & keep_mask[links.candidate]
            anaphor_entities = gold_entities[links.anaphor]
            is_correct = (anaphor_entities == gold_entities[links.candidate]) & (anaphor_entities != NONE)
            parts.append((links.rule[link_mask], compute_log_odds(links.probability)[link_mask], is_correct[link_mask]))
    link_rules, log_odds, is_correct = map(np.concatenate, zip(*parts, strict=True))
    pack_curve = CalibrationCurve(float(np.log((is_correct.sum() + 1) / ((~is_correct).sum() + 1))))
    calibration: dict[str, CalibrationCurve] = {}
    for sieve in (sieve for batch, _, _ in corpus.batches for sieve in batch.program.rules.sieves):
        paths = [rule.path for rule in sieve.rules if rule.path not in calibration]
        sieve_mask = np.isin(link_rules, paths)
        prior = CalibrationCurve(0.0, 1.0) if sieve.classifier else pack_curve
        sieve_curve = _fit_curve(log_odds[sieve_mask], is_correct[sieve_mask], prior)
        for path in paths:
            rule_mask = link_rules == path
            calibration[path] = _fit_curve(log_odds[rule_mask], is_correct[rule_mask], sieve_curve)
    return calibration


def _fit_curve(log_odds: Array, is_correct: Array, prior: CalibrationCurve) -> CalibrationCurve:
    """Fit Platt scaling, regularized toward `prior` so that a rule with few links gets no extreme probability."""

    def compute_loss(coefficients: Array) -> float:
        intercept, slope = coefficients
        scores = intercept + slope * log_odds
        penalty = _PRIOR_WEIGHT / 8 * ((coefficients - prior) ** 2).sum()
        return float((np.logaddexp(0, scores) - is_correct * scores).sum() + penalty)

    intercept, slope = minimize(compute_loss, np.array(prior)).x if len(is_correct) else prior
    return CalibrationCurve(round(float(intercept), 3), round(float(slope), 3))
