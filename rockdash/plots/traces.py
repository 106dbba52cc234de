"""The Stages chart: stacked traces, shaded by stage."""

from typing import Any

import numpy as np
import pandas as pd

from rockdash.channels import SECOND, describe
from rockdash.escaping import chart_text
from rockdash.plots import theme
from rockdash.plots.theme import Figure, Trace
from rockdash.project.review import View
from rockdash.tunnel.cycles import GAP_INTERVALS, SHORTEST_GAP
from rockdash.tunnel.traces import TRACES

STAGE_STYLES = {
    "stable": ("Stable (kept)", "rgba(20,160,140,0.20)"),
    "rising": ("Rising", "rgba(237,169,31,0.36)"),
    "falling": ("Falling", "rgba(122,81,149,0.34)"),
    "pause": ("Pause", "rgba(200,69,43,0.32)"),
    "trial": ("Trial", "rgba(138,147,155,0.36)"),
}
_FIRST_TRACE = 2  # panel 0 is the shading behind everything, panel 1 the strip of cycles
_NUMBERED_CYCLES = 36
_MARKED_ROWS = 250


def _dates(time: Any) -> Any:
    return np.asarray(time).astype(np.int64).astype("datetime64[us]")


def stage_traces(view: View, after: bool, height: int = 560) -> Figure:
    """The traces of a window: every row or, `after` preprocessing, only the kept ones."""
    data = [
        theme.bands(_dates(spans["start"]), _dates(spans["end"]), colour, name=label)
        for stage, (label, colour) in STAGE_STYLES.items()
        if len(spans := view.spans[view.spans["stage"] == stage]) and (stage == "stable" or not after)
    ]
    data += [theme.blank(0), theme.blank(1), *_cycle_strip(view), *_lines(view, after), _threshold(view)]
    layout = theme.stack(
        ["Cycle and mapped class", *(describe(name).title for name in TRACES)], [0.3, 1.7, *[1] * 5], 0.036, first=1
    )
    layout["yaxis"] = theme.HIDDEN | {"domain": [0, layout["yaxis3"]["domain"][1]]}
    layout["yaxis2"] |= theme.HIDDEN
    clock = {} if view.clock else {"tickformat": "%H:%M:%S", "hoverformat": "%H:%M:%S"}
    layout["xaxis"] = theme.shared_x(
        "" if view.clock else "Elapsed time, with the files laid end to end",
        type="date",
        range=[str(date) for date in _dates([view.start, view.end])],
        automargin=False,
        **clock,
    )
    for name in layout:
        if name.startswith("yaxis"):
            layout[name]["automargin"] = False  # measuring labels costs a second pass on every redraw
    margin = {"l": 48, "r": 10, "t": 26, "b": 44}
    return theme.figure(data, height, hovermode="x unified", hoversubplots="axis", margin=margin, **layout)


def _lines(view: View, after: bool) -> list[Trace]:
    rows = view.rows
    time, end = rows["time"].to_numpy(), rows["end"].to_numpy()
    # A break in the line wherever the log has a gap.
    gaps = 1 + np.flatnonzero(
        time[1:] - end[:-1] > np.maximum(SHORTEST_GAP / 2, (end - time)[:-1] * (GAP_INTERVALS - 1))
    )
    x = _dates(np.insert(time, gaps, end[gaps - 1]))
    marked = view.single_rows and len(rows) <= _MARKED_ROWS
    shown = rows[list(TRACES)].where(rows["kept"], axis=0) if after else rows
    return [
        theme.line(x, np.insert(shown[name].to_numpy(np.float32), gaps, np.nan), describe(name), marked)
        | theme.on_panel(panel, shared_x=True)
        for panel, name in enumerate(TRACES, start=_FIRST_TRACE)
    ]


def _threshold(view: View) -> Trace:
    limits = view.cycles["threshold"].to_numpy(np.float32)
    if len(limits) and (limits == limits[0]).all():
        x, y = [view.start, view.end], limits[[0, 0]]
    else:
        cycles = view.cycles.iloc[:: max(1, len(limits) // 500)]
        x = cycles[["start", "end", "end"]].to_numpy().ravel()
        y = np.outer(cycles["threshold"], [1, 1, np.nan]).ravel()
    return {
        "type": "scatter",
        "x": _dates(x),
        "y": y,
        "mode": "lines",
        "line": {"width": 1.5, "color": theme.ALERT, "dash": "dash"},
        "name": "Threshold",
        "hoverinfo": "skip",
        **theme.on_panel(_FIRST_TRACE, shared_x=True),
    }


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
        f"Cycle {number} · {name or 'unmapped'}" if numbered and width > 0.2
        else f"{number} · {name}".strip(" ·") if numbered and width > 0.06
        else name if width > 0.008 * len(name) + 0.004
        else ""
        for number, name, width in zip(blocks["cycle"], blocks["name"], share, strict=True)
    ]  # fmt: skip
    labels = pd.Series(texts, dtype="str").map(chart_text).tolist()
    text = {"type": "scatter", "mode": "text", "textfont": {"size": 11}, "hoverinfo": "skip", "showlegend": False}
    return [*data, text | {"x": _dates((start + end) / 2), "y": [0.5] * len(labels), "text": labels, **panel}]
