"""Which stretch of the logs the Stages page shows, and the controls that move it."""

from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from rockdash.analysis.review import FIRST_CLOCK_TIME, Review
from rockdash.channels import SECOND
from rockdash.language import tr
from rockdash.ui.parts import widgets

_DAY = 86_400 * SECOND
_NARROWEST = 5 * SECOND
_WINDOW = "stage_window"


def go_to(start: int, end: int) -> None:
    st.session_state[_WINDOW] = (start, max(end, start + _NARROWEST))


def go_to_cycle(number: int) -> None:
    """Open a cycle (by its number among the samples) the next time that the Stages page is drawn."""
    st.session_state["stage_cycle_wanted"] = number
    st.session_state["stage_jumps"] = st.session_state.get("stage_jumps", 0) + 1


def microseconds(moment: str | date) -> int:
    return int(pd.Timestamp(moment).as_unit("us").asm8.astype("int64"))


def on_zoom(review: Review, extent: list[Any] | None) -> None:
    """Follow a zoom in the chart. A double click widens the window fourfold."""
    start, end = st.session_state[_WINDOW]
    first, last = review.extent
    if extent:
        go_to(*map(microseconds, extent))
    else:
        width = end - start
        go_to(max(start - 3 * width // 2, min(first, start)), min(end + 3 * width // 2, max(last, end)))


def window(review: Review) -> tuple[int, int]:
    """The window (µs). It starts at the last few cycles."""
    cycles, (first, last) = review.cycles, review.extent
    wanted = cycles.index[cycles["cycle"] == st.session_state.pop("stage_cycle_wanted", None)]
    if len(wanted):
        go_to(*review.around(wanted[0]))
    start, end = st.session_state.get(_WINDOW, (last + _DAY, last + _DAY))
    if start >= last + _DAY or end <= first - _DAY:
        if len(cycles) > 6:
            go_to(review.around(len(cycles) - 4)[0], review.around(len(cycles) - 1)[1])
        else:
            go_to(first, last)
    return st.session_state[_WINDOW]


def navigation(review: Review) -> None:
    """Move by day, by cycle and by chainage. Each control shows where the window is now."""
    start, end = window(review)
    cycles, middle, state = review.cycles, (start + end) // 2, st.session_state
    days = {
        time // _DAY for file in review.drive.files for time in range(file.start // _DAY * _DAY, file.end + 1, _DAY)
    }
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if dated := sorted(day for day in days if day * _DAY > FIRST_CLOCK_TIME):
            labels = dict(zip(dated, pd.to_datetime(dated, unit="D").strftime("%Y-%m-%d"), strict=True))
            state["stage_day"] = min(dated, key=lambda day: abs(day - middle // _DAY))
            widgets.select(tr("Day"), labels, "stage_day", width=128, on_change=lambda: _show_day(state["stage_day"]))
        if len(cycles):
            here = cycles.iloc[review.nearest(middle)]
            state["stage_cycle"] = int(here["cycle"])
            low, high = int(cycles["cycle"].min()), int(cycles["cycle"].max())
            st.number_input(
                tr("Cycle"), low, high, key="stage_cycle", width=136, on_change=_show_nearest, args=(review, "cycle")
            )
            if cycles["ring"].notna().any():
                state["stage_ring"] = None if pd.isna(here["ring"]) else int(here["ring"])
                st.number_input(
                    tr("Ring"), step=1, key="stage_ring", width=136, on_change=_show_nearest, args=(review, "ring")
                )
            elif cycles["chainage"].notna().any():
                state["stage_chainage"] = None if pd.isna(here["chainage"]) else round(float(here["chainage"]), 1)
                st.number_input(
                    tr("Chainage (m)"),
                    step=2.0,
                    format="%.1f",
                    key="stage_chainage",
                    width=112,
                    on_change=_show_nearest,
                    args=(review, "chainage"),
                )
        width = end - start
        st.button(
            "",
            icon=":material/chevron_left:",
            key="earlier",
            help=tr("Earlier"),
            on_click=go_to,
            args=(start - width, start),
        )
        st.button(
            "", icon=":material/chevron_right:", key="later", help=tr("Later"), on_click=go_to, args=(end, end + width)
        )
        if len(cycles):
            st.button(
                tr("Cycle"), help=tr("Zoom to this cycle"), on_click=go_to, args=review.around(review.nearest(middle))
            )
        if dated:
            st.button(tr("Day"), help=tr("Show this whole day"), on_click=_show_day, args=(state["stage_day"],))
        st.button(tr("All"), help=tr("Show the whole drive"), on_click=go_to, args=review.extent)


def _show_day(day: int) -> None:
    go_to(day * _DAY, (day + 1) * _DAY)


def _show_nearest(review: Review, column: str) -> None:
    if (wanted := st.session_state[f"stage_{column}"]) is not None:
        go_to(*review.around(int((review.cycles[column] - wanted).abs().argmin())))
