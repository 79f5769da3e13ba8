"""Run the pipeline for explanations and statistics."""

import os
import re
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

from corefsieve.document import Document
from corefsieve.explanation.analysis import Trace
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.packs.sections import DEFINITION_SECTIONS, compute_content_key
from corefsieve.pipeline import Pipeline
from corefsieve.utils.gc import pause_gc

_POST_PARSING_SECTIONS = (
    *DEFINITION_SECTIONS,
    "extract",
    "prune",
    "naming",
    "spelling",
    "sieves",
    "constraints",
    "schemes",
    "learning",
    "features",
)


class Inspector:
    """Runs a pipeline and keeps each batch's intermediate results. The arguments are those of `corefsieve.load`."""

    def __init__(self, pack: str | os.PathLike[str] | Pack = "en", **options: Any) -> None:
        self.pipeline = Pipeline(pack, **options)
        self.pack = self.pipeline.pack

    def has_same_front_end(self, other: Inspector) -> bool:
        """Return whether the documents that `other` prepared can be reused."""
        return self._front_end_key == other._front_end_key

    @cached_property
    def _front_end_key(self) -> Hashable:
        """A key of the sections that parsing may read, and the definitions and word lists they use transitively."""
        rules = self.pack.get_rules(GENERAL_GENRE)
        sections = [node for name, node in rules.sections if name not in _POST_PARSING_SECTIONS]
        definitions = {**dict(rules.sections.get_mapping("words")), **dict(rules.sections.get_mapping("predicates"))}
        lexicons = rules.namespace.lexicons
        # `texts` is a work queue: the loop appends the body of each definition that it visits.
        texts = [text for node in sections for text in node.iter_scalar_values()]
        dependency_keys: dict[str, Hashable] = {}
        for name in (name for text in texts for name in re.findall(r"[\w-]+", text) if name not in dependency_keys):
            dependency_keys[name] = (
                lexicons.get(name),
                getattr(lexicons.facts.get(name), "lines", None),
                compute_content_key(definitions.get(name)),
            )
            texts += definitions[name].iter_scalar_values() if name in definitions else ()
        return (
            tuple(self.pack.required_annotations),
            tuple(map(compute_content_key, sections)),
            tuple(dependency_keys.values()),
        )

    def trace_documents(self, prepared_documents: Sequence[Document]) -> list[Trace]:
        """Link the results of `Pipeline.prepare_documents`, and return the trace of each batch."""
        with self.pipeline.locate_regex_timeouts(), pause_gc():
            return list(map(Trace, self.pipeline.create_batches(prepared_documents, tunable=True)))
