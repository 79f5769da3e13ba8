"""Coreference resolution whose linguistics is all in rule files."""

import os
from collections.abc import Iterable
from typing import Any

from corefsieve.document import Document, Entity, Mention
from corefsieve.errors import CorefsieveError, InputError, PackError, ParserError
from corefsieve.formats import read, write
lazy from corefsieve.resolver import Resolver

__all__ = [
    "CorefsieveError",
    "Document",
    "Entity",
    "InputError",
    "Mention",
    "PackError",
    "ParserError",
    "load",
    "read",
    "write",
]


def load(
    pack: str | os.PathLike[str] = "en",
    genre: str | None = None,
    *,
    scheme: str | None = None,
    singletons: bool = False,
    gold_mentions: bool = False,
    without: Iterable[str] = (),
    parser: str | os.PathLike[str] | None = None,
    names: str | os.PathLike[str] | Iterable[Any] | None = None,
    names_encoding: str = "utf-8",
    transcript: bool | None = None,
    min_confidence: float = 0.0,
) -> Resolver:
    """Load a pack and return a resolver for it. The options are those of `corefsieve resolve`.

    Args:
        pack: A shipped pack's name, or a pack's directory.
        genre: The genre of all documents. By default each document's `genre` is used.
        scheme: The name of one of the pack's annotation schemes. By default the pack's default scheme is used.
        singletons: Whether to keep entities that have one mention.
        gold_mentions: Whether to link the input's annotated mentions instead of extracting mentions.
        without: Parts to disable: "tuning", "lexical", "classifiers", or the names of sieves and classifiers.
        parser: A spaCy model's name or directory, instead of the pack's parser. It is loaded on first use.
        names: Known names for all documents, with their aliases and attributes: a file, a list or a dict.
        names_encoding: The text encoding of `names`, if that is a file.
        transcript: Whether raw text has speaker labels. By default that is detected.
        min_confidence: The confidence, from 0 to 1, that a link must be known to reach. Given links always stay.

    Returns:
        A resolver. Call it on one text or document, or pass many to its `pipe` method.

    Raises:
        PackError: The pack is missing or invalid, or lacks a genre, scheme or sieve that an argument names.
        InputError: `names` or `min_confidence` is invalid.
    """
    resolver = Resolver(
        pack,
        genre=genre,
        scheme=scheme,
        singletons=singletons,
        gold_mentions=gold_mentions,
        without=without,
        parser=parser,
        names=names,
        names_encoding=names_encoding,
        transcript=transcript,
        min_confidence=min_confidence,
    )
    # Not in the constructor, which also runs in each worker process.
    resolver.pipeline.warn_of_unmeasured_rules()
    return resolver
