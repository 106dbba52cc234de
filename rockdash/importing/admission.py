"""Taking one parsed file into a manifest that is being edited, whole or not at all."""

from rockdash.errors import RockdashError, refusal
from rockdash.findings import Finding, finding
from rockdash.importing import revisions
from rockdash.importing.drive import checks, overlaps
from rockdash.importing.drive.courses import course_of
from rockdash.importing.parsing import Parsed, is_whole
from rockdash.importing.receipts import Receipt, unchanged
from rockdash.language import N_
from rockdash.storage.manifest import Import, Manifest
from rockdash.storage.store import Store

_REMEMBERED = 20  # layouts


def admit(store: Store, manifest: Manifest, parsed: Parsed | Receipt, saved: dict[str, float]) -> Receipt:
    """`saved` has the time at which each file of this import was last saved, by its id. It gains this one's."""
    if isinstance(parsed, Receipt):
        return parsed
    entry = parsed.course.entry
    known = manifest.with_content(entry.sha256)
    mending = known is not None and not is_whole(store, manifest, known)
    if known and not mending and (known.layout, known.conditions) == (entry.layout, entry.conditions):
        return unchanged(manifest, parsed.name, known)
    try:
        versions = [known] if known else overlaps.earlier_versions(store, manifest, parsed.course)
        others = [old for old in manifest.imports if old not in versions]
        _check_company(parsed, others)
        order = _settled_date_order(manifest, parsed)
        entry.id = _id_of(entry, known, versions, others)
        # A file that is read again was taken once, and is being corrected. Its own earlier version may contradict it.
        intact = [
            old
            for old in manifest.imports
            if old not in versions or (old.clock and store.is_intact(old.table, old.table_sha256))
        ]
        newcomer = checks.Newcomer(store, manifest, parsed.course, intact, parsed.given)
        if not (known or parsed.given.confirmed or entry.is_recording) and (asked := checks.question(newcomer)):
            return Receipt(parsed.name, "failed", asked.about(file=parsed.name), held=True, course=parsed.course)
        imports = _with_entry(store, manifest, parsed, known, others, saved)
        if known and known.table_sha256 == entry.table_sha256:
            entry.table = known.table  # so that no run looks out of date
        store.write(entry.table, parsed.content)
        entry.notes += _face_log_notes(store, manifest, parsed, known, versions, mending)
    except RockdashError as error:
        return Receipt(parsed.name, "failed", error.finding.about(file=error.finding.values.get("file", parsed.name)))
    entry.notes += [Finding("stored_table_mended")] * mending + [Finding("confirmed")] * bool(
        parsed.given.confirmed or parsed.given.answered
    )
    entry.notes += [finding("replaces", other=old.name, imported=old.imported[:10]) for old in versions if not known]
    manifest.imports, manifest.settings = imports, manifest.settings.changed(date_order=order)
    saved[entry.id] = parsed.modified
    _remember(manifest, parsed)
    return Receipt(parsed.name, "imported", entry=entry)


def _check_company(parsed: Parsed, others: list[Import]) -> None:
    """A tunnel takes recordings that have a start on the clock. Those with a class of their own belong to a rig."""
    entry = parsed.course.entry
    recordings = [old for old in others if old.is_recording]
    tunnel = len(recordings) < len(others)
    if entry.is_recording and tunnel and not entry.conditions.start:
        raise refusal("recording_in_tunnel", file=parsed.name)
    if not (entry.is_recording or tunnel) and any(old.classes or not old.conditions.start for old in recordings):
        raise refusal("tunnel_in_rig", file=parsed.name)


def _id_of(entry: Import, known: Import | None, versions: list[Import], others: list[Import]) -> str:
    """A newer version keeps the id by which exclusions and the face log know it. A table's rows may have moved."""
    if known or (versions and entry.kind in ("log", "face_log")):
        return versions[-1].id
    return entry.sha256[16:32] if entry.id in (old.id for old in others) else entry.id


def _with_entry(
    store: Store,
    manifest: Manifest,
    parsed: Parsed,
    known: Import | None,
    others: list[Import],
    saved: dict[str, float],
) -> list[Import]:
    """The project's imports with a new one among them. Where logs overlap, the later in this list holds."""
    course, entry = parsed.course, parsed.course.entry
    if entry.kind == "cycles":
        entry.notes += overlaps.table_notes(store, course, others)
    if known:
        entry.covers, entry.repeats_hour = known.covers, known.repeats_hour
        return [entry if old is known else old for old in manifest.imports]
    imports, names = [*others, entry], manifest.names
    for old in overlaps.at_same_time(others, entry):
        other = course_of(old, store.read_import(old))[0]
        if repeated := overlaps.repeated_hour(course, other):
            repeated[1].repeats_hour = repeated[0]
            entry.notes.append(finding("hour_in_two_files", other=names[old.id]))
        elif saved.get(old.id, 0) > parsed.modified:  # of files that come together, the one saved last is the newer
            other.entry.covers = overlaps.covered_times(other)
            entry.notes += overlaps.log_notes(course, other, names[old.id], names[old.id])
            imports = [*(kept for kept in imports if kept.id != old.id), old]
        else:
            entry.covers = overlaps.covered_times(course)
            entry.notes += overlaps.log_notes(course, other, names[old.id], N_("this file"))
        imports = [other.entry if kept.id == old.id else kept for kept in imports]
    return imports


def _face_log_notes(
    store: Store, manifest: Manifest, parsed: Parsed, known: Import | None, versions: list[Import], mending: bool
) -> list[Finding]:
    """Bring the face log in line with a file that is, or was read as, one."""
    entry, was = parsed.course.entry, next((old for old in versions[::-1] if old.kind == "face_log"), None)
    if entry.kind in ("design", "events"):
        revisions.placed(store, manifest, parsed.course.table)  # which refuses rings that cannot be placed
    if entry.kind != "face_log":
        if was:
            revisions.withdraw_intervals(store, manifest, was)
        return []
    table, newest = revisions.placed(store, manifest, parsed.course.table), manifest.face_log[-1:]
    if was is None or not all(store.is_intact(revision.table, revision.table_sha256) for revision in newest):
        return revisions.add_intervals(store, manifest, table, entry)
    if mending:
        return []
    return (revisions.remap_intervals if known else revisions.update_intervals)(store, manifest, table, entry, was)


def _remember(manifest: Manifest, parsed: Parsed) -> None:
    chosen, dropped = parsed.chosen, {name for name, column in parsed.chosen.kept.items() if not column}
    kept = [*(name for name in manifest.kept if name not in dropped), *parsed.course.entry.layout.kept]
    manifest.kept = list(dict.fromkeys(kept))
    if chosen.kind or chosen.columns:
        older = [old for old in manifest.layouts if old.header != chosen.header]
        manifest.layouts = [chosen.model_copy(update={"kept": {}}), *older][:_REMEMBERED]


def _settled_date_order(manifest: Manifest, parsed: Parsed) -> str:
    settled, proven = manifest.settings.date_order, parsed.date_order
    if "auto" not in (settled, proven) and settled != proven:
        raise refusal("date_order_differs", file=parsed.name, found=proven, settled=settled)
    return proven if settled == "auto" else settled
