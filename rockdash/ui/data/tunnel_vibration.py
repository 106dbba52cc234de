"""The Signals page of a tunnel that has recordings."""

import streamlit as st

from rockdash.analysis import glossary, signals
from rockdash.analysis.review import cycle_view
from rockdash.language import tr, trn
from rockdash.plots import signals as plots
from rockdash.plots import strips
from rockdash.plots.traces import stage_traces
from rockdash.project import Project
from rockdash.ui.parts import notices, widgets
from rockdash.ui.parts.chart import chart


def show(project: Project) -> None:
    samples, state = project.extract(), st.session_state
    axes = [name for name in signals.signals_in(project) if name.startswith("vibration")]
    state["clock offset"] = project.settings.recording_offset

    def save() -> None:
        project.set(recording_offset=state["clock offset"])

    notices.notes(note for note in samples.notes if note.kind == "recording_unused")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = tr("Added to the recordings' times, to put them on the clock of the machine's log.")
        st.number_input(
            tr("Clock offset (s)"),
            step=1.0,
            format="%g",
            key="clock offset",
            help=hint,
            on_change=notices.action(save),
            width=170,
        )
        if not axes:
            return
        axis = widgets.select(tr("Axis"), widgets.labelled(axes), "axis", width=170)
        having = samples.origin[samples.features[f"{axis}_rms"].notna()].set_index("cycle", drop=False)
        number = widgets.select(
            tr("Cycle"), widgets.as_written(having.index), "vibration cycle", default=having.index[-1], width=140
        )
        st.caption(
            trn(
                "{count:,} cycle of {whole:,} with vibration",
                "{count:,} cycles of {whole:,} with vibration",
                len(having),
                whole=len(samples),
            )
        )
    if samples.features.filter(like=f"{axis}_slaf_").count().any():
        along = signals.slaf_along(samples, axis)
        figure = plots.spectrograms([along], tr("Cycle"))
        if samples.origin["place"].count():
            low, high = along.steps.min() - 1, along.steps.max() + 1
            ticks = strips.place_axis(project.stationing(), (low, high) if samples.direction > 0 else (high, low))
            figure["layout"]["xaxis"] |= ticks | {"title": {"text": ticks["title"]}}
        st.subheader(tr("Along the drive"), anchor=False, help=tr(glossary.SLAF))
        chart(figure, "slaf-along")
    st.subheader(tr("Cycle {number}", number=number), anchor=False)
    chart(stage_traces(cycle_view(project, having.loc[number]), False, ["torque", "thrust"]), "cycle-traces")
    picture = signals.vibration_spectrogram(project, having.loc[number], axis)
    chart(plots.spectrograms([picture], tr("Recorded time (s)")), "vibration-spectrogram")
