"""Choosing the stretch that a report covers."""

from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from rockdash.language import tr
from rockdash.project import Project
from rockdash.report.scope import Scope
from rockdash.samples import Samples
from rockdash.ui.parts import widgets


def _kept(name: str, width: int | str = 170) -> dict[str, Any]:
    return {"key": f"report {name}", "persist_state": "session", "width": width}


def choose(samples: Samples, project: Project) -> Scope:
    if samples.is_rig:
        return Scope()
    chainage, days = samples.origin["chainage"].dropna(), samples.origin["time"].dropna().dt.date
    stationing, face_log = project.stationing(), project.face_log()
    ranges = {"whole": tr("Whole drive"), "rings": tr("Rings") * stationing.in_rings}
    ranges |= {"chainage": tr("Chainage") * bool(len(chainage)), "dates": tr("Dates") * bool(len(days))}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = widgets.choice(
            tr("Range"), {name: title for name, title in ranges.items() if title}, **_kept("range", "content")
        )
        if chosen == "chainage":
            known = pd.concat([chainage, face_log["from"], face_log["to"]])
            ends = [np.floor(known.min()), np.ceil(known.max())][:: samples.direction]
            start = st.number_input(tr("From (m)"), value=ends[0], step=50.0, format="%.10g", **_kept("from"))
            return Scope(
                chainage=(start, st.number_input(tr("To (m)"), value=ends[1], step=50.0, format="%.10g", **_kept("to")))
            )
        if chosen == "rings":
            rings = samples.origin["ring"]
            low = st.number_input(tr("From ring"), value=int(rings.min()), step=10, **_kept("first ring"))
            low, high = sorted(
                (low, st.number_input(tr("To ring"), value=int(rings.max()), step=10, **_kept("last ring")))
            )
            start, end = stationing.chainage(stationing.of_ring(np.array([low, high + 1.0]))).tolist()
            return Scope(chainage=(start, end))
        if chosen == "dates":
            week = max(days.max() - timedelta(days=6), days.min())
            first = st.date_input(tr("From"), week, format="YYYY-MM-DD", **_kept("since"))
            return Scope(dates=(first, st.date_input(tr("To"), days.max(), format="YYYY-MM-DD", **_kept("until"))))
    return Scope()
