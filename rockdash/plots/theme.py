"""The look that all charts share. Backgrounds are clear, so they suit light and dark pages."""

import base64
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rockdash.channels import Channel
from rockdash.classes import HYDROPOWER, Scheme
from rockdash.escaping import chart_text
from rockdash.language import N_, Labels, current, tr
from rockdash.project import Run
from rockdash.samples import Floats

Figure = dict[str, Any]
Trace = dict[str, Any]

ACCENT = "#14808f"
MUTED = "#8a939b"
ALERT = "#c8452b"
LEVELS = {"green": "#a9d8bf", "amber": "#eda91f", "red": ALERT, "unknown": "#c3c9ce"}
HIDDEN = {"visible": False, "range": [0, 1], "fixedrange": True}  # a y axis for bands
_LINE = "#3f84bd"
_GRID = "rgba(138,147,155,0.22)"
# Good rock to bad, after Okabe and Ito; neighbours differ in lightness as well as in hue.
_CLASS_COLOURS = ("#2a5fa8", "#56b4e9", "#0f9b77", "#eda91f", "#b8321a")
_MORE_COLOURS = ("#cc79a7", "#7a5195", "#8c6d46", "#5c6770", "#b5bd3a")
_SPREAD = {1: (2,), 2: (0, 3), 3: (0, 2, 3), 4: (1, 2, 3, 4)}

# Plotly's own words, and how it writes dates.
_TOOLS = (N_("Download plot as a PNG"), N_("Zoom"), N_("Pan"), N_("Zoom in"), N_("Zoom out"), N_("Reset axes"))
_TIPS = (N_("Double-click to zoom back out"), N_("Double-click on legend to isolate one trace"))
_DATES = {"month": N_("%b %Y"), "dayMonth": N_("%b %-d"), "dayMonthYear": N_("%b %-d, %Y")}


def config(name: str = "chart") -> dict[str, Any]:
    """Plotly's options, with the `name` of a saved image."""
    words = {"dictionary": {text: tr(text) for text in (*_TOOLS, *_TIPS)}, "format": dict(Labels(_DATES))}
    return {
        "displaylogo": False,
        "showSendToCloud": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"],
        "toImageButtonOptions": {"format": "png", "scale": 2, "filename": name},
        "svgTitle": tr("Save as SVG"),
    } | ({} if current() == "en" else {"locale": current(), "locales": {current(): words}})


def class_colours(scheme: Scheme) -> dict[str, str]:
    """One colour per class. Pass the project's whole scheme, so that a class never changes colour."""
    if set(scheme.names) <= set(HYDROPOWER):
        return {name: _CLASS_COLOURS[HYDROPOWER.index(name)] for name in scheme.names}
    palette = _CLASS_COLOURS + _MORE_COLOURS
    best_first = scheme.worsening
    picks = _SPREAD.get(len(best_first), range(len(best_first)))
    colours = {name: palette[pick % len(palette)] for name, pick in zip(best_first, picks, strict=True)}
    return {name: colours[name] for name in scheme.names}


def run_colours(run: Run) -> dict[str, str]:
    """The colours of the classes that occur in a run."""
    colours = class_colours(run.samples.scheme)
    return {name: colours[name] for name in run.scheme.names}


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on a colour."""
    return "#10181c" if np.dot(list(bytes.fromhex(colour[1:])), [0.3, 0.59, 0.11]) > 140 else "#ffffff"


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    base = {"gridcolor": _GRID, "linecolor": _GRID, "zeroline": False, "automargin": True, "separatethousands": True}
    return (
        base
        | {"title": {"text": chart_text(title), "standoff": 8, "font": {"size": 13}}, "exponentformat": "none"}
        | options
    )


def class_axis(title: str, names: Sequence[str], **options: Any) -> dict[str, Any]:
    """An axis of names at 0, 1, 2 and so on, so that no name is ever taken for a number or a date."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [chart_text(name) for name in names]}
    return axis(title, showgrid=False, fixedrange=True, **ticks | options)


def figure(data: list[Trace], height: int, **layout: Any) -> Figure:
    base = {
        "height": height,
        "margin": {"l": 10, "r": 14, "t": 30, "b": 10},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"size": 13},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hoverlabel": {"namelength": -1},
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": MUTED, "activecolor": ACCENT},
    }
    return {"data": data, "layout": base | layout}


def on_panel(number: int, shared_x: bool = False) -> dict[str, str]:
    """The axes of a panel, counted from 0."""
    suffix = str(number + 1) if number else ""
    return {"xaxis": "x" if shared_x else f"x{suffix}", "yaxis": f"y{suffix}"}


def panel_label(text: str, number: int, inside: bool = False) -> dict[str, Any]:
    axes = on_panel(number, shared_x=inside)
    return {
        "text": f"<b>{chart_text(text)}</b>",
        "xref": f"{axes['xaxis']} domain",
        "yref": f"{axes['yaxis']} domain",
        "x": 0,
        "y": 1,
        "xanchor": "left",
        "yanchor": "bottom",
        "yshift": -3 if inside else 0,
        "showarrow": False,
        "font": {"size": 12},
    }


def panels(data: list[Trace], titles: Sequence[str], x_axis: dict[str, Any], **layout: Any) -> Figure:
    """Small charts side by side, three to a row, each with its own axes."""
    columns = min(len(titles), 3)
    rows = -(-len(titles) // columns)
    for number in range(len(titles)):
        suffix = number + 1 if number else ""
        layout |= {f"xaxis{suffix}": dict(x_axis), f"yaxis{suffix}": axis(fixedrange=True)}
    return figure(
        data,
        60 + 230 * rows,
        grid={"rows": rows, "columns": columns, "pattern": "independent", "xgap": 0.2, "ygap": 0.36},
        annotations=[panel_label(title, number) for number, title in enumerate(titles)],
        margin={"l": 10, "r": 14, "t": 56, "b": 10},
        legend={"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top"},
        **layout,
    )


def stack(titles: Sequence[str], heights: Sequence[float], gap: float, first: int = 0) -> dict[str, Any]:
    """Layout for panels above each other on one x axis, numbered from `first`."""
    layout: dict[str, Any] = {"annotations": []}
    unit, top = (1 - gap * len(heights)) / sum(heights), 1.0
    for number, (title, height) in enumerate(zip(titles, heights, strict=True), start=first):
        top -= gap
        domain = [max(top - unit * height, 0), top]
        layout[f"yaxis{number + 1 if number else ''}"] = axis(
            domain=domain, fixedrange=True, anchor="x", nticks=4, rangemode="tozero", tickfont={"size": 11}
        )
        layout["annotations"].append(panel_label(title, number, inside=True))
        top = domain[0]
    return layout


def shared_x(title: str, **options: Any) -> dict[str, Any]:
    """The one x axis under the panels of a `stack`, with a line through them all at the pointer."""
    spike = {"showspikes": True, "spikemode": "across", "spikethickness": 1, "spikecolor": MUTED, "spikedash": "dot"}
    return axis(title, anchor="free", position=0, showgrid=False, ticks="outside", **spike | options)


def blank(panel: int) -> Trace:
    """Nothing to see, but it keeps a panel of a `stack` in place while that has no data."""
    return {"type": "scatter", "x": [None], "y": [None], "showlegend": False} | on_panel(panel, shared_x=True)


def line(x: Any, y: Any, channel: Channel, marked: bool = False) -> Trace:
    """One channel's values, with a dot on each if `marked`."""
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "mode": "lines+markers" if marked else "lines",
        "line": {"width": 1.1, "color": _LINE},
        "marker": {"size": 4},
        "name": chart_text(channel.label),
        "hovertemplate": f"{chart_text(channel.label)} %{{y:,.4~r}} {chart_text(channel.unit)}<extra></extra>",
        "showlegend": False,
    }


def bands(starts: Any, ends: Any, colour: str, **options: Any) -> Trace:
    """Many rectangles as one filled trace, which draws far faster than a shape for each."""
    return {
        "type": "scatter",
        "x": np.column_stack([starts, starts, ends, ends]).ravel(),
        "y": np.tile(np.array([0, 1, 1, 0], dtype=np.float32), len(starts)),
        "mode": "none",
        "fill": "toself",
        "fillcolor": colour,
        "hoverinfo": "skip",
    } | options


def box(values: Floats, position: int, name: str, colour: str, **options: Any) -> Trace:
    """A box plot with whiskers to the furthest values within 1.5 interquartile ranges."""
    return {
        "type": "box",
        "y": np.asarray(values, dtype=np.float32),
        "x0": position,
        "name": chart_text(name),
        "marker": {"color": colour, "size": 3, "opacity": 0.5},
        "line": {"width": 1.5},
        "fillcolor": faded(colour, 0.35),
        "width": 0.6,
        "hoverinfo": "y",
        "yhoverformat": ",.4~r",
        "showlegend": False,
    } | options


def _encode(value: object) -> object:
    array = np.asarray(value.to_numpy() if isinstance(value, pd.Series | pd.Index) else value)
    if array.dtype.kind == "M":
        # As text: Plotly would move times given as numbers into the browser's time zone.
        return np.datetime_as_string(array, unit="ms").tolist()
    if array.ndim == 0 or array.dtype.kind not in "fiu":
        return array.tolist()
    packed = np.ascontiguousarray(array, dtype="<f4" if array.dtype == np.float32 else "<f8")
    shape = ",".join(map(str, array.shape))
    return {"dtype": packed.dtype.str[1:], "bdata": base64.b64encode(packed.data).decode(), "shape": shape}


def to_json(chart: Figure) -> str:
    """The figure for plotly.js, with arrays of numbers in binary."""
    return json.dumps(chart, default=_encode, allow_nan=False, separators=(",", ":"))
