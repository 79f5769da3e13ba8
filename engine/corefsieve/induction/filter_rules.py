"""Mine drops and pruning rules from the predicted mentions that the annotation lacks."""

from functools import partial

import numpy as np

from corefsieve.dsl.expressions import MENTION_VARIABLE
from corefsieve.induction.acceptance import Simulation, accept_proposals
from corefsieve.induction.atoms import AtomTable
from corefsieve.induction.rules import InducedRule, RuleBuilder
from corefsieve.induction.search import Conjunction, find_conjunctions
from corefsieve.induction.state import MiningState
from corefsieve.induction.templates import Templates
from corefsieve.utils.arrays import NONE, Array

_MAX_ROUNDS = 3
_ERROR_COST = 2.0


class FilterMiner:
    """Each conjunction is tried both ways: pruned before linking, and dropped by the scheme after it."""

    def __init__(self, state: MiningState, templates: Templates, builder: RuleBuilder) -> None:
        self._state, self._builder = state, builder
        self._frame = state.evaluator.get_full_frame(MENTION_VARIABLE)
        scopes = ("mention", "context")
        atoms = [atom for scope in scopes for atom in templates.list_atoms(state.namespace, scope, MENTION_VARIABLE)]
        self._table = AtomTable(state.evaluator, atoms, self._frame, state.documents)
        self._is_annotated = state.aligned_entities != NONE

    def mine_rules(self) -> list[InducedRule]:
        rules: list[InducedRule] = []
        for _ in range(_MAX_ROUNDS):
            is_predicted = self._find_predicted()
            conjunctions = find_conjunctions(
                self._table,
                is_predicted & ~self._is_annotated,
                is_predicted & self._is_annotated,
                error_cost=_ERROR_COST,
                max_count=12,
            )
            proposals = [
                partial(self._simulate_rule, kind, conjunction, mask)
                for conjunction in conjunctions
                for mask in [self._state.evaluate_conditions(conjunction.conditions, self._frame)]
                for kind in ("prune", "drop")
            ]
            if not (accepted := accept_proposals(self._state, proposals, self._builder)):
                break
            rules += accepted
        return rules

    def _find_predicted(self) -> Array:
        is_predicted: Array = np.isin(self._state.spans, self._state.outcome.spans) & self._state.is_kept
        return is_predicted

    def _simulate_rule(self, kind: str, conjunction: Conjunction, mask: Array) -> Simulation:
        state, is_pruning = self._state, kind == "prune"
        pruned, is_kept = (state.pruned | mask, state.is_kept) if is_pruning else (state.pruned, state.is_kept & ~mask)
        links = state.link_mentions(pruned) if is_pruning else state.links

        def commit_rule() -> InducedRule:
            fixed = (mask & self._find_predicted() & ~self._is_annotated).nonzero()[0]
            state.pruned, state.is_kept, state.links = pruned, is_kept, links
            name = self._builder.name_rule(conjunction.conditions)
            doubtful = conjunction.doubtful if is_pruning else ()
            when, word_lists = self._builder.format_conditions(name, conjunction.conditions, doubtful)
            return InducedRule(
                kind,
                ("mentions", "prune") if is_pruning else ("schemes", state.batch.options.scheme, "drop"),
                name,
                {"when": when},
                is_optional=is_pruning,
                word_lists=word_lists,
                instances=state.list_instances(fixed),
            )

        return Simulation(state.score_links(links, is_kept=is_kept), commit_rule)
