"""Mine rules that move a mention's first or last word to where the annotation has it."""

from collections.abc import Iterator
from functools import partial

from corefsieve.dsl.expressions import MENTION_VARIABLE, WORD, Expression
from corefsieve.errors import PackError
from corefsieve.induction.acceptance import Proposal, Simulation, accept_proposals
from corefsieve.induction.atoms import AtomTable
from corefsieve.induction.rules import InducedRule, RuleBuilder
from corefsieve.induction.search import MIN_SUPPORT, Conjunction, find_conjunctions
from corefsieve.induction.state import MiningState
from corefsieve.induction.templates import Templates, compile_atoms, to_tree, warn_skipped
from corefsieve.interpreter.evaluator import Frame
from corefsieve.mentions.extraction import adjust_edges
from corefsieve.packs.scheme_rules import EDGE_RULE_VARIABLES
from corefsieve.postprocessing.scheme import build_edge_frame
from corefsieve.utils.arrays import NONE, Array
from corefsieve.utils.packing import pack_pair, unpack_high, unpack_low

_MAX_ROUNDS = 5
_ERROR_COST = 1.2
_STANDARD_ERRORS = 0.5
"""Lower than for other rules, as the edges of unlinked mentions are evidence too."""


class EdgeMiner:
    """Edge rules apply in sequence, so each round mines on the spans that the earlier rounds leave."""

    def __init__(self, state: MiningState, templates: Templates, builder: RuleBuilder) -> None:
        self._state, self._templates, self._builder = state, templates, builder
        self._rows = (state.aligned != NONE).nonzero()[0]
        spans = state.key.spans[state.aligned[self._rows]]
        self._expected = {"first": unpack_high(spans), "last": unpack_low(spans)}

    def mine_rules(self) -> list[InducedRule]:
        rules: list[InducedRule] = []
        for _ in range(_MAX_ROUNDS):
            proposals = [proposal for edge in self._expected for proposal in self._iter_proposals(edge)]
            if not (accepted := accept_proposals(self._state, proposals, self._builder, _STANDARD_ERRORS)):
                break
            rules += accepted
        return rules

    def _build_frame(self) -> Frame:
        return build_edge_frame(self._state.evaluator.mentions.rows, self._state.first, self._state.last)

    def _move_edges(self, edge: str, move: Expression, frame: Frame) -> Array:
        """Return the new `edge` of each row of `frame`."""
        mentions, first, last = (frame.bindings[variable] for variable in EDGE_RULE_VARIABLES)
        spans = self._state.evaluator.mentions.spans.take(mentions)._replace(first=first, last=last)
        moved: Array = getattr(adjust_edges(self._state.evaluator, spans, {edge: move}, frame), edge)
        return moved

    def _iter_proposals(self, edge: str) -> Iterator[Proposal]:
        state, template = self._state, self._templates.root.get_mapping("edges").get_mapping(edge)
        frame, expected = self._build_frame().take(self._rows), self._expected[edge]
        current = getattr(state, edge)[self._rows]
        atoms = list(compile_atoms(state.namespace, template.get_mapping("atoms"), EDGE_RULE_VARIABLES))
        atoms += self._templates.list_atoms(state.namespace, "mention", MENTION_VARIABLE)
        table = AtomTable(state.evaluator, atoms, frame, state.documents[self._rows])
        for name, node in template.get_mapping("moves"):
            try:
                move = state.compile_text(to_tree(node), EDGE_RULE_VARIABLES, WORD)
            except PackError as error:
                warn_skipped(name, f"{node.location}: {error.message}")
                continue
            moved = self._move_edges(edge, move, frame)
            is_fixed, is_broken = (moved != current) & (moved == expected), (moved != current) & (current == expected)
            conjunctions = list(find_conjunctions(table, is_fixed, is_broken, error_cost=_ERROR_COST, max_count=2))
            if is_fixed.sum() - MIN_SUPPORT > 10 * is_broken.sum():
                conjunctions.insert(0, Conjunction((), frozenset(), 0))
            for conjunction in conjunctions:
                yield partial(self._simulate_rule, edge, name, to_tree(node), move, conjunction)

    def _simulate_rule(
        self, edge: str, move_name: str, move_text: str, move: Expression, conjunction: Conjunction
    ) -> Simulation | None:
        state, frame, expected = self._state, self._build_frame(), self._expected[edge]
        rows = state.evaluate_conditions(conjunction.conditions, frame).nonzero()[0]
        before, after = getattr(state, edge), getattr(state, edge).copy()
        after[rows] = self._move_edges(edge, move, frame.take(rows))
        was_right, is_right = before[self._rows] == expected, after[self._rows] == expected
        if (is_right & ~was_right).sum() < max(MIN_SUPPORT, 1.5 * (was_right & ~is_right).sum()):
            return None

        def commit_rule() -> InducedRule:
            setattr(state, edge, after)
            name = self._builder.name_rule(
                conjunction.conditions, f"{move_name}-if" if conjunction.conditions else move_name
            )
            when, word_lists = self._builder.format_conditions(name, conjunction.conditions)
            spans = pack_pair(self._expected["first"], self._expected["last"])
            fixed = spans[~was_right & (state.spans[self._rows] == spans)]
            return InducedRule(
                "edge",
                ("schemes", state.batch.options.scheme, "edges"),
                name,
                ({"when": when} if when else {}) | {edge: move_text},
                word_lists=word_lists,
                instances=[(state.key.to_word_span(span),) for span in fixed.tolist()],
            )

        return Simulation(state.score_links(state.links, **{edge: after}), commit_rule)
