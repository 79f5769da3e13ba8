"""The structure of plain text and Markdown: code, URLs, tables, headings, lists, datelines and inline markup."""

import json
import textwrap
import time
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefsieve.document import Document, Source
from corefsieve.errors import SourceLocation
from corefsieve.frontends.layout import find_text_edits
from corefsieve.frontends.markdown import find_markdown_edits
from corefsieve.frontends.prose import ProseView
from corefsieve.packs.pack import Pack

RULES = Pack("en").parser_rules.layout
PROSE = (
    "When the ferry reached Port Ellen on Friday, Ingrid Solberg thanked Captain Tom Reid and walked to the Harbour "
    "Hotel. The owner, a cousin of Mrs. Dale, had read The Times - and little else - since May 12. He gave Ingrid "
    "Solberg room 3. Nobody at the Northern Rail Authority knew that she had left Glasgow."
)


def list_paragraphs(text, find_edits=find_text_edits):
    """Return the parser's input for `text`, with normalized whitespace."""
    prose = ProseView(Document(text), find_edits(text, RULES)).document.text
    return [" ".join(part.split()) for part in prose.replace("\n\n", "\f").split("\f") if part.strip()]


def create_markdown(text):
    return Document(text, source=Source("markdown", SourceLocation("page.md")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Run this.\n```sh\nls it\n\nrm it\n```\nThen stop.", ["Run this.", "Then stop."]),
        ("Run this.\r\n````\r\n```\r\nit\r\n````\r\nThen stop.", ["Run this.", "Then stop."]),
        ("Run this.\n~~~ruby\nit 'works'\n~~~\n", ["Run this."]),
        ("Run this.\n```python\nit = 1\n", ["Run this."]),
        ("> ```\n> it\n> ```\nDone.", ["Done."]),
        ("Codes:\nid | name\n--|--\nit | Italy\nDone.", ["Codes:", "Done."]),
        ("+----+\n| he |\n+----+\nDone.", ["Done."]),
        ("Type `he` or ``a `it` b`` or `cat\nit`.", ["Type XYZ or XYZ or XYZ."]),
        ("See http://localhost/it?he=1, (www.a.org/it_(x)).", ["See XYZ, (XYZ)."]),
        ("> We met Ines\n> Duarte.\n>\n> > Who\n> > else?\nNobody.", ["We met Ines Duarte.", "Who else?", "Nobody."]),
        ("## Setup\nnpm installs it.", ["Setup", "npm installs it."]),
        ("Setup\n=====\nnpm installs it.", ["Setup", "npm installs it."]),
        (
            "Bring:\n- a tent\n- a warm\n  coat\nThe camp is cold.",
            ["Bring:", "a tent", "a warm coat", "The camp is cold."],
        ),
        ("Steps\n1. Open the lid\n2) Pour", ["Steps", "Open the lid", "Pour"]),
        ("NEW YORK, May 3 (AP) — Shares fell.", ["Shares fell."]),
        ("Bank fined\nLISBON -- Tagus Bank was fined.", ["Bank fined", "LISBON", "Tagus Bank was fined."]),
    ],
)
def test_plain_text_is_reduced_to_prose(text, expected):
    assert list_paragraphs(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Career\nTomas Lind joined the bank.",
        "Personal life\nLind married in 1990.",
        "Storm closes three schools\nThe council met on Monday.",
        "Tagus opens a plant in Porto\nTagus has hired 90 people.",
        "Mayor Resigns After Long Inquiry\nInes Duarte resigned on Monday.",
        "RESULTS\nSales rose.",
        "The first year went well.\nLater years\nDuarte moved to Porto and opened a shop there.",
    ],
)
def test_heading_ends_at_single_line_break(text):
    assert list_paragraphs(text) == text.split("\n")


@pytest.mark.parametrize(
    "text",
    [
        "On Friday they hired Ines\nDuarte. She starts in May, after a long holiday in the south.",
        "The prize went to\nInes Duarte, who was not at the ceremony in Lisbon that night.",
        "The committee interviewed\nInes Duarte for more than two hours on Monday afternoon.",
        "Professor Ines\nDuarte, who teaches law in Lisbon, did not answer our questions.",
        "The effect holds for n\n> 5 only.",
        "He said `no' and she said `yes'. ``Why?'' I don`t know and won`t ask.",
        "She left.\n\n~~~\n\nHe stayed.\n\n~~~\n\n* * *\n\nIt rained.",
        "Tagus Bank (Lisbon) was fined.",
        "Swap Operator (Listing 1): It exchanges two values.",
        *(textwrap.fill(PROSE, width) for width in range(30, 100, 3)),
    ],
)
def test_ordinary_prose_has_no_edits(text):
    assert find_text_edits(text, RULES) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# A *b* #\nC ***d*** __e__ ~~f~~ 2 * 3", ["A b", "C d e f 2 * 3"]),
        ('[A **b**](u "it") ![it *x*](u) [c][r] [d]\n\n[r]: /it', ["A b c [d]"]),
        ("\ufeff---\r\ntitle: it\r\n---\r\nA\r\n===\r\n\r\n\tit\r\n\r\nB\\\r\nc", ["A", "B c"]),
        ("1. [x] a\n   b\n\t- c\n\n> d\ne\n> - f", ["a b", "c", "d e", "f"]),
        ("A &amp; b\\_c <i>d</i><br>e[^1] <kbd>it</kbd> <http://a.b> `it`", ["A & b_c d e XYZ XYZ XYZ"]),
        ("<div>\nit\n</div>\n\na | b\n-|-\nit | he\n\n~~~\nit\n~~~\n***\nEnd", ["End"]),
        (
            "**Later years**\nDuarte moved to Porto and opened a shop.",
            ["Later years", "Duarte moved to Porto and opened a shop."],
        ),
    ],
)
def test_markdown_is_reduced_to_prose(text, expected):
    assert list_paragraphs(text, find_markdown_edits) == expected


FRAGMENTS = [
    *"*_`[]()<>\\!#|-\n\r\t\f\0\xa0 a",
    "```",
    "~~",
    "&amp;",
    "\n> ",
    "\n- ",
    "\n\n",
    "](u)",
    "http://a",
    "The b",
]


@pytest.mark.parametrize("find_edits", [find_text_edits, find_markdown_edits])
@given(fragments=st.lists(st.sampled_from(FRAGMENTS), max_size=40))
def test_edits_are_sorted_and_disjoint(find_edits, fragments):
    text = "".join(fragments)
    offsets = [0, *(offset for edit in find_edits(text, RULES) for offset in edit[:2]), len(text)]
    assert all(first <= second for first, second in pairwise(offsets))


@pytest.mark.parametrize("unit", ["`a ", "```a\n", "> ", "Ab\n", "- a\n", "|-", "http://(", " ", "www."])
def test_repetitive_text_takes_linear_time(unit):
    start = time.process_time()
    find_text_edits(unit * 20_000, RULES)
    assert time.process_time() - start < 5


@pytest.mark.parametrize(
    "text",
    [
        "The loop reads a list.\n\n```rust\nlet it = list.iter();\n```\n",
        "The form has a language field. Enter `it` there.",
        "The guide is at http://localhost/it/its for now.",
        "The site has a menu.\n| it | Italian |\n",
    ],
)
def test_code_is_not_rewritten(english, text):
    assert english(text).resolved_text() == english(create_markdown(text)).resolved_text() == text


@pytest.mark.parametrize(
    ("text", "expected_ending"),
    [
        ("Career\nTomas Lind joined a bank. He left in 1990.", "Tomas Lind left in 1990."),
        ("LISBON (Lusa) - Tagus has closed two plants. It blamed costs.", "Tagus blamed costs."),
        ("> We sold the old\n> truck.\n\nWas it rusty?", "Was the old truck rusty?"),
        ("`tagctl` is a small program. It prints a report.", "`tagctl` prints a report."),
    ],
)
def test_plain_text_replacement_excludes_structure(english, text, expected_ending):
    assert english(text).resolved_text().endswith(expected_ending)


def test_markdown_names_have_no_markup_and_offsets_refer_to_source(english):
    text = "# Cafe\u0301 😀\r\n\r\n**Ines** [Duarte](http://a.b 'x y') sold her *old* car. It was rusty."
    document = english(create_markdown(text))
    assert [entity.name for entity in document.entities] == ["Ines Duarte", "her old car"]
    assert document.resolved_text().endswith("sold Ines Duarte's *old* car. Ines Duarte's old car was rusty.")
    words = document.words
    assert [text[start:end] for start, end in zip(words.start, words.end, strict=True)] == list(words.form)
    assert Document.from_dict(document.to_dict()).resolved_text() == document.resolved_text()


def test_speaker_labels_are_detected_outside_code_only(english):
    dialogue = "ANNA: Did you run `it`?\nBEN: Yes, I did.\n"
    assert [sentence.speaker for sentence in english(dialogue).sentences] == ["ANNA", "BEN"]
    assert not english(f"```\n{dialogue}```\n").given.turns


def test_dateline_with_given_named_entity_is_parsed_separately(english):
    document = english("LISBON (Lusa) - Shares fell.", named_entities=[(0, 6, "GPE")])
    assert document.words.form[0] == "LISBON"
    assert document.words.form[document.sentences[-1].start] == "Shares"


def test_directory_includes_markdown(run):
    Path("in").mkdir()
    Path("in/code.md").write_text("    it = 1\n")
    Path("in/page.md").write_text("**Ines Duarte** lost her keys.")
    status, output, _ = run("resolve", "in", "--to", "jsonl")
    assert status == 0
    assert [json.loads(line)["clusters"] for line in output.splitlines()] == [[], [[[0, 1], [3, 3]]]]
    output = run("resolve", "--text", "_Ines_ lost her keys.", "--from", "markdown", "--to", "resolved")[1]
    assert output.strip() == "_Ines_ lost Ines's keys."
