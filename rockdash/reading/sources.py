"""Finding the files behind a path, and getting their bytes."""

import gzip
import hashlib
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import pyarrow as pa

from rockdash.errors import RockdashError

TABLE_SUFFIXES = ("csv", "tsv", "txt", "xlsx", "xls", "parquet")
SUFFIXES = (*TABLE_SUFFIXES, "gz", "zip")
MAX_BYTES = 2**30  # one file, unpacked; a day of 199 columns at 1 Hz is a ninth of this
MAX_MEMBERS = 50_000
_HELD = 2**27
_BLOCK = 2**20

_UNREADABLE = (OSError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Content:
    """A file's first `size` bytes. A logger may be adding more meanwhile."""

    file: pa.NativeFile
    size: int

    @classmethod
    def of(cls, data: bytes) -> "Content":
        return cls(pa.BufferReader(data), len(data))

    def part(self, start: int = 0, length: int | None = None) -> bytes:
        start = max(start, 0)
        return self.file.read_at(min(length or self.size, self.size - start), start)

    def sha256(self) -> str:
        digest = hashlib.sha256()
        for start in range(0, self.size, _BLOCK):
            digest.update(self.part(start, _BLOCK))
        return digest.hexdigest()


@dataclass(frozen=True)
class Source:
    """A file on disk, or one member of a zip archive."""

    path: Path
    member: str = ""

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name or self.path.name

    @contextmanager
    def open(self) -> Iterator[Content]:
        """The unpacked content. Archives are unpacked in memory, so a member's name never becomes a path."""
        try:
            if self.member:
                with zipfile.ZipFile(self.path) as archive, archive.open(self.member) as member:
                    self._check_size(archive.getinfo(self.member).file_size)
                    file = pa.BufferReader(self._unpack(member))
            elif self.name.lower().endswith(".gz"):
                with self.path.open("rb") as packed:
                    file = pa.BufferReader(self._unpack(packed))
            else:  # read in blocks, which is faster than holding a large file whole
                file = pa.OSFile(str(self.path))
        except _UNREADABLE as error:
            raise _cannot_read(self.name, error) from None
        with file:
            self._check_size(file.size())
            try:
                yield Content(file, file.size())
            except OSError as error:
                raise _cannot_read(self.name, error) from None

    def _unpack(self, file: "gzip._ReadableFileobj") -> bytes:
        if not self.name.lower().endswith(".gz"):
            return file.read(-1)
        with gzip.open(file) as unpacked:
            if len(start := unpacked.read(_HELD + 1)) <= _HELD:
                return start
            # The rest is counted in pieces first, so that an oversized file is refused without being held.
            while unpacked.read(2**24):
                self._check_size(unpacked.tell())
            unpacked.seek(0)
            return unpacked.read()

    def _check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise RockdashError(
                f"{self.name} is larger than the limit of {MAX_BYTES // 2**20:,} MB for one unpacked file. "
                "Export shorter periods, such as one file a day."
            )


def _cannot_read(name: str, error: Exception) -> RockdashError:
    reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
    return RockdashError(
        f"{name} cannot be read ({reason}). Close it in other programs, or copy it again if it is damaged."
    )


def natural_order(name: str) -> list[str]:
    """A sort key that puts cycle_2 before cycle_10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())]


def _is_data(relative: PurePosixPath, suffixes: tuple[str, ...]) -> bool:
    hidden = any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in relative.parts)
    return not hidden and relative.suffix.lower().lstrip(".") in suffixes


def find_sources(path: Path) -> list[Source]:
    """The data files in a file, a folder with its subfolders, or a zip archive."""
    if path.is_dir():
        files = [
            file
            for file in path.rglob("*")
            if _is_data(PurePosixPath(file.relative_to(path).as_posix()), SUFFIXES) and file.is_file()
        ]
        files.sort(key=lambda file: natural_order(str(file)))
        found = [source for file in files for source in _members(file)]
    elif path.exists():
        found = _members(path)
    else:
        raise RockdashError(f"{path} does not exist. Check the spelling, and that its drive is connected.")
    if not found:
        raise RockdashError(f"{path.name} holds no data files ({', '.join(SUFFIXES)}). Choose another.")
    return found


def _members(path: Path) -> list[Source]:
    # A damaged archive stays one source, and gets its own message without stopping the others.
    if path.suffix.lower() != ".zip" or not zipfile.is_zipfile(path):
        return [Source(path)]
    try:
        with zipfile.ZipFile(path) as archive:
            names = [n for n in archive.namelist() if _is_data(PurePosixPath(n), (*TABLE_SUFFIXES, "gz"))]
    except _UNREADABLE as error:
        raise _cannot_read(path.name, error) from None
    if len(names) > MAX_MEMBERS:
        raise RockdashError(f"{path.name} holds more than the limit of {MAX_MEMBERS:,} files. Split it.")
    return [Source(path, name) for name in sorted(names, key=natural_order)]
