"""Find the senders and recipients of e-mail in plain text, from its headers and the attributions of quoted replies."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from corefsieve.document import Document
from corefsieve.frontends.layout import Line, match_prefix, split_lines
from corefsieve.frontends.prose import Edit, EditKind
from corefsieve.packs.frontend_model import LayoutRules

_ADDRESS = re.compile(r"<[^<>]*+>|\[mailto:[^][]*+\]")
_MAX_NAME_CHARACTERS = 200


class MessagePart(NamedTuple):
    """The offset from which a message's text continues, with its participants. Either is '' if unknown."""

    start: int
    sender: str = ""
    recipient: str = ""


class MailThread(NamedTuple):
    """The parts of a text's messages in order, and the edits for their headers. Both are empty for other text."""

    parts: Sequence[MessagePart] = ()
    edits: Sequence[Edit] = ()


def find_mail_thread(text: str, edits: Sequence[Edit], rules: LayoutRules) -> MailThread:
    """Return the messages in `text`, outside the code blocks and tables among its sorted `edits`."""
    if ":" not in text or not (rules.mail_senders or rules.mail_attributions):
        return MailThread()
    blocks = [edit for edit in edits if edit.kind is EditKind.BLOCK]
    lines = [line for line in split_lines(text) if not _is_in_block(line, blocks)]
    parts: list[MessagePart] = []
    header_edits: list[Edit] = []
    # The sender and recipient of the current message at each quote depth.
    participants: dict[int, tuple[str, str]] = {}
    header_end, previous = 0, ("", "")
    for index, line in enumerate(lines):
        depth = line.quote_depth
        if index >= header_end and (headers := list(_iter_header_lines(lines, index, rules))):
            header_end = index + len(headers)
            senders = [match[1] or "" for header in headers if (match := match_prefix(header, rules.mail_senders))]
            recipients = [
                match[1] or "" for header in headers if (match := match_prefix(header, rules.mail_recipients))
            ]
            if len(senders) == 1 and len(headers) > 1:
                participants = {key: value for key, value in participants.items() if key < depth}
                participants[depth] = (_parse_name(senders[0]), _parse_name(", ".join(recipients)))
                header_edits += _iter_header_edits(headers, rules)
        if author := _find_quoted_author(lines, index, rules):
            sender, recipient = participants.get(depth, ("", ""))
            participants = {key: value for key, value in participants.items() if key < depth}
            participants |= {depth: (sender, recipient or author), depth + 1: (author, "")}
        if line.content and (current := participants.get(depth, ("", ""))) != previous:
            parts.append(MessagePart(line.start, *current))
            previous = current
    return MailThread(parts, header_edits)


def _is_in_block(line: Line, blocks: Sequence[Edit]) -> bool:
    index = bisect_right(blocks, line.start, key=lambda block: block.start) - 1
    return index >= 0 and line.start < blocks[index].end


def _iter_header_lines(lines: Sequence[Line], start: int, rules: LayoutRules) -> Iterator[Line]:
    """Yield the consecutive header fields from `lines[start]` on, with their indented continuation lines."""
    if ":" not in lines[start].content and not lines[start].content.startswith("-"):
        return
    patterns = rules.mail_senders + rules.mail_recipients + rules.mail_headers
    for index in range(start, len(lines)):
        line = lines[index]
        is_folded = line.content and line.content_start - line.start > lines[start].content_start - lines[start].start
        if line.quote_depth != lines[start].quote_depth or not (is_folded or match_prefix(line, patterns)):
            return
        yield line


def _iter_header_edits(headers: Sequence[Line], rules: LayoutRules) -> Iterator[Edit]:
    """Omit each header field, except from the first group of a match of `rules.mail_headers` on."""
    for line in headers:
        match = match_prefix(line, rules.mail_headers)
        end = line.content_start + match.start(1) if match and match.lastindex else line.end
        yield from (Edit(line.start, end, EditKind.BLOCK), Edit(line.end, line.end, EditKind.BREAK))


def _find_quoted_author(lines: Sequence[Line], index: int, rules: LayoutRules) -> str:
    """Return the author that `lines[index]` names, or '' if it is not an attribution before a deeper quotation."""
    line = lines[index]
    if not line.content.endswith(":"):
        return ""
    next_line = next((following for following in lines[index + 1 : index + 4] if following.content), line)
    if next_line.quote_depth <= line.quote_depth:
        return ""
    match = match_prefix(line, rules.mail_attributions)
    if not match and index:
        # Mail clients wrap a long attribution.
        match = match_prefix(
            line._replace(content=f"{lines[index - 1].content} {line.content}"), rules.mail_attributions
        )
    return _parse_name(match[1] or "") if match else ""


def _parse_name(value: str) -> str:
    """Return the display name of a mailbox, or else its address. Return '' for a list of several."""
    if len(value) > _MAX_NAME_CHARACTERS or len(addresses := _ADDRESS.findall(value)) > 1:
        return ""
    name = " ".join(_ADDRESS.sub(" ", value).split()).strip("\"' ")
    if ";" in name or ("," in name and not addresses and name.count(" ") + name.count("@") > 1):
        return ""
    family_name, _, given_name = name.partition(",")
    return f"{given_name} {family_name}".strip() or "".join(addresses).strip("<>[]")


def assign_mail_speakers(parsed: Document, parts: Sequence[MessagePart]) -> Document:
    """Return `parsed` with each sentence's speaker and addressee from `parts`. Speaker turns take precedence."""
    if not parts or parsed.given.turns:
        return parsed
    parts = [MessagePart(0), *parts]
    sentences = []
    for sentence in parsed.sentences:
        part = parts[bisect_right(parts, parsed.words.start[sentence.start], key=lambda part: part.start) - 1]
        sentences.append(sentence._replace(speaker=part.sender, addressee=part.recipient))
    return replace(parsed, sentences=sentences)
