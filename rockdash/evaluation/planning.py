"""Everything about a training run that can be settled, and explained, before it starts."""

import numpy as np

from rockdash.classes import Scheme
from rockdash.errors import RockdashError, refusal
from rockdash.evaluation import splits
from rockdash.evaluation.family import Family
from rockdash.evaluation.features import feature_values
from rockdash.evaluation.plan import Dataset, Plan, has_chainage
from rockdash.evaluation.splits import Fold
from rockdash.findings import Finding, finding
from rockdash.language import tr
from rockdash.samples import Floats, Samples, is_constant, ranks
from rockdash.settings import Recipe

MIN_SAMPLES = 10
_RARE = 5


def plan_run(family: Family, samples: Samples, recipe: Recipe) -> Plan:
    """Fill in defaults and make the folds, or explain why this data cannot be trained on."""
    validation = recipe.validation or ("forward" if has_chainage(samples) else "blocks")
    recipe = recipe.changed(model=family.name, validation=validation)
    notes = [*samples.problems, *samples.notes]
    mapped = samples.origin["class"].notna().to_numpy()
    if not mapped.any():
        raise _nothing_mapped(samples)
    if family.reads_face_log and (recipe.validation != "forward" or not has_chainage(samples)):
        raise RockdashError(
            tr(
                "The {family} model reads the face log behind each cycle, so it needs a tunnel with chainage, "
                "and forward validation: any other would show it the classes that it is to be tested on.",
                family=family.label.lower(),
            )
        )
    recipe = recipe.changed(
        features=tuple(map(samples.feature_called, recipe.features)) or family.features(samples, notes)
    )
    if not recipe.features:
        raise RockdashError(
            tr("The mapped recordings have no signal in common. Remove some, or map their columns again.")
        )
    values = feature_values(samples, recipe).to_numpy()
    rows = np.flatnonzero(mapped & np.isfinite(values).all(axis=1))
    if incomplete := mapped.sum() - len(rows):
        notes.append(finding("windows_incomplete" if samples.is_rig else "cycles_incomplete", count=incomplete))
    if any(map(samples.is_optional, recipe.features)) and (lacking := samples.unrecorded(recipe.features).sum()):
        notes.append(finding("cycles_unrecorded", count=lacking))
    classes = samples.origin["class"].iloc[rows]
    scheme = family.classes(samples, list(classes.unique()))
    gaps = samples.features[list(recipe.features)].isna().to_numpy()
    usable = Dataset(values[rows], ranks(classes, scheme), rows, gaps[rows])
    allowed = samples.origin["excluded"].isna().to_numpy()
    training = usable.take(np.flatnonzero(allowed[rows]))
    if excluded := len(rows) - len(training.rows):
        notes.append(finding("cycles_excluded", count=excluded))
    _check_training(training, scheme, recipe, tr(samples.noun), notes)
    notes += family.check(samples, training, scheme, recipe)

    scored = usable
    if recipe.validation == "paper":
        scored, folds = _paper(training, recipe.seed, samples.is_rig)
    elif recipe.validation == "blocks":
        folds = _blocks(samples, usable)
    else:
        recipe, folds = _forward(samples.metres[rows], recipe, family.step)
    folds = [Fold(fold.train[allowed[scored.rows[fold.train]]], fold.test) for fold in folds]
    return Plan(recipe, scheme, training, scored, _fittable(folds, scored, scheme, family, notes), notes)


def _nothing_mapped(samples: Samples) -> RockdashError:
    if samples.is_rig:
        return refusal("no_recording_classes")
    if not len(samples):
        return refusal("no_cycles")
    if samples.mapped.empty:
        return refusal("no_face_log")
    chainage = samples.origin["chainage"].dropna()
    if chainage.empty:
        return refusal("no_chainage")
    return refusal("face_log_elsewhere", low=chainage.min(), high=chainage.max())


def _check_training(training: Dataset, scheme: Scheme, recipe: Recipe, noun: str, notes: list[Finding]) -> None:
    if len(training.rows) < MIN_SAMPLES:
        raise RockdashError(
            tr(
                "Only {count} mapped {noun} can be trained on: too few samples, as at least {min_samples} are "
                "needed. Add more data or more mapping.",
                count=len(training.rows),
                noun=noun,
                min_samples=MIN_SAMPLES,
            )
        )
    counts = np.bincount(training.classes, minlength=len(scheme.names))
    if (counts > 0).sum() < 2:
        raise RockdashError(
            tr(
                "All mapped {noun} are of one class ({names}), so there is nothing to tell apart. Train once a "
                "second class has been mapped.",
                noun=noun,
                names=scheme.names[counts.argmax()],
            )
        )
    notes += [
        finding("class_rare", name=name, count=count)
        for name, count in zip(scheme.names, counts, strict=True)
        if 0 < count < _RARE
    ]
    constant = is_constant(training.inputs)
    if constant.all():
        raise RockdashError(tr("Every chosen feature is constant, so none can tell classes apart. Choose others."))
    notes += [finding("feature_constant", feature=name) for name in np.array(recipe.features)[constant][:5]]


def _forward(metres: Floats, recipe: Recipe, usual_step: float | None) -> tuple[Recipe, list[Fold]]:
    if np.isnan(metres).all():
        raise RockdashError(tr("Forward validation needs chainage, and these samples have none. Use blocks."))
    warmup, step = splits.default_forward(metres[~np.isnan(metres)])
    if usual_step:  # lengthened so that the whole drive stays within the limit on refits
        step = max(usual_step, float(np.ceil(np.nanmax(metres) / splits.MAX_REFITS)))
    warmup, step = recipe.warmup or max(warmup, 2 * recipe.lag), recipe.step or step
    return recipe.changed(warmup=warmup, step=step), splits.forward_folds(metres, warmup, step, recipe.lag)


def _blocks(samples: Samples, usable: Dataset) -> list[Fold]:
    if (groups := samples.groups) is None:
        return splits.block_folds(len(usable.rows))
    if len(np.unique(groups[usable.rows])) == len(np.unique(usable.classes)):
        raise RockdashError(
            tr(
                "Each class has a single recording, so holding one out leaves nothing of its class to learn "
                "from. Add a second recording of each class. The paper's validation needs only one, but is "
                "optimistic."
            )
        )
    return splits.group_folds(usable.classes, groups[usable.rows])


def _paper(training: Dataset, seed: int, rig: bool) -> tuple[Dataset, list[Fold]]:
    scored, share = training, splits.PAPER_RIG_SHARE
    if not rig:
        inputs, middles = splits.merge_by_class(np.where(training.gaps, np.nan, training.inputs), training.classes)
        scored = Dataset(np.nan_to_num(inputs), training.classes[middles], training.rows[middles], np.isnan(inputs))
        share = splits.PAPER_TRAINING_SHARE
    fold = splits.stratified_split(scored.classes, share, seed)
    if len(scored.rows) < 6 or not len(fold.test):
        raise RockdashError(
            tr(
                "The paper's validation merges neighbouring cycles of one class, which leaves only {count} "
                "samples here: too few to split. Use forward or blocks.",
                count=len(scored.rows),
            )
        )
    return scored, [fold]


def _fittable(folds: list[Fold], scored: Dataset, scheme: Scheme, family: Family, notes: list[Finding]) -> list[Fold]:
    usable = [fold for fold in folds if len(fold.train) >= 2]
    if not usable:
        raise RockdashError(
            tr(
                "No mapped cycles lie far enough behind the scored ones to train on. Lengthen the warm-up, "
                "shorten the lag, or validate in blocks."
            )
        )
    if skipped := sum(len(fold.test) for fold in folds if len(fold.train) < 2):
        notes.append(finding("samples_unscored", count=skipped))
    unseen = np.concatenate(
        [scored.classes[f.test][~np.isin(scored.classes[f.test], scored.classes[f.train])] for f in usable]
    )
    kind = "class_unseen_guessed" if family.as_driven else "class_unseen"
    notes += [
        finding(kind, name=scheme.names[rank], count=count)
        for rank, count in zip(*np.unique(unseen, return_counts=True), strict=True)
    ]
    return usable
