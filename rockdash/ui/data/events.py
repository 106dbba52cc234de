"""Data → Events: collapses, faults, inflows, probe holes and forecasts, typed or imported."""

import pandas as pd
import streamlit as st

from rockdash.language import N_, tr
from rockdash.plots.tables import Columns, Table, as_stations
from rockdash.project import Project
from rockdash.reading.typed import parse_intervals
from rockdash.tunnel.geology.events import EMPTY
from rockdash.ui.data.face_log import end_cells, end_titles
from rockdash.ui.parts import editing, notices, widgets

_NAME = N_("Events")


def show(project: Project) -> None:
    stationing, typed = project.stationing(), project.typed_events()
    cells = (
        end_cells(stationing, stationing.placed(typed)).join(typed[["type", "note"]].replace("", None)).astype("str")
    )
    edit = editing.edit_of(_NAME, project.manifest.events, cells)

    def save() -> str:
        edit.follow()
        table: pd.DataFrame = EMPTY
        if len(edit.cells):
            text = edit.cells.to_csv(sep="\t", index=False, lineterminator="\n")
            table = parse_intervals(text, project.manifest.site, stationing.in_rings, header=True, kind="events")
        project.save_events(stationing.written(project.placed(table)), edit.version)
        editing.discard(_NAME)
        return tr("The events are saved.")

    st.markdown(tr("Type a collapse, a fault, an inflow, a probe hole or a forecast. Leave **To** empty for a point."))
    titles = end_titles(stationing) | {"type": tr("Type"), "note": tr("Note")}
    edit.show(
        num_rows="dynamic", column_config={name: st.column_config.TextColumn(title) for name, title in titles.items()}
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(tr("Save the events"), type="primary", on_click=notices.action(save, "events"))
        st.button(tr("Discard edits"), on_click=editing.discard, args=(_NAME,))
        st.caption(tr("Not saved yet.") * edit.unsaved)
    notices.show_errors("events")
    if project.manifest.of_kind("events"):
        st.subheader(tr("All events, with those from files"), anchor=False)
        columns: Columns = {
            "from": (tr("From (m)"), "%,.1f"),
            "to": (tr("To (m)"), "%,.1f"),
            "type": tr("Type"),
            "note": tr("Note"),
        }
        widgets.show_table(as_stations(Table(project.events(), columns), stationing, "from", "to"), "events")
