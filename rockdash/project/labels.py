"""The project's face log, kept as a list of revisions."""

import uuid
from functools import reduce

import pandas as pd

from rockdash.project.manifest import Import, Manifest, Revision
from rockdash.project.store import Store, now
from rockdash.tunnel import face_log


def read_revision(store: Store, manifest: Manifest, number: int | None = None) -> pd.DataFrame:
    """The face log at a revision (counted from 1), by default the newest."""
    number = len(manifest.face_log) if number is None else number
    return store.read_table(manifest.face_log[number - 1].table) if number else face_log.EMPTY.assign(source="")


def save_revision(store: Store, manifest: Manifest, intervals: pd.DataFrame, reason: str) -> None:
    """Add a revision to a manifest that is being edited."""
    name = f"face_log/{len(manifest.face_log) + 1:04d}-{uuid.uuid4().hex[:6]}.parquet"
    store.write_table(name, intervals.reset_index(drop=True))
    manifest.face_log.append(Revision(table=name, saved=now(), reason=reason, classes=sorted(set(intervals["class"]))))


def _length(intervals: pd.DataFrame) -> float:
    return float((intervals["to"] - intervals["from"]).abs().sum())


def add_intervals(
    store: Store, manifest: Manifest, table: pd.DataFrame, name: str, replaces: Import | None
) -> list[str]:
    """Lay a file's intervals over the face log. Returns notes for its receipt."""
    old = read_revision(store, manifest)
    if replaces:
        old = old[old["source"] != replaces.name]
    merged = face_log.overlay(old, table.assign(source=name))
    save_revision(store, manifest, merged, f"Added {name}")
    notes = []
    if (replaced := _length(old) + _length(table) - _length(merged)) > 0.01:
        notes.append(f"It replaces {replaced:,.1f} m of earlier mapping.")
    for kind, found in face_log.irregularities(table).groupby("kind"):
        effect = "stay unmapped" if kind == "gap" else "take the worse class"
        notes.append(f"{len(found)} {kind}{'s' * (len(found) > 1)}: {_length(found):,.1f} m {effect}.")
    return notes


def withdraw_intervals(store: Store, manifest: Manifest, entry: Import) -> None:
    """Take a removed file's intervals out, and bring back the mapping that they had replaced."""
    current = read_revision(store, manifest)
    added = [n for n, revision in enumerate(manifest.face_log) if revision.reason == f"Added {entry.name}"]
    earlier = read_revision(store, manifest, added[-1] if added else 0)
    earlier = earlier[earlier["source"].isin(["", *(other.name for other in manifest.imports)])]
    restored = face_log.overlay(earlier, current[current["source"] != entry.name])
    save_revision(store, manifest, restored, f"Removed {entry.name}")


def design_classes(store: Store, manifest: Manifest) -> pd.DataFrame:
    """The classes that the design expected. A later file holds where files overlap."""
    return reduce(
        face_log.overlay, (store.read_table(entry.table) for entry in manifest.of_kind("design")), face_log.EMPTY
    )
