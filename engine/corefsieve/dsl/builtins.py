"""The attributes and functions that the engine provides. Packs define all others from these."""

from corefsieve.dsl.expressions import (
    BOOLEAN,
    ENTITY,
    FEATURES,
    MENTION,
    NUMBER,
    REGEX,
    TEXT,
    TEXTS,
    WORD,
    WORDS,
    Dependencies,
    Kind,
    Type,
)

TAGSETS = ("upos", "deprel", "xpos", "ner", "phrase")
TAGSETS_BY_ATTRIBUTE = {name: (name,) for name in TAGSETS} | {
    "rel": ("deprel",),
    "parent_phrase": ("phrase",),
    "label": ("ner", "phrase"),
    "given_type": ("ner",),
}
FEATURE_BY_ATTRIBUTE = {"given_gender": "Gender", "given_number": "Number"}

DRAFT_ATTRIBUTES = {
    **dict.fromkeys(("draft_first", "draft_previous", "draft_antecedent"), MENTION),
    "draft_size": NUMBER,
    "draft_rule": TEXT,
}
"""Mention attributes from the draft, the result of the hand-written rules alone."""
GIVEN_ATTRIBUTES = {
    **dict.fromkeys(("is_given", "has_given_edges"), BOOLEAN),
    **dict.fromkeys(("given_entity", "given_entity_name", "given_gender", "given_number", "given_type"), TEXT),
}
"""Mention attributes from the user's annotations."""
RANKING_COUNTS = ("rank", "candidates", "nearer")
"""Entity attributes that describe its position among the candidates of one anaphor."""

ATTRIBUTES: dict[Kind, dict[str, Type]] = {
    Kind.WORD: {
        **dict.fromkeys(("form", "lower", "lemma", "speaker", "addressee", "rel", "parent_phrase", *TAGSETS), TEXT),
        **dict.fromkeys(("position", "sentence", "paragraph", "depth"), NUMBER),
        **dict.fromkeys(("parent", "ner_first", "ner_last", "opening_quote", "closing_quote"), WORD),
        **dict.fromkeys(("space_before", "starts_sentence"), BOOLEAN),
        "feats": FEATURES,
        "mention": MENTION,
    },
    Kind.MENTION: {
        **dict.fromkeys(("head", "first", "last"), WORD),
        **dict.fromkeys(("position", "sentence", "length"), NUMBER),
        **dict.fromkeys(("is_first", "is_linked"), BOOLEAN),
        **dict.fromkeys(("label", "source"), TEXT),
        "larger": MENTION,
        "entity": ENTITY,
        **DRAFT_ATTRIBUTES,
        **GIVEN_ATTRIBUTES,
    },
}

ATTRIBUTE_DEPENDENCIES = {
    "opening_quote": Dependencies.QUOTATIONS,
    "closing_quote": Dependencies.QUOTATIONS,
    "mention": Dependencies.MENTIONS,
    "entity": Dependencies.ENTITIES,
    "is_first": Dependencies.ENTITIES,
    "is_linked": Dependencies.RESULT,
    **dict.fromkeys(DRAFT_ATTRIBUTES, Dependencies.DRAFT),
}

SCANS = ("previous", "next", "ancestor", "leftmost", "rightmost")
"""Selectors that find the nearest word in one direction that satisfies a condition."""

SELECTORS = {Kind.WORD: ("child", "children", *SCANS), Kind.MENTION: ("word", "words")}

FUNCTIONS: dict[str, list[tuple[tuple[Type, ...], Type]]] = {
    "count": [((WORDS,), NUMBER), ((TEXTS,), NUMBER)],
    "first": [((WORDS,), WORD)],
    "last": [((WORDS,), WORD)],
    "between": [((WORD, WORD), WORDS)],
    "dominates": [((WORD, WORD), BOOLEAN)],
    "join": [((TEXTS, TEXT), TEXT)],
    "concat": [((TEXT, TEXT), TEXT)],
    "text": [((NUMBER,), TEXT)],
    "length": [((TEXT,), NUMBER)],
    "lower": [((TEXT,), TEXT), ((TEXTS,), TEXTS)],
    "replace": [((TEXT, REGEX, TEXT), TEXT), ((TEXTS, REGEX, TEXT), TEXTS)],
    "translate": [((TEXT, TEXT, TEXT), TEXT), ((TEXTS, TEXT, TEXT), TEXTS)],
    "abs": [((NUMBER,), NUMBER)],
    "min": [((NUMBER, NUMBER), NUMBER)],
    "max": [((NUMBER, NUMBER), NUMBER)],
    "split": [((TEXT,), TEXTS)],
    "intersection": [((TEXTS, TEXTS), TEXTS)],
    "occurrence": [((TEXT,), NUMBER)],
    "frequency": [((TEXT,), NUMBER)],
}
"""The overloads of each function, as (parameter types, result type)."""

FUNCTIONS_WITH_LITERAL_LAST_ARGUMENT = ("join", "replace", "translate")
