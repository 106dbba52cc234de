"""The models on offer. Listing them loads no model library."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rockdash.errors import RockdashError
from rockdash.settings import Recipe


@dataclass(frozen=True)
class Model:
    label: str
    family: str
    summary: str


MODELS = {
    "swspc": Model(
        "SW-SPC",
        "prototypes",
        "Groups similar cycles around prototypes, giving more weight to the channels that follow the class.",
    ),
    "swspc-unweighted": Model("Prototypes, unweighted", "prototypes", "SW-SPC with equal weights."),
    "centroid": Model("Nearest centroid", "prototypes", "The mean of each class, under SW-SPC's weights."),
    "centroid-unweighted": Model("Nearest centroid, unweighted", "prototypes", "The mean of each class."),
    "forest": Model("Random forest", "forest", "The small forest that the SW-SPC paper compares with."),
}


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise RockdashError(f'There is no model "{name}". Choose from: {", ".join(MODELS)}.')
    return MODELS[name]


def build(recipe: Recipe) -> Any:
    """An unfitted estimator."""
    if model_named(recipe.model).family == "forest":
        from rockdash.models.forest import Forest

        return Forest(grid_search=recipe.grid_search, random_state=recipe.seed)
    from rockdash.models.prototypes import SWSPC

    return SWSPC(
        weighted=not recipe.model.endswith("-unweighted"),
        prototypes="centroids" if recipe.model.startswith("centroid") else "kmeans",
        random_state=recipe.seed,
    )


def learned(estimator: Any) -> dict[str, NDArray[Any]]:
    """Everything that an estimator has learned."""
    return {name: np.asarray(value) for name, value in vars(estimator).items() if name.endswith("_")}


def restore(recipe: Recipe, state: dict[str, NDArray[Any]]) -> Any:
    """The fitted estimator that `learned` was taken from."""
    estimator = build(recipe)
    vars(estimator).update({name: value if value.ndim else value.item() for name, value in state.items()})
    return estimator
