"""Finding boring cycles in a log. Nothing here depends on the stable-stage thresholds.

A log is a table with strictly rising `time` (µs), the sampling `interval` (µs) of each row's file,
`chainage` (m) and the channels. `pace`, where present, is real time per unit of `time`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rockdash.channels import SECOND
from rockdash.samples import Flags, Floats, Integers

LONGEST_PAUSE = 100 * SECOND
SHORTEST_GAP = 60 * SECOND
GAP_INTERVALS = 5
_SHORTEST_STROKE, _LONGEST_STROKE = 500_000, 4_000_000  # µm


def penetration_rate(log: pd.DataFrame) -> Floats:
    """Penetration × rpm in mm/min."""
    # Rounded so that 1.6 × 6.25 is 10, and not a hair above it.
    return (log["penetration"].to_numpy() * log["rpm"].to_numpy()).round(5).astype(np.float32)


def row_durations(log: pd.DataFrame) -> tuple[Integers, Flags]:
    """How long each row lasts (µs), and whether a gap in the log, or its end, follows it."""
    interval = log["interval"].to_numpy()
    step = np.append(np.diff(log["time"].to_numpy()), 0)
    if "pace" in log:
        step = np.round(step * log["pace"].fillna(1).to_numpy()).astype(np.int64)
    gap = step > np.maximum(SHORTEST_GAP, GAP_INTERVALS * interval)
    gap[-1] = True
    return np.where(gap, interval, step), gap


def runs_of(mask: Flags, gap: Flags) -> tuple[Integers, Integers]:
    """First row and the row after the last of each run of true values that no gap interrupts."""
    continues = mask[1:] & mask[:-1] & ~gap[:-1]
    return (
        np.flatnonzero(mask & ~np.append(False, continues)),
        np.flatnonzero(mask & ~np.append(continues, False)) + 1,
    )


@dataclass(frozen=True)
class Piece:
    """A stretch of log that holds whole cycles only; they are the rows `starts[i]:stops[i]`."""

    log: pd.DataFrame
    rate: Floats
    duration: Integers
    gap: Flags
    starts: Integers
    stops: Integers

    def head(self, rows: int) -> "Piece":
        whole = self.stops <= rows
        return Piece(
            self.log.iloc[:rows],
            self.rate[:rows],
            self.duration[:rows],
            self.gap[:rows],
            self.starts[whole],
            self.stops[whole],
        )


def find_cycles(log: pd.DataFrame) -> Piece:
    """Stretches of advance, joined across pauses shorter than 100 s but never across a gap, and cut into strokes."""
    rate = penetration_rate(log)
    duration, gap = row_durations(log)
    starts, stops = runs_of(rate > 0, gap)
    clock, gaps = np.append(0, duration.cumsum()), np.flatnonzero(gap)
    paused = clock[starts[1:]] - clock[stops[:-1]] >= LONGEST_PAUSE
    broken = np.searchsorted(gaps, starts[1:]) > np.searchsorted(gaps, stops[:-1] - 1)
    opens, closes = np.ones((2, len(starts)), dtype=bool)
    opens[1:] = closes[:-1] = paused | broken
    return _in_strokes(Piece(log, rate, duration, gap, starts[opens], stops[closes]))


def _in_strokes(piece: Piece) -> Piece:
    """Continuous boring is cut where the ring changes, or else 2 m at a time while more than 4 m are left."""
    # In whole micrometres, so that the cuts are the same wherever a file begins.
    bored = np.append(0, (np.nan_to_num(piece.rate).clip(0) * piece.duration / 60_000).astype(np.int64).cumsum())
    ring = piece.log["ring"].ffill().to_numpy() if "ring" in piece.log else np.zeros(1)
    changes, cuts = 1 + np.flatnonzero(np.abs(np.diff(ring)) > 0), []
    for start, stop in zip(piece.starts.tolist(), piece.stops.tolist(), strict=True):
        at = start
        while True:
            inner = changes[np.searchsorted(changes, at) : np.searchsorted(changes, stop)]
            inner = inner[np.minimum(bored[inner] - bored[at], bored[stop] - bored[inner]) >= _SHORTEST_STROKE]
            if len(inner) and bored[inner[0]] - bored[at] <= _LONGEST_STROKE:
                at = int(inner[0])
            elif bored[stop] - bored[at] > _LONGEST_STROKE:
                at = int(np.searchsorted(bored, bored[at] + _LONGEST_STROKE // 2))
            else:
                break
            # A stroke starts on a row that advances.
            if (at := int(np.searchsorted(bored, bored[at], side="right")) - 1) >= stop:
                break
            cuts.append(at)
    edges = np.array(cuts, dtype=piece.starts.dtype)
    return replace(piece, starts=np.union1d(piece.starts, edges), stops=np.union1d(piece.stops, edges))


def join_logs(logs: list[pd.DataFrame]) -> pd.DataFrame:
    """One log with each instant once. Where logs overlap, the earlier in the list holds."""
    joined = pd.concat(logs, ignore_index=True)
    if (np.diff(joined["time"].to_numpy()) > 0).all():
        return joined
    return joined.sort_values("time", kind="stable").drop_duplicates("time", ignore_index=True)


def _settled(log: pd.DataFrame, until: int) -> Piece | None:
    """The start of a log that no rows from a time (µs) on can change."""
    if (known := int(np.searchsorted(log["time"].to_numpy(), until))) < 2:
        return None
    piece, cut = find_cycles(log.iloc[:known]), known - 1  # the last row's duration depends on what follows
    if len(piece.stops) and piece.duration[piece.stops[-1] : cut].sum() < LONGEST_PAUSE:
        cut = piece.starts[-1]
    return piece.head(cut) if cut else None


def pieces_of(logs: Iterable[pd.DataFrame], until: int | None = None) -> Iterator[Piece]:
    """Cut logs, given in order of their first row, so that no cycle is split.

    Only an unfinished cycle is carried from one file to the next, so memory does not grow with the drive.
    If another log is to follow from the time `until` (µs), the rows that it could change are left out.
    """
    pending = None
    for log in logs:
        if pending is not None and (piece := _settled(pending, log["time"].iloc[0])):
            yield piece
            pending = pending.iloc[len(piece.log) :]
        pending = log if pending is None else join_logs([pending, log])
    if pending is not None and (piece := find_cycles(pending) if until is None else _settled(pending, until)):
        yield piece
