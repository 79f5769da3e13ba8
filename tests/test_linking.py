"""Compare the index and the kernel with a naive implementation of the same rules."""

import random
from collections import namedtuple

import numpy as np
import pytest

import corefsieve
from corefsieve.linking import kernel
from corefsieve.linking.ranking import NO_RANKING, CandidateBuffers
from corefsieve.models.classifier import compute_group_probabilities
from helpers import build_tree_document, list_spans, write_pack

Word = namedtuple("Word", "index sentence form colour")

FILES = {
    "tags": "features: {Colour: [Red, Blue]}",
    "mentions": "extract: {all: {from: words}}",
    "attributes": """
        mentions:
          form: mention.head.form
          colour: mention.head.feats.Colour
          is_red: mention.colour == Red
          around: '[mention.head.previous.form, mention.head.next.form]'
        """,
    "constraints": """
        neighbours:
          search: {sentences: 0, limit: 1}
          when: {same: anaphor.form == candidate.form}
        colours:
          when: {clash: not anaphor.entity.colour agrees with candidate.entity.colour}
        """,
    "sieves": """
        same:
          search: {limit: 2}
          rules:
            form: {when: {form: anaphor.form == candidate.form, 'colour?': anaphor.colour agrees with candidate.colour}}
        context:
          anaphors: anaphor.is_first
          search: {sentences: 2, direction: both}
          rules:
            shared: {when: {around: anaphor.around overlaps candidate.around, size: candidate.entity.size >= 2}}
            known: {when: {around: anaphor.entity.around subset of candidate.entity.around}}
        pooled:
          despite: [neighbours]
          search: {sentences: 1, direction: forward}
          rules:
            either:
              when:
                red-or-seen: candidate.entity.is_red and anaphor.length == 1 or anaphor.form in candidate.entity.around
                small: 3 > anaphor.entity.size
        """,
}


def resolve_naively(words):
    entity = {word: {word} for word in words}

    def get_adjacent_forms(word):
        return {neighbour.form for neighbour in words if abs(neighbour.index - word.index) == 1}

    def pool_values(word, get_values):
        return {value for member in entity[word] for value in get_values(member) if value}

    def get_entity_colours(word):
        return pool_values(word, lambda member: [member.colour])

    def find_preceding_matches(word):
        return [previous for previous in reversed(words[: word.index]) if previous.form == word.form]

    neighbours = {
        (anaphor, candidate)
        for anaphor in words
        for candidate in find_preceding_matches(anaphor)[:1]
        if candidate.sentence == anaphor.sentence
    }

    def run_sieve(find_candidates, is_match, ignore_neighbours=False):
        for anaphor in words:
            for candidate in find_candidates(anaphor):
                has_colour_conflict = (
                    get_entity_colours(anaphor)
                    and get_entity_colours(candidate)
                    and not get_entity_colours(anaphor) & get_entity_colours(candidate)
                )
                is_forbidden = any(
                    {(left, right), (right, left)} & neighbours
                    for left in entity[anaphor]
                    for right in entity[candidate]
                )
                if is_match(anaphor, candidate) and not has_colour_conflict and (ignore_neighbours or not is_forbidden):
                    merged = entity[anaphor] | entity[candidate]
                    entity.update(dict.fromkeys(merged, merged))
                    break

    run_sieve(
        lambda anaphor: find_preceding_matches(anaphor)[:2],
        lambda anaphor, candidate: not (anaphor.colour and candidate.colour) or anaphor.colour == candidate.colour,
    )
    run_sieve(
        lambda anaphor: sorted(
            (
                candidate
                for candidate in words
                if candidate != anaphor and abs(candidate.sentence - anaphor.sentence) <= 2
            ),
            key=lambda candidate: (abs(candidate.index - anaphor.index), candidate.index),
        ),
        lambda anaphor, candidate: (
            anaphor == min(entity[anaphor])
            and (
                (get_adjacent_forms(anaphor) & get_adjacent_forms(candidate) and len(entity[candidate]) >= 2)
                or pool_values(anaphor, get_adjacent_forms) <= pool_values(candidate, get_adjacent_forms)
            )
        ),
    )
    run_sieve(
        lambda anaphor: [
            candidate for candidate in words[anaphor.index + 1 :] if candidate.sentence - anaphor.sentence <= 1
        ],
        lambda anaphor, candidate: (
            ("Red" in get_entity_colours(candidate) or anaphor.form in pool_values(candidate, get_adjacent_forms))
            and len(entity[anaphor]) < 3
        ),
        ignore_neighbours=True,
    )
    chains = {tuple(sorted(member.index for member in members)) for members in entity.values() if len(members) > 1}
    return [[(index, index + 1) for index in chain] for chain in sorted(chains)]


def generate_words(seed):
    generator = random.Random(seed)
    forms = "abcdefghijklmnopqrstuvwxyz"[: generator.randint(2, 26)]
    sentences = [sentence for sentence in range(generator.randint(1, 25)) for _ in range(generator.randint(1, 8))]
    return [
        Word(index, sentence, generator.choice(forms), generator.choice(["Red", "Blue", "", "", ""]))
        for index, sentence in enumerate(sentences)
    ]


def build_document(words):
    sentences = {}
    for word in words:
        sentences.setdefault(word.sentence, []).append(f"{word.form}/X/0/root/Colour={word.colour}")
    return build_tree_document(*map(" ".join, sentences.values()))


@pytest.fixture(scope="module")
def resolver(tmp_path_factory):
    return corefsieve.load(write_pack(tmp_path_factory.mktemp("pack"), extends=None, **FILES))


@pytest.mark.parametrize("batch_characters", [1, 500, 10**6])
def test_kernel_matches_naive_implementation_at_any_batch_size(resolver, batch_characters):
    word_lists = [generate_words(seed) for seed in range(40)]
    resolved = resolver.pipe(map(build_document, word_lists), batch_characters)
    assert [list_spans(document) for document in resolved] == [resolve_naively(words) for words in word_lists]


def test_every_mention_except_first_records_rule(resolver):
    entities = resolver(build_document(generate_words(5))).entities
    assert entities
    for entity in entities:
        assert [mention.rule is None for mention in entity.mentions] == [True] + [False] * (len(entity.mentions) - 1)


@pytest.mark.parametrize("scores", [[0.5, -1.0, 2.0], [60.0, 400.0, 50.0], [-60.0, -900.0, -50.0]])
def test_kernel_softmax_matches_numpy_softmax(scores):
    count = len(scores)
    ranking = NO_RANKING._replace(
        is_enabled=True,
        uses_softmax=True,
        threshold=0.0,
        scores=np.array(scores),
        probabilities=np.full(count, np.nan),
        buffers=CandidateBuffers.allocate(max_candidates=count, feature_count=0),
    )
    # Pair `i` joins the last mention to mention `i`.
    pairs = kernel.Pairs(
        anaphor=np.full(count, count),
        candidate=np.arange(count),
        sieve=np.zeros(count, np.int64),
        entry=np.full(count, kernel.ACCEPT),
        mask=np.zeros(count, np.int64),
        numbers=np.zeros((0, count)),
    )
    empty = np.zeros(0, np.int64)
    state = kernel.KernelState(
        program=np.zeros((0, len(kernel.Instruction._fields)), np.int64),
        entities=kernel.Entities.create_singletons(count + 1, np.zeros(0, bool), empty, empty),
        settings=kernel.KernelSettings(np.zeros(0, bool), np.zeros(0), pruned=np.zeros(count + 1, bool)),
        learned_tables=kernel.LearnedTables(codes=empty, values=np.zeros((0, 0)), views=empty),
    )
    assert state.link_pairs(pairs, ranking).tolist() == [np.argmax(scores)]
    expected = compute_group_probabilities(np.zeros(count, np.int64), np.array(scores))
    np.testing.assert_allclose(ranking.probabilities, expected, rtol=1e-12)
