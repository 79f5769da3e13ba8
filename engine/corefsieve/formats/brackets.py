"""The bracket notation that CoNLL-2012 and CorefUD share."""

from collections import defaultdict
from collections.abc import Iterable

from corefsieve.document import Document, has_visible_text
from corefsieve.errors import InputError, SourceLocation


class BracketMatcher[Payload]:
    """Matches closing brackets to opening brackets, with one stack per bracket name.

    Args:
        file: The file name for error locations.
        kind: What the brackets delimit, for error messages.
    """

    def __init__(self, file: str, kind: str) -> None:
        self._file = file
        self._kind = kind
        self._stacks: defaultdict[str, list[tuple[int, Payload]]] = defaultdict(list)

    def open_bracket(self, name: str, line_number: int, payload: Payload) -> None:
        """Push an opening bracket. The matching `close_bracket` call returns `payload`."""
        self._stacks[name].append((line_number, payload))

    def close_bracket(self, name: str, line_number: int) -> Payload:
        """Pop the innermost open bracket called `name` and return its payload. Raise InputError if there is none."""
        if not self._stacks[name]:
            raise self._make_error(name, line_number, "is closed here but was never opened")
        _, payload = self._stacks[name].pop()
        return payload

    def require_all_closed(self) -> None:
        """Raise InputError at the first bracket that is still open, if any."""
        if unclosed := [(line_number, name) for name, stack in self._stacks.items() for line_number, _ in stack]:
            line_number, name = min(unclosed)
            raise self._make_error(name, line_number, "is opened here but never closed")

    def _make_error(self, name: str, line_number: int, problem: str) -> InputError:
        subject = f"the bracket of {self._kind} {name}".rstrip()
        return InputError(f"{subject} {problem}", SourceLocation(self._file, line_number))


def is_small_integer(text: str) -> bool:
    """Return whether `text` has 1 to 9 digits. `isdecimal` alone is not enough: `int` rejects thousands of digits."""
    return text.isdecimal() and len(text) < 10


def require_words(document: Document) -> None:
    """Raise InputError if `document` has visible text but was neither tokenized nor parsed."""
    if not document.words and document.named_entities is None and has_visible_text(document.text):
        raise InputError(f"{document.label} is raw text, and has no words to write until it is resolved")


def build_bracket_marks(spans: Iterable[tuple[int, int, str, str]]) -> dict[int, list[str]]:
    """Return the well-nested brackets to write at each position that has any.

    Args:
        spans: Tuples of (first position, last position, text after the opening bracket, text before the closing one).
    """
    opening: defaultdict[int, list[str]] = defaultdict(list)
    closing: defaultdict[int, list[str]] = defaultdict(list)
    single_token: defaultdict[int, list[str]] = defaultdict(list)
    for first, last, opening_text, closing_text in sorted(spans, key=lambda span: (span[0], -span[1])):
        if first == last:
            single_token[first].append(f"({opening_text})")
        else:
            opening[first].append(f"({opening_text}")
            closing[last].insert(0, f"{closing_text})")
    # Where one span ends and another starts, close first, so that two spans of one entity are matched correctly.
    return {
        position: closing[position] + opening[position] + single_token[position]
        if opening[position]
        else single_token[position] + closing[position]
        for position in {*opening, *closing, *single_token}
    }
