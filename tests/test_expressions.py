"""The results of the rule language's operators and built-ins."""

from dataclasses import replace

import pytest

from corefsieve.document import Span
from corefsieve.dsl.compiler import Compiler
from corefsieve.dsl.expressions import WORD_VARIABLE, Kind, build_reference
from corefsieve.dsl.facts import Lexicons
from corefsieve.dsl.syntax import RuleError, parse_source
from corefsieve.errors import SourceLocation
from corefsieve.interpreter.evaluator import Evaluator
from corefsieve.interpreter.ragged_arrays import RaggedArray
from corefsieve.interpreter.words import WordTable
from corefsieve.packs import Pack
from corefsieve.packs.layers import read_layers
from corefsieve.packs.namespace import WORD_DEPENDENCIES, Namespace
from corefsieve.packs.nodes import ScalarNode
from corefsieve.utils.arrays import NONE
from helpers import build_tree_document, list_chains, read_string

DOCUMENT = replace(
    build_tree_document(
        "The/DET/3/det/Definite=Def|PronType=Art,Dem old/ADJ/3/amod dog/NOUN/4/nsubj:pass/Number=Sing "
        "saw/VERB/0/root Ada/PROPN/4/obj/Number[psor]=Plur Holt/PROPN/5/flat/_/SpaceAfter=No ./PUNCT/4/punct",
        "# newpar",
        "# speaker = Bea",
        '"/PUNCT/2/punct Dog/NOUN/0/root "/PUNCT/2/punct',
    ),
    named_entities=[Span(4, 6, "PERSON")],
)
LEXICONS = Lexicons()
LEXICONS["pets"] = frozenset({"dog", "cat"})
NAMESPACE = Namespace(read_layers("ud")[0].sections, LEXICONS)
QUOTATIONS = Pack("ud").get_rules("general").quotations


def evaluate_source(source, documents=(DOCUMENT,)):
    """Compile `source` and return its decoded value for every word of `documents`."""
    expression = NAMESPACE.compile_expression(
        ScalarNode(SourceLocation("test"), source, source), [WORD_VARIABLE], WORD_DEPENDENCIES
    )
    evaluator = Evaluator(WordTable(documents), QUOTATIONS)
    values = evaluator.evaluate_expression(expression, evaluator.get_full_frame(WORD_VARIABLE))

    def decode_value(value):
        if expression.type.kind in (Kind.BOOLEAN, Kind.NUMBER):
            return value
        text = evaluator.words.get_column("form")[value] if expression.type.kind is Kind.WORD else value
        return None if text == NONE else evaluator.words.vocabulary.strings[text]

    if isinstance(values, RaggedArray):
        return [[decode_value(member) for member in values.members[values.rows == row]] for row in range(values.size)]
    return [decode_value(value) for value in values.tolist()]


@pytest.mark.parametrize(
    ("source", "expected_forms"),
    [
        ("word is (NOUN or PROPN and obj)", "dog Ada Dog"),
        ("word is nsubj", "dog"),
        ("word is nsubj:pass", "dog"),
        ("word.deprel == nsubj", ""),
        ("word is PronType=Dem", "The"),
        ("word is Number[psor]=Plur", "Ada"),
        ("word is not PUNCT and word.lower not in @pets and word.depth < 2", "saw Ada"),
        ("word.form in @pets", "dog"),
        ("word.form matches /^[A-Z].g/", "Dog"),
        ("word has child(det or nmod:poss)", "dog"),
        ("word has child(child > word and not PUNCT)", "saw Ada"),
        ("word is NOUN and word has no child(det)", "Dog"),
        ("word has ancestor(obj)", "Holt"),
        ("word.children.upos overlaps [DET, PROPN]", "dog saw Ada"),
        ("word.children != none and word.children.upos subset of [DET, ADJ]", "dog"),
        ('word.children.lower == ["old", "the"]', "dog"),
        ("word.lower in word.parent.children(amod).lower", "old"),
        ("word is NOUN and word.feats.Number agrees with Plur", "Dog"),
        ("word.feats.Number == word.feats.Number", "dog"),
        ("word.parent == none", "saw Dog"),
        ("word.parent < word and word.sentence == 0", "Ada Holt ."),
        ("dominates(word.parent, word.previous) and word.paragraph == 0", "old dog Ada Holt ."),
        ("frequency(word.lower) == 2 and word is NOUN", "dog Dog"),
        ("word.ner == PERSON and word.ner_last == word", "Holt"),
        ('word.speaker == "Bea" and word.opening_quote < word and word < word.closing_quote', "Dog"),
        ("not word.space_before or word.starts_sentence", 'The . "'),
    ],
)
def test_condition_selects_expected_words(source, expected_forms):
    assert [
        form for form, is_match in zip(DOCUMENT.words.form, evaluate_source(source), strict=True) if is_match
    ] == expected_forms.split()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("word.parent.child(obj).child(flat).form", "Holt"),
        ("word.parent.parent.parent.form", None),
        ("word.children.lower", ["the", "old"]),
        ("[word] + word.children(amod)", ["dog", "old"]),
        ("word.previous(DET)", "The"),
        ("word.next(NOUN)", "Dog"),
        ("word.parent.leftmost(not DET)", "old"),
        ("word.parent.rightmost(not PUNCT)", "Holt"),
        ("last(word.parent.children(not punct))", "Ada"),
        ("first(word.parent.children.leftmost(true))", "The"),
        ('join(between(word, word.next(flat)).words(not VERB).form, "-")', "dog-Ada-Holt"),
        ("between(word, word.previous)", []),
        ('replace(word.form, /o(.)/, "\\1\\1")', "dgg"),
        ('translate(word.form, "dgo", "gd")', "gd"),
        ('translate(word.form, "dgo", "")', None),
        ('word.form in translate(["d-ög", "cat"], "ö-", "o")', True),
        ('word.form in replace(["dogs"], /s$/, "")', True),
        ("concat(word.form, text(word.position))", "dog2"),
        ("concat(word.form, word.speaker)", None),
        ("1 + 2 * count(word.children) - -length(word.form)", 8),
        ("max(abs(0 - 3), min(1.5, 9))", 3),
        ("5 if word is VERB", 0),
        ("Big if word is VERB else Small if word is NOUN else Other", "Small"),
        ("word.child(obj) otherwise word.parent otherwise word", "saw"),
        ("word.children(obj).lower otherwise word.children(det).lower", ["the"]),
    ],
)
def test_expression_has_expected_value_for_word_dog(source, expected):
    assert evaluate_source(source)[2] == expected


@pytest.mark.parametrize(
    ("source", "unknown_name"),
    [
        ("word.form in @pests", "pests"),
        ("word.from", "from"),
        ("wrod.form", "wrod"),
        ("word is NUON", "NUON"),
        ("word.upos == NUON", "NUON"),
        ("word is Number=Snig", "Snig"),
        ("word is Nubmer=Sing", "Nubmer"),
        ("lenght(word.form)", "lenght"),
        ("word.chlid(det)", "chlid"),
        ("word.depth < limit", "limit"),
        ("word.depth == word.form", None),
        ("word.depth ==", None),
    ],
)
def test_rule_error_records_unknown_name(source, unknown_name):
    compiler = Compiler(NAMESPACE, {"word": build_reference(WORD_VARIABLE)})
    with pytest.raises(RuleError) as error_info:
        compiler.compile_value(parse_source(source))
    assert error_info.value.unknown_name == unknown_name


def test_expressions_do_not_cross_document_boundaries():
    documents_twice = (DOCUMENT, DOCUMENT)
    for source in ("word.previous(NOUN)", "word.next", "word.position", "frequency(word.lower)", "word.sentence"):
        assert evaluate_source(source, documents_twice) == evaluate_source(source) * 2


def test_unclosed_quotation_ends_at_paragraph_end():
    document = build_tree_document("a/X/0/root “/X/1/dep b/X/1/dep", "c/X/0/root", "# newpar", "d/X/0/root")
    assert evaluate_source("word.opening_quote", [document]) == [None, "“", "“", "“", None]
    assert evaluate_source("word.closing_quote", [document]) == [None] * 5


def test_predicate_does_not_capture_caller_variable(load_pack):
    resolver = load_pack(
        {"singletons": True},
        attributes="""
            predicates:
              has_later_child(w): w has child(child > w)
            """,
        mentions="""
            prune:
              others:
                when:
                  not-parent-of-such: mention.head has no child(has_later_child(child))
            """,
    )
    document = build_tree_document("top/NOUN/0/root middle/NOUN/1/dep end/NOUN/2/dep")
    assert list_chains(resolver(document)) == [["top"]]


def test_token_patterns_find_mentions_without_trees(load_pack):
    resolver = load_pack(
        {"singletons": True},
        extends=None,
        tags="xpos: [d, a, n, v]",
        mentions="""
            extract:
              phrases:
                pattern: word(d)? word(a)* head(n) word(n)* | word(word.form == "it")
                when:
                  short: mention.length < 5
            """,
    )
    sentences = ["the/d big/a dog/n pack/n saw/v it/v the/d", "cat/n saw/v a/d b/a c/a e/a f/n"]
    rows = "\n".join(
        "".join(f"x 0 0 {word.replace('/', ' ')} -\n" for word in sentence.split()) for sentence in sentences
    )
    document = resolver(read_string(f"#begin document (x)\n{rows}#end document\n", "conll")[0])
    assert list_chains(document) == [["the big dog pack"], ["it"], ["cat"]]
    assert document.entities[0].mentions[0].head == 2


def test_mentions_are_extracted_from_named_entities_and_constituents(load_pack):
    resolver = load_pack(
        {"singletons": True},
        extends=None,
        tags="{ner: [PERSON], phrase: [NP, VP]}",
        mentions="""
            extract:
              names: {from: entities, when: {person: mention.label == PERSON}}
              phrases: {from: constituents, when: {noun-phrase: mention.label == NP}}
            """,
    )
    document = resolver(replace(DOCUMENT, constituents=[Span(0, 3, "NP"), Span(3, 6, "VP")]))
    assert list_chains(document) == [["The old dog"], ["Ada Holt"]]
    assert [entity.mentions[0].head for entity in document.entities] == [2, 4]
