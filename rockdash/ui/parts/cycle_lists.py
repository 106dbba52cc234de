"""Tables of cycles on the Stages page, and excluding one from training."""

import pandas as pd
import streamlit as st

from rockdash.analysis.review import Review
from rockdash.channels import describe
from rockdash.escaping import markdown
from rockdash.language import N_, Labels, tr
from rockdash.plots.tables import Columns, Table, as_stations
from rockdash.project import Project
from rockdash.samples import Samples
from rockdash.ui import session
from rockdash.ui.data.stages.window import go_to_cycle
from rockdash.ui.parts import notices, widgets

PLACE: Labels[str, str | tuple[str, str]] = Labels(
    {"cycle": N_("Cycle"), "chainage": (N_("Chainage (m)"), "%,.1f"), "class": N_("Mapped class")}
)
_STABLE: Labels[str, str | tuple[str, str]] = Labels({"stable_seconds": (N_("Stable time (s)"), "%,.0f")})


def jump_list(cycles: pd.DataFrame, columns: Columns, name: str, leave_page: bool = False, height: int = 320) -> None:
    """A table in which a click on a row opens that cycle under Stages."""
    key = f"{name} {st.session_state.get('stage_jumps', 0)}"  # a new key clears the selection
    if "chainage" in columns and "ring" in cycles and cycles["ring"].count():
        columns = {"cycle": columns["cycle"], "ring": (tr("Ring"), "%d")} | columns
    table = Table(cycles, columns)
    if "chainage" in columns and (project := session.current_project()):
        table = as_stations(table, project.stationing(), "chainage")
    event = widgets.show_table(
        table,
        name,
        key=key,
        on_select="rerun",
        selection_mode="single-cell",
        height=min(38 + 35 * len(cycles), height),
    )
    if event.selection.cells and pd.notna(number := cycles["cycle"].iloc[event.selection.cells[0][0]]):
        go_to_cycle(int(number))
        if leave_page:
            st.switch_page("pages/stages.py")
        st.rerun()


def suspicious(review: Review) -> None:
    if review.suspicious.empty:
        st.success(tr("No cycle lacks a stable stage, is very short, has spikes or has a frozen sensor."))
        return
    st.caption(
        tr("Click a row to see its trace. Nothing here is removed unless you exclude it: it may be a fault zone.")
    )
    jump_list(
        review.suspicious,
        PLACE | _STABLE | {"suspicious": tr("Why"), "excluded": tr("Excluded because")},
        "suspicious-cycles",
    )


def by_class(review: Review) -> None:
    totals, saved = review.totals(), review.totals(saved=True)
    shown = totals.assign(
        hours=totals["stable_seconds"] / 3600, change=totals["stable_metres"] - saved["stable_metres"]
    )
    columns: Columns = {
        "class": tr("Mapped class"),
        "cycles": tr("Cycles"),
        "stable_cycles": tr("Cycles kept"),
        "hours": (tr("Time kept (h)"), "%,.2f"),
        "bored": (tr("Bored (m)"), "%,.1f"),
        "stable_metres": (tr("Kept (m)"), "%,.1f"),
        "change": (tr("Against saved (m)"), "%+,.1f"),
    }
    widgets.table(shown.reset_index(), columns, "kept-by-class")


def changes(review: Review) -> None:
    if review.changed.empty:
        st.caption(tr("Every cycle has the same stable time as under the saved settings."))
        return
    jump_list(
        review.changed, PLACE | {"saved_seconds": (tr("Saved settings (s)"), "%,.0f")} | _STABLE, "changed-cycles"
    )


def all_cycles(samples: Samples) -> None:
    columns = PLACE | _STABLE | {name: (describe(name).title, "%,.1f") for name in samples.channels}
    columns |= {
        "logged_class": tr("As logged"),
        "straddles": tr("Crosses a boundary"),
        "excluded": tr("Excluded because"),
    }
    jump_list(samples.table(), columns, "cycles")


def without_traces(project: Project, samples: Samples) -> None:
    """One cycle's means with a form to exclude it, above all cycles."""
    if wanted := st.session_state.pop("stage_cycle_wanted", None):
        st.session_state["table_cycle"] = wanted
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        row = st.number_input(tr("Cycle"), 1, len(samples), key="table_cycle", width=150) - 1
        for name, value in samples.table().loc[row, ["chainage", *samples.channels]].dropna().items():
            st.metric(
                markdown(describe(name).title), f"{value:,.{int(value < 100 or name == 'chainage')}f}", width="content"
            )
    exclusion(project, samples.origin.loc[row])
    all_cycles(samples)


def exclusion(project: Project, cycle: pd.Series) -> None:
    """Exclude one cycle with a reason, or take it back in."""
    number = int(cycle["cycle"])
    if pd.notna(cycle["excluded"]):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                tr(
                    "Cycle {number} is excluded from training: {excluded}",
                    number=number,
                    excluded=markdown(cycle["excluded"]),
                ),
                width="content",
            )
            st.button(tr("Include it again"), on_click=notices.action(lambda: project.include(number)))
        return
    with st.form(f"exclude {number}", border=False), st.container(horizontal=True, vertical_alignment="center"):
        reason = st.text_input(
            tr("Reason"),
            placeholder=tr("Why cycle {number} should not be trained on", number=number),
            label_visibility="collapsed",
            key=f"reason {number}",
        )
        excluded = st.form_submit_button(tr("Exclude cycle {number}", number=number))
    if excluded and not reason.strip():
        st.error(tr("Give a reason, so that others can judge it later."))
    elif excluded:
        project.exclude(number, reason)
        st.rerun()
