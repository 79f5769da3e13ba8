"""Measure every pack and feature through each interface and at each size."""

import shutil
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import corefsieve
from benchmarks.corpora import Corpora
from benchmarks.report import Report
from benchmarks.speed import calls, inputs
from benchmarks.speed.calls import SIZES
from benchmarks.speed.processes import measure_command, run_probe
from corefsieve.formats import WRITERS
from corefsieve.packs import list_shipped_packs
from corefsieve.packs.scaffolding import create_pack

type ArgumentBuilder = Callable[[Path], tuple[object, ...]]
"""Returns the command-line arguments for an input file."""

TRIAL_COUNT = 100
_count_words = cache(inputs.count_words)


def _create_row(word_count: int, seconds: float, peak_megabytes: float) -> Report:
    return {"words_per_second": word_count / seconds, "seconds": seconds, "peak_megabytes": peak_megabytes}


def _measure_command_by_size(directory: Path, build_arguments: ArgumentBuilder, run_count: int = 1) -> Report:
    """Time a command at each size. Its start-up time is its time on one sentence."""
    file_by_size = {size: directory / f"{size}.conllu" for size in SIZES}
    usages = {size: measure_command(*build_arguments(file), run_count=run_count) for size, file in file_by_size.items()}
    rows = {
        size: _create_row(_count_words(file_by_size[size]), usage.seconds, usage.peak_megabytes)
        for size, usage in usages.items()
    }
    return {"start_up_seconds": usages["sentence"].seconds, **rows}


def _measure_call_by_size(directory: Path, *action: str) -> Report:
    measurements = run_probe(calls.measure_sizes, directory, *action)
    rows = {size: _create_row(_count_words(directory / f"{size}.conllu"), *measurements[size]) for size in SIZES}
    return {"start_up_seconds": measurements["start_up"], **rows}


def _create_resolve_builder(*options: str, suffix: str = ".conllu") -> ArgumentBuilder:
    return lambda file: ("resolve", file.with_suffix(suffix), *options)


def measure_packs(corpora: Corpora) -> Report:
    """Measure each shipped pack as a command, as a Python call and as a spaCy component."""
    report: dict[str, Report] = {}
    for pack in list_shipped_packs():
        directory = inputs.prepare_sized_inputs(corpora, pack)
        report[pack] = {
            "command": _measure_command_by_size(
                directory, _create_resolve_builder("--pack", pack, "--to", "json"), run_count=3
            ),
            "call": _measure_call_by_size(directory, "resolve", pack),
            "call_without_classifiers": _measure_call_by_size(directory, "resolve", pack, "classifiers"),
            "component": _measure_call_by_size(directory, "component", pack),
        }
    chinese_directory = inputs.prepare_sized_inputs(corpora, "zh")
    report["zh"]["command_on_raw_text"] = _measure_command_by_size(
        chinese_directory, _create_resolve_builder("--pack", "zh", "--to", "json", suffix=".txt")
    )
    return dict(report)


def _build_score_arguments(format_name: str, file: Path) -> tuple[object, ...]:
    return "score", *[file.with_suffix(f".{format_name}")] * 2


def _build_explain_arguments(file: Path) -> tuple[object, ...]:
    return "explain", file, "--anaphor", next(corefsieve.read(file)).entities[-1].mentions[-1].text


def measure_features(corpora: Corpora) -> Report:
    """Measure each feature with `en`.

    A reader's command is `score`, and a writer's is `resolve --without classifiers`.
    """
    directory = inputs.prepare_sized_inputs(corpora, "en")

    def measure_interfaces(build_arguments: ArgumentBuilder, *action: str) -> dict[str, Report]:
        return {
            "command": _measure_command_by_size(directory, build_arguments),
            "call": _measure_call_by_size(directory, *action),
        }

    report = {"resolve raw text": measure_interfaces(_create_resolve_builder("--to", "json", suffix=".txt"), "raw")}
    for format_name in ("conllu", "conll", "jsonl"):
        report[f"read {format_name}"] = measure_interfaces(
            partial(_build_score_arguments, format_name), "read", format_name
        )
    report["read text"] = {"call": _measure_call_by_size(directory, "read", "txt")}
    with tempfile.TemporaryDirectory() as temp_directory:
        for format_name in WRITERS:
            options = "--without", "classifiers", "--to", format_name, "-o", f"{temp_directory}/{format_name}/"
            report[f"write {format_name}"] = measure_interfaces(_create_resolve_builder(*options), "write", format_name)
    report["score"] = {"command": report["read conllu"]["command"], "call": _measure_call_by_size(directory, "score")}
    # `explain` resolves only the queried document, so a rate for a corpus would be meaningless.
    report["explain"] = {
        interface: {size: row for size, row in rows.items() if size != "corpus"}
        for interface, rows in measure_interfaces(_build_explain_arguments, "explain").items()
    }
    report["stats"] = measure_interfaces(lambda file: ("stats", file), "stats")
    return report | {job: _measure_fitting(corpora, job) for job in ("train", "tune")}


def _measure_fitting(corpora: Corpora, job: str) -> Report:
    """Measure `train` or `tune`. Both need annotated documents, so the only input is OntoGUM's development part."""
    corpus_directory = corpora["gum"] / "ontogum" / "dev"
    with tempfile.TemporaryDirectory() as temp_directory:
        command_pack, call_pack = Path(temp_directory, "one"), Path(temp_directory, "other")
        create_pack(command_pack, "en")
        shutil.copytree(command_pack, call_pack)
        usage = measure_command(
            job,
            corpus_directory,
            "--pack",
            command_pack,
            *(("--trials", TRIAL_COUNT, "--jobs", 1) if job == "tune" else ()),
        )
        return {
            "command": {"corpus": _create_row(_count_words(corpus_directory), usage.seconds, usage.peak_megabytes)},
            "call": {
                "corpus": _create_row(
                    _count_words(corpus_directory),
                    *run_probe(calls.measure_fitting, job, call_pack, corpus_directory, TRIAL_COUNT),
                )
            },
        }
