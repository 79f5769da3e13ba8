"""The result of `induce` or `fit`, as text and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence

from corefsieve.document import Document
from corefsieve.induction.procedure import FittingResult, Step
from corefsieve.induction.rule_file import RULES_FILE, format_rule
from corefsieve.induction.rules import InducedRule, WordSpan

_MAX_LINKS = 3


def format_summary(result: FittingResult, directory: str, dry_run: bool) -> Iterator[str]:
    """Yield the table of steps, and what was written to the pack `directory`."""
    if result.ignores_classifiers:
        yield "The pack's classifiers were trained on these documents, so rules were mined and scored without them."
    yield f"{'CoNLL score on held-out documents':34}{'before':>8}{'after':>8}{'gain':>15}"
    for step in dict.fromkeys([*result.steps, result.total]):
        figures = f"{step.before:8.2f}{step.after:8.2f}{step.gain:+8.2f} ± {step.standard_error:.2f}"
        yield f"{step.name:34}{figures}" + ("" if step.is_kept else "  not kept")
    kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(rule.kind for rule in result.rules).items())
    if not result.rules:
        yield "No rule gains more than chance would."
    elif not result.steps[0].is_kept:
        yield f"The mined rules ({kinds}) gain nothing on held-out documents, so none is written."
    else:
        verb = "Would write" if dry_run else "Wrote"
        yield f"{verb} {len(result.rules)} rules ({kinds}) to {directory}/{RULES_FILE}."
    for name, contents in result.changes.items():
        if "/edited-" in name and contents:
            yield f"Your edited version of an induced file {'would stay' if dry_run else 'stays'} in force as {name}."


def format_proposals(result: FittingResult) -> Iterator[str]:
    """Yield each rule with the first links that it fixes and breaks."""
    for rule in result.rules:
        yield f"{rule.path} ({rule.kind})"
        yield from (f"  {line}" for line in format_rule(rule))
        for verb, links in _get_links(rule).items():
            for link in links[:_MAX_LINKS]:
                antecedent, anaphor = (_get_text(result.documents, span) for span in link)
                yield f"  {verb}: {anaphor!r} -> {antecedent!r} in {result.documents[link[0].document].label}"
        yield ""


def to_dict(result: FittingResult) -> dict[str, object]:
    return {
        **_serialize_step(result.total),
        "steps": [{"name": step.name, **_serialize_step(step), "kept": step.is_kept} for step in result.steps],
        "rules": [_serialize_rule(rule, result.documents) for rule in result.rules],
        "files": sorted(name for name, contents in result.changes.items() if contents is not None),
    }


def _serialize_step(step: Step) -> dict[str, float]:
    gain = {"held_out_gain": step.gain, "held_out_error": step.standard_error}
    return {"before": step.before, "after": step.after, **gain}


def _serialize_rule(rule: InducedRule, documents: Sequence[Document]) -> dict[str, object]:
    links = {
        verb: [
            {
                "document": documents[anaphor.document].id,
                "antecedent": _get_text(documents, antecedent),
                "anaphor": _get_text(documents, anaphor),
            }
            for antecedent, anaphor in pairs
        ]
        for verb, pairs in _get_links(rule).items()
    }
    gain = rule.evidence.gain if rule.evidence else None
    return {"path": rule.path, "kind": rule.kind, "rule": rule.body, "gain": gain, **links}


def _get_links(rule: InducedRule) -> dict[str, list[tuple[WordSpan, WordSpan]]]:
    return {"fixes": rule.evidence.fixed, "breaks": rule.evidence.broken} if rule.evidence else {}


def _get_text(documents: Sequence[Document], span: WordSpan) -> str:
    return documents[span.document].create_mention(span.start, span.end).text
