"""A project's raw logs on one time axis."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from rockdash.channels import SECOND
from rockdash.reading.files.sources import natural_order
from rockdash.reading.repairs.clocks import HOUR, squeezed
from rockdash.settings import StageRule
from rockdash.storage.manifest import Import, Manifest
from rockdash.storage.store import Store
from rockdash.tunnel.cycles import GAP_INTERVALS, Piece, find_cycles, join_logs
from rockdash.tunnel.stages import Cutting

FIRST_CLOCK_TIME = 400_000_000 * SECOND  # 1982; files that count from zero are laid out before it
_SPACING = 600 * SECOND
_FEW_ROWS = 10


@dataclass(frozen=True)
class LogFile:
    """Where a stored log lies on the project's time axis. `shift` is added to its own times (µs)."""

    table: str
    table_sha256: str
    name: str
    source: str  # the import's id if its time counts from zero
    start: int
    end: int
    shift: int
    interval: int
    rows: int
    has_classes: bool
    channels: tuple[str, ...]  # the project's, whether or not this file has them
    hidden: tuple[tuple[int, int], ...]  # times that a newer file holds
    repeated: tuple[tuple[int, bool], ...]  # hours that the clock passed twice, and whether this is the second pass


def log_files(manifest: Manifest) -> tuple[LogFile, ...]:
    """The logs in order. Those that count from zero are laid end to end, a gap apart, so they never merge."""
    entries = manifest.of_kind("log")
    hidden = _hidden(entries)
    hours = [entry.repeats_hour for entry in entries if entry.repeats_hour is not None]
    entries.sort(key=lambda e: (e.clock, e.start if e.clock else 0, natural_order(e.name)))
    # A handful of rows cannot show their own sampling interval.
    sure = [e.interval for e in entries if e.interval and e.rows >= _FEW_ROWS]
    usual = int(np.median(sure or [e.interval for e in entries if e.interval] or [SECOND]))
    files, free, names, channels = [], 0, manifest.names, manifest.channels
    for entry in entries:
        start, end = entry.start or 0, entry.end or 0
        interval = entry.interval if entry.interval and entry.rows >= _FEW_ROWS else usual
        repeated = tuple((hour, entry.repeats_hour == hour) for hour in hours if start < hour + HOUR and end >= hour)
        for hour, second in repeated:
            start, end = squeezed(pd.DataFrame({"time": [start, end]}), hour, second)["time"].tolist()
        for low, high in hidden[entry.id]:
            start = high if low <= start < high else start
        if start > end:
            continue
        shift = 0 if entry.clock else free - start
        free = ((end + shift + GAP_INTERVALS * interval) // _SPACING + 2) * _SPACING
        source = "" if entry.clock else entry.id
        stored, span = (entry.table, entry.table_sha256, names[entry.id], source), (start + shift, end + shift)
        files.append(
            LogFile(
                *stored, *span, shift, interval, entry.rows, bool(entry.classes), channels, hidden[entry.id], repeated
            )
        )
    return tuple(sorted(files, key=lambda file: file.start))


def _hidden(entries: list[Import]) -> dict[str, tuple[tuple[int, int], ...]]:
    """For logs in the order of their import, the times in which a later one holds."""
    hidden, covered = {}, list[tuple[int, int]]()
    for entry in reversed(entries):
        start, end = (entry.start or 0, entry.end or 0) if entry.clock else (0, -1)
        hidden[entry.id] = tuple(sorted(span for span in covered if span[0] <= end and span[1] > start))
        covered += entry.covers
    return hidden


def cutting(manifest: Manifest, files: tuple[LogFile, ...], rule: StageRule) -> Cutting:
    """A rule with the project's stages that were set by hand, on the project's time axis."""
    shifts = {file.source: file.shift for file in files}
    own = [(check.stage, shifts[check.source]) for check in manifest.checks if check.stage and check.source in shifts]
    return Cutting(**rule.model_dump(), by_hand=tuple((start + shift, end + shift) for (start, end), shift in own))


def read_log(store: Store, file: LogFile) -> pd.DataFrame:
    table = store.read_import(file).reset_index(drop=True)
    for low, high in file.hidden:
        table = table[~table["time"].between(low, high, inclusive="left")]
    for hour, second in file.repeated:
        table = squeezed(table, hour, second)
    table = table.reindex(columns=["time", "chainage", *file.channels, *table.columns.intersection(["pace", "ring"])])
    return table.assign(time=table["time"] + file.shift, interval=file.interval)


@lru_cache(maxsize=3)
def joined(store: Store, files: tuple[LogFile, ...]) -> Piece:
    return find_cycles(join_logs([read_log(store, file) for file in files]))


def load_window(store: Store, files: tuple[LogFile, ...], start: int, end: int) -> pd.DataFrame:
    """The logs' rows from one time (µs) up to another."""
    log = joined(store, tuple(file for file in files if file.start < end and file.end >= start)).log
    return log[log["time"].between(start, end, inclusive="left")]
