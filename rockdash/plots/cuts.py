"""Many cycles' cuts at a glance: the contact sheet, the overlay, and the curve against the threshold."""

from typing import Any

import numpy as np
import pandas as pd

from rockdash.analysis.review import Review
from rockdash.escaping import chart_text
from rockdash.language import tr
from rockdash.plots import theme
from rockdash.plots.theme import Figure, Trace
from rockdash.tunnel.traces import outline

COLUMNS, ROWS = 4, 6
_WIDE, _TALL = 0.96, 0.72  # of a cell
_POINTS = 70
_KEPT, _CUT = "rgba(20,160,140,0.22)", "rgba(237,169,31,0.25)"


def _joined(parts: list[Any]) -> Any:
    return np.concatenate([np.append(part, np.nan) for part in parts] or [np.zeros(0)]).astype(np.float32)


def _boxes(corners: list[tuple[Any, Any, int]], colour: str, name: str) -> Trace:
    """Rectangles of a cell's height, each from its left, its right and its bottom."""
    x = _joined([[left, left, right, right] for left, right, _ in corners])
    y = _joined([[low, low + _TALL, low + _TALL, low] for _, _, low in corners])
    return theme.bands([], [], colour, name=name) | {"x": x, "y": y}


def contact_sheet(review: Review, shown: pd.DataFrame) -> Figure:
    """Each cycle fills its cell, on scales of its own. The first is at the top left."""
    lines: dict[str, tuple[list[Any], list[Any]]] = {name: ([], []) for name in ("torque", "rate", "threshold")}
    kept, cut, places = [], [], []
    for number, ((boring, found), threshold) in enumerate(
        zip(review.cuts(shown.index), shown["threshold"], strict=True)
    ):
        left, low = number % COLUMNS, ROWS - 1 - number // COLUMNS
        across = left + _WIDE * boring.clock / boring.clock[-1]
        values = {name: boring.rows[name] for name in ("torque", "rate")}
        points = outline(across[:-1], across[:-1], values, _WIDE / _POINTS)
        tops = {name: 1.05 * max(np.nan_to_num(np.fmax.reduce(values[name]), nan=1), 1e-6) for name in values}
        tops["rate"] = max(tops["rate"], 1.1 * threshold)
        for name in values:
            lines[name][0].append(points["time"])
            lines[name][1].append(low + _TALL * points[name].to_numpy() / tops[name])
        lines["threshold"][0].append([left, left + _WIDE])
        lines["threshold"][1].append([low + _TALL * threshold / tops["rate"]] * 2)
        edges = across[np.r_[0, np.column_stack([found.starts, found.stops]).ravel(), -1]]
        cut += [(a, b, low) for a, b in zip(edges[::2], edges[1::2], strict=True)]
        kept += [(a, b, low) for a, b in zip(edges[1:-1:2], edges[2::2], strict=True)]
        places.append((left, low + _TALL + 0.11))
    styles = {
        "torque": (tr("Torque"), {"width": 1, "color": theme.faded(theme.MUTED, 0.6)}),
        "rate": (tr("Penetration rate"), {"width": 1, "color": "#3f84bd"}),
        "threshold": (tr("Threshold"), {"width": 1, "color": theme.ALERT, "dash": "dot"}),
    }
    data = [_boxes(kept, _KEPT, tr("Kept")), _boxes(cut, _CUT, tr("Cut"))]
    data += [
        {"type": "scatter", "mode": "lines", "x": _joined(lines[key][0]), "y": _joined(lines[key][1])}
        | {"name": name, "line": line, "hoverinfo": "skip"}
        for key, (name, line) in styles.items()
    ]
    texts = [
        f"<b>{row['cycle']}</b> "
        + chart_text(" · ".join(filter(None, [row["class"], f"{row['seconds'] / 60:.0f} min", row["why"]]))[:34])
        for row in shown.fillna({"class": ""}).to_dict("records")
    ]
    x, y = np.reshape(places, (-1, 2)).T
    labels = {"type": "scatter", "mode": "text", "x": x, "y": y, "text": texts, "textposition": "middle right"}
    data.append(labels | {"textfont": {"size": 11}, "hoverinfo": "skip", "showlegend": False})
    axes = {"xaxis": theme.HIDDEN | {"range": [0, COLUMNS]}, "yaxis": theme.HIDDEN | {"range": [0, ROWS]}}
    return theme.figure(data, 570, showlegend=True, margin={"l": 2, "r": 2, "t": 26, "b": 2}, **axes)


def cell_at(point: dict[str, Any]) -> int:
    return (ROWS - 1 - int(point["y"])) * COLUMNS + int(point["x"])


def overlay(bands: pd.DataFrame, edges: pd.Series, at_end: bool) -> Figure:
    """The rate of all cycles as bands, over how many stable stages start or end at each moment."""
    x, data = bands.index.to_numpy(), list[Trace]()
    for low, high, name in ((0.1, 0.9, tr("80% of the cycles")), (0.25, 0.75, tr("Half of them"))):
        outer = {"x": np.append(x, x[::-1]), "y": np.append(bands[low], bands[high][::-1])}
        data.append(theme.bands([], [], theme.faded("#3f84bd", 0.22), name=name) | outer)
    data.append(
        {
            "type": "scatter",
            "mode": "lines",
            "x": x,
            "y": bands[0.5],
            "name": tr("Median"),
            "line": {"color": "#3f84bd"},
        }
    )
    counts, bins = np.histogram(edges.clip(x[0], x[-1]), 40, (x[0], x[-1]))
    bars = {"type": "bar", "x": (bins[1:] + bins[:-1]) / 2, "y": counts, "yaxis": "y2", "showlegend": False}
    data.append(bars | {"marker": {"color": theme.ACCENT}})
    return theme.figure(
        data,
        440,
        xaxis=theme.axis(
            tr("Seconds to the cycle's end") if at_end else tr("Seconds from the cycle's start"), anchor="y2"
        ),
        yaxis=theme.axis(tr("Penetration rate (mm/min)"), domain=[0.33, 1], rangemode="tozero"),
        yaxis2=theme.axis(tr("Stages end") if at_end else tr("Stages start"), domain=[0, 0.27]),
        showlegend=not at_end,
    )


def sweep(table: pd.DataFrame, title: str, chosen: float) -> Figure:
    curves = {
        "kept": (tr("Boring time kept"), theme.ACCENT),
        "scatter": (tr("Scatter of the rate in the stages"), "#d08a2c"),
    }
    data = [
        {"type": "scatter", "x": table.index, "y": table[column], "name": name, "line": {"color": colour}}
        | {"hovertemplate": "%{y:.1%}"}
        for column, (name, colour) in curves.items()
    ]
    mark = {
        "type": "line",
        "x0": chosen,
        "x1": chosen,
        "y0": 0,
        "y1": 1,
        "line": {"color": theme.ALERT, "dash": "dash"},
    }
    y_axis = theme.axis(tickformat=".0%", range=[0, 1.02], fixedrange=True)
    return theme.figure(data, 280, xaxis=theme.axis(title), yaxis=y_axis, shapes=[mark], hovermode="x")
