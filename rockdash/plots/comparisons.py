"""Charts that set learners, stacks and influences beside each other."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rockdash.escaping import chart_text
from rockdash.language import tr, trn
from rockdash.models.learners import LEARNERS
from rockdash.plots import theme
from rockdash.plots.theme import Figure
from rockdash.samples import Floats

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
            "name": tr("{meta} on top", meta=LEARNERS[meta][0]),
            "line": {"color": colour},
            "hovertemplate": f"%{{y:{style}}}",
        }
        for (meta, values), colour in zip(means.items(), _SERIES, strict=False)
    ]
    return theme.figure(
        data, 320, xaxis=theme.axis(tr("Base models on each view"), dtick=1), yaxis=theme.axis(title, tickformat=style)
    )


def reliability(bins: pd.DataFrame) -> Figure:
    """How often the likeliest class was right, against the probability that was stated for it."""
    ideal = {"type": "scatter", "mode": "lines", "x": [0, 1], "y": [0, 1], "name": tr("Honest"), "hoverinfo": "skip"}
    found = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": bins["stated"],
        "y": bins["true"],
        "text": [trn("{count:,} sample", "{count:,} samples", count) for count in bins["samples"]],
        "name": tr("This model (larger dots hold more samples)"),
        "line": {"color": theme.ACCENT, "width": 1},
        "marker": {"size": 5 + 17 * np.sqrt(bins["samples"] / bins["samples"].max()), "opacity": 0.9},
        "hovertemplate": tr(
            "Stated {stated}, right {true} of {samples}", stated="%{x:.0%}", true="%{y:.0%}", samples="%{text}"
        )
        + "<extra></extra>",
        "cliponaxis": False,
    }
    share = {"range": [0, 1.02], "tickformat": ".0%", "fixedrange": True}
    return theme.figure(
        [ideal | {"line": {"color": theme.MUTED, "dash": "dash"}}, found],
        360,
        xaxis=theme.axis(tr("Stated probability"), **share),
        yaxis=theme.axis(tr("Share that came true"), **share),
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


def sorted_draws(draws: Mapping[str, Floats], title: str, style: str) -> Figure:
    """Bootstrap draws in rising order. The 95% interval is what lies between the two marks."""
    data = [
        {"type": "scatter", "mode": "lines", "x": (np.arange(len(values)) + 0.5) / len(values), "y": np.sort(values)}
        | {"name": chart_text(name), "hovertemplate": f"%{{y:{style}}}"}
        for name, values in draws.items()
    ]
    marks = [
        {
            "type": "line",
            "x0": x,
            "x1": x,
            "yref": "paper",
            "y0": 0,
            "y1": 1,
            "line": {"color": theme.MUTED, "dash": "dot", "width": 1},
        }
        for x in (0.025, 0.975)
    ]
    x_axis = theme.axis(tr("Share of the draws"), tickformat=".0%")
    return theme.figure(
        data, 340, xaxis=x_axis, yaxis=theme.axis(title, tickformat=style), shapes=marks, showlegend=True
    )


def stack_diagram(bases: Sequence[tuple[str, str, float]], top: str) -> Figure:
    """Views, the base models on each with their accuracy, and the meta-model over them."""
    views = pd.Series(range(len(bases))).groupby([view for view, _, _ in bases], sort=False).mean()
    middle = (len(bases) - 1) / 2
    y = np.array([[views[view], row, middle, np.nan] for row, (view, _, _) in enumerate(bases)]).ravel()
    links = {
        "type": "scatter",
        "mode": "lines",
        "x": np.tile([0, 1, 2, np.nan], len(bases)),
        "y": y,
        "hoverinfo": "skip",
    }
    boxes = [(0, row, view, theme.MUTED) for view, row in views.items()]
    boxes += [(1, row, f"{name} {score:.0%}", theme.ACCENT) for row, (_, name, score) in enumerate(bases)]
    labels = [
        {"x": x, "y": row, "text": chart_text(text), "showarrow": False, "bgcolor": colour, "borderpad": 4}
        | {"font": {"color": theme.ink_on(colour)}}
        for x, row, text, colour in [*boxes, (2, middle, top, "#d08a2c")]
    ]
    axes = {"xaxis": theme.HIDDEN | {"range": [-0.3, 2.4]}, "yaxis": theme.HIDDEN | {"range": [len(bases) - 0.4, -0.6]}}
    return theme.figure(
        [links | {"line": {"color": theme.MUTED, "width": 1}}], 60 + 32 * len(bases), annotations=labels, **axes
    )
