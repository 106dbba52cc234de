"""The logs as reels on disk give what one pass over all rows gives."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rockdash import Project
from rockdash.analysis.review import Review
from rockdash.errors import RockdashError
from rockdash.extraction import cycles, drive, logs, reels
from rockdash.project import data
from rockdash.project.demo import csv_bytes
from rockdash.settings import StageRule
from rockdash.storage.store import Store
from rockdash.tunnel.boring import Boring, block_sums
from rockdash.tunnel.cycles import find_cycles
from rockdash.tunnel.simulator import simulate_days, simulate_geology
from rockdash.tunnel.stages import measure_cycles

ROWS = 1200  # to a file, so that cycles run through several
LOG = next(simulate_days(simulate_geology(5, 200), 1, 5))[: 24 * ROWS]
RULE = StageRule(threshold=35, hold=20)


@pytest.fixture(autouse=True)
def small_reels(monkeypatch):
    monkeypatch.setattr(reels, "_LONG", 7 * ROWS)
    monkeypatch.setattr(reels, "_SHORT", ROWS)


def add(project, numbers):
    (folder := project.path.parent / f"logs {numbers[0]}").mkdir()
    for number in numbers:
        (folder / f"{number}.csv").write_bytes(csv_bytes(LOG[number * ROWS : (number + 1) * ROWS]))
    assert {receipt.status for receipt in project.import_files(folder, confirm=True)} == {"imported"}


def restart():
    drive._latest.clear()
    cycles._log_cycles.cache_clear()
    data._samples.cache_clear()


def assert_as_in_one_pass(project):
    whole = pd.concat([logs.read_log(project.store, file) for file in project.log_files], ignore_index=True)
    columns = ["start", "end", "stable_seconds", "stable_metres"]
    for rule in (StageRule(), RULE):
        expected = measure_cycles([find_cycles(whole)], rule)
        np.testing.assert_allclose(Review(project, rule).cycles[columns], expected[columns], rtol=1e-12)
    assert len(expected) > 6


def test_files_that_come_in_any_order_give_the_cycles_of_one_pass(project):
    add(project, range(10, 20))
    project.samples()
    add(project, [*range(4), *range(20, 24)])
    project.samples()
    add(project, range(4, 10))
    assert_as_in_one_pass(project)
    assert len(list(project.path.glob("cache/mapped/*"))) == len(Review(project, RULE).drive.reels) > 2


def test_a_new_file_and_a_new_rule_read_no_old_file(project, monkeypatch):
    add(project, range(23))
    project.samples()
    add(project, [23])
    restart()
    read = []
    monkeypatch.setattr(reels, "read_log", lambda store, file: read.append(file.name) or logs.read_log(store, file))
    Review(project, RULE).totals()
    assert "23.csv" in read
    assert min(int(name[:-4]) for name in read) >= 19
    read.clear()
    restart()
    project.set(threshold=25)
    assert project.samples()["stable_seconds"].sum() > 0
    assert read == []


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_bytes(b"ARROW1 cut off")])
def test_a_lost_reel_is_made_again(project, damage):
    add(project, range(24))
    project.samples()
    for file in project.path.glob("cache/mapped/*"):
        damage(file)
    assert_as_in_one_pass(project)


def test_a_full_disk_costs_only_memory(project, monkeypatch):
    def refuse(*arguments):
        raise RockdashError("full")

    add(project, range(24))
    monkeypatch.setattr(Store, "write", refuse)
    assert_as_in_one_pass(project)


def test_the_shading_runs_on_from_reel_to_reel(project):
    add(project, range(24))
    review = Review(project, RULE)
    spans = review.view(*review.extent).spans.query("stage == 'stable'")
    assert (spans["end"] - spans["start"]).sum() / 1e6 == review.totals()["stable_seconds"].sum()


@given(st.lists(st.integers(0, 200), unique=True, max_size=12), st.integers(0, 250))
def test_sums_by_blocks(edges, hole):
    values = np.arange(200, dtype=np.float32) ** 2
    values[hole : hole + 1] = np.nan
    starts, stops = np.array(sorted(edges)[: len(edges) // 2 * 2], int).reshape(-1, 2).T
    boring = Boring({"x": values}, np.arange(201), np.array([0, 200]), pd.DataFrame(), {"x": block_sums(values)})
    expected = [sum(values[start:stop].tolist()) for start, stop in zip(starts, stops, strict=True)]
    np.testing.assert_array_equal(boring.totals(["x"], starts, stops)[0], expected)


def test_every_handle_on_a_project_shares_one_reading_of_it(project):
    assert Project(project.path).manifest is project.manifest
    Project(project.path).set(cutters=40)
    assert project.settings.cutters == 40
