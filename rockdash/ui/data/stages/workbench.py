"""The body of the Stages page: sliders, traces and lists, all under the rule on trial."""

from functools import partial

import streamlit as st

from rockdash.analysis.review import Review
from rockdash.channels import is_kept
from rockdash.language import tr
from rockdash.plots.traces import stage_traces
from rockdash.project import Project
from rockdash.ui.data.stages import check, controls, views, window
from rockdash.ui.parts import cycle_lists, notices, widgets
from rockdash.ui.parts.chart import chart


def _traces(project: Project, review: Review, after: bool, channels: list[str]) -> None:
    window.navigation(review)
    start, end = window.window(review)
    on_drag = check.dragged if check.on_trial() else partial(window.on_zoom, review)
    figure = stage_traces(review.view(start, end), after, channels)
    chart(figure, "stages", on_drag, scroll_to=st.session_state.get("stage_jumps", 0))
    st.caption(tr("Drag to zoom in, down to single rows; double-click to zoom out. Unshaded time is stoppage."))
    if len(review.cycles):
        check.show(project, review, position := review.nearest((start + end) // 2))
        cycle_lists.exclusion(project, review.cycles.iloc[position])


def _view(review: Review) -> str:
    if "stage_cycle_wanted" in st.session_state or "stage_view" not in st.session_state:
        st.session_state["stage_view"] = "traces"
    titles = views.VIEWS if len(review.cycles) else {"traces": tr("Traces")}
    return widgets.choice(tr("View"), titles, hidden=True, default=None, key="stage_view") or "traces"


@st.fragment  # so that a slider does not redraw the frame around the page
def show(project: Project) -> None:
    with st.container():
        notices.show_confirmation()
        notices.show_errors()
    samples, (picture, panel) = project.extract(), st.columns([3, 1], gap="medium")
    with panel:
        rule = controls.sliders(project)
        review = Review(project, rule, check.on_trial())
        hint = tr("Every row as it was logged, or only the stable rows that enter the means.")
        after = widgets.choice(
            tr("Rows shown"), {False: tr("Before"), True: tr("After")}, width="stretch", help=hint, key="rows shown"
        )
        controls.totals(review, unsaved=rule != project.settings.stage_rule)
        channels = samples.channels
        if any(map(is_kept, channels)):
            titles = widgets.labelled(channels)
            channels = widgets.select_some(
                tr("Traces"), titles, "traces", default=channels[:8], persist_state="session"
            )
    drawers = {"sheet": views.contact_sheet, "overlay": views.overlay, "effects": views.effects}
    with picture:
        if (view := _view(review)) in drawers:
            drawers[view](review)
        else:
            _traces(project, review, after, channels)
    sections = {
        "suspicious": (tr("Suspicious cycles"), partial(cycle_lists.suspicious, review)),
        "classes": (tr("Kept by class"), partial(cycle_lists.by_class, review)),
        "changes": (tr("Changed by the sliders"), partial(cycle_lists.changes, review)),
        "all": (tr("All cycles, as saved"), partial(cycle_lists.all_cycles, samples)),
    }
    widgets.tabs(sections, "stages_tab")
