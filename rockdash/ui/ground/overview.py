"""The Overview page of a tunnel, and the card of one cycle."""

from typing import Any

import pandas as pd
import streamlit as st

from rockdash.analysis import glossary
from rockdash.analysis.face import of_cycle
from rockdash.analysis.ground import Ground
from rockdash.analysis.reasons import against_usual
from rockdash.escaping import markdown
from rockdash.findings import Finding
from rockdash.language import tr
from rockdash.plots import comparisons, tables, theme
from rockdash.plots.profile import BEHIND, face_span, tunnel_profile, whole_span
from rockdash.plots.tables import Columns
from rockdash.project import Project
from rockdash.tunnel.weak_ground import LEVEL_TITLES
from rockdash.ui.data.stages.window import go_to_cycle
from rockdash.ui.parts import cycle_lists, notices, widgets
from rockdash.ui.parts.chart import chart


def profile(ground: Ground) -> None:
    """The zoomable profile. A click on it opens the nearest cycle."""
    state = st.session_state

    def zoom(extent: list[Any] | None) -> None:
        state["profile_span"] = (float(extent[0]), float(extent[1])) if extent else whole_span(ground)

    def click(point: dict[str, Any]) -> None:
        state["cycle_card"] = (ground.cycles["place"] - point["x"]).abs().idxmin()

    chart(tunnel_profile(ground, state.get("profile_span") or face_span(ground), at_face=True), "profile", zoom, click)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            tr("Drag to zoom in, double-click to zoom out, and click a place to open its cycle."),
            help=tr(glossary.INDICES),
        )
        if ground.by_chainage:
            st.button(tr("Last {behind} m", behind=BEHIND), on_click=state.pop, args=("profile_span", None))
        st.button(tr("Whole drive"), on_click=zoom, args=(None,))
    if (row := state.pop("cycle_card", None)) is not None:
        st.dialog(tr("One cycle"), width="large")(_card)(ground, row)


def _card(ground: Ground, row: int) -> None:
    cycle = ground.cycles.loc[row]
    st.markdown(markdown(of_cycle(ground, cycle, tr("Cycle {cycle}", cycle=cycle["cycle"]))))
    if st.button(tr("Open it under Stages"), icon=":material/monitoring:"):
        go_to_cycle(int(cycle["cycle"]))
        st.switch_page("pages/stages.py")
    left, right = st.columns([3, 2])
    columns: Columns = {
        "what": tr("Alert: {level}", level=LEVEL_TITLES[cycle["alert"]].lower()),
        "value": (tr("This cycle"), "%,.1f"),
        "usual": (tr("Usual"), "%,.1f"),
    }
    with left:
        widgets.table(
            against_usual(ground, row), columns | {"share": (tr("Of usual"), tables.PERCENT)}, "against-usual"
        )
    if pd.notna(cycle["predicted"]):
        chances, colours = cycle.filter(regex="^p_").rename(lambda name: name[2:]), theme.class_colours(ground.scheme)
        with right:
            bars = comparisons.bars(
                chances.astype(float), tr("Probability"), colours=[colours[c] for c in chances.index]
            )
            chart(bars, "chances")


def attention(project: Project, ground: Ground) -> None:
    st.subheader(tr("Warnings"), anchor=False, help=tr(glossary.WARNINGS))
    if ground.warnings.empty:
        unchecked = (ground.cycles["alert"] == "unknown").sum()
        st.markdown(
            tr(
                "None. {unchecked:,} of the {count:,} cycles could not be checked.",
                unchecked=unchecked,
                count=len(ground.cycles),
            )
        )
    else:
        newest_first = tables.warnings(ground, ground.warnings.iloc[::-1])
        cycle_lists.jump_list(newest_first.data, newest_first.columns, "weak-sections", leave_page=True)
        _acknowledge(project, ground)
    notes: list[Finding | str] = list(project.extract().notes)
    if project.manifest.runs and ground.run is None:
        notes.append(project.why_no_answers())
    if ground.run and ground.run.is_retired:
        notes.append(ground.run.remark)
    if ground.unseen_classes:
        notes.append(glossary.never_seen(ground.unseen_classes))
    if not project.settings.diameter or not project.settings.cutter_diameter:
        notes.append(
            tr("Specific energy and torque ratio need the machine's diameters, in the project settings under Data.")
        )
    notices.notes(notes)


def _acknowledge(project: Project, ground: Ground) -> None:
    waiting = ground.warnings.query("note == ''").iloc[::-1].set_index("place")
    starts = waiting["to" if ground.backwards else "from"]
    titles = {
        at: tr("{level} from {place}", level=LEVEL_TITLES[level], place=ground.stationing.label(start))
        for at, level, start in zip(waiting.index, waiting["level"], starts, strict=True)
    }

    def save() -> str:
        if (place := st.session_state["warning"]) not in titles:
            return tr("That warning is no longer waiting.")
        project.acknowledge(place, waiting.at[place, "level"], st.session_state["warning note"])
        st.session_state["warning"] = None  # or a second click would acknowledge the next one, unseen
        return tr("The warning is acknowledged.")

    if titles and ground.by_chainage:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            # Outside the form, whose choices the server would not know when the titles change.
            chosen = widgets.select(tr("Warning"), titles, "warning", placeholder=tr("Choose one"), width=300)
            with st.form("acknowledge", True, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
                st.text_input(tr("Note"), placeholder=tr("What was seen or done"), max_chars=400, key="warning note")
                st.form_submit_button(tr("Acknowledge"), on_click=notices.action(save), disabled=chosen is None)
