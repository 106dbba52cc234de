"""The models on offer. Listing them loads no model library."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rockdash.classes import Scheme
from rockdash.errors import RockdashError
from rockdash.models.combinations import views_of
from rockdash.models.learners import State, part, under
from rockdash.settings import Recipe


@dataclass(frozen=True)
class Model:
    label: str
    family: str
    summary: str


MODELS = {
    "guided": Model(
        "Guided",
        "guided",
        "Starts from the face log behind the cutterhead, and weighs how the machine's behaviour has changed since.",
    ),
    "swspc": Model(
        "SW-SPC",
        "prototypes",
        "Groups similar samples around prototypes, giving more weight to the channels that follow the class.",
    ),
    "stacking": Model("Stacking", "stack", "Several learners on each signal, under a meta-model that weighs them."),
    "swspc-unweighted": Model("Prototypes, unweighted", "prototypes", "SW-SPC with equal weights."),
    "centroid": Model("Nearest centroid", "prototypes", "The mean of each class, under SW-SPC's weights."),
    "centroid-unweighted": Model("Nearest centroid, unweighted", "prototypes", "The mean of each class."),
    "forest": Model("Random forest", "forest", "The small forest that the SW-SPC paper compares with."),
}
COMPARISONS = ("swspc", "swspc-unweighted", "centroid", "centroid-unweighted", "forest")


def model_named(name: str | None) -> Model:
    if name is None or name not in MODELS:
        raise RockdashError(f'There is no model "{name}". Choose from: {", ".join(MODELS)}.')
    return MODELS[name]


def build(recipe: Recipe, scheme: Scheme, rig: bool) -> Any:
    """An unfitted estimator."""
    family, name = model_named(recipe.model).family, str(recipe.model)
    if family == "guided":
        from rockdash.models.guided import Guided

        return Guided(len(scheme.names), scheme.best_first)
    if family == "stack":
        from rockdash.models.stacking import Stack

        weakest = None if rig else "last" if scheme.best_first else "first"  # missing it costs most in a tunnel
        return Stack(views_of(recipe.features, not rig), recipe.combination, recipe.meta, recipe.seed, weakest, rig)
    if family == "forest":
        from rockdash.models.forest import Forest

        return Forest(grid_search=recipe.grid_search, random_state=recipe.seed)
    from rockdash.models.prototypes import SWSPC

    prototypes = "centroids" if name.startswith("centroid") else "kmeans"
    return SWSPC(not name.endswith("-unweighted"), prototypes, random_state=recipe.seed)


def learned(estimator: Any) -> State:
    """Everything that an estimator has learned, as a flat set of arrays."""
    state: State = {}
    for name, value in vars(estimator).items():
        if name.endswith("_"):
            state |= under(name, value) if isinstance(value, dict) else {name: np.asarray(value)}
    return state


def restore(estimator: Any, state: State) -> Any:
    """Give an unfitted estimator what `learned` took from a fitted one."""
    for name in {key.partition("/")[0] for key in state}:
        value = state.get(name)
        setattr(estimator, name, part(state, name) if value is None else value if value.ndim else value.item())
    return estimator
