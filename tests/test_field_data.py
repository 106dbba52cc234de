"""Public data from real machines. Expected values were worked out apart from this code."""

import pandas as pd
import pytest

from rockdash import Project

PROTOCOL = {"validation": "forward", "warmup": 4000, "step": 1000, "lag": 20}


@pytest.fixture(scope="module")
def yinsong(field_data, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("yinsong") / "project", create=True)
    statuses = {receipt.name: receipt.status for receipt in project.import_files(field_data / "yinsong")}
    assert statuses.pop("collapses.csv") == "skipped"
    assert list(statuses.values()) == ["imported"] * 4
    return project


def test_yinsong_reads_with_no_mapping(yinsong, field_data):
    source = pd.concat(map(pd.read_csv, (field_data / "yinsong").glob("d*.csv"))).sort_values(
        "Chainage", ascending=False
    )
    samples = yinsong.samples()
    theirs = source[["Chainage", "RPM", "Total T", "p", "Total F"]].to_numpy()
    assert samples[["chainage", "rpm", "torque", "penetration", "thrust"]].to_numpy() == pytest.approx(theirs)
    assert len(yinsong.face_log()) == 184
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
