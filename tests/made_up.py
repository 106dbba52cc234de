"""Small inputs whose right answers can be worked out by hand."""

import os
import re

import numpy as np
import pandas as pd
import pytest

from rockdash.models.learners.libraries import not_installed

CHANNELS = ["rpm", "torque", "power", "penetration", "thrust"]
LOADS = {"II": (7.0, 3000, 7.0, 16000), "III": (6.0, 2400, 9.0, 13000), "IV": (5.0, 1500, 12.0, 8000)}


def log(classes=("II", "III", "IV"), start="2024-03-14 08:00:00", chainage=1000.0, direction=1):
    """A 1 Hz log. Each cycle is 120 s at rest, 20 s creeping at 5 mm/min, then 200 s at its class's loads."""
    rows = []
    for name in classes:
        rpm, torque, penetration, thrust = LOADS[name]
        rows += [(0, 0, 0, 0)] * 120 + [(5.0, 400, 1.0, 3000)] * 20
        rows += [(rpm, torque + swing * 50.5, penetration, thrust + swing * 100.25) for swing in (1, -1)] * 100
    table = pd.DataFrame(rows + [(0, 0, 0, 0)] * 120, columns=["rpm", "torque", "penetration", "thrust"], dtype=float)
    table["power"] = (2 * np.pi * table["rpm"] * table["torque"] / 60).round(2)
    table["chainage"] = (chainage + direction * (table["rpm"] * table["penetration"]).cumsum() / 60_000).round(3)
    table["time"] = pd.date_range(start, periods=len(table), freq="s")
    return table[["time", "chainage", *CHANNELS]]


def cycles(count=240, run=20, noise=0.03, seed=0):
    """One row per cycle, 2 m apart, with the class changing every `run` cycles."""
    classes = [list(LOADS)[number // run % 3] for number in range(count)]
    loads = np.array([LOADS[name] for name in classes]) * np.exp(
        noise * np.random.default_rng(seed).normal(size=(count, 4))
    )
    table = pd.DataFrame(loads.round(3), columns=["rpm", "torque", "penetration", "thrust"])
    return table.assign(chainage=1001.0 + 2 * np.arange(count), **{"class": classes})


def face_log(table):
    """The intervals that give `cycles` their classes."""
    runs = table.groupby((table["class"] != table["class"].shift()).cumsum())
    return pd.DataFrame(
        {"from": runs["chainage"].min() - 1, "to": runs["chainage"].max() + 1, "class": runs["class"].first()}
    )


def intervals(*rows):
    return pd.DataFrame(rows, columns=["from", "to", "class"])


def tunnel(project, table, mapped=None):
    """A project with a table's cycles, and their classes as a face log."""
    add(project, table.drop(columns="class"), f"{project.path.name} cycles.csv")
    add(project, face_log(table) if mapped is None else mapped, f"{project.path.name} face.csv")
    return project


def save(project, table, name="data.csv", **options):
    path = project.path.parent / name
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, index=False, **options)
    return path


def add(project, table, name="data.csv", **choices):
    (receipt,) = project.import_files(save(project, table, name), **choices)
    assert receipt.status == "imported", receipt.message
    return receipt.entry


def notes(entry):
    return list(map(str, entry.notes))


def refusal(project, path, **choices):
    """The message of an import that must fail and leave the project as it was."""
    before = {file: file.read_bytes() for file in project.path.rglob("[!.]*") if file.is_file()}
    (receipt,) = project.import_files(path, **choices)
    assert receipt.status == "failed"
    assert {file: file.read_bytes() for file in project.path.rglob("[!.]*") if file.is_file()} == before
    assert path.name in receipt.message
    return receipt.message


ROCKS = {"soft": (420, 20.0), "medium": (460, 45.0), "hard": (500, 65.0)}  # thrust in kN, and a tone in Hz


def recording(rock="soft", seed=0, seconds=12, rate=500, offsets=0.0):
    """Steady cutting at 30 rev/min. `offsets` is how much one test differs from the next, whatever its rock."""
    rng = np.random.default_rng(seed)
    time, (thrust, tone) = np.arange(seconds * rate) / rate, ROCKS[rock]
    gain = np.exp(offsets * rng.normal(size=3))
    signals = {
        "thrust": gain[0] * (thrust + 10 * rng.normal(size=len(time))),
        "torque": gain[1] * (thrust / 35 + rng.normal(size=len(time))),
        "vibration": gain[2] * (np.sin(2 * np.pi * tone * time) + 0.3 * rng.normal(size=len(time))),
    }
    return pd.DataFrame({"time": time, **signals}).round(5).assign(rpm=30, advance_rate=6, **{"class": rock})


def add_recordings(project, each=3, **options):
    for number, rock in enumerate(list(ROCKS) * each):
        add(project, recording(rock, number, **options), f"test_{number}.csv")
    return project


AWKWARD = ["=1+1", "<b>x</b>", "5~10 and 20~30"]


def add_awkward(project):
    """A trained project whose classes, file name, header and notes all look like markup or formulas."""
    table = cycles()
    project.set(classes=AWKWARD)
    table["class"] = table["class"].map(dict(zip(LOADS, AWKWARD, strict=True)))
    add(
        project, table.rename(columns={"thrust": AWKWARD[1]}), "=1+1 5~10 and 20~30.csv", columns={"thrust": AWKWARD[1]}
    )
    for number, text in enumerate(AWKWARD, start=1):
        project.exclude(number, text)
    project.train("swspc")
    return project


STROKE = 1.2  # m


def shift(strokes=5, day=0, start="06:00", first=None, torque=1800.0, thrust=11000.0, seed=0):
    """A row every 10 s: 10 min at rest, then 20 min at 60 mm/min. Each day follows on from the one before."""
    boring = np.arange(strokes * 180 + 30) % 180 >= 60
    noise = np.random.default_rng([seed, abs(day)]).normal(1, 0.02, (len(boring), 4))
    table = pd.DataFrame(
        boring[:, None] * noise * [5, torque, 12, thrust], columns=["rpm", "torque", "penetration", "thrust"]
    )
    table["advance_rate"] = table["rpm"] * table["penetration"]
    first = 3000 + day * strokes * STROKE if first is None else first
    table = table.assign(chainage=first + boring.cumsum() / 100).round(3)
    begun = pd.Timestamp(f"2025-05-10 {start}") + pd.Timedelta(days=day)
    return table.assign(time=pd.date_range(begun, periods=len(table), freq="10s"))


def assert_strokes(project, count=5, torque=1800, thrust=11000):
    """The project has just the strokes of `shift`, in order and in place."""
    found = project.samples()
    assert found["chainage"].to_numpy() == pytest.approx(3000 + STROKE * (np.arange(count) + 0.5), abs=0.06)
    assert found[["torque", "thrust"]].to_numpy() == pytest.approx(np.tile([torque, thrust], (count, 1)), rel=0.02)


def planted():
    """Thirty strokes. In the first half of the eighteenth, the machine has a third of its pace and torque."""
    rows = shift(30)
    rows.loc[17 * 180 + 60 : 17 * 180 + 119, ["penetration", "advance_rate", "torque"]] /= 3
    return rows


ENGLISH_SENTENCE = re.compile(r"[A-Za-z][a-z]+(?:,? [a-z]{2,}){2,}")


def needs(*learners):
    """Skip a test where these learners have no build, as on the newest Python. CI must have them all."""
    if not os.environ.get("CI") and (cause := next(filter(None, map(not_installed, learners)), None)):
        pytest.skip(cause.text)
