"""Fetching the bundle's parts and packing them. It runs in the environment that `python -m rockdash.bundle` makes."""

import asyncio
import json
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

from rockdash.installer import CHECKOUT

NAME = "rockdash-app"  # not "rockdash", which is the projects' folder in the user's home
_PYTHON = "3.11"
# Of Windows' 260 letters to a path, this leaves 110 for the folder that the zip is unpacked in.
_LONGEST_PATH = 150
_UNUSED = (
    *("*.pdb", "include", "libs", "conda-meta", "Scripts", "Tools", "Lib/test", "Lib/idlelib", "Library/include"),
    *("Library/lib/**/*.lib", "Lib/site-packages/bin", "Lib/site-packages/share", "Lib/site-packages/etc"),
    *(f"Lib/site-packages/{name}" for name in ("torch/include", "torch/lib/*.lib", "pyarrow/include", "pip", "pip-*")),
    *(f"Lib/site-packages/{name}/**/tests" for name in ("numpy", "pandas", "pyarrow", "scipy", "sklearn")),
    *("Lib/site-packages/streamlit/.agents", "Lib/site-packages/rockdash/bundle", "**/__pycache__"),
)


async def _fetch_python(prefix: Path, cache: Path) -> None:
    """conda-forge's build comes with the Visual C++ runtime that the model libraries need."""
    import rattler

    records = await rattler.solve(["conda-forge"], [f"python={_PYTHON}"], platforms=["win-64", "noarch"])
    await rattler.install(records, prefix, cache_dir=cache, platform=rattler.Platform("win-64"), show_progress=False)


def _fetch_libraries(packages: Path) -> None:
    # pip would judge the requirements' markers by this computer.
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--target", str(packages)]
    command += ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", _PYTHON]
    for wanted in (["--only-binary", ":all:", "-r", "requirements.txt"], ["--no-deps", "--reinstall", "."]):
        if subprocess.call([*command, *wanted], cwd=CHECKOUT):
            sys.exit("The Windows libraries could not be fetched. The reason is in the lines above.")


def _gather_licences(prefix: Path, folder: Path) -> None:
    """One text file for each package. The folders that they come in are too deep for Windows."""
    found = {}
    for file in prefix.glob("conda-meta/*.json"):
        record = json.loads(file.read_bytes())
        texts = Path(record["extracted_package_dir"], "info", "licenses").rglob("*")
        found[f"{record['name']}-{record['version']}"] = record.get("license"), list(texts)
    packages = prefix / "Lib" / "site-packages"
    for package in distributions(path=[str(packages)]):
        about = package.metadata.json
        named = about.get("license_expression") or about.get("license")
        named = named or [line for line in about.get("classifier", []) if line.startswith("License")]
        marks = ("LICEN", "COPYING", "NOTICE")
        texts = (packages / file for file in package.files or [] if any(mark in str(file).upper() for mark in marks))
        found[f"{package.name}-{package.version}"] = named, [file for file in texts if file.suffix[:3] != ".py"]
    folder.mkdir()
    for name, (named, files) in found.items():
        parts = [file.read_bytes() for file in files if file.is_file()]
        (folder / f"{name}.txt").write_bytes(b"\n\n".join([f"{name}: {named}".encode(), *parts]))
    for deep in packages.glob("*.dist-info/licenses"):
        shutil.rmtree(deep)


def assemble(work: Path) -> Path:
    prefix = (folder := work / NAME) / "python"
    print("Fetching Python and the libraries for Windows.", file=sys.stderr)
    asyncio.run(_fetch_python(prefix, work / "packages"))
    _fetch_libraries(prefix / "Lib" / "site-packages")
    _gather_licences(prefix, folder / "licences")
    for path in [path for pattern in _UNUSED for path in prefix.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for source, name in {
        Path(__file__).with_name("start.bat"): "Start rockdash.bat",
        Path(__file__).with_name("read-me.txt"): "Read me.txt",
        CHECKOUT / "docs" / "quick-start-zh.md": "快速入门.txt",
    }.items():
        (folder / name).write_text(source.read_text(encoding="utf-8"), encoding="utf-8", newline="\r\n")
    return folder


def pack(folder: Path, target: Path) -> None:
    names = {file: file.relative_to(folder.parent).as_posix() for file in sorted(folder.rglob("*")) if file.is_file()}
    if len(longest := max(names.values(), key=len)) > _LONGEST_PATH:
        sys.exit(f"{longest} is too long a path for the zip.")
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(".partial")
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=3, strict_timestamps=False) as archive:
        for file, name in names.items():
            archive.write(file, name)
    partial.replace(target)
    unpacked = sum(file.stat().st_size for file in names)
    print(f"{target}: {target.stat().st_size / 1e6:,.0f} MB, and {unpacked / 1e6:,.0f} MB unpacked.", flush=True)


if __name__ == "__main__":
    pack(assemble(Path(sys.argv[1])), Path(sys.argv[2]))
