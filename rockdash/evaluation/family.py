"""What the rest of rockdash asks of a kind of model. Only `estimator` has no default."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from rockdash.channels import PAPER_CHANNELS, SIGNALS, describe, signal_of
from rockdash.classes import Scheme
from rockdash.evaluation.features import common_features, feature_values
from rockdash.evaluation.plan import Dataset, Plan
from rockdash.findings import Finding
from rockdash.language import N_, tr
from rockdash.models.first_layer import Cache
from rockdash.models.learners import State, part, under
from rockdash.progress import Progress
from rockdash.samples import Floats, Integers, Samples
from rockdash.settings import Recipe

Estimator = Any  # a scikit-learn classifier whose parameters fit JSON, and whose learned state is arrays


@dataclass(frozen=True)
class Fits:
    """Held-out probabilities for each fold, and the final model with its probabilities on its own rows."""

    held_out: list[Floats]
    estimator: Estimator
    own: Floats
    fold_models: list[Estimator] = field(default_factory=list)
    diagnostics: State = field(default_factory=dict)
    inputs: Floats | None = None  # of every sample, for a family that decides by them
    left_out: dict[str, Finding] = field(default_factory=dict)  # learners, with why their library is missing


def probabilities(estimator: Estimator, inputs: Floats, classes: int) -> Floats:
    """Class probabilities, with 0 for each class that the model has never seen."""
    full = np.zeros((len(inputs), classes))
    if len(inputs):
        full[:, estimator.classes_] = estimator.predict_proba(inputs)
    return full


@dataclass(frozen=True)
class Family(ABC):
    name: str
    english_label: str
    english_summary: str = ""

    options: ClassVar[tuple[str, ...]] = ()  # the fields of a recipe that only this family uses
    reads_face_log: ClassVar[bool] = False
    as_driven: ClassVar[bool] = False  # its model keeps every refit, and answers for each cycle as it could have then
    step: ClassVar[float | None] = None  # m between refits, unless the recipe says
    remark: ClassVar[str] = ""  # said beside its answers
    section: ClassVar[str] = "rockdash.ui.models.prototype_views:distributions"  # draws a run on the Model page

    @property
    def label(self) -> str:
        return tr(self.english_label)

    @property
    def summary(self) -> str:
        return tr(self.english_summary)

    @abstractmethod
    def estimator(self, recipe: Recipe, scheme: Scheme, rig: bool) -> Estimator:
        """An unfitted estimator. All that its predictions depend on must be in its parameters, or be learned."""

    def title(self, recipe: Recipe) -> str:
        return self.label

    def is_quick(self, recipe: Recipe) -> bool:
        """Whether it trains in a few seconds, so that a process of its own is not worth starting."""
        return True

    def features(self, samples: Samples, notes: list[Finding]) -> tuple[str, ...]:
        """Its usual features."""
        statistics = {s: ["rms"] if s.startswith("vibration") else ["mean", "peak"] for s in SIGNALS}
        of_rig = [f"{signal}_{name}" for signal, names in statistics.items() for name in names]
        return common_features(samples, of_rig if samples.is_rig else PAPER_CHANNELS, notes)

    def classes(self, samples: Samples, met: list[str]) -> Scheme:
        """The classes that it gives probabilities for."""
        return samples.scheme.restricted_to(met)

    def decide(self, estimator: Estimator, chances: Floats, inputs: Floats | None) -> Integers:
        return chances.argmax(axis=1)

    def check(self, samples: Samples, training: Dataset, scheme: Scheme, recipe: Recipe) -> list[Finding]:
        """Refuse what it cannot train on, and give notes on the rest."""
        return []

    def inputs(self, estimator: Estimator, samples: Samples, recipe: Recipe, scheme: Scheme, lag: Floats) -> Floats:
        """What it sees of each sample, with the face log `lag` metres behind. Rows with NaN cannot be predicted."""
        return feature_values(samples, recipe).to_numpy()

    def fit(self, blank: Estimator, samples: Samples, data: Dataset) -> Estimator:
        return copy_of(blank).fit(data.inputs, data.classes)

    def fit_all(self, blank: Estimator, samples: Samples, plan: Plan, progress: Progress, cache: Cache | None) -> Fits:
        """Fit and predict each fold, then fit on all training rows."""
        scored, training, count = plan.scored, plan.training, len(plan.scheme.names)
        models, held_out = [], []
        for number, fold in enumerate(plan.folds):
            progress(
                number / (len(plan.folds) + 1), tr("Fold {number} of {count}", number=number + 1, count=len(plan.folds))
            )
            known, ahead = scored.split(fold)
            models.append(self.fit(blank, samples, known))
            held_out.append(probabilities(models[-1], ahead, count))
        progress(len(plan.folds) / (len(plan.folds) + 1), tr("Final model"))
        estimator = self.fit(blank, samples, training)
        return Fits(held_out, estimator, probabilities(estimator, training.inputs, count), models)

    def save(self, estimator: Estimator) -> State:
        """Everything that an estimator has learned, as a flat set of arrays."""
        state: State = {}
        for name, value in vars(estimator).items():
            if name.endswith("_"):
                state |= under(name, value) if isinstance(value, dict) else {name: np.asarray(value)}
        return state

    def restore(self, blank: Estimator, state: State) -> Estimator:
        for name in {key.partition("/")[0] for key in state}:
            value = state.get(name)
            setattr(blank, name, part(state, name) if value is None else value if value.ndim else value.item())
        return blank

    def applied(self, estimator: Estimator, scheme: Scheme, samples: Samples) -> tuple[Estimator, Scheme]:
        """The model and its classes, for samples that may have changed since it was trained."""
        return estimator, scheme

    def contributions(
        self, estimator: Estimator, recipe: Recipe, row: Floats, typical: Callable[[], Floats], pair: tuple[int, int]
    ) -> dict[str, float]:
        """How far the log odds between two classes fall when one signal's features get their typical values."""
        further = [N_("Face log and trend")] * (len(row) - len(recipe.features))
        signals, usual = np.array([*map(signal_of, recipe.features), *further]), typical()
        names = list(dict.fromkeys(signals.tolist()))
        trials = np.array([row, *(np.where(signals == name, usual, row) for name in names)])
        chances = probabilities(estimator, trials, max(*pair, *estimator.classes_) + 1) + 1e-4
        odds = np.log(chances[:, pair[0]] / chances[:, pair[1]])
        return {
            tr(name) if name in further else describe(name).label: float(odds[0] - other)
            for name, other in zip(names, odds[1:], strict=True)
        }


def copy_of(blank: Estimator) -> Estimator:
    return type(blank)(**blank.get_params(deep=False))
