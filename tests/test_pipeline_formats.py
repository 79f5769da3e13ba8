"""JSON lines, brat, HTML, dicts and pickles."""

import json
import pickle
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
import udapi
from hypothesis import given, settings
from hypothesis import strategies as st

import corefsieve
from corefsieve import Document, InputError
from helpers import STORY, build_tree_document, list_chains, list_spans, read_string
from test_formats import CONLL, COREFUD, generate_entity_spans, replace_entities, write_string

SENTENCES = [["Mara", "lost", "her", "keys", "."], [], ["Oh", "!"]]


def read_record(**record):
    (document,) = read_string(json.dumps(record), "jsonl")
    return document


def test_jsonl_output_preserves_record_and_replaces_clusters(english):
    record = {
        "doc_key": "nw/a",
        "id": 7,
        "meta": {"x": [1.5, None]},
        "sentences": SENTENCES,
        "speakers": ["A", "", "B"],
    }
    document = english(read_record(**record, clusters=[[[0, 1], [5, 5]]]))
    assert (document.id, document.genre) == ("7", "nw")
    assert json.loads(write_string([document], "jsonl")) == {**record, "clusters": [[[0, 0], [2, 2]]]}
    assert json.loads(write_string([document], "json")).items() >= {"id": 7, "meta": record["meta"]}.items()


def test_jsonl_output_adds_sentences_to_text_record(english):
    assert json.loads(write_string([english(read_record(text="Mara lost her keys.", url="u"))], "jsonl")) == {
        "id": "input",
        "url": "u",
        "text": "Mara lost her keys.",
        "sentences": SENTENCES[:1],
        "speakers": [["-"] * 5],
        "clusters": [[[0, 0], [2, 2]]],
    }


@pytest.mark.parametrize("speakers", [["A", None, 2], [["-", *"AAAA"], [], [2, 2]], [*"AAAAA", "2", "2"]])
def test_jsonl_reader_accepts_speakers_per_sentence_or_per_word(speakers):
    assert [sentence.speaker for sentence in read_record(sentences=SENTENCES, speakers=speakers).sentences] == [
        "A",
        "2",
    ]


def test_jsonl_reader_aligns_words_to_text():
    document = read_record(text="Mara  lost her keys.\nOh!", sentences=SENTENCES)
    assert list(document.words.start) == [0, 6, 11, 15, 19, 21, 23]


def test_jsonl_reader_accepts_untokenized_sentences(english):
    document = english(read_record(sentences=["I lost my keys", "I didn't"], speakers=["A", "B"]))
    assert [(sentence.start, sentence.end, sentence.speaker) for sentence in document.sentences] == [
        (0, 4, "A"),
        (4, 7, "B"),
    ]
    assert list_spans(document) == [[(0, 1), (2, 3)]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"text": "a"}\n\n{"text": a}', ":3:10: this line is not JSON"),
        (
            '{"id": "x", "body": "a"}',
            ":1: expected 'text' or 'sentences', but the fields are: id, body (in document 'x')",
        ),
        ('{"sentences": [["a"]], "speakers": ["A", "B"]}', ":1: 'speakers' must be a list with an item for each"),
        ('{"sentences": [["a"]], "clusters": [[[0, 1]]]}', ":1: [0, 1] in 'clusters'"),
        ('{"text": "a", "given": {"mention": []}}', "did you mean 'mentions'?"),
        ('[\n{"text": "a"},\n{\n"text": a}\n]', ":4:9: this line is not JSON"),
        ('{"text": null}', ":1: 'text' is null"),
        ('{"text": ' + "[" * 100_000, ":1: this line is nested too deeply"),
    ],
)
def test_invalid_jsonl_raises_input_error(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_string(text, "jsonl")


SEVEN_WORD_DOCUMENT = build_tree_document(" ".join(f"w{index}/X/0/root" for index in range(7)))


@given(generate_entity_spans(7))
def test_jsonl_round_trips_entities(entities):
    (restored,) = read_string(write_string([replace_entities(SEVEN_WORD_DOCUMENT, *entities)], "jsonl"), "jsonl")
    assert (restored.text, sorted(map(sorted, list_spans(restored)))) == (
        SEVEN_WORD_DOCUMENT.text,
        sorted(map(sorted, entities)),
    )


# udapi runs the garbage collector on every read, so use few examples with many documents each.
@settings(max_examples=3)
@given(st.lists(generate_entity_spans(7), min_size=20, max_size=20))
def test_udapi_reads_same_spans_from_generated_entities(entities_by_document):
    udapi_document = udapi.Document()
    udapi_document.from_conllu_string(
        write_string([replace_entities(SEVEN_WORD_DOCUMENT, *entities) for entities in entities_by_document], "conllu")
    )
    actual = [
        [
            (mention.head.root.bundle.number - 1, mention.words[0].ord - 1, mention.words[-1].ord)
            for mention in entity.mentions
        ]
        for entity in udapi_document.coref_entities
    ]
    expected = [
        [(number, *span) for span in entity]
        for number, entities in enumerate(entities_by_document)
        for entity in entities
    ]
    assert sorted(map(sorted, actual)) == sorted(map(sorted, expected))


def test_brat_output_splits_fragments_and_rejects_multiple_documents():
    document = read_record(
        text="😀 Mara \r\n Quist lost her keys", sentences=[["😀", "Mara", "Quist", "lost", "her", "keys"]]
    )
    document = replace_entities(document, [(1, 3), (4, 5, None, "pronouns/near")], [(4, 6)])
    assert write_string([document], "brat").splitlines() == [
        "T1\tMention 2 6;10 15\tMara Quist",
        "T2\tMention 21 24\ther",
        "R2\tCoreference Arg1:T2 Arg2:T1",
        "#2\tAnnotatorNotes T2\tpronouns/near",
        "T3\tMention 21 29\ther keys",
    ]
    with pytest.raises(InputError, match="-o DIR/"):
        write_string([document, document], "brat")


class PageParser(HTMLParser):
    """Collects the tag names, the tooltips, and each text character with the numbers of its enclosing entities."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.titles, self.characters, self._open_entities = set(), [], [], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "div":
            self._open_entities = []
        elif tag == "mark":
            self._open_entities.append(int(dict(attributes)["data-entity"]))
            self.titles.append(dict(attributes)["title"])

    def handle_endtag(self, tag):
        if tag == "div":
            assert self._open_entities == []
            self._open_entities = None
        elif tag == "mark":
            self._open_entities.pop()

    def handle_data(self, data):
        self.characters += (
            [(character, sorted(self._open_entities)) for character in data] if self._open_entities is not None else []
        )


@given(generate_entity_spans(7))
def test_html_marks_exactly_the_mention_characters(entities):
    document = replace_entities(SEVEN_WORD_DOCUMENT, *entities)
    assert PageParser(write_string([document], "html")).characters == [
        (
            character,
            [number for number, mention in document.iter_numbered_mentions() if mention.start <= offset < mention.end],
        )
        for offset, character in enumerate(document.text)
    ]


def test_html_escapes_input_and_loads_no_external_resources():
    markup = '"><img src=x>&amp;'
    document = replace(
        replace_entities(read_record(sentences=[[markup, "it"]]), [(0, 1), (1, 2, None, markup)]), id=markup
    )
    document.entities[0].name, document.entities[0].mentions[1].confidence = markup, 0.875
    page = PageParser(html := write_string([document], "html"))
    assert "img" not in page.tags and "link" not in page.tags and "http:" not in html and "https:" not in html
    assert "".join(character for character, _ in page.characters) == document.text
    assert page.titles[1] == f"{markup}\nrule: {markup}\nconfidence: 88%"


def test_document_round_trips_through_dict_and_pickle(english):
    annotated = english({"text": "A: Tomas called. He's late.\nB: Oh.", "x": [{}]}, names={"Tomas": {"gender": "m"}})
    annotated.entities[0].mentions[1].confidence = 0.5
    for document in (annotated, Document(""), *read_string(COREFUD, "conllu"), *read_string(CONLL, "conll")):
        record = json.loads(json.dumps(document.to_dict()))
        assert record == document.to_dict()
        for restored in (Document.from_dict(record), pickle.loads(pickle.dumps(document))):
            assert (restored, restored.entities, restored.given) == (document, document.entities, document.given)
            assert restored.resolved_text() == document.resolved_text()
    assert annotated != replace(annotated, entities=[])


def test_dict_preserves_and_validates_dependency_tree():
    record = build_tree_document(*STORY).to_dict()
    assert list_chains(corefsieve.load("ud")(record)) == [["Ada", "She"], ["Bea", "Bea"]]
    record["words"]["head"][0] = 9
    with pytest.raises(InputError, match="head outside it"):
        Document.from_dict(record)
