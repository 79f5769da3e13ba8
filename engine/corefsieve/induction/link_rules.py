"""Mine sieve rules from the links that a pack misses."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from corefsieve.induction.acceptance import Proposal, Simulation, accept_proposals
from corefsieve.induction.atoms import AtomTable
from corefsieve.induction.pair_switches import PairSwitches
from corefsieve.induction.rules import InducedRule, RuleBuilder
from corefsieve.induction.search import MAX_CONDITIONS, Conjunction, find_conjunctions
from corefsieve.induction.state import MiningState
from corefsieve.induction.templates import Templates, Tree, to_tree
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.utils.arrays import NONE, Array

_MAX_ROUNDS = 2
_ERROR_COST = 0.9
_PROBE_RULE, _PROBE_SWITCH = "all", "probing"


@dataclass(frozen=True)
class LinkTemplate:
    """A sieve that induced rules can be added to, and the condition that each of them starts with."""

    name: str
    sieve: Tree
    match: Tree

    @property
    def probe_name(self) -> str:
        return f"probe-{self.name}"

    def build_probe(self) -> Tree:
        """Return a sieve that finds all of the template's pairs, and links none unless its switch is relaxed."""
        rules = {_PROBE_RULE: {"when": {**self.match, f"{_PROBE_SWITCH}?": "false"}}}
        return {"sieves": {self.probe_name: {**self.sieve, "rules": rules}}}


def list_link_templates(pack: Pack, templates: Templates, builder: RuleBuilder) -> list[LinkTemplate]:
    """A template that names a sieve which the pack lacks runs last."""
    sieves, result = pack.get_rules(GENERAL_GENRE).sections.get_mapping("sieves"), []
    for name, node in templates.root.get_mapping("links"):
        sieve = {
            key: value for key, value in to_tree(node).items() if key not in ("before", "after") or value in sieves
        }
        result.append(LinkTemplate(builder.choose_name(name), sieve, sieve.pop("match", {})))
    return result


class LinkMiner:
    """Works on a state whose pack has the probe sieve of each template."""

    def __init__(
        self, state: MiningState, templates: Templates, builder: RuleBuilder, link_templates: list[LinkTemplate]
    ) -> None:
        self._state, self._builder, self._templates = state, builder, link_templates
        self._atoms = templates.list_pair_atoms(state.namespace)
        self._switches = PairSwitches(state)
        self._rows = {}
        for template in link_templates:
            path = f"{template.probe_name}/{_PROBE_RULE}"
            self._rows[template.name] = rows = self._switches.find_rows(path)
            self._switches.switch_rows(rows, False)
            state.settings = replace(state.settings, relaxed=state.settings.relaxed | {f"{path}/{_PROBE_SWITCH}"})
        sieves = state.batch.program.rules.sieves
        self._sieve_indices: Mapping[str, int] = {
            path: index
            for index, sieve in enumerate(sieves)
            for path in (sieve.name, *(rule.path for rule in sieve.rules))
        }

    def mine_rules(self) -> list[InducedRule]:
        rules: list[InducedRule] = []
        for _ in range(_MAX_ROUNDS):
            proposals = [proposal for template in self._templates for proposal in self._iter_proposals(template)]
            if not (accepted := accept_proposals(self._state, proposals, self._builder)):
                break
            rules += accepted
        return rules

    def _find_open_rows(self, template: LinkTemplate) -> Array:
        """Return the template's pairs whose anaphor no earlier sieve has linked backward."""
        links, switches, rows = self._state.links, self._switches, self._rows[template.name]
        sieves = np.fromiter(map(self._sieve_indices.__getitem__, links.rule), np.int64)
        is_closed = links.pruned | ~self._state.is_kept
        is_closed[np.maximum(links.anaphor, links.candidate)[sieves <= self._sieve_indices[template.probe_name]]] = True
        open_rows: Array = rows[~is_closed[switches.anaphors[rows]] & ~links.pruned[switches.candidates[rows]]]
        return open_rows

    def _label_rows(self, rows: Array) -> tuple[Array, Array]:
        """Return which pairs are missed links, and which are wrong ones. A pair in one entity already is neither."""
        state, anaphors, candidates = self._state, self._switches.anaphors[rows], self._switches.candidates[rows]
        gold, entities = state.aligned_entities, state.links.entity
        is_right = (gold[anaphors] == gold[candidates]) & (gold[anaphors] != NONE)
        is_new = (entities[anaphors] != entities[candidates]) & state.is_kept[candidates]
        return is_new & is_right, is_new & ~is_right

    def _iter_proposals(self, template: LinkTemplate) -> Iterator[Proposal]:
        state, rows = self._state, self._find_open_rows(template)
        anaphors = self._switches.anaphors[rows]
        table = AtomTable(state.evaluator, self._atoms, self._switches.build_frame(rows), state.documents[anaphors])
        for conjunction in find_conjunctions(
            table,
            *self._label_rows(rows),
            error_cost=_ERROR_COST,
            max_conditions=MAX_CONDITIONS - len(template.match),
            max_count=4,
            groups=anaphors,
        ):
            all_rows = self._rows[template.name]
            matches = all_rows[state.evaluate_conditions(conjunction.conditions, self._switches.build_frame(all_rows))]
            yield partial(self._simulate_rule, template, conjunction, matches)

    def _simulate_rule(self, template: LinkTemplate, conjunction: Conjunction, rows: Array) -> Simulation:
        state, switches = self._state, self._switches
        links = switches.link_with(rows, True)

        def commit_rule() -> InducedRule:
            fixed = rows[self._label_rows(rows)[0]]
            switches.switch_rows(rows, True)
            state.links = links
            name = self._builder.name_rule(conjunction.conditions)
            when, word_lists = self._builder.format_conditions(name, conjunction.conditions, conjunction.doubtful)
            return InducedRule(
                "link",
                ("sieves", template.name, "rules"),
                name,
                {"when": template.match | when},
                is_optional=True,
                context=template.sieve,
                word_lists=word_lists,
                instances=state.list_instances(switches.anaphors[fixed], switches.candidates[fixed]),
            )

        return Simulation(state.score_links(links), commit_rule)
