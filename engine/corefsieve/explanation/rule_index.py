"""Look up a rule's individual conditions and their source nodes."""

from collections.abc import Mapping

from corefsieve.dsl.expressions import BOOLEAN, MENTION_VARIABLE, WORD_VARIABLE, Dependencies
from corefsieve.errors import SourceLocation
from corefsieve.explanation.model import ConditionResult, Step
from corefsieve.explanation.values import ValueFormatter
from corefsieve.packs.conditions import Condition, ConditionsWithNodes, compile_conditions
from corefsieve.packs.model import Rules, TunedSettings
from corefsieve.packs.nodes import MappingNode, ScalarNode
from corefsieve.packs.pair_rules import compile_pair_conditions

# The pack loader has already rejected any dependency that a rule may not have.
_ALL_DEPENDENCIES = ~Dependencies.NONE


class RuleIndex:
    """Compiles and caches conditions by rule path: `sieve/rule`, or `section/rule` as in `prune/expletive`."""

    def __init__(self, rules: Rules) -> None:
        self._namespace, self._sections = rules.namespace, rules.sections
        self._condition_cache: dict[str, ConditionsWithNodes] = {}

    def get_conditions(self, path: str) -> list[Condition]:
        """Return the conditions of the rule at `path`. For a sieve rule, the sieve's conditions come first."""
        return [condition for condition, _ in self.get_conditions_with_nodes(path)]

    def get_conditions_with_nodes(self, path: str) -> ConditionsWithNodes:
        """Return the conditions of `get_conditions`, each with its YAML node."""
        if path not in self._condition_cache:
            self._condition_cache[path] = self._compile_conditions(path)
        return self._condition_cache[path]

    def get_location(self, path: str) -> SourceLocation:
        """Return the source location of the rule at `path`."""
        return self._get_rule_nodes(path)[-1].location

    def get_preference_names(self, sieve_name: str) -> list[str]:
        """Return the names of the sieve's `prefer` scores, in declaration order."""
        return list(self._sections.get_mapping("sieves").get_mapping(sieve_name).get_mapping("prefer").entries)

    def build_step(
        self,
        path: str,
        summary: str,
        condition_results: Mapping[str, bool],
        settings: TunedSettings,
        formatter: ValueFormatter,
    ) -> Step:
        """Build the step of the rule at `path`. `condition_results` maps each condition's path to whether it holds."""
        conditions = [
            ConditionResult(
                name=condition.path.rpartition("/")[2],
                path=condition.path,
                text=" ".join(node.as_string().split()),
                holds=condition_results[condition.path],
                flagged=condition.relaxable,
                relaxed=condition.path in settings.relaxed,
                values=formatter.format_term_values(
                    node.as_scalar(), expand_predicates=not condition_results[condition.path]
                ),
                file=node.location.file,
                line=node.location.line,
            )
            for condition, node in self.get_conditions_with_nodes(path)
        ]
        location = self.get_location(path)
        return Step(path, summary, location.file, location.line, conditions=conditions)

    def _get_rule_nodes(self, path: str) -> list[MappingNode]:
        """Return the rule's node, preceded by its sieve's if it has one. A classifier sieve may have no rule node."""
        parent_name, _, rule_name = path.partition("/")
        if parent_name not in self._sections.get_mapping("sieves"):
            return [self._sections.get_mapping(parent_name).get_mapping(rule_name)]
        sieve = self._sections.get_mapping("sieves").get_mapping(parent_name)
        return [sieve, sieve.get_mapping("rules").get_mapping(rule_name)] if "rules" in sieve else [sieve]

    def _compile_conditions(self, path: str) -> ConditionsWithNodes:
        namespace, nodes, parent_name = self._namespace, self._get_rule_nodes(path), path.partition("/")[0]
        if parent_name == "constraints" or parent_name in self._sections.get_mapping("sieves"):
            node_paths = [path] if parent_name == "constraints" else [parent_name, path]
            return [
                condition_with_node
                for node, node_path in zip(nodes, node_paths, strict=False)
                for condition_with_node in compile_pair_conditions(namespace, node, node_path, _ALL_DEPENDENCIES)
            ]
        (rule_node,) = nodes
        if parent_name == "schemes":
            conditions = []
            for name, node in rule_node.get_mapping("drop"):
                if isinstance(node, MappingNode):
                    parts = node.get_mapping("when").iter_scalar_values()
                    node = ScalarNode(node.location, " and ".join(f"({part})" for part in parts))
                expression = namespace.compile_expression(node, [MENTION_VARIABLE], _ALL_DEPENDENCIES, BOOLEAN)
                conditions.append((Condition(f"{path}/{name}", expression), node))
            return conditions
        is_word_rule = "from" in rule_node and rule_node["from"].as_string() == "words"
        variable = WORD_VARIABLE if is_word_rule else MENTION_VARIABLE
        return compile_conditions(namespace, rule_node, path, [variable], _ALL_DEPENDENCIES)
