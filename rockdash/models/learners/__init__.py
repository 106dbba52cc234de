"""The stack's ten learners behind one pair of functions.

Each module has `fit_<name>(features, classes, weights, seed, sizes)` and `predict_<name>(state, features, sizes)`,
for standardised features and classes 0…k−1. A state is plain arrays, so it is saved without pickle. Modules
are imported on first use, because their libraries take seconds to load.
"""

import hashlib
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rockdash.models.learners.libraries import library_versions, load
from rockdash.models.learners.sizes import Sizes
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


def part(arrays: State, prefix: str) -> State:
    """The arrays that `under` filed under a prefix."""
    return {name.removeprefix(f"{prefix}/"): array for name, array in arrays.items() if name.startswith(f"{prefix}/")}


def under(prefix: object, arrays: State) -> State:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def is_network(learner: str) -> bool:
    return LEARNERS[learner][1] == "networks"


@cache
def edition() -> str:
    """What a fit depends on besides its data and sizes: the learners' own code, and their libraries' versions."""
    sources = [file for folder in (files(__name__), files("rockdash.models")) for file in folder.iterdir()]
    code = b"".join(sorted(file.read_bytes() for file in sources if file.name.endswith(".py")))
    return hashlib.sha256(code + repr(library_versions()).encode()).hexdigest()


def _function(verb: str, learner: str) -> Any:
    load(learner)
    return getattr(import_module(f"{__name__}.{LEARNERS[learner][1]}"), f"{verb}_{learner}")


def _thinned(classes: Integers, most: int) -> Integers:
    """At most about `most` rows, taken from the common classes first."""
    if len(classes) <= most:
        return np.arange(len(classes))
    counts = np.bincount(classes)
    cap = int((np.minimum.outer(np.arange(1, most), counts).sum(axis=1) <= most).sum())
    members = [np.flatnonzero(classes == rank) for rank in range(len(counts))]
    return np.sort(
        np.concatenate([rows[np.linspace(0, len(rows) - 1, min(cap, len(rows))).astype(int)] for rows in members])
    )


def _standardised(state: State, features: Floats, sizes: Sizes) -> Floats:
    return np.clip((features - state["centre"]) / state["spread"], -sizes.clip, sizes.clip)


def fit(
    learner: str,
    features: Floats,
    classes: Integers,
    seed: int,
    sizes: Sizes,
    emphasis: Floats | None = None,
    **options: Any,
) -> State:
    """Fit a learner. Every class weighs the same in total, times its `emphasis`."""
    present, index = np.unique(classes, return_inverse=True)
    spread, varies = features.std(axis=0), ~is_constant(features)
    state: State = {"present": present, "centre": features.mean(axis=0), "spread": np.where(varies, spread, np.inf)}
    if len(present) == 1 or not varies.any():
        return state | {"nothing_to_learn": np.array(True)}
    rows = _thinned(index, sizes.most_rows)
    weights = ((1 if emphasis is None else emphasis[present]) / np.bincount(index[rows]))[index[rows]]
    return state | _function("fit", learner)(
        _standardised(state, features[rows], sizes), index[rows], weights / weights.mean(), seed, sizes, **options
    )


def predict(learner: str, state: State, features: Floats, classes: int, sizes: Sizes) -> Floats:
    """Probabilities of all `classes`, with 0 for those that the learner never saw."""
    full = np.zeros((len(features), classes))
    if "nothing_to_learn" in state:
        full[:, state["present"]] = 1 / len(state["present"])
    elif len(features):
        full[:, state["present"]] = _function("predict", learner)(state, _standardised(state, features, sizes), sizes)
    return full
