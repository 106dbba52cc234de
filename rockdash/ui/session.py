"""Which project and run a browser tab is looking at. Everything else lives in the project."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st

from rockdash.errors import RockdashError
from rockdash.project import Project, library

_PROJECT, _LASTING, _SWITCHED = "project_path", "lasting", "switched"
# How the keys of unsaved work begin: settings, sliders, a stage by hand, waiting files, and the face log's tools.
_UNSAVED = ("setting", "trial_rule", "stage_start", "stage_window", "stage ", "queue", "folders", "pasted", "offset")


def known_projects() -> dict[str, Path]:
    started_with = os.environ.get("ROCKDASH_PROJECT")
    return library.projects(Path(started_with) if started_with else None)


def current_path() -> Path | None:
    """The tab's project: its earlier choice, else the one in the address, else the last one opened.

    Another project never stands in for one that is missing.
    """
    known, state = known_projects(), st.session_state
    if state.get(_PROJECT) not in known.values():
        if wanted := st.query_params.get("project") or (state.get(_PROJECT) and state[_PROJECT].name):
            state.update({_PROJECT: known.get(wanted), "missing": None if wanted in known else wanted})
        elif not missing():
            state[_PROJECT] = next(iter(known.values()), None)
    return state[_PROJECT]


def language_of_project() -> str:
    with suppress(RockdashError):  # the page says what is wrong with it
        return Project(path).settings.language if (path := current_path()) else "auto"
    return "auto"


def missing() -> str | None:
    """The name of the project that the tab asked for, if there is none such."""
    return st.session_state.get("missing")


def current_project() -> Project | None:
    path = st.session_state.get(_PROJECT)
    return Project(path) if path else None


def lasting() -> dict[str, Any]:
    """What the tab keeps for the open project, even while it looks at another."""
    return st.session_state.setdefault(_LASTING, {}).setdefault(st.session_state.get(_PROJECT), {})


def switch_to(path: Path) -> None:
    """Open another project. Selections made in this one are dropped, and what is unsaved waits for the return."""
    state = st.session_state
    lasting().setdefault("unsaved", {}).update({key: state[key] for key in state if str(key).startswith(_UNSAVED)})
    kept = {key: state[key] for key in (_LASTING, "language") if key in state}
    state.clear()
    state.update({_PROJECT: path, _SWITCHED: True, **kept})
    library.remember(path)


def finish_switch() -> bool:
    """Whether the page may be drawn.

    The browser keeps a control's value until a run has ended without that control, so after a switch one run is blank.
    """
    if _SWITCHED in st.session_state:
        _go_on()
        return False
    st.session_state.update(lasting().pop("unsaved", {}))
    return True


@st.fragment(run_every=0.15)
def _go_on() -> None:
    if not st.session_state.pop(_SWITCHED, False):
        st.rerun()
