"""Turning scores into probabilities without changing which class leads."""

import numpy as np

from rockdash.samples import Floats, Integers

_CANDIDATES = 40


def fit_temperature(
    scores: Floats, classes: Integers, limits: tuple[float, float], weights: Floats | None = None
) -> float:
    """The divisor, within limits, under which a softmax of the scores makes the true classes likeliest."""
    from_top = scores - scores.max(axis=1, keepdims=True)
    own = from_top[np.arange(len(classes)), classes]
    candidates = np.geomspace(*limits, _CANDIDATES)
    low, high = 0, _CANDIDATES - 1

    def loss(at: int) -> float:
        total = np.exp(from_top.T / candidates[at]).sum(axis=0)
        return float(np.average(np.log(total) - own / candidates[at], weights=weights))

    while low < high:  # the loss has one minimum
        middle = (low + high) // 2
        low, high = (low, middle) if loss(middle) <= loss(middle + 1) else (middle + 1, high)
    return float(candidates[low])
