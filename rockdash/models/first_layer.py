"""The stack's base models: five fold models each, their out-of-fold output, and a cache for both."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rockdash.findings import Finding
from rockdash.language import tr
from rockdash.models import learners
from rockdash.models.combinations import Base, label
from rockdash.models.learners import State, part, under
from rockdash.models.learners.libraries import Unavailable, load
from rockdash.models.learners.sizes import Sizes
from rockdash.progress import Progress, no_progress
from rockdash.samples import Floats, Integers

FOLDS = 5


class Cache(Protocol):
    def get(self, key: str) -> State | None: ...
    def put(self, key: str, arrays: State) -> None: ...


@dataclass(frozen=True)
class BaseFit:
    """One base model on one training part. Without `ahead` to predict, its fold models are kept instead."""

    base: Base
    features: Floats
    classes: Integers
    folds: Integers
    class_count: int
    seed: int
    sizes: Sizes
    ahead: Floats | None = None

    def key(self) -> str:
        digest = hashlib.sha256(
            repr((self.base[1], self.class_count, self.seed, self.sizes, learners.edition())).encode()
        )
        for array in (self.features, self.classes, self.folds, self.ahead):
            digest.update(b"none" if array is None else repr(array.shape).encode() + array.tobytes())
        return digest.hexdigest()[:24]


def inner_folds(classes: Integers, groups: Integers | None) -> Integers:
    """A fold number for each row. Groups stay whole; a class without two groups is cut into contiguous parts."""
    folds, dealt = np.zeros(len(classes), dtype=int), 0
    for rank in np.unique(classes):
        rows = np.flatnonzero(classes == rank)
        unit = np.zeros(1, int) if groups is None else np.unique(groups[rows], return_inverse=True)[1]
        if not unit.any():
            unit = np.arange(len(rows)) * min(FOLDS, len(rows)) // len(rows)
        folds[rows] = (dealt + unit) % FOLDS
        dealt += unit.max() + 1
    return folds


def mean_of_folds(learner: str, models: State, features: Floats, class_count: int, sizes: Sizes) -> Floats:
    """What a base model says of new rows: the mean of its fold models."""
    states = [state for fold in range(FOLDS) if (state := part(models, str(fold)))]
    return np.mean([learners.predict(learner, state, features, class_count, sizes) for state in states], axis=0)


def _work(base_fit: BaseFit) -> State | Finding:
    try:
        load(base_fit.base[1])
    except Unavailable as error:
        return error.finding
    learner, count, sizes = base_fit.base[1], base_fit.class_count, base_fit.sizes
    models: State = {}
    out_of_fold, seconds = np.zeros((len(base_fit.classes), count)), []
    for fold in np.unique(base_fit.folds):
        held, began = base_fit.folds == fold, time.perf_counter()
        known = ~held if (~held).any() else held
        state = learners.fit(
            learner, base_fit.features[known], base_fit.classes[known], base_fit.seed + int(fold), sizes
        )
        out_of_fold[held] = learners.predict(learner, state, base_fit.features[held], count, sizes)
        models |= under(fold, state)
        seconds.append(time.perf_counter() - began)
    # The median leaves out the first fold's loading of the library.
    result: State = {"out_of_fold": out_of_fold, "seconds": np.array(np.median(seconds) * len(seconds))}
    if gains := [array for name, array in models.items() if name.endswith("importances")]:
        result["importances"] = np.mean(gains, axis=0)
    if base_fit.ahead is None:
        return (
            result | under("models", models) | {"own": mean_of_folds(learner, models, base_fit.features, count, sizes)}
        )
    return result | {"ahead": mean_of_folds(learner, models, base_fit.ahead, count, sizes)}


def fitted(base_fits: Sequence[BaseFit], results: Sequence[State | Finding]) -> dict[Base, State]:
    """The results by base model, less those whose library is missing. If that is all of them, it says why."""
    found = {fit.base: result for fit, result in zip(base_fits, results, strict=True) if isinstance(result, dict)}
    if not found and isinstance(cause := results[0], Finding):
        raise Unavailable(cause)
    return found


def fit_bases(
    base_fits: Sequence[BaseFit], cache: Cache | None = None, progress: Progress = no_progress
) -> list[State | Finding]:
    """The result of each fit, or why its library is missing. Equal and cached ones are not fitted again."""
    from rockdash.models import workers  # joblib is too slow to load for the first page

    keys = [base_fit.key() for base_fit in base_fits]
    distinct = dict(zip(keys, base_fits, strict=True))
    results: dict[str, State | Finding] = {
        key: found for key in distinct if cache and (found := cache.get(key)) is not None
    }
    missing = [key for key in distinct if key not in results]
    tasks: list[workers.Task] = [
        (_work, (distinct[key],), learners.is_network(distinct[key].base[1])) for key in missing
    ]
    bases = {distinct[key].base for key in missing}
    if tasks:
        progress(0, tr("Starting {count} base models", count=len(bases)))
    for done, (number, result) in enumerate(workers.run_all(tasks), start=1):
        results[missing[number]] = result
        if cache and isinstance(result, dict):
            cache.put(missing[number], result)
        left = {distinct[key].base for key in missing if key not in results}
        base, count = label(distinct[missing[number]].base), len(bases)
        text = tr("{base}; {done} of {count} base models done", base=base, done=len(bases - left), count=count)
        progress(done / len(tasks), text)
    return [results[key] for key in keys]
