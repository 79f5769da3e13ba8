"""Fact tables, word vectors and their functions in the rule language."""

import numpy as np
import pytest

import corefsieve
from helpers import build_tree_document, list_chains, write_pack

DOCUMENT = build_tree_document(
    *(f"{noun}/NOUN/2/nsubj went/VERB/0/root" for noun in ("car", "cat", "auto", "zzz", "car", "car"))
)
SIEVES_TEMPLATE = "replace: true\ntested: {{rules: {{it: {{when: {{it: '{}'}}}}}}}}"


def write_facts_pack(directory, condition, facts=None, extends="ud"):
    write_pack(directory, extends, **({"sieves": SIEVES_TEMPLATE.format(condition)} if condition else {}))
    (directory / "facts").mkdir()
    if facts:
        (directory / "facts/kinds.tsv").write_bytes(facts.encode())
    return directory


def test_child_pack_overrides_inherited_fact(tmp_path):
    condition = "count(intersection(split(kinds(anaphor.heads)), split(kinds(candidate.heads)))) == 2"
    base = write_facts_pack(
        tmp_path / "base",
        condition,
        "\ufeff# A comment\r\ncar\tthing vehicle \r\n\r\nauto\tvehicle thing\r\ncat\tthing",
    )
    assert list_chains(corefsieve.load(base)(DOCUMENT)) == [["car", "auto", "car", "car"]]
    child = write_facts_pack(tmp_path / "child", None, "auto\t\ncat\tthing vehicle\n", extends="../base")
    assert list_chains(corefsieve.load(child)(DOCUMENT)) == [["car", "cat", "car", "car"]]


@pytest.mark.parametrize("line", ["car vehicle", "car\ta\tb", "\tvehicle"])
def test_load_rejects_line_without_two_columns(tmp_path, line):
    with pytest.raises(corefsieve.PackError, match=r"kinds\.tsv:2: .*a key, a tab and a value"):
        corefsieve.load(write_facts_pack(tmp_path, None, f"cat\tanimal\n{line}\n"))


def test_vector_similarity_is_cosine_and_undefined_for_unknown_word(tmp_path):
    directory = write_facts_pack(tmp_path, "alike(anaphor.heads, candidate.heads) == 0.96")
    vectors = np.array([[3, 4], [0, 9], [4, 3]], np.int8)
    np.savez(directory / "facts/alike.npz", keys=np.frombuffer(b"car\ncat\nauto", np.uint8), vectors=vectors)
    assert list_chains(corefsieve.load(directory)(DOCUMENT)) == [["car", "auto", "car", "car"]]


def test_occurrence_counts_equal_values_in_order(tmp_path):
    directory = write_facts_pack(tmp_path, "occurrence(anaphor.heads) == 3 and occurrence(candidate.heads) == 2")
    (entity,) = corefsieve.load(directory)(DOCUMENT).entities
    assert [mention.token_start for mention in entity.mentions] == [8, 10]


def test_vector_file_with_mismatched_key_count_raises_pack_error(tmp_path):
    directory = write_facts_pack(tmp_path, "alike(anaphor.heads, candidate.heads) > 0")
    np.savez(directory / "facts/alike.npz", keys=np.frombuffer(b"car\ncat", np.uint8), vectors=np.ones((3, 2)))
    with pytest.raises(corefsieve.PackError, match=r"alike\.npz: .*2 keys and 3 vectors"):
        corefsieve.load(directory)(DOCUMENT)
