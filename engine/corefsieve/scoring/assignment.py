"""Maximum-weight bipartite matching on a sparse list of edges."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from corefsieve.utils.arrays import Array


def find_best_alignment(left: Array, right: Array, weights: Array) -> Array:
    """Find the one-to-one alignment with the maximum total weight.

    Args:
        left: The left vertex of each edge: non-negative integers, shape (edge_count,).
        right: The right vertex of each edge, likewise.
        weights: The positive weight of each edge, shape (edge_count,).

    Returns:
        A bool mask of the selected edges, shape (edge_count,).
    """
    # Most edges share no vertex with another edge, and are selected without a search.
    is_selected: Array = (np.bincount(left)[left] == 1) & (np.bincount(right)[right] == 1)
    if is_selected.all():
        return is_selected
    contested = (~is_selected).nonzero()[0]
    rows, columns = (np.unique(side[contested], return_inverse=True)[1].astype(np.int32) for side in (left, right))
    # A dummy column per row lets it stay unmatched at weight 0. Adding 1 keeps those edges in the sparse matrix.
    dummy_indices = np.arange(rows.max() + 1, dtype=np.int32)
    edge_weights = np.concatenate([weights[contested] + 1, np.ones(len(dummy_indices))])
    edges = (np.concatenate([rows, dummy_indices]), np.concatenate([columns, columns.max() + 1 + dummy_indices]))
    _, matched_columns = min_weight_full_bipartite_matching(csr_array((edge_weights, edges)), maximize=True)
    is_selected[contested] = matched_columns[rows] == columns
    return is_selected
