"""Marking one cycle as checked, or dragging its stable stage by hand."""

from math import ceil
from typing import Any

import pandas as pd
import streamlit as st

from rockdash.analysis.review import Review
from rockdash.channels import describe
from rockdash.escaping import markdown
from rockdash.language import tr
from rockdash.project import Project
from rockdash.ui.data.stages.window import microseconds
from rockdash.ui.parts import notices

_HAND = "stage by hand"  # the cycle being edited: its start, end (µs) and seconds
_SPAN = "stage span"


def on_trial() -> tuple[int, int] | None:
    """The stage (µs) that is being dragged."""
    if not (cycle := st.session_state.get(_HAND)) or _SPAN not in st.session_state:
        return None
    start, end, seconds = cycle
    low, high = (round(start + (end - start) * at / seconds) for at in st.session_state[_SPAN])
    return low, high


def dragged(extent: list[Any] | None) -> None:
    """Take a drag in the chart as the stage."""
    start, end, seconds = st.session_state[_HAND]
    if extent:
        shares = sorted(min(max((microseconds(at) - start) / (end - start), 0), 1) for at in extent)
        st.session_state[_SPAN] = tuple(round(share * seconds) for share in shares)


def _end() -> None:
    st.session_state.pop(_HAND, None)


def show(project: Project, review: Review, position: int) -> None:
    cycle, state = review.cycles.iloc[position], st.session_state
    number, seconds = int(cycle["cycle"]), max(ceil(cycle["seconds"]), 1)
    means = [f"{describe(name).title} {value:,.{2 * (value < 100)}f}" for name, value in review.means(position).items()]
    st.caption(
        tr(
            "**Stable means of cycle {number}:** {means}",
            number=number,
            means=markdown(" · ".join(means)) or tr("none"),
        )
    )
    if _HAND in state and state[_HAND][0] != cycle["start"]:  # the window has moved on
        _end()
        st.rerun()

    def begin() -> None:
        span = review.stable_span(position) if pd.notna(cycle["by_hand"]) else (0, seconds)
        state.update({_HAND: (cycle["start"], cycle["end"], cycle["seconds"]), _SPAN: span})
        state["stage reason"] = cycle["by_hand"] if pd.notna(cycle["by_hand"]) else ""

    def save() -> str:
        project.check(number, state[_SPAN], state["stage reason"])
        _end()
        return tr("The stage of cycle {number} is saved.", number=number)

    if _HAND in state:
        st.slider(
            tr("Stable stage (s from the cycle's start). Drag here or across the chart. Pauses in it count too."),
            0,
            seconds,
            key=_SPAN,
            persist_state="session",
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input(tr("Why"), max_chars=200, key="stage reason", persist_state="session")
            st.button(tr("Save this stage"), type="primary", on_click=notices.action(save, "stage"))
            st.button(tr("Cancel"), on_click=_end)
        notices.show_errors("stage")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if cycle["checked"]:
            by_hand = (
                " " + tr("Its stage was set by hand: {by_hand}", by_hand=markdown(cycle["by_hand"]))
                if pd.notna(cycle["by_hand"])
                else ""
            )
            st.markdown(tr("Cycle {number} is checked.", number=number) + by_hand, width="content")
            st.button(tr("Take that back"), on_click=notices.action(lambda: project.uncheck(number)))
        else:
            st.button(
                tr("Mark as checked"), icon=":material/check:", on_click=notices.action(lambda: project.check(number))
            )
        st.button(tr("Set its stage by hand"), icon=":material/edit:", on_click=begin)
