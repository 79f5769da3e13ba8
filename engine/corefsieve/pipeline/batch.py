"""The stages after the front end, for documents that share their rules and settings."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from corefsieve.document import Entity
from corefsieve.interpreter.words import WordTable
from corefsieve.linking.linker import Linker, Links
from corefsieve.linking.program import Program
from corefsieve.models.calibration import Calibration
from corefsieve.models.classifier import Models
from corefsieve.packs.model import TunedSettings
from corefsieve.pipeline.draft import prepare_mentions
from corefsieve.postprocessing.confidence import apply_calibration, mark_confident_links, select_links
from corefsieve.postprocessing.entities import build_entities
from corefsieve.postprocessing.scheme import SchemeFilter
from corefsieve.utils.arrays import Array


@dataclass(frozen=True)
class BatchOptions:
    """The options of a pipeline that apply after the front end."""

    scheme: str
    singletons: bool = False
    gold_mentions: bool = False
    calibration: Calibration = field(default_factory=dict)
    min_confidence: float = 0.0


class Batch:
    """Extracts the mentions of `words` on construction. Each later stage runs on request, and can run repeatedly.

    Attributes:
        indices: The position of each of the batch's documents in the input of `Pipeline.create_batches`.
        settings: The relaxations and thresholds of the documents' genre.
        evaluator: Evaluates expressions on the batch's words and mentions.
    """

    def __init__(
        self,
        words: WordTable,
        program: Program,
        settings: TunedSettings,
        options: BatchOptions,
        indices: Sequence[int] = (),
    ) -> None:
        self.program, self.settings, self.options, self.indices = program, settings, options, list(indices)
        self.evaluator = prepare_mentions(words, program, options.gold_mentions)

    @cached_property
    def linker(self) -> Linker:
        """Holds the candidate pairs, which do not depend on the settings."""
        return Linker(self.evaluator, self.program, pruning=not self.options.gold_mentions)

    def link_mentions(self, settings: TunedSettings) -> Links:
        """Run the sieves under `settings`, and return every link with its confidence."""
        return apply_calibration(self.linker.link_mentions(settings), self.options.calibration)

    def mark_confident_links(self, links: Links) -> Array:
        """Return a bool mask of the links that are given, or known to reach `options.min_confidence`."""
        return mark_confident_links(links, self.evaluator.mentions, self.options.min_confidence)

    def filter_links(self, links: Links) -> Links:
        """Return the links that `mark_confident_links` selects."""
        return select_links(links, self.mark_confident_links(links))

    def create_scheme_filter(self, models: Models | None = None, links: Links | None = None) -> SchemeFilter:
        """Evaluate the annotation scheme on the mentions.

        Args:
            models: Classifiers for the mentions' edges. The default is the program's.
            links: If given, the filter is valid for these links only, and skips the edges of unlinked mentions.
        """
        scheme = self.program.rules.schemes[self.options.scheme]
        if self.options.gold_mentions:
            scheme = replace(scheme, drop_conditions={}, edges={}, edge_rules=())
        models = self.program.models if models is None else models
        return SchemeFilter(self.evaluator, scheme, self.options.singletons, models, links)

    def resolve_entities(self) -> list[list[Entity]]:
        """Run all remaining stages, and return the entities of each document."""
        links = self.filter_links(self.link_mentions(self.settings))
        return build_entities(self.evaluator, links, self.create_scheme_filter(links=links), self.program.rules.naming)
