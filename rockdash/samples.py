"""The table that models learn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rockdash.channels import channels_of, describe, signal_of
from rockdash.classes import Scheme
from rockdash.findings import Finding
from rockdash.language import N_

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
IDENTITY = ["source", "first", "last"]  # the columns that tell a sample from all others, in any later state


@dataclass(frozen=True, eq=False)
class Samples:
    """One row per tunnel cycle, in driving order, or per rig window.

    `features` holds what a model may see. `origin` holds where each row came from and its `class`,
    so position and time cannot slip into a model, and the measures of its stroke.
    `mapped` is the face log in metres driven, as
    intervals (`start`, `end`, `class`) that rise and do not overlap.
    """

    features: pd.DataFrame
    origin: pd.DataFrame
    mapped: pd.DataFrame
    scheme: Scheme
    notes: tuple[Finding, ...] = ()
    problems: tuple[Finding, ...] = ()  # of files that gave no samples

    @property
    def is_rig(self) -> bool:
        return "recording" in self.origin

    @property
    def noun(self) -> str:
        return N_("windows") if self.is_rig else N_("cycles")

    @property
    def place(self) -> list[str]:
        """The columns of `origin` that tell a user where a sample lies."""
        return ["recording", "start_seconds"] if self.is_rig else ["cycle", "chainage"]

    @property
    def groups(self) -> Integers | None:
        """On a rig, a number for each sample's recording."""
        return self.origin["source"].factorize()[0] if self.is_rig else None

    def __len__(self) -> int:
        return len(self.origin)

    @property
    def metres(self) -> Floats:
        """Metres driven since the first cycle; NaN without chainage."""
        return self.origin["metres"].to_numpy(float)

    @cached_property
    def direction(self) -> int:
        """+1 if chainage increases along the drive, and -1 if it decreases."""
        placed = self.origin.dropna(subset="metres")
        places = placed.get("place", placed.get("chainage"))
        return -1 if len(placed) and placed["metres"] @ (places - places.iloc[0]) < 0 else 1

    @property
    def channels(self) -> list[str]:
        return channels_of(self.features)

    def is_optional(self, feature: str) -> bool:
        """Whether a sample is classified without it: a tunnel's vibration is recorded only here and there."""
        return not self.is_rig and signal_of(feature).startswith("vibration")

    def required(self, features: Iterable[str]) -> list[str]:
        """Those of some features that are not optional."""
        return [name for name in features if not self.is_optional(name)]

    def unrecorded(self, features: Sequence[str]) -> Flags:
        """The samples that lack all of the optional ones among some features."""
        return self.features[list(filter(self.is_optional, features))].isna().all(axis=1).to_numpy()

    def feature_called(self, text: str) -> str:
        """A feature's name, given that name or its label."""
        labelled = {describe(name).label.casefold(): name for name in self.features}
        return text if text in self.features else labelled.get(text.casefold(), text)

    def table(self) -> pd.DataFrame:
        """Origin and features side by side."""
        return pd.concat([self.origin, self.features], axis=1)

    def last_mapped(self, metres: Floats) -> pd.Series:
        """The mapped class at each place or, in a gap, the nearest one behind it."""
        interval = np.searchsorted(self.mapped["start"].to_numpy(), metres, side="right") - 1
        return self.mapped["class"].reindex(np.where(np.isnan(metres), -1, interval)).reset_index(drop=True)


def model_values(features: pd.DataFrame) -> pd.DataFrame:
    """Features as models take them: SLAF energies span orders of magnitude, so they go in as decibels."""
    values = features.to_numpy(float, copy=True)
    energies = features.columns.str.contains("_slaf_")
    values[:, energies] = decibels(values[:, energies])
    return pd.DataFrame(values, features.index, features.columns)


def is_constant(features: Floats) -> Flags:
    """Columns that vary by no more than rounding does."""
    return np.ptp(features, axis=0) <= 1e-9 * np.abs(features).max(axis=0)


def decibels(power: Floats) -> Floats:
    return 10 * np.log10(np.maximum(power, 1e-20))


def ranks(classes: pd.Series, scheme: Scheme) -> Integers:
    """Each class name's place in the scheme, and -1 where there is none."""
    codes, distinct = pd.factorize(classes)
    return np.array([*(scheme.names.index(name) if name in scheme.names else -1 for name in distinct), -1])[codes]


def severity(classes: pd.Series, scheme: Scheme) -> Integers:
    """As `ranks`, but always counted from the best rock."""
    return ranks(classes, Scheme(scheme.worsening))
