"""Mending the chainage of cycles. Each repair finds readings that cannot be right; the length bored stands in."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rockdash.samples import Flags, Floats

STEP_SLACK = 5.0  # m by which a chainage may step, beyond the length bored, and be no jump
_TABLE_SLACK = 20.0  # m; a table has no lengths, and may lack cycles
_FAR = 500.0  # m
_LONGEST_EXCURSION = 6  # jumps


@dataclass(frozen=True)
class Track:
    """Cycles in the order of their file, with their mid `chainage` and `lengths` (m)."""

    chainage: Floats
    lengths: Floats
    still: Flags  # whether the reading has not moved since the cycle before
    files: np.ndarray
    measured: bool  # the lengths were bored, and are not just the usual step

    @property
    def along(self) -> Floats:
        return np.cumsum(self.lengths) - self.lengths / 2

    @property
    def direction(self) -> int:
        return heading_of(self.chainage)


def heading_of(chainage: Floats) -> int:
    """+1 if most steps rise, -1 if most fall, and 0 if there are none."""
    return int(np.sign(np.sign(np.diff(chainage[~np.isnan(chainage)])).sum()))


def wild_chainage(track: Track) -> Flags:
    """One or two readings lie hundreds of metres from all others, and out of turn or at an end."""
    wild, known = np.zeros(len(track.chainage), bool), np.flatnonzero(~np.isnan(track.chainage))
    if len(known) < 5:
        return wild
    order = known[np.argsort(track.chainage[known])]
    steps = np.diff(track.chainage[order])
    for rows in np.split(order, 1 + np.flatnonzero(steps > max(_FAR, 100 * float(np.median(steps))))):
        before, after = known[known < rows.min()][-1:], known[known > rows.max()][:1]
        if len(rows) <= 2 and len(before) and len(after):
            sides = track.chainage[[*before, *after]]
            wild[rows] = not sides.min() <= track.chainage[rows[0]] <= sides.max() and np.ptp(sides) < _FAR
        elif len(rows) <= 2:  # a log that resumes after a long break starts a file of its own
            wild[rows] = track.files[rows[0]] in track.files[[*before, *after]]
    return wild if wild.sum() < len(known) / 3 else np.zeros_like(wild)


def jumping_chainage(track: Track) -> Flags:
    """The reading leaves its course, for part of a cycle or for days, and comes back to where the machine then is."""
    jumping, known = np.zeros(len(track.chainage), bool), np.flatnonzero(~np.isnan(track.chainage))
    place, along = track.direction * track.chainage[known], track.along[known]
    slack = STEP_SLACK if track.measured else _TABLE_SLACK
    jumps, resume = np.flatnonzero(np.abs(np.diff(place - along)) > slack), -1
    if (np.diff(place) < -slack).sum() > max(0.1 * len(known), 2):  # the rows are in no order
        return jumping
    # A table that lacks many cycles cannot show a hole, so rows within its span may just be out of turn.
    short, long = np.quantile(np.abs(np.diff(place)), [0.25, 0.75]) if len(jumps) else (0, 0)
    patchy = not track.measured and long > 2.5 * short
    for number, last in enumerate(jumps):
        for back in jumps[number + 1 : number + 1 + _LONGEST_EXCURSION] + 1 if last >= resume else []:
            moved, bored = place[back] - place[last], along[back] - along[last]
            strays = (np.abs(place[last + 1 : back] - place[last] - moved / 2) > moved / 2 + slack / 2).all()
            strays &= not (patchy and place[0] <= place[last + 1] <= place[-1])
            if strays and abs(moved - bored) <= 1 + (0.2 if track.measured else 0.6) * bored:
                jumping[known[last + 1 : back]], resume = True, back
                break
    return jumping


def frozen_chainage(track: Track) -> Flags:
    """The reading stays where it was over whole cycles, while the machine bores on."""
    return track.still & bool(track.direction)


REPAIRS = (wild_chainage, jumping_chainage, frozen_chainage)


def mend(track: Track) -> tuple[Floats, pd.Series]:
    """The chainage, and for each cycle the name of the repair that moved it, or else an empty text."""
    written, repaired = track.chainage, np.full(len(track.chainage), "", object)
    for repair in REPAIRS:
        wrong = repair(track) & ~np.isnan(track.chainage)
        repaired[wrong] = repair.__name__
        track = replace(track, chainage=np.where(wrong, np.nan, track.chainage))
    frozen, holes = repaired == frozen_chainage.__name__, np.isnan(track.chainage).any()
    reckoned = _reckoned(track, (repaired != "") | track.measured, frozen) if holes else written
    stays = np.isnan(reckoned) & frozen
    repaired[np.isnan(written) & ~np.isnan(reckoned)] = "missing_chainage"
    return np.where(stays, written, reckoned), pd.Series(np.where(stays, "", repaired), dtype="str")


def _reckoned(track: Track, beyond: Flags, frozen: Flags) -> Floats:
    """Holes filled between readings that the lengths explain. Where `beyond`, also from one side in the same file.

    A `frozen` reading runs on from the file before it too.
    """
    known = pd.DataFrame({"chainage": track.chainage, "along": track.along, "file": pd.factorize(track.files)[0]})
    files, known = known["file"], known.where(known["chainage"].notna())
    before, after = known.ffill(), known.bfill()
    moved, bored = after["chainage"] - before["chainage"], after["along"] - before["along"]
    explained = ((moved.abs() - bored).abs() <= 1 + 0.2 * bored) | (
        (moved.abs() <= _TABLE_SLACK) & (not track.measured)
    )
    filled = known["chainage"].fillna((before["chainage"] + moved * (track.along - before["along"]) / bored)[explained])
    for side in (before, after) if track.direction else ():
        onward = side["chainage"] + track.direction * (track.along - side["along"])
        filled = filled.fillna(onward[beyond & ((side["file"] == files) | frozen)])
    return filled.to_numpy()


def of_logged(cycles: pd.DataFrame) -> pd.DataFrame:
    """A log's cycles, in order of time, with their mid `chainage` and how it was `mended`."""
    start, end, bored = (cycles[name].to_numpy() for name in ("chainage_start", "chainage_end", "bored"))
    still = (np.abs(end - start) < 2e-3) & (np.abs(start - np.append(np.nan, end)[:-1]) < 2e-3) & (bored > 0.05)
    files = cycles["file"].to_numpy() if "file" in cycles else np.zeros(len(cycles))
    chainage, mended = mend(track := Track((start + end) / 2, bored, still, files, measured=True))
    moved, reach = (mended != "").to_numpy(), track.direction * bored / 2
    ends = {
        "chainage_start": np.where(moved, chainage - reach, start),
        "chainage_end": np.where(moved, chainage + reach, end),
    }
    return cycles.assign(chainage=chainage, mended=mended.array, **ends)


def of_table(cycles: pd.DataFrame) -> pd.DataFrame:
    """A table's cycles, with their `chainage` mended. Two in a row may share one; three have frozen."""
    chainage = cycles["chainage"]
    steps = chainage.dropna().diff().abs()
    still = (chainage.diff() == 0) & (chainage.groupby((chainage.diff() != 0).cumsum()).transform("size") >= 3)
    lengths = np.full(len(cycles), np.nan_to_num(steps[steps > 0].median()))
    placed, mended = mend(Track(chainage.to_numpy(), lengths, still.to_numpy(), np.zeros(len(cycles)), measured=False))
    ends = {name: cycles[name].where((mended == "").to_numpy()) for name in cycles.filter(like="chainage_")}
    return cycles.assign(chainage=placed, mended=mended.array, **ends)
