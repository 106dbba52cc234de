"""The top of the Overview page: the briefing, and the one click that brings it up to date."""

import time

import streamlit as st

from rockdash.analysis.briefing import HEADLINES, briefing_of
from rockdash.analysis.ground import Ground
from rockdash.escaping import markdown
from rockdash.findings import Finding
from rockdash.language import tr, trn
from rockdash.project import Project
from rockdash.report.html import to_html
from rockdash.report.shift_note import shift_note
from rockdash.settings import ACTIONS
from rockdash.tunnel.weak_ground import LEVEL_TITLES
from rockdash.ui.parts import notices, widgets

_EVERY = 300  # s
_BOXES = {"green": (st.success, "check_circle"), "amber": (st.warning, "warning"), "red": (st.error, "dangerous")}


def _update(project: Project) -> str:
    st.session_state["updated"] = time.monotonic()
    update = project.update()
    problems: list[Finding | str | None] = [
        receipt.finding for receipt in update.receipts if receipt.status == "failed"
    ]
    notes = [(got.name, note) for got in update.receipts if got.entry for note in got.entry.notes]
    problems += [
        tr("{subject}: {text}", subject=name, text=note.text)
        for name, note in notes
        if note.kind in ("rows_conflict", "cycles_corrected")
    ]
    st.session_state["update_problems"] = [*filter(None, [*problems[:3], update.problem])]
    taken = sum(receipt.status == "imported" for receipt in update.receipts)
    done = [trn("{count:,} file taken in.", "{count:,} files taken in.", taken)] * bool(taken) + [
        tr("The model is refitted.")
    ] * bool(update.run)
    return " ".join(done) or ("" if problems else tr("Nothing is new."))


def controls(project: Project) -> None:
    """Update, by hand or every five minutes, the shift note, and the site's actions."""
    state = st.session_state

    @st.fragment(run_every=_EVERY / 10)
    def by_itself() -> None:
        if time.monotonic() - state.get("updated", -_EVERY) >= _EVERY:
            notices.action(lambda: _update(project))()
            st.rerun()

    with st.container(horizontal=True, vertical_alignment="center"):
        hint = tr("Takes in what is new in the folders that you imported from, and refits the model in use.")
        update = notices.action(lambda: _update(project))
        st.button(tr("Update"), type="primary", icon=":material/sync:", on_click=update, help=hint)
        hint = tr("While this page is open.")
        automatic = st.toggle(tr("Every 5 minutes"), key="automatic", persist_state="session", help=hint)
        if st.button(tr("Shift note"), icon=":material/print:", help=tr("One page to print.")):
            widgets.hand_over(to_html(shift_note(project)), widgets.file_name(project, [tr("shift note")], "html"))
        if st.button(tr("Site actions"), icon=":material/checklist:", help=tr("What the site does at each level.")):
            st.dialog(tr("What the site does at each level"))(_actions)(project)
        if automatic:
            by_itself()
    with st.container():
        for problem in state.pop("update_problems", []):
            notices.error(problem)


def _actions(project: Project) -> None:
    saved = project.settings.model_dump()
    with st.form("actions", border=False):
        typed = {
            name: st.text_input(LEVEL_TITLES[level], saved[name], max_chars=400, key=f"{name} from {saved[name]}")
            for level, name in ACTIONS.items()
        }
        if st.form_submit_button(tr("Save"), type="primary"):
            project.set(**typed)
            notices.confirm(tr("The actions are saved."))
            st.rerun()


def show(project: Project, ground: Ground) -> None:
    briefing = briefing_of(project, ground)
    box, icon = _BOXES.get(briefing.level, (st.info, "help"))
    lines = [f"**{HEADLINES[briefing.level]}**", *(f"- {markdown(reason)}" for reason in briefing.reasons)]
    action = "\n\n" + tr("**What to do:** {action}", action=markdown(briefing.action)) if briefing.action else ""
    box("\n".join(lines) + action, icon=f":material/{icon}:")
    with st.container(horizontal=True, gap="medium"):
        for title, text in briefing.facts().items():
            st.markdown(f":small[:gray[{title}]]  \n**{markdown(text)}**", width="content")
    st.markdown(markdown(briefing.at_face))
