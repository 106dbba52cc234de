"""What is said of a stretch, a run or a file, in the same words on a page and in a report."""

from typing import NamedTuple

import pandas as pd

from rockdash.analysis.ground import Ground
from rockdash.channels import SECOND
from rockdash.evaluation import scores
from rockdash.evaluation.changes import BRIEFING
from rockdash.language import listed, tr, trn
from rockdash.project import Import, Run
from rockdash.reading.layout import KIND_LABELS
from rockdash.reading.recordings import KEPT_BREAK
from rockdash.reading.times import moment
from rockdash.tunnel.faults import doubts
from rockdash.tunnel.geology.events import collapse_scores


class Statement(NamedTuple):
    text: str
    alarming: bool


def of_design(ground: Ground) -> str:
    table = ground.against_design
    if table.empty:
        return tr("No ground here has both a design class and a mapped one.")
    metres, step = table["metres"], table["step"]
    worse, much, same, better = (metres[rows].sum() for rows in (step > 0, step > 1, step == 0, step < 0))
    return tr(
        "Of the {metres:,.0f} m that are both designed and mapped, {worse:,.0f} m are worse than design, "
        "{much:,.0f} m of them by two classes or more. {same:,.0f} m are as designed, and {better:,.0f} "
        "m are better.",
        metres=metres.sum(),
        worse=worse,
        much=much,
        same=same,
        better=better,
    )


def of_collapses(ground: Ground) -> str:
    """How the alerts met the site's own collapses. Empty if no cycle lies in one."""
    found = collapse_scores(ground.events, ground.cycles)
    return (
        trn(
            "Of the site's {count:,} collapse with machine data, the briefing was red in {red} and amber or "
            "red in {alerted}. It was red in {red_elsewhere:.1%} of all other cycles.",
            "Of the site's {count:,} collapses with machine data, the briefing was red in {red} and amber or "
            "red in {alerted}. It was red in {red_elsewhere:.1%} of all other cycles.",
            int(found["collapses"]),
            red=found["red"],
            alerted=found["alerted"],
            red_elsewhere=found["red_elsewhere"],
        )
    ) * bool(found["collapses"])


def of_checking(origin: pd.DataFrame, rows: pd.Index) -> str:
    """How far the cuts of some cycles have been looked at. Empty if none is from a raw log."""
    logged = origin.dropna(subset="log_cycle")
    own = logged.join(doubts(logged)).loc[logged.index.intersection(rows)] if len(logged) else logged
    return (
        ""
        if own.empty
        else (
            trn(
                "{count:,} doubtful cycle is left to check; {checked:,} are checked, {by_hand:,} of them with a "
                "stage set by hand.",
                "{count:,} doubtful cycles are left to check; {checked:,} are checked, {by_hand:,} of them with "
                "a stage set by hand.",
                (own["doubt"] > 1).sum(),
                checked=own["checked"].sum(),
                by_hand=own["by_hand"].count(),
            )
        )
    )


def of_scores(run: Run) -> Statement:
    """How a run did beside the best baseline. It is alarming unless the run clearly beats that."""
    good, text = scores.verdict(run.scores)
    lag = (" " + tr("The lag of the face log was {lag:g} m.", lag=run.recipe.lag)) * (
        run.recipe.validation == "forward"
    )
    return Statement(
        text + lag + (" " + tr("That score is optimistic.")) * (run.recipe.validation == "paper"), not good
    )


def of_worsening(run: Run) -> str:
    """How a run and the briefing met the held-out steps to worse ground. Empty where that cannot be told."""
    table = run.change_scores
    if table.empty or not table["deteriorations"].iloc[0]:
        return ""
    parts = [
        tr(
            "{who} flagged {deteriorations_caught:.0f} within 10 m, with {false_alerts_per_km:.1f} false "
            "alerts per km.",
            who=who,
            deteriorations_caught=row["deteriorations_caught"],
            false_alerts_per_km=row["false_alerts_per_km"],
        )
        for name, who in ((scores.MODEL, tr("The model")), (BRIEFING, tr("The briefing")))
        for _, row in table[table.index == name].iterrows()
    ]
    return " ".join(
        [
            trn(
                "The held-out ground turned worse {count:,} time.",
                "The held-out ground turned worse {count:,} times.",
                int(table["deteriorations"].iloc[0]),
            ),
            *parts,
        ]
    )


def of_calibration(run: Run) -> str:
    error = scores.calibration_error(scores.reliability(run.held_out, run.scheme))
    return tr(
        "On average, the stated probability is {error:.1f} points off. Dots below the line are too sure.",
        error=100 * error,
    )


def of_changes(run: Run, changes: list[str]) -> str:
    return tr(
        "{run} is out of date: {changes} changed since it was trained.", run=run.title, changes=listed(changes, "and")
    )


def percent(share: float, exact: bool = False) -> str:
    """Rounding must not make a model look certain, or a class look absent."""
    if exact:
        return f"{share:.0%}"
    return tr("over 99%") if share > 0.99 else tr("under 1%") if share < 0.01 else f"{share:.0%}"


def of_file(entry: Import) -> str:
    """Kind, rows, time span and metres in one line."""
    parts = [KIND_LABELS[entry.kind].lower(), trn("{count:,} row", "{count:,} rows", entry.rows)]
    if entry.start is not None and entry.end is not None:
        parts.append(tr("{low} to {high}", low=moment(entry.start, entry.clock), high=moment(entry.end, entry.clock)))
    if rate := (known := entry.conditions).sample_rate:
        rows = entry.rows - len(entry.bursts) * (round(KEPT_BREAK * rate / SECOND) - 1)
        parts = [
            tr("recording") if known.start else parts[0],
            trn("{count:,} row", "{count:,} rows", rows),
            tr("{seconds:,.1f} s at {rate:g} Hz", seconds=rows / rate, rate=rate),
        ]
        parts += [tr("from {start}", start=f"{known.start:%Y-%m-%d %H:%M:%S}")] if known.start else []
        parts += [tr("class {name}", name=known.rock_class) if known.rock_class else tr("class not given")] * bool(
            known.rock_class or not known.start
        )
    if entry.chainage:
        first, last = entry.chainage
        parts.append(
            tr(
                "chainage {first:,.1f} to {last:,.1f} m ({length:,.1f} m)",
                first=first,
                last=last,
                length=abs(last - first),
            )
        )
    if entry.rings:
        parts.append(tr("rings {first:,.0f} to {last:,.0f}", first=entry.rings[0], last=entry.rings[1]))
    return listed(parts)
