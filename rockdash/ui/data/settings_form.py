"""The project's settings, on the Data page."""

from typing import Any

import streamlit as st

from rockdash.escaping import markdown
from rockdash.language import LANGUAGES, N_, Labels, tr
from rockdash.project import Project
from rockdash.ratings import RATINGS
from rockdash.settings import Settings, written
from rockdash.ui.gate import is_local
from rockdash.ui.parts import notices, widgets

_DIRECTIONS = Labels(
    {"auto": N_("Tell from the data"), "increasing": N_("Chainage increases"), "decreasing": N_("Chainage decreases")}
)
_ORDERS = Labels(
    {
        "auto": N_("Tell from the data, or ask"),
        "day-first": N_("Day first (24/10/2023)"),
        "month-first": N_("Month first (10/24/2023)"),
        "year-first": N_("Year first (23/10/24)"),
    }
)
_STYLES = Labels(
    {"auto": N_("As the files write it"), "metres": N_("Metres (12,345.6)"), "stations": N_("Stations (K12+345.6)")}
)
_LISTS = ("classes", "chainage_equations", "torque_ratio_band", *(f"{name}_bands" for name in RATINGS))
_NAMES = (
    *_LISTS,
    "language",
    "direction",
    "date_order",
    "cutters",
    "diameter",
    "cutter_diameter",
    "idle_torque",
    *("ring_length", "first_ring", "first_ring_chainage", "chainage_style"),
)


def _typed(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(include=set(_NAMES)) | {
        name: ", ".join(map(written, getattr(settings, name))) for name in _LISTS
    }


def _changes() -> dict[str, Any]:
    state = st.session_state
    before = _typed(state["settings_seen"]) if "settings_seen" in state else {}
    return {name: now for name, value in before.items() if (now := state.get(f"setting {name}", value)) != value}


def _load(settings: Settings) -> None:
    st.session_state.update(
        {f"setting {name}": value for name, value in _typed(settings).items()}, settings_seen=settings
    )


def _bound(name: str) -> dict[str, Any]:
    return {"key": f"setting {name}", "persist_state": "session"}


def _bands() -> None:
    hint = tr("The contract's range for regular advance: its lower and its upper end.")
    st.text_input(tr("Torque-ratio band"), placeholder="0.35, 0.57", help=hint, **_bound("torque_ratio_band"))
    hint = tr("The value that each class but the last must exceed, from the best rock down.")
    with st.container(horizontal=True):
        for name in RATINGS:
            st.text_input(tr("{rating} bands", rating=name.upper()), help=hint, **_bound(f"{name}_bands"))


def _stationing() -> None:
    widgets.select(tr("Show chainage"), _STYLES, **_bound("chainage_style"))
    hint = tr(
        "Where the chainage jumps: its value before and after, in the order of driving, with commas between them."
    )
    st.text_input(tr("Chainage equations"), placeholder="12450.0=12420.0", help=hint, **_bound("chainage_equations"))
    with st.container(horizontal=True):
        hint = tr(
            "For files that give rings in place of chainage. An imported table of rings and chainages counts instead."
        )
        st.number_input(tr("Ring length (m)"), 0.3, 6.0, None, format="%g", help=hint, **_bound("ring_length"))
        st.number_input(tr("Ring number"), step=1, **_bound("first_ring"))
        st.number_input(tr("starts at chainage (m)"), format="%.10g", **_bound("first_ring_chainage"))


def show(project: Project) -> None:
    """Untouched fields follow the project. Edited ones keep what they started from, so that a clash is noticed."""

    def save() -> str:
        seen, changes = st.session_state["settings_seen"], _changes()
        # What was changed elsewhere is taken in, so that a second click does replace it.
        _load(project.settings)
        st.session_state.update({f"setting {name}": value for name, value in changes.items()})
        _load(project.set(seen, **changes))
        return tr("Settings saved.")

    if not _changes():
        _load(project.settings)
    with st.container(width=760):
        st.text_input(
            tr("Classes, from the best rock to the worst"),
            placeholder="I, II, III, IV, V",
            help=tr("Needed only for classes other than I to V or soft, medium, hard."),
            **_bound("classes"),
        )
        languages = {"auto": tr("As in each browser")} | LANGUAGES
        hint = tr("For everyone who has not chosen one in the sidebar, and for the command line.")
        widgets.select(tr("Language of the project"), languages, help=hint, **_bound("language"))
        widgets.select(tr("Direction of driving"), _DIRECTIONS, **_bound("direction"))
        widgets.select(tr("Dates such as 03/04/2024"), _ORDERS, **_bound("date_order"))
        with st.container(horizontal=True):
            st.number_input(
                tr("Number of cutters"), 1, 500, None, help=tr("For FPI and TPI per cutter."), **_bound("cutters")
            )
            if not project.manifest.is_rig:
                st.number_input(tr("Cutterhead diameter (m)"), 0.5, 25.0, None, format="%g", **_bound("diameter"))
                hint = tr("A 19-inch cutter has 482.6 mm.")
                st.number_input(
                    tr("Cutter diameter (mm)"), 50.0, 700.0, None, format="%g", help=hint, **_bound("cutter_diameter")
                )
                st.number_input(tr("Idle torque (kN·m)"), 0.0, format="%g", **_bound("idle_torque"))
        if not project.manifest.is_rig:
            _stationing()
            _bands()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(tr("Save settings"), type="primary", on_click=notices.action(save, "settings"))
            st.caption(tr("Not saved yet.") if _changes() else "")
        notices.show_errors("settings")
    if is_local():
        st.caption(
            tr(
                "The project is the folder {path}. Copy that folder to back it up or to move it.",
                path=markdown(project.path),
            )
        )
