"""What ground are we in? On first start: open a demo or create a project."""

import streamlit as st

from rockdash.analysis.ground import ground_of
from rockdash.language import tr
from rockdash.ui import session, sidebar
from rockdash.ui.data import rig_tables
from rockdash.ui.ground import briefing, overview
from rockdash.ui.parts import adoption, notices, prerequisites, scoreboard

if session.current_project() is None:
    st.title(tr("Rock class from TBM data"), anchor=False)
    st.markdown(
        tr(
            "Check the stable stages of your boring cycles, train a model on the ground that you have "
            "mapped, and see how far it can be trusted on the ground that you have not. Everything stays on "
            "this computer."
        )
    )
    own, demo = st.columns(2, border=True)
    with own:
        st.subheader(tr("Start with your own files"), anchor=False)
        sidebar.project_form("welcome")
    with demo:
        st.subheader(tr("Look around first"), anchor=False)
        st.markdown(
            tr(
                "Three weeks of a tunnel drive with its face log, or eighteen cutting tests with vibration. Both "
                "are synthetic, and come with trained models."
            )
        )
        sidebar.demo_buttons("welcome")
    st.stop()

project = prerequisites.project(tr("Overview"), tr("What ground are we in?"))
samples = prerequisites.samples(project)
if not samples.is_rig:
    briefing.controls(project)
if project.manifest.runs:
    adoption.out_of_date(project, project.run())

if samples.is_rig:
    notices.notes([*samples.problems, *samples.notes])
    rig_tables.summary(project, samples)
else:
    with st.spinner(tr("Classifying the cycles…")):
        ground = ground_of(project)
    briefing.show(project, ground)
    overview.profile(ground)
    overview.attention(project, ground)

if samples.origin["class"].isna().all():
    prerequisites.stop_and_point(
        tr("None of the {noun} has a mapped class yet.", noun=tr(samples.noun)), "data", tr("Add classes under Data")
    )
run = prerequisites.run_in_use(project)
st.subheader(tr("How far to trust it ({run})", run=run.label), anchor=False)
scoreboard.headline(run)
