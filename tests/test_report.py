"""The report, the workbook, verify, and users' text on its way through them."""

import io
import itertools
import json
import re
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from rockdash import RockdashError, write_report
from rockdash.escaping import csv_text
from rockdash.findings import Finding
from rockdash.importing import revisions, uploads
from rockdash.plots.theme import to_json
from rockdash.reading.typed import parse_intervals
from rockdash.report.content import Order, build_report, scoped_ground
from rockdash.report.scope import Scope, lengths_by_class
from tests import made_up
from tests.made_up import AWKWARD, add


def sheets(path):
    return pd.read_excel(path, sheet_name=None, engine="calamine")


@pytest.fixture
def small(project):
    table = made_up.cycles(120)  # 1000 to 1240 m, in classes of 40 m
    project.import_files(
        uploads.save_upload(project.store, "cycles.csv", table.drop(columns="class").to_csv().encode())
    )
    add(project, made_up.face_log(table[:100]), "face.csv")
    add(project, pd.DataFrame({"from": [900], "to": [1300], "design class": ["III"]}), "design.csv")
    project.train("centroid", warmup=130)
    return project


def test_metres_per_class_by_hand(small):
    lengths = lengths_by_class(scoped_ground(small, Scope(chainage=(1030, 1210))))
    assert lengths.to_dict("list") == {
        "design": [0, 180, 0, 0],
        "mapped": [50, 80, 40, 10],
        "predicted": [50, 80, 50, 0],
    }
    sections = build_report(small, Order(Scope(chainage=(1030, 1210)))).sections
    summary = [*sections[2].blocks, *sections[-1].blocks]
    assert "Of the 170 m mapped, there is 47% class III, 29% class II and 24% class IV." in summary[0].text
    assert "right 100.0% of the time" in summary[1].text
    with pytest.raises(RockdashError, match="1,001 to 1,239 m"):
        build_report(small, Order(Scope(chainage=(5, 50))))


def test_a_range_of_dates_and_a_choice_of_sections(shared_demo):
    report = build_report(
        shared_demo, Order(Scope(dates=(date(2026, 3, 9), date(2026, 3, 10))), "model", ["preprocessing"])
    )
    count = shared_demo.samples()["time"].between("2026-03-09", "2026-03-11").sum()
    assert report.subtitle.endswith(f"{count} cycles · 2026-03-09 to 2026-03-10")
    assert [section.title for section in report.sections] == ["Summary", "Preprocessing", "What made this report"]
    assert report.marks[0][0].startswith("Synthetic data")


def test_every_chart_is_valid_plotly(shared_demo):
    sections = [
        section for kind in ("weekly", "model") for section in build_report(shared_demo, Order(kind=kind)).sections
    ]
    blocks = [block for section in sections for block in section.blocks]
    charts = [go.Figure(json.loads(to_json(block.chart))) for block in blocks if block.chart]
    assert len(charts) == 7
    assert all(chart.data for chart in charts)


def test_optimism_and_provenance_are_in_the_file(small, tmp_path):
    add(small, made_up.cycles(200, 10)[120:], "more.csv")
    small.train("swspc", validation="paper", seed=41, adopt=True)
    write_report(small, tmp_path / "r.html", kind="ground")
    body = (tmp_path / "r.html").read_text(encoding="utf-8").partition("<main>")[2]
    assert body.index("Optimistic validation") < body.index("Summary")
    assert all(entry.sha256 in body for entry in small.manifest.imports)
    assert re.search(r"Its seed</td><td[^>]*>41<", body)


def test_the_workbook(small, tmp_path):
    write_report(small, tmp_path / "r.xlsx")
    book = sheets(tmp_path / "r.xlsx")
    assert list(book) == ["Sections", "Cycles", "Design against actual", "Scores", "Settings"]
    assert book["Cycles"]["Thrust (kN)"].tolist() == made_up.cycles(120)["thrust"].tolist()
    assert book["Sections"].groupby("Kind")["Length (m)"].sum()[["Design", "Mapped", "Predicted"]].tolist() == [
        240,
        200,
        240,
    ]
    assert book["Scores"]["Accuracy (%)"][0] == 100
    with zipfile.ZipFile(tmp_path / "r.xlsx") as parts:
        assert all(b'state="frozen"' in parts.read(f"xl/worksheets/sheet{number}.xml") for number in range(1, 5))
        assert b"FF0F9B77" in parts.read("xl/styles.xml")  # the colour of class III


def test_a_chinese_report_and_workbook_have_the_same_figures_in_the_same_order(shared_demo, tmp_path):
    for language, suffix in itertools.product(("en", "zh"), ("xlsx", "html")):
        write_report(shared_demo, tmp_path / f"{language}.{suffix}", language=language)
    english, chinese = sheets(tmp_path / "en.xlsx"), sheets(tmp_path / "zh.xlsx")
    for (name, sheet), original in zip(chinese.items(), english.values(), strict=True):
        assert not name.isascii()
        assert not sheet.columns[0].isascii()
        np.testing.assert_array_equal(sheet.select_dtypes("number"), original.select_dtypes("number"))
    english, chinese = ((tmp_path / f"{language}.html").read_text(encoding="utf-8") for language in ("en", "zh"))
    assert '<html lang="zh' in chinese
    assert "桩号" in chinese
    texts = [re.sub(r"(?s)<(script|style).*?</\1>|<.*?>", "\n", page) for page in (english, chinese)]
    assert made_up.ENGLISH_SENTENCE.findall(texts[1]) == []
    assert sorted(re.findall(r"[\d.]+%", texts[0])) == sorted(re.findall(r"[\d.]+%", texts[1])) != []


def test_users_text_stays_text_in_csv_and_in_the_workbook(project, tmp_path):
    made_up.add_awkward(project)
    table = pd.read_csv(io.StringIO(csv_text(project.classify())))
    assert table["predicted"].unique().tolist() == ["'=1+1", *AWKWARD[1:]]
    assert csv_text(pd.DataFrame({"=a": [-1.5], "b": ["@x"], "围岩": ["Ⅲ"]})) == "'=a,b,围岩\n-1.5,'@x,Ⅲ\n"
    write_report(project, tmp_path / "r.xlsx")
    cycles = sheets(tmp_path / "r.xlsx")["Cycles"]
    assert cycles["Mapped class"].unique().tolist() == AWKWARD
    assert cycles["Excluded because"][:3].tolist() == AWKWARD
    with zipfile.ZipFile(tmp_path / "r.xlsx") as parts:
        assert not any(b"<f>" in parts.read(name) for name in parts.namelist())


def test_verify_is_not_disturbed_by_later_work(small):
    assert small.verify().differences == []
    add(small, made_up.cycles(150)[120:], "later.csv")
    revisions.save_revision(
        small.store,
        1,
        parse_intervals("1000,1100,V", small.manifest.site).assign(source=""),
        Finding("revision_edited"),
    )
    small.set(threshold=30, cutters=40)
    small.exclude(3, "test")
    assert small.verify().differences == []
    small.remove("cycles.csv")
    verification = small.verify()
    assert verification.differences == []
    assert "cycles.csv: removed or remapped" in verification.notes[0]


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("uploads/*/cycles.csv", "The upload cycles.csv"),
        ("imports/*", "The stored data of"),
        ("face_log/*", "Face log revision 1"),
        ("runs/0001/features.parquet", "features.parquet"),
        ("runs/0001/model.npz", "model.npz"),
    ],
)
def test_verify_names_a_stored_file_that_was_altered(small, pattern, words):
    file = next(small.path.glob(pattern))
    file.write_bytes(file.read_bytes() + b"0")
    (difference,) = small.verify().differences
    assert words in difference
    assert "altered" in difference


def test_verify_really_recomputes(small, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("rockdash.models.prototypes.fit_temperature", lambda *arguments: 1.0)
        assert "p_II differs in 35 held-out predictions. In sample 66 it was" in small.verify().differences[0]
    monkeypatch.setattr("rockdash.tunnel.drive.interval_at", lambda starts, ends, places: [0] * len(places))
    assert small.verify().differences[0].startswith("class differs in 80 samples")


def test_a_class_column_counts_where_the_face_log_does_not_reach_and_no_cycle_is_dropped(project, tmp_path):
    table = made_up.cycles(66)
    add(project, table.assign(chainage=table["chainage"].where(table.index < 60)))
    add(project, pd.DataFrame({"from": [1000], "to": [1010], "class": ["V"]}), "face.csv")
    assert lengths_by_class(scoped_ground(project, Scope()))["mapped"].tolist() == [30, 40, 40, 10, 0]
    assert "6 cycles without a chainage" in build_report(project, Order()).sections[2].blocks[0].text
    write_report(project, tmp_path / "r.xlsx")
    assert len(sheets(tmp_path / "r.xlsx")["Cycles"]) == 66
