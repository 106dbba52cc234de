"""The files that a project holds, on the Data page."""

import pandas as pd
import streamlit as st

from rockdash.analysis.statements import of_file
from rockdash.channels import describe
from rockdash.errors import RockdashError
from rockdash.escaping import markdown
from rockdash.language import tr, trn
from rockdash.plots.tables import Columns
from rockdash.project import Import, Project
from rockdash.reading.layout import KIND_LABELS, Layout
from rockdash.reading.times import moment
from rockdash.ui.data import intake
from rockdash.ui.parts import notices, widgets


def imported_files(project: Project) -> None:
    manifest = project.manifest
    if manifest.imports:
        _listing(project)
        _receipt(project)
    else:
        st.info(tr("Nothing has been imported yet. Start under Add files."))
    if manifest.passed_over:
        st.subheader(
            trn("Not imported: {count:,} file", "Not imported: {count:,} files", len(manifest.passed_over)),
            anchor=False,
        )
        rows = [{"seen": file.seen[:10], "why": file.finding.text} for file in manifest.passed_over]
        notices.notes(file.finding for file in manifest.passed_over[:5])
        if len(rows) > 5:
            widgets.table(pd.DataFrame(rows), {"seen": tr("Offered on"), "why": tr("Why")}, "not-imported", height=240)


def _listing(project: Project) -> None:
    names = project.manifest.names
    rows = [
        {
            "name": names[entry.id],
            "kind": KIND_LABELS[entry.kind],
            "rows": entry.rows,
            "start": None if entry.start is None else moment(entry.start, entry.clock),
            "end": None if entry.end is None else moment(entry.end, entry.clock),
            "metres": abs(entry.chainage[1] - entry.chainage[0]) if entry.chainage else None,
            "notes": " ".join(note.text for note in entry.notes),
        }
        for entry in project.manifest.imports
    ]
    columns: Columns = {
        "name": tr("File"),
        "kind": tr("Kind"),
        "rows": (tr("Rows"), "%,d"),
        "start": tr("From"),
        "end": tr("To"),
        "metres": (tr("Length (m)"), "%,.1f"),
        "notes": tr("Notes"),
    }
    widgets.table(pd.DataFrame(rows), columns, "imported-files", height=min(38 + 35 * len(rows), 320))


def _receipt(project: Project) -> None:
    entries, names = {entry.id: entry for entry in project.manifest.imports}, project.manifest.names

    def remap() -> None:
        sources, failures = project.originals([entry])
        if failures:
            raise RockdashError(failures[0].finding or "")
        intake.queue()[sources[0]] = Layout()
        st.session_state.update(receipts=[], previewed=sources[0])
        widgets.open_tab("data_tab", "add")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        newest = list(names)[-1]
        entry = entries[widgets.select(tr("Receipt of"), names, f"receipt up to {newest}", default=newest)]
        st.button(tr("Change its mapping"), on_click=notices.action(remap, "receipt"))
        if st.button(tr("Remove…")):
            st.dialog(tr("Remove this file?"))(_confirm_removal)(project, entry, names[entry.id])
    notices.show_errors("receipt")
    st.caption(
        markdown(
            tr(
                "Imported on {imported}: {content}.",
                imported=entry.imported[:16].replace("T", " "),
                content=of_file(entry),
            )
        )
    )
    units = entry.layout.units
    st.markdown(
        "\n".join(
            f"- {describe(channel).label}: {markdown(column)}"
            + (tr(", in {unit}", unit=units[channel]) if channel in units else "")
            for channel, column in entry.layout.columns.items()
        )
        + "".join("\n- " + tr("Kept: {column}", column=markdown(column)) for column in entry.layout.kept.values())
    )
    notices.notes(entry.notes)


def _confirm_removal(project: Project, entry: Import, name: str) -> None:
    copy = [tr("Its uploaded copy is deleted too.")] * entry.path.startswith("uploads/")
    st.markdown(tr("**{subject}**: {text}.", subject=markdown(name), text=markdown(of_file(entry))))
    st.markdown(" ".join([tr("Its data leaves the project."), *copy, tr("Trained runs stay as they are.")]))
    if st.button(tr("Remove it"), type="primary"):
        project.remove(entry.sha256)
        notices.confirm(tr("{name} is removed.", name=name))
        st.session_state.update(receipts=[], queue={s: c for s, c in intake.queue().items() if s.path.exists()})
        st.rerun()
