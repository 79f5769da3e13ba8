"""Work and memory are linear in sentence length, and the bounds that ensure it do not change ordinary results."""

import random
import tracemalloc

import numpy as np
import pytest

import corefsieve
from corefsieve.document import Sentence
from corefsieve.frontends.spacy_parser import _iter_sentence_groups
from corefsieve.interpreter import evaluator, set_slices
from corefsieve.interpreter.forest import Forest
from corefsieve.interpreter.set_slices import SetSlices
from corefsieve.interpreter.words import WordTable
from helpers import build_tree_document, list_spans
from test_expressions import evaluate_source

SENTENCE = "between(word.ancestor(root) otherwise word, (word.ancestor(root) otherwise word).rightmost)"
HEAD_BY_SHAPE = {
    "flat": lambda index: 1,
    "chain": lambda index: index - 1,
    "table": lambda index: index - 10 if index % 10 == 1 else (index - 1) // 10 * 10 + 1,
}
GREEDY_PACK = {
    "attributes": """
        words:
          line_first: word.ancestor(root) otherwise word
          prefix: join(between(word.line_first, word).lower, " ")
        mentions:
          line: between(mention.head.line_first, mention.head.line_first.rightmost)
          siblings: mention.head.parent.children(child != mention.head)
        predicates:
          repeats(w, m): m.line has word(word.lemma == w.lemma and between(w, word) has word(word > m.head))
    """,
    "sieves": """
        greedy:
          search: {limit: 2}
          rules:
            nested: {when: {a: 'count(anaphor.line.words(repeats(word, anaphor))) > 1000'}}
            joined: {when: {a: 'length(join(anaphor.line.prefix, " ")) < 0'}}
            keyed:
              when:
                a: anaphor.line.lemma overlaps candidate.line.lemma
                b: anaphor.siblings.form overlaps candidate.siblings.form
    """,
}


def build_sentence(shape, word_count):
    """Return a document of one sentence whose first word is the root. Every 10th word is a name, and others nouns."""
    words = (
        f"{'Ada/PROPN' if index % 10 == 0 else f'w{index % 7}/NOUN'}/{HEAD_BY_SHAPE[shape](index)}/nmod"
        for index in range(2, word_count + 1)
    )
    return build_tree_document(" ".join(["top/NOUN/0/root", *words]))


@pytest.fixture
def member_counts(monkeypatch):
    """The number of members of each set array that the interpreter builds."""
    counts, materialize_sets = [], SetSlices.materialize_sets

    def record_count(slices, budgets):
        sets, is_truncated = materialize_sets(slices, budgets)
        counts.append(len(sets.members))
        return sets, is_truncated

    monkeypatch.setattr(SetSlices, "materialize_sets", record_count)
    return counts


def measure_peak_bytes(resolver, document):
    tracemalloc.start()
    try:
        resolver(document)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("pack", "shape"), [("en", "flat"), ("en", "table"), ("en-lit", "chain"), ("ud", "flat")])
def test_peak_memory_is_linear_in_sentence_length(pack, shape):
    resolver = corefsieve.load(pack)
    resolver(build_sentence(shape, 2000))
    small_peak, large_peak = (measure_peak_bytes(resolver, build_sentence(shape, size)) for size in (2000, 10_000))
    assert large_peak < min(7 * small_peak, 200e6)


@pytest.mark.parametrize("shape", HEAD_BY_SHAPE)
def test_work_of_greedy_pack_is_linear_in_sentence_length(load_pack, member_counts, monkeypatch, shape):
    monkeypatch.setattr(set_slices, "MAX_SET_MEMBERS", 40)
    monkeypatch.setattr(set_slices, "MAX_NESTED_MEMBERS", 400)
    monkeypatch.setattr(set_slices, "MAX_CHUNK_MEMBERS", 50_000)
    resolver, totals = load_pack(**GREEDY_PACK), []
    for word_count in (2000, 8000):
        member_counts.clear()
        resolver(build_sentence(shape, word_count))
        totals.append(sum(member_counts))
    assert 100_000 < totals[0] < totals[1] < 5 * totals[0]
    assert max(member_counts) <= 50_000


@pytest.mark.parametrize("word_count", [1000, 2000], ids=["small-batch", "large-batch"])
def test_aggregates_of_large_sets_are_exact(word_count):
    documents = [build_sentence("flat", word_count)]
    for source, expected in {
        f"count({SENTENCE})": word_count,
        f"count({SENTENCE}.words(PROPN).words(word.position > 500))": word_count // 10 - 50,
        f"{SENTENCE}.word(word.position > 500).position": 501,
        f"last({SENTENCE}.words(word.position < 500)).position": 499,
        "count(word.parent.children(PROPN))": word_count // 10,
        "word.parent has child(child.position == 500)": True,
        "word.parent.child(child.position == 500 and child != word).position": 500,
    }.items():
        assert evaluate_source(source, documents)[1] == expected, source


def test_large_set_keeps_members_from_both_ends():
    document = build_sentence("flat", 2000)
    source = "word.parent.children(child != word).lower if word.position == 1000"
    forms = [form.lower() for form in document.words.form[1:]]
    assert evaluate_source(source, [document])[1000] == forms[:150] + forms[-150:]


@pytest.mark.parametrize("max_small_batch_words", [0, 1500])
def test_chunk_size_does_not_change_entities(load_pack, monkeypatch, max_small_batch_words):
    monkeypatch.setattr(set_slices, "MAX_SET_MEMBERS", 20)
    resolver, document = load_pack(**GREEDY_PACK), build_sentence("table", 60)
    expected = list_spans(resolver(document))
    monkeypatch.setattr(set_slices, "MAX_CHUNK_MEMBERS", 30)
    monkeypatch.setattr(evaluator, "MAX_SMALL_BATCH_WORDS", max_small_batch_words)
    assert expected and list_spans(resolver(document)) == expected


def test_scheme_edge_far_from_head_is_ignored(load_pack):
    resolver = load_pack(schemes="corefud:\n  last: mention.head.parent.rightmost otherwise mention.last")
    document = resolver(build_sentence("flat", 1000))
    assert 280 < max(end - start for entity in list_spans(document) for start, end in entity) <= 300


def test_common_ancestors_and_span_heads_match_naive_search():
    generator, size = random.Random(0), 300
    heads = [0 if index in (0, 200) else generator.randint(max(index - 3, 1), index) for index in range(size)]
    words = WordTable([build_tree_document(" ".join(f"w/X/{head}/{'dep' if head else 'root'}" for head in heads))])
    parents, paths = words.get_column("parent"), {-1: []}
    for word in range(size):
        paths[word] = [word, *paths[parents[word]]]
    pairs = [(generator.randrange(-1, size), generator.randrange(-1, size)) for _ in range(2000)]
    expected_ancestors = [max(set(paths[left]) & set(paths[right]), default=-1) for left, right in pairs]
    assert Forest(parents).find_common_ancestor(*np.array(pairs).T.copy()).tolist() == expected_ancestors
    ranges, sizes = [sorted(pair) for pair in pairs if min(pair) >= 0], words.forest.subtree_sizes
    expected_heads = [
        max((sizes[word], word) for word in range(first, last + 1) if not first <= parents[word] <= last)[1]
        for first, last in ranges
    ]
    assert words.find_span_heads(*np.array(ranges).T.copy()).tolist() == expected_heads


def test_long_given_sentences_are_parsed_separately():
    sentences = [Sentence(start, start + 3000) for start in range(0, 9000, 3000)]
    assert list(_iter_sentence_groups(sentences)) == [[sentence] for sentence in sentences]
    assert list(_iter_sentence_groups([Sentence(0, 5), Sentence(5, 9)])) == [[Sentence(0, 5), Sentence(5, 9)]]
