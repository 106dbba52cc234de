"""A model family needs one module, and a saved run needs nothing from today's code."""

import ast
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import rockdash
from rockdash import Project, RockdashError, families, write_report
from rockdash.evaluation.family import Family
from rockdash.models import first_layer, guided, learners
from rockdash.models.forest import Forest
from rockdash.models.learners import LEARNERS
from rockdash.models.learners.sizes import Sizes
from rockdash.project import runs
from tests import made_up
from tests.made_up import add

ROOT = Path(rockdash.__file__).parents[1]


class Bayes(Family):
    def estimator(self, recipe, scheme, rig):
        return GaussianNB()


def afresh(project, run):
    """A run's answers, with nothing remembered from before."""
    runs._load.cache_clear()
    for file in project.path.glob("cache/answers-*"):
        file.unlink()
    return Project(project.path).classify(run.id)


def test_a_family_from_outside_is_trained_saved_reloaded_and_scored(project, monkeypatch, tmp_path):
    table = made_up.cycles(noise=0.3)
    add(project, table.assign(**{"class": table["class"][:200]}))
    with pytest.raises(RockdashError, match='no model "bayes"'):
        project.train("bayes")
    monkeypatch.setattr(families, "MODELS", dict(families.MODELS))
    families.register(Bayes("bayes", "Naive Bayes"))
    run = project.train("bayes", validation="blocks")

    values, classes = project.samples()[made_up.CHANNELS], table["class"]
    folds = np.arange(200) // 40
    held = [
        GaussianNB().fit(values[:200][folds != k], classes[:200][folds != k]).predict(values[:200][folds == k])
        for k in range(5)
    ]
    assert run.summary()["accuracy"] == pytest.approx(np.mean(np.concatenate(held) == classes[:200]))
    expected = GaussianNB().fit(values[:200], classes[:200]).predict_proba(values[200:])
    assert afresh(project, run).filter(regex="^p_")[200:].to_numpy() == pytest.approx(expected)
    assert project.verify().differences == []
    write_report(project, tmp_path / "report.html")
    assert "The model in use is Naive Bayes" in (tmp_path / "report.html").read_text(encoding="utf-8")


def halve_defaults(monkeypatch, constants):
    def halved(value):
        return tuple(map(halved, value)) if isinstance(value, tuple) else type(value)(value / 2)

    monkeypatch.setattr(constants.__init__, "__defaults__", tuple(halved(field.default) for field in fields(constants)))


@pytest.fixture
def half_mapped(project):
    table = made_up.cycles(160, noise=0.3)
    return made_up.tunnel(project, table, made_up.face_log(table[:100]))


def test_other_learner_defaults_change_no_saved_run_and_reuse_no_fit(half_mapped, monkeypatch):
    made_up.needs(*LEARNERS)
    recipe = {"combination": "all:" + "+".join(LEARNERS), "warmup": 150, "step": 999}
    run = half_mapped.train("stacking", **recipe)
    before = afresh(half_mapped, run)
    halve_defaults(monkeypatch, Sizes)
    pd.testing.assert_frame_equal(afresh(half_mapped, run), before)
    assert half_mapped.verify().differences == []
    again = half_mapped.train("stacking", **recipe)
    outputs = zip(run.diagnostics["base_outputs"], again.diagnostics["base_outputs"], strict=True)
    # Logistic regression and the SVM have no size, and see these few rows whole.
    assert [name for name, pair in zip(LEARNERS, outputs, strict=True) if np.allclose(*pair, atol=1e-4)] in (
        [],
        ["lr"],
        ["svm"],
        ["lr", "svm"],
    )


def test_other_code_or_libraries_reuse_no_fit(monkeypatch):
    fit = first_layer.BaseFit(("all", "lr"), np.eye(2), np.arange(2), np.arange(2), 2, 0, Sizes())
    key = fit.key()
    monkeypatch.setattr(learners, "edition", learners.edition.__wrapped__)
    assert fit.key() == key
    monkeypatch.setattr(learners.libraries, "version", lambda name: "99")
    assert fit.key() != key


@pytest.mark.parametrize("model", ["guided", "forest"])
def test_other_defaults_change_no_saved_run(half_mapped, monkeypatch, model):
    run = half_mapped.train(model)
    before = afresh(half_mapped, run)
    halve_defaults(monkeypatch, guided.Tuning)
    monkeypatch.setattr(Forest.__init__, "__defaults__", (5, 6, 2, False, 0))
    pd.testing.assert_frame_equal(afresh(half_mapped, run), before)
    assert half_mapped.verify().differences == []
    assert not afresh(half_mapped, half_mapped.train(model)).equals(before)


def test_interfaces_and_reports_never_touch_the_store_and_no_folder_is_crowded():
    upper = [
        ROOT / "rockdash/cli.py",
        *(
            path
            for name in ("pages", "rockdash/ui", "rockdash/report", "rockdash/plots")
            for path in (ROOT / name).rglob("*.py")
        ),
    ]
    trees = {path.name: ast.parse(path.read_text(encoding="utf-8")) for path in upper}
    assert [
        name for name, tree in trees.items() for node in ast.walk(tree) if getattr(node, "attr", "") == "store"
    ] == []
    assert max(len(list(folder.glob("[!_]*.py"))) for folder in (ROOT / "rockdash").glob("**/")) <= 15
