"""The ten learners, the stack, its cache and its background jobs."""

import os
import sys
import time

import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from rockdash import Project, RockdashError
from rockdash.models import combinations, first_layer, learners, workers
from rockdash.models.learners import LEARNERS, classic
from rockdash.models.learners.sizes import Sizes
from rockdash.models.stacking import Stack
from rockdash.project import jobs, runs
from rockdash.project.classify import final_answers
from tests import made_up
from tests.made_up import add, recording
from tests.test_cli import rockdash

SMALL = "thrust:lr+knn,all:svm+rf"


def problem(curved, seed):
    """Three classes in bands along one direction or, if `curved`, in rings that no straight line parts."""
    points = np.random.default_rng(seed).normal(size=(600, 4))
    score = np.hypot(points[:, 0], points[:, 1]) if curved else points[:, 0] + points[:, 1]
    return points * [1, 1000, 1, 1] + 50, np.searchsorted(np.quantile(score, [1 / 3, 2 / 3]), score)


def fit_and_predict(learner, features, classes, seed, new):
    return learners.predict(learner, learners.fit(learner, features, classes, seed, Sizes()), new, 3, Sizes())


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_learns_and_repeats_itself(learner):
    made_up.needs(learner)
    known, (new, truth) = problem(learner != "lr", 0), problem(learner != "lr", 1)
    arguments = [(learner, *known, 7, new)] * 2 + [(learner, known[0][known[1] != 1], known[1][known[1] != 1], 7, new)]
    results = dict(
        workers.run_all([(fit_and_predict, each, learners.is_network(learner)) for each in arguments], parallel=False)
    )
    assert (results[0].argmax(axis=1) == truth).mean() > 0.7  # chance is a third
    assert results[0].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(results[0], results[1])
    assert not results[2][:, 1].any()
    assert (results[2].argmax(axis=1) == truth)[truth != 1].mean() > 0.85
    assert "torch" not in sys.modules  # it would crash beside LightGBM on macOS


@pytest.mark.parametrize("count", [2, 3])
def test_arrays_predict_as_scikit_learn_does(count):
    features, classes = np.random.default_rng(0).normal(size=(200, 3)), np.arange(200) % count
    features = (features + classes[:, None] - (features + classes[:, None]).mean(axis=0)) / (
        features + classes[:, None]
    ).std(axis=0)
    margins = classic.svm_margins(classic.fit_svm(features, classes, np.ones(200), 0, Sizes()), features)
    clear = margins.max(axis=1) > 0
    assert clear.mean() > 0.95
    assert margins.argmax(axis=1)[clear].tolist() == SVC().fit(features, classes).predict(features)[clear].tolist()
    boosted = GradientBoostingClassifier(
        n_estimators=20, learning_rate=0.25, max_features="sqrt", init="zero", random_state=0
    )
    expected = boosted.fit(features, classes).predict_proba(features)
    assert classic.predict_gbdt(
        classic.fit_gbdt(features, classes, np.ones(200), 0, Sizes()), features, Sizes()
    ) == pytest.approx(expected)


def test_new_rows_get_the_mean_of_five_fold_models_and_training_rows_the_one_that_missed_them():
    features, classes = problem(False, 0)
    folds = np.arange(600) % 5
    (result,) = first_layer.fit_bases(
        [first_layer.BaseFit(("all", "knn"), features, classes, folds, 3, 0, Sizes(), features[:9] + 0.1)]
    )
    by_fold = [
        fit_and_predict("knn", features[folds != k], classes[folds != k], 0, np.vstack([features, features[:9] + 0.1]))
        for k in range(5)
    ]
    assert result["ahead"] == pytest.approx(np.mean(by_fold, axis=0)[600:])
    assert result["out_of_fold"] == pytest.approx(np.array(by_fold)[folds, np.arange(600)])


def test_inner_folds_keep_groups_whole_and_are_never_random():
    groups, classes = np.repeat(np.arange(7), 10), np.repeat([0, 0, 0, 1, 1, 1, 2], 10)
    folds = first_layer.inner_folds(classes, groups)
    assert [len(set(folds[groups == group])) for group in range(6)] == [1] * 6
    assert np.count_nonzero(np.diff(folds[60:])) == 4  # the lone recording, in five contiguous parts


def test_the_diverse_pick_passes_over_a_twin():
    rng, classes = np.random.default_rng(0), np.arange(300) % 2
    best, other = (np.eye(2)[np.where(rng.random(300) < wrong, 1 - classes, classes)] for wrong in (0.1, 0.2))
    outputs = {("all", "rf"): best, ("all", "gbdt"): best * 0.98 + 0.01, ("all", "knn"): other}
    assert combinations.pick_diverse(outputs, classes, 2) == [("all", "rf"), ("all", "knn")]


def test_the_views_follow_the_kind_of_data(project, tmp_path):
    def views(opened):
        features = opened.plan(model="stacking", validation="blocks").recipe.features
        return {
            view: [features[n] for n in columns]
            for view, columns in combinations.views_of(features, not opened.manifest.is_rig).items()
        }

    add(project, made_up.cycles())
    assert views(project) == {
        "thrust": ["thrust", "fpi"],
        "torque": ["torque", "tpi"],
        "all": [*made_up.CHANNELS, "fpi", "tpi"],
    }
    assert "vibration view is left out" in " ".join(project.plan(model="stacking").notes)
    rig = views(made_up.add_recordings(Project(tmp_path / "rig", create=True), each=2))
    assert {view: len(names) for view, names in rig.items()} == {
        "thrust": 9,
        "torque": 9,
        "vibration": 9 + 45,
        "all": 74,
    }


def test_comb_1_trains_reloads_without_pickle_and_refits_nothing_for_another_top(project, monkeypatch):
    made_up.needs("lstm")
    run = made_up.add_recordings(project).train()
    assert (run.recipe.model, run.recipe.validation, len(run.learned["bases_"])) == ("stacking", "blocks", 12)
    assert run.summary()["accuracy"] == 1
    assert run.predictions().groupby("recording")["fold"].nunique().max() == 1
    runs._load.cache_clear()
    assert (
        final_answers(project.run(), project.extract(), np.arange(99))["predicted"].tolist()
        == project.samples()["class"].tolist()
    )
    assert {file.suffix for file in project.path.glob("runs/*/*")} == {".json", ".parquet", ".npz"}
    assert project.verify().differences == []  # the reloaded model against one fitted afresh
    monkeypatch.setattr(first_layer, "_work", None)
    for meta in ("lr", "lightgbm", "catboost"):
        assert project.train(meta=meta, combination="thrust:svm+lstm,vibration:rf").summary()["accuracy"] > 0.9


def test_without_a_class_signal_whole_tests_score_near_chance_and_the_papers_split_high(project):
    for number, rock in enumerate(list(made_up.ROCKS) * 8):
        add(project, recording("soft", number, offsets=0.3).assign(**{"class": rock}), f"{number}.csv")
    assert project.train().summary()["accuracy"] < 0.5
    assert project.train(validation="paper").summary()["accuracy"] > 0.9


def test_a_rare_class_is_predicted_and_a_lone_sample_does_not_crash(project):
    table = made_up.cycles(400, noise=0.12)
    table = table[(table["class"] != "IV") | (table.index % 20 < 2)].copy()
    table.loc[205, "class"] = "V"
    add(project, table)
    summary = project.train("stacking", combination=SMALL, validation="blocks").summary()
    assert summary["confusion"][2][2] >= 10  # of 12
    assert "Class V has only 1 sample" in " ".join(summary["notes"])


def test_a_held_out_class_cannot_change_the_diverse_pick(tmp_path):
    def held_out(name, table):
        project = Project(tmp_path / name, create=True)
        add(project, table)
        return project.train("stacking", combination="diverse", features="rpm", warmup=150, step=999).held_out.filter(
            regex="^p_"
        )

    table = made_up.cycles(120, noise=0.2)
    pd.testing.assert_frame_equal(
        held_out("a", table), held_out("b", table.assign(**{"class": table["class"].mask(table.index > 70, "II")}))
    )


def test_a_cluster_gives_the_local_results(project):
    from distributed import LocalCluster

    made_up.add_recordings(project, each=2, offsets=0.2)
    options = ["--validation", "paper", "--combination", "thrust:lightgbm+svm,all:rf+lstm"]
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        rockdash("train", project.path, *options, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert project.verify().differences == []  # fitted again on this machine, without the cache


def test_training_goes_on_after_an_idle_network_worker_has_died():
    task = [(os.getpid, (), True)]
    worker = psutil.Process(dict(workers.run_all(task))[0])
    worker.kill()
    psutil.wait_procs([worker], 10)
    assert dict(workers.run_all(task))[0] not in (worker.pid, os.getpid())


def finished(job):
    for _ in range(3000):
        if not job.status().active:
            break
        time.sleep(0.05)
    return job.status()


def test_a_job_outlives_its_caller_and_a_dead_worker_shows_as_failed(project):
    made_up.add_recordings(project).train("swspc")
    request = jobs.Request(title="Training", recipes=[{"model": "stacking", "combination": SMALL}])
    job = project.start_job(request)
    with pytest.raises(RockdashError, match="still running"):
        project.start_job(request)
    worker = jobs._launched.pop(job.id)  # as after a restart of the dashboard
    while job.status().state == "starting":
        time.sleep(0.01)
    assert job.status().state == "running"
    worker.kill()
    worker.wait()
    assert (job.status().state, project.manifest.runs, project.run().id) == ("failed", [1], 1)
    status = finished(project.start_job(request))
    assert (status.state, status.runs, project.run().id) == ("done", [2], 1)


@parametrize_with_checks([Stack(combination="all:lr", meta="lr")])
def test_scikit_learns_contract(estimator, check):
    check(estimator)
