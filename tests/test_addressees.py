"""The second-person pronouns of different speakers corefer only where there is evidence."""

import pytest

import corefsieve
from helpers import build_tree_document, list_chains

SPEAKERS = ("Ann", "Bob", "Carl", "Diana")
WITHOUT_OPTIONS = [(), ("classifiers",)]


def count_joined_pronouns(document, pronoun):
    """Return the largest number of occurrences of `pronoun` in one entity, or 1 if no entity has it."""
    return max([1, *(chain.count(pronoun) for chain in list_chains(document))])


def build_transcript(sentence, speakers=SPEAKERS):
    words = sentence.split()
    return {"sentences": [words] * len(speakers), "speakers": [[name] * len(words) for name in speakers]}


@pytest.mark.parametrize("without", WITHOUT_OPTIONS)
@pytest.mark.parametrize("pack", ["en", "en-lit", "en-bio"])
def test_english_addressees_of_four_speakers_differ(pack, without):
    resolver = corefsieve.load(pack, without=without)
    labelled = resolver(build_transcript("I saw you ."))
    assert (count_joined_pronouns(labelled, "you"), count_joined_pronouns(labelled, "I")) == (1, 1)
    quoted = resolver("\n\n".join(f'"I saw you," said {name}.' for name in SPEAKERS))
    assert count_joined_pronouns(quoted, "you") == 1


@pytest.mark.parametrize("without", WITHOUT_OPTIONS)
def test_one_speakers_addressee_is_one_entity(without):
    document = corefsieve.load("en", without=without)(build_transcript("I saw you .", SPEAKERS * 2))
    assert count_joined_pronouns(document, "you") == 2


def test_chinese_addressees_of_four_speakers_differ():
    resolver = corefsieve.load("zh")
    quoted = "\n\n".join(f"{name}说：“我看见你了。”" for name in ("李梅", "张强", "王丽", "陈立"))
    assert count_joined_pronouns(resolver(build_transcript("我 看见 你 了 。")), "你") == 1
    assert count_joined_pronouns(resolver(quoted), "你") == 1


@pytest.mark.parametrize("without", WITHOUT_OPTIONS)
@pytest.mark.parametrize(
    ("pack", "forms"), [("ud", "Ich sah dich"), ("es", "Yo vi te"), ("fr", "Je vois toi"), ("ar", "أنا رأيت ك")]
)
def test_addressees_of_four_speakers_differ_in_given_trees(pack, forms, without):
    subject, verb, pronoun = forms.split()
    sentence = (
        f"{subject}/PRON/2/nsubj/Number=Sing|Person=1|PronType=Prs {verb}/VERB/0/root "
        f"{pronoun}/PRON/2/obj/Number=Sing|Person=2|PronType=Prs ./PUNCT/2/punct"
    )
    resolver = corefsieve.load(pack, without=without)
    for speakers, expected in ((SPEAKERS, 1), (["Ann"] * 4, 4)):
        document = build_tree_document(*(line for name in speakers for line in (f"# speaker = {name}", sentence)))
        assert count_joined_pronouns(resolver(document), pronoun) == expected
