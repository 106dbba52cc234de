"""What is known at each cycle: the face log behind a cut, and how the machine has behaved up to the cycle.

Every figure looks backwards only, so the evidence for a whole drive is worked out once and leaks nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rockdash.channels import MACHINE_CHANNELS, STROKE_MEASURES
from rockdash.classes import sub_grade
from rockdash.language import N_
from rockdash.samples import Floats, Integers, Samples, model_values, severity

# Weak rock makes the operator slow the head, takes low loads for its penetration, and is bored in short strokes.
_WEAKNESS = {"rpm": -1, "torque": -1, "thrust": -1, "fpi": -1, "tpi": -1, "stroke_length": -1, "cycles_per_metre": 1}
_RANKS = 4  # the worst classes have a term each; all better ones share one
FACE_LOG_TERMS = _RANKS + 5
OWN_CLASS, BEHIND, TREND, LEVEL, FACE_LOG = TOPICS = (
    N_("The machine against the last mapped class"),
    N_("The machine against the ground behind"),
    N_("The machine's trend"),
    N_("The level of the loads"),
    N_("The face log"),
)


@dataclass(frozen=True)
class Reaches:
    """Half-lives (m) over which things are averaged."""

    recent: float = 3.0  # about two strokes
    trend: float = 10.0
    behind: float = 100.0
    mapping: float = 500.0
    class_cycles: float = 28.0  # in cycles of that class


def behaviour(samples: Samples, features: Sequence[str], rows: Integers) -> pd.DataFrame:
    """Features and stroke measures in standard deviations of the drive so far. What is unknown is average."""
    table = model_values(samples.features.iloc[rows].reindex(columns=list(features))).reset_index(drop=True)
    for index, load in (("fpi", "thrust"), ("tpi", "torque")):
        if {load, "penetration"} <= set(features):
            table[index] = table[load] / table["penetration"]
    table[list(STROKE_MEASURES)] = samples.origin.iloc[rows].reindex(columns=STROKE_MEASURES).to_numpy(float)
    reached = _reached(samples.metres[rows])
    table["cycles_per_metre"] = np.arange(len(rows)) - np.searchsorted(reached, reached - 10) + 1.0
    sizes = table.columns.intersection([*MACHINE_CHANNELS, *_WEAKNESS, *STROKE_MEASURES[:5]])
    table[sizes] = np.log(table[sizes].where(table[sizes] > 0))
    so_far = table.where(np.isfinite(table)).expanding()
    return ((table - so_far.mean()) / so_far.std().clip(lower=0.05)).clip(-4, 4).fillna(0)


def _reached(metres: Floats) -> Floats:
    return np.fmax.accumulate(np.nan_to_num(metres))


class Evidence:
    """The evidence on those samples that have all `features`, which are its `rows`."""

    def __init__(self, samples: Samples, features: Sequence[str], reaches: Reaches) -> None:
        self.rows = np.flatnonzero(samples.features[samples.required(features)].notna().all(axis=1))
        self.classes, self.reached = len(samples.scheme.names), _reached(samples.metres)[self.rows]
        table, origin = behaviour(samples, features, self.rows), samples.origin.iloc[self.rows]
        self.metres = np.where(np.isnan(metres := samples.metres[self.rows]), self.reached, metres)
        self.weakness = np.array([_WEAKNESS.get(name, 0) for name in table], dtype=float)
        times = pd.to_datetime(self.reached, unit="s")  # pandas decays over time only, so a metre poses as a second
        self.recent, self.trend, self.behind = (
            table.ewm(halflife=pd.Timedelta(seconds=reach), times=times).mean().to_numpy()
            for reach in (reaches.recent, reaches.trend, reaches.behind)
        )
        self.truth = np.where(
            origin["excluded"].isna() & origin["metres"].notna(), severity(origin["class"], samples.scheme), -1
        )
        self.typical = np.zeros_like(self.recent)  # of a cycle's own class, up to that cycle
        for rank in np.unique(self.truth):
            own = self.truth == rank
            self.typical[own] = table[own].ewm(halflife=reaches.class_cycles).mean()
        self.log = _FaceLog(samples, reaches.mapping)
        self.term_count = 4 * table.shape[1] + 2 + FACE_LOG_TERMS

    def at_lag(self, lag: Floats | float) -> tuple[Floats, Floats]:
        """The terms of each row with the face log cut `lag` metres behind it, and three columns of context.

        Those are the last mapped class and the best so far, counted from the best rock or -1, and the distance (m).
        """
        last, best, reach, history = self.log.at(self.metres - lag)
        known = np.minimum(np.searchsorted(self.reached, reach, side="right"), np.arange(len(last)))
        behind = own = self.behind[np.maximum(known - 1, 0)]
        for rank in np.intersect1d(last[last >= 0], self.truth):
            members = np.flatnonzero(self.truth == rank)
            latest = np.searchsorted(members, known) - 1
            own = np.where(((last == rank) & (latest >= 0))[:, None], self.typical[members[latest]], own)
        distance = np.where(last >= 0, self.metres - reach, 1e4)
        changes = [self.recent - own, self.recent - behind]
        # The penalty holds each term back by its size. The two that say "weaker than there" are let run freely.
        terms = [
            *(np.column_stack([change, change @ self.weakness]) for change in changes),
            self.recent - self.trend,
            self.recent,
            2 * np.eye(_RANKS)[np.minimum(self.classes - 1 - last, _RANKS - 1)],
            2 * np.log((np.minimum(distance, 300) + 5) / 25),
            history,
        ]
        return np.column_stack(terms), np.column_stack([last, best, distance])


def topics(terms: int) -> np.ndarray:
    """What each of so many terms is about."""
    width = (terms - FACE_LOG_TERMS - 2) // 4
    return np.repeat(TOPICS, [width + 1, width + 1, width, width, FACE_LOG_TERMS])


def starting_point(terms: int) -> Floats:
    """The log odds of worse ground for each term before any learning: weaker behaviour, and distance, point to it."""
    start, about = np.zeros(terms), topics(terms)
    start[[np.flatnonzero(about == topic)[-1] for topic in (OWN_CLASS, BEHIND)]] = 0.1
    start[_RANKS - FACE_LOG_TERMS] = 0.3
    return start


class _FaceLog:
    def __init__(self, samples: Samples, half_life: float) -> None:
        mapped, self.half_life = samples.mapped, half_life
        first = mapped["start"].iloc[0] if len(mapped) else 0
        # An interval of "nothing mapped yet" comes first.
        self.starts, self.ends = (np.append(first, mapped[side]) for side in ("start", "end"))
        self.ranks = np.append(-1, severity(mapped["class"], samples.scheme))
        texts, distinct = mapped["logged_class"].factorize()
        self.grades = np.append(0, np.array([sub_grade(text) for text in distinct])[texts])
        self.best = np.append(-1, np.minimum.accumulate(self.ranks[1:]))
        self.began = np.maximum.accumulate(np.where(np.diff(self.ranks, prepend=-2), np.arange(len(self.ranks)), 0))
        self.badness, sums = self.ranks + self.grades / 3, [np.zeros(2)]
        for badness, fade in zip(self.badness, 0.5 ** (np.diff(self.starts) / half_life), strict=False):
            sums.append(fade * sums[-1] + (1 - fade) * np.array([badness, 1]))
        self.sums = np.array(sums)  # of the badness and of its weight, where each interval starts

    def at(self, cut: Floats) -> tuple[Integers, Integers, Floats, Floats]:
        """At each cut: the last and the best class, how far the mapping reaches, and four terms of its history."""
        at = np.searchsorted(self.starts[1:], cut, side="right")
        last, reach, began = self.ranks[at], np.minimum(cut, self.ends[at]), self.began[at]
        fade = 0.5 ** (np.maximum(reach - self.starts[at], 0) / self.half_life) - 1e-9
        prevailing = (fade * self.sums[at, 0] + (1 - fade) * self.badness[at]) / (fade * self.sums[at, 1] + 1 - fade)
        history = [
            2 * self.grades[at],
            np.log((np.maximum(reach - self.starts[began], 0) + 10) / 60),
            np.sign(self.ranks[began - 1] - last) * (began > 1),
            2 * (prevailing - last),
        ]
        return last, self.best[at], reach, np.column_stack(history)
