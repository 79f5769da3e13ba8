"""Run the steps of docs/tutorial.md in order."""

import re
import shlex
import shutil
from pathlib import Path

from corefsieve.cli import inspecting, main

ROOT = Path(__file__).parent.parent


def test_tutorial_commands_print_documented_output(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    sessions, statuses, output = [], [], ""
    monkeypatch.setattr(inspecting, "run_server", lambda session, *_, **__: sessions.append(session))
    for language, block in re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8")):
        lines = block.splitlines(keepends=True)
        if language == "sh":
            statuses += [main(shlex.split(command)[1:]) for command in lines]
            output = capsys.readouterr().out
        elif block.startswith("# "):
            Path(lines[0][2:].strip()).write_text(block, "utf-8")
        elif language == "diff":
            old_text, new_text = (
                "".join(line[1:] for line in lines if line[0] != excluded_prefix) for excluded_prefix in "+-"
            )
            text = Path("sea/sieves.yaml").read_text("utf-8")
            assert old_text in text
            Path("sea/sieves.yaml").write_text(text.replace(old_text, new_text), "utf-8")
        else:
            assert [line for line in lines if line not in output] == [], output
    assert statuses == [0, 0, 0, 1, 0, 0, 0, 0, 0, 0]
    assert sessions[0].run.score > 95
