"""Choose the first or last word of mentions with a scheme's classifier."""

import numpy as np

from corefsieve.dsl.expressions import MENTION_VARIABLE, WORD_VARIABLE
from corefsieve.frontends.limits import MAX_MENTION_WORDS
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.models.classifier import Model, compute_group_probabilities
from corefsieve.packs.model import EdgeChoice, FeatureGroup
from corefsieve.utils.arrays import NONE, Array, find_first_occurrences
from corefsieve.utils.packing import pack_pair

_CHUNK_PAIRS = 200_000
"""The approximate number of pairs whose features are held in memory at once."""


class EdgeChooser:
    """Enumerates and ranks the candidate words for one edge of each mention.

    Args:
        evaluator: Bound to the mentions.
        choice: The edge, its candidate words and its classifier.
        mention_mask: bool, one item per mention: the mentions to consider. None considers all.

    Attributes:
        frame: The distinct (mention, candidate word) pairs, sorted by mention.
    """

    def __init__(self, evaluator: Evaluator, choice: EdgeChoice, mention_mask: Array | None = None) -> None:
        self._evaluator, self._choice = evaluator, choice
        mentions, sentence_index = evaluator.mentions, evaluator.words.sentence_index
        rows = evaluator.select_rows(choice.conditions, evaluator.get_full_frame(MENTION_VARIABLE))
        rows = rows if mention_mask is None else rows[mention_mask[rows]]
        # Gold mentions and the user's mentions keep their edges.
        rows = rows[(mentions.spans.source[rows] != NONE) & ~mentions.get_column("has_given_edges")[rows]]
        candidates = evaluator.evaluate_sets(choice.candidate_words, Frame.from_rows(MENTION_VARIABLE, rows))
        mention_rows, words = rows[candidates.rows], candidates.members
        heads = mentions.spans.head[mention_rows]
        includes_head = words >= heads if choice.edge == "last" else words <= heads
        is_valid = (sentence_index[words] == sentence_index[heads]) & includes_head
        is_valid &= np.abs(words - heads) < MAX_MENTION_WORDS
        mention_rows, words = mention_rows[is_valid], words[is_valid]
        distinct = find_first_occurrences(pack_pair(mention_rows, words))
        mention_rows, words = mention_rows[distinct], words[distinct]
        self.frame = Frame({MENTION_VARIABLE: mention_rows, WORD_VARIABLE: words}, len(words))

    def encode_rows(self, model: Model, frame: Frame) -> Array:
        """Return the feature matrix of `frame`, a subset of `self.frame` in the same order.

        It has one row per pair. The mention features, evaluated once per mention, precede the pair features.
        """
        features, mention_rows = self._choice.classifier.columns_by_group, frame.bindings[MENTION_VARIABLE]
        distinct_rows = mention_rows[find_first_occurrences(mention_rows)]
        mention_features = model.encode_features(
            self._evaluator, features[FeatureGroup.MENTION], Frame.from_rows(MENTION_VARIABLE, distinct_rows)
        )
        pair_features = model.encode_features(self._evaluator, features[FeatureGroup.PAIR], frame)
        return np.hstack([mention_features[distinct_rows.searchsorted(mention_rows)], pair_features])

    def choose_edges(self, model: Model) -> tuple[Array, Array]:
        """Return the rows of the mentions whose most probable word reaches the threshold, and those words."""
        mention_rows = self.frame.bindings[MENTION_VARIABLE]
        if not len(mention_rows):
            return mention_rows, mention_rows
        chunks = np.array_split(np.arange(self.frame.size), self.frame.size // _CHUNK_PAIRS + 1)
        scores = np.concatenate(
            [model.predictor.compute_scores(self.encode_rows(model, self.frame.take(rows))) for rows in chunks]
        )
        probabilities = compute_group_probabilities(mention_rows, scores)
        best_pairs = np.lexsort([-probabilities, mention_rows])[find_first_occurrences(mention_rows)]
        best_pairs = best_pairs[probabilities[best_pairs] >= self._choice.classifier.threshold.default]
        return mention_rows[best_pairs], self.frame.bindings[WORD_VARIABLE][best_pairs]
