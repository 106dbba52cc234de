"""Stable stages, and the statistics of each cycle over them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from rockdash.channels import SECOND, channels_of
from rockdash.descriptors import nine_statistics
from rockdash.samples import Floats, Integers
from rockdash.settings import StageRule
from rockdash.tunnel.boring import Boring, pack, span_rows
from rockdash.tunnel.cycles import Piece

_SAMPLED = 48  # rows of a cycle


@dataclass(frozen=True)
class Stages:
    """Stable stage i is rows `starts[i]:stops[i]`, in cycle `cycle[i]`."""

    starts: Integers
    stops: Integers
    cycle: Integers


class Cutting(StageRule):
    """A rule, and stages (µs) that were set by hand. Each replaces those of the cycle that its middle is in."""

    by_hand: tuple[tuple[int, int], ...] = ()


def cycle_thresholds(cycles: pd.DataFrame, rule: StageRule) -> Floats:
    """The threshold of each cycle in mm/min."""
    plateau = cycles["plateau"].to_numpy()
    limits = plateau * rule.plateau_share if rule.rule == "plateau" else np.full(len(plateau), rule.threshold)
    return limits.astype(np.float32)


def find_stages(boring: Boring, rule: StageRule) -> Stages:
    """Stable stages under the hold rule.

    A stage starts with a run above the threshold that lasts at least `hold`. It ends before a run at
    or below the threshold that lasts as long or reaches the cycle's end.
    """
    limit: Floats | np.float32 = np.float32(rule.threshold)
    if rule.rule == "plateau":
        limit = np.repeat(cycle_thresholds(boring.cycles, rule), np.diff(boring.offsets))
    above = boring.rows["rate"] > limit
    changes = np.empty(len(above) + 1, dtype=bool)
    np.not_equal(above[1:], above[:-1], out=changes[1:-1])
    changes[boring.offsets] = True
    edges = np.flatnonzero(changes)

    # From here on an element is a run of rows, of which there are far fewer.
    boundary = np.zeros(len(edges), dtype=bool)
    boundary[np.searchsorted(edges, boring.offsets)] = True
    first, last = boundary[:-1], boundary[1:]
    high = above[edges[:-1]]
    long = np.diff(boring.clock[edges]) >= round(rule.hold * SECOND)
    decides = long | first | (last & ~high)
    stable = (high & long)[np.maximum.accumulate(np.where(decides, np.arange(len(decides)), 0))]
    starts = edges[:-1][stable & (first | ~np.roll(stable, 1))]
    stops = edges[1:][stable & (last | ~np.roll(stable, -1))]
    for start, stop, cycle in _hand_rows(boring, rule.by_hand if isinstance(rule, Cutting) else ()):
        first_own, after_own = np.searchsorted(starts, boring.offsets[[cycle, cycle + 1]])
        starts, stops = (np.r_[old[:first_own], new, old[after_own:]] for old, new in ((starts, start), (stops, stop)))
    return Stages(starts, stops, np.searchsorted(boring.offsets, starts, side="right") - 1)


def _hand_rows(boring: Boring, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int, int]]:
    """The first row, the row after the last, and the cycle of each span that lies in one."""
    starts, ends = boring.cycles["start"].to_numpy(), boring.cycles["end"].to_numpy()
    for start, end in spans:
        cycle = int(np.searchsorted(starts, middle := (start + end) // 2, side="right")) - 1
        if cycle >= 0 and middle < ends[cycle]:
            rows = np.arange(*boring.offsets[[cycle, cycle + 1]])
            first, stop = rows[0] + np.searchsorted(boring.times(np.array(cycle), rows), [start, end])
            if stop > first:
                yield first, stop, cycle


def scatter(boring: Boring, stages: Stages) -> Floats:
    """Each cycle's coefficient of variation of the rate over its stable rows, from an even sample of its rows."""
    rows = boring.offsets[:-1, None] + np.arange(_SAMPLED) * np.diff(boring.offsets)[:, None] // _SAMPLED
    stable = rows < np.append(stages.stops, 0)[np.searchsorted(stages.starts, rows, side="right") - 1]
    rate = np.where(stable, np.nan_to_num(boring.rows["rate"][rows]), 0).astype(float)
    with np.errstate(invalid="ignore"):
        return np.sqrt(np.maximum(stable.sum(axis=1) * np.square(rate).sum(axis=1) / rate.sum(axis=1) ** 2 - 1, 0))


def _per_cycle(boring: Boring, stages: Stages, per_stage: Floats | Integers) -> Floats:
    return np.bincount(stages.cycle, per_stage, minlength=len(boring.cycles)).astype(float)


def kept(boring: Boring, stages: Stages) -> dict[str, Floats]:
    """Each cycle's `stable_seconds` and `stable_metres`."""
    duration = boring.clock[stages.stops] - boring.clock[stages.starts]
    (metres,) = boring.totals(["advance"], stages.starts, stages.stops)
    return {
        "stable_seconds": _per_cycle(boring, stages, duration) / SECOND,
        "stable_metres": _per_cycle(boring, stages, metres),
    }


def stable_means(boring: Boring, stages: Stages) -> dict[str, Floats]:
    """Each cycle's mean of each channel over its stable rows, leaving out missing values."""

    def mean(values: Floats, sums: Floats) -> Floats:
        count = stages.stops - stages.starts
        if (holed := np.isnan(sums)).any():
            again = values[span_rows(stages.starts[holed], stages.stops[holed])]
            starts, missing = count[holed].cumsum() - count[holed], np.isnan(again)
            again[missing] = 0
            sums[holed] = np.add.reduceat(again, starts, dtype=np.float64)
            count[holed] -= np.add.reduceat(missing, starts)
        with np.errstate(invalid="ignore"):
            return _per_cycle(boring, stages, sums) / _per_cycle(boring, stages, count)

    names = channels_of(boring.rows)
    totals = boring.totals(names, stages.starts, stages.stops)
    return {name: mean(boring.rows[name], sums) for name, sums in zip(names, totals, strict=True)}


def _load_statistics(boring: Boring, stages: Stages) -> list[pd.DataFrame]:
    spans = [slice(start, stop) for start, stop in zip(stages.starts.tolist(), stages.stops.tolist(), strict=True)]
    cycles = [spans[first:last] for first, last in pairwise(np.searchsorted(stages.cycle, range(len(boring.offsets))))]

    def stable(values: Floats) -> Iterable[Floats]:
        return (np.concatenate([values[:0], *(values[span] for span in own)]) for own in cycles)

    return [nine_statistics(name, stable(boring.rows[name])) for name in ("thrust", "torque")]


def measure(boring: Boring, rule: StageRule) -> pd.DataFrame:
    """One row per cycle: where and when it was, what was kept of it, and its statistics over the stable rows."""
    stages = find_stages(boring, rule)
    measures = pd.DataFrame(kept(boring, stages) | stable_means(boring, stages)), *_load_statistics(boring, stages)
    times = np.column_stack(
        [boring.times(stages.cycle, stages.starts), boring.times(stages.cycle, stages.stops)]
    ).ravel()
    ends = 2 * np.searchsorted(stages.cycle, range(len(boring.offsets)))
    spans = pd.Series([times[first:last] for first, last in pairwise(ends)], dtype=object)  # start, end, start, …
    return pd.concat([boring.cycles, *measures], axis=1).assign(
        stable_scatter=scatter(boring, stages), stable_spans=spans
    )


def measure_cycles(pieces: Iterable[Piece], rule: StageRule) -> pd.DataFrame:
    """`measure` for a log of any length, one piece at a time."""
    return pd.concat([measure(pack(piece), rule) for piece in pieces], ignore_index=True)
