"""Did preprocessing keep the right rows?"""

from functools import partial

import streamlit as st

from rockdash.analysis.review import Review
from rockdash.channels import describe, is_kept
from rockdash.plots.traces import stage_traces
from rockdash.ui.data import stage_check, stage_controls, stage_views, stage_window
from rockdash.ui.parts import cycle_lists, prerequisites, widgets
from rockdash.ui.parts.chart import chart

project = prerequisites.project("Stages", "Did preprocessing keep the right rows?")
if project.manifest.is_rig:
    text = "Stable stages belong to tunnel logs. What was trimmed off a recording is shown with its waveform."
    prerequisites.stop_and_point(text, "signals", "Go to Signals")
samples = prerequisites.samples(project, empty=True)

if not project.manifest.of_kind("log"):
    st.info(
        "This project has tables with one row per cycle, whose stable stages were cut before they came here. The "
        "sliders and traces need raw logs."
    )
    cycle_lists.without_traces(project, samples)
    st.stop()

traces, panel = st.columns([3, 1], gap="medium")
with panel:
    rule = stage_controls.sliders(project)
    review = Review(project, rule, stage_check.on_trial())
    hint = "Every row as it was logged, or only the stable rows that enter the means."
    after = widgets.choice("Rows shown", {False: "Before", True: "After"}, width="stretch", help=hint)
    stage_controls.totals(review, unsaved=rule != project.settings.stage_rule)
    channels = samples.channels
    if any(map(is_kept, channels)):
        channels = st.multiselect(
            "Traces", channels, channels[:8], lambda name: describe(name).label, key="traces", persist_state="session"
        )


def show_traces() -> None:
    stage_window.navigation(review)
    start, end = stage_window.window(review)
    on_drag = stage_check.dragged if stage_check.on_trial() else partial(stage_window.on_zoom, review)
    figure = stage_traces(review.view(start, end), after, channels)
    chart(figure, "stages", on_drag, scroll_to=st.session_state.get("stage_jumps", 0))
    st.caption("Drag to zoom in, down to single rows; double-click to zoom out. Unshaded time is stoppage.")
    if len(review.cycles):
        stage_check.show(project, review, position := review.nearest((start + end) // 2))
        cycle_lists.exclusion(project, review.cycles.iloc[position])


with traces:
    if "stage_cycle_wanted" in st.session_state or "stage_view" not in st.session_state:
        st.session_state["stage_view"] = "traces"
    titles = stage_views.VIEWS if len(review.cycles) else {"traces": "Traces"}
    view = st.segmented_control(
        "View",
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        key="stage_view",
        label_visibility="collapsed",
    )
    if view == "traces":
        show_traces()
    else:
        {"sheet": stage_views.contact_sheet, "overlay": stage_views.overlay, "effects": stage_views.effects}[str(view)](
            review
        )

sections = {
    "suspicious": ("Suspicious cycles", partial(cycle_lists.suspicious, review)),
    "classes": ("Kept by class", partial(cycle_lists.by_class, review)),
    "changes": ("Changed by the sliders", partial(cycle_lists.changes, review)),
    "all": ("All cycles, as saved", partial(cycle_lists.all_cycles, samples)),
}
widgets.tabs(sections, "stages_tab")
