"""The small random forest that the SW-SPC paper compares with."""

from rockdash.classes import Scheme
from rockdash.evaluation.family import Estimator, Family, copy_of
from rockdash.evaluation.plan import Dataset
from rockdash.language import N_
from rockdash.samples import Samples
from rockdash.settings import Recipe


class ForestFamily(Family):
    options = ("grid_search",)
    section = "rockdash.ui.models.model_views:forest"

    def estimator(self, recipe: Recipe, scheme: Scheme, rig: bool) -> Estimator:
        from rockdash.models.forest import Forest

        return Forest(grid_search=recipe.grid_search, random_state=recipe.seed)

    def is_quick(self, recipe: Recipe) -> bool:
        return not recipe.grid_search

    def fit(self, blank: Estimator, samples: Samples, data: Dataset) -> Estimator:
        groups = samples.groups
        return copy_of(blank).fit(data.inputs, data.classes, None if groups is None else groups[data.rows])


FOREST = ForestFamily("forest", N_("Random forest"), N_("The small forest that the SW-SPC paper compares with."))
