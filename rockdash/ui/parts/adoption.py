"""Whether a run is up to date, how it stands against the one in use, and putting it to use."""

import streamlit as st

from rockdash.analysis import ranking, statements
from rockdash.escaping import markdown
from rockdash.language import tr
from rockdash.plots import tables
from rockdash.project import Project, Run
from rockdash.ui.parts import notices, widgets


def out_of_date(project: Project, run: Run) -> None:
    manifest = project.manifest
    if not (changes := run.changes_since(manifest)):
        return
    fresh = max(
        (other for other in project.runs() if not other.changes_since(manifest)),
        key=lambda other: (other.id == manifest.run_in_use, other.label == run.label, other.id),
        default=None,
    )
    if fresh is None:
        remedy = tr("Train again to take that in.") if manifest.is_rig else tr("Update on Overview, or train again.")
    elif fresh.id == manifest.run_in_use:
        remedy = tr("{fresh}, which is in use, is up to date.", fresh=fresh.title)
    else:
        remedy = tr("{fresh} is up to date, and only awaits adopting.", fresh=fresh.title)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(f"{statements.of_changes(run, changes)} {remedy}", icon=":material/history:")
        if fresh and st.button(tr("Look at run {id}", id=fresh.id)):
            st.session_state["run"] = fresh.id
            st.session_state.pop("run on evaluate", None)
            st.switch_page("pages/evaluate.py")


def offer(project: Project, run: Run) -> None:
    """A run beside the one in use, with the button that adopts it."""

    def adopt() -> str:
        project.adopt(run.id)
        return tr("{run} is now the model in use.", run=run.title)

    if run.id == project.manifest.run_in_use:
        return
    text, board = ranking.against(run, project.run())
    if board is None:
        st.warning(markdown(text), icon=":material/warning:")
        st.button(tr("Adopt it all the same"), on_click=notices.action(adopt))
    else:
        st.markdown(markdown(text))
        widgets.show_table(tables.leaderboard(board), "candidate")
        st.button(tr("Adopt this model"), type="primary", on_click=notices.action(adopt))
