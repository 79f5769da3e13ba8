"""Links and replacements in ordinary English prose that any reader would accept or reject."""

import pytest

from helpers import check_example


@pytest.mark.parametrize(
    "example",
    [
        "[The train]1 was late. [She]2 read a magazine.",
        "[The old ship]1 left port. [She]1 never came back.",
        "[The dog]1 barked. [He]1 wanted a walk.",
        "[The mechanic]1 opened the bonnet. [She]1 found the leak.",
        "[The nurse]1 came in. [He]1 changed the dressing.",
        "[The teapot]1 said nothing for a while. Then [she]1 began to cry.",
        "[Dovrin]1 was set up by [Leila Amsel]2 in 2004. [She]2 still owns half of it.",
        "[The curtains]1 were drawn. Sam kissed Ruth, and [they]2 laughed.",
        "[The suitcases]1 were heavy. [Noah]2 met [Alice]3, and [they]4 hugged.",
        "[The studies]1 differ in size, but [they]1 agree on the result.",
    ],
)
def test_personal_pronoun_requires_animate_antecedent(english, example):
    check_example(english, example)


@pytest.mark.parametrize(
    "example",
    [
        "[Simon Reed]1 phoned [Harold]2. [He]2 warned [Simon]1 about the storm.",
        "[Julia Kent]1 met [Sarah]2 at noon. [She]2 gave [Kent]1 the keys.",
        '[Mary Dunn]1 sold the farm. [Clara Webb]2 said: "Nobody blames [her]1."',
    ],
)
def test_pronoun_excludes_commanded_name_and_own_speaker(english, example):
    check_example(english, example)


@pytest.mark.parametrize(
    "example",
    [
        "[The Gold card]1 has no fee. [The Silver card]2 costs ten pounds.",
        "[The London branch]1 closed. [The Leeds branch]2 stayed open.",
        "[Our proposal]1 is cheap. [Their proposal]2 is faster.",
        "[Anna's essay]1 was long. [Peter's essay]2 was short.",
    ],
)
def test_contrasting_modifiers_separate_entities(english, example):
    check_example(english, example)


@pytest.mark.parametrize(
    "example",
    [
        "[Diego Faria]1 scored twice on Sunday. [The striker]1 now has ten goals.",
        "[Hannah Price]1 resigned on Friday. [The 52-year-old]1 had led the firm since 2010.",
        "[Nexor]1 raised its forecast. [The chipmaker]1 expects strong demand.",
        "[Pixelry]1 was released last spring. [The game]1 has sold a million copies.",
        "[Marks & Lowe Ltd]1 opened a shop. [The company]1 hired ten people.",
        "[Tom Avery]1 went to the clinic. [The doctor]2 examined him.",
        "[Mark Ellis]1 hailed a cab. [The driver]2 asked for the address.",
        "[Microsoft]1 sued a rival. [The software]2 was withdrawn.",
    ],
)
def test_description_links_only_to_name_that_it_describes(english, example):
    check_example(english, example)


@pytest.mark.parametrize(
    "text",
    [
        "A guest may bring his or her own towel.",
        "Omar Haddad (he/him) runs the desk.",
        "The laptop is slow. Ask IT about the licence.",
        "Few pupils passed, because they were ill.",
    ],
)
def test_resolved_text_keeps_pronoun_without_safe_replacement(english, text):
    assert english(text).resolved_text() == text


def test_resolved_text_drops_vague_quantifier(english):
    resolved = english("Several nurses complained because they were tired.").resolved_text()
    assert resolved == "Several nurses complained because the nurses were tired."
