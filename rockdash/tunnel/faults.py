"""Signs that a cycle's numbers may not describe the rock. They flag cycles and remove nothing."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rockdash.channels import SECOND, describe
from rockdash.language import listed, tr
from rockdash.samples import Floats, Integers

SHORT_STAGE = 60  # s
LONGEST_RAMP = 600  # s; a machine that has not got going by then is in trouble
_FROZEN_FOR = 120 * SECOND
_FROZEN_ROWS = 10
_DOUBT_FENCE = 3  # interquartile ranges above the median
_SPIKE_FENCE = 6  # interquartile ranges above the upper quartile
_SPIKE_RATIO = 1.5  # of the upper quartile, so that a very quiet signal has no spikes


def spiking_channels(rows: Mapping[str, Floats], cycle: slice) -> str:
    """The channels with a value far above the rest of the cycle, separated by commas."""
    moving = rows["rate"][cycle] > 0
    found = []
    for name in ("torque", "penetration", "thrust"):
        values = rows[name][cycle]
        values = np.sort(values[moving & (values >= 0)])
        if len(values) >= 8:
            low, high = values[len(values) // 4], values[3 * len(values) // 4]
            if values[-1] > max(high + _SPIKE_FENCE * (high - low), _SPIKE_RATIO * high):
                found.append(name)
    return ",".join(found)


def frozen_channels(rows: Mapping[str, Floats], clock: Integers, offsets: Integers) -> list[str]:
    """For each cycle, the load channels that hold one value for two minutes. A constant rpm is normal."""
    found: list[list[str]] = [[] for _ in offsets[1:]]
    for name in ("torque", "thrust"):
        values = rows[name]
        changes = np.ones(len(values) + 1, dtype=bool)
        changes[1:-1] = values[1:] != values[:-1]
        changes[offsets] = True
        edges = np.flatnonzero(changes)
        long = np.flatnonzero(np.diff(edges) >= _FROZEN_ROWS)
        stuck = edges[long[clock[edges[long + 1]] - clock[edges[long]] >= _FROZEN_FOR]]
        for cycle in np.unique(np.searchsorted(offsets, stuck, side="right") - 1):
            found[cycle].append(name)
    return [",".join(names) for names in found]


def unfinished(cycles: pd.DataFrame) -> pd.Series:
    """Cycles (in driving order) whose log breaks off too early for them to say anything of the rock."""
    if not (early := cycles["cut_off"] & (cycles["seconds"] < LONGEST_RAMP)).any():
        return early
    return early & ~(cycles["stable_seconds"] > cycles["stable_seconds"].expanding().median().shift() / 2)


def suspicions(cycles: pd.DataFrame) -> pd.Series:
    """Why each cycle deserves a look, in words; empty if it does not."""

    def named(channels: pd.Series, template: str) -> pd.Series:
        words = {
            text: template.format(channels=listed((describe(name).label.lower() for name in text.split(",")), "and"))
            + "; "
            for text in channels.dropna().unique()
            if text
        }
        return channels.map(words).astype("str").fillna("")

    seconds = cycles["stable_seconds"]
    lengths = {tr("the log ends in its ramp-up"): unfinished(cycles), tr("no stable stage"): seconds == 0}
    lengths[tr("too short")] = seconds < SHORT_STAGE
    length = pd.array([*(f"{text}; " for text in lengths), ""], "str")[
        np.select(list(lengths.values()), range(len(lengths)), -1)
    ]
    text = (
        length
        + named(cycles["spikes"], tr("spikes in {channels}"))
        + named(cycles["frozen"], tr("frozen {channels} sensor"))
    )
    return text.astype("str").str.removesuffix("; ")


def doubts(cycles: pd.DataFrame) -> pd.DataFrame:
    """How much each logged cycle's cut deserves a look (`doubt`; over 1 is doubtful), and `why`.

    Besides its flags, that is how far the scatter in its stable stage, or the time lost, lies above the drive's usual.
    """

    def above_usual(values: pd.Series) -> pd.Series:
        low, middle, high = values.quantile([0.25, 0.5, 0.75])
        return ((values - middle) / max(_DOUBT_FENCE * (high - low), 0.1)).fillna(0)

    uneven = above_usual(cycles["stable_scatter"])
    lost = above_usual(1 - cycles["stable_seconds"] / cycles["seconds"])
    flags = suspicions(cycles)
    why = np.select(
        [flags != "", uneven >= lost.clip(lower=1), lost >= 1], [flags, tr("uneven stage"), tr("much is cut")], ""
    )
    # Bad data and stalls come early. A false start is harmless, and ranks just above the limit.
    doubt = pd.Series(np.maximum(uneven, lost)).mask(
        flags != "", np.where(flags == tr("too short"), 1.01, np.maximum(uneven, 2.5))
    )
    settled = cycles["checked"] | cycles["excluded"].notna()
    return pd.DataFrame({"doubt": doubt.mask(settled, -np.inf), "why": np.where(cycles["checked"], tr("checked"), why)})
