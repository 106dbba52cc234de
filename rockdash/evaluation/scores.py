"""Tables of scores from held-out predictions, always beside the baselines."""

import numpy as np
import pandas as pd

from rockdash.classes import Scheme
from rockdash.evaluation import bootstrap, metrics
from rockdash.language import N_, Labels, tr
from rockdash.samples import Floats, Integers, Samples, ranks
from rockdash.tunnel.sections import footprints

MODEL, MAJORITY, RANDOM, LAST_MAPPED = "model", "majority", "prior_random", "last_mapped"
BASELINES = Labels(
    {LAST_MAPPED: N_("Last mapped class"), MAJORITY: N_("Most common class"), RANDOM: N_("Random, by class share")}
)
SCORES = ("accuracy", "balanced_accuracy", "unsafe_share")


def confusion_of(held_out: pd.DataFrame, scheme: Scheme) -> Integers:
    return metrics.confusion(ranks(held_out["class"], scheme), ranks(held_out["predicted"], scheme), len(scheme.names))


def s_k_of(held_out: pd.DataFrame, scheme: Scheme, prefix: str = "p") -> Floats:
    """S_k of each held-out sample; with prefix "prior", of answering with the class shares."""
    chances = held_out[[f"{prefix}_{name}" for name in scheme.names]].to_numpy()
    return metrics.s_k(chances, ranks(held_out["class"], scheme))


def with_overall_shares(held_out: pd.DataFrame, scheme: Scheme) -> pd.DataFrame:
    """The rows with their own class shares as the prior.

    Holding a block out makes its class rarer in the rest, so baselines that went by the rest would fall below chance.
    """
    return held_out.assign(**{f"prior_{name}": (held_out["class"] == name).mean() for name in scheme.names})


def _answers(held_out: pd.DataFrame, scheme: Scheme, whole: Scheme) -> dict[str, Floats]:
    """What the model and each baseline answer, as a row of shares per sample over the `whole` scheme."""
    one_hot = np.eye(len(whole.names))
    prior = held_out[[f"prior_{name}" for name in scheme.names]].to_numpy()
    prior = prior @ one_hot[ranks(pd.Series(scheme.names), whole)]
    answers = {MODEL: one_hot[ranks(held_out["predicted"], whole)]}
    if LAST_MAPPED in held_out:
        last = ranks(held_out[LAST_MAPPED], whole)
        answers[LAST_MAPPED] = one_hot[np.where(last >= 0, last, prior.argmax(axis=1))]
    # The random baseline is scored by its expectation, so it needs no seed.
    return answers | {MAJORITY: one_hot[prior.argmax(axis=1)], RANDOM: prior}


def score_table(held_out: pd.DataFrame, scheme: Scheme, samples: Samples) -> pd.DataFrame:
    """Scores of the model and the baselines, with 95% intervals from resampled stretches or recordings.

    `gain_low` and `gain_high` bound the model's accuracy less that row's, on the same draws. `found_<class>`
    counts the samples of a class that were found.
    """
    whole = samples.scheme
    truth, group = ranks(held_out["class"], whole), bootstrap.units(samples, held_out.index.to_numpy())
    one_hot, lengths = np.eye(len(whole.names))[truth], np.full(len(held_out), np.nan)
    if LAST_MAPPED in held_out:
        ground = footprints(samples.origin["metres"])
        lengths = (ground["to"] - ground["from"]).reindex(held_out.index).fillna(0).to_numpy()

    def scored(matrix: Floats) -> dict[str, Floats]:
        unsafe = metrics.unsafe_share(matrix, whole.best_first)
        return dict(zip(SCORES, (metrics.accuracy(matrix), metrics.balanced_accuracy(matrix), unsafe), strict=True))

    rows, accuracies = {}, {}
    for name, answer in _answers(held_out, scheme, whole).items():
        matrix = one_hot.T @ answer
        draws = scored(bootstrap.resampled_confusions(truth, answer, group, seed=0))
        accuracies[name] = draws["accuracy"]
        draws["gain"] = accuracies[MODEL] - accuracies[name]
        row = rows[name] = {score: float(value) for score, value in scored(matrix).items()}
        row["mean_precision"] = float(metrics.mean_over_classes(metrics.precision(matrix), matrix))
        row["unsafe_metres"] = float(
            metrics.unsafe_share(one_hot.T * lengths @ answer, whole.best_first) * lengths.sum()
        )
        row |= {f"found_{label}": found for label, found in zip(whole.names, matrix.diagonal(), strict=True)}
        for score, values in draws.items():
            row[f"{score}_low"], row[f"{score}_high"] = bootstrap.interval(values)
        # Resampling a flawless record finds no flaw, though the next stretch might hold one.
        doubt = 1 - 0.025 ** (1 / (group.max() + 1))
        row |= {f"{score}_low": 1 - doubt for score in SCORES[:2] if row[score] == 1}
        row |= {"unsafe_share_high": doubt} if row["unsafe_share"] == 0 else {}
    return pd.DataFrame.from_dict(rows, orient="index")


def reliability(held_out: pd.DataFrame, scheme: Scheme) -> pd.DataFrame:
    """In ten bins of the highest probability: its mean (`stated`), how often it came `true`, and `samples`."""
    chances = held_out[[f"p_{name}" for name in scheme.names]].to_numpy()
    table = pd.DataFrame(
        {"stated": chances.max(axis=1), "true": chances.argmax(axis=1) == ranks(held_out["class"], scheme)}
    )
    bins = table.groupby(np.minimum(table["stated"] * 10, 9).astype(int))
    return bins.mean().assign(samples=bins.size()).reset_index(drop=True)


def calibration_error(bins: pd.DataFrame) -> float:
    """The expected calibration error: the mean gap between stated and true, over the samples."""
    return float(np.average((bins["stated"] - bins["true"]).abs(), weights=bins["samples"]))


def class_table(matrix: Integers, scheme: Scheme) -> pd.DataFrame:
    """Count, precision, recall and F1 of each class."""
    return pd.DataFrame(
        {
            "class": scheme.names,
            "samples": matrix.sum(axis=1),
            "precision": metrics.precision(matrix),
            "recall": metrics.recall(matrix),
            "f1": metrics.f1(matrix),
        }
    )


def verdict(table: pd.DataFrame) -> tuple[bool, str]:
    """Whether the model clearly beats the best baseline on accuracy, and that in a sentence."""
    name = table["accuracy"].drop(MODEL).idxmax()
    rival, own = table.loc[name], table.loc[MODEL, "accuracy"]
    habit = {
        LAST_MAPPED: tr("assuming that the last mapped class goes on"),
        MAJORITY: tr("always answering with the most common class"),
        RANDOM: tr("guessing at random"),
    }[name]
    figures = tr(
        "The model is right {own:.1%} of the time on held-out samples; {habit} is right {accuracy:.1%}.",
        own=own,
        habit=habit,
        accuracy=rival["accuracy"],
    )
    if own <= rival["accuracy"]:
        return False, figures + " " + tr("It does not beat that baseline, so do not choose support on its word alone.")
    if rival["gain_low"] <= 0:
        return False, figures + " " + tr("Its lead is small enough to be chance.")
    return True, figures + " " + tr("Its lead holds up when the samples are redrawn.")
