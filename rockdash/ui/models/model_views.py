"""The Model page's sections for the guided model and the forest."""

import pandas as pd
import streamlit as st

from rockdash.analysis.reasons import reasons, typical_contributions
from rockdash.channels import describe
from rockdash.language import tr
from rockdash.plots import comparisons, theme
from rockdash.plots.tables import PERCENT, Columns
from rockdash.project import Project, Run
from rockdash.ui.models import prototype_views
from rockdash.ui.parts import widgets
from rockdash.ui.parts.chart import chart


def guided(project: Project, run: Run) -> None:
    tuned = run.estimator.tuned
    st.markdown(
        tr(
            "It starts from the class that was mapped {lag:g} m behind the cutterhead, and names a worse one "
            "once that is likelier than not. {remark} More than {near:g} m from any mapping, it fades into a "
            "model of the machine alone.",
            lag=run.recipe.lag,
            remark=run.remark,
            near=tuned.near,
        )
    )
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(tr("What it usually goes by"), anchor=False)
        st.caption(tr("How far each kind of evidence usually moves the odds of worse ground."))
        chart(
            comparisons.bars(typical_contributions(run), tr("Standard deviation (log odds)"), ".1f"),
            "typical-contributions",
        )
    with right:
        cycles = len(project.extract(run.record.settings))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(tr("What drove cycle"), anchor=False, width="content")
            number = st.number_input(
                tr("Cycle"),
                1,
                max(cycles, 1),
                max(cycles, 1),
                key=f"explained of {cycles}",
                label_visibility="collapsed",
                width=150,
            )
        if cycles:
            _explanation(project, run, number - 1)
    prototype_views.distributions(project, run)


def _explanation(project: Project, run: Run, row: int) -> None:
    if pd.isna((answer := project.classify(run.id).loc[row])["predicted"]):
        st.info(tr("This cycle has no stable stage or lacks a channel, so the model has nothing to go on."))
        return
    contributions = reasons(run, project.extract(run.record.settings), row, answer)[2]
    sides = [theme.ALERT if contribution > 0 else theme.ACCENT for contribution in contributions]
    chart(comparisons.bars(contributions, tr("Log odds of worse ground"), ".1f", sides), "reasons")


def forest(project: Project, run: Run) -> None:
    trees, depth, split = run.learned["sizes_"]
    st.subheader(tr("Importances"), anchor=False)
    st.markdown(
        tr(
            "{trees} trees, at most {depth} levels deep, splitting groups of at least {split} samples.",
            trees=trees,
            depth=depth,
            split=split,
        )
    )
    gains = pd.Series(run.learned["feature_importances_"], [describe(name).label for name in run.recipe.features])
    chart(comparisons.bars(gains.nlargest(15), tr("Share of the trees' gain")), "importances")
    if len(grid := run.learned["grid_"]):
        st.subheader(tr("Grid search"), anchor=False, help=tr("Scored on inner folds of the training samples."))
        table = pd.DataFrame(grid, columns=["trees", "depth", "split", "score"]).sort_values("score", ascending=False)
        columns: Columns = {"trees": tr("Trees"), "depth": tr("Depth"), "split": tr("Smallest split")}
        widgets.table(table, columns | {"score": (tr("Mean of precision and recall"), PERCENT)}, "grid", height=240)
    prototype_views.distributions(project, run)
