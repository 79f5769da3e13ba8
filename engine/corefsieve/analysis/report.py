"""Assemble and format the report of `corefsieve stats`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import Any

from corefsieve.analysis import stats
from corefsieve.analysis.ablation import AblationResult, ablate_condition
from corefsieve.analysis.alignment import MentionAlignment
from corefsieve.analysis.cases import EdgeCase
from corefsieve.analysis.edge_errors import EdgeErrorGroup, group_edge_errors
from corefsieve.analysis.link_errors import ErrorCategory, classify_errors
from corefsieve.analysis.run import Run
from corefsieve.errors import InputError
from corefsieve.packs.conditions import Condition
from corefsieve.scoring import aggregate_scores, compute_score_counts

MAX_ERROR_CATEGORIES = 12
_PRINTED_METRICS = ("muc", "bcub", "ceafe", "mentions")
_CASE_INDENT = " " * 10

type ScoresByMatchMode = dict[str, dict[str, Any] | None]


@dataclass(frozen=True)
class Statistics:
    """The result of `corefsieve stats`. The field names are JSON keys."""

    documents: int
    words: int
    conll: float
    scores: ScoresByMatchMode
    """The JSON of `evaluate` for `exact` and `head` matching. `head` is None if there are neither heads nor trees."""
    rules: list[stats.RuleLinkStats]
    conditions: list[AblationResult]
    extraction: list[stats.ExtractionStats]
    pruning: list[stats.PruningStats]
    errors: list[ErrorCategory]
    edges: list[EdgeErrorGroup]


def compute_statistics(
    run: Run, conditions: Iterable[Condition], max_cases: int, on_condition: Callable[[], object] = lambda: None
) -> Statistics:
    """Compute all statistics of a run on gold data.

    Args:
        run: The run to analyze.
        conditions: The conditions to ablate.
        max_cases: The maximum number of cases listed per error category and per group of edge errors.
        on_condition: A progress callback, called after each ablation.
    """
    alignment, scores = MentionAlignment(run), _compute_scores(run)
    mention_stats, ablations = stats.MentionStats(run, alignment), []
    for condition in conditions:
        ablations.append(ablate_condition(run, condition))
        on_condition()
    return Statistics(
        documents=len(run.prepared_documents),
        words=sum(len(document.words) for document in run.prepared_documents),
        conll=run.score,
        scores=scores,
        rules=stats.compute_rule_link_stats(run, alignment),
        conditions=sorted(ablations, key=lambda ablation: ablation.score_with - ablation.score_without),
        extraction=mention_stats.extractions,
        pruning=mention_stats.prunings,
        errors=classify_errors(run, alignment, mention_stats.miss_reasons, MAX_ERROR_CATEGORIES, max_cases),
        edges=group_edge_errors(run, alignment, max_cases),
    )


def _compute_scores(run: Run) -> ScoresByMatchMode:
    pairs = run.build_document_pairs()

    def score_with_match(match: str) -> dict[str, Any]:
        counts = compute_score_counts(pairs, match=match, singletons=run.corpus.singletons, zeros=True)
        # An empty response is a valid result of a pack, so the scorer's warning about one is suppressed.
        return aggregate_scores([counts._replace(has_response_entities=True)]).to_dict()

    scores: ScoresByMatchMode = {"exact": score_with_match("exact"), "head": None}
    with suppress(InputError):  # The pairs passed exact matching, so the only remaining error is the lack of heads.
        scores["head"] = score_with_match("head")
    return scores


def format_statistics(statistics: Statistics) -> Iterator[str]:
    """Yield the lines of the text report."""
    corpus_size = f"{statistics.documents:,} documents of {statistics.words:,} words in all"
    yield f"CoNLL score {statistics.conll:.2f} on {corpus_size}"
    yield from _format_table(
        ("F1 by match", *_PRINTED_METRICS, "conll"),
        [
            (match, *(f"{scores[metric]['f1']:.2f}" for metric in _PRINTED_METRICS), f"{scores['conll']:.2f}")
            for match, scores in statistics.scores.items()
            if scores
        ],
    )
    if not statistics.scores["head"]:
        yield "head matching needs annotated heads or trees, and a document has neither"
    yield from _format_table(
        ("sieve and rule", "links", "right", "other edges", "wrong link", "precision", "head precision"),
        [
            (
                _format_rule_label(row.rule),
                row.links,
                row.right,
                row.other_edges,
                row.wrong_links,
                _format_percentage(row.precision),
                _format_percentage(row.head_precision),
            )
            for row in statistics.rules
        ],
    )
    yield from _format_table(
        ("condition", "blocks right", "blocks wrong", "score without", "change"),
        [
            (
                ablation.condition + "?" * ablation.flagged + " (relaxed)" * ablation.relaxed,
                ablation.blocks_right,
                ablation.blocks_wrong,
                f"{ablation.score_without:.2f}",
                f"{ablation.score_without - ablation.score_with:+z.2f}",
            )
            for ablation in statistics.conditions
        ],
    )
    yield from _format_table(
        ("extraction", "extracted", "right", "spurious", "missed"), list(map(astuple, statistics.extraction))
    )
    yield from _format_table(("pruning", "pruned", "missed"), list(map(astuple, statistics.pruning)))
    if statistics.errors:
        yield "\nthe commonest errors"
    for category in statistics.errors:
        yield f"{category.count:6}  {category.kind}"
        for case in category.cases:
            yield f"{_CASE_INDENT}{case.document}: {case.context}"
            for edge_case in case.edges:
                yield from _format_edge_case(edge_case)
    yield from _format_edge_groups(statistics.edges)


def _format_edge_groups(groups: Sequence[EdgeErrorGroup]) -> Iterator[str]:
    if groups:
        yield f"\nthe commonest edge errors, of {sum(group.count for group in groups):,}"
    for group in groups[:MAX_ERROR_CATEGORIES]:
        words = "words outside the head's subtree" if group.relation is None else group.relation or "a dependent"
        partial_note = f" (only a part of it in {group.partial})" if group.partial else ""
        description = f"{group.edge} edge: the annotation {group.annotation} {words}{partial_note}"
        word_counts = "".join(f"  {text!r} {count}" for text, count in group.words.items())
        yield f"{group.count:6}  {description}{word_counts}"
        for case in group.cases:
            yield f"{_CASE_INDENT}{case.predicted.document}:"
            yield from _format_edge_case(case)
    if remaining_groups := groups[MAX_ERROR_CATEGORIES:]:
        yield f"{sum(group.count for group in remaining_groups):6}  in smaller groups, which --json lists"


def _format_edge_case(case: EdgeCase) -> Iterator[str]:
    yield f"{_CASE_INDENT}  predicted  {case.predicted.context}"
    yield f"{_CASE_INDENT}  annotated  {case.annotated.context}"


def _format_rule_label(path: str) -> str:
    sieve_name, _, rule_name = path.partition("/")
    return f"  {rule_name}" if rule_name else sieve_name


def _format_percentage(percentage: float | None) -> str:
    return "-" if percentage is None else f"{percentage:.1f}"


def _format_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    """Yield a blank line and the aligned table, or nothing if `rows` is empty."""
    if not rows:
        return
    cells = [list(map(str, row)) for row in (header, *rows)]
    label_width, *value_widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    yield ""
    for label, *values in cells:
        yield "  ".join([label.ljust(label_width), *map(str.rjust, values, value_widths, strict=True)])
