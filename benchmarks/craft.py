"""Read CRAFT's articles as raw text, with their identity chains and concept layers."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from scipy.cluster.hierarchy import DisjointSet

from benchmarks.ontogum import create_character_mention
from corefsieve.document import Document, create_annotated_entity

type Extent = tuple[tuple[int, int], ...]
"""A mention's character spans. A discontinuous mention has several."""


class Concept(NamedTuple):
    """A character span that is annotated with the ontology class `label`."""

    start: int
    end: int
    label: str


def read_article_ids(craft_directory: Path, part: str) -> list[str]:
    """Return the ids of the "train" or "dev" articles."""
    return (craft_directory / "articles" / "ids" / f"craft-ids-{part}.txt").read_text("utf-8").split()


def read_article_text(craft_directory: Path, article_id: str) -> str:
    """Return the text without newline translation, which would shift the annotations' offsets."""
    return (craft_directory / "articles" / "txt" / f"{article_id}.txt").read_bytes().decode("utf-8")


def read_articles(craft_directory: Path, part: str) -> list[Document]:
    """Return raw text with the chains that have two or more continuous mentions. Token offsets are placeholders."""
    documents = []
    for article_id in read_article_ids(craft_directory, part):
        text = read_article_text(craft_directory, article_id)
        chains = _read_identity_chains(craft_directory / "coreference-annotation" / "knowtator-2" / f"{article_id}.xml")
        continuous_chains = ([extent[0] for extent in chain if len(extent) == 1] for chain in chains)
        entities = [
            create_annotated_entity([create_character_mention(start, end, text[start:end]) for start, end in spans])
            for spans in continuous_chains
            if len(spans) > 1
        ]
        entities.sort(key=lambda entity: (entity.mentions[0].start, entity.mentions[0].end))
        documents.append(Document(text, article_id, entities=entities))
    return documents


def read_concepts(craft_directory: Path, layer: str, article_id: str) -> Iterator[Concept]:
    """Yield the continuous annotations of one layer (PR, SO, CL, GO_CC or NCBITaxon) in one article."""
    layer_directory = craft_directory / "concept-annotation" / layer / layer / "knowtator"
    root = ElementTree.parse(layer_directory / f"{article_id}.txt.knowtator.xml")
    labels = {element.get("id"): element.findtext("mentionClass", "") for element in root.iterfind("classMention")}
    for annotation in root.iterfind("annotation"):
        if len(extent := _parse_extent(annotation)) == 1:
            yield Concept(*extent[0], next(labels[mention.get("id")] for mention in annotation.iterfind("mention")))


def align_chains(article: Document, parsed: Document) -> Document:
    """Return `parsed` with the chains of `article`, omitting mentions that start or end inside a word."""
    starts, ends = parsed.words.start, parsed.words.end
    entities = []
    for entity in article.entities:
        mentions = []
        for mention in entity.mentions:
            token_start, token_end = bisect_left(starts, mention.start), bisect_right(ends, mention.end)
            if token_start < token_end and (starts[token_start], ends[token_end - 1]) == (mention.start, mention.end):
                mentions.append(parsed.create_mention(token_start, token_end))
        if len(mentions) > 1:
            entities.append(create_annotated_entity(mentions))
    return replace(parsed, entities=entities)


def _parse_extent(annotation: ElementTree.Element) -> Extent:
    return tuple(sorted((int(span.attrib["start"]), int(span.attrib["end"])) for span in annotation.iterfind("span")))


def _read_identity_chains(file: Path) -> Sequence[set[Extent]]:
    """Merge chains that share a mention. Apposition is a separate relation, and is ignored."""
    root = ElementTree.parse(file)
    extent_by_annotation = {annotation.get("id"): _parse_extent(annotation) for annotation in root.iter("annotation")}
    extent_by_vertex = {
        vertex.get("id"): extent_by_annotation[vertex.get("annotation")] for vertex in root.iter("vertex")
    }
    chains = DisjointSet()
    for link in root.iter("triple"):
        if link.get("property") == "Coreferring strings":
            endpoints = extent_by_vertex[link.get("subject")], extent_by_vertex[link.get("object")]
            for extent in endpoints:
                chains.add(extent)
            chains.merge(*endpoints)
    subsets: Sequence[set[Extent]] = chains.subsets()
    return subsets
