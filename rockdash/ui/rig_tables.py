"""A rig project's recordings: their conditions, their window length and their summary."""

import pandas as pd
import streamlit as st

from rockdash.project.api import Project
from rockdash.project.manifest import fingerprint
from rockdash.project.recordings import recordings, set_conditions
from rockdash.samples import Samples
from rockdash.ui import widgets


def editor(project: Project) -> None:
    """An editable table of each recording's class, speed and advance rate."""
    known = recordings(project.store, project.manifest)
    numbers = {
        "rpm": "Cutterhead speed (rev/min)",
        "advance_rate": "Advance rate (mm/min)",
        "sample_rate": "Sampling rate (Hz)",
    }
    table = pd.DataFrame([{"name": recording.name, **recording.conditions.model_dump()} for recording in known])
    table = table.astype(dict.fromkeys(numbers, float) | {"rock_class": "str"})[["name", "rock_class", *numbers]]
    config = {name: st.column_config.NumberColumn(title, min_value=0.001) for name, title in numbers.items()}
    config |= {
        "name": st.column_config.TextColumn("Recording", disabled=True),
        "rock_class": st.column_config.TextColumn("Class"),
    }
    st.caption("Type in the cells, or paste from Excel. A recording without a class is classified, but not trained on.")
    edited = st.data_editor(
        table, column_config=config, hide_index=True, placeholder="", key=f"conditions {fingerprint(known)}"
    )
    changed = (edited != table) & (edited.notna() | table.notna())
    if st.button("Save recordings", type="primary", disabled=not changed.any(axis=None)):
        values = edited.replace({"rock_class": {"": None}}).astype(object).where(lambda cells: cells.notna(), None)
        set_conditions(
            project.store, {known[row].id: values.loc[row, changed.loc[row]].to_dict() for row in table.index}
        )
        st.rerun()


def window_setting(project: Project) -> None:
    saved = project.settings
    label = f"Windows of {saved.window_seconds:g} s" if saved.window_seconds else "Windows of one revolution"
    with st.popover(label, icon=":material/tune:"), st.form("window", border=False):
        seconds = st.number_input(
            "Window (s)", 0.01, value=saved.window_seconds, format="%g", placeholder="One revolution"
        )
        if st.form_submit_button("Save window"):
            project.set(saved, window_seconds=seconds)
            st.rerun()


def summary(samples: Samples) -> None:
    by_class = samples.origin.fillna({"class": "No class"}).groupby("class", sort=False)
    table = by_class.agg(recordings=("source", "nunique"), windows=("source", "size")).reset_index()
    widgets.table(
        table, {"class": "Class", "recordings": "Recordings", "windows": ("Windows", "%,d")}, "recordings-by-class"
    )
    st.page_link("pages/signals.py", label="See how the rocks sound", icon=":material/arrow_forward:")
