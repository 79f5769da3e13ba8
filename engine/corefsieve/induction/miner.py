"""Run the miners in order, and verify each one's rules by resolving with them."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache, partial, reduce
from operator import itemgetter

from corefsieve.document import Document, UserAnnotations
from corefsieve.errors import PackError
from corefsieve.induction.acceptance import is_improvement
from corefsieve.induction.edge_rules import EdgeMiner
from corefsieve.induction.examples import InheritedExamples
from corefsieve.induction.filter_rules import FilterMiner
from corefsieve.induction.link_rules import LinkMiner, LinkTemplate, list_link_templates
from corefsieve.induction.rule_file import apply_text, build_tree, format_tree, merge_trees
from corefsieve.induction.rules import InducedRule, RuleBuilder
from corefsieve.induction.state import Key, MiningState
from corefsieve.induction.structural_rules import propose_attribute_cases, propose_extractions, propose_removals
from corefsieve.induction.templates import Templates, Tree, warn_skipped
from corefsieve.induction.veto_rules import VetoMiner
from corefsieve.interpreter.words import WordTable
from corefsieve.learning.gold import compute_score
from corefsieve.learning.held_out_tables import estimate_held_out_tables
from corefsieve.linking.program import Program
from corefsieve.models.classifier_file import load_models
from corefsieve.models.table_file import load_counts
from corefsieve.packs.model import TunedSettings
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.pipeline import Batch, BatchOptions


class StateFactory:
    """Resolves annotated documents with the general genre's rules of a pack, plus any induced rules.

    Args:
        pack: The pack without the induced rules that are being replaced.
        settings: The relaxed conditions and thresholds that apply.
        documents: Annotated documents that have the layers which the pack needs.
        options: The scheme, and whether singletons are scored.
    """

    def __init__(
        self, pack: Pack, settings: TunedSettings, documents: Sequence[Document], options: BatchOptions
    ) -> None:
        self.pack, self._settings, self._options = pack, settings, options
        self._models = load_models(pack)
        self.templates = Templates(pack)
        # All batches share the word table, and with it the cached columns of the words.
        self._words = WordTable([replace(document, given=UserAnnotations()) for document in documents])
        self._words.set_lookups(*estimate_held_out_tables(pack, documents, load_counts(pack)))
        self._compile_pack = lru_cache(maxsize=4)(partial(apply_text, pack))
        self.key = Key(self._words, options.singletons)
        names = self.templates.list_definition_names()
        if not self._can_define(names):
            names = [name for name in names if self._can_define([name])]
        self._definitions = self.templates.collect_definitions(names)

    def _can_define(self, names: list[str]) -> bool:
        """A definition fails to compile if the pack has removed an attribute that it uses."""
        try:
            self._compile_pack(format_tree(self.templates.collect_definitions(names), self.templates))
        except PackError:
            return False
        return True

    def build_pack(self, rules: Sequence[InducedRule], probes: Tree | None = None) -> Pack:
        """Return the pack with `rules`, the further entries `probes`, and the templates' usable definitions."""
        tree = merge_trees(merge_trees(build_tree(rules)[0], probes or {}), self._definitions)
        return self._compile_pack(format_tree(tree, self.templates))

    def build_state(self, rules: Sequence[InducedRule], probes: Tree | None = None) -> MiningState:
        pack = self.build_pack(rules, probes)
        program = Program(pack.get_rules(GENERAL_GENRE), models=self._models)
        return MiningState(pack, Batch(self._words, program, self._settings, self._options), self.key)


class RuleMiner:
    """Mines rules from the errors on a factory's documents."""

    def __init__(self, factory: StateFactory) -> None:
        self._factory, self._templates, pack = factory, factory.templates, factory.pack
        rules = pack.get_rules(GENERAL_GENRE)
        self._builder = RuleBuilder([*rules.sections.iter_keys(), *rules.namespace.lexicons])
        self._link_templates = list_link_templates(pack, self._templates, self._builder)
        if not self._are_usable(self._link_templates):
            self._link_templates = [template for template in self._link_templates if self._are_usable([template])]
        self._examples = InheritedExamples(pack)
        self.rules: list[InducedRule] = []
        self._state = factory.build_state([])

    def mine_rules(self) -> list[InducedRule]:
        """Return the accepted rules, in the order of acceptance."""
        templates, builder = self._templates, self._builder
        self._mine_edges()
        self._try_rules(propose_removals(self._state, self._factory.pack))
        # New mentions gain nothing until a rule links them, so their rules are verified last.
        extractions = list(propose_extractions(self._state, templates, builder))
        if extractions:
            self._commit_rules(extractions, self._factory.build_state([*self.rules, *extractions]))
        self._try_rules(propose_attribute_cases(self._state, templates, builder))
        # A wrong link can be removed by vetoing it or by dropping its mention, and a dropped mention can no longer be
        # linked. Whichever miner runs first takes the gain, and the best order depends on the corpus.
        filters, vetoes, links = self._mine_filters, self._mine_vetoes, self._mine_links
        rules, results = self.rules, []
        for steps in ((filters, vetoes, links), (vetoes, filters, links), (links, filters, vetoes)):
            self.rules, self._state, self._builder = rules, self._factory.build_state(rules), deepcopy(builder)
            for step in (*steps, self._mine_edges):
                step()
            results.append((compute_score(self._state.outcome.counts), self.rules, self._state, self._builder))
        _, self.rules, self._state, self._builder = max(results, key=itemgetter(0))
        for step in (vetoes, filters, links):
            step()
        for rule in extractions:
            self._verify_extraction(rule)
        return self.rules

    def _mine_edges(self) -> None:
        self._run_miner(lambda state: EdgeMiner(state, self._templates, self._builder).mine_rules())

    def _mine_filters(self) -> None:
        self._run_miner(lambda state: FilterMiner(state, self._templates, self._builder).mine_rules())

    def _mine_vetoes(self) -> None:
        sieves = [template.name for template in self._link_templates]
        self._run_miner(lambda state: VetoMiner(state, self._templates, self._builder, sieves).mine_rules())

    def _mine_links(self) -> None:
        miner = partial(
            LinkMiner, templates=self._templates, builder=self._builder, link_templates=self._link_templates
        )
        self._run_miner(lambda state: miner(state).mine_rules(), _build_probes(self._link_templates))

    def _run_miner(self, mine: Callable[[MiningState], list[InducedRule]], probes: Tree | None = None) -> None:
        """A simulation is approximate, so a miner's rules stay only if together they gain when they really run."""
        before = self._state.outcome
        rules = mine(self._factory.build_state(self.rules, probes) if probes else self._state)
        if not rules:
            return
        state = self._factory.build_state([*self.rules, *rules])
        if self._examples.are_broken_by(state.pack):
            harmless: list[InducedRule] = []
            for rule in rules:
                if not self._examples.are_broken_by(self._factory.build_pack([*self.rules, *harmless, rule])):
                    harmless.append(rule)
            rules, state = harmless, self._factory.build_state([*self.rules, *harmless])
        if is_improvement(before, state.outcome, 0):
            self._commit_rules(rules, state)
        else:
            self._state = self._factory.build_state(self.rules)

    def _try_rules(self, proposals: Iterable[InducedRule]) -> None:
        for rule in list(proposals):
            try:
                state = self._factory.build_state([*self.rules, rule])
            except PackError:
                continue  # Something else in the pack refers to the rule that this would remove.
            if is_improvement(self._state.outcome, state.outcome) and not self._examples.are_broken_by(state.pack):
                rule.evidence = self._factory.key.compare_outcomes(self._state.outcome, state.outcome)
                self._commit_rules([rule], state)

    def _verify_extraction(self, rule: InducedRule) -> None:
        others = [other for other in self.rules if other is not rule]
        state = self._factory.build_state(others)
        if is_improvement(state.outcome, self._state.outcome, 1):
            rule.evidence = self._factory.key.compare_outcomes(state.outcome, self._state.outcome)
        else:
            self.rules, self._state = others, state

    def _commit_rules(self, rules: list[InducedRule], state: MiningState) -> None:
        for rule in rules:
            self._builder.reserve_names(rule)
        self.rules, self._state = [*self.rules, *rules], state

    def _are_usable(self, templates: list[LinkTemplate]) -> bool:
        try:
            self._factory.build_pack([], _build_probes(templates))
        except PackError as error:
            if len(templates) == 1:
                warn_skipped(templates[0].name, error.message)
            return False
        return True


def _build_probes(templates: list[LinkTemplate]) -> Tree:
    return reduce(merge_trees, (template.build_probe() for template in templates), {})
