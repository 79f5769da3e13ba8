"""Count MUC, B-cubed and BLANC as the CoNLL scorer does for a document in which a span occurs more than once."""

from collections import Counter, defaultdict
from math import comb

import numpy as np

from corefsieve.scoring.matching import Chains
from corefsieve.utils.arrays import Array

type _Membership = tuple[int, ...]
"""The entity of each occurrence of one mention in one clustering, ascending."""


def has_repeated_mention(chains: Chains) -> bool:
    """Return whether a mention id occurs more than once in `chains`."""
    return sum(map(len, chains)) > len(set[int]().union(*chains))


def compute_counts_with_repeats(key: Chains, response: Chains) -> dict[str, Array]:
    """Return one document's row of `ClusteringComparison.compute_counts` for each metric that repeats affect."""
    in_key, in_response = _index_memberships(key), _index_memberships(response)
    key_size, response_size = sum(map(len, key)), sum(map(len, response))
    # MUC and B-cubed both iterate over the response, and assign a mention to the last key entity that has it.
    assigned_counts = Counter(
        (in_key[mention][-1], entity) for entity, chain in enumerate(response) for mention in chain if mention in in_key
    )
    overlaps = Counter(
        (key_entity, entity)
        for entity, chain in enumerate(response)
        for mention in chain
        for key_entity in set(in_key.get(mention, ()))
    )
    link_count = assigned_counts.total() - len(assigned_counts)
    recall = sum(count * overlaps[pair] / len(key[pair[0]]) for pair, count in assigned_counts.items())
    precision = sum(count * overlaps[pair] / len(response[pair[1]]) for pair, count in assigned_counts.items())
    shared, key_pairs, response_pairs = (
        _count_pairs(left, right)
        for left, right in ((in_key, in_response), (in_key, in_key), (in_response, in_response))
    )
    return {
        "muc": np.array([[link_count, key_size - len(key), link_count, response_size - len(response)]]),
        "bcub": np.array([[recall, key_size, precision, response_size]]),
        "blanc": np.array([shared, key_pairs, shared, response_pairs]).T,
    }


def _index_memberships(chains: Chains) -> dict[int, _Membership]:
    memberships: defaultdict[int, _Membership] = defaultdict(tuple)
    for entity, chain in enumerate(chains):
        for mention in chain:
            memberships[mention] += (entity,)
    return dict(memberships)


def _count_pairs(left: dict[int, _Membership], right: dict[int, _Membership]) -> tuple[int, int]:
    """Count the distinct pairs of mention ids that both clusterings link, and those that both separate.

    A pair with a repeated mention can be of both kinds, and such a mention also pairs with itself.
    """
    shared = [(left[mention], right[mention]) for mention in left.keys() & right.keys()]
    repeated = [sides for sides in shared if max(map(len, sides)) > 1]
    groups = Counter(sides for sides in shared if max(map(len, sides)) == 1)
    link_count = sum(comb(size, 2) for size in groups.values())
    non_link_count = comb(groups.total(), 2) + link_count
    for side in zip(*groups.elements(), strict=True):
        non_link_count -= sum(comb(size, 2) for size in Counter(side).values())
    for sides in repeated:
        left_entities, right_entities = map(set, sides)
        link_count += len(left_entities) < len(sides[0]) and len(right_entities) < len(sides[1])
        non_link_count += len(left_entities) > 1 and len(right_entities) > 1
        for (other_left, other_right), size in groups.items():
            link_count += size * (
                not left_entities.isdisjoint(other_left) and not right_entities.isdisjoint(other_right)
            )
            non_link_count += size * (
                len({*left_entities, *other_left}) > 1 and len({*right_entities, *other_right}) > 1
            )
        groups[sides] += 1
    return link_count, non_link_count
