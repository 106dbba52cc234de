"""Scores as the pages show them: never without the baselines."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from rockdash.analysis import glossary, statements
from rockdash.escaping import markdown
from rockdash.evaluation import scores
from rockdash.language import N_, Labels, tr
from rockdash.plots import tables
from rockdash.plots.tables import PERCENT, Columns
from rockdash.project import Project, Run
from rockdash.ui.parts import widgets

TITLES = Labels(
    {"accuracy": N_("Accuracy"), "balanced_accuracy": N_("Balanced accuracy"), "unsafe_share": N_("Unsafe errors")}
)
_HELP = {"accuracy": glossary.ACCURACY, "balanced_accuracy": glossary.BALANCED, "unsafe_share": glossary.UNSAFE}
_SHORT = Labels(
    {scores.LAST_MAPPED: N_("Last mapped"), scores.MAJORITY: N_("Most common"), scores.RANDOM: N_("Random")}
)


def headline(run: Run, rivals: Sequence[Run] = ()) -> None:
    """The verdict in words, and the three scores with their intervals and baselines."""
    if run.recipe.validation == "paper":
        texts = glossary.RIG_VALIDATIONS if run.samples.is_rig else glossary.VALIDATIONS
        st.warning(tr("**Optimistic.**") + " " + texts["paper"][1], icon=":material/warning:")
    if worsening := statements.of_worsening(run):
        st.markdown(worsening, help=tr(glossary.CHANGES))
        widgets.show_table(tables.changes(run, rivals), "worsening-ground")
    text, alarming = statements.of_scores(run)
    (st.warning if alarming else st.success)(markdown(text))
    own, baselines = run.scores.loc[scores.MODEL], run.scores.drop(scores.MODEL)
    for column, (score, title) in zip(st.columns(3, border=True), TITLES.items(), strict=True):
        column.metric(title, f"{own[score]:.1%}", help=tr(_HELP[score]))
        others = " · ".join(
            f"{_SHORT[name]} {value:.1%}".replace(" ", "\xa0") for name, value in baselines[score].items()
        )
        column.caption(
            tr("95% interval {low:.1%} to {high:.1%}", low=own[f"{score}_low"], high=own[f"{score}_high"])
            + "  \n"
            + others
        )


def history(project: Project) -> None:
    """Every run, newest first."""
    manifest, rows = project.manifest, []
    for run in reversed(project.runs()):
        accuracy = run.scores["accuracy"]
        status = [tr("in use")] * (run.id == manifest.run_in_use) + [tr("out of date")] * bool(
            run.changes_since(manifest)
        )
        rows.append(
            {
                "title": run.title,
                "status": ", ".join(status),
                "validation": run.protocol,
                "scored": len(run.held_out),
                "trained": run.record.trained[:16].replace("T", " "),
                **accuracy.reindex([scores.MODEL, *scores.BASELINES]),
            }
        )
    columns: Columns = {
        "title": tr("Run"),
        "status": tr("Status"),
        "validation": tr("Validation"),
        "scored": (tr("Held out"), "%,d"),
    }
    columns |= {scores.MODEL: (tr("Accuracy"), PERCENT)} | {name: (title, PERCENT) for name, title in _SHORT.items()}
    widgets.table(pd.DataFrame(rows), columns | {"trained": tr("Trained")}, "runs")
