"""Editable tables whose unsaved edits last through other tabs, pages and projects."""

from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from rockdash.ui import session


@dataclass
class Edit:
    """A table as it was `saved` at some `version`, and its `cells` as typed since."""

    version: Any
    saved: pd.DataFrame
    cells: pd.DataFrame
    _shown: pd.DataFrame | None = None  # what the widget was given; it reports its changes against this
    _key: str = ""
    _options: str = ""

    @property
    def unsaved(self) -> bool:
        return not self.cells.equals(self.saved)

    def show(self, **options: Any) -> None:
        # A widget forgets while it is off screen, and when its columns get other titles.
        if self._shown is None or self._key not in st.session_state or repr(options) != self._options:
            self._shown, self._key, self._options = self.cells, f"editor {uuid4().hex}", repr(options)
        st.data_editor(self._shown, key=self._key, on_change=self.follow, hide_index=True, placeholder="", **options)

    def follow(self) -> None:
        """Take in what has been typed. As a callback, this is done even if the same click leaves the tab."""
        if self._shown is None or (changes := st.session_state.get(self._key)) is None:
            return
        rows = [
            row | changes["edited_rows"].get(number, {})
            for number, row in enumerate(self._shown.to_dict("records"))
            if number not in changes["deleted_rows"]
        ]
        cells = pd.DataFrame([*rows, *changes["added_rows"]], columns=self.saved.columns, dtype=object)
        self.cells = cells.where(cells != "").dropna(how="all").astype(self.saved.dtypes).reset_index(drop=True)


def edits() -> dict[str, Edit]:
    """The open project's edits, by the name of their tab."""
    return session.lasting().setdefault("edits", {})


def edit_of(name: str, version: Any, saved: pd.DataFrame) -> Edit:
    """The edit in hand. One with nothing unsaved follows the project."""
    edit = edits().get(name)
    if edit is None or (edit.version != version and not edit.unsaved):
        edit = edits()[name] = Edit(version, saved, saved)
    return edit


def discard(name: str) -> None:
    edits().pop(name, None)
