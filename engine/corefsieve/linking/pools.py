"""The kernel's sets of values. The set of a pool and a mention is in slot `pool * mention_count + mention`."""

from typing import NamedTuple

import numpy as np

from corefsieve.utils.arrays import Array, create_filled_array
from corefsieve.utils.jit import compile_inlined

END_OF_LIST = -1
# Up to this set size, a linear scan is faster than a hash lookup.
_MAX_LINEAR_SCAN_SIZE = 8


class Pools(NamedTuple):
    """Sets as linked lists of preallocated members, so that a merge relinks members and never allocates."""

    is_merged: Array
    """By pool: whether its sets belong to entities, and are merged with them, rather than to mentions."""
    value: Array
    """By member."""
    slot: Array
    """By member: the slot that currently contains it."""
    next_member: Array
    """By member: its successor in its slot's list."""
    head: Array
    """By slot: the first member."""
    size: Array
    """By slot: the number of members."""
    bucket: Array
    """A chained hash table, keyed by slot and value, of the members of large sets. Its length is a power of two."""
    next_in_bucket: Array
    """By member: its successor in its bucket's chain."""

    @staticmethod
    def create_empty(is_merged: Array, mention_count: int, slots: Array, values: Array) -> Pools:
        """Allocate pools whose members have yet to be inserted with `add_member`.

        Args:
            is_merged: bool, (pool_count,).
            mention_count: The number of slots per pool.
            slots: int64, (member_count,). The initial slot of each member. Merges modify it in place.
            values: int64, (member_count,).
        """
        slot_count, member_count = len(is_merged) * mention_count, len(values)
        return Pools(
            is_merged=is_merged,
            value=values,
            slot=slots,
            next_member=np.empty(member_count, np.int32),
            head=create_filled_array(slot_count, END_OF_LIST, np.int32),
            size=np.zeros(slot_count, np.int32),
            bucket=create_filled_array(1 << (member_count // 4).bit_length(), END_OF_LIST, np.int32),
            next_in_bucket=np.empty(member_count, np.int32),
        )


@compile_inlined
def _compute_bucket(pools: Pools, slot: int, value: int) -> int:
    return (slot * 0x9E3779B1 + value * 0x85EBCA6B) >> 7 & len(pools.bucket) - 1


@compile_inlined
def contains_value(pools: Pools, slot: int, value: int) -> bool:
    """Return whether the set in `slot` contains `value`."""
    is_hashed = pools.size[slot] > _MAX_LINEAR_SCAN_SIZE
    member = pools.bucket[_compute_bucket(pools, slot, value)] if is_hashed else pools.head[slot]
    while member != END_OF_LIST and not (pools.value[member] == value and pools.slot[member] == slot):
        member = pools.next_in_bucket[member] if is_hashed else pools.next_member[member]
    return bool(member != END_OF_LIST)


@compile_inlined
def add_member(pools: Pools, slot: int, member: int) -> None:
    """Insert `member` into the set in `slot`, unless that set already contains its value."""
    if contains_value(pools, slot, pools.value[member]):
        return
    pools.slot[member], pools.next_member[member], pools.head[slot] = slot, pools.head[slot], member
    pools.size[slot] += 1
    while pools.size[slot] > _MAX_LINEAR_SCAN_SIZE and member != END_OF_LIST:
        bucket = _compute_bucket(pools, slot, pools.value[member])
        pools.next_in_bucket[member], pools.bucket[bucket] = pools.bucket[bucket], member
        # Hash all members when the set first exceeds the scan limit, and afterwards only the new member.
        member = pools.next_member[member] if pools.size[slot] == _MAX_LINEAR_SCAN_SIZE + 1 else END_OF_LIST


@compile_inlined
def move_members(pools: Pools, source: int, target: int) -> None:
    """Move the members of slot `source` to slot `target`. `source` is invalid afterwards."""
    member = pools.head[source]
    while member != END_OF_LIST:
        next_member = pools.next_member[member]
        if pools.size[source] > _MAX_LINEAR_SCAN_SIZE:
            _remove_from_bucket(pools, _compute_bucket(pools, source, pools.value[member]), member)
        add_member(pools, target, member)
        member = next_member


@compile_inlined
def _remove_from_bucket(pools: Pools, bucket: int, member: int) -> None:
    previous = pools.bucket[bucket]
    if previous == member:
        pools.bucket[bucket] = pools.next_in_bucket[member]
        return
    while pools.next_in_bucket[previous] != member:
        previous = pools.next_in_bucket[previous]
    pools.next_in_bucket[previous] = pools.next_in_bucket[member]


@compile_inlined
def has_matching_member(pools: Pools, left_slot: int, right_slot: int, is_shared: bool) -> bool:
    """Return whether any value of `left_slot` is in `right_slot` or, if `is_shared` is false, is absent from it."""
    member = pools.head[left_slot]
    while member != END_OF_LIST and contains_value(pools, right_slot, pools.value[member]) != is_shared:
        member = pools.next_member[member]
    return bool(member != END_OF_LIST)
