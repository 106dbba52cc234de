import pytest

from rockdash.project import jobs
from tests import made_up

pytestmark = pytest.mark.browser


def test_from_recordings_to_comb_1(start, project, tmp_path):
    made_up.needs("lstm")
    for number, rock in enumerate(list(made_up.ROCKS) * 3):
        table = made_up.recording(rock, number).drop(columns="time")
        table.drop(columns=["class"] * (number == 0)).to_csv(tmp_path / f"test_{number}.csv", index=False)
    user = start(project.path).open("/data").upload(*sorted(tmp_path.glob("*.csv"))).sees("sampling rate is not known")
    user.fill("Sampling rate (Hz), of all waiting files", 500).click("Import 9 files").sees("Imported 9 files")
    user.tab("Recordings").type_in_cell(0.22, 0, "soft").click("Save recordings")
    assert project.samples()["class"].value_counts().tolist() == [33, 33, 33]

    user.go("Signals")
    loudest = """chart => chart._fullData.map(({z, y}) => {
        const first = z.map(row => row[0]);
        return y[first.indexOf(Math.max(...first))];
    })"""
    assert user.chart("spectrograms").evaluate(loudest) == [20, 65]
    assert (
        user.chart("spectrograms").locator(".hm image").count()
        == user.chart("slaf-maps").locator(".hm image").count()
        == 2
    )
    user.tab("Waveforms").sees("11 windows of 2 s kept")
    user.tab("Filter bank").sees("45 filters").fill("Step elsewhere (Hz)", 10).sees("30 filters")
    assert (
        user.tab("What moves the signals").chart("pearson").locator(".annotation-text").first.text_content() == "1.00"
    )

    user.go("Train").click("Train").sees("base models")
    user.go("Signals").page.reload()
    user.settle().go("Train").sees("Run 1: Stacking (Comb-1, SVM) (in use)")
    assert user.go("Evaluate").confusion() == [33, 0, 0, 0, 33, 0, 0, 0, 33]
    assert user.chart("sk-by-class").locator("path.box").count() == 3
    user.sees("Why the paper's validation scores higher")
    assert user.go("Model").chart("stack-and-bases").locator(".bars .point").count() == 12 + 1 + 2
    user.go("Report").sees("9 recordings (3 in soft rock, 3 in medium rock and 3 in hard rock) gave 99 windows")


def test_a_run_can_be_cancelled(start, project):
    made_up.add_recordings(project).train("swspc")
    user = start(project.path).open("/train").choose("Base models", "Automatic diverse pick").click("Train")
    user.sees("base models done").click("Cancel").sees("was cancelled")
    assert (jobs.latest_job(project.store).status().state, project.manifest.runs) == ("cancelled", [1])


def test_the_papers_study(start, project):
    made_up.needs("lstm")
    made_up.add_recordings(project).train(validation="paper", combination="all:lr", features="thrust_mean,thrust_var")
    user = (
        start(project.path)
        .open("/model")
        .tab("The paper's study")
        .click("Run the study")
        .sees("More base models")
        .settle()
    )
    assert user.chart("selections").locator(".annotation-text").count() == 7 * 4
    assert user.chart("single-models").locator(".annotation-text").count() == 10 * 2
    assert user.chart("importances").locator(".ytick").first.text_content() == "Thrust mean"
    assert user.chart("time-by-size").locator(".scatterlayer .point").count() == 6 * 4
