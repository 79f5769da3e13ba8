"""Damaged caches, stalled downloads and concurrent loading."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy

import corefsieve
from corefsieve.frontends import models
from helpers import list_chains


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("size", [0, 40])
def test_damaged_kernel_cache_is_rebuilt(tmp_path, pattern, size):
    source = "from corefsieve.utils.jit import compile_cached\n@compile_cached\ndef get_one(): return 1"
    (tmp_path / "kernel.py").write_text(source)

    def get_result_and_hit_count():
        script = "from kernel import get_one; print(get_one(), len(get_one.stats.cache_hits))"
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True).split()

    assert get_result_and_hit_count() == ["1", "0"]
    (file,) = tmp_path.rglob(pattern)
    os.truncate(file, size)
    assert [get_result_and_hit_count(), get_result_and_hit_count()] == [["1", "0"], ["1", "1"]]


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """Replace the download with a copy of a blank model, and return the list of requested names."""
    spacy.blank("en").to_disk(tmp_path / "source")
    names = []

    def copy_model(name, spacy_version, directory):
        names.append(name)
        return shutil.copytree(tmp_path / "source", directory / "model")

    monkeypatch.setenv("COREFSIEVE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(models, "download_model", copy_model)
    return names


@pytest.mark.parametrize("has_manifest", [True, False])
@pytest.mark.parametrize(("name", "size"), [("config.cfg", 0), ("tokenizer", 100), ("vocab/strings.json", 10)])
def test_damaged_model_is_downloaded_again(run, downloads, name, size, has_manifest):
    directory = models.locate_model("en_blank")
    expected = (directory / name).read_bytes()
    os.truncate(directory / name, size)
    if not has_manifest:
        next(directory.glob("*manifest*")).unlink()
    assert run("download", "--parser", "en_blank")[0] == 0
    assert (downloads, (directory / name).read_bytes()) == (["en_blank"] * 2, expected)


def test_intact_model_with_damaged_manifest_is_kept(downloads):
    (manifest,) = models.locate_model("en_blank").glob("*manifest*")
    expected = manifest.read_bytes()
    manifest.write_bytes(b"")
    models.locate_model("en_blank")
    assert (downloads, manifest.read_bytes()) == (["en_blank"], expected)


@pytest.mark.parametrize(("timeout", "expected_status"), [(1, 2), (600, 130)])
def test_download_through_silent_proxy_ends_by_timeout_or_one_interrupt(tmp_path, timeout, expected_status):
    script = (
        "import signal; from corefsieve.cli import main; from corefsieve.frontends import downloading\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"downloading.IDLE_TIMEOUT_SECONDS = {timeout}; raise SystemExit(main(['download', '--parser', 'en_blank']))"
    )
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        proxy.settimeout(60)
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        environment |= {"ALL_PROXY": f"http://127.0.0.1:{proxy.getsockname()[1]}", "COREFSIEVE_CACHE": str(tmp_path)}
        with subprocess.Popen([sys.executable, "-c", script], env=environment, stderr=subprocess.PIPE) as process:
            try:
                with proxy.accept()[0]:
                    if expected_status == 130:
                        process.send_signal(signal.SIGINT)
                    errors = process.communicate(timeout=20)[1].decode()
            finally:
                process.kill()
    assert process.returncode == expected_status
    assert ("timed out after 1 s without data" in errors) == (expected_status == 2)
    assert "Traceback" not in errors
    assert list((tmp_path / "models").iterdir()) == []


def test_concurrent_threads_load_the_parser_once(monkeypatch):
    models.locate_model("en_core_web_md")
    models._load_cached_model.cache_clear()
    locations, load = [], spacy.load

    def record_load(location, **options):
        locations.append(location)
        return load(location, **options)

    monkeypatch.setattr(spacy, "load", record_load)
    with ThreadPoolExecutor(8) as executor:
        documents = list(executor.map(corefsieve.load("en"), ["Mara lost her keys."] * 8))
    assert (len(locations), list(map(list_chains, documents))) == (1, [[["Mara", "her"]]] * 8)
