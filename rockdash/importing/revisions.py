"""The project's face log, kept as a list of revisions, and its design classes."""

import hashlib
import uuid
from contextlib import suppress
from functools import reduce

import numpy as np
import pandas as pd

from rockdash.errors import RockdashError, refusal
from rockdash.findings import Finding, finding
from rockdash.importing.placing import stationing_of
from rockdash.language import tr
from rockdash.settings import Settings
from rockdash.storage.manifest import Import, Manifest, Revision
from rockdash.storage.store import Store, now, parquet_bytes
from rockdash.tunnel.geology import face_log
from rockdash.tunnel.geology.face_log import length_of, overlay, parts_of, shifted
from rockdash.tunnel.stationing import Stationing, by_ring_of


def read_revision(store: Store, manifest: Manifest, number: int | None = None) -> pd.DataFrame:
    """The face log at a revision (from 1), by default the newest. `from` and `to` are places.

    `source` is an import's id, or empty if typed. A revision is stored as the site wrote it, so that it stays
    right when an equation or the ring length is set later.
    """
    number = len(manifest.face_log) if number is None else number
    if not 0 <= number <= len(manifest.face_log):
        raise RockdashError(
            tr(
                "The face log has no revision {number}. Choose from 0 (none) to {count}.",
                number=number,
                count=len(manifest.face_log),
            )
        )
    if not number:
        return face_log.EMPTY.assign(source="", by_ring=False)
    revision, stationing = manifest.face_log[number - 1], stationing_of(store, manifest)
    try:
        stored = store.read_table(revision.table, sha256=revision.table_sha256)
    except RockdashError:
        raise refusal("revision_lost", number=number) from None
    by_ring, ends = by_ring_of(stored), {}
    for side in ("from", "to"):
        written, offset = stored[side].to_numpy(float), np.asarray(stored.get(f"{side}_offset", 0.0))
        ends[side] = np.where(by_ring, stationing.of_ring(written), stationing.nearest(written, written + offset))
    return (
        stored.drop(columns=["from_offset", "to_offset"], errors="ignore")
        .assign(**ends, by_ring=by_ring)
        .dropna(subset="from")
    )


def placed(store: Store, manifest: Manifest, table: pd.DataFrame) -> pd.DataFrame:
    """A file's intervals as places. Where a chainage occurs twice, they follow on from the mapping so far."""
    stationing = stationing_of(store, manifest)
    if by_ring_of(table).any() and not stationing.has_rings:
        raise refusal("ring_length_unknown")
    ends = stationing.direction * newest_intact(store, manifest)[["from", "to"]].to_numpy()
    return stationing.placed(manifest.site.rate(table), stationing.direction * ends.max() if ends.size else None)


def newest_intact(store: Store, manifest: Manifest) -> pd.DataFrame:
    for number in range(len(manifest.face_log), 0, -1):
        with suppress(RockdashError):
            return read_revision(store, manifest, number)
    return read_revision(store, manifest, 0)


def _append(
    store: Store, manifest: Manifest, intervals: pd.DataFrame, reason: Finding, added: str = "", shift: float = 0
) -> None:
    name = f"face_log/{len(manifest.face_log) + 1:04d}-{uuid.uuid4().hex[:6]}.parquet"
    stationing, by_ring = stationing_of(store, manifest), by_ring_of(intervals)
    stored = stationing.written(intervals).assign(by_ring=by_ring)
    if "rated" in stored:
        stored["rated"] = stored["rated"].eq(True)
    stored = stored.drop(columns=[name for name in face_log.logged_columns(stored) if stored[name].isna().all()])
    for side in ("from", "to"):
        stored[f"{side}_offset"] = intervals[side] - stored[side]
        stored[side] = np.where(by_ring, stationing.ring_at(intervals[side].to_numpy(float)), stored[side])
    content = parquet_bytes(stored.reset_index(drop=True))
    store.write(name, content)
    revision = Revision(
        table=name,
        table_sha256=hashlib.sha256(content).hexdigest(),
        saved=now(),
        reason=reason,
        added=added,
        classes=sorted(set(intervals["class"])),
        offset=manifest.offset() + shift,
    )
    manifest.face_log.append(revision)


def save_revision(store: Store, seen: int | None, intervals: pd.DataFrame, reason: Finding, shift: float = 0) -> None:
    """Save an edit of revision `seen`, unless someone else has saved one since. It has moved by `shift` metres."""
    with store.edit() as manifest:
        if seen not in (None, len(manifest.face_log)):
            raise refusal("face_log_changed")
        _append(store, manifest, intervals, reason, shift=shift)
        manifest.check_classes_listed()


def revert(store: Store, number: int, seen: int | None) -> None:
    manifest = store.manifest()
    intervals, shift = read_revision(store, manifest, number), manifest.offset(number) - manifest.offset()
    save_revision(store, seen, intervals, finding("revision_reverted", number=number), shift)


def add_intervals(store: Store, manifest: Manifest, table: pd.DataFrame, entry: Import) -> list[Finding]:
    """Lay a file's intervals over the face log of a manifest that is being edited. Returns notes for its receipt."""
    old = newest_intact(store, manifest)
    merged = overlay(old, table.assign(source=entry.id))
    _append(store, manifest, merged, finding("revision_added", file=entry.name), entry.id)
    replaced = length_of(old) + length_of(table) - length_of(merged)
    return [finding("mapping_replaced", metres=replaced)] * (replaced > 0.01) + _irregularities(table)


def remap_intervals(store: Store, manifest: Manifest, table: pd.DataFrame, entry: Import, was: Import) -> list[Finding]:
    """Put a file's new reading in place of the old one, under all that has been done to the face log since."""
    added, (number, shift) = [revision.added for revision in manifest.face_log], _since_added(manifest, entry)
    current = read_revision(store, manifest)
    touched = parts_of(
        shifted(placed(store, manifest, store.read_import(was)), shift),
        current[current["source"] == entry.id],
        inside=False,
    )
    later = current[~current["source"].isin([*filter(None, added[:number])])]
    new = parts_of(shifted(table, shift), pd.concat([touched, later]), inside=False).assign(source=entry.id)
    _append(
        store, manifest, overlay(_without(store, manifest, was), new), finding("revision_remapped", file=entry.name)
    )
    kept = length_of(table) - length_of(new)
    notes = [finding("mapping_kept", metres=kept)] * (kept > 0.01)
    return notes + [finding("mapping_shifted", metres=shift)] * (abs(shift) > 1e-6) + _irregularities(table)


def update_intervals(
    store: Store, manifest: Manifest, table: pd.DataFrame, entry: Import, was: Import
) -> list[Finding]:
    """Take in what a newer version of a file says otherwise than the older. Edits and the shift stay."""
    shift, current = _since_added(manifest, entry)[1], read_revision(store, manifest)
    news = shifted(face_log.differing(table, placed(store, manifest, store.read_import(was))), shift)
    _append(
        store, manifest, overlay(current, news.assign(source=entry.id)), finding("revision_updated", file=entry.name)
    )
    notes = [finding("mapping_updated", metres=length_of(news))]
    return notes + [finding("mapping_shifted", metres=shift)] * (abs(shift) > 1e-6) + _irregularities(table)


def place_again(store: Store, manifest: Manifest, before: Settings) -> None:
    """After a new equation, put each file's intervals on the legs that the order of its rows shows. Edits stay."""
    earlier = manifest.model_copy(update={"settings": before})
    old, new = stationing_of(store, earlier), stationing_of(store, manifest)

    def from_files(stationing: Stationing) -> pd.DataFrame:
        mapped, reached = read_revision(store, manifest, 0), None
        for entry in manifest.of_kind("face_log"):
            table = stationing.placed(manifest.site.rate(store.read_import(entry)), reached).assign(source=entry.id)
            mapped = overlay(mapped, shifted(table, _since_added(manifest, entry)[1]))
            reached = stationing.direction * (stationing.direction * table[["from", "to"]]).max(axis=None)
        return mapped

    def carried(table: pd.DataFrame) -> pd.DataFrame:
        written = old.written(table)
        return table.assign(**{s: new.nearest(written[s].to_numpy(), table[s].to_numpy()) for s in ("from", "to")})

    placed = face_log.with_edits(from_files(new), carried(from_files(old)), carried(read_revision(store, earlier)))
    if len(face_log.differing(placed, read_revision(store, manifest))):
        _append(store, manifest, placed, finding("revision_placed"))


def rate_again(store: Store, manifest: Manifest) -> None:
    """After new bands, give the intervals that were classed by their rating the class that it now stands for."""
    before = read_revision(store, manifest)
    if not (after := manifest.site.rate(before))["class"].equals(before["class"]):
        _append(store, manifest, after, finding("revision_rated"))


def _since_added(manifest: Manifest, entry: Import) -> tuple[int, float]:
    """The revision that added a file, and how far (m) the face log has been shifted since."""
    number = max(number for number, revision in enumerate(manifest.face_log, start=1) if revision.added == entry.id)
    return number, manifest.offset() - manifest.offset(number)


def withdraw_intervals(store: Store, manifest: Manifest, entry: Import) -> None:
    _append(store, manifest, _without(store, manifest, entry), finding("revision_removed", file=entry.name))


def _irregularities(table: pd.DataFrame) -> list[Finding]:
    return [
        finding("mapping_gap" if kind == "gap" else "mapping_overlap", count=len(found), metres=length_of(found))
        for kind, found in face_log.irregularities(table).groupby("kind")
    ]


def _without(store: Store, manifest: Manifest, entry: Import) -> pd.DataFrame:
    """The face log less a file's intervals, with the mapping that they had replaced."""
    current = read_revision(store, manifest)
    staying = ["", *(other.id for other in manifest.imports if other.id != entry.id)]
    earlier = read_revision(store, manifest, 0)
    for number, revision in enumerate(manifest.face_log):
        before = manifest.face_log[number - 1]
        if revision.added and number and store.is_intact(before.table, before.table_sha256):  # what it may have covered
            covered = shifted(read_revision(store, manifest, number), manifest.offset() - revision.offset)
            earlier = overlay(earlier, covered[covered["source"].isin(staying)])
    own = current["source"] == entry.id
    return overlay(parts_of(earlier, current[own], inside=True), current[~own])


def design_classes(store: Store, manifest: Manifest) -> pd.DataFrame:
    """The classes that the design expected. A later file holds where files overlap."""
    stationing = stationing_of(store, manifest)
    tables = (
        stationing.placed(manifest.site.rate(store.read_import(entry))).dropna(subset="from")
        for entry in manifest.of_kind("design")
    )
    return reduce(overlay, tables, face_log.EMPTY)
