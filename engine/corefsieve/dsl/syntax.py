"""Parse expressions and token patterns."""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Self

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from corefsieve.errors import format_unknown_name

type SyntaxTree = Tree[Token]

_HINTS = {
    "=": "compare with '=='",
    "&": "write 'and'",
    "|": "write 'or'",
    "!": "write 'not' or '!='",
    '"': "the quotation mark is never closed",
    "'": "the quotation mark is never closed",
    "“": 'use straight quotation marks: "',
    "‘": "use straight quotation marks: '",
    "?": "the relaxation flag goes after the condition's name",
}


class RuleError(Exception):
    """An error in the source of one expression. The pack loader converts its offset to a file and line.

    Attributes:
        message: The description of the error.
        offset: The character offset into the expression.
        unknown_name: The name that failed to resolve, or None for any other error.
    """

    def __init__(self, message: str, offset: int = 0, *, unknown_name: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset
        self.unknown_name = unknown_name

    @classmethod
    def from_unknown_name(cls, kind: str, name: str, valid_names: Iterable[str], offset: int) -> Self:
        """Build the error for a `name` that is not in `valid_names`. `kind` describes it, as in "slot"."""
        return cls(format_unknown_name(kind, name, valid_names), offset, unknown_name=str(name))


@cache
def _get_parser() -> Lark:
    grammar = files("corefsieve.grammars").joinpath("rules.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", start=["expression", "pattern"], maybe_placeholders=False)


@lru_cache(maxsize=8192)
def parse_source(text: str, start: str = "expression") -> SyntaxTree:
    """Parse `text` with the grammar's `start` rule, "expression" or "pattern". The tree is cached: do not mutate it.

    Raises:
        RuleError: If `text` has a syntax error.
    """
    try:
        return _get_parser().parse(text, start)
    except UnexpectedInput as error:
        raise _to_rule_error(error, text) from None


def _to_rule_error(error: UnexpectedInput, text: str) -> RuleError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        message = "a '(' is never closed" if text.count("(") > text.count(")") else f"'{text.strip()}' ends too soon"
        return RuleError(message, len(text.rstrip()))
    assert isinstance(error, UnexpectedToken | UnexpectedCharacters)
    unexpected = str(error.token) if isinstance(error, UnexpectedToken) else error.char
    hint = f"; {_HINTS[unexpected]}" if unexpected in _HINTS else ""
    return RuleError(f"unexpected '{unexpected}' in '{text.strip()}'{hint}", error.pos_in_stream or 0)


def get_subtrees(tree: SyntaxTree) -> list[SyntaxTree]:
    """Return the children of `tree` that are not tokens."""
    return [child for child in tree.children if isinstance(child, Tree)]


def get_token(tree: SyntaxTree) -> Token:
    """Return the first token among the children of `tree`, which is its name or operator."""
    return next(child for child in tree.children if isinstance(child, Token))


def get_offset(node: SyntaxTree | Token) -> int:
    """Return the character offset of the first token of `node` in the source text."""
    while isinstance(node, Tree):
        node = node.children[0]
    return node.start_pos or 0
