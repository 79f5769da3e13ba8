"""Input within a documented limit works, and input beyond it raises a clear error."""

import os
import re
import subprocess
import sys

import pytest

import corefsieve
from corefsieve import InputError, PackError
from corefsieve.dsl import regexes
from corefsieve.dsl.compiler import MAX_DEPTH
from corefsieve.frontends import limits
from helpers import STORY, build_tree_document, list_chains

SIEVE_TEMPLATE = "s:\n  rules:\n    r:\n      when:\n        c: {}"


def build_attribute_chain(length):
    return "mentions:\n  a0: mention.length > 0\n" + "".join(f"  a{n + 1}: mention.a{n}\n" for n in range(length))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"sieves": SIEVE_TEMPLATE.format("not " * 5000 + "anaphor.is_name")}, "sieves.yaml:5:.*nested too deeply"),
        ({"attributes": build_attribute_chain(400)}, "attributes.yaml:.*nested too deeply"),
        (
            {
                "attributes": "predicates:\n  p(a): a + a",
                "sieves": SIEVE_TEMPLATE.format("p(" * 40 + "1" + ")" * 40 + " > 1"),
            },
            "sieves.yaml:5:.*over 10,000 operators",
        ),
        ({"sieves": "a: &a [*a]"}, "sieves.yaml:1:.*aliases"),
        (
            {"sieves": SIEVE_TEMPLATE.format("anaphor.head.form matches /(a{9999}){9999}/")},
            "sieves.yaml:5:.*counts in braces",
        ),
    ],
)
def test_pack_over_limit_raises_pack_error(load_pack, files, message):
    with pytest.raises(PackError, match=message):
        load_pack(**files)


def test_condition_at_max_depth_loads_and_runs(load_pack):
    length = MAX_DEPTH - 4
    resolver = load_pack(attributes=build_attribute_chain(length), sieves=SIEVE_TEMPLATE.format(f"anaphor.a{length}"))
    assert resolver(build_tree_document(*STORY)).entities


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"sieves": SIEVE_TEMPLATE.format("anaphor.head.form matches /^(a|aa)+$/")},
            "sieves.yaml:5: the regular expression",
        ),
        (
            {"mentions": "extract:\n  slow:\n    pattern: (word(NOUN) | word(NOUN) word(NOUN))+ word(VERB) | word(X)"},
            "mentions.yaml:2: the pattern of the extraction rule 'slow'",
        ),
    ],
)
def test_catastrophic_backtracking_times_out(load_pack, monkeypatch, files, message):
    resolver = load_pack(**files)
    monkeypatch.setattr(regexes, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(PackError, match=re.escape(message)):
        resolver(build_tree_document(f"{'a' * 80}!/NOUN/0/root" + " b/NOUN/1/dep" * 80))


def test_document_over_limit_raises_input_error(english):
    with pytest.raises(InputError, match="20,000,001 characters"):
        english("a" * (limits.MAX_DOCUMENT_CHARACTERS + 1))
    with pytest.raises(InputError, match="a sentence of 50,001 words"):
        english({"sentences": [["a"] * (limits.MAX_SENTENCE_WORDS + 1)]})


def test_sentence_of_5000_words_is_resolved():
    words = " ".join(
        f"Ada/PROPN/{n + 1}/nsubj ran/VERB/{n - 1}/{'ccomp' if n > 1 else 'root'}" for n in range(1, 5000, 2)
    )
    assert list_chains(corefsieve.load("ud")(build_tree_document(words))) == [["Ada"] * 2500]


@pytest.mark.parametrize("is_writable", [True, False])
def test_kernels_are_cached_outside_the_package_or_not_at_all(tmp_path, is_writable):
    source = tmp_path / "kernel.py"
    source.write_text("from corefsieve.utils.jit import compile_cached\n@compile_cached\ndef get_one(): return 1")
    if not is_writable:
        # Put a regular file at the path of every cache directory, so that none can be created.
        (tmp_path / "__pycache__").touch()
    cache_directory = str(tmp_path / "cache" if is_writable else source)
    environment = os.environ | dict.fromkeys(("HOME", "XDG_CACHE_HOME", "COREFSIEVE_CACHE"), cache_directory)
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-c", "import kernel; print(kernel.get_one())"]
    assert subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout == "1\n"
    assert [file.relative_to(tmp_path).parts[0] for file in tmp_path.rglob("*.nbi")] == ["cache"] * is_writable
