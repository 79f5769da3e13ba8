"""Known failure cases of coreference resolvers, run through the default packs.

Related cases are in other modules: offsets in test_parsing, corpus files in test_formats, word lists in test_packs,
merged tokens in test_spacy, mismatched files in test_scoring, and links that a scheme drops in test_explain.
"""

import textwrap
from pathlib import Path

import pytest

import corefsieve
from corefsieve.scoring import score
from helpers import build_tree_document, check_example, list_spans, read_string


@pytest.fixture(scope="module")
def chinese():
    return corefsieve.load("zh")


@pytest.mark.parametrize(
    "example",
    [
        "[Ines and Tomas]1 missed the ferry, so [they]1 walked.",
        "[I]1 left [my]1 coat on the train and nobody called [me]1.",
        "Before [she]1 signed, [Petra Lind]1 read the lease twice.",
        "[Omar]1 phoned [Felix]2 and thanked [him]2. Later [Omar]1 blamed [himself]1.",
        "[The bridge]1 is shut. [It]2 is clear that [it]1 needs repair.",
        "[Anna Berg]1 sued [Karl Berg]2. [She]1 won.",
        "[The Northern Rail Authority]1 raised fares. Riders blame [the NRA]1.",
        '"[I]1 am late," said [Nora]1. ¶ "[I]2 can drive [you]1," said [Paul]2.',
        '[Edith]1 said, "[I]1 never saw the letter. ¶ "[I]1 was abroad that year."',
        "“[I]1’m done,” [Lena]1 said, closing [her]1 laptop.",
    ],
)
def test_english_links_match_annotation(english, example):
    check_example(english, example)


@pytest.mark.parametrize(
    "example",
    [
        "[王建国]1昨天到了上海，[他]1今天去看[李小梅]2。[她]2很高兴。",
        "[林文雄教授]1发表了演讲。[林教授]1随后回答了问题。",
    ],
)
def test_chinese_links_match_annotation(chinese, example):
    check_example(chinese, example)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mara lost her keys.", "Mara lost Mara's keys."),
        ("Mara waved and the driver saw her.", "Mara waved and the driver saw Mara."),
        ("Tomas called. He's late.", "Tomas called. Tomas is late."),
        ("Felix sold his car. It was rusty.", "Felix sold Felix's car. Felix's car was rusty."),
        (
            "Petra Lind (born 1961) is a judge. She lives in Malmö.",
            "Petra Lind (born 1961) is a judge. Petra Lind lives in Malmö.",
        ),
        ("Before she signed, Petra Lind read the lease.", "Before Petra Lind signed, Petra Lind read the lease."),
        (" \tRain  fell.\r\n\r\nA bus\u00a0went past. ", " \tRain  fell.\r\n\r\nA bus\u00a0went past. "),
    ],
)
def test_english_resolved_text_matches_expected(english, text, expected):
    assert english(text).resolved_text() == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("王建国到了上海，他去看李小梅。她很高兴。", "王建国到了上海，王建国去看李小梅。李小梅很高兴。"),
        ("林文雄教授发表了演讲。他的学生都来了。", "林文雄教授发表了演讲。林文雄教授的学生都来了。"),
        ("王建国和其父亲去了北京。", "王建国和王建国的父亲去了北京。"),
        ("一只猫跑过来了。它很饿。", "一只猫跑过来了。那只猫很饿。"),
    ],
)
def test_chinese_resolved_text_matches_expected(chinese, text, expected):
    assert chinese(text).resolved_text() == expected


def test_wrapping_at_70_columns_preserves_entities(english):
    paragraphs = (Path(__file__).parent.parent / "examples" / "story.txt").read_text("utf-8").split("\n\n")
    unwrapped, wrapped = (
        english("\n\n".join(textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in paragraphs))
        for width in (10_000, 70)
    )
    assert unwrapped.text.count("\n") < wrapped.text.count("\n")
    assert list_spans(wrapped) == list_spans(unwrapped) != []


@pytest.mark.parametrize("text", ["", "  \n", "Hello", "?!", "1 2 3\n4 5 6\n1 2 3\n"])
@pytest.mark.parametrize("format", corefsieve.formats.WRITERS)
def test_document_without_entities_is_writable_in_every_format(english, text, format):
    document = english(text)
    output = "".join(corefsieve.write([document], format))
    assert document.entities == []
    assert format != "resolved" or output == text


def test_link_spans_document_of_200_000_words():
    name = "Ada/PROPN/2/nsubj left/VERB/0/root"
    document = corefsieve.load("ud")(
        build_tree_document(name, *["Go/VERB/0/root" + " on/ADV/1/advmod" * 19] * 10_000, name)
    )
    assert list_spans(document) == [[(0, 1), (200_002, 200_003)]]


def test_english_pack_rejects_chinese_text(english):
    with pytest.raises(corefsieve.InputError, match=r"use --pack zh$"):
        english("王建国昨天到了上海。")


def test_duplicate_span_is_scored_as_in_official_scorer():
    def build_conll(*marks):
        return read_string(
            "\n".join(["#begin document (d)", *(f"w {mark}" for mark in marks), "#end document"]), "conll"
        )

    def build_corefud(*marks):
        return [build_tree_document(" ".join(f"w/X/0/root/_/Entity={mark}" for mark in marks))]

    assert score(build_conll("(1)", "(1)", "-"), build_conll("(1)", "(1)|(2)", "(2)")).muc.precision == 100
    assert score(build_corefud("(e1)", "(e1)", "(e3)"), build_corefud("(e1)", "(e1)(e2)", "(e2)")).muc.precision == 50


@pytest.mark.parametrize("response", ["story.txt", "story.conll", "story.jsonl"])
def test_score_rejects_response_in_wrong_format(run, response):
    Path(response).write_text(Path("story.conllu").read_text())
    status, output, errors = run("score", "story.conllu", response)
    assert (status, output) == (2, "")
    assert errors.startswith(f"corefsieve: {response}:")
