"""Tuning: search methods, validation, required cases, storage and the report."""

import json
import random
import signal
import subprocess
import sys
import time
from functools import partial

import optuna
import pytest

import corefsieve
from corefsieve.cli import main
from corefsieve.learning.gold import compute_score
from corefsieve.learning.training import train_pack
from corefsieve.packs import Pack
from corefsieve.packs.model import TunedSettings
from corefsieve.scoring import score
from corefsieve.scoring.metrics import METRIC_COMPONENTS
from corefsieve.tuning.methods import SEARCH_METHODS
from corefsieve.tuning.prepared_corpus import PreparedCorpus, TuningCorpus
from corefsieve.tuning.required import RequiredCases
from corefsieve.tuning.storage import JOURNAL_PATH
from corefsieve.tuning.tuner import REPORT_PATH, tune_pack
from corpus import noun, write_corpus
from helpers import build_conllu, write_pack

GENRES = "format: 1\nextends: ud\ngenres: {plain: [], ads: []}"


@pytest.fixture
def gold(tmp_path):
    return list(corefsieve.read(write_corpus(tmp_path / "gold.conllu", range(9))))


@pytest.fixture
def held_out(tmp_path):
    return list(corefsieve.read(write_corpus(tmp_path / "unseen.conllu", range(50, 53))))


@pytest.fixture
def create_trained_pack(tmp_path, gold):
    def create_pack(name="pack", documents=gold, **files):
        directory = write_pack(tmp_path / name, pack=GENRES, **files)
        train_pack(Pack(str(directory)), documents)
        return Pack(str(directory))

    return create_pack


def compute_conll_score(pack, documents):
    return score(documents, corefsieve.load(pack.directory).pipe(documents)).conll


def read_tuned_files(pack):
    return {file.name: file.read_text() for file in pack.directory.glob("tuned/*")}


@pytest.mark.parametrize("method", SEARCH_METHODS)
def test_search_method_improves_held_out_score(create_trained_pack, gold, held_out, method):
    pack = create_trained_pack()
    score_before = compute_conll_score(pack, held_out)
    tuning = tune_pack(pack, gold, trials=150, method=method)
    assert score_before == pytest.approx(tuning.score_before)
    assert (
        compute_conll_score(pack, held_out)
        == pytest.approx(tuning.score_after)
        == pytest.approx(score_before + tuning.held_out_gain.points)
    )
    assert tuning.score_after > score_before + 10


def test_trial_score_equals_resolver_score(create_trained_pack, held_out):
    pack, generator = create_trained_pack(), random.Random(0)
    for metric in METRIC_COMPONENTS:
        thresholds = {
            name: generator.choice(threshold.values)
            for name, threshold in pack.get_rules("general").thresholds.items()
            if generator.random() < 0.4
        }
        relaxed = generator.sample(sorted(pack.relaxable_paths), 5)
        write_pack(
            pack.directory, pack=GENRES, tuned__general=json.dumps({"thresholds": thresholds, "relaxed": relaxed})
        )
        expected = score(held_out, corefsieve.load(pack.directory).pipe(held_out)).to_dict()[metric]
        counts = PreparedCorpus(TuningCorpus(pack, held_out, "full", metric), range(3)).compute_metric_counts(
            TunedSettings(frozenset(relaxed), frozenset(thresholds.items()))
        )
        assert compute_score(counts) == pytest.approx(expected if metric == "conll" else expected["f1"])


def test_trials_depend_on_seed_but_not_on_job_count(create_trained_pack, gold):
    def list_trial_points(name, **options):
        tuning = tune_pack(create_trained_pack(name), gold, trials=40, **options)
        return [trial.point for trial in tuning.outcomes[0].search_result.trial_runner.history]

    assert list_trial_points("a", jobs=1) == list_trial_points("b", jobs=3) != list_trial_points("c", seed=1)


def test_genre_settings_are_kept_only_with_held_out_gain(create_trained_pack, gold, tmp_path):
    corpus = gold + list(corefsieve.read(write_corpus(tmp_path / "ads.conllu", range(20, 26), "ads")))
    pack = create_trained_pack(documents=corpus, learning="thresholds: {tSPU: {try: [0.99]}, tHPU: {try: [0.99]}}")
    tune_pack(pack, corpus, trials=200, parts=("relaxation",))
    settings_by_genre = Pack(pack.name).tuned_settings
    assert {
        genre: "exact-string/same-text/definite" in settings.relaxed for genre, settings in settings_by_genre.items()
    } == {
        "general": False,
        "ads": True,
    }


def test_tuning_leaves_optimal_pack_unchanged(create_trained_pack, gold):
    pack = create_trained_pack()
    assert tune_pack(pack, gold, trials=200).score_after == pytest.approx(100)
    files_before = read_tuned_files(pack)
    second_tuning = tune_pack(Pack(pack.name), gold, trials=50)
    assert (second_tuning.score_before, read_tuned_files(pack)) == (second_tuning.score_after, files_before)


def test_tuning_preserves_required_case(create_trained_pack, gold):
    pack = create_trained_pack()
    (pack.directory / "required.conllu").write_text(build_conllu(noun("weather", "e1"), noun("weather", "e1")))
    tuning = tune_pack(pack, gold, trials=150)
    assert tuning.score_before < tuning.score_after < 100
    assert compute_conll_score(pack, list(corefsieve.read(pack.directory / "required.conllu"))) == pytest.approx(100)


def test_shipped_pack_passes_required_cases():
    pack = Pack("en")
    for genre in pack.genres:
        failures = RequiredCases(pack, [genre], pack.default_scheme).find_failures(pack.get_settings(genre))
        assert len(failures) > 40 and not failures.any()


def test_user_defined_threshold_is_tuned(create_trained_pack, gold):
    pack = create_trained_pack(
        learning="thresholds:\n  replace: true\n  tLong: {try: [3, 5, 9]}",
        mentions="prune:\n  replace: true\n  long: {when: {long: length(mention.head.form) > tLong}}",
        constraints="replace: true",
        sieves="lexical-pair: remove",
    )
    tune_pack(pack, gold, trials=20, parts=("thresholds",))
    assert dict(Pack(pack.name).tuned_settings["general"].thresholds)["tLong"] in (3, 5)


def test_tune_command_reports_changes(create_trained_pack, tmp_path, capsys):
    pack = create_trained_pack("<b>pack")
    database = f"sqlite:///{tmp_path}/trials.db"
    arguments = [
        "tune",
        tmp_path / "gold.conllu",
        "--pack",
        pack.directory,
        "--trials",
        30,
        "--storage",
        database,
        "--json",
    ]
    assert main(list(map(str, arguments))) == 0
    output, messages = capsys.readouterr()
    result = json.loads(output.splitlines()[-1])
    assert result["trials"] == 30 and result["after"] > result["before"]
    assert "held out" in messages and ", worth +" in messages and ", worth +" in read_tuned_files(pack)["general.yaml"]
    assert max(study.n_trials for study in optuna.get_all_study_summaries(database)) == 30
    report = (pack.directory / REPORT_PATH).read_text()
    assert "<polyline" in report and "tSPU" in report and "&lt;b&gt;pack" in report and "<b>" not in report


def test_interrupted_run_writes_no_settings_and_resumes(create_trained_pack, gold, tmp_path):
    user_settings = "# user comment\nthresholds: {tFar: 40}\n"
    pack, reference_pack = (
        create_trained_pack(tuned__general=user_settings),
        create_trained_pack("reference", tuned__general=user_settings),
    )
    journal = pack.directory / JOURNAL_PATH
    command = [
        sys.executable,
        "-m",
        "corefsieve",
        "tune",
        tmp_path / "gold.conllu",
        "--pack",
        pack.directory,
        "--trials",
        "99999",
    ]
    # A shell's background job ignores SIGINT, and child processes inherit that disposition.
    restore_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=restore_sigint) as process:
        while process.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 20):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert (process.returncode, read_tuned_files(pack)) == (130, {"general.yaml": user_settings})
    interrupted_line_count = journal.read_text().count("\n")
    tune_pack(pack, gold, trials=100)
    tune_pack(reference_pack, gold, trials=100)
    assert read_tuned_files(pack) == read_tuned_files(reference_pack)
    assert (
        journal.read_text().count("\n") - interrupted_line_count
        < (reference_pack.directory / JOURNAL_PATH).read_text().count("\n") - 15
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [({"trials": 0}, "--trials must be >= 1, got 0"), ({"seed": -1}, "--seed must be >= 0, got -1")],
)
def test_tuning_rejects_out_of_range_option(tmp_path, gold, options, message):
    with pytest.raises(corefsieve.InputError, match=message):
        tune_pack(Pack(str(write_pack(tmp_path / "pack"))), gold, **options)
