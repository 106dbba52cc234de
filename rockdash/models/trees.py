"""scikit-learn's decision trees as plain arrays, which any later version can read and apply."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rockdash.samples import Floats, Integers

_BATCH = 2048  # rows walked at once, to stay in the processor's cache


def flatten(trees: Sequence[Any]) -> tuple[NDArray[np.void], Floats, Integers]:
    """The nodes of all fitted trees in one array, the value at each node, and each tree's root."""
    roots = np.cumsum([0, *(tree.tree_.node_count for tree in trees)])
    fields = [("left", "i4"), ("right", "i4"), ("feature", "i4"), ("samples", "i4"), ("threshold", "f8")]
    nodes = np.zeros(roots[-1], dtype=fields)
    for root, tree in zip(roots, (tree.tree_ for tree in trees), strict=False):
        part, own, leaf = (nodes[root : root + tree.node_count], np.arange(tree.node_count), tree.children_left < 0)
        part["left"] = root + np.where(leaf, own, tree.children_left)  # a leaf leads to itself
        part["right"] = root + np.where(leaf, own, tree.children_right)
        part["feature"] = np.maximum(tree.feature, 0)
        part["samples"], part["threshold"] = tree.n_node_samples, tree.threshold
    return nodes, np.concatenate([tree.tree_.value[:, 0] for tree in trees]), roots[:-1]


def descend(nodes: NDArray[np.void], at: Integers, features: Floats, levels: int, min_split: int = 0) -> Integers:
    """The nodes that rows reach `levels` further down from `at`, which has shape (rows, trees).

    Nodes with fewer than `min_split` training rows act as leaves.
    """
    children = np.column_stack([nodes["left"], nodes["right"]])
    small = np.flatnonzero(nodes["samples"] < min_split)
    children[small] = small[:, None]
    feature, threshold = nodes["feature"].copy(), nodes["threshold"].copy()
    reached = np.array(at)
    for first in range(0, len(features), _BATCH):
        rows = features[first : first + _BATCH].astype(np.float32)  # as scikit-learn compares them
        node = reached[first : first + _BATCH]
        for _ in range(levels):
            right = np.take_along_axis(rows, feature[node], axis=1) > threshold[node]
            node[:] = children.ravel()[2 * node + right]
    return reached
