"""The stacking paper's analyses: all ten learners on every view, and many stacks built from them."""

import time
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from rockdash.evaluation import metrics
from rockdash.evaluation.family import copy_of
from rockdash.evaluation.plan import Plan
from rockdash.evaluation.stack_fitting import Layer, fit_layers, held_out_outputs
from rockdash.language import tr
from rockdash.models import combinations, workers
from rockdash.models.combinations import DIVERSE, METAS, PER_VIEW, PRESETS, Base
from rockdash.models.first_layer import Cache
from rockdash.models.stacking import Stack
from rockdash.progress import Progress, part_of
from rockdash.samples import Integers, Samples

SIZES = range(1, 7)  # base models on each view
DRAWS = 4  # random picks of each size, as in the paper
_TREES = ("rf", "gbdt", "xgboost")


def run_study(
    blank: Stack, samples: Samples, plan: Plan, progress: Progress, cache: Cache | None
) -> dict[str, pd.DataFrame]:
    """Tables of `singles`, `stacks`, `correlation` and `importances`, on the plan's own folds."""
    recipe, count = plan.recipe, len(plan.scheme.names)
    everything = copy_of(blank).set_params(combination=DIVERSE, without=())
    layers = fit_layers(samples, plan, everything, False, cache, part_of(progress, 0, 0.7))
    bases = list(layers[0].results)
    truth = plan.scored.classes[np.sort(np.concatenate([fold.test for fold in plan.folds]))]
    outputs = held_out_outputs(plan, layers)
    seconds = {base: np.mean([layer.results[base]["seconds"] for layer in layers]) for base in bases}
    singles = pd.DataFrame(bases, columns=["view", "learner"]).assign(
        seconds=list(seconds.values()),
        **_scores(np.array([metrics.confusion(truth, output.argmax(axis=1), count) for output in outputs])),
    )

    picks = _picks(layers, recipe.seed)
    available = {learner for _, learner in bases}
    trials = list(product(picks, [meta for meta in METAS if meta in available]))
    truths = [plan.scored.classes[fold.test] for fold in plan.folds]
    tops = {meta: copy_of(blank).set_params(combination="comb-1", meta=meta) for meta in METAS}
    tasks: list[workers.Task] = [
        (_try_stack, (_only(layers, picks[pick]), truths, tops[meta]), False) for pick, meta in trials
    ]
    rows = {}
    for number, (matrix, took) in workers.run_all(tasks):
        (selection, size, draw), meta = trials[number]
        chosen = picks[selection, size, draw]
        spent = took + np.mean([sum(seconds[base] for base in fold) for fold in chosen])
        rows[number] = {"selection": selection, "size": size, "draw": draw, "meta": meta, "seconds": spent}
        rows[number] |= {"combination": combinations.spell(chosen[-1]), **_scores(matrix)}
        progress(0.7 + 0.3 * len(rows) / len(tasks), tr("Stack {count} of {tasks}", count=len(rows), tasks=len(tasks)))

    labels = [combinations.key(base) for base in bases]
    gains = {
        name: [layer.results["all", name].get("importances", np.zeros(len(recipe.features))) for layer in layers]
        for name in _TREES
        if name in available
    }
    return {
        "singles": singles,
        "stacks": pd.DataFrame([rows[number] for number in sorted(rows)]),
        "correlation": pd.DataFrame(combinations.error_correlation(outputs, truth), labels, labels),
        "importances": pd.DataFrame({name: np.mean(folds, axis=0) for name, folds in gains.items()}, recipe.features),
    }


def _scores(matrix: Integers) -> dict[str, object]:
    return {
        "accuracy": metrics.accuracy(matrix).tolist(),
        "balanced_accuracy": metrics.balanced_accuracy(matrix).tolist(),
    }


def _picks(layers: list[Layer], seed: int) -> dict[tuple[str, int, int], list[list[Base]]]:
    """For each selection, size and draw, the base models used in each fold."""
    bases, rng = list(layers[0].results), np.random.default_rng(seed)
    views, names = (list(dict.fromkeys(side)) for side in zip(*bases, strict=True))
    picks = {
        (name, PER_VIEW, 0): [[b for b in combinations.parse(name) if b in bases]] * len(layers) for name in PRESETS
    }
    for size in SIZES:
        # Chosen anew in each fold, from that fold's training rows alone.
        picks[DIVERSE, size, 0] = [
            combinations.pick_diverse(
                {b: result["out_of_fold"] for b, result in layer.results.items()}, layer.classes, size
            )
            for layer in layers
        ]
        for draw in range(DRAWS):
            drawn = [
                (view, str(name)) for view in views for name in rng.choice(names, min(size, len(names)), replace=False)
            ]
            picks["random", size, draw] = [drawn] * len(layers)
    return picks


def _only(layers: list[Layer], bases: list[list[Base]]) -> list[Layer]:
    return [
        replace(layer, results={b: layer.results[b] for b in own}) for layer, own in zip(layers, bases, strict=True)
    ]


def _try_stack(layers: list[Layer], truths: list[Integers], stack: Stack) -> tuple[Integers, float]:
    """The held-out confusion matrix of one stack, and the seconds that its meta-model takes in one fold."""
    matrices, seconds = [], []
    for layer, truth in zip(layers, truths, strict=True):
        began = time.perf_counter()
        chances = layer.stacked(stack)
        seconds.append(time.perf_counter() - began)
        matrices.append(metrics.confusion(truth, chances.argmax(axis=1), chances.shape[1]))
    return np.sum(matrices, axis=0), min(seconds)
