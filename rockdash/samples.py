"""The table that models learn from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rockdash.classes import Scheme

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Samples:
    """One row per cycle, in driving order.

    `features` holds what a model may see. `origin` holds where each row came from and its `class`,
    so position and time cannot slip into a model. `mapped` is the face log in metres driven, as
    intervals (`start`, `end`, `class`) that rise and do not overlap.
    """

    features: pd.DataFrame
    origin: pd.DataFrame
    mapped: pd.DataFrame
    scheme: Scheme

    def __len__(self) -> int:
        return len(self.origin)

    @property
    def metres(self) -> Floats:
        """Metres driven since the first cycle; NaN without chainage."""
        return self.origin["metres"].to_numpy(float)

    def table(self) -> pd.DataFrame:
        """Origin and features side by side."""
        return pd.concat([self.origin, self.features], axis=1)

    def last_mapped(self, metres: Floats) -> pd.Series:
        """The mapped class at each place or, in a gap, the nearest one behind it."""
        interval = np.searchsorted(self.mapped["start"].to_numpy(), metres, side="right") - 1
        return self.mapped["class"].reindex(np.where(np.isnan(metres), -1, interval)).reset_index(drop=True)


def ranks(classes: pd.Series, scheme: Scheme) -> Integers:
    """Each class name's place in the scheme, and -1 where there is none."""
    return pd.Index(scheme.names, dtype="str").get_indexer(classes)
