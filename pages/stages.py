"""Did preprocessing keep the right rows?"""

import streamlit as st

from rockdash.ui.data import stage_workbench
from rockdash.ui.parts import cycle_lists, prerequisites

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

stage_workbench.show(project)
