"""The stack's ten learners behind one pair of functions.

Each module has `fit_<name>(features, classes, weights, seed) -> State` and `predict_<name>(state, features)`,
for standardised features and classes 0…k−1. A state is plain arrays, so it is saved without pickle. Modules
are imported on first use, because their libraries take seconds to load.
"""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rockdash.samples import Floats, Integers, is_constant

State = dict[str, NDArray[Any]]

# Label and module of each learner.
LEARNERS = {
    "lr": ("LR", "classic"),
    "svm": ("SVM", "classic"),
    "knn": ("KNN", "classic"),
    "rf": ("RF", "classic"),
    "gbdt": ("GBDT", "classic"),
    "xgboost": ("XGBoost", "boosters"),
    "lightgbm": ("LightGBM", "boosters"),
    "catboost": ("CatBoost", "boosters"),
    "cnn": ("CNN", "networks"),
    "lstm": ("LSTM", "networks"),
}
_MOST_ROWS = 1500  # neighbours are near copies, so beyond this a learner sees an even sample of each class


def part(arrays: State, prefix: str) -> State:
    """The arrays that `under` filed under a prefix."""
    return {name.removeprefix(f"{prefix}/"): array for name, array in arrays.items() if name.startswith(f"{prefix}/")}


def under(prefix: object, arrays: State) -> State:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def is_network(learner: str) -> bool:
    return LEARNERS[learner][1] == "networks"


def _function(verb: str, learner: str) -> Any:
    return getattr(import_module(f"{__name__}.{LEARNERS[learner][1]}"), f"{verb}_{learner}")


def _thinned(classes: Integers) -> Integers:
    """At most about `_MOST_ROWS` rows, taken from the common classes first."""
    if len(classes) <= _MOST_ROWS:
        return np.arange(len(classes))
    counts = np.bincount(classes)
    cap = int((np.minimum.outer(np.arange(1, _MOST_ROWS), counts).sum(axis=1) <= _MOST_ROWS).sum())
    members = [np.flatnonzero(classes == rank) for rank in range(len(counts))]
    return np.sort(
        np.concatenate([rows[np.linspace(0, len(rows) - 1, min(cap, len(rows))).astype(int)] for rows in members])
    )


def _standardised(state: State, features: Floats) -> Floats:
    return np.clip((features - state["centre"]) / state["spread"], -6, 6)


def fit(
    learner: str, features: Floats, classes: Integers, seed: int, emphasis: Floats | None = None, **options: Any
) -> State:
    """Fit a learner. Every class weighs the same in total, times its `emphasis`."""
    present, index = np.unique(classes, return_inverse=True)
    spread, varies = features.std(axis=0), ~is_constant(features)
    state: State = {"present": present, "centre": features.mean(axis=0), "spread": np.where(varies, spread, np.inf)}
    if len(present) == 1 or not varies.any():
        return state | {"nothing_to_learn": np.array(True)}
    rows = _thinned(index)
    weights = ((1 if emphasis is None else emphasis[present]) / np.bincount(index[rows]))[index[rows]]
    return state | _function("fit", learner)(
        _standardised(state, features[rows]), index[rows], weights / weights.mean(), seed, **options
    )


def predict(learner: str, state: State, features: Floats, classes: int) -> Floats:
    """Probabilities of all `classes`, with 0 for those that the learner never saw."""
    full = np.zeros((len(features), classes))
    if "nothing_to_learn" in state:
        full[:, state["present"]] = 1 / len(state["present"])
    elif len(features):
        full[:, state["present"]] = _function("predict", learner)(state, _standardised(state, features))
    return full
