"""The ud, es and fr packs, and the guide to adding a language."""

import re
import shlex
from pathlib import Path

import pytest

import corefsieve
from corefsieve.cli import main
from corefsieve.packs import Pack
from corpus import write_corpus
from helpers import STORY, build_tree_document, list_chains

GUIDE = Path(__file__).parent.parent / "docs" / "new-language.md"
SPANISH_WORDS = {
    "said": "dijo",
    "She": "Ella",
    "she": "ella",
    "smiled": "sonrió",
    "the": "el",
    "car": "coche",
    "went": "llegó",
    "weather": "tiempo",
    "a": "un",
    "cat": "gato",
    "dog": "perro",
}


def test_new_language_guide_runs_end_to_end(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, numbers in (("train.conllu", range(10)), ("dev.conllu", range(10, 13))):
        # A Spanish pack refuses the corpus's English words.
        text = write_corpus(Path(name), numbers).read_text("utf-8")
        Path(name).write_text(re.sub(r"\b[A-Za-z]+", lambda word: SPANISH_WORDS.get(word[0], word[0]), text), "utf-8")
    for block_language, block in re.findall(r"(?s)```(\w+)\n(.*?)```", GUIDE.read_text("utf-8")):
        if block_language == "sh":
            for command in block.splitlines():
                assert main(shlex.split(command)[1:]) == 0, command
        else:
            Path("my-es", block.split()[1]).write_text(block, "utf-8")
    output = capsys.readouterr().out
    scores = [float(score) for score in re.findall(r"(?m)^conll +(\S+)$", output)]
    assert scores[-2] > scores[0]
    assert main(["check", "--strict", "--pack", "my-es"]) == 0
    resolver = corefsieve.load("my-es", parser="es_core_news_md", without=["classifiers"])
    assert list_chains(resolver("Lucía Marín perdió sus llaves.")) == [["Lucía Marín", "sus"]]


@pytest.mark.parametrize("extends", ["ud", "fr"])
def test_starter_pack_resolves_like_parent_and_uncommented_examples_load(tmp_path, extends):
    assert main(["init", str(tmp_path), "--extends", extends, "--language", "no"]) == 0
    assert main(["check", "--strict", "--pack", str(tmp_path)]) == 0
    assert Pack(str(tmp_path)).language == "no"
    story = build_tree_document(*STORY)
    expected = list_chains(corefsieve.load(extends)(story))
    assert list_chains(corefsieve.load(tmp_path)(story)) == expected != []
    for file in set(tmp_path.glob("*.yaml")) - {tmp_path / "pack.yaml"}:
        file.write_text(file.read_text("utf-8").rpartition("#\n")[2].replace("# ", ""), "utf-8")
    assert list_chains(corefsieve.load(tmp_path, without=["same-last-word"])(story)) == expected


@pytest.mark.parametrize(
    ("pack", "text", "expected"),
    [
        (
            "es",
            "La alcaldesa Elena Soler abrió el museo que su equipo construyó. «Yo estoy feliz», dijo Soler.",
            [["La alcaldesa Elena Soler", "su", "Yo", "Soler"], ["el museo que su equipo construyó", "que"]],
        ),
        (
            "fr",
            "Marie Dupont a remercié le médecin qui était resté. Il pleut, mais elle est contente.",
            [["Marie Dupont", "elle"], ["le médecin", "qui"]],
        ),
    ],
)
def test_raw_text_requires_explicit_parser(pack, text, expected):
    assert list_chains(corefsieve.load(pack, parser=f"{pack}_core_news_md")(text)) == expected
    with pytest.raises(corefsieve.InputError, match="--parser"):
        corefsieve.load(pack)(text)


APPOSITION = (
    "Ana/PROPN/6/nsubj ,/PUNCT/4/punct la/DET/4/det/Definite=Def|PronType=Art jefa/NOUN/1/appos/Number=Sing "
    ",/PUNCT/4/punct vino/VERB/0/root",
    "Ana/PROPN/2/nsubj habló/VERB/0/root",
)


@pytest.mark.parametrize(
    ("pack", "scheme", "expected"),
    [
        ("ud", None, ["Ana , la jefa", "Ana"]),
        ("ud", "full", ["Ana", "la jefa", "Ana"]),
        ("es", None, ["Ana , la jefa ,", ", la jefa ,", "Ana"]),
        ("es", "corefud", ["Ana , la jefa", "Ana"]),
        ("fr", None, ["Ana", "Ana"]),
    ],
)
def test_apposition_spans_follow_scheme(pack, scheme, expected):
    assert list_chains(corefsieve.load(pack, scheme=scheme)(build_tree_document(*APPOSITION))) == [expected]


def test_reflexive_possessive_takes_person_of_null_subject():
    document = build_tree_document(
        "Jan/PROPN/2/nsubj/Number=Sing zná/VERB/0/root mě/PRON/2/obj/Number=Sing|Person=1|PronType=Prs",
        "Mám/VERB/0/root/Number=Sing|Person=1|VerbForm=Fin svůj/DET/3/det/Poss=Yes|PronType=Prs|Reflex=Yes "
        "dům/NOUN/1/obj",
    )
    assert list_chains(corefsieve.load("ud")(document)) == [["mě", "svůj"]]
