"""The guided model: the face log behind the cutterhead, and the machine since."""

from collections.abc import Callable
from copy import copy
from dataclasses import asdict

import numpy as np
import pandas as pd

from rockdash.channels import PAPER_CHANNELS
from rockdash.classes import Scheme
from rockdash.evaluation.family import Estimator, Family, Fits, copy_of
from rockdash.evaluation.features import common_features
from rockdash.evaluation.plan import Plan
from rockdash.findings import Finding
from rockdash.language import N_, tr
from rockdash.models.evidence import Reaches
from rockdash.models.first_layer import Cache
from rockdash.models.guided import Guided, Tuning
from rockdash.progress import Progress
from rockdash.samples import Floats, Integers, Samples, severity
from rockdash.settings import Recipe


class GuidedFamily(Family):
    reads_face_log = as_driven = True
    step = 200.0
    remark = N_(
        "Near the mapping it never names better rock than was last mapped, even where that is the likeliest class."
    )
    section = "rockdash.ui.models.model_views:guided"

    def estimator(self, recipe: Recipe, scheme: Scheme, rig: bool) -> Estimator:
        return Guided(0, [], asdict(Tuning()), asdict(Reaches()))

    def features(self, samples: Samples, notes: list[Finding]) -> tuple[str, ...]:
        return common_features(samples, [name for name in PAPER_CHANNELS if name != "power"], notes)  # it follows

    def classes(self, samples: Samples, met: list[str]) -> Scheme:
        """From the best that is mapped down to the worst that there is."""
        order = samples.scheme.worsening
        return samples.scheme.restricted_to(order[min(map(order.index, {*met, *samples.mapped["class"]})) :])

    def inputs(self, estimator: Estimator, samples: Samples, recipe: Recipe, scheme: Scheme, lag: Floats) -> Floats:
        return estimator.inputs(estimator.known(samples, recipe.features), samples, lag)

    def fit_all(self, blank: Estimator, samples: Samples, plan: Plan, progress: Progress, cache: Cache | None) -> Fits:
        recipe, (model, _) = plan.recipe, self.applied(copy_of(blank), plan.scheme, samples)
        progress(0.2, tr("Refitting along the drive"))
        known = model.known(samples, recipe.features)
        model.set_params(scheme=len(samples.scheme.names)).fit(known, samples, recipe.lag, recipe.step)
        inputs = model.inputs(known, samples, np.full(len(samples), recipe.lag))
        held_out = [model.predict_proba(inputs[plan.scored.rows[fold.test]]) for fold in plan.folds]
        return Fits(held_out, model, model.predict_proba(inputs[plan.training.rows]), inputs=inputs)

    def decide(self, estimator: Estimator, chances: Floats, inputs: Floats | None) -> Integers:
        return estimator.decide(chances, inputs)

    def applied(self, estimator: Estimator, scheme: Scheme, samples: Samples) -> tuple[Estimator, Scheme]:
        """It takes in classes that were first mapped after it was trained."""
        wider = self.classes(samples, list(scheme.names))
        return copy(estimator).set_params(shown=severity(pd.Series(wider.names), samples.scheme).tolist()), wider

    def contributions(
        self, estimator: Estimator, recipe: Recipe, row: Floats, typical: Callable[[], Floats], pair: tuple[int, int]
    ) -> dict[str, float]:
        return estimator.contributions(row)


GUIDED = GuidedFamily(
    "guided", N_("Guided"), N_("Starts from the face log, and weighs how the machine has changed since.")
)
