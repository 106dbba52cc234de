"""Finding an imported file again, and taking it out."""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from rockdash.errors import RockdashError
from rockdash.importing import revisions
from rockdash.language import listed, tr
from rockdash.reading.files.sources import Source
from rockdash.storage.manifest import Import, Manifest
from rockdash.storage.store import Store


def import_named(store: Store, file: str) -> Import:
    """The one import that a text stands for: its name in the project, its path, or the start of its SHA-256."""
    manifest, path = store.manifest(), Path(file).expanduser().resolve()
    names = manifest.names
    at_path = [entry for entry in manifest.imports if store.path / entry.path == path]
    found = (
        [entry for entry in at_path if len(at_path) == 1 or is_intact(store, entry)]
        or [entry for entry in manifest.imports if entry.name == file]
        or [entry for entry in manifest.imports if names[entry.id] == file.replace("\\", "/")]
        or [entry for entry in manifest.imports if len(file) >= 8 and entry.sha256.startswith(file)]
        or at_path
    )
    if len(found) == 1:
        return found[0]
    choices = "; ".join(
        listed([names[entry.id], entry.sha256[:12]], "or") for entry in (found or manifest.imports)[-10:]
    )
    problem = (
        tr("{count} imported files are called {file}.", count=len(found), file=file)
        if found
        else tr("No imported file is called {file}.", file=file)
    )
    raise RockdashError(problem + (" " + tr("Name one, such as: {choices}.", choices=choices)) * bool(choices))


def is_intact(store: Store, entry: Import) -> bool:
    with suppress(RockdashError), Source(store.path / entry.path, entry.member).open() as original:
        return original.sha256() == entry.sha256
    return False


def remove_imports(store: Store, ids: Collection[str], keep_uploads: bool = False) -> None:
    """Take files' data out of the project. Runs that were trained on them stay as they are."""
    with store.edit() as manifest:
        before = manifest.model_copy()
        for entry in (entry for entry in before.imports if entry.id in ids):
            manifest.imports = [other for other in manifest.imports if other is not entry]
            if entry.kind == "face_log":
                revisions.withdraw_intervals(store, manifest, entry)
    store.sweep()
    if not keep_uploads:
        discard_uploads(store, before)


def discard_uploads(store: Store, before: Manifest) -> None:
    """Delete the uploads that only replaced or removed imports used."""
    for path in {entry.path for entry in before.imports} - {entry.path for entry in store.manifest().imports}:
        if re.fullmatch(r"uploads/\w+/[^/\\]+", path):
            with suppress(OSError):
                (store.path / path).unlink()
