"""The preview of one file, with its editable column and unit mapping."""

from dataclasses import dataclass
from functools import lru_cache

import pandas as pd
import streamlit as st

from rockdash.channels import CHANNELS
from rockdash.errors import RockdashError
from rockdash.escaping import markdown
from rockdash.project.api import Project
from rockdash.project.imports import draft_of, read_draft
from rockdash.project.manifest import Manifest
from rockdash.reading.formats import open_sheet
from rockdash.reading.layout import KIND_CHANNELS, KIND_LABELS, Layout
from rockdash.reading.sources import Source
from rockdash.ui import widgets

_PREVIEW_ROWS = 200


@dataclass(frozen=True)
class _Trial:
    """How a file would be read. It holds no reference to the file's content."""

    raw: pd.DataFrame | None = None
    layout: Layout | None = None
    table: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
    problem: str = ""


@lru_cache(maxsize=8)
def _try(source: Source, changed: float, chosen: str, project_state: str) -> _Trial:
    manifest = Manifest.model_validate_json(project_state)
    raw = layout = None
    try:
        with source.open() as content:
            sheet = open_sheet(source.name, content)
            raw = sheet.preview()
            draft = draft_of(manifest, sheet, Layout.model_validate_json(chosen))
        layout = draft.layout
        reading = read_draft(manifest, draft)[0]
    except RockdashError as error:
        return _Trial(raw, layout, problem=str(error))
    table = reading.table.drop(columns=reading.table.columns.difference(list(CHANNELS)))
    if "penetration" in table and (table["penetration"] > 0).any():  # standstill rows say nothing of the mapping
        table = table.iloc[(table["penetration"] > 0).argmax() :]
    table = table.head(_PREVIEW_ROWS)
    if "time" in table:
        table["time"] = pd.to_datetime(table["time"], unit="us") if reading.clock else table["time"] / 1e6
    return _Trial(raw, layout, table, tuple(reading.notes))


def editor(project: Project, source: Source, chosen: Layout) -> Layout:
    """Show how a file will be read, and return the user's choices for it."""
    state = project.manifest.model_dump_json(include={"settings": True, "layouts": True, "imports": {0}})
    changed = source.path.stat().st_mtime if source.path.exists() else 0
    with st.spinner("Reading the file…"):
        trial = _try(source, changed, chosen.model_dump_json(), state)
    if trial.problem:
        st.warning(markdown(trial.problem), icon=":material/error:")
    if trial.raw is None:
        return chosen
    widgets.notes(list(trial.notes))
    layout = trial.layout or chosen
    revised = _controls(f"{source} {layout}", layout, list(trial.raw.columns), chosen)
    if revised != chosen:
        st.session_state["queue"][source] = revised
        st.rerun()
    as_read, as_saved = st.tabs(
        ["As it will be read", "As it is in the file"],
        default=None if trial.table is not None else "As it is in the file",
    )
    if trial.table is not None:
        titles = {name: CHANNELS[name].title for name in trial.table}
        if "time" in trial.table and trial.table["time"].dtype.kind == "M":
            titles["time"] = "Time"
        as_read.dataframe(trial.table.rename(columns=titles).rename_axis("Row"), height=220, placeholder="")
    as_saved.dataframe(trial.raw, height=220, hide_index=True)
    return chosen


def _controls(key: str, layout: Layout, header: list[str], chosen: Layout) -> Layout:
    kind = st.segmented_control(
        "This file is",
        list(KIND_LABELS),
        default=layout.kind or "log",
        format_func=KIND_LABELS.__getitem__,
        required=True,
        key=f"kind {key}",
    )
    columns, units = dict(chosen.columns), dict(chosen.units)
    with st.container(horizontal=True, gap="small"):
        for channel in KIND_CHANNELS[kind]:
            spec, column, unit = (CHANNELS[channel], layout.columns.get(channel, ""), layout.units.get(channel, ""))
            with st.container(horizontal=True, width=300, gap="xxsmall", vertical_alignment="bottom", wrap=False):
                options = ["", *header]
                picked = st.selectbox(
                    spec.label,
                    options,
                    options.index(column),
                    lambda name: name or "(none)",
                    key=f"column {channel} {key}",
                )
                if picked != column:
                    columns[channel] = picked
                    units.pop(channel, None)
                elif column and spec.units:
                    names = {"": "auto" if channel == "time" else f"{spec.unit} ?"} | {
                        name: name for name in spec.units
                    }
                    stated = st.selectbox(
                        f"Unit of {spec.label.lower()}",
                        list(names),
                        list(names).index(unit),
                        names.__getitem__,
                        key=f"unit {channel} {key}",
                        label_visibility="collapsed",
                        width=112,
                    )
                    if stated != unit:
                        units = {name: value for name, value in (units | {channel: stated}).items() if value}
    st.caption("A unit with a question mark is assumed. Your choices are remembered for the next files like this one.")
    conditions = chosen.conditions
    if kind == "recording" and "time" not in layout.columns:
        rate = st.number_input(
            "Sampling rate (Hz), of all waiting files", 0.1, 1e6, conditions.sample_rate, format="%g", width=300
        )
        conditions = conditions.changed(sample_rate=rate)
    elif conditions.sample_rate:
        conditions = conditions.changed(sample_rate=None)
    changed_kind = kind if kind != (layout.kind or "log") else chosen.kind
    return Layout(kind=changed_kind, columns=columns, units=units, conditions=conditions)
