"""Give induced rules examples from the corpus, and protect the examples that a pack already has."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from itertools import groupby

from corefsieve.analysis.examples import Example, find_examples, parse_example_markup, remove_whitespace
from corefsieve.analysis.outcomes import run_examples
from corefsieve.analysis.parses import list_parse_files, load_stored_parses, read_parse, serialize_parse
from corefsieve.document import NO_HEAD, Document, Span, Words
from corefsieve.errors import CorefsieveError, SourceLocation
from corefsieve.induction.rules import InducedRule, WordSpan
from corefsieve.packs.nodes import ScalarNode
from corefsieve.packs.pack import Pack

_RUNNABLE_KINDS = ("edge", "drop", "prune", "extract", "link", "constraint")
_MAX_ATTEMPTS, _MAX_WORDS = 20, 200
_MARKUP_CHARACTER_PATTERN = re.compile(r"[\[\]{¶]")


class InheritedExamples:
    """The examples that hold in a pack before induction, which must go on holding."""

    def __init__(self, pack: Pack) -> None:
        self._parses = load_stored_parses(list_parse_files(pack))
        self._failing = self._find_failing(pack)

    def are_broken_by(self, pack: Pack) -> bool:
        return bool(self._find_failing(pack) - self._failing)

    def _find_failing(self, pack: Pack) -> set[tuple[str, str]]:
        parses = ((example, self._parses.get(remove_whitespace(example.text))) for example in find_examples(pack)[0])
        results = run_examples(pack, [(example, parse) for example, parse in parses if parse])
        return {(result.example.rule, result.example.text) for result in results if result.failures}


def attach_examples(pack: Pack, rules: Sequence[InducedRule], documents: Sequence[Document]) -> str:
    """Set each rule's `example` to the shortest excerpt on which `check` finds that the rule acts.

    A rule that has none, as it needs the whole document or cannot hold `examples`, gets the shortest as a comment.

    Args:
        pack: The pack with `rules` applied.
        rules: The rules, which are modified.
        documents: The documents that `InducedRule.instances` refer to.

    Returns:
        The excerpts' parses, as CoNLL-U.
    """
    attempts: list[tuple[InducedRule, str, str]] = []
    cases: list[tuple[Example, Document]] = []
    for rule in rules:
        for markup, stored, parse in _iter_excerpts(rule, documents):
            rule.example = rule.example or markup
            if rule.kind not in _RUNNABLE_KINDS:
                break
            attempts.append((rule, markup, stored))
            cases.append((parse_example_markup(ScalarNode(SourceLocation(""), markup), rule.path), parse))
    results = {id(result.example): result for result in run_examples(pack, cases)}
    parses = {}
    for (rule, markup, stored), (example, _) in zip(attempts, cases, strict=True):
        result = results[id(example)]
        if result.is_rule_triggered and not result.failures and not rule.is_example_runnable:
            rule.example, rule.is_example_runnable, parses[remove_whitespace(example.text)] = markup, True, stored
    return "".join(parses.values())


def _iter_excerpts(rule: InducedRule, documents: Sequence[Document]) -> Iterator[tuple[str, str, Document]]:
    """Yield the markup, the stored parse and the parse as read back, of the shortest instances."""
    bounds = [(_find_sentence_bounds(documents[spans[0].document], spans), spans) for spans in rule.instances]
    for (start, end), spans in sorted(bounds, key=lambda item: item[0][1] - item[0][0])[:_MAX_ATTEMPTS]:
        if end - start > _MAX_WORDS:
            return
        with suppress(CorefsieveError):
            excerpt = slice_document(documents[spans[0].document], start, end)
            stored = serialize_parse(replace(excerpt, id=rule.path.replace("/", "-")), "the corpus")
            parse = read_parse(stored)
            if "\\" not in parse.text:
                labels = [""] if len(spans) == 1 else ["1", "1" if rule.kind == "link" else "2"]
                marks = [
                    Span(span.start - start, span.end - start, label) for span, label in zip(spans, labels, strict=True)
                ]
                yield format_markup(parse, marks), stored, parse


def _find_sentence_bounds(document: Document, spans: Sequence[WordSpan]) -> tuple[int, int]:
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    sentences = [sentence for sentence in document.sentences if sentence.start < end and start < sentence.end]
    return sentences[0].start, sentences[-1].end


def slice_document(document: Document, start: int, end: int) -> Document:
    """Return the words from `start` up to `end`, which are sentence boundaries, with their parse."""
    words = Words(*(getattr(document.words, column.name)[start:end] for column in fields(Words)))
    words, offset = _split_multiword_tokens(words, document.text), words.start[0]
    return Document(
        document.text[offset : words.end[-1]],
        words=replace(
            words,
            start=[position - offset for position in words.start],
            end=[position - offset for position in words.end],
            head=[NO_HEAD if head == NO_HEAD else head - start for head in words.head],
        ),
        sentences=[
            sentence._replace(start=sentence.start - start, end=sentence.end - start, paragraph=0)
            for sentence in document.sentences
            if start <= sentence.start < end
        ],
        named_entities=document.named_entities
        and [
            Span(span.start - start, span.end - start, span.label)
            for span in document.named_entities
            if start <= span.start and span.end <= end
        ],
    )


def _split_multiword_tokens(words: Words, text: str) -> Words:
    """Divide the characters of a token among the words that share them, so that brackets can stand between those."""
    forms, starts, ends = list(words.form), list(words.start), list(words.end)
    for (start, end), group in groupby(range(len(words)), lambda index: (words.start[index], words.end[index])):
        if 1 < len(indices := list(group)) <= end - start:
            for remaining, index in zip(reversed(range(len(indices))), indices, strict=True):
                stop = min(start + len(forms[index]), end - remaining) if remaining else end
                forms[index], starts[index], ends[index], start = text[start:stop], start, stop, stop
    return replace(words, form=forms, start=starts, end=ends)


def format_markup(document: Document, marks: Sequence[Span]) -> str:
    """Return the text on one line, with each span of words in brackets that its label follows."""
    words = document.words
    closing = [(words.end[mark.end - 1], 0, -mark.start, f"]{mark.label}") for mark in marks]
    opening = [(words.start[mark.start], 1, -mark.end, "[") for mark in marks]
    markup, position = "", 0
    for offset, _, _, bracket in [*sorted(closing + opening), (len(document.text), 0, 0, "")]:
        text = _MARKUP_CHARACTER_PATTERN.sub(r"\\\g<0>", document.text[position:offset])
        markup += ("\\" if position and text[:1].isdecimal() else "") + text + bracket
        position = offset
    return " ".join(markup.split())
