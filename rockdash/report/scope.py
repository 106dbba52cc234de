"""Which stretch of a tunnel a report covers."""

from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from rockdash.analysis.ground import Ground
from rockdash.errors import RockdashError
from rockdash.language import N_, Labels, listed, tr
from rockdash.tunnel.sections import footprints

KINDS = Labels(
    {"design": N_("Design"), "mapped": N_("Mapped"), "predicted": N_("Predicted"), "warning": N_("Weak-ground warning")}
)


@dataclass(frozen=True)
class Scope:
    """Both ends are included. An end that is None is open."""

    chainage: tuple[float | None, float | None] = (None, None)
    dates: tuple[date | None, date | None] = (None, None)

    def __str__(self) -> str:
        """The range in words, fit for a file's name.

        >>> str(Scope((12300.0, 12600.5))), str(Scope(dates=(date(2026, 3, 9), None))), str(Scope())
        ('12300 to 12600.5 m', 'from 2026-03-09', 'whole drive')
        """
        metres = [None if end is None else f"{end:.10g}" for end in self.chainage]
        parts = [
            (
                tr("{low} to {high}", low=start, high=end)
                if start and end
                else tr("from {start}", start=start)
                if start
                else tr("up to {end}", end=end)
            )
            + unit
            for (start, end), unit in ((metres, " m"), (self.dates, ""))
            if start or end
        ]
        return ", ".join(parts) or tr("whole drive")


def within(ground: Ground, scope: Scope) -> Ground:
    """The ground's cycles in a scope, with its intervals cut to that stretch."""
    cycles, (low, high), (first, last) = ground.cycles, scope.chainage, scope.dates
    if low is not None and high is not None:
        ends = *ground.stationing.places_of(low), *ground.stationing.places_of(high)
        low, high = min(ends), max(ends)
    else:
        low, high = (high, low) if ground.backwards else (low, high)  # "from" and "to" follow the drive
        low, high = (None if end is None else ground.stationing.places_of(end)[n] for n, end in enumerate((low, high)))
    if first and last:
        first, last = sorted((first, last))
    keep = pd.Series(True, cycles.index)
    for column, start, end in (("place" if ground.by_chainage else "chainage", low, high), ("time", first, last)):
        values = cycles[column].dt.date if column == "time" and (start or end) else cycles[column]
        known = values.dropna()
        keep &= True if start is None else (known >= start).reindex(cycles.index, fill_value=False)
        keep &= True if end is None else (known <= end).reindex(cycles.index, fill_value=False)
    start, end = ground.extent
    if first or last:
        reach = footprints(cycles["place"]).reindex(cycles.index[keep])
        start, end = reach["from"].min(), reach["to"].max()
    start, end = start if low is None else max(start, low), end if high is None else min(end, high)

    def cut(intervals: pd.DataFrame) -> pd.DataFrame:
        clipped = intervals.assign(**{side: intervals[side].clip(start, end) for side in ("from", "to")})
        return clipped[clipped["to"] > clipped["from"]]

    if not keep.any() and not (ground.by_chainage and start < end and len(cut(ground.mapped))):
        chainage, time = cycles["chainage"].dropna(), cycles["time"].dropna()
        spans = [
            tr("chainage {low:,.0f} to {high:,.0f} m", low=chainage.min(), high=chainage.max())
            if len(chainage)
            else tr("no chainage")
        ]
        spans += [tr("{low} to {high}", low=time.min().date(), high=time.max().date()) if len(time) else tr("no dates")]
        raise RockdashError(
            tr(
                "Nothing is bored or mapped in that range. The project's cycles have {spans}.",
                spans=listed(spans, "and"),
            )
        )
    intervals = {"mapped": cut(ground.mapped), "design": cut(ground.design), "predicted": cut(ground.predicted)}
    events = ground.events[(ground.events["to"] >= start) & (ground.events["from"] <= end)]
    return replace(
        ground,
        cycles=cycles[keep],
        events=events if scope != Scope() else ground.events,
        extent=(start, end),
        **intervals,
    )


def class_sections(ground: Ground) -> dict[str, pd.DataFrame]:
    """The `design`, `mapped` and `predicted` intervals that there are."""
    found = {"design": ground.design, "mapped": ground.mapped, "predicted": ground.predicted}
    return {name: intervals for name, intervals in found.items() if len(intervals)}


def lengths_by_class(ground: Ground) -> pd.DataFrame:
    """Metres (cycles, without chainage) of each class by design, mapping and prediction, and last of no class."""
    lengths = {
        name: (intervals["to"] - intervals["from"]).groupby(intervals["class"]).sum()
        for name, intervals in class_sections(ground).items()
    }
    table = pd.DataFrame(lengths).reindex(list(ground.scheme.names)).dropna(how="all").fillna(0)
    if lengths:
        table.loc[""] = (ground.extent[1] - ground.extent[0] - table.sum()).clip(lower=0)
    return table
