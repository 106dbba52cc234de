"""Why an installation failed, and what a missing model library costs."""

import pytest

from rockdash import installer
from rockdash.models.learners import libraries
from tests import made_up
from tests.test_cli import rockdash

NO_WHEEL = "ERROR: No matching distribution found for catboost==1.2.8"


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (NO_WHEEL, "no_wheel"),
        (f"WARNING: Retrying (Retry(total=1)) after connection broken by NewConnectionError\n{NO_WHEEL}", "no_network"),
        ("ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device", "no_space"),
        ("HINT: This error might have occurred since this system does not have Windows Long Path support", "long_path"),
        ("ERROR: Invalid requirement", "other"),
    ],
)
def test_a_failure_names_its_cause(output, cause):
    assert installer.cause_in(output) == cause


@pytest.mark.parametrize(
    ("error", "named"),
    [("Library not loaded: @rpath/libomp.dylib", "libomp"), ("[WinError 126] Error loading c10.dll", r"Visual C\+\+")],
)
def test_a_library_that_does_not_load_says_what_it_lacks(monkeypatch, error, named):
    def fail(name):
        raise OSError(error)

    monkeypatch.setattr(libraries, "find_spec", bool)
    monkeypatch.setattr(libraries, "import_module", fail)
    with pytest.raises(libraries.Unavailable, match=named):
        libraries.load("lightgbm")


def test_a_stack_does_without_a_library_that_fails_and_its_run_says_so(project, tmp_path, monkeypatch):
    (tmp_path / "catboost.py").write_text("raise ImportError('DLL load failed while importing _catboost')")
    made_up.add(project, made_up.cycles(120), "cycles.csv")

    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    train = "train", project.path, "--model", "stacking", "--meta", "lr", "--warmup", 130, "--combination"
    assert "CatBoost" in rockdash(*train, "all:catboost", fails=True)
    rockdash(*train, "all:lr+catboost+knn")
    (note,) = (note for note in project.run().record.notes if note.kind == "learner_left_out")
    assert "CatBoost" in note.text
    assert "Visual C++" in note.text
    assert project.run().summary()["accuracy"] > 0.9
