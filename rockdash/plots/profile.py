"""Classes along the tunnel."""

import numpy as np
import pandas as pd

from rockdash.classes import Scheme
from rockdash.escaping import chart_text
from rockdash.plots import theme
from rockdash.plots.theme import Figure, Trace
from rockdash.tunnel.sections import sections


def class_strip(intervals: pd.DataFrame, scheme: Scheme, panel: int, legend: bool) -> list[Trace]:
    """Intervals (`from`, `to`, `class`) as coloured bands, with the class written on the wide ones."""
    axes, data = theme.on_panel(panel, shared_x=True), []
    for name, colour in theme.class_colours(scheme).items():
        if len(part := intervals[intervals["class"] == name]):
            options = {"name": chart_text(name), "legendgroup": name, "showlegend": legend}
            data.append(theme.bands(part["from"], part["to"], colour, **options, **axes))
    if intervals.empty:
        return data
    extent = np.ptp(intervals[["from", "to"]].to_numpy())
    wide = intervals[
        (intervals["to"] - intervals["from"]).abs() > extent * (0.012 + 0.006 * intervals["class"].str.len())
    ]
    labels = {
        "type": "scatter",
        "mode": "text",
        "x": (wide["from"] + wide["to"]) / 2,
        "y": [0.5] * len(wide),
        "text": [chart_text(name) for name in wide["class"]],
        "textfont": {"color": "white", "size": 12, "shadow": "0 0 3px black"},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return [*data, labels | axes]


def class_profile(strips: dict[str, pd.DataFrame], scheme: Scheme, title: str, backwards: bool = False) -> Figure:
    """One strip of intervals under another, in the direction of driving."""
    data = [
        trace
        for panel, intervals in enumerate(strips.values())
        for trace in class_strip(intervals, scheme, panel, True)
    ]
    listed: set[str] = set()
    for trace in data:
        if "legendgroup" in trace:
            trace["showlegend"] = trace["legendgroup"] not in listed
            listed.add(trace["legendgroup"])
    layout = theme.stack(list(strips), [1] * len(strips), 0.4 / len(strips))
    for name in layout.keys() - {"annotations"}:
        layout[name] |= {"visible": False, "range": [0, 1]}
    x_axis = theme.axis(title, anchor="free", position=0, showgrid=False, ticks="outside", tickformat=",")
    x_axis["autorange"] = "reversed" if backwards else True
    return theme.figure(data, 90 + 62 * len(strips), xaxis=x_axis, **layout)


def classified_profile(table: pd.DataFrame, scheme: Scheme) -> Figure:
    """Mapped and predicted class of each cycle, by chainage or else by cycle number."""
    by_chainage = table["chainage"].notna().any()
    place = table["chainage"] if by_chainage else table["cycle"].astype(float)
    strips = {"Mapped": sections(place, table["class"]), "Predicted": sections(place, table["predicted"])}
    known = place.dropna()
    return class_profile(strips, scheme, "Chainage (m)" if by_chainage else "Cycle", known.iloc[-1] < known.iloc[0])
