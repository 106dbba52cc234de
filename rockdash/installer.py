"""Setting up a checkout's own Python environment. It runs before anything is installed."""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
LEFT_OUT = "rockdash-left-out.json"  # in the environment: the cause for each library that could not be installed
_ENVIRONMENT = CHECKOUT / ".venv"
_OPTIONAL = ("catboost", "lightgbm", "torch", "xgboost")
_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
# What pip says, with the most telling first: without a network it finds no wheel either.
_SIGNS = {
    "no_space": r"No space left|not enough space|Errno 28\b|WinError 112|Disk quota",
    "long_path": r"Long Path|WinError 206|(?:name|extension) (?:is )?too long",
    "no_network": r"Retrying \(|ConnectionError|ProxyError|timed out|SSLError|Could not fetch URL|incomplete-download",
    "no_wheel": r"No matching distribution|ResolutionImpossible",
}
CAUSES = {
    "no_space": "The disk is full. Free about 3 GB, and start again.",
    "long_path": "A path is too long for Windows. Move this folder to a short one, such as C:\\rockdash.",
    "no_network": "The package index cannot be reached. The first start needs the internet; check any proxy too.",
    "no_wheel": "There is no build for Python {}.{} on this system. Python 3.11 has all.".format(*sys.version_info),
    "other": "The reason is in the lines above.",
}


def cause_in(output: str) -> str:
    return next((cause for cause, signs in _SIGNS.items() if re.search(signs, output)), "other")


def python_of(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(python: Path, *arguments: str, quietly: bool = False) -> str | None:
    """Install with pip, and give the cause if that fails. Nothing is compiled: site laptops have no compiler."""
    command = [str(python), "-m", "pip", "install", "--only-binary", ":all:", "--retries", "2", *arguments]
    done = subprocess.run(command, cwd=CHECKOUT, stdout=sys.stderr, stderr=subprocess.PIPE, check=False)
    if not done.returncode:
        return None
    output = done.stderr.decode(errors="replace")
    if not quietly or cause_in(output) == "other":
        print(output[-2000:], file=sys.stderr)
    return cause_in(output)


def stop_for(cause: str | None) -> None:
    if cause:
        sys.exit(f"The libraries could not be installed. {CAUSES[cause]}")


def create(environment: Path) -> Path:
    """A new, empty environment in place of whatever is there."""
    try:
        venv.create(environment, with_pip=True, clear=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        output = f"{error} {getattr(error, 'output', '')}"
        if (cause := cause_in(output)) == "other":
            sys.exit(f"{environment} could not be made: {output}\nOn Debian and Ubuntu, install python3-venv first.")
        stop_for(cause)
    return python_of(environment)


def _is_usable(python: Path) -> bool:
    """Whether an installation was finished here once, and its Python still starts."""
    if Path(sys.prefix).resolve() == _ENVIRONMENT.resolve():
        return True
    try:
        return any(_ENVIRONMENT.glob("installed-*")) and not subprocess.call([str(python), "-S", "-c", ""])
    except OSError:
        return False


def _lines(requirements: Path) -> list[str]:
    found = []
    for line in requirements.read_text(encoding="utf-8").splitlines():
        if line.startswith("-r "):
            found += _lines(requirements.parent / line[3:])
        elif line and not line.startswith("#"):
            found.append(line)
    return found


def _loosened(line: str) -> str:
    """For a Python that is newer than the tested versions. Streamlit's is fixed, and is the same for all."""
    return line if line.startswith("streamlit") else re.sub(r"^([\w-]+)==", r"\1>=", line)


def _install_optional(python: Path, name: str, lines: list[str]) -> str | None:
    own = [line for line in lines if line.startswith(name)]
    if name == "xgboost":
        return install(python, *own, quietly=True)
    version = own[0].partition("==")[2].partition(";")[0]
    tries = [[f"{name}=={version}"], [f"{name}>={version}"]]
    if name == "torch" and sys.platform == "linux":  # where PyPI's build brings 3 GB of CUDA
        index = ["--index-url", os.environ.get("ROCKDASH_TORCH_INDEX") or _TORCH_INDEX]
        tries = [[f"torch=={version}+cpu"], *([*wanted, *index] for wanted in tries)]
    for arguments in tries:
        if (cause := install(python, *arguments, quietly=True)) != "no_wheel":
            break
    return cause


def _install_all(python: Path, lines: list[str]) -> None:
    needed = [line for line in lines if not line.startswith(_OPTIONAL)]
    if (cause := install(python, *needed, quietly=True)) == "no_wheel":
        cause = install(python, *map(_loosened, needed))
    stop_for(cause or install(python, "--no-deps", "-e", "."))
    left_out = {name: cause for name in _OPTIONAL if (cause := _install_optional(python, name, lines))}
    (_ENVIRONMENT / LEFT_OUT).write_text(json.dumps(left_out), encoding="utf-8")
    for name, cause in left_out.items():
        print(f"{name} is left out, so the stack does without its learners. {CAUSES[cause]}", file=sys.stderr)
    subprocess.call([str(python), "-m", "compileall", "-q", "rockdash"], cwd=CHECKOUT)


def prepare(requirements: str) -> Path:
    """The environment's Python, with a requirements file installed. Once done, this needs no network."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("rockdash needs Python 3.11 or newer, from python.org.")
    lines, python = _lines(CHECKOUT / requirements), python_of(_ENVIRONMENT)
    state = repr([lines, str(CHECKOUT)]).encode() + (CHECKOUT / "pyproject.toml").read_bytes()
    done = _ENVIRONMENT / f"installed-{hashlib.sha256(state).hexdigest()[:16]}"
    if not (usable := _is_usable(python)) or not done.exists():
        print("Installing rockdash's libraries. This takes a few minutes, and only happens once.", file=sys.stderr)
        _install_all(python if usable else create(_ENVIRONMENT), lines)
        done.touch()
    return python


def run(python: Path, *arguments: str) -> int:
    """Run a module in the environment, and give its exit code."""
    command = [str(python), "-m", *arguments]
    if os.name != "nt":
        os.execv(python, command)  # signals then reach the module itself
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130
