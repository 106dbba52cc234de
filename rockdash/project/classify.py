"""Applying a run's final model to a project's present samples, and what stands in the way."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from rockdash.channels import signal_of
from rockdash.classes import Scheme
from rockdash.evaluation.family import probabilities
from rockdash.evaluation.features import feature_values
from rockdash.findings import Finding, finding
from rockdash.language import tr
from rockdash.project.runs import Run
from rockdash.samples import Floats, Integers, Samples


def why_inapplicable(run: Run, samples: Samples) -> str:
    """Why a run cannot be applied to a project's present samples; empty if it can."""
    if run.samples.is_rig != samples.is_rig:
        return tr("{run} was trained on another kind of data. Train a new model, and adopt it.", run=run.title)
    reordered = run.family.as_driven and samples.scheme != run.samples.scheme
    if reordered or samples.scheme.restricted_to(run.scheme.names) != run.scheme:
        return tr(
            "{run} knows the classes {names}, which have since been renamed or reordered. Train a new model "
            "and adopt it, or set the classes back.",
            run=run.title,
            names=", ".join(run.scheme.names),
        )
    return ""


def for_run(run: Run, samples: Samples) -> Samples:
    """The samples with a column for each of the run's features, empty where the data lacks it."""
    absent = [name for name in run.recipe.features if name not in samples.features]
    if not absent:
        return samples
    return replace(samples, features=samples.features.reindex(columns=[*samples.features, *absent]))


def lags(run: Run, samples: Samples) -> Floats:
    """How far behind each cycle the face log is cut: as in validation, but ground past its end gets all there is."""
    new = samples.origin["class"].isna() & ~(samples.metres <= samples.mapped["end"].max())
    return np.where(new, 0.0, run.recipe.lag)


@lru_cache(maxsize=2)
def inputs_of(run: Run, samples: Samples, scheme: Scheme) -> Floats:
    return run.family.inputs(run.estimator, for_run(run, samples), run.recipe, scheme, lags(run, samples))


def final_answers(run: Run, samples: Samples, rows: Integers) -> pd.DataFrame:
    """The final model's `predicted` and `p_<class>` for some samples that have all its features."""
    from rockdash.evaluation.training import predictions

    estimator, scheme = run.family.applied(run.estimator, run.scheme, samples)
    inputs = inputs_of(run, samples, scheme)[rows]
    chances = probabilities(estimator, inputs, len(scheme.names))
    if run.record.fallback is not None:
        (other, recipe), without = run.fallback, samples.unrecorded(run.recipe.features)[rows]
        plain = run.family.inputs(other, samples, recipe, scheme, lags(run, samples))[rows[without]]
        chances[without] = probabilities(other, plain, len(scheme.names))
    return predictions(chances, run.family.decide(estimator, chances, inputs), scheme).set_axis(rows)


def gaps(run: Run, samples: Samples) -> list[Finding]:
    """For each file that lacks something which the model needs, what that is."""
    present = feature_values(for_run(run, samples), run.recipe).notna()
    measured = samples.features.notna().any(axis=1)
    by_file = present[measured].groupby(samples.origin["recording" if samples.is_rig else "file"][measured]).any()
    found = []
    for name, has in by_file.iterrows():
        if not (lacking := list(has.index[~has])):
            continue
        if all("_slaf_" in feature for feature in lacking):
            found.append(finding("rate_too_low", file=name, feature=lacking[0]))
        elif set(lacking) <= {"fpi", "tpi"}:
            found.append(finding("indices_lacking", file=name))
        else:
            signals = dict.fromkeys(signal_of(feature) for feature in lacking if feature not in ("fpi", "tpi"))
            found.append(finding("signal_lacking", file=name, signals=list(signals)))
    return found


def never_seen(run: Run, samples: Samples) -> list[str]:
    """The project's classes that the model had no sample of. Class I is too rare in tunnels to be worth naming."""
    trained = set(run.samples.origin.loc[run.samples.origin["trained_on"], "class"].unique())
    return [
        name
        for name in samples.scheme.names
        if name not in trained and (name != "I" or samples.origin["class"].eq(name).any())
    ]
