"""Which features a model uses, and the table of numbers that it is given."""

import numpy as np
import pandas as pd

from rockdash.channels import FIVE_CHANNELS, SIGNALS, describe
from rockdash.classes import Scheme
from rockdash.errors import RockdashError
from rockdash.models.catalog import model_named
from rockdash.models.evidence import guided_inputs
from rockdash.samples import Floats, Samples, model_values
from rockdash.settings import Recipe


def default_features(samples: Samples, recipe: Recipe, notes: list[str]) -> tuple[str, ...]:
    """The model's usual features, less those that too many mapped samples lack. Says so in `notes`."""
    present = samples.features[samples.origin["class"].notna()].notna().sum()
    # A tunnel's sensors fail now and then. On a rig, a feature that one test lacks would drop that whole test.
    common = list(present.index[present >= present.max() * (1 if samples.is_rig else 0.5)])
    family = model_named(recipe.model).family
    if not samples.is_rig:
        wanted = [name for name in FIVE_CHANNELS if name != "power" or family != "guided"]  # it follows from the rest
    else:
        by_signal = {s: ["rms"] if s.startswith("vibration") else ["mean", "peak"] for s in SIGNALS}
        wanted = [f"{signal}_{name}" for signal, names in by_signal.items() for name in names]
        wanted = [name for name in wanted if present.get(name, 0)]
    if lacking := [describe(name).label.lower() for name in wanted if name not in common]:
        notes.append(f"Many mapped {samples.noun} have no {' or '.join(lacking)}, so the model does without.")
    if family != "stack":
        return tuple(name for name in wanted if name in common)
    return tuple(name for name in common if f"{name}_mean" not in common)


def feature_values(samples: Samples, recipe: Recipe) -> pd.DataFrame:
    """The recipe's features as models take them."""
    if absent := [name for name in recipe.features if name not in samples.features]:
        raise RockdashError(
            f"The data has no {', '.join(absent[:5])}. Choose features from: "
            f"{', '.join(samples.features.columns[:40])}."
        )
    return model_values(samples.features[list(recipe.features)])


def model_inputs(samples: Samples, recipe: Recipe, scheme: Scheme, lag: Floats | None = None) -> Floats:
    """What the recipe's model sees of each sample. Rows with NaN cannot be predicted."""
    values = feature_values(samples, recipe)
    if model_named(recipe.model).family == "guided":
        return guided_inputs(
            samples, recipe.features, scheme, np.full(len(samples), recipe.lag) if lag is None else lag
        )
    return values.to_numpy()
