"""Measure the headline figures, other tools, very long documents and parallel workers."""

import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks.cluster import start_local_cluster
from benchmarks.corpora import Corpora
from benchmarks.report import Report
from benchmarks.speed import calls, inputs, peers
from benchmarks.speed.processes import ResourceUsage, measure_command, run_probe
from corefsieve.packs.scaffolding import create_pack

_VARIANTS = {"with_classifiers": (), "without_classifiers": ("--without", "classifiers")}
_ROUND_COUNT = 3
_COPY_COUNT = 5
_RAW_ARTICLE_COUNT = 30
_TRIAL_COUNT = 300


def compare_with_peers(corpora: Corpora) -> Report:
    """Compare with xrenner and udapi. Runs alternate with xrenner's, so that load on the machine affects both."""
    xrenner_python, has_udapi = peers.find_xrenner_python(), find_spec("udapi") is not None
    ontogum, million_word_file = corpora["gum"] / "ontogum", inputs.prepare_repeated_ontogum(corpora, _COPY_COUNT)
    word_count, dev_word_count = inputs.count_words(million_word_file), inputs.count_words(ontogum / "dev")
    rates: dict[str, list[float]] = {}
    for _ in range(_ROUND_COUNT):
        for name, options in _VARIANTS.items():
            rates.setdefault(name, []).append(
                word_count / measure_command("resolve", million_word_file, "--to", "json", *options).seconds
            )
        if xrenner_python:
            seconds = peers.measure_xrenner_seconds(xrenner_python, ontogum / "dev")
            rates.setdefault("xrenner", []).append(dev_word_count / seconds)
    median_rates = {name: median(round_rates) for name, round_rates in rates.items()}
    ontogum_file = inputs.prepare_repeated_ontogum(corpora, 1)
    reading_rates = {"ours": word_count / _COPY_COUNT / run_probe(calls.measure_reading, ontogum_file)}
    if has_udapi:
        reading_rates["udapi"] = (
            word_count / _COPY_COUNT / run_probe(peers.measure_udapi_seconds, ontogum_file, "entities")
        )
        reading_rates["udapi_without_entities"] = (
            word_count / _COPY_COUNT / run_probe(peers.measure_udapi_seconds, ontogum_file)
        )
    return {
        "command_on_a_million_words": median_rates,
        "times_xrenner": (
            {name: median_rates[name] / median_rates["xrenner"] for name in _VARIANTS}
            if xrenner_python
            else peers.XRENNER_MISSING
        ),
        "reading_conllu": reading_rates,
        "times_udapi": reading_rates["ours"] / reading_rates["udapi"] if has_udapi else peers.UDAPI_MISSING,
    }


def measure_headlines(corpora: Corpora) -> Report:
    """Measure `pipe` on parsed and raw text, the latency of one sentence, and the `score` command."""
    ontogum_file, sized_directory = (
        inputs.prepare_repeated_ontogum(corpora, 1),
        inputs.prepare_sized_inputs(corpora, "en"),
    )
    word_count, training = inputs.count_words(ontogum_file), corpora["gum"] / "ontogum" / "train"
    resolver_rate, parser_rate = run_probe(
        calls.compare_with_parser, sized_directory / "corpus.conllu", _RAW_ARTICLE_COUNT
    )
    quartiles = run_probe(
        calls.measure_sentence_quartiles, inputs.prepare_single_sentences(corpora), sized_directory / "article.conllu"
    )
    with tempfile.TemporaryDirectory() as temp_directory:
        measure_command("resolve", training, "-o", response := Path(temp_directory, "response.conllu"))
        score_usage = measure_command("score", training, response, run_count=5)
    return {
        "pipe": {
            name: word_count / run_probe(calls.measure_pipe, ontogum_file, *options[1:])
            for name, options in _VARIANTS.items()
        },
        "raw_text": {"ours": resolver_rate, "parser_alone": parser_rate, "percent": 100 * resolver_rate / parser_rate},
        "one_parsed_sentence": {
            "command_seconds": measure_command("resolve", sized_directory / "sentence.conllu", run_count=5).seconds,
            "call_milliseconds": {
                name: 1000 * seconds
                for name, seconds in zip(("lower_quartile", "median", "upper_quartile"), quartiles, strict=True)
            },
        },
        "score_command": inputs.count_words(training) / score_usage.seconds,
    }


def measure_long_documents(corpora: Corpora) -> Report:
    """Measure how time and memory scale with the length of one document."""
    files = [inputs.prepare_long_document(corpora, word_count) for word_count in (200_000, 2_000_000)]
    report: Report = {}
    for name, options in _VARIANTS.items():
        short, long = (measure_command("resolve", file, "--to", "json", *options, run_count=3) for file in files)
        report[name] = {
            "200,000": {"seconds": short.seconds, "peak_megabytes": short.peak_megabytes},
            "2,000,000": {"seconds": long.seconds, "peak_megabytes": long.peak_megabytes},
            "time_ratio": long.seconds / short.seconds,
            "memory_ratio": long.peak_megabytes / short.peak_megabytes,
        }
    return report


def measure_workers(corpora: Corpora) -> Report:
    """Compare one process on one core with two jobs, and with two Dask workers, on two cores."""
    corpus, training = inputs.prepare_repeated_ontogum(corpora, 10), corpora["gum"] / "ontogum" / "train"

    def measure_tuning(*executor_options: object, core_count: int) -> ResourceUsage:
        with tempfile.TemporaryDirectory() as pack:
            create_pack(Path(pack), "en")
            return measure_command(
                "tune",
                training,
                "--pack",
                pack,
                "--without",
                "classifiers",
                "--trials",
                _TRIAL_COUNT,
                *executor_options,
                core_count=core_count,
            )

    def create_measurement(*arguments: object) -> Callable[..., ResourceUsage]:
        return lambda *executor_options, core_count: measure_command(
            *arguments, *executor_options, core_count=core_count
        )

    jobs = {
        **{
            f"resolve_{name}": create_measurement("resolve", corpus, "--to", "json", *options)
            for name, options in _VARIANTS.items()
        },
        "evaluate": create_measurement("evaluate", corpus),
        "tune": measure_tuning,
    }
    report: dict[str, Report] = {}
    for name, measure_job in jobs.items():
        one_job, two_jobs = measure_job("--jobs", 1, core_count=1), measure_job("--jobs", 2, core_count=2)
        report[name] = {
            "one_job": {"seconds": one_job.seconds, "peak_megabytes": one_job.peak_megabytes},
            "two_jobs": {"seconds": two_jobs.seconds, "times_as_fast": one_job.seconds / two_jobs.seconds},
        }
        if find_spec("distributed"):
            with start_local_cluster(2) as address:
                cluster = measure_job("--scheduler", address, core_count=2)
            report[name]["two_dask_workers"] = {
                "seconds": cluster.seconds,
                "times_as_fast": one_job.seconds / cluster.seconds,
                "own_processor_seconds": cluster.cpu_seconds,
                "own_peak_megabytes": cluster.peak_megabytes,
            }
    return {"words": inputs.count_words(corpus), **report}
