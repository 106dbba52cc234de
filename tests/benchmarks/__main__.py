"""`python -m tests.benchmarks FOLDER [NAME]...`: run benchmarks, keeping their inputs (up to 15 GB) in a folder."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from rockdash import installer

BENCHMARKS = {
    "tunnel": ["importing", "memory", "threshold", "update", "vibration", "reports", "tunnel_models", "growth"],
    "ground": ["guided_grid", "stack_grid"],
    "rig": ["slaf", "stack", "stack_accuracy"],
    "pages": [
        "slider",
        "contact_sheet",
        "first_page",
        "opening_stages",
        "every_page",
        "morning",
        "vibration_page",
        "uploads",
    ],
}

if __name__ == "__main__":
    homes = {name: module for module, names in BENCHMARKS.items() for name in names}
    if len(sys.argv) < 2 or set(sys.argv[2:]) - set(homes):
        sys.exit(f"{__doc__}\nNames: {', '.join(homes)}")
    if not all(map(find_spec, ("polars", "playwright", "streamlit"))):
        sys.exit(installer.run(installer.prepare("tests/benchmarks/requirements.txt"), __package__, *sys.argv[1:]))
    (work := Path(sys.argv[1]).resolve()).mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or homes:
        getattr(import_module(f"{__package__}.{homes[name]}"), name)(work)
