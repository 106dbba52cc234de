"""Importing, stages and tunnel models."""

import itertools
import shutil
from functools import partial

import pandas as pd

from rockdash import Project, write_report
from rockdash.extraction.drive import load_drive
from rockdash.extraction.logs import read_log
from rockdash.report.content import KINDS
from rockdash.settings import StageRule
from rockdash.tunnel import stages
from tests.benchmarks import inputs
from tests.benchmarks.measure import peak, run, seconds, show
from tests.benchmarks.peers.plain_logs import stable_means

PEERS = "tests.benchmarks.peers"


def importing(work):
    folder, project = inputs.wide_days(work, 20), work / "imported"

    def fresh():
        shutil.rmtree(project, ignore_errors=True)

    ours = seconds(lambda: run("rockdash", "import", project, folder), before=fresh)
    show("Import 20 days", ours, seconds(lambda: run(f"{PEERS}.plain_logs", folder), 1), "plain_logs.py")
    show("Import 20 days", ours, seconds(lambda: run(f"{PEERS}.plain_logs", folder, "--usecols")), "--usecols")
    show("Import 20 days", ours, seconds(lambda: run(f"{PEERS}.polars_logs", folder)), "polars")
    show("Then their samples, in a second process", seconds(lambda: run("rockdash", "samples", project), 1))


def memory(work):
    for count in (10, 100):
        for _ in range(2):  # the second time, neither size waits for the disk
            shutil.rmtree(work / "imported", ignore_errors=True)
            took, most = peak("rockdash", "import", work / "imported", folder := inputs.wide_days(work, count))
        print(f"Import {count} days: {took:.3g} s, {most:.0f} MB")
        shutil.rmtree(folder)


def threshold(work):
    project = inputs.drive(work, 365)
    drive, thresholds = load_drive(project.store, project.log_files), itertools.count(11)
    log = pd.concat([read_log(project.store, file) for file in drive.files], ignore_index=True)
    peer = seconds(lambda: stable_means(log, 15))
    for title, measure in (("means", stages.stable_means), ("totals", stages.kept)):
        ours = seconds(lambda measure=measure: drive.by_cycle(StageRule(threshold=next(thresholds)), measure), 9)
        show(f"New threshold over a year: stages and {title}", ours, peer, "stable_means")


def update(work):
    """The morning's one command, on a project that was updated the day before."""
    for days in (10, 70, 700):

        def yesterday(days=days):
            inputs.updated_yesterday(work, days)[1]()

        def in_python():
            (project := Project(work / "copy")).update()
            project.status()

        show(f"Update {days} days, Python", seconds(in_python, before=yesterday))
        yesterday()
        took, most = peak("rockdash", "update", work / "copy")
        show(f"Update {days} days, command line, in {most:.0f} MB", took)
        show(f"The briefing of {days} days, command line", seconds(lambda: run("rockdash", "status", work / "copy")))


def vibration(work):
    for days in (10, 700):
        project = inputs.copy_of(inputs.recorded_drive(work, days), work)
        show(f"Vibration features of {days} days, Python", seconds(project.samples, 1))
        took, most = peak("rockdash", "samples", inputs.copy_of(inputs.recorded_drive(work, days), work).path)
        show(f"Vibration features of {days} days, command line, in {most:.0f} MB", took)
        show("Once they are known, command line", seconds(lambda: run("rockdash", "samples", work / "copy")))


def reports(work):
    for project, kind in itertools.product([inputs.drive(work, days) for days in (10, 700)], KINDS):
        python = seconds(partial(write_report, project, work / "r.html", kind=kind))
        command = seconds(partial(run, "rockdash", "report", project.path, "-o", work / "r.html", "--kind", kind))
        print(f"{project.path.name}, {kind}: {python:.2f} s in Python, {command:.2f} s on the command line", flush=True)


def tunnel_models(work):
    project = inputs.copy_of(inputs.cycle_table(work, 15_000), work)
    for model in ("swspc", "guided"):
        project.train(model)
        show(f"{model} on 15,000 cycles, Python", seconds(lambda model=model: project.train(model)))
        show(
            f"{model} on 15,000 cycles, command line",
            seconds(lambda model=model: run("rockdash", "train", project.path, "--model", model)),
        )


def growth(work):
    """Whole processes, on one size and on ten times that."""
    sizes = {
        "stages and features, 70 and 700 days": ([inputs.drive(work, 70), inputs.drive(work, 700)], ["samples"], False),
        "rig features, 1.5 and 15 hours": ([inputs.rig(work), inputs.rig(work, depth=200)], ["samples"], False),
        "classification, 15,000 and 150,000 cycles": (
            [inputs.cycle_table(work, n) for n in (15_000, 150_000)],
            ["classify"],
            True,
        ),
        "report, 15,000 and 150,000 cycles": (
            [inputs.cycle_table(work, n) for n in (15_000, 150_000)],
            ["report", "-o", work / "r.html"],
            True,
        ),
        "workbook, 15,000 and 150,000 cycles": (
            [inputs.cycle_table(work, n) for n in (15_000, 150_000)],
            ["report", "-o", work / "r.xlsx"],
            True,
        ),
    }
    for title, (projects, (command, *options), trained) in sizes.items():
        results = []
        for project in projects:
            if trained and not project.runs():
                project.train()
            results.append(peak("rockdash", command, inputs.copy_of(project, work, cache=False).path, *options))
        (time, memory), (time10, memory10) = results
        print(
            f"{title}: {time:.3g} to {time10:.3g} s ({time10 / time:.1f}×), {memory:.0f} to {memory10:.0f} MB "
            f"({memory10 / memory:.1f}×)",
            flush=True,
        )
