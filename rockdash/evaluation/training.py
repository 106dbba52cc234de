"""Carrying out a plan: held-out predictions, then the final model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rockdash.classes import Scheme
from rockdash.evaluation import bootstrap, metrics, splits
from rockdash.evaluation.plan import Dataset, Plan
from rockdash.models import catalog
from rockdash.models.spearman import p_values, resampled_spearman
from rockdash.samples import Floats, Samples

Progress = Callable[[float, str], None]
_RHO_BATCH = 50  # bootstrap draws held in memory at once


@dataclass(frozen=True)
class Outcome:
    """`held_out` is indexed by sample row. `findings` are arrays that explain the model."""

    estimator: Any
    held_out: pd.DataFrame
    findings: dict[str, NDArray[Any]]


def probabilities(estimator: Any, inputs: Floats, classes: int) -> Floats:
    """Class probabilities, with 0 for each class that the model has never seen."""
    full = np.zeros((len(inputs), classes))
    if len(inputs):
        full[:, estimator.classes_] = estimator.predict_proba(inputs)
    return full


def predictions(estimator: Any, inputs: Floats, scheme: Scheme) -> pd.DataFrame:
    """`predicted` and `p_<class>` for each row."""
    shares = probabilities(estimator, inputs, len(scheme.names))
    table = pd.DataFrame(shares, columns=[f"p_{name}" for name in scheme.names])
    table.insert(0, "predicted", pd.array(np.array(scheme.names)[shares.argmax(axis=1)], dtype="str"))
    return table


def train(samples: Samples, plan: Plan, progress: Progress = lambda share, text: None) -> Outcome:
    """Fit and predict each fold, then fit on all training rows."""
    recipe, names = plan.recipe, plan.scheme.names
    parts, fitted = [], []
    for number, fold in enumerate(plan.folds, start=1):
        progress((number - 1) / (len(plan.folds) + 1), f"Fold {number} of {len(plan.folds)}")
        known, held = plan.scored.take(fold.train), plan.scored.take(fold.test)
        fitted.append(_fit(plan, known))
        part = predictions(fitted[-1], held.inputs, plan.scheme).set_axis(held.rows)
        part.insert(0, "class", np.array(names)[held.classes])
        prior = np.bincount(known.classes, minlength=len(names)) / len(known.classes)
        parts.append(part.assign(fold=number, **{f"prior_{n}": p for n, p in zip(names, prior, strict=True)}))
    held_out = pd.concat(parts).sort_index()
    if recipe.validation == "forward":
        held_out["last_mapped"] = samples.last_mapped(samples.metres[held_out.index] - recipe.lag).array

    progress(len(plan.folds) / (len(plan.folds) + 1), "Final model")
    estimator = _fit(plan, plan.training)
    shown, seen = estimator, plan.training
    if recipe.validation == "paper":
        shown, seen = fitted[0], plan.scored.take(plan.folds[0].train)
    findings: dict[str, NDArray[Any]] = {"training_confusion": _confusion(shown, seen, len(names))}
    if catalog.model_named(recipe.model).family == "prototypes":
        findings["fold_prototypes"] = np.array([_prototypes(model, len(names)) for model in fitted])
        findings |= _spearman_findings(estimator, plan) | _stratified_findings(plan, seen)
    return Outcome(estimator, held_out, findings)


def _fit(plan: Plan, data: Dataset) -> Any:
    return catalog.build(plan.recipe).fit(data.inputs, data.classes)


def _confusion(estimator: Any, data: Dataset, classes: int) -> NDArray[Any]:
    return metrics.confusion(data.classes, estimator.predict(data.inputs), classes)


def _prototypes(estimator: Any, classes: int) -> Floats:
    full = np.full((classes, estimator.prototypes_.shape[1]), np.nan)
    full[estimator.classes_] = estimator.prototypes_
    return full


def _spearman_findings(estimator: Any, plan: Plan) -> dict[str, NDArray[Any]]:
    data = plan.training
    group = bootstrap.stretches(len(data.rows))
    counts = bootstrap.draw_counts(group[-1] + 1, plan.recipe.seed)
    draws = [
        resampled_spearman(data.inputs, data.classes, batch[:, group])
        for batch in np.split(counts, len(counts) // _RHO_BATCH)
    ]
    return {
        "spearman_interval": bootstrap.interval(np.vstack(draws)),
        "spearman_p": p_values(estimator.spearman_, len(data.rows)),
    }


def _stratified_findings(plan: Plan, data: Dataset) -> dict[str, NDArray[Any]]:
    """The paper's stability check: five stratified folds of the training samples."""
    classes = len(plan.scheme.names)
    folds = splits.stratified_folds(data.classes, plan.recipe.seed)
    models = [_fit(plan, data.take(fold.train)) for fold in folds]
    return {
        "stratified_prototypes": np.array([_prototypes(model, classes) for model in models]),
        "stratified_confusions": np.array(
            [_confusion(model, data.take(fold.test), classes) for model, fold in zip(models, folds, strict=True)]
        ),
    }
