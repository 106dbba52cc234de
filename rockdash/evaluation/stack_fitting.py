"""Validating a stack. The base models of every fold are fitted in one go, so that all cores stay busy."""

from dataclasses import dataclass

import numpy as np

from rockdash.evaluation import splits
from rockdash.evaluation.family import Fits
from rockdash.evaluation.plan import Dataset, Plan
from rockdash.findings import Finding
from rockdash.language import tr
from rockdash.models import combinations
from rockdash.models.combinations import Base
from rockdash.models.first_layer import BaseFit, Cache, fit_bases, fitted, inner_folds
from rockdash.models.learners import State
from rockdash.models.stacking import Stack
from rockdash.progress import Progress, part_of
from rockdash.samples import Floats, Integers, Samples


@dataclass(frozen=True)
class Layer:
    """The fitted base models of one training part, with that part's classes."""

    results: dict[Base, State]
    classes: Integers
    left_out: dict[str, Finding]  # by learner

    def stacked(self, stack: Stack) -> Floats:
        """What a stack on these base models says of the rows ahead."""
        used = [self.results[base] for base in stack.chosen(self.results, self.classes)]
        top = stack.fit_top([result["out_of_fold"] for result in used], self.classes)
        return stack.apply_top(top, [result["ahead"] for result in used])


def fit_layers(
    samples: Samples, plan: Plan, stack: Stack, final: bool, cache: Cache | None, progress: Progress
) -> list[Layer]:
    """A layer for each fold and, if `final`, a last one on all training rows."""
    groups, count = samples.groups, len(plan.scheme.names)

    def base_fits(known: Dataset, ahead: Floats | None) -> list[BaseFit]:
        if plan.recipe.validation == "paper" and ahead is not None:  # the paper's inner folds are random too
            folds = splits.stratified_assignment(known.classes, plan.recipe.seed)
        else:
            folds = inner_folds(known.classes, None if groups is None else groups[known.rows])
        return stack.base_fits(known.inputs, known.classes, folds, count, ahead)

    parts = [base_fits(*plan.scored.split(fold)) for fold in plan.folds]
    parts += [base_fits(plan.training, None)] if final else []
    # Base model by base model, so that progress can be told that way.
    results = fit_bases([base_fit for same_base in zip(*parts, strict=True) for base_fit in same_base], cache, progress)
    by_part = [results[number :: len(parts)] for number in range(len(parts))]
    left_out = {fit.base[1]: got for fit, got in zip(parts[0], by_part[0], strict=True) if isinstance(got, Finding)}
    return [Layer(fitted(part, own), part[0].classes, left_out) for part, own in zip(parts, by_part, strict=True)]


def held_out_outputs(plan: Plan, layers: list[Layer]) -> Floats:
    """Each base model's probabilities on the held-out rows in their order, shape (bases, rows, classes)."""
    order = np.argsort(np.concatenate([fold.test for fold in plan.folds]))
    return np.array(
        [np.vstack([layer.results[base]["ahead"] for layer in layers])[order] for base in layers[0].results]
    )


def fit_stack(stack: Stack, samples: Samples, plan: Plan, progress: Progress, cache: Cache | None) -> Fits:
    *layers, whole = fit_layers(samples, plan, stack, True, cache, part_of(progress, 0, 0.93))
    held_out = []
    for number, layer in enumerate(layers):
        progress(0.93 + 0.07 * number / len(layers), tr("Meta-model"))
        held_out.append(layer.stacked(stack))
    stack.without = [*stack.without, *whole.left_out]  # so that `verify` fits the same stack anywhere
    stack.n_features_in_ = plan.training.inputs.shape[1]
    stack.assemble(whole.results, whole.classes, np.arange(len(plan.scheme.names)))
    own = stack.apply_top(stack.top_, [whole.results[view, name]["own"] for view, name in stack.bases_.tolist()])
    out_of_fold = np.array([result["out_of_fold"] for result in whole.results.values()])
    diagnostics: State = {
        "bases": np.array(list(whole.results)),
        "base_outputs": held_out_outputs(plan, layers).astype(np.float32),
        "base_correlation": combinations.error_correlation(out_of_fold, whole.classes),
    }
    return Fits(held_out, stack, own, diagnostics=diagnostics, left_out=whole.left_out)
