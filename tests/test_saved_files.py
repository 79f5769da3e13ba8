"""Input variants from operating systems and editors: newlines, byte-order marks, encodings and normal forms."""

import json
import unicodedata
from pathlib import Path

import pytest

import corefsieve
from helpers import STORY, build_tree_document, list_chains, list_spans
from test_formats import CONLL, COREFUD

RECORDS = [{"id": "a", "sentences": [["Zoë", "left"]], "clusters": [[[0, 0]]]}, {"id": "b", "text": "Go."}]
SAMPLES = {"a.conllu": COREFUD, "a.conll": CONLL, "a.jsonl": "\n".join(json.dumps(record) for record in RECORDS)}
FILE_VARIANTS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old-mac": lambda text: text.replace("\n", "\r"),
    "blank-lines": lambda text: f"\n\n{text}\n \n\n",
    "no-final-newline": str.rstrip,
}


def read_contents(path, **options):
    return [
        (document.id, document.text, document.sentences, list_spans(document))
        for document in corefsieve.read(path, **options)
    ]


@pytest.mark.parametrize("variant", FILE_VARIANTS)
@pytest.mark.parametrize("name", SAMPLES)
def test_read_ignores_newline_style_and_missing_extension(tmp_path, name, variant):
    (tmp_path / name).write_bytes(SAMPLES[name].encode())
    for saved_name in (name.upper(), "no-extension"):
        (tmp_path / "saved").mkdir(exist_ok=True)
        (tmp_path / "saved" / saved_name).write_bytes(FILE_VARIANTS[variant](SAMPLES[name]).encode())
        assert read_contents(tmp_path / "saved" / saved_name) == read_contents(tmp_path / name) != []


@pytest.mark.parametrize(
    "text",
    [json.dumps(RECORDS), json.dumps(RECORDS, indent=2), "\n".join(json.dumps(record, indent=2) for record in RECORDS)],
)
def test_read_accepts_json_arrays_and_multiline_objects(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    (tmp_path / "a.jsonl").write_text(SAMPLES["a.jsonl"])
    assert read_contents(tmp_path / "a.json") == read_contents(tmp_path / "a.jsonl")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_non_utf8_file_requires_encoding_option(run, encoding):
    Path("a.txt").write_bytes("Zoë’s here.".encode(encoding))
    status, _, errors = run("resolve", "a.txt")
    assert status == 2 and "a.txt:1: this is not UTF-8" in errors and "--encoding" in errors
    assert read_contents("a.txt", encoding=encoding)[0][1] == "Zoë’s here."


def test_nfd_input_changes_only_character_offsets(english):
    text = "ANNA: I met René Dubé. He lost his café.\nBEN: Tell Zoë."
    composed, decomposed = (english(unicodedata.normalize(form, text)) for form in ("NFC", "NFD"))
    assert (list_spans(decomposed), decomposed.sentences) == (list_spans(composed), composed.sentences)
    assert [unicodedata.normalize("NFD", form) for form in composed.words.form] == decomposed.words.form
    assert decomposed.words.form == [
        decomposed.text[start:end] for start, end in zip(decomposed.words.start, decomposed.words.end, strict=True)
    ]


SIEVES = (
    "listed:\n  rules:\n    both:\n      when:\n        a: anaphor.head.form in @listed\n        c: candidate.is_name\n"
)


@pytest.mark.parametrize(
    ("sieves", "lexicon", "word"),
    [
        (FILE_VARIANTS["windows"](SIEVES), FILE_VARIANTS["windows"]("Zoë\nno\n"), "Zoë"),
        (SIEVES.replace("  ", "\xa0 ").replace(": ", ":\xa0"), "no\n\ufeff Zoë\u200b\xa0", "Zoë"),
        (SIEVES, "Zoe\u0308", "Zoë"),
        (SIEVES, "Zoë", "Zoe\u0308"),
    ],
)
def test_pack_files_accept_editor_whitespace_and_decomposed_accents(load_pack, sieves, lexicon, word):
    resolver = load_pack(sieves=sieves, lexicons__listed=lexicon)
    assert list_chains(resolver(build_tree_document(STORY[2], f"{word}/PROPN/0/root"))) == [["Bea", word]]
