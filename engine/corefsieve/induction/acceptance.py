"""Accept proposed rules by their effect on the score, one after another."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from corefsieve.induction.rules import InducedRule, RuleBuilder
from corefsieve.induction.state import MiningState, Outcome
from corefsieve.tuning.prepared_corpus import ScoreGain

MIN_GAIN = 0.04
"""In points of the CoNLL score."""
MIN_STANDARD_ERRORS = 1.0
"""A gain must exceed this many standard errors over documents."""


class Simulation(NamedTuple):
    """The outcome with a proposed rule, and a function that makes the rule part of the state and returns it."""

    outcome: Outcome
    commit: Callable[[], InducedRule]


type Proposal = Callable[[], Simulation | None]
"""Simulates a rule on the current state. None means that the rule no longer applies."""


def is_improvement(before: Outcome, after: Outcome, standard_errors: float = MIN_STANDARD_ERRORS) -> bool:
    gain = ScoreGain.from_counts(before.counts, after.counts)
    return gain.points >= MIN_GAIN and gain.is_significant(standard_errors)


def accept_proposals(
    state: MiningState,
    proposals: Iterable[Proposal],
    builder: RuleBuilder,
    standard_errors: float = MIN_STANDARD_ERRORS,
) -> list[InducedRule]:
    """Try the proposals from the largest gain down, and commit each that still gains after those before it."""
    ranked = []
    for proposal in proposals:
        if (simulation := proposal()) and is_improvement(state.outcome, simulation.outcome, standard_errors):
            ranked.append((ScoreGain.from_counts(state.outcome.counts, simulation.outcome.counts).points, proposal))
    rules = []
    for _, proposal in sorted(ranked, key=lambda item: -item[0]):
        if (simulation := proposal()) and is_improvement(state.outcome, simulation.outcome, standard_errors):
            rule = simulation.commit()
            rule.evidence = state.key.compare_outcomes(state.outcome, simulation.outcome)
            state.outcome = simulation.outcome
            builder.reserve_names(rule)
            rules.append(rule)
    return rules
