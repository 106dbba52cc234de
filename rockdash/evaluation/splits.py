"""The three validations, as lists of folds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rockdash.errors import RockdashError
from rockdash.language import tr
from rockdash.samples import Floats, Integers

FOLDS = 5
MAX_REFITS = 500
PAPER_TRAINING_SHARE = 200 / 275
PAPER_RIG_SHARE = 0.8


@dataclass(frozen=True)
class Fold:
    """Row numbers to fit on, and row numbers to predict."""

    train: Integers
    test: Integers


def _round_length(metres: float) -> float:
    return float(f"{max(metres, 1):.2g}")


def default_forward(metres: Floats) -> tuple[float, float]:
    """A warm-up of about a quarter of the mapped drive, and a step that refits about ten times (m)."""
    warmup = _round_length(float(np.quantile(metres, 0.25)))
    return warmup, _round_length((float(np.quantile(metres, 0.99)) - warmup) / 10)


def forward_folds(metres: Floats, warmup: float, step: float, lag: float) -> list[Fold]:
    """Refit every `step` metres after the warm-up, on rows at least `lag` metres behind that point."""
    metres = np.where(np.isnan(metres), np.nan, np.fmax.accumulate(metres))  # ground bored again comes later
    refit = np.where(metres >= warmup, (metres - warmup) // step, -1)
    numbers = np.unique(refit[refit >= 0])
    if not len(numbers):
        raise RockdashError(
            tr(
                "The mapped cycles end {end:,.0f} m into the drive, so a warm-up of {warmup:,.0f} m leaves "
                "nothing to score. Shorten the warm-up, or validate in blocks.",
                end=np.nanmax(metres),
                warmup=warmup,
            )
        )
    if len(numbers) > MAX_REFITS:
        raise RockdashError(
            tr(
                "A step of {step:g} m would refit {count:,} times; the limit is {max_refits}. Lengthen it.",
                step=step,
                count=len(numbers),
                max_refits=MAX_REFITS,
            )
        )
    points = warmup + step * numbers
    return [
        Fold(np.flatnonzero((metres <= point - lag) & (metres < point)), np.flatnonzero(refit == number))
        for number, point in zip(numbers, points, strict=True)
    ]


def folds_from(assignment: Integers) -> list[Fold]:
    """Each fold number held out in turn."""
    return [Fold(np.flatnonzero(assignment != k), np.flatnonzero(assignment == k)) for k in np.unique(assignment)]


def block_folds(rows: int) -> list[Fold]:
    """Five folds of contiguous rows."""
    return folds_from(np.arange(rows) * FOLDS // rows)


def group_folds(classes: Integers, groups: Integers) -> list[Fold]:
    """Five folds of whole groups, dealt out class by class so that each fold trains on every class that it can."""
    place = np.unique(classes * (groups.max() + 1) + groups, return_inverse=True)[1]
    return folds_from(place % FOLDS)


def stratified_assignment(classes: Integers, seed: int) -> Integers:
    """Five random folds with equal class shares. Neighbours end up on both sides, so scores are optimistic."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    assignment = np.empty(len(classes), dtype=int)
    assignment[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(classes)) % FOLDS
    return assignment


def stratified_split(classes: Integers, share: float, seed: int) -> Fold:
    """One random split in which `share` of each class trains, and at least one row of it."""
    rng = np.random.default_rng(seed)
    names, counts = np.unique(classes, return_counts=True)
    quota = np.maximum(np.floor(counts * share), 1).astype(int)
    spare = max(round(len(classes) * share) - quota.sum(), 0)
    quota[np.argsort(quota - counts * share, kind="stable")[:spare]] += 1
    train = [rng.permutation(np.flatnonzero(classes == name))[:n] for name, n in zip(names, quota, strict=True)]
    chosen = np.sort(np.concatenate(train))
    return Fold(chosen, np.setdiff1d(np.arange(len(classes)), chosen))


def merge_by_class(features: Floats, classes: Integers) -> tuple[Floats, Integers]:
    """The paper's samples: the mean of each run of rows with one true class, and each run's middle row."""
    run = np.cumsum(np.diff(classes, prepend=-1) != 0)
    _, firsts, lengths = np.unique(run, return_index=True, return_counts=True)
    return pd.DataFrame(features).groupby(run).mean().to_numpy(), firsts + lengths // 2
