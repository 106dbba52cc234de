"""The stacking ensemble."""

from collections.abc import Mapping
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from rockdash.channels import is_kept
from rockdash.classes import Scheme
from rockdash.errors import RockdashError
from rockdash.evaluation.family import Estimator, Family, Fits, copy_of
from rockdash.evaluation.features import common_features
from rockdash.evaluation.plan import Dataset, Plan
from rockdash.findings import Finding, finding
from rockdash.language import N_, listed, term, tr
from rockdash.models import combinations
from rockdash.models.evidence import Evidence, Reaches
from rockdash.models.first_layer import Cache
from rockdash.models.learners import LEARNERS
from rockdash.models.learners.libraries import Unavailable, not_installed
from rockdash.models.learners.sizes import Sizes
from rockdash.progress import Progress
from rockdash.samples import Floats, Samples
from rockdash.settings import Recipe

_FACE_LOG = "face_log"


def left_out(causes: Mapping[str, Finding]) -> list[Finding]:
    """A note for each of some learners, on why a stack does without it."""
    return [finding("learner_left_out", learner=LEARNERS[name][0], cause=cause) for name, cause in causes.items()]


class StackFamily(Family):
    options = ("combination", "meta")
    section = "rockdash.ui.models.stack_views:show"

    def estimator(self, recipe: Recipe, scheme: Scheme, rig: bool) -> Estimator:
        from rockdash.models.stacking import Stack

        weakest = None if rig else "last" if scheme.best_first else "first"  # missing it costs most in a tunnel
        views = combinations.views_of(recipe.features, not rig)
        return Stack(views, recipe.combination, recipe.meta, recipe.seed, weakest, rig, asdict(Sizes()))

    def title(self, recipe: Recipe) -> str:
        name = tr("own") if ":" in recipe.combination else term(recipe.combination.capitalize())
        return f"{self.label} ({name}, {LEARNERS[recipe.meta][0]})"

    def is_quick(self, recipe: Recipe) -> bool:
        return False

    def features(self, samples: Samples, notes: list[Finding]) -> tuple[str, ...]:
        super().features(samples, notes)  # for its notes on absent signals
        common = common_features(samples, [name for name in samples.features if not is_kept(name)], [])
        return tuple(name for name in common if f"{name}_mean" not in common)

    def check(self, samples: Samples, training: Dataset, scheme: Scheme, recipe: Recipe) -> list[Finding]:
        views = combinations.views_of(recipe.features, not samples.is_rig)
        wanted = list(dict.fromkeys(view for view, _ in combinations.parse(recipe.combination) if view != _FACE_LOG))
        absent = [view for view in wanted if view not in views]
        if absent == wanted:
            raise RockdashError(
                tr(
                    "The data has no {views} signal. Choose base models on another view.",
                    views=listed(map(term, absent), "or"),
                )
            )
        if cause := not_installed(recipe.meta):
            raise Unavailable(cause)
        notes = [finding("view_absent", view=view) for view in absent]
        used = (learner for view, learner in combinations.parse(recipe.combination) if view in views)
        notes += left_out({learner: cause for learner in used if (cause := not_installed(learner))})
        if (groups := samples.groups) is not None:
            tests = np.unique([training.classes, groups[training.rows]], axis=1)[0]
            notes += [
                finding("few_recordings", name=scheme.names[rank], count=count)
                for rank, count in enumerate(np.bincount(tests))
                if 0 < count < 3
            ]
        return notes

    def fit_all(self, blank: Estimator, samples: Samples, plan: Plan, progress: Progress, cache: Cache | None) -> Fits:
        from rockdash.evaluation.stack_fitting import fit_stack

        return fit_stack(copy_of(blank), samples, plan, progress, cache)


class GuidedStackFamily(StackFamily):
    """The same ensemble, with the guided model's evidence as a further view."""

    reads_face_log = True

    def estimator(self, recipe: Recipe, scheme: Scheme, rig: bool) -> Estimator:
        stack, bases = super().estimator(recipe, scheme, rig), combinations.parse(recipe.combination)
        if _FACE_LOG not in dict(bases):
            stack.combination = combinations.spell([*bases, *((_FACE_LOG, name) for name in ("lr", "lightgbm", "svm"))])
        return stack

    def inputs(self, estimator: Estimator, samples: Samples, recipe: Recipe, scheme: Scheme, lag: Floats) -> Floats:
        loads = [name for name in recipe.features if name in ("rpm", "torque", "penetration", "thrust")]
        known, own = Evidence(samples, loads, Reaches()), super().inputs(estimator, samples, recipe, scheme, lag)
        terms = pd.DataFrame(known.at_lag(lag[known.rows])[0], known.rows)
        return np.hstack([own, terms.reindex(range(len(samples)))])

    def fit_all(self, blank: Estimator, samples: Samples, plan: Plan, progress: Progress, cache: Cache | None) -> Fits:
        inputs = self.inputs(blank, samples, plan.recipe, plan.scheme, np.full(len(samples), plan.recipe.lag))
        added = ((0, 0), (0, inputs.shape[1] - len(plan.recipe.features)))
        scored, training = (
            replace(data, inputs=inputs[data.rows], gaps=np.pad(data.gaps, added))
            for data in (plan.scored, plan.training)
        )
        views = blank.views | {_FACE_LOG: list(range(len(plan.recipe.features), inputs.shape[1]))}
        stack = copy_of(blank).set_params(views=views)
        return super().fit_all(stack, samples, replace(plan, scored=scored, training=training), progress, cache)


GUIDED_STACKING = GuidedStackFamily(
    "stacking-guided",
    N_("Guided stacking"),
    N_("The stacking ensemble, with the face log behind the cutterhead as a further view."),
)
STACKING = StackFamily(
    "stacking", N_("Stacking"), N_("Several learners on each signal, under a meta-model that weighs them.")
)
