"""Which features a model uses, and their values."""

from collections.abc import Sequence

import pandas as pd

from rockdash.errors import RockdashError
from rockdash.findings import Finding, finding
from rockdash.language import tr
from rockdash.samples import Samples, model_values
from rockdash.settings import Recipe

_ENOUGH = 10  # mapped cycles with vibration


def common_features(samples: Samples, wanted: Sequence[str], notes: list[Finding]) -> tuple[str, ...]:
    """The wanted features, less those that too many mapped samples lack. Says so in `notes`."""
    present = samples.features[samples.origin["class"].notna()].notna().sum()
    # A tunnel's sensors fail now and then. On a rig, a feature that one test lacks would drop that whole test.
    common = present.index[present >= present.max() * (1 if samples.is_rig else 0.5)]
    common = common.union([name for name in present.index if samples.is_optional(name) and present[name] >= _ENOUGH])
    expected = [name for name in samples.required(wanted) if present.get(name, 0) or not samples.is_rig]
    if lacking := [name for name in expected if name not in common]:
        notes.append(finding("features_rare", noun=samples.noun, features=lacking))
    return tuple(name for name in wanted if name in common)


def feature_values(samples: Samples, recipe: Recipe) -> pd.DataFrame:
    """The recipe's features as models take them."""
    if absent := [name for name in recipe.features if name not in samples.features]:
        raise RockdashError(
            tr(
                "The data has no {absent}. Choose features from: {columns}.",
                absent=", ".join(absent[:5]),
                columns=", ".join(samples.features.columns[:40]),
            )
        )
    values = model_values(samples.features[list(recipe.features)])
    if optional := list(filter(samples.is_optional, values)):
        # Without a recording, a cycle gets what has been usual so far, which says nothing of its class.
        values[optional] = values[optional].fillna(values[optional].expanding().median().bfill())
    return values
