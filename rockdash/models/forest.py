"""The random forest that the SW-SPC paper compares with (its Table 10), and that table's grid."""

from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rockdash.models.first_layer import FOLDS, inner_folds
from rockdash.models.trees import descend, flatten
from rockdash.samples import Floats, Integers

TREES, DEPTHS, SPLITS = (50, 100, 150, 200), (2, 4, 6, 8, 10), (5, 10, 15, 20)


class Forest(ClassifierMixin, BaseEstimator):  # type: ignore[misc,unused-ignore]
    """A random forest with balanced class weights. The defaults are the paper's choice.

    With `grid_search`, the three sizes come from the paper's grid instead, by the mean of precision and
    recall on five inner folds that keep `groups` whole. `grid_` then has rows of trees, depth, split size and score.
    """

    def __init__(
        self,
        n_estimators: int = 50,
        max_depth: int = 2,
        min_samples_split: int = 10,
        grid_search: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.grid_search = grid_search
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: Integers | None = None) -> Self:
        features, labels = validate_data(self, X, y)
        check_classification_targets(labels)
        self.classes_, index = np.unique(labels, return_inverse=True)
        self.sizes_ = np.array([self.n_estimators, self.max_depth, self.min_samples_split])
        self.grid_: Floats = np.zeros((0, 4))
        if self.grid_search and len(index) >= FOLDS:
            self.grid_ = self._search(features, index, inner_folds(index, groups))
            self.sizes_ = self.grid_[self.grid_[:, 3].argmax(), :3].astype(int)
        forest = self._grow(features, index, *self.sizes_)
        self.nodes_, self.values_, self.roots_ = flatten(forest.estimators_)
        self.feature_importances_ = forest.feature_importances_
        return self

    def _grow(self, features: Floats, index: Integers, trees: int, depth: int, split: int) -> RandomForestClassifier:
        return RandomForestClassifier(
            trees, max_depth=depth, min_samples_split=split, class_weight="balanced", random_state=self.random_state
        ).fit(features, index)

    def _search(self, features: Floats, index: Integers, folds: Integers) -> Floats:
        # Every forest of the grid is a pruned part of the largest, so each fold grows only that one.
        grid = list(product(SPLITS, DEPTHS, TREES))
        predicted = np.zeros((len(grid), len(index)), dtype=int)
        for fold in np.unique(folds):
            held, rest = np.flatnonzero(folds == fold), folds != fold
            forest = self._grow(features[rest], index[rest], TREES[-1], DEPTHS[-1], SPLITS[0])
            nodes, values, roots = flatten(forest.estimators_)
            for split in SPLITS:
                at: Integers = np.tile(roots, (len(held), 1))
                for depth, levels in zip(DEPTHS, np.diff(DEPTHS, prepend=0), strict=True):
                    at = descend(nodes, at, features[held], int(levels), split)
                    votes = values[at].cumsum(axis=1)
                    for trees in TREES:
                        winners = forest.classes_[votes[:, trees - 1].argmax(axis=1)]
                        predicted[grid.index((split, depth, trees)), held] = winners
        k = len(self.classes_)
        scores = []
        for guess in predicted:
            hits = np.bincount(index[guess == index], minlength=k)
            precision = hits / np.maximum(np.bincount(guess, minlength=k), 1)
            scores.append((precision + hits / np.bincount(index)).mean() / 2)
        return np.column_stack([np.fliplr(grid), scores])

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        features = validate_data(self, X, reset=False)
        leaves = descend(self.nodes_, np.tile(self.roots_, (len(features), 1)), features, self.sizes_[1])
        return self.values_[leaves].mean(axis=1)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
