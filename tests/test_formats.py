"""Readers and writers."""

import json
import re
from dataclasses import replace

import pytest
import udapi
from hypothesis import given
from hypothesis import strategies as st

import corefsieve
from corefsieve import Entity, InputError
from corefsieve.document import Span
from corefsieve.formats import pretty
from helpers import STORY, build_conllu, build_tree_document, list_chains, list_spans, read_string

COREFUD = """\
# newdoc id = first
# global.Entity = eid-etype-head-other
# meta::genre = news
# speaker = Ana Ruiz
1-2 del _ _ _ _ _ _ _ _
1 de de ADP _ _ 3 case _ _
2 el el DET _ _ 3 det _ Entity=(e1-place-2-
3 mar mar NOUN _ _ 0 root _ Bridge=e2<e1|Entity=e1)|Gloss=sea
3.1 _ _ PRON _ _ _ _ 3:nsubj Entity=(e1--1-)
4-5 can't _ _ _ _ _ _ _ SpaceAfter=No
4 ca can AUX _ _ 3 dep _ Entity=(e2[1/2]--1-)
5 n't not PART _ _ 3 dep _ _
6 ! ! PUNCT _ _ 3 punct _ Entity=(e2[2/2]--1-)|SplitAnte=e1<e2

# newpar
1 Fin fin NOUN _ _ 0 root _ Entity=(e1--1-)"""
COREFUD = "\n".join(line if line.startswith("#") else line.replace(" ", "\t") for line in COREFUD.split("\n"))

CONLL = """\
#begin document (nw/daily/01); part 000
nw/daily/01 0 0 Ada   NNP (TOP(S(NP*  -   -  - Dr. Who 2 (PERSON* (ARG0* (7
nw/daily/01 0 1 Holt  NNP         *)  -   -  - Dr. Who 2       *)     *) 7)
nw/daily/01 0 2 wrote VBD      (VP* write 01 1 Dr. Who 2        *   (V*) -
nw/daily/01 0 3 #     SYM   (NP*))))  -   -  - Dr. Who 2        *      * (3)|(7)

#end document
#begin document (nw/daily/01); part 001
nw/daily/01\t1\t0\tShe\t_\t_\t_\t_\t_\t_\t_\t_\t(1)
nw/daily/01\t1\t1\t-\t_\t_\t_\t_\t_\t_\t_\t_\t

#end document
"""


def write_string(documents, format):
    return "".join(corefsieve.write(documents, format))


def replace_entities(document, *entities):
    return replace(
        document, entities=[Entity("", [document.create_mention(*span) for span in entity]) for entity in entities]
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_corefud_reader_parses_words_sentences_and_mentions(newline):
    (document,) = read_string(COREFUD.replace("\n", newline), "conllu")
    assert (document.id, document.genre, document.text) == ("first", "news", "del mar can't!\n\nFin")
    words = document.words
    assert [document.text[start:end] for start, end in zip(words.start, words.end, strict=True)] == [
        *("del", "del", "mar", "ca", "n't", "!", "Fin")
    ]
    assert list(words.head) == [2, 2, -1, 2, 2, 2, -1]
    assert [(sentence.paragraph, sentence.speaker) for sentence in document.sentences] == [(0, "Ana Ruiz"), (1, "")]
    assert list_spans(document) == [[(1, 3), (3, 3), (6, 7)], [(3, 6)]]
    assert document.entities[0].mentions[0].head == 2
    assert [(first.word, last.word) for first, last in document.entities[1].mentions[0].shape.parts] == [(3, 3), (5, 5)]


def test_conllu_round_trip_changes_only_coreference():
    (document,) = read_string(COREFUD, "conllu")
    output = write_string([replace_entities(document, [(2, 4, 3), (6, 7)])], "conllu")

    def strip_coreference(text):
        return re.sub(r"(?m)\t_?$", "", re.sub(r"(Entity|Bridge|SplitAnte)=[^|\n]*\|?", "", text)).strip()

    assert strip_coreference(output) == strip_coreference(COREFUD)
    assert re.findall(r"(?:Entity|Bridge|SplitAnte)=[^|\n]*", output) == [
        "Entity=(e1--3",
        "Entity=e1)",
        "Entity=(e1--1)",
    ]


def test_udapi_reads_same_entities_from_multiple_documents(tmp_path, english):
    documents = list(english.pipe(["Felix sold his car. It was rusty.", build_tree_document(*STORY)]))
    (tmp_path / "out.conllu").write_text(write_string(documents, "conllu"))
    entities = udapi.Document(str(tmp_path / "out.conllu")).coref_entities
    mention_texts = [
        [" ".join(word.form for word in mention.words) for mention in entity.mentions] for entity in entities
    ]
    assert mention_texts == [["Felix", "his"], ["his car", "It"], ["Ada", "She"], ["Bea", "Bea"]]


def test_conll_reader_parses_parts_speakers_and_spans():
    first, second = read_string(CONLL, "conll")
    assert [(document.id, document.part, document.genre) for document in (first, second)] == [
        ("nw/daily/01", part, "nw") for part in (0, 1)
    ]
    assert (first.text, second.text) == ("Ada Holt wrote #", "She -")
    assert first.sentences[0].speaker == "Dr. Who 2"
    assert first.named_entities == [Span(0, 2, "PERSON")]
    assert first.constituents == [
        Span(0, 2, "NP"),
        Span(3, 4, "NP"),
        Span(2, 4, "VP"),
        Span(0, 4, "S"),
        Span(0, 4, "TOP"),
    ]
    assert list_chains(first) == [["Ada Holt", "#"], ["#"]]
    assert (second.constituents, second.named_entities, list_chains(second)) == (None, None, [["She"]])


def test_conll_round_trip_changes_only_last_column():
    documents = [replace_entities(document, [(0, 2), (1, 2)]) for document in read_string(CONLL, "conll")]
    expected = CONLL.replace(" (7\n", " (0\n").replace(" 7)\n", " (0)|0)\n").replace("(3)|(7)", "-")
    assert write_string(documents, "conll") == expected.replace("\t(1)\n", "\t(0\n").replace("_\t\n", "_\t(0)|0)\n")


@st.composite
def generate_entity_spans(draw, word_count):
    """Draw entities of distinct spans. Spans of one entity never cross, because brackets cannot represent that."""
    indices = st.integers(0, word_count - 1)
    token_spans = draw(st.lists(st.tuples(indices, indices).map(lambda ends: (min(ends), max(ends) + 1)), unique=True))
    entities = {}
    for start, end in token_spans:
        entity = entities.setdefault(draw(st.integers(0, 2)), [])
        if not any(left < start < right < end or start < left < end < right for left, right in entity):
            entity.append((start, end))
    return list(entities.values())


@given(generate_entity_spans(7), st.sampled_from(["conllu", "conll"]), st.booleans())
def test_bracket_formats_round_trip_entities(entities, format, has_source):
    document = replace_entities(build_tree_document(" ".join(f"w{index}/X/0/root" for index in range(7))), *entities)
    (restored,) = read_string(
        write_string([document if has_source else replace(document, source=None)], format), format
    )
    assert list(restored.words.form) == list(document.words.form)
    assert sorted(map(sorted, list_spans(restored))) == sorted(map(sorted, entities))


@pytest.mark.parametrize(
    ("format", "text", "line_number", "message"),
    [
        ("conllu", build_conllu("a/X/0/root b/X/1/dep/_/Entity=(e1"), 2, "never closed"),
        ("conllu", build_conllu("a/X/0/root/_/Entity=e1)"), 1, "never opened"),
        ("conllu", build_conllu("a/X/0/root/_/Entity=e1"), 1, "not CorefUD"),
        ("conllu", build_conllu("a/X/0/root/_/Entity=(e1--2)"), 1, "head '2'"),
        ("conllu", build_conllu("a/X/0/root", "a/X/0/root b/X/3/dep c/X/2/dep"), 4, "cycle"),
        ("conllu", build_conllu("a/X/7/dep"), 1, "head '7'"),
        ("conllu", "# text = a\n1\ta\tb\n", 2, "has 3"),
        ("conllu", build_conllu("a/X/0/root").strip() + "\n" + build_conllu("b/X/0/root"), 2, "blank line"),
        ("conllu", CONLL, 2, "10 columns"),
        ("conll", COREFUD, 5, "#begin document"),
        ("conll", CONLL.replace(" 7)\n", " -\n"), 2, "never closed"),
        ("conll", CONLL.replace("(NP*))))", "(NP*)))"), 2, "constituent"),
        ("conll", CONLL.replace("VBD      (VP* write 01 1 Dr. Who 2", ""), 4, "columns"),
        ("conll", CONLL.replace("(3)|(7)", "3"), 5, "last column"),
        ("conll", CONLL.removesuffix("#end document\n"), 8, "#end document"),
    ],
)
def test_invalid_input_error_reports_line_number(format, text, line_number, message):
    with pytest.raises(InputError, match=f"^input.{format}:{line_number}: .*{re.escape(message)}"):
        read_string(text, format)


def test_text_reader_preserves_newlines_and_strips_byte_order_mark(tmp_path):
    (tmp_path / "story.txt").write_bytes("\ufeffOne.\r\nTwo.".encode())
    (document,) = corefsieve.read(tmp_path)
    assert (document.id, document.text) == ("story", "One.\r\nTwo.")


def test_json_output_includes_id_and_part():
    record = json.loads(write_string(read_string(CONLL, "conll")[1:], "json"))
    mention = {"start": 0, "end": 3, "token_start": 0, "token_end": 1, "text": "She", "rule": None, "confidence": None}
    assert record == {"id": "nw/daily/01", "part": 1, "entities": [{"name": "She", "mentions": [mention]}]}


def test_pretty_output_nests_brackets_and_sanitizes_escape_sequences():
    document = replace_entities(build_tree_document("his/X/0/root car/X/1/dep \x1b[2J/X/1/dep"), [(0, 2)], [(0, 1)])
    assert "[[his]2 car]1 \ufffd[2J\n" in write_string([document], "pretty")
    assert "\x1b[36m[\x1b[33m[his]2\x1b[36m car]1\x1b[0m" in pretty.render_document(document, colour=True).text


def test_conll_round_trip_preserves_public_corpus(corpus):
    for document in corefsieve.read(corpus("openboek"), format="conll"):
        (restored,) = read_string(write_string([document], "conll"), "conll")
        assert restored.constituents == document.constituents
        assert sorted(list_spans(restored)) == sorted(list_spans(document))
