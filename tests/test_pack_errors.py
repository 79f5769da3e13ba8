"""An error in a pack is reported with its file, line and cause."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefsieve
from corefsieve import PackError
from corefsieve.errors import UnknownNameError
from corefsieve.packs import Pack
from corefsieve.packs.diagnostics import collect_errors
from helpers import STORY, build_tree_document, write_pack

SIEVE_TEMPLATE = "mine:\n  rules:\n    one:\n      when:\n        test: {}\n"
CONDITION_COLUMN = len("        test: ") + 1


def get_load_error(tmp_path, **files):
    with pytest.raises(PackError) as exception_info:
        corefsieve.load(write_pack(tmp_path, **files))
    return str(exception_info.value).removeprefix(f"{tmp_path}/")


@pytest.mark.parametrize(
    ("condition", "error_token", "cause"),
    [
        ("anaphor.gendr == Fem", "gendr", "unknown attribute of a mention 'gendr'; did you mean 'gender'?"),
        ("anafor.is_name", "anafor", "did you mean 'anaphor'?"),
        ("mention.is_name", "mention", "unknown name 'mention'"),
        ("anaphor.lemma == candidate.heads", "lemma", "did you mean 'head.lemma'?"),
        ("true and anaphor.number == Sng", "anaphor", "unknown value 'Sng'; did you mean 'Sing'?"),
        ("anaphor.head is NUON", "NUON", "did you mean 'NOUN'?"),
        ("anaphor.head is Numbr=Sing", "Numbr", "did you mean 'Number'?"),
        ("anaphor.head.lemma == dog", "anaphor", 'write "dog"'),
        ("anaphor.head.lemma in @pets", "@", "unknown word list 'pets'"),
        ("nestd(anaphor, candidate)", "nestd", "did you mean 'nested'?"),
        ("nested(anaphor)", "nested", "takes 2 arguments, not 1"),
        ("is_name", "is_name", "say whose"),
        ("anaphor.number", "anaphor", "expected a condition, found text"),
        ("anaphor.length == candidate.head", "anaphor", "a number and a word don't go together"),
        ("anaphor.number = Sing", "=", "compare with '=='"),
        ("anaphor.is_name candidate.is_name", "candidate", "unexpected 'candidate'"),
        ("anaphor.head.form matches /a(/", "(/", "bad regular expression"),
        ("anaphor.head.next(word == candidate.head) == none", "next", "only of its own 'word'"),
        ("anaphor.entity.heads == candidate.heads", "anaphor", "don't go together"),
        ("count(anaphor.entity.heads) > 1", "count", "compare an entity's attribute"),
        ("anaphor.head is nmod:pos", "nmod", "did you mean 'nmod:poss'?"),
        ("corefers(anaphor) <= tCC", "corefers", "unknown threshold 'tCC'"),
        ("corefers(anaphor) <= tC + 1", "corefers", "stands alone"),
        ("anaphor.is_linked", "anaphor", "only in a scheme"),
    ],
)
def test_invalid_condition_reports_column_and_cause(tmp_path, condition, error_token, cause):
    message = get_load_error(tmp_path, sieves=SIEVE_TEMPLATE.format(condition))
    assert message.startswith(f"sieves.yaml:5:{CONDITION_COLUMN + condition.index(error_token)}: ")
    assert cause in message


def test_error_location_accounts_for_folded_and_quoted_scalars(tmp_path):
    folded = SIEVE_TEMPLATE.format(">-\n          anaphor.is_name\n          and candidate.is_nam")
    assert get_load_error(tmp_path, sieves=folded).startswith("sieves.yaml:7:25: ")
    assert get_load_error(tmp_path, sieves=SIEVE_TEMPLATE.format("'anaphor.is_nam'")).startswith(
        f"sieves.yaml:5:{CONDITION_COLUMN + 9}: "
    )


@pytest.mark.parametrize(
    ("files", "location", "cause"),
    [
        ({"sieves": SIEVE_TEMPLATE.format("(anaphor.is_name")}, "sieves.yaml:5", "never closed"),
        ({"sieves": SIEVE_TEMPLATE.format("@pets overlaps anaphor.heads")}, "sieves.yaml:5", "single quotes"),
        ({"sieves": SIEVE_TEMPLATE.format('anaphor.string == "a: b"')}, "sieves.yaml:5", "single quotes"),
        ({"sieves": SIEVE_TEMPLATE.format("")}, "sieves.yaml:5", "a value is missing"),
        ({"sieves": SIEVE_TEMPLATE.format("true\n        test?: false")}, "sieves.yaml:6", "given twice"),
        ({"sieves": SIEVE_TEMPLATE.format("!anaphor.is_name and true")}, "sieves.yaml:5", "write 'not'"),
        ({"sieves": SIEVE_TEMPLATE.format("! anaphor.is_name")}, "sieves.yaml:5", "write 'not'"),
        ({"sieves": SIEVE_TEMPLATE.format("!!python/object/apply:os.getcwd []")}, "sieves.yaml:5", "packs have none"),
        ({"sieves": SIEVE_TEMPLATE.format("not " * 3000 + "true")}, "sieves.yaml:5", "nested too deeply"),
        ({"sieves": "mine:\n  rules:\n    one:\n      when:\n"}, "sieves.yaml:3", "needs conditions"),
        ({"sieves": "mine:\n\trules: {}"}, "sieves.yaml:2", "not tabs"),
        ({"sieves": "pronouns:\n  serch: {}"}, "sieves.yaml:2", "did you mean 'search'?"),
        ({"sieves": "pronouns:\n  search: {sentences: few}"}, "sieves.yaml:2", "whole number"),
        ({"sieves": "\n# x\npronuns: remove"}, "sieves.yaml:2", "did you mean 'pronouns'?"),
        ({"sieves": "pronouns:\n  before: exact"}, "sieves.yaml:2", "unknown name 'exact'"),
        ({"sieves": "mine:\n  search: {}"}, "sieves.yaml:1", "'rules' is missing"),
        ({"sieves": "a: &a [*a]"}, "sieves.yaml:1", "aliases"),
        ({"sieves": "pronuons:\n  search: {}"}, "sieves.yaml:1", "did you mean 'pronouns'?"),
        (
            {"sieves": SIEVE_TEMPLATE.format("nested(anaphor.head, candidate)")},
            "sieves.yaml:5",
            "given a word, a mention",
        ),
        ({"attributes": "predicates:\n  f(a): a.haed == none"}, "attributes.yaml:2", "did you mean 'head'?"),
        ({"constraints": "c:\n  when: {a: anaphor.is_name}"}, "constraints.yaml:1", "needs a 'search'"),
        ({"extends": "en", "genres__nw": "sieves: {}"}, "genres/nw.yaml:1", "did you mean 'news'?"),
        ({"genre__news": "sieves: {}"}, "genre", "rename it to genres"),
        ({"mentions": "extract:\n  pronouns:\n    when:\n      x?: true"}, "mentions.yaml:4", "can't be relaxed"),
        ({"tuned__general": "thresholds:\n  tc: 0.1"}, "tuned/general.yaml:2", "did you mean 'tC'?"),
        ({"tuned__general": "thresholds:\n  tC: 5"}, "tuned/general.yaml:2", "tC must be from"),
        ({"sieve": "x: y"}, "sieve.yaml:1", "did you mean 'sieves.yaml'?"),
        ({"attributes": "mentions:\n  a: mention.b\n  b: mention.a"}, "attributes.yaml:3", "circular definition"),
        ({"attributes": "mentions:\n  a: mention.is_first"}, "attributes.yaml:2", "only in the conditions of sieves"),
        ({"attributes": "words:\n  lemma: word.form"}, "attributes.yaml:2", "built in"),
        ({"mentions": "extract:\n  x:\n    pattern: wrd(NOUN)+"}, "mentions.yaml:3:14", "did you mean 'word'?"),
        ({"tuned__general": "relaxed:\n- pronouns/agreeing/not-nested"}, "tuned/general.yaml:2", "relaxable"),
        ({"pack": "format: 2\nextends: ud"}, "pack.yaml:1", "format 2"),
        ({"pack": "format: 1\nextends: ."}, "pack.yaml:2", "circular 'extends'"),
        ({"pack": "format: 1\nextends: eng"}, "pack.yaml:2", "did you mean 'en'?"),
        ({"parser": "model: ../elsewhere"}, "parser.yaml:1", "name of a spaCy model"),
    ],
)
def test_invalid_file_reports_location_and_cause(tmp_path, files, location, cause):
    message = get_load_error(tmp_path, **files)
    assert message.startswith(f"{location}:")
    assert cause in message


def test_error_in_genre_file_is_raised_at_load(tmp_path):
    assert get_load_error(tmp_path, extends="en", genres__news="sieves:\n  pronouns:\n    anaphors: nope").startswith(
        "genres/news.yaml:3:"
    )


@pytest.mark.parametrize(
    ("files", "expected_name"),
    [
        ({"sieves": SIEVE_TEMPLATE.format("anaphor.gendr == Fem")}, "gendr"),
        ({"sieves": "pronouns: {serch: {}}"}, "serch"),
        ({"sieves": "pronuns: remove"}, "pronuns"),
        ({"attributes": "predicates:\n  f(a): a.haed == none"}, "haed"),
        ({"tuned__general": "relaxed: [a/b/c]"}, "a/b/c"),
    ],
)
def test_unknown_name_error_keeps_name_after_pickling(tmp_path, files, expected_name):
    with pytest.raises(UnknownNameError) as exception_info:
        Pack(str(write_pack(tmp_path, **files))).check_tuning()
    restored = pickle.loads(pickle.dumps(exception_info.value))
    assert (type(restored), restored.name, str(restored)) == (
        UnknownNameError,
        expected_name,
        str(exception_info.value),
    )


@pytest.mark.parametrize("condition", ["anaphor.is_long", "has_length(anaphor)"])
def test_collect_errors_omits_references_to_names_in_unreadable_file(tmp_path, condition):
    write_pack(
        tmp_path,
        attributes="mentions: {is_long: mention.length > 5",
        mentions="predicates:\n  has_length(a): a.is_long",
        sieves=SIEVE_TEMPLATE.format(f"{condition}\n        unrelated: anaphor.gendr == Fem"),
    )
    with collect_errors() as errors:
        Pack(str(tmp_path))
    assert [type(error) for error in errors] == [PackError, UnknownNameError]
    assert errors[1].name == "gendr"


VALUES = st.sampled_from(
    [
        *(
            f"{variable}{path}"
            for variable in ("anaphor", "candidate")
            for path in ("", ".head", ".words", ".heads", ".length")
        ),
        *(
            f"{variable}.entity{path}"
            for variable in ("anaphor", "candidate")
            for path in ("", ".heads", ".size", ".is_name")
        ),
        *("anaphor.is_first", "anaphor.larger", "anaphor.name_words", "anaphor.head.feats"),
        *("none", "true", "1", '"a"', '""', '["a", "b"]', "Sing"),
    ]
)
TEMPLATES = [
    *(
        f"({{}} {operator} {{}})"
        for operator in ("==", "<", "in", "overlaps", "subset of", "agrees with", "and", "or", "+")
    ),
    *("({} otherwise {})", "({} if {})", "(not {})", "[{}, {}]", "({} has word({}))", "({} != none)", "({} is NOUN)"),
    *("count({})", "frequency({})", "lower({})", "first({})", "join({}, {})", "between({}, {})", "dominates({}, {})"),
    *("{}.parent", "{}.lower", "{}.entity", "{}.mention", "{}.next", "{}.children({})", "{}.heads", "{}.feats"),
]
EXPRESSIONS = st.recursive(
    VALUES, lambda inner: st.builds(str.format, st.sampled_from(TEMPLATES), inner, inner), max_leaves=5
)


@given(st.lists(EXPRESSIONS, min_size=4, max_size=4))
def test_generated_condition_is_rejected_at_load_or_evaluates(tmp_path_factory, expressions):
    for expression in expressions:
        directory = write_pack(tmp_path_factory.mktemp("pack"), sieves=SIEVE_TEMPLATE.format(f"'{expression} != none'"))
        try:
            resolver = corefsieve.load(directory)
        except PackError as error:
            assert (error.location.file, error.location.line) == (str(directory / "sieves.yaml"), 5)
        else:
            assert resolver(build_tree_document(*STORY)).entities
