"""The sidebar: the open project, and which steps are done."""

import threading
from functools import partial
from pathlib import Path

import streamlit as st

from rockdash.errors import RockdashError
from rockdash.language import N_, tr, trn
from rockdash.project import Project, library
from rockdash.ui import session
from rockdash.ui.gate import is_local
from rockdash.ui.parts import background, editing, notices, widgets

_DONE, _BEHIND = ":green[:material/check_circle:] ", ":orange[:material/history:] "
_TO_DO = ":gray[:material/radio_button_unchecked:] "
_DEMO = "demo wanted"
_making_demo = threading.Lock()  # so that no other run opens one that is half made


def show() -> None:
    path = session.current_path()
    known = session.known_projects()
    if missing := session.missing():
        notices.error(
            tr(
                'There is no project "{missing}" here. It may have been moved or renamed. Choose or open one.',
                missing=missing,
            )
        )
    if not known:
        return
    name = next((name for name, other in known.items() if other == path), None)
    if name and st.query_params.get("project") != name:
        st.query_params["project"] = name  # so that a refresh or a bookmark comes back to it
    with st.sidebar:
        names = widgets.as_written(sorted(known, key=str.casefold))
        chosen = widgets.select(tr("Project"), names, f"project {name}", default=name, placeholder=tr("Choose one"))
        if chosen and chosen != name:
            session.switch_to(known[chosen])
            st.rerun()
        with st.popover(tr("New or other project"), width="stretch", key=f"other than {name}", on_change="rerun"):
            project_form("sidebar")
            demo_buttons("sidebar")
    if path:
        project = Project(path)
        with st.sidebar:
            for tab, edit in editing.edits().items():
                if edit.unsaved:
                    st.badge(tr("{table} not saved", table=tr(tab)), icon=":material/edit:", color="orange")
            _steps(project)
            background.in_sidebar(project)


def _steps(project: Project) -> None:
    manifest = project.manifest
    files = len(manifest.data_files)
    lines = [
        _DONE + trn("{count:,} data file", "{count:,} data files", files) if files else _TO_DO + tr("Add data"),
        _DONE + tr("Classes mapped") if manifest.logged_classes else _TO_DO + tr("Add classes"),
    ]
    if not manifest.runs:
        lines.append(_TO_DO + tr("Train a model"))
    elif (run := project.run()).changes_since(manifest):
        lines.append(_BEHIND + tr("{model} in use, out of date", model=run.family.label))
    else:
        lines.append(_DONE + tr("{model} in use", model=run.family.label))
    st.markdown("  \n".join(lines))


def project_form(key: str) -> None:
    """Create a project by name or, on this computer, open one by its folder."""
    with st.form(f"{key} new project", border=False):
        name = st.text_input(tr("Name of a new project"), placeholder=tr("North heading"), key=f"{key} name")
        create = st.form_submit_button(tr("Create project"), type="primary")
    folder, opened = "", False
    if is_local():
        with st.expander(tr("Open a project folder")), st.form(f"{key} open project", border=False):
            folder = st.text_input(
                tr("Project folder"), help=tr("The folder that holds project.json."), key=f"{key} folder"
            )
            opened = st.form_submit_button(tr("Open"))
    if create or opened:
        try:
            path = library.new_project_path(name) if create else Path(folder.strip().strip('"'))
            session.switch_to(Project(path, create=create).path)
        except RockdashError as error:
            notices.error(error)
        else:
            st.switch_page("pages/data.py" if create else "pages/overview.py")


def demo_buttons(key: str) -> None:
    for kind, label in (("tunnel", tr("Open the tunnel demo")), ("rig", tr("Open the rig demo"))):
        ask = partial(st.session_state.update, {_DEMO: kind})
        st.button(label, key=f"{key} {kind} demo", icon=":material/play_arrow:", on_click=ask)


def open_wanted_demo() -> None:
    """The wish is kept until it is met, as closing the popover cuts a run short."""
    if kind := st.session_state.get(_DEMO):
        with _making_demo, widgets.until_done(_DEMO):
            session.switch_to(_demo(kind))
        st.switch_page("pages/overview.py")


def _demo(kind: str) -> Path:
    from rockdash.project.demo import create_demo

    english = {"tunnel": N_("Tunnel demo"), "rig": N_("Rig demo")}[kind]
    for path in (library.home() / english, library.home() / (name := tr(english))):
        if path in library.projects().values() and Project(path).manifest.synthetic:
            return path
    with widgets.progress_bar() as progress:
        return create_demo(library.unused_path(name), kind, progress).path
