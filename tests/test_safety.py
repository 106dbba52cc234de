"""A project stays whole through kills, full disks and other writers, and oversized input is refused quickly."""

import errno
import gzip
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from rockdash import Project, RockdashError, write_report
from rockdash.findings import Finding
from rockdash.importing import revisions, uploads
from rockdash.project.classify import final_answers
from rockdash.reading.typed import parse_intervals
from tests import made_up
from tests.made_up import add, save

# Dies without any clean-up, just before the nth file would be put in place.
KILLED_AT = """
import itertools, os, sys, rockdash
count, replace = itertools.count(), os.replace
os.replace = lambda *paths: os._exit(9) if next(count) == int(sys.argv[2]) else replace(*paths)
project = rockdash.Project(sys.argv[1])
project.import_files(*sys.argv[3:])
project.train("centroid", adopt=True)
"""


@pytest.fixture
def trained(project):
    add(project, made_up.cycles(120))
    project.train("swspc")
    return project


@pytest.fixture
def new_files(trained):
    later = made_up.cycles(240)[120:]
    return save(trained, later.drop(columns="class"), "later.csv"), save(trained, made_up.face_log(later), "face.csv")


def assert_whole(project):
    """The project is in one of the states that the import and the training pass through."""
    state = len(project.samples()), len(project.face_log()), len(project.runs()), project.run().id
    assert state in [(120, 0, 1, 1), (240, 0, 1, 1), (120, 6, 1, 1), (240, 6, 1, 1), (240, 6, 2, 2)]
    assert project.verify().differences == []
    return state


@pytest.mark.parametrize("moment", [0, 2, 3, 4, 8, 12])
def test_a_kill_at_any_write_leaves_the_project_whole(trained, new_files, moment):
    assert subprocess.call([sys.executable, "-c", KILLED_AT, trained.path, str(moment), *new_files]) == 9
    assert assert_whole(trained)[2] == 1
    trained.import_files(*new_files)
    trained.train("centroid", adopt=True)
    assert assert_whole(trained) == (240, 6, 2, 2)


@pytest.mark.parametrize("writes", range(13))
def test_a_disk_that_fills_at_any_write_leaves_the_project_whole(trained, new_files, monkeypatch, writes):
    room = iter(range(writes))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(RockdashError, match="No space left"):
        patch.setattr(os, "fsync", fsync)
        trained.import_files(*new_files)
        trained.train("centroid", adopt=True)
    assert assert_whole(trained)[2] == 1
    assert list(trained.path.rglob("*.partial")) == []


def test_writers_in_several_processes_lose_nothing(project):
    paths = [save(project, made_up.log(start=f"2024-03-{day}"), f"{day}.csv") for day in (11, 12, 13)]
    commands = [["import", project.path, path] for path in paths] + [["set", project.path, "hold=15"]]
    with ThreadPoolExecutor(4) as pool:
        codes = pool.map(lambda command: subprocess.call([sys.executable, "-m", "rockdash", *command]), commands)
    assert list(codes) == [0] * 4
    assert (len(project.samples()), project.settings.hold) == (9, 15)


def test_a_stale_window_cannot_overwrite_settings_or_the_face_log(project):
    seen = project.settings
    project.set(threshold=20)
    with pytest.raises(RockdashError, match="another window"):
        project.set(seen, threshold=15)
    assert project.set(seen, hold=30).threshold == 20
    revisions.save_revision(
        project.store,
        0,
        parse_intervals("0\t5\tIII", project.manifest.site).assign(source=""),
        Finding("revision_edited"),
    )
    with pytest.raises(RockdashError, match="changed elsewhere"):
        revisions.save_revision(
            project.store,
            0,
            parse_intervals("0\t5\tV", project.manifest.site).assign(source=""),
            Finding("revision_edited"),
        )
    assert project.face_log().to_numpy().tolist() == [[0, 5, "III"]]


def test_a_newer_format_is_refused_by_name(project):
    (project.path / "project.json").write_text(json.dumps({"format": 7, "anything": []}))
    with pytest.raises(RockdashError, match="format 7"):
        Project(project.path)


def test_a_folder_with_other_files_is_not_taken_over(tmp_path):
    (tmp_path / "thesis.docx").touch()
    with pytest.raises(RockdashError, match="not empty"):
        Project(tmp_path, create=True)


@pytest.mark.parametrize("name", ["../../up.csv", "..\\..\\up.csv", "/etc/up.csv", "C:up.csv", "..", "NUL.csv"])
def test_an_uploads_name_cannot_place_it_outside_the_project(project, name):
    path = uploads.save_upload(project.store, name, b"x").resolve()
    assert path.parent.parent == project.path / "uploads"
    assert path.read_bytes() == b"x"


def gzip_bomb(path):
    path.write_bytes(gzip.compress(b"0" * 2**24) * 200)


def zip_bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("day.csv", "w") as file,
    ):
        for _ in range(65):
            file.write(b"0" * 2**24)


def sparse_file(path):
    with path.open("wb") as file:
        file.truncate(2**31)


def stray_cell(path):
    with xlsxwriter.Workbook(path) as book:
        tab = book.add_worksheet()
        tab.write_row(0, 0, ["from", "to", "class"])
        tab.write(1_000_000, 4000, "x")


OVERSIZED = {
    "bomb.csv.gz": gzip_bomb,
    "bomb.zip": zip_bomb,
    "huge.csv": sparse_file,
    "stray.xlsx": stray_cell,
    "wide.csv": lambda path: path.write_text(",".join(f"c{n}" for n in range(200_000)) + "\n" + "1," * 200_000),
    "endless.csv": lambda path: pd.DataFrame(
        {"time": [*(n / 1000 for n in range(40_000)), *range(60, 60_060, 20)], "vibration": 1.0}
    ).to_csv(path),
}
CAPPED = """
import resource, sys, rockdash.project.api
resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
print(rockdash.Project(sys.argv[1]).import_files(sys.argv[2], kind=sys.argv[3] or None)[0].message)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time are Linux's")
@pytest.mark.parametrize("name", OVERSIZED)
def test_input_past_a_limit_is_refused_within_caps_on_memory_and_time(project, tmp_path, name):
    OVERSIZED[name](tmp_path / name)
    kind = "recording" if name == "endless.csv" else ""
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, project.path, tmp_path / name, kind], capture_output=True, text=True, check=False
    )
    assert "the limit of" in done.stdout, done.stderr
    assert project.manifest.imports == []


@pytest.mark.parametrize("kind", ["tunnel", "rig"])
def test_a_format_1_project_opens_whole(tmp_path, kind):
    """These projects are never made again. Every later version must open them and give the same answers."""
    made_up.needs(*["catboost", "lstm"] * (kind == "rig"))
    fixtures = Path(__file__).parent / "projects"
    shutil.unpack_archive(fixtures / f"format-1-{kind}.zip", tmp_path)
    project, expected = Project(tmp_path / kind), json.loads((tmp_path / "expected.json").read_text())
    assert project.samples()["class"].fillna("").tolist() == expected["classes"]
    assert project.settings.cutters == 4
    for run in project.runs():
        project.adopt(run.id)
        assert run.confusion.tolist() == expected["runs"][str(run.id)]["confusion"]
        answers, samples = project.classify(), project.extract(run.record.settings)
        final = final_answers(run, samples, np.flatnonzero(answers["predicted"].notna())).reindex(answers.index)
        if run.is_retired:  # today's model answers for the rest, and says so
            assert answers["predicted"].count() == len(answers)
            assert "rockdash 0.1.0 can recompute" in project.verify().notes[-1]
        else:
            assert final.filter(regex="^p_").fillna(0).to_numpy().ravel() == pytest.approx(
                expected["runs"][str(run.id)]["shares"], abs=1e-3
            )
        assert answers["predicted"][run.held_out.index].tolist() == run.held_out["predicted"].tolist()
    assert len(project.runs()) == len(expected["runs"])
    verification = project.verify()
    if kind == "rig" and sys.platform != "linux":  # where it was trained
        assert "XGBoost draws other random numbers" in verification.notes[-1]
    else:
        assert verification.differences == []
    write_report(project, tmp_path / "report.html", kind="model")
    assert "Confusion matrix" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_format_2_project_opens_whole(tmp_path):
    """Like those of format 1, it is never made again."""
    shutil.unpack_archive(Path(__file__).parent / "projects" / "format-2-tunnel.zip", tmp_path)
    project = Project(tmp_path / "tunnel")
    tables = {
        "samples": project.samples(),
        "answers": project.classify(),
        "face_log": project.face_log(),
        "events": project.events(),
    }
    for name, table in tables.items():
        expected = pd.read_csv(tmp_path / f"{name}.csv")
        found = pd.read_csv(io.StringIO(table[expected.columns].to_csv(index=False)))
        pd.testing.assert_frame_equal(found, expected, atol=1e-4)
    assert project.manifest.acknowledged[0].note == "probed"
    assert project.verify().differences == []


def test_a_file_that_is_open_elsewhere_is_not_blamed_on_the_disk(trained, tmp_path, monkeypatch):
    def in_use(*paths):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(os, "replace", in_use)
    with pytest.raises(RockdashError, match="has it open, close it") as refused:
        write_report(trained, tmp_path / "week.xlsx")
    assert "disk space" not in str(refused.value)


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is Linux's")
@pytest.mark.parametrize("command", ["samples", "set"])
def test_output_to_a_full_disk_gives_a_message(trained, command):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "rockdash", command, trained.path],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
    assert (done.returncode, done.stderr) == (
        1,
        "Error: the output could not be written or read (No space left on device).\n",
    )


@pytest.fixture
def format_1(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "projects" / "format-1-tunnel.zip", tmp_path)
    return tmp_path / "tunnel"


@pytest.mark.parametrize("moment", [0, 1])
def test_a_killed_migration_leaves_the_old_project_and_is_made_once(format_1, moment):
    old = (format_1 / "project.json").read_bytes()
    assert subprocess.call([sys.executable, "-c", KILLED_AT, format_1, str(moment)]) == 9
    assert (format_1 / "project.json").read_bytes() == old
    project = Project(format_1)
    assert json.loads((format_1 / "project.json").read_bytes())["format"] == 2
    assert project.run().changes_since(project.manifest) == []
    project.set(hold=12)
    Project(format_1)
    assert (format_1 / "project.format-1.json").read_bytes() == old


def test_a_format_1_project_that_cannot_be_written_to_is_read(format_1, monkeypatch):
    def read_only(*paths):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(os, "replace", read_only)
    assert Project(format_1).classify()["predicted"].notna().any()
    assert json.loads((format_1 / "project.json").read_bytes())["format"] == 1


def test_a_migration_keeps_notes_and_finds_the_shifts(format_1):
    fields = json.loads((format_1 / "project.json").read_bytes())
    fields["imports"][0]["notes"] = ["Row {7} was left out."]
    reasons = ["Shifted by +2.5 m", "Edited", "Shifted by -1 m", "Back to revision 2"]
    fields["face_log"] += [fields["face_log"][0] | {"reason": reason, "added": ""} for reason in reasons]
    (format_1 / "project.json").write_text(json.dumps(fields))
    manifest = Project(format_1).manifest
    assert made_up.notes(manifest.imports[0]) == ["Row {7} was left out."]
    assert [revision.offset for revision in manifest.face_log] == [0, 2.5, 2.5, 1.5, 2.5]
