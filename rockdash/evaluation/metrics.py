"""Scores from a confusion matrix: rows are mapped classes and columns predicted ones, in class order.

The functions take any leading axes, so that they score many bootstrap draws at once.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rockdash.samples import Floats, Integers

Matrix = NDArray[np.number[Any]]


def confusion(truth: Integers, predicted: Integers, classes: int) -> Integers:
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def _share(part: Matrix, whole: Matrix) -> Floats:
    return np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=whole > 0)


def _hits(matrix: Matrix) -> Matrix:
    return np.diagonal(matrix, axis1=-2, axis2=-1)


def accuracy(matrix: Matrix) -> Floats:
    return _share(_hits(matrix).sum(axis=-1), matrix.sum(axis=(-2, -1)))


def recall(matrix: Matrix) -> Floats:
    """Of each class's samples, the share found. NaN for a class that did not occur."""
    return _share(_hits(matrix), matrix.sum(axis=-1))


def precision(matrix: Matrix) -> Floats:
    """Of each class's predictions, the share that were right. NaN for a class never predicted."""
    return _share(_hits(matrix), matrix.sum(axis=-2))


def f1(matrix: Matrix) -> Floats:
    return _share(2 * _hits(matrix), matrix.sum(axis=-1) + matrix.sum(axis=-2))


def mean_over_classes(per_class: Floats, matrix: Matrix) -> Floats:
    """The mean over the classes that occurred. A class that was never predicted counts as 0."""
    occurred = matrix.sum(axis=-1) > 0
    return _share((np.nan_to_num(per_class) * occurred).sum(axis=-1), occurred.sum(axis=-1))


def balanced_accuracy(matrix: Matrix) -> Floats:
    return mean_over_classes(recall(matrix), matrix)


def unsafe_share(matrix: Matrix, best_first: bool = True) -> Floats:
    """The share of samples called better rock than they were mapped."""
    unsafe = np.tril(matrix, -1) if best_first else np.triu(matrix, 1)
    return _share(unsafe.sum(axis=(-2, -1)), matrix.sum(axis=(-2, -1)))


def s_k(probabilities: Floats, truth: Integers) -> Floats:
    """L1 distance from the probabilities to the one-hot truth: 0 is sure and right, 2 is sure and wrong."""
    return 2 * (1 - probabilities[np.arange(len(truth)), truth])
