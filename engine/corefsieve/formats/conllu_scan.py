"""Scan a CoNLL-U document's bytes with Numba, and dictionary-encode its words so Python decodes each value once."""

from typing import NamedTuple

import numpy as np

from corefsieve.utils.arrays import Array
from corefsieve.utils.jit import compile_cached, compile_inlined

_COLUMN_COUNT, _FIRST_STORED_COLUMN, _LAST_STORED_COLUMN, _MISC_COLUMN = 10, 1, 7, 9
_STORED_COLUMN_COUNT = _LAST_STORED_COLUMN + 1 - _FIRST_STORED_COLUMN
_LINE_INDEX_ROW, _WORD_INDEX_ROW, _IS_WORD_ROW = range(3)
_FNV_PRIME = 0x01000193
_TAB, _NEWLINE, _COMMENT, _EQUALS, _ZERO, _NINE = b"\t\n#=09"
_NO_SPACE, _ENTITY = (np.frombuffer(text, np.uint8) for text in (b"SpaceAfter=No", b"Entity="))
_USED_COMMENT_KEYS = tuple(
    np.frombuffer(text, np.uint8) for text in (b"new", b"speaker", b"addressee", b"genre", b"Entity")
)


class ScanResult(NamedTuple):
    """A document's dictionary-encoded word columns, and the lines left for the reader to parse."""

    line_count: int
    values: list[str]
    """The distinct cell values, shared by all columns."""
    cells: Array
    """Indices into `values` for the columns FORM to DEPREL; int32, shape (7, word_count)."""
    word_lines: Array
    """Each word's zero-based line index; int64, shape (word_count,)."""
    has_space_after: Array
    """Whether each word lacks `SpaceAfter=No`; bool, shape (word_count,)."""
    unparsed_lines: list[str]
    """The lines that are neither words nor ignored comments, and the MISC cell of each word with an `Entity`."""
    unparsed_line_metadata: list[list[int]]
    """Three lists parallel to `unparsed_lines`: the line index, the number of preceding words, and 1 for a word."""


def scan_document(text: str) -> ScanResult:
    """Scan one document. A line is a word if it has ten columns and its ID is the next number in the sentence."""
    data = np.frombuffer((text + "\n").encode(errors="surrogatepass"), np.uint8)
    line_count = int(np.count_nonzero(data == _NEWLINE))
    value_bytes, cells, word_lines, has_space_after, unparsed_bytes, metadata = _scan_bytes(data, line_count)
    return ScanResult(
        line_count=line_count,
        values=_decode_lines(value_bytes),
        cells=cells,
        word_lines=word_lines,
        has_space_after=has_space_after,
        unparsed_lines=_decode_lines(unparsed_bytes),
        unparsed_line_metadata=metadata.tolist(),
    )


def _decode_lines(data: Array) -> list[str]:
    return data.tobytes().decode(errors="surrogatepass").split("\n")[:-1]


@compile_cached
def _scan_bytes(data: Array, line_count: int) -> tuple[Array, Array, Array, Array, Array, Array]:
    """Return the fields of `ScanResult` after `line_count`, with strings as newline-terminated UTF-8 in uint8 arrays.

    `data` is uint8, has `line_count` lines and ends with a newline.
    """
    cells, metadata = np.empty((_STORED_COLUMN_COUNT, line_count), np.int32), np.empty((3, line_count), np.int64)
    word_lines, has_space_after = np.empty(line_count, np.int64), np.empty(line_count, np.bool_)
    value_bytes, unparsed_bytes = np.empty(len(data), np.uint8), np.empty(len(data), np.uint8)
    value_offsets = np.zeros(_STORED_COLUMN_COUNT * line_count + 1, np.int64)
    slot_count = 1
    while slot_count <= (_STORED_COLUMN_COUNT + 1) * line_count:
        slot_count *= 2
    hash_table, column_starts = np.zeros(slot_count, np.int32), np.zeros(_COLUMN_COUNT + 1, np.int64)
    word_count = previous_id = unparsed_count = unparsed_size = value_count = line_end = 0
    for line_index in range(line_count):
        line_end, tab_count = _find_columns(data, line_end, column_starts)
        line_start, misc_start = column_starts[0], column_starts[_MISC_COLUMN]
        is_word = tab_count == _COLUMN_COUNT - 1 and _matches_number(
            data, line_start, column_starts[1] - 1, previous_id + 1
        )
        needs_parsing = (
            _contains_bytes(data, misc_start, line_end, _ENTITY)
            if is_word
            else not _is_ignored_comment(data, line_start)
        )
        if needs_parsing:
            metadata[_LINE_INDEX_ROW, unparsed_count] = line_index
            metadata[_WORD_INDEX_ROW, unparsed_count] = word_count
            metadata[_IS_WORD_ROW, unparsed_count] = is_word
            copy_start = misc_start if is_word else line_start
            unparsed_size = _copy_line(data, copy_start, line_end - 1, unparsed_bytes, unparsed_size)
            unparsed_count += 1
        if is_word:
            for column in range(_STORED_COLUMN_COUNT):
                start = column_starts[_FIRST_STORED_COLUMN + column]
                end = column_starts[_FIRST_STORED_COLUMN + column + 1] - 1
                code = _intern_value(data, start, end, hash_table, value_bytes, value_offsets, value_count)
                cells[column, word_count] = code
                value_count = max(value_count, code + 1)
            word_lines[word_count] = line_index
            has_space_after[word_count] = not _contains_bytes(data, misc_start, line_end, _NO_SPACE)
            word_count, previous_id = word_count + 1, previous_id + 1
        elif data[line_start] != _COMMENT and not _ZERO <= data[line_start] <= _NINE:
            previous_id = 0
    return (
        value_bytes[: value_offsets[value_count]],
        cells[:, :word_count],
        word_lines[:word_count],
        has_space_after[:word_count],
        unparsed_bytes[:unparsed_size],
        metadata[:, :unparsed_count],
    )


@compile_inlined
def _find_columns(data: Array, offset: int, column_starts: Array) -> tuple[int, int]:
    """Fill `column_starts` for the line at `offset`. Return the offset of the next line and the number of tabs."""
    column_starts[0], tab_count = offset, 0
    while data[offset] != _NEWLINE:
        if data[offset] == _TAB:
            tab_count += 1
            column_starts[min(tab_count, _COLUMN_COUNT)] = offset + 1
        offset += 1
    return offset + 1, tab_count


@compile_inlined
def _matches_number(data: Array, start: int, end: int, number: int) -> bool:
    """Return whether `data[start:end]` is the decimal representation of the positive `number`."""
    while end > start and number and data[end - 1] == _ZERO + number % 10:
        end, number = end - 1, number // 10
    return end == start and not number


@compile_inlined
def _matches_bytes(data: Array, start: int, pattern: Array, pattern_start: int, size: int) -> bool:
    matched_count = 0
    while matched_count < size and data[start + matched_count] == pattern[pattern_start + matched_count]:
        matched_count += 1
    return matched_count == size


@compile_inlined
def _contains_bytes(data: Array, start: int, end: int, pattern: Array) -> bool:
    while start + len(pattern) <= end and not _matches_bytes(data, start, pattern, 0, len(pattern)):
        start += 1
    return start + len(pattern) <= end


@compile_inlined
def _is_ignored_comment(data: Array, line_start: int) -> bool:
    """Return whether the line is a comment whose key the reader does not use, which is true of most comments."""
    key_end = line_start
    while data[key_end] != _EQUALS and data[key_end] != _NEWLINE:
        key_end += 1
    is_used = data[line_start] != _COMMENT
    for key in _USED_COMMENT_KEYS:
        is_used = is_used or _contains_bytes(data, line_start, key_end, key)
    return not is_used


@compile_inlined
def _intern_value(
    data: Array, start: int, end: int, hash_table: Array, value_bytes: Array, value_offsets: Array, value_count: int
) -> int:
    """Return the index of `data[start:end]` among the distinct values. A new value is appended at `value_count`.

    `hash_table` is int32, has a power-of-two length and uses linear probing. A slot holds a value's index + 1, or 0 if
    it is empty. Value `i` is `value_bytes[value_offsets[i] : value_offsets[i + 1]]`, including a final newline.
    """
    size, hash_code, slot_mask = end - start, 0, len(hash_table) - 1
    for offset in range(start, end):
        hash_code = (hash_code ^ data[offset]) * _FNV_PRIME & 0xFFFFFFFF
    slot = hash_code & slot_mask
    while hash_table[slot]:
        index = hash_table[slot] - 1
        value_start, value_end = value_offsets[index], value_offsets[index + 1]
        if value_end - value_start == size + 1 and _matches_bytes(data, start, value_bytes, value_start, size):
            return int(index)
        slot = (slot + 1) & slot_mask
    hash_table[slot] = value_count + 1
    value_offsets[value_count + 1] = _copy_line(data, start, end, value_bytes, value_offsets[value_count])
    return value_count


@compile_inlined
def _copy_line(data: Array, start: int, end: int, buffer: Array, buffer_offset: int) -> int:
    """Copy `data[start:end]` and a newline to `buffer` at `buffer_offset`. Return the offset after the newline."""
    source, destination = data[start:end], buffer[buffer_offset:]
    for offset in range(len(source)):
        destination[offset] = source[offset]
    destination[len(source)] = _NEWLINE
    return buffer_offset + len(source) + 1
