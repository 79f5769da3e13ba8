"""The JSON Schema agrees with the pack loader."""

import json
from importlib.resources import files

import pytest
import yaml
from jsonschema import Draft7Validator

from corefsieve.analysis import schema
from corefsieve.analysis.checking import try_load_pack
from corefsieve.packs import list_shipped_packs, nodes
from corefsieve.packs.file_format import DIRECTIVES
from helpers import write_pack

SHIPPED_SCHEMA_TEXT = files("corefsieve.grammars").joinpath("pack.schema.json").read_text()
UPDATE_HINT = "edit packs/file_format.py, and run: corefsieve check --schema > grammars/pack.schema.json"


def list_validation_errors(definition, text):
    """Return the (path, validator) of each error in the YAML `text`."""
    definitions = json.loads(SHIPPED_SCHEMA_TEXT)["definitions"]
    validator = Draft7Validator({"$ref": f"#/definitions/{definition}", "definitions": definitions})
    errors = validator.iter_errors(yaml.load(text, yaml.CSafeLoader))
    return [("/".join(map(str, error.absolute_path)), error.validator) for error in errors]


def iter_key_sets(subschema):
    """Yield the keys of each mapping in `subschema`, without the merge directives."""
    if isinstance(subschema, dict):
        if "properties" in subschema:
            yield set(subschema["properties"]) - set(DIRECTIVES)
        for child in subschema.values():
            yield from iter_key_sets(child)


def test_shipped_schema_matches_generated_schema():
    assert json.loads(SHIPPED_SCHEMA_TEXT) == json.loads(schema.format_schema()) == schema.SCHEMA, UPDATE_HINT
    Draft7Validator.check_schema(schema.SCHEMA)


def test_schema_keys_match_loader_keys(tmp_path, monkeypatch):
    loader_key_sets = set()
    as_mapping, get_mapping = nodes.Node.as_mapping, nodes.MappingNode.get_mapping
    monkeypatch.setattr(
        nodes.Node, "as_mapping", lambda node, *keys: loader_key_sets.add(keys) or as_mapping(node, *keys)
    )
    monkeypatch.setattr(
        nodes.MappingNode,
        "get_mapping",
        lambda node, name, *keys: loader_key_sets.add(keys) or get_mapping(node, name, *keys),
    )
    sieves = "".join(f"{name}:\n  classifier: {{learner: {name}, features: {{a: 1}}}}\n" for name in ("svm", "ranker"))
    schemes = "full: {choose: {last: {among: mention.words, classifier: {learner: ranker, features: {a: 1}}}}}"
    write_pack(
        tmp_path,
        "en",
        sieves=sieves,
        schemes=schemes,
        genres__news="",
        tuned__general="without-classifiers: {}",
        induced__rules="format: 1",
    )
    for name in (*list_shipped_packs(), str(tmp_path)):
        pack, errors = try_load_pack(name)
        assert pack, errors
    schema_key_sets = list(iter_key_sets(schema.SCHEMA))
    undeclared = [
        keys
        for keys in loader_key_sets
        if not any(declared >= set(keys) - set(DIRECTIVES) for declared in schema_key_sets)
    ]
    assert undeclared == [], UPDATE_HINT
    assert set().union(*schema_key_sets) - set().union(*loader_key_sets) == set(), UPDATE_HINT


@pytest.mark.parametrize("pack", list_shipped_packs())
def test_schema_accepts_shipped_pack(pack):
    directory = list_shipped_packs()[pack]
    for file in (*directory.glob("*.yaml"), *directory.glob("genres/*.yaml"), *directory.glob("tuned/*.yaml")):
        definition = file.stem if file.parent == directory else file.parent.name
        assert list_validation_errors(definition, file.read_text("utf-8")) == [], f"{file}; {UPDATE_HINT}"


@pytest.mark.parametrize(
    ("definition", "text", "expected_path", "expected_validator"),
    [
        ("sieves", "pronouns: {serch: {}}", "pronouns", "additionalProperties"),
        ("sieves", "pronouns: {search: {order: far}}", "pronouns/search/order", "enum"),
        ("sieves", "pronouns: {search: {sentences: few}}", "pronouns/search/sentences", "pattern"),
        ("sieves", "pronouns: {search: {sentences: 1.5}}", "pronouns/search/sentences", "type"),
        ("sieves", "a: {rules: {b: {search: {order: tree}}}}", "a/rules/b/search", "additionalProperties"),
        ("sieves", "pronouns: delete", "pronouns", "pattern"),
        ("mentions", "prune: {x: {when: [a]}}", "prune/x/when", "type"),
        ("genres", "sieves: {pronouns: {rules: {x: {wen: {}}}}}", "sieves/pronouns/rules/x", "additionalProperties"),
        ("pack", "needs: [trees, remove]", "needs/1", "enum"),
        ("speakers", "quotations: {marks: [remove]}", "quotations/marks/0", "type"),
    ],
)
def test_schema_rejects_invalid_file(definition, text, expected_path, expected_validator):
    assert list_validation_errors(definition, text) == [(expected_path, expected_validator)]
