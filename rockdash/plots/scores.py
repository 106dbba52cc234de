"""Charts of how well models did on held-out samples."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rockdash.classes import Scheme
from rockdash.escaping import chart_text
from rockdash.evaluation.scores import s_k_of
from rockdash.language import tr
from rockdash.plots import theme
from rockdash.plots.theme import Figure
from rockdash.project import Run
from rockdash.samples import Floats, Integers


def confusion_matrix(matrix: Integers, scheme: Scheme, shares: bool = False) -> Figure:
    """Mapped against predicted class. Colour is always the share of the row; unsafe errors are red."""
    share = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    mapped, predicted = np.indices(matrix.shape)
    unsafe = predicted < mapped if scheme.best_first else predicted > mapped
    names = [chart_text(name) for name in scheme.names]
    hover = [
        [
            tr(
                "Mapped {mapped}, predicted {predicted}: {count:,} ({share:.0%} of {mapped})",
                mapped=a,
                predicted=b,
                count=matrix[i, j],
                share=share[i, j],
            )
            for j, b in enumerate(names)
        ]
        for i, a in enumerate(names)
    ]
    # One scale in three parts: unsafe errors, errors on the safe side, right answers.
    part = np.select([unsafe, mapped != predicted], [0, 1], 2)
    scale = [
        [(number + end) / 3, theme.faded(colour, opacity)]
        for number, colour in enumerate((theme.ALERT, theme.MUTED, theme.ACCENT))
        for end, opacity in ((0, 0.04), (1, 0.75))
    ]
    cells = {
        "type": "heatmap",
        "z": (part + 0.001 + 0.998 * np.sqrt(share)) / 3,
        "zmin": 0,
        "zmax": 1,
        "colorscale": scale,
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "text": hover,
        "hovertemplate": "%{text}<extra></extra>",
    }
    labels = [
        {
            "x": j,
            "y": i,
            "text": f"{share[i, j]:.0%}" if shares else f"{count:,}",
            "showarrow": False,
            "font": {"size": 16},
        }
        for (i, j), count in np.ndenumerate(matrix)
    ]
    return theme.figure(
        [cells],
        max(320, 90 + 56 * len(names)),
        annotations=labels,
        xaxis=theme.class_axis(tr("Predicted class"), scheme.names),
        yaxis=theme.class_axis(tr("Mapped class"), scheme.names, autorange="reversed"),
    )


def s_k_boxes(groups: Mapping[str, Floats], colours: Sequence[str], title: str) -> Figure:
    data = [
        theme.box(values, position, name, colour)
        for position, ((name, values), colour) in enumerate(zip(groups.items(), colours, strict=True))
    ]
    x_axis = theme.class_axis(title, list(groups), tickangle=0)
    if len(groups) > 4:
        x_axis["ticktext"] = [text.replace(" ", "<br>") for text in x_axis["ticktext"]]
        x_axis["tickfont"] = {"size": 11}
    y_axis = theme.axis(range=[-0.05, 2.05], fixedrange=True)
    y_axis["title"]["text"] = "S<sub>k</sub> " + tr("(0 sure and right, 2 sure and wrong)")
    return theme.figure(data, 360, xaxis=x_axis, yaxis=y_axis)


def s_k_by_class(run: Run) -> Figure:
    s_k = s_k_of(run.held_out, run.scheme)
    by_class = {name: s_k[run.held_out["class"] == name] for name in run.scheme.names}
    return s_k_boxes(by_class, list(theme.run_colours(run).values()), tr("Mapped class"))


def score_intervals(table: pd.DataFrame, score: str, title: str, is_model: Sequence[bool]) -> Figure:
    """One score of each row with its 95% interval; baselines are grey."""
    value = table[score].to_numpy()
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": value,
        "y": np.arange(len(table)),
        "marker": {"size": 12, "color": [theme.ACCENT if model else theme.MUTED for model in is_model]},
        "error_x": {
            "array": table[f"{score}_high"] - value,
            "arrayminus": value - table[f"{score}_low"],
            "color": theme.MUTED,
            "thickness": 1.5,
        },
        "hovertemplate": "%{x:.1%}<extra></extra>",
    }
    return theme.figure(
        [points],
        90 + 32 * len(table),
        xaxis=theme.axis(
            tr("{score}, with its 95% interval", score=title), range=[0, 1.01], tickformat=".0%", fixedrange=True
        ),
        yaxis=theme.class_axis("", list(table.index), range=[len(table) - 0.5, -0.5]),
    )
