"""The outlier rule of the IBT paper, on a map and on Benjamini and Hochberg's staircase."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.errors import InputError
from nnlab.render.layers import Markers
from nnlab.render.parts import Key, Map, Picture, Text, words
from nnlab.rules.explanation import format_number
from nnlab.rules.p_values import least_alpha
from nnlab.scene.cache import cached
from nnlab.scene.fitting import FeatureView, SceneModels, fit
from nnlab.scene.rows import TEST
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.context import Context
from nnlab.views.common.frame import MapFrame, map_frame
from nnlab.views.common.headings import heading, name_of, remarks_on_data
from nnlab.views.common.maps import MapStyle, empty_map, with_layers, with_regions
from nnlab.views.common.points import HELD_OUT, marker_size, markers_of, query_marker, training_points
from nnlab.views.common.significance import staircase_chart, weakness

OUTLIER = Key("outlier", "red", "square")
SPREAD = Key("points that share a place are set around it", "muted", "none")
RING_SIZE = 7
SPREAD_PIXELS = 10


class OutlierBatch(NamedTuple):
    """The held-out rows that are tested together, in all features."""

    rows: Ints
    p_values: Floats
    is_outlier: Bools


@cached
def _p_values(feature_view: FeatureView, spec: RuleSpec, rows: tuple[int, ...]) -> Floats:
    fitted = fit(feature_view, spec)
    if not rows:
        return np.empty((0, len(fitted.classes)))
    return np.exp(fitted.rule.class_scores(feature_view.features(feature_view.scene_data.X[list(rows)])))


def _are_outliers(p_values: Floats, alpha: float) -> Bools:
    return least_alpha(p_values).min(axis=1) > alpha


def outlier_batch(models: SceneModels, spec: RuleSpec) -> OutlierBatch:
    scene = models.scene
    scene_data = models.scene_data
    rows = scene_data.drawn(TEST)
    if scene.show.only_unseen and scene.handling.unseen in scene_data.classes:
        rows = rows[scene_data.labels[rows] == scene_data.classes.index(scene.handling.unseen)]
    p_values = _p_values(models.full, spec, tuple(rows.tolist()))
    return OutlierBatch(rows, p_values, _are_outliers(p_values, scene.show.alpha))


def judge_query(models: SceneModels, spec: RuleSpec, batch: OutlierBatch) -> tuple[bool, Floats]:
    """Whether it is an outlier, and its p-values. Any other query is judged as one more, and changes no flag."""
    query = models.scene.query
    scene_data = models.scene_data
    assert query is not None
    if query.row in batch.rows:
        place = int(np.searchsorted(batch.rows, query.row or 0))
        return bool(batch.is_outlier[place]), batch.p_values[place]

    if scene_data.has(query.row):
        row = scene_data.X[query.row]
    else:
        row = models.projection.moved(scene_data, models.anchor, query.x, query.y)
    p_values = np.exp(fit(models.full, spec).rule.class_scores(models.full.features(row[None])))
    return bool(_are_outliers(np.vstack([batch.p_values, p_values]), models.scene.show.alpha)[-1]), p_values[0]


def _spread_out(places: Floats, frame: MapFrame) -> Floats:
    """Points that share a place go on a small circle around it, or one's flag would hide the others'."""
    left, right, bottom, top = frame.window
    pixel = np.array([right - left, top - bottom]) / frame.size
    spread = places.copy()
    _, groups, sizes = np.unique(places, axis=0, return_inverse=True, return_counts=True)
    for group in np.flatnonzero(sizes > 1):
        angles = 2 * np.pi * np.arange(sizes[group]) / sizes[group]
        radius = SPREAD_PIXELS * np.sqrt(sizes[group] / 2)
        spread[groups == group] += radius * pixel * np.column_stack([np.cos(angles), np.sin(angles)])
    return spread


def _outlier_map(context: Context, spec: RuleSpec, batch: OutlierBatch) -> Map:
    models = context.models
    scene = context.scene
    title = f"α = {scene.show.alpha:g}: {batch.is_outlier.sum()} of {len(batch.rows)} held-out points are outliers"
    remarks = ["Pale where no class has a small p-value."]
    if models.hides_features:
        tested = f"Points are tested on {models.features_in_words(models.full)}."
        remarks = [tested, *remarks_on_data(context, subject="Map")]
    frame = map_frame(context)
    part = empty_map(frame, "map", heading(title, *remarks))
    part, _ = with_regions(part, context, frame, spec, MapStyle(shading=weakness))

    true_places = models.projection.drawn_places(context.scene_data, batch.rows)
    places = _spread_out(true_places, frame)
    labels = context.scene_data.labels[batch.rows]
    tested_points = Markers(places, labels, size=marker_size(models, frame), hollow=True, rows=batch.rows, role="test")
    flagged = places[batch.is_outlier]
    if scene.query:
        is_picked = batch.rows == scene.query.row
        star = places[is_picked][0] if is_picked.any() else models.place_of(scene.query)
        if judge_query(models, spec, batch)[0]:
            flagged = np.vstack([flagged, star])
    rings = markers_of(flagged, 0, size=RING_SIZE, hollow=True, color="red", shape="square", role="ring")

    keys = [HELD_OUT, OUTLIER] if (places == true_places).all() else [HELD_OUT, OUTLIER, SPREAD]
    part = with_layers(part, [training_points(models, frame, is_dimmed=True), tested_points, rings], keys)
    return with_layers(part, [query_marker(star)]) if scene.query else part


def _about_query(models: SceneModels, spec: RuleSpec, batch: OutlierBatch) -> Text:
    assert models.scene.query is not None
    row = models.scene.query.row
    subject = f"Row {row}" if models.scene_data.has(row) else "The query"
    if models.hides_features and not models.scene_data.has(row):
        subject += ", with its hidden features filled in,"
    is_outlier, p_values = judge_query(models, spec, batch)
    outcome = "is an outlier" if is_outlier else "is not an outlier"
    return Text(f"{subject} {outcome}: its smallest p-value is {format_number(p_values.min())}.")


def outliers_picture(context: Context, spec: RuleSpec) -> Picture:
    models = context.models
    alpha = context.scene.show.alpha
    batch = outlier_batch(models, spec)
    lines = [Text("A point that no class accepts is an outlier. That catches ambiguous points, not far ones.")]
    if context.scene.query:
        lines.append(_about_query(models, spec, batch))
    elif not len(batch.rows):
        raise InputError("No rows are held out to test. Hold some out under “Data options”.")
    stairs = [staircase_chart(batch.p_values, fit(models.full, spec).classes, alpha)] if len(batch.rows) else []
    return Picture(
        main=[_outlier_map(context, spec, batch)],
        aside=[words("outliers", *lines), *stairs],
        caption=f"{name_of(spec)}, α = {alpha:g}",
        tools="edit",
    )
