"""The Stages chart: stacked traces, shaded by stage."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rockdash.analysis.review import View
from rockdash.channels import PAPER_CHANNELS, SECOND, describe
from rockdash.escaping import chart_text
from rockdash.language import N_, Labels, tr
from rockdash.plots import theme
from rockdash.plots.theme import Figure, Trace
from rockdash.tunnel.cycles import GAP_INTERVALS, SHORTEST_GAP

STAGE_STYLES = Labels(
    {
        "stable": (N_("Stable (kept)"), "rgba(20,160,140,0.20)"),
        "rising": (N_("Rising"), "rgba(237,169,31,0.36)"),
        "falling": (N_("Falling"), "rgba(122,81,149,0.34)"),
        "pause": (N_("Pause"), "rgba(200,69,43,0.32)"),
        "trial": (N_("Trial"), "rgba(138,147,155,0.36)"),
    }
)
_THRESHOLD = {"width": 1.5, "color": theme.ALERT, "dash": "dash"}
_FIRST_TRACE = 2  # panel 0 is the shading behind everything, panel 1 the strip of cycles
_NUMBERED_CYCLES = 36
_MARKED_ROWS = 250


def _dates(time: Any) -> Any:
    return np.asarray(time).astype(np.int64).astype("datetime64[us]")


def stage_traces(view: View, after: bool, channels: Sequence[str] = PAPER_CHANNELS) -> Figure:
    """The traces of a window: every row or, `after` preprocessing, only the kept ones."""
    traces, height = ["rate", *channels], 210 + 70 * len(channels)
    data = [*_legend(after), theme.blank(1), *_cycle_strip(view), *_lines(view, after, traces)]
    layout = theme.stack(
        [tr("Cycle and mapped class"), *(describe(name).title for name in traces)],
        [0.3, 1.7, *[1] * len(channels)],
        20 / height,
        first=1,
    )
    layout["yaxis"] = theme.HIDDEN | {"domain": [0, layout["yaxis3"]["domain"][1]]}
    layout["yaxis2"] |= theme.HIDDEN
    clock = {} if view.clock else {"tickformat": "%H:%M:%S", "hoverformat": "%H:%M:%S"}
    layout["xaxis"] = theme.shared_x(
        "" if view.clock else tr("Elapsed time, with the files laid end to end"),
        type="date",
        range=[str(date) for date in _dates([view.start, view.end])],
        automargin=False,
        **clock,
    )
    for name in layout:
        if name.startswith("yaxis"):
            layout[name]["automargin"] = False  # measuring labels costs a second pass on every redraw
    # A fixed range, or every move of the threshold line would rescale and redraw its panel.
    layout["yaxis3"]["range"] = [0, 1.05 * float(np.nanmax([*view.rows["rate"].nlargest(1), 20]))]
    layout |= {"shapes": _marks(view, after), "showlegend": True}
    margin = {"l": 48, "r": 10, "t": 26, "b": 44}
    return theme.figure(data, height, hovermode="x unified", hoversubplots="axis", margin=margin, **layout)


def _lines(view: View, after: bool, traces: list[str]) -> list[Trace]:
    rows = view.rows
    time, end = rows["time"].to_numpy(), rows["end"].to_numpy()
    # A break in the line wherever the log has a gap.
    gaps = 1 + np.flatnonzero(
        time[1:] - end[:-1] > np.maximum(SHORTEST_GAP / 2, (end - time)[:-1] * (GAP_INTERVALS - 1))
    )
    x = _dates(np.insert(time, gaps, end[gaps - 1]))
    marked = view.single_rows and len(rows) <= _MARKED_ROWS
    shown = rows[traces].where(rows["kept"], axis=0) if after else rows
    return [
        theme.line(x, np.insert(shown[name].to_numpy(np.float32), gaps, np.nan), describe(name), marked)
        | theme.on_panel(panel, shared_x=True)
        for panel, name in enumerate(traces, start=_FIRST_TRACE)
    ]


def _legend(after: bool) -> list[Trace]:
    keys = [
        {"name": label, "mode": "markers", "marker": {"symbol": "square", "size": 14, "color": colour}}
        for stage, (label, colour) in STAGE_STYLES.items()
        if stage == "stable" or not after
    ]
    keys.append({"name": tr("Threshold"), "mode": "lines", "line": _THRESHOLD})
    return [theme.blank(0) | key | {"showlegend": True} for key in keys]


def _path(start: Any, end: Any, step: str, **values: Any) -> str:
    """An SVG path with one `step` for each span, in which {a} and {b} are its start and end."""
    a, b = ([text.replace("T", "_") for text in np.datetime_as_string(_dates(time), "ms")] for time in (start, end))
    rows = (dict(zip(("a", "b", *values), row, strict=True)) for row in zip(a, b, *values.values(), strict=True))
    return "".join(step.format_map(row) for row in rows)


def _marks(view: View, after: bool) -> list[dict[str, Any]]:
    """The shading and the threshold. As shapes, they are redrawn without the traces when a slider moves."""
    nothing = _path([view.start], [view.start], "M{a},0")
    marks, (starts, ends), stages = [], view.spans[["start", "end"]].to_numpy().T, view.spans["stage"].array
    for stage, (_, colour) in STAGE_STYLES.items():
        if stage == "stable" or not after:
            path = _path(starts[stages == stage], ends[stages == stage], "M{a},0V1H{b}V0Z") or nothing
            marks.append({"path": path, "fillcolor": colour, "line": {"width": 0}, "layer": "below"})
    cycles = view.cycles.iloc[:: max(1, len(view.cycles) // 500)]
    if cycles["threshold"].nunique() == 1:
        cycles = pd.DataFrame({"start": [view.start], "end": [view.end], "threshold": cycles["threshold"].iloc[0]})
    path = _path(cycles["start"], cycles["end"], "M{a},{y:.2f}H{b}", y=cycles["threshold"].to_numpy()) or nothing
    marks.append({"path": path, "line": _THRESHOLD, "yref": f"y{_FIRST_TRACE + 1}"})
    return [{"type": "path", "xref": "x", "yref": "y"} | mark for mark in marks]


def _cycle_strip(view: View) -> list[Trace]:
    cycles, colours, panel = view.cycles, theme.class_colours(view.scheme), theme.on_panel(1, shared_x=True)
    names = cycles["class"].fillna("")
    numbered = len(cycles) <= _NUMBERED_CYCLES
    block = cycles.index if numbered else (names != names.shift()).cumsum()
    blocks = (
        cycles.assign(name=names)
        .groupby(block)
        .agg({"start": "first", "end": "last", "name": "first", "cycle": "first"})
    )
    data = [
        theme.bands(
            _dates(part["start"]),
            _dates(part["end"]),
            theme.faded(colours.get(name, theme.MUTED), 0.55),
            showlegend=False,
            **panel,
        )
        for name, part in blocks.groupby("name")
    ]
    start, end = blocks["start"].clip(lower=view.start), blocks["end"].clip(upper=view.end)
    share = (end - start) / max(view.end - view.start, SECOND)
    texts = [
        tr("Cycle {number} · {name}", number=number, name=name or tr("unmapped")) if numbered and width > 0.2
        else f"{number} · {name}".strip(" ·") if numbered and width > 0.06
        else name if width > 0.008 * len(name) + 0.004
        else ""
        for number, name, width in zip(blocks["cycle"], blocks["name"], share, strict=True)
    ]  # fmt: skip
    labels = pd.Series(texts, dtype="str").map(chart_text).tolist()
    text = {"type": "scatter", "mode": "text", "textfont": {"size": 11}, "hoverinfo": "skip", "showlegend": False}
    return [*data, text | {"x": _dates((start + end) / 2), "y": [0.5] * len(labels), "text": labels, **panel}]
