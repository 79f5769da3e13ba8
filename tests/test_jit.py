"""The compiled kernel's cache, and the private Numba option that the kernel uses."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import TypingError, njit

from corefsieve.utils.jit import compile_inlined, compute_cache_key
from corefsieve.utils.packing import MAX_LOW, pack_pair, unpack_high, unpack_low

SOURCES = {
    "linking/kernel.py": "from corefsieve.models.encoding import (\n    SENTINEL_CODE,\n)\n",
    "models/encoding.py": "from corefsieve.utils import arrays\n",
    "utils/__init__.py": "",
    "utils/arrays.py": "NONE = -1\n",
    "cli/options.py": "DEFAULT = 1\n",
}


def compute_key(directory, changes):
    for name, source in (SOURCES | changes).items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(source)
    return compute_cache_key("corefsieve.linking.kernel", directory)


@pytest.mark.parametrize(("file", "is_imported"), [("utils/arrays.py", True), ("cli/options.py", False)])
def test_cache_key_covers_exactly_the_imported_modules(tmp_path, file, is_imported):
    original, changed = compute_key(tmp_path / "a", {}), compute_key(tmp_path / "b", {file: "NONE = -2\n"})
    assert (original != changed) == is_imported


def test_inlined_function_compiles_without_reference_counting():
    """Allocation needs Numba's runtime, so it fails only while the private option `_nrt=False` has an effect."""
    allocate = compile_inlined(lambda size: np.zeros(size).sum())
    with pytest.raises((TypingError, RuntimeError), match=r"NRT|Only accept returning"):
        njit(lambda: allocate(3))()


@given(st.lists(st.tuples(st.integers(0, 2**31 - 1), st.integers(0, MAX_LOW)), min_size=1))
def test_packed_pairs_round_trip_and_sort_like_tuples(pairs):
    codes = np.sort(pack_pair(*np.array(pairs, np.int64).T))
    assert list(zip(unpack_high(codes).tolist(), unpack_low(codes).tolist(), strict=True)) == sorted(pairs)
