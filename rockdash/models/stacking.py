"""The two-layer stacking ensemble."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rockdash.models import combinations, learners, workers
from rockdash.models.combinations import Base
from rockdash.models.first_layer import BaseFit, fit_bases, fitted, inner_folds, mean_of_folds
from rockdash.models.learners import State, part, under
from rockdash.models.learners.sizes import Sizes
from rockdash.samples import Floats, Integers


class Stack(ClassifierMixin, BaseEstimator):  # type: ignore[misc,unused-ignore]
    """Base models on views of the features, under a meta-model that learns from their out-of-fold output.

    Parameters
    ----------
    views : The column numbers of each view. By default there is one view, "all".
    combination : A preset, "diverse", or a text such as "thrust:svm+knn,all:rf". Absent views are left out.
    meta : "svm", "lr", "lightgbm" or "catboost".
    weakest : "last" or "first" makes that class weigh double to the meta-model; otherwise all weigh the same.
    smooth : A nearly linear SVM on top, for data from few independent tests.
    sizes : Fields of `Sizes` that are not to have their default.
    without : Learners to leave out. So are any whose library is missing.
    """

    def __init__(
        self,
        views: Mapping[str, Sequence[int]] | None = None,
        combination: str = "comb-1",
        meta: str = "svm",
        random_state: int = 0,
        weakest: str | None = None,
        smooth: bool = False,
        sizes: Mapping[str, Any] | None = None,
        without: Sequence[str] = (),
    ) -> None:
        self.views = views
        self.combination = combination
        self.meta = meta
        self.random_state = random_state
        self.weakest = weakest
        self.smooth = smooth
        self.sizes = sizes
        self.without = without

    @property
    def _sizes(self) -> Sizes:
        return Sizes(**self.sizes or {})

    def apply_top(self, top: State, outputs: Sequence[Floats]) -> Floats:
        return learners.predict(self.meta, top, np.hstack(outputs), outputs[0].shape[1], self._sizes)

    def _view(self, features: Floats, view: str) -> Floats:
        return features if self.views is None else np.ascontiguousarray(features[:, self.views[view]])

    def base_fits(
        self, features: Floats, classes: Integers, folds: Integers, count: int, ahead: Floats | None = None
    ) -> list[BaseFit]:
        """The base models to fit, for classes 0…count−1. Validation gathers these to fit them all at once."""
        bases = [base for base in combinations.parse(self.combination) if base[0] in (self.views or ["all"])]
        bases = [base for base in bases if base[1] not in self.without]
        seen = {view: self._view(features, view) for view, _ in bases}
        unseen = {view: None if ahead is None else self._view(ahead, view) for view in seen}
        return [
            BaseFit(base, seen[base[0]], classes, folds, count, self.random_state, self._sizes, unseen[base[0]])
            for base in bases
        ]

    def chosen(self, results: Mapping[Base, State], classes: Integers) -> list[Base]:
        if self.combination != combinations.DIVERSE:
            return list(results)
        return combinations.pick_diverse({base: result["out_of_fold"] for base, result in results.items()}, classes)

    def fit_top(self, out_of_fold: Sequence[Floats], classes: Integers) -> State:
        """The meta-model, from the base models' out-of-fold probabilities."""
        emphasis = np.ones(out_of_fold[0].shape[1])
        if self.weakest:
            emphasis[classes.max() if self.weakest == "last" else classes.min()] = 2
        options = {"smooth": self.smooth} if self.meta == "svm" else {}
        return learners.fit(
            self.meta, np.hstack(out_of_fold), classes, self.random_state, self._sizes, emphasis, **options
        )

    def fit(self, X: ArrayLike, y: ArrayLike, groups: Integers | None = None) -> Self:
        """Rows must be in their order of recording; rows of one group never fall in different inner folds."""
        features, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        names, index = np.unique(labels, return_inverse=True)
        base_fits = self.base_fits(features, index, inner_folds(index, groups), len(names))
        return self.assemble(fitted(base_fits, fit_bases(base_fits)), index, names)

    def assemble(self, results: Mapping[Base, State], classes: Integers, names: NDArray[Any]) -> Self:
        """Finish fitting from the results of `base_fits`."""
        bases = self.chosen(results, classes)
        self.classes_, self.bases_ = names, np.array(bases)
        self.top_ = self.fit_top([results[base]["out_of_fold"] for base in bases], classes)
        self.models_: State = {}
        for number, base in enumerate(bases):
            self.models_ |= under(number, part(results[base], "models"))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        features = validate_data(self, X, reset=False, dtype=np.float64)
        tasks: list[workers.Task] = [
            (
                mean_of_folds,
                (learner, part(self.models_, str(n)), self._view(features, view), len(self.classes_), self._sizes),
                learners.is_network(learner),
            )
            for n, (view, learner) in enumerate(self.bases_.tolist())
        ]
        outputs = dict(workers.run_all(tasks, parallel=False))
        return self.apply_top(self.top_, [outputs[number] for number in range(len(tasks))])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
