"""`corefsieve show` prints a sieve after inheritance."""

import re
from pathlib import Path

from helpers import write_pack

SIEVES = """
exact-string:
  rules:
    same-text:
      when:
        short: anaphor.length < 5
"""


def test_show_gives_the_file_of_each_condition(run):
    pack = write_pack(Path("mine"), sieves=SIEVES, tuned__general="relaxed: [exact-string/same-text/definite]")
    status, output, _ = run("show", "exact-string", "--pack", pack)
    assert status == 0
    assert re.sub(r":\d+", "", output).splitlines() == [
        "exact-string:",
        "  search:",
        "    limit: 8  # ud/sieves.yaml",
        "  rules:",
        "    same-text:",
        "      when:",
        "        same-text: anaphor.string == candidate.string  # ud/sieves.yaml",
        "        definite?: not anaphor.is_indefinite  # ud/sieves.yaml, relaxed",
        "        short: anaphor.length < 5  # mine/sieves.yaml",
    ]
    line = int(output.rpartition(":")[2])
    assert "short:" in (pack / "sieves.yaml").read_text().splitlines()[line - 1]


def test_show_lists_only_the_sieves_that_run(run):
    def list_sieves(*options):
        return re.findall(r"(?m)^([\w-]+):", run("show", "--pack", "es", *options)[1])

    assert "ranked-pronouns" in list_sieves()
    assert "pronouns" not in list_sieves()
    assert list_sieves("--without", "classifiers")[-3:] == ["pronouns", "cataphora", "lexical-pair"]


def test_show_names_the_classifier_that_replaces_a_sieve(run):
    assert "the classifier ranked-pronouns replaces it" in run("show", "pronouns", "--pack", "es")[1]


def test_show_rejects_unknown_sieve(run):
    status, _, errors = run("show", "pronoun", "--pack", "ud")
    assert (status, "did you mean 'pronouns'" in errors) == (2, True)
