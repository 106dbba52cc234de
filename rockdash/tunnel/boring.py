"""The rows inside cycles, packed so that a new threshold can be tried on a whole drive at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd

from rockdash.channels import SECOND, channels_of
from rockdash.samples import Floats, Integers
from rockdash.tunnel.cycles import Piece
from rockdash.tunnel.faults import frozen_channels, spiking_channels
from rockdash.tunnel.strokes import stroke_measures

_CHAINAGE_SLACK = 5.0  # m that a reading may stray, beyond the length bored, before it counts as a jump
_STALE = 60 * SECOND
_FRESH_READINGS = 10
_BLOCK = 2**17  # rows
_SUMMED = 16  # rows


@dataclass(frozen=True)
class Boring:
    """Cycle i is rows `offsets[i]:offsets[i + 1]`, and row j lasts `clock[j + 1] - clock[j]` µs.

    `rows` holds the channels, `rate` (mm/min) and `advance` (m) in single precision. `cycles` holds
    what no threshold changes: `start` and `end` (µs), `seconds`, `bored` (m), `plateau` (mm/min),
    `chainage_start`, `chainage_end`, the channels with `spikes` or `frozen`, the stroke's measures,
    and whether the log is `cut_off` while the machine advances. `sums` may hold the `block_sums` of some `rows`.
    """

    rows: dict[str, Floats]
    clock: Integers
    offsets: Integers
    cycles: pd.DataFrame
    sums: dict[str, Floats] = field(default_factory=dict)

    def times(self, cycle: Integers, row: Integers) -> Integers:
        """The time (µs) at which rows of the given cycles begin."""
        start, end = self.cycles["start"].to_numpy()[cycle], self.cycles["end"].to_numpy()[cycle]
        first, last = self.clock[self.offsets[cycle]], self.clock[self.offsets[cycle + 1]]
        return start + ((self.clock[row] - first) * ((end - start) / (last - first))).astype(np.int64)

    def totals(self, names: Sequence[str], starts: Integers, stops: Integers) -> list[Floats]:
        """`span_sums` of some of the rows. With `sums`, only the rows at the ends of each span are looked at."""
        if not self.sums:
            return [span_sums(self.rows[name], starts, stops) for name in names]
        first, last = -(-starts // _SUMMED), stops // _SUMMED
        whole = last > first
        edges = np.where(whole, [starts, first * _SUMMED, last * _SUMMED, stops], [starts, stops, stops, stops])
        lows, highs = edges[::2].T.ravel(), edges[1::2].T.ravel()
        rows, owner = span_rows(lows, highs), np.repeat(np.arange(len(lows)) // 2, highs - lows)
        inner, found = np.column_stack([first, last])[whole].ravel(), []
        for name in names:
            found.append(np.bincount(owner, self.rows[name].take(rows), len(starts)).astype(float))
            found[-1][whole] += np.add.reduceat(self.sums[name], inner)[::2]
        return found

    def excerpt(self, cycle: int) -> "Boring":
        """A copy of one cycle."""
        first, stop = self.offsets[[cycle, cycle + 1]]
        rows = {name: values[first:stop].copy() for name, values in self.rows.items()}
        clock = self.clock[first : stop + 1] - self.clock[first]
        return Boring(rows, clock, np.array([0, stop - first]), self.cycles.iloc[cycle : cycle + 1])


def block_sums(values: Floats) -> Floats:
    """The sum of every sixteen rows, and a zero for the end."""
    return np.append(values[: len(values) // _SUMMED * _SUMMED].reshape(-1, _SUMMED).sum(axis=1, dtype=float), 0)


def span_sums(values: Floats, starts: Integers, stops: Integers) -> Floats:
    """Sums over rising spans that are not empty and do not overlap."""
    sums, edges = np.zeros(len(starts)), np.column_stack([starts, stops])
    # NumPy first copies all its input to double precision, so it is given a cache's worth at a time.
    for first, last in pairwise([*np.flatnonzero(np.diff(starts // _BLOCK, prepend=-1)), len(starts)]):
        block, inner = values[starts[first] : stops[last - 1]], edges[first:last].ravel()[:-1] - starts[first]
        sums[first:last] = np.add.reduceat(block, inner, dtype=np.float64)[::2]
    return sums


def span_rows(starts: Integers, stops: Integers) -> Integers:
    """Every row number in the spans."""
    lengths = stops - starts
    return np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths)


def pack(piece: Piece) -> Boring:
    """The cycles of a piece of log."""
    inside = span_rows(piece.starts, piece.stops)
    offsets = np.append(0, (piece.stops - piece.starts).cumsum())
    duration = piece.duration[inside]
    clock = np.append(0, duration.cumsum())
    rows: dict[str, Floats] = {
        name: piece.log[name].to_numpy()[inside].astype(np.float32) for name in channels_of(piece.log)
    }
    rows["rate"] = piece.rate[inside]
    rows["advance"] = (np.nan_to_num(rows["rate"]) * (duration / (60_000 * SECOND))).astype(np.float32)
    bored = span_sums(rows["advance"], offsets[:-1], offsets[1:])
    time, chainage = piece.log["time"].to_numpy(), piece.log["chainage"].to_numpy()[inside]
    spans = [slice(*ends) for ends in pairwise(offsets)]
    ends = np.reshape([_chainage_ends(chainage[span], rows["advance"][span], clock[span]) for span in spans], (-1, 2))
    rings = piece.log["ring"].to_numpy()[inside] if "ring" in piece.log else np.zeros(0)
    plateau = np.array([_plateau(rows["rate"][span]) for span in spans], dtype=float)
    last = piece.stops - 1
    following = time[np.minimum(piece.stops, len(time) - 1)]
    cycles = pd.DataFrame(
        {
            "start": time[piece.starts],
            "end": np.where(piece.gap[last] | (following == time[last]), time[last] + piece.duration[last], following),
            "seconds": np.diff(clock[offsets]) / SECOND,
            "cut_off": piece.gap[last],
            "bored": bored,
            "plateau": plateau,
            "chainage_start": ends[:, 0],
            "chainage_end": ends[:, 1],
            "ring": np.array([_middle(rings[span]) for span in spans], dtype=float),
            "spikes": pd.array([spiking_channels(rows, span) for span in spans], dtype="str"),
            "frozen": pd.array(frozen_channels(rows, clock, offsets), dtype="str"),
            **stroke_measures(rows, offsets, plateau),
        }
    )
    return Boring(rows, clock, offsets, cycles)


def _middle(values: Floats) -> float:
    known = np.sort(values[~np.isnan(values)])
    return known[len(known) // 2] if len(known) else np.nan


def _plateau(rate: Floats) -> float:
    """The upper quartile of the rate while advancing: above the ramps, and below any spike."""
    moving = np.sort(rate[rate > 0])
    return float(moving[3 * len(moving) // 4])


def _chainage_ends(chainage: Floats, advance: Floats, clock: Integers) -> tuple[float, float]:
    """Where a cycle starts and ends. Where the reading is off or frozen at an end, the length bored stands in."""
    rows = np.flatnonzero(~np.isnan(chainage))
    if not len(rows):
        return np.nan, np.nan
    middle = _middle(chainage)
    rows = rows[np.abs(chainage[rows] - middle) <= advance.sum() + _CHAINAGE_SLACK]
    start, end = chainage[rows[[0, -1]]]
    fresh = rows[1:][np.diff(chainage[rows]) != 0]
    if len(fresh) >= _FRESH_READINGS:
        first, last, direction = fresh[0], fresh[-1], np.sign(end - start)
        if rows[0] > 0 or clock[first] - clock[0] >= _STALE:
            start = chainage[first] - direction * advance[1 : first + 1].sum()
        if rows[-1] < len(chainage) - 1 or clock[-1] - clock[last] >= _STALE:
            end = chainage[last] + direction * advance[last + 1 :].sum()
    return start, end


def concatenate(parts: Sequence[Boring]) -> Boring:
    """Consecutive parts as one."""

    def running(counts: Iterable[Integers]) -> Integers:
        return np.append(0, np.concatenate([np.diff(part) for part in counts]).cumsum())

    return Boring(
        {name: np.concatenate([part.rows[name] for part in parts]) for name in parts[0].rows},
        running(part.clock for part in parts),
        running(part.offsets for part in parts),
        pd.concat([part.cycles for part in parts], ignore_index=True),
    )
