"""A tunnel project's cycles, from its logs and its cycle tables, as samples."""

from functools import lru_cache

import numpy as np
import pandas as pd

from rockdash.channels import STROKE_MEASURES, signal_of
from rockdash.classes import scheme_for
from rockdash.descriptors import penetration_index
from rockdash.extraction.drive import load_drive
from rockdash.extraction.exclusions import check_marks, exclusion_reasons
from rockdash.extraction.logs import LogFile, cutting, log_files
from rockdash.extraction.reels import Reel, reels
from rockdash.extraction.vibration import cycle_vibration
from rockdash.findings import Finding
from rockdash.importing import revisions
from rockdash.importing.placing import stationing_of
from rockdash.language import speaking
from rockdash.samples import Samples
from rockdash.settings import Settings
from rockdash.storage.cache import cached_table
from rockdash.storage.manifest import Manifest
from rockdash.storage.store import Store
from rockdash.tunnel import drive, indices, positions
from rockdash.tunnel.faults import suspicions, unfinished
from rockdash.tunnel.repeats import merge_tables, merge_with_logs
from rockdash.tunnel.stages import Cutting, measure
from rockdash.tunnel.stationing import Stationing
from rockdash.tunnel.weak_ground import signs_of_weak_ground

_TEXT = ("file", "source", "logged_class", "spikes", "frozen", "mended")
_NUMBERS = (
    *("chainage", "chainage_start", "chainage_end", "time", "seconds", "bored", "stable_seconds", "stable_metres"),
    *(
        "start",
        "end",
        "first",
        "last",
        "log_cycle",
        "cut_off",
        "ring",
        "stable_scatter",
        "plateau",
        "stroke_thrust",
        *STROKE_MEASURES,
    ),
)


def extract_cycles(store: Store, manifest: Manifest, settings: Settings) -> Samples:
    """Every cycle in driving order, with its features under `settings` and its mapped class."""
    scheme, channels = scheme_for(manifest.logged_classes, settings.classes), manifest.channels
    stationing = stationing_of(store, manifest)
    cycles = _table_cycles(store, manifest, stationing)
    notes: list[Finding] = []
    if files := log_files(manifest):
        logged = _log_cycles(store, files, cutting(manifest, files, settings.stage_rule))
        vibration, notes = cycle_vibration(store, manifest, settings, logged)
        logged = pd.concat([logged.drop(columns="stable_spans"), vibration], axis=1)
        # Files that count from zero are in no known order, so only those with a clock mend each other.
        parts = [positions.of_logged(part) for _, part in logged.groupby("source", sort=False)]
        cycles, repeats = merge_with_logs(
            cycles, _placed(pd.concat(parts) if parts else logged.assign(chainage=np.nan), stationing)
        )
        notes += repeats
    elif manifest.of_kind("recording"):
        notes.append(Finding("recordings_without_logs"))
    cycles = cycles.reindex(columns=cycles.columns.union([*_TEXT, *_NUMBERS, *channels], sort=False))
    cycles = cycles.astype(
        dict.fromkeys(_TEXT, "str") | dict.fromkeys([*_NUMBERS, *channels], float)
    ).copy()  # in one block
    cycles["time"] = pd.to_datetime(cycles["time"].astype("Int64"), unit="us")
    if cycles["ring"].notna().any() and cycles["chainage"].isna().all():
        notes.append(Finding("rings_unplaced"))
    direction = {"increasing": 1, "decreasing": -1}.get(settings.direction) or drive.direction_of(cycles)
    cycles = drive.driving_order(cycles, direction).reset_index(drop=True)
    cycles, mapped = drive.with_classes(cycles, revisions.read_revision(store, manifest), scheme, direction)
    cycles["place"] = cycles["chainage"]
    for name in ("chainage", "chainage_start", "chainage_end"):
        cycles[name] = stationing.chainage(cycles[name].to_numpy(), cycles["place"].to_numpy())
    cycles["ring"] = cycles["ring"].fillna(np.floor(pd.Series(stationing.ring_at(cycles["place"].to_numpy()))))
    cycles["cycle"] = np.arange(1, len(cycles) + 1)
    cycles["cut_off"] = cycles["cut_off"] == 1
    cycles["unfinished"] = unfinished(cycles)
    with speaking("en"):  # samples are shared between users, and saved
        cycles["suspicious"] = suspicions(cycles)
    cycles["excluded"] = exclusion_reasons(cycles, manifest.exclusions)
    cycles = cycles.assign(**check_marks(cycles, manifest.checks))
    extent = (cycles["chainage_end"] - cycles["chainage_start"]).abs().where(lambda metres: metres < 10)
    cycles["stroke_length"] = cycles["stroke_length"].fillna(cycles["bored"]).fillna(extent)
    cycles["stroke_time"] = cycles["stroke_time"].fillna(cycles["seconds"]).fillna(cycles["stable_seconds"])
    cycles = cycles.assign(**signs_of_weak_ground(cycles), **_indices(cycles, settings))
    if band := settings.torque_ratio_band:
        cycles["outside_band"] = cycles["torque_ratio"].notna() & ~cycles["torque_ratio"].between(*band)
    features = [*channels, "fpi", "tpi", *(name for name in cycles if signal_of(name) != name)]
    return Samples(cycles[features], cycles.drop(columns=features), mapped, scheme, tuple(notes))


def _indices(cycles: pd.DataFrame, settings: Settings) -> dict[str, pd.Series]:
    """Those that need a machine constant stay empty until it is set."""
    loads = cycles["thrust"], cycles["torque"], cycles["penetration"]
    diameter, cutter_diameter = settings.diameter or np.nan, settings.cutter_diameter or np.nan
    return {
        "fpi": penetration_index(cycles["thrust"], cycles["penetration"], settings.cutters),
        "tpi": penetration_index(cycles["torque"], cycles["penetration"], settings.cutters),
        "specific_energy": indices.specific_energy(*loads, diameter),
        "torque_ratio": indices.torque_ratio(*loads, diameter, cutter_diameter, settings.idle_torque),
    }


def _placed(cycles: pd.DataFrame, stationing: Stationing, after: float | None = None) -> pd.DataFrame:
    """Cycles that follow each other, with places in their chainage columns. Rings stand in where those are empty."""
    if "chainage" in cycles and stationing.equations:
        chainage = cycles["chainage"].to_numpy()
        offset = stationing.along(np.column_stack([chainage, chainage]), after)[:, 0] - chainage
        cycles = cycles.assign(**cycles.filter(["chainage", "chainage_start", "chainage_end"]).add(offset, axis=0))
    if "ring" in cycles and stationing.has_rings:
        # A ring's cycles share it by their lengths. Its first may be all that has been bored of it so far.
        ring, length = cycles["ring"], np.abs(np.diff(stationing.of_ring(np.array([0.0, 1.0]))))[0]
        bored = cycles.get("bored", length / ring.groupby(ring).transform("size"))
        share = (bored.groupby(ring).cumsum() - bored / 2) / bored.groupby(ring).transform("sum").clip(
            lower=0.9 * length
        )
        middle = pd.Series(stationing.of_ring((ring + share).to_numpy(float)), cycles.index)
        cycles = cycles.assign(chainage=cycles.get("chainage", middle).fillna(middle))
    return cycles


def _table_cycles(store: Store, manifest: Manifest, stationing: Stationing) -> pd.DataFrame:
    tables, names, reached = [], manifest.names, None
    for entry in manifest.of_kind("cycles"):
        table = store.read_import(entry).rename(columns={"class": "logged_class"})
        way = -1 if entry.heading == -stationing.direction else 1
        table = _placed(table.iloc[::way], stationing, reached)
        reached = next(iter(table.get("chainage", pd.Series()).dropna()[::-1]), reached)
        table = table.iloc[::way]
        tables.append(table.assign(file=names[entry.id], source=entry.id, first=table.index, last=table.index))
    if not tables:
        return pd.DataFrame()
    return merge_tables(pd.concat(tables, ignore_index=True)) if len(tables) > 1 else tables[0].reset_index(drop=True)


@lru_cache(maxsize=4)
def _log_cycles(store: Store, files: tuple[LogFile, ...], rule: Cutting) -> pd.DataFrame:
    return cached_table(store, "cycles", (files, rule), lambda: _measure(store, files, rule))


def _of_reel(reel: Reel, rule: Cutting) -> pd.DataFrame:
    own = rule.changed(by_hand=[span for span in rule.by_hand if span[0] <= reel.end and span[1] >= reel.since])
    return cached_table(reel.store, "reel", (reel.saved.name, own), lambda: measure(reel.boring(), own))


def _measure(store: Store, files: tuple[LogFile, ...], rule: Cutting) -> pd.DataFrame:
    parts = load_drive(store, files).reels if store.cached else reels(store, files)
    cycles = pd.concat([_of_reel(reel, rule) for reel in parts], ignore_index=True)
    # A cycle is filed under the first log that reaches its start.
    reach = np.maximum.accumulate([file.end for file in files])
    home = pd.DataFrame(files).iloc[np.searchsorted(reach, cycles["start"])].reset_index(drop=True)
    return cycles.assign(
        file=home["name"],
        source=home["source"],
        time=cycles["start"].where(home["source"] == ""),
        first=cycles["start"] - home["shift"],
        last=cycles["end"] - home["shift"],
        log_cycle=cycles.index,
        logged_class=_logged_classes(store, files, (cycles["start"] + cycles["end"]) // 2),
    )


def _logged_classes(store: Store, files: tuple[LogFile, ...], middles: pd.Series) -> pd.Series:
    """The class column of the logs that have one, at the middle of each cycle."""
    classes = pd.Series(np.nan, index=middles.index, dtype="str")
    for file in files:
        if file.has_classes:
            log = store.read_import(file, ["time", "class"])
            inside = middles[middles.between(file.start, file.end + file.interval)]
            rows = np.searchsorted(log["time"] + file.shift, inside, side="right") - 1
            classes = classes.fillna(log["class"].iloc[rows].set_axis(inside.index))
    return classes
