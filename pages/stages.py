"""Did preprocessing keep the right rows?"""

from functools import partial

import streamlit as st

from rockdash.plots.traces import stage_traces
from rockdash.project.review import Review
from rockdash.ui import cycle_lists, needs, stage_controls, stage_window
from rockdash.ui.chart import chart

project = needs.project("Stages", "Did preprocessing keep the right rows?")
samples = needs.samples(project)

if not project.manifest.of_kind("log"):
    st.info(
        "This project has tables with one row per cycle, whose stable stages were cut before they came here. The "
        "sliders and traces need raw logs."
    )
    cycle_lists.all_cycles(samples, jump=False)
    if wanted := st.session_state.pop("stage_cycle_wanted", None):
        st.session_state["table_cycle"] = wanted
    number = st.number_input("Cycle", 1, len(samples), key="table_cycle", width=160)
    cycle_lists.exclusion(project, samples.origin.iloc[number - 1])
    st.stop()

traces, panel = st.columns([3, 1], gap="medium")
with panel:
    rule = stage_controls.sliders(project)
with traces, st.spinner("Reading the logs…", show_time=True):
    review = Review(project, rule)
with panel:
    rows = st.segmented_control(
        "Rows shown",
        ["Before", "After"],
        default="Before",
        required=True,
        width="stretch",
        help="Every row as it was logged, or only the stable rows that enter the means.",
    )
    stage_controls.totals(review, unsaved=rule != project.settings.stage_rule)

with traces:
    stage_window.navigation(review)
    start, end = stage_window.window(review)
    figure = stage_traces(review.view(start, end), after=rows == "After")
    chart(figure, "stages", partial(stage_window.on_zoom, review), scroll_to=st.session_state.get("stage_jumps", 0))
    st.caption("Drag to zoom in, down to single rows; double-click to zoom out. Unshaded time is stoppage.")
    if len(review.cycles):
        cycle_lists.exclusion(project, review.cycles.iloc[review.nearest((start + end) // 2)])

suspicious, by_class, changed, every = st.tabs(
    ["Suspicious cycles", "Kept by class", "Changed by the sliders", "All cycles, as saved"],
    key="stages_tab",
    on_change="rerun",
)
if suspicious.open:
    with suspicious:
        cycle_lists.suspicious(review)
elif by_class.open:
    with by_class:
        cycle_lists.by_class(review)
elif changed.open:
    with changed:
        cycle_lists.changes(review)
else:
    with every:
        cycle_lists.all_cycles(samples, jump=True)
