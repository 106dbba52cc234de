"""A log reduced to what a screen can show, with the stage of every moment."""

import numpy as np
import pandas as pd

from rockdash.channels import SECOND, channels_of
from rockdash.samples import Floats, Integers
from rockdash.tunnel.boring import Boring
from rockdash.tunnel.cycles import Piece, runs_of
from rockdash.tunnel.stages import Stages

STAGES = ("stoppage", "trial", "rising", "stable", "pause", "falling")
OUTLINE_STEP = 120 * SECOND


def outline(time: Integers, end: Integers, columns: dict[str, Floats], step: float) -> pd.DataFrame:
    """Lowest and highest value of each column per `step` of time or distance, as two rows, so that no spike is lost."""
    firsts = np.flatnonzero(np.diff(time // step, prepend=np.nan))
    lasts = np.append(firsts[1:], len(time)) - 1
    reduced = {
        name: np.column_stack([np.fmin.reduceat(values, firsts), np.fmax.reduceat(values, firsts)]).ravel()
        for name, values in columns.items()
    }
    return pd.DataFrame({"time": np.repeat(time[firsts], 2), "end": np.repeat(end[lasts], 2), **reduced})


def trace_rows(piece: Piece) -> tuple[Integers, Integers, dict[str, Floats]]:
    """When each row starts and ends, and its traces."""
    time = piece.log["time"].to_numpy()
    columns: dict[str, Floats] = {name: piece.log[name].to_numpy(np.float32) for name in channels_of(piece.log)}
    return time, time + piece.duration, {"rate": piece.rate} | columns


def idling(piece: Piece) -> Integers:
    """Start and end (µs) of each stretch with torque or power outside any cycle, shape (n, 2)."""
    turning = (piece.log["torque"].to_numpy() > 0) | (piece.log["power"].to_numpy() > 0)
    for start, stop in zip(piece.starts, piece.stops, strict=True):
        turning[start:stop] = False
    starts, stops = runs_of(turning, piece.gap)
    time = piece.log["time"].to_numpy()
    return np.column_stack([time[starts], time[stops - 1] + piece.duration[stops - 1]])


def stage_spans(boring: Boring, stages: Stages, trials: Integers, start: int, end: int) -> pd.DataFrame:
    """The `start`, `end` (µs) and `stage` of everything but stoppage that touches a window, in order."""
    low = np.searchsorted(boring.cycles["end"].to_numpy(), start)
    high = np.searchsorted(boring.cycles["start"].to_numpy(), end, side="right")
    shown = slice(*np.searchsorted(stages.cycle, [low, high]))
    cycle, starts, stops = stages.cycle[shown], stages.starts[shown], stages.stops[shown]
    opens, closes = np.diff(cycle, prepend=-1) > 0, np.diff(cycle, append=high) > 0
    # Without a stable stage, a cycle rises to its fastest row and falls from there.
    bare = np.setdiff1d(np.arange(low, high), cycle)
    rate, offsets = boring.rows["rate"], boring.offsets
    peak = offsets[bare] + np.array([np.nanargmax(rate[offsets[i] : offsets[i + 1]]) + 1 for i in bare], int)
    parts = [
        ("stable", cycle, starts, stops),
        ("rising", cycle[opens], offsets[cycle[opens]], starts[opens]),
        ("pause", cycle[~closes], stops[~closes], starts[~opens]),
        ("falling", cycle[closes], stops[closes], offsets[cycle[closes] + 1]),
        ("rising", bare, offsets[bare], peak),
        ("falling", bare, peak, offsets[bare + 1]),
    ]
    trials = trials[(trials[:, 1] > start) & (trials[:, 0] <= end)]
    begins = np.concatenate([trials[:, 0], *(boring.times(c, a) for _, c, a, _ in parts)])
    ends = np.concatenate([trials[:, 1], *(boring.times(c, b) for _, c, _, b in parts)])
    codes = [STAGES.index(name) for name in ("trial", *(part[0] for part in parts))]
    stage = np.repeat(codes, [len(trials), *(len(part[1]) for part in parts)])
    order = np.flatnonzero(ends > begins)
    order = order[np.argsort(begins[order])]
    return pd.DataFrame(
        {"start": begins[order], "end": ends[order], "stage": pd.Categorical.from_codes(stage[order], STAGES)}
    )


def stage_at(spans: pd.DataFrame, time: Integers) -> pd.Categorical:
    """The stage at each time."""
    span = np.searchsorted(spans["start"].to_numpy(), time, side="right")
    inside = time < np.append(0, spans["end"])[span]
    return pd.Categorical.from_codes(np.append(np.int8(0), spans["stage"].cat.codes)[span] * inside, STAGES)


def coarsen(spans: pd.DataFrame, start: int, end: int, pixels: int) -> pd.DataFrame:
    """At most `pixels` spans: where there are more, the stage is sampled once per pixel."""
    if len(spans) <= pixels:
        return spans
    edges = np.linspace(start, end, pixels + 1).astype(np.int64)
    stage = stage_at(spans, (edges[:-1] + edges[1:]) // 2)
    firsts = np.flatnonzero(np.diff(stage.codes, prepend=-1))
    sampled = pd.DataFrame({"start": edges[firsts], "end": edges[[*firsts[1:], pixels]], "stage": stage[firsts]})
    return sampled[sampled["stage"] != "stoppage"]
