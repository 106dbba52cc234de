"""Inputs for the benchmarks, made once in a work folder. Their seeds are not the demos'."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from rockdash import Project
from rockdash.project.demo import csv_bytes
from rockdash.rig.simulator import SAMPLE_RATE, simulate_tests
from rockdash.tunnel.simulator import simulate_days, simulate_geology

SEED = 2024


def once(path, make):
    if not path.exists():
        partial = path.with_name(path.name + ".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        make(partial)
        partial.rename(path)
    return path


def days(count):
    ground = simulate_geology(SEED, 60 * count)
    return ground, simulate_days(ground, count, SEED)


def wide_days(work, count):
    """Daily files of 86,400 rows and 199 columns, with the seven that matter spread among the others."""

    def make(folder):
        rng = np.random.default_rng(SEED)
        table = pd.DataFrame({f"sensor_{n}": (rng.normal(200, 40, 86_400)).round(2) for n in range(192)})
        log = next(days(1)[1])
        for number, name in enumerate(log):
            table.insert(number * 28, name, log[name])
        for day in range(count):
            following = {
                "time": log["time"] + pd.Timedelta(days=day),
                "chainage": (log["chainage"] + day * np.ptp(log["chainage"])).round(3),
            }
            (folder / f"{following['time'][0]:%Y-%m-%d}.csv").write_bytes(csv_bytes(table.assign(**following)))

    return once(work / f"wide-{count}", make)


def drive(work, count):
    """A trained project of `count` days. The next day's file lies in it as next.csv."""

    def make(folder):
        project, (ground, logs) = Project(folder, create=True), days(count + 1)
        (files := work / "days").mkdir(exist_ok=True)
        for number, log in enumerate(logs):
            (files / f"{number:04d}.csv" if number < count else folder / "next.csv").write_bytes(csv_bytes(log))
        (files / "face.csv").write_bytes(csv_bytes(ground.face_log(log["chainage"][0] - 20)))
        project.import_files(files)
        shutil.rmtree(files)
        project.forget_folder(str(files))
        project.train()

    return Project(once(work / f"drive-{count}", make))


def recorded_drive(work, count):
    """A drive with a file of vibration for each day: 10 s of every hour, at 500 Hz."""

    def make(folder):
        shutil.copytree(drive(work, count).path, folder, copy_function=os.link, dirs_exist_ok=True)
        project, rng = Project(folder), np.random.default_rng(SEED)
        offsets = pd.to_timedelta((3_600_000 * np.arange(24)[:, None] + np.arange(0, 10_000, 2)).ravel(), unit="ms")
        (files := work / "recordings").mkdir(exist_ok=True)
        for number, log in enumerate(project.log_files):
            table = {"time": pd.Timestamp(log.start, unit="us") + offsets, "vibration": rng.normal(size=len(offsets))}
            pd.DataFrame(table).round({"vibration": 3}).to_parquet(files / f"vibration-{number:04d}.parquet")
        project.import_files(files)
        shutil.rmtree(files)
        project.forget_folder(str(files))

    return Project(once(work / f"recorded-{count}", make))


def cycle_table(work, count):
    """A project of `count` cycles, from the year's drive laid end to end."""

    def make(folder):
        year = (
            drive(work, 365)
            .samples()
            .dropna(subset=["class", "thrust"])[["chainage", "rpm", "torque", "penetration", "thrust", "class"]]
        )
        length = np.ptp(year["chainage"]) + 2
        table = pd.concat(
            [year.assign(chainage=year["chainage"] + lap * length) for lap in range(count // len(year) + 1)]
        )
        table[:count].to_csv(work / "cycles.csv", index=False)
        Project(folder, create=True).import_files(work / "cycles.csv")

    return Project(once(work / f"cycles-{count}", make))


def rig(work, seed=SEED, depth=20):
    def make(folder):
        project = Project(folder, create=True)
        for test in simulate_tests(seed, depth):
            (file := work / f"{test.name}.csv").write_bytes(csv_bytes(test.signals))
            project.import_files(
                file, rock_class=test.rock, sample_rate=SAMPLE_RATE, rpm=test.rpm, advance_rate=test.advance_rate
            )
            file.unlink()

    return Project(once(work / f"rig-{seed}-{depth}", make))


def copy_of(project, work: Path, cache=True):
    shutil.rmtree(work / "copy", ignore_errors=True)
    ignored = None if cache else shutil.ignore_patterns("cache")
    # Links will do, as a project only ever replaces its files whole.
    return Project(shutil.copytree(project.path, work / "copy", ignore=ignored, copy_function=os.link))


def updated_yesterday(work, count):
    """A copy of a drive that an update has refitted, and the function that puts a new day in its folder."""
    old, site = drive(work, count), work / "site"
    header, *rows = (old.path / "next.csv").read_bytes().splitlines(keepends=True)
    shutil.rmtree(site, ignore_errors=True)
    site.mkdir()
    (site / "a.csv").write_bytes(b"".join([header, *rows[:2000]]))
    (project := copy_of(old, work)).import_files(site)
    project.update()
    project.classify()
    return project, lambda: (site / "b.csv").write_bytes(b"".join([header, *rows[2000:]]))
