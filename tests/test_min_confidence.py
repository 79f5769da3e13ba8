"""A minimum confidence keeps only the links that are given or known to reach it."""

import subprocess
import sys

import pytest

import corefsieve
from corefsieve.analysis.inspector import Inspector
from corefsieve.explanation.explainer import explain_coreference
from helpers import STORY, build_conllu, build_tree_document, list_chains, write_pack

NEW_RULE = "new:\n  after: discourse\n  rules: {same-form: {when: {a: anaphor.head.form == candidate.head.form}}}"
CONFIDENCES = "format: 1\nrules:\n  pronouns/agreeing: {right: 0.9}"


@pytest.fixture
def pack(tmp_path):
    return write_pack(tmp_path / "pack", sieves=NEW_RULE, learned__confidence=CONFIDENCES)


@pytest.mark.parametrize(
    ("min_confidence", "expected"),
    [(0, [["Ada", "She"], ["Bea", "Bea"]]), (0.9, [["Ada", "She"]]), (0.99, [])],
)
def test_unmeasured_link_is_dropped(pack, caplog, min_confidence, expected):
    resolver = corefsieve.load(pack, min_confidence=min_confidence)
    for _ in range(2):
        assert [chain for chain in list_chains(resolver(build_tree_document(*STORY))) if len(chain) > 1] == expected
    assert caplog.text.count("new/same-form") == bool(min_confidence)
    assert "pronouns/agreeing" not in caplog.text


def test_given_links_stay_in_pack_without_confidences(caplog):
    resolver, document = corefsieve.load("ud", min_confidence=0.99), build_tree_document(*STORY)
    start = document.text.index("She")
    resolved = resolver(document, mentions=[(0, 3, "a"), (start, start + 3, "a")])
    assert [chain for chain in list_chains(resolved) if len(chain) > 1] == [["Ada", "She"]]
    assert "pronouns/agreeing" in caplog.text and "given/" not in caplog.text


def test_explain_reports_unmeasured_link(pack):
    (trace,) = Inspector(pack, min_confidence=0.5).trace_documents([build_tree_document(*STORY)])
    explanation = explain_coreference(trace, (7, 7), (2, 2))
    assert (explanation.linked, explanation.cause) == (False, "confidence")
    assert "new/same-form" in explanation.reason and "not measured" in explanation.reason


def test_workers_do_not_repeat_message(pack, tmp_path):
    (tmp_path / "input.conllu").write_text("".join(build_conllu(f"# newdoc id = {n}", *STORY) for n in range(8000)))
    options = ["--pack", pack, "--min-confidence", "0.5", "--jobs", "2", "--to", "json"]
    command = [sys.executable, "-m", "corefsieve", "resolve", tmp_path / "input.conllu", *options]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stderr.count("new/same-form") == 1
    assert "new/same-form" not in result.stdout and result.stdout.count("pronouns/agreeing") == 8000
