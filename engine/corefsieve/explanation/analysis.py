"""The trace of a resolved batch: the intermediate results that resolving normally discards."""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corefsieve.dsl.entity_tests import lower_condition
from corefsieve.dsl.expressions import Variable
from corefsieve.explanation.model import TextSpan
from corefsieve.explanation.rule_index import RuleIndex
from corefsieve.explanation.values import ValueFormatter
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.interpreter.mentions import MentionSpans
from corefsieve.linking.condition_mask import ConditionMask
from corefsieve.mentions.extraction import compute_static_pruning_mask, extract_mentions
from corefsieve.packs.conditions import Condition
from corefsieve.packs.model import PruningRule, TunedSettings
from corefsieve.pipeline import Batch
from corefsieve.utils.arrays import NONE, Array

type Extent = tuple[int, int]
"""The indices of a span's first and last word in the batch."""

_LINK_DEPENDENT_PROPERTIES = ("_link_tree", "_mentions_by_extent", "output_mentions")


class _LinkTreeNode(NamedTuple):
    depth: int
    parent: int
    parent_link: int


class Trace:
    """A linked batch with its intermediate results."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.evaluator, self.program, self.options = batch, batch.evaluator, batch.program, batch.options
        self.documents, self.linker = batch.evaluator.words.documents, batch.linker
        self.scheme = batch.create_scheme_filter()
        self.rule_index = RuleIndex(batch.program.rules)
        self._run_linker(batch.settings)

    def _run_linker(self, settings: TunedSettings) -> None:
        self.settings = settings
        self.unfiltered_links = self.batch.link_mentions(settings)
        """Every link that the kernel made."""
        self.links = self.batch.filter_links(self.unfiltered_links)
        """The links that reach the minimum confidence."""

    def relink_with_settings(self, settings: TunedSettings) -> Trace:
        """Return the trace for `settings`. Only the linking kernel runs again."""
        if settings == self.settings:
            return self
        relinked = copy(self)
        relinked._run_linker(settings)
        for property_name in _LINK_DEPENDENT_PROPERTIES:
            vars(relinked).pop(property_name, None)
        return relinked

    @cached_property
    def unpruned_evaluator(self) -> Evaluator:
        """An evaluator over all extracted mentions, before pruning."""
        return self.evaluator.bind_mentions(extract_mentions(self.evaluator, self.program.rules))

    @cached_property
    def unconditionally_pruned(self) -> list[tuple[PruningRule, Array]]:
        """The rules that prune under all settings, with bool masks over the mentions of `unpruned_evaluator`."""
        return [
            (rule, compute_static_pruning_mask(self.unpruned_evaluator, rule))
            for rule in self.program.rules.prunings
            if rule.static_conditions
        ]

    @property
    def pruned_by_settings(self) -> list[tuple[PruningRule, Array]]:
        """The pruning rules that depend on `settings`, with bool masks over the mentions of `evaluator`."""
        return [(rule, condition_mask.compute_mask(self.settings)) for rule, condition_mask in self.linker.prunings]

    @cached_property
    def output_mentions(self) -> tuple[Array, MentionSpans]:
        """The indices of the mentions in the output, and their output spans."""
        mentions, span_rows = self.scheme.select_mentions(self.links)
        return mentions, self.scheme.spans.take(span_rows)

    def get_output_entities(self) -> Array:
        """Return each mention's entity id, or NONE if it is not in the output: int64, shape (mention_count,)."""
        mentions, _ = self.output_mentions
        entity_ids = np.full(len(self.links.entity), NONE)
        entity_ids[mentions] = self.links.entity[mentions]
        return entity_ids

    def find_mention(self, extent: Extent) -> int | None:
        """Return the index of the mention that covers exactly `extent`, if any.

        Output spans take precedence over extracted spans, and those over the spans that mentions would have if linked.
        """
        return self._mentions_by_extent.get(extent)

    @cached_property
    def _mentions_by_extent(self) -> dict[Extent, int]:
        all_mentions = np.arange(self.evaluator.mentions.size)
        sources_by_ascending_precedence = (
            (all_mentions, self.scheme.spans.take(all_mentions)),
            (all_mentions, self.evaluator.mentions.spans),
            self.output_mentions,
        )
        return {
            (first, last): mention
            for mentions, spans in sources_by_ascending_precedence
            for mention, first, last in zip(mentions.tolist(), spans.first.tolist(), spans.last.tolist(), strict=True)
        }

    def get_text_span(self, extent: Extent) -> TextSpan:
        """Return the text of `extent`, with offsets relative to its document."""
        words, (batch_first, _) = self.evaluator.words, extent
        document_index = int(words.document[batch_first])
        first, last = (word_index - int(words.offsets[document_index]) for word_index in extent)
        mention = self.documents[document_index].create_mention(first, last + 1)
        return TextSpan(
            text=mention.text,
            start=mention.start,
            end=mention.end,
            token_start=first,
            token_end=last + 1,
            sentence=int(words.get_column("sentence")[batch_first]) + 1,
        )

    def get_mention_span(self, mention: int) -> TextSpan:
        """Return the extracted span of the mention with index `mention`."""
        spans = self.evaluator.mentions.spans
        return self.get_text_span((int(spans.first[mention]), int(spans.last[mention])))

    def create_value_formatter(
        self,
        bindings: dict[Variable, int],
        evaluator: Evaluator | None = None,
        get_entities: Callable[[], Array] | None = None,
    ) -> ValueFormatter:
        """Create a `ValueFormatter` with this trace's rules and settings. `evaluator` defaults to the trace's."""
        return ValueFormatter(
            evaluator or self.evaluator, self.program.rules.namespace, self.settings, bindings, get_entities
        )

    def evaluate_condition(self, condition: Condition, evaluator: Evaluator, variable: Variable, row: int) -> bool:
        """Evaluate a condition on one word or mention, with `variable` bound to the index `row`."""
        frame = Frame.from_rows(variable, np.array([row]))
        condition_mask = ConditionMask(evaluator, lower_condition(condition.expression), frame)
        return bool(condition_mask.compute_mask(self.settings)[0])

    def find_link_path(self, first_mention: int, second_mention: int) -> list[int]:
        """Return the indices in `unfiltered_links` of the links that connect two mentions; empty if none do."""
        if self.unfiltered_links.entity[first_mention] != self.unfiltered_links.entity[second_mention]:
            return []
        path = []
        shallower, deeper = first_mention, second_mention
        while shallower != deeper:
            shallower, deeper = sorted((shallower, deeper), key=lambda mention: self._link_tree[mention].depth)
            node = self._link_tree[deeper]
            path.append(node.parent_link)
            deeper = node.parent
        return path

    @cached_property
    def _link_tree(self) -> dict[int, _LinkTreeNode]:
        """The node of each linked mention. The links of an entity form a tree, rooted at its first mention."""
        links, adjacency = self.unfiltered_links, defaultdict(list)
        for link, (anaphor, candidate) in enumerate(zip(links.anaphor.tolist(), links.candidate.tolist(), strict=True)):
            adjacency[anaphor].append((candidate, link))
            adjacency[candidate].append((anaphor, link))
        nodes: dict[int, _LinkTreeNode] = {}
        for root in sorted(adjacency):
            if root in nodes:
                continue
            nodes[root] = _LinkTreeNode(depth=0, parent=NONE, parent_link=NONE)
            queue = [root]
            for mention in queue:
                for neighbour, link in adjacency[mention]:
                    if neighbour not in nodes:
                        nodes[neighbour] = _LinkTreeNode(nodes[mention].depth + 1, mention, link)
                        queue.append(neighbour)
        return nodes
