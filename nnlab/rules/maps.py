"""Decision maps: a rule's prediction at every pixel of a plane. ``quadtree`` makes most of them fast."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from nnlab import checks
from nnlab.arrays import Bools, Floats, Ints
from nnlab.display import html_of
from nnlab.errors import InputError
from nnlab.kernels.distance import MASS
from nnlab.kernels.raster import Grid, whole_grid
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.ball_maps import can_paint_by_balls, paint_by_balls
from nnlab.rules.base import Rule
from nnlab.rules.fitted_metric import MAX_VALUE, FittedMetric
from nnlab.rules.outsider import blaming, checked_predictions
from nnlab.rules.own import check_classifier, usual_name
from nnlab.rules.quadtree import Quadtree
from nnlab.rules.scores import Decision
from nnlab.rules.tiling import Tiling
from nnlab.rules.vote_maps import VoteTree, has_equal_votes

MIN_PRUNED_POWER = 0.05  # A tile's bounds are raised to the power 1/p, which below this could overflow.
BYTES_PER_PREDICTION = 200  # A guess at what any classifier needs.
WORK_PER_PIXEL = 100  # A low guess, by which all but tiny maps use every core.


@dataclass(frozen=True)
class DecisionMap:
    """A rule's predictions on a grid, as ``decision_map`` returns them. A notebook shows it as a picture.

    Attributes
    ----------
    x : ndarray of shape (n_columns,)
        The horizontal coordinate of each column of pixels, in ascending order.
    y : ndarray of shape (n_rows,)
        The vertical coordinate of each row of pixels, in ascending order.
    winner : ndarray of int, of shape (n_rows, n_columns)
        ``rule.classes_[winner[i, j]]`` is the prediction at (x[j], y[i]).
    tied : ndarray of bool, of shape (n_rows, n_columns)
        Where several classes had the best score, and the nearest training point decided. Only our own rules tell.
    classes : ndarray of shape (n_classes,)
        The labels that ``winner`` counts in: the rule's ``classes_``.

    Examples
    --------
    >>> from nnlab import KNNClassifier, decision_map
    >>> rule = KNNClassifier(n_neighbors=1).fit([[0, 0], [3, 0]], ["left", "right"])
    >>> drawn = decision_map(rule, xlim=(0, 3), ylim=(0, 1), shape=(2, 4))
    >>> drawn.x
    array([0., 1., 2., 3.])
    >>> rule.classes_[drawn.winner[0]].tolist()
    ['left', 'left', 'right', 'right']
    """

    x: Floats
    y: Floats
    winner: Ints
    tied: Bools
    classes: NDArray[Any]

    def _repr_html_(self) -> str:
        return html_of(self)


class Plane(NamedTuple):
    """The place (x, y) of a map stands for the row origin + x·across + y·up."""

    origin: Floats
    across: Floats
    up: Floats


FLAT = Plane(origin=np.zeros(2), across=np.array([1.0, 0.0]), up=np.array([0.0, 1.0]))


def decision_map(
    rule: Any,
    xlim: Sequence[float],
    ylim: Sequence[float],
    shape: tuple[int, int] = (512, 512),
    *,
    plane: tuple[ArrayLike, ArrayLike, ArrayLike] | None = None,
) -> DecisionMap:
    """Compute a rule's prediction at every pixel of a grid. Each pixel is exactly what ``predict`` gives there.

    Parameters
    ----------
    rule : classifier
        One of our rules, or any other classifier or pipeline, fitted. Only ours are spared most of the pixels.
    xlim : (float, float)
        The coordinates of the first and the last column of pixels, the smaller first.
    ylim : (float, float)
        The coordinates of the first and the last row of pixels, the smaller first.
    shape : (int, int), default=(512, 512)
        The numbers of rows and of columns.
    plane : (origin, across, up), default=None
        Three vectors of length n_features. The pixel at (x, y) is then the query origin + x·across + y·up.
        A rule needs it unless it has exactly two features.

    Returns
    -------
    drawn : DecisionMap
        The coordinates of the pixels, their winners, and where ties were broken.

    Raises
    ------
    InputError
        If the limits or the shape describe no grid, or the plane does not have the rule's number of features.

    Examples
    --------
    >>> from nnlab import KNNClassifier, decision_map
    >>> rule = KNNClassifier(n_neighbors=1).fit([[0, 0], [3, 1]], ["a", "b"])
    >>> decision_map(rule, xlim=(0, 3), ylim=(0, 1), shape=(2, 4)).winner.tolist()
    [[0, 0, 1, 1], [0, 0, 1, 1]]

    A slice through three features, with the third held at 5:

    >>> rule = KNNClassifier(n_neighbors=1).fit([[0, 0, 0], [3, 1, 5]], ["a", "b"])
    >>> decision_map(rule, (0, 3), (0, 1), (2, 4), plane=([0, 0, 5], [1, 0, 0], [0, 1, 0])).winner.tolist()
    [[1, 1, 1, 1], [1, 1, 1, 1]]
    """
    return map_on(rule, *checked_grid(rule, xlim, ylim, shape, plane))


def checked_grid(
    rule: Any, xlim: Sequence[float], ylim: Sequence[float], shape: tuple[int, int], plane: Any
) -> tuple[Floats, Floats, Plane]:
    """From the arguments of ``decision_map``, those of ``map_on``."""
    if isinstance(rule, str):
        raise InputError(f"A map takes a fitted classifier, not the name {rule!r}.")
    check_classifier(rule)
    if isinstance(rule, Rule):
        rule.refit_if_changed()
    vectors = FLAT if plane is None else Plane(*(np.array(vector, dtype=float) for vector in plane))
    n_features = getattr(rule, "n_features_in_", vectors.origin.size)
    if any(vector.shape != (n_features,) for vector in vectors):
        raise InputError(f"The rule has {n_features} features. Fit it on two, or give a plane of that many.")
    x = _axis("xlim", xlim, n_pixels=shape[1])
    y = _axis("ylim", ylim, n_pixels=shape[0])
    return x, y, vectors


def _axis(name: str, limits: Sequence[float], n_pixels: int) -> Floats:
    if len(limits) != 2 or not -MAX_VALUE < limits[0] < limits[1] < MAX_VALUE:
        raise InputError(f"{name} must be two finite numbers, the smaller first, not {limits!r}.")
    n_pixels = checks.whole("Each side of shape", n_pixels, low=1)
    return np.linspace(limits[0], limits[1], n_pixels)


def map_on(rule: Any, x: Floats, y: Floats, plane: Plane = FLAT) -> DecisionMap:
    """Compute a map at given coordinates, with no checks.

    Parameters
    ----------
    rule : classifier
        It must be fitted.
    x, y : ndarray
        The coordinates of the columns and of the rows of pixels, in ascending order.
    plane : Plane, default=FLAT
        The plane through the rule's feature space.

    Returns
    -------
    drawn : DecisionMap
        As from ``decision_map``.
    """
    if has_own_predict(rule):
        return _predict_every_pixel(rule, Grid(x, y, *plane))

    image = blank_image(rule, x, y)
    fitted_metric = rule.training_.fitted_metric

    if can_prune(fitted_metric, plane) and has_equal_votes(rule):
        stack_of_one = Decision(image.winner[None], image.tied[None])
        VoteTree(rule, [rule.search_.k], grid_in_features(fitted_metric, x, y, plane), stack_of_one).paint()
    elif can_prune(fitted_metric, plane) and rule.search_ is not None:
        Quadtree(rule, rule.search_, grid_in_features(fitted_metric, x, y, plane), image).paint()
    elif can_prune(fitted_metric, plane) and can_paint_by_balls(rule):
        paint_by_balls(rule, Tiling(fitted_metric, grid_in_features(fitted_metric, x, y, plane)), image)
    else:
        _score_every_pixel(rule, Grid(x, y, *plane), image)
    return DecisionMap(x, y, image.winner, image.tied, rule.classes_)


def has_own_predict(rule: Any) -> bool:
    """Tiles and score tables would bypass it."""
    return getattr(type(rule), "predict", None) is not Rule.predict


def blank_image(rule: Rule, x: Floats, y: Floats) -> Decision:
    shape = (len(y), len(x))
    smallest_signed_type = np.min_scalar_type(-len(rule.classes_))
    return Decision(winner=np.empty(shape, smallest_signed_type), tied=np.zeros(shape, np.bool_))


def _predict_every_pixel(classifier: Any, grid: Grid) -> DecisionMap:
    shape = (len(grid.y), len(grid.x))
    name = usual_name(classifier)
    parts = []
    for pixels in blocks(shape[0] * shape[1], item_bytes=8 * len(grid.origin) + BYTES_PER_PREDICTION):
        queries: Any = whole_grid(grid, pixels)
        if hasattr(classifier, "feature_names_in_"):
            queries = pd.DataFrame(queries, columns=classifier.feature_names_in_)
        with blaming(name, "to predict"):
            parts.append(classifier.predict(queries))
    predicted = np.concatenate(parts)
    classes = np.asarray(classifier.classes_) if hasattr(classifier, "classes_") else np.unique(predicted)
    checked_predictions(name, predicted, shape[0] * shape[1], classes)
    winner = pd.Index(classes).get_indexer(pd.Index(predicted)).reshape(shape)
    return DecisionMap(grid.x, grid.y, winner, np.zeros(shape, np.bool_), classes)


def can_prune(fitted_metric: FittedMetric, plane: Plane) -> bool:
    """Whether a tile's centre and radius bound the distances from all its pixels."""
    changes_with_x = plane.across != 0
    changes_with_y = plane.up != 0
    if not fitted_metric.is_dense:
        return False
    if (changes_with_x | changes_with_y)[fitted_metric.nominal].any():
        return False  # A category jumps from one pixel to the next.
    if fitted_metric.metric.kind == MASS and (changes_with_x & changes_with_y).any():
        return False  # On an oblique plane, a tile's farthest pixel need not be a corner.
    return fitted_metric.metric.p >= MIN_PRUNED_POWER


def grid_in_features(fitted_metric: FittedMetric, x: Floats, y: Floats, plane: Plane) -> Grid:
    return Grid(
        x=x,
        y=y,
        origin=fitted_metric.features(plane.origin[None])[0],
        across=fitted_metric.direction(plane.across),
        up=fitted_metric.direction(plane.up),
    )


def _score_every_pixel(rule: Rule, grid: Grid, image: Decision) -> None:
    flat_winner = image.winner.reshape(-1)
    flat_tied = image.tied.reshape(-1)

    def score(pixels: slice) -> None:
        features = rule.training_.fitted_metric.features(whole_grid(grid, pixels))
        flat_winner[pixels], flat_tied[pixels] = rule.decide(features)

    pixel_bytes = 16 * len(grid.origin) + 128  # Its row and its features, and room for indexes and results.
    on_all_cores(score, blocks(len(flat_winner), pixel_bytes, WORK_PER_PIXEL))
