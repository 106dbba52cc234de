"""Writing a file whole, under a name that every system takes."""

import errno
import os
import re
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from rockdash.errors import RockdashError
from rockdash.language import tr

LONGEST_NAME = 60
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")  # device names on Windows
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
Result = TypeVar("Result")


def safe_name(name: str) -> str:
    """A file name that is valid on every system and names no folder."""
    cleaned = _FORBIDDEN.sub("_", re.split(r"[/\\]", name)[-1])[-LONGEST_NAME:].strip(" .")
    return f"_{cleaned}" if not cleaned or _RESERVED.fullmatch(cleaned) else cleaned


def patiently(action: Callable[[], Result]) -> Result:
    """Windows refuses a file for the moment that another program, or a virus scanner, has it open."""
    for _ in range(20):
        with suppress(PermissionError):
            return action()
        time.sleep(0.05)
    return action()


def write_atomically(path: Path, content: bytes | memoryview) -> None:
    """Write a file so that a crash or a full disk leaves the old content or the new, never a part."""
    partial = path.with_name(f".{uuid.uuid4().hex[:12]}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            patiently(lambda: partial.replace(path))
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        remedy = (
            tr("Free some disk space, and try again.")
            if error.errno in (errno.ENOSPC, errno.EDQUOT)
            else tr(
                "If Excel or another program has it open, close it there. Check that its folder may be written "
                "to, and try again."
            )
        )
        raise RockdashError(
            tr("{path} could not be saved ({strerror}).", path=path, strerror=error.strerror) + " " + remedy
        ) from None
