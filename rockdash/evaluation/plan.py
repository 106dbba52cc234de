"""What a training run is to do."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rockdash.classes import Scheme
from rockdash.evaluation.splits import Fold
from rockdash.findings import Finding
from rockdash.samples import Flags, Floats, Integers, Samples
from rockdash.settings import Recipe


@dataclass(frozen=True)
class Dataset:
    """Model inputs with class ranks, and the row of the samples that each stands for."""

    inputs: Floats
    classes: Integers
    rows: Integers
    gaps: Flags  # the inputs that stand in for a missing recording

    def take(self, positions: Integers) -> "Dataset":
        return Dataset(self.inputs[positions], self.classes[positions], self.rows[positions], self.gaps[positions])

    def split(self, fold: Fold) -> tuple["Dataset", Floats]:
        """A fold's training part and its held-out inputs, with their gaps filled from the training part alone."""
        known = self.take(fold.train)
        if not self.gaps.any():
            return known, self.inputs[fold.test]
        usual = pd.DataFrame(known.inputs).mask(known.gaps).median().to_numpy()
        # What the training part never recorded is the same everywhere, so that it says nothing.
        filled = np.where(self.gaps | np.isnan(usual), np.nan_to_num(usual), self.inputs)
        return replace(known, inputs=filled[fold.train]), filled[fold.test]


@dataclass(frozen=True)
class Plan:
    """`folds` index `scored`. The final model is fitted on `training`, whatever the validation."""

    recipe: Recipe  # with every default filled in
    scheme: Scheme  # the classes that occur
    training: Dataset
    scored: Dataset
    folds: list[Fold]
    findings: list[Finding]

    @property
    def notes(self) -> list[str]:
        return [found.text for found in self.findings]


def has_chainage(samples: Samples) -> bool:
    return bool(np.isfinite(samples.metres).sum() > len(samples) / 2)
