"""GAP: passages from Wikipedia, each with a pronoun and two names that it may refer to."""

import csv
import re
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import corefsieve
from benchmarks.corpora import Corpora
from benchmarks.report import Report
from corefsieve import Document, Entity, Mention
from corefsieve.learning.examples import MatchCounts
from corefsieve.learning.reparsing import project_annotation
from corefsieve.pipeline.pipeline import LEARNED_PARTS

FILE_BY_PART = {"train": "gap-development.tsv", "dev": "gap-validation.tsv"}


class Passage(NamedTuple):
    """A GAP item. `names` pairs each name with whether the pronoun refers to it."""

    text: str
    pronoun: Mention
    names: list[tuple[Mention, bool]]

    def annotate_document(self, parsed: Document) -> Document:
        """Annotate `parsed` with a chain of the pronoun and its referent, if either name is the referent.

        The other name and the other PERSON entities become singletons, which provide negative examples.
        """
        if not (referents := [name for name, is_referent in self.names if is_referent]):
            return parsed
        people = [
            parsed.create_mention(span.start, span.end)
            for span in parsed.named_entities or ()
            if span.label == "PERSON"
        ]
        referent_words = set(re.findall(r"\w+", referents[0].text))
        distractors = [name for name, is_referent in self.names if not is_referent]
        distractors += [person for person in people if referent_words.isdisjoint(re.findall(r"\w+", person.text))]
        entities = [
            Entity(referents[0].text, [referents[0], self.pronoun]),
            *(Entity(distractor.text, [distractor]) for distractor in distractors),
        ]
        return project_annotation(parsed, Document(self.text, entities=entities))


def read_passages(file: Path) -> Iterator[Passage]:
    """Yield the passages of a GAP file. Their mentions have only character offsets."""

    def parse_mention(row: dict[str, str], column: str) -> Mention:
        start = int(row[f"{column}-offset"])
        return Mention(start=start, end=start + len(row[column]), token_start=0, token_end=0, text=row[column])

    for row in csv.DictReader(file.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        names = [(parse_mention(row, column), row[f"{column}-coref"] == "TRUE") for column in "AB"]
        yield Passage(row["Text"], parse_mention(row, "Pronoun"), names)


def is_linked(resolved: Document, pronoun: Mention, name: Mention) -> bool:
    """Return whether the pronoun's entity has a mention within `name`, or one that contains it at a boundary.

    A possessor does not count: "Mary's sister" is not Mary.
    """
    for entity in resolved.entities:
        if any((mention.start, mention.end) == (pronoun.start, pronoun.end) for mention in entity.mentions):
            for mention in entity.mentions:
                suffix = resolved.text[name.end : mention.end]
                is_possessor = suffix[:1] in ("'", "’") and suffix not in ("'", "’", "'s", "’s")
                is_inside_name = name.start <= mention.start and mention.end <= name.end
                contains_name = mention.start <= name.start and name.end <= mention.end
                if is_inside_name or (
                    contains_name and (mention.start == name.start or mention.end == name.end) and not is_possessor
                ):
                    return True
    return False


def compute_metrics(passages: list[Passage], resolved: list[Document]) -> dict[str, float]:
    """Return precision, recall and F1 over (pronoun, name) pairs, and F1 by the pronoun's gender."""

    def count_decisions(pronouns: tuple[str, ...]) -> MatchCounts:
        decisions = [
            (is_linked(document, passage.pronoun, name), is_referent)
            for passage, document in zip(passages, resolved, strict=True)
            for name, is_referent in passage.names
            if passage.pronoun.text.lower() in pronouns
        ]
        return MatchCounts.sum_counts(
            MatchCounts(is_predicted and is_referent, is_predicted, is_referent)
            for is_predicted, is_referent in decisions
        )

    masculine, feminine = count_decisions(("he", "him", "his")), count_decisions(("she", "her", "hers"))
    return {
        **MatchCounts.sum_counts([masculine, feminine]).as_dict(),
        "masculine_f1": masculine.f1,
        "feminine_f1": feminine.f1,
    }


def evaluate_gap(corpora: Corpora, options: Namespace) -> Report:
    """Score the en pack on GAP from raw text."""
    passages = list(read_passages(corpora["gap"] / FILE_BY_PART[options.part]))
    resolved = list(corefsieve.load("en").pipe(passage.text for passage in passages))
    rule_responses = list(corefsieve.load("en", without=LEARNED_PARTS).pipe(resolved))
    return {"whole_pack": compute_metrics(passages, resolved), "rules_alone": compute_metrics(passages, rule_responses)}
