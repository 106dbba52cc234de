"""Everything about a training run that can be settled, and explained, before it starts."""

from dataclasses import dataclass

import numpy as np

from rockdash.channels import FIVE_CHANNELS, describe
from rockdash.classes import Scheme
from rockdash.errors import RockdashError
from rockdash.evaluation import splits
from rockdash.evaluation.splits import Fold
from rockdash.models.catalog import model_named
from rockdash.samples import Floats, Integers, Samples, ranks
from rockdash.settings import Recipe

MIN_SAMPLES = 10
_RARE = 5


@dataclass(frozen=True)
class Dataset:
    """Model inputs with class ranks, and the row of the samples that each stands for."""

    inputs: Floats
    classes: Integers
    rows: Integers

    def take(self, positions: Integers) -> "Dataset":
        return Dataset(self.inputs[positions], self.classes[positions], self.rows[positions])


@dataclass(frozen=True)
class Plan:
    """`folds` index `scored`. The final model is fitted on `training`, whatever the validation."""

    recipe: Recipe  # with every default filled in
    scheme: Scheme  # the classes that occur
    training: Dataset
    scored: Dataset
    folds: list[Fold]
    notes: list[str]


def model_inputs(samples: Samples, recipe: Recipe) -> Floats:
    """What the recipe's model sees of each sample. Rows with NaN cannot be predicted."""
    if absent := [name for name in recipe.features if name not in samples.features]:
        raise RockdashError(
            f"The data has no {', '.join(absent)}. Choose features from: {', '.join(samples.features)}."
        )
    return samples.features[list(recipe.features)].to_numpy(float)


def plan_run(samples: Samples, recipe: Recipe) -> Plan:
    """Fill in defaults and make the folds, or explain why this data cannot be trained on."""
    model_named(recipe.model)
    notes: list[str] = []
    mapped = samples.origin["class"].notna().to_numpy()
    if not mapped.any():
        raise RockdashError(_nothing_mapped(samples))
    recipe = recipe.changed(features=recipe.features or _default_features(samples, notes))
    inputs = model_inputs(samples, recipe)
    rows = np.flatnonzero(mapped & np.isfinite(inputs).all(axis=1))
    if incomplete := mapped.sum() - len(rows):
        notes.append(
            f"{incomplete:,} mapped cycles have no stable stage or lack a channel. They are neither trained on "
            "nor scored, and may be the weakest ground."
        )
    scheme = samples.scheme.restricted_to(samples.origin["class"].iloc[rows])
    usable = Dataset(inputs[rows], ranks(samples.origin["class"].iloc[rows], scheme), rows)
    allowed = samples.origin["excluded"].isna().to_numpy()
    training = usable.take(np.flatnonzero(allowed[rows]))
    if excluded := len(rows) - len(training.rows):
        notes.append(f"{excluded:,} excluded cycles are not trained on. They are still scored.")
    _check_training(training, scheme, recipe, notes)

    placed = np.isfinite(samples.metres[rows])
    recipe = recipe.changed(validation=recipe.validation or ("forward" if placed.mean() > 0.5 else "blocks"))
    scored = usable
    if recipe.validation == "paper":
        scored, folds = _paper(training, recipe.seed)
    elif recipe.validation == "blocks":
        folds = splits.block_folds(len(rows))
    else:
        if not placed.any():
            raise RockdashError("Forward validation needs chainage, and these samples have none. Use blocks.")
        warmup, step = splits.default_forward(samples.metres[rows][placed])
        warmup, step = recipe.warmup or max(warmup, 2 * recipe.lag), recipe.step or step
        recipe = recipe.changed(warmup=warmup, step=step)
        folds = splits.forward_folds(samples.metres[rows], warmup, step, recipe.lag)
    folds = [Fold(fold.train[allowed[scored.rows[fold.train]]], fold.test) for fold in folds]
    return Plan(recipe, scheme, training, scored, _fittable(folds, scored, scheme, notes), notes)


def _nothing_mapped(samples: Samples) -> str:
    if not len(samples):
        return "There are no cycles to train on. Add tunnelling data under Data."
    if samples.mapped.empty:
        return "No cycle has a mapped class. Add a face log under Data (or run: rockdash labels PROJECT FILE)."
    chainage = samples.origin["chainage"].dropna()
    if chainage.empty:
        return "The cycles have no chainage, so the face log cannot be matched to them. Map it under Data."
    return (
        f"The cycles lie between chainage {chainage.min():,.0f} and {chainage.max():,.0f} m, and the face log "
        "covers none of them. Check that both use the same chainage."
    )


def _default_features(samples: Samples, notes: list[str]) -> tuple[str, ...]:
    present = samples.features[samples.origin["class"].notna()].notna().sum()
    chosen = tuple(name for name in FIVE_CHANNELS if present[name] >= 0.5 * present.max())
    if lacking := [describe(name).label.lower() for name in FIVE_CHANNELS if name not in chosen]:
        notes.append(f"Most mapped cycles have no {' or '.join(lacking)}, so the model does without.")
    return chosen


def _check_training(training: Dataset, scheme: Scheme, recipe: Recipe, notes: list[str]) -> None:
    if len(training.rows) < MIN_SAMPLES:
        raise RockdashError(
            f"Only {len(training.rows)} mapped cycles can be trained on, and at least {MIN_SAMPLES} are needed. "
            "Add more data, extend the face log, or lower the stable-stage threshold."
        )
    counts = np.bincount(training.classes, minlength=len(scheme.names))
    if (counts > 0).sum() < 2:
        raise RockdashError(
            f"All mapped cycles are of one class ({scheme.names[counts.argmax()]}), so there is nothing to tell "
            "apart. Train once the face log holds a second class."
        )
    notes += [
        f"Class {name} has only {count} sample{'s' * int(count != 1)} to learn from, so its scores mean little."
        for name, count in zip(scheme.names, counts, strict=True)
        if count < _RARE
    ]
    constant = np.ptp(training.inputs, axis=0) <= 1e-9 * np.abs(training.inputs).max(axis=0)
    if constant.all():
        raise RockdashError("Every chosen feature is constant, so none can tell classes apart. Choose others.")
    notes += [
        f"{describe(name).label} ({name}) is constant in the training samples, so it gets no weight."
        for name in np.array(recipe.features)[constant]
    ]


def _paper(training: Dataset, seed: int) -> tuple[Dataset, list[Fold]]:
    inputs, middles = splits.merge_by_class(training.inputs, training.classes)
    merged = Dataset(inputs, training.classes[middles], training.rows[middles])
    fold = splits.stratified_split(merged.classes, splits.PAPER_TRAINING_SHARE, seed)
    if len(merged.rows) < 6 or not len(fold.test):
        raise RockdashError(
            f"The paper's validation merges neighbouring cycles of one class, which leaves only {len(merged.rows)} "
            "samples here: too few to split. Use forward or blocks."
        )
    return merged, [fold]


def _fittable(folds: list[Fold], scored: Dataset, scheme: Scheme, notes: list[str]) -> list[Fold]:
    usable = [fold for fold in folds if len(fold.train) >= 2]
    if not usable:
        raise RockdashError(
            "No mapped cycles lie far enough behind the scored ones to train on. Lengthen the warm-up, shorten "
            "the lag, or validate in blocks."
        )
    if skipped := sum(len(fold.test) for fold in folds if len(fold.train) < 2):
        notes.append(f"{skipped:,} cycles had no mapped ground behind them to train on, and are not scored.")
    unseen = np.concatenate(
        [scored.classes[f.test][~np.isin(scored.classes[f.test], scored.classes[f.train])] for f in usable]
    )
    notes += [
        f"{count:,} held-out samples of class {scheme.names[rank]} come up when the model has never seen that "
        "class. They count as errors."
        for rank, count in zip(*np.unique(unseen, return_counts=True), strict=True)
    ]
    return usable
