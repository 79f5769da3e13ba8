"""Rewrite tags and trees with a pack's conversion steps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corefsieve.document import NO_HEAD, Document
from corefsieve.dsl.expressions import WORD_VARIABLE
from corefsieve.errors import InputError, PackError
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.interpreter.quotations import QuotationRules
from corefsieve.interpreter.words import WordTable
from corefsieve.packs.frontend_model import Promotion, RewriteStep
from corefsieve.utils.arrays import NONE, Array

_TAG_COLUMNS = ("lemma", "upos", "xpos", "feats", "deprel")
_DERIVED_COLUMNS = ("rel", "depth")


def convert_documents(
    documents: Sequence[Document], steps: Sequence[RewriteStep], quotations: QuotationRules
) -> list[Document]:
    """Return a copy of each document with `steps` applied. See `convert_table`."""
    return convert_table(WordTable(documents), steps, quotations)


def convert_table(words: WordTable, steps: Sequence[RewriteStep], quotations: QuotationRules) -> list[Document]:
    """Apply `steps` in order, and return the converted documents of `words`.

    A step reads the output of the previous step, and updates all matching words simultaneously.

    Raises:
        PackError: A step creates a cycle in a dependency tree.
    """
    if not words.size:
        return list(words.documents)
    for step in steps:
        evaluator = Evaluator(words, quotations)
        rows = evaluator.select_rows([step.condition], evaluator.get_full_frame(WORD_VARIABLE))
        if not len(rows):
            continue
        updated_columns = _promote_words(evaluator, step.promotion, rows) if step.promotion else {}
        for name, expression in step.assignments.items():
            values = evaluator.evaluate_array(expression, Frame.from_rows(WORD_VARIABLE, rows))
            is_assigned = values != NONE
            if name == "parent":
                is_assigned &= words.sentence_index[values] == words.sentence_index[rows]
            updated_columns.setdefault(name, words.get_column(name).copy())[rows[is_assigned]] = values[is_assigned]
        base_columns = {name: column for name, column in words.columns.items() if name not in _DERIVED_COLUMNS}
        words = WordTable(words.documents, words.vocabulary, base_columns | updated_columns)
        if "parent" in updated_columns:
            _require_trees(words, step)
    return [_to_document(words, index) for index in range(len(words.documents))]


def _promote_words(evaluator: Evaluator, promotion: Promotion, rows: Array) -> dict[str, Array]:
    """Return the `parent` and `deprel` columns after promoting the words in `rows`.

    A promoted word takes over its parent's attachment, relation and dependents, and the parent becomes its dependent.
    """
    words = evaluator.words
    parents, deprels = words.get_column("parent"), words.get_column("deprel")
    # Promote at most one word per parent, and no word whose parent is also in `rows`.
    rows = rows[(parents[rows] != NONE) & ~np.isin(parents[rows], rows)]
    demoted, first_indices = np.unique(parents[rows], return_index=True)
    rows = rows[first_indices]
    replacement = np.append(np.arange(words.size), NONE)
    replacement[demoted] = rows
    new_parents, new_deprels = replacement[parents], deprels.copy()
    unmoved_rows = evaluator.select_rows([promotion.stay_condition], evaluator.get_full_frame(WORD_VARIABLE))
    new_parents[unmoved_rows] = parents[unmoved_rows]
    new_parents[rows], new_deprels[rows] = new_parents[demoted], deprels[demoted]
    new_parents[demoted] = rows
    new_deprels[demoted] = evaluator.evaluate_array(promotion.parent_relation, Frame.from_rows(WORD_VARIABLE, rows))
    return {"parent": new_parents, "deprel": new_deprels}


def _require_trees(words: WordTable, step: RewriteStep) -> None:
    try:
        words.get_column("depth")
    except InputError:
        raise PackError(f"the conversion step '{step.name}' makes a word its own ancestor", step.location) from None


def _to_document(words: WordTable, document_index: int) -> Document:
    document, (start, end) = words.documents[document_index], words.offsets[document_index : document_index + 2]
    parents = words.get_column("parent")[start:end]
    decoded = {name: words.vocabulary.decode(words.get_column(name)[start:end]) for name in _TAG_COLUMNS}
    lemma, upos, xpos, feats, deprel = (column if any(column) else [] for column in decoded.values())
    heads = np.where(parents == NONE, NO_HEAD, parents - start).tolist()
    columns = replace(document.words, lemma=lemma, upos=upos, xpos=xpos, feats=feats, head=heads, deprel=deprel)
    return replace(document, words=columns)
