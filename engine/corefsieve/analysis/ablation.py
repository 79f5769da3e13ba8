"""Measure the effect of each condition by resolving the corpus again without it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from corefsieve.analysis.examples import is_defined_in_pack
from corefsieve.analysis.run import Run
from corefsieve.dsl.expressions import Expression
from corefsieve.errors import PackError, format_unknown_name
from corefsieve.explanation.analysis import Trace
from corefsieve.packs import Pack, list_shipped_packs
from corefsieve.packs.conditions import Condition, ConditionsWithNodes, split_conditions
from corefsieve.packs.mention_rules import build_conditional_pruning
from corefsieve.packs.model import ExtractionRule, PairRule, PruningRule, Rules
from corefsieve.pipeline import Batch


@dataclass(frozen=True)
class AblationResult:
    """The links and CoNLL scores with and without one condition. The field names are JSON keys."""

    condition: str
    flagged: bool
    relaxed: bool
    """Whether the settings relax the condition. If so, it is enforced for the figures "with" it."""
    blocks_right: int
    """Correct links that are made only without the condition."""
    blocks_wrong: int
    allows_right: int
    """Correct links that are made only with the condition, as when rejecting one candidate selects another."""
    allows_wrong: int
    score_with: float
    score_without: float


def select_conditions(run: Run, pack: Pack, selector: str) -> list[Condition]:
    """Select the conditions to ablate from the enabled rules.

    A condition that is not relaxable is slower to ablate, because its rule's candidate pairs must be recomputed.

    Args:
        run: The run whose rules are searched.
        pack: The pack that produced `run`.
        selector: `all`, `none`, the path of a sieve, rule or condition, or `flagged`, which selects the relaxable
            conditions and, unless `pack` is shipped, those in its own files.

    Raises:
        PackError: If `selector` matches no condition.
    """
    conditions_by_path = {
        condition.path: (condition, node.location)
        for batch in run.batches
        for path in _iter_rule_paths(batch.trace.program.rules)
        for condition, node in batch.trace.rule_index.get_conditions_with_nodes(path)
    }
    if selector == "flagged":
        is_shipped = pack.name in list_shipped_packs()
        return [
            condition
            for condition, location in conditions_by_path.values()
            if condition.relaxable or (is_defined_in_pack(pack, location) and not is_shipped)
        ]
    selected = [
        condition
        for condition, _ in conditions_by_path.values()
        if selector == "all" or f"{condition.path}/".startswith(f"{selector}/")
    ]
    if not selected and selector != "none":
        parent_paths = (path.rsplit("/", levels)[0] for path in conditions_by_path for levels in (1, 2))
        valid_selectors = {"flagged", "all", "none", *parent_paths}
        raise PackError(format_unknown_name("sieve, rule or choice of conditions", selector, valid_selectors))
    return selected


def _iter_rule_paths(rules: Rules) -> Iterator[str]:
    yield from (f"extract/{rule.name}" for rule in rules.extractions)
    yield from (f"prune/{rule.name}" for rule in rules.prunings)
    yield from (constraint.rule.path for constraint in rules.constraints)
    yield from (rule.path for sieve in rules.sieves for rule in sieve.rules)


def ablate_condition(run: Run, condition: Condition) -> AblationResult:
    """Compare the results with and without `condition`."""
    path = condition.path
    is_relaxed = any(path in batch.trace.settings.relaxed for batch in run.batches)
    run_with = run.map_traces(partial(_set_condition_relaxed, path=path, is_relaxed=False)) if is_relaxed else run
    if condition.relaxable:
        run_without = run.map_traces(partial(_set_condition_relaxed, path=path, is_relaxed=True))
    else:
        run_without = run.map_traces(partial(_remove_condition, path=path))
    blocked_correct, blocked_incorrect = _count_exclusive_links(run_without, run_with)
    allowed_correct, allowed_incorrect = _count_exclusive_links(run_with, run_without)
    return AblationResult(
        condition=path,
        flagged=condition.relaxable,
        relaxed=is_relaxed,
        blocks_right=blocked_correct,
        blocks_wrong=blocked_incorrect,
        allows_right=allowed_correct,
        allows_wrong=allowed_incorrect,
        score_with=run_with.score,
        score_without=run_without.score,
    )


def _count_exclusive_links(run: Run, reference: Run) -> tuple[int, int]:
    """Count the correct and the incorrect links that `run` has and `reference` lacks."""
    is_correct = run.corpus.gold.are_coreferent(run.chains.find_links_missing_from(reference.chains))
    return int(is_correct.sum()), int((~is_correct).sum())


def _set_condition_relaxed(trace: Trace, *, path: str, is_relaxed: bool) -> Trace:
    relaxed_paths = trace.settings.relaxed | {path} if is_relaxed else trace.settings.relaxed - {path}
    return trace.relink_with_settings(replace(trace.settings, relaxed=relaxed_paths))


def _remove_condition(trace: Trace, *, path: str) -> Trace:
    """Run the batch again without the condition at `path`.

    A pruning rule or constraint that loses its only condition is disabled, as it would be if that were relaxed.
    """
    rules, parent_path = trace.program.declared_rules, path.rpartition("/")[0]

    def get_remaining_conditions(rule_path: str) -> ConditionsWithNodes:
        conditions = trace.rule_index.get_conditions_with_nodes(rule_path)
        return [(condition, node) for condition, node in conditions if condition.path != path]

    def get_remaining_expressions() -> tuple[Expression, ...]:
        return tuple(condition.expression for condition, _ in get_remaining_conditions(parent_path))

    def rebuild_pair_rule(rule: PairRule, *, extract_filters: bool = True, is_prohibition: bool = False) -> PairRule:
        if parent_path not in (rule.path, rule.path.partition("/")[0]):
            return rule
        filters, test = split_conditions(get_remaining_conditions(rule.path), extract_filters, is_prohibition)
        return replace(rule, filters=filters, test=test)

    def rebuild_extraction(rule: ExtractionRule) -> ExtractionRule:
        if parent_path != f"extract/{rule.name}":
            return rule
        return replace(rule, conditions=get_remaining_expressions())

    def rebuild_pruning(rule: PruningRule) -> PruningRule:
        if parent_path != f"prune/{rule.name}":
            return rule
        if rule.classifier:
            return replace(rule, classifier_conditions=get_remaining_expressions())
        return build_conditional_pruning(rule.name, get_remaining_conditions(parent_path))

    ablated_rules = replace(
        rules,
        extractions=tuple(map(rebuild_extraction, rules.extractions)),
        prunings=tuple(map(rebuild_pruning, rules.prunings)),
        constraints=tuple(
            replace(
                constraint,
                rule=rebuild_pair_rule(
                    constraint.rule, extract_filters=not constraint.is_link_time, is_prohibition=True
                ),
            )
            for constraint in rules.constraints
        ),
        sieves=tuple(replace(sieve, rules=tuple(map(rebuild_pair_rule, sieve.rules))) for sieve in rules.sieves),
    )
    program = trace.program.build_for_rules(ablated_rules)
    return Trace(Batch(trace.evaluator.words, program, trace.settings, trace.options))
