"""The command line."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import STORY, build_conllu

ROOT = Path(__file__).parent.parent


def run_subprocess(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "corefsieve", *arguments], capture_output=True, text=True, **options)


def test_readme_matches_example_output(run):
    status, output, _ = run("resolve", ROOT / "examples" / "story.txt")
    chains = output[output.index("\n1. ") :]
    assert status == 0
    assert chains.startswith("\n1. ") and chains in (ROOT / "README.md").read_text("utf-8")


def test_resolve_writes_json_for_text_argument(run):
    _, output, _ = run("resolve", "--text", "Mara Quist lost her keys.", "--to", "json", "--genre", "news")
    entities = json.loads(output)["entities"]
    assert entities[0]["mentions"][0].pop("confidence") is None
    del entities[0]["mentions"][1]["confidence"]
    assert entities == [
        {
            "name": "Mara Quist",
            "mentions": [
                {"start": 0, "end": 10, "token_start": 0, "token_end": 2, "text": "Mara Quist", "rule": None},
                {
                    "start": 16,
                    "end": 19,
                    "token_start": 3,
                    "token_end": 4,
                    "text": "her",
                    "rule": "ranked-pronouns/nearby",
                },
            ],
        }
    ]


def test_stdin_format_is_detected_from_content():
    result = run_subprocess("resolve", "-", "--to", "json", input=build_conllu(*STORY))
    assert [entity["name"] for entity in json.loads(result.stdout)["entities"]] == ["Ada", "Bea"]


def test_directory_is_read_in_name_order(run):
    Path("in/sub").mkdir(parents=True)
    for name in ("b.conllu", "a.conllu", "sub/c.conllu", "notes.rst", "._a.conllu"):
        Path("in", name).write_text(build_conllu(*STORY))
    assert [json.loads(line)["id"] for line in run("resolve", "in", "--to", "json")[1].splitlines()] == ["a", "b", "c"]


def test_evaluate_equals_resolve_then_score(run):
    assert run("resolve", "story.conllu", "-o", "key.conllu")[0] == 0
    run("resolve", "key.conllu", "--without", "pronouns,far-pronouns", "-o", "response.conllu")
    scores = json.loads(run("score", "key.conllu", "response.conllu", "--json")[1])
    assert list(scores) == ["muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions", "conll"]
    assert scores["muc"] == {"recall": 50, "precision": 100, "f1": pytest.approx(200 / 3)}
    assert json.loads(run("evaluate", "key.conllu", "--without", "pronouns,far-pronouns", "--json")[1]) == scores
    assert run("evaluate", "key.conllu")[1].split()[-2:] == ["conll", "100.00"]


def test_new_pack_runs_with_and_without_commented_examples(run):
    assert run("init", "mine")[0] == run("init", "packs/yours", "--extends", "mine")[0] == 0
    assert run("resolve", "story.conllu", "--pack", "packs/yours") == run("resolve", "story.conllu")
    for file in ("attributes.yaml", "mentions.yaml", "sieves.yaml"):
        example = Path("mine", file).read_text().rpartition("#\n")[2]
        Path("mine", file).write_text(example.replace("# ", ""))
    assert run("resolve", "story.conllu", "--pack", "mine", "--without", "same-last-word")[0] == 0


def test_packs_lists_shipped_packs(run):
    pack_names = [line.partition(":")[0] for line in run("packs")[1].splitlines() if line[0] != " "]
    assert pack_names == sorted(pack_names) and {"ar", "en", "ud", "zh"} <= set(pack_names)


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("resolve absent.txt", "absent.txt: cannot read it"),
        ("resolve latin.txt", "latin.txt:2: this is not UTF-8 text; save it as UTF-8 or name its encoding with --enc"),
        ("resolve bad.conllu", "bad.conllu:1: a CoNLL-U line has 10 columns"),
        ("resolve story.conllu --genre nwes", "did you mean 'news'?"),
        ("resolve story.conllu --scheme ful", "did you mean 'full'?"),
        ("resolve story.conllu --without pronoun", "did you mean 'pronouns'?"),
        ("resolve story.conllu --pack .", "no pack.yaml"),
        ("resolve story.conllu -o story.conllu", "also an input"),
        ("resolve story.conllu -o absent/out.json", "no directory absent"),
        ("resolve --text Hello --pack ud", "--parser"),
        ("resolve --text Hello --gold-mentions", "need annotated input"),
        ("resolve --text Hello --parser ./nowhere", "nor a model's directory"),
        ("resolve --text 王建国昨天到了上海。", "not in the script of the pack 'en' (language en); use --pack"),
        ("evaluate story.conllu", "no coreference annotation"),
        ("score latin.txt story.conllu --encoding latin-1", "latin.txt: this has no CoNLL-U or CoNLL-2012"),
        ("init .", "exists already"),
        ("download --pack ud", "has no parser"),
    ],
)
def test_bad_usage_or_input_exits_with_status_2(run, arguments, expected_message):
    Path("latin.txt").write_bytes("One\nCafé".encode("latin-1"))
    Path("bad.conllu").write_text("1 word\n")
    status, output, errors = run(*arguments.split())
    assert (status, output) == (2, "")
    assert expected_message in errors


def test_download_reports_hint_when_offline(tmp_path):
    # Simulate a network outage with a proxy on a bound port that refuses connections.
    with socket.socket() as closed_socket:
        closed_socket.bind(("127.0.0.1", 0))
        environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        environment |= {
            "HTTPS_PROXY": f"http://127.0.0.1:{closed_socket.getsockname()[1]}",
            "COREFSIEVE_CACHE": str(tmp_path),
        }
        result = run_subprocess("download", "--parser", "xx_ent_wiki_sm", env=environment)
    assert result.returncode == 2
    assert "Fetching the parser" in result.stderr and "when online" in result.stderr
    assert list((tmp_path / "models").iterdir()) == []
