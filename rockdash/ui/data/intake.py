"""Adding files on the Data page: upload or folder, preview, import."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import DeletedFile

from rockdash.analysis.statements import of_file
from rockdash.errors import RockdashError
from rockdash.escaping import markdown
from rockdash.findings import finding
from rockdash.language import tr, trn
from rockdash.project import Held, Import, Project, Receipt
from rockdash.reading.files.sources import SUFFIXES, Source, natural_order
from rockdash.reading.layout import Conditions, Layout
from rockdash.ui.data import held_files, preview
from rockdash.ui.gate import is_local
from rockdash.ui.parts import notices, widgets

_LISTED = 8  # receipts shown in full


def queue() -> dict[Source, Layout]:
    """The files that wait for import in this tab, with what the user has chosen for each."""
    return st.session_state.setdefault("queue", {})


def _enqueue(paths: list[Path]) -> None:
    sources, failures = Project.sources(paths)
    sources.sort(key=lambda source: not source.is_table)
    queue().update({source: Layout() for source in sources if source not in queue()})
    st.session_state.update(receipts=failures, previewed=None)


def _take_uploads(project: Project, key: str) -> None:
    # A quick click sends the uploader's list once more, after its files have been taken.
    if not (files := [file for file in st.session_state[key] if not isinstance(file, DeletedFile)]):
        return
    context = get_script_run_ctx()
    st.session_state["uploads_taken"] = st.session_state.get("uploads_taken", 0) + 1
    older = [path for path in project.waiting_uploads() if path.name in {file.name for file in files}]
    try:
        paths = [project.upload(file.name, file.getvalue()) for file in files]
    finally:
        for file in files if context else []:  # Streamlit would hold them in memory until the tab closes
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[union-attr]
    project.discard_uploads(set(older) - set(paths))  # a corrected file takes the place of the one that waits
    st.session_state["queue"] = {source: chosen for source, chosen in queue().items() if source.path.exists()}
    _enqueue(sorted(paths, key=lambda path: natural_order(path.name)))


def pick_files(project: Project) -> None:
    if "queue" not in st.session_state:  # uploads from before a refresh
        _enqueue(project.waiting_uploads())
    key = f"uploader {st.session_state.get('uploads_taken', 0)}"
    st.file_uploader(
        tr("Raw logs, tables with one row per cycle, face logs or rig recordings, as many as you like"),
        help=tr("Read: {suffixes}.", suffixes=", ".join(SUFFIXES)),
        accept_multiple_files=True,
        key=key,
        on_change=_take_uploads,
        args=(project, key),
    )
    if is_local():
        with st.form("folder", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            folder = st.text_input(
                tr("Or a folder on this computer, read in place"), placeholder=r"D:\TBM\logs", key="folder"
            )
            if st.form_submit_button(tr("Look in folder")) and folder.strip():
                _enqueue([path := Path(folder.strip().strip('"')).expanduser()])
                st.session_state.setdefault("folders", []).append(path)
        for known in project.manifest.folders:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(tr("Update looks for new files in {known}", known=markdown(known)), width="content")
                st.button(
                    tr("Forget it"),
                    key=f"forget {known}",
                    on_click=project.forget_folder,
                    args=(known,),
                    type="tertiary",
                )


def preview_and_import(project: Project) -> None:
    if not (names := project.source_names(queue())):
        return
    state = st.session_state
    if state.get("previewed") not in names:
        state["previewed"] = next(iter(names))
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            source = state["previewed"] = widgets.select(
                trn("{count:,} file waiting. Preview of", "{count:,} files waiting. Preview of", len(names)),
                names,
                f"preview of {state['previewed']} {len(names)}",
                default=state["previewed"],
            )
            start = st.button(trn("Import {count:,} file", "Import {count:,} files", len(names)), type="primary")
            if st.button(tr("Discard")):
                project.discard_uploads(source.path for source in names)
                project.leave_out(names)
                queue().clear()
                state.update(receipts=[], sample_rate=None)
                st.rerun()
        slot = st.container()
        with st.spinner(tr("Reading the file…")):
            seen = project.preview(source, _choices())
        others = seen.read_otherwise
        everywhere = bool(others) and slot.checkbox(
            tr("Apply to all files with these columns"),
            help=tr("They are read again from their originals, with the columns and units below."),
            key="apply to all",
        )
        if others:
            fate = (
                tr("They will be read again like this one.")
                if everywhere
                else tr("They stay as they are unless you tick this.")
            )
            slot.caption(
                trn(
                    "Read with other columns or units so far: {count:,} imported file.",
                    "Read with other columns or units so far: {count:,} imported files.",
                    len(others),
                )
                + " "
                + fate
            )
        if (chosen := preview.editor(str(source), seen, _choices()[source])) != _choices()[source]:
            _choose(source, chosen)
            if not start:  # a rate typed without Enter arrives together with the click
                st.rerun()
    if start:
        with slot:
            _import(project, others if everywhere else (), seen.layout)
        st.rerun()


def _choose(source: Source, chosen: Layout) -> None:
    queue()[source] = chosen.model_copy(update={"conditions": Conditions(start=chosen.conditions.start)})
    if chosen.conditions != _choices()[source].conditions:
        st.session_state["sample_rate"] = chosen.conditions.sample_rate


def _choices() -> dict[Source, Layout]:
    """Each waiting file's own choices, with the sampling rate that was given for all of them."""
    conditions = Conditions(sample_rate=st.session_state.get("sample_rate"))
    return {
        source: chosen.model_copy(update={"conditions": chosen.conditions.over(conditions)})
        for source, chosen in queue().items()
    }


def _import(project: Project, again: Sequence[Import], like: Layout | None) -> None:
    sources, gone = project.originals(again)
    choices = _choices() | (dict.fromkeys(sources, like.for_all(project.manifest.kept)) if like else {})
    with widgets.progress_bar() as progress:
        _settle(project, project.import_sources(choices, progress), gone)
        with suppress(RockdashError):  # the next page says what is wrong
            project.read_logs(progress)
            if project.log_files:
                project.extract()


def answer_held(project: Project) -> None:
    def retry(held: list[Held], chosen: Layout) -> None:
        results = project.import_sources({held[0].source: chosen})
        _settle(project, results | project.import_sources({file.source: file.chosen for file in held[1:]}))

    def leave_out(file: Held) -> None:
        project.leave_out([file.source])
        _settle(project, {file.source: Receipt(file.name, "skipped", finding("left_out_by_user", file=file.name))})

    held_files.show(project, retry, leave_out)


def _settle(project: Project, results: dict[Source, Receipt], gone: Sequence[Receipt] = ()) -> None:
    """Only files that failed go on waiting."""
    done = {(source.path.resolve(), source.member) for source, got in results.items() if got.status != "failed"}
    waiting = {
        source: chosen for source, chosen in queue().items() if (source.path.resolve(), source.member) not in done
    }
    project.remember_folders(st.session_state.get("folders", []))
    needed = {source.path for source in waiting} | {file.path for file in project.held_files()}
    project.discard_uploads({source.path for source in results} - needed)
    st.session_state.update(queue=waiting, receipts=[*(got for got in results.values() if not got.held), *gone])
    if not waiting:
        st.session_state.pop("folders", None)
        st.session_state.pop("sample_rate", None)


def receipts() -> None:
    """What became of the files of the last import."""
    shown: list[Receipt] = st.session_state.get("receipts", [])
    if done := [(receipt.name, receipt.entry) for receipt in shown if receipt.status == "imported" and receipt.entry]:
        lines = [
            " ".join(
                [
                    "-",
                    tr("**{subject}**: {text}.", subject=markdown(name), text=markdown(of_file(entry))),
                    *map(notices.worded, entry.notes),
                ]
            )
            for name, entry in done[:_LISTED]
        ]
        more = ["- " + tr("The others are listed under Imported files.")] * (len(done) > _LISTED)
        st.success("\n".join([trn("Imported {count:,} file.", "Imported {count:,} files.", len(done)), *lines, *more]))
    for status, heading, box in (
        ("failed", tr("Failed"), st.error),
        ("skipped", tr("Not imported"), st.warning),
        ("unchanged", tr("Unchanged"), st.info),
    ):
        if found := [receipt.finding for receipt in shown if receipt.status == status and receipt.finding]:
            lines = [f"- {notices.worded(cause)}" for cause in found[:_LISTED]]
            more = ["- " + tr("And {count:,} more.", count=len(found) - _LISTED)] * (len(found) > _LISTED)
            box(
                "\n".join(
                    [
                        trn("{heading}: {count:,} file.", "{heading}: {count:,} files.", len(found), heading=heading),
                        *lines,
                        *more,
                    ]
                )
            )
