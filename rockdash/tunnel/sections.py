"""Joining neighbouring cycles into sections of tunnel."""

import numpy as np
import pandas as pd

_REACH = 5.0  # m; a cycle speaks for the ground halfway to its neighbours, but no further than this


def footprints(chainage: pd.Series, reach: float = _REACH) -> pd.DataFrame:
    """The stretch (`from` < `to`, m) that each placed cycle stands for, in order of chainage."""
    place = chainage.dropna().sort_values(kind="stable")
    half = np.minimum(np.diff(place) / 2, max(reach, _REACH))
    usual = np.median(half) if len(half) else 0.5
    ends = {"from": place - np.append(usual, half)[: len(place)], "to": place + np.append(half, usual)[: len(place)]}
    return pd.DataFrame(ends)


def sections(chainage: pd.Series, classes: pd.Series, reach: float = _REACH) -> pd.DataFrame:
    """Runs of touching cycles with one class: `from`, `to`, `class` and the number of `cycles`."""
    ends = footprints(chainage, reach)
    named, (low, high) = classes.reindex(ends.index), ends.to_numpy().T
    codes = named.factorize()[0]
    firsts = np.flatnonzero((np.diff(codes, prepend=-2) != 0) | (low > np.roll(high, 1) + 1e-6))
    counts = np.diff(firsts, append=len(codes))
    joined = {"from": low[firsts], "to": high[firsts + counts - 1], "class": named.array[firsts], "cycles": counts}
    return pd.DataFrame(joined)[codes[firsts] >= 0].reset_index(drop=True)


def warning_sections(chainage: pd.Series, warned: pd.Series) -> pd.DataFrame:
    """Warned cycles joined across up to five metres of other ground: `from`, `to` and `cycles`."""
    cycles = footprints(chainage)
    cycles = cycles[warned[cycles.index]].assign(cycles=1)
    joined = cycles.groupby((cycles["from"] > cycles["to"].shift() + _REACH).cumsum())
    return joined.agg({"from": "first", "to": "last", "cycles": "sum"}).reset_index(drop=True)
