"""SW-SPC and its variants, with the paper's checks of their weights and prototypes."""

from dataclasses import dataclass, replace

import numpy as np

from rockdash.classes import Scheme
from rockdash.evaluation import bootstrap, splits
from rockdash.evaluation.family import Estimator, Family, Fits
from rockdash.evaluation.plan import Plan
from rockdash.evaluation.training import confusion_on
from rockdash.language import N_
from rockdash.models.first_layer import Cache
from rockdash.progress import Progress
from rockdash.samples import Floats, Samples
from rockdash.settings import Recipe

_RHO_BATCH = 50  # bootstrap draws held in memory at once


@dataclass(frozen=True)
class PrototypeFamily(Family):
    weighted: bool = True
    prototypes: str = "kmeans"

    section = "rockdash.ui.models.prototype_views:show"

    def estimator(self, recipe: Recipe, scheme: Scheme, rig: bool) -> Estimator:
        from rockdash.models.prototypes import SWSPC

        return SWSPC(self.weighted, self.prototypes, random_state=recipe.seed)

    def fit_all(self, blank: Estimator, samples: Samples, plan: Plan, progress: Progress, cache: Cache | None) -> Fits:
        from rockdash.models.spearman import p_values, resampled_spearman

        fits, data, count = (
            super().fit_all(blank, samples, plan, progress, cache),
            plan.training,
            len(plan.scheme.names),
        )
        group = bootstrap.units(samples, data.rows)
        counts = bootstrap.draw_counts(group.max() + 1, plan.recipe.seed)
        batches = np.split(counts, len(counts) // _RHO_BATCH)
        draws = np.vstack([resampled_spearman(data.inputs, data.classes, batch[:, group]) for batch in batches])
        # The paper's stability check: five stratified folds of its training samples.
        own = plan.scored.split(plan.folds[0])[0] if plan.recipe.validation == "paper" else data
        folds = splits.folds_from(splits.stratified_assignment(own.classes, plan.recipe.seed))
        models = [self.fit(blank, samples, own.take(fold.train)) for fold in folds]
        confusions = [
            confusion_on(model, own.take(fold.test), count) for model, fold in zip(models, folds, strict=True)
        ]
        diagnostics = {
            "fold_prototypes": _prototypes(fits.fold_models, count),
            "spearman_interval": bootstrap.interval(draws),
            "spearman_draws": np.sort(draws, axis=0)[4::10].astype(np.float32),
            "spearman_p": p_values(fits.estimator.spearman_, len(data.rows)),
            "stratified_prototypes": _prototypes(models, count),
            "stratified_confusions": np.array(confusions),
        }
        return replace(fits, diagnostics=diagnostics)


def _prototypes(models: list[Estimator], classes: int) -> Floats:
    full = np.full((len(models), classes, models[0].prototypes_.shape[1]), np.nan)
    for own, model in zip(full, models, strict=True):
        own[model.classes_] = model.prototypes_
    return full


SW_SPC = PrototypeFamily(
    "swspc", "SW-SPC", N_("Groups samples around prototypes, weighing channels by how they follow the class.")
)
VARIANTS = (
    PrototypeFamily("swspc-unweighted", N_("Prototypes, unweighted"), N_("SW-SPC with equal weights."), False),
    PrototypeFamily("centroid", N_("Nearest centroid"), N_("Class means, under SW-SPC's weights."), True, "centroids"),
    PrototypeFamily("centroid-unweighted", N_("Nearest centroid, unweighted"), N_("Class means."), False, "centroids"),
)
