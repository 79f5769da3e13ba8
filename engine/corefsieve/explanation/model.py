"""The data model of an explanation. Field names are JSON keys."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class TextSpan:
    """A span of a document, with the same offsets as a mention."""

    text: str
    start: int
    end: int
    token_start: int
    token_end: int
    sentence: int
    """The 1-based sentence number."""

    def __str__(self) -> str:
        text = " ".join(self.text.split())
        return f"“{text if len(text) <= 60 else f'{text[:36]} … {text[-20:]}'}”"


@dataclass(frozen=True)
class ConditionResult:
    """The result of a condition, and the values of its terms."""

    name: str
    path: str
    text: str
    holds: bool
    flagged: bool
    relaxed: bool
    values: dict[str, str]
    file: str
    line: int


@dataclass(frozen=True)
class SkippedCandidate:
    """A candidate that the sieve considered and did not select, with the reason."""

    candidate: TextSpan
    rule: str
    why: str


@dataclass(frozen=True)
class FeatureWeight:
    """A feature's value and its contribution to a classifier's score."""

    feature: str
    value: str
    weight: float


@dataclass(frozen=True)
class ScoredCandidate:
    """A candidate with a classifier's score and probability."""

    candidate: TextSpan
    score: float
    probability: float


@dataclass(frozen=True)
class ClassifierPrediction:
    """A classifier's prediction for a pair or mention."""

    score: float
    probability: float
    threshold: float | None
    features: list[FeatureWeight]
    runner_up: ScoredCandidate | None = None
    """The best candidate of any other entity."""


@dataclass(frozen=True)
class Step:
    """The evaluation of one rule on a pair or mention."""

    rule: str
    summary: str
    file: str
    line: int
    anaphor: TextSpan | None = None
    candidate: TextSpan | None = None
    conditions: list[ConditionResult] = field(default_factory=list)
    preferences: dict[str, float] = field(default_factory=dict)
    passed_over: list[SkippedCandidate] = field(default_factory=list)
    classifier: ClassifierPrediction | None = None
    confidence: float | None = None
    """The estimated probability that the link is correct, if tuning has calibrated its rule."""


@dataclass(frozen=True)
class Explanation:
    """The result of `corefsieve explain`. `reason` is a sentence, and `cause` its machine-readable category."""

    linked: bool
    reason: str
    cause: str
    anaphor: TextSpan
    candidate: TextSpan | None
    steps: list[Step]
    relaxations: list[str] = field(default_factory=list)
    """The paths of flagged conditions. Relaxing any one of them makes the link."""
