"""The compiled form of a pack's rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from corefsieve.dsl.entity_tests import Connective, EntityCount, IsRelaxed, Test, iter_leaves
from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE, Dependencies, Expression, Table, Variable, is_equijoin
from corefsieve.dsl.patterns import TokenPattern
from corefsieve.interpreter.evaluator import Evaluator
from corefsieve.interpreter.quotations import QuotationRules
from corefsieve.packs.namespace import Namespace
from corefsieve.packs.nodes import MappingNode


@dataclass(frozen=True)
class TunedSettings:
    """The parameters that tuning sets: relaxed conditions and threshold values."""

    relaxed: frozenset[str] = frozenset()
    thresholds: frozenset[tuple[str, float]] = frozenset()
    """The name and value of each enabled threshold."""


@dataclass(frozen=True)
class Threshold:
    """A tunable number. If `default` is None, it is disabled until it is tuned."""

    values: tuple[float, ...]
    """The values that tuning tries in addition to disabling the threshold, in ascending order."""
    default: float | None


@dataclass(frozen=True)
class TableRules:
    """The declaration of a learned table, with its training options."""

    table: Table
    seed: Expression | None
    min_documents: int
    smoothing: float
    genre_smoothing: float | None
    source_text: str
    """The normalized declaration. Stored counts with a different `source_text` are stale."""


class FeatureGroup(IntEnum):
    """The inputs of a feature, which determine when it is evaluated."""

    MENTION = 0
    ANAPHOR = 1
    CANDIDATE = 2
    PAIR = 3
    ENTITY = 4


@dataclass(frozen=True)
class Feature:
    """An input of a classifier. `entity_expression` is the lowered form of a feature in the `ENTITY` group."""

    name: str
    source_text: str
    expression: Expression
    group: FeatureGroup
    entity_expression: Test | EntityCount | None = None


@dataclass(frozen=True)
class RankerOptions:
    """The hyperparameters of the boosted-tree ranker."""

    tree_count: int = 200
    depth: int = 6
    learning_rate: float = 0.1
    smoothing: float = 10.0
    max_rows: int = 300_000


@dataclass(frozen=True)
class SvmOptions:
    """The hyperparameters of the dual-cost SVM."""

    cost: float = 100.0
    epsilons: tuple[float, ...] = (0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.7, 1.0)
    gamma: float | None = None
    max_rows: int = 6000


@dataclass(frozen=True)
class Classifier:
    """The declaration of a classifier, without its trained model."""

    name: str
    """One of `SIEVE`, `prune/RULE` and `SCHEME/EDGE`."""
    options: RankerOptions | SvmOptions
    features: tuple[Feature, ...]
    variables: tuple[Variable, ...]
    """The variables that its features can use."""
    threshold: Threshold
    replaces: frozenset[str]
    """The paths of the hand-written rules that don't run while this classifier does."""
    match_mode: str
    measure: str
    allows_partial_annotation: bool
    """Whether it also learns from documents that are annotated only in part."""

    @cached_property
    def columns(self) -> list[Feature]:
        """The features in column order, which is independent of their order in the file."""
        return sorted(self.features, key=lambda feature: (feature.group, feature.name))

    @cached_property
    def columns_by_group(self) -> dict[FeatureGroup, list[Feature]]:
        """`columns`, split by group."""
        return {group: [feature for feature in self.columns if feature.group is group] for group in FeatureGroup}

    def describe_features(self) -> dict[str, tuple[str, str]]:
        """Return the source text and the type's description of each feature, in column order."""
        return {feature.name: (feature.source_text, str(feature.expression.type)) for feature in self.columns}

    @property
    def learner(self) -> str:
        """The value of the `learner` key."""
        return "svm" if isinstance(self.options, SvmOptions) else "ranker"


@dataclass(frozen=True, eq=False)
class ExtractionRule:
    """A rule that creates mentions from words, named entities, constituents or a token pattern."""

    name: str
    source: str | TokenPattern
    conditions: tuple[Expression, ...]
    edges: Mapping[str, Expression]
    """Expressions that override the `first`, `last` and `head` word of a span from `source`."""
    required_classifier: str | None = None
    """The classifier without which the rule doesn't run."""


@dataclass(frozen=True)
class PruningRule:
    """A rule that removes mentions, by conditions or by a classifier."""

    name: str
    static_conditions: tuple[Expression, ...] | None
    """Conditions that prune under any settings. None if settings can disable the rule, or it has a classifier."""
    tunable_test: Test | None
    """The test to evaluate with the settings. None if the rule doesn't depend on them."""
    classifier: Classifier | None = None
    classifier_conditions: tuple[Expression, ...] = ()
    """Conditions that select the mentions that `classifier` scores."""


@dataclass(frozen=True)
class SearchOptions:
    """The window and order of a candidate search. `limit` is the maximum number of candidates per anaphor."""

    order: str = "nearest"
    direction: str = "backward"
    max_sentence_distance: int | None = None
    limit: int = 40


class PartitionedFilters(NamedTuple):
    """A rule's filters, grouped by the variables that they use. A constant filter is in both unary groups."""

    anaphor: list[Expression]
    candidate: list[Expression]
    equijoins: list[Expression]
    residual: list[Expression]
    """The filters on both mentions that are not equijoins."""


@dataclass(frozen=True)
class PairRule:
    """A sieve's rule or a constraint, with its conditions split by evaluation stage."""

    path: str
    search: SearchOptions
    filters: tuple[Expression, ...]
    """The non-relaxable conditions that don't depend on entities. They select the candidate pairs."""
    test: Connective
    """The remaining conditions, which are evaluated at link time with the current entities and settings."""
    reads_draft: bool = False

    @cached_property
    def partitioned_filters(self) -> PartitionedFilters:
        """`filters`, grouped for the candidate search."""
        binary_filters = [condition for condition in self.filters if len(condition.variables) == 2]
        return PartitionedFilters(
            anaphor=[condition for condition in self.filters if condition.variables <= {ANAPHOR}],
            candidate=[condition for condition in self.filters if condition.variables <= {CANDIDATE}],
            equijoins=[condition for condition in binary_filters if is_equijoin(condition)],
            residual=[condition for condition in binary_filters if not is_equijoin(condition)],
        )


@dataclass(frozen=True, eq=False)
class Constraint:
    """A rule that forbids coreference between the pairs that it matches."""

    name: str
    rule: PairRule
    is_link_time: bool
    """Whether it depends on entities, and so is evaluated for each link instead of for precomputed pairs."""


@dataclass(frozen=True)
class Sieve:
    """One linking pass. A candidate must match one of `rules`, and is ranked by the sum of `preferences`."""

    name: str
    search: SearchOptions
    rules: tuple[PairRule, ...]
    preferences: tuple[Expression, ...]
    min_score: int | None
    ignored_constraints: frozenset[str]
    classifier: Classifier | None = None


@dataclass(frozen=True)
class EdgeChoice:
    """A classifier that selects a mention's first or last word."""

    edge: str
    conditions: tuple[Expression, ...]
    candidate_words: Expression
    classifier: Classifier


@dataclass(frozen=True)
class EdgeRule:
    """Moves the edges of the mentions that meet its conditions. Its variables are `mention`, `start` and `end`."""

    name: str
    conditions: tuple[Expression, ...]
    edges: Mapping[str, Expression]


@dataclass(frozen=True)
class Scheme:
    """An annotation scheme: the mentions to drop from the output, and the boundaries of the remainder."""

    keeps_singletons: bool
    drop_conditions: Mapping[str, Expression]
    edges: Mapping[str, Expression]
    edge_choices: tuple[EdgeChoice, ...] = ()
    edge_rules: tuple[EdgeRule, ...] = ()
    chooses_last: bool = False
    """Whether `edge_choices` apply after `edge_rules`, because `choose` is written after `edges`."""


@dataclass(frozen=True)
class SubstitutionRules:
    """The rules for resolved text. `anaphor` is a mention, and `candidate` the one that names its entity."""

    conditions: tuple[Expression, ...]
    edges: Mapping[str, Expression]
    texts: Mapping[str, Expression]


@dataclass(frozen=True)
class NamingRules:
    """The rules that select and delimit the mention that names an entity."""

    preferences: tuple[Expression, ...]
    edges: Mapping[str, Expression]
    substitution: SubstitutionRules | None = None


@dataclass(frozen=True, eq=False)
class Rules:
    """All the compiled rules of one genre."""

    quotations: QuotationRules
    extractions: tuple[ExtractionRule, ...]
    prunings: tuple[PruningRule, ...]
    constraints: tuple[Constraint, ...]
    sieves: tuple[Sieve, ...]
    schemes: Mapping[str, Scheme]
    naming: NamingRules
    thresholds: Mapping[str, Threshold]
    tables: tuple[TableRules, ...]
    sections: MappingNode
    """The uncompiled sections, merged over all layers."""
    namespace: Namespace
    apply_user_annotations: Callable[[Evaluator], Evaluator] = field(default=lambda evaluator: evaluator)
    """Applies the user's annotations to the extracted mentions."""

    @cached_property
    def relaxable_paths(self) -> frozenset[str]:
        """The paths of the relaxable conditions."""
        return frozenset(self.ordered_relaxable_paths)

    @property
    def ordered_relaxable_paths(self) -> list[str]:
        """The paths of the relaxable conditions, in rule order."""
        tests = [
            *(rule.tunable_test for rule in self.prunings if rule.tunable_test),
            *(constraint.rule.test for constraint in self.constraints),
            *(rule.test for sieve in self.sieves for rule in sieve.rules),
        ]
        return [
            *dict.fromkeys(leaf.path for test in tests for leaf in iter_leaves(test) if isinstance(leaf, IsRelaxed))
        ]

    @cached_property
    def default_settings(self) -> TunedSettings:
        """The untuned settings: no relaxed conditions, and the default of each threshold."""
        defaults = ((name, threshold.default) for name, threshold in self.thresholds.items())
        return TunedSettings(thresholds=frozenset((name, value) for name, value in defaults if value is not None))

    @property
    def classifiers(self) -> list[Classifier]:
        """All classifiers, including the edge classifiers of every scheme."""
        return self.list_classifiers(*self.schemes)

    def list_classifiers(self, *schemes: str) -> list[Classifier]:
        """Return the edge classifiers of `schemes`, then the pruning and sieve classifiers.

        This is the training order, because edges determine which mentions align with the annotation.
        """
        choices = [choice for name in schemes for choice in self.schemes[name].edge_choices]
        rules: list[EdgeChoice | PruningRule | Sieve] = [*choices, *self.prunings, *self.sieves]
        return [rule.classifier for rule in rules if rule.classifier]

    def map_classifiers(self, update: Callable[[Classifier], Classifier]) -> Rules:
        """Return a copy in which each classifier is `update(classifier)`."""

        def update_rules[Rule: (EdgeChoice, PruningRule, Sieve)](rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
            return tuple(
                replace(rule, classifier=update(rule.classifier)) if rule.classifier else rule for rule in rules
            )

        schemes = {
            name: replace(scheme, edge_choices=update_rules(scheme.edge_choices))
            for name, scheme in self.schemes.items()
        }
        return replace(self, prunings=update_rules(self.prunings), sieves=update_rules(self.sieves), schemes=schemes)

    @cached_property
    def mention_rule_names(self) -> list[str]:
        """The names of the extraction rules and the paths of the static pruning rules."""
        static_prunings = (f"prune/{rule.name}" for rule in self.prunings if rule.static_conditions)
        return [*(rule.name for rule in self.extractions), *static_prunings]

    @property
    def reads_draft(self) -> bool:
        """Whether any rule or feature depends on the draft, which is the result of the hand-written rules."""
        if any(rule.reads_draft for sieve in self.sieves for rule in sieve.rules):
            return True
        edge_choices = [choice for scheme in self.schemes.values() for choice in scheme.edge_choices]
        expressions = (
            *(feature.expression for classifier in self.classifiers for feature in classifier.features),
            *(expression for choice in edge_choices for expression in (choice.candidate_words, *choice.conditions)),
            *(condition for rule in self.prunings for condition in rule.classifier_conditions),
        )
        return any(Dependencies.DRAFT in expression.dependencies for expression in expressions)
