"""What a run's model has learned, as labelled tables."""

import numpy as np
import pandas as pd

from rockdash.channels import describe
from rockdash.classes import HYDROPOWER
from rockdash.evaluation import metrics
from rockdash.evaluation.features import feature_values
from rockdash.language import tr
from rockdash.models import combinations
from rockdash.project import Run
from rockdash.project.answers import counterparts
from rockdash.samples import Floats, Samples, ranks


def training_rows(run: Run) -> tuple[pd.DataFrame, pd.Series]:
    """The features and classes that the final model was fitted on."""
    trained = run.samples.origin["trained_on"]
    return feature_values(run.samples, run.recipe)[trained], run.samples.origin.loc[trained, "class"]


def weights(run: Run) -> pd.DataFrame:
    """Each feature's `rho` with its interval and p-value, and its `share` of the distance."""
    low, high = run.diagnostics["spearman_interval"]
    weight = run.learned["weights_"]
    return pd.DataFrame(
        {
            "feature": run.recipe.features,
            "rho": run.learned["spearman_"],
            "low": low,
            "high": high,
            "p": run.diagnostics["spearman_p"],
            "share": weight / weight.sum(),
        }
    )


def prototypes(run: Run, scaled: bool = False) -> pd.DataFrame:
    """One row for each class that the final model knows."""
    names = np.array(run.scheme.names)[run.learned["classes_"]]
    values = run.learned["scaled_prototypes_" if scaled else "prototypes_"]
    return pd.DataFrame(values, names.tolist(), list(run.recipe.features))


def scale(run: Run, features: pd.DataFrame) -> pd.DataFrame:
    return (features - run.learned["minimum_"]) / run.learned["range_"]


def ordering(run: Run) -> tuple[str, pd.DataFrame]:
    """The ordering regression as an equation, and each prototype's score beside its class's number."""
    names = run.scheme.names
    # The paper numbers class II as 2. That differs from the ranks by a constant unless a class is skipped.
    first = HYDROPOWER.index(names[0]) if names[0] in HYDROPOWER else 0
    offset = first + 1 if names == HYDROPOWER[first : first + len(names)] else 1
    terms = [
        f"{'−' if value < 0 else '+'} {abs(value):.2f} × {describe(name).label.lower()}"
        for name, value in zip(run.recipe.features, run.learned["coef_"], strict=True)
    ]
    table = pd.DataFrame(
        {
            "class": prototypes(run).index,
            "number": run.learned["classes_"] + offset,
            "score": run.learned["scores_"] + offset,
        }
    )
    return tr("class number") + f" ≈ {run.learned['intercept_'] + offset:.2f} {' '.join(terms)}", table


def stratified_folds(run: Run) -> pd.DataFrame:
    """Accuracy, mean precision and mean recall of each of the paper's five stratified folds."""
    matrices = run.diagnostics["stratified_confusions"]
    counts = matrices.sum(axis=2)
    held, prior = (part / part.sum(axis=1, keepdims=True) for part in (counts, counts.sum(axis=0) - counts))
    folds = np.arange(len(matrices))
    baselines = {"majority": held[folds, prior.argmax(axis=1)], "random": (held * prior).sum(axis=1)}
    by_class = {f"count_{name}": counts[:, rank] for rank, name in enumerate(run.scheme.names)}
    return pd.DataFrame({"fold": folds + 1, **_averages(matrices), **baselines, **by_class})


def _averages(matrices: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "samples": matrices.sum(axis=(1, 2)),
        "accuracy": metrics.accuracy(matrices),
        "precision": metrics.mean_over_classes(metrics.precision(matrices), matrices),
        "recall": metrics.balanced_accuracy(matrices),
    }


def training_and_held_out(run: Run) -> pd.DataFrame:
    """Scores and class shares of the training samples beside those of the held-out ones."""
    matrices = np.array([run.diagnostics["training_confusion"], run.confusion])
    shares = matrices.sum(axis=2) / matrices.sum(axis=(1, 2))[:, None]
    by_class = {f"share_{name}": shares[:, rank] for rank, name in enumerate(run.scheme.names)}
    return pd.DataFrame({"part": [tr("Training"), tr("Held out")], **_averages(matrices), **by_class})


def base_scores(run: Run) -> pd.DataFrame:
    """Held-out scores of each of a stack's base models on its own."""
    truth, count = ranks(run.held_out["class"], run.scheme), len(run.scheme.names)
    matrices = [metrics.confusion(truth, output.argmax(axis=1), count) for output in run.diagnostics["base_outputs"]]
    return pd.DataFrame(
        _averages(np.array(matrices)), [combinations.label(base) for base in run.diagnostics["bases"].tolist()]
    )


def base_s_k(run: Run) -> dict[str, Floats]:
    """S_k of the three most accurate base models."""
    truth, accuracy = ranks(run.held_out["class"], run.scheme), base_scores(run)["accuracy"]
    outputs = dict(zip(accuracy.index, run.diagnostics["base_outputs"], strict=True))
    return {name: metrics.s_k(outputs[name], truth) for name in accuracy.nlargest(3).index}


def cycles_now(run: Run, samples: Samples) -> pd.Series:
    """By the run's own row numbers, the number that each cycle has today. It is empty for one that has gone."""
    return samples.origin["cycle"].astype("Int64").reindex(counterparts(run.samples, samples)).reset_index(drop=True)
