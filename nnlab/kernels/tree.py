"""A k-d tree, for many points in few dimensions. It only skips work: the result is that of ``search.scan``."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.distance import Metric, measure
from nnlab.kernels.jit import helper, kernel, larger, smaller
from nnlab.kernels.numba_workarounds import FROM_START
from nnlab.kernels.search import Correction, Nearest, correct, corrected, offer


class Tree(NamedTuple):
    """Node n holds the points start[n] … stop[n] − 1, inside the box low[n] … high[n]."""

    start: Ints
    stop: Ints
    left: Ints  # The first of two adjacent children; 0 in a leaf.
    low: Floats
    high: Floats


@helper
def _enclose(points: Floats, tree: Tree, node: int) -> int:
    """Set the node's box and return its widest feature."""
    widest = 0
    for f in range(points.shape[1]):
        low, high = np.inf, -np.inf
        for i in range(tree.start[node], tree.stop[node]):
            low, high = smaller(low, points[i, f]), larger(high, points[i, f])
        tree.low[node, f], tree.high[node, f] = low, high
        if high - low > tree.high[node, widest] - tree.low[node, widest]:
            widest = f
    return widest


@helper
def _partition(points: Floats, rows: Ints, start: int, stop: int, feature: int, cut: float) -> int:
    middle = start
    for i in range(start, stop):  # Always swapping is faster than a branch that cannot be predicted.
        below = points[i, feature] <= cut
        for f in range(points.shape[1]):
            points[i, f], points[middle, f] = points[middle, f], points[i, f]
        rows[i], rows[middle] = rows[middle], rows[i]
        middle += below
    return middle


@kernel
def grow(points: Floats, rows: Ints, leaf_size: int, tree: Tree) -> int:
    """Reorder the points and their rows into a tree, and return the number of its nodes."""
    tree.start[0], tree.stop[0] = 0, len(rows)
    node, n_nodes = 0, 1
    while node < n_nodes:
        start, stop = tree.start[node], tree.stop[node]
        f = _enclose(points, tree, node)
        tree.left[node] = 0
        if stop - start > leaf_size and n_nodes + 2 <= len(tree.left):
            middle = _partition(points, rows, start, stop, f, (tree.low[node, f] + tree.high[node, f]) / 2)
            if start < middle < stop:
                tree.left[node] = n_nodes
                tree.start[n_nodes], tree.stop[n_nodes] = start, middle
                tree.start[n_nodes + 1], tree.stop[n_nodes + 1] = middle, stop
                n_nodes += 2
        node += 1
    return n_nodes


@kernel
def node_minima(tree: Tree, values: Floats, out: Floats) -> None:
    for node in range(len(out) - 1, -1, -1):
        left = tree.left[node]
        if left:
            out[node] = min(out[left], out[left + 1])
        else:
            out[node] = np.inf
            for i in range(tree.start[node], tree.stop[node]):
                out[node] = min(out[node], values[i])


@kernel
def descend(
    metric: Metric,
    queries: Floats,
    columns: Floats,
    rows: Ints,
    tree: Tree,
    corrections: tuple[Correction, Correction],
    out: Nearest,
) -> None:
    """Search depth first, the nearer child first.

    ``corrections`` holds that of each point, and the least slope and offset in each node.
    """
    of_points, of_nodes = corrections
    found, bounds, corners = np.empty(len(rows)), np.empty(2), np.empty((len(columns), 2))
    stack, stack_bounds = np.empty(len(tree.left), np.int64), np.empty(len(tree.left))
    for q in range(len(queries)):
        query, best, best_rows = queries[q], out.distances[q], out.rows[q]
        stack[0], stack_bounds[0], depth = 0, -np.inf, 1
        while depth:
            depth -= 1
            node = stack[depth]
            if stack_bounds[depth] > best[-1]:
                continue
            left = tree.left[node]
            if left == 0:
                start, stop = tree.start[node], tree.stop[node]
                measure(metric, query, columns, start, stop, found)
                correct(of_points, start, stop, found)
                offer(found, rows, start, stop, best, best_rows)
                continue
            for child in range(2):
                for f in range(len(query)):
                    corners[f, child] = smaller(larger(query[f], tree.low[left + child, f]), tree.high[left + child, f])
            measure(metric, query, corners, FROM_START, len(bounds), bounds)
            for child in range(2):
                bounds[child] *= 1 - 1e-12  # Powers and roots may round either way.
                if len(of_nodes.slope):
                    bounds[child] = corrected(of_nodes, left + child, bounds[child])
            nearer = 1 if bounds[1] < bounds[0] else 0
            stack[depth], stack_bounds[depth] = left + 1 - nearer, bounds[1 - nearer]
            stack[depth + 1], stack_bounds[depth + 1] = left + nearer, bounds[nearer]
            depth += 2
