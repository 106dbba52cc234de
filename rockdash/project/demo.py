"""Ready-made projects of synthetic data."""

import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from rockdash.channels import PAPER_CHANNELS, SECOND
from rockdash.errors import RockdashError
from rockdash.families import COMPARISONS, MODELS
from rockdash.importing.receipts import Receipt
from rockdash.language import tr
from rockdash.progress import Progress, no_progress, part_of
from rockdash.project.api import Project
from rockdash.rig.simulator import SAMPLE_RATE, simulate_tests
from rockdash.settings import StageRule
from rockdash.storage.store import Store
from rockdash.tunnel import positions
from rockdash.tunnel.cycles import pieces_of
from rockdash.tunnel.simulator import simulate_bursts, simulate_days, simulate_geology
from rockdash.tunnel.stages import measure_cycles

SEED = 0
DAYS = 21
_RECORDED = range(15, 18)  # the days with vibration
UNMAPPED = 45  # m behind the face


def csv_bytes(table: pd.DataFrame) -> bytes:
    if "time" in table and table["time"].dtype.kind == "M":
        table = table.astype({"time": "datetime64[s]"})
    sink = pa.BufferOutputStream()
    options = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), sink, options)
    return sink.getvalue().to_pybytes()


def create_demo(path: Path, kind: str = "tunnel", progress: Progress = no_progress) -> Project:
    """Simulated files, imported like any others, with trained runs. Nothing is left of an attempt that fails."""
    if kind not in ("tunnel", "rig"):
        raise RockdashError(tr('There is no demo of kind "{kind}". Choose tunnel or rig.', kind=kind))
    existed, before = path.exists(), set(path.resolve().glob("*"))
    project = Project(Store.create(path).path)
    try:
        with project.store.edit() as manifest:
            manifest.synthetic = True
        fill = _fill_tunnel if kind == "tunnel" else _fill_rig
        for receipt in fill(project, part_of(progress, 0, 0.4)):
            if receipt.status == "failed":
                raise RockdashError(receipt.finding or receipt.name)
        project.train(progress=part_of(progress, 0.4, 0.8))
        for number, name in enumerate(COMPARISONS):
            progress(0.8 + 0.2 * number / len(COMPARISONS), tr("Training {model}", model=MODELS[name].label))
            project.train(name)
    except BaseException:
        for made in set(project.path.glob("*")) - before if existed else [project.path]:
            with suppress(OSError):
                shutil.rmtree(made) if made.is_dir() else made.unlink()
        raise
    return project


def _fill_tunnel(project: Project, progress: Progress) -> list[Receipt]:
    """Three weeks of a drive."""
    geology, recorded = simulate_geology(SEED, 100 * DAYS), list[pd.DataFrame]()
    for day, log in enumerate(simulate_days(geology, DAYS, SEED)):
        progress(0.5 * day / DAYS, tr("Simulating the drive"))
        project.store.write(f"uploads/demo/synthetic_log_{log['time'].iloc[0]:%Y-%m-%d}.csv", csv_bytes(log))
        recorded += [log] * (day in _RECORDED)
    bursts = simulate_bursts(geology, pd.concat(recorded), SEED)
    project.store.write("uploads/demo/synthetic_vibration.csv", csv_bytes(bursts.astype({"time": "str"})))
    face_log = geology.described(log["chainage"].iloc[-1] - UNMAPPED)
    project.store.write("uploads/demo/synthetic_face_log.csv", csv_bytes(face_log))
    project.store.write("uploads/demo/synthetic_design.csv", csv_bytes(geology.design(log["chainage"].iloc[-1] + 50)))
    project.store.write("uploads/demo/synthetic_events.csv", csv_bytes(geology.events(log["chainage"].iloc[-1])))
    project.set(cutters=56, diameter=7.9, cutter_diameter=483, idle_torque=180, torque_ratio_band=(0.35, 0.9))
    return project.import_files(project.path / "uploads/demo", progress=part_of(progress, 0.5, 1))


def _fill_rig(project: Project, progress: Progress) -> list[Receipt]:
    receipts = []
    for number, test in enumerate(simulate_tests(SEED)):
        progress(number / 18, tr("Simulating test {number}", number=number + 1))
        name = f"uploads/demo/{test.name}.csv"
        project.store.write(name, csv_bytes(test.signals))
        receipts += project.import_files(
            project.path / name,
            rock_class=test.rock,
            sample_rate=SAMPLE_RATE,
            rpm=test.rpm,
            advance_rate=test.advance_rate,
        )
    project.set(cutters=4)
    return receipts


@cache
def example_files() -> dict[str, bytes]:
    """A synthetic file of each input format, by name, made like the demos'."""
    geology = simulate_geology(SEED, 100 * DAYS)
    logs = list(simulate_days(geology, DAYS, SEED))
    timed = (log.assign(time=log["time"].dt.as_unit("us").astype("int64"), interval=SECOND) for log in logs)
    cycles = positions.of_logged(measure_cycles(pieces_of(timed), StageRule()))
    test = next(simulate_tests(SEED, depth=4))
    conditions = {"rpm": test.rpm, "advance_rate": test.advance_rate, "class": test.rock}
    return {
        "synthetic_recording.csv": csv_bytes(test.signals.assign(time=test.signals.index / SAMPLE_RATE, **conditions)),
        "synthetic_log.csv": csv_bytes(logs[0]),
        "synthetic_cycles.csv": csv_bytes(cycles[["chainage", *PAPER_CHANNELS]].dropna().round(2)),
        "synthetic_face_log.csv": csv_bytes(geology.face_log(logs[-1]["chainage"].iloc[-1] - UNMAPPED)),
    }
