"""The tabs of the Section page."""

from typing import Any

import streamlit as st

from rockdash.analysis import progress, statements
from rockdash.analysis.ground import INDICES, Ground
from rockdash.channels import describe
from rockdash.escaping import markdown
from rockdash.language import tr
from rockdash.plots import course, tables
from rockdash.plots.profile import section
from rockdash.project import Project
from rockdash.ui.parts import notices, widgets
from rockdash.ui.parts.chart import chart


def picture(project: Project, ground: Ground) -> None:
    state, chosen = st.session_state, project.manifest.preferences
    offered = [name for name in (*project.extract().channels, *INDICES) if ground.cycles[name].count()]
    state["tracks shown"] = tracks = [name for name in chosen.tracks if name in offered]
    state["logged shown"] = logged = [name for name in ground.logged if name not in chosen.hidden]

    def save() -> None:
        project.prefer(
            tracks=state["tracks shown"], hidden=[name for name in ground.logged if name not in state["logged shown"]]
        )

    def zoom(extent: list[Any] | None) -> None:
        state["section_span"] = (float(extent[0]), float(extent[1])) if extent else None

    options: dict[str, Any] = {"selection_mode": "multi", "on_change": notices.action(save)}
    st.pills(
        tr("Tracks"), offered, format_func=lambda name: markdown(describe(name).label), key="tracks shown", **options
    )
    if ground.logged:
        titles = {name: markdown(title) for name, title in ground.logged.items()}
        st.pills(tr("From the face log"), list(titles), format_func=titles.__getitem__, key="logged shown", **options)
    chart(section(ground, tracks, logged, state.get("section_span"), at_face=True), "section", zoom)
    st.caption(
        tr(
            "Behind each curve lies the middle half of the mapped class's values. Drag to zoom in, and "
            "double-click to zoom out. Your choice of rows is saved, and the reports use it; the weekly one "
            "has room for two of each kind."
        )
    )
    for text in filter(None, [progress.of_band(ground), statements.of_collapses(ground)]):
        st.markdown(markdown(text))


def against_design(ground: Ground) -> None:
    st.markdown(markdown(statements.of_design(ground)))
    if (stretches := ground.against_design).empty:
        st.page_link("pages/data.py", label=tr("Add the design's classes under Data"), icon=":material/arrow_forward:")
        return
    widgets.show_table(tables.deviation_matrix(stretches, ground.scheme), "design-matrix")
    if len(worse := stretches[stretches["step"] > 0]):
        st.subheader(tr("Worse than design"), anchor=False)
        widgets.show_table(tables.deviations(ground, worse.iloc[:: -1 if ground.backwards else 1]), "worse-than-design")


def the_progress(ground: Ground) -> None:
    if len(days := progress.by_day(ground)):
        st.markdown(markdown(progress.of_progress(ground)))
        chart(course.progress(ground, days), "progress")
    else:
        st.info(tr("The cycles have no dates, so there is no progress by day."))
    widgets.show_table(tables.advance_by_class(progress.by_class(ground)), "advance-by-class")
    if len(days):
        widgets.show_table(tables.daily(days[::-1]), "daily-progress", height=min(38 + 35 * len(days), 290))
