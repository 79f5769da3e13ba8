"""Convert constituency trees to dependency trees with a pack's head rules."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from corefsieve.document import NO_HEAD, Document
from corefsieve.frontends.conversion import convert_table
from corefsieve.interpreter.quotations import QuotationRules
from corefsieve.interpreter.words import WordTable
from corefsieve.packs.frontend_model import ConstituentRules, HeadRule
from corefsieve.utils.arrays import append_sentinel

DEFAULT_PHRASE_LABEL = "otherwise"
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=].*")


class _Attachments(NamedTuple):
    """The position of a document's words in its constituency trees. Each list has one item per word."""

    parents: list[int]
    phrases: list[str]
    """The label of the largest phrase that the word heads."""
    parent_phrases: list[str]
    """The label of that phrase's parent."""


def convert_constituents(
    documents: Sequence[Document], rules: ConstituentRules, quotations: QuotationRules
) -> list[Document]:
    """Return a copy of each document with dependency trees derived from its constituents.

    The head rules attach the words. `rules.steps` then run, and can read the columns `phrase` and `parent_phrase`.
    """
    phrases: list[str] = []
    parent_phrases: list[str] = []
    attached_documents = []
    for document in documents:
        attachments = _attach_words(document, rules)
        attached_documents.append(replace(document, words=replace(document.words, head=attachments.parents)))
        phrases += attachments.phrases
        parent_phrases += attachments.parent_phrases
    words = WordTable(attached_documents)
    for name, labels in (("phrase", phrases), ("parent_phrase", parent_phrases)):
        words.columns[name] = append_sentinel(words.vocabulary.encode(labels))
    return convert_table(words, rules.steps, quotations)


def _attach_words(document: Document, rules: ConstituentRules) -> _Attachments:
    word_count = len(document.words)
    parents, phrases, parent_phrases = [NO_HEAD] * word_count, [""] * word_count, [""] * word_count
    tags = document.words.xpos or [""] * word_count
    # The end and head of the largest constituent processed so far that starts at each word.
    ends, heads = list(range(1, word_count + 1)), list(range(word_count))
    for start, end, full_label in document.constituents or ():
        label, children, position = _FUNCTION_TAGS.sub("", full_label), [], start
        while position < end:
            children.append(heads[position])
            position = ends[position]
        head_rules = rules.head_rules.get(label) or rules.head_rules.get(DEFAULT_PHRASE_LABEL, ())
        head = children[_find_head_child([phrases[child] or tags[child] for child in children], head_rules)]
        for child in children:
            if child != head:
                parents[child], parent_phrases[child] = head, label
        ends[start], heads[start], phrases[head] = end, head, label
    return _Attachments(parents, phrases, parent_phrases)


def _find_head_child(child_labels: list[str], rules: Sequence[HeadRule]) -> int:
    """Return the index of the child that the first matching rule selects, or 0 if no rule matches."""
    for rule in rules:
        matches = [index for index, label in enumerate(child_labels) if label in rule.labels or not rule.labels]
        if matches:
            return matches[-1 if rule.from_right else 0]
    return 0
