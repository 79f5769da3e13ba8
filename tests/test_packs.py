"""Edits to rule files change the result without any change to Python code."""

import shutil

import pytest

import corefsieve
from corefsieve.packs import list_shipped_packs
from helpers import STORY, build_tree_document, list_chains, write_pack

SHE_IS_ADA = [["Ada", "She"], ["Bea", "Bea"]]
SHE_IS_BEA = [["Bea", "She", "Bea"]]
SHE_IS_NOBODY = [["Bea", "Bea"]]

OBJECT_SIEVE_TEMPLATE = """
objects:
  {order_directive}
  anaphors: anaphor.is_pronoun and anaphor.is_first
  rules:
    any:
      when:
        object: candidate.is_object
        {extra_condition}
"""


def format_object_sieve(order_directive="before: pronouns", extra_condition=""):
    return OBJECT_SIEVE_TEMPLATE.format(order_directive=order_directive, extra_condition=extra_condition)


def test_editing_condition_in_copied_pack_changes_result(tmp_path):
    directory = shutil.copytree(list_shipped_packs()["ud"], tmp_path / "copy")
    assert list_chains(corefsieve.load(directory)(build_tree_document(*STORY))) == SHE_IS_ADA
    sieves = directory / "sieves.yaml"
    sieves.write_text(
        sieves.read_text().replace("not-nested: not nested(anaphor, candidate)", "x: candidate.is_object")
    )
    assert list_chains(corefsieve.load(directory)(build_tree_document(*STORY))) == SHE_IS_BEA


@pytest.mark.parametrize(
    ("sieves", "expected"),
    [
        (format_object_sieve("before: pronouns"), SHE_IS_BEA),
        (format_object_sieve("after: pronouns"), SHE_IS_ADA),
        (format_object_sieve(""), SHE_IS_ADA),
        (
            format_object_sieve("") + "pronouns: {after: objects, anaphors: anaphor.is_pronoun and anaphor.is_first}",
            SHE_IS_BEA,
        ),
        ("replace: true\n" + format_object_sieve(""), [["Bea", "She"]]),
        ("pronouns: remove", SHE_IS_NOBODY),
        ("pronouns: {prefer: {subject: remove}}", SHE_IS_BEA),
        ("pronouns: {prefer: {replace: true}, search: {order: nearest}}", SHE_IS_BEA),
        ("pronouns: {prefer: {replace: true}}", SHE_IS_ADA),
        ("pronouns: {least-score: 5}", SHE_IS_NOBODY),
        ("pronouns: {search: {sentences: 0}}", SHE_IS_NOBODY),
        ("pronouns: {search: {limit: 1}}", SHE_IS_BEA),
        ("pronouns: {search: {direction: forward}}", SHE_IS_BEA),
        ("pronouns:\n  # rules: nothing yet", SHE_IS_ADA),
    ],
)
def test_extending_pack_adds_removes_and_reorders_sieves(load_pack, sieves, expected):
    assert list_chains(load_pack(sieves=sieves)(build_tree_document(*STORY))) == expected


def test_mention_records_linking_rule(load_pack):
    (entity,) = load_pack(sieves=format_object_sieve())(build_tree_document(*STORY)).entities
    assert [mention.rule for mention in entity.mentions] == [None, "objects/any", "exact-string/same-text"]


def test_relaxable_condition_is_dropped_per_genre(load_pack):
    files = {
        "pack": "format: 1\nextends: ud\ngenres: {news: [nw], letters: []}",
        "sieves": format_object_sieve(extra_condition="never?: false"),
        "tuned__news": "relaxed: [objects/any/never]",
    }
    documents = [
        build_tree_document(f"# meta::genre = {genre}", *STORY) for genre in ("news", "letters", "nw", "unheard-of")
    ]
    assert [list_chains(document) for document in load_pack(**files).pipe(documents)] == [SHE_IS_BEA, SHE_IS_ADA] * 2
    assert list_chains(load_pack({"genre": "news"}, **files)(documents[1])) == SHE_IS_BEA
    assert list_chains(load_pack({"without": ["tuning"]}, **files)(documents[0])) == SHE_IS_ADA


def test_pruning_rule_is_disabled_when_all_conditions_are_relaxed(load_pack):
    mentions = "prune: {objects: {when: {'object?': mention.is_object}}}"
    assert list_chains(load_pack(mentions=mentions)(build_tree_document(*STORY))) == [["Ada", "She"]]
    relaxed = load_pack(mentions=mentions, tuned__general="relaxed: [prune/objects/object]")
    assert list_chains(relaxed(build_tree_document(*STORY))) == SHE_IS_ADA


def test_genre_file_overrides_rules(load_pack):
    resolver = load_pack(pack="format: 1\nextends: ud\ngenres: {poems: []}", genres__poems="sieves: {pronouns: remove}")
    assert list_chains(resolver(build_tree_document("# meta::genre = poems", *STORY))) == SHE_IS_NOBODY
    assert list_chains(resolver(build_tree_document(*STORY))) == SHE_IS_ADA


def test_new_attribute_cases_precede_inherited_cases(load_pack):
    attributes = """
        mentions:
          number:
            ada: Plur if mention.head.form == "Ada"
        """
    assert list_chains(load_pack(attributes=attributes)(build_tree_document(*STORY))) == SHE_IS_BEA


def test_adding_case_to_scalar_attribute_keeps_inherited_expression(load_pack):
    attributes = "mentions: {is_subject: {also: mention.is_object}}"
    sieves = "pronouns: {candidates: candidate.is_subject, prefer: {object: 9 if candidate.is_object}}"
    document = build_tree_document(*STORY[:2], STORY[1])
    assert list_chains(load_pack(attributes=attributes, sieves=sieves)(document)) == [["Bea", "She", "She"]]
    assert list_chains(load_pack(attributes=attributes, sieves=sieves)(build_tree_document(STORY[2], STORY[1]))) == [
        ["Bea", "She"]
    ]


def test_capitalized_lexicon_entry_matches_lowercase_text(load_pack):
    resolver = load_pack(
        extends="en",
        **{
            "lexicons__male-names": "Ada",
            "pack": "format: 1\nextends: en\nreplace-lexicons: [female-names]",
            "lexicons__female-names": "Bea",
        },
    )
    assert list_chains(resolver(build_tree_document(*STORY))) == SHE_IS_BEA


def test_later_of_two_crossing_mentions_in_entity_is_dropped(load_pack):
    schemes = "corefud: {last: mention.last.next.next}"
    document = build_tree_document("x/NOUN/0/root x/NOUN/0/root ./PUNCT/1/punct ./PUNCT/1/punct x/NOUN/0/root")
    assert list_chains(load_pack(schemes=schemes)(document)) == [["x x .", "x"]]


def test_constraint_applies_after_merges_unless_sieve_ignores_it(load_pack):
    # The constraint separates "She" from the last "Bea", and so from the first, which exact match has merged with it.
    constraints = """
        not-the-next-subject:
          search: {sentences: 1}
          when: {after-a-pronoun: candidate.is_pronoun}
        """
    assert (
        list_chains(load_pack(constraints=constraints, sieves=format_object_sieve())(build_tree_document(*STORY)))
        == SHE_IS_ADA
    )
    ignoring_sieve = format_object_sieve("before: pronouns\n  despite: [not-the-next-subject]")
    assert (
        list_chains(load_pack(constraints=constraints, sieves=ignoring_sieve)(build_tree_document(*STORY)))
        == SHE_IS_BEA
    )


def test_scheme_is_applied_after_linking(load_pack):
    schemes = """
        subjects:
          drop: {others: not mention.is_subject}
          last: mention.last.next
        """
    resolver = load_pack({"scheme": "subjects"}, sieves=format_object_sieve(), schemes=schemes)
    assert list_chains(resolver(build_tree_document(*STORY))) == [["She smiled", "Bea left"]]


def test_without_option_skips_sieve():
    assert (
        list_chains(corefsieve.load("ud", without=["pronouns", "lexical"])(build_tree_document(*STORY)))
        == SHE_IS_NOBODY
    )


def test_lexicon_keeps_yaml_keywords_and_skips_comments(load_pack):
    resolver = load_pack(
        {"singletons": True},
        extends=None,
        lexicons__odd="\ufeffno\r\non \r\n\r\n# a comment\r\n#\r\nx\r\nnull",
        mentions="extract: {listed: {from: words, when: {listed: word.form in @odd}}}",
    )
    document = build_tree_document(" ".join(f"{form}/X/0/root" for form in ["no", "on", "off", "#", "x", "null", "a"]))
    assert list_chains(resolver(document)) == [["no"], ["on"], ["#"], ["x"], ["null"]]


@pytest.mark.parametrize(("setting", "expected"), [("", [["Ada"], ["Bea"]]), ("replace-lexicons: [names]", [["Bea"]])])
def test_lexicon_extends_or_replaces_inherited_lexicon(tmp_path, setting, expected):
    mentions = "extract: {listed: {from: words, when: {listed: word.form in @names}}}"
    write_pack(tmp_path / "base", extends=None, lexicons__names="Ada", mentions=mentions)
    child = write_pack(tmp_path / "child", pack=f"format: 1\nextends: ../base\n{setting}", lexicons__names="Bea")
    assert list_chains(corefsieve.load(child, singletons=True)(build_tree_document(STORY[0]))) == expected


def test_input_error_names_missing_annotation_layer():
    document = build_tree_document("Ada/PROPN/_/_ left/VERB/_/_")
    with pytest.raises(corefsieve.InputError, match=r"input.conllu:1: .* no trees"):
        corefsieve.load("ud")(document)
