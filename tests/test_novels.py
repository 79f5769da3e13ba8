"""The en-lit pack, and the metrics of the English benchmarks, through the real parser."""

import pytest

import corefsieve
from benchmarks.gap import Passage, compute_metrics
from corefsieve import Mention

CHAPTER = """Mr. Hale was reading when Mrs. Hale came in with Elizabeth Hale and her cousin.

“Lizzy has a letter,” said Mrs. Hale.

“I have burnt it,” said Elizabeth.

Hale laughed. He had never liked Lady Catherine, and Lady Catherine knew it. Catherine said nothing.

"""


@pytest.fixture(scope="module")
def novels():
    return corefsieve.load("en-lit")


def get_entity_numbers(document, *texts):
    return {number for number, mention in document.iter_numbered_mentions() if mention.text in texts}


def test_characters_are_distinct_unsplit_entities_in_long_book(novels):
    book = novels(CHAPTER * 40)
    names = [("Mr. Hale", "Hale"), ("Mrs. Hale",), ("Elizabeth", "Lizzy"), ("Lady Catherine",), ("Catherine",)]
    entity_numbers = [get_entity_numbers(book, *aliases) for aliases in names]
    assert [len(numbers) for numbers in entity_numbers] == [1] * 5
    assert len(set.union(*entity_numbers)) == 5


def test_first_person_refers_to_speaker_in_quotation_and_narrator_outside(novels):
    story = novels("I met Mr. Hale at the inn, and he greeted me.\n\n“Where is my horse?” said Mr. Hale.")
    assert get_entity_numbers(story, "I") == get_entity_numbers(story, "me") != get_entity_numbers(story, "Mr. Hale")
    assert get_entity_numbers(story, "Mr. Hale") == get_entity_numbers(story, "my") == get_entity_numbers(story, "he")


def test_gap_metric_distinguishes_possessor_from_possessed():
    text = "Mary's sister lost her keys."
    pronoun, mary, sister, phrase = (
        Mention(*span, 0, 0, text[slice(*span)]) for span in ((19, 22), (0, 4), (7, 13), (0, 13))
    )
    resolved = [corefsieve.Document(text, entities=[corefsieve.Entity("", [phrase, pronoun])])]
    assert compute_metrics([Passage(text, pronoun, [(mary, False), (sister, True)])], resolved)["f1"] == 100
    assert compute_metrics([Passage(text, pronoun, [(mary, True), (sister, False)])], resolved)["f1"] == 0
