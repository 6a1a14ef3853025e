"""A sphere rule along a line across the map: which points matter there, and how far each is."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from nnlab.arrays import Floats, Ints
from nnlab.scene.cache import cached
from nnlab.scene.fitting import SceneModels, fit
from nnlab.scene.model import Scene
from nnlab.scene.progressive import essentials
from nnlab.scene.rows import TRAIN
from nnlab.scene.rule_spec import RuleSpec

Line = tuple[float, float, float, float]  # From x and y to x and y.

SHARES = np.linspace(0, 1, 161)  # Of the way along the line.
MAX_POINTS = 10
MAX_WINNERS = 4
MAX_CLASSES = 4

# The search for a line to start with.
MAX_STARTS = 60
N_PARTNERS = 4
OVERSHOOTS = (2.2, 1.6, 1.3)  # The line's length over the distance between its two points.
LEAST_LENGTH = 0.25  # Of the window's diagonal.
N_SAMPLES = 40
EDGE = 0.04  # Of the window. A line's ends keep so far inside, to leave room for their handles.


def places_along(line: Line | Floats, shares: Floats = SHARES) -> Floats:
    start, end = np.reshape(line, (2, 2))
    return start + shares[:, None] * (end - start)


def _candidate_lines(models: SceneModels) -> Floats:
    """Each runs through two near points of different classes, and stays in the window."""
    scene_data = models.scene_data
    span = models.projection.span
    corners = np.reshape(models.home, (2, 2)).T
    left, right, bottom, top = models.projection.window_around(corners, pad=-EDGE)
    rows = scene_data.drawn(TRAIN)
    places = models.projection.drawn_places(scene_data, rows)
    labels = scene_data.labels[rows]
    starts = np.arange(len(rows))[:: len(rows) // MAX_STARTS + 1]
    distances = cdist(places[starts] / span, places / span)
    distances[(labels[starts, None] == labels) | (distances == 0)] = np.inf
    least_length = LEAST_LENGTH * np.hypot(*((right - left, top - bottom) / span))

    middle_height = (bottom + top) / 2
    lines = [[0.9 * left + 0.1 * right, middle_height, 0.1 * left + 0.9 * right, middle_height]]  # If none fits.
    for start, to_others in zip(starts, distances, strict=True):
        partners = np.argsort(to_others, kind="stable")[:N_PARTNERS]
        for partner in partners[np.isfinite(to_others[partners])]:
            middle = (places[start] + places[partner]) / 2
            for overshoot in OVERSHOOTS:
                half = (places[partner] - middle) * max(overshoot, least_length / to_others[partner])
                ends = np.array([middle - half, middle + half])
                if ((ends > (left, bottom)) & (ends < (right, top))).all():
                    lines.append(ends[np.argsort(ends[:, 0])].ravel().tolist())  # From left to right, as its chart.
                    break
    return np.array(lines[1:] or lines)


@cached
def _usual_line(scene: Scene, specs: tuple[RuleSpec, RuleSpec]) -> Line:
    """The candidate that has the longest stretch on which the two rules differ."""
    models = SceneModels(scene)
    lines = _candidate_lines(models)
    places = np.concatenate([places_along(line, np.linspace(0, 1, N_SAMPLES)) for line in lines])
    first, second = models.classes_at(specs, places).reshape(2, len(lines), N_SAMPLES)
    lengths = np.hypot(*((lines[:, 2:] - lines[:, :2]) / models.projection.span).T)
    return tuple(lines[np.argmax(lengths * (first != second).mean(axis=1))].tolist())


def line_of(scene: Scene) -> Line:
    """The visitor's line, or else one on which the transition shows."""
    ends = (scene.rule_spec("ann"), scene.rule_spec("hc:g=2:log_distances=false"))
    return scene.show.line or _usual_line(essentials(scene), ends)


class Profile(NamedTuple):
    """What stays the same along the whole slider. Rows and classes are numbered as the rule numbers them."""

    queries: Floats  # One for each of ``SHARES``.
    classes: Ints  # Those that win or come second somewhere.
    winners: Ints  # The rows that win somewhere, in their order along the line.
    rows: Ints  # Those, and other rows that are lowest in their class somewhere.
    distances: Floats  # Those rows × queries.


def _commonest(values: Ints, count: int) -> Ints:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:count]]


@cached
def _profile(scene: Scene, specs: tuple[RuleSpec, ...], line: Line) -> Profile:
    models = SceneModels(scene)
    rules = [fit(models.shown, spec).rule for spec in specs]
    training = rules[0].training_
    queries = models.rows_at(places_along(line))
    features = training.fitted_metric.features(queries)

    # Both are (rules · queries) × classes.
    scores = np.concatenate([rule.class_scores(queries) for rule in rules])
    lowest_rows = [rule.training_.search(features, rule.search_).nearest.rows for rule in rules]  # type: ignore[arg-type]
    owners = np.concatenate([rows.reshape(-1, len(queries)).T for rows in lowest_rows])

    best_two = np.argsort(scores, axis=1, kind="stable")[:, :2]
    leading_owners = np.take_along_axis(owners, best_two, axis=1)
    winners = _commonest(leading_owners[:, 0], MAX_WINNERS)
    others = _commonest(leading_owners, MAX_POINTS)
    rows = np.arange(len(training.labels)) if len(training.labels) <= MAX_POINTS else np.union1d(winners, others)
    distances = training.fitted_metric.distances(features, np.ascontiguousarray(training.columns[:, rows])).T
    winners = winners[np.argsort(distances[np.searchsorted(rows, winners)].argmin(axis=1), kind="stable")]

    classes = np.union1d(best_two[:, 0], _commonest(best_two, MAX_CLASSES))
    return Profile(queries, classes, winners, rows, distances)


def profile(scene: Scene, specs: tuple[RuleSpec, ...]) -> Profile:
    """``specs`` are the rule at the two ends of its slider."""
    return _profile(essentials(scene), specs, line_of(scene))
