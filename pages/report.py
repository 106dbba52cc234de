"""What do I show the engineers?"""

from datetime import date

import numpy as np
import streamlit as st

from rockdash.project.library import safe_name
from rockdash.report.content import OPTIONAL, build_report
from rockdash.report.html import to_html
from rockdash.report.scope import Scope
from rockdash.report.workbook import to_workbook
from rockdash.ui import needs, report_view, session

state = st.session_state
if state.get("presenting") and (opened := session.current_project()):
    st.button(
        "Leave the presentation", icon=":material/close:", type="tertiary", on_click=state.pop, args=("presenting",)
    )
    report_view.show(build_report(opened, *state["presenting"]), projector=True)
    st.stop()

project = needs.project("Report", "What do I show the engineers?")
samples = needs.samples(project)
scope = Scope()
if not samples.is_rig:
    chainage, days = samples.origin["chainage"].dropna(), samples.origin["time"].dropna().dt.date
    ranges = ["Whole drive", *["Chainage"] * bool(len(chainage)), *["Dates"] * bool(len(days))]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.segmented_control("Range", ranges, default=ranges[0], required=True)
        if chosen == "Chainage":
            ends = sorted(
                [np.floor(chainage.min()), np.ceil(chainage.max())], reverse=bool(chainage.iloc[-1] < chainage.iloc[0])
            )
            start = st.number_input("From (m)", value=ends[0], step=50.0, format="%.0f", width=170)
            end = st.number_input("To (m)", value=ends[1], step=50.0, format="%.0f", width=170)
            scope = Scope(chainage=(start, end))
        elif chosen == "Dates":
            week = date.fromordinal(max(days.max().toordinal() - 6, days.min().toordinal()))
            first = st.date_input("From", week, days.min(), days.max(), format="YYYY-MM-DD", width=170)
            scope = Scope(
                dates=(first, st.date_input("To", days.max(), days.min(), days.max(), format="YYYY-MM-DD", width=170))
            )

offered = [name for name in OPTIONAL if name != ("profile" if samples.is_rig else "spectrograms")]
sections = st.pills("Sections", offered, selection_mode="multi", default=offered, format_func=OPTIONAL.__getitem__)
with st.spinner("Writing the report…"):
    report = build_report(project, scope, sections)

name = safe_name(f"{'synthetic ' * project.manifest.synthetic}{project.path.name} {date.today()}")
with st.container(horizontal=True):
    st.download_button(
        "Report (HTML)",
        lambda: to_html(report),
        f"{name}.html",
        "text/html",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
        help="One file that opens without the internet. Print it from the browser for a PDF on A4.",
    )
    st.download_button(
        "Workbook (Excel)",
        lambda: to_workbook(project, scope),
        f"{name}.xlsx",
        on_click="ignore",
        icon=":material/download:",
    )
    if st.button("Present", icon=":material/slideshow:", help="The same content in large type, for a projector."):
        state["presenting"] = scope, sections
        st.rerun()
with st.container(border=True):
    report_view.show(report)
