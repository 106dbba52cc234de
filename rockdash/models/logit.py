"""A logistic regression that is refitted as the drive goes on, at little more than the cost of one fit."""

from dataclasses import dataclass

import numpy as np

from rockdash.samples import Flags, Floats, Integers

_GROWTH = 1.5  # of the rows, between fits from the first row on
_BLOCK = 1024  # rows at a time, which stay in the processor's cache


def expit(odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)


@dataclass(frozen=True)
class Cases:
    """Some `rows` of a table of terms, each with its outcome and weight. Several fits share one table."""

    terms: Floats
    rows: Integers
    outcome: Flags
    weights: Floats

    def __getitem__(self, part: slice) -> "Cases":
        return Cases(self.terms, self.rows[part], self.outcome[part], self.weights[part])


def fit_logit(cases: Cases, mean: Floats, precision: Floats, start: Floats) -> tuple[Floats, Floats]:
    """The likeliest coefficients under a normal prior, and the precision about them. Newton's method, damped."""

    def measured(trial: Floats) -> tuple[float, Floats, Floats]:
        """The loss, its downward slope and its curvature."""
        slope, curvature = precision @ (mean - trial), precision.copy()
        loss = (mean - trial) @ slope / 2
        for first in range(0, len(cases.rows), _BLOCK):
            block = cases[first : first + _BLOCK]
            terms = block.terms[block.rows]
            chance = expit(odds := terms @ trial)
            scaled = np.multiply(terms, np.sqrt(block.weights * chance * (1 - chance))[:, None], dtype=np.float32)
            loss += block.weights @ (np.logaddexp(0, odds) - block.outcome * odds)
            slope += (block.weights * (block.outcome - chance)) @ terms
            curvature += scaled.T @ scaled
        return float(loss), slope, curvature

    found, (least, slope, curvature) = start, measured(start)
    for _ in range(50):
        step = np.linalg.solve(curvature, slope)
        if slope @ step < 1e-2:
            return found + step, curvature
        while (reached := measured(found + step))[0] > least:
            step = step / 2
        found, (least, slope, curvature) = found + step, reached
    return found, curvature


def fit_in_turn(cases: Cases, ends: Integers, mean: Floats, penalty: float) -> Floats:
    """Coefficients for the first `end` cases, for each of the rising `ends`.

    Until the cases have grown by half, the last fit stands for the older ones, as a normal prior.
    """
    ridge = penalty * np.eye(len(mean))
    prior: tuple[Floats, Floats] = mean, ridge
    settled, done, fits = 0, 0, [mean]
    for end in ends:
        whole = end > _GROWTH * settled
        centre, precision = (mean, ridge) if whole else prior
        if end > done:
            prior = fit_logit(cases[0 if whole else done : end], centre, precision, prior[0])
        settled, done = end if whole else settled, end
        fits.append(prior[0])
    return np.array(fits[1:])
