"""Carrying out a plan: held-out predictions, the final model, and what explains it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rockdash.classes import Scheme
from rockdash.errors import RockdashError
from rockdash.evaluation import metrics
from rockdash.evaluation.family import Family, Fits
from rockdash.evaluation.plan import Dataset, Plan, has_chainage
from rockdash.evaluation.planning import plan_run
from rockdash.findings import Finding
from rockdash.models.first_layer import Cache
from rockdash.progress import Progress, part_of
from rockdash.samples import Floats, Integers, Samples


@dataclass(frozen=True)
class Outcome:
    """`held_out` is indexed by sample row. `diagnostics` are arrays that explain the model."""

    estimator: Any
    held_out: pd.DataFrame
    diagnostics: dict[str, NDArray[Any]]
    left_out: dict[str, Finding]
    fallback: Any = None  # the same model without vibration, for the cycles that have none


def predictions(chances: Floats, decided: Integers, scheme: Scheme) -> pd.DataFrame:
    """`predicted` and `p_<class>` for each row of probabilities."""
    table = pd.DataFrame(chances, columns=[f"p_{name}" for name in scheme.names])
    table.insert(0, "predicted", pd.array(np.array(scheme.names)[decided], dtype="str"))
    return table


def train(family: Family, blank: Any, samples: Samples, plan: Plan, progress: Progress, cache: Cache | None) -> Outcome:
    """Fit copies of an unfitted estimator on each fold, and on all training rows."""
    plain, second = tuple(samples.required(plan.recipe.features)), None
    if 0 < len(plain) < len(plan.recipe.features) and not family.as_driven:
        with suppress(RockdashError):  # a stack of the vibration view alone has nothing to fall back on
            second = plan_run(family, samples, plan.recipe.changed(features=plain))
    if second is None:
        return _train(family, blank, samples, plan, progress, cache)
    outcome = _train(family, blank, samples, plan, part_of(progress, 0, 0.6), cache)
    other = family.estimator(second.recipe, second.scheme, samples.is_rig)
    fallback = _train(family, other, samples, second, part_of(progress, 0.6, 1), cache)
    rows = fallback.held_out.index[samples.unrecorded(plan.recipe.features)[fallback.held_out.index]]
    outcome.held_out.update(fallback.held_out.loc[rows].filter(regex="^p(_|redicted)"))
    return replace(outcome, fallback=fallback.estimator)


def _train(
    family: Family, blank: Any, samples: Samples, plan: Plan, progress: Progress, cache: Cache | None
) -> Outcome:
    fits, count = family.fit_all(blank, samples, plan, progress, cache), len(plan.scheme.names)
    confusion = metrics.confusion(plan.training.classes, _decided(family, fits, fits.own, plan.training.rows), count)
    if plan.recipe.validation == "paper" and fits.fold_models:
        confusion = confusion_on(fits.fold_models[0], plan.scored.split(plan.folds[0])[0], count)
    diagnostics = fits.diagnostics | {"training_confusion": confusion}
    return Outcome(fits.estimator, _held_out(family, samples, plan, fits), diagnostics, fits.left_out)


def _decided(family: Family, fits: Fits, chances: Floats, rows: Integers) -> Integers:
    return family.decide(fits.estimator, chances, None if fits.inputs is None else fits.inputs[rows])


def _held_out(family: Family, samples: Samples, plan: Plan, fits: Fits) -> pd.DataFrame:
    names, folds, classes = plan.scheme.names, plan.folds, plan.scored.classes
    tested, chances = np.concatenate([fold.test for fold in folds]), np.vstack(fits.held_out)
    rows, number = plan.scored.rows[tested], np.repeat(np.arange(len(folds)), [len(fold.test) for fold in folds])
    held_out = predictions(chances, _decided(family, fits, chances, rows), plan.scheme).set_axis(rows)
    held_out.insert(0, "class", np.array(names)[classes[tested]])
    priors = np.array([np.bincount(classes[fold.train], minlength=len(names)) / len(fold.train) for fold in folds])
    shares = {f"prior_{name}": share for name, share in zip(names, priors[number].T, strict=True)}
    held_out = held_out.assign(fold=number + 1, **shares).sort_index()
    if has_chainage(samples):
        held_out["last_mapped"] = samples.last_mapped(samples.metres[held_out.index] - plan.recipe.lag).array
    return held_out


def confusion_on(estimator: Any, data: Dataset, classes: int) -> NDArray[Any]:
    return metrics.confusion(data.classes, estimator.predict(data.inputs), classes)
