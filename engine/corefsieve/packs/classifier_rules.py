"""Compile a classifier's declaration: its learner, its options and its features."""

from collections.abc import Iterator, Sequence
from functools import partial

from corefsieve.dsl.entity_tests import lower_feature
from corefsieve.dsl.expressions import (
    ANAPHOR,
    BOOLEAN,
    CANDIDATE,
    MENTION_VARIABLE,
    NUMBER,
    TEXT,
    Definition,
    Dependencies,
    Variable,
    build_expression,
    build_reference,
)
from corefsieve.packs import file_format
from corefsieve.packs.model import Classifier, Feature, FeatureGroup, RankerOptions, SvmOptions, Threshold
from corefsieve.packs.namespace import DRAFT_DEPENDENCIES, Namespace, locate_errors
from corefsieve.packs.nodes import MappingNode, Node, SequenceNode

MEASURES = file_format.MEASURE.choices
MAX_TREE_DEPTH = 8
MAX_TREES = 5000
MAX_FEATURES = 1000
_DEFAULT_MEASURE_BY_LEARNER = {"ranker": "links", "svm": "pairs"}
_DEFAULT_THRESHOLD = 0.5
_THRESHOLD_GRID = (0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9)
_GROUP_BY_VARIABLES = {frozenset({ANAPHOR}): FeatureGroup.ANAPHOR, frozenset({CANDIDATE}): FeatureGroup.CANDIDATE}


def compile_classifier(namespace: Namespace, name: str, node: Node, variables: Sequence[Variable]) -> Classifier:
    """Compile a `classifier` mapping. It is a sieve's classifier if `variables` includes the anaphor."""
    is_pairwise = ANAPHOR in variables
    learner = node.as_mapping()["learner"].as_choice("learner", file_format.LEARNER.choices)
    mapping = node.as_mapping(*file_format.COMMON_CLASSIFIER_FIELDS, *file_format.LEARNER_FIELDS[learner])
    features = _compile_features(namespace, mapping, learner, variables)
    if learner == "svm" and "partial" in mapping:
        raise mapping["partial"].make_error("only a ranker can learn from partly annotated files")
    threshold = mapping.get_positive_number("threshold", _DEFAULT_THRESHOLD, maximum=1)
    path_prefix = "" if is_pairwise else "prune/"
    return Classifier(
        name=name,
        options=_parse_ranker_options(mapping) if learner == "ranker" else _parse_svm_options(mapping),
        features=features,
        variables=tuple(variables),
        threshold=Threshold(values=tuple(sorted({*_THRESHOLD_GRID, threshold})), default=threshold),
        replaces=frozenset(path_prefix + item.as_string() for item in mapping.get_list("replaces")),
        match_mode=mapping.get_choice("match", "match mode", file_format.MATCH_MODE.choices, default="exact"),
        measure=mapping.get_choice("measure", "measure", MEASURES, default=_DEFAULT_MEASURE_BY_LEARNER[learner]),
        allows_partial_annotation=is_pairwise and "partial" in mapping and mapping["partial"].as_boolean(),
    )


def _compile_features(
    namespace: Namespace, mapping: MappingNode, learner: str, variables: Sequence[Variable]
) -> tuple[Feature, ...]:
    """Compile the sets under `use`, then `features`. A feature overrides an earlier one of the same name."""
    feature_sets = [*map(namespace.get_feature_set, mapping.get_list("use")), mapping.get_mapping("features")]
    features: dict[str, Feature] = {}
    for name, node in (entry for feature_set in feature_sets for entry in feature_set):
        for feature in compile_feature(namespace, name, node, variables):
            if learner == "svm" and feature.group is FeatureGroup.ENTITY:
                raise node.make_error("an SVM scores pairs before any is linked; features of entities need a ranker")
            features[feature.name] = feature
    if not 0 < len(features) <= MAX_FEATURES:
        raise mapping.make_error(
            f"a classifier needs from 1 to {MAX_FEATURES} features, under 'features' or 'use'; got {len(features)}"
        )
    return tuple(features.values())


def compile_feature(namespace: Namespace, name: str, node: Node, variables: Sequence[Variable]) -> Iterator[Feature]:
    """Yield one feature, or two for a sieve's feature of `mention`: the anaphor's and the candidate's."""
    is_pairwise = ANAPHOR in variables
    allowed = DRAFT_DEPENDENCIES | Dependencies.ENTITIES if is_pairwise else DRAFT_DEPENDENCIES
    expression = namespace.compile_expression(node, [MENTION_VARIABLE, *variables], allowed)
    source_text = " ".join(node.as_string().split())
    if expression.type not in (BOOLEAN, NUMBER, TEXT):
        raise node.make_error(f"a feature is a condition, a number or text, not {expression.type}")
    build_feature = partial(Feature, name=name, source_text=source_text, expression=expression)
    if not is_pairwise:
        is_unary = expression.variables <= {MENTION_VARIABLE}
        yield build_feature(group=FeatureGroup.MENTION if is_unary else FeatureGroup.PAIR)
    elif MENTION_VARIABLE in expression.variables:
        if len(expression.variables) > 1 or Dependencies.ENTITIES in expression.dependencies:
            raise node.make_error("a feature of 'mention' is about one mention alone; say 'anaphor' or 'candidate'")
        column = namespace.intern_definition(source_text, Definition(MENTION_VARIABLE, expression))
        for variable, group in ((ANAPHOR, FeatureGroup.ANAPHOR), (CANDIDATE, FeatureGroup.CANDIDATE)):
            reference = build_reference(variable)
            lookup = build_expression(
                "defined", expression.type, reference, value=column, dependencies=expression.dependencies
            )
            yield build_feature(name=f"{variable.name}.{name}", expression=lookup, group=group)
    elif Dependencies.ENTITIES in expression.dependencies:
        with locate_errors(node.as_scalar()):
            yield build_feature(group=FeatureGroup.ENTITY, entity_expression=lower_feature(expression))
    else:
        yield build_feature(group=_GROUP_BY_VARIABLES.get(expression.variables, FeatureGroup.PAIR))


def _parse_ranker_options(mapping: MappingNode) -> RankerOptions:
    defaults = RankerOptions()
    return RankerOptions(
        tree_count=_get_positive_integer(mapping, "trees", defaults.tree_count, maximum=MAX_TREES),
        depth=_get_positive_integer(mapping, "depth", defaults.depth, maximum=MAX_TREE_DEPTH),
        learning_rate=mapping.get_positive_number("learning-rate", defaults.learning_rate, maximum=1),
        smoothing=mapping.get_positive_number("smoothing", defaults.smoothing),
        max_rows=_get_positive_integer(mapping, "most-rows", defaults.max_rows),
    )


def _parse_svm_options(mapping: MappingNode) -> SvmOptions:
    defaults = SvmOptions()
    epsilons = _parse_epsilons(mapping["epsilon"]) if "epsilon" in mapping else defaults.epsilons
    return SvmOptions(
        cost=mapping.get_positive_number("cost", defaults.cost),
        epsilons=epsilons,
        gamma=mapping.get_positive_number("gamma", defaults.gamma),
        max_rows=_get_positive_integer(mapping, "most-rows", defaults.max_rows),
    )


def _parse_epsilons(node: Node) -> tuple[float, ...]:
    if not (items := node.items if isinstance(node, SequenceNode) else [node]):
        raise node.make_error("'epsilon' is empty; give one value, or a list of values to try")
    return tuple(sorted({item.as_positive_number(maximum=1) for item in items}))


def _get_positive_integer(mapping: MappingNode, key: str, default: int, maximum: int | None = None) -> int:
    if key not in mapping:
        return default
    mapping[key].as_positive_number(maximum)
    return mapping[key].as_integer()
