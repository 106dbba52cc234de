"""Applying a run to all of a project's samples."""

import numpy as np
import pandas as pd

from rockdash.errors import RockdashError
from rockdash.evaluation.plan import model_inputs
from rockdash.project.runs import Run
from rockdash.samples import Flags, Samples


def classify(run: Run, samples: Samples) -> pd.DataFrame:
    """One row per sample. `predicted` is empty where the model has nothing to go on."""
    from rockdash.evaluation.training import predictions

    inputs = model_inputs(samples, run.recipe)
    if len(inputs) and (absent := np.isnan(inputs).all(axis=0)).any() and not absent.all():
        raise RockdashError(
            f"The model needs {', '.join(np.array(run.recipe.features)[absent])}, which the data lacks. Map that "
            "column under Data, or train a model without it."
        )
    complete = np.flatnonzero(np.isfinite(inputs).all(axis=1))
    answers = predictions(run.estimator, inputs[complete], run.scheme).set_axis(complete)
    table = samples.origin[["cycle", "chainage", "time", "class"]].join(answers)
    return table.assign(trained_on=_trained_on(run, samples), suspicious=samples.origin["suspicious"])


def _trained_on(run: Run, samples: Samples) -> Flags:
    """Samples that the model was fitted on, even if a later import has lengthened or repeated them."""
    known = run.samples.origin["trained_on"]
    now, then = (part.table()[["chainage", *run.recipe.features]].round(6) for part in (samples, run.samples))
    trained = pd.MultiIndex.from_frame(now).isin(pd.MultiIndex.from_frame(then[known]))
    for source, old in run.samples.origin[known].groupby("source"):
        middles = np.sort((old["first"] + old["last"]) / 2)
        same = (samples.origin["source"] == source).to_numpy()
        first, last = samples.origin["first"].to_numpy()[same], samples.origin["last"].to_numpy()[same]
        trained[same] |= np.searchsorted(middles, last, side="right") > np.searchsorted(middles, first)
    return trained
