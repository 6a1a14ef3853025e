"""Our pictures on a caller's own Matplotlib axes: a classifier's map, and the critical-difference diagram."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from nnlab.arrays import Floats
from nnlab.data.dataset import encode
from nnlab.data.sources import dataset_of
from nnlab.errors import InputError
from nnlab.experiments.statistics import Friedman, friedman
from nnlab.limits import MAX_CLASSES
from nnlab.render.layers import Markers, Regions
from nnlab.render.matplotlib.on_axes import axes_or_new, draw_on
from nnlab.render.parts import Axis, Map, Picture, class_keys
from nnlab.rules.maps import DecisionMap, decision_map
from nnlab.rules.outsider import blaming
from nnlab.rules.own import check_classifier, usual_name
from nnlab.scene.progressive import TIED
from nnlab.scene.rule_spec import entry_and_settings
from nnlab.views.common.points import size_among
from nnlab.views.results import rank_diagram

MARGIN = 0.08  # Around the points, as a share of their extent.
PIXELS_AN_INCH = 110
SIDES = (100, 700)  # The fewest and the most pixels.


def picture_of_map(drawn: DecisionMap, labels: Sequence[Any] = ()) -> Picture:
    """``labels`` are those of points that will be drawn too. Classes have the colours that the app gives them."""
    numbers, names = encode(np.array([*drawn.classes, *labels], dtype=object))
    if len(names) > MAX_CLASSES:
        raise InputError(f"A picture can tell at most {MAX_CLASSES} classes apart.")
    if min(drawn.winner.shape) < 2:
        raise InputError("A picture needs two pixels each way.")
    codes = numbers[drawn.winner].astype(np.uint8)
    codes[drawn.tied] += TIED
    half_x, half_y = (drawn.x[1] - drawn.x[0]) / 2, (drawn.y[1] - drawn.y[0]) / 2
    window = (drawn.x[0] - half_x, drawn.x[-1] + half_x, drawn.y[0] - half_y, drawn.y[-1] + half_y)
    x, y = Axis(drawn.x[0], drawn.x[-1]), Axis(drawn.y[0], drawn.y[-1])
    part = Map(name="map", x=x, y=y, aspect=None, room="map", layers=[Regions(codes, window)])
    return Picture(main=[part], legend=class_keys(names))


def _fitted(classifier: Any, X: Any, y: Any) -> Any:
    if isinstance(classifier, str):
        entry, settings = entry_and_settings(classifier)
        classifier = entry.build(**settings)
    check_classifier(classifier)
    try:
        if isinstance(classifier, BaseEstimator):
            check_is_fitted(classifier)
    except NotFittedError:
        with blaming(usual_name(classifier), "to fit"):
            classifier = clone(classifier)
            classifier.fit(X, y)
    return classifier


def _limits(values: Floats, set_already: tuple[float, float] | None) -> Sequence[float]:
    margin = MARGIN * np.ptp(values) or 1
    return sorted(set_already) if set_already else (values.min() - margin, values.max() + margin)


def plot_map(classifier: Any, X: Any, y: Any, ax: Axes | None = None) -> Axes:
    """Draw a classifier's decision map on Matplotlib axes, with the points and a legend.

    Parameters
    ----------
    classifier : classifier or str
        One of our rules, any other classifier or pipeline, or a name such as ``"knn:k=1"``. If it is not fitted, a
        clone of it is fitted on X and y, unscaled.
    X : array-like of shape (n_samples, 2)
        The points. A DataFrame names the axes.
    y : array-like of shape (n_samples,)
        Their labels.
    ax : Axes, default=None
        None makes a new figure. Limits that were set on it are kept.

    Returns
    -------
    ax : Axes
        Dots mark the ground on which one of our rules broke a tie.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from nnlab import MAPNNClassifier, make_dataset, plot_map
    >>> moons = make_dataset("moons")
    >>> ax = plot_map(MAPNNClassifier(7), moons.X, moons.y, ax=Figure().subplots())
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['A', 'B']
    """
    data = dataset_of(X, y)
    if data.X.shape[1] != 2 or data.nominal:
        raise InputError("plot_map needs X with two numeric features. For any other data, use explore or a Scene.")
    is_complete = ~np.isnan(data.X).any(axis=1)
    places = data.X[is_complete]
    labels = data.y[is_complete]
    if not len(places):
        raise InputError("Every row of X has a missing value.")
    classifier = _fitted(classifier, X, y)
    names = getattr(classifier, "feature_names_in_", None)
    if isinstance(X, pd.DataFrame) and names is not None and list(names) != list(X.columns):
        raise InputError(f"The classifier was fitted on the columns {list(names)}. X must have those, in that order.")

    axes = axes_or_new(ax, size=(5.2, 4.2))
    xlim = _limits(places[:, 0], None if axes.get_autoscalex_on() else axes.get_xlim())
    ylim = _limits(places[:, 1], None if axes.get_autoscaley_on() else axes.get_ylim())
    width, height = np.clip(PIXELS_AN_INCH * np.array(axes.bbox.size) / axes.figure.dpi, *SIDES).astype(int).tolist()
    picture = picture_of_map(decision_map(classifier, xlim, ylim, (height, width)), pd.unique(labels).tolist())

    class_names = pd.Index([key.text for key in picture.legend])
    numbers, own_names = encode(labels)
    size = size_among(len(places), (width, height))
    points = Markers(places, class_names.get_indexer(pd.Index(own_names))[numbers], size=size)
    (part,) = picture.maps
    x_name, y_name = data.feature_names if isinstance(X, pd.DataFrame) else ("", "")
    x_axis, y_axis = part.x._replace(name=x_name), part.y._replace(name=y_name)
    draw_on(axes, replace(part, x=x_axis, y=y_axis, layers=[*part.layers, points]), picture.legend)
    return axes


def plot_ranks(table: pd.DataFrame | Friedman, ax: Axes | None = None, by: str = "error") -> Axes:
    """Draw the critical-difference diagram: each rule's mean rank, with a bar across those that do not differ.

    Parameters
    ----------
    table : DataFrame
        As for ``friedman``: what ``compare`` gives for several data sets. The result of ``friedman`` will do too.
    ax : Axes, default=None
        None makes a new figure.
    by : str, default="error"
        The column to rank by, as in ``friedman``.

    Returns
    -------
    ax : Axes
        Its title gives Nemenyi's critical difference at 5%, and Friedman's p-value.

    References
    ----------
    J. Demšar (2006). Statistical comparisons of classifiers over multiple data sets. Journal of Machine Learning
    Research 7, 1-30.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from nnlab import compare, plot_ranks
    >>> table = compare(["iris", "wine", "circles"], rules=["knn", "mapnn", "centroid"])
    >>> plot_ranks(table, ax=Figure().subplots()).get_xlabel()
    'mean rank'
    """
    result = table if isinstance(table, Friedman) else friedman(table, by)
    axes = axes_or_new(ax, size=(6.4, 1.7 + 0.3 * len(result.ranks)))
    draw_on(axes, rank_diagram(result, f"Friedman's test: p = {result.p:.2g}"))
    return axes
