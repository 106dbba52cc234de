"""Data → Drive: all files in one picture."""

import numpy as np
import streamlit as st

from rockdash.analysis.course import REMARKS, course, remarks
from rockdash.errors import RockdashError
from rockdash.language import listed, tr, trn
from rockdash.plots.course import drive_course
from rockdash.plots.tables import Columns, Table, as_stations
from rockdash.project import Project
from rockdash.tunnel.sections import footprints
from rockdash.ui.parts import notices, widgets
from rockdash.ui.parts.chart import chart


def show(project: Project) -> None:
    held = project.held_files()
    try:
        cycles = course(project)
    except RockdashError as error:
        notices.error(error)
        return
    if cycles.empty:
        notices.notes(project.extract().notes or [tr("There are no cycles with a chainage or a ring to draw yet.")])
        return
    found = remarks(project, cycles)
    kinds, metres = found["kind"].value_counts(), np.ptp(footprints(cycles["place"]).to_numpy())
    counts = [
        trn("{count:,} gap", "{count:,} gaps", kinds.get("gap", 0)),
        trn("{count:,} overlap", "{count:,} overlaps", kinds.get("overlap", 0)),
        trn("{count:,} repair", "{count:,} repairs", kinds.get("repair", 0)),
        trn("{count:,} held file", "{count:,} held files", len(held)),
    ]
    st.markdown(
        trn(
            "**{count:,} file over {metres:,.0f} m**: {found}.",
            "**{count:,} files over {metres:,.0f} m**: {found}.",
            len(project.manifest.data_files),
            metres=metres,
            found=listed(counts),
        )
    )
    chart(drive_course(cycles, found, held, project.stationing()), "drive")
    if held:
        st.warning("\n".join(f"- {notices.worded(file.finding)}" for file in held[:5]))
        st.button(tr("Answer for the held files"), on_click=widgets.open_tab, args=("data_tab", "add"))
    if len(found):
        columns: Columns = {
            "kind": tr("Found"),
            "cycle": (tr("At cycle"), "%d"),
            "chainage": (tr("Chainage (m)"), "%,.1f"),
        }
        table = as_stations(
            Table(found.assign(kind=found["kind"].map(dict(REMARKS))), columns | {"text": tr("What")}),
            project.stationing(),
            "chainage",
        )
        widgets.show_table(table, "drive-remarks", height=min(38 + 35 * len(found), 320))
