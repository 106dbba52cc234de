"""Bootstrap intervals. Neighbouring samples are near copies, so whole stretches are resampled."""

import numpy as np

from rockdash.samples import Floats, Integers, Samples

DRAWS = 1000
STRETCHES = 30


def stretches(rows: int) -> Integers:
    """Each row's stretch, when rows in driving order are cut into about thirty."""
    return np.arange(rows) * min(STRETCHES, rows) // rows


def units(samples: Samples, rows: Integers) -> Integers:
    """What is resampled whole, numbered from 0 for each of some rows: its recording, or else its stretch."""
    groups = samples.groups
    return stretches(len(rows)) if groups is None else np.unique(groups[rows], return_inverse=True)[1]


def draw_counts(groups: int, seed: int, draws: int = DRAWS) -> Floats:
    """How often each group occurs in each draw, shape (draws, groups)."""
    return np.random.default_rng(seed).multinomial(groups, np.full(groups, 1 / groups), draws).astype(float)


def resampled_confusions(truth: Integers, predicted: Floats, group: Integers, seed: int) -> Floats:
    """Confusion matrices of draws of whole groups. `predicted` has a row of class shares per sample."""
    classes = predicted.shape[1]
    per_group = np.zeros((group.max() + 1, classes, classes))
    np.add.at(per_group, (group, truth), predicted)
    return np.tensordot(draw_counts(len(per_group), seed), per_group, axes=1)


def stratified_accuracies(matrix: Integers, seed: int) -> Floats:
    """Accuracy in the paper's bootstrap, which draws single samples within each class."""
    totals = matrix.sum(axis=1)
    hits = np.random.default_rng(seed).binomial(totals, matrix.diagonal() / np.maximum(totals, 1), (DRAWS, len(totals)))
    return hits.sum(axis=1) / totals.sum()


def interval(draws: Floats) -> Floats:
    """The central 95% of the draws, as low and high along the first axis."""
    return np.nanquantile(draws, [0.025, 0.975], axis=0)
