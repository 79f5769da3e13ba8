"""The evaluator's caches and compiled loops, compared with reference implementations."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

import corefsieve
from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE
from corefsieve.errors import SourceLocation
from corefsieve.frontends import models
from corefsieve.interpreter import evaluator
from corefsieve.interpreter.forest import Forest
from corefsieve.interpreter.plans import get_plan
from corefsieve.interpreter.ragged_arrays import RaggedArray
from corefsieve.linking import kernel, pools
from corefsieve.packs import Pack, list_shipped_packs
from corefsieve.packs.namespace import DRAFT_DEPENDENCIES
from corefsieve.packs.nodes import ScalarNode
from corefsieve.utils.arrays import NONE
from helpers import STORY, build_tree_document, list_spans

NAMESPACE = Pack("en").get_rules("general").namespace


def compile_plan(source):
    return get_plan(
        NAMESPACE.compile_expression(
            ScalarNode(SourceLocation("test"), source, source), [ANAPHOR, CANDIDATE], DRAFT_DEPENDENCIES
        )
    )


@pytest.mark.parametrize("pack", list_shipped_packs())
def test_small_and_large_batches_agree(pack, monkeypatch):
    resolver = corefsieve.load(pack, singletons=True)
    examples = list(corefsieve.read(resolver.pack.directory / "examples.conllu"))[:60]
    expected = list(map(resolver, examples))
    monkeypatch.setattr(evaluator, "MAX_SMALL_BATCH_WORDS", 0)
    assert list(resolver.pipe(examples)) == expected
    assert any(len(entity.mentions) > 1 for document in expected for entity in document.entities)


@pytest.mark.parametrize(
    ("left", "right", "is_equivalent"),
    [
        ("anaphor.head.child(det).lower", "candidate.head.child(det).lower", True),
        ("anaphor.head.child(det)", "anaphor.head.child(obj)", False),
        ("anaphor.length == 1", "anaphor.length == 2", False),
        ("anaphor.length < anaphor.sentence", "anaphor.length < candidate.sentence", False),
        ("anaphor.head.child(child > anaphor.head)", "anaphor.head.child(anaphor.head > child)", False),
        ("frequency(anaphor.head.lower)", "occurrence(anaphor.head.lower)", False),
    ],
)
def test_only_equivalent_expressions_share_cache_key(left, right, is_equivalent):
    assert (compile_plan(left).key is compile_plan(right).key) == is_equivalent


@pytest.mark.parametrize(
    ("source", "is_local"),
    [
        ("anaphor.head.parent.lower", True),
        ("anaphor.string", True),
        ("anaphor.position", False),
        ("anaphor.larger.length", False),
        ("anaphor.head.parent.mention != none", False),
        ("anaphor.head.next(word.mention.is_name)", False),
        ("frequency(anaphor.string)", False),
        ("anaphor.draft_size", False),
    ],
)
def test_plan_is_local_only_if_independent_of_other_mentions(source, is_local):
    assert compile_plan(source).is_local == is_local


@given(st.randoms(), st.integers(0, 25))
def test_forest_traversals_match_reference_implementation(random, size):
    order = random.sample(range(size), size)
    parents = {word: random.choice([NONE, *order[:index]]) for index, word in enumerate(order)}
    is_marked = [random.random() < 0.4 for _ in range(size)]
    forest, mask = Forest(np.array([*map(parents.get, range(size)), NONE])), np.array([*is_marked, False])

    def get_root_path(word):
        return [] if word == NONE else [word, *get_root_path(parents[word])]

    for word in range(size):
        subtree = [node for node in range(size) if word in get_root_path(node)]
        marked_nodes, other_word = [node for node in subtree if is_marked[node]], random.randrange(size)
        assert (forest.depths[word], forest.subtree_sizes[word]) == (len(get_root_path(word)) - 1, len(subtree))
        assert forest.find_leftmost(mask)[word] == min(marked_nodes, default=NONE)
        assert forest.find_rightmost(mask)[word] == max(marked_nodes, default=NONE)
        assert forest.find_first_child(mask)[word] == next(
            (node for node in marked_nodes if parents[node] == word), NONE
        )
        assert forest.find_ancestor(mask)[word] == next(
            (node for node in get_root_path(word)[1:] if is_marked[node]), NONE
        )
        common_ancestor = next((node for node in get_root_path(word) if node in get_root_path(other_word)), NONE)
        assert forest.find_common_ancestor(np.array([word]), np.array([other_word]))[0] == common_ancestor


MEMBER_LISTS = st.lists(st.integers(0, 6), max_size=4)


def build_ragged_array(lists):
    rows = np.arange(len(lists)).repeat([len(members) for members in lists])
    return RaggedArray(rows, np.array([member for members in lists for member in members], np.int64), len(lists))


@given(st.lists(st.tuples(MEMBER_LISTS, MEMBER_LISTS), min_size=1, max_size=6))
def test_ragged_array_operations_match_lists(rows):
    left_sets, right_sets = map(build_ragged_array, zip(*rows, strict=True))
    assert left_sets.mark_members_in(right_sets).tolist() == [
        member in right for left, right in rows for member in left
    ]
    assert left_sets.find_extremes(True).tolist() == [max(left, default=NONE) for left, _ in rows]
    assert left_sets[np.array([-1, 0])].members.tolist() == rows[-1][0] + rows[0][0]


move_members, contains_value = njit(pools.move_members.py_func), njit(pools.contains_value.py_func)


@given(st.randoms())
def test_pooled_sets_match_python_sets_after_random_merges(random):
    values = [random.choices(range(40), k=random.choice([0, 3, 9, 20])) for _ in range(8)]
    initial_sets, expected = build_ragged_array(values), dict(enumerate(map(set, values)))
    entity_pools = kernel.Entities.create_singletons(8, np.array([True]), initial_sets.rows, initial_sets.members).pools
    while len(expected) > 1:
        source, target = random.sample(sorted(expected), 2)
        move_members(entity_pools, source, target)
        expected[target] |= expected.pop(source)
        for slot, members in expected.items():
            assert {value for value in range(40) if contains_value(entity_pools, slot, value)} == members
            assert entity_pools.size[slot] == len(members)


def test_parser_is_reloaded_when_vocabulary_exceeds_limit(english, monkeypatch):
    text = "Ada Quizzlewick lost her flimflam."
    expected, pipeline = english(text), models.load_model("en_core_web_md", False, True)
    assert "flimflam" in pipeline.vocab
    monkeypatch.setattr(models, "MAX_VOCABULARY_SIZE", len(pipeline.vocab) - 1)
    assert "flimflam" not in models.load_model("en_core_web_md", False, True).vocab
    monkeypatch.undo()
    assert english(text) == expected


@pytest.mark.parametrize("mutate", [lambda forms: forms.__setitem__(7, "Cy"), lambda forms: forms.sort()])
def test_resolver_sees_column_mutated_after_reading(mutate):
    resolver, document = corefsieve.load("ud"), build_tree_document(*STORY)
    original_spans = list_spans(resolver(document))
    for column in (document.words.form, document.words.lemma):
        mutate(column)
    assert (
        original_spans != list_spans(resolver(document)) == list_spans(resolver(pickle.loads(pickle.dumps(document))))
    )
