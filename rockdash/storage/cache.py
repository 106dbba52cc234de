"""Results kept in a project's cache folder. Deleting that folder loses only time."""

import io
import zipfile
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from rockdash.errors import RockdashError
from rockdash.storage.manifest import fingerprint
from rockdash.storage.store import Store

Arrays = dict[str, NDArray[Any]]
_VERSION = 6  # raise when the same inputs would give other results
_MOST_BYTES = 2**30


def pack_arrays(arrays: Arrays) -> memoryview:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getbuffer()


def read_arrays(store: Store, name: str) -> Arrays:
    try:
        with np.load(io.BytesIO(store.read(name)), allow_pickle=False) as file:
            return dict(file)
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise store.lost(name, error) from None


@dataclass(frozen=True)
class ArrayCache:
    """Sets of arrays by key. A project on a read-only or full disk works without it."""

    store: Store
    kind: str

    def _name(self, key: object) -> str:
        return f"cache/{self.kind}-{fingerprint(_VERSION, key)}.npz"

    def get(self, key: object) -> Arrays | None:
        with suppress(RockdashError):
            return read_arrays(self.store, self._name(key)) if self.store.cached else None
        return None

    def put(self, key: object, arrays: Arrays) -> None:
        with suppress(RockdashError):
            self.store.write(self._name(key), pack_arrays(arrays))


@dataclass(frozen=True)
class MappedArrays:
    """Large flat arrays in the cache, of which only the parts that are used get read.

    They hold their file open, which on Windows keeps it from being deleted, so they are not to be kept.
    """

    store: Store
    name: str

    @classmethod
    def of(cls, store: Store, key: object) -> "MappedArrays":
        return cls(store, f"cache/mapped/{fingerprint(_VERSION, key)}.arrow")

    def get(self, *prefixes: str) -> Arrays | None:
        """Those whose names start in one of these ways."""
        with suppress(OSError, pa.ArrowException):
            if self.store.cached:
                with pa.memory_map(str(self.store.path / self.name)) as file:
                    (row := pa.ipc.open_file(file).get_batch(0)).validate()
                names = [name for name in row.schema.names if name.startswith(prefixes)]
                return {name: row[name].values.to_numpy(zero_copy_only=False) for name in names}
        return None

    def put(self, arrays: Arrays) -> bool:
        """Whether they could be saved."""
        if not self.store.cached:
            return False
        cells = {name: pa.LargeListArray.from_arrays([0, len(array)], array) for name, array in arrays.items()}
        row, sink = pa.record_batch(cells), pa.BufferOutputStream()
        with pa.ipc.new_file(sink, row.schema) as file:
            file.write(row)
        with suppress(RockdashError):
            self.store.write(self.name, memoryview(sink.getvalue()))
            return True
        return False


def keep_only(store: Store, used: Collection[MappedArrays]) -> None:
    """Delete all other mapped arrays."""
    for file in set(store.path.glob("cache/mapped/*.arrow")) - {store.path / arrays.name for arrays in used}:
        with suppress(OSError):
            file.unlink()


def cached_table(store: Store, kind: str, key: object, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    name = f"cache/{kind}-{fingerprint(_VERSION, key)}.parquet"
    with suppress(RockdashError):
        if store.cached:
            return store.read_table(name)
    table = compute()
    with suppress(RockdashError):
        store.write_table(name, table)
    prune(store)
    return table


def prune(store: Store) -> None:
    """Delete the oldest results beyond a gigabyte. Mapped arrays do not count."""
    with suppress(OSError):
        files = sorted(
            ((file.stat(), file) for file in store.path.glob("cache/*.*")), key=lambda pair: -pair[0].st_mtime
        )
        for total, (_, file) in zip(np.cumsum([stat.st_size for stat, _ in files]), files, strict=True):
            if total > _MOST_BYTES:
                file.unlink()
