"""A k-d tree, for many points in few dimensions. It only skips work: the result is that of ``search.scan``."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.distance import MINKOWSKI, Metric, measure
from nnlab.kernels.jit import helper, inlined, kernel, larger, smaller, unsigned
from nnlab.kernels.numba_workarounds import FROM_START
from nnlab.kernels.search import Correction, Nearest, correct, corrected, offer


class Tree(NamedTuple):
    """Node n holds the points start[n] … stop[n] − 1, inside the box low[n] … high[n]."""

    start: Ints
    stop: Ints
    left: Ints  # The first of two adjacent children; 0 in a leaf.
    feature: Ints  # That in which the first child has the lower values.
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
        tree.left[node], tree.feature[node] = 0, f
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


@inlined
def _is_out_of_reach(least: float, of_nodes: Correction, node: int, reach: float) -> bool:
    """Whether no point of the node can be a neighbour, if none is nearer than ``least``."""
    least = least * (1 - 1e-12) - 1e-150  # Powers and roots may round either way, and a square may vanish.
    return (corrected(of_nodes, node, least) if len(of_nodes.slope) else least) > reach


@inlined
def _to_box(metric: Metric, query: Floats, tree: Tree, node: int, corner: Floats, out: Floats) -> float:
    for f in range(unsigned(len(query))):
        corner[f, 0] = smaller(larger(query[f], tree.low[node, f]), tree.high[node, f])
    measure(metric, query, corner, FROM_START, corner.shape[1], out)
    return float(out[0])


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
    """Go down on the query's side to a leaf, and then visit the other sides that are still within reach.

    ``corrections`` holds that of each point, and the least slope and offset in each node.
    """
    of_points, of_nodes = corrections
    found, corner = np.empty(len(rows)), np.empty((len(columns), 1))
    waiting, gaps = np.empty(len(tree.left), np.uint64), np.empty(len(tree.left))
    is_norm = metric.kind == MINKOWSKI  # Under which one feature's gap is never more than the distance.
    for q in range(len(queries)):
        query, best, best_rows = queries[q], out.distances[q], out.rows[q]
        waiting[0], gaps[0], n_waiting = 0, 0.0, 1
        while n_waiting:
            n_waiting -= 1
            node = waiting[n_waiting]
            if _is_out_of_reach(gaps[n_waiting], of_nodes, node, best[-1]):
                continue
            if _is_out_of_reach(_to_box(metric, query, tree, node, corner, found), of_nodes, node, best[-1]):
                continue
            while tree.left[node]:
                left, f = unsigned(tree.left[node]), unsigned(tree.feature[node])
                right = left + unsigned(1)
                past_left, before_right = query[f] - tree.high[left, f], tree.low[right, f] - query[f]
                goes_left = past_left < before_right
                node, waiting[n_waiting] = (left, right) if goes_left else (right, left)
                gaps[n_waiting] = larger(past_left, before_right) if is_norm else 0.0
                n_waiting += 1
            start, stop = tree.start[node], tree.stop[node]
            measure(metric, query, columns, start, stop, found)
            correct(of_points, start, stop, found)
            offer(found, rows, start, stop, best, best_rows)
