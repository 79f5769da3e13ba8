"""A pack's `induction.yaml`: the atoms and templates that induced rules are built from."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from corefsieve.dsl.expressions import ANAPHOR, BOOLEAN, CANDIDATE, NUMBER, TEXT, Variable
from corefsieve.errors import PackError
from corefsieve.induction.atoms import Atom
from corefsieve.packs.induction_templates import read_templates
from corefsieve.packs.namespace import MENTION_DEPENDENCIES, Namespace
from corefsieve.packs.nodes import MappingNode, Node, ScalarNode, SequenceNode
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.packs.sections import DEFINITION_SECTIONS

type Tree = dict[str, Any]
"""Part of a rule file as plain dicts, lists and strings."""

_MENTION_VARIABLE_PATTERN = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.@-])mention\b""")
_log = logging.getLogger("corefsieve")


class Templates:
    """The `induction.yaml` files of a pack and of those that it extends, merged by name.

    Raises:
        PackError: None of the packs has the file.
    """

    def __init__(self, pack: Pack) -> None:
        if (root := read_templates(pack)) is None:
            raise PackError(f"the pack '{pack.name}' has no induction.yaml; extend 'ud', or copy that file from it")
        self.root = root
        sections = pack.get_rules(GENERAL_GENRE).sections
        self._definitions = {
            name: (section, key.value, node)
            for section, entries in self.root.get_mapping("definitions")
            for name, (key, node) in entries.as_mapping().entries.items()
            if name not in sections.get_mapping(section)
        }

    def list_definition_names(self) -> list[str]:
        """Return the names of the definitions that the pack lacks."""
        return list(self._definitions)

    def collect_definitions(self, texts: Iterable[str]) -> Tree:
        """Return the definitions that the pack lacks and `texts` use, directly or not."""
        names: list[str] = []
        pending = list(texts)
        for text in pending:
            for name in re.findall(r"\w+", text) + re.findall(r"[\w-]+", text):
                if name in self._definitions and name not in names:
                    names.append(name)
                    pending += self._definitions[name][2].iter_scalar_values()
        tree: Tree = {}
        for name, (section, key, node) in self._definitions.items():
            if name in names:
                parent = tree.setdefault("attributes", {}) if section in DEFINITION_SECTIONS else tree
                parent.setdefault(section, {})[key] = to_tree(node)
        return tree

    def list_atoms(self, namespace: Namespace, scope: str, variable: Variable) -> list[Atom]:
        """Compile the atoms under `atoms/<scope>`."""
        return list(compile_atoms(namespace, self.root.get_mapping("atoms").get_mapping(scope), [variable]))

    def list_pair_atoms(self, namespace: Namespace) -> list[Atom]:
        """Compile the atoms of pairs, and those of a mention for the anaphor and for the candidate."""
        groups = self.root.get_mapping("atoms")
        atoms = list(compile_atoms(namespace, groups.get_mapping("pair"), [ANAPHOR, CANDIDATE]))
        for side in (ANAPHOR, CANDIDATE):
            entries = [
                (f"{side.name}/{name}", ScalarNode(node.location, _rename_mention(node.as_string(), side.name)))
                for name, node in groups.get_mapping("mention")
            ]
            atoms += compile_atoms(namespace, entries, [side])
        return atoms


def compile_atoms(
    namespace: Namespace, entries: Iterable[tuple[str, Node]], variables: Sequence[Variable]
) -> Iterator[Atom]:
    """Skip, with a warning, an atom that does not compile, as a pack may have removed an attribute that it uses."""
    for name, node in entries:
        try:
            expression = namespace.compile_expression(node, variables, MENTION_DEPENDENCIES)
            if expression.type not in (BOOLEAN, NUMBER, TEXT):
                raise node.make_error(f"an atom is a condition, a number or text, not {expression.type}")
        except PackError as error:
            warn_skipped(name.rpartition("/")[2], str(error))
        else:
            yield Atom(name, to_tree(node), expression)


@cache
def warn_skipped(name: str, reason: str) -> None:
    """Log once that an atom or a template cannot be used."""
    _log.warning("Induction skips '%s': %s", name, reason)


def to_tree(node: Node) -> Any:
    """Convert a node to plain values, with each scalar on one line."""
    if isinstance(node, MappingNode):
        return {key.value: to_tree(value) for key, value in node.entries.values()}
    return list(map(to_tree, node.items)) if isinstance(node, SequenceNode) else " ".join(node.as_string().split())


def _rename_mention(text: str, name: str) -> str:
    return _MENTION_VARIABLE_PATTERN.sub(lambda match: match[1] or name, text)
