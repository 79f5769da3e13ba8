"""The sections of the speed benchmark."""

import sys
from argparse import Namespace

from benchmarks.corpora import Corpora
from benchmarks.report import Report
from benchmarks.speed import inputs, matrix, targets
from benchmarks.speed.processes import measure_command

SECTIONS = {
    "headlines": targets.measure_headlines,
    "peers": targets.compare_with_peers,
    "packs": matrix.measure_packs,
    "features": matrix.measure_features,
    "long": targets.measure_long_documents,
    "workers": targets.measure_workers,
}


def measure_speed(corpora: Corpora, options: Namespace) -> Report:
    """Time every pack, feature and interface, and xrenner and udapi. --only selects sections."""
    # Warm the JIT cache: compilation happens once per installation, and must not be measured.
    measure_command("resolve", inputs.prepare_sized_inputs(corpora, "en") / "corpus.conllu")
    report: Report = {}
    for name in options.only or SECTIONS:
        print(f"Measuring: {name}", file=sys.stderr)
        report[name] = SECTIONS[name](corpora)
    return report
