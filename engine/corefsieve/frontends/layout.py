"""Find the structure of plain text: code, URLs, tables, quoted lines, headings, list items and datelines."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from corefsieve.dsl.regexes import Regex
from corefsieve.frontends.prose import Edit, EditKind, remove_overlaps
from corefsieve.packs.frontend_model import LayoutRules

_LINE = re.compile(
    r"(?P<prefix>\ufeff?(?:[ \t]*+>(?=>*+(?:\s|\Z)|>*+[^\W\d]))*+[^\S\r\n\f\x85\u2028\u2029]*+)"
    r"(?P<content>[^\r\n\f\x85\u2028\u2029]*+)(?:\r\n|[\r\n\x85\u2028]|(?=[\f\u2029])|\Z)|[\f\u2029]"
)
# Tildes without a language name are not a fence, because they also separate scenes in fiction.
_OPENING_FENCE = re.compile(r"(?:[-*+] |\d{1,3}[.)] )?(?P<marker>`{3,}+|~{3,}+(?= ?[\w+#-]++\Z))(?P<info>[^`]*+)")
TABLE_ROW = re.compile(r"\|.*\||\+[-=]{2}[-=+]*\+")
_TABLE_DELIMITER = re.compile(r"\|? *+:?-++:? *+(?:\| *+:?-++:? *+)++\|?")
_HEADING_MARKER = re.compile(r"#{1,6}[ \t]++")
_UNDERLINE = re.compile(r"={3,}+|-{3,}+")
_SENTENCE_END = re.compile(r"[.!?:…。！？：][\"”’')\]*_]{0,3}\Z")
# The conditions at both ends exclude backticks that are opening quotation marks or apostrophes.
_INLINE_CODE = re.compile(
    r"(?<![`A-Za-z0-9])(`{1,3}+)(?:[^`\s]{1,500}+\1(?!`)|(?!\s)[^`]{1,500}+(?<!\s)\1(?![`A-Za-z0-9]))"
    r"|(?<!`)``[^`\r\n']{1,200}+(?:`[^`\r\n]{1,200}+){2}``(?!`)"
)
_URL_CHARACTER = r"[^\s<>\"`()\[\]“”‘’«»—\u3000-\u9fff\uff00-\uffef]"
_URL = re.compile(
    rf"(?<![A-Za-z0-9])(?:[A-Za-z][A-Za-z0-9+]{{1,15}}+://|www\.(?=\w))(?:{_URL_CHARACTER}|\({_URL_CHARACTER}*+\))++"
)
_URL_TRAILING_CHARACTERS = ".,;:!?'*_~…"
_EMPHASIS_CHARACTERS = "*_"
_MAX_SAMPLED_CHARACTERS = 200
_DEFAULT_WRAP_WIDTH = 60
"""The minimum width that is assumed for a paragraph of two lines, which is too short to show its width."""
_MIN_FULL_LINE_RATIO = 0.85
"""A line may be wrapped if, with the next word, it has this fraction of the length of the longest adjacent line."""


class Line(NamedTuple):
    """A line of the source. `content` begins at `content_start`, after any indentation and quote markers."""

    start: int
    content_start: int
    content: str
    quote_depth: int = 0

    @property
    def end(self) -> int:
        """The offset after the line's last visible character."""
        return self.content_start + len(self.content)


def split_lines(text: str) -> list[Line]:
    """Return the lines of `text`. A page or paragraph separator is an empty line."""
    lines: list[Line] = []
    for match in _LINE.finditer(text):
        prefix, content = match["prefix"] or "", (match["content"] or "").rstrip()
        line = Line(match.start(), match.start() + len(prefix), content, prefix.count(">"))
        # A wrapped comparison, as in "n > 5", is not a quotation.
        if line.quote_depth and content[:1].isdigit() and lines and _is_unfinished(lines[-1]):
            line = Line(line.start, line.start, prefix + content)
        lines.append(line)
    return lines


def _is_unfinished(line: Line) -> bool:
    return bool(line.content) and not line.quote_depth and not _ends_sentence(line)


def _ends_sentence(line: Line) -> bool:
    return bool(_SENTENCE_END.search(line.content[-4:]))


def find_text_edits(text: str, rules: LayoutRules) -> list[Edit]:
    """Return the sorted, disjoint edits that reduce the plain `text` to prose. Ordinary prose has none."""
    lines = split_lines(text)
    block_indices = {*_iter_fenced_indices(lines), *_iter_table_indices(lines)}
    edits: list[Edit] = []
    for (is_block, has_content, quote_depth), group in groupby(
        enumerate(lines), lambda item: (item[0] in block_indices, bool(item[1].content), item[1].quote_depth)
    ):
        paragraph = [line for _, line in group]
        start, end = paragraph[0].start, paragraph[-1].end
        if is_block:
            edits.append(Edit(start, end, EditKind.BLOCK))
            continue
        if quote_depth:
            edits += (Edit(start, start, EditKind.BREAK), Edit(end, end, EditKind.BREAK))
            edits += (Edit(line.start, line.content_start, EditKind.MARKUP) for line in paragraph)
        if has_content:
            edits += iter_line_breaks(paragraph, rules)
            edits += (create_code_edit(text, *code.span(), rules) for code in _INLINE_CODE.finditer(text, start, end))
            edits += iter_url_edits(text, start, end)
    return remove_overlaps(edits)


def _iter_fenced_indices(lines: Sequence[Line]) -> Iterator[int]:
    """Yield the index of each line of fenced code. An unclosed fence extends to the end if it names a language."""
    opening, opening_index = None, 0
    for index, line in enumerate(lines):
        if not opening:
            opening, opening_index = _OPENING_FENCE.fullmatch(line.content), index
        elif line.content.startswith(opening["marker"]) and not line.content.strip(opening["marker"][0]):
            yield from range(opening_index, index + 1)
            opening = None
    if opening and len(info_words := opening["info"].split()) <= 1:
        yield from range(opening_index, len(lines) if info_words else opening_index + 1)


def _iter_table_indices(lines: Sequence[Line]) -> Iterator[int]:
    """Yield the index of each line that has outer borders, or is in a run of rows with a delimiter row."""
    for has_separator, group in groupby(enumerate(lines), lambda item: "|" in item[1].content):
        rows = list(group)
        is_table = has_separator and any(_TABLE_DELIMITER.fullmatch(line.content) for _, line in rows)
        yield from (index for index, line in rows if is_table or TABLE_ROW.fullmatch(line.content))


def create_code_edit(text: str, start: int, end: int, rules: LayoutRules) -> Edit:
    """Return the edit for the inline code `text[start:end]`. Only the form of a name excludes the backticks."""
    content = text[start:end].strip("`")
    is_name = any(pattern.fullmatch(content) for pattern in rules.code_names)
    return Edit(start, end, EditKind.LITERAL, content if is_name else "")


def iter_url_edits(text: str, start: int, end: int) -> Iterator[Edit]:
    """Yield an edit for each URL in `text[start:end]`, without the punctuation that follows it."""
    for url in _URL.finditer(text, start, end):
        yield Edit(url.start(), url.start() + len(url[0].rstrip(_URL_TRAILING_CHARACTERS)), EditKind.LITERAL)


def iter_line_breaks(lines: Sequence[Line], rules: LayoutRules) -> Iterator[Edit]:
    """Yield the breaks around the headings, list items and datelines in the consecutive, non-blank `lines`."""
    list_markers = [*(match[0] if (match := match_prefix(line, rules.list_markers)) else "" for line in lines), ""]
    min_width = _DEFAULT_WRAP_WIDTH if len(lines) == 2 else 0
    starts_sentence, is_in_list = True, False
    for index, line in enumerate(lines):
        start, marker_length, is_heading = line.content_start, 0, False
        if index and _UNDERLINE.fullmatch(line.content):
            marker_length, is_heading = len(line.content), True
        elif heading_marker := _HEADING_MARKER.match(line.content):
            if starts_sentence or is_in_list or len(heading_marker[0]) > 2:
                marker_length, is_heading = heading_marker.end(), True
        elif marker := list_markers[index]:
            # In wrapped prose, a dash or a number may start any line.
            has_sibling = list_markers[index + 1].rstrip()[-1:] == marker.rstrip()[-1:]
            if starts_sentence or is_in_list or has_sibling or _is_short(lines[index - 1 : index + 2]):
                marker_length, is_in_list = len(marker), True
        elif starts_sentence and (dateline := match_prefix(line, rules.datelines)):
            kept_length = max(dateline.end(1), 0) if dateline.lastindex else 0
            yield from (
                Edit(start, start, EditKind.BREAK),
                Edit(start + kept_length, start + dateline.end(), EditKind.BREAK),
            )
        if marker_length:
            yield Edit(start, start + marker_length, EditKind.BREAK)
        if index + 1 < len(lines) and not is_heading and (starts_sentence or is_in_list):
            window = lines[index : index + 3]
            continues_item = is_in_list and window[1].content_start - window[1].start > start - line.start
            is_heading = not continues_item and _is_heading(window, marker_length, min_width, rules)
            if is_heading and starts_sentence:
                yield Edit(start, start, EditKind.BREAK)
        if is_heading:
            is_in_list = is_in_list and bool(list_markers[index + 1])
            yield Edit(line.end, line.end, EditKind.BREAK)
        starts_sentence = is_heading or _ends_sentence(line)


def match_prefix(line: Line, patterns: Sequence[Regex]) -> re.Match[str] | None:
    """Return the first match of one of `patterns` at the start of `line`, or None."""
    sample = line.content[:_MAX_SAMPLED_CHARACTERS]
    return next(filter(None, (pattern.match(sample) for pattern in patterns)), None)


def _is_short(lines: Sequence[Line], min_width: int = 0) -> bool:
    """Return whether the first word of `lines[1]` would have fitted on `lines[0]`, which is then not wrapped."""
    length = len(lines[0].content) + 1 + len(lines[1].content.split(maxsplit=1)[0])
    return length < _MIN_FULL_LINE_RATIO * max(min_width, *(len(line.content) for line in lines))


def _is_heading(lines: Sequence[Line], marker_length: int, min_width: int, rules: LayoutRules) -> bool:
    """Return whether `lines[0]`, after `marker_length` characters, is a heading or a list item without punctuation."""
    content, next_content = lines[0].content[marker_length:], lines[1].content
    if len(content) > _MAX_SAMPLED_CHARACTERS or _ends_sentence(lines[0]):
        return False
    if match_prefix(lines[1], rules.datelines):
        return True
    pair = "\n".join(part[:_MAX_SAMPLED_CHARACTERS].strip(_EMPHASIS_CHARACTERS) for part in (content, next_content))
    patterns = rules.headings + rules.short_headings if _is_short(lines, min_width) else rules.headings
    return any(pattern.match(pair) for pattern in patterns) and not any(
        pattern.search(pair) for pattern in rules.continuations
    )
