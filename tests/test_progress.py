"""Progress bars."""

from pathlib import Path

from corefsieve.utils import progress
from corefsieve.utils.progress import create_progress_bar, hide_progress


def is_new_bar_disabled():
    with create_progress_bar("resolving", 3, "document") as bar:
        return bar.disable


def test_hide_progress_disables_bars_until_outermost_context_exits():
    with hide_progress():
        with hide_progress():
            assert is_new_bar_disabled()
        assert is_new_bar_disabled()
    assert not is_new_bar_disabled()


def test_error_in_log_does_not_continue_progress_line(run, monkeypatch):
    monkeypatch.setattr(progress, "LOG_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(progress, "MIN_DELAY_SECONDS", 0)
    Path("bad.conllu").write_text("1 word\n")
    lines = run("resolve", "story.conllu", "bad.conllu", "--pack", "ud")[2].splitlines()
    assert any(line.startswith("corefsieve: bad.conllu:1: ") for line in lines)
