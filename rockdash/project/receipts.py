"""What an import has to say about a file, in sentences."""

import numpy as np
import pandas as pd

from rockdash.channels import FIVE_CHANNELS, SECOND, describe
from rockdash.project.manifest import Import
from rockdash.reading.layout import KIND_LABELS
from rockdash.tunnel.cycles import find_cycles
from rockdash.tunnel.faults import frozen_channels


def moment(time: int, clock: bool) -> str:
    """A time in µs, as a date and time or as seconds from zero."""
    return f"{pd.Timestamp(time, unit='us'):%Y-%m-%d %H:%M:%S}" if clock else f"{time / SECOND:,.0f} s"


def log_notes(table: pd.DataFrame, interval: int, clock: bool) -> list[str]:
    """Gaps and frozen sensors in one log."""
    piece = find_cycles(table.assign(interval=interval))
    time, notes = table["time"].to_numpy(), []
    if len(gaps := np.flatnonzero(piece.gap[:-1])):
        lengths = time[gaps + 1] - time[gaps]
        notes.append(
            f"{len(gaps):,} gap{'s' * (len(gaps) > 1)} in time; the longest lasts {lengths.max() / 60 / SECOND:,.0f} "
            f"min from {moment(time[gaps[lengths.argmax()]], clock)}."
        )
    if not len(piece.starts):
        return [*notes, "The machine does not advance in this file."]
    edges = np.column_stack([piece.starts, piece.stops]).ravel()
    rows = {name: table[name].to_numpy() for name in FIVE_CHANNELS}
    frozen = frozen_channels(rows, np.append(0, piece.duration.cumsum()), np.array([0, *edges, len(time)]))[1::2]
    if names := sorted({describe(name).label.lower() for text in frozen for name in text.split(",") if name}):
        count = sum(map(bool, frozen))
        notes.append(f"Frozen {' and '.join(names)} sensor in {count} cycle{'s' * (count > 1)}.")
    return notes


def overlap_note(table: pd.DataFrame, other: pd.DataFrame, other_name: str, holder: str) -> list[str]:
    """How two logs agree on the instants that both have."""
    shared, here, there = np.intersect1d(table["time"], other["time"], assume_unique=True, return_indices=True)
    if not len(shared):
        return []
    mine, theirs = (log[list(FIVE_CHANNELS)].to_numpy()[rows] for log, rows in ((table, here), (other, there)))
    note = f"{len(shared):,} rows overlap {other_name} and count once."
    if (conflicts := ~np.isclose(mine, theirs, rtol=1e-6, equal_nan=True).all(axis=1)).any():
        note += (
            f" {conflicts.sum():,} of them conflict, from {moment(shared[conflicts.argmax()], True)}; the values "
            f"of {holder} are used."
        )
    return [note]


def summary(entry: Import) -> str:
    """Kind, rows, time span and metres in one line."""
    parts = [KIND_LABELS[entry.kind].lower(), f"{entry.rows:,} rows"]
    if entry.start is not None and entry.end is not None:
        parts.append(f"{moment(entry.start, entry.clock)} to {moment(entry.end, entry.clock)}")
    if rate := entry.conditions.sample_rate:
        parts.append(f"{entry.rows / rate:,.1f} s at {rate:g} Hz, class {entry.conditions.rock_class or 'not given'}")
    if entry.chainage:
        first, last = entry.chainage
        parts.append(f"chainage {first:,.1f} to {last:,.1f} m ({abs(last - first):,.1f} m)")
    return ", ".join(parts)
