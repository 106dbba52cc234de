"""The Signals page's sections."""

from typing import Any

import pandas as pd
import streamlit as st

from rockdash.analysis import glossary, signals
from rockdash.channels import describe
from rockdash.errors import RockdashError
from rockdash.escaping import markdown
from rockdash.language import listed, tr, trn
from rockdash.plots import comparisons
from rockdash.plots import signals as plots
from rockdash.plots.tables import Columns
from rockdash.plots.theme import class_colours
from rockdash.project import Project
from rockdash.samples import model_values, ranks
from rockdash.ui.parts import notices, widgets
from rockdash.ui.parts.chart import chart


def _label(name: str) -> str:
    return describe(name).label


def _axis(project: Project) -> str | None:
    axes = [name for name in signals.signals_in(project) if name.startswith("vibration")]
    if not axes:
        st.info(tr("No recording has a vibration signal."))
    return widgets.select(tr("Axis"), widgets.labelled(axes), "axis", width=200) if axes[1:] else next(iter(axes), None)


def spectrograms(project: Project) -> None:
    settings = project.settings
    with st.container(horizontal=True, vertical_alignment="bottom"):
        signal = widgets.select(tr("Signal"), widgets.labelled(signals.signals_in(project)), "signal", width=160)
        vibration = signal.startswith("vibration")
        classes = signals.by_class(project, signal) if vibration else {}
        by_class = bool(classes) and widgets.choice(
            tr("Compare"), {False: tr("Recordings"), True: tr("Classes")}, "by class"
        )
        groups = (
            classes if by_class else {recording.name: (recording,) for recording in signals.usable(project, signal)}
        )
        titles = widgets.as_written(groups)
        names = [
            widgets.select(tr("Left"), titles, f"left {by_class}"),
            widgets.select(tr("Right"), titles, f"right {by_class}", default=list(titles)[-1]),
        ]
        highest = min(recording.rate for name in names for recording in groups[name]) / 2
        top = st.number_input(
            tr("Up to (Hz)"),
            10.0,
            25_000.0,
            None,
            50.0,
            "%g",
            key="highest drawn",
            width=150,
            placeholder=f"{min(highest, settings.slaf_top_hz):g}",
            help=tr(
                "These recordings show nothing above {highest:g} Hz. The filter bank keeps its own top.",
                highest=highest,
            ),
        )
    names, drawn = list(dict.fromkeys(names)), settings.changed(slaf_top_hz=top or settings.slaf_top_hz)
    if by_class:
        pictures = [signals.window_map(name, groups[name], signal, drawn, slaf=False) for name in names]
    else:
        pictures = [signals.recording_spectrogram(groups[name][0], signal, drawn) for name in names]
    chart(plots.spectrograms(pictures, tr("Window, test after test") if by_class else tr("Time (s)")), "spectrograms")
    st.caption(tr("Power density in dB re 1 ({unit})²/Hz, on one colour scale.", unit=describe(signal).unit))
    if vibration and len(signals.shared_knots(project, signal, settings)) > 2:
        st.subheader(tr("SLAF maps"), anchor=False, help=tr(glossary.SLAF))
        maps = [signals.window_map(name, groups[name], signal, settings, slaf=True) for name in names]
        chart(plots.spectrograms(maps, tr("Window")), "slaf-maps")


def waveforms(project: Project) -> None:
    known = {recording.name: recording for recording in project.recordings()}
    recording = known[widgets.select(tr("Recording"), widgets.as_written(known), "recording", width=420)]
    key = f"waveform span {recording.id}"

    def zoom(extent: list[Any] | None) -> None:
        st.session_state[key] = (float(extent[0]), float(extent[1])) if extent else None

    try:
        filled, cut = recording.cleaned(project.settings)
    except RockdashError as error:
        raise RockdashError(error.finding.about(file=recording.name)) from None
    chart(plots.waveforms(filled, recording.rate, cut, st.session_state.get(key)), "waveforms", zoom)
    trimmed = (recording.rows - cut.steady[1] + cut.steady[0]) / recording.rate
    st.caption(
        trn(
            "{count:,} window of {seconds:.3g} s kept and {dropped} dropped for an outlier or a long gap; "
            "{trimmed:.1f} s of loading and unloading trimmed; short gaps filled: {filled:,}.",
            "{count:,} windows of {seconds:.3g} s kept and {dropped} dropped for an outlier or a long gap; "
            "{trimmed:.1f} s of loading and unloading trimmed; short gaps filled: {filled:,}.",
            len(cut.starts),
            seconds=cut.length / recording.rate,
            dropped=len(cut.dropped),
            trimmed=trimmed,
            filled=len(cut.filled),
        )
        + " "
        + tr("Drag to zoom in, double-click to zoom out.")
    )


def rocks(project: Project) -> None:
    if not (windows := signals.first_windows(project)):
        st.info(tr("No recording has a class yet."))
        return
    stretches = {name: table for name, (_, table) in windows.items()}
    chart(plots.rocks_side_by_side(stretches, class_colours(project.extract().scheme)), "rocks")
    st.caption(markdown(tr("The first window of {files}.", files=", ".join((file for file, _ in windows.values())))))


def filter_bank(project: Project) -> None:
    if (axis := _axis(project)) is None:
        return
    saved = project.settings
    with st.container(horizontal=True, vertical_alignment="bottom"):
        step: dict[str, Any] = {"min_value": 1.0, "step": 1.0, "format": "%g"}

        def kept(name: str) -> dict[str, Any]:
            return {"key": f"{name} from {getattr(saved, name)}", "persist_state": "session"}

        changes = {
            "slaf_bands": st.text_input(tr("Dense bands (Hz)"), ", ".join(saved.slaf_bands), **kept("slaf_bands")),
            "slaf_dense_step": st.number_input(
                tr("Step inside (Hz)"), value=saved.slaf_dense_step, **step, **kept("slaf_dense_step")
            ),
            "slaf_sparse_step": st.number_input(
                tr("Step elsewhere (Hz)"), value=saved.slaf_sparse_step, **step, **kept("slaf_sparse_step")
            ),
            "slaf_top_hz": st.number_input(
                tr("Top (Hz)"), 10.0, 25_000.0, saved.slaf_top_hz, 50.0, "%g", **kept("slaf_top_hz")
            ),
        }
        save = st.button(tr("Save"), type="primary")
    trial = saved.changed(**changes)
    if len(knots := signals.shared_knots(project, axis, trial)) < 3:
        raise RockdashError(tr("No filter fits below the bank's top and half the sampling rate. Choose smaller steps."))
    if save:
        project.set(saved, **changes)
        for name in changes:
            st.session_state.pop(kept(name)["key"], None)
        notices.confirm(tr("The filter bank is saved."))
        st.rerun()
    colours = class_colours(project.extract().scheme)
    chart(plots.bank_over_spectra(signals.mean_spectra(project, axis, trial), colours, knots), "filter-bank")

    st.subheader(tr("Which spacing works best?"), anchor=False)
    searched = trial.slaf_bands, trial.slaf_top_hz, trial.window_seconds, trial.classes
    key = f"band search {hash((searched, *project.recordings()))}"
    if st.button(
        tr("Search the 15 spacings"), help=tr("A random forest on SLAF alone, with whole recordings held out.")
    ):
        with widgets.progress_bar() as progress:
            st.session_state[key] = signals.band_search(project, trial, progress)
    if (grid := st.session_state.get(key)) is not None:
        st.caption(
            tr(
                "For dense bands {slaf_bands} and a top of {knots:g} Hz, as drawn above.",
                slaf_bands=listed(trial.slaf_bands) or tr("none"),
                knots=knots[-1],
            )
        )
        table = grid.pivot_table("accuracy", "sparse", "dense")
        limits = (2 * grid["accuracy"].min() - grid["accuracy"].max() - 1e-6, grid["accuracy"].max())
        chart(
            comparisons.matrix(table, tr("Step inside the dense bands (Hz)"), tr("Elsewhere (Hz)"), ".1%", limits),
            "spacings",
        )
        common = project.extract().origin["class"].value_counts(normalize=True).max()
        st.caption(
            tr(
                "The most common class alone would give {common:.1%}. Differences of a few points are chance, "
                "and a spacing chosen here makes later scores on these recordings a little optimistic.",
                common=common,
            )
        )


def feature_summary(project: Project) -> None:
    features = project.extract().features.dropna(axis=1, how="all")
    if not st.toggle(tr("Include the SLAF energies"), key="with slaf", help=tr(glossary.SLAF)):
        features = features.loc[:, ~features.columns.str.contains("_slaf_")]
    summary = model_values(features).describe().T
    summary["feature"] = [describe(name, project.settings.cutters).title for name in summary.index]
    titles = {
        "mean": tr("Mean"),
        "std": tr("Standard deviation"),
        "min": tr("Minimum"),
        "25%": tr("Lower quartile"),
        "50%": tr("Median"),
    }
    titles |= {"75%": tr("Upper quartile"), "max": tr("Maximum")}
    columns: Columns = {"feature": tr("Feature"), **{name: (title, "%,.2f") for name, title in titles.items()}}
    widgets.table(summary, columns, "feature-summary", height=520)
    st.caption(tr("Over all {count:,} windows.", count=len(features)), help=tr(glossary.INDICES))


def influences(project: Project) -> None:
    table, scheme = signals.per_recording(project).dropna(subset="class"), project.extract().scheme
    if table.empty:
        st.info(tr("No recording has a class yet. Give each one under Data."))
        return
    conditions = {"class": tr("Rock class")} | {
        name: _label(name) for name in ("rpm", "advance_rate") if table[name].notna().any()
    }
    condition = widgets.choice(tr("Against"), conditions, "against")
    colours = {name: colour for name, colour in class_colours(scheme).items() if name in set(table["class"])}
    chart(plots.effects(table, condition, colours), "influences")
    st.subheader(tr("Pearson's correlation"), anchor=False)
    st.caption(
        markdown(
            tr(
                "Over the means of {count} recordings. The class counts up from {first} to {last}.",
                count=len(table),
                first=scheme.names[0],
                last=scheme.names[-1],
            )
        )
    )
    numbers = table.assign(**{"class": ranks(table["class"], scheme)}).dropna(axis=1, how="all")
    chart(comparisons.matrix(numbers.rename(columns=_label).corr()), "pearson")


def tunnel_cycle(project: Project, cycles: pd.DataFrame, speeds: pd.Series) -> None:
    with st.container(horizontal=True):
        measured = cycles[cycles["stable_seconds"] > 0]
        default = int((measured if len(measured) else cycles)["cycle"].iloc[-1])
        first, last = int(cycles["cycle"].min()), int(cycles["cycle"].max())
        number = st.number_input(tr("Cycle"), first, last, default, key=f"spectrogram of {default}", width=160)
        channels = widgets.labelled(project.extract().channels)
        channel = widgets.select(tr("Channel"), channels, "spectrogram channel", default="torque", width=220)
    row = (cycles["cycle"] - number).abs().idxmin()
    picture = signals.cycle_spectrogram(project, cycles.loc[row], channel)
    rotation, top = speeds[row] / 60, picture.frequencies[-1]
    chart(
        plots.spectrograms([picture], tr("Time from the cycle's start (s)"), rotation if rotation < top else None),
        "spectrograms",
    )
    st.caption(
        tr(
            "Power density in dB re 1 ({unit})²/Hz. A band at the rotation frequency means that the load "
            "varies once per turn, as on a face of mixed rock.",
            unit=markdown(describe(channel).unit or tr("unit")),
        )
    )
    if rotation >= top:
        st.info(
            tr(
                "This log shows nothing above {top:.3f} Hz, so the rotation frequency of {rotation:.3f} Hz is "
                "out of its reach.",
                top=top,
                rotation=rotation,
            )
        )
