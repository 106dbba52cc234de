"""k-means under a weighted distance, keeping the convergence curve that scikit-learn's discards."""

import numpy as np

from rockdash.samples import Floats

_MAX_STEPS = 300


def squared_distances(points: Floats, centres: Floats, weights: Floats) -> Floats:
    """Σ wⱼ dⱼ² from each point to each centre, shape (points, centres)."""
    return np.column_stack([np.square(points - centre) @ weights for centre in centres])


def kmeans(points: Floats, weights: Floats, k: int, starts: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The tightest of several runs: its centres, and its mean squared distance after each step."""
    runs = [_lloyd(points, weights, _spread_out(points, weights, k, rng)) for _ in range(starts)]
    return min(runs, key=lambda run: run[1][-1])


def _spread_out(points: Floats, weights: Floats, k: int, rng: np.random.Generator) -> Floats:
    """k-means++: each starting point is drawn in proportion to its squared distance from the others."""
    centres = points[[rng.integers(len(points))]]
    nearest = np.full(len(points), np.inf)
    while len(centres) < k:
        nearest = np.minimum(nearest, squared_distances(points, centres[-1:], weights)[:, 0])
        odds = nearest / nearest.sum() if nearest.any() else None
        centres = np.vstack([centres, points[rng.choice(len(points), p=odds)]])
    return centres


def _lloyd(points: Floats, weights: Floats, centres: Floats) -> tuple[Floats, Floats]:
    columns = np.ascontiguousarray(points.T)
    own = float((np.square(points) @ weights).mean())
    curve: list[float] = []
    for _ in range(_MAX_STEPS):
        # A point's own length is the same for every centre, so one product ranks them.
        partial = (-2 * centres * weights) @ columns + (np.square(centres) @ weights)[:, None]
        nearest = partial.min(axis=0)
        curve.append(max(own + float(nearest.mean()), 0))
        members = (partial == nearest).astype(float)
        sizes = members.sum(axis=1, keepdims=True)
        moved = np.divide(members @ points, sizes, out=centres.copy(), where=sizes > 0)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return centres, np.array(curve)
