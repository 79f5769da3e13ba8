"""Evaluate the en-lit pack on LitBank's excerpts and on a whole novel."""

import re
from argparse import Namespace
from collections import Counter, defaultdict

import corefsieve
from benchmarks.corpora import Corpora
from benchmarks.report import Report
from benchmarks.timing import time_call
from corefsieve import Document
from corefsieve.pipeline.pipeline import LEARNED_PARTS
from corefsieve.scoring import score

NOVEL_ID = "1342_pride_and_prejudice"
# Model-listed: names that always refer to one character. "Miss Bennet" is omitted: it may be Jane or Elizabeth.
NAMES_BY_CHARACTER = {
    "Elizabeth": (
        "Elizabeth",
        "Lizzy",
        "Eliza",
        "Elizabeth Bennet",
        "Miss Elizabeth",
        "Miss Elizabeth Bennet",
        "Miss Eliza",
    ),
    "Darcy": ("Darcy", "Mr. Darcy", "Fitzwilliam Darcy"),
    "Jane": ("Jane",),
    "Bingley": ("Bingley", "Mr. Bingley"),
    "Wickham": ("Wickham", "Mr. Wickham", "George Wickham"),
    "Lydia": ("Lydia", "Miss Lydia"),
    "Mrs. Bennet": ("Mrs. Bennet",),
    "Collins": ("Mr. Collins",),
    "Lady Catherine": ("Lady Catherine", "Lady Catherine de Bourgh"),
    "Mr. Bennet": ("Mr. Bennet",),
}


def read_excerpts(corpora: Corpora, part: str) -> list[Document]:
    """Read one part of LitBank."""
    return list(corefsieve.read(corpora["litbank"] / part / "coref" / "conll"))


def read_training_excerpts(corpora: Corpora) -> list[Document]:
    """Read LitBank's training part, without the excerpt of the novel that `evaluate_novel` uses."""
    return [document for document in read_excerpts(corpora, "train") if not document.id.startswith(NOVEL_ID)]


def evaluate_litbank(corpora: Corpora, options: Namespace) -> Report:
    """Score the en-lit pack on LitBank's tokens, with singletons."""
    gold = read_excerpts(corpora, options.part)
    resolved = list(corefsieve.load("en-lit").pipe(gold))
    rule_responses = corefsieve.load("en-lit", without=LEARNED_PARTS).pipe(resolved)
    return {
        "whole_pack": score(gold, resolved, singletons=True).conll,
        "without_singletons": score(gold, resolved).conll,
        "rules_alone": score(gold, rule_responses, singletons=True).conll,
    }


def evaluate_characters(resolved: Document) -> Report:
    """Report how each character's mentions by name are distributed over the predicted entities."""
    character_by_name = {name: character for character, names in NAMES_BY_CHARACTER.items() for name in names}
    entity_counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for entity_number, mention in resolved.iter_numbered_mentions():
        if character := character_by_name.get(re.sub(r"['’]s$", "", " ".join(mention.text.split()))):
            entity_counts[character][entity_number] += 1
    main_entities = {character: counts.most_common(1)[0][0] for character, counts in entity_counts.items()}
    return {
        "in_one_entity": sum(len(counts) == 1 for counts in entity_counts.values()),
        "sharing_an_entity": sum(
            any(
                main_entities[character] in entity_counts[other_character]
                for other_character in entity_counts
                if other_character != character
            )
            for character in main_entities
        ),
        **{
            character: {
                "named": counts.total(),
                "in_the_main_entity": counts[main_entities[character]],
                "its_name": resolved.entities[main_entities[character] - 1].name,
                "its_mentions": len(resolved.entities[main_entities[character] - 1].mentions),
            }
            for character, counts in entity_counts.items()
        },
    }


def evaluate_novel(corpora: Corpora, options: Namespace) -> Report:
    """Check whether each of the ten main characters of Pride and Prejudice is one entity by name."""
    text = (corpora["litbank"] / "original" / f"{NOVEL_ID}.txt").read_text("utf-8")
    resolved, seconds = time_call(lambda: corefsieve.load("en-lit")(text))
    return {**evaluate_characters(resolved), "words": len(resolved.words), "seconds": seconds}
