"""Setting up a checkout's own Python environment. It runs before anything is installed."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
_ENVIRONMENT = CHECKOUT / ".venv"
_PYTHON = _ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(requirements: str) -> Path:
    """The environment's Python, with a requirements file installed. Once done, this needs no network."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("rockdash needs Python 3.11 or newer, from python.org.")
    listed = [CHECKOUT / name for name in ("pyproject.toml", "requirements.txt", requirements)]
    state = hashlib.sha256(b"".join(file.read_bytes() for file in listed) + bytes(CHECKOUT)).hexdigest()[:16]
    done = _ENVIRONMENT / f"installed-{state}"
    if not done.exists():
        print("Installing rockdash's libraries. This takes a few minutes, and only happens once.", file=sys.stderr)
        if not _PYTHON.exists():
            venv.create(_ENVIRONMENT, with_pip=True)
        install = [str(_PYTHON), "-m", "pip", "install", "-r", requirements, "-e", "."]
        if subprocess.call(install, cwd=CHECKOUT, stdout=sys.stderr):
            sys.exit("The libraries could not be installed. The first start needs an internet connection.")
        subprocess.call([str(_PYTHON), "-m", "compileall", "-q", "rockdash"], cwd=CHECKOUT)
        done.touch()
    return _PYTHON


def run(python: Path, *arguments: str) -> int:
    """Run a module in the environment, and give its exit code."""
    command = [str(python), "-m", *arguments]
    if os.name != "nt":
        os.execv(python, command)  # signals then reach the module itself
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130
