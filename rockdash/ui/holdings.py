"""What a project holds, on the Data page: its files and its settings."""

import pandas as pd
import streamlit as st

from rockdash.channels import CHANNELS
from rockdash.escaping import markdown
from rockdash.plots.tables import Columns
from rockdash.project import imports
from rockdash.project.api import Project
from rockdash.project.manifest import Import
from rockdash.project.receipts import moment
from rockdash.reading.layout import KIND_LABELS
from rockdash.ui import intake, widgets
from rockdash.ui.gate import is_local


def imported_files(project: Project) -> None:
    entries = project.manifest.imports
    if not entries:
        st.info("Nothing has been imported yet. Start under Add files.")
        return
    rows = [
        {
            "name": entry.name,
            "kind": KIND_LABELS[entry.kind],
            "rows": entry.rows,
            "start": None if entry.start is None else moment(entry.start, entry.clock),
            "end": None if entry.end is None else moment(entry.end, entry.clock),
            "metres": abs(entry.chainage[1] - entry.chainage[0]) if entry.chainage else None,
            "notes": " ".join(entry.notes),
        }
        for entry in entries
    ]
    columns: Columns = {
        "name": "File",
        "kind": "Kind",
        "rows": ("Rows", "%,d"),
        "start": "From",
        "end": "To",
        "metres": ("Length (m)", "%,.1f"),
        "notes": "Notes",
    }
    widgets.table(pd.DataFrame(rows), columns, "imported-files", height=min(38 + 35 * len(rows), 320))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        entry = entries[st.selectbox("Receipt of", range(len(entries)), len(entries) - 1, lambda n: entries[n].name)]
        st.button("Change its mapping", on_click=_remap, args=(project, entry))
        if st.button("Remove…"):
            _confirm_removal(project, entry)
    units = entry.layout.units
    st.markdown(
        "\n".join(
            f"- {CHANNELS[channel].label}: {markdown(column)}" + (f", in {units[channel]}" if channel in units else "")
            for channel, column in entry.layout.columns.items()
        )
    )
    widgets.notes(entry.notes)


def _remap(project: Project, entry: Import) -> None:
    intake.queue()[imports.source_of(project.store, entry)] = entry.layout.model_copy(
        update={"conditions": entry.conditions}
    )
    st.session_state.update(data_tab="Add files", receipts=[])


@st.dialog("Remove this file?")
def _confirm_removal(project: Project, entry: Import) -> None:
    copy = " Its uploaded copy is deleted too." if entry.path.startswith("uploads/") else ""
    st.markdown(f"The data of **{markdown(entry.name)}** leaves the project.{copy} Trained runs stay as they are.")
    if st.button("Remove it", type="primary"):
        imports.remove_import(project.store, entry.id)
        st.session_state["receipts"] = []
        st.rerun()


def settings_form(project: Project) -> None:
    # The form keeps the settings that it was opened with, so that a change made elsewhere is noticed.
    seen = st.session_state.setdefault("settings_seen", project.settings)
    directions = {"auto": "Tell from the data", "increasing": "Chainage increases", "decreasing": "Chainage decreases"}
    orders = {
        "auto": "Tell from the data, or ask",
        "day-first": "Day first (24/10/2023)",
        "month-first": "Month first (10/24/2023)",
    }
    with st.form(f"settings {st.session_state.get('settings_saves', 0)}", border=False, width=760):
        values: dict[str, object] = {
            "classes": st.text_input(
                "Classes, from the best rock to the worst",
                ", ".join(seen.classes),
                placeholder="I, II, III, IV, V",
                help="Needed only for classes other than I to V or soft, medium, hard.",
            ),
            "direction": st.selectbox(
                "Direction of driving", list(directions), list(directions).index(seen.direction), directions.__getitem__
            ),
            "date_order": st.selectbox(
                "Dates such as 03/04/2024", list(orders), list(orders).index(seen.date_order), orders.__getitem__
            ),
        }
        with st.container(horizontal=True):
            values["cutters"] = st.number_input(
                "Number of cutters", 1, 500, seen.cutters, help="For FPI and TPI per cutter."
            )
            if not project.manifest.is_rig:
                values["diameter"] = st.number_input("Cutterhead diameter (m)", 0.5, 25.0, seen.diameter, format="%g")
                values["cutter_diameter"] = st.number_input(
                    "Cutter diameter (mm)",
                    50.0,
                    700.0,
                    seen.cutter_diameter,
                    format="%g",
                    help="A 19-inch cutter has 482.6 mm.",
                )
                values["idle_torque"] = st.number_input("Idle torque (kN·m)", 0.0, None, seen.idle_torque, format="%g")
        saved = st.form_submit_button("Save settings", type="primary")
    if saved:
        wanted = seen.changed(**values)
        changes = {name: value for name, value in wanted if value != getattr(seen, name)}
        warned = st.session_state.get("settings_conflict") == changes
        st.session_state["settings_conflict"] = changes  # so that saving the same again does replace it
        st.session_state["settings_seen"] = project.set(None if warned else seen, **changes)
        st.session_state.update(settings_conflict=None, settings_saves=st.session_state.get("settings_saves", 0) + 1)
        st.toast("Settings saved.")
        st.rerun()
    if is_local():
        st.caption(f"The project is the folder {markdown(project.path)}. Copy that folder to back it up or to move it.")
