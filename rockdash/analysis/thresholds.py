"""What a stable-stage rule does to a whole drive: to its cycles laid over each other, and to the results."""

from functools import lru_cache

import numpy as np
import pandas as pd

from rockdash.analysis.review import Review
from rockdash.channels import PAPER_CHANNELS, SECOND
from rockdash.extraction.drive import Drive
from rockdash.samples import Floats, ranks
from rockdash.tunnel import stages
from rockdash.tunnel.boring import Boring
from rockdash.tunnel.stages import Cutting

_MOST_CYCLES = 3000
_SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)


def overlay(review: Review, at_end: bool) -> tuple[pd.DataFrame, pd.Series]:
    """Quantiles of the rate (mm/min) by seconds from the cycles' start or end, and where the stable stages do that."""

    def edge(boring: Boring, found: stages.Stages) -> dict[str, Floats]:
        rows = found.stops if at_end else found.starts
        seconds = (boring.clock[rows] - boring.clock[boring.offsets[found.cycle + at_end]]) / SECOND
        edges = np.full(len(boring.cycles), np.nan)
        (np.fmax if at_end else np.fmin).at(edges, found.cycle, seconds)
        return {"edge": edges}

    reach = min(180 if at_end else 600, review.cycles["seconds"].median())
    return _bands(review.drive, reach, at_end), review.drive.by_cycle(review.rule, edge)["edge"].dropna()


@lru_cache(maxsize=2)
def _bands(drive: Drive, reach: float, at_end: bool) -> pd.DataFrame:
    seconds = np.linspace(-reach, 0, 61)[:-1] if at_end else np.linspace(0, reach, 121)[:-1]
    step = 1 + sum(reel.cycle_count for reel in drive.reels) // _MOST_CYCLES

    def rates(boring: Boring) -> Floats:
        chosen = np.arange(len(boring.cycles))[::step]
        first, last = (boring.clock[boring.offsets[cycles]][:, None] for cycles in (chosen, chosen + 1))
        times = (last if at_end else first) + (seconds * SECOND).astype(np.int64)
        rows = (np.searchsorted(boring.clock, times, side="right") - 1).clip(0, len(boring.clock) - 2)
        return np.where((times >= first) & (times < last), boring.rows["rate"][rows], np.nan)

    return pd.DataFrame(np.vstack(drive.each(rates)), columns=seconds).quantile(list(_SHARES)).T


def effects(review: Review) -> pd.DataFrame:
    """For each channel and FPI, against the saved rule: the `typical` and the `largest` move of a cycle's mean, as
    shares, and Spearman's ρ with the class under the `saved` and the `trial` rule.
    """
    saved = review.features.loc[review.saved["cycle"] - 1, list(PAPER_CHANNELS)].reset_index(drop=True)
    trial = review.drive.by_cycle(review.rule, stages.stable_means)[list(PAPER_CHANNELS)]
    saved, trial = (means.assign(fpi=means["thrust"] / means["penetration"]) for means in (saved, trial))
    moves = trial / saved - 1
    classes = pd.Series(ranks(review.saved["class"], review.scheme)).where(review.saved["excluded"].isna())
    classes = classes[classes >= 0]

    def spearman(means: pd.DataFrame) -> pd.Series:
        return means.assign(rank=classes).corr("spearman")["rank"].drop("rank")

    table = {
        "typical": moves.median(),
        "largest": moves.abs().max(),
        "saved": spearman(saved),
        "trial": spearman(trial),
    }
    return pd.DataFrame(table).dropna(how="all")


def sweep(review: Review) -> pd.DataFrame:
    """By threshold (mm/min, or % of the plateau): the share of the boring time `kept`, and the median `scatter`."""
    rule = review.rule.changed(threshold=10, plateau_share=0.7)
    return _sweep(review.drive, rule, review.cycles["plateau"].median())


@lru_cache(maxsize=8)
def _sweep(drive: Drive, rule: Cutting, plateau: float) -> pd.DataFrame:
    if rule.rule == "fixed":
        rules = {value: rule.changed(threshold=value) for value in np.round(np.linspace(0, plateau, 13), 1)}
    else:
        rules = {value: rule.changed(plateau_share=value / 100) for value in np.arange(10, 100, 10)}

    def tried(boring: Boring) -> tuple[int, list[int], list[Floats]]:
        found = [stages.find_stages(boring, rule) for rule in rules.values()]
        kept = [(boring.clock[own.stops] - boring.clock[own.starts]).sum() for own in found]
        return boring.clock[-1], kept, [stages.scatter(boring, own) for own in found]

    whole, kept, scatter = zip(*drive.each(tried), strict=True)
    medians = pd.DataFrame(np.hstack(scatter)).median(axis=1).to_numpy()
    return pd.DataFrame({"kept": np.sum(kept, axis=0) / sum(whole), "scatter": medians}, list(rules))
