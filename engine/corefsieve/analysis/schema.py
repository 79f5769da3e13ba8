"""Generate the JSON Schema of rule files, for editors, from the declarations in `packs.file_format`.

To update the shipped copy, run `corefsieve check --schema > grammars/pack.schema.json`.
"""

import json
from collections.abc import Mapping
from typing import assert_never

from corefsieve.packs.file_format import DIRECTIVES, FILE_SPECS, PACK_FORMAT_VERSION, REMOVE_VALUE, SHARED_SPECS
from corefsieve.packs.specs import ChoiceSpec, ListSpec, MappingSpec, ScalarKind, ScalarSpec, Spec, SpecRef, UnionSpec

type Schema = Mapping[str, object]

_REMOVE_PATTERN = f"^{REMOVE_VALUE}$"
# Some YAML readers parse 1e-3 as a string.
_NUMBER_PATTERN = f"^({REMOVE_VALUE}|[0-9.]+[eE][-+]?[0-9]+)$"
_SCHEMA_BY_KIND: Mapping[ScalarKind, Schema] = {
    # An editor's YAML reader parses some words as numbers or booleans; the pack loader reads them all as strings.
    ScalarKind.TEXT: {"type": ["string", "number", "boolean"]},
    ScalarKind.STRING: {"type": "string"},
    ScalarKind.NUMBER: {"type": ["number", "string"], "pattern": _NUMBER_PATTERN},
    ScalarKind.INTEGER: {"type": ["integer", "string"], "pattern": _NUMBER_PATTERN},
    ScalarKind.BOOLEAN: {"enum": [True, False, "yes", "no", REMOVE_VALUE]},
    ScalarKind.OPTIONAL_NUMBER: {"type": ["number", "null", "string", "boolean"]},
    ScalarKind.NUMBER_OR_LIST: {"type": ["number", "array", "string"]},
    ScalarKind.FORMAT_VERSION: {"enum": [PACK_FORMAT_VERSION, REMOVE_VALUE]},
}


def _convert_spec(spec: Spec, *, is_list_item: bool = False) -> Schema:
    """Return the schema of `spec`. A list item can't be null or `remove`, unlike the value of a key."""
    description = {"description": spec.description} if spec.description else {}
    match spec:
        case ScalarSpec():
            return {**description, **_SCHEMA_BY_KIND[spec.kind]}
        case ChoiceSpec():
            return {**description, "enum": [*spec.choices] if is_list_item else [*spec.choices, REMOVE_VALUE]}
        case ListSpec() if is_list_item:
            return {**description, "type": "array"}
        case ListSpec():
            items = {"items": _convert_spec(spec.items, is_list_item=True)} if spec.items else {}
            return {**description, "type": ["array", "null", "string"], "pattern": _REMOVE_PATTERN, **items}
        case MappingSpec():
            # An extending pack can remove, replace or reorder any mapping, so no key is required.
            fields = {**spec.fields, **{name: SpecRef(name) for name in DIRECTIVES}}
            return {
                **description,
                "type": ["object", "null", "string"],
                "pattern": _REMOVE_PATTERN,
                "properties": {key: _convert_spec(field) for key, field in fields.items()},
                "additionalProperties": _convert_spec(spec.values) if spec.values else False,
            }
        case UnionSpec():
            return {**description, "anyOf": [_convert_spec(alternative) for alternative in spec.alternatives]}
        case SpecRef():
            # Draft 7 ignores the siblings of a $ref.
            reference = {"$ref": f"#/definitions/{spec.name}"}
            return {**description, "allOf": [reference]} if description else reference
        case _:
            assert_never(spec)


_HEADER = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "title": "A corefsieve rule file",
    "description": "Any rule file. For exact checks, name the file's own definition, as in #/definitions/sieves.",
    "anyOf": [_convert_spec(SpecRef(name)) for name in FILE_SPECS],
}
_DEFINITIONS = {name: _convert_spec(spec) for name, spec in (FILE_SPECS | SHARED_SPECS).items()}
SCHEMA = {**_HEADER, "definitions": _DEFINITIONS}


def format_schema() -> str:
    """Return `SCHEMA` as JSON, with one definition per line."""
    header = json.dumps(_HEADER).removesuffix("}")
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(schema)}" for name, schema in _DEFINITIONS.items())
    return f'{header}, "definitions": {{\n{lines}\n}}}}\n'
