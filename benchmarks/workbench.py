"""Measure the latency of the studio's actions, in CPU time to reduce the effect of other load on the machine."""

import json
import tempfile
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import corefsieve
from benchmarks.corpora import Corpora
from benchmarks.ontogum import read_ontogum
from benchmarks.report import Report
from benchmarks.timing import measure_cpu_seconds
from corefsieve.analysis import ablation, report
from corefsieve.packs import Pack
from corefsieve.studio import api
from corefsieve.studio.rendering import render_mentions
from corefsieve.studio.session import Session

_SESSION_OPTIONS = {"without": [], "singletons": False, "parser": None}
_SIEVE_TEMPLATE = """
bench:
  search: {{sentences: {}}}
  rules:
    same-head:
      when:
        same-head: anaphor.head.lemma == candidate.head.lemma and anaphor.is_common
"""


def _measure_seconds(action: Callable[[], object], run_count: int = 5) -> float:
    return median(measure_cpu_seconds(action) for _ in range(run_count))


def _measure_actions(session: Session, with_statistics: bool) -> Report:
    """Time each action as the page performs it: apply the change, then serialize the new state."""
    file = next(file for file in session.files.list_files() if file.id.endswith("/en/sieves.yaml"))
    text, counter = session.files.read_file(file)[0].partition("\nbench:")[0], count(1)

    def serialize_state() -> None:
        json.dumps(api.get_state(session, 0))

    def save_edit() -> None:
        api.save_file(
            session, file.id, text + _SIEVE_TEMPLATE.format(next(counter)), session.files.compute_version(file)
        )
        assert not session.diagnostics
        serialize_state()

    def toggle_flag() -> None:
        api.apply_overrides(
            session, relaxed={session.run.batches[0].trace.program.flags[next(counter)]: True}, thresholds={}
        )
        serialize_state()

    serialize_state()
    spans = [(start, end) for start, end, *_ in render_mentions(session.run, 0)[0][-40:]]
    latencies: Report = {
        "save an edit": _measure_seconds(save_edit),
        "toggle a flag": _measure_seconds(toggle_flag),
        "explain a pair": _measure_seconds(lambda: api.explain_spans(session, 0, [spans.pop(), spans.pop(0)])),
    }
    api.apply_overrides(session, relaxed={}, thresholds={})
    if with_statistics:
        for selection in ("none", "flagged") if session.uses_classifiers else ("none", "flagged", "all"):
            conditions = ablation.select_conditions(session.run, Pack("en"), selection)
            latencies[f"stats with {len(conditions)} conditions"] = _measure_seconds(
                partial(report.compute_statistics, session.run, conditions, 3), run_count=1
            )
    return latencies


def measure_studio_latency(corpora: Corpora, options: Namespace) -> Report:
    """Measure the latency of the studio's actions, on OntoGUM and on a novel."""
    figures: Report = {}
    documents = read_ontogum(corpora, options.part)
    novel = min((corpora["litbank"] / "original").iterdir(), key=lambda file: file.stat().st_size)
    with tempfile.TemporaryDirectory() as directory:
        session = Session("en", _SESSION_OPTIONS, Path(directory, "pack"))
        session.open_documents(documents)
        figures["OntoGUM"] = _measure_actions(session, with_statistics=True)
        if session.has_classifiers:
            session.set_classifiers_enabled(True)
            figures["OntoGUM, with classifiers"] = _measure_actions(session, with_statistics=True)
        session = Session("en", _SESSION_OPTIONS, Path(directory, "other"))
        open_seconds = _measure_seconds(lambda: session.open_documents(list(corefsieve.read(novel))), run_count=1)
        name = f"a novel of {len(session.run.prepared_documents[0].words):,} words"
        figures[name] = {"parse and resolve": open_seconds, **_measure_actions(session, with_statistics=False)}
    return figures
