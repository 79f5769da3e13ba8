"""Reduce a document's mentions to those that a format can represent, and describe what is lost."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from corefsieve.document import Document, Mention, Node

_MAX_QUOTED_CHARACTERS = 40


class LossReport:
    """Collects the changes that writing `document` in `format` makes."""

    def __init__(self, document: Document, format: str) -> None:
        self._document, self._format = document, format
        self._items_by_change: dict[str, list[str]] = {}

    def add_change(self, change: str, item: str) -> None:
        """Record that `item` underwent `change`, a clause such as "zero mentions are omitted"."""
        self._items_by_change.setdefault(change, []).append(item)

    def add_word_change(self, change: str, word_index: int, text: str) -> None:
        """Record `change` for `text`, which starts at the word `word_index`."""
        self.add_change(change, f"{text[:_MAX_QUOTED_CHARACTERS]!r} at word {word_index}")

    def add_mention_change(self, change: str, mention: Mention) -> None:
        """Record `change` for `mention`."""
        self.add_word_change(change, mention.token_start, mention.text)

    def format_warnings(self) -> list[str]:
        """Return one message per kind of change, with its first item and the number of others."""
        document = self._document
        prefix = f"{document.location}: " if document.location else ""
        return [
            f"{prefix}in the {self._format} output of document {document.unique_id!r}, {change}: {items[0]}"
            + (f" and {len(items) - 1} more" if len(items) > 1 else "")
            for change, items in self._items_by_change.items()
        ]


def report_gaps(mention: Mention, losses: LossReport) -> None:
    """Record a change if `mention`, which is written as one range, is discontinuous."""
    if mention.shape and len(mention.shape.parts) > 1:
        losses.add_mention_change("discontinuous mentions include their gaps", mention)


def list_word_mentions(mentions: list[Mention], losses: LossReport) -> list[Mention]:
    """Return those of `mentions` that cover words, for a format in which a mention is one range."""
    for mention in mentions:
        if mention.token_start == mention.token_end:
            losses.add_mention_change("zero mentions are omitted", mention)
        elif mention.shape:
            report_gaps(mention, losses)
    return [mention for mention in mentions if mention.token_start < mention.token_end]


def uncross_mentions(document: Document, mentions: list[Mention], losses: LossReport) -> Iterator[Mention]:
    """Yield one entity's `mentions` in order, changed so that no two overlap partly, which brackets cannot represent.

    A mention that starts inside another and ends after it is shortened to the words after it, or omitted if those
    lack its head. A mention with a `shape` was read from brackets, and is unchanged.
    """
    open_ends: list[int] = []
    pending = sorted(mentions, key=_get_sort_key, reverse=True)
    while pending:
        mention = pending.pop()
        while open_ends and open_ends[-1] <= mention.token_start:
            open_ends.pop()
        if mention.shape:
            yield mention
        elif not open_ends or mention.token_end <= open_ends[-1]:
            open_ends.append(mention.token_end)
            yield mention
        elif mention.head is not None and mention.head < open_ends[-1]:
            losses.add_mention_change("mentions that cross another of their entity are omitted", mention)
        else:
            losses.add_mention_change("mentions that cross another of their entity are shortened", mention)
            pending.append(document.create_mention(open_ends[-1], mention.token_end, mention.head))
            pending.sort(key=_get_sort_key, reverse=True)


def _get_sort_key(mention: Mention) -> tuple[int, int]:
    return mention.token_start, -mention.token_end


def iter_corefud_mentions(
    document: Document, has_empty_nodes: bool, losses: LossReport
) -> Iterator[tuple[int, Mention]]:
    """Yield (entity index, mention), changed so that each is within one sentence and has a span of its own.

    Args:
        document: A tokenized document.
        has_empty_nodes: Whether the output has the empty nodes that a mention's `shape` can refer to.
        losses: Receives the changes.
    """
    sentence_starts = [sentence.start for sentence in document.sentences]
    written_extents: set[tuple[int, int] | tuple[tuple[Node, Node], ...]] = set()
    for entity_index, entity in enumerate(document.entities):
        mentions = []
        for mention in entity.mentions:
            if mention.shape and has_empty_nodes:
                mentions.append(mention)
                continue
            if (mention.shape or not mention.text) and not list_word_mentions([mention], losses):
                continue
            anchor = mention.token_start if mention.head is None else mention.head
            start, end, *_ = document.sentences[bisect_right(sentence_starts, anchor) - 1]
            if start <= mention.token_start and mention.token_end <= end:
                mentions.append(replace(mention, shape=None) if mention.shape else mention)
                continue
            losses.add_mention_change("mentions that span sentences are shortened to one", mention)
            start, end = max(start, mention.token_start), min(end, mention.token_end)
            mentions.append(document.create_mention(start, end, mention.head))
        for mention in uncross_mentions(document, mentions, losses):
            extent = mention.shape.parts if mention.shape else (mention.token_start, mention.token_end)
            if extent in written_extents:
                losses.add_mention_change("mentions with the span of an earlier one are omitted", mention)
            else:
                written_extents.add(extent)
                yield entity_index, mention
