"""The guided model, and what is said of the ground."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from rockdash import Project, RockdashError
from rockdash.analysis import ranking
from rockdash.analysis.face import of_cycle
from rockdash.analysis.ground import ground_of
from rockdash.analysis.reasons import reasons
from rockdash.evaluation import scores
from rockdash.models.logit import Cases, fit_in_turn
from rockdash.project.classify import never_seen
from tests import made_up
from tests.made_up import LOADS, add

LOADED = ["rpm", "torque", "penetration", "thrust"]


def tunnel(folder, table, face_log=None):
    return made_up.tunnel(Project(folder, create=True), table, face_log)


def test_refits_in_turn_agree_with_scikit_learns_fits_from_scratch():
    rng = np.random.default_rng(0)
    terms, weights, ends = rng.normal(size=(900, 4)), rng.random(900), np.arange(100, 901, 50)
    outcome = terms @ [1, -2, 0, 0.5] + rng.logistic(size=900) > 0
    theirs = [LogisticRegression(C=1 / 3, fit_intercept=False).fit(terms[:n], outcome[:n], weights[:n]) for n in ends]
    ours = fit_in_turn(Cases(terms, np.arange(len(terms)), outcome, weights), ends, np.zeros(4), 3)
    assert ours == pytest.approx(np.vstack([model.coef_ for model in theirs]), abs=0.03)


@pytest.mark.parametrize(("here", "lag"), [(1221, 20), (1407, 20), (1461, 60)])
def test_the_future_and_the_mapping_inside_the_lag_move_no_earlier_answer_or_alert(tmp_path, here, lag):
    table = made_up.cycles(300, run=25, noise=0.3)
    face_log, cut = made_up.face_log(table), here - lag + 0.01
    behind = face_log[face_log["from"] < cut].assign(to=lambda rows: rows["to"].clip(upper=cut))
    altered_log = pd.concat([behind, made_up.intervals((cut + 3, cut + 30, "V"), (cut + 30, 1560, "I"))])
    altered = table[:280].copy()
    altered.loc[altered["chainage"] > here, ["torque", "thrust"]] *= 0.3
    answers = []
    for project in (tunnel(tmp_path / "a", table), tunnel(tmp_path / "b", altered, altered_log)):
        project.train(lag=lag)
        answers.append(project.classify().set_index("chainage").drop(columns=["class", "unfamiliar"]))
    first, second = (part[answers[0].columns] for part in answers)
    pd.testing.assert_frame_equal(first.loc[1000 + lag : here], second.loc[1000 + lag : here], atol=1e-9)
    assert {"green", "amber"} <= set(first.loc[:here, "alert"])
    assert (first.loc[here:1559, ["predicted", "alert"]] != second.loc[here:, ["predicted", "alert"]]).any().all()


def test_near_the_mapping_it_names_no_better_rock_and_gives_a_class_not_yet_met_its_chance(tmp_path):
    project = tunnel(tmp_path / "p", made_up.cycles(600, run=25))
    project.train()
    ground = ground_of(project)
    recovered = ground.cycles.query("`class` == 'II' and last_mapped == 'IV'")
    assert set(recovered["predicted"]) == {"IV"}
    assert "though the likeliest is II" in of_cycle(ground, recovered.iloc[-1], "It")
    assert recovered["p_V"].between(1e-6, 0.2).all()
    assert ground.cycles.filter(regex="^p_").sum(axis=1).to_numpy() == pytest.approx(1)


def test_the_stack_gains_from_the_face_log_where_the_machine_says_nothing(tmp_path):
    table = made_up.cycles(600, run=50, noise=0.15)
    table[LOADED] = made_up.cycles(600, run=900, noise=0.15)[LOADED]
    project = tunnel(tmp_path / "p", table)
    recipe = {"combination": "all:lr", "meta": "lr", "warmup": 700, "step": 250}
    guided, plain = (project.train(model, **recipe).summary() for model in ("stacking-guided", "stacking"))
    assert guided["accuracy"] > plain["accuracy"] + 0.25
    assert project.classify()["predicted"].count() == 600
    assert project.verify().differences == []


def test_deteriorations_caught_metres_late_and_false_alerts_by_hand(project):
    table = made_up.cycles(120)
    table.loc[80:82, LOADED] = LOADS["II"]  # III is felt three cycles late
    table.loc[[74, 75], LOADED] = LOADS["IV"]  # and is feared once for nothing
    made_up.tunnel(project, table)
    summary = project.train("centroid", warmup=140).summary()
    assert list(summary)[1:5] == ["deteriorations", "deteriorations_caught", "metres_late", "false_alerts_per_km"]
    assert list(summary["changes"]["model"].values()) == pytest.approx([2, 2, (7 + 1) / 2, 1 / 0.1])
    assert list(summary["changes"]["last_mapped"].values()) == pytest.approx([2, 0, 21, 0])


def test_a_strokes_fluctuation_and_ramp_up_by_hand(project):
    log = made_up.log(["III"])
    log.loc[120:139, "penetration"] = np.arange(1, 21) * 0.4
    log.loc[120:139, ["rpm", "torque"]] = np.column_stack([np.full(20, 6), 150 + 250 * log.loc[120:139, "penetration"]])
    add(project, log.drop(columns="power"))
    stroke = project.extract().origin.iloc[0]
    assert stroke[["stroke_torque_slope", "stroke_torque_r2"]].tolist() == pytest.approx([250, 1], rel=0.02)
    assert stroke[["stroke_swing_tpi", "stroke_time"]].tolist() == pytest.approx([50.5 / 2400, 220], rel=0.02)


def test_it_is_the_default_and_beats_the_last_mapped_class_where_the_machine_feels_the_rock(tmp_path):
    run = tunnel(tmp_path / "p", made_up.cycles(300, run=25, noise=0.08)).train(warmup=200, step=100)
    assert run.recipe.model == "guided"
    assert run.scores.loc[scores.LAST_MAPPED, "accuracy"] == pytest.approx(0.6)
    assert run.scores.loc[scores.MODEL, "accuracy"] > 0.8


def test_where_the_machine_says_nothing_it_does_as_well_as_the_last_mapped_class(tmp_path):
    table = made_up.cycles(900, run=60, noise=0.15)
    table[LOADED] = made_up.cycles(900, run=900, noise=0.15)[LOADED]
    accuracy = tunnel(tmp_path / "p", table).train().scores["accuracy"]
    assert accuracy[scores.MODEL] >= accuracy[scores.LAST_MAPPED] - 0.03


def test_far_from_any_mapping_only_the_machine_counts(tmp_path):
    table = made_up.cycles(1200, run=25)
    project = tunnel(tmp_path / "p", table, made_up.face_log(table[:300]))
    project.train()
    classified = project.classify()
    far = classified.index >= 900
    assert (classified["predicted"] == table["class"])[far].mean() > 0.9
    assert classified["class"][300:].isna().all()
    assert project.train().samples.origin["trained_on"].sum() == 300  # a prediction never becomes a label


def test_a_single_weak_cycle_stands_out_with_its_reasons(tmp_path):
    table = made_up.cycles(310, run=25)
    table.loc[305, LOADED] = np.array(LOADS["IV"]) * [0.8, 0.4, 1, 0.6]
    project = tunnel(tmp_path / "p", table, made_up.face_log(table[:302]))
    run = project.train()
    classified = project.classify()
    assert classified["predicted"][304] == "II" != classified["predicted"][305]
    assert classified["chance_worse"][305] == pytest.approx(classified.loc[305, ["p_III", "p_IV", "p_V"]].sum())
    for flag in ("weak_ground", "unfamiliar"):
        assert classified.index[classified[flag] & (classified.index > 299)].tolist() == [305]
    assert reasons(run, project.extract(), 305, classified.loc[305])[2].sum() > 0
    assert never_seen(run, project.extract()) == ["V"]
    sentence = of_cycle(ground := ground_of(project), ground.cycles.loc[305], "It")
    assert all(words in sentence for words in ("1,611.0 m", "last mapped II", "weak-ground warning", "outside"))


def test_it_refuses_a_validation_that_would_show_it_the_answers(tmp_path):
    with pytest.raises(RockdashError, match="forward validation"):
        tunnel(tmp_path / "p", made_up.cycles()).train("guided", validation="blocks")


def test_the_profile_shows_held_out_predictions_where_there_are_any(shared_demo):
    cycles, run = ground_of(shared_demo).cycles, shared_demo.run()
    assert cycles["predicted"][run.held_out.index].tolist() == run.held_out["predicted"].tolist()
    assert cycles.loc[cycles["trained_on"], "metres"].max() < 20


def test_specific_energy_by_hand(project):
    add(
        project,
        pd.DataFrame({"chainage": [1.0], "thrust": [10_000], "torque": [2000], "penetration": [10], "rpm": [6]}),
    )
    project.set(diameter=8)
    assert project.samples()["specific_energy"][0] == pytest.approx(0.19894 + 25.0, abs=1e-4)


def test_calibration_error_and_unsafe_metres_by_hand(project):
    from rockdash.classes import Scheme

    held = pd.DataFrame({"class": ["II"] * 6 + ["III"] * 4, "p_II": [0.95] * 4 + [0.65] * 6}).assign(
        p_III=lambda t: 1 - t["p_II"]
    )
    assert scores.calibration_error(scores.reliability(held, Scheme(("II", "III")))) == pytest.approx(
        0.4 * 0.05 + 0.6 * (0.65 - 1 / 3)
    )
    add(project, made_up.cycles(120))
    first, second = project.train("centroid", warmup=130), project.train("forest", warmup=150)
    board = ranking.leaderboard([first])
    # Twice the ground turns worse, and the last mapped class is then too good for ten cycles of 2 m.
    assert board.loc["Last mapped class", ["unsafe_metres", "recall_IV"]].tolist() == [
        pytest.approx(40),
        "50% (10 of 20)",
    ]
    assert ranking.against(second, first)[0].startswith("On the 45 samples that both held out")


def test_a_class_first_mapped_after_training_can_be_predicted(tmp_path):
    table = made_up.cycles(330, run=25)
    table.loc[300:, LOADED] = np.array(LOADS["IV"]) * 0.8
    project = tunnel(tmp_path / "p", table, made_up.face_log(table[:300]))
    project.train()
    before = project.classify()
    add(project, pd.DataFrame({"from": [1600], "to": [1640], "class": ["V"]}), "later.csv")
    after = project.classify()
    pd.testing.assert_frame_equal(after.loc[:299, before.columns], before[:300])
    assert set(after["predicted"][320:]) == {"V"}
    assert ground_of(project).cycles["confidence"].notna().all()


def test_the_default_step_suits_a_drive_of_any_length(tmp_path):
    table = made_up.cycles(3000)
    plan = tunnel(tmp_path, table.assign(chainage=np.linspace(0, 200_000, 3000))).plan()
    assert (plan.recipe.model, plan.recipe.step) == ("guided", 400)
