"""A project's settings, files, face log and samples."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import lru_cache
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from rockdash.channels import SECOND
from rockdash.classes import MAX_CLASSES, scheme_for
from rockdash.errors import RockdashError, refusal
from rockdash.extraction.drive import load_drive
from rockdash.extraction.exclusions import covers, exclusion_of, holds
from rockdash.extraction.logs import LogFile, log_files
from rockdash.extraction.recordings import Recording, recordings
from rockdash.extraction.sampling import extract
from rockdash.findings import Finding, finding
from rockdash.importing import folders, held, imports, previews, removal, revisions, uploads
from rockdash.importing import seen as seen_files
from rockdash.importing.conditions import set_conditions
from rockdash.importing.placing import stationing_of
from rockdash.importing.receipts import Receipt
from rockdash.language import tr
from rockdash.progress import Progress, no_progress
from rockdash.reading.files.sources import Source
from rockdash.reading.headers import column_called
from rockdash.reading.layout import KIND_LABELS, Conditions, Layout
from rockdash.samples import Samples
from rockdash.settings import Settings, written
from rockdash.storage.manifest import Acknowledgement, Check, Event, Import, Manifest
from rockdash.storage.store import MANIFEST, Store, now
from rockdash.tunnel.geology import events, face_log
from rockdash.tunnel.stationing import Stationing

_LEADING = ["cycle", "chainage", "time", "class", "stable_seconds"]
_TRAILING = [
    *("specific_energy", "torque_ratio", "weak_ground"),
    *("logged_class", "straddles", "suspicious", "excluded", "file"),
]


@lru_cache(maxsize=4)
def _samples(store: Store, saved: bytes, settings: Settings) -> Samples:
    return extract(store, Manifest.model_validate_json(saved).model_copy(update={"settings": settings}), settings)


@lru_cache(maxsize=2)
def sample_state(store: Store, saved: bytes) -> bytes:
    """The part of a project that its samples depend on, besides the settings."""
    return store.manifest_of(saved).model_dump_json(include={"imports", "face_log", "exclusions", "checks"}).encode()


def samples_of(store: Store, saved: bytes, settings: Settings | None = None) -> Samples:
    """The samples of the project as it was `saved`."""
    own = store.manifest_of(saved).settings
    return _samples(store, sample_state(store, saved), settings.changed(**own.facts) if settings else own)


@lru_cache(maxsize=2)
def _log_files(store: Store, saved: bytes) -> tuple[LogFile, ...]:
    return log_files(store.manifest_of(saved))


class ProjectData:
    def __init__(self, path: str | PathLike[str], create: bool = False) -> None:
        folder = Path(path).expanduser()
        self.store = Store.create(folder) if create and not (folder / MANIFEST).exists() else Store.open(folder)

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    @property
    def path(self) -> Path:
        return self.store.path

    @property
    def manifest(self) -> Manifest:
        return self.store.manifest()

    @property
    def state(self) -> Hashable:
        """Equal for as long as nothing in the project changes."""
        return self.store, self.store.saved()

    @property
    def settings(self) -> Settings:
        return self.manifest.settings

    def set(self, seen: Settings | None = None, /, **changes: object) -> Settings:
        """Change settings. Given the settings as last `seen`, it refuses to undo someone else's change."""
        with self.store.edit() as manifest:
            current = manifest.settings
            manifest.settings = current.changed(**changes)
            for name in changes if seen else ():
                if getattr(current, name) not in (getattr(seen, name), getattr(manifest.settings, name)):
                    value = written(getattr(current, name))
                    raise refusal("setting_changed", name=name, title=Settings.title(name), value=value)
            if (classes := manifest.settings.classes) != current.classes:
                if len(classes) > MAX_CLASSES:
                    raise RockdashError(
                        tr(
                            "{count} classes are more than the limit of {max_classes}. Group them.",
                            count=len(classes),
                            max_classes=MAX_CLASSES,
                        )
                    )
                manifest.check_classes_listed()
                scheme_for(manifest.logged_classes, classes)
            if manifest.face_log and manifest.settings.equations != current.equations:
                revisions.place_again(self.store, manifest, current)
            if manifest.settings.rating_bands != current.rating_bands:
                revisions.rate_again(self.store, manifest)
        return manifest.settings

    def import_files(
        self,
        *paths: str | PathLike[str],
        columns: Mapping[str, str] | None = None,
        units: Mapping[str, str] | None = None,
        kind: str | None = None,
        keep: Iterable[str] = (),
        confirm: bool = False,
        progress: Progress = no_progress,
        **conditions: object,
    ) -> list[Receipt]:
        """Import files, folders or zip archives. Each file gets a receipt; a bad one stops no other.

        A file that contradicts the drive fails, unless you `confirm` that it is right.
        `keep` names further columns to keep as channels. Without paths, it applies to the files already imported.
        Recordings also take
        `rock_class`, `sample_rate` (Hz), `rpm` `advance_rate` (mm/min) and, in a tunnel, a `start`.
        """
        if kind not in (None, *KIND_LABELS):
            raise RockdashError(
                tr(
                    'There is no kind "{kind}". Choose from: {kind_labels}.',
                    kind=kind,
                    kind_labels=", ".join(KIND_LABELS),
                )
            )
        kept = {column: column for column in ([keep] if isinstance(keep, str) else keep)}
        choices = {"kind": kind, "columns": columns or {}, "units": units or {}, "kept": kept, "confirmed": confirm}
        chosen = Layout.model_validate(choices | {"conditions": Conditions().changed(**conditions)})
        sources, failures = self.sources(Path(path).expanduser() for path in paths)
        if kept and not paths:
            sources, failures = self.originals(self.manifest.data_files)
        receipts = [*failures, *self.import_sources(dict.fromkeys(sources, chosen), progress).values()]
        self.remember_folders(Path(path).expanduser() for path in paths)
        absent = [column for column in kept if not column_called(self.manifest.kept, column)]
        return receipts + [Receipt(column, "failed", finding("nothing_to_keep", column=column)) for column in absent]

    sources = staticmethod(imports.sources_under)

    def originals(self, entries: Iterable[Import]) -> tuple[list[Source], list[Receipt]]:
        """The files that imports were read from, and a receipt for each that has moved or changed."""
        return imports.originals(self.store, entries)

    def source_names(self, sources: Iterable[Source]) -> dict[Source, str]:
        return imports.source_names(self.store, sources)

    def preview(self, source: Source, choices: Mapping[Source, Layout]) -> previews.Preview:
        """One of some files, as importing them all would read it."""
        return previews.preview(self.manifest, source, choices, self.source_names(choices))

    def import_sources(
        self, choices: Mapping[Source, Layout], progress: Progress = no_progress
    ) -> dict[Source, Receipt]:
        return imports.import_sources(self.store, choices, progress)

    def held_files(self) -> list[held.Held]:
        """The files that wait for an answer before they can be imported."""
        return held.read(self.store)

    def leave_out(self, sources: Collection[Source]) -> None:
        """Stop asking about held files."""
        held.update(self.store, sources)
        seen_files.note(self.store, {source: seen_files.stamp_of(source) for source in sources})

    def remember_folders(self, paths: Iterable[Path]) -> None:
        folders.remember(self.store, paths)

    def forget_folder(self, folder: str) -> None:
        """Let updates no longer look for new files there."""
        folders.forget(self.store, folder)

    def unread_files(self) -> list[Finding]:
        return folders.unread(self.store)

    def acknowledge(self, place: float, level: str, note: str) -> None:
        """Note that the warning at a place has been seen. Doing so again adds nothing, unless with another note."""
        with self.store.edit() as manifest:
            notes = [seen.note for seen in manifest.acknowledged if (seen.place, seen.level) == (place, level)]
            if notes and note.strip() in ("", *notes):
                return
            manifest.acknowledged = [
                *manifest.acknowledged,
                Acknowledgement(place=place, level=level, note=note.strip(), seen=now()),
            ]

    def upload(self, name: str, content: bytes) -> Path:
        """Keep a file in the project, where it waits for its import."""
        return uploads.save_upload(self.store, name, content)

    def waiting_uploads(self) -> list[Path]:
        return uploads.waiting(self.store)

    def discard_uploads(self, paths: Iterable[Path]) -> None:
        uploads.discard(self.store, paths)

    def recordings(self) -> list[Recording]:
        return recordings(self.store, self.manifest)

    def set_conditions(self, changes: Mapping[str, Mapping[str, object]]) -> None:
        """Change what is known about recordings, by their id."""
        set_conditions(self.store, changes)

    def remove(self, file: str | PathLike[str]) -> str:
        """Take out an imported file, given by its name, its path or its SHA-256. Returns its name."""
        entry = removal.import_named(self.store, str(file))
        name = self.manifest.names[entry.id]
        removal.remove_imports(self.store, [entry.id])
        return name

    def add_face_log(
        self, path: str | PathLike[str], columns: Mapping[str, str] | None = None, confirm: bool = False
    ) -> list[Receipt]:
        """Add mapped intervals. They replace earlier mapping wherever they reach."""
        return self.import_files(path, columns=columns, kind="face_log", confirm=confirm)

    def face_log(self) -> pd.DataFrame:
        """The mapped intervals: `from`, `to` (m), `class` as logged, and any ratings and further columns."""
        table = self.stationing().written(self.face_log_revision())
        columns = ["from", "to", "class", *face_log.logged_columns(table)]
        own = {name: title for name in columns if (title := name.removeprefix(face_log.LOGGED)) not in columns}
        return table[columns].rename(columns=own)

    def design(self) -> pd.DataFrame:
        """The design's intervals, as places."""
        return revisions.design_classes(self.store, self.manifest)

    def add_events(self, path: str | PathLike[str], columns: Mapping[str, str] | None = None) -> list[Receipt]:
        """Add collapses, faults, inflows, probe holes, forecasts or remarks."""
        return self.import_files(path, columns=columns, kind="events")

    def events(self) -> pd.DataFrame:
        """The imported and the typed events in driving order: `from`, `to` (m), `type` and `note`."""
        stationing = self.stationing()
        return stationing.written(face_log.as_driven(self.placed_events(), stationing.direction))

    def placed_events(self) -> pd.DataFrame:
        manifest, stationing = self.manifest, self.stationing()
        tables = [*map(self.store.read_import, manifest.of_kind("events")), self.typed_events()]
        table = pd.concat([events.EMPTY, *map(stationing.placed, tables)])[list(events.EMPTY)].dropna(subset="from")
        low, high = np.sort(table[["from", "to"]].to_numpy(float), axis=1).T
        return table.assign(**{"from": low, "to": high}).drop_duplicates(ignore_index=True)

    def typed_events(self) -> pd.DataFrame:
        rows = [(event.start, event.end, event.type, event.note) for event in self.manifest.events]
        return pd.DataFrame(rows, columns=events.EMPTY.columns).astype(events.EMPTY.dtypes)

    def save_events(self, table: pd.DataFrame, seen: list[Event]) -> None:
        """Put these in place of the typed events, unless someone has changed those since they were `seen`."""
        with self.store.edit() as manifest:
            if manifest.events != seen:
                raise RockdashError(tr("The events were changed elsewhere. Discard your edits, and type them again."))
            rows = table[list(events.EMPTY)].to_numpy().tolist()
            manifest.events = [Event(start=start, end=end, type=kind, note=note) for start, end, kind, note in rows]

    def prefer(self, **choices: object) -> None:
        """Save what the section shows (`tracks`, `hidden`), or a report's `author` and `comments`."""
        with self.store.edit() as manifest:
            manifest.preferences = manifest.preferences.model_validate(manifest.preferences.model_dump() | choices)

    def stationing(self) -> Stationing:
        return stationing_of(self.store, self.manifest)

    def face_log_revision(self, number: int | None = None) -> pd.DataFrame:
        return revisions.read_revision(self.store, self.manifest, number)

    def placed(self, intervals: pd.DataFrame) -> pd.DataFrame:
        """Intervals in the site's chainage or rings, as the places that revisions hold."""
        return revisions.placed(self.store, self.manifest, intervals)

    def save_face_log(self, intervals: pd.DataFrame, reason: Finding, seen: int | None, shift: float = 0) -> None:
        revisions.save_revision(self.store, seen, intervals, reason, shift)

    def revert_face_log(self, revision: int, seen: int | None = None) -> None:
        """Make an earlier revision (from 1; 0 is no face log) the newest. The present one is kept too."""
        revisions.revert(self.store, revision, seen)

    def extract(self, settings: Settings | None = None) -> Samples:
        """The samples, with features kept apart from their origin."""
        return samples_of(self.store, self.store.saved(), settings)

    @property
    def log_files(self) -> tuple[LogFile, ...]:
        return _log_files(self.store, self.store.saved())

    def read_logs(self, progress: Progress = no_progress) -> None:
        """Pack the logs that are new, which `extract` would otherwise do without a word."""
        if files := self.log_files:
            load_drive(self.store, files, progress)

    def samples(self) -> pd.DataFrame:
        """One row per cycle, in driving order, or per window."""
        samples = self.extract()
        if samples.is_rig:
            return samples.table()[[*samples.place, "class", "rpm", "advance_rate", *samples.features]]
        return samples.table()[
            [
                *_LEADING,
                *samples.features,
                *_TRAILING,
                *samples.origin.filter(["ring", "outside_band", "by_hand"]).dropna(axis=1, how="all"),
            ]
        ]

    def exclude(self, cycle: int, reason: str) -> None:
        """Keep a cycle (by its number in `samples`) out of training."""
        if not reason.strip():
            raise RockdashError(tr("Give a reason for excluding the cycle, so that others can judge it later."))
        self._set_exclusion(cycle, reason.strip())

    def include(self, cycle: int) -> None:
        """Let an excluded cycle back into training."""
        self._set_exclusion(cycle, "")

    def check(self, cycle: int, stage: tuple[float, float] | None = None, reason: str = "") -> None:
        """Mark a logged cycle as checked. With a reason, set its stable `stage`, in seconds from its start."""
        if stage and not reason.strip():
            raise RockdashError(tr("Give a reason for the stage, so that others can judge it later."))
        row = self._logged_cycle(cycle)
        span = None
        if stage:
            if not 0 <= stage[0] < stage[1] <= np.ceil(row["seconds"]):
                raise RockdashError(
                    tr(
                        "The stage must start before it ends, within the cycle's {seconds:,.0f} s.",
                        seconds=row["seconds"],
                    )
                )
            pace = (row["last"] - row["first"]) / row["seconds"] if row["seconds"] else SECOND
            span = (round(row["first"] + stage[0] * pace), round(row["first"] + stage[1] * pace))
        at = sum(span or (int(row["first"]), int(row["last"]))) // 2
        self._set_check(cycle, [Check(source=row["source"], at=at, stage=span, reason=reason.strip())])

    def uncheck(self, cycle: int) -> None:
        """Take a cycle's mark away, and leave its stable stage to the rule."""
        self._logged_cycle(cycle)
        self._set_check(cycle, [])

    def _logged_cycle(self, cycle: int) -> pd.Series:
        origin = self.extract().origin
        if not 1 <= cycle <= len(origin) or pd.isna(origin.loc[cycle - 1].get("log_cycle")):
            raise RockdashError(tr("The project has no cycle {cycle} from a raw log.", cycle=cycle))
        return origin.loc[cycle - 1]

    def _set_check(self, cycle: int, new: list[Check]) -> None:
        own = self.extract().origin[cycle - 1 : cycle]
        with self.store.edit() as manifest:
            manifest.checks = [*(old for old in manifest.checks if not holds(own, old).any()), *new]

    def _set_exclusion(self, cycle: int, reason: str) -> None:
        if self.manifest.is_rig:
            raise RockdashError(tr("A rig project has no cycles. Remove the recording, or clear its class, instead."))
        cycles = self.extract().table()
        if not 1 <= cycle <= len(cycles):
            raise RockdashError(
                tr("There is no cycle {cycle}. The project has {count:,}.", cycle=cycle, count=len(cycles))
            )
        with self.store.edit() as manifest:
            manifest.exclusions = [old for old in manifest.exclusions if not covers(cycles, old)[cycle - 1]]
            if reason:
                manifest.exclusions.append(exclusion_of(cycles.loc[cycle - 1], reason))
