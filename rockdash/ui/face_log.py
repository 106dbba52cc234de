"""The face-log editor on the Data page."""

import pandas as pd
import streamlit as st

from rockdash.classes import likely_scheme
from rockdash.errors import RockdashError
from rockdash.escaping import markdown
from rockdash.plots.profile import mapped_strip
from rockdash.plots.tables import Columns
from rockdash.project import labels
from rockdash.project.api import Project
from rockdash.tunnel import face_log
from rockdash.ui import widgets
from rockdash.ui.chart import chart

_OPENED = "face_log_opened"  # the revision that this tab is editing
_ENDS: Columns = {"from": ("From (m)", "%,.2f"), "to": ("To (m)", "%,.2f")}


def _save(project: Project, intervals: pd.DataFrame, reason: str) -> None:
    try:
        labels.save_revision(project.store, st.session_state[_OPENED], intervals, reason)
    except RockdashError as error:
        st.error(markdown(error), icon=":material/error:")
    else:
        del st.session_state[_OPENED]
        st.rerun()


def forget() -> None:
    """Make the editor open the newest revision next time."""
    st.session_state.pop(_OPENED, None)


def show(project: Project) -> None:
    manifest = project.manifest
    opened = st.session_state.setdefault(_OPENED, len(manifest.face_log))
    if opened != len(manifest.face_log):
        st.warning("A newer revision has been saved elsewhere.")
        st.button("Open the newest revision", on_click=forget)
    saved = labels.read_revision(project.store, manifest, opened)
    if (saved["from"] > saved["to"]).mean() > 0.5:  # in the order of driving
        saved = saved.iloc[::-1].reset_index(drop=True)
    strip = st.container()
    left, right = st.columns([3, 2], gap="large")
    with left:
        shown = _editor(project, saved, opened)
    with right:
        _irregularities(shown)
        _paste(project, shown)
        _shift(project, shown)
        _revisions(project)
    with strip:
        scheme = likely_scheme(shown["class"], manifest.settings.classes)
        if shown.empty:
            st.info("There is no face log yet. Add a file under Add files, or type or paste its intervals here.")
        elif scheme:
            chart(mapped_strip(face_log.resolve(shown, scheme), scheme), "face-log")


def _editor(project: Project, saved: pd.DataFrame, opened: int) -> pd.DataFrame:
    """The intervals as edited so far, or as saved while the edit cannot be read."""
    # Text, so that K12+345.6 can be typed as in a file.
    cells = saved[["from", "to"]].map("{:.12g}".format).astype("str").assign(**{"class": saved["class"]})
    titles = {"from": "From (m)", "to": "To (m)", "class": "Class as logged"}
    config = {name: st.column_config.TextColumn(title) for name, title in titles.items()}
    edited = st.data_editor(
        cells, num_rows="dynamic", hide_index=True, column_config=config, placeholder="", key=f"face log {opened}"
    )
    edited = edited.replace("", None).dropna(how="all")
    changed, shown = not edited.reset_index(drop=True).equals(cells), saved
    if changed:
        try:
            text = edited.to_csv(sep="\t", index=False, header=False)
            shown = labels.parse_intervals(text, project.manifest.known_classes) if len(edited) else face_log.EMPTY
            shown = labels.with_sources(shown, saved)
            if len(shown) < len(edited):
                raise RockdashError("Every row needs two different chainages and a class. Fill it in, or delete it.")
        except RockdashError as error:
            st.warning(markdown(error))
            changed, shown = False, saved
    with st.container(horizontal=True, vertical_alignment="center"):
        save = st.button("Save the face log", type="primary", disabled=not changed)
        widgets.download_csv("CSV", saved[list(titles)], "face-log", type="tertiary")
    if save:
        _save(project, shown, "Edited")
    return shown


def _irregularities(intervals: pd.DataFrame) -> None:
    if (found := face_log.irregularities(intervals)).empty:
        st.caption("No gaps and no overlaps.")
        return
    st.caption("Cycles in a gap stay unmapped. In an overlap, the worse class holds.")
    found["kind"] = found["kind"].str.capitalize()
    widgets.table(found, {"kind": "Found", **_ENDS}, "gaps-and-overlaps", height=min(38 + 35 * len(found), 180))


def _paste(project: Project, saved: pd.DataFrame) -> None:
    with st.expander("Paste from Excel"), st.form("paste", border=False, clear_on_submit=False):
        text = st.text_area("From, to and class", help="They replace the mapping wherever they reach.")
        if st.form_submit_button("Add these intervals") and text.strip():
            try:
                pasted = labels.parse_intervals(text, project.manifest.known_classes)
            except RockdashError as error:
                st.error(markdown(error))
            else:
                _save(project, face_log.overlay(saved, pasted.assign(source="")), f"Pasted {len(pasted)} intervals")


def _shift(project: Project, saved: pd.DataFrame) -> None:
    with st.expander("Shift by an offset"), st.form("shift", border=False):
        offset = st.number_input("Offset (m)", value=0.0, format="%g", help="Added to every chainage of the face log.")
        if st.form_submit_button("Shift the face log", disabled=saved.empty) and offset:
            _save(project, saved.assign(**(saved[["from", "to"]] + offset).round(6)), f"Shifted by {offset:+g} m")


def _revisions(project: Project) -> None:
    manifest = project.manifest
    titles = ["0: no face log"] + [
        f"{n}: {r.reason}, {r.saved[:16].replace('T', ' ')}" for n, r in enumerate(manifest.face_log, 1)
    ]
    with st.expander("Undo: earlier revisions"):
        number = st.selectbox("Revision", range(len(titles) - 2, -1, -1), format_func=titles.__getitem__)
        if st.button("Go back to this revision", disabled=number is None, help="The present one is kept too."):
            _save(project, labels.read_revision(project.store, manifest, number), f"Back to revision {number}")
