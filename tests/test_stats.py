"""Tests of `corefsieve stats` and `corefsieve diff`."""

import json
from pathlib import Path

import numpy as np
import pytest

from corefsieve.analysis.diff import bootstrap_confidence_interval
from corefsieve.cli import main
from helpers import build_conllu, write_pack

HARBOUR = Path(__file__).parent.parent / "examples/harbour.conllu"
RULES = {
    "mentions": """
        extract:
          names: {from: words, when: {name: word.upos == "PROPN"}}
        prune:
          no-cy: {when: {named: mention.head.form == "Cy"}}
        """,
    "sieves": """
        same:
          rules:
            form:
              when:
                form: anaphor.head.form == candidate.head.form
                short?: length(anaphor.head.form) < 4
        """,
}


def build_document(document_id, *words):
    """Build CoNLL-U with one sentence per word. A word is `form:entity`, or `form` if it is not a gold mention."""
    sentences = (
        f"{form}/{'PROPN' if form.istitle() else 'NOUN'}/0/root/_/{f'Entity=({entity})' if entity else '_'}"
        for form, _, entity in (word.partition(":") for word in words)
    )
    return build_conllu(f"# newdoc id = {document_id}", *sentences)


@pytest.fixture
def run_cli(tmp_path, capsys):
    """A function that runs a command and returns its parsed JSON, or else its exit status and output."""
    (tmp_path / "gold.conllu").write_text(
        build_document("one", "Ada:e1", "Ada:e1", "Bo", "Bo", "Petra:e2", "Petra:e2", "Cy:e3", "Cy:e3")
        + build_document("two", "Karla", "Karla", "Karla", "dog:e4", "dog:e4", "Di:e5", "Di:e5")
    )
    write_pack(tmp_path / "base", None, **RULES)

    def run_command(command, *arguments, pack="base", file=tmp_path / "gold.conllu"):
        status = main([command, str(file), "--pack", pack if pack == "en" else str(tmp_path / pack), *arguments])
        stdout, stderr = capsys.readouterr()
        return json.loads(stdout) if "--json" in arguments else (status, stdout + stderr)

    return run_command


def test_stats_counts_links_mentions_and_errors(run_cli):
    stats = run_cli("stats", "--json")
    assert stats["conll"] == pytest.approx(run_cli("evaluate", "--json")["conll"])
    assert stats["rules"][1] == {
        "rule": "same/form",
        "links": 3,
        "right": 2,
        "wrong": 1,
        "precision": pytest.approx(200 / 3),
        "other_edges": 0,
        "wrong_links": 1,
        "head_precision": pytest.approx(200 / 3),
    }
    assert stats["extraction"] == [{"rule": "extract/names", "extracted": 13, "right": 4, "spurious": 2, "missed": 4}]
    assert stats["pruning"] == [{"rule": "prune/no-cy", "pruned": 2, "missed": 2}]
    blocked_counts = {row["condition"]: (row["blocks_right"], row["blocks_wrong"]) for row in stats["conditions"]}
    assert blocked_counts["same/form/short"] == (1, 2)
    assert blocked_counts["prune/no-cy/named"] == (1, 0)
    assert {error["kind"]: error["cases"][0]["context"] for error in stats["errors"] if "lacks" in error["kind"]} == {
        "wrong link by same/form: it has a mention that gold lacks": "Ada Ada [Bo] [Bo] Petra Petra Cy Cy"
    }
    assert {error["kind"] for error in stats["errors"] if "missed" in error["kind"]} == {
        "missed link: from PROPN to PROPN with the same head",
        "missed link: a mention is pruned by prune/no-cy",
        "missed link: a mention is never extracted (its head is NOUN root)",
    }


@pytest.mark.parametrize(
    ("condition", "files"),
    [
        ("same/form/short", {"tuned__general": "relaxed: [same/form/short]"}),
        ("same/form/form", {"sieves": "same: {rules: {form: {when: {form: remove}}}}"}),
        ("extract/names/name", {"mentions": "extract: {names: {when: {name: remove}}}"}),
    ],
)
def test_ablation_score_matches_pack_without_condition(run_cli, tmp_path, condition, files):
    write_pack(tmp_path / "ablated", "../base", **files)
    (ablation,) = run_cli("stats", "--json", "--conditions", condition)["conditions"]
    assert ablation["score_without"] == pytest.approx(run_cli("evaluate", "--json", pack="ablated")["conll"])
    assert ablation["score_without"] != ablation["score_with"]


@pytest.mark.parametrize("options", [(), ("--singletons",), ("--gold-mentions",), ("--scheme", "full")])
def test_stats_score_matches_evaluate(run_cli, options):
    stats = run_cli("stats", "--json", "--conditions", "none", *options, pack="en", file=HARBOUR)
    assert stats["conll"] == pytest.approx(stats["scores"]["exact"]["conll"])
    for match in ("exact", "head"):
        scores = run_cli("evaluate", "--json", "--match", match, *options, pack="en", file=HARBOUR)
        assert stats["scores"][match] == scores


@pytest.fixture
def run_on_nouns(run_cli, tmp_path):
    """A function that runs a command on sentences, with a pack that links the subtrees of equal nouns."""
    write_pack(
        tmp_path / "nouns",
        None,
        mentions="""
            extract:
              nouns:
                from: words
                when: {noun: word.upos == "NOUN"}
                first: word.leftmost(true)
                last: word.rightmost(true)
            """,
        sieves="same: {rules: {form: {when: {form: anaphor.head.form == candidate.head.form}}}}",
    )

    def run_command(sentences, command, *arguments):
        (tmp_path / "nouns.conllu").write_text(build_conllu("# newdoc id = boats", *sentences))
        return run_cli(command, *arguments, pack="nouns", file=tmp_path / "nouns.conllu")

    return run_command


def build_noun(form, entity):
    return f"{form}/NOUN/0/root/_/Entity=({entity})"


def build_noun_without_clause(form, entity):
    """Build a sentence whose gold mention omits the relative clause."""
    return f"{build_noun(form, entity)} that/PRON/3/nsubj sank/VERB/1/acl"


def get_span_texts(edge_case):
    return edge_case["predicted"]["pieces"][1], edge_case["annotated"]["pieces"][1]


MIXED_ERRORS = [
    *(build_noun_without_clause("boats", "e1"), build_noun("boats", "e1"), build_noun("boats", "e1")),
    *(build_noun_without_clause("rafts", "e2"), build_noun("rafts", "e3")),
    *(build_noun_without_clause("floats", "e2"), build_noun("dinghies", "e3")),
    *("oars/NOUN/0/root", "oars/NOUN/0/root"),
]


def test_stats_separates_wrong_links_from_links_with_other_edges(run_on_nouns):
    stats = run_on_nouns(MIXED_ERRORS, "stats", "--json")
    assert stats["rules"][1] == {
        "rule": "same/form",
        "links": 4,
        "right": 1,
        "wrong": 3,
        "precision": 25,
        "other_edges": 1,
        "wrong_links": 2,
        "head_precision": 50,
    }
    assert {
        error["kind"]: [list(map(get_span_texts, case["edges"])) for case in error["cases"]]
        for error in stats["errors"]
    } == {
        "right link: a mention is given other edges by extract/nouns": [[("boats that sank", "boats")]],
        "wrong link by same/form: it joins two entities": [[("rafts that sank", "rafts")]],
        "wrong link by same/form: it has a mention that gold lacks": [[]],
        "missed link: from NOUN to NOUN with another head": [
            [("rafts that sank", "rafts"), ("floats that sank", "floats")],
            [],
        ],
    }
    # "floats" is not linked, so it is not in the output.
    assert [(group["count"], group["words"]) for group in stats["edges"]] == [(2, {"that sank": 2})]


@pytest.mark.parametrize("options", [(), ("--singletons",)])
def test_stats_head_scores_match_evaluate_with_edge_errors(run_on_nouns, options):
    scores = run_on_nouns(MIXED_ERRORS, "stats", "--json", *options)["scores"]
    assert scores["head"] == run_on_nouns(MIXED_ERRORS, "evaluate", "--json", "--match", "head", *options)
    assert scores["head"]["conll"] > scores["exact"]["conll"]


@pytest.mark.parametrize(
    ("sentence", "expected_groups"),
    [
        ("the/DET/2/det boats/NOUN/0/root/_/Entity=(e1)", [("first", "omits", "det", 0)]),
        (
            "the/DET/2/det boats/NOUN/0/root/_/Entity=(e1) there/ADV/2/advmod",
            [("first", "omits", "det", 0), ("last", "omits", "advmod", 0)],
        ),
        # The clause has more of the differing words than the comma or the adverb.
        (
            "boats/NOUN/0/root/_/Entity=(e1) ,/PUNCT/1/punct that/PRON/4/nsubj sank/VERB/1/acl too/ADV/1/advmod",
            [("last", "omits", "acl", 0)],
        ),
        ("all/DET/3/predet the/DET/3/det boats/NOUN/0/root/_/Entity=(e1)", [("first", "omits", "predet", 0)]),
        (
            "boats/NOUN/0/root/_/Entity=(e1 sunk/VERB/1/acl/_/Entity=e1) today/ADV/2/advmod",
            [("last", "omits", "acl", 1)],
        ),
        ("boats/NOUN/2/nsubj/_/Entity=(e1 sank/VERB/0/root/_/Entity=e1)", []),
        (
            "just/ADV/3/advmod/_/Entity=(e1 boats/NOUN/3/nsubj/_/Entity=e1) sank/VERB/0/root",
            [("first", "adds", None, 0)],
        ),
    ],
)
def test_stats_groups_edge_errors_by_dependent_of_head(run_on_nouns, sentence, expected_groups):
    groups = run_on_nouns([sentence, build_noun("boats", "e1")], "stats", "--json")["edges"]
    assert [
        (group["edge"], group["annotation"], group["relation"], group["partial"]) for group in groups
    ] == expected_groups


def test_stats_sorts_groups_by_count_and_reports_added_words(run_on_nouns, tmp_path):
    write_pack(
        tmp_path / "nouns",
        None,
        mentions='extract: {nouns: {from: words, when: {noun: word.upos == "NOUN"}}}',
    )
    with_clause = "boats/NOUN/0/root/_/Entity=(e1 sunk/VERB/1/acl/_/Entity=e1)"
    sentences = ["the/DET/2/det/_/Entity=(e1 boats/NOUN/0/root/_/Entity=e1)", with_clause, with_clause]
    groups = run_on_nouns(sentences, "stats", "--json", "--examples", "1")["edges"]
    assert [
        (group["count"], group["edge"], group["annotation"], group["relation"], *map(get_span_texts, group["cases"]))
        for group in groups
    ] == [(2, "last", "adds", "acl", ("boats", "boats sunk")), (1, "first", "adds", "det", ("boats", "the boats"))]
    assert [groups[0]["cases"][0][side]["anaphor"] for side in ("predicted", "annotated")] == [[2, 3], [2, 4]]


def test_stats_describes_errors_by_tree_head_if_annotated_head_is_first_word(run_on_nouns):
    sentence = "the/DET/2/det/_/Entity=(e1--1 {}/NOUN/0/root/_/Entity=e1) sunk/VERB/2/acl"
    stats = run_on_nouns(list(map(sentence.format, ("boats", "boats", "rafts"))), "stats", "--json")
    assert [error["kind"] for error in stats["errors"]] == [
        "missed link: from NOUN to NOUN with another head",
        "right link: a mention is given other edges by extract/nouns",
    ]
    assert stats["scores"]["head"]["conll"] == 0


def test_stats_does_not_align_mention_with_exactly_matched_gold_span(run_on_nouns):
    nested = "boats/NOUN/0/root/_/Entity=(e1(e2) sunk/VERB/1/acl/_/Entity=e1)"
    stats = run_on_nouns([nested, nested], "stats", "--json")
    assert stats["edges"] == []
    assert [error["kind"] for error in stats["errors"]] == [
        "missed link: a mention is never extracted (extract/nouns makes another mention of its head)"
    ]


def test_stats_text_has_both_spans_and_head_scores(run_on_nouns):
    status, output = run_on_nouns([build_noun_without_clause("boats", "e1")] * 2, "stats", "--examples", "1")
    rows = list(map(str.split, output.splitlines()))
    assert status == 0 and ["exact", *["0.00"] * 5] in rows and ["head", *["100.00"] * 5] in rows
    assert ["form", "1", "0", "1", "0", "0.0", "100.0"] in rows
    assert output.splitlines()[-4:] == [
        "     2  last edge: the annotation omits acl  'that sank' 2",
        "          boats:",
        "            predicted  [boats that sank] boats that sank",
        "            annotated  [boats] that sank boats that sank",
    ]


def test_stats_omits_head_scores_without_heads_or_trees(run_cli, tmp_path):
    file = tmp_path / "gold.jsonl"
    file.write_text(json.dumps({"sentences": [["Ada", "Ada"]], "clusters": [[[0, 0], [1, 1]]]}))
    write_pack(tmp_path / "forms", None, mentions="extract: {all: {from: words}}", sieves=RULES["sieves"])
    scores = run_cli("stats", "--json", pack="forms", file=file)["scores"]
    assert (scores["exact"]["conll"], scores["head"]) == (100, None)
    assert "head matching needs annotated heads or trees" in run_cli("stats", pack="forms", file=file)[1]


def test_diff_reports_link_changes_and_score_interval(run_cli, tmp_path):
    write_pack(
        tmp_path / "new", "../base", sieves="same: {rules: {form: {when: {short: length(anaphor.head.form) > 2}}}}"
    )
    diff = run_cli("diff", "--json", pack="new")
    assert [(case["document"], case["anaphor"], case["right"], case["rule"]) for case in diff["gained"]["cases"]] == [
        ("one", [5, 6], True, "same/form"),
        ("two", [1, 2], False, "same/form"),
        ("two", [2, 3], False, "same/form"),
    ]
    assert (diff["lost"]["right"], diff["lost"]["wrong"]) == (1, 1)
    before, after = (run_cli("evaluate", "--json", pack=pack)["conll"] for pack in ("base", "new"))
    assert (diff["score"]["before"], diff["score"]["after"]) == pytest.approx((before, after))
    lower, upper = diff["score"]["interval"]
    assert lower < after - before < upper
    status, output = run_cli("diff", "--against", str(tmp_path / "new"), pack="base")
    assert status == 0 and "3 links lost: 1 right, 2 wrong" in output and "[Karla] [Karla] Karla" in output


def test_diff_on_raw_text_reports_links_without_score(run_cli, tmp_path):
    (tmp_path / "text.txt").write_text("😀 Mara lost her keys.", "utf-8")
    write_pack(tmp_path / "new", "en", sieves="pronouns: remove\nfar-pronouns: remove")
    diff = run_cli("diff", "--json", "--without", "classifiers", pack="new", file=tmp_path / "text.txt")
    assert diff["score"] is None and diff["gained"]["links"] == 0
    assert [(case["context"], case["right"]) for case in diff["lost"]["cases"]] == [
        ("😀 [Mara] lost [her] keys.", None)
    ]


def test_bootstrap_interval_matches_theoretical_width():
    """If half of 400 documents go from 0 to 100, the standard error of the mean change is 2.5 points."""
    before, after = np.zeros((400, 3, 4)), np.zeros((400, 3, 4))
    before[..., 1::2] = after[..., 1::2] = after[:200] = 1
    assert bootstrap_confidence_interval(before, after) == pytest.approx((50 - 4.9, 50 + 4.9), abs=0.5)
    assert bootstrap_confidence_interval(before[:1], after[:1]) is None


def test_stats_and_diff_reject_invalid_usage(run_cli, tmp_path):
    (tmp_path / "unannotated.conllu").write_text(build_document("one", "Ada"))
    for (status, output), expected_message in (
        (run_cli("stats", file=tmp_path / "unannotated.conllu"), "needs coreference annotation"),
        (run_cli("stats", "--conditions", "sme"), "did you mean 'same'"),
        (run_cli("diff"), "--against"),
    ):
        assert status == 2 and expected_message in output
