"""Samples that keep the classes in proportion."""

import numpy as np

from nnlab.arrays import Ints


def stratified_order(labels: Ints, random: np.random.RandomState) -> Ints:
    """A random order of the rows in which every beginning holds the classes in proportion, and each class early."""
    shuffled = random.permutation(len(labels))
    own = labels[shuffled]
    counts, by_class = np.bincount(own), np.argsort(own, kind="stable")
    place = np.empty(len(labels))
    place[by_class] = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
    return shuffled[np.argsort(place / counts[own], kind="stable")]
