"""Derive the en-bio pack's word lists from the concept layers of CRAFT's training articles."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.craft import read_article_ids, read_article_text, read_concepts

CREDIT = (
    "The CRAFT corpus, annotated by Bada, Cohen, Hunter, Verspoor and their colleagues at the University of Colorado. "
    "CC BY 3.0."
)
MIN_ANNOTATED_FRACTION = 0.5
"""The fraction of a word's occurrences that must be annotated for it to be listed."""

_LIST_BY_LAYER = {"CL": "cell-nouns", "GO_CC": "component-nouns", "NCBITaxon": "organism-nouns"}
_SEQUENCE_CLASS_PATTERN_BY_LIST = {
    "variant-nouns": r"allele|variant|SNP|haplotype",
    "product-part-nouns": r"polypeptide|peptide|coiled_coil|helix|localization_signal",
    "product-nouns": r"transcript$|^(si|sh|r)RNA",
    "gene-nouns": r"^(gene|transgene|pseudogene|QTL)$",
    "gene-part-nouns": r"exon|intron|promoter|enhancer|silencer|UTR|codon|ORF|^TSS$|polyA",
    "subtype-nouns": r"(ortho|para|homo)logous_region",
    "construct-nouns": r"vector|plasmid|primer|cassette|clone|^(BAC|PAC|EST|contig|genome)$",
}
_WORD = re.compile(r"\w+(?:-\w+)*")


def derive_word_lists(craft_directory: Path) -> dict[str, list[str]]:
    """Return the gene names verbatim and, for each biotype, the lowercased last words of its annotations."""
    gene_counts: Counter[str] = Counter()
    head_counts_by_list: dict[str, Counter[str]] = defaultdict(Counter)
    texts = []
    for article_id in read_article_ids(craft_directory, "train"):
        texts.append(text := read_article_text(craft_directory, article_id))
        gene_counts.update(text[gene.start : gene.end] for gene in read_concepts(craft_directory, "PR", article_id))
        for layer in ("SO", *_LIST_BY_LAYER):
            for concept in read_concepts(craft_directory, layer, article_id):
                if list_name := _LIST_BY_LAYER.get(layer) or _find_sequence_list(concept.label):
                    head_counts_by_list[list_name].update(_WORD.findall(text[concept.start : concept.end].lower())[-1:])
    corpus_text = "\n".join(texts)
    word_lists = {
        "gene-names": sorted(
            name
            for name, count in gene_counts.items()
            if len(name) > 2 and count >= MIN_ANNOTATED_FRACTION * _count_occurrences(name, corpus_text)
        )
    }
    word_counts = Counter(_WORD.findall(corpus_text.lower()))
    for list_name, head_counts in head_counts_by_list.items():
        word_lists[list_name] = sorted(
            head
            for head, count in head_counts.items()
            if len(head) > 2 and count >= max(2, MIN_ANNOTATED_FRACTION * word_counts[head])
        )
    return word_lists


def write_word_lists(craft_directory: Path, output_directory: Path) -> dict[str, int]:
    """Write each list to `craft-NAME.txt`, and return the lists' sizes."""
    word_lists = derive_word_lists(craft_directory)
    header = [f"# From the training articles of: {CREDIT}", "# Rebuilt by: python -m benchmarks rebuild-bio"]
    for name, entries in word_lists.items():
        (output_directory / f"craft-{name}.txt").write_text("\n".join([*header, *entries, ""]), "utf-8")
    return {name: len(entries) for name, entries in word_lists.items()}


def _find_sequence_list(label: str) -> str | None:
    return next((name for name, pattern in _SEQUENCE_CLASS_PATTERN_BY_LIST.items() if re.search(pattern, label)), None)


def _count_occurrences(name: str, text: str) -> int:
    return len(re.findall(rf"{re.escape(name)}\b", text))
