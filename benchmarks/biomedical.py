"""The en-bio pack on CRAFT: the dual-cost SVM against the plain one, accuracy from raw text, and training."""

import shutil
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

import corefsieve
from benchmarks import craft_lists
from benchmarks.accuracy import summarize_scores
from benchmarks.corpora import Corpora
from benchmarks.craft import align_chains, read_articles
from benchmarks.ontogum import score_by_characters
from benchmarks.refitting import RULES_DIRECTORY
from benchmarks.report import Report
from benchmarks.timing import get_peak_megabytes
from corefsieve import Document
from corefsieve.frontends import FrontEnd
from corefsieve.learning.crossval import BASELINE_EPSILON, crossval
from corefsieve.learning.crossval_report import format_tables
from corefsieve.learning.training import train_pack
from corefsieve.packs import Pack
from corefsieve.packs.pack import GENERAL_GENRE
from corefsieve.pipeline.pipeline import LEARNED_PARTS

PACK_NAME = "en-bio"
SVM_SIEVE = "dual-cost"
PACK_DIRECTORY = RULES_DIRECTORY / PACK_NAME


def parse_articles(corpora: Corpora, part: str) -> list[Document]:
    """Parse the raw text of CRAFT's articles, and align their annotated chains with the parser's words."""
    front_end = FrontEnd(Pack(PACK_NAME))
    return [
        align_chains(article, *front_end.prepare_documents([Document(article.text, article.id)]))
        for article in read_articles(corpora["craft"], part)
    ]


def evaluate_craft(corpora: Corpora, options: Namespace) -> Report:
    """Score the en-bio pack on CRAFT from raw text."""
    gold = read_articles(corpora["craft"], options.part)
    report: Report = {"documents": len(gold)}
    for name, pack_name, without in (
        ("whole_pack", PACK_NAME, ()),
        ("hand_written", PACK_NAME, LEARNED_PARTS),
        ("en_pack", "en", ()),
    ):
        responses = corefsieve.load(pack_name, without=without).pipe(document.text for document in gold)
        report[name] = summarize_scores(score_by_characters(gold, responses))
    return report


@contextmanager
def create_svm_pack(candidate_limit: int | None = None) -> Iterator[Pack]:
    """Yield a temporary extension of en-bio whose only sieve is the SVM, without learned pruning.

    Args:
        candidate_limit: The number of candidates per anaphor. None keeps the limit of en-bio.
    """
    rules = Pack(PACK_NAME).get_rules(GENERAL_GENRE)
    sieves: dict[str, object] = {sieve.name: "remove" for sieve in rules.sieves if sieve.name != SVM_SIEVE}
    if candidate_limit is not None:
        sieves[SVM_SIEVE] = {"search": {"limit": candidate_limit}}
    files = {
        "pack": {"format": 1, "extends": PACK_NAME},
        "sieves": sieves,
        "mentions": {"prune": {rule.name: "remove" for rule in rules.prunings if rule.classifier}},
    }
    with tempfile.TemporaryDirectory() as directory:
        for name, contents in files.items():
            Path(directory, f"{name}.yaml").write_text(yaml.safe_dump(contents), "utf-8")
        yield Pack(directory)


def evaluate_dual_cost(corpora: Corpora, options: Namespace) -> Report:
    """Compare the dual-cost SVM with the plain SVM in ten folds of CRAFT's training articles."""
    with create_svm_pack() as pack:
        result = crossval(pack, parse_articles(corpora, "train"), SVM_SIEVE)
    print("\n".join(format_tables(result)), file=sys.stderr)
    return {
        "plain": result.curve[BASELINE_EPSILON].as_dict(),
        "dual_cost": {**result.total.as_dict(), "epsilon": result.as_dict()["epsilon"]},
    }


def _train_pack_copy(corpora: Corpora, directory: Path) -> Report:
    """Copy the pack to `directory`, train it from raw text, and return the time and memory used."""
    start = time.process_time()
    shutil.copytree(Pack(PACK_NAME).directory, directory, ignore=shutil.ignore_patterns("learned"))
    documents = parse_articles(corpora, "train")
    train_pack(Pack(str(directory)), documents, credit=craft_lists.CREDIT)
    return {
        "words": sum(len(document.words) for document in documents),
        "processor_seconds": time.process_time() - start,
        "peak_megabytes": get_peak_megabytes(),
    }


def export_craft_conllu(corpora: Corpora, options: Namespace) -> Report:
    """Write CRAFT's parsed articles and their chains as CoNLL-U, in the extracted corpus's directory."""
    file = corpora["craft"] / f"{options.part}.conllu"
    file.write_text("".join(corefsieve.write(parse_articles(corpora, options.part), "conllu")), "utf-8")
    return {"file": str(file)}


def measure_training_cost(corpora: Corpora, options: Namespace) -> Report:
    """Measure the time and memory of parsing CRAFT's training articles and training en-bio."""
    with tempfile.TemporaryDirectory() as temp_directory:
        return _train_pack_copy(corpora, Path(temp_directory, PACK_NAME))


def rebuild_biomedical_pack(corpora: Corpora, options: Namespace) -> Report:
    """Derive the word lists of rules/en-bio from CRAFT, and retrain it. Modifies the checkout."""
    list_sizes = craft_lists.write_word_lists(corpora["craft"], PACK_DIRECTORY / "lexicons")
    with tempfile.TemporaryDirectory() as temp_directory:
        directory = Path(temp_directory, PACK_NAME)
        report = _train_pack_copy(corpora, directory)
        shutil.copytree(directory / "learned", PACK_DIRECTORY / "learned", dirs_exist_ok=True)
    return {"lists": list_sizes, **report}
