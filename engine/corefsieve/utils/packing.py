"""Pack two non-negative 32-bit integers into one int64, which sorts by the first and then by the second.

The functions take scalars or int64 arrays. `jit.compile_inlined` makes them callable from compiled code.
"""

from corefsieve.utils.arrays import Array

MAX_LOW = 0xFFFFFFFF
"""The largest value of the low half."""


def pack_pair[Integers: (int, Array)](high: Integers, low: Integers | int) -> Integers:
    """Return the code whose upper 32 bits are `high` and whose lower 32 bits are `low`."""
    return high << 32 | low


def unpack_high[Integers: (int, Array)](code: Integers) -> Integers:
    """Return the first integer of a `pack_pair` code."""
    return code >> 32


def unpack_low[Integers: (int, Array)](code: Integers) -> Integers:
    """Return the second integer of a `pack_pair` code."""
    return code & MAX_LOW
