"""Bringing files into a project, each one whole or not at all."""

import hashlib
import os
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from rockdash.channels import FIVE_CHANNELS
from rockdash.errors import RockdashError
from rockdash.progress import Progress, no_progress
from rockdash.project import labels
from rockdash.project.manifest import Import, Manifest
from rockdash.project.receipts import log_notes, overlap_note
from rockdash.project.repeats import repeat_note
from rockdash.project.store import Store, now, parquet_bytes
from rockdash.reading.draft import Draft
from rockdash.reading.formats import open_sheet
from rockdash.reading.layout import INTERVAL_KINDS, Conditions, Layout
from rockdash.reading.proposal import names_tunnel_data, propose
from rockdash.reading.recordings import read_recording
from rockdash.reading.sheets import Sheet
from rockdash.reading.sources import Source, find_sources
from rockdash.reading.tables import NotTunnellingData, Reading, read_table

_READERS = min(os.cpu_count() or 1, 4)  # files read at once
_BATCH = 8  # files between saves
_REMEMBERED = 20


@dataclass(frozen=True)
class Receipt:
    """What became of one file. `entry` describes it if it is in the project."""

    name: str
    status: Literal["imported", "unchanged", "skipped", "failed"]
    message: str = ""
    entry: Import | None = None


@dataclass
class _Parsed:
    entry: Import
    reading: Reading
    chosen: Layout
    content: memoryview


def draft_of(manifest: Manifest, sheet: Sheet, chosen: Layout) -> Draft:
    """A file with the layout that an import would use."""
    if manifest.is_rig and chosen.kind is None and not names_tunnel_data(sheet):
        chosen = chosen.model_copy(update={"kind": "recording"})
    return propose(sheet, chosen, manifest.layouts, manifest.settings.date_order)


def read_draft(manifest: Manifest, draft: Draft) -> tuple[Reading, Conditions]:
    if draft.kind == "recording":
        return read_recording(draft)
    return read_table(draft, manifest.known_classes), Conditions()


def sources_under(paths: Iterable[Path]) -> tuple[list[Source], list[Receipt]]:
    """The files behind some paths, and a receipt for each path that has none."""
    sources, failures = [], []
    for path in paths:
        try:
            sources += find_sources(path)
        except RockdashError as error:
            failures.append(Receipt(path.name, "failed", str(error)))
    return list(dict.fromkeys(sources)), failures


def import_sources(
    store: Store,
    sources: Sequence[Source],
    chosen: Layout,
    progress: Progress = no_progress,
) -> list[Receipt]:
    """Import each file. A bad one gets a failed receipt and does not stop the others."""
    receipts = list(_import_all(store, sources, chosen, progress))
    # Dates that could be read two ways may since have been settled by another file.
    unsure = [n for n, receipt in enumerate(receipts) if "date_order=" in receipt.message]
    if unsure and store.manifest().settings.date_order != "auto":
        again = _import_all(store, [sources[n] for n in unsure], chosen, progress)
        for number, receipt in zip(unsure, again, strict=True):
            receipts[number] = receipt
    return receipts


def _import_all(store: Store, sources: Sequence[Source], chosen: Layout, progress: Progress) -> Iterator[Receipt]:
    manifest, pool = store.manifest(), ThreadPoolExecutor(_READERS)

    def start(first: int) -> list[Future[_Parsed | Receipt]]:
        batch = sources[first : first + _BATCH]
        return [pool.submit(_parse, store, manifest, source, chosen, len(sources) > 1) for source in batch]

    try:
        following = start(0)
        for first in range(0, len(sources), _BATCH):
            jobs, following = following, start(first + _BATCH)  # read on while this batch is saved
            for number, job in enumerate(jobs, start=first):
                progress(number / len(sources), sources[number].name)
                job.result()
            with store.edit() as current:
                before = current.model_copy()
                receipts = [_commit(store, current, job.result()) for job in jobs]
            _discard_unused(store, before)
            yield from receipts
    finally:
        pool.shutdown(cancel_futures=True)


def _parse(store: Store, manifest: Manifest, source: Source, chosen: Layout, among_others: bool) -> _Parsed | Receipt:
    try:
        with source.open() as original:
            sha256 = original.sha256()
            known = next((entry for entry in manifest.imports if entry.sha256 == sha256), None)
            if known and _agrees(chosen, known):
                return _unchanged(source.name, known)
            draft = draft_of(manifest, open_sheet(source.name, original), chosen)
        reading, conditions = read_draft(manifest, draft)
        entry = _describe(store, source, sha256, draft, reading)
        if draft.kind == "recording":
            entry = entry.with_conditions(
                chosen.conditions.over(known.conditions.over(conditions) if known else conditions)
            )
        content = parquet_bytes(reading.table.rename_axis("row"))
        entry.table_sha256 = hashlib.sha256(content).hexdigest()
        return _Parsed(entry, reading, draft.to_remember(), content)
    except RockdashError as error:
        harmless = among_others and isinstance(error, NotTunnellingData)
        return Receipt(source.name, "skipped" if harmless else "failed", str(error))


def _agrees(chosen: Layout, known: Import) -> bool:
    used = known.layout
    if chosen.conditions.over(known.conditions) != known.conditions:
        return False
    same_columns = all(used.columns.get(channel, "") == column for channel, column in chosen.columns.items())
    return chosen.kind in (None, used.kind) and same_columns and chosen.units.items() <= used.units.items()


def _unchanged(name: str, known: Import) -> Receipt:
    alias = "" if name == known.name else f", as {known.name}"
    hint = " If its intervals have been replaced, an earlier revision under Data has them." * (known.kind == "face_log")
    return Receipt(name, "unchanged", f"{name} is already in the project{alias}.{hint}", known)


def _describe(store: Store, source: Source, sha256: str, draft: Draft, reading: Reading) -> Import:
    table, path = reading.table, source.path.resolve()
    entry = Import(
        sha256=sha256,
        name=source.name,
        path=path.relative_to(store.path).as_posix() if path.is_relative_to(store.path) else str(path),
        member=source.member,
        imported=now(),
        kind=draft.kind,
        layout=draft.layout,
        table=f"imports/{sha256[:16]}-{uuid.uuid4().hex[:6]}.parquet",
        rows=len(table),
        clock=reading.clock,
        classes=sorted(table["class"].dropna().unique()) if "class" in table else [],
        notes=reading.notes,
    )
    if "time" in table and table["time"].notna().any():
        entry.start, entry.end = int(table["time"].min()), int(table["time"].max())
    if draft.kind in INTERVAL_KINDS:
        entry.chainage = (table[["from", "to"]].min(axis=None), table[["from", "to"]].max(axis=None))
    elif "chainage" in table and len(chainage := table["chainage"].dropna()):
        entry.chainage = (chainage.iloc[0], chainage.iloc[-1])
    if draft.kind == "log" and len(table) > 1:
        entry.interval = int(np.median(np.diff(table["time"])))
        entry.notes += log_notes(table, entry.interval, reading.clock)
    return entry


def _commit(store: Store, manifest: Manifest, parsed: _Parsed | Receipt) -> Receipt:
    if isinstance(parsed, Receipt):
        return parsed
    entry, table = parsed.entry, parsed.reading.table
    known = next((old for old in manifest.imports if old.sha256 == entry.sha256), None)
    if known and (known.layout, known.conditions) == (entry.layout, entry.conditions):
        return _unchanged(entry.name, known)
    others = [old for old in manifest.imports if old is not known]
    try:
        if others and others[0].is_recording != entry.is_recording:
            held, new = ("a tunnel", "a rig recording") if entry.is_recording else ("rig recordings", "tunnel data")
            raise RockdashError(
                f"{entry.name} was read as {new}, but this project holds {held}. Put it in a project of its own or, "
                "if it was misread, choose its kind under Data (or pass --kind)."
            )
        order = _settled_date_order(manifest, parsed)
        if entry.kind == "log" and entry.clock:
            entry.notes += _overlaps(store, others, entry, table)
        if entry.kind == "cycles" and (tables := [old for old in others if old.kind == "cycles"]):
            entry.notes += repeat_note(
                table, pd.concat(store.read_table(old.table).assign(source=old.id) for old in tables).reset_index()
            )
        store.write(entry.table, parsed.content)
        if entry.kind == "face_log":
            entry.notes += labels.add_intervals(store, manifest, table, entry)
        elif known and known.kind == "face_log":
            labels.withdraw_intervals(store, manifest, known)
    except RockdashError as error:
        return Receipt(entry.name, "failed", str(error))
    manifest.imports = [entry if old is known else old for old in manifest.imports] if known else [*others, entry]
    manifest.settings = manifest.settings.changed(date_order=order)
    if parsed.chosen.columns or parsed.chosen.kind:
        older = [old for old in manifest.layouts if old.header != parsed.chosen.header]
        manifest.layouts = [parsed.chosen, *older][:_REMEMBERED]
    return Receipt(entry.name, "imported", entry=entry)


def _settled_date_order(manifest: Manifest, parsed: _Parsed) -> str:
    settled, proven = manifest.settings.date_order, parsed.reading.date_order
    if "auto" not in (settled, proven) and settled != proven:
        raise RockdashError(
            f"{parsed.entry.name} has {proven} dates, but this project's are {settled}. Export it like the "
            "others, or change the date order in the project settings."
        )
    return proven if settled == "auto" else settled


def _overlaps(store: Store, others: list[Import], entry: Import, table: pd.DataFrame) -> list[str]:
    notes = []
    for old in others:
        if (
            old.kind == "log"
            and old.clock
            and (old.start or 0) <= (entry.end or 0)
            and (old.end or 0) >= (entry.start or 0)
        ):
            holder = min(old, entry, key=lambda log: (log.start, log.name, log.sha256)).name
            notes += overlap_note(table, store.read_table(old.table, ["time", *FIVE_CHANNELS]), old.name, holder)
    return notes


def _discard_unused(store: Store, before: Manifest) -> None:
    """Delete the tables and uploads that only replaced or removed imports used."""
    after = store.manifest().imports
    used = {entry.table for entry in after} | {entry.path for entry in after}
    for entry in before.imports:
        for name in {entry.table, entry.path} - used:
            if re.fullmatch(r"imports/[\w-]+\.parquet|uploads/\w+/[^/\\]+", name):
                with suppress(OSError):
                    (store.path / name).unlink()


def source_of(store: Store, entry: Import) -> Source:
    """An import's original file, checked to be there and unaltered."""
    source = Source(store.path / entry.path, entry.member)
    with suppress(RockdashError), source.open() as original:
        if original.sha256() == entry.sha256:
            return source
    raise RockdashError(
        f"The original of {entry.name} is no longer at {entry.path}, or has changed. Add that file again with the "
        "columns you want: it is recognised by its content, and replaces this import."
    )


def remove_import(store: Store, import_id: str) -> None:
    """Take a file's data out of the project. Runs that were trained on it stay as they are."""
    with store.edit() as manifest:
        before = manifest.model_copy()
        entry = next((entry for entry in manifest.imports if entry.id == import_id), None)
        if entry is None:
            raise RockdashError("That file is no longer in the project.")
        manifest.imports = [other for other in manifest.imports if other is not entry]
        if entry.kind == "face_log":
            labels.withdraw_intervals(store, manifest, entry)
    _discard_unused(store, before)
