"""The face-log editor on the Data page."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from rockdash.classes import likely_scheme
from rockdash.errors import RockdashError, refusal
from rockdash.escaping import csv_text
from rockdash.findings import Finding, finding
from rockdash.language import N_, tr
from rockdash.plots.strips import mapped_strips
from rockdash.plots.tables import Columns
from rockdash.project import Project
from rockdash.ratings import RATINGS
from rockdash.reading.typed import parse_intervals
from rockdash.tunnel.geology import face_log
from rockdash.tunnel.stationing import Stationing
from rockdash.ui.parts import editing, notices, widgets
from rockdash.ui.parts.chart import chart

_NAME = N_("Face log")


def _direction(project: Project, intervals: pd.DataFrame) -> int:
    """That of the drive or, before there are cycles, the way that most intervals are written."""
    with suppress(RockdashError):
        if (samples := project.extract()).origin["metres"].count() > 1:
            return samples.direction
    setting = project.settings.direction
    backwards = (intervals["from"] > intervals["to"]).mean() > 0.5 if setting == "auto" else setting == "decreasing"
    return -1 if backwards else 1


def end_titles(stationing: Stationing) -> dict[str, str]:
    if stationing.in_rings:
        return {"from": tr("From ring"), "to": tr("To ring")}
    return {"from": tr("From"), "to": tr("To")} if stationing.prefix else {"from": tr("From (m)"), "to": tr("To (m)")}


def end_cells(stationing: Stationing, intervals: pd.DataFrame) -> pd.DataFrame:
    """Text, so that K12+345.6 can be typed as in a file."""
    ends = stationing.written(intervals, stationing.in_rings)[["from", "to"]]
    if stationing.prefix and not stationing.in_rings:
        return ends.map(lambda chainage: stationing.text(chainage, 3).rstrip("0").rstrip("."))
    return ends.map("{:.12g}".format)


class Editor:
    """One revision of the face log, with what has been typed over it."""

    def __init__(self, project: Project) -> None:
        self.project, self.newest = project, project.face_log_revision()
        self.direction, count = _direction(project, self.newest), len(project.manifest.face_log)
        self.stationing = replace(project.stationing(), direction=self.direction)
        self.logged = face_log.logged_columns(self.newest)
        self.edit = editing.edit_of(_NAME, count, self.cells(face_log.as_driven(self.newest, self.direction)))
        self.revision = self.edit.version
        self.logged = {name: face_log.logged_columns(self.edit.saved)[name] for name in self.edit.saved.columns[3:]}
        self.saved = face_log.as_driven(project.face_log_revision(self.revision), self.direction)

    @property
    def titles(self) -> dict[str, str]:
        return end_titles(self.stationing) | {"class": tr("Class as logged")} | self.logged

    def cells(self, intervals: pd.DataFrame) -> pd.DataFrame:
        further = intervals.reindex(columns=["class", *self.logged])
        ratings = further.filter(RATINGS).map("{:.10g}".format, na_action="ignore")
        return end_cells(self.stationing, intervals).join(further.assign(**ratings)).astype("str")

    def _parsed(self, text: str, header: bool = False) -> pd.DataFrame:
        typed = parse_intervals(text, self.project.manifest.site, self.stationing.in_rings, header)
        return self.project.placed(typed)

    def intervals(self) -> pd.DataFrame:
        """As typed. Rows that were left as they were still belong to their file."""
        self.edit.follow()
        if not self.edit.unsaved or self.edit.cells.empty:
            return self.saved[: len(self.edit.cells)]
        cells, before = self.edit.cells, self.cells(self.saved)
        # A class that came from a rating, and was not typed over, follows that rating.
        rated = before[self.saved.reindex(columns=["rated"])["rated"].eq(True)]
        same = [
            pd.MultiIndex.from_frame(cells[[end, "class"]]).isin(
                rated[[end, "class"]].to_numpy().tolist() or [("", "")]
            )
            for end in ("from", "to")
        ]
        follows = (same[0] | same[1]) & cells.filter(RATINGS).notna().any(axis=1)
        own = cells.assign(**{"class": cells["class"].mask(follows)})[["from", "to", "class", *cells.filter(RATINGS)]]
        typed = self._parsed(own.to_csv(sep="\t", index=False, lineterminator="\n"), header=True)
        further = cells.drop(columns=own.columns)[own.notna().any(axis=1)].reset_index(drop=True)
        if len(further) < len(cells):
            raise refusal("interval_incomplete", row=own.isna().all(axis=1).argmax() + 1)
        kept = self.saved.set_index(pd.MultiIndex.from_frame(before.fillna("")))
        kept = kept[~kept.index.duplicated()].reindex(pd.MultiIndex.from_frame(cells.fillna(""))).reset_index(drop=True)
        return kept.combine_first(typed.join(further)).fillna({"source": ""})

    def button(self, label: str, act: Callable[[], str], **options: Any) -> None:
        def once() -> str | None:
            # A second click on the same button arrives after the first has ended this edit.
            return act() if editing.edits().get(_NAME) is self.edit else None

        st.button(label, key=f"{label} {self.revision}", on_click=notices.action(once, label), **options)

    def _saved(self) -> str:
        editing.discard(_NAME)
        revisions = self.project.manifest.face_log
        return tr("Saved as revision {count}: {text}.", count=len(revisions), text=revisions[-1].reason.text)

    def _save(self, intervals: pd.DataFrame, reason: Finding, shift: float = 0) -> str:
        self.project.save_face_log(intervals, reason, self.revision, shift)
        return self._saved()

    def _with_edits(self) -> pd.DataFrame:
        try:
            return self.intervals()
        except RockdashError:
            raise RockdashError(tr("Nothing was changed. Correct the table first, or discard its edits.")) from None

    def save(self) -> str:
        intervals = self._with_edits()
        return (
            self._save(intervals, finding("revision_edited")) if self.edit.unsaved else tr("There is no edit to save.")
        )

    def discard(self) -> str:
        editing.discard(_NAME)
        return tr("The edits are discarded.")

    def carry_over(self) -> str:
        manifest = self.project.manifest
        shift = manifest.offset() - manifest.offset(self.revision)
        both = face_log.with_edits(self.newest, *(face_log.shifted(t, shift) for t in (self.saved, self._with_edits())))
        self.logged = face_log.logged_columns(both)
        saved, cells = (self.cells(face_log.as_driven(intervals, self.direction)) for intervals in (self.newest, both))
        editing.edits()[_NAME] = editing.Edit(len(manifest.face_log), saved, cells)
        return tr("Your edits now lie over the newest revision. Look at them, and save.")

    def paste(self, key: str) -> str:
        if not (text := st.session_state[key]).strip():
            raise RockdashError(tr("Paste some rows first."))
        # Rows without a header are in the order of the table's own columns.
        first = text.strip("\r\n").partition("\n")[0].split("\t")
        if header := 3 < len(first) <= len(self.titles) and any(letter.isdigit() for letter in first[0]):
            text = "\t".join(["from", "to", "class", *self.logged.values()][: len(first)]) + "\n" + text.strip("\r\n")
        pasted, old = self._parsed(text, header).assign(source=""), self._with_edits()
        done = self._save(
            face_log.overlay(old, face_log.with_geology(pasted, old)), finding("revision_pasted", count=len(pasted))
        )
        st.session_state[key] = ""
        return done

    def add_column(self, key: str) -> str:
        title = st.session_state[key].strip()
        name = title.lower() if title.lower() in RATINGS else face_log.LOGGED + title
        if not title or title.casefold() in map(str.casefold, [*self.edit.cells, *self.titles.values()]):
            raise RockdashError(tr("Type a name that no column has yet."))
        self.edit.follow()
        saved, cells = (table.assign(**{name: pd.Series(dtype="str")}) for table in (self.edit.saved, self.edit.cells))
        editing.edits()[_NAME] = editing.Edit(self.revision, saved, cells)
        return tr("The column is added. It is kept once it holds something, and is saved.")

    def shift(self, key: str) -> str:
        if not (metres := st.session_state[key]):
            return tr("Nothing was shifted. Type an offset first.")
        done = self._save(
            face_log.shifted(self._with_edits(), metres), finding("revision_shifted", metres=metres), metres
        )
        st.session_state[key] = None
        return done

    def revert(self, key: str) -> str:
        self.edit.follow()
        if self.edit.unsaved:
            raise RockdashError(tr("Nothing was changed. Save or discard the table's edits first."))
        if st.session_state[key] is None:
            return tr("Nothing was changed. Choose a revision first.")
        self.project.revert_face_log(st.session_state[key], self.revision)
        return self._saved()


def show(project: Project) -> None:
    editor, strip = Editor(project), st.container()
    left, right = st.columns([3 + len(editor.logged), 2], gap="large")
    with left:
        _table(editor)
    with right:
        _tools(editor)
        try:
            shown = editor.intervals()
        except RockdashError as error:
            st.warning(notices.worded(error))
            shown = editor.saved
        _irregularities(editor, shown)
    with strip:
        scheme = likely_scheme(shown["class"], project.settings.classes)
        if shown.empty:
            st.info(tr("There is no face log yet. Add a file under Add files, or type or paste its intervals here."))
        elif scheme:
            chart(mapped_strips({tr("Mapped"): face_log.resolve(shown, scheme)}, scheme, editor.stationing), "face-log")


def _table(editor: Editor) -> None:
    config = {name: st.column_config.TextColumn(title) for name, title in editor.titles.items()}
    editor.edit.show(num_rows="dynamic", column_config=config)
    revisions = editor.project.manifest.face_log
    with st.container(horizontal=True, vertical_alignment="center"):
        editor.button(tr("Save the face log"), editor.save, type="primary")
        editor.button(tr("Discard edits"), editor.discard)
        if st.button("CSV", icon=":material/download:", type="tertiary"):
            widgets.hand_over(
                csv_text(editor.edit.cells.rename(columns=editor.logged)).encode("utf-8-sig"), "face-log.csv"
            )
    notices.show_errors(tr("Save the face log"))
    if editor.revision != len(revisions):
        st.warning(tr("A newer revision has been saved since you began these edits."))
        editor.button(tr("Carry my edits over to it"), editor.carry_over)
        notices.show_errors(tr("Carry my edits over to it"))
    elif editor.edit.unsaved:
        st.caption(tr("Not saved yet. The edits stay here while you look at other pages, but not past a refresh."))
    elif revisions:
        st.caption(
            tr(
                "Saved as revision {count}: {text}.",
                count=len(revisions),
                text=notices.worded(revisions[-1].reason),
            )
        )


def _tools(editor: Editor) -> None:
    with st.expander(tr("Paste from Excel")):
        hint = tr("They replace the mapping wherever they reach.")
        st.text_area(tr("From, to and class"), help=hint, key="pasted", persist_state="session")
        editor.button(tr("Add these intervals"), lambda: editor.paste("pasted"))
        notices.show_errors(tr("Add these intervals"))
    with st.expander(tr("Add a column")):
        st.text_input(tr("Its name"), placeholder=tr("Lithology, water, RMR…"), max_chars=60, key="new column")
        editor.button(tr("Add the column"), lambda: editor.add_column("new column"))
        notices.show_errors(tr("Add the column"))
    with st.expander(tr("Shift by an offset")):
        hint = tr("Added to every chainage of the face log.")
        st.number_input(tr("Offset (m)"), value=None, format="%g", help=hint, key="offset", persist_state="session")
        editor.button(tr("Shift the face log"), lambda: editor.shift("offset"), disabled=editor.edit.cells.empty)
        notices.show_errors(tr("Shift the face log"))
    titles = [tr("0: no face log")] + [
        f"{number}: {revision.reason.text}, {revision.saved[:16].replace('T', ' ')}"
        for number, revision in enumerate(editor.project.manifest.face_log, start=1)
    ]
    with st.expander(tr("Undo: earlier revisions")):
        key = f"revision before {editor.revision}"
        earlier = dict(reversed(list(enumerate(titles[:-1]))))
        widgets.select(tr("Revision"), earlier, key, default=None, placeholder=tr("Choose one"))
        editor.button(
            tr("Go back to this revision"), lambda: editor.revert(key), help=tr("The present one is kept too.")
        )
        notices.show_errors(tr("Go back to this revision"))


def _irregularities(editor: Editor, intervals: pd.DataFrame) -> None:
    if (found := face_log.irregularities(intervals)).empty:
        st.caption(tr("No gaps and no overlaps."))
        return
    st.caption(tr("Cycles in a gap stay unmapped. In an overlap, the worse class holds."))
    found = editor.stationing.written(face_log.as_driven(found, editor.direction), editor.stationing.in_rings)
    ends: Columns = {side: (editor.titles[side], "%,.2f") for side in ("from", "to")}
    found["kind"] = found["kind"].map({"gap": tr("Gap"), "overlap": tr("Overlap")})
    widgets.table(found, {"kind": tr("Found"), **ends}, "gaps-and-overlaps", height=min(38 + 35 * len(found), 180))
