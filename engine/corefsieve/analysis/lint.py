"""Warnings about a valid pack: unreachable rules, missing examples, long expressions and unused files."""

import re
from collections.abc import Hashable, Iterable, Iterator

from corefsieve.analysis.examples import is_defined_in_pack, iter_rule_nodes
from corefsieve.analysis.findings import Finding
from corefsieve.dsl.entity_tests import Connective, CrossEntityTest, Test, ThresholdTest, iter_leaves
from corefsieve.dsl.expressions import Dependencies, Expression, iter_conjuncts
from corefsieve.errors import SourceLocation, format_unknown_name
from corefsieve.packs.edited_copies import COPIES_DIRECTORY
from corefsieve.packs.model import PairRule, Rules
from corefsieve.packs.nodes import MappingNode, Node, ScalarNode
from corefsieve.packs.pack import Pack

MAX_EXPRESSION_LENGTH = 200
"""In characters, after whitespace normalization."""


def lint_pack(pack: Pack) -> Iterator[Finding]:
    """Yield warnings about the pack's own files and edited copies, but not about the files that it inherits."""
    rule_sets = list(dict.fromkeys(map(pack.get_rules, pack.genres)))
    for rules in rule_sets:
        yield from _lint_rules(pack, rules)
    yield from _find_long_expressions(pack)
    yield from _find_unused_lexicons(pack, rule_sets)
    yield from _find_unused_copies(pack)


def _lint_rules(pack: Pack, rules: Rules) -> Iterator[Finding]:
    local_nodes = {
        path: node for path, node in iter_rule_nodes(rules.sections) if is_defined_in_pack(pack, node.location)
    }
    for path, reason in _find_unreachable_rules(rules):
        if path in local_nodes:
            yield Finding(local_nodes[path].location, f"{path} can never fire: {reason}", is_warning=True)
    for rule in (rule for sieve in rules.sieves if not sieve.classifier for rule in sieve.rules):
        if rule.path in local_nodes and not _has_examples(local_nodes[rule.path]) and not _uses_learned_values(rule):
            hint = 'add "examples:" with a line such as - "[Mara]1 lost [her]1 keys."'
            yield Finding(local_nodes[rule.path].location, f"{rule.path} has no examples; {hint}", is_warning=True)


def _find_long_expressions(pack: Pack) -> Iterator[Finding]:
    # Edited copies are read into the inherited layers, so all layers are searched. `Layer.settings` (pack.yaml, with
    # `description` and `input-advice`) holds no expressions.
    expressions = (
        node
        for layer in pack.layers
        for sections in (layer.sections, *layer.genres.values(), layer.knowledge)
        if sections
        for node in _iter_expression_nodes(sections)
    )
    for node in expressions:
        length = len(" ".join(node.value.split()))
        if length > MAX_EXPRESSION_LENGTH and is_defined_in_pack(pack, node.location):
            message = f"this expression has {length} characters, over the limit of {MAX_EXPRESSION_LENGTH}"
            yield Finding(node.location, f"{message}; split it into named cases or predicates", is_warning=True)


def _iter_expression_nodes(node: Node, key_path: tuple[str, ...] = ()) -> Iterator[ScalarNode]:
    """Yield the scalars below `node` that may be expressions. Lists never contain expressions.

    Other text is excluded by its full `key_path`, because a condition may have any name, including `examples`.
    """
    match key_path:
        case ("extract" | "prune" | "constraints", _, "examples") | ("sieves", _, "rules", _, "examples"):
            return
        case ("segmenter", "sentence-end" | "paragraph-start" | "whole" | "split" | "split-unknown"):
            return  # Regular expressions.
        case ("parser", "model"):
            return  # A model name or path.
    if isinstance(node, ScalarNode):
        yield node
    elif isinstance(node, MappingNode):
        for key, child in node:
            yield from _iter_expression_nodes(child, (*key_path, key))


def _find_unused_lexicons(pack: Pack, rule_sets: Iterable[Rules]) -> Iterator[Finding]:
    texts = {text for layer in pack.layers if layer.knowledge for text in layer.knowledge.iter_scalar_values()}
    texts.update(text for rules in rule_sets for text in rules.sections.iter_scalar_values())
    referenced_names = texts | {name for text in texts for name in re.findall(r"@([\w-]+)", text)}
    for file in sorted(pack.directory.glob("lexicons/[!.]*.txt")):
        if file.stem not in referenced_names:
            message = f"no rule uses this word list; write @{file.stem} in a condition, or delete the file"
            yield Finding(SourceLocation(str(file), 1), message, is_warning=True)


def _find_unused_copies(pack: Pack) -> Iterator[Finding]:
    loaded_files = {file for layer in pack.layers for file in layer.effective_paths.values()}
    for file in sorted(set(pack.directory.glob(f"{COPIES_DIRECTORY}/**/[!.]*.*")) - loaded_files):
        message = "this copy is never read, as no inherited pack has such a file; move or delete it"
        yield Finding(SourceLocation(str(file), 1), message, is_warning=True)


def _has_examples(rule: MappingNode) -> bool:
    return "examples" in rule and any(rule["examples"].iter_scalar_values())


def _uses_learned_values(rule: PairRule) -> bool:
    """Return whether `rule` needs a learned table or a threshold. Examples run without both, so it could pass none."""
    return any(
        isinstance(test, ThresholdTest | CrossEntityTest)
        or (isinstance(test, Expression) and _uses_learned_score(test))
        for test in (*rule.filters, *iter_leaves(rule.test))
    )


def _uses_learned_score(expression: Expression) -> bool:
    return Dependencies.TABLES in expression.dependencies and (
        expression.operator == "learned" or any(map(_uses_learned_score, expression.operands))
    )


def _find_unreachable_rules(rules: Rules) -> Iterator[tuple[str, str]]:
    """Yield the path of each rule that can never fire, with the reason."""
    extraction_names = [rule.name for rule in rules.extractions]
    pair_rules = [
        *(constraint.rule for constraint in rules.constraints),
        *(rule for sieve in rules.sieves for rule in sieve.rules),
    ]
    tests_by_path: dict[str, Iterable[Test]] = {
        **{f"extract/{rule.name}": rule.conditions for rule in rules.extractions},
        **{f"prune/{rule.name}": rule.static_conditions or () for rule in rules.prunings if not rule.tunable_test},
        **{rule.path: (*rule.filters, *rule.test.operands) for rule in pair_rules},
    }
    for path, tests in tests_by_path.items():
        conjuncts = [
            conjunct
            for test in tests
            for conjunct in (iter_conjuncts(test) if isinstance(test, Expression) else [test])
        ]
        if reason := _find_contradiction(conjuncts, extraction_names):
            yield path, reason
    for sieve in rules.sieves:
        keys_by_path = {rule.path: set(map(_compute_structural_key, tests_by_path[rule.path])) for rule in sieve.rules}
        for index, rule in enumerate(sieve.rules):
            for earlier_rule in sieve.rules[:index]:
                if keys_by_path[earlier_rule.path] == keys_by_path[rule.path] and earlier_rule.search == rule.search:
                    yield rule.path, f"{earlier_rule.path} has the same conditions and comes first; delete one of them"


def _find_contradiction(conjuncts: list[Test], extraction_names: list[str]) -> str | None:
    """Return the reason why `conjuncts` cannot all hold, or None if no contradiction is detected."""
    conjunct_keys = set(map(_compute_structural_key, conjuncts))
    required_values: dict[Hashable, object] = {}
    for conjunct in conjuncts:
        if (
            isinstance(conjunct, Connective | Expression)
            and conjunct.operator == "not"
            and _compute_structural_key(conjunct.operands[0]) in conjunct_keys
        ):
            return "it requires a condition and its opposite; delete one of them"
        if not isinstance(conjunct, Expression):
            continue
        operator, operands = conjunct.operator, conjunct.operands
        if operator == "constant" and not conjunct.value:
            return "a condition is always false; delete it, or flag it with '?' for tuning to decide"
        if operator == "overlaps" and operands[1].operator == "constant" and not operands[1].value:
            return "it searches a word list that is empty; add entries to the list"
        if operator == "compare" and conjunct.value == "==" and operands[1].operator == "constant":
            subject, value = operands[0], operands[1].value
            if subject.operator == "column" and subject.value == "source" and value not in extraction_names:
                return format_unknown_name("extraction rule", value, extraction_names)
            if subject.operator == "column" and subject.value == "lower" and value != value.lower():
                return f"text in lower case never equals '{value}'; write '{value.lower()}'"
            if (required_value := required_values.setdefault(_compute_structural_key(subject), value)) != value:
                return f"one value can't be both {required_value} and {value}; join the two conditions with 'or'"
    return None


def _compute_structural_key(test: Test) -> Hashable:
    """Return a key that is equal for structurally identical tests."""
    if isinstance(test, Expression):
        return test.operator, test.value, *map(_compute_structural_key, test.operands)
    return (test.operator, *map(_compute_structural_key, test.operands)) if isinstance(test, Connective) else test
