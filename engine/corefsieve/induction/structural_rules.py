"""Propose the changes whose effect cannot be simulated: new mentions, attribute cases, and removals of rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from corefsieve.dsl.expressions import MENTION_VARIABLE, TEXT, WORD_VARIABLE
from corefsieve.errors import PackError
from corefsieve.induction.atoms import AtomTable, Condition, format_literal, is_writable
from corefsieve.induction.rules import InducedRule, RuleBuilder
from corefsieve.induction.search import MIN_SUPPORT, find_conjunctions
from corefsieve.induction.state import MiningState
from corefsieve.induction.templates import Templates, compile_atoms, to_tree, warn_skipped
from corefsieve.mentions.extraction import compute_static_pruning_mask, extract_mentions
from corefsieve.packs.pack import Pack
from corefsieve.utils.arrays import NONE, Array
from corefsieve.utils.packing import unpack_high, unpack_low

_EXTRACTION_ERROR_COST = 1.0
_MIN_VALUE_SHARE, _MIN_VALUE_DOCUMENTS = 0.8, 2


def propose_removals(state: MiningState, pack: Pack) -> Iterator[InducedRule]:
    """Propose to remove each inherited drop and fixed pruning rule that costs annotated mentions."""
    rules, scheme = state.batch.program.rules, state.batch.options.scheme
    layer = pack.layers[-1]
    own = [layer.sections, *(file.sections for file in layer.induced.values())]
    is_annotated, frame = state.aligned_entities != NONE, state.evaluator.get_full_frame(MENTION_VARIABLE)
    for name, condition in rules.schemes[scheme].drop_conditions.items():
        is_own = any(
            name in sections.get_mapping("schemes").get_mapping(scheme).get_mapping("drop") for sections in own
        )
        if not is_own and is_annotated[state.evaluator.evaluate_array(condition, frame)].sum() >= MIN_SUPPORT:
            yield InducedRule("removal", ("schemes", scheme, "drop"), name, "remove")
    unpruned = state.evaluator.bind_mentions(extract_mentions(state.evaluator, rules))
    missed = np.setdiff1d((state.key.entities != NONE).nonzero()[0], state.aligned)
    has_missed_head = np.isin(unpruned.mentions.spans.head, state.key.heads[missed])
    for rule in rules.prunings:
        is_own = any(rule.name in sections.get_mapping("prune") for sections in own)
        if not is_own and has_missed_head[compute_static_pruning_mask(unpruned, rule)].sum() >= MIN_SUPPORT:
            yield InducedRule("removal", ("mentions", "prune"), rule.name, "remove")


def propose_extractions(state: MiningState, templates: Templates, builder: RuleBuilder) -> Iterator[InducedRule]:
    """Propose rules for the words that head an annotated mention and no extracted one."""
    words, key = state.evaluator.words, state.key
    is_free = np.ones(words.size, bool)
    is_free[state.evaluator.mentions.spans.head] = False
    is_missed = is_free[key.heads] & (key.entities != NONE)
    expected = np.full(words.size, NONE)
    expected[key.heads[is_missed]] = key.spans[is_missed]
    frame = state.evaluator.get_full_frame(WORD_VARIABLE)
    atoms = templates.list_atoms(state.namespace, "word", WORD_VARIABLE)
    table = AtomTable(state.evaluator, atoms, frame, words.document[: words.size])
    is_head = expected != NONE
    for conjunction in find_conjunctions(
        table, is_head, is_free & ~is_head, error_cost=_EXTRACTION_ERROR_COST, max_count=4
    ):
        rows = (state.evaluate_conditions(conjunction.conditions, frame) & is_head).nonzero()[0]
        options = {name: to_tree(node) for name, node in templates.root.get_mapping("extraction")}
        matches = {name: _match_spans(state, edges, rows, expected[rows]) for name, edges in options.items()}
        if matches:
            best = max(matches, key=lambda name: matches[name].sum())
            name = builder.name_rule(conjunction.conditions, suffix=best)
            when, word_lists = builder.format_conditions(name, conjunction.conditions)
            yield InducedRule(
                "extract",
                ("mentions", "extract"),
                name,
                {"from": "words", "when": when, **options[best]},
                word_lists=word_lists,
                instances=[(key.to_word_span(span),) for span in expected[rows[matches[best]]].tolist()],
            )


def _match_spans(state: MiningState, edges: dict[str, str], rows: Array, expected: Array) -> Array:
    """Return a bool mask of the words `rows` to which `edges` give the packed span `expected`."""
    frame = state.evaluator.get_full_frame(WORD_VARIABLE).take(rows)
    try:
        first, last = (
            state.evaluator.evaluate_array(state.compile_text(edges.get(edge, "word"), [WORD_VARIABLE]), frame)
            for edge in ("first", "last")
        )
    except PackError as error:
        warn_skipped("extraction", error.message)
        return np.zeros(len(rows), bool)
    matches: Array = (first == unpack_high(expected)) & (last == unpack_low(expected))
    return matches


def propose_attribute_cases(state: MiningState, templates: Templates, builder: RuleBuilder) -> Iterator[InducedRule]:
    """Propose, for each attribute and value, a list of the keys whose chains agree on a value that they lack."""
    frame, vocabulary = state.evaluator.get_full_frame(MENTION_VARIABLE), state.evaluator.words.vocabulary
    gold = state.aligned_entities
    for attribute, node in templates.root.get_mapping("attributes"):
        try:
            expression = state.compile_text(f"mention.{attribute}", [MENTION_VARIABLE], TEXT)
        except PackError as error:
            warn_skipped(attribute, f"{node.location}: {error.message}")
            continue
        values = vocabulary.decode(state.evaluator.evaluate_array(expression, frame))
        for atom in compile_atoms(state.namespace, node.as_mapping(), [MENTION_VARIABLE]):
            if atom.expression.type != TEXT:
                continue
            keys = vocabulary.decode(state.evaluator.evaluate_array(atom.expression, frame))
            for value, listed in _collect_keys(keys, values, gold.tolist(), state.documents.tolist()).items():
                name = builder.choose_name(value.lower(), atom.name)
                when, word_lists = builder.format_conditions(name, [Condition(atom.name, atom.text, tuple(listed))])
                literal = value if value in (expression.type.labels or ()) else format_literal(value)
                mentions = (np.isin(keys, listed) & (gold != NONE)).nonzero()[0]
                yield InducedRule(
                    "attribute",
                    ("attributes", "mentions", attribute),
                    name,
                    f"{literal} if {''.join(when.values())}",
                    word_lists=word_lists,
                    instances=state.list_instances(mentions),
                )


def _collect_keys(
    keys: list[str], values: list[str], entities: list[int], documents: list[int]
) -> dict[str, list[str]]:
    """Return, by value, the keys whose chain mates have that value and whose own mentions mostly don't."""
    chains: defaultdict[int, list[int]] = defaultdict(list)
    for mention, entity in enumerate(entities):
        if entity != NONE:
            chains[entity].append(mention)
    votes: defaultdict[str, defaultdict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for chain in chains.values():
        by_key = Counter((keys[mention], values[mention]) for mention in chain if values[mention])
        totals = Counter(values[mention] for mention in chain if values[mention])
        for key in {keys[mention] for mention in chain} - {""}:
            if others := Counter({value: total - by_key[key, value] for value, total in totals.items()}) - Counter():
                votes[key][others.most_common(1)[0][0]].add(documents[chain[0]])
    current, sizes = Counter(zip(keys, values, strict=True)), Counter(keys)
    listed: defaultdict[str, list[str]] = defaultdict(list)
    for key, by_value in sorted(votes.items()):
        value, support = max(sorted(by_value.items()), key=lambda item: len(item[1]))
        is_agreed = len(support) >= max(_MIN_VALUE_DOCUMENTS, _MIN_VALUE_SHARE * sum(map(len, by_value.values())))
        if is_agreed and 2 * current[key, value] < sizes[key] and is_writable(key) and is_writable(value):
            listed[value].append(key)
    return listed
