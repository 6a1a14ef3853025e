"""How many rows each class gets, and which."""

import numpy as np
from numpy.random import RandomState

from nnlab.arrays import Ints


def class_sizes(full_sizes: Ints, imbalance: float) -> Ints:
    """Sizes that fall geometrically, so that the last class is ``imbalance`` times smaller than it would be."""
    divisors = imbalance ** np.linspace(0, 1, len(full_sizes))
    return np.maximum(np.rint(full_sizes / divisors), 1).astype(int)


def rows_of_each_class(labels: Ints, sizes: Ints, random: RandomState) -> Ints:
    """So many random rows of each class, in the table's order."""
    chosen = []
    for label, size in enumerate(sizes):
        members = np.flatnonzero(labels == label)
        chosen.append(random.permutation(members)[:size])
    return np.sort(np.concatenate(chosen))


def stratified_order(labels: Ints, random: RandomState) -> Ints:
    """A random order of the rows in which every beginning holds the classes in proportion, and each class early."""
    shuffled = random.permutation(len(labels))
    shuffled_labels = labels[shuffled]
    counts = np.bincount(shuffled_labels)

    # Number the rows of each class 0, 1, 2 … in the order in which they come.
    by_class = np.argsort(shuffled_labels, kind="stable")
    class_starts = np.cumsum(counts) - counts
    rank_in_class = np.empty(len(labels))
    rank_in_class[by_class] = np.arange(len(labels)) - np.repeat(class_starts, counts)

    share_of_class = rank_in_class / counts[shuffled_labels]
    return shuffled[np.argsort(share_of_class, kind="stable")]
