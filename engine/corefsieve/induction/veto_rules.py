"""Mine further conditions and constraints from the wrong links that a pack makes."""

from collections.abc import Collection, Iterator
from functools import partial

import numpy as np

from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE
from corefsieve.induction.acceptance import Proposal, Simulation, accept_proposals
from corefsieve.induction.atoms import AtomTable
from corefsieve.induction.pair_switches import PairSwitches
from corefsieve.induction.rules import InducedRule, RuleBuilder, WordSpan
from corefsieve.induction.search import MAX_CONDITIONS, Conjunction, find_conjunctions
from corefsieve.induction.state import MiningState
from corefsieve.induction.templates import Templates, to_tree
from corefsieve.interpreter.evaluator import Frame
from corefsieve.utils.arrays import NONE, Array

_ERROR_COST = 1.2
_MAX_CONDITION_PARTS = 2
_STANDARD_ERRORS = 1.5
"""Higher than for other rules, as each rule of the pack has a search of its own."""


class VetoMiner:
    """`excluded_sieves` get no further conditions, as their induced rules would outgrow `MAX_CONDITIONS`."""

    def __init__(
        self, state: MiningState, templates: Templates, builder: RuleBuilder, excluded_sieves: Collection[str]
    ) -> None:
        self._state, self._builder, self._excluded_sieves = state, builder, excluded_sieves
        self._atoms = templates.list_pair_atoms(state.namespace)
        self._constraint_conditions = to_tree(templates.root.get_mapping("constraints"))
        self._switches = PairSwitches(state)

    def mine_rules(self) -> list[InducedRule]:
        rules: list[InducedRule] = []
        # One broad constraint can gain more than any single condition, yet less than the conditions that it preempts.
        for with_constraints in (False, True):
            proposals = self._iter_proposals(with_constraints)
            rules += accept_proposals(self._state, proposals, self._builder, _STANDARD_ERRORS)
        return rules

    def _label_links(self) -> tuple[Frame, Array, Array]:
        """Return the links, and which are wrong and which right. One that the scheme drops is neither."""
        state, links = self._state, self._state.links
        gold, is_known = state.aligned_entities, state.is_kept[links.anaphor] & state.is_kept[links.candidate]
        is_right = (gold[links.anaphor] == gold[links.candidate]) & (gold[links.anaphor] != NONE)
        frame = Frame({ANAPHOR: links.anaphor, CANDIDATE: links.candidate}, len(links.rule))
        return frame, is_known & ~is_right, is_known & is_right

    def _iter_proposals(self, with_constraints: bool) -> Iterator[Proposal]:
        state, (frame, is_wrong, is_right) = self._state, self._label_links()
        table = AtomTable(state.evaluator, self._atoms, frame, state.documents[state.links.anaphor])
        searches: list[tuple[str | None, Array, int]] = [
            (path, state.links.rule == path, _MAX_CONDITION_PARTS)
            for path in dict.fromkeys(state.links.rule.tolist())
            if path.partition("/")[0] not in self._excluded_sieves
        ]
        if with_constraints and self._constraint_conditions:
            searches.append((None, np.ones(frame.size, bool), MAX_CONDITIONS - len(self._constraint_conditions)))
        for path, mask, size in searches:
            rows = np.arange(len(self._switches.anaphors)) if path is None else self._switches.find_rows(path)
            for conjunction in find_conjunctions(
                table, is_wrong & mask, is_right & mask, error_cost=_ERROR_COST, max_conditions=size, max_count=4
            ):
                matches = rows[state.evaluate_conditions(conjunction.conditions, self._switches.build_frame(rows))]
                yield partial(self._simulate_rule, path, conjunction, matches)

    def _simulate_rule(self, path: str | None, conjunction: Conjunction, rows: Array) -> Simulation:
        state = self._state
        links = self._switches.link_with(rows, False)

        def commit_rule() -> InducedRule:
            frame, is_fixed, _ = self._label_links()
            is_fixed &= state.evaluate_conditions(conjunction.conditions, frame) & (
                path is None or state.links.rule == path
            )
            instances = state.list_instances(state.links.anaphor[is_fixed], state.links.candidate[is_fixed])
            self._switches.switch_rows(rows, False)
            state.links = links
            if path is None:
                return self._build_constraint(conjunction, instances)
            return self._build_condition(path, conjunction, instances)

        return Simulation(state.score_links(links), commit_rule)

    def _build_constraint(self, conjunction: Conjunction, instances: list[tuple[WordSpan, ...]]) -> InducedRule:
        name = self._builder.name_rule(conjunction.conditions)
        when, word_lists = self._builder.format_conditions(name, conjunction.conditions, conjunction.doubtful)
        body = {"when": self._constraint_conditions | when}
        return InducedRule("constraint", ("constraints",), name, body, True, word_lists=word_lists, instances=instances)

    def _build_condition(
        self, path: str, conjunction: Conjunction, instances: list[tuple[WordSpan, ...]]
    ) -> InducedRule:
        negated = [item.negate() for item in conjunction.conditions]
        name = (
            self._builder.name_rule(conjunction.conditions, "unless")
            if len(negated) > 1
            else self._builder.name_rule(negated)
        )
        when, word_lists = self._builder.format_conditions(name, negated)
        sieve, _, rule = path.partition("/")
        has_rules = "rules" in self._state.batch.program.rules.sections.get_mapping("sieves").get_mapping(sieve)
        parents = ("sieves", sieve, "rules", rule, "when") if has_rules else ("sieves", sieve, "when")
        text = " or ".join(when.values())
        return InducedRule("condition", parents, name, text, True, word_lists=word_lists, instances=instances)
