"""Signs of weak ground, and the alert that they add up to. They use no labels, and only the cycles behind."""

from bisect import insort
from collections import deque

import numpy as np
import pandas as pd

from rockdash.language import N_, Labels
from rockdash.samples import Floats
from rockdash.tunnel.faults import SHORT_STAGE

LEVEL_TITLES = Labels({"green": N_("Green"), "unknown": N_("Unknown"), "amber": N_("Amber"), "red": N_("Red")})
STRETCH = 15  # cycles
# Of the usual torque per penetration:
WEAK = 0.45
SOFT = 0.6
_BELOW = 0.8
SUDDEN = 0.65  # of that of the last twenty cycles, if it is also below the usual
LINGERING = 6  # weak cycles in the stretch
_JUST_BEHIND, _RECENT, _FIRST_CYCLES = 20, 100, 3  # cycles
_NEW_GROUND = 500  # weak cycles in a row, after which they are what is usual
_HIGH_THRUST = 0.8  # of the usual


def usual_before(values: Floats) -> Floats:
    """What has been usual before each value: between the median of all, and that of the last hundred.

    Values under half the usual are not counted, so that a long weak zone stays weak.
    """
    usual, left_out = np.full(len(values), np.nan), 0
    overall: list[float] = []
    recent: list[float] = []
    arrivals: deque[float] = deque()
    for row, value in enumerate(values.tolist()):
        if left_out >= min(_NEW_GROUND, 10 * len(overall) + 1):  # a short start may itself have been the odd part
            overall, recent, arrivals, left_out = [], [], deque(), 0
        if len(overall) >= _FIRST_CYCLES:
            middle = overall[len(overall) // 2]
            # A hard zone must not make the ordinary ground after it look weak either.
            usual[row] = (middle * min(recent[len(recent) // 2], 1.5 * middle)) ** 0.5
        if value < usual[row] / 2:
            left_out += 1
        elif value > 0:
            left_out = 0
            insort(overall, value)
            insort(recent, value)
            arrivals.append(value)
            if len(arrivals) > _RECENT:
                recent.remove(arrivals.popleft())
    return usual


def signs_of_weak_ground(cycles: pd.DataFrame) -> pd.DataFrame:
    """For cycles in driving order: the `resistance` and the `drop`, `weak_ground`, `readvance`, and the `alert`.

    Crushed rock takes little torque for its penetration. `resistance` is that as a share of the usual, and `drop` as a
    share of what it was just behind. A cycle that stalls without a high thrust counts as having none.
    """
    readvance = cycles["metres"] < (cycles["metres"] + cycles["bored"].fillna(0) / 2).cummax().shift() - 0.25
    readvance &= cycles["time"].notna()
    no_stage = cycles["stable_seconds"] == 0
    false_start = no_stage & (cycles["seconds"] < SHORT_STAGE)
    own = cycles[~(readvance | false_start | cycles["unfinished"])]
    index = (own["torque"] / own["penetration"]).where((own["penetration"] > 0) & (own["torque"] > 0))
    stuck = own["frozen"].fillna("").str.contains("torque") & (own["torque"].diff() == 0)
    index = index.mask(stuck & (own[["penetration", "thrust"]].diff() != 0).any(axis=1))
    resistance = index / usual_before(index.to_numpy())
    drop = index / index.dropna().rolling(_JUST_BEHIND, _FIRST_CYCLES).median().shift()
    pushing = own["stroke_thrust"] >= _HIGH_THRUST * usual_before(own["thrust"].to_numpy())
    resistance = resistance.mask(no_stage, pushing.astype(float))
    known = resistance.dropna()
    weak = known < WEAK
    red = known.rolling(3, 1).median() < WEAK
    amber = (
        (known < SOFT)
        | ((drop < SUDDEN) & (resistance < _BELOW))[known.index]
        | (weak.rolling(STRETCH, 1).sum() >= LINGERING)
    )
    alert = pd.Series(np.select([red, amber], ["red", "amber"], "green"), known.index, "str")
    signs = pd.DataFrame({"resistance": resistance, "drop": drop}).reindex(cycles.index)
    return signs.assign(
        weak_ground=signs["resistance"] < WEAK,
        readvance=readvance,
        alert=alert.reindex(own.index).fillna("unknown").reindex(cycles.index).ffill().fillna("unknown"),
    )
