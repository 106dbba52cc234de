"""The stacking paper's search for the spacing of the filter bank."""

from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd

from rockdash.evaluation import metrics
from rockdash.evaluation.splits import Fold
from rockdash.language import tr
from rockdash.models import learners, workers
from rockdash.models.learners.sizes import Sizes
from rockdash.progress import Progress
from rockdash.samples import Floats, Integers

DENSE_STEPS, SPARSE_STEPS = (1, 2, 3, 4, 5), (5, 10, 15)


def _forest_accuracy(features: Floats, classes: Integers, folds: list[Fold]) -> float:
    count, matrices = int(classes.max()) + 1, []
    for fold in folds:
        forest = learners.fit("rf", features[fold.train], classes[fold.train], 0, Sizes())
        predicted = learners.predict("rf", forest, features[fold.test], count, Sizes()).argmax(axis=1)
        matrices.append(metrics.confusion(classes[fold.test], predicted, count))
    return float(metrics.accuracy(np.sum(matrices, axis=0)))


def search_bands(
    energies: Callable[[int, int], Floats], classes: Integers, folds: list[Fold], progress: Progress
) -> pd.DataFrame:
    """Held-out accuracy of a random forest on the SLAF that `energies(dense, sparse)` gives, for each spacing."""
    grid = pd.DataFrame(product(DENSE_STEPS, SPARSE_STEPS), columns=["dense", "sparse"]).assign(accuracy=np.nan)
    tasks: list[workers.Task] = [
        (_forest_accuracy, (energies(dense, sparse), classes, folds), False)
        for dense, sparse, _ in grid.itertuples(index=False)
    ]
    for done, (number, accuracy) in enumerate(workers.run_all(tasks, parallel=False), start=1):
        grid.loc[number, "accuracy"] = accuracy
        progress(done / len(tasks), tr("Spacing {done} of {count}", done=done, count=len(tasks)))
    return grid
