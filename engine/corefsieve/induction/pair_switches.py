"""Enable and disable a linker's candidate pairs in place, which simulates a rule without finding pairs again."""

import numpy as np

from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE
from corefsieve.induction.state import MiningState
from corefsieve.interpreter.evaluator import Frame
from corefsieve.linking.kernel import REJECT
from corefsieve.linking.linker import Links
from corefsieve.utils.arrays import Array


class PairSwitches:
    """The pairs of all of a linker's passes, concatenated in the order in which the kernel tries them.

    Attributes:
        anaphors, candidates: int64, shape (pairs,).
        is_enabled: bool, shape (pairs,).
    """

    def __init__(self, state: MiningState) -> None:
        self._state, self._passes = state, state.batch.linker.passes
        pairs = [sieve_pass.pairs for sieve_pass in self._passes]
        self.anaphors = np.concatenate([item.anaphor for item in pairs])
        self.candidates = np.concatenate([item.candidate for item in pairs])
        self._entries = np.concatenate([item.entry for item in pairs])
        self._bounds = np.cumsum([len(item.entry) for item in pairs])[:-1]
        self.is_enabled = np.ones(len(self._entries), bool)

    def find_rows(self, path: str) -> Array:
        """Return the pairs of the rule `path`."""
        masks = [(sieve_pass.rule_paths == path)[sieve_pass.rule_indices] for sieve_pass in self._passes]
        return np.flatnonzero(np.concatenate(masks))

    def build_frame(self, rows: Array) -> Frame:
        return Frame({ANAPHOR: self.anaphors[rows], CANDIDATE: self.candidates[rows]}, len(rows))

    def link_with(self, rows: Array, is_enabled: bool) -> Links:
        """Return the links that the kernel would make if `rows` were switched."""
        mask = self.is_enabled.copy()
        mask[rows] = is_enabled
        self._write_entries(mask)
        links = self._state.link_mentions()
        self._write_entries(self.is_enabled)
        return links

    def switch_rows(self, rows: Array, is_enabled: bool) -> None:
        self.is_enabled[rows] = is_enabled
        self._write_entries(self.is_enabled)

    def _write_entries(self, mask: Array) -> None:
        parts = np.split(np.where(mask, self._entries, REJECT), self._bounds)
        for sieve_pass, entries in zip(self._passes, parts, strict=True):
            sieve_pass.pairs.entry[:] = entries
