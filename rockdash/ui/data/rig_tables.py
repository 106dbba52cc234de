"""A rig project's recordings: their conditions, their window length and their summary."""

import pandas as pd
import streamlit as st

from rockdash.language import N_, Labels, tr
from rockdash.plots import tables
from rockdash.project import Project
from rockdash.project.answers import by_recording
from rockdash.samples import Samples
from rockdash.ui.parts import editing, notices, widgets

_NAME = N_("Recordings")
_NUMBERS = Labels(
    {
        "rpm": N_("Cutterhead speed (rev/min)"),
        "advance_rate": N_("Advance rate (mm/min)"),
        "sample_rate": N_("Sampling rate (Hz)"),
    }
)


def _changes(edit: editing.Edit) -> dict[str, dict[str, object]]:
    """The cells that were typed in, by the recording's id."""
    changed = (edit.cells != edit.saved) & (edit.cells.notna() | edit.saved.notna())
    values = edit.cells.astype(object).where(edit.cells.notna(), None)
    return {values.loc[row, "id"]: values.loc[row, changed.loc[row]].to_dict() for row in values.index}


def editor(project: Project) -> None:
    """An editable table of each recording's class, speed and advance rate."""
    known = project.recordings()
    rows = [{"id": recording.id, "name": recording.name, **recording.conditions.model_dump()} for recording in known]

    def table(rows: list[dict[str, object]]) -> pd.DataFrame:
        types = dict.fromkeys(["id", "name", "rock_class"], "str") | dict.fromkeys(_NUMBERS, "float")
        return pd.DataFrame(rows, columns=list(types)).astype(types)

    edit = editing.edit_of(_NAME, rows, table(rows))
    if edit.version != rows:  # files have come or gone since the typing began
        typed = _changes(edit)
        cells = table([row | typed.get(row["id"], {}) for row in rows])
        edit = editing.edits()[_NAME] = editing.Edit(rows, table(rows), cells)

    def save() -> str:
        edit.follow()
        if not edit.unsaved:
            return tr("There is no edit to save.")
        project.set_conditions(_changes(edit))
        editing.discard(_NAME)
        return tr("The recordings are saved.")

    config = {name: st.column_config.NumberColumn(title, min_value=0.001) for name, title in _NUMBERS.items()}
    config |= {
        "name": st.column_config.TextColumn(tr("Recording"), disabled=True),
        "rock_class": st.column_config.TextColumn(tr("Class")),
    }
    st.caption(
        tr("Type in the cells, or paste from Excel. A recording without a class is classified, but not trained on.")
    )
    edit.show(column_config=config, column_order=["name", "rock_class", *_NUMBERS])
    with st.container(horizontal=True):
        st.button(tr("Save recordings"), type="primary", on_click=notices.action(save, _NAME))
        st.button(tr("Discard edits"), on_click=editing.discard, args=(_NAME,))
    notices.show_errors(_NAME)


def window_setting(project: Project) -> None:
    saved = project.settings
    label = (
        tr("Windows of {window_seconds:g} s", window_seconds=saved.window_seconds)
        if saved.window_seconds
        else tr("Windows of one revolution")
    )
    with st.popover(label, icon=":material/tune:"), st.form("window", border=False):
        seconds = st.number_input(
            tr("Window (s)"),
            0.01,
            value=saved.window_seconds,
            format="%g",
            placeholder=tr("One revolution"),
            key=f"window from {saved.window_seconds}",
        )
        if st.form_submit_button(tr("Save window")):
            project.set(saved, window_seconds=seconds)
            notices.confirm(tr("The window is saved."))
            st.rerun()


def summary(project: Project, samples: Samples) -> None:
    by_class = samples.origin.fillna({"class": tr("No class")}).groupby("class", sort=False)
    table = by_class.agg(recordings=("source", "nunique"), windows=("source", "size")).reset_index()
    widgets.table(
        table,
        {"class": tr("Class"), "recordings": tr("Recordings"), "windows": (tr("Windows"), "%,d")},
        "recordings-by-class",
    )
    if samples.origin["class"].isna().any() and project.run_that_fits():
        summary = by_recording(project.classify())
        st.subheader(tr("Recordings without a class"), anchor=False)
        widgets.show_table(tables.recordings(summary[summary["class"].isna()]), "predicted-recordings")
    st.page_link("pages/signals.py", label=tr("See how the rocks sound"), icon=":material/arrow_forward:")
