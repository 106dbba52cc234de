"""One file's course: where and when it bored, how hard, and what there is to say of that."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rockdash.channels import CHANNELS, PAPER_CHANNELS, SECOND
from rockdash.findings import Finding, finding
from rockdash.reading.times import moment
from rockdash.storage.manifest import Import
from rockdash.tunnel import positions
from rockdash.tunnel.boring import pack
from rockdash.tunnel.cycles import find_cycles

_ENOUGH = 0.1  # m bored, from which a log shows its levels


@dataclass(frozen=True)
class Course:
    """An import with its table, and its `cycles` in driving order with their `time` (µs) and `chainage`."""

    entry: Import
    table: pd.DataFrame
    cycles: pd.DataFrame


def course_of(entry: Import, table: pd.DataFrame) -> tuple[Course, list[Finding]]:
    """The course, with its entry filled in from the table, and notes for the receipt."""
    entry, notes = entry.model_copy(), list[Finding]()
    if "time" in table and table["time"].notna().any():
        entry.start, entry.end = int(table["time"].min()), int(table["time"].max())
    cycles = table.sort_values("time", kind="stable") if entry.kind == "cycles" and entry.clock else table
    if entry.kind == "log":
        entry.interval = int(np.median(np.diff(table["time"]))) if len(table) > 1 else None
        cycles, notes = _logged(entry, table)
    elif entry.kind == "cycles":
        entry.levels = table[list(PAPER_CHANNELS)].median().dropna().to_dict()
    cycles = cycles.reindex(columns=cycles.columns.union(["time", "chainage", "ring"]))
    if len(placed := cycles.dropna(subset="chainage")):
        first, last = ("chainage_start", "chainage_end") if entry.kind == "log" else ("chainage", "chainage")
        entry.chainage = (placed[first].iloc[0], placed[last].iloc[-1])
        entry.heading = positions.heading_of(placed[[first, last]].to_numpy().ravel())
    elif "from" in table:
        span = table[["from", "to"]].min(axis=None), table[["from", "to"]].max(axis=None)
        entry.rings, entry.chainage = ((span[0], span[1] - 1), None) if "by_ring" in table else (None, span)
    if len(rings := cycles["ring"].dropna()):
        entry.rings = (rings.iloc[0], rings.iloc[-1])
    return Course(entry, table, cycles), notes


def _logged(entry: Import, table: pd.DataFrame) -> tuple[pd.DataFrame, list[Finding]]:
    log = table.reindex(columns=["time", "chainage", *PAPER_CHANNELS, *table.columns.intersection(["pace", "ring"])])
    piece, time, notes = find_cycles(log.assign(interval=entry.interval or SECOND)), table["time"].to_numpy(), []
    if len(gaps := np.flatnonzero(piece.gap[:-1])):
        lengths = time[gaps + 1] - time[gaps]
        start = moment(time[gaps[lengths.argmax()]], entry.clock)
        notes.append(finding("time_gaps", count=len(gaps), minutes=lengths.max() / 60 / SECOND, start=start))
    boring = pack(piece)
    cycles = positions.of_logged(boring.cycles).rename(columns={"start": "time"})
    entry.levels = {}
    if cycles["bored"].sum() >= _ENOUGH:
        step = max(1, len(rate := boring.rows["rate"]) // 5000)
        rows = pd.DataFrame({name: boring.rows[name][::step] for name in PAPER_CHANNELS})
        entry.levels = rows[rate[::step] >= cycles["plateau"].median() / 2].median().dropna().to_dict()
    if not len(cycles):
        notes.append(finding("no_advance"))
    if len(frozen := cycles["frozen"][cycles["frozen"] != ""]):
        names = sorted({CHANNELS[name].label.lower() for name in ",".join(frozen).split(",")})
        notes.append(finding("sensor_frozen", channels=names, count=len(frozen)))
    return cycles, notes + position_notes(cycles.set_axis(table.index[piece.starts]))


def position_notes(cycles: pd.DataFrame) -> list[Finding]:
    """What was done to the chainage of cycles that are indexed by their row in the file."""
    repairs = cycles[cycles["mended"] != ""].groupby("mended")
    return [finding(kind, count=len(rows), row=rows.index[0]) for kind, rows in repairs]
