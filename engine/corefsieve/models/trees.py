"""A sum of decision trees over rows of codes."""

from typing import NamedTuple

import numpy as np

from corefsieve.utils.arrays import Array
from corefsieve.utils.jit import compile_inlined, compile_without_refcounts


class TreeEnsemble(NamedTuple):
    """Complete binary trees of equal depth. Each array has shape (tree_count, leaf_count).

    The root is node 1. Node `n` leads to `2n`, or to `2n + 1` if its feature's code is greater than its cut.
    """

    features: Array
    """uint16. The feature that each internal node tests."""
    cuts: Array
    """uint8. The highest code that goes to each internal node's left child."""
    leaves: Array
    """float32. The score of node `leaf_count + i` is in column `i`."""

    @staticmethod
    def create_empty() -> TreeEnsemble:
        """Return an ensemble without trees, which scores every row 0."""
        return TreeEnsemble(np.zeros((0, 1), np.uint16), np.zeros((0, 1), np.uint8), np.zeros((0, 1), np.float32))

    def compute_scores(self, rows: Array) -> Array:
        """Return the float64 score of each of `rows`, which are uint8, (row_count, feature_count)."""
        scores = np.empty(len(rows))
        _score_all_rows(self, np.ascontiguousarray(rows), scores)
        return scores


@compile_inlined
def score_rows(trees: TreeEnsemble, rows: Array, row_count: int, scores: Array) -> None:
    """Write the scores of the first `row_count` of `rows` to `scores`.

    Four rows traverse each tree together, without branches, so that the CPU can overlap their steps.
    """
    leaf_count, root, last = np.uint64(trees.leaves.shape[1]), np.uint64(1), row_count - 1
    for first in range(0, row_count, 4):
        second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
        totals = 0.0, 0.0, 0.0, 0.0
        for tree in range(len(trees.leaves)):
            features, cuts, leaves = trees.features[tree], trees.cuts[tree], trees.leaves[tree]
            nodes, level_start = (root, root, root, root), root
            while level_start < leaf_count:
                nodes = (
                    _select_child(nodes[0], features, cuts, rows[first]),
                    _select_child(nodes[1], features, cuts, rows[second]),
                    _select_child(nodes[2], features, cuts, rows[third]),
                    _select_child(nodes[3], features, cuts, rows[fourth]),
                )
                level_start += level_start
            totals = (
                totals[0] + leaves[nodes[0] - leaf_count],
                totals[1] + leaves[nodes[1] - leaf_count],
                totals[2] + leaves[nodes[2] - leaf_count],
                totals[3] + leaves[nodes[3] - leaf_count],
            )
        scores[first], scores[second], scores[third], scores[fourth] = totals


@compile_inlined
def _select_child(node: np.uint64, features: Array, cuts: Array, row: Array) -> np.uint64:
    return node + node + np.uint64(row[features[node]] > cuts[node])


@compile_without_refcounts
def _score_all_rows(trees: TreeEnsemble, rows: Array, scores: Array) -> None:
    score_rows(trees, rows, len(rows), scores)
