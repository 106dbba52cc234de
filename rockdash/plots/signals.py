"""Waveforms, spectra and what moves them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rockdash.analysis.signals import Spectrogram
from rockdash.channels import describe
from rockdash.escaping import chart_text
from rockdash.language import tr, trn
from rockdash.plots import theme
from rockdash.plots.theme import Figure, Trace
from rockdash.rig.spectra import filter_bank
from rockdash.rig.windows import Cut
from rockdash.samples import Floats
from rockdash.tunnel.traces import outline

_PIXELS = 900
_TITLES = 76  # letters that fit across a printed chart
_RANGE = 50  # dB between the darkest and the brightest colour, at most


def waveforms(signals: Mapping[str, Floats], rate: float, cut: Cut, seconds: tuple[float, float] | None) -> Figure:
    """A recording's signals, with what was trimmed, filled and dropped."""
    rows = len(next(iter(signals.values())))
    start, end = seconds or (0, rows / rate)
    first = int(np.clip(start * rate, 0, rows - 1))
    last = int(np.clip(end * rate + 2, first + 1, rows))
    sample, columns = np.arange(first, last), {name: values[first:last] for name, values in signals.items()}
    shown = (
        pd.DataFrame({"time": sample, **columns})
        if last - first <= 2 * _PIXELS
        else outline(sample, sample, columns, (last - first) // _PIXELS)
    )
    trimmed = np.array([[0, cut.steady[0]], [cut.steady[1], rows]])
    spans = {
        tr("Trimmed"): (trimmed[trimmed[:, 1] > trimmed[:, 0]], theme.faded(theme.MUTED, 0.3)),
        tr("Window dropped"): (
            np.column_stack([cut.dropped, cut.dropped + cut.length]),
            theme.faded(theme.ALERT, 0.25),
        ),
    }
    data = [
        theme.bands(*_joined(part / rate), colour, name=name) for name, (part, colour) in spans.items() if len(part)
    ]
    if len(filled := cut.filled[(cut.filled[:, 1] >= first) & (cut.filled[:, 0] < last)][:2000] / rate):
        filled[:, 1] = np.maximum(filled[:, 1], filled[:, 0] + (end - start) / 400)  # wide enough to see
        data.append(theme.bands(filled[:, 0], filled[:, 1], theme.faded("#eda91f", 0.7), name=tr("Gap filled")))
    data.append(theme.blank(0))
    data += [
        theme.line(shown["time"] / rate, shown[name], describe(name)) | theme.on_panel(panel, shared_x=True)
        for panel, name in enumerate(signals, start=1)
    ]
    layout = theme.stack([describe(name).title for name in signals], [1] * len(signals), 0.16 / len(signals), first=1)
    for panel in range(len(signals)):
        layout[f"yaxis{panel + 2}"]["rangemode"] = "normal"
    x_axis = theme.shared_x(tr("Time (s)"), range=[start, end])
    return theme.figure(data, 130 + 115 * len(signals), xaxis=x_axis, yaxis=theme.HIDDEN, showlegend=True, **layout)


def _joined(spans: Floats) -> tuple[Floats, Floats]:
    """Rising spans with the overlapping ones merged; a filled trace would leave their overlap clear."""
    opens = np.append(True, spans[1:, 0] > spans[:-1, 1])
    return spans[opens, 0], spans[np.roll(opens, -1), 1]


def _shortened(title: str, most: int) -> str:
    """Names of recordings differ at either end, so it is the middle that goes."""
    return title if len(title) <= most else f"{title[: most // 3]}…{title[most // 3 + 1 - most :]}"


def spectrograms(pictures: Sequence[Spectrogram], across: str, mark: float | None = None) -> Figure:
    """Pictures side by side on one colour scale. `mark` draws the rotation frequency (Hz)."""
    levels = np.concatenate([picture.level.ravel() for picture in pictures])
    low, high = np.nanquantile(levels, [0.02, 0.999]) if np.isfinite(levels).any() else (-1, 0)
    data: list[Trace] = []
    layout: dict[str, Any] = {"yaxis": theme.axis(tr("Frequency (Hz)"), showgrid=False), "annotations": []}
    for number, picture in enumerate(pictures):
        suffix = number + 1 if number else ""
        cells = {"type": "heatmap", "x": picture.steps, "y": picture.frequencies, "z": picture.level.T}
        hover = "%{x:,.4~r}, %{y:,.3~r} Hz: %{z:.1f} dB<extra></extra>"
        data.append(cells | {"coloraxis": "coloraxis", "xaxis": f"x{suffix}", "hovertemplate": hover})
        domain = [
            (number + 0.03 * bool(number)) / len(pictures),
            (number + 1 - 0.03 * (number + 1 < len(pictures))) / len(pictures),
        ]
        layout[f"xaxis{suffix}"] = theme.axis(across, domain=domain, showgrid=False, anchor="y")
        layout["annotations"] += [
            theme.panel_label(_shortened(picture.title, _TITLES // len(pictures)), number) | {"yref": "y domain"}
        ]
    if mark:
        style = {"mode": "lines+text", "line": {"color": "white", "dash": "dash", "width": 1.5}, "showlegend": False}
        label = {
            "text": [tr("Rotation, {mark:.3f} Hz", mark=mark), ""],
            "textposition": "top right",
            "textfont": {"color": "white"},
        }
        data.append({"type": "scatter", "x": pictures[0].steps[[0, -1]], "y": [mark, mark], **style, **label})
        layout["xaxis"] |= {"range": pictures[0].steps[[0, -1]].tolist()}
    colours = {"colorscale": "Viridis", "cmin": float(max(low, high - _RANGE)), "cmax": float(high)}
    bar = {"title": {"text": "dB"}, "thickness": 12, "outlinewidth": 0}
    return theme.figure(data, 360, coloraxis=colours | {"colorbar": bar}, **layout)


def bank_over_spectra(means: Mapping[str, pd.Series], colours: Mapping[str, str], knots: Floats) -> Figure:
    """The filters, drawn under each class's mean spectrum."""
    corners = np.column_stack([knots[:-2], knots[1:-1], knots[2:]])
    heights = np.take_along_axis(filter_bank(knots, knots), np.arange(len(corners))[:, None] + np.arange(3), axis=1)
    gap = np.full((len(corners), 1), np.nan)
    bank = {
        "type": "scatter",
        "x": np.hstack([corners, gap]).ravel(),
        "y": np.hstack([heights, gap]).ravel(),
        "mode": "lines",
        "line": {"color": theme.faded(theme.MUTED, 0.8), "width": 1},
        "name": trn("{count:,} filter", "{count:,} filters", len(corners)),
        "hoverinfo": "skip",
    }
    lines = [
        {
            "type": "scatter",
            "x": level.index[1:],
            "y": level.iloc[1:],
            "mode": "lines",
            "line": {"color": colours[name], "width": 2},
            "name": chart_text(name),
            "hovertemplate": "%{x:,.0f} Hz: %{y:.1f} dB",
            "yaxis": "y2",
        }
        for name, level in means.items()
    ]
    return theme.figure(
        [bank, *lines],
        360,
        xaxis=theme.axis(tr("Frequency (Hz)"), showgrid=False, rangemode="tozero"),
        yaxis=theme.HIDDEN | {"range": [0, 4]},
        yaxis2=theme.axis(
            tr("Mean power density (dB re 1 (m/s²)²/Hz)"), overlaying="y", tickmode="auto", fixedrange=True
        ),
    )


def effects(table: pd.DataFrame, condition: str, colours: Mapping[str, str]) -> Figure:
    """Each recording's main features against its `rpm`, `advance_rate` or `class`."""
    features = [name for name in table if name not in ("class", "rpm", "advance_rate")]
    classes = list(colours)
    across = table["class"].map(classes.index) if condition == "class" else table[condition]
    data = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": across[own].astype(float),
            "y": table.loc[own, feature],
            "text": [chart_text(recording) for recording in table.index[own]],
            "marker": {"color": colours[name], "size": 9, "opacity": 0.8},
            "name": chart_text(name),
            "legendgroup": name,
            "showlegend": panel == 0,
            "hovertemplate": "%{text}: %{y:,.3~r}",
            **theme.on_panel(panel),
        }
        for panel, feature in enumerate(features)
        for name in classes
        if (own := table["class"] == name).any()
    ]
    x_axis = theme.class_axis(tr("Class"), classes) if condition == "class" else theme.axis(describe(condition).title)
    return theme.panels(data, [describe(name).title for name in features], x_axis)


def rocks_side_by_side(stretches: Mapping[str, pd.DataFrame], colours: Mapping[str, str]) -> Figure:
    """A stretch of each class's signals, indexed by seconds, with a panel for each signal."""
    names = list(dict.fromkeys(signal for table in stretches.values() for signal in table))
    data = [
        theme.line(table.index, table[signal], describe(signal))
        | {"name": chart_text(rock), "legendgroup": rock, "showlegend": not panel, "opacity": 0.75}
        | {"line": {"width": 1, "color": colours[rock]}, **theme.on_panel(panel, shared_x=True)}
        for panel, signal in enumerate(names)
        for rock, table in stretches.items()
        if signal in table
    ]
    layout = theme.stack([describe(name).title for name in names], [1] * len(names), 0.16 / len(names))
    return theme.figure(data, 130 + 130 * len(names), xaxis=theme.shared_x(tr("Time (s)")), showlegend=True, **layout)
