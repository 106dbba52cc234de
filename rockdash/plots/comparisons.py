"""Charts that set learners, stacks and influences beside each other."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rockdash.escaping import chart_text
from rockdash.models.learners import LEARNERS
from rockdash.plots import theme
from rockdash.plots.theme import Figure

_SERIES = (theme.ACCENT, "#d08a2c", "#7a5195", theme.MUTED)
_DIVERGING = [
    [0, theme.faded("#d08a2c", 0.6)],
    [0.5, theme.faded("#d08a2c", 0)],
    [0.5, theme.faded(theme.ACCENT, 0)],
    [1, theme.faded(theme.ACCENT, 0.6)],
]


def matrix(
    table: pd.DataFrame, across: str = "", down: str = "", style: str = ".2f", limits: tuple[float, float] = (-1, 1)
) -> Figure:
    """A table of numbers as coloured cells, written out where there is room. Colour is clear midway in `limits`."""
    values = table.to_numpy(float)
    cells = {"type": "heatmap", "z": values, "zmin": limits[0], "zmax": limits[1], "colorscale": _DIVERGING}
    cells |= {"showscale": False, "xgap": 2, "ygap": 2, "hovertemplate": f"%{{z:{style}}}<extra></extra>"}
    labels = [
        {"x": j, "y": i, "text": format(value, style), "showarrow": False, "font": {"size": 11}}
        for (i, j), value in np.ndenumerate(values)
        if max(values.shape) <= 14 and np.isfinite(value)
    ]
    return theme.figure(
        [cells],
        (100 if across else 170) + min(32 * len(table), 520),
        annotations=labels,
        xaxis=theme.class_axis(across, list(map(str, table.columns)), tickangle=0 if across else -35),
        yaxis=theme.class_axis(down, list(map(str, table.index)), autorange="reversed"),
    )


def bars(values: pd.Series, title: str, style: str = ".0%", colours: list[str] | None = None) -> Figure:
    """Named values as horizontal bars, in the order given."""
    trace = {"type": "bar", "orientation": "h", "x": values, "y": np.arange(len(values)), "width": 0.62}
    trace |= {"marker": {"color": colours or theme.ACCENT}, "hovertemplate": f"%{{x:{style}}}<extra></extra>"}
    return theme.figure(
        [trace],
        80 + 28 * len(values),
        xaxis=theme.axis(title, tickformat=style, zeroline=True, zerolinecolor=theme.MUTED, fixedrange=True),
        yaxis=theme.class_axis("", list(values.index), range=[len(values) - 0.5, -0.5]),
    )


def by_size(stacks: pd.DataFrame, column: str, title: str, style: str) -> Figure:
    """The mean over random picks against the number of base models, with a line for each meta-model."""
    means = stacks[stacks["selection"] == "random"].pivot_table(column, "size", "meta", sort=False)
    data = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "x": means.index,
            "y": values,
            "name": f"{LEARNERS[meta][0]} on top",
            "line": {"color": colour},
            "hovertemplate": f"%{{y:{style}}}",
        }
        for (meta, values), colour in zip(means.items(), _SERIES, strict=False)
    ]
    return theme.figure(
        data, 320, xaxis=theme.axis("Base models on each view", dtick=1), yaxis=theme.axis(title, tickformat=style)
    )


def reliability(bins: pd.DataFrame) -> Figure:
    """How often the likeliest class was right, against the probability that was stated for it."""
    ideal = {"type": "scatter", "mode": "lines", "x": [0, 1], "y": [0, 1], "name": "Honest", "hoverinfo": "skip"}
    found = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": bins["stated"],
        "y": bins["true"],
        "text": [f"{count:,} samples" for count in bins["samples"]],
        "name": "This model (larger dots hold more samples)",
        "line": {"color": theme.ACCENT, "width": 1},
        "marker": {"size": 5 + 17 * np.sqrt(bins["samples"] / bins["samples"].max()), "opacity": 0.9},
        "hovertemplate": "Stated %{x:.0%}, right %{y:.0%} of %{text}<extra></extra>",
        "cliponaxis": False,
    }
    share = {"range": [0, 1.02], "tickformat": ".0%", "fixedrange": True}
    return theme.figure(
        [ideal | {"line": {"color": theme.MUTED, "dash": "dash"}}, found],
        360,
        xaxis=theme.axis("Stated probability", **share),
        yaxis=theme.axis("Share that came true", **share),
    )


def grouped_bars(table: pd.DataFrame, title: str, names: Mapping[str, str]) -> Figure:
    """A bar for each column within each row."""
    data = [
        {
            "type": "bar",
            "orientation": "h",
            "x": values,
            "y": np.arange(len(table)),
            "name": chart_text(names[column]),
            "marker": {"color": colour},
            "hovertemplate": "%{x:.1%}",
        }
        for (column, values), colour in zip(table.items(), _SERIES, strict=False)
    ]
    return theme.figure(
        data,
        90 + 14 * table.size,
        xaxis=theme.axis(title, tickformat=".0%", fixedrange=True),
        yaxis=theme.class_axis("", list(table.index), range=[len(table) - 0.5, -0.5]),
    )
