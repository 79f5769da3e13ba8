"""Evaluate the zh pack on MMC, CLUEWSC and essays, and rebuild its learned files."""

import sys
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace

import corefsieve
from benchmarks import chinese_data
from benchmarks.chinese_characters import write_standard_characters
from benchmarks.chinese_data import CharSpan, Question
from benchmarks.corpora import Corpora
from benchmarks.refitting import RULES_DIRECTORY, copy_unfitted_pack, install_fitted_files
from benchmarks.report import Report
from corefsieve import Document
from corefsieve.frontends import FrontEnd
from corefsieve.learning.training import train_pack
from corefsieve.models.table_file import save_counts
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.pipeline.pipeline import LEARNED_PARTS
from corefsieve.resolver import Resolver
from corefsieve.scoring import score_pairs
from corefsieve.tuning.summary import format_summary
from corefsieve.tuning.tuner import tune_pack

PACK_DIRECTORY = RULES_DIRECTORY / "zh"
PARSERS = ("zh_core_web_sm", "zh_core_web_md")
CREDIT = (
    "MMC (boyuanzheng010/mmc on GitHub) and the Chinese literature data set "
    "(lancopku/Chinese-Literature-NER-RE-Dataset), by their authors and annotators"
)
THIRD_PERSON_PRONOUNS = ("他", "她", "它", "他们", "她们", "它们")


def score_dialogues(resolver: Resolver, scenes: Sequence[Document]) -> float:
    """Return the CoNLL score on MMC scenes."""
    return score_pairs(zip(scenes, resolver.pipe(scenes), strict=True), zeros=False).conll


def compute_question_accuracy(resolver: Resolver, questions: Sequence[Question]) -> float:
    """Return the percentage of CLUEWSC items that are answered correctly."""
    resolved = resolver.pipe(question.text for question in questions)
    correct_count = sum(
        question.predict_answer(document) == question.answer
        for question, document in zip(questions, resolved, strict=True)
    )
    return 100 * correct_count / len(questions)


def compute_pronoun_outcomes(essay: Document, chains: list[list[CharSpan]]) -> dict[CharSpan, bool]:
    """Return whether each third-person pronoun that follows a noun of its annotated chain is resolved correctly.

    It is correct if the nearest earlier noun of its predicted entity matches a noun of that chain.
    """
    entity_by_span = {(mention.start, mention.end): entity for entity in essay.entities for mention in entity.mentions}
    outcomes = {}
    for chain in chains:
        nouns = [(start, end) for start, end in chain if essay.text[start] not in "我你您他她它自" or end - start > 2]
        for start, end in chain:
            if essay.text[start:end] in THIRD_PERSON_PRONOUNS and nouns and nouns[0][1] <= start:
                mentions = entity_by_span[start, end].mentions if (start, end) in entity_by_span else []
                earlier_nouns = [
                    mention
                    for mention in mentions
                    if mention.end <= start and mention.text not in (*THIRD_PERSON_PRONOUNS, "自己")
                ]
                # The chains are partial, so an unannotated repetition of the noun is also correct.
                outcomes[start, end] = bool(earlier_nouns) and any(
                    noun_start < earlier_nouns[-1].end <= noun_end
                    or earlier_nouns[-1].text.endswith(essay.text[noun_start:noun_end])
                    for noun_start, noun_end in nouns
                )
    return outcomes


def compute_pronoun_accuracy(resolver: Resolver, essays: Sequence[tuple[Document, list[list[CharSpan]]]]) -> float:
    """Return the percentage of the essays' scored pronouns that are resolved correctly."""
    resolved = resolver.pipe(essay for essay, _ in essays)
    outcomes = [
        outcome
        for essay, (_, chains) in zip(resolved, essays, strict=True)
        for outcome in compute_pronoun_outcomes(essay, chains).values()
    ]
    return 100 * sum(outcomes) / len(outcomes)


def _measure_words_per_second(resolve: Callable[[], list[Document]]) -> float:
    start = time.process_time()
    return sum(len(document.words) for document in resolve()) / (time.process_time() - start)


def _evaluate_resolver(resolver: Resolver, corpora: Corpora, part: str) -> Report:
    essays = list(chinese_data.read_essays(corpora, part))
    return {
        "mmc": score_dialogues(resolver, chinese_data.read_scenes(corpora, part)),
        "cluewsc": compute_question_accuracy(resolver, list(chinese_data.read_questions(corpora, part))),
        "essay_pronouns": compute_pronoun_accuracy(resolver, essays),
        "raw_words_per_second": _measure_words_per_second(lambda: list(resolver.pipe(essay for essay, _ in essays))),
    }


def evaluate_chinese(corpora: Corpora, options: Namespace) -> Report:
    """Score the zh pack, whole and as rules alone."""
    return {
        "pack": _evaluate_resolver(corefsieve.load("zh"), corpora, options.part),
        "rules": _evaluate_resolver(corefsieve.load("zh", without=LEARNED_PARTS), corpora, options.part),
    }


def compare_chinese_parsers(corpora: Corpora, options: Namespace) -> Report:
    """Score the zh pack with each spaCy parser, on jieba's tokens."""
    return {name: _evaluate_resolver(corefsieve.load("zh", parser=name), corpora, options.part) for name in PARSERS}


def _train_tables(pack: Pack, scenes: list[Document], essays: list[Document]) -> None:
    """Use `essays` only for the word lists: their partial annotation would bias every probability downward."""
    counts, combined_counts = train_pack(pack, scenes).counts, train_pack(pack, scenes + essays).counts
    word_list_names = [rules.table.name for rules in pack.get_rules(GENERAL_GENRE).tables if rules.table.labels]
    tables = {**counts.tables, **{name: combined_counts.tables[name] for name in word_list_names}}
    save_counts(pack, replace(counts, tables=tables), scenes + essays, CREDIT)


def rebuild_chinese_pack(corpora: Corpora, options: Namespace) -> Report:
    """Derive, train and tune rules/zh without the held-out parts. Modifies the checkout."""
    write_standard_characters(PACK_DIRECTORY / "lexicons" / "standard-characters.txt")
    scenes = chinese_data.read_scenes(corpora, "train") + chinese_data.read_projected_scenes(corpora)
    with copy_unfitted_pack("zh") as directory:
        _train_tables(
            Pack(directory), scenes, chinese_data.prepare_annotated_essays(corpora, "train", FrontEnd(Pack(directory)))
        )
        tuning = tune_pack(Pack(directory), scenes, jobs=1)
        install_fitted_files(directory)
    print(*format_summary(tuning), sep="\n", file=sys.stderr)
    return tuning.as_dict()
