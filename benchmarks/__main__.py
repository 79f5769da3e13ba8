"""python -m benchmarks NAME [--corpora DIR] [--json]"""

import json
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from pathlib import Path

from benchmarks import (
    accuracy,
    arabic,
    biomedical,
    chinese,
    dual_cost_small,
    english,
    gap,
    hybrid,
    induction,
    knowledge,
    languages,
    novels,
    pipeline,
    workbench,
)
from benchmarks.corpora import CORPORA_VARIABLE, Corpora
from benchmarks.report import Report, print_report
from benchmarks.speed import suite
from corefsieve import CorefsieveError

BENCHMARKS: dict[str, Callable[[Corpora, Namespace], Report]] = {
    "ontogum": accuracy.evaluate_ontogum,
    "parsers": accuracy.compare_parsers,
    "gap": gap.evaluate_gap,
    "genres": english.evaluate_held_out_genres,
    "confidence": english.evaluate_confidence,
    "rebuild": english.rebuild_english_pack,
    "knowledge": knowledge.rebuild_fact_tables,
    "litbank": novels.evaluate_litbank,
    "novel": novels.evaluate_novel,
    "rebuild-lit": english.rebuild_literary_pack,
    "scorer": accuracy.compare_scorers,
    "speed": suite.measure_speed,
    "pipeline": pipeline.measure_pipeline_overhead,
    "workbench": workbench.measure_studio_latency,
    "languages": languages.evaluate_languages,
    "rebuild-languages": languages.rebuild_language_packs,
    "ablation": hybrid.run_ablation,
    "searches": hybrid.compare_search_methods,
    "trial": hybrid.measure_trial_time,
    "induction": induction.evaluate_induction,
    "learning-curve": induction.measure_learning_curve,
    "chinese": chinese.evaluate_chinese,
    "chinese-parsers": chinese.compare_chinese_parsers,
    "rebuild-zh": chinese.rebuild_chinese_pack,
    "qurana": arabic.evaluate_qurana,
    "rebuild-ar": arabic.rebuild_arabic_pack,
    "craft": biomedical.evaluate_craft,
    "dual-cost": biomedical.evaluate_dual_cost,
    "dual-cost-small": dual_cost_small.evaluate_dual_cost_small,
    "craft-training": biomedical.measure_training_cost,
    "craft-conllu": biomedical.export_craft_conllu,
    "rebuild-bio": biomedical.rebuild_biomedical_pack,
}
"""The function of each command. Its one-line docstring is the command's help text."""


def main() -> int:
    """Run the benchmark that the command line names, and return the exit status."""
    epilog = "\n".join(f"{name:19}{benchmark.__doc__}" for name, benchmark in BENCHMARKS.items())
    parser = ArgumentParser("python -m benchmarks", epilog=epilog, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("name", choices=BENCHMARKS, type=lambda name: name.replace("_", "-"))
    parser.add_argument(
        "--corpora", type=Path, metavar="DIR", help=f"the directory of archives (default: ${CORPORA_VARIABLE})"
    )
    parser.add_argument("--part", choices=("dev", "train"), default="dev", help="(default: dev)")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=[*suite.SECTIONS, *induction.SETUPS],
        help="the sections of speed, or the corpora of induction",
    )
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    try:
        report = BENCHMARKS[options.name](Corpora(options.corpora), options)
    except CorefsieveError as error:
        print(f"benchmarks: {error}", file=sys.stderr)
        return 2
    if options.json:
        print(json.dumps(report))
    else:
        print_report(report)
    return 0


if __name__ == "__main__":
    sys.exit(main())
