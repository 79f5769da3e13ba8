"""The keys of every mapping in a pack's rule files, with the type and description of each value.

The loader takes its allowed keys and choices from here, and `analysis.schema` generates the JSON Schema from here.
After a change, run `corefsieve check --schema > grammars/pack.schema.json`.
"""

from functools import partial

from corefsieve.dsl.builtins import TAGSETS
from corefsieve.dsl.expressions import TEXT, WORD
from corefsieve.packs.specs import ChoiceSpec, ListSpec, MappingSpec, ScalarKind, ScalarSpec, Spec, SpecRef, UnionSpec

PACK_FORMAT_VERSION = 1
INDUCED_FORMAT_VERSION = 1
REMOVE_VALUE = "remove"
"""The value that deletes an inherited entry."""
WITHOUT_CLASSIFIERS_KEY = "without-classifiers"
USER_ANNOTATION_KEY = "given"

_text = partial(ScalarSpec, ScalarKind.TEXT)
_number = partial(ScalarSpec, ScalarKind.NUMBER)
_integer = partial(ScalarSpec, ScalarKind.INTEGER)
_boolean = partial(ScalarSpec, ScalarKind.BOOLEAN)


def _declare_edges(*edges: str) -> dict[str, Spec]:
    return {edge: SpecRef("cases", f"The mention's new {edge} word.") for edge in edges}


# Specs that several files use.

DIRECTIVES: dict[str, Spec] = {
    "before": _text("Put this before the entry of that name."),
    "after": _text("Put this after the entry of that name."),
    "replace": _boolean("Inherit nothing of this block."),
}
"""The keys that control merging. Any mapping can have them, and `merge_mappings` removes them."""
DEFINITION_FIELDS: dict[str, Spec] = {
    "words": MappingSpec("Attributes of words.", values=SpecRef("cases")),
    "mentions": MappingSpec("Attributes of mentions.", values=SpecRef("cases")),
    "predicates": MappingSpec("Named expressions with parameters, as in nested(a, b).", values=_text("An expression.")),
}
_CONDITION = _text("A condition.")
_FEATURE = _text("A condition, a number or text.")

LEARNER_FIELDS: dict[str, dict[str, Spec]] = {
    "ranker": {
        "trees": _integer("Ranker: the number of trees."),
        "depth": _integer("Ranker: the depth of each tree."),
        "learning-rate": _number("Ranker: the weight of each tree."),
        "smoothing": _number("Ranker: the L2 penalty on leaves."),
    },
    "svm": {
        "cost": _number("SVM: the cost of missing a coreferent pair."),
        "epsilon": ScalarSpec(ScalarKind.NUMBER_OR_LIST, "SVM: the cost of other errors, as a fraction of that cost."),
        "gamma": _number("SVM: the kernel's width."),
    },
}
LEARNER = ChoiceSpec("Boosted trees, or the dual-cost SVM.", tuple(LEARNER_FIELDS))
MATCH_MODE = ChoiceSpec("How annotated spans are aligned with mentions in training.", ("exact", "head"))
MEASURE = ChoiceSpec("What cross-validation counts.", ("links", "pairs"))
COMMON_CLASSIFIER_FIELDS: dict[str, Spec] = {
    "learner": LEARNER,
    "use": ListSpec("Sets of features from features.yaml."),
    "features": MappingSpec("Named expressions.", values=_FEATURE),
    "threshold": _number("The minimum probability (default: 0.5)."),
    "replaces": ListSpec("Hand-written rules that don't run while this one does."),
    "match": MATCH_MODE,
    "partial": _boolean("Whether it also learns from the files of `train --partial`."),
    "measure": MEASURE,
    "most-rows": _integer("The maximum number of training rows; a larger set is sampled."),
}

ASSIGNABLE_COLUMNS = {"lemma": TEXT, "upos": TEXT, "xpos": TEXT, "feats": TEXT, "deprel": TEXT, "parent": WORD}
"""The columns that a rewrite step can set, with the type of each one's expression."""
ASSIGNMENTS = MappingSpec("New values.", dict.fromkeys(ASSIGNABLE_COLUMNS, SpecRef("cases")))
PROMOTION = MappingSpec(
    "The word takes its parent's position in the tree.",
    {
        "parent-becomes": SpecRef("cases", "The old parent's new relation."),
        "leave": _text("A condition on the dependents that stay with the old parent."),
    },
)
REWRITE_STEP = MappingSpec(
    "One rewrite of tags or trees.", {"where": _text("A condition on word."), "set": ASSIGNMENTS, "promote": PROMOTION}
)
_CONVERSION = MappingSpec("Steps toward Universal Dependencies, in order.", values=SpecRef("step"))

SHARED_SPECS: dict[str, Spec] = {
    **DIRECTIVES,
    "when": MappingSpec(
        "Named conditions, which must all hold. A ? after a name lets tuning relax it.", values=_CONDITION
    ),
    "cases": UnionSpec(
        (_text("An expression."), MappingSpec("The first case with a value applies.", values=_text("An expression.")))
    ),
    "scores": MappingSpec("Named scores, which are summed.", values=_text("A number, or a numeric expression.")),
    "examples": ListSpec(
        "Texts such as: [Mara]1 lost [her]1 keys. `corefsieve check` runs them.", ScalarSpec(ScalarKind.STRING)
    ),
    "optional": _boolean("Whether tuning may switch this rule off, by listing it as relaxed."),
    "step": REWRITE_STEP,
    "classifier": MappingSpec(
        "Makes this rule a classifier, which `corefsieve train` fits.",
        COMMON_CLASSIFIER_FIELDS | {key: spec for fields in LEARNER_FIELDS.values() for key, spec in fields.items()},
    ),
}

# pack.yaml

ANNOTATION_LAYER = ChoiceSpec("", ("trees", "upos", "xpos", "lemmas", "features", "entities"))
SETTINGS = MappingSpec(
    "pack.yaml",
    {
        "format": ScalarSpec(ScalarKind.FORMAT_VERSION, "The version of the pack format."),
        "description": _text("What the pack is for."),
        "language": _text("Its language's code."),
        "script": _text("A regular expression for the language's letters."),
        "extends": _text("A shipped pack's name, or a directory relative to this one."),
        "needs": ListSpec("The layers that input must have.", ANNOTATION_LAYER),
        "input-advice": _text("How to make input that has those layers."),
        "scheme": _text("The default scheme."),
        "genres": MappingSpec("The genres.", values=ListSpec("Other names that corpora give it.")),
        "replace-lexicons": ListSpec("Word lists that replace the inherited ones."),
        "inherit-classifiers": _boolean("Whether the inherited classifiers run (default: true)."),
        "abstract": _boolean("Whether the pack can only be extended."),
        "renamed": MappingSpec(
            "For each version, the names that it changed.",
            values=MappingSpec("Old paths, such as sieves/NAME.", values=_text("The new name.")),
        ),
        "written-for": MappingSpec(
            "The base packs whose renames this pack has adopted.", values=_integer("The last such version.")
        ),
    },
)

# mentions.yaml, speakers.yaml and resolved.yaml

EXTRACTION_SOURCE = ChoiceSpec("The source of the candidate spans.", ("words", "entities", "constituents"))
EXTRACTION_RULE = MappingSpec(
    "An extraction rule.",
    {
        "from": EXTRACTION_SOURCE,
        "pattern": _text("A token pattern, such as word(DET)? head(NOUN)."),
        "when": SpecRef("when"),
        **_declare_edges("first", "last", "head"),
        "only-for": _text("The classifier without which this rule doesn't run."),
        "examples": SpecRef("examples"),
    },
)
PRUNING_RULE = MappingSpec(
    "A pruning rule.", {key: SpecRef(key) for key in ("when", "optional", "classifier", "examples")}
)
NAMING = MappingSpec("Which mention names an entity.", {"prefer": SpecRef("scores"), **_declare_edges("first", "last")})
QUOTATIONS = MappingSpec(
    "How quotation marks are paired.",
    {
        "marks": ListSpec("Pairs of an opening and a closing mark.", ListSpec()),
        "opens": _text("Whether a mark may open a quotation here."),
        "closes": _text("Whether a mark may close one here."),
        "longest": _integer("The maximum number of words in a quotation (default: 1000)."),
    },
)
SUBSTITUTION = MappingSpec(
    "How resolved text substitutes an entity's name, the candidate, for a mention, the anaphor.",
    {
        "when": MappingSpec("A mention is replaced if it meets all of these.", values=_CONDITION),
        **_declare_edges("first", "last"),
        "prefix": SpecRef("cases", "Text to put before the name."),
        "suffix": SpecRef("cases", "Text to put after the name."),
        "next-word": SpecRef("cases", "New text for the word after the mention."),
        "first-word": SpecRef("cases", "New text for the name's first word."),
        "stand-in": SpecRef("cases", "A name for the entity that is not in the text, such as its speaker's."),
    },
)

# constraints.yaml and sieves.yaml

SEARCH_ORDER = ChoiceSpec("By distance, or along the tree.", ("nearest", "tree"))
SEARCH_DIRECTION = ChoiceSpec("The direction of the search (default: backward).", ("backward", "forward", "both"))
RULE_SEARCH = MappingSpec(
    "Overrides the sieve's search window.",
    {
        "direction": SEARCH_DIRECTION,
        "sentences": _integer("The maximum distance to a candidate in sentences; 0 is the same sentence."),
        "limit": _integer("How many of the nearest candidates each rule considers (default: 40)."),
    },
)
SEARCH = MappingSpec("Which candidates are tried, and in what order.", {"order": SEARCH_ORDER, **RULE_SEARCH.fields})
_PAIR_FIELDS: dict[str, Spec] = {
    "anaphors": _text("A condition on the anaphor alone."),
    "candidates": _text("A condition on the candidate alone."),
    "search": SEARCH,
    "when": SpecRef("when"),
}
CONSTRAINT = MappingSpec(
    "Pairs that may not corefer.", {**_PAIR_FIELDS, "optional": SpecRef("optional"), "examples": SpecRef("examples")}
)
SIEVE_RULE = MappingSpec(
    "A rule.",
    {"when": SpecRef("when"), "optional": SpecRef("optional"), "examples": SpecRef("examples"), "search": RULE_SEARCH},
)
SIEVE = MappingSpec(
    "A sieve.",
    {
        **_PAIR_FIELDS,
        "prefer": SpecRef("scores", "Candidates are tried from the highest total down."),
        "least-score": _integer("Candidates with a lower score are not tried."),
        "despite": ListSpec("Constraints that this sieve may violate."),
        "classifier": SpecRef("classifier"),
        "rules": MappingSpec("A candidate must meet all the conditions of one rule.", values=SIEVE_RULE),
    },
)

# schemes.yaml

EDGE_CHOICE = MappingSpec(
    "A learned edge.",
    {"when": SpecRef("when"), "among": _text("The words to choose from."), "classifier": SpecRef("classifier")},
)
EDGE_CHOICES = MappingSpec("Edges that classifiers choose.", dict.fromkeys(("first", "last"), EDGE_CHOICE))
DROP_RULE = MappingSpec("Several conditions, which must all hold.", {key: SpecRef(key) for key in ("when", "examples")})
EDGE_RULE = MappingSpec(
    "Moves an edge. Its expressions can use start and end, the edges so far.",
    {"when": SpecRef("when"), **_declare_edges("first", "last"), "examples": SpecRef("examples")},
)
SCHEME = MappingSpec(
    "An annotation scheme, which is applied last.",
    {
        "singletons": _boolean("Keep entities that are mentioned once."),
        "drop": MappingSpec("A mention that meets any of these is dropped.", values=UnionSpec((_CONDITION, DROP_RULE))),
        **_declare_edges("first", "last"),
        "choose": EDGE_CHOICES,
        "edges": MappingSpec("Rules that move the edges further, one after another.", values=EDGE_RULE),
    },
)

# tags.yaml, parser.yaml, segmenter.yaml and constituents.yaml

TAGS = MappingSpec(
    "tags.yaml",
    {
        **dict.fromkeys(TAGSETS, ListSpec("Labels that rules may use.")),
        "features": MappingSpec("Morphological features.", values=ListSpec("Its values.")),
    },
)
LAYOUT = MappingSpec(
    "Regular expressions for the structure of raw text.",
    {
        "headings": ListSpec("Each matches a heading, a line feed and the start of the next line."),
        "short-headings": ListSpec("As for headings, for a line that is too short to have been wrapped."),
        "continuations": ListSpec("Each occurs in two lines of which the first is not a heading."),
        "list-markers": ListSpec("Each matches the marker at the start of a list item."),
        "datelines": ListSpec("Each matches a dateline at the start of a line."),
        "code-names": ListSpec("Each matches the whole of inline code that is a name."),
        "mail-senders": ListSpec("Each matches the header field for the sender, who is its first group."),
        "mail-recipients": ListSpec("Each matches the header field for the recipient, who is its first group."),
        "mail-headers": ListSpec("Each matches another header field. The text from its first group on is parsed."),
        "mail-attributions": ListSpec("Each matches the line before a quoted reply, whose author is its first group."),
    },
)
PARSER = MappingSpec(
    "parser.yaml",
    {
        "model": _text("A spaCy model's name."),
        "characters": MappingSpec("Characters to replace for the parser alone.", values=_text("One character.")),
        "relations": ListSpec("The parser's own relations."),
        "field-labels": ListSpec("Regular expressions for labels before a colon that are not speakers."),
        "dialogue-markers": ListSpec("Regular expressions for words that indicate conversation."),
        "layout": LAYOUT,
        "non-ud-features": ListSpec("The parser's features that rules see and results omit."),
        "conversion": _CONVERSION,
        "variants": _text("A word list of variant characters, each with its standard form."),
    },
)
SEGMENTER_LIBRARY = ChoiceSpec("The word segmentation library.", ("jieba",))
SEGMENTER = MappingSpec(
    "How text without spaces becomes words and shallow trees.",
    {
        "library": SEGMENTER_LIBRARY,
        "dictionary": _text("A word list to add to the library's dictionary."),
        "sentence-end": _text("A regular expression for the end of a sentence."),
        "paragraph-start": _text("A regular expression for the start of a line that starts a paragraph."),
        "whole": _text("A regular expression for text that is never split."),
        "split": MappingSpec("Words to split.", values=_text("A regular expression with one group per part.")),
        "split-unknown": MappingSpec("Words to split if no dictionary has them.", values=_text("As for split.")),
        "rest-of-word": _text("The relation of a word's later characters, where those are the tokens."),
        "conversion": _CONVERSION,
    },
)
CONSTITUENTS = MappingSpec(
    "constituents.yaml",
    {
        "heads": MappingSpec("For each phrase, or otherwise.", values=ListSpec("Searches such as: last NN NNS.")),
        "conversion": _CONVERSION,
    },
)

# learning.yaml and tuned/GENRE.yaml

COUNT_UNIT = ChoiceSpec("What is counted.", ("mentions", "anaphors", "pairs", "values"))
TABLE = MappingSpec(
    "A table.",
    {
        "counts": COUNT_UNIT,
        "key": _text("The text expression by which mentions are grouped."),
        "seed": _text("For values: the value where rules determine it."),
        "values": ListSpec("For values: the possible values."),
        "least-documents": _integer("Keys in fewer documents are omitted."),
        "smoothing": _number("How far rare keys are smoothed toward the mean."),
        "genre-smoothing": _number("How far a genre's counts are smoothed toward the language's."),
    },
)
THRESHOLD = MappingSpec(
    "A threshold.",
    {
        "try": ListSpec("The values that tuning tries."),
        "default": ScalarSpec(ScalarKind.OPTIONAL_NUMBER, "Its untuned value."),
    },
)
LEARNING = MappingSpec(
    "learning.yaml",
    {
        "tables": MappingSpec("What training counts.", values=TABLE),
        "thresholds": MappingSpec("Numbers that tuning sets.", values=THRESHOLD),
    },
)
TUNED_SETTINGS = MappingSpec(
    "The settings for when no classifier runs.",
    {
        "thresholds": MappingSpec(
            "Each threshold's value; null disables it.", values=ScalarSpec(ScalarKind.OPTIONAL_NUMBER)
        ),
        "relaxed": ListSpec("Flagged conditions to drop, such as sieve/rule/condition."),
    },
)
TUNED_FILE = MappingSpec("tuned/GENRE.yaml", {**TUNED_SETTINGS.fields, WITHOUT_CLASSIFIERS_KEY: TUNED_SETTINGS})

# knowledge.yaml

FACTS = MappingSpec(
    "The pack's labels for each fact.",
    dict.fromkeys(
        ("gender", "number", "type"),
        MappingSpec("Its labels.", values=ListSpec("The words that a user may write for it.")),
    ),
)
USER_ANNOTATIONS = MappingSpec(
    "How the pack interprets a user's annotations.",
    {
        "facts": FACTS,
        "whole-name": _text("Whether a listed name is all of a name here."),
        "more-than-head": _text("Whether a mention refers to more than its head does."),
    },
)

# induction.yaml

_ATOMS = MappingSpec("Named atoms.", values=_FEATURE)
_EDGE_TEMPLATES = MappingSpec(
    "How induced rules can move this edge.",
    {"moves": MappingSpec("Named words that the edge can move to.", values=_text("A word.")), "atoms": _ATOMS},
)
INDUCTION = MappingSpec(
    "induction.yaml",
    {
        "atoms": MappingSpec("What conditions test.", dict.fromkeys(("word", "mention", "context", "pair"), _ATOMS)),
        "edges": MappingSpec("Templates of edge rules.", dict.fromkeys(("first", "last"), _EDGE_TEMPLATES)),
        "extraction": MappingSpec("Templates of extraction rules.", values=EXTRACTION_RULE),
        "links": MappingSpec(
            "Sieves that induced rules can be added to.",
            values=MappingSpec("A sieve without rules.", {**SIEVE.fields, **DIRECTIVES, "match": SpecRef("when")}),
        ),
        "constraints": SpecRef("when", "The conditions that each induced constraint starts with."),
        "attributes": MappingSpec("For each attribute, the keys of its induced cases.", values=_ATOMS),
        "classifiers": MappingSpec(
            "The classifiers that `corefsieve fit` tries.",
            values=MappingSpec(
                "A learned edge, pruning rule or sieve.",
                {
                    "choose": EDGE_CHOICES,
                    "prune": MappingSpec("A learned pruning rule.", values=PRUNING_RULE),
                    "sieves": SpecRef("sieves"),
                },
            ),
        ),
        "definitions": MappingSpec(
            "Copied into the induced files that use them.", {**DEFINITION_FIELDS, "features": SpecRef("features")}
        ),
    },
)

# Whole files, by stem.

MULTI_SECTION_FILES = {
    "attributes": MappingSpec("attributes.yaml", DEFINITION_FIELDS),
    "mentions": MappingSpec(
        "mentions.yaml",
        {
            "extract": MappingSpec("Rules that find mentions.", values=EXTRACTION_RULE),
            "prune": MappingSpec("Rules that remove mentions.", values=PRUNING_RULE),
            "naming": NAMING,
            **DEFINITION_FIELDS,
        },
    ),
    "speakers": MappingSpec("speakers.yaml", {"quotations": QUOTATIONS, **DEFINITION_FIELDS}),
    "resolved": MappingSpec("resolved.yaml", {"spelling": SUBSTITUTION, **DEFINITION_FIELDS}),
    "segmenter": MappingSpec("segmenter.yaml", {"segmenter": SEGMENTER, "words": DEFINITION_FIELDS["words"]}),
}
"""The files whose top-level keys are sections. Any other rule file is one section, named by its stem."""
GENRE_FILE = MappingSpec(
    "genres/GENRE.yaml",
    {
        stem: SpecRef(stem)
        for stem in ("attributes", "mentions", "speakers", "resolved", "constraints", "sieves", "schemes")
    },
)
KNOWLEDGE_FILE = MappingSpec("knowledge.yaml", {USER_ANNOTATION_KEY: USER_ANNOTATIONS, **GENRE_FILE.fields})
INDUCED_FILE = MappingSpec(
    "induced/NAME.yaml",
    {
        "format": ScalarSpec(ScalarKind.FORMAT_VERSION, "The version of this file's format."),
        **GENRE_FILE.fields,
        "features": SpecRef("features"),
        "lexicons": MappingSpec("Word lists.", values=ListSpec("Its entries.")),
    },
)
ROOT_FILES: dict[str, Spec] = {
    "pack": SETTINGS,
    **MULTI_SECTION_FILES,
    "constraints": MappingSpec("constraints.yaml", values=CONSTRAINT),
    "sieves": MappingSpec("sieves.yaml", values=SIEVE),
    "schemes": MappingSpec("schemes.yaml", values=SCHEME),
    "tags": TAGS,
    "parser": PARSER,
    "constituents": CONSTITUENTS,
    "repairs": MappingSpec("repairs.yaml", values=SpecRef("step")),
    "learning": LEARNING,
    "features": MappingSpec("features.yaml", values=MappingSpec("A set of features.", values=_FEATURE)),
    "knowledge": KNOWLEDGE_FILE,
    "induction": INDUCTION,
}
"""The rule files in a pack's root directory."""
FILE_SPECS: dict[str, Spec] = {**ROOT_FILES, "genres": GENRE_FILE, "tuned": TUNED_FILE, "induced": INDUCED_FILE}
"""The root files by stem, and the files of `genres/`, `tuned/` and `induced/` by directory name."""
