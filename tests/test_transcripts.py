"""Detection of speaker turns in text of the form "NAME: words"."""

import pytest

import corefsieve
from corefsieve.frontends.turns import find_turns
from corefsieve.packs.pack import Pack

RULES = {name: Pack(name).parser_rules for name in ("en", "es", "fr", "zh", "ud")}


def get_turn_texts(text, is_transcript=None, pack="en"):
    turns = find_turns(text, is_transcript, RULES[pack])
    return [(speaker, text[start:end].strip()) for start, end, speaker in turns]


@pytest.mark.parametrize(
    "text",
    [
        "ANNA: Hello.\nBEN: Hi.",
        "ANNA:Hello.\r\n\r\n  BEN :\tHi.\r\n",
        "ANNA：Hello.\rBEN：Hi.",
        "[00:01:02] ANNA: Hello.\n12:05 - BEN: Hi.",
        "ANNA (laughing): Hello.\nBEN [00:12]: Hi.",
        "**ANNA:** Hello.\n**BEN**: Hi.",
        "ANNA:\nHello.\n\nBEN:\nHi.",
    ],
)
def test_speaker_label_formats_are_recognized(text):
    assert get_turn_texts(text) == [("ANNA", "Hello."), ("BEN", "Hi.")]


def test_turns_allow_title_wrapped_lines_and_case_changes():
    assert get_turn_texts(
        "A talk\n\nDr. Ann Lee: It rained,\nshe said: all day.\nSpeaker 2: No.\nDR. ANN LEE: Yes."
    ) == [
        ("", "A talk"),
        ("Dr. Ann Lee", "It rained,\nshe said: all day."),
        ("Speaker 2", "No."),
        ("Dr. Ann Lee", "Yes."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Note: the ferry is late.",
        "From: Anna\nTo: Ben\nSubject: Keys\n\nI lost my keys.\n\nCall me.",
        "He said: go.\nShe said: no.\nHe said: why.",
        "王建国说：“我来了。”\n李小梅说：“我走了。”",
        "Warning: hot.\n\nOne.\n\nTwo.\n\nThree.\n\nFour.\n\nNote: cold.\n\nFive.\n\nNote: wet.",
        "Then he\nsaid: go. And she\nsaid: no, and added\nthis: why?",
        "http://a.example\nftp://b.example",
    ],
)
def test_prose_with_colons_has_no_turns(text):
    assert get_turn_texts(text) == []


@pytest.mark.parametrize(
    ("pack", "text"),
    [
        ("en", "Ivo Kern: He built bridges. His last one fell.\nUna Roth: She painted them."),
        ("en", 'Ivo Kern: He said "I build".\nUna Roth: She said "I paint".'),
        ("en", "CPU: It runs programs.\nRAM: It holds data.\nSSD: It keeps your files."),
        ("en", "From: Ivo\nTo: Una\nSubject: Keys\nI lost them.\n\nFrom: Una\nTo: Ivo\nSubject: Keys\nI have them."),
        ("en", "HISTORY: I saw Ivo Kern. He coughs.\nASSESSMENT: I suspect asthma.\nPLAN: I will call him."),
        ("en", "Monday: I met Ivo.\nTuesday: I called him."),
        ("en", "Term: Bridge\nDefinition: It spans a river.\nTerm: Dam\nDefinition: It blocks one."),
        ("en", "12:00:01 INFO: Started.\n12:00:02 ERROR: It failed.\n12:00:03 INFO: Stopped."),
        ("ud", "Von: Ivo\nAn: Una\nBetreff: Hut\nIch komme.\n\nVon: Una\nAn: Ivo\nBetreff: Hut\nIch auch."),
        ("es", "Historia: Me dice que tose.\nPlan: Yo lo llamaré."),
        ("zh", "王建国：他修了很多桥。\n李小梅：她画了这些桥。"),
    ],
)
def test_glossaries_headers_and_forms_have_no_turns(pack, text):
    assert get_turn_texts(text, pack=pack) == []


@pytest.mark.parametrize(
    ("pack", "text"),
    [
        ("en", "Ivo: I saw you.\nUna: I saw you.\nKai: I saw you.\nZoe: I saw you."),
        ("en", "Ivo: Where is Kai?\nUna: He left."),
        ("en", "Q: The car was red.\nA: It was blue.\nQ: It had a dent."),
        ("en", "ivo: hey\nuna: hi there\nivo: did you see it\nuna: no idea"),
        ("ud", "Ivo: Es regnet.\nUna: Schade.\nIvo: Ja."),
        ("es", "Ivo: Perdí mis llaves.\nUna: Yo las tengo."),
        ("fr", "Ivo : J'ai perdu le sac.\nUna : Je le vois."),
        ("zh", "王建国：我来了。\n李小梅：你好。"),
    ],
)
def test_recurring_speakers_or_conversational_turns_are_evidence(pack, text):
    assert len(get_turn_texts(text, pack=pack)) == len(text.splitlines())


@pytest.mark.parametrize("transcript", [None, True, False])
def test_only_a_guess_is_logged_and_once_despite_bisection(caplog, transcript):
    texts = ["ANNA: Hello.\nBEN: Hi.", "王建国昨天到了上海。"]
    list(corefsieve.load("en", transcript=transcript).pipe(texts, on_error=lambda error: None))
    expected = "Guessed that document 'text' is a transcript, with the speakers ANNA, BEN"
    assert [message.partition(".")[0] for message in caplog.messages] == [expected] * (transcript is None)


def test_transcript_option_overrides_detection():
    assert get_turn_texts("Anna: Hello.", True) == [("Anna", "Hello.")]
    assert corefsieve.load("en", transcript=False)("ANNA: Hello.\nBEN: Hi.").words.form[0] == "ANNA"


def test_first_person_pronouns_corefer_per_speaker(english):
    text = "ANNA: I lost my keys\nBEN: I found my hat\nANNA: I am glad"
    document = english(text)
    assert [(sentence.speaker, sentence.addressee, sentence.paragraph) for sentence in document.sentences] == [
        ("ANNA", "BEN", 0),
        ("BEN", "ANNA", 1),
        ("ANNA", "BEN", 2),
    ]
    assert document.text == text
    assert [(entity.name, [mention.start for mention in entity.mentions]) for entity in document.entities] == [
        ("ANNA", [6, 13, 47]),
        ("BEN", [26, 34]),
    ]
