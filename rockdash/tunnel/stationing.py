"""How a site names places: chainage that may jump at equations, or ring numbers.

A *place* is chainage as it would be had it run on through every equation, so places never repeat.
"""

from dataclasses import dataclass, field
from itertools import product

import numpy as np
import pandas as pd

from rockdash.language import tr
from rockdash.samples import Floats

_SLACK = 3.0  # m by which a reading may overrun its equation


@dataclass(frozen=True)
class Stationing:
    direction: int = 1
    equations: list[tuple[float, float]] = field(default_factory=list)  # chainage back and ahead, in driving order
    rings: Floats = field(default_factory=lambda: np.zeros((2, 0)))  # ring numbers, and the places where they start
    in_rings: bool = False  # whether places are shown as rings
    prefix: str = ""  # before the kilometres, if chainage is shown as K12+345.6

    @property
    def has_rings(self) -> bool:
        return self.rings.shape[1] > 1

    @property
    def _offsets(self) -> Floats:
        """Place less chainage on each leg between equations."""
        return np.cumsum([0.0, *(back - ahead for back, ahead in self.equations)])

    @property
    def breaks(self) -> Floats:
        """The places of the equations."""
        return np.array([back for back, _ in self.equations]) + self._offsets[:-1]

    def _candidates(self, chainage: Floats) -> Floats:
        """The place of each chainage on each leg, and NaN on the legs that do not have it."""
        places, breaks = chainage[:, None] + self._offsets, self.direction * self.breaks
        driven = self.direction * places
        outside = np.maximum(np.maximum(np.append(-np.inf, breaks) - driven, driven - np.append(breaks, np.inf)), 0)
        return np.where(outside <= outside.min(axis=1, keepdims=True) + _SLACK, places, np.nan)

    def nearest(self, chainage: Floats, near: Floats) -> Floats:
        """The places of some chainages. Of two that share a chainage, the one nearer to `near`."""
        places = self._candidates(chainage)
        return places[
            np.arange(len(places)), np.nan_to_num(np.abs(places - near[:, None]), nan=np.inf).argmin(axis=1)
        ].round(6)

    def along(self, stretches: Floats, after: float | None = None) -> Floats:
        """The places of stretches (n, 2) that follow each other, and may follow the place `after`."""
        if not self.equations or not (known := ~np.isnan(stretches).any(axis=1)).any():
            return stretches
        against = np.sign(np.diff(stretches[known]) * self.direction).sum() < 0
        ends = [self._candidates(side) for side in stretches[known].T[:: -1 if against else 1]]
        tries = [_follow(ends[0], ends[1], start) for start in (after, None)]
        backwards, cost = _follow(ends[0][::-1], ends[1][::-1], None)  # some lists have the newest row on top
        tries.append((backwards[::-1], cost))
        places = stretches.copy()
        places[known] = min(tries, key=lambda tried: round(tried[1], 3))[0][:, :: -1 if against else 1]
        return places.round(6)

    def chainage(self, places: Floats, towards: Floats | None = None) -> Floats:
        """As the site writes it. A place on an equation counts to the side that `towards` lies on."""
        if not self.equations:
            return places
        nudged = places if towards is None else places + 1e-4 * np.sign(towards - places)
        leg = np.searchsorted(self.direction * self.breaks, self.direction * nudged, side="right")
        return (places - self._offsets[leg]).round(6)

    def of_ring(self, rings: Floats) -> Floats:
        """Where rings start. 7.5 is the middle of ring 7."""
        return _extended(rings, *self.rings)

    def ring_at(self, places: Floats) -> Floats:
        return _extended(self.direction * places, self.direction * self.rings[1], self.rings[0])

    def placed(self, intervals: pd.DataFrame, after: float | None = None) -> pd.DataFrame:
        """Intervals as a file or a user wrote them, with places for `from` and `to`."""
        ends, by_ring = intervals[["from", "to"]].to_numpy(float), by_ring_of(intervals)
        ends = np.where(
            by_ring[:, None], self.of_ring(ends), self.along(np.where(by_ring[:, None], np.nan, ends), after)
        )
        return intervals.assign(**{"from": ends[:, 0], "to": ends[:, 1]})

    def written(self, intervals: pd.DataFrame, rings: bool = False) -> pd.DataFrame:
        """Intervals of places in the site's chainage or, with `rings`, as their first and last ring."""
        start, end = intervals["from"].to_numpy(float), intervals["to"].to_numpy(float)
        if rings:
            first, last = np.sort([self.ring_at(start), self.ring_at(end)], axis=0).round(3)
            return intervals.assign(**{"from": first, "to": last - 1})
        return intervals.assign(**{"from": self.chainage(start, end), "to": self.chainage(end, start)})

    def places_of(self, chainage: float) -> tuple[float, float]:
        """The lowest and the highest place that a chainage names."""
        places = self._candidates(np.array([chainage]))
        return float(np.nanmin(places)), float(np.nanmax(places))

    def ticks(self, low: float, high: float) -> dict[float, str]:
        """Places with round numbers, and what the site calls them. Empty where places are just chainage."""
        if not (self.in_rings or self.equations or self.prefix):
            return {}
        ends = self.ring_at(np.array([low, high])) if self.in_rings else np.array([low, high])
        least = np.ptp(ends) / (7 if self.prefix else 9)
        step = max(min(size for size in 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10]) if size >= least), 1)

        def round_numbers(span: Floats) -> Floats:
            return np.arange(np.ceil(span.min() / step), span.max() / step) * step

        if self.in_rings:
            return dict(zip(self.of_ring(round_numbers(ends)), map("{:,.0f}".format, round_numbers(ends)), strict=True))
        ticks = {
            at: f"{self.text(a, 0)} = {self.text(b, 0)}" for at, (a, b) in zip(self.breaks, self.equations, strict=True)
        }
        for offset in self._offsets:
            for chainage in round_numbers(ends - offset):
                on_leg = abs(self.chainage(np.array([chainage + offset]))[0] - chainage) < 1e-3
                if on_leg and np.abs(self.breaks - chainage - offset).min(initial=np.inf) > 0.7 * step:
                    ticks[chainage + offset] = self.text(chainage, 0)
        return ticks

    @property
    def title(self) -> str:
        return tr("Ring") if self.in_rings else tr("Chainage") if self.prefix else tr("Chainage (m)")

    def label(self, place: float) -> str:
        """A place in words."""
        if self.in_rings:
            return tr("ring {number}", number=self.name(place))
        return tr("chainage {number}", number=self.name(place))

    def name(self, place: float) -> str:
        """A place's ring number, or its chainage as the site writes it."""
        if self.in_rings:
            return f"{np.floor(self.ring_at(np.array([place]))[0] + 1e-6):.0f}"
        return self.text(self.chainage(np.array([place]))[0]) + " m" * (not self.prefix)

    def text(self, chainage: float, digits: int = 1) -> str:
        """A chainage as the site writes it.

        >>> Stationing(prefix="K").text(56577.06), Stationing(prefix="DK").text(999.96), Stationing().text(1200)
        ('K56+577.1', 'DK1+000.0', '1,200.0')
        """
        if not self.prefix:
            return f"{chainage:,.{digits}f}"
        kilometres, metres = divmod(round(abs(chainage), digits), 1000)
        return (
            f"{self.prefix}{'-' * bool(chainage < 0)}{kilometres:.0f}+{metres:0{3 + digits + bool(digits)}.{digits}f}"
        )


def by_ring_of(intervals: pd.DataFrame) -> np.ndarray:
    return intervals.reindex(columns=["by_ring"])["by_ring"].eq(True).to_numpy()


def _extended(values: Floats, known: Floats, results: Floats) -> Floats:
    """Interpolation that runs on past both ends at the usual slope."""
    if len(known) < 2:
        return np.full(np.shape(values), np.nan)
    inside = np.clip(values, known[0], known[-1])
    return (np.interp(inside, known, results) + (values - inside) * np.median(np.diff(results) / np.diff(known))).round(
        6
    )


def _follow(starts: Floats, ends: Floats, after: float | None) -> tuple[Floats, float]:
    """For each stretch the legs that join it best to the one before, and how badly they all join."""
    chosen: list[tuple[float, float]] = []
    total = 0.0
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        pairs = [(a, b) for (i, a), (j, b) in product(enumerate(start), enumerate(end)) if i <= j and a == a and b == b]
        pairs = pairs or [(np.nanmin(start), np.nanmin(end))]
        # Half the length counts too, so that no stretch spans an equation idly.
        costs = [round((0 if after is None else abs(a - after)) + abs(b - a) / 2, 6) for a, b in pairs]
        total += min(costs) * bool(chosen)
        chosen.append(pairs[costs.index(min(costs))])
        after = chosen[-1][1]
    return np.array(chosen), total
