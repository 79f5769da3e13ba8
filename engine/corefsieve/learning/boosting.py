"""Fit a ranker: gradient-boosted trees under a softmax over each choice's rows and the null option.

scikit-learn has no public API for a custom loss or for the fitted trees, so this module uses two private ones:
`sklearn._loss` and `_predictors`. `test_converted_trees_match_scikit_learn_predictions` guards both. LightGBM has
public equivalents, but under an L2 penalty it can fail to find any split when features matter only in combination.
"""

import numpy as np
from sklearn._loss.loss import HalfSquaredError
from sklearn.ensemble import HistGradientBoostingRegressor

from corefsieve.learning.examples import Examples
from corefsieve.models.classifier import sum_by_group
from corefsieve.models.softmax import compute_odds
from corefsieve.models.trees import TreeEnsemble
from corefsieve.packs.model import RankerOptions
from corefsieve.utils.arrays import Array

_MAX_CODE = 255
_MIN_SAMPLES_PER_LEAF = 5
_MIN_HESSIAN = 1e-9
# Each split considers a random fraction of the features, which decorrelates the trees.
_FEATURE_FRACTION = 0.4
_MAX_FEATURES_WITHOUT_SUBSAMPLING = 20


class _ChoiceLoss(HalfSquaredError):  # type: ignore[misc]
    """Negative log-probability of choosing any positive row, or the null option if the choice has no positive row."""

    def __init__(self, examples: Examples) -> None:
        super().__init__()
        self.constant_hessian = False
        self._examples, self._starts = examples, examples.find_choice_starts()

    def fit_intercept_only(self, y_true: Array, sample_weight: Array | None = None) -> Array:
        """Return an initial score of 0, since the stored format has no intercept."""
        return np.zeros(1)

    def gradient_hessian(self, raw_prediction: Array, gradient_out: Array, hessian_out: Array, **_: object) -> None:
        """Write the gradient and the diagonal of the Hessian at `raw_prediction`, with one value per row."""
        # The weight of a sampled row is the number of rows that it represents.
        odds = self._examples.weight * compute_odds(raw_prediction.ravel())
        predicted = odds / (1 + sum_by_group(self._starts, odds))
        positive_odds = odds * self._examples.is_positive
        target = positive_odds / np.maximum(sum_by_group(self._starts, positive_odds), 1e-300)
        gradient_out[:] = (predicted - target).reshape(gradient_out.shape)
        hessian_out[:] = np.maximum(predicted * (1 - predicted), _MIN_HESSIAN).reshape(hessian_out.shape)


def fit_trees(examples: Examples, options: RankerOptions, seed: int = 0) -> TreeEnsemble:
    """Fit a ranker, and return it in the stored format."""
    return to_trees(fit_booster(examples, options, seed))


def fit_booster(examples: Examples, options: RankerOptions, seed: int = 0) -> HistGradientBoostingRegressor:
    """Fit scikit-learn's estimator with the ranking loss."""
    booster = HistGradientBoostingRegressor(
        loss=_ChoiceLoss(examples),
        learning_rate=options.learning_rate,
        max_iter=options.tree_count,
        max_leaf_nodes=None,
        max_depth=options.depth,
        min_samples_leaf=_MIN_SAMPLES_PER_LEAF,
        l2_regularization=options.smoothing,
        max_features=_FEATURE_FRACTION if examples.rows.shape[1] > _MAX_FEATURES_WITHOUT_SUBSAMPLING else 1.0,
        early_stopping=False,
        random_state=seed,
    )
    return booster.fit(examples.rows, examples.is_positive.astype(float))


def to_trees(booster: HistGradientBoostingRegressor) -> TreeEnsemble:
    """Convert the booster's trees to complete binary trees, padded to the depth of the deepest one."""
    nodes_by_tree = [predictor.nodes for (predictor,) in booster._predictors]
    depth = max(int(nodes["depth"].max()) for nodes in nodes_by_tree)
    leaf_count = 2**depth
    shape = (len(nodes_by_tree), leaf_count)
    trees = TreeEnsemble(
        features=np.zeros(shape, np.uint16),
        cuts=np.full(shape, _MAX_CODE, np.uint8),
        leaves=np.zeros(shape, np.float32),
    )
    for tree_index, nodes in enumerate(nodes_by_tree):
        stack = [(nodes[0], 1)]
        while stack:
            node, node_index = stack.pop()
            if node["is_leaf"]:
                # No code exceeds the padding's cut, so a shallow leaf maps to its leftmost descendant.
                padding_levels = depth + 1 - node_index.bit_length()
                trees.leaves[tree_index, (node_index << padding_levels) - leaf_count] = node["value"]
            else:
                trees.features[tree_index, node_index] = node["feature_idx"]
                trees.cuts[tree_index, node_index] = int(node["num_threshold"])
                stack += [(nodes[node["left"]], 2 * node_index), (nodes[node["right"]], 2 * node_index + 1)]
    return trees
