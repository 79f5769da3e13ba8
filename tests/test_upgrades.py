"""Users' packs keep their behaviour when the shipped packs change.

`data/previous_release` holds rule files of revision 1. A later release is simulated by editing a copy of the rules.
"""

import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import corefsieve
from corefsieve.errors import PackError
from corefsieve.learning.training import train_pack
from corefsieve.packs import Pack, layers, list_shipped_packs
from corefsieve.packs.name_record import NameRecord
from corefsieve.packs.pack import GENERAL_GENRE
from corefsieve.packs.sections import find_mapping
from helpers import write_pack
from tools.record_names import RULES_DIRECTORY, iter_missing_names, record_revision

DATA = Path(__file__).parent / "data"
PREVIOUS_RELEASE = DATA / "previous_release"
PREVIOUS_FILES = sorted(file.relative_to(PREVIOUS_RELEASE).as_posix() for file in PREVIOUS_RELEASE.rglob("*.yaml"))
ALL_PACKS = list_shipped_packs(include_abstract=True)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """An editable copy of the shipped packs, which is loaded in their place."""
    directory = tmp_path / "release"
    for name in ("ud", "romance", "es", "en"):
        shutil.copytree(RULES_DIRECTORY / name, directory / name)
    monkeypatch.setattr(layers, "resources", SimpleNamespace(files=lambda _: directory))
    return directory


def copy_stored_pack(name, tmp_path):
    return shutil.copytree(DATA / "stored_packs" / name, tmp_path / name)


def replace_text(file, pattern, replacement):
    text, match_count = re.subn(pattern, replacement, file.read_text("utf-8"), flags=re.MULTILINE)
    assert match_count
    file.write_text(text, "utf-8")


def append_text(file, text):
    file.write_text(file.read_text("utf-8") + text, "utf-8")


def create_pack_with_copy(directory, relative_path, source=PREVIOUS_RELEASE):
    write_pack(directory, extends=relative_path.partition("/")[0])
    (directory / "edited" / relative_path).parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source / relative_path, directory / "edited" / relative_path))


def resolve_examples(pack, language="es", **options):
    """Return the span, rule and confidence of each mention in the stored examples of the pack `language`."""
    documents = corefsieve.load(pack, **options).pipe(corefsieve.read(RULES_DIRECTORY / language / "examples.conllu"))
    entities = [entity for document in documents for entity in document.entities]
    assert entities
    return [[(mention.text, mention.rule, mention.confidence) for mention in entity.mentions] for entity in entities]


def describe_sieves(pack):
    sieves = Pack(str(pack)).get_rules(GENERAL_GENRE).sieves
    return [([rule.path for rule in sieve.rules], sieve.classifier and sieve.classifier.replaces) for sieve in sieves]


def read_training_documents():
    return list(corefsieve.read(RULES_DIRECTORY / "es" / "required.conllu"))


@pytest.mark.parametrize("relative_path", PREVIOUS_FILES)
def test_previous_release_copy_keeps_sieves_and_results(tmp_path, caplog, relative_path):
    name = relative_path.partition("/")[0]
    create_pack_with_copy(tmp_path, relative_path)
    assert describe_sieves(tmp_path) == describe_sieves(name)
    assert resolve_examples(tmp_path, name) == resolve_examples(name, name)
    assert not caplog.messages


@pytest.mark.parametrize(
    ("relative_path", "source", "name"),
    [
        ("ud/attributes.yaml", PREVIOUS_RELEASE, "nested"),
        ("es/attributes.yaml", PREVIOUS_RELEASE, "is_short_description"),
        ("ud/attributes.yaml", RULES_DIRECTORY, "is_free_anaphoric_pronoun"),
    ],
)
def test_definition_deleted_from_copy_is_an_error(tmp_path, relative_path, source, name):
    replace_text(create_pack_with_copy(tmp_path, relative_path, source), rf"^  {name}\b.*\n(    .*\n)*", "")
    with pytest.raises(PackError, match=name):
        Pack(str(tmp_path))


def test_rule_deleted_from_previous_copy_is_not_inherited_from_romance(tmp_path):
    replace_text(create_pack_with_copy(tmp_path, "fr/sieves.yaml"), r"^(descriptions|ranked-pronouns):\n( .*\n)*", "")
    replace_text(create_pack_with_copy(tmp_path, "fr/mentions.yaml"), r"^  measure:\n(    .*\n)*", "")
    rules = Pack(str(tmp_path)).get_rules(GENERAL_GENRE)
    assert not {"descriptions", "ranked-pronouns", "measure"} & {rule.name for rule in (*rules.sieves, *rules.prunings)}


def test_copy_keeps_gained_and_moved_definitions(release, tmp_path):
    expected = resolve_examples("es")
    for name in ("attributes", "features"):
        create_pack_with_copy(tmp_path / "user", f"ud/{name}.yaml", release)
    write_pack(tmp_path / "user", extends="es")
    replace_text(release / "ud/attributes.yaml", r"^mentions:", "mentions:\n  is_tiny: mention.length < 0")
    append_text(release / "ud/features.yaml", "gained:\n  tiny: mention.is_tiny\n")
    replace_text(release / "ud/attributes.yaml", r"^  nested\(.*\n(    .*\n)*", "")
    replace_text(release / "ud/mentions.yaml", r"^predicates:", "predicates:\n  nested(a, b): a == b")
    replace_text(release / "romance/sieves.yaml", r"use: \[", "use: [gained, ")
    assert resolve_examples(tmp_path / "user") == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ("{mine: 'true', inherited: remove}", ["mine"]),
        ("{mine: 'true', inherited: 'false'}", ["mine", "inherited"]),
        ("{mine: 'true', after: inherited}", ["derived-or-compound", "in-word-list", "mine"]),
    ],
)
def test_inherited_names_all_original_cases(tmp_path, changes, expected):
    pack = Pack(str(write_pack(tmp_path, extends="zh", attributes=f"words:\n  is_person_noun: {changes}")))
    cases = list(find_mapping(pack.get_rules(GENERAL_GENRE).sections, ["words", "is_person_noun"]).entries)
    assert (sorted(cases), cases[-1]) == (sorted(expected), expected[-1])


@pytest.mark.parametrize(
    ("file", "pattern", "replacement"),
    [
        ("features.yaml", r"^basic-form:", "basic-form:\n  added: mention.length > 2"),
        ("features.yaml", r"mention\.length$", "mention.length * -3"),
        ("features.yaml", r"^  depth: .*\n", ""),
        ("learning.yaml", r"key: mention\.kind", "key: mention.head.upos"),
    ],
)
@pytest.mark.parametrize("name", ["ud-tuned", "es"])
def test_stored_declarations_outlive_base_changes(release, tmp_path, name, file, pattern, replacement):
    pack = write_pack(tmp_path / "user", extends="es") if name == "es" else copy_stored_pack(name, tmp_path)
    expected = resolve_examples(pack)
    replace_text(release / "ud" / file, pattern, replacement)
    assert resolve_examples(pack) == expected


def test_training_adopts_current_features_and_tracks_own_ones(release, tmp_path):
    pack = copy_stored_pack("ud-tuned", tmp_path)
    replace_text(release / "ud/features.yaml", r"^basic-form:", "basic-form:\n  added: mention.length > 2")
    write_pack(pack, features="basic-form: {depth: remove}")
    assert "anaphor.added" in train_pack(Pack(str(pack)), read_training_documents()).models["ranked-pronouns"].encodings
    replace_text(release / "ud/features.yaml", r"^  added: .*\n", "")
    assert "anaphor.added" in corefsieve.load(pack).pipeline.models["ranked-pronouns"].encodings
    (pack / "features.yaml").unlink()
    with pytest.raises(PackError, match="run 'corefsieve train'"):
        corefsieve.load(pack)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"^    threshold: 0.2", "    features: {mine: mention.length > 2}"),
        (r", basic-binding", ""),
        (r"basic-binding", "basic-binding, basic-wording"),
    ],
)
def test_own_feature_edit_requires_training(tmp_path, pattern, replacement):
    pack = copy_stored_pack("ud-tuned", tmp_path)
    replace_text(pack / "sieves.yaml", pattern, replacement)
    with pytest.raises(PackError, match=r"edited after training; run 'corefsieve train'"):
        corefsieve.load(pack)


def test_feature_edit_in_copy_requires_training(tmp_path):
    replace_text(create_pack_with_copy(tmp_path, "ud/features.yaml"), r"^  depth: .*\n", "")
    with pytest.raises(PackError, match=r"'anaphor.depth' .* run 'corefsieve train'"):
        corefsieve.load(write_pack(tmp_path, extends="es"))


@pytest.mark.parametrize("name", ["en-trained", "en-copy", "en-edited"])
def test_renamed_classifier_keeps_its_model_and_confidences(release, caplog, name):
    expected = resolve_examples(DATA / "stored_packs" / name, "en")
    for file in ("en/sieves.yaml", "en/mentions.yaml"):
        replace_text(release / file, r"ranked-(pronouns|speech)", r"learned-\1")
    actual = resolve_examples(DATA / "stored_packs" / name, "en")
    assert re.sub(r"learned-(pronouns|speech)", r"ranked-\1", repr(actual)) == repr(expected)
    assert not caplog.messages


@pytest.mark.parametrize("name", ["en-trained", "en-copy"])
def test_added_classifier_with_extraction_rule_changes_no_result(release, name):
    expected = resolve_examples(DATA / "stored_packs" / name, "en")
    append_text(release / "en/sieves.yaml", "\nadded: {classifier: {learner: ranker, use: [basic-form]}}")
    replace_text(release / "en/mentions.yaml", r"^extract:", "extract:\n  every-word: {from: words, only-for: added}")
    assert resolve_examples(DATA / "stored_packs" / name, "en") == expected


def test_renamed_table_keeps_its_counts(release):
    replace_text(release / "ud/learning.yaml", r"\bkind_corefers\b", "kind_links")
    replace_text(release / "ud/mentions.yaml", r"\bkind_corefers\b", "kind_links")
    assert corefsieve.load(DATA / "stored_packs/ud-tuned").pack.stored_tables.by_name["kind_links"].stored_name == (
        "kind_corefers"
    )


@pytest.mark.parametrize("name", ["ranked-pronouns", "ranked-others"])
def test_added_classifier_does_not_displace_own_one(release, caplog, name):
    pack = DATA / "stored_packs/ud-tuned"
    expected = resolve_examples(pack)
    classifier = "{learner: ranker, replaces: [pronouns], features: {words: mention.length}}"
    append_text(
        release / "ud/sieves.yaml", f"{name}:\n  when: {{never: anaphor.length < 0}}\n  classifier: {classifier}"
    )
    assert resolve_examples(pack) == expected
    assert ("the inherited classifier 'ranked-others' doesn't run" in caplog.text) == (name == "ranked-others")


@pytest.mark.parametrize(
    ("files", "pattern", "replacement", "message"),
    [
        (
            ["romance/sieves.yaml", "es/sieves.yaml"],
            r"^ranked-pronouns:\n( .*\n)*",
            "",
            "'ranked-pronouns' doesn't run",
        ),
        (["es/sieves.yaml"], r"^    drafted:$", "    draft:", "confidences apply to no rule.*ranked-nouns/drafted"),
        (["ud/learning.yaml", "ud/mentions.yaml"], r"\btKind\b", "tSort", "'tKind' doesn't apply"),
    ],
)
def test_unmatched_name_warns_at_load_and_in_check(release, run, caplog, files, pattern, replacement, message):
    pack = write_pack(Path("user"), extends="es")
    for file in files:
        replace_text(release / file, pattern, replacement)
    corefsieve.load(pack)
    assert re.search(message, caplog.text)
    assert re.search(f"warning: .*{message}", run("check", "--pack", pack)[1])


def test_outdated_tuned_file_blocks_only_tuned_runs(run, tmp_path):
    pack, corpus = copy_stored_pack("ud-tuned", tmp_path), RULES_DIRECTORY / "es" / "required.conllu"
    replace_text(pack / "tuned/general.yaml", r"^relaxed: \[\]", "relaxed: [pronouns/agreeing/dropped]")
    replace_text(pack / "tuned/general.yaml", r"tFar", "tDropped")
    status, _, errors = run("resolve", corpus, "--pack", pack)
    assert status == 2
    assert re.search(r"general.yaml:\d+.*unknown threshold 'tDropped'.*--without tuning", errors)
    assert "pronouns/agreeing/dropped" in run("check", "--pack", pack)[1]
    assert run("resolve", corpus, "--pack", pack, "--without", "tuning")[0] == 0
    assert run("train", corpus, "--pack", pack)[0] == 0
    assert run("tune", corpus, "--pack", pack, "--trials", 2, "--jobs", 1)[0] == 0
    assert run("resolve", corpus, "--pack", pack)[0] == 0


def test_declared_renames_apply_to_rules_copies_tuning_and_models(release, tmp_path, caplog):
    pack = copy_stored_pack("ud-tuned", tmp_path)
    append_text(pack / "sieves.yaml", "\nexact-string: {after: repeats}\n")
    replace_text(pack / "tuned/general.yaml", r"^  tKind: null", "  tKind: 0.3")
    replace_text(pack / "tuned/general.yaml", r"^relaxed: \[\]", "relaxed: [lexical-pair/third-person]")
    (pack / "edited/ud").mkdir(parents=True)
    shutil.copy(release / "ud/mentions.yaml", pack / "edited/ud")
    expected = resolve_examples(pack)
    replace_text(release / "ud/sieves.yaml", r"^pronouns:", "anaphora:")
    renames = {"tKind": "tSort", "is_subject": "is_agent", "kind_corefers": "kind_links", "lexical-pair": "known-pair"}
    for file in release.glob("ud/*.yaml"):
        text = re.sub(rf"\b({'|'.join(renames)})\b", lambda match: renames[match[0]], file.read_text("utf-8"))
        file.write_text(text.replace("exact-string", "same-string"), "utf-8")
    assert {"sieves/pronouns", "mentions/is_subject", "learning/thresholds/tKind"} < {
        *iter_missing_names(release / "ud")
    }
    append_text(
        release / "ud/pack.yaml",
        "renamed:\n  3: {sieves/pronominals: anaphora}\n"
        "  2: {sieves/pronouns: pronominals, learning/thresholds/tKind: tSort, mentions/is_subject: is_agent,"
        " learning/tables/kind_corefers: kind_links,"
        " sieves/lexical-pair: known-pair, sieves/exact-string: same-string}",
    )
    assert not list(iter_missing_names(release / "ud"))
    assert repr(resolve_examples(pack)).replace("same-string", "exact-string") == repr(expected)
    settings = Pack(str(pack)).get_settings(GENERAL_GENRE)
    assert (settings.relaxed, dict(settings.thresholds)["tSort"]) == ({"known-pair/third-person"}, 0.3)
    assert not caplog.messages


def test_new_pack_can_reuse_a_renamed_name(release, run):
    replace_text(release / "ud/sieves.yaml", r"^pronouns:", "anaphora:")
    append_text(release / "ud/pack.yaml", "renamed: {2: {sieves/pronouns: anaphora}}")
    assert run("init", "user", "--extends", "ud")[0] == 0
    append_text(Path("user/sieves.yaml"), "pronouns: {rules: {any: {when: {pronoun: anaphor.is_pronoun}}}}")
    assert describe_sieves("user")[-1] == (["pronouns/any"], None)


@pytest.mark.parametrize("name", ALL_PACKS)
def test_recorded_names_still_exist(name):
    assert NameRecord(ALL_PACKS[name]).exists, "run 'python -m tools.record_names REVISION'"
    assert not list(iter_missing_names(ALL_PACKS[name])), "restore these names, or list them under 'renamed'"


def test_recording_keeps_earlier_revisions(tmp_path):
    for revision, name in ((1, "old"), (2, "draft"), (2, "new")):
        record_revision(write_pack(tmp_path, attributes=f"words: {{{name}: 'true'}}"), tmp_path, revision)
    assert [NameRecord(tmp_path).list_paths(revision) for revision in (1, 2)] == [{"words/old"}, {"words/new"}]


@pytest.mark.parametrize("name", list_shipped_packs())
def test_shipped_pack_matches_its_learned_files(name, caplog):
    pack = corefsieve.load(name).pack
    assert not pack.stored_classifiers.restored_names | pack.stored_tables.restored_names
    assert not caplog.messages


def test_abstract_pack_can_only_be_extended(run):
    assert "romance:" not in run("packs")[1]
    assert "romance" not in run("resolve", "story.conllu", "--pack", "romanse")[2]
    status, _, errors = run("resolve", "story.conllu", "--pack", "romance")
    assert (status, "is abstract" in errors) == (2, True)
    assert run("init", "user", "--extends", "romance", "--language", "it")[0] == 0
    assert run("check", "--pack", "user")[0] == 0
    assert (["descriptions/synonym", "descriptions/person"], None) in describe_sieves("user")
