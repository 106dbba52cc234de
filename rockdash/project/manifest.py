"""The content of project.json. Every other file in a project counts only once this names it."""

import hashlib

from pydantic import BaseModel

from rockdash.classes import likely_scheme
from rockdash.reading.layout import INTERVAL_KINDS, Conditions, Kind, Layout
from rockdash.settings import Settings

FORMAT = 1


class Import(BaseModel):
    """One imported file and its receipt. Times are in µs, and count from zero unless `clock`."""

    sha256: str
    name: str
    path: str  # relative to the project for files that were uploaded
    member: str = ""
    imported: str
    kind: Kind
    layout: Layout
    table: str  # the stored table's file name
    table_sha256: str = ""
    rows: int
    clock: bool = False
    start: int | None = None
    end: int | None = None
    interval: int | None = None
    chainage: tuple[float, float] | None = None  # first and last, m
    classes: list[str] = []
    conditions: Conditions = Conditions()
    notes: list[str] = []

    @property
    def id(self) -> str:
        return self.sha256[:16]

    @property
    def is_recording(self) -> bool:
        return self.kind == "recording"

    def with_conditions(self, conditions: Conditions) -> "Import":
        return self.model_copy(
            update={"conditions": conditions, "classes": list(filter(None, [conditions.rock_class]))}
        )


class Revision(BaseModel):
    """One saved state of the face log."""

    table: str
    table_sha256: str
    saved: str
    reason: str
    added: str = ""  # the id of the import that made it, if one did
    classes: list[str]


class Exclusion(BaseModel):
    """A cycle kept out of training, known by a point inside it so that later imports do not move it."""

    source: str  # an import's id, or empty for clock time
    at: int  # µs on that source's own time, or a table's row number
    reason: str


class Manifest(BaseModel):
    format: int = FORMAT
    synthetic: bool = False
    settings: Settings = Settings()
    imports: list[Import] = []
    layouts: list[Layout] = []  # what the user chose, newest first
    face_log: list[Revision] = []
    exclusions: list[Exclusion] = []
    runs: list[int] = []
    run_in_use: int | None = None

    def of_kind(self, kind: Kind) -> list[Import]:
        return [entry for entry in self.imports if entry.kind == kind]

    @property
    def data_files(self) -> list[Import]:
        return [entry for entry in self.imports if entry.kind not in INTERVAL_KINDS]

    @property
    def is_rig(self) -> bool:
        return any(entry.is_recording for entry in self.imports)

    @property
    def logged_classes(self) -> set[str]:
        """Every class text in the face log and in the data files."""
        lists = [e.classes for e in self.data_files] + [r.classes for r in self.face_log[-1:]]
        return {text for texts in lists for text in texts}

    @property
    def known_classes(self) -> tuple[str, ...]:
        """The classes that new labels must belong to; empty while that is still open."""
        scheme = likely_scheme(self.logged_classes, self.settings.classes)
        return scheme.names if scheme and (self.logged_classes or self.settings.classes) else ()


def fingerprint(*parts: object) -> str:
    """A short name for a combination of values."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
