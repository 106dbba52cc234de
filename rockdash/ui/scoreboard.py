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
        texts = glossary.RIG_VALIDATIONS if run.samples.is_rig else glossary.VALIDATIONS
        st.warning(f"**Optimistic.** {texts['paper'][1]}", icon=":material/warning:")
    good, sentence = scores.verdict(run.scores)
    (st.success if good else st.warning)(markdown(sentence))
    own, baselines = run.scores.loc[scores.MODEL], run.scores.drop(scores.MODEL)
    for column, (score, title) in zip(st.columns(3, border=True), TITLES.items(), strict=True):
        column.metric(title, f"{own[score]:.1%}", help=_HELP[score])
        rivals = " · ".join(
            f"{_SHORT[name]} {value:.1%}".replace(" ", "\xa0") for name, value in baselines[score].items()
        )
        column.caption(f"95% interval {own[f'{score}_low']:.1%} to {own[f'{score}_high']:.1%}  \n{rivals}")


def score_table(board: pd.DataFrame, name: str) -> None:
    """A table from `ranking`."""
    spans = [f"{low:.0%} to {high:.0%}" for low, high in board[["accuracy_low", "accuracy_high"]].to_numpy()]
    columns: widgets.Columns = {"name": "Model or baseline", "accuracy": ("Accuracy", PERCENT), "span": "95% interval"}
    columns |= {"balanced_accuracy": ("Balanced", PERCENT), "unsafe_share": ("Unsafe", PERCENT)}
    if board["unsafe_metres"].notna().any():
        columns["unsafe_metres"] = ("Unsafe (m)", "%,.0f")
    columns |= {column: column for column in board if column.startswith("Recall of")}
    widgets.table(board.assign(name=board.index, span=spans), columns, name)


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
