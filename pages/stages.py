"""Did preprocessing keep the right rows?"""

import streamlit as st

from rockdash.language import tr
from rockdash.ui.data.stages import workbench
from rockdash.ui.parts import cycle_lists, prerequisites

project = prerequisites.project(tr("Stages"), tr("Did preprocessing keep the right rows?"))
if project.manifest.is_rig:
    text = tr("Stable stages belong to tunnel logs. What was trimmed off a recording is shown with its waveform.")
    prerequisites.stop_and_point(text, "signals", tr("Go to Signals"))
samples = prerequisites.samples(project, empty=True)

if not project.manifest.of_kind("log"):
    st.info(
        tr(
            "This project has tables with one row per cycle, whose stable stages were cut before they came "
            "here. The sliders and traces need raw logs."
        )
    )
    cycle_lists.without_traces(project, samples)
    st.stop()

workbench.show(project)
