"""From files to samples, runs and classified cycles, through the Python API."""

import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from rockdash import Project, RockdashError, write_report
from rockdash.analysis.review import Review
from rockdash.project import library
from rockdash.settings import StageRule
from tests import made_up
from tests.made_up import CHANNELS, LOADS, add, intervals, refusal, save

MEANS = ["rpm", "torque", "penetration", "thrust"]


def test_a_log_gives_its_plateau_means(project):
    add(project, made_up.log())
    samples = project.samples()
    assert samples[MEANS].to_numpy() == pytest.approx(np.array(list(LOADS.values())))
    assert samples["stable_seconds"].tolist() == [200, 200, 200]
    assert samples["chainage"][0] == pytest.approx(1000 + (20 * 5 + 200 * 49) / 60_000 / 2, abs=1e-3)
    project.set(threshold=4)
    assert project.samples()["thrust"][0] == pytest.approx((20 * 3000 + 200 * 16000) / 220)


def test_a_cycle_split_at_midnight_is_one_whatever_the_order_of_import(project):
    log = made_up.log(start="2024-03-14 23:56:00")
    add(project, log.iloc[240:], "second.csv")
    assert project.samples()["stable_seconds"].tolist() == [100, 200, 200]
    project.exclude(1, "cutter change")
    add(project, log.iloc[:240], "first.csv")
    assert project.samples()["stable_seconds"].tolist() == [200, 200, 200]
    assert project.samples()["excluded"].fillna("").tolist() == ["cutter change", "", ""]


def test_files_that_count_from_zero_are_never_merged(project):
    for number, name in [(10, "IV"), (2, "III"), (1, "II")]:
        log = made_up.log([name]).iloc[140:340].drop(columns="chainage")
        add(project, log.assign(time=range(200), **{"class": name}), f"cycle_{number}.csv")
    samples = project.samples()
    assert samples[["thrust", "class", "stable_seconds"]].to_numpy().tolist() == [
        [16000, "II", 200],
        [13000, "III", 200],
        [8000, "IV", 200],
    ]
    assert samples["time"].isna().all()


def test_missing_channels_are_derived(project):
    log = made_up.log()
    add(project, log.assign(advance_rate=log["rpm"] * log["penetration"]).drop(columns=["penetration", "power"]))
    assert project.samples()["penetration"].tolist() == pytest.approx([7, 9, 12])
    assert project.samples()["power"][1] == pytest.approx(2 * np.pi * 6 * 2400 / 60)


@pytest.mark.parametrize("direction", [1, -1])
def test_cycles_take_the_class_at_their_middle_either_way_along_the_tunnel(project, direction):
    add(project, made_up.log(direction=direction))  # the cycles end 0.165, 0.347 and 0.548 m in
    edges = 1000 + direction * np.array([0, 0.2, 0.36])
    add(project, intervals((edges[0], edges[1], "Ⅱ"), (edges[2], edges[1], "Ⅳ偏差")), "face.csv")
    samples = project.samples()
    assert samples["class"].fillna("").tolist() == ["II", "IV", ""]
    assert samples["logged_class"][1] == "Ⅳ偏差"
    assert samples["straddles"].tolist() == [False, True, False]
    assert project.extract().metres == pytest.approx([0, 0.173, 0.365], abs=2e-3)


def test_interleaved_tables_come_out_in_driving_order(project):
    table = made_up.cycles(30).iloc[::-1]
    add(project, table.iloc[::2], "a.csv")
    add(project, table.iloc[1::2], "b.csv")
    assert project.samples()["chainage"].tolist() == table["chainage"].tolist()
    project.set(direction="increasing")
    assert project.samples()["chainage"].is_monotonic_increasing


def test_a_table_exported_again_as_it_grows_gives_each_cycle_once(project):
    table = made_up.cycles(30)
    add(project, table.iloc[:20], "monday.csv")
    project.exclude(3, "sensor")
    add(project, table, "tuesday.csv")
    assert project.samples()["chainage"].tolist() == table["chainage"].tolist()
    assert project.samples()["excluded"].dropna().to_dict() == {2: "sensor"}


def test_a_new_face_log_replaces_the_old_only_where_it_reaches(project):
    add(project, made_up.cycles(5).drop(columns="class"))  # at 1001, 1003 … 1009
    add(project, intervals((1000, 1010, "III")), "old.csv")
    new = add(project, intervals((1004, 1008, "IV"), (1006, 1008, "V")), "new.csv")
    assert project.samples()["class"].tolist() == ["III", "III", "IV", "V", "III"]
    assert "1 overlap: 2.0 m take the worse class." in made_up.notes(new)
    project.remove("new.csv")
    assert project.samples()["class"].tolist() == ["III"] * 5


def test_own_classes_need_their_order(project):
    table = made_up.cycles()
    add(project, table.assign(**{"class": table["class"].map({"II": "sound", "III": "fair", "IV": "poor"})}))
    with pytest.raises(RockdashError, match="classes=A,B,C"):
        project.samples()
    project.set(classes="sound, fair, poor")
    summary = project.train("swspc").summary()
    assert summary["classes"] == ["sound", "fair", "poor"]
    assert summary["spearman"]["thrust"] < -0.9


def test_a_mapping_is_remembered_for_the_next_file(project):
    def exported(start):
        log = made_up.log(start=start)
        return log.assign(torque=log["torque"] / 1000).rename(columns={"thrust": "F1", "torque": "M1"})

    add(project, exported("2024-03-14"), "a.csv", columns={"thrust": "F1", "torque": "M1"}, units={"torque": "MNm"})
    add(project, exported("2024-03-15"), "b.csv")
    add(project, made_up.log(start="2024-03-16"), "c.csv")
    assert project.samples()["torque"].tolist() == pytest.approx([3000, 2400, 1500] * 3)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda t: t.assign(torque=t["torque"] / 1000), ['"torque"', "--unit torque=MNm"]),
        (lambda t: t.assign(thrust=t["thrust"] * 1000), ['"thrust"', "--unit thrust=N"]),
        (lambda t: t.assign(thrust="high"), ['"thrust"', "row 2", "high"]),
        (lambda t: t.drop(columns="rpm"), ["--column rpm="]),
        (lambda t: t.rename(columns={"time": "when"}), ["--column time=", "when"]),
        (lambda t: t.rename(columns={"thrust": "thrust [bar]"}), ['"bar" is not a unit']),
        (lambda t: t.iloc[:0], ["no rows"]),
        (lambda t: intervals((0, 5, "III"), (5, 9, "III-IV")), ["row 3", "III-IV"]),
        (lambda t: intervals((0, "x", "III")), ['"to"', "row 2"]),
    ],
)
def test_a_bad_file_is_named_with_its_remedy_and_changes_nothing(project, change, words):
    message = refusal(project, save(project, change(made_up.log()), "day_07.csv"))
    assert all(word in message for word in words), message


def test_excluded_and_unmapped_cycles_never_train_and_classify_marks_those_that_did(project):
    table = made_up.cycles()
    add(project, table.drop(columns="class"))
    add(project, made_up.face_log(table.iloc[:200]), "face.csv")
    project.exclude(5, "new cutters")
    run = project.train("swspc")
    trained = table.iloc[:200].drop(index=4)
    assert run.summary()["spearman"]["thrust"] == pytest.approx(
        spearmanr(trained["thrust"], trained["class"].rank()).statistic
    )
    result = project.classify()
    assert result.index[result["trained_on"]].tolist() == trained.index.difference(run.held_out.index).tolist()
    assert result["predicted"].drop(run.held_out.index).tolist() == table["class"].drop(run.held_out.index).tolist()
    assert result.filter(like="p_").sum(axis=1).to_numpy() == pytest.approx(1)


def test_a_run_keeps_its_own_settings_and_survives_a_move(demo, tmp_path):
    before = demo.classify()
    assert demo.run().changes_since(demo.manifest) == []
    demo.set(threshold=45)
    moved = Project(shutil.move(demo.path, tmp_path / "elsewhere"))
    pd.testing.assert_frame_equal(moved.classify(), before)
    assert moved.run().changes_since(moved.manifest) == ["the settings"]


@pytest.mark.parametrize("model", ["swspc", "forest"])
def test_retraining_gives_the_same_model_and_only_adoption_replaces_the_first(project, model):
    add(project, made_up.cycles(noise=0.3))
    first, second = project.train(model), project.train(model)
    pd.testing.assert_frame_equal(first.predictions(), second.predictions())
    assert project.run().id == first.id
    assert project.train(model, seed=1, adopt=True).id == project.run().id == 3


def test_live_totals_equal_what_saving_gives(demo):
    review = Review(demo, StageRule(threshold=42, hold=25))
    demo.set(threshold=42, hold=25)
    saved = demo.samples().groupby("class")["stable_seconds"].sum()
    assert review.totals()["stable_seconds"].drop("Unmapped").to_dict() == saved.to_dict()
    assert len(review.changed) > 400


def test_the_demo_has_what_it_promises(shared_demo):
    samples = shared_demo.samples()
    assert shared_demo.manifest.synthetic
    assert set(samples["class"].dropna()) == {"II", "III", "IV", "V"}
    assert samples["class"].tail(15).isna().all()
    stalled = samples[samples["stable_seconds"] == 0]
    assert "V" in set(stalled["class"])
    assert stalled[CHANNELS].isna().all(axis=None)
    assert shared_demo.classify().loc[stalled.index, "predicted"].isna().all()


def test_the_example_files_import(project):
    from rockdash.project.demo import example_files

    for name, content in example_files().items():
        (project.path.parent / name).write_bytes(content)
    receipts = project.import_files(*(project.path.parent / name for name in list(example_files())[1:]))
    assert [receipt.entry.kind for receipt in receipts] == ["log", "cycles", "face_log"]
    rig = Project(project.path.parent / "rig", create=True)
    rig.import_files(project.path.parent / "synthetic_recording.csv")
    assert set(rig.samples()["class"]) == {"soft"}


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", "a\\b", "C:x", "NUL", ".hidden"])
def test_a_project_name_cannot_be_a_path(name, tmp_path, monkeypatch):
    monkeypatch.setenv("ROCKDASH_HOME", str(tmp_path))
    with pytest.raises(RockdashError, match="Give the project a name"):
        library.new_project_path(name)


def test_a_corrected_table_replaces_values_keeps_labels_and_says_so(project):
    table = made_up.cycles(30)
    add(project, table)
    corrected = table.drop(columns="class").assign(thrust=table["thrust"].mask(table.index < 4, 9876.0))
    assert made_up.notes(add(project, corrected, "again.csv")) == [
        "30 cycles were already in the project and count once.",
        "4 of them have other values; this file's are used.",
    ]
    assert project.samples()[["thrust", "class"]].equals(corrected[["thrust"]].join(table["class"]))


def test_a_log_and_its_own_cycle_table_give_each_cycle_once(project):
    add(project, made_up.log())
    add(project, project.samples()[["chainage", *CHANNELS]].assign(**{"class": list(LOADS)}), "means.csv")
    assert project.samples()[["stable_seconds", "class"]].to_numpy().tolist() == [[200, name] for name in LOADS]


def test_a_wild_chainage_in_a_table_is_named_and_mended(project):
    table = made_up.cycles(30)
    entry = add(project, table.assign(chainage=table["chainage"].replace({1021: 10210, 1041: 0})))
    assert "lies far from all others, from row 12" in made_up.notes(entry)[1]
    assert project.samples()["chainage"].tolist() == table["chainage"].tolist()


def test_removing_stacked_face_logs_brings_back_the_first(project):
    rows = [(1000, 1100, "II"), (1020, 1080, "III"), (1040, 1060, "V")]
    entries = [add(project, intervals(row), "face log.csv") for row in rows]
    for entry in entries[1:]:
        project.remove(entry.sha256)
    mapped = project.face_log()
    assert (set(mapped["class"]), (mapped["to"] - mapped["from"]).sum()) == ({"II"}, 100)
    assert "not one class" in refusal(project, save(project, intervals((1000, 1010, "III-IV")), "one.csv"))


@pytest.mark.parametrize("classes", ["IV,III,II", "ii,iii,iv"])
def test_a_run_is_not_applied_under_other_classes(project, tmp_path, classes):
    add(project, made_up.cycles())
    project.train()
    project.set(classes=classes)
    with pytest.raises(RockdashError, match="renamed or reordered"):
        project.classify()
    write_report(project, tmp_path / "report.html")
    assert "holds no predictions" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_adding_files_one_by_one_gives_the_same_samples(project, tmp_path):
    log = made_up.log(list(LOADS) * 4)
    log.loc[1450:1760, "chainage"] = 0
    parts = [log[start : start + 530] for start in range(0, len(log), 500)]
    for number, part in enumerate(parts):
        add(project, part, f"{number}.csv")
        project.samples()
    whole = Project(tmp_path / "whole", create=True)
    add(whole, log)
    pd.testing.assert_frame_equal(project.samples().drop(columns="file"), whole.samples().drop(columns="file"))
