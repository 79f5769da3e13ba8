"""`induce` and `fit`, on a generated head-final corpus whose conventions the ud pack gets wrong."""

import json
import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import corefsieve
from corefsieve.cli import main
from corefsieve.dsl.expressions import BOOLEAN, MENTION_VARIABLE
from corefsieve.errors import SourceLocation
from corefsieve.induction.atoms import Condition, is_writable, negate_text
from corefsieve.induction.miner import StateFactory
from corefsieve.induction.rule_file import format_rules
from corefsieve.induction.rules import InducedRule, RuleBuilder
from corefsieve.induction.templates import Templates
from corefsieve.packs import Pack
from corefsieve.packs.namespace import MENTION_DEPENDENCIES
from corefsieve.packs.nodes import ScalarNode
from corefsieve.pipeline import BatchOptions
from corefsieve.scoring import score
from helpers import STORY, build_conllu, build_tree_document, list_chains, read_files, write_pack

DEFINITE = "Definite=Def|Number=Sing"
OWN_SIEVES = "# My own comment.\nmine:\n  rules:\n    never:\n      when:\n        long: anaphor.length > 99\n"


def build_document(number):
    """A postposition is inside its noun's span, "hava" never refers, and a "-lik" noun repeats a name."""
    generator = random.Random(number)
    noun, name = ("".join(generator.choices("bdgkmnprst", k=7)) for _ in range(2))

    def mark_phrase(entity):
        return f"{noun}/NOUN/3/obl/{DEFINITE}/Entity=({entity} ile/ADP/1/case/_/Entity={entity}) geldi/VERB/0/root"

    weather = f"hava/NOUN/2/nsubj/{DEFINITE} {generator.choice(['soğudu', 'ısındı'])}/VERB/0/root"
    return build_conllu(
        f"# newdoc id = d{number}",
        mark_phrase("e1"),
        weather,
        f"{name.title()}/PROPN/2/nsubj/Number=Sing/Entity=(e2) güldü/VERB/0/root",
        mark_phrase("e1"),
        weather,
        f"{name}lik/NOUN/2/nsubj/{DEFINITE}/Entity=(e2) gitti/VERB/0/root",
    )


def write_documents(path, numbers):
    path.write_text("".join(map(build_document, numbers)), "utf-8")
    return path


def score_pack(pack, path):
    key = list(corefsieve.read(path))
    return score(key, corefsieve.load(pack).pipe(key)).conll


@pytest.fixture(scope="module")
def induced(tmp_path_factory):
    """A directory with train.conllu, test.conllu, and the pack `pack` after one run of `induce`."""
    directory = tmp_path_factory.mktemp("induced")
    write_documents(directory / "train.conllu", range(15))
    write_documents(directory / "test.conllu", range(100, 110))
    write_pack(directory / "pack", sieves=OWN_SIEVES)
    assert main(["induce", str(directory / "train.conllu"), "--pack", str(directory / "pack"), "--jobs", "1"]) == 0
    return directory


@pytest.fixture
def induced_copy(induced, tmp_path):
    return (induced / "pack").copy(tmp_path / "pack")


def test_induced_rules_are_right_on_new_documents(induced):
    assert score_pack("ud", induced / "test.conllu") == 0
    assert score_pack(induced / "pack", induced / "test.conllu") == 100


def test_induced_file_is_readable(induced):
    text = (induced / "pack/induced/rules.yaml").read_text("utf-8")
    tree = yaml.safe_load(text)
    (edge_rule,) = tree["schemes"]["corefud"]["edges"].values()
    assert edge_rule["last"] in (
        "end.next",
        "mention.head.right_edge",
        "dependent_over(mention, end.next(not PUNCT)).right_edge",
    )
    assert edge_rule["examples"][0].endswith(" ile] geldi")
    assert len(edge_rule.get("when", ())) <= 4
    assert "# Fixes 30 links and breaks 0, in 15 documents. Gain: +" in text
    assert (induced / "pack/sieves.yaml").read_text() == OWN_SIEVES


def test_check_runs_induced_examples(run, induced_copy):
    status, output, _ = run("check", "--pack", induced_copy, "--json")
    assert (status, [item for item in json.loads(output)["findings"] if "rules.yaml" in item["file"]]) == (0, [])
    file = induced_copy / "induced/rules.yaml"
    file.write_text(file.read_text("utf-8").replace(" ile] geldi", " ile geldi]"), "utf-8")
    status, output, _ = run("check", "--pack", induced_copy)
    assert (status, "is not the span of any mention" in output) == (1, True)


def test_second_run_replaces_first_run(run, induced, induced_copy):
    before = (induced_copy / "induced/rules.yaml").read_bytes()
    assert run("induce", induced / "train.conllu", "--pack", induced_copy, "--jobs", 2)[0] == 0
    assert [file.name for file in (induced_copy / "induced").glob("*.yaml")] == ["rules.yaml"]
    assert (induced_copy / "induced/rules.yaml").read_bytes() == before


def test_second_run_keeps_edited_file(run, induced, induced_copy):
    file = induced_copy / "induced/rules.yaml"
    file.write_text(edited := file.read_text("utf-8") + "# I checked these.\n", "utf-8")
    status, output, _ = run("induce", induced / "train.conllu", "--pack", induced_copy, "--jobs", 1)
    assert (status, "stays in force as induced/edited-1.yaml" in output) == (0, True)
    assert (induced_copy / "induced/edited-1.yaml").read_text("utf-8") == edited
    assert score_pack(induced_copy, induced / "test.conllu") == 100
    assert run("check", "--pack", induced_copy)[0] == 0


def test_dry_run_reports_links_and_writes_nothing(run, induced, tmp_path):
    pack = write_pack(tmp_path / "pack")
    before = read_files(pack)
    status, output, _ = run("induce", induced / "train.conllu", "--pack", pack, "--dry-run", "--json", "--jobs", 1)
    result = json.loads(output)
    assert (status, read_files(pack), result["before"], result["after"]) == (0, before, 0, 100)
    edge_rule = next(rule for rule in result["rules"] if rule["kind"] == "edge")
    assert edge_rule["breaks"] == []
    assert any(link["anaphor"].endswith(" ile") for link in edge_rule["fixes"])


def test_no_examples_copies_no_sentence(run, induced, tmp_path):
    pack = write_pack(tmp_path / "pack")
    assert run("induce", induced / "train.conllu", "--pack", pack, "--no-examples", "--jobs", 1)[0] == 0
    assert [file.name for file in (pack / "induced").iterdir()] == ["rules.yaml"]
    assert "Example" not in (text := (pack / "induced/rules.yaml").read_text("utf-8"))
    assert "examples" not in text


def test_nothing_is_written_for_pack_without_errors(run, tmp_path):
    resolver = corefsieve.load("ud")
    documents = [resolver(document) for document in corefsieve.read(write_documents(Path("in.conllu"), range(6)))]
    Path("own.conllu").write_text("".join(corefsieve.write(documents, "conllu")), "utf-8")
    status, output, _ = run("induce", "own.conllu", "--pack", write_pack(tmp_path / "pack"), "--jobs", 1)
    assert (status, "No rule gains" in output, (tmp_path / "pack/induced").exists()) == (0, True, False)


def test_fit_reports_each_step(run, induced, tmp_path, caplog):
    pack = write_pack(tmp_path / "pack")
    status, output, _ = run("fit", induced / "train.conllu", "--pack", pack, "--trials", 8, "--json", "--jobs", 1)
    result = json.loads(output)
    steps = {step["name"]: step["kept"] for step in result["steps"]}
    assert (status, result["after"], steps["induced rules"], steps["classifier pronouns"]) == (0, 100, True, False)
    assert {"induced/rules.yaml", "learned/tables.npz", "learned/confidence.yaml"} <= set(result["files"])
    assert "doesn't run" not in caplog.text
    assert score_pack(pack, induced / "test.conllu") == 100


@pytest.mark.parametrize("name", ["zh", "ar", "en-bio"])
def test_templates_apply_to_pack_that_removes_attributes(induced, name):
    pack = Pack(name).copy_without_classifiers()
    documents = list(corefsieve.read(induced / "test.conllu"))
    factory = StateFactory(pack, pack.default_settings, documents, BatchOptions(pack.default_scheme))
    assert "stem" in factory.build_pack([]).get_rules("general").sections.get_mapping("words")


def test_induce_refuses_shipped_pack(run, induced):
    status, _, errors = run("induce", induced / "train.conllu", "--pack", "ud")
    assert (status, "shipped pack" in errors) == (2, True)


def test_check_rejects_unknown_template_key(run, tmp_path):
    status, output, _ = run("check", "--pack", write_pack(tmp_path / "pack", induction="atoms:\n  mentoin: {a: true}"))
    assert (status, "induction.yaml:2" in output, "did you mean 'mention'" in output) == (1, True, True)


def test_optional_rule_is_switched_off_by_tuned_file(load_pack):
    mentions = "prune:\n  names:\n    optional: true\n    when: {name: mention.is_name}"
    expected = list_chains(corefsieve.load("ud")(build_tree_document(*STORY)))
    assert list_chains(load_pack(mentions=mentions)(build_tree_document(*STORY))) != expected
    assert (
        list_chains(load_pack(mentions=mentions, tuned__general="relaxed: [prune/names]")(build_tree_document(*STORY)))
        == expected
    )


def test_edge_rules_apply_in_sequence(load_pack):
    schemes = "corefud:\n  edges:\n    one: {last: end.next}\n    two: {when: {verb: end is VERB}, last: end.next}"
    document = build_tree_document(
        "Ada/PROPN/2/nsubj sang/VERB/0/root well/ADV/2/advmod", "Ada/PROPN/0/root !/PUNCT/1/punct !/PUNCT/1/punct"
    )
    assert list_chains(load_pack(schemes=schemes)(document)) == [["Ada sang well", "Ada !"]]


@pytest.mark.parametrize(
    "text",
    [
        "mention.is_name",
        "not mention.is_name",
        "mention.is_name or mention.is_pronoun",
        "not mention.is_name and mention.length > 1",
        "mention.length <= 1",
        "mention.head.next(PUNCT) <= mention.last",
        "mention.head has child(det or amod)",
        'mention.head.lower in ["she", " or "]',
        "mention.number agrees with Plur",
    ],
)
def test_negated_text_is_complement(text):
    pipeline = corefsieve.load("ud").pipeline
    (batch,) = pipeline.create_batches([build_tree_document(*STORY)])
    namespace, evaluator = batch.program.rules.namespace, batch.evaluator
    original, negated = (
        evaluator.evaluate_array(
            namespace.compile_expression(
                ScalarNode(SourceLocation(""), variant), [MENTION_VARIABLE], MENTION_DEPENDENCIES, BOOLEAN
            ),
            evaluator.get_full_frame(MENTION_VARIABLE),
        )
        for variant in (text, negate_text(text))
    )
    assert np.array_equal(original, ~negated)


@given(
    st.lists(st.text("a'\"#:[]{}&*!|>%@`\\, -é", min_size=1).filter(is_writable), min_size=1, max_size=6, unique=True)
)
def test_corpus_words_stay_text_in_rule_file(values):
    builder, condition = RuleBuilder([]), Condition("form", "mention.head.form", tuple(values))
    name = builder.name_rule([condition])
    when, word_lists = builder.format_conditions(name, [condition])
    rule = InducedRule(
        "prune", ("mentions", "prune"), name, {"when": when}, word_lists=word_lists, example="a\u2028b: 1"
    )
    tree = yaml.load(format_rules([rule], build_templates()), yaml.BaseLoader)
    assert tree == {"format": "1", "mentions": {"prune": {name: {"when": when}}}} | (
        {"lexicons": word_lists} if word_lists else {}
    )


@cache
def build_templates():
    return Templates(Pack("ud"))
