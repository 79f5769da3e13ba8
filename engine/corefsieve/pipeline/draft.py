"""Extract the mentions that a program links, with its draft: the result of its hand-written rules alone."""

import numpy as np

from corefsieve.interpreter.evaluator import Evaluator
from corefsieve.interpreter.mentions import MentionTable
from corefsieve.interpreter.words import WordTable
from corefsieve.linking.linker import Linker, Links
from corefsieve.linking.program import Program
from corefsieve.mentions.extraction import extract_gold_mentions, find_mentions
from corefsieve.utils.arrays import NONE, append_sentinel, find_first_occurrences


def prepare_mentions(words: WordTable, program: Program, gold_mentions: bool = False) -> Evaluator:
    """Return an evaluator bound to the mentions of `words`, with the `draft_*` columns if `program` has a draft.

    If `gold_mentions` is true, the annotated mentions are used instead of extracted ones.
    """
    rules, draft = program.rules, program.draft
    word_evaluator = Evaluator(words, rules.quotations)
    if gold_mentions:
        evaluators = [word_evaluator.bind_mentions(extract_gold_mentions(words))]
    elif draft and draft.rules.mention_rule_names != rules.mention_rule_names:
        evaluators = find_mentions(word_evaluator, rules, draft.rules)
    else:
        evaluators = find_mentions(word_evaluator, rules)
    evaluators = list(map(rules.apply_user_annotations, evaluators))
    evaluator, draft_evaluator = evaluators[0], evaluators[-1]
    if draft:
        links = Linker(draft_evaluator, draft, pruning=not gold_mentions).link_mentions(draft.rules.default_settings)
        _add_draft_columns(evaluator.mentions, draft_evaluator.mentions, links)
    return evaluator


def _add_draft_columns(mentions: MentionTable, draft_mentions: MentionTable, links: Links) -> None:
    """Add the `draft_*` columns to `mentions`, from the `links` among `draft_mentions`, matched by span."""
    row_by_draft_row = mentions.find_span_rows(draft_mentions.spans)
    shared_rows = (row_by_draft_row != NONE).nonzero()[0]
    entity = draft_mentions.size + np.arange(mentions.size)
    entity[row_by_draft_row[shared_rows]] = links.entity[shared_rows]
    order = entity.argsort(kind="stable")
    previous = np.full(mentions.size, NONE)
    previous[order[1:]] = np.where(entity[order[1:]] == entity[order[:-1]], order[:-1], NONE)
    # The extra row, at index NONE, receives the links of mentions that only the draft has.
    antecedent, rule = np.full((2, mentions.size + 1), NONE)
    first_links = find_first_occurrences(links.anaphor)
    anaphors = links.anaphor[first_links]
    antecedent[row_by_draft_row[anaphors]] = row_by_draft_row[links.candidate[first_links]]
    rule[row_by_draft_row[anaphors]] = mentions.words.vocabulary.encode(links.rule[first_links])
    columns = {
        "draft_first": order[entity[order].searchsorted(entity)],
        "draft_previous": previous,
        "draft_size": np.bincount(entity)[entity].astype(float),
        "draft_antecedent": antecedent[:-1],
        "draft_rule": rule[:-1],
    }
    mentions.columns |= {name: append_sentinel(column) for name, column in columns.items()}
