"""Run examples on the declared rules, without tuned settings or learned models, and report their failures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from corefsieve.analysis.examples import MENTION_RULE_SECTIONS, Example
from corefsieve.analysis.scheme_examples import SCHEME_CHECKS
from corefsieve.document import Document
from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE
from corefsieve.explanation.analysis import Extent, Trace
from corefsieve.interpreter.evaluator import Frame
from corefsieve.interpreter.words import WordTable
from corefsieve.linking.program import Program
from corefsieve.linking.replay import LinkReplayer, ReplayQuery
from corefsieve.packs.model import TunedSettings
from corefsieve.packs.pack import Pack
from corefsieve.pipeline import Batch, BatchOptions


@dataclass(frozen=True)
class ExampleResult:
    """The failure messages of one example, and whether it triggered its rule."""

    example: Example
    failures: list[str]
    is_rule_triggered: bool = False


def run_examples(pack: Pack, cases: Sequence[tuple[Example, Document]]) -> Iterator[ExampleResult]:
    """Run each example on its parse, in one batch per genre. The results are grouped by genre."""
    cases_by_genre = defaultdict(list)
    for example, document in cases:
        cases_by_genre[example.genre].append((example, example.apply_speakers(document)))
    for genre, genre_cases in cases_by_genre.items():
        words = WordTable([document for _, document in genre_cases])
        trace = Trace(Batch(words, Program(pack.get_rules(genre)), TunedSettings(), BatchOptions(pack.default_scheme)))
        for (example, document), word_offset in zip(genre_cases, words.offsets.tolist(), strict=False):
            yield _check_example(trace, example, document, word_offset)


def _check_example(trace: Trace, example: Example, document: Document, word_offset: int) -> ExampleResult:
    """Check one example. `word_offset` is the index of the first word of `document` in the batch."""
    extents = example.align_marked_spans(document)
    if misaligned := [span for span, extent in zip(example.marked_spans, extents, strict=True) if not extent]:
        forms = " ".join(document.words.form)
        failures = [f"[{span.text}] starts or ends inside a word of the parse: {forms}" for span in misaligned]
        return ExampleResult(example, failures)
    batch_extents = [(word_offset + first, word_offset + last) for first, last in filter(None, extents)]
    if example.rule.startswith("schemes/"):
        return _check_scheme_example(trace, example, batch_extents)
    if example.rule.partition("/")[0] in MENTION_RULE_SECTIONS:
        return _check_mention_example(trace, example, batch_extents)
    return _check_link_example(trace, example, batch_extents)


def _check_scheme_example(trace: Trace, example: Example, extents: list[Extent]) -> ExampleResult:
    _, scheme_name, key, rule_name = example.rule.split("/", 3)
    scheme, failures, is_triggered = trace.program.rules.schemes[scheme_name], [], False
    for marked_span, extent in zip(example.marked_spans, extents, strict=True):
        failure, acts = SCHEME_CHECKS[key](trace.evaluator, scheme, rule_name, extent)
        failures += [f"[{marked_span.text}] {failure}"] if failure else []
        is_triggered |= acts
    return ExampleResult(example, failures, is_triggered)


def _check_mention_example(trace: Trace, example: Example, extents: list[Extent]) -> ExampleResult:
    section, _, rule_name = example.rule.partition("/")
    spans = trace.unpruned_evaluator.mentions.spans
    failures, is_triggered = [], False
    for marked_span, (first, last) in zip(example.marked_spans, extents, strict=True):
        match_mask = (spans.first == first) & (spans.last == last)
        pruning_names = [rule.name for rule, is_pruned in trace.unconditionally_pruned if is_pruned[match_mask].any()]
        kept_spans = trace.evaluator.mentions.spans
        kept_mask = (kept_spans.first == first) & (kept_spans.last == last)
        pruning_names += [rule.name for rule, is_pruned in trace.pruned_by_settings if is_pruned[kept_mask].any()]
        if not match_mask.any():
            failures.append(f"[{marked_span.text}] is not extracted")
        elif section == "prune" and not pruning_names:
            failures.append(f"[{marked_span.text}] is not pruned")
        is_triggered |= rule_name in (
            pruning_names if section == "prune" else trace.evaluator.words.vocabulary.decode(spans.source[match_mask])
        )
    return ExampleResult(example, failures, is_triggered)


def _check_link_example(trace: Trace, example: Example, extents: list[Extent]) -> ExampleResult:
    mentions, links = list(map(trace.find_mention, extents)), trace.links
    entity_ids = [None if mention is None else int(links.entity[mention]) for mention in mentions]
    failures = list(_iter_link_failures(example, entity_ids))
    for constraint in trace.program.rules.constraints:
        if constraint.rule.path == example.rule:
            anaphors, candidates = np.array([*permutations({*mentions} - {None}, 2)], np.int64).reshape(-1, 2).T
            frame = Frame({ANAPHOR: anaphors, CANDIDATE: candidates}, len(anaphors))
            replayer = LinkReplayer(trace.evaluator, trace.program, trace.settings, links)
            (is_forbidden,) = replayer.evaluate_queries([ReplayQuery(constraint, len(trace.program.sieves), frame)])
            return ExampleResult(example, failures, is_rule_triggered=bool(is_forbidden.any()))
    first_word, _ = extents[0]
    is_in_example = trace.evaluator.mentions.document[links.anaphor] == trace.evaluator.words.document[first_word]
    return ExampleResult(example, failures, is_rule_triggered=example.rule in links.rule[is_in_example])


def _iter_link_failures(example: Example, entity_ids: list[int | None]) -> Iterator[str]:
    """Yield at most one failure per marked span. `entity_ids` has None for a span that is not a mention."""
    reported_spans = set()
    spans_with_entities = zip(example.marked_spans, entity_ids, strict=True)
    for (earlier, earlier_entity), (later, later_entity) in combinations(spans_with_entities, 2):
        is_linked = earlier_entity is not None and earlier_entity == later_entity
        if is_linked == (earlier.entity == later.entity) or later in reported_spans:
            continue
        reported_spans.add(later)
        pair_text = f"[{earlier.text}]{earlier.entity} and [{later.text}]{later.entity}"
        if is_linked:
            yield f"unwanted link between {pair_text}"
        elif earlier_entity is None or later_entity is None:
            non_mention = earlier if earlier_entity is None else later
            yield f"missing link between {pair_text}: '{non_mention.text}' is not a mention"
        else:
            yield f"missing link between {pair_text}"
