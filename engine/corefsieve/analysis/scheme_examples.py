"""Check the examples of a scheme's drops and edge rules."""

from dataclasses import replace

from corefsieve.interpreter.evaluator import Evaluator
from corefsieve.packs.model import Scheme
from corefsieve.postprocessing.scheme import SchemeFilter


def check_drop(evaluator: Evaluator, scheme: Scheme, name: str, extent: tuple[int, int]) -> tuple[str | None, bool]:
    """Return why the mention with the first and last word `extent` is not dropped, and whether drop `name` acts."""
    spans = evaluator.mentions.spans
    if not len(rows := ((spans.first == extent[0]) & (spans.last == extent[1])).nonzero()[0]):
        return "is not extracted", False
    alone = replace(scheme, drop_conditions={name: scheme.drop_conditions[name]})
    is_kept, is_kept_alone = (SchemeFilter(evaluator, variant).keep_mask[rows[0]] for variant in (scheme, alone))
    return "is not dropped" if is_kept else None, not is_kept_alone


def check_edge_rule(
    evaluator: Evaluator, scheme: Scheme, name: str, extent: tuple[int, int]
) -> tuple[str | None, bool]:
    """Return why the scheme gives no mention the span `extent`, and whether that span needs the edge rule `name`."""

    def has_span(variant: Scheme) -> bool:
        spans = SchemeFilter(evaluator, variant).spans
        return bool(((spans.first == extent[0]) & (spans.last == extent[1])).any())

    others = replace(scheme, edge_rules=tuple(rule for rule in scheme.edge_rules if rule.name != name))
    return (None, not has_span(others)) if has_span(scheme) else ("is not the span of any mention", False)


SCHEME_CHECKS = {"drop": check_drop, "edges": check_edge_rule}
"""By the key of a scheme under which the rules stand."""
