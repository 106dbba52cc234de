"""Adding files on the Data page: upload or folder, preview, import."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from rockdash.escaping import markdown
from rockdash.project import imports, uploads
from rockdash.project.api import Project
from rockdash.project.imports import Receipt
from rockdash.project.receipts import summary
from rockdash.reading.layout import Layout
from rockdash.reading.sources import SUFFIXES, Source, natural_order
from rockdash.ui import mapping, widgets
from rockdash.ui.gate import is_local

_LISTED = 8  # receipts shown in full


def queue() -> dict[Source, Layout]:
    """The files that wait for import in this tab, with what the user has chosen for each."""
    return st.session_state.setdefault("queue", {})


def _enqueue(paths: list[Path]) -> None:
    sources, failures = imports.sources_under(paths)
    queue().update({source: Layout() for source in sources if source not in queue()})
    st.session_state["receipts"] = failures


def _take_uploads(project: Project, key: str) -> None:
    files, context = st.session_state[key], get_script_run_ctx()
    st.session_state["uploads_taken"] = st.session_state.get("uploads_taken", 0) + 1
    try:
        paths = [uploads.save_upload(project.store, file.name, file.getvalue()) for file in files]
    finally:
        for file in files if context else []:  # Streamlit would hold them in memory until the tab closes
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[union-attr]
    _enqueue(sorted(paths, key=lambda path: natural_order(path.name)))


def pick_files(project: Project) -> None:
    if "queue" not in st.session_state:  # uploads from before a refresh
        _enqueue(uploads.waiting(project.store))
    key = f"uploader {st.session_state.get('uploads_taken', 0)}"
    st.file_uploader(
        "Raw logs, tables with one row per cycle, face logs or rig recordings, as many as you like",
        type=list(SUFFIXES),
        accept_multiple_files=True,
        key=key,
        on_change=_take_uploads,
        args=(project, key),
    )
    if is_local():
        with st.form("folder", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            folder = st.text_input("Or a folder on this computer, read in place", placeholder=r"D:\TBM\logs")
            if st.form_submit_button("Look in folder") and folder.strip():
                _enqueue([Path(folder.strip().strip('"')).expanduser()])


def preview_and_import(project: Project) -> None:
    sources = list(queue())
    if not sources:
        return
    with st.container(border=True):
        count = f"{len(sources):,} file{'s' * (len(sources) > 1)}"
        with st.container(horizontal=True, vertical_alignment="bottom"):
            at = st.selectbox(
                f"{count} waiting. Preview of", range(len(sources)), format_func=lambda n: sources[n].name
            )
            start = st.button(f"Import {count}", type="primary")
            if st.button("Discard"):
                uploads.discard(project.store, [source.path for source in sources])
                queue().clear()
                st.session_state["receipts"] = []
                st.rerun()
        slot = st.container()
        queue()[sources[at]] = mapping.editor(project, sources[at], queue()[sources[at]])
    if start:
        with slot:
            _import(project)
        st.rerun()


def _import(project: Project) -> None:
    rates = [chosen.conditions for chosen in queue().values() if chosen.conditions.sample_rate]
    for_all = Layout(conditions=rates[0]) if rates else Layout()
    # Files with choices go first, so that those choices are remembered for the others.
    batches = [([source], chosen) for source, chosen in queue().items() if chosen != Layout()]
    batches.append(([source for source, chosen in queue().items() if chosen == Layout()], for_all))
    results: dict[Source, Receipt] = {}
    with widgets.progress_bar() as progress:
        for sources, chosen in batches:
            results |= zip(sources, imports.import_sources(project.store, sources, chosen, progress), strict=True)
    failed = {source: queue()[source] for source, receipt in results.items() if receipt.status == "failed"}
    uploads.discard(project.store, list({s.path for s in results} - {s.path for s in failed}))
    st.session_state.update(queue=failed, receipts=list(results.values()))


def receipts() -> None:
    """What became of the files of the last import."""
    shown: list[Receipt] = st.session_state.get("receipts", [])
    done = [receipt.entry for receipt in shown if receipt.status == "imported" and receipt.entry]
    if done:
        lines = [
            f"- **{markdown(entry.name)}**: {markdown(summary(entry))}. {markdown(' '.join(entry.notes))}"
            for entry in done[:_LISTED]
        ]
        more = ["- The others are listed under Imported files."] * (len(done) > _LISTED)
        st.success("\n".join([f"Imported {len(done):,} file{'s' * (len(done) > 1)}.", *lines, *more]))
    failed = [receipt.message for receipt in shown if receipt.status == "failed"]
    for message in failed[:_LISTED]:
        st.error(markdown(message), icon=":material/error:")
    passed = [receipt.message for receipt in shown if receipt.status in ("unchanged", "skipped")]
    rest = [
        f"{len(texts) - _LISTED:,} more files {what}."
        for texts, what in ((failed, "failed"), (passed, "were passed over"))
        if len(texts) > _LISTED
    ]
    widgets.notes(passed[:_LISTED] + rest)
