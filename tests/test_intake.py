"""The uploader's callback, in an order of events that a browser gives only now and then."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import DeletedFile

from rockdash.ui.data import intake


def test_files_that_were_already_taken_change_nothing(project, monkeypatch):
    waiting = project.upload("day.csv", b"time,thrust\n")
    state = {"uploader 0": [DeletedFile("day")], "uploads_taken": 1}
    monkeypatch.setattr(st, "session_state", dict(state))
    intake._take_uploads(project, "uploader 0")
    assert (st.session_state, project.waiting_uploads()) == (state, [waiting])
