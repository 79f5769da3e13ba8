"""The code examples in the docs run, and every documented rule changes a result.

A rule is tested by resolving a text with two packs: one with its YAML block, and one with the rule deleted from that
block. Entities and resolved text are compared, but not rule names: a rule that only relabels a link has no effect.
A new rule in the docs needs `examples` on which the results differ, or an entry in `DEMONSTRATIONS`.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

import corefsieve
import corefsieve.spacy_component  # Registers the spaCy factory, as the entry point does in an installed package.
from corefsieve.cli import main
from corefsieve.learning.training import train_pack
from corefsieve.packs import Pack
from corpus import write_corpus
from helpers import STORY, build_tree_document, parse_markup, write_pack

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "docs").glob("*.md"))]
SPANISH_PAGE = "docs/new-language.md"
# These files only declare names, which have no effect until a rule uses them.
DECLARATION_FILES = {"attributes", "features", "learning"}
TRAINING_DOCUMENT_COUNT = 40

type KeyPath = tuple[str | int, ...]


@dataclass(frozen=True)
class RuleBlock:
    """A YAML block in the docs. Its first comment names its file, which defaults to sieves.yaml."""

    page: str
    source: str

    @property
    def file_stem(self) -> str:
        match = re.match(r"# (?:\S*?/)??((?:genres/|tuned/)?[\w-]+)\.yaml", self.source)
        return match[1] if match else "sieves"


@dataclass(frozen=True)
class Demonstration:
    """An input on which a rule changes the result."""

    document: str | corefsieve.Document = ""
    """Empty to use the rule's `examples`."""
    options: Mapping[str, object] = field(default_factory=dict)
    """Keyword arguments of `corefsieve.load`."""
    training_example: str = ""
    """For a classifier: the annotation that it is trained on, in the markup of `examples`."""


class Resolution(NamedTuple):
    entities: list[list[tuple[int, int]]]
    """The character range of each mention."""
    resolved_text: str


RULE_BASED = {"without": ["classifiers"]}
DEMONSTRATIONS = {
    "README.md:sieves/same-noun": Demonstration("Wolves returned. Farmers fear wolves."),
    "docs/classifiers.md:sieves/ranked-reflexives": Demonstration(
        training_example="Felix showed [Omar]1 a picture of [himself]1."
    ),
    "docs/classifiers.md:mentions/prune/unlikely-nouns": Demonstration(
        training_example="[The dog]1 barked. [The dog]1 slept. This weather is bad. This weather is cold."
    ),
    "docs/classifiers.md:schemes/full/choose/last": Demonstration(
        training_example="[The old dog]1 in the yard barked. [It]1 was hungry."
    ),
    "docs/new-language.md:mentions/prune/neuter-article": Demonstration("El plan cambió, lo que sorprendió a Marta."),
    "docs/packs.md:sieves/demonstratives": Demonstration("The box held old letters. These were burned."),
    "docs/packs.md:sieves/pronouns/search/sentences": Demonstration(
        "The sailors left. Rain fell. They returned.", RULE_BASED
    ),
    "docs/packs.md:sieves/pronouns/rules/agreeing/when/animacy": Demonstration("The baby woke. It cried.", RULE_BASED),
    "docs/packs.md:mentions/extract/quoted-words": Demonstration('She said "slowly" twice.', {"singletons": True}),
    "docs/packs.md:mentions/prune/numbers": Demonstration("Ten sailors left. Three returned.", {"singletons": True}),
    "docs/packs.md:constraints/one-type": Demonstration("Mr. Jordan flew to Amman. He loved living in Jordan."),
    "docs/packs.md:tuned/general/relaxed/0": Demonstration("The baby woke. It cried.", RULE_BASED),
    "docs/packs.md:tuned/general/relaxed/1": Demonstration("They went by train. The train was late."),
    "docs/packs.md:genres/fiction/sieves/far-pronouns/search/sentences": Demonstration(
        "Mara left. " + "Days passed. " * 30 + "She returned.", {"genre": "fiction"}
    ),
    "docs/packs.md:repairs/dogs": Demonstration("Let us rex the garden. We like rex."),
    "docs/packs.md:schemes/names-and-pronouns": Demonstration("Mara sold her car. It was old."),
    "docs/resolved-text.md:resolved/spelling": Demonstration("Mara lost her keys."),
}


def find_code_blocks(language, *pages):
    pattern = rf"(?s)```{language}\n(.*?)```"
    return [block for page in pages for block in re.findall(pattern, (ROOT / page).read_text("utf-8"))]


def find_rule_blocks(page):
    """Return the YAML blocks of `page`, with the one-line corrections in its diff blocks applied."""
    sources = find_code_blocks("yaml", page)
    for old_line, new_line in re.findall(r"(?m)^-(.*\n)\+(.*\n)", "".join(find_code_blocks("diff", page))):
        sources = [source.replace(old_line, new_line) for source in sources]
    return [RuleBlock(page, source) for source in sources]


def iter_rule_paths(block: RuleBlock) -> Iterator[KeyPath]:
    """Yield the key path of each new rule in `block`, and of each value that it changes in an inherited rule."""
    if block.file_stem in DECLARATION_FILES:
        return
    for name, value in (yaml.safe_load(block.source) or {}).items():
        if block.file_stem == "mentions":
            yield from ((name, rule_name) for rule_name in value if name in ("extract", "prune"))
        elif "/" in block.file_stem or is_inherited(block, name):
            yield from iter_leaf_paths(value, (name,))
        elif block.file_stem == "sieves" and len(value.get("rules", ())) > 1:
            yield from ((name, "rules", rule_name) for rule_name in value["rules"])
        else:
            yield (name,)


def is_inherited(block, name):
    """Return whether a base pack of `block` defines the sieve, constraint or scheme `name`."""
    pack_names = ["ud"] if block.page == SPANISH_PAGE else ["ud", "en"]
    paths = [ROOT / "rules" / pack_name / f"{block.file_stem}.yaml" for pack_name in pack_names]
    return block.file_stem in ("sieves", "constraints", "schemes") and any(
        re.search(rf"(?m)^{re.escape(name)}:", path.read_text("utf-8")) for path in paths
    )


def iter_leaf_paths(node, path):
    """Yield the key path of each scalar, classifier rule and edge rule in `node`, except for examples."""
    if isinstance(node, list):
        yield from ((*path, index) for index in range(len(node)))
    elif isinstance(node, dict) and "classifier" not in node and path[-2:-1] != ("edges",):
        for key, child in node.items():
            if key != "examples":
                yield from iter_leaf_paths(child, (*path, key))
    else:
        yield path


def iter_examples(node):
    if isinstance(node, dict):
        yield from node.get("examples", ())
        for child in node.values():
            yield from iter_examples(child)


def write_block_pack(directory, block, inherit_classifiers=True):
    """Write a pack that consists of `block` and the word lists on its page."""
    files = {block.file_stem.replace("/", "__"): block.source}
    for word_list in find_code_blocks("text", block.page):
        if match := re.match(r"# \S*lexicons/(\S+)\.txt", word_list):
            files[f"lexicons__{match[1]}"] = word_list
    base = "extends: ud\nlanguage: es" if block.page == SPANISH_PAGE else "extends: en"
    return write_pack(directory, pack=f"format: 1\n{base}\ninherit-classifiers: {inherit_classifiers}".lower(), **files)


def create_training_corpus(resolver, example):
    """Return annotated copies of `example`, each with a distinct last sentence so that none is deduplicated."""
    text, label_by_span = parse_markup(example)
    documents = list(resolver.pipe(f"{text}\n\n{index}" for index in range(TRAINING_DOCUMENT_COUNT)))
    for document in documents:
        starts, ends = list(document.words.start), list(document.words.end)
        mentions_by_label = {label: [] for label in label_by_span.values()}
        for (start, end), label in sorted(label_by_span.items()):
            mentions_by_label[label].append(document.create_mention(starts.index(start), ends.index(end) + 1))
        document.entities = [corefsieve.Entity("", mentions) for mentions in mentions_by_label.values()]
    return documents


def resolve_with_block(directory, block, texts, demonstration):
    """Return the `Resolution` of each of `texts` under a pack that consists of `block`."""
    pack = write_block_pack(directory, block, inherit_classifiers=not demonstration.training_example)
    options = {"parser": "es_core_news_md" if block.page == SPANISH_PAGE else None, **demonstration.options}
    if block.file_stem == "schemes":
        # Select the block's scheme. Without the rule, it is the inherited scheme of that name, or the default.
        options = {"scheme": next(iter(yaml.safe_load(block.source)), None), **options}
    if demonstration.training_example:
        corpus = create_training_corpus(corefsieve.load(pack, **options), demonstration.training_example)
        train_pack(Pack(str(pack)), corpus, scheme=options.get("scheme"))
    documents = corefsieve.load(pack, **options).pipe(texts)
    return [
        Resolution(
            [[(mention.start, mention.end) for mention in entity.mentions] for entity in document.entities],
            str(document.resolved_text()),
        )
        for document in documents
    ]


def assert_rule_has_effect(directory, block, rule_path, demonstration):
    content = yaml.safe_load(block.source)
    rule = reduce(getitem, rule_path[:-1], content).pop(rule_path[-1])
    examples = [demonstration.training_example] if demonstration.training_example else iter_examples(rule)
    texts = [demonstration.document] if demonstration.document else [parse_markup(example)[0] for example in examples]
    assert texts, f"the rule {rule_path} has neither examples nor an entry in DEMONSTRATIONS"
    source_without_rule = f"# {block.file_stem}.yaml\n{yaml.safe_dump(content, sort_keys=False)}"
    with_rule = resolve_with_block(directory / "with", block, texts, demonstration)
    without_rule = resolve_with_block(
        directory / "without", replace(block, source=source_without_rule), texts, demonstration
    )
    assert with_rule != without_rule, f"the rule {rule_path} has no effect on {texts}: {with_rule}"
    if demonstration.training_example:
        # A classifier also disables the rules that it replaces, so a difference alone does not show that it acts.
        annotated_spans = set(parse_markup(demonstration.training_example)[1])
        assert {span for entity in with_rule[0].entities for span in entity} == annotated_spans


RULE_BLOCKS = [block for page in PAGES for block in find_rule_blocks(page)]
DOCUMENTED_RULES = [
    pytest.param(block, rule_path, id=f"{block.page}:{'/'.join(map(str, (block.file_stem, *rule_path)))}")
    for block in RULE_BLOCKS
    for rule_path in iter_rule_paths(block)
]


@pytest.mark.parametrize("block", RULE_BLOCKS, ids=lambda block: f"{block.page}:{block.file_stem}")
def test_yaml_block_loads_and_resolves(tmp_path, block):
    assert corefsieve.load(write_block_pack(tmp_path, block))(build_tree_document(*STORY)).entities


@pytest.mark.parametrize(("block", "rule_path"), DOCUMENTED_RULES)
def test_documented_rule_changes_result(tmp_path, request, block, rule_path):
    demonstration = DEMONSTRATIONS.get(request.node.callspec.id, Demonstration())
    assert_rule_has_effect(tmp_path, block, rule_path, demonstration)


def test_every_demonstration_belongs_to_documented_rule():
    assert DEMONSTRATIONS.keys() <= {rule.id for rule in DOCUMENTED_RULES}


@pytest.mark.parametrize(
    ("source", "text", "message"),
    [
        ("inert: {rules: {never: {when: {long: anaphor.length > 99}}}}", "Mara lost her keys.", "has no effect"),
        (
            "inert: {before: exact-string, rules: {same: {when: {same-text: anaphor.string == candidate.string}}}}",
            "Mara left. Mara returned.",
            "has no effect",
        ),
        (
            "# mentions.yaml\nprune: {inert: {when: {long: mention.length > 99}, examples: ['[Mara] lost her keys.']}}",
            "",
            "has no effect",
        ),
        (
            "# constraints.yaml\ninert: {search: {sentences: 1}, when: {long: anaphor.length > 99}}",
            "Mara lost her keys.",
            "has no effect",
        ),
        ("# constraints.yaml\nuntested: {when: {short: anaphor.length < 99}}", "", "neither examples nor"),
    ],
    ids=["sieve", "redundant sieve", "pruning rule", "constraint", "no demonstration"],
)
def test_effect_check_fails_for_inert_rule(tmp_path, source, text, message):
    block = RuleBlock("README.md", source)
    (rule_path,) = iter_rule_paths(block)
    with pytest.raises(AssertionError, match=message):
        assert_rule_has_effect(tmp_path, block, rule_path, Demonstration(text))


def test_python_examples_print_documented_output(tmp_path, monkeypatch, capsys, english):
    monkeypatch.chdir(tmp_path)
    Path("corpus.conllu").write_text("".join(corefsieve.write([english(build_tree_document(*STORY))], "conllu")))
    for example in find_code_blocks("python", "README.md", "docs/usage.md"):
        exec(example, {})
    output_lines = capsys.readouterr().out.split("\n")
    assert output_lines[:2] == ["Mara Quist [('Mara Quist', None), ('her', 'ranked-pronouns/nearby')]", "100.0"]


def test_tuning_commands_improve_score(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for directory, document_numbers in (("train", range(10)), ("test", range(10, 13))):
        Path(directory).mkdir()
        write_corpus(Path(directory, "gold.conllu"), document_numbers)
    for command in find_code_blocks("sh", "docs/tuning.md")[0].splitlines():
        assert main(command.split()[1:]) == 0
    score_before, score_after = re.findall(r"(?m)^conll +(\S+)$", capsys.readouterr().out)
    assert float(score_before) < float(score_after) == 100


@pytest.mark.parametrize("page", ["resolved-text", "knowledge", "spacy"])
def test_python_examples_pass_their_assertions(page):
    examples = find_code_blocks("python", f"docs/{page}.md")
    assert examples and all("\nassert " in example for example in examples)
    for example in examples:
        exec(example, {})
