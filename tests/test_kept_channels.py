"""Further columns, kept as channels."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from rockdash.analysis.ground import ground_of
from rockdash.analysis.review import Review
from rockdash.channels import kept_name
from rockdash.families import MODELS
from tests import made_up
from tests.made_up import add, save
from tests.test_answers import workbook
from tests.test_cli import rockdash

GRIPPER = "Gripper pressure [bar]"


def day(number, header=GRIPPER):
    log = made_up.log(start=f"2024-03-{10 + number}", chainage=1000 + 0.55 * number)
    return log.assign(**{header: log["thrust"] / 50}) if header else log


def test_a_kept_column_gets_its_stable_mean_is_remembered_and_reaches_earlier_files(project):
    add(project, day(0), "0.csv")
    rockdash("import", project.path, save(project, day(1), "1.csv"), "--keep", "gripper pressure")
    add(project, day(2, "Gripper Pressure (bar)"), "2.csv")
    add(project, day(3, None), "3.csv")
    add(project, day(4, "Gripper pressure [MPa]"), "4.csv")
    means, none = [320, 260, 160], [np.nan] * 3
    assert project.samples()[GRIPPER].tolist() == pytest.approx(none + means * 2 + none * 2, nan_ok=True)
    rockdash("import", project.path, "--keep", GRIPPER)
    printed = pd.read_csv(io.StringIO(rockdash("samples", project.path)))
    assert printed[GRIPPER].tolist() == pytest.approx(means * 3 + none * 2, nan_ok=True)
    assert workbook(project)["Cycles"]["Gripper pressure (bar)"][0] == 320
    assert 'column "Griper" to keep' in rockdash("import", project.path, "--keep", "Griper", fails=True)


@pytest.mark.parametrize("model", MODELS)
def test_a_kept_column_is_a_feature_of_any_model(project, model):
    table = made_up.cycles(noise=0.2)
    table["撑靴压力(bar)"] = -table["thrust"] / 50
    add(project, table, keep=["撑靴压力"])
    assert "撑靴压力(bar)" not in project.plan(model=model).recipe.features
    run = project.train(model, features="撑靴压力,rpm", combination="all:lr")
    assert run.recipe.features == ("撑靴压力(bar)", "rpm")
    assert run.summary()["accuracy"] > 0.45
    if "spearman" in run.summary():
        expected = spearmanr(table["撑靴压力(bar)"], table["class"].rank()).statistic
        assert run.summary()["spearman"]["撑靴压力(bar)"] == pytest.approx(expected)


def test_a_kept_column_takes_no_name_that_the_product_uses(shared_demo):
    review = Review(shared_demo, shared_demo.settings.stage_rule)
    used = {
        *ground_of(shared_demo).cycles,
        *shared_demo.samples(),
        *review.changed,
        *review.drive.reels[0].boring().rows,
    }
    assert [name for name in used | set(review.view(*review.around(5)).rows) if kept_name(name) == name] == []
