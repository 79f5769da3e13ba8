"""The engine's source contains no word or tag of any language, and no branch on a language."""

import ast
import re
import unicodedata
from pathlib import Path

import pytest
import yaml

import corefsieve
from corefsieve.packs import list_shipped_packs

SOURCES = sorted(Path(corefsieve.__file__).parent.rglob("*.py"))
PACKS = list_shipped_packs()
# Articles and pronouns of Latin-script languages, and the packs' pronoun lists. Other scripts are detected by letter.
WORDS = {"the", "an", "el", "la", "los", "las", "le", "les", "il", "elle", "ella", "der", "die", "das", "er", "sie"} | {
    line.lower()
    for directory in PACKS.values()
    for file in directory.glob("lexicons/*pronouns.txt")
    for line in file.read_text("utf-8").splitlines()
    if len(line) > 1
}
# Identifiers of the engine and its libraries that also occur in a tag set.
EXEMPT_TERMS = {"Sets", "URL", "POS"}


def iter_leaf_strings(value):
    if isinstance(value, str):
        yield value
    else:
        for child in value.values() if isinstance(value, dict) else value:
            yield from iter_leaf_strings(child)


TAGS = {
    tag
    for directory in PACKS.values()
    for file in directory.glob("tags.yaml")
    for tag in iter_leaf_strings(yaml.load(file.read_text("utf-8"), yaml.BaseLoader))
    if len(tag) > 1
}
LANGUAGES = {*PACKS, *(name.partition("-")[0] for name in PACKS)}


def is_non_latin_letter(character):
    """Modifier letters and combining Hangul jamo are used in Unicode normalization, and epsilon is an SVM parameter."""
    exempt = ("LATIN", "MODIFIER", "HANGUL JUNGSEONG", "HANGUL JONGSEONG", "GREEK SMALL LETTER EPSILON")
    return character.isalpha() and not unicodedata.name(character).startswith(exempt)


def collect_strings(node):
    return {child.value for child in ast.walk(node) if isinstance(child, ast.Constant) and isinstance(child.value, str)}


def get_branch_expression(node):
    """Return the expression that `node` compares or dispatches on, or None."""
    match node:
        case ast.Compare() | ast.MatchValue():
            return node
        case (
            ast.Match(subject=expression)
            | ast.Subscript(slice=expression)
            | ast.If(test=expression)
            | ast.IfExp(test=expression)
        ):
            return expression
        case ast.Call(func=ast.Attribute(attr="startswith" | "endswith" | "get")):
            return node
    return None


def iter_violations(source):
    """Yield the line number and description of each language-specific construct in `source`."""
    tree = ast.parse(source)
    docstring_ids = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in docstring_ids:
            if any(map(is_non_latin_letter, node.value)):
                yield node.lineno, "letters of one script"
            if node.value in TAGS - EXEMPT_TERMS:
                yield node.lineno, f"the tag {node.value}"
            for word in re.split(r"[|()]", node.value):
                if word.lower() in WORDS:
                    yield node.lineno, f"the word {word}"
        if (expression := get_branch_expression(node)) is not None:
            reads_language = any(getattr(child, "attr", None) == "language" for child in ast.walk(expression))
            language_literals = collect_strings(expression) & LANGUAGES
            # Two packs' languages may be compared with each other.
            is_lookup = isinstance(node, ast.Match | ast.Subscript)
            if language_literals or (reads_language and (is_lookup or collect_strings(expression))):
                yield node.lineno, "a branch on a language"


def test_engine_has_no_language_specific_code():
    violations = {
        f"{file}:{line}: {violation}"
        for file in SOURCES
        for line, violation in iter_violations(file.read_text("utf-8"))
    }
    assert len(SOURCES) > 50
    assert sorted(violations) == []


@pytest.mark.parametrize(
    "source",
    [
        'pronouns = {"he", "she"}',
        'article = re.compile("(the|a)")',
        'is_possessive = form == "的"',
        'prefix = "\\u0627\\u0644"',
        'is_noun = upos == "NOUN"',
        'subjects = ("nsubj",)',
        'if pack.language == "de": pass',
        'if pack.name in ("zh", "ar"): pass',
        'if pack.language.startswith("p"): pass',
        "segmenter = SEGMENTERS[pack.language]",
    ],
)
def test_check_detects_language_specific_code(source):
    assert list(iter_violations(source))
