"""The face log on the Data page."""

import streamlit as st

from rockdash.classes import scheme_for
from rockdash.plots.profile import mapped_strip
from rockdash.project.api import Project
from rockdash.tunnel import face_log
from rockdash.ui import widgets
from rockdash.ui.chart import chart


def show(project: Project) -> None:
    intervals = project.face_log()
    if intervals.empty:
        st.info("There is no face log yet. Under Add files, add a table with from, to and class.")
        return
    scheme = scheme_for(project.manifest.logged_classes, project.settings.classes)
    chart(mapped_strip(face_log.resolve(intervals, scheme), scheme), "face-log")
    shown = intervals.assign(read_as=intervals["class"].map(scheme.name_of))
    columns: widgets.Columns = {
        "from": ("From (m)", "%,.1f"),
        "to": ("To (m)", "%,.1f"),
        "class": "As logged",
        "read_as": "Class",
        "source": "File",
    }
    widgets.table(shown, columns, "face-log")
