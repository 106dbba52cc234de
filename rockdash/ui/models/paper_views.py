"""The papers' further figures on a run's results, folded away at the foot of the Evaluate page."""

import numpy as np
import streamlit as st

from rockdash.analysis import explain
from rockdash.escaping import markdown
from rockdash.evaluation import bootstrap
from rockdash.families.stack import STACKING
from rockdash.language import tr
from rockdash.models.combinations import PRESETS
from rockdash.plots import comparisons, tables
from rockdash.plots.scores import confusion_matrix
from rockdash.project import Project, Request, Run
from rockdash.ui.parts import background, widgets
from rockdash.ui.parts.chart import chart

_SIDE_BY_SIDE = 6


def show(project: Project, run: Run, rivals: list[Run]) -> None:
    if not st.toggle(tr("More figures, as in the papers"), key="paper figures", persist_state="session"):
        return
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(tr("Class shares"), anchor=False)
        shares = explain.training_and_held_out(run).set_index("part").filter(like="share_").T
        shares = shares.rename(lambda name: name.removeprefix("share_"))
        chart(
            comparisons.grouped_bars(shares, tr("Share of the samples"), {part: part for part in shares}),
            "class-shares",
        )
        st.subheader(tr("On the training samples"), anchor=False)
        chart(confusion_matrix(run.diagnostics["training_confusion"], run.scheme), "training-confusion")
        widgets.show_table(tables.class_scores(run, training=True), "training-by-class")
    with right:
        st.subheader(tr("Bootstrap of the accuracy"), anchor=False, help=tr("The paper's draws of single samples."))
        draws = {other.title: bootstrap.stratified_accuracies(other.confusion, other.recipe.seed) for other in rivals}
        chart(comparisons.sorted_draws(draws, tr("Held-out accuracy"), ".0%"), "accuracy-draws")
        st.subheader(tr("Guessing by class shares"), anchor=False, help=tr("The expected counts, rounded."))
        expected = run.scored.groupby("class")[[f"prior_{name}" for name in run.scheme.names]].sum()
        chart(
            confusion_matrix(
                np.round(expected.reindex(list(run.scheme.names), fill_value=0)).to_numpy(int), run.scheme
            ),
            "random-confusion",
        )
    _side_by_side(project, run, rivals)


def _side_by_side(project: Project, run: Run, rivals: list[Run]) -> None:
    st.subheader(tr("Confusion matrices side by side"), anchor=False)
    shown = list({other.label: other for other in [*rivals, run]}.values())[-_SIDE_BY_SIDE:]
    for first in range(0, len(shown), 3):
        for column, other in zip(st.columns(3), shown[first : first + 3], strict=False):
            with column:
                st.caption(markdown(other.title))
                chart(confusion_matrix(other.confusion, other.scheme), f"confusion-of-run-{other.id}")
    if run.family == STACKING:
        status, trained = (
            background.show(project),
            {other.recipe.combination for other in rivals if other.family == STACKING},
        )
        recipes = [run.recipe.model_dump() | {"combination": name} for name in PRESETS if name not in trained]
        if recipes and st.button(tr("Train the paper's other combinations"), disabled=bool(status and status.active)):
            project.start_job(Request(title=tr("The paper's combinations"), recipes=recipes))
            st.rerun()
