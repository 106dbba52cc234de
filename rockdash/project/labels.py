"""The project's face log, kept as a list of revisions, and its design classes."""

import hashlib
import re
import uuid
from functools import reduce

import pandas as pd

from rockdash.errors import RockdashError
from rockdash.project.manifest import Import, Manifest, Revision
from rockdash.project.store import Store, now, parquet_bytes
from rockdash.reading.formats import open_sheet
from rockdash.reading.layout import Layout
from rockdash.reading.proposal import propose
from rockdash.reading.sources import Content
from rockdash.reading.tables import read_table
from rockdash.tunnel import face_log

_COLUMNS = ["from", "to", "class"]


def read_revision(store: Store, manifest: Manifest, number: int | None = None) -> pd.DataFrame:
    """The face log at a revision (from 1), by default the newest. `source` is an import's id, or empty if typed."""
    number = len(manifest.face_log) if number is None else number
    return store.read_table(manifest.face_log[number - 1].table) if number else face_log.EMPTY.assign(source="")


def _append(store: Store, manifest: Manifest, intervals: pd.DataFrame, reason: str, added: str = "") -> None:
    name = f"face_log/{len(manifest.face_log) + 1:04d}-{uuid.uuid4().hex[:6]}.parquet"
    content = parquet_bytes(intervals.reset_index(drop=True))
    store.write(name, content)
    sha256, classes = hashlib.sha256(content).hexdigest(), sorted(set(intervals["class"]))
    manifest.face_log.append(
        Revision(table=name, table_sha256=sha256, saved=now(), reason=reason, added=added, classes=classes)
    )


def save_revision(store: Store, seen: int, intervals: pd.DataFrame, reason: str) -> None:
    """Save an edit of revision `seen`, unless someone else has saved one since."""
    with store.edit() as manifest:
        if len(manifest.face_log) != seen:
            raise RockdashError(
                "The face log has been changed in another window or on the command line since you opened it, so "
                "nothing was saved. Look at the newest revision, and make your change again."
            )
        _append(store, manifest, with_sources(intervals, face_log.EMPTY.assign(source="")), reason)


def with_sources(intervals: pd.DataFrame, saved: pd.DataFrame) -> pd.DataFrame:
    """Edited intervals with their `source`: rows that were left as they were still belong to their file."""
    if "source" not in intervals:
        intervals = intervals.merge(saved.drop_duplicates(_COLUMNS), "left", _COLUMNS)
    return intervals.fillna({"source": ""})


def parse_intervals(text: str, classes: tuple[str, ...]) -> pd.DataFrame:
    """Intervals from rows that were typed or pasted, by the same reader as a file. A header is optional."""
    first = text.strip().partition("\n")[0]
    if headless := any(character.isdigit() for character in first) or "\t\t" in text.partition("\n")[0]:
        separator = next((mark for mark in "\t;" if mark in text), ",")
        text = separator.join(_COLUMNS) + separator * (first.count(separator) - 2) + "\n" + text.strip("\n")
    try:
        draft = propose(
            open_sheet("The face log", Content.of(f"{text}\n".encode("utf-8-sig"))), Layout(kind="face_log")
        )
        return read_table(draft, classes).table[_COLUMNS].reset_index(drop=True)
    except RockdashError as error:  # the user's rows do not count the header that was added
        raise RockdashError(re.sub(r"row (\d+)", lambda row: f"row {int(row[1]) - headless}", str(error))) from None


def _length(intervals: pd.DataFrame) -> float:
    return float((intervals["to"] - intervals["from"]).abs().sum())


def add_intervals(store: Store, manifest: Manifest, table: pd.DataFrame, entry: Import) -> list[str]:
    """Lay a file's intervals over the face log of a manifest that is being edited. Returns notes for its receipt."""
    old = read_revision(store, manifest)
    old = old[old["source"] != entry.id]  # from an earlier mapping of the same file
    merged = face_log.overlay(old, table.assign(source=entry.id))
    _append(store, manifest, merged, f"Added {entry.name}", entry.id)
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
    staying = ["", *(other.id for other in manifest.imports if other.id != entry.id)]
    earlier = read_revision(store, manifest, 0)
    for number, revision in enumerate(manifest.face_log):
        if revision.added:  # what each file found when it came, and may have covered
            covered = read_revision(store, manifest, number)
            earlier = face_log.overlay(earlier, covered[covered["source"].isin(staying)])
    own = current["source"] == entry.id
    restored = face_log.overlay(face_log.parts_of(earlier, current[own], inside=True), current[~own])
    _append(store, manifest, restored, f"Removed {entry.name}")


def design_classes(store: Store, manifest: Manifest) -> pd.DataFrame:
    """The classes that the design expected. A later file holds where files overlap."""
    tables = (store.read_table(entry.table) for entry in manifest.of_kind("design"))
    return reduce(face_log.overlay, tables, face_log.EMPTY)
