"""The tunnel's section: classes, geology, events, alerts and the machine's values along the chainage."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from rockdash.analysis.briefing import AHEAD
from rockdash.analysis.ground import INDICES, Ground
from rockdash.channels import Channel, describe
from rockdash.language import N_, Labels, tr
from rockdash.plots import strips, theme
from rockdash.plots.strips import CURVE, PIXELS, STRIP, Row, Span, class_strip, text_strip
from rockdash.plots.theme import Figure, Trace
from rockdash.ratings import RATINGS
from rockdash.tunnel.geology.events import type_in_name
from rockdash.tunnel.geology.face_log import merged
from rockdash.tunnel.sections import sections
from rockdash.tunnel.weak_ground import LEVEL_TITLES

BEHIND = 200  # m
_FLAGS = Labels(
    {
        "disagrees": (N_("Differs from mapped"), theme.MUTED, "line-ns-open", 0.7),
        "unfamiliar": (N_("Outside training experience"), "#9a62c0", "diamond", 0.3),
    }
)
_EVENTS = {"collapse": "#8f1d0c", "fault": "#7a5195", "inflow": "#2a5fa8"}


def whole_span(ground: Ground) -> Span:
    """The whole extent, in the direction of driving."""
    low, high = ground.extent
    margin = max((high - low) / 200, 1)
    return (high + margin, low - margin) if ground.backwards else (low - margin, high + margin)


def face_span(ground: Ground) -> Span:
    """The last stretch, and the ground ahead of it."""
    if not ground.by_chainage:
        return whole_span(ground)
    sign = -1 if ground.backwards else 1
    return ground.face - sign * BEHIND, ground.face + sign * AHEAD


def tunnel_profile(
    ground: Ground, span: Span | None = None, indices: Sequence[str] = INDICES, at_face: bool = False
) -> Figure:
    """What a briefing needs: the classes, the chance of worse ground, the alerts and some indices."""
    span = span or whole_span(ground)
    cycles, rows = _near(ground, span), _classes(ground, span)
    if ground.run:
        percent = cycles.assign(chance_worse=100 * cycles["chance_worse"])
        curve = strips.curve(percent, "chance_worse", Channel(tr("Chance of worse"), {"%": 1}), span, meta="percent")
        rows.append((tr("Chance of worse ground than last mapped (%)"), CURVE, [curve]))
    rows += [*_events(ground, span), _alerts(cycles, span)]
    if ground.run:
        rows.append((tr("Flags"), STRIP, _flags(cycles, abs(span[1] - span[0]) / PIXELS)))
    return _figure(ground, [*rows, *_tracks(ground, span, indices, CURVE)], span, at_face)


def section(
    ground: Ground,
    tracks: Sequence[str],
    logged: Collection[str],
    span: Span | None = None,
    height: int = 110,
    at_face: bool = False,
) -> Figure:
    """The geologist's picture, with some `logged` columns, and `tracks` that are each `height` pixels tall."""
    start, end = whole_span(ground)
    ahead = ground.events[["from", "to"]].stack().between(*sorted((end, face_span(ground)[1])))
    span = span or (start, face_span(ground)[1] if at_face and ahead.any() else end)
    rows, used = _classes(ground, span), 0
    if len(table := ground.against_design.query("step != 0")):
        texts = table["step"].map("{:+d}".format)
        colours = {text: "#7fb2d9" if text[0] == "-" else "#eda91f" if text == "+1" else "#b8321a" for text in texts}
        strip = text_strip(table.assign(text=texts), "text", span, colours)
        rows.insert(2, (tr("Classes worse (+) or better (−) than design"), STRIP, strip))
    for name, title in ground.logged.items():
        if name in logged and name in RATINGS:
            line = strips.steps(ground.mapped, name, describe(name)) | {"meta": "log" * (name == "q")}
            rows.append((title, max(CURVE, height * 2 // 3), [line]))
        elif name in logged:
            colours = strips.pastels((texts := merged(ground.mapped, name))[name], used)
            rows.append((title, STRIP, text_strip(texts, name, span, colours) + strips.key(colours)))
            used += len(colours)
    rows += [*_events(ground, span), _alerts(_near(ground, span), span)]
    return _figure(ground, [*rows, *_tracks(ground, span, tracks, height, usual=True)], span, at_face)


def _near(ground: Ground, span: Span) -> pd.DataFrame:
    return ground.cycles[ground.cycles["place"].between(min(span) - 50, max(span) + 50)]


def _classes(ground: Ground, span: Span) -> list[Row]:
    known = {tr("Design class"): ground.design, tr("Mapped class"): ground.mapped}
    rows = [
        (title, STRIP, class_strip(merged(log, "class"), ground.scheme, span))
        for title, log in known.items()
        if len(log)
    ]
    if ground.run:
        cycles, reach = _near(ground, span), abs(span[1] - span[0]) / 300
        fresh, seen = (
            sections(cycles["place"], cycles["predicted"].where(cycles["trained_on"] == was), reach)
            for was in (False, True)
        )
        title = (
            tr("Predicted class (faded where the model was trained on the answer)")
            if len(seen)
            else tr("Predicted class")
        )
        rows.append(
            (title, STRIP, class_strip(fresh, ground.scheme, span) + class_strip(seen, ground.scheme, span, True))
        )
    return rows


def _events(ground: Ground, span: Span) -> list[Row]:
    events = ground.events[(ground.events["to"] >= min(span)) & (ground.events["from"] <= max(span))]
    if events.empty or not ground.by_chainage:
        return []
    colours = {kind: _EVENTS.get(type_in_name(kind) or "", "#5c6770") for kind in events["type"]}
    told = events.assign(told=(events["type"] + ": " + events["note"]).str.removesuffix(": "))
    traces = text_strip(told, "type", span, colours, "told")
    return [(tr("Events"), STRIP, traces + strips.key(colours))]


def _alerts(cycles: pd.DataFrame, span: Span) -> Row:
    levels = sections(cycles["place"], cycles["alert"], abs(span[1] - span[0]) / 300)
    bands = [
        theme.bands(part["from"], part["to"], colour, name=LEVEL_TITLES[level], showlegend=False)
        for level, colour in theme.LEVELS.items()
        if len(part := levels[levels["class"] == level])
    ]
    return tr("Alert (green, amber, red; grey is unknown)"), STRIP - 6, bands


def _tracks(ground: Ground, span: Span, names: Sequence[str], height: int, usual: bool = False) -> list[Row]:
    """With `usual`, the middle half of each class's values lies behind the curve wherever that class is mapped."""
    rows, mapped = [], merged(ground.mapped, "class")
    for name in (name for name in names if name in ground.cycles and ground.cycles[name].count()):
        channel, behind = describe(name, ground.cutters), []
        if name == "torque_ratio" and ground.band:
            behind = [strips.box([min(span)], [max(span)], ground.band[0], ground.band[1], theme.ACCENT)]
        elif usual:
            ranges = ground.cycles.groupby("class")[name].quantile([0.25, 0.75]).dropna()
            for kind, colour in theme.class_colours(ground.scheme).items():
                if kind in ranges.index and len(own := mapped[mapped["class"] == kind]):
                    behind.append(strips.box(own["from"], own["to"], ranges[kind][0.25], ranges[kind][0.75], colour))
        title = tr("Torque ratio, over its band") if name == "torque_ratio" and ground.band else channel.title
        rows.append((title, height, [*behind, strips.curve(_near(ground, span), name, channel, span)]))
    return rows


def _figure(ground: Ground, rows: list[Row], span: Span, at_face: bool) -> Figure:
    axis = (
        strips.place_axis(ground.stationing, span)
        if ground.by_chainage
        else {"title": tr("Cycle"), "range": list(span)}
    )
    figure = strips.stacked(rows, theme.shared_x(**axis), hovermode="x", hoversubplots="axis")
    if ground.by_chainage and at_face and min(span) <= ground.face <= max(span):
        line = {"type": "line", "x0": ground.face, "x1": ground.face, "yref": "paper", "y0": 0, "y1": 1}
        figure["layout"]["shapes"] = [line | {"line": {"color": theme.ACCENT, "width": 2}}]
        label = {
            "text": "<b>" + tr("Cutterhead") + "</b>",
            "x": ground.face,
            "yref": "paper",
            "y": 1,
            "showarrow": False,
        }
        figure["layout"]["annotations"].append(label | {"xanchor": "right", "font": {"color": theme.ACCENT}})
    return figure


def _flags(cycles: pd.DataFrame, pixel: float) -> list[Trace]:
    data = []
    for column, (name, colour, symbol, height) in _FLAGS.items():
        places = cycles.loc[cycles[column], "place"].dropna()
        if len(places := places[~(places // pixel).duplicated()]):
            marker = {"color": colour, "symbol": symbol, "size": 8, "line": {"width": 1 if "line" in symbol else 0}}
            points = {"type": "scatter", "mode": "markers", "x": places, "y": np.full(len(places), height)}
            data.append(points | {"name": name, "marker": marker, "hoverinfo": "skip", "cliponaxis": False})
    return data
