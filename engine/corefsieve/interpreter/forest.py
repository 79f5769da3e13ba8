"""The dependency trees of a batch, traversed for all words at once."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from corefsieve.errors import InputError
from corefsieve.interpreter.ragged_arrays import RaggedArray
from corefsieve.utils.arrays import NONE, Array
from corefsieve.utils.jit import compile_cached


class _Traversal(NamedTuple):
    order: Array
    depths: Array


class Forest:
    """The trees defined by `parents`, in which a root's parent is NONE.

    Per-word arrays have shape (word_count + 1,) and end in the sentinel row. `mask` is bool, and the others are int64.
    The `find_` methods return NONE where no word matches. Traversing a tree with a cycle raises `InputError`.
    """

    def __init__(self, parents: Array) -> None:
        self.parents = parents

    @cached_property
    def _traversal(self) -> _Traversal:
        order, depths = _sort_topologically(self.parents)
        if len(order) < len(self.parents) - 1:
            raise InputError("a tree has a cycle")
        return _Traversal(order, depths)

    @property
    def depths(self) -> Array:
        """The depth of each word. A root has depth 0."""
        return self._traversal.depths

    @cached_property
    def children(self) -> RaggedArray:
        """The children of each word, in ascending order."""
        words = (self.parents != NONE).nonzero()[0]
        return RaggedArray.from_unsorted(self.parents[words], words, len(self.parents))

    @cached_property
    def subtree_sizes(self) -> Array:
        """The number of words in each word's subtree, including the word."""
        return _compute_subtree_sizes(self.parents, self._traversal.order)

    def find_rightmost(self, mask: Array) -> Array:
        """Return the last word in `mask` of each word's subtree."""
        return _find_outermost(self.parents, self._traversal.order, mask, True)

    def find_leftmost(self, mask: Array) -> Array:
        """Return the first word in `mask` of each word's subtree."""
        return _find_outermost(self.parents, self._traversal.order, mask, False)

    def find_first_child(self, mask: Array) -> Array:
        """Return each word's first child in `mask`."""
        return _find_first_child(self.parents, mask)

    def find_ancestor(self, mask: Array) -> Array:
        """Return each word's nearest proper ancestor in `mask`."""
        return _find_ancestor(self.parents, self._traversal.order, mask)

    def find_common_ancestor(self, left: Array, right: Array) -> Array:
        """Return the lowest word that is or dominates both `left[i]` and `right[i]`: shape (len(left),)."""
        return _find_common_ancestor(self.parents, self._jumps, self.depths, left, right)

    @cached_property
    def _jumps(self) -> Array:
        return _compute_jumps(self.parents, self._traversal.order, self.depths)


@compile_cached
def _sort_topologically(parents: Array) -> tuple[Array, Array]:
    """Return the words with parents before children, omitting those on a cycle, and each word's depth."""
    size = len(parents) - 1
    pending_children, order, sorted_count = np.zeros(size + 1, np.int64), np.empty(size, np.int64), 0
    for word in range(size):
        pending_children[parents[word]] += 1
    for leaf in range(size):
        word = leaf
        while word != NONE and pending_children[word] == 0:
            sorted_count += 1
            order[size - sorted_count], pending_children[word] = word, -1
            word = parents[word]
            pending_children[word] -= 1
    depths = np.zeros(size + 1, np.int64)
    for word in order[size - sorted_count :]:
        depths[word] = 0 if parents[word] == NONE else depths[parents[word]] + 1
    return order[size - sorted_count :], depths


@compile_cached
def _compute_subtree_sizes(parents: Array, order: Array) -> Array:
    sizes = np.full(len(parents), 1)
    for word in order[::-1]:
        if parents[word] != NONE:
            sizes[parents[word]] += sizes[word]
    return sizes


@compile_cached
def _find_outermost(parents: Array, order: Array, mask: Array, is_rightmost: bool) -> Array:
    result = np.full(len(parents), NONE)
    for word in order[::-1]:
        if mask[word] and (result[word] == NONE or (word > result[word]) == is_rightmost):
            result[word] = word
        outermost, parent = result[word], parents[word]
        if (
            outermost != NONE
            and parent != NONE
            and (result[parent] == NONE or (outermost > result[parent]) == is_rightmost)
        ):
            result[parent] = outermost
    return result


@compile_cached
def _find_first_child(parents: Array, mask: Array) -> Array:
    result = np.full(len(parents), NONE)
    for word in range(len(parents) - 2, -1, -1):
        if mask[word]:
            result[parents[word]] = word
    result[NONE] = NONE
    return result


@compile_cached
def _find_ancestor(parents: Array, order: Array, mask: Array) -> Array:
    result = np.full(len(parents), NONE)
    for word in order:
        result[word] = parents[word] if mask[parents[word]] else result[parents[word]]
    return result


@compile_cached
def _compute_jumps(parents: Array, order: Array, depths: Array) -> Array:
    """Return skew-binary jump pointers, which reach any ancestor in O(log depth) steps. A root points to itself."""
    jumps = np.full(len(parents), NONE)
    for word in order:
        parent = parents[word]
        if parent == NONE:
            jumps[word] = word
        elif depths[parent] - depths[jumps[parent]] == depths[jumps[parent]] - depths[jumps[jumps[parent]]]:
            jumps[word] = jumps[jumps[parent]]
        else:
            jumps[word] = parent
    return jumps


@compile_cached
def _find_common_ancestor(parents: Array, jumps: Array, depths: Array, left_words: Array, right_words: Array) -> Array:
    result = np.empty(len(left_words), np.int64)
    for row in range(len(left_words)):
        left, right = left_words[row], right_words[row]
        if depths[left] < depths[right]:
            left, right = right, left
        while depths[left] > depths[right]:
            left = jumps[left] if depths[jumps[left]] >= depths[right] else parents[left]
        while left != right and min(left, right) != NONE:
            if depths[left] and jumps[left] != jumps[right]:
                left, right = jumps[left], jumps[right]
            else:
                left, right = parents[left], parents[right]
        result[row] = min(left, right)
    return result
