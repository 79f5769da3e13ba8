"""Derive the tables in rules/en/facts from openly licensed data."""

import json
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.metadata import distribution
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.corpora import Corpora
from benchmarks.report import Report
from corefsieve.frontends.models import load_model
from corefsieve.utils.arrays import Array

FACTS_DIRECTORY = Path(__file__).parent.parent / "rules" / "en" / "facts"
WORDNET_DIRECTORY = Path("/usr/share/wordnet")
"""The install location of Debian's wordnet-base."""
COMMON_WORD_COUNT = 220_000
VECTOR_WORD_COUNT, DIMENSION_COUNT = 20_000, 64
MIN_NAME_COUNT, MIN_GENDER_FRACTION = 400, 0.85
# The names of WordNet's lexicographer files for nouns, which are numbered from FIRST_NOUN_FILE.
NOUN_CLASSES = (
    "top act animal artifact attribute body cognition communication event feeling food group location motive object "
    "person phenomenon plant possession process quantity relation shape state substance time"
)
FIRST_NOUN_FILE = 3
MAX_SENSES, MAX_HYPERNYM_LEVELS, MIN_HYPERNYM_DEPTH = 2, 4, 4
MAX_WORDS_PER_SYNSET, MAX_BROADER_NOUNS = 3, 14
MIN_TYPE_PROBABILITY = 0.6
"""A predicted entity type with a lower probability is marked with "?"."""
WORDNET_CREDIT = "Derived from WordNet 3.0, Copyright 2006 by Princeton University; see README.md."


class Synset(NamedTuple):
    """A WordNet noun synset. `hypernyms` holds the offsets of other synsets."""

    noun_class: str
    words: list[str]
    hypernyms: list[str]
    is_instance: bool


def _read_synsets() -> dict[str, Synset]:
    synsets = {}
    for line in (WORDNET_DIRECTORY / "data.noun").read_text("utf-8").splitlines():
        if not line.startswith(" "):
            offset, file_number, _, word_count, *fields = line.partition("|")[0].split()
            words = [word.lower() for word in fields[: 2 * int(word_count, 16) : 2]]
            hypernyms = re.findall(r" @i? (\d{8}) n", line)
            synsets[offset] = Synset(
                NOUN_CLASSES.split()[int(file_number) - FIRST_NOUN_FILE], words, hypernyms, is_instance=" @i " in line
            )
    return synsets


def _read_senses() -> dict[str, list[str]]:
    """Return the offsets of each noun's synsets, most frequent first."""
    rows = (
        line.split() for line in (WORDNET_DIRECTORY / "index.noun").read_text("utf-8").splitlines() if line[0] != " "
    )
    return {row[0]: row[-int(row[2]) :] for row in rows}


def _derive_noun_tables(common_words: set[str]) -> dict[str, dict[str, str]]:
    synsets = _read_synsets()

    def compute_depth(offset: str) -> int:
        return 1 + compute_depth(synsets[offset].hypernyms[0]) if synsets[offset].hypernyms else 0

    def list_head_words(offsets: list[str]) -> list[str]:
        return [
            word.rpartition("_")[2]
            for offset in offsets
            for word in synsets[offset].words[:MAX_WORDS_PER_SYNSET]
            if "_of_" not in word
        ]

    classes, broader_nouns = {}, {}
    for noun, senses in _read_senses().items():
        if noun not in common_words:
            continue
        # A top-level synset, such as "person", takes the class that one of its words names.
        noun_class = synsets[senses[0]].noun_class
        classes[noun] = (
            next((word for word in synsets[senses[0]].words if word in NOUN_CLASSES.split()), noun_class)
            if noun_class == "top"
            else noun_class
        )
        level, related_words = senses[:MAX_SENSES], []
        for _ in range(MAX_HYPERNYM_LEVELS + 1):
            related_words += list_head_words(level)
            level = [
                hypernym
                for offset in level
                for hypernym in synsets[offset].hypernyms
                if compute_depth(hypernym) >= MIN_HYPERNYM_DEPTH
            ]
        if related_words := [word for word in dict.fromkeys(related_words) if word != noun and word in common_words]:
            broader_nouns[noun] = " ".join(related_words[:MAX_BROADER_NOUNS])
    return {"noun_class": classes, "broader_nouns": broader_nouns}


def _derive_name_genders() -> dict[str, str]:
    names = json.loads(
        Path(str(distribution("nomquamgender").locate_file("nomquamgender/name_data.json"))).read_bytes()
    )
    return {
        name: "Fem" if female_fraction > 0.5 else "Masc"
        for name, (_, name_count, female_fraction, *_) in names.items()
        if name_count >= MIN_NAME_COUNT
        and max(female_fraction, 1 - female_fraction) >= MIN_GENDER_FRACTION
        and name.isalpha()
        and len(name) > 1
    }


def _iter_typed_heads(directory: Path) -> Iterator[tuple[str, str, str]]:
    """Yield the file name, lemma and entity type of each noun that is the last word of a GUM mention."""
    for file in sorted(directory.glob("*.conllu")):
        types: dict[str, str] = {}
        for row in (line.split("\t") for line in file.read_text("utf-8").splitlines()):
            if len(row) == 10 and (entity_field := re.search(r"Entity=([^|]*)", row[-1])):
                _, _, lemma, upos, *_ = row
                types |= dict(re.findall(r"\((\d+)-([a-z]+)", entity_field[1]))
                innermost = re.search(r"\((\d+)-[^()]*\)|(?:^|\))(\d+)\)", entity_field[1])
                if innermost and upos in ("NOUN", "PROPN"):
                    yield file.name, lemma.lower(), types[innermost[1] or innermost[2]]


def _predict_word_types(directory: Path, vectors: Mapping[str, Array], target_words: list[str]) -> dict[str, str]:
    """Predict the entity type of `target_words` with a linear model of word vectors, fitted on GUM."""
    file_counts = Counter(
        (lemma, entity_type) for _, lemma, entity_type in set(_iter_typed_heads(directory)) if lemma in vectors
    )
    rows = sorted(file_counts)
    model = LogisticRegression(C=5, max_iter=500).fit(
        [vectors[lemma] for lemma, _ in rows],
        [entity_type for _, entity_type in rows],
        sample_weight=np.sqrt([file_counts[row] for row in rows]),
    )
    probabilities = model.predict_proba([vectors[word] for word in target_words])
    return {
        word: model.classes_[row.argmax()] + "?" * bool(row.max() < MIN_TYPE_PROBABILITY)
        for word, row in zip(target_words, probabilities, strict=True)
    }


def _write_table(name: str, table: Mapping[str, str], credit: str) -> None:
    lines = [f"# {credit}", *(f"{key}\t{value}" for key, value in sorted(table.items()))]
    (FACTS_DIRECTORY / f"{name}.tsv").write_text("\n".join(lines) + "\n", "utf-8")


def rebuild_fact_tables(corpora: Corpora, options: Namespace) -> Report:
    """Derive rules/en/facts. Requires WordNet and the package nomquamgender. Modifies the checkout."""
    vocabulary = load_model("en_core_web_lg", allow_directory=False).vocab
    # The keys are sorted by frequency, and all capitalisations of a word share one vector.
    spellings = [vocabulary.strings[key] for key in islice(vocabulary.vectors.key2row, COMMON_WORD_COUNT)]
    words = [word for word in spellings if word.isalpha() and word.isascii()]
    vectors = {
        word.lower(): (vector := np.asarray(vocabulary.get_vector(word))) / np.linalg.norm(vector) for word in words
    }
    tables = _derive_noun_tables(set(vectors))
    is_capitalised = {word.lower(): word.istitle() for word in reversed(words)}
    nouns = [word for word in vectors if word in tables["noun_class"] or is_capitalised[word]]
    FACTS_DIRECTORY.mkdir(exist_ok=True)
    for name, table in tables.items():
        _write_table(name, table, WORDNET_CREDIT)
    tables |= {
        "name_gender": _derive_name_genders(),
        "word_type": _predict_word_types(corpora["gum"] / "full" / "train", vectors, nouns),
    }
    _write_table(
        "name_gender", tables["name_gender"], "Derived from nomquamgender's counts (MIT licence); see README.md."
    )
    _write_table(
        "word_type", tables["word_type"], "Model-labelled from GUM's entity types and word vectors; see README.md."
    )
    keys = [word for rank, word in enumerate(vectors) if word in tables["noun_class"] or rank < VECTOR_WORD_COUNT]
    centred = np.array([vectors[key] for key in keys])
    centred -= centred.mean(axis=0)
    reduced = centred @ np.linalg.svd(centred, full_matrices=False).Vh[1 : DIMENSION_COUNT + 1].T
    quantized = (31 * reduced / np.abs(reduced).max(axis=1, keepdims=True)).round().astype(np.int8)
    np.savez_compressed(
        FACTS_DIRECTORY / "likeness.npz", keys=np.frombuffer("\n".join(keys).encode(), np.uint8), vectors=quantized
    )
    return {**{name: len(table) for name, table in tables.items()}, "likeness": len(keys)}
