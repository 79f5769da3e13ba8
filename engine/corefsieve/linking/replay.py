"""Evaluate tests at any point of a finished run, by replaying its links in the kernel up to that point."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corefsieve.dsl.entity_tests import Test
from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.linking import kernel
from corefsieve.linking.kernel_tables import KernelTables
from corefsieve.linking.linker import Links
from corefsieve.linking.program import Program
from corefsieve.linking.ranking import NO_RANKING
from corefsieve.packs.model import Constraint, TunedSettings
from corefsieve.utils.arrays import Array
from corefsieve.utils.packing import pack_pair


class ReplayQuery(NamedTuple):
    """A test or constraint to evaluate on `pairs`, when the sieve with index `sieve` reaches each pair's anaphor."""

    test: Test | Constraint
    sieve: int
    pairs: Frame


class _ReplayPairs(NamedTuple):
    """The pairs of queries or links: `kernel.Pairs` with a sort key instead of the sieve."""

    anaphor: Array
    candidate: Array
    order_key: Array
    """`pack_pair(sieve_index, anaphor)`, which increases during a run."""
    entry: Array
    mask: Array
    numbers: Array


class LinkReplayer:
    """Replays the `links` that `program` made under `settings`.

    Attributes:
        link_sieve_indices: int64, (link_count,). The index of the sieve that made each link.
    """

    def __init__(self, evaluator: Evaluator, program: Program, settings: TunedSettings, links: Links) -> None:
        self._evaluator, self._program, self._settings, self._links = evaluator, program, settings, links
        sieve_by_path = {rule.path: index for index, sieve in enumerate(program.rules.sieves) for rule in sieve.rules}
        self.link_sieve_indices = np.array([sieve_by_path[path] for path in links.rule], np.int64)
        self._link_order_keys = pack_pair(self.link_sieve_indices, links.anaphor)

    def evaluate_queries(self, queries: Sequence[ReplayQuery]) -> list[Array]:
        """Return a bool array for each query: whether each pair satisfies the test, or the constraint forbids it."""
        if not queries:
            return []
        program, tests = self._program.build_query_program([query.test for query in queries])
        number_count = max(len(test.number_expressions) for test in tests)
        query_pairs = []
        for query, test in zip(queries, tests, strict=True):
            size, anaphors = query.pairs.size, query.pairs.bindings[ANAPHOR]
            pairs = _ReplayPairs(
                anaphor=anaphors,
                candidate=query.pairs.bindings[CANDIDATE],
                order_key=pack_pair(np.full(size, query.sieve), anaphors),
                entry=np.full(size, test.entry),
                mask=np.zeros(size, np.int64),
                numbers=np.zeros((number_count, size)),
            )
            test.fill_operands(self._evaluator, query.pairs, pairs.mask, pairs.numbers)
            query_pairs.append(pairs)
        # The queries come first, so that each is evaluated before the link with the same (sieve, anaphor).
        link_pairs = self._build_link_pairs(len(self._link_order_keys), number_count)
        _, is_reported = self._run_kernel(program, [*query_pairs, link_pairs])
        return np.split(is_reported, np.cumsum([query.pairs.size for query in queries]))[: len(queries)]

    def compute_entities_at(self, sieve: int, anaphor: int) -> Array:
        """Return the root of each mention's entity when the sieve with index `sieve` reaches `anaphor`."""
        link_count = int(self._link_order_keys.searchsorted(pack_pair(sieve, anaphor)))
        program, _ = self._program.build_query_program([])
        roots, _ = self._run_kernel(program, [self._build_link_pairs(link_count, number_count=0)])
        return roots

    def _build_link_pairs(self, link_count: int, number_count: int) -> _ReplayPairs:
        """Return the first `link_count` links as pairs that the kernel accepts unconditionally."""
        return _ReplayPairs(
            anaphor=self._links.anaphor[:link_count],
            candidate=self._links.candidate[:link_count],
            order_key=self._link_order_keys[:link_count],
            entry=np.full(link_count, kernel.ACCEPT),
            mask=np.zeros(link_count, np.int64),
            numbers=np.zeros((number_count, link_count)),
        )

    def _run_kernel(self, program: Program, parts: Sequence[_ReplayPairs]) -> tuple[Array, Array]:
        """Evaluate the pairs of `parts`, stably sorted by `order_key`.

        Returns:
            The root of each mention's entity, and whether each pair, in input order, was linked or reported.
        """
        unsorted = _ReplayPairs(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))
        order = unsorted.order_key.argsort(kind="stable")
        pairs = kernel.Pairs(
            anaphor=unsorted.anaphor[order],
            candidate=unsorted.candidate[order],
            # A distinct sieve for each pair, so that the kernel evaluates it whatever the previous pair's outcome.
            sieve=np.arange(len(order)),
            entry=unsorted.entry[order],
            mask=unsorted.mask[order],
            numbers=unsorted.numbers.take(order, axis=1),
        )
        pruned = np.zeros(self._evaluator.mentions.size, bool)
        state = KernelTables(self._evaluator, program).build_state(self._settings, pruned)
        is_reported = np.zeros(len(order), bool)
        is_reported[order[state.link_pairs(pairs, NO_RANKING)]] = True
        return state.entities.parent, is_reported
