"""Tests of `corefsieve check`."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefsieve import PackError
from corefsieve.analysis.checking import check_pack, try_load_pack
from corefsieve.cli import main
from corefsieve.packs import Pack, list_shipped_packs
from corefsieve.packs.nodes import use_unsaved_texts
from helpers import STORY, build_conllu, write_pack

SAME_FORM = {"same": "anaphor.head.form == candidate.head.form"}
PASSING_EXAMPLE = "[Ada]1 met [Bea]2. She smiled. [Bea]2 left."


def write_single_rule_pack(directory, conditions, *examples, **files):
    """Write a pack with one sieve rule and a stored parse of STORY."""
    rule = {"when": conditions, "examples": list(examples)}
    sieves = json.dumps({"only": {"search": {"sentences": 3}, "rules": {"rule": rule}}}, indent=1)
    mentions = 'extract:\n  nouns:\n    from: words\n    when: {noun: \'word.upos in ["PROPN", "PRON"]\'}'
    write_pack(directory, None, **{"sieves": sieves, "mentions": mentions} | files)
    (directory / "examples.conllu").write_text(build_conllu("# newdoc id = story", *STORY))
    return directory


def get_messages(directory):
    """Return the level and message of each finding."""
    return [(finding.level, finding.message) for finding in check_pack(str(directory)).findings]


def build_condition(length, variable="mention"):
    """Build a condition of exactly `length` characters that holds for every word of STORY."""
    prefix = f'{variable}.head.form != "'
    return prefix.ljust(length - 1, "x") + '"'


def find_long_expressions(directory):
    """Return the relative path and line of each long-expression warning, for a pack that must load."""
    report = check_pack(str(directory))
    assert report.example_count is not None, report.findings
    return [
        (finding.location.file.removeprefix(f"{directory}/"), finding.location.line)
        for finding in report.findings
        if "split it into" in finding.message
    ]


@pytest.mark.parametrize("name", list_shipped_packs())
def test_check_passes_for_shipped_pack_without_parser(name):
    report = check_pack(name, parser="/no/such/parser")
    assert [str(finding) for finding in report.findings] == []


def test_check_passes_for_correct_example(tmp_path, capsys):
    pack = write_single_rule_pack(tmp_path, SAME_FORM, PASSING_EXAMPLE)
    assert main(["check", "--strict", "--pack", str(pack)]) == 0
    assert capsys.readouterr().out.endswith("1 example, 0 errors, 0 warnings\n")


def test_check_reports_missing_and_unexpected_links_with_line_numbers(tmp_path, capsys):
    examples = ("[Ada]1 met [Bea]2. [She]1 smiled. [Bea]3 left.", "[Ada]1 [met]1 Bea. She smiled. Bea left.")
    assert main(["check", "--json", "--pack", str(write_single_rule_pack(tmp_path, SAME_FORM, *examples))]) == 1
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert [(finding["line"], finding["message"]) for finding in findings] == [
        (12, "only/rule: missing link between [Ada]1 and [She]1"),
        (12, "only/rule: unwanted link between [Bea]2 and [Bea]3"),
        (13, "only/rule: missing link between [Ada]1 and [met]1: 'met' is not a mention"),
    ]
    assert examples[0] in findings[0]["text"]


@pytest.mark.parametrize(
    ("example", "expected_message"),
    [
        ("[Ada]1 met [Bea", "never closed"),
        ("Ada]1 met", "closes no words"),
        ("[Ada]1 met Bea.", "mark two mentions"),
        ("[Ad]1a met [Bea]2. She smiled. Bea left.", "inside a word"),
        ("[Cy]1 met [Cy]1.", "no stored parse, and can't be parsed"),
    ],
)
def test_check_rejects_invalid_example(tmp_path, example, expected_message):
    ((level, message),) = get_messages(write_single_rule_pack(tmp_path, SAME_FORM, example))
    assert level == "error" and expected_message in message


def test_check_rejects_examples_that_are_not_a_list(tmp_path):
    pack = write_pack(tmp_path, sieves='pronouns: {rules: {agreeing: {examples: "[a]1 [b]1"}}}')
    assert get_messages(pack) == [("error", "expected a list, such as [a, b]")]


def test_example_markup_sets_speakers(tmp_path):
    conditions = {"is-addressee": "anaphor.head.speaker == candidate.head.addressee"}
    example = "{A > B} Ada met [Bea]1. {B} [She]1 smiled. {C} [Bea]2 left."
    assert get_messages(write_single_rule_pack(tmp_path, conditions, example)) == []


@pytest.mark.parametrize(
    ("conditions", "reason"),
    [
        ({"a": 'anaphor.head.upos == "PRON"', "b": 'anaphor.head.upos == "NOUN"'}, "both PRON and NOUN"),
        ({"a": "anaphor.is_first", "b": "not anaphor.is_first"}, "and its opposite"),
        ({"a": "anaphor.length > 1 and not anaphor.length > 1"}, "and its opposite"),
        ({"a": 'anaphor.source == "noun"'}, "did you mean 'nouns'"),
        ({"a": 'anaphor.head.lower == "She"'}, "write 'she'"),
        ({"a": "false"}, "always false"),
    ],
)
def test_check_warns_of_unreachable_rule(tmp_path, conditions, reason):
    pack = write_single_rule_pack(tmp_path, conditions)
    unreachable, no_examples = (message for level, message in get_messages(pack) if level == "warning")
    assert "can never fire" in unreachable and reason in unreachable and "no examples" in no_examples


def test_check_warns_of_unused_lexicon_empty_lexicon_and_untriggered_rule(tmp_path):
    pack = write_single_rule_pack(
        tmp_path,
        {"listed": "anaphor.head.form in @empty"},
        PASSING_EXAMPLE.replace("]2 left", "]3 left"),
        lexicons__unused="x",
        lexicons__empty="",
    )
    unused, empty, untriggered = (message for _, message in get_messages(pack))
    assert "@unused" in unused and "is empty" in empty and "acts in none of its examples" in untriggered


def test_check_warns_of_long_expression_with_location_and_hint(tmp_path, capsys):
    conditions = SAME_FORM | {"long": build_condition(201, "anaphor")}
    pack = write_single_rule_pack(tmp_path, conditions, PASSING_EXAMPLE)
    assert main(["check", "--pack", str(pack)]) == 0
    assert capsys.readouterr().out.splitlines()[0] == (
        f"{pack / 'sieves.yaml'}:10:14: warning: this expression has 201 characters, over the limit of 200; "
        "split it into named cases or predicates"
    )
    assert main(["check", "--strict", "--pack", str(pack)]) == 1


@pytest.mark.parametrize(("length", "expected"), [(200, []), (201, [("attributes.yaml", 2)])])
def test_expression_length_is_measured_after_whitespace_normalization(tmp_path, length, expected):
    expression = build_condition(length).replace(" != ", "     !=\n\n        ")
    pack = write_pack(tmp_path, attributes=f"mentions:\n  long: |\n    {expression}\n")
    assert find_long_expressions(pack) == expected


@pytest.mark.parametrize(
    ("file", "template"),
    [
        ("attributes", "mentions: {long: {first-case: EXPRESSION}}"),
        ("attributes", "predicates: {long(mention): EXPRESSION}"),
        ("attributes", "mentions: {description: EXPRESSION}"),
        ("mentions", "prune: {long: {when: {examples: EXPRESSION}}}"),
        ("features", "unused: {long: EXPRESSION}"),
        ("genres/news", "attributes: {mentions: {long: EXPRESSION}}"),
        ("knowledge", "given: {whole-name: EXPRESSION}"),
    ],
)
def test_long_expression_is_reported_once_in_any_rule_file(tmp_path, file, template):
    files = {
        "pack": "format: 1\nextends: ud\ngenres: {news: [], fiction: []}",
        "genres/fiction": "attributes: {mentions: {short: mention.length < 2}}",
        file: template.replace("EXPRESSION", build_condition(201)),
    }
    assert find_long_expressions(write_pack(tmp_path, **files)) == [(f"{file}.yaml", 1)]


def test_long_prose_is_not_reported(tmp_path):
    prose = "Long prose. " * 20
    pack = write_pack(
        tmp_path,
        pack=f"format: 1\nextends: ud\ndescription: {prose}\ninput-advice: {prose}",
        sieves=f"pronouns: {{rules: {{agreeing: {{examples: ['[Ada]1 lost [her]1 hat. {prose}']}}}}}}",
        mentions=f"prune: {{ada: {{when: {{a: mention.length > 9}}, examples: {prose}}}}}",
    )
    assert find_long_expressions(pack) == []


def test_long_regular_expression_is_not_reported(tmp_path):
    pack = write_pack(tmp_path, "zh", segmenter=f"segmenter: {{whole: {'x' * 201}}}")
    assert find_long_expressions(pack) == []


def test_long_expression_is_reported_in_edited_copy_but_not_in_inherited_file(tmp_path):
    base = write_pack(tmp_path / "base", attributes=f"mentions:\n  long: {build_condition(201)}")
    derived = write_pack(tmp_path / "derived", "../base")
    assert find_long_expressions(derived) == []
    (derived / "edited/base").mkdir(parents=True)
    (derived / "edited/base/attributes.yaml").write_text((base / "attributes.yaml").read_text())
    assert find_long_expressions(derived) == [("edited/base/attributes.yaml", 2)]


def test_check_stores_parses_once_and_keeps_manual_parses(tmp_path, capsys):
    sieves_template = "pronouns:\n  rules:\n    agreeing:\n      examples: ['[{}]1 lost [her]1 hat.']"
    pack = write_pack(tmp_path, "en", sieves=sieves_template.format("Nina Holt"))
    parses_file, manual_parse = pack / "examples.conllu", build_conllu("# newdoc id = manual", *STORY)
    parses_file.write_text(manual_parse)
    assert [level for level, _ in get_messages(pack)] == ["warning"]
    assert main(["check", "--strict", "--require", "--pack", str(pack)]) == 0
    assert "NE=I-PERSON" in parses_file.read_text() and "Entity=(e1" in (pack / "required.conllu").read_text()
    assert main(["check", "--strict", "--parse", "--parser", "/no/such/parser", "--pack", str(pack)]) == 0
    write_pack(tmp_path, "en", sieves=sieves_template.format("Mara"))
    assert main(["check", "--strict", "--reparse", "--pack", str(pack)]) == 0
    stored_text = parses_file.read_text()
    assert "Holt" not in stored_text and "Mara" in stored_text and stored_text.endswith(manual_parse)
    assert main(["check", "--parse", "--pack", "en"]) == 2
    assert "is a shipped pack" in capsys.readouterr().err


def test_check_reports_every_error_exactly_once(tmp_path, capsys):
    files = {
        "attributes": "mentions:\n  big: mention.lenght > 3\n  small: not mention.big",
        "mentions": "extrct:\n  mine:\n    from: wrds\n    when: {a: word is NUON}",
        "speakers": "words:\n\tloud: true",
        "constraints": "apart:\n  when: {a: anaphor.is_name}",
        "sieves": """
            mine:
              serch: {sentences: few}
              despite: [apart]
              rules:
                one:
                  when:
                    a: anaphor.small and candidate.head.loud
                    b?: anaphor.number == Sng
                    c: candidate.heads in @pets
            pronuns: remove
            """,
        "tuned__general": "relaxed: [mine/one/b, mine/one/d]\nthresholds: {tc: 0.1}",
    }
    assert main(["check", "--pack", str(write_pack(tmp_path, **files))]) == 1
    output = capsys.readouterr().out.replace(f"{tmp_path}/", "")
    assert re.findall(r"(?m)^(\S+?:\d+)\S* error", output) == [
        "attributes.yaml:2",
        "constraints.yaml:1",
        *(f"mentions.yaml:{line}" for line in (1, 3, 4)),
        *(f"sieves.yaml:{line}" for line in (2, 2, 8, 9, 10)),
        "speakers.yaml:2",
        *(f"tuned/general.yaml:{line}" for line in (1, 2)),
    ]
    assert "did you mean 'length'?\n    big: mention.lenght > 3\n                 ^\n" in output


@settings(max_examples=15)
@given(st.randoms(use_true_random=False))
def test_check_rejects_corrupted_pack_if_and_only_if_loading_does(rng):
    directory, corrupted_texts = list_shipped_packs()["ud"], {}
    for file in rng.choices(sorted(directory.glob("*.yaml")), k=3):
        lines = file.read_text("utf-8").split("\n")
        index = rng.randrange(len(lines))
        line = lines[index]
        key = line.partition(":")[0]
        lines[index] = rng.choice(["", line[1:], line[:-2], f"{key}: x", f"{key}: [x]", f"{key}x:", f"{key}:"])
        corrupted_texts[file] = "\n".join(lines)
    with use_unsaved_texts(corrupted_texts):
        pack, findings = try_load_pack("ud")
        try:
            Pack("ud").get_user_annotation_rules("general")
        except PackError as error:
            assert pack is None
            assert (error.location, error.message) in [(finding.location, finding.message) for finding in findings]
        else:
            assert pack


def test_check_runs_examples_of_mention_rules_and_constraints(tmp_path):
    mentions = """
        extract:
          names: {from: words, when: {a: word.upos == "PROPN"}, examples: ["[Ada] [met] Bea. She smiled. Bea left."]}
        prune:
          ada: {when: {a: mention.head.form == "Ada"}, examples: ["[Ada] met [Bea]. She smiled. Bea left."]}
        """
    example = "Ada met [Bea]1. She smiled. [Bea]2 left."
    constraints = json.dumps({"apart": {"search": {"sentences": 1}, "when": SAME_FORM, "examples": [example]}})
    pack = write_single_rule_pack(tmp_path, SAME_FORM, mentions=mentions, constraints=constraints)
    assert [message for level, message in get_messages(pack) if level == "error"] == [
        "constraints/apart: unwanted link between [Bea]1 and [Bea]2",
        "extract/names: [met] is not extracted",
        "prune/ada: [Bea] is not pruned",
    ]


def test_edited_copy_overrides_inherited_file(tmp_path):
    base = write_single_rule_pack(tmp_path / "base", SAME_FORM, PASSING_EXAMPLE)
    derived = write_pack(tmp_path / "derived", "../base")
    (derived / "edited/base").mkdir(parents=True)
    (derived / "edited/base/sieves.yaml").write_text((base / "sieves.yaml").read_text().replace("==", "!="))
    (derived / "edited/base/seives.yaml").write_text("")
    unused_copy, *failures = check_pack(str(derived)).findings
    assert "never read" in unused_copy.message and get_messages(base) == []
    assert {failure.location.file for failure in failures} == {str(derived / "edited/base/sieves.yaml")}
