"""The libraries that some learners need. One that cannot be installed or loaded costs only its own learners."""

import json
import re
import sys
from contextlib import suppress
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from rockdash.errors import RockdashError
from rockdash.findings import Finding, finding
from rockdash.installer import LEFT_OUT

NEEDS = {"xgboost": "xgboost", "lightgbm": "lightgbm", "catboost": "catboost", "cnn": "torch", "lstm": "torch"}
_TITLES = {"xgboost": "XGBoost", "lightgbm": "LightGBM", "catboost": "CatBoost", "torch": "PyTorch"}
_RECORDED = ("rockdash", "numpy", "scipy", "pandas", "scikit-learn", *_TITLES, "xgboost-cpu")
_NOT_INSTALLED = {
    "no_wheel": "library_without_build",
    "no_network": "library_not_fetched",
    "no_space": "library_without_space",
    "long_path": "library_path_too_long",
}


class Unavailable(RockdashError):
    """A learner's library is not installed, or does not load."""


def library_versions() -> dict[str, str]:
    found = {}
    for name in _RECORDED:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def not_installed(learner: str) -> Finding | None:
    """Why a learner's library is not there. This loads nothing."""
    if (library := NEEDS.get(learner)) is None or find_spec(library):
        return None
    kind = "library_absent"
    with suppress(OSError, KeyError, ValueError):
        kind = _NOT_INSTALLED[json.loads(Path(sys.prefix, LEFT_OUT).read_bytes())[library]]
    return finding(kind, library=_TITLES[library], python="{}.{}".format(*sys.version_info))


def load(learner: str) -> None:
    if cause := not_installed(learner):
        raise Unavailable(cause)
    if library := NEEDS.get(learner):
        try:
            import_module(library)
        except Exception as error:  # each library has errors of its own for a missing DLL
            kind = "library_without_openmp" if "libomp" in str(error) else "library_broken"
            kind = "library_without_runtime" if re.search(r"DLL|\.dll|WinError 126", str(error)) else kind
            reason = " ".join(str(error).split())[:150]
            raise Unavailable(finding(kind, library=_TITLES[library], reason=reason)) from None
