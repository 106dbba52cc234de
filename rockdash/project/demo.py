"""Ready-made projects of synthetic data."""

from functools import cache
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from rockdash.channels import FIVE_CHANNELS, SECOND
from rockdash.errors import RockdashError
from rockdash.models.catalog import MODELS
from rockdash.project.api import Progress, Project
from rockdash.project.store import Store
from rockdash.settings import StageRule
from rockdash.tunnel.cycles import pieces_of
from rockdash.tunnel.simulator import simulate_days, simulate_ground
from rockdash.tunnel.stages import measure_cycles

SEED = 0
DAYS = 21
UNMAPPED = 45  # m behind the face


def csv_bytes(table: pd.DataFrame) -> bytes:
    if "time" in table and table["time"].dtype.kind == "M":
        table = table.astype({"time": "datetime64[s]"})
    sink = pa.BufferOutputStream()
    options = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), sink, options)
    return sink.getvalue().to_pybytes()


def create_demo(path: Path, progress: Progress = lambda share, text: None) -> Project:
    """Three weeks of a simulated drive, imported like any other files, with trained runs."""
    project = Project(Store.create(path).path)
    with project.store.edit() as manifest:
        manifest.synthetic = True
    ground = simulate_ground(SEED, 100 * DAYS)
    for day, log in enumerate(simulate_days(ground, DAYS, SEED)):
        progress(0.3 * day / DAYS, "Simulating the drive")
        project.store.write(f"uploads/demo/synthetic_log_{log['time'].iloc[0]:%Y-%m-%d}.csv", csv_bytes(log))
    face_log = ground.face_log(log["chainage"].iloc[-1] - UNMAPPED)
    project.store.write("uploads/demo/synthetic_face_log.csv", csv_bytes(face_log))
    folder = project.path / "uploads/demo"
    for receipt in project.import_files(folder, progress=lambda share, _: progress(0.3 + 0.3 * share, "Importing")):
        if receipt.status == "failed":
            raise RockdashError(receipt.message)
    for number, (name, model) in enumerate(MODELS.items()):
        progress(0.6 + 0.4 * number / len(MODELS), f"Training {model.label}")
        project.train(name)
    return project


@cache
def example_files() -> dict[str, bytes]:
    """A synthetic file of each input format, by name: the demo's first day, its cycles and its face log."""
    ground = simulate_ground(SEED, 100 * DAYS)
    logs = list(simulate_days(ground, DAYS, SEED))
    timed = (log.assign(time=log["time"].dt.as_unit("us").astype("int64"), interval=SECOND) for log in logs)
    cycles = measure_cycles(pieces_of(timed), StageRule())
    return {
        "synthetic_log.csv": csv_bytes(logs[0]),
        "synthetic_cycles.csv": csv_bytes(cycles[["chainage", *FIVE_CHANNELS]].dropna().round(2)),
        "synthetic_face_log.csv": csv_bytes(ground.face_log(logs[-1]["chainage"].iloc[-1] - UNMAPPED)),
    }
