"""A page's heading, and the checks for what it needs. A check that fails says so and ends the page."""

from typing import NoReturn

import streamlit as st

from rockdash.errors import RockdashError
from rockdash.language import tr
from rockdash.project import Project, Run
from rockdash.samples import Samples
from rockdash.ui import session
from rockdash.ui.parts import adoption, notices, widgets


def stop_and_point(text: str | RockdashError, page: str, label: str) -> NoReturn:
    st.info(notices.worded(text))
    st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:")
    st.stop()


def project(title: str, question: str) -> Project:
    """Head the page, and return the open project."""
    opened = session.current_project()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False, width="content")
        st.caption(question)
        if opened and opened.manifest.synthetic:
            st.badge(tr("Synthetic demo data"), color="orange", help=tr("Simulated. It says nothing about real rock."))
    notices.show_errors()
    if opened is None:
        stop_and_point(tr("No project is open yet."), "overview", tr("Create a project or open the demo"))
    return opened


def samples(opened: Project, empty: bool = False) -> Samples:
    if not opened.manifest.data_files:
        stop_and_point(tr("This project has no tunnelling data yet."), "data", tr("Add files under Data"))
    try:
        with st.spinner(tr("Finding the cycles…"), show_time=True), widgets.progress_bar() as progress:
            opened.read_logs(progress)
            found = opened.extract()
    except RockdashError as error:
        stop_and_point(error, "data", tr("Go to Data"))
    if not len(found) and not empty:
        stop_and_point(
            tr("The machine does not advance in any of the imported logs."), "data", tr("Check their mapping")
        )
    return found


def run_in_use(opened: Project) -> Run:
    if not opened.manifest.runs:
        samples(opened)
        stop_and_point(tr("No model has been trained yet."), "train", tr("Train a model"))
    return opened.run()


def chosen_run(opened: Project, page: str) -> Run:
    """A choice among the runs, which starts at the one in use and carries over between pages."""
    in_use = run_in_use(opened)
    titles = {
        run.id: f"{run.title}, {run.protocol}" + tr(" (in use)") * (run.id == in_use.id)
        for run in reversed(opened.runs())
    }
    shown = st.session_state["run"] if st.session_state.get("run") in titles else in_use.id
    key = f"run on {page}"

    def carry_over() -> None:
        st.session_state["run"] = st.session_state[key]

    run = opened.run(
        widgets.select(
            tr("Run"), titles, key, default=shown, on_change=carry_over, label_visibility="collapsed", width=520
        )
    )
    adoption.out_of_date(opened, run)
    return run
