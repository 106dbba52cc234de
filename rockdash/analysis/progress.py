"""How fast the drive has gone, by day and by class, and how much of it lay outside the torque-ratio band."""

import pandas as pd

from rockdash.analysis.ground import Ground
from rockdash.language import tr, trn
from rockdash.tunnel.sections import footprints


def _work(ground: Ground) -> pd.DataFrame:
    """The cycles with their new `metres` and `hours` of boring. Without a length, a cycle reaches to its neighbours."""
    cycles, reach = ground.cycles, footprints(ground.cycles["place"])
    metres = cycles["stroke_length"].fillna((reach["to"] - reach["from"]) if ground.by_chainage else cycles["bored"])
    return cycles.assign(metres=metres.mask(cycles["readvance"], 0), hours=cycles["stroke_time"] / 3600)


def by_day(ground: Ground) -> pd.DataFrame:
    """`metres` and `hours` on each `day` from the first to the last. A cycle counts to the day on which it starts."""
    days = _work(ground).dropna(subset="time").resample("D", on="time")[["metres", "hours"]].sum()
    return days.assign(hours=days["hours"] if days["hours"].any() else float("nan")).reset_index(names="day")


def by_class(ground: Ground) -> pd.DataFrame:
    work = _work(ground).fillna({"class": tr("Unmapped")})
    groups = work.groupby("class")
    table = groups[["metres", "hours"]].sum(min_count=1).assign(penetration=groups["penetration"].mean())
    table["rate"] = work["metres"].where(work["hours"].notna()).groupby(work["class"]).sum() / table["hours"]
    return table.reindex([name for name in (*ground.scheme.names, tr("Unmapped")) if name in table.index]).reset_index()


def of_progress(ground: Ground) -> str:
    if (days := by_day(ground)).empty:
        return ""
    best, hours, metres = days.loc[days["metres"].idxmax()], days["hours"].sum(), days["metres"]
    total, usual, most, share = metres.sum(), metres.mean(), best["metres"], hours / 24 / len(days)
    return (
        trn(
            "{total:,.1f} m in {count:,} day: {usual:.1f} m a day, and {most:.1f} m at best, on {day:%Y-%m-%d}.",
            "{total:,.1f} m in {count:,} days: {usual:.1f} m a day, and {most:.1f} m at best, on {day:%Y-%m-%d}.",
            len(days),
            total=total,
            usual=usual,
            most=most,
            day=best["day"],
        )
    ) + (" " + tr("The machine bored for {hours:,.1f} h, {share:.0%} of those days.", hours=hours, share=share)) * bool(
        hours
    )


def of_band(ground: Ground) -> str:
    if not ground.band:
        return ""
    work = _work(ground).dropna(subset="torque_ratio")
    if work.empty:
        return tr("The torque-ratio band cannot be checked without the diameters of the cutterhead and the cutters.")
    outside, (low, high) = work[work["outside_band"]], ground.band
    below, metres, whole = (outside["torque_ratio"] < low).sum(), outside["metres"].sum(), work["metres"].sum()
    return trn(
        "The torque ratio left its band of {low:g} to {high:g} in {outside:,} of {count:,} stroke "
        "({below:,} below it), over {metres:,.1f} of {whole:,.1f} m.",
        "The torque ratio left its band of {low:g} to {high:g} in {outside:,} of {count:,} strokes "
        "({below:,} below it), over {metres:,.1f} of {whole:,.1f} m.",
        len(work),
        low=low,
        high=high,
        outside=len(outside),
        below=below,
        metres=metres,
        whole=whole,
    )
