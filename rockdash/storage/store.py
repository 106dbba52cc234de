"""The project folder on disk: atomic writes, and one writer at a time."""

import hashlib
import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
from filelock import FileLock, Timeout

from rockdash.errors import RockdashError, refusal
from rockdash.files import patiently, write_atomically
from rockdash.language import tr
from rockdash.reading.files.sources import PROJECT_FILE
from rockdash.storage import migrations
from rockdash.storage.manifest import FORMAT, Manifest

MANIFEST = PROJECT_FILE
_LOCK = ".lock"
_ABANDONED = 600  # s after which no writer can still be at a partial file
_last_saved = [b""]


class Stored(Protocol):
    """What it takes to read an import's table."""

    @property
    def name(self) -> str: ...
    @property
    def table(self) -> str: ...
    @property
    def table_sha256(self) -> str: ...


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def parquet_bytes(table: pd.DataFrame) -> memoryview:
    sink = pa.BufferOutputStream()
    pyarrow.parquet.write_table(
        pa.Table.from_pandas(table),
        sink,
        use_dictionary=False,
        compression="lz4",
        write_statistics=False,
        write_page_checksum=True,
    )
    return memoryview(sink.getvalue())


@lru_cache(maxsize=4)
def parse_manifest(content: bytes, store: "Store") -> Manifest:
    """The content of a project.json of any format so far, in today's."""
    name = store.path.name
    try:
        fields = json.loads(content)
        if fields["format"] > FORMAT:
            raise RockdashError(
                tr(
                    "The project {name} has format {format}, and this rockdash reads up to format {newest}. Install "
                    "a newer rockdash to open it.",
                    name=name,
                    format=fields["format"],
                    newest=FORMAT,
                )
            )
        return Manifest.model_validate(
            migrations.from_format_1(fields, store.read_table) if fields["format"] == 1 else fields
        )
    except (ValueError, KeyError, TypeError):
        raise RockdashError(
            tr("{manifest} of the project {name} is damaged. Restore it from a backup.", manifest=MANIFEST, name=name)
        ) from None


@lru_cache(maxsize=1)
def _format_of(content: bytes) -> int:
    return json.loads(content)["format"]


@dataclass(frozen=True)
class Store:
    """A project folder. It keeps nothing in memory, so every reader sees what the last writer saved."""

    path: Path
    cached: bool = True  # whether earlier results in its cache folder may be used

    @classmethod
    def open(cls, path: Path) -> "Store":
        if not (path / MANIFEST).is_file():
            raise refusal("not_a_project", path=str(path))
        store = cls(path.resolve())
        if store.manifest() and store._saved_format() < FORMAT:
            with suppress(RockdashError), store.edit():  # a project that cannot be written to is still read
                pass
        return store

    @classmethod
    def create(cls, path: Path) -> "Store":
        if path.is_file() or any(not file.name.startswith(".") for file in path.glob("*")):
            raise RockdashError(
                tr("{path} already exists and is not empty. Choose a new name for the project.", path=path)
            )
        write_atomically(path / MANIFEST, Manifest().model_dump_json(indent=1).encode())
        return cls(path.resolve())

    def manifest(self) -> Manifest:
        """The saved state. It is shared between readers: change it only through `edit`."""
        return self.manifest_of(self.saved())

    def manifest_of(self, saved: bytes) -> Manifest:
        return parse_manifest(saved, self)

    def saved(self) -> bytes:
        """The content of project.json. While that stays the same it is the same object, and so a cheap key."""
        if (content := self.read(MANIFEST)) != (known := _last_saved[0]):
            known = _last_saved[0] = content
        return known

    def _saved_format(self) -> int:
        return _format_of(self.saved())

    @contextmanager
    def edit(self) -> Iterator[Manifest]:
        """The newest state, under a lock, saved when the block ends without an error."""
        try:
            lock = FileLock(self.path / _LOCK).acquire(timeout=60)
        except Timeout:
            raise RockdashError(tr("Another rockdash is saving this project. Try again in a moment.")) from None
        except OSError as error:
            raise RockdashError(
                tr("The project cannot be changed ({strerror}). Check its folder.", strerror=error.strerror)
            ) from None
        with lock:
            before = self.manifest()
            manifest = before.model_copy(update={k: list(v) for k, v in before if isinstance(v, list)})
            yield manifest
            if (saved := self._saved_format()) < FORMAT:
                self.write(f"project.format-{saved}.json", self.read(MANIFEST))
            if manifest != before or saved < FORMAT:
                write_atomically(self.path / MANIFEST, manifest.model_dump_json(indent=1).encode())

    def read(self, name: str) -> bytes:
        try:
            return patiently((self.path / name).read_bytes)
        except OSError as error:
            raise self.lost(name, error) from None

    def write(self, name: str, content: bytes | memoryview) -> None:
        write_atomically(self.path / name, content)

    def read_table(self, name: str, columns: list[str] | None = None, sha256: str = "") -> pd.DataFrame:
        content = self.read(name)
        if sha256 and hashlib.sha256(content).hexdigest() != sha256:
            raise self.lost(name, ValueError())
        try:
            file = pyarrow.parquet.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
            return file.read(columns, use_threads=False, use_pandas_metadata=True).to_pandas(use_threads=False)
        except (pa.ArrowException, OSError) as error:
            raise self.lost(name, error) from None

    def read_import(self, entry: Stored, columns: list[str] | None = None) -> pd.DataFrame:
        """An imported file's table, checked against its hash."""
        try:
            return self.read_table(entry.table, columns, entry.table_sha256)
        except RockdashError:
            raise refusal("stored_table_lost", file=entry.name) from None

    def is_intact(self, name: str, sha256: str) -> bool:
        with suppress(RockdashError):
            return hashlib.sha256(self.read(name)).hexdigest() == sha256
        return False

    def sweep(self) -> None:
        """Delete the tables and runs that the manifest does not name, and what killed writes have left."""
        with suppress(RockdashError, OSError), self.edit() as manifest:
            named = {entry.table for entry in manifest.imports} | {revision.table for revision in manifest.face_log}
            named |= {f"runs/{number:04d}" for number in manifest.runs}
            # These are written only under the lock. Elsewhere, another writer may be at work.
            for pattern in (
                "imports/*.parquet",
                "face_log/*.parquet",
                "runs/[0-9]*",
                "imports/.*.partial",
                "face_log/.*.partial",
                ".*.partial",
            ):
                for path in self.path.glob(pattern):
                    if path.relative_to(self.path).as_posix() not in named:
                        shutil.rmtree(path) if path.is_dir() else path.unlink()
            for path in (path for depth in ("*", "*/*") for path in self.path.glob(f"{depth}/.*.partial")):
                if path.stat().st_mtime < time.time() - _ABANDONED:
                    path.unlink()

    def write_table(self, name: str, table: pd.DataFrame) -> None:
        self.write(name, parquet_bytes(table))

    def lost(self, name: str, error: Exception) -> RockdashError:
        reason = getattr(error, "strerror", None) or tr("it is damaged")
        return RockdashError(
            tr(
                "{name} in the project {project} cannot be read ({reason}). Restore it from a backup.",
                name=name,
                project=self.path.name,
                reason=reason,
            )
        )
