"""The projects that the dashboard offers: those in its home folder, and those opened from elsewhere."""

import json
import os
from contextlib import suppress
from pathlib import Path

from rockdash.errors import RockdashError
from rockdash.files import LONGEST_NAME, safe_name, write_atomically
from rockdash.language import tr
from rockdash.storage.store import MANIFEST

_RECENT = ".recent.json"


def home() -> Path:
    return Path(os.environ.get("ROCKDASH_HOME") or Path.home() / "rockdash").expanduser().resolve()


def new_project_path(name: str) -> Path:
    name = name.strip()
    if safe_name(name) != name:
        raise RockdashError(
            tr(
                'Give the project a name of 1 to {longest_name} characters, without < > : " / \\ | ? * and not '
                "starting or ending with a dot.",
                longest_name=LONGEST_NAME,
            )
        )
    if (home() / name).exists():
        raise RockdashError(tr('A project named "{name}" already exists. Open it, or choose another name.', name=name))
    return home() / name


def unused_path(name: str) -> Path:
    """The first of "name", "name 2" and so on that is free."""
    names = (name if number == 1 else f"{name} {number}" for number in range(1, 10_000))
    return next(home() / candidate for candidate in names if not (home() / candidate).exists())


def _recent() -> list[Path]:
    with suppress(OSError, ValueError, TypeError):
        return [Path(text) for text in json.loads((home() / _RECENT).read_bytes())]
    return []


def remember(path: Path) -> None:
    """Note that a project was opened, so that it comes first after a restart."""
    recent = _recent()
    if recent[:1] != [path]:
        with suppress(RockdashError):
            paths = [str(other) for other in dict.fromkeys([path, *recent])]
            write_atomically(home() / _RECENT, json.dumps(paths[:30]).encode())


def projects(first: Path | None = None) -> dict[str, Path]:
    """Project folders by a name that tells them apart, the last opened first."""
    local = sorted(file.parent.resolve() for file in home().glob(f"*/{MANIFEST}"))
    paths = [path for path in dict.fromkeys([first, *_recent(), *local]) if path and (path / MANIFEST).is_file()]
    names = [path.name for path in paths]
    return {
        path.name if path.parent == home() or names.count(path.name) == 1 else f"{path.name} ({path.parent})": path
        for path in paths
    }
