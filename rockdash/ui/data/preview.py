"""The preview of one file, with its editable column and unit mapping."""

import pandas as pd
import streamlit as st

from rockdash.channels import describe
from rockdash.escaping import markdown
from rockdash.language import tr
from rockdash.project import Preview
from rockdash.reading.layout import KEEPING, KIND_CHANNELS, KIND_LABELS, Layout
from rockdash.reading.numbers import parse_numbers
from rockdash.ui.parts import notices, widgets

_FEW = 12


def editor(key: str, trial: Preview, chosen: Layout) -> Layout:
    """Show how a file will be read, and return the user's choices for it."""
    if trial.problem:
        st.warning(notices.worded(trial.problem), icon=":material/error:")
    if trial.raw is None:
        return chosen
    known = [tr("This file is in the project already. It changes only if you change its columns or units here.")]
    notices.notes([*known * bool(trial.known), *trial.notes])
    layout = trial.layout or chosen
    if (revised := _controls(f"{key} {layout}", layout, list(trial.raw.columns), chosen)) != chosen:
        return revised
    if layout.kind in KEEPING and (kept := _kept(f"{key} {layout}", layout, trial.raw)):
        return chosen.model_copy(update={"kept": chosen.kept | kept})
    as_read, as_saved = st.tabs(
        [tr("As it will be read"), tr("As it is in the file")],
        default=None if trial.table is not None else tr("As it is in the file"),
    )
    if trial.table is not None:
        titles = {name: describe(name).title for name in trial.table}
        if "time" in trial.table and trial.table["time"].dtype.kind == "M":
            titles["time"] = tr("Time")
        as_read.dataframe(trial.table.rename(columns=titles).rename_axis(tr("Row")), height=220, placeholder="")
    as_saved.dataframe(trial.raw, height=220, hide_index=True)
    return chosen


def _kept(key: str, layout: Layout, raw: pd.DataFrame) -> dict[str, str]:
    """A tick for each further column of numbers. Returns what has just been changed."""
    numeric = raw.columns[raw.apply(lambda cells: parse_numbers(cells, ",").notna().any())]
    names = {column: name for name, column in layout.kept.items()}
    further = [
        column
        for column in numeric.union(list(names), sort=False)
        if column not in layout.columns.values() or column in names
    ]
    if not further:
        return {}
    with st.expander(tr("Keep further columns as channels"), len(further) <= _FEW), st.container(horizontal=True):
        ticked = {c: st.checkbox(markdown(c), c in names, key=f"keep {c} {key}") for c in further}
    return {names.get(c, c): c * tick for c, tick in ticked.items() if tick != (c in names)}


def _controls(key: str, layout: Layout, header: list[str], chosen: Layout) -> Layout:
    kind = widgets.choice(tr("This file is"), KIND_LABELS, default=layout.kind or "log", key=f"kind {key}")
    columns, units = dict(chosen.columns), dict(chosen.units)
    with st.container(horizontal=True, gap="small"):
        for channel in KIND_CHANNELS[kind]:
            spec, column, unit = (describe(channel), layout.columns.get(channel, ""), layout.units.get(channel, ""))
            with st.container(horizontal=True, width=300, gap="xxsmall", vertical_alignment="bottom", wrap=False):
                options = {"": tr("(none)")} | widgets.as_written(filter(None, header))
                picked = widgets.select(spec.label, options, f"column {channel} {key}", default=column)
                if picked != column:
                    columns[channel] = picked
                    units.pop(channel, None)
                elif column and spec.units:
                    unstated = tr("auto") if channel == "time" else f"{spec.unit} ?"
                    stated = widgets.select(
                        tr("Unit of {channel}", channel=spec.label.lower()),
                        {"": unstated} | widgets.as_written(spec.units),
                        f"unit {channel} {key}",
                        default=unit,
                        label_visibility="collapsed",
                        width=112,
                    )
                    if stated != unit:
                        units[channel] = stated
    st.caption(
        tr("A unit with a question mark is assumed. Your choices are remembered for the next files like this one.")
    )
    conditions = chosen.conditions
    if kind == "recording" and "time" not in layout.columns:
        rate = st.number_input(
            tr("Sampling rate (Hz), of all waiting files"),
            0.1,
            1e6,
            conditions.sample_rate,
            format="%g",
            key=f"rate {conditions.sample_rate}",
            width=300,
        )
        conditions = conditions.changed(sample_rate=rate)
    if kind == "recording":
        hint = tr("Only for a tunnel's recording that has no clock times.")
        typed = st.text_input(
            tr("It starts at"),
            str(conditions.start or ""),
            placeholder="2026-03-14 08:05:00",
            help=hint,
            key=f"start {key}",
            width=300,
        )
        conditions = conditions.changed(start=typed.strip() or None)
    changed_kind = kind if kind != (layout.kind or "log") else chosen.kind
    return Layout(kind=changed_kind, columns=columns, units=units, kept=chosen.kept, conditions=conditions)
