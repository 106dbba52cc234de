"""A new file is checked against the drive, each stretch counts once, and what is stored stays whole."""

import os
import re
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rockdash import Project, RockdashError
from rockdash.analysis.course import course, remarks
from rockdash.findings import Finding
from rockdash.importing.drive.checks import RULES
from tests import made_up
from tests.made_up import add, assert_strokes, intervals, notes, refusal, save, shift

CONTRADICTIONS = {
    "other_place": lambda: shift(start="06:30:05", first=7000),
    "other_work": lambda: shift(start="06:12").drop(columns="chainage"),
    "channels_lost": lambda: shift().drop(columns="thrust"),
    "coarser_rows": lambda: shift()[::4],
    "other_time_zone": lambda: shift(start="00:30"),
    "other_year": lambda: shift(day=366, first=3006),
    "level_jump": lambda: shift(day=1, torque=1800 / 9.81),
    "chainage_scale": lambda: shift(day=1).assign(chainage=lambda rows: 3006 + (rows["chainage"] - 3006) * 3.28),
    "other_way": lambda: shift(day=1).assign(chainage=lambda rows: 6012 - rows["chainage"]),
    "step_within": lambda: pd.concat([shift(day=1), shift(day=2, first=2900)]),
    "step_back": lambda: shift(day=1, first=2990),
    "step_ahead": lambda: shift(day=1, first=3600),
    "long_interval": lambda: intervals((3000, 30010, "IV")),
    "far_from_drive": lambda: intervals((3000, 3004, "IV"), (8004, 8010, "III")),
}


@pytest.mark.parametrize("kind", CONTRADICTIONS)
def test_a_file_that_contradicts_the_drive_is_held_until_it_is_confirmed(project, kind):
    add(project, shift(), "first.csv")
    refusal(project, path := save(project, CONTRADICTIONS[kind](), "second.csv"))
    assert [(file.name, file.finding.kind) for file in project.held_files()] == [("second.csv", kind)]
    assert_strokes(project)
    assert project.import_files(path, confirm=True)[0].status == "imported"
    assert project.held_files() == []


@pytest.mark.parametrize(
    "changes",
    [{"day": 1, "torque": 300, "thrust": 3500}, {"day": 20, "first": 3450}, {"day": 1, "first": 3004}, {"day": -1}],
    ids=["fault zone", "missing weeks", "pull-back", "the day before"],
)
def test_what_real_drives_do_passes(project, changes):
    add(project, shift(), "first.csv")
    add(project, shift(**changes), "second.csv")
    assert len(project.samples()) == 10


def test_much_mapping_is_not_overwritten_unasked(project):
    made_up.tunnel(project, made_up.cycles())
    assert "320 m of earlier mapping" in refusal(project, save(project, intervals((1000, 1480, "II"))))
    add(project, intervals((1000, 1100, "V")))


def test_the_newer_export_holds_whatever_its_name_or_hash(project):
    for number in range(4):
        add(project, shift(torque=2500, seed=number), f"wrong {number}.csv")
        entry = add(project, shift(seed=number), f"right {number}.csv")
        assert_strokes(project)
    assert "rows_conflict" in [note.kind for note in entry.notes]


def test_of_exports_that_come_together_the_one_saved_last_holds(project):
    paths = [save(project, shift(), "in/a.csv"), save(project, shift(torque=2500), "in/b.csv")]
    os.utime(paths[1], (1e9, 1e9))
    project.import_files(*paths)
    assert_strokes(project)


@pytest.mark.parametrize("style", ["%Y-%m-%d %H:%M:%S", "%H:%M:%S"])
def test_a_growing_log_replaces_itself_and_keeps_its_exclusions(project, style):
    rows = shift().assign(time=lambda rows: rows["time"].dt.strftime(style))
    add(project, rows[:500])
    project.exclude(2, "test")
    assert "It replaces the version of data.csv" in notes(add(project, rows))[-1]
    assert_strokes(project)
    assert len(project.manifest.imports) == len(list(project.path.glob("imports/*"))) == 1
    assert project.samples()["excluded"].dropna().to_dict() == {1: "test"}


def test_a_growing_face_log_keeps_edits_and_the_shift(project):
    rows = (0, 10, "II"), (10, 20, "III"), (20, 30, "IV")
    add(project, intervals(*rows[:2]))
    edited = intervals((2, 12, "V"), (12, 22, "III")).assign(source="")
    project.save_face_log(edited, Finding("revision_edited"), None, 2)
    add(project, intervals(*rows))
    assert project.face_log().to_numpy().tolist() == [[2, 12, "V"], [12, 22, "III"], [22, 32, "IV"]]


def test_a_folder_import_passes_over_projects(project):
    made_up.tunnel(project, made_up.cycles()).train("swspc")
    assert [receipt.status for receipt in project.import_files(project.path.parent)] == ["unchanged"] * 2


@settings(max_examples=12)
@given(st.sets(st.integers(2, 92), min_size=1, max_size=3), st.randoms(use_true_random=False))
def test_however_a_drive_is_split_repeated_and_reordered_its_cycles_are_the_same(tmp_path_factory, cuts, random):
    project, rows = Project(tmp_path_factory.mktemp("drive") / "p", create=True), shift()
    add(whole := Project(project.path.with_name("whole"), create=True), rows, "whole.csv")
    edges = [0, *sorted(10 * cut - 3 for cut in cuts), len(rows)]
    parts = [rows[max(a - random.choice([0, 0, 90]), 0) : b] for a, b in pairwise(edges)]
    parts += [random.choice(parts).iloc[::-1, ::-1], rows[200:700]]
    random.shuffle(parts)
    for number, part in enumerate(parts):
        (receipt,) = project.import_files(save(project, part, f"{number}.csv", sep=random.choice(",;\t")))
        assert receipt.status != "failed", receipt.message
    pd.testing.assert_frame_equal(*(p.samples().drop(columns="file") for p in (project, whole)))


@pytest.mark.parametrize("place", [0.02, 0.3, 0.6, 0.99])
def test_a_flipped_bit_is_noticed_and_the_original_mends_it(project, place):
    path = project.path / add(project, shift()).table
    content = bytearray(path.read_bytes())
    content[int(place * len(content))] ^= 4
    path.write_bytes(content)
    with pytest.raises(RockdashError, match=r"data\.csv is damaged"):
        project.samples()
    add(project, shift())
    assert_strokes(project)


def test_the_next_import_clears_what_a_killed_one_left(project):
    add(project, shift())
    left = [project.path / "imports" / name for name in ("0123.parquet", ".0123.parquet.x.partial")]
    for path in left:
        path.write_bytes(b"half")
    add(project, shift(day=1), "next.csv")
    assert [path.exists() for path in left] == [False, False]
    assert_strokes(project, 10)


def test_gaps_overlaps_and_repairs_are_found_where_they_lie(project):
    add(project, shift(), "a.csv")
    add(project, shift()[400:], "b.csv")
    add(project, shift(day=3, first=3050).replace({"thrust": {shift(day=3)["thrust"][100]: 65535}}), "c.csv")
    found = remarks(project, course(project))
    assert found[["kind", "cycle"]].to_numpy().tolist() == [["overlap", 3], ["gap", 6], ["repair", 6]]


def test_the_manual_lists_the_rules_in_their_order():
    manual = (Path(__file__).parents[1] / "docs" / "inputs.md").read_text("utf-8")
    listed = re.findall(r"^\| \*\*(.+?)\*\* \|", manual, re.MULTILINE)
    assert [re.sub(r"\W+", "_", name.lower()) for name in listed] == [rule.__name__ for rule in RULES]


def test_a_held_file_is_asked_about_against_all_that_came_with_it_one_question_at_a_time(project):
    add(project, shift(), "a.csv")
    project.import_files(
        save(project, shift(day=2, first=2950, thrust=1100), "b.csv"), save(project, shift(day=1), "c.csv")
    )
    (held,) = project.held_files()
    project.import_sources({held.source: held.chosen.model_copy(update={"answered": ("level_jump",)})})
    assert [(file.finding.kind, file.finding.values["back"]) for file in project.held_files()] == [("step_back", 3012)]
