"""Charts that explain a prototype model."""

import numpy as np
import pandas as pd

from rockdash.channels import describe
from rockdash.escaping import chart_text
from rockdash.language import tr
from rockdash.plots import theme
from rockdash.plots.theme import Figure, Trace
from rockdash.samples import Floats

Colours = dict[str, str]
_MOST_POINTS = 3000


def spearman_bars(weights: pd.DataFrame) -> Figure:
    """ρ of each feature with its interval, from a table of `feature`, `rho`, `low` and `high`."""
    rho = weights["rho"].to_numpy()
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": rho,
        "y": np.arange(len(rho)),
        "width": 0.6,
        "marker": {"color": [theme.ACCENT if value < 0 else "#d08a2c" for value in rho]},
        "error_x": {"array": weights["high"] - rho, "arrayminus": rho - weights["low"], "color": theme.MUTED},
        "hovertemplate": "ρ = %{x:.2f}<extra></extra>",
    }
    return theme.figure(
        [bars],
        90 + 36 * len(rho),
        xaxis=theme.axis(tr("Spearman's ρ with the class"), range=[-1, 1], zeroline=True, zerolinecolor=theme.MUTED),
        yaxis=theme.class_axis("", [describe(name).label for name in weights["feature"]], autorange="reversed"),
    )


def distributions(features: pd.DataFrame, classes: pd.Series, colours: Colours) -> Figure:
    """A box plot of each feature by mapped class."""
    data = [
        theme.box(values[classes == name].to_numpy(), position, name, colour, **theme.on_panel(panel))
        for panel, (_, values) in enumerate(features.items())
        for position, (name, colour) in enumerate(colours.items())
    ]
    return theme.panels(
        data, [describe(name).title for name in features], theme.class_axis(tr("Mapped class"), list(colours))
    )


def _class_line(name: str, colour: str, x: Floats, y: Floats) -> Trace:
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "mode": "lines+markers",
        "name": chart_text(name),
        "legendgroup": name,
        "line": {"color": colour, "width": 2.5},
        "marker": {"size": 8},
        "hovertemplate": "%{y:,.3~r}",
    }


def prototype_profiles(prototypes: pd.DataFrame, scaled: pd.DataFrame, classes: pd.Series, colours: Colours) -> Figure:
    """Scaled prototypes across the features, over the middle half of each class's scaled samples."""
    x = np.arange(prototypes.shape[1], dtype=float)
    data = []
    for name, prototype in prototypes.iterrows():
        low, high = scaled[classes == name].quantile([0.25, 0.75]).to_numpy()
        band = {"x": np.append(x, x[::-1]), "y": np.append(low, high[::-1]), "fill": "toself", "mode": "none"}
        style = {"fillcolor": theme.faded(colours[name], 0.13), "hoverinfo": "skip", "showlegend": False}
        data += [{"type": "scatter", "legendgroup": name, **band, **style}]
        data += [_class_line(name, colours[name], x, prototype.to_numpy())]
    return theme.figure(
        data,
        380,
        xaxis=theme.class_axis("", [describe(name).label for name in prototypes]),
        yaxis=theme.axis(tr("Scaled value (0 lowest, 1 highest)"), range=[0, 1], fixedrange=True),
    )


def prototype_map(prototypes: pd.DataFrame, features: pd.DataFrame, classes: pd.Series, colours: Colours) -> Figure:
    """The prototypes among the samples, in the two columns of `features`."""
    shown = features.iloc[:: -(-len(features) // _MOST_POINTS)]
    across, up = (describe(name) for name in features.columns)
    hover = f"%{{x:,.4~r}} {chart_text(across.unit)}, %{{y:,.4~r}} {chart_text(up.unit)}"
    data: list[Trace] = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": points.iloc[:, 0],
            "y": points.iloc[:, 1],
            "name": tr("Mapped {name}", name=chart_text(name)),
            "marker": {"color": colour, "size": 5, "opacity": 0.5},
            "hovertemplate": hover,
        }
        for name, colour in colours.items()
        if len(points := shown[classes.loc[shown.index] == name])
    ]
    data.append(
        {
            "type": "scatter",
            "mode": "markers+text",
            "x": prototypes[features.columns[0]],
            "y": prototypes[features.columns[1]],
            "text": [f"<b>{chart_text(name)}</b>" for name in prototypes.index],
            "textfont": {"color": "white", "size": 12, "shadow": "0 0 3px black"},
            "name": tr("Prototype"),
            "showlegend": False,
            "marker": {
                "color": [colours[n] for n in prototypes.index],
                "size": 30,
                "line": {"color": "white", "width": 2},
            },
            "hovertemplate": hover,
        }
    )
    return theme.figure(data, 380, xaxis=theme.axis(across.title), yaxis=theme.axis(up.title))


def convergence(curve: Floats) -> Figure:
    line = _class_line(tr("Distance"), theme.ACCENT, np.arange(len(curve), dtype=float), curve)
    line["marker"] = {"size": 5}
    return theme.figure(
        [line], 260, xaxis=theme.axis(tr("k-means step"), tickformat="d"), yaxis=theme.axis(tr("RMS distance (scaled)"))
    )


def fold_prototypes(prototypes: Floats, features: list[str], colours: Colours) -> Figure:
    """How the prototypes move between folds, from an array of shape (folds, classes, features)."""
    folds = np.arange(1.0, len(prototypes) + 1)
    data = [
        _class_line(name, colour, folds, prototypes[:, rank, panel])
        | {"showlegend": panel == 0}
        | theme.on_panel(panel)
        for panel in range(len(features))
        for rank, (name, colour) in enumerate(colours.items())
    ]
    fold_axis = theme.axis(tr("Fold"), dtick=max(1, len(folds) // 6), showgrid=False, fixedrange=True)
    return theme.panels(data, [describe(name).title for name in features], fold_axis)
