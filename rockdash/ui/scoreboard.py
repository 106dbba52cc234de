"""Scores as the pages show them: never without the baselines."""

import pandas as pd
import streamlit as st

from rockdash.escaping import markdown
from rockdash.evaluation import scores
from rockdash.project.api import Project
from rockdash.project.runs import Run
from rockdash.ui import glossary, widgets
from rockdash.ui.widgets import PERCENT

TITLES = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy", "unsafe_share": "Unsafe errors"}
_HELP = {"accuracy": glossary.ACCURACY, "balanced_accuracy": glossary.BALANCED, "unsafe_share": glossary.UNSAFE}
_SHORT = {scores.LAST_MAPPED: "Last mapped", scores.MAJORITY: "Most common", scores.RANDOM: "Random"}


def headline(run: Run) -> None:
    """The verdict in words, and the three scores with their intervals and baselines."""
    if run.recipe.validation == "paper":
        st.warning(f"**Optimistic.** {glossary.VALIDATIONS['paper'][1]}", icon=":material/warning:")
    good, sentence = scores.verdict(run.scores)
    (st.success if good else st.warning)(markdown(sentence))
    own, baselines = run.scores.loc[scores.MODEL], run.scores.drop(scores.MODEL)
    for column, (score, title) in zip(st.columns(3, border=True), TITLES.items(), strict=True):
        column.metric(title, f"{own[score]:.1%}", help=_HELP[score])
        rivals = " · ".join(
            f"{_SHORT[name]} {value:.1%}".replace(" ", "\xa0") for name, value in baselines[score].items()
        )
        column.caption(f"95% interval {own[f'{score}_low']:.1%} to {own[f'{score}_high']:.1%}  \n{rivals}")


def comparable(project: Project, run: Run) -> list[Run]:
    """The runs that were scored on the same held-out samples as this one."""
    return [other for other in project.runs() if other.record.test_set == run.record.test_set]


def leaderboard(runs: list[Run]) -> pd.DataFrame:
    """The scores of runs that share their held-out samples, with the baselines, best first."""
    models = pd.DataFrame({run.title: run.scores.loc[scores.MODEL] for run in runs}).T.assign(is_model=True)
    baselines = runs[-1].scores.drop(scores.MODEL).rename(index=scores.BASELINES).assign(is_model=False)
    return pd.concat([models, baselines]).sort_values("accuracy", ascending=False, kind="stable")


def score_table(board: pd.DataFrame, name: str) -> None:
    spans = [
        f"{low:.1%} to {high:.1%}" for low, high in zip(board["accuracy_low"], board["accuracy_high"], strict=True)
    ]
    columns: widgets.Columns = {"name": "Model or baseline", "accuracy": ("Accuracy", PERCENT), "span": "95% interval"}
    columns |= {score: (TITLES[score], PERCENT) for score in ("balanced_accuracy", "unsafe_share")}
    widgets.table(
        board.assign(name=board.index, span=spans), columns | {"mean_precision": ("Mean precision", PERCENT)}, name
    )


def history(project: Project) -> None:
    """Every run, newest first."""
    manifest, rows = project.manifest, []
    for run in reversed(project.runs()):
        accuracy = run.scores["accuracy"]
        status = ["in use"] * (run.id == manifest.run_in_use) + ["out of date"] * bool(run.changes_since(manifest))
        rows.append(
            {
                "title": run.title,
                "status": ", ".join(status),
                "validation": str(run.recipe.validation) + " (optimistic)" * (run.recipe.validation == "paper"),
                "scored": len(run.held_out),
                "trained": run.record.trained[:16].replace("T", " "),
                **accuracy.reindex([scores.MODEL, *scores.BASELINES]),
            }
        )
    columns: widgets.Columns = {
        "title": "Run",
        "status": "Status",
        "validation": "Validation",
        "scored": ("Held out", "%,d"),
    }
    columns |= {scores.MODEL: ("Accuracy", PERCENT)} | {name: (title, PERCENT) for name, title in _SHORT.items()}
    widgets.table(pd.DataFrame(rows), columns | {"trained": "Trained"}, "runs")
