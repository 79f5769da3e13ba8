"""Speakers and addressees from the headers and attributions of e-mail."""

import pytest

import corefsieve

THREAD = """From: "Duarte, Ines" <ines@example.org>
To: Tomas Lind
Subject: Re: The lease

I signed the lease.

On 3 May 2026 at 10:02 AM Tomas Lind <tomas@example.org>
wrote:
> I read the lease.
>
> On Friday, Petra Moss wrote:
>> I sent the lease.

You can relax.

-----Original Message-----
From: Petra Moss
To: Ines Duarte, Tomas Lind

I need a copy.
"""


def list_participants(document):
    return [
        (" ".join(document.words.form[sentence.start : sentence.start + 2]), sentence.speaker, sentence.addressee)
        for sentence in document.sentences
    ]


def test_headers_and_attributions_give_speakers(english):
    assert list_participants(english(THREAD)) == [
        ("The lease", "Ines Duarte", "Tomas Lind"),
        ("I signed", "Ines Duarte", "Tomas Lind"),
        ("On 3", "Ines Duarte", "Tomas Lind"),
        ("I read", "Tomas Lind", ""),
        ("On Friday", "Tomas Lind", "Petra Moss"),
        ("I sent", "Petra Moss", ""),
        ("You can", "Ines Duarte", "Tomas Lind"),
        ("I need", "Petra Moss", ""),
    ]


def test_quoted_first_person_differs_from_the_reply(english):
    text = "Petra Moss wrote:\n> I lost my key.\n\nI found my spare."
    chains = [{mention.start for mention in entity.mentions} for entity in english(text).entities]
    assert {0, text.index("I lost"), text.index("my key")} in chains
    assert {text.index("I found"), text.index("my spare")} in chains


@pytest.mark.parametrize(
    "text",
    [
        "From: a letter of 1890\n\nI am well.",
        "In her diary, Petra Moss wrote:\n\nI am well.",
        "```\nFrom: Petra Moss\nTo: Tomas Lind\n```\nI am well.",
    ],
)
def test_other_text_has_no_speakers(english, text):
    assert not any(sentence.speaker for sentence in english(text).sentences)


def test_transcript_option_disables_detection():
    assert not any(sentence.speaker for sentence in corefsieve.load("en", transcript=False)(THREAD).sentences)
