"""Public data from real machines. Expected values were worked out apart from this code."""

import pandas as pd
import pytest

from rockdash import Project, write_report
from rockdash.analysis.briefing import briefing_of
from tests import made_up

PROTOCOL = {"validation": "forward", "warmup": 4000, "step": 1000, "lag": 20}


@pytest.fixture(scope="module")
def yinsong(field_data, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("yinsong") / "project", create=True)
    statuses = {receipt.name: receipt.status for receipt in project.import_files(field_data / "yinsong")}
    assert list(statuses.values()) == ["imported"] * 5
    return project


def test_yinsong_reads_with_no_mapping(yinsong, field_data):
    source = pd.concat(map(pd.read_csv, (field_data / "yinsong").glob("d*.csv"))).sort_values(
        "Chainage", ascending=False
    )
    samples = yinsong.samples()
    theirs = source[["Chainage", "RPM", "Total T", "p", "Total F"]].to_numpy()
    assert samples[["chainage", "rpm", "torque", "penetration", "thrust"]].to_numpy() == pytest.approx(theirs)
    assert len(yinsong.face_log()) == 184
    assert yinsong.face_log()["围岩性质"].iloc[-1] == "石灰岩"
    assert yinsong.events()["type"].tolist() == ["collapse"] * 14
    named = samples.groupby("logged_class")["class"].first()
    assert named[["Ⅲa", "IIIb", "Ⅳ偏差", "V", "Ⅱ"]].tolist() == ["III", "III", "IV", "V", "II"]


@pytest.mark.parametrize(("model", "expected"), [("swspc", [0.27, 0.42, 0.56]), ("forest", [0.54, 0.45, 0.30])])
def test_yinsong_scores_as_independent_prototypes_did(yinsong, model, expected):
    result = yinsong.train(model, adopt=True, **PROTOCOL).summary()
    assert result["scored"] == 2309
    assert [result["accuracy"], result["balanced_accuracy"], result["unsafe_share"]] == pytest.approx(
        expected, abs=0.015
    )
    assert list(result["baselines"]["last_mapped"].values()) == pytest.approx([0.791, 0.719, 0.115], abs=6e-4)
    assert yinsong.classify()["predicted"].notna().sum() == 4020


def test_the_plc_day_takes_rpm_from_the_column_that_fits_the_physics(project, field_data):
    (receipt,) = project.import_files(field_data / "plc-day")
    assert receipt.entry.layout.columns["rpm"] == "刀盘速度"
    samples = project.samples()
    assert samples["time"].dt.strftime("%H:%M").tolist() == ["16:00", "17:01", "18:08", "21:40", "23:41"]
    assert samples["rpm"].between(2, 5).all()
    assert samples["chainage"].is_monotonic_increasing


@pytest.mark.parametrize("machine", "ABC")
def test_strokes_give_their_means_in_kilonewton_metres(project, field_data, machine):
    path = field_data / "strokes" / f"TBM_{machine}_2_synthetic_strokes.xlsx"
    project.import_files(path)
    source = pd.read_excel(path, engine="calamine")
    assert project.samples()["torque"].to_numpy() == pytest.approx(
        1000 * source["Torque cutterhead [MNm] mean"].to_numpy()
    )
    assert project.samples()["chainage"].to_numpy() == pytest.approx(
        source["tunnellength stroke middle [m]"].to_numpy()
    )


@pytest.mark.parametrize(("machine", "diameter", "idle"), [("A", 7, 180), ("B", 10, 400), ("C", 9, 220)])
def test_the_published_torque_ratios_are_reproduced(project, field_data, machine, diameter, idle):
    path = field_data / "strokes" / f"TBM_{machine}_2_synthetic_strokes.xlsx"
    project.import_files(path)
    project.set(diameter=diameter, cutter_diameter=482.6, idle_torque=idle)
    published = pd.read_excel(path, engine="calamine")["torque ratio [-] mean"].to_numpy()
    assert project.samples()["torque_ratio"].to_numpy() == pytest.approx(published, rel=1e-9)


@pytest.mark.parametrize("lag", [10, 20, 50, 100])
def test_guided_is_no_worse_than_the_last_mapped_class_and_is_safer(yinsong, lag):
    result = yinsong.train(lag=lag).summary()
    assert result["accuracy"] >= result["baselines"]["last_mapped"]["accuracy"] - 0.01
    assert result["unsafe_share"] <= result["baselines"]["last_mapped"]["unsafe_share"]
    assert result["calibration_error"] <= 0.06


def test_red_alerts_touch_the_collapses(yinsong, field_data):
    cycles, collapses = yinsong.extract().origin, pd.read_csv(field_data / "yinsong" / "collapses.csv")
    inside = pd.DataFrame([cycles["chainage"].between(end, start) for start, end, _ in collapses.to_numpy()])
    assert (inside & (cycles["alert"] == "red")).any(axis=1).sum() >= 12
    assert (cycles["alert"] == "red")[~inside.any()].mean() <= 0.07


def test_three_metres_before_a_collapse_the_briefing_is_not_green(project, yinsong):
    made_up.add(project, yinsong.samples().query("chainage >= 56577")[["chainage", *made_up.CHANNELS]].dropna(axis=1))
    assert briefing_of(project).level in ("amber", "red")


def test_the_stack_finds_class_v(yinsong):
    made_up.needs("lstm")
    result = yinsong.train("stacking", **PROTOCOL).summary()
    assert result["accuracy"] >= 0.52
    assert result["balanced_accuracy"] >= 0.46
    assert result["confusion"][-1][-1] / sum(result["confusion"][-1]) >= 0.40


def test_the_whole_yinsong_report_is_small(yinsong, tmp_path):
    yinsong.train(adopt=True, **PROTOCOL)
    write_report(yinsong, tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 10e6
    assert "4,020 cycles" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_bearings_are_told_apart_with_whole_recordings_held_out(project, field_data):
    axes = {"vibration_x": "DE", "vibration_y": "FE", "vibration_z": "BA"}
    for path in sorted((field_data / "bearings").iterdir()):
        project.import_files(path, columns=axes, sample_rate=12_000, rock_class=path.name.split("_")[0])
    project.set(classes="ball,inner,outer", window_seconds=1)
    run = project.train()
    assert run.predictions().groupby("recording")["fold"].nunique().tolist() == [1] * 12
    assert run.summary()["accuracy"] >= 0.97
