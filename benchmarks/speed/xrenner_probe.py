"""python xrenner_probe.py DIRECTORY: print the seconds that xrenner takes to resolve the CoNLL-U files in DIRECTORY.

xrenner does not run on Python 3.15. This script runs in xrenner's own environment, so it must be valid Python 3.11 and
must import nothing from this repository.
"""

import re
import sys
import time
from pathlib import Path

from xrenner import Xrenner

_UNSUPPORTED_LINE = re.compile(r"(?m)^(#(?! speaker).*|\d+[-.].*)\n")
"""Comments other than speakers, multiword tokens and empty nodes."""


def measure_seconds(directory: Path) -> float:
    """Time xrenner's rules alone, excluding its start-up and the reading of the files."""
    xrenner = Xrenner(rule_based=True, no_seq=True)
    # This last step only relabels entities, and fails on about half of OntoGUM's documents.
    xrenner.lex.filters["force_single_type_chains"] = False
    texts = [_UNSUPPORTED_LINE.sub("", file.read_text("utf-8")) for file in sorted(directory.glob("*.conllu"))]
    start = time.perf_counter()
    for text in texts:
        xrenner.analyze(text, "conll")
    return time.perf_counter() - start


if __name__ == "__main__":
    print(measure_seconds(Path(sys.argv[1])))
