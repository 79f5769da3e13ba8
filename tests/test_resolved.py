"""Resolved text, and the mapping of its offsets to the original text."""

import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefsieve
from corefsieve.document import Document, Entity, Mention, NameSource, Substitution
from helpers import STORY, build_tree_document, parse_markup


@pytest.fixture(scope="module")
def resolve_example():
    """Resolve a bracketed example with its links given, so that only the substitutions are tested."""
    resolver = corefsieve.load("en", gold_mentions=True)

    def resolve_text(example):
        text, entity_by_span = parse_markup(example)
        return resolver(text, mentions=[(*span, number) for span, number in entity_by_span.items()]).resolved_text()

    return resolve_text


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("[The boys]1 lost [their]1 ball.", "The boys lost the boys' ball."),
        ("[The children]1 lost [their]1 ball.", "The children lost the children's ball."),
        ("[James]1 lost [his]1 hat.", "James lost James's hat."),
        ("[Mara]1 says the book is [hers]1.", "Mara says the book is Mara's."),
        ("[MARA]1 LOST [HER]1 KEYS.", "MARA LOST MARA'S KEYS."),
        ("Nobody fed [a dog]1. [It]1 barked.", "Nobody fed a dog. The dog barked."),
        ("[Two houses]1 burned. [They]1 were old.", "Two houses burned. The two houses were old."),
        ("[Every child]1 lost [his]1 hat.", "Every child lost his hat."),
        ("[Prices]1 rose. Nobody liked [them]1.", "Prices rose. Nobody liked prices."),
        ("[eBay]1 raised fees. [It]1 lost users.", "eBay raised fees. eBay lost users."),
        ("[Tomas]1 called. [He]1’s been ill.", "Tomas called. Tomas has been ill."),
        ("[Tomas]1 said [he]1'd stay, but [he]1'd left.", "Tomas said Tomas would stay, but Tomas had left."),
        ("[The twins]1 called. [They]1're late.", "The twins called. The twins are late."),
        ("[The board]1 says [they]1 are late.", "The board says they are late."),
        ("[Omar]1 blamed [himself]1.", "Omar blamed himself."),
        ('"[I]1 am late," said [Nora]1.', '"I am late," said Nora.'),
        ('"[My car]1 is old," said Nora. [It]1 was red.', '"My car is old," said Nora. It was red.'),
        ("[She]1 lost [her]1 keys.", "She lost her keys."),
        ("[Mara\nQuist]1 left.\r\n[She]1 ran.", "Mara\nQuist left.\r\nMara Quist ran."),
        ("[Mara]1 fed [[her]1 dog]2 and patted [it]2.", "Mara fed Mara's dog and patted Mara's dog."),
        ("[[Her]2 son]1 hugged [[his]1 mother]2.", "Her son hugged his mother."),
    ],
)
def test_english_substitutions_match_expected_text(resolve_example, example, expected):
    assert resolve_example(example) == expected


def test_original_span_maps_offsets_to_source_text(resolve_example):
    text = resolve_example("😀 [Mara]1 lost [her]1 keys. [She]1's sad.")
    assert text == "😀 Mara lost Mara's keys. Mara is sad."
    assert text.replacements == ((12, 18, 12, 15), (25, 29, 22, 25), (29, 32, 25, 27))
    assert [text.original_span(*span) for span in ((2, 6), (13, 14), (19, 23), (12, 37))] == [
        *((2, 6), (12, 15), (16, 20), (12, 32))
    ]
    assert pickle.loads(pickle.dumps(text)).replacements == text.replacements


def test_pack_rules_define_substitutions(load_pack):
    resolver = load_pack(resolved='spelling:\n  prefix: \'"<"\'\n  suffix: concat(">", anaphor.head.lower)')
    document = resolver(build_tree_document(*STORY))
    assert document.resolved_text() == "Ada met Bea . <Ada>she smiled . Bea left ."
    document.entities[0].name = "Lovelace"
    assert json.loads("".join(corefsieve.write([document], "resolved-json"))) == {
        "id": "input",
        "resolved": "Ada met Bea . <Lovelace>she smiled . Bea left .",
        "replacements": [{"start": 14, "end": 27, "original_start": 14, "original_end": 17}],
    }


TEXT = "ab cd ef gh ij kl"
SPANS = st.tuples(st.integers(0, len(TEXT) - 1), st.integers(1, 6)).map(
    lambda pair: (pair[0], min(sum(pair), len(TEXT)))
)


@given(st.lists(st.tuples(SPANS, st.lists(SPANS, max_size=4)), max_size=5))
def test_offsets_map_back_exactly_for_arbitrarily_nested_substitutions(entity_spans):
    entities = [
        Entity(
            " ".join(TEXT[slice(*name_span)].split()),
            [Mention(*span, 0, 0, "", spelling=Substitution(*span, suffix="!")) for span in pronoun_spans],
            NameSource(*name_span),
        )
        for name_span, pronoun_spans in entity_spans
    ]
    text = Document(TEXT, entities=entities).resolved_text()
    restored = str(text)
    for start, end, original_start, original_end in reversed(text.replacements):
        assert text.original_span(start, end) == (original_start, original_end)
        restored = restored[:start] + TEXT[original_start:original_end] + restored[end:]
    assert restored == TEXT
    for offset, character in enumerate(text):
        if not any(replacement.start <= offset < replacement.end for replacement in text.replacements):
            assert TEXT[slice(*text.original_span(offset, offset + 1))] == character
