"""Compile token patterns."""

from dataclasses import dataclass

from corefsieve.dsl.compiler import Compiler
from corefsieve.dsl.expressions import WORD_VARIABLE, Expression
from corefsieve.dsl.syntax import RuleError, SyntaxTree, get_offset, get_subtrees, get_token

MAX_SLOTS = 16
HEAD_SLOT = "head"


@dataclass(frozen=True)
class TokenPattern:
    """A regular expression over words, each of which is tested by a slot's condition."""

    slots: tuple[Expression, ...]
    """A condition on `WORD_VARIABLE` for each slot."""
    template: str
    """A regular expression in which `{n}` is the placeholder for the words that satisfy slot n."""


def compile_pattern(tree: SyntaxTree, compiler: Compiler) -> TokenPattern:
    """Compile the syntax tree of a token pattern.

    Raises:
        RuleError: If a slot is invalid, or the pattern has more than `MAX_SLOTS` slots or more than one head.
    """
    slots: list[Expression] = []
    head_nodes: list[SyntaxTree] = []

    def build_template(node: SyntaxTree) -> str:
        if node.data != "slot":
            parts = [build_template(subtree) for subtree in get_subtrees(node)]
            if node.data == "pattern":
                return f"(?:{'|'.join(parts)})"
            return "".join(parts) + (get_token(node) if len(node.children) > len(parts) else "")
        if get_token(node) not in ("word", HEAD_SLOT):
            raise RuleError.from_unknown_name("slot", get_token(node), ("word", HEAD_SLOT), get_offset(node))
        if len(slots) == MAX_SLOTS:
            raise RuleError(f"a pattern has at most {MAX_SLOTS} slots; split it into two rules", get_offset(node))
        slots.append(compiler.bind_subject(WORD_VARIABLE).compile_condition(get_subtrees(node)[0]))
        placeholder = f"{{{len(slots) - 1}}}"
        if get_token(node) != HEAD_SLOT:
            return placeholder
        if head_nodes:
            raise RuleError("a pattern has only one head", get_offset(node))
        head_nodes.append(node)
        return f"(?P<{HEAD_SLOT}>{placeholder})"

    template = build_template(tree)
    return TokenPattern(tuple(slots), template)
