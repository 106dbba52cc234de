"""Which project and run a browser tab is looking at. Everything else lives in the project."""

import os
from pathlib import Path

import streamlit as st

from rockdash.project import library
from rockdash.project.api import Project

_PROJECT = "project_path"


def known_projects() -> dict[str, Path]:
    started_with = os.environ.get("ROCKDASH_PROJECT")
    return library.projects(Path(started_with) if started_with else None)


def current_path() -> Path | None:
    """The tab's project: its earlier choice, else the one in the address, else the last one opened."""
    known = known_projects()
    if st.session_state.get(_PROJECT) not in known.values():
        st.session_state[_PROJECT] = known.get(st.query_params.get("project", "")) or next(iter(known.values()), None)
    return st.session_state[_PROJECT]


def current_project() -> Project | None:
    path = st.session_state.get(_PROJECT)
    return Project(path) if path else None


def switch_to(path: Path) -> None:
    """Open another project, dropping every selection made in this one."""
    st.session_state.clear()
    st.session_state[_PROJECT] = path
    library.remember(path)
