"""Time against chainage: by file, by class, and for a file that is held."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rockdash.analysis.course import REMARKS
from rockdash.analysis.ground import Ground
from rockdash.channels import describe
from rockdash.escaping import chart_text
from rockdash.language import tr
from rockdash.plots import theme
from rockdash.plots.profile import whole_span
from rockdash.plots.strips import place_axis
from rockdash.plots.theme import Figure, Trace
from rockdash.project import Held, Import
from rockdash.tunnel.stationing import Stationing

_POINTS = 3000
_MARKS = {"gap": ("#eda91f", "square"), "overlap": ("#9a62c0", "diamond"), "repair": ("#0f9b77", "cross")}
_NEIGHBOURS = 12


def drive_course(
    cycles: pd.DataFrame, remarks: pd.DataFrame, held: Sequence[Held], stationing: Stationing, height: int = 460
) -> Figure:
    dated, file = cycles.empty or cycles["when"].dtype.kind == "M", cycles["file"].fillna("")
    edges = (file != file.shift()) | (file != file.shift(-1))
    shown = cycles[edges | (np.arange(len(cycles)) % (1 + len(cycles) // _POINTS) == 0)]
    data: list[Trace] = []
    for shade, colour in enumerate((theme.ACCENT, "#7fbcc6")):
        own = shown["file"].factorize()[0] % 2 == shade
        data.append(
            {"type": "scatter", "mode": "lines+markers", "x": shown["when"], "y": shown["place"].where(own)}
            | {"name": tr("Files, in two shades"), "showlegend": not shade, "legendgroup": "files"}
            | {"line": {"color": colour, "width": 2}, "marker": {"size": 3}, "hoverinfo": "x+text"}
            | {"text": [chart_text(name) for name in shown["file"]]}
        )
    for kind, rows in remarks.groupby("kind"):
        marker = dict(zip(("color", "symbol"), _MARKS[kind], strict=True), size=10)
        texts = ["<br>".join(map(chart_text, textwrap.wrap(text, 70))) for text in rows["text"]]
        points = {"type": "scatter", "mode": "markers", "x": rows["when"], "y": rows["place"], "name": REMARKS[kind]}
        data.append(points | {"marker": marker, "text": texts, "hoverinfo": "text"})
    for number, waiting in enumerate(file for file in held if file.course):
        time, chainage = np.array(waiting.course, dtype=float).T
        if dated and waiting.entry and waiting.entry.clock:
            when = pd.to_datetime(time, unit="us")
        else:  # after the last cycle
            last = cycles["when"].max() if len(cycles) else pd.Timestamp.now().floor("D")
            when = last + np.arange(1, len(time) + 1) * (pd.Timedelta(minutes=1) if dated else 1)
        places = stationing.along(np.column_stack([chainage, chainage]))[:, 0]
        data.append(
            {"type": "scatter", "mode": "lines+markers", "x": when, "y": places, "name": tr("Held")}
            | {"line": {"color": theme.ALERT, "dash": "dot"}, "marker": {"size": 5}, "legendgroup": "held"}
            | {"showlegend": not number, "text": chart_text(waiting.name), "hoverinfo": "x+text"}
        )
    places = pd.Series(np.concatenate([trace["y"] for trace in data])).dropna()
    margin = max((places.max() - places.min()) / 20, 1)
    y_axis = theme.axis(**place_axis(stationing, (places.min() - margin, places.max() + margin)))
    return theme.figure(data, height, xaxis=theme.axis("" if dated else tr("Cycle")), yaxis=y_axis, showlegend=True)


def levels(entries: Sequence[Import], new: Import, channel: str) -> Figure:
    """A channel's median in the files nearest in time, and in a new one."""
    known = [entry for entry in entries if channel in (entry.levels or {})][::-1]
    near = sorted(known, key=lambda entry: abs((entry.start or 0) - (new.start or 0)))[:_NEIGHBOURS]
    files = sorted([*near[::-1], new], key=lambda entry: entry.start or 0)
    values = [(entry.levels or {})[channel] for entry in files]
    bars: Trace = {"type": "bar", "y": values, "text": [f"{value:,.5g}" for value in values], "hoverinfo": "skip"}
    bars |= {"marker": {"color": [theme.ALERT if entry is new else theme.ACCENT for entry in files]}, "width": 0.5}
    x_axis = theme.class_axis("", [entry.name for entry in files])
    return theme.figure([bars], 260, xaxis=x_axis, yaxis=theme.axis(describe(channel).title, fixedrange=True))


def progress(ground: Ground, days: pd.DataFrame, height: int = 420) -> Figure:
    """The time-chainage diagram in the colours of the mapped classes, over the metres of each day."""
    cycles = ground.cycles.dropna(subset=["time", "place"])
    cycles, data = cycles.iloc[:: 1 + len(cycles) // _POINTS], []
    for name, colour in (theme.class_colours(ground.scheme) | {"": theme.MUTED}).items():
        if len(own := cycles[cycles["class"].fillna("") == name]):
            points = {"type": "scatter", "mode": "markers", "x": own["time"], "y": own["place"], "hoverinfo": "x+name"}
            data.append(points | {"name": chart_text(name or tr("Unmapped")), "marker": {"color": colour, "size": 5}})
    bars = {"type": "bar", "x": days["day"] + pd.Timedelta(hours=12), "y": days["metres"], "yaxis": "y2"}
    data.append(
        bars | {"marker": {"color": theme.ACCENT}, "hovertemplate": "%{y:.1f} m<extra></extra>", "showlegend": False}
    )
    places = place_axis(ground.stationing, whole_span(ground)) if ground.by_chainage else {"title": tr("Cycle")}
    return theme.figure(
        data,
        height,
        xaxis=theme.axis(anchor="y2", type="date"),
        yaxis=theme.axis(**places, domain=[0.32, 1]),
        yaxis2=theme.axis(tr("m a day"), domain=[0, 0.25], nticks=4),
        showlegend=True,
    )
