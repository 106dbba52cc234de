"""Applying a run to all of a project's samples."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rockdash.channels import describe
from rockdash.classes import Scheme
from rockdash.errors import RockdashError
from rockdash.evaluation.familiarity import unfamiliar
from rockdash.evaluation.features import feature_values, model_inputs
from rockdash.evaluation.fitting import probabilities
from rockdash.project.runs import Run
from rockdash.samples import Flags, Floats, Samples, ranks


def misfit(run: Run, samples: Samples) -> str:
    """Why a run cannot be applied to a project's present samples; empty if it can."""
    if run.samples.is_rig != samples.is_rig:
        return f"{run.title} was trained on another kind of data. Train a new model, and adopt it."
    if samples.scheme.restricted_to(run.scheme.names) != run.scheme:
        return (
            f"{run.title} knows the classes {', '.join(run.scheme.names)}, which have since been renamed or reordered. "
            "Train a new model and adopt it, or set the classes back."
        )
    return ""


def applied(run: Run, samples: Samples) -> tuple[Any, Scheme]:
    """The run's model and its classes. A guided model also takes in classes that were first mapped after it."""
    if problem := misfit(run, samples):
        raise RockdashError(problem)
    if run.model.family != "guided":
        return run.estimator, run.scheme
    scheme = samples.scheme.restricted_to([*run.scheme.names, *samples.mapped["class"].unique()])
    return run.estimator.widened(np.isin(scheme.names, run.scheme.names)), scheme


def for_run(run: Run, samples: Samples) -> Samples:
    """The samples with a column for each of the run's features, empty where the data lacks it."""
    absent = [name for name in run.recipe.features if name not in samples.features]
    return replace(samples, features=samples.features.reindex(columns=[*samples.features, *absent]))


def lags(run: Run, samples: Samples) -> Floats:
    """How far behind each cycle the face log is cut: as in validation, but new ground gets all there is."""
    return np.where(samples.origin["class"].isna(), 0.0, run.recipe.lag)


def inputs_of(run: Run, samples: Samples, scheme: Scheme) -> Floats:
    return model_inputs(for_run(run, samples), run.recipe, scheme, lags(run, samples))


def classify(run: Run, samples: Samples) -> pd.DataFrame:
    """One row per sample. `predicted` is empty where the model has nothing to go on."""
    from rockdash.evaluation.training import predictions

    estimator, scheme = applied(run, samples)
    samples, origin = for_run(run, samples), samples.origin
    values, inputs = feature_values(samples, run.recipe).to_numpy(), inputs_of(run, samples, scheme)
    complete = np.flatnonzero(np.isfinite(values).all(axis=1))
    shares = probabilities(estimator, inputs[complete], len(scheme.names))
    table = origin[[*samples.place, *([] if samples.is_rig else ["time"]), "class"]]
    table = table.join(predictions(estimator, shares, scheme).set_axis(complete))
    training = feature_values(run.samples, run.recipe)[run.samples.origin["trained_on"]].to_numpy()
    table["unfamiliar"] = table.index.isin(complete[unfamiliar(values[complete], training)])
    table["trained_on"] = _trained_on(run, samples)
    if samples.is_rig:
        return table
    table["last_mapped"] = samples.last_mapped(samples.metres - lags(run, samples))
    return table.assign(
        chance_worse=chance_worse(table, samples.scheme),
        weak_ground=origin["weak_ground"],
        suspicious=origin["suspicious"],
    )


def chance_worse(table: pd.DataFrame, whole: Scheme) -> pd.Series:
    """The probability of any class worse than `last_mapped`, from the `p_<class>` columns."""
    sign, scheme = 1 if whole.best_first else -1, whole.restricted_to(name[2:] for name in table.filter(regex="^p_"))
    worse = sign * ranks(pd.Series(scheme.names), whole) > sign * ranks(table["last_mapped"], whole)[:, None]
    chance = (table[[f"p_{name}" for name in scheme.names]] * worse).sum(axis=1, skipna=False)
    return chance.where(table["last_mapped"].notna())


def gaps(run: Run, samples: Samples) -> list[str]:
    """For each file that lacks something which the model needs, a sentence that says what."""
    present = for_run(run, samples).features[list(run.recipe.features)].notna()
    measured = samples.features.notna().any(axis=1)
    by_file = present[measured].groupby(samples.origin["recording" if samples.is_rig else "file"][measured]).any()
    sentences = []
    for name, has in by_file.iterrows():
        if lacking := list(has.index[~has]):
            if all("_slaf_" in feature for feature in lacking):
                cause = f"its sampling rate is too low for {describe(lacking[0]).label}"
            elif set(lacking) <= {"fpi", "tpi"}:
                cause = "it has no rpm or advance rate, which FPI and TPI need"
            else:
                signals = dict.fromkeys(f.split("_")[0] if "_" in f else f for f in lacking if f not in ("fpi", "tpi"))
                cause = f"it has no {' or '.join(signals)} like that which the model was trained on"
            sentences.append(f"{name} cannot be classified: {cause}. Add that under Data, or train a model without it.")
    return sentences


def never_seen(run: Run, samples: Samples) -> list[str]:
    """The project's classes that the model had no sample of. Class I is too rare in tunnels to be worth naming."""
    trained = set(run.samples.origin.loc[run.samples.origin["trained_on"], "class"])
    return [
        name
        for name in samples.scheme.names
        if name not in trained and (name != "I" or name in set(samples.origin["class"]))
    ]


def _trained_on(run: Run, samples: Samples) -> Flags:
    """Samples that the model was fitted on, even if a later import has lengthened or repeated them."""
    known = run.samples.origin["trained_on"]
    trained = np.zeros(len(samples), dtype=bool)
    if not samples.is_rig:
        now, then = (part.table()[["chainage", *run.recipe.features]].round(6) for part in (samples, run.samples))
        trained = pd.MultiIndex.from_frame(now).isin(pd.MultiIndex.from_frame(then[known]))
    for source, old in run.samples.origin[known].groupby("source"):
        middles = np.sort((old["first"] + old["last"]) / 2)
        same = (samples.origin["source"] == source).to_numpy()
        first, last = samples.origin["first"].to_numpy()[same], samples.origin["last"].to_numpy()[same]
        trained[same] |= np.searchsorted(middles, last, side="right") > np.searchsorted(middles, first)
    return trained
