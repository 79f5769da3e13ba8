"""Detect the speaker turns of a transcript, and assign their speakers to sentences."""

import logging
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from corefsieve.document import CharSpan, Document, Sentence, has_visible_text
from corefsieve.document.model import assign_addressees
from corefsieve.frontends.language_check import QUOTATION
from corefsieve.frontends.prose import Edit, blank_blocks
from corefsieve.packs.frontend_model import ParserRules

_TIMESTAMP = r"[\[(]?\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?[\])]?"
_NAME_WORD = r"[\w\u0300-\u036f.'’·#-]{1,30}+"
_SPEAKER_LABEL = re.compile(
    rf"""(?:\A|(?<=[\r\n\f]))[^\S\r\n\f]{{0,20}}+\ufeff?(?:{_TIMESTAMP}[ \t]*+(?:[-–][ \t]*+)?)?(?:\*\*|>>[ ]?)?
    (?P<name>(?=[^\W\d_]){_NAME_WORD}(?:[ \xa0]{_NAME_WORD}){{0,3}}+)
    (?:[ ]?(?:{_TIMESTAMP}|\([^()\r\n]{{1,40}}\)|\[[^][\r\n]{{1,40}}\]))?
    (?:\*\*)?[ \xa0]?(?::(?:\*\*)?(?![/\d:])|：)""",
    re.VERBOSE,
)
_OPENING_QUOTE = re.compile(r"\s*+[\"“„«「『‘]")
BLANK_LINE = re.compile(r"\n[^\S\n]*+\n|\r[^\S\r\n]*+\r|[\f\u2029]")
_QUESTION_END = re.compile(r"[?？؟]\W*+\Z")
_SENTENCE_END = re.compile(r"[.!?…。！？؟—-][\"”’')\]]?\Z")
_MIN_UTTERANCE_WORDS = 6
_MAX_SAMPLED_CHARACTERS = 1000
_MAX_LISTED_SPEAKERS = 4
_logger = logging.getLogger("corefsieve")


def find_turns(text: str, is_transcript: bool | None, rules: ParserRules) -> tuple[CharSpan, ...]:
    """Return the spans between line-initial speaker labels such as "ANNA:", each labelled with its speaker.

    Args:
        text: Raw text.
        is_transcript: Whether `text` is a transcript. None detects that heuristically.
        rules: The pack's field labels and dialogue markers, which the heuristic uses.
    """
    if is_transcript is False or (":" not in text and "：" not in text):
        return ()
    labels = [label for label in _SPEAKER_LABEL.finditer(text) if is_transcript or _is_name(label["name"])]
    if not labels or not (is_transcript or _has_turn_layout(text, labels)):
        return ()
    first_spellings: dict[str, str] = {}
    speakers = ["", *(first_spellings.setdefault(label["name"].casefold(), label["name"]) for label in labels)]
    starts, ends = [0, *(label.end() for label in labels)], [*(label.start() for label in labels), len(text)]
    turns = list(map(CharSpan, starts, ends, speakers, strict=True))
    if not is_transcript and not _has_dialogue_evidence(text, turns[1:], rules):
        return ()
    return tuple(turn for turn in turns if has_visible_text(text[turn.start : turn.end]))


def _is_name(label: str) -> bool:
    """Return whether `label` is capitalized like a name, unlike "He said" or "Things to do"."""
    words = label.split()
    return len(words) == 1 or not (words[0][0].islower() or words[-1][0].islower())


def _has_turn_layout(text: str, labels: list[re.Match[str]]) -> bool:
    """Distinguish dialogue from prose, which has colons after "Note", in letter headers and before quotations."""
    turn_counts = Counter(label["name"].casefold() for label in labels)
    quotation_count = sum(bool(_OPENING_QUOTE.match(text, label.end())) for label in labels)
    if len(turn_counts) < 2 or 2 * quotation_count >= len(labels):
        return False
    line_count = sum(map(has_visible_text, text.splitlines()))
    paragraph_count = sum(map(has_visible_text, BLANK_LINE.split(text)))
    if 2 * labels[0].start() > len(text) or 2 * len(labels) < paragraph_count:
        return False
    if len(labels) == line_count:
        return True
    # In wrapped prose, any word may start a line.
    if all(label["name"].islower() for label in labels):
        return False
    if _has_recurring_speakers(turn_counts):
        return True
    # With few recurring speakers, require that no further paragraph follows the last turn.
    if BLANK_LINE.search(text[labels[-1].end() :].strip()):
        return False
    return len(labels) == paragraph_count or all(label["name"].isupper() for label in labels)


def _has_recurring_speakers(turn_counts: Counter[str]) -> bool:
    return 2 * sum(count for count in turn_counts.values() if count > 1) >= turn_counts.total()


def _has_dialogue_evidence(text: str, turns: list[CharSpan], rules: ParserRules) -> bool:
    """Distinguish turns from the entries of a glossary, a form or a mail header, which have the same layout."""
    turn_counts = Counter(turn.label for turn in turns)
    field_count = sum(count for label, count in turn_counts.items() if _is_field_label(label, rules))
    utterances = [text[turn.start : turn.end].strip() for turn in turns]
    is_question = [bool(_QUESTION_END.search(utterance[-10:])) for utterance in utterances]
    # A turn is conversational if it is a question, an answer, or has a marker outside quotations.
    is_conversational = [
        any(is_question[max(index - 1, 0) : index + 1]) or _has_dialogue_marker(utterance, rules)
        for index, utterance in enumerate(utterances)
    ]
    if _has_recurring_speakers(turn_counts):
        # The labels of records also recur, but most of their values are short phrases.
        speech_count = sum(
            has_evidence or bool(_SENTENCE_END.search(utterance[-2:])) or len(utterance.split()) >= _MIN_UTTERANCE_WORDS
            for utterance, has_evidence in zip(utterances, is_conversational, strict=True)
        )
        return 2 * field_count < len(turns) < 2 * speech_count
    # Labels in capitals are a convention of transcripts, and break a tie.
    is_uppercase = all(map(str.isupper, turn_counts))
    return not field_count and 2 * sum(is_conversational) + is_uppercase > len(turns)


def _is_field_label(label: str, rules: ParserRules) -> bool:
    """Return whether one of `rules.field_labels` matches `label` or its last word, ignoring case and a number."""
    text = label.lower().rstrip("0123456789# ")
    return any(pattern.fullmatch(part) for pattern in rules.field_labels for part in (text, text.split()[-1]))


def _has_dialogue_marker(utterance: str, rules: ParserRules) -> bool:
    text = QUOTATION.sub(" ", utterance[:_MAX_SAMPLED_CHARACTERS])
    return any(pattern.search(text) for pattern in rules.dialogue_markers)


def log_detected_turns(document: Document) -> None:
    """Warn that the turns of `document` come from the heuristic."""
    speakers = list(dict.fromkeys(turn.label for turn in document.given.turns if turn.label))
    _logger.warning(
        "Guessed that document %s is a transcript, with the speakers %s. "
        "--transcript confirms that, and --no-transcript overrides it.",
        document.label,
        ", ".join(speakers[:_MAX_LISTED_SPEAKERS]) + ", ..." * (len(speakers) > _MAX_LISTED_SPEAKERS),
    )


def add_turns(
    document: Document, is_transcript: bool | None, rules: ParserRules, edits: Sequence[Edit] = ()
) -> Document:
    """Return `document` with the turns of `find_turns`, unless it already has words or turns.

    Speaker labels are not detected in the code blocks and tables among `edits`.
    """
    if document.words or document.given.turns:
        return document
    turns = find_turns(blank_blocks(document.text, edits), is_transcript, rules)
    return replace(document, given=replace(document.given, turns=turns)) if turns else document


def mask_speaker_labels(document: Document) -> Document:
    """Replace the raw text between turns with a paragraph break of equal length, which preserves offsets."""
    if document.words or not document.given.turns:
        return document
    parts: list[str] = []
    position = 0
    for start, end, _ in (*document.given.turns, CharSpan(len(document.text), len(document.text))):
        parts += ("\f".ljust(start - position)[: start - position], document.text[start:end])
        position = end
    return replace(document, text="".join(parts))


def assign_speakers(parsed: Document, text: str) -> Document:
    """Undo `mask_speaker_labels` by restoring `text`, and set each sentence's speaker, addressee and paragraph.

    A turn starts a paragraph if the speaker changes or a blank line precedes it.
    """
    turns, words = parsed.given.turns, parsed.words
    turn_starts = [turn.start for turn in turns]
    turn_indices = [max(bisect_right(turn_starts, words.start[sentence.start]) - 1, 0) for sentence in parsed.sentences]
    sentences: list[Sentence] = []
    for index, (sentence, turn_index) in enumerate(zip(parsed.sentences, turn_indices, strict=True)):
        speaker, paragraph = turns[turn_index].label, 0
        if sentences:
            if turn_index == turn_indices[index - 1]:
                starts_paragraph = sentence.paragraph != parsed.sentences[index - 1].paragraph
            else:
                gap = text[words.end[sentence.start - 1] : words.start[sentence.start]]
                starts_paragraph = speaker != sentences[-1].speaker or bool(BLANK_LINE.search(gap))
            paragraph = sentences[-1].paragraph + starts_paragraph
        sentences.append(sentence._replace(paragraph=paragraph, speaker=speaker))
    return replace(parsed, text=text, sentences=assign_addressees(sentences))
