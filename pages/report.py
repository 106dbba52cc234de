"""What do I show the engineers?"""

import streamlit as st

from rockdash.language import LANGUAGES, speaking, tr
from rockdash.report.content import KINDS, LONGEST_COMMENTS, OPTIONAL, SECTIONS, Order, build_report
from rockdash.report.html import to_html
from rockdash.report.workbook import to_workbook
from rockdash.ui import session
from rockdash.ui.parts import notices, prerequisites, widgets
from rockdash.ui.report import report_range, report_view

state = st.session_state
if state.get("presenting") and (opened := session.current_project()):
    report_view.present(build_report(opened, state["presenting"]), leave=lambda: state.pop("presenting", None))
    st.stop()

project = prerequisites.project(tr("Report"), tr("What do I show the engineers?"))
samples = prerequisites.samples(project)
kinds = {"model": KINDS["model"]} if samples.is_rig else KINDS
with st.container(horizontal=True, horizontal_alignment="distribute"):
    kind = widgets.choice(tr("Report"), kinds, hidden=True, key="report kind", persist_state="session")
    languages = {"auto": tr("As on screen"), **LANGUAGES}
    language = widgets.choice(
        tr("Language of the report"), languages, "report language", hidden=True, persist_state="session"
    )
scope = report_range.choose(samples, project)
offered = [name for name in SECTIONS[kind] if samples.is_rig or name != "spectrograms"]
sections = st.pills(
    tr("Contents"),
    offered,
    selection_mode="multi",
    default=offered,
    format_func=OPTIONAL.__getitem__,
    key=f"report sections {kind}",
    persist_state="session",
)
state["author"], state["comments"] = project.manifest.preferences.author, project.manifest.preferences.comments
save = notices.action(lambda: project.prefer(author=state["author"], comments=state["comments"]))
with st.container(horizontal=True):
    author = st.text_input(tr("Geologist"), max_chars=80, key="author", on_change=save, width=220)
    comments = st.text_area(tr("Comments"), max_chars=LONGEST_COMMENTS, height=68, key="comments", on_change=save)
order = Order(scope, kind, sections, author, comments, language)


def ask_for(what: str) -> None:
    state["report_wanted"] = what  # kept until it is done, as the next rerun may cut this one short


with st.container(horizontal=True):
    hint = tr("One file that opens without the internet. Print it from the browser for a PDF on A4.")
    st.button(
        tr("Report (HTML)"), on_click=ask_for, args=("html",), type="primary", icon=":material/download:", help=hint
    )
    st.button(tr("Workbook (Excel)"), on_click=ask_for, args=("xlsx",), icon=":material/download:")
    hint = tr("The same content, a screen at a time, for a projector.")
    st.button(tr("Present"), on_click=ask_for, args=("present",), icon=":material/slideshow:", help=hint)

wanted = state.get("report_wanted")
with st.container(), widgets.until_done("report_wanted"):
    with st.spinner(tr("Writing the report…")):
        report = build_report(project, order)
    if wanted == "present":
        state["presenting"], state["screen"] = order, 0
    elif wanted:
        with speaking(order.language):
            words = [] if samples.is_rig else [*[tr(kind)] * (wanted == "html"), str(scope)]
            content = to_html(report) if wanted == "html" else to_workbook(project, scope)
            widgets.hand_over(content, widgets.file_name(project, words, wanted))
if wanted == "present":
    st.rerun()
with st.container(border=True):
    report_view.show(report)
