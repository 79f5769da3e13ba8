"""Control characters and encodings on the standard streams."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import STORY, build_conllu

TITLE_CODE = "\x1b]0;x\x07\x9b2J"
ESCAPED_TITLE_CODE = r"\u001b]0;x\u0007\u009b2J"


def run_in_terminal(*arguments):
    """Return all that the command writes to a pseudo-terminal, which must fit in its buffer."""
    controller, terminal = pty.openpty()
    with open(controller, "rb", 0) as reader, open(terminal, "wb", 0) as writer:  # noqa: PTH123
        subprocess.run([sys.executable, "-m", "corefsieve", *arguments], stdout=writer, stderr=writer)
        return reader.read(4096).decode()


@pytest.mark.parametrize(
    "arguments",
    [
        ("score", "odd.conllu", "story2.conllu"),
        ("resolve", f"{TITLE_CODE}.txt", "--pack", "ud"),
        ("resolve", f"--{TITLE_CODE}"),
        ("resolve", "directory", "--pack", "ud", "--to", "json"),
        ("resolve", "odd.conllu", "--pack", "ud", "--to", "conll"),
        ("resolve", "odd.conllu", "--pack", "ud", "--to", "conll", "-o", "/dev/stdout"),
        ("init", TITLE_CODE),
    ],
    ids=["id", "file-name", "usage", "log-line", "result", "device", "message"],
)
def test_control_characters_reach_terminal_as_text(run, arguments):
    Path("odd.conllu").write_text(build_conllu(f"# newdoc id = {TITLE_CODE}", *STORY))
    Path("story2.conllu").write_text(build_conllu("# newdoc id = other", *STORY))
    Path("directory").mkdir()
    Path("story.conllu").copy_into("directory")
    Path(f"directory/a.{TITLE_CODE}").touch()
    output = run_in_terminal(*arguments)
    assert ESCAPED_TITLE_CODE.lower() in output.lower() and not set(output) & set("\x1b\x07\x9b")


def test_help_has_no_escaped_colour_codes():
    assert run_in_terminal("score", "--help").startswith("usage: corefsieve score")


def test_json_report_is_utf8_and_keeps_its_value(run):
    name = "张\x9b三"
    Path("odd.conllu").write_text(build_conllu(*STORY).replace("Bea", name))
    command = [sys.executable, "-m", "corefsieve", "explain", "odd.conllu", "--pack", "ud", "--anaphor", f"{name}#2"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    output = subprocess.run([*command, "--json"], capture_output=True, env=environment, check=True).stdout.decode()
    assert r"张\u009b三" in output and name in json.loads(output)["reason"]
