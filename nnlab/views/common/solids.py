"""The sphere rules in three dimensions: the landscape of cones, and true spheres around three features."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError
from nnlab.render.contours import boundaries, level_lines_at
from nnlab.render.layers import Layer, Lines, Markers, Mesh, joined
from nnlab.render.parts import Key, Solid
from nnlab.scene import progressive
from nnlab.scene.cache import cached
from nnlab.scene.fitting import FeatureView, SceneModels, fit
from nnlab.scene.profile import line_of, places_along
from nnlab.scene.rows import TRAIN, unedited
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.charts import axis_around
from nnlab.views.common.context import Context
from nnlab.views.common.frame import frame_around
from nnlab.views.common.headings import heading, rule_heading
from nnlab.views.common.profile import lowest_shown
from nnlab.views.common.spheres import signed_power

LANDSCAPE_SIDE = 70  # Vertices.
BOUNDARY_SIZE = (280, 280)
MAX_SHARP_TIPS = 30  # With so few points, the grid runs through each, and its cone has a true tip.
LANDSCAPE_HEIGHT = 0.55  # Of its width.
LANDSCAPE_TINT = 0.5
N_LEVELS = 12
LIFT = 0.01  # Of the height. What lies on the ground would be half buried in it.
MAX_SPHERES = 16
SPHERE_OPACITY = 0.22


def _triangles(n_rows: int, n_columns: int) -> Ints:
    """Two for each cell of a grid whose vertices are numbered row by row."""
    corners = np.arange(n_rows * n_columns).reshape(n_rows, n_columns)[:-1, :-1].reshape(-1, 1)
    lower = corners + np.array([0, 1, n_columns + 1])
    upper = corners + np.array([0, n_columns + 1, n_columns])
    return np.concatenate([lower, upper])


def _mesh(vertices: Floats, triangles: Ints, color: int) -> Mesh:
    """With only the vertices that these triangles use."""
    used, renumbered = np.unique(triangles, return_inverse=True)
    return Mesh(vertices[used], renumbered.reshape(-1, 3), color, tint=LANDSCAPE_TINT)


def _lifted(models: SceneModels, spec: RuleSpec, places: Floats) -> Floats:
    """Each place at the height of its smallest score. A row of NaN stays one."""
    heights = np.full(len(places), np.nan)
    is_place = ~np.isnan(places[:, 0])
    if is_place.any():
        heights[is_place] = fit(models.shown, spec).rule.class_scores(models.rows_at(places[is_place])).min(axis=1)
    return np.column_stack([places, heights])


def landscape(context: Context, spec: RuleSpec) -> Solid:
    """The least corrected distance over the map, in the colour of the class that has it."""
    models = context.models
    scene_data = context.scene_data
    frame = frame_around(models.projection, context.scene.window or models.home, BOUNDARY_SIZE)
    rows = scene_data.drawn(TRAIN)
    points = models.projection.drawn_places(scene_data, rows)
    is_in_view = ((points > frame.window[::2]) & (points < frame.window[1::2])).all(axis=1)
    rows = rows[is_in_view]
    points = points[is_in_view]

    tips = points if len(points) <= MAX_SHARP_TIPS else points[:0]
    x = np.union1d(np.linspace(frame.x.low, frame.x.high, LANDSCAPE_SIDE), tips[:, 0])
    y = np.union1d(np.linspace(frame.y.low, frame.y.high, LANDSCAPE_SIDE), tips[:, 1])
    grid = progressive.grid_places(x, y)
    triangles = _triangles(len(y), len(x))
    (winners,) = models.classes_at([spec], grid[triangles].mean(axis=1))

    heights = _lifted(models, spec, np.vstack([grid, points]))[:, 2]
    low = lowest_shown(fit(models.shown, spec), heights)
    z = axis_around([low, heights.max()], "corrected distance", pad=0.03 * (heights.max() - low))

    def on_the_ground(places: Floats, lift: float = LIFT) -> Floats:
        lifted = _lifted(models, spec, places)
        lifted[:, 2] = np.maximum(lifted[:, 2], low) + lift * (z.high - low)
        return lifted

    vertices = on_the_ground(grid, lift=0)
    ground = vertices[:, 2].reshape(len(y), len(x))
    levels = [
        path for level in np.linspace(low, z.high, N_LEVELS + 2)[1:-1] for path in level_lines_at(ground, x, y, level)
    ]
    codes, _ = progressive.regions(context.scene, spec, frame.window, frame.shape(1), np.inf)
    layers: list[Layer] = [
        *(_mesh(vertices, triangles[winners == number], number) for number in np.unique(winners).tolist()),
        Lines(on_the_ground(joined(levels)), "muted", width=1),
        Lines(on_the_ground(boundaries(codes % progressive.TIED, frame.window)), "ink", width=2.4),
        Lines(on_the_ground(places_along(line_of(context.scene))), "magenta", width=2),
        Markers(on_the_ground(points, lift=3 * LIFT), scene_data.labels[rows], size=4 if len(tips) else 2),
    ]
    remark = "Each point is the tip of a cone. The lowest cone wins, so the boundary runs along a crease."
    return Solid(
        name="cones",
        heading=rule_heading(context, spec, remark),
        x=frame.x,
        y=frame.y,
        z=z,
        box=(1, 1, LANDSCAPE_HEIGHT),
        layers=layers,
        keys=[
            Key("boundary", "ink", "solid"),
            Key("from P to Q", "magenta", "solid"),
            Key("equal height", "muted", "solid"),
        ],
    )


def measurable_features(models: SceneModels) -> list[int]:
    """Those that are numbers and vary, the best by Fisher score first."""
    scene_data = unedited(models.scene.data, models.scene.handling)
    best_first = np.argsort(-scene_data.fisher, kind="stable").tolist()
    return [own for own in best_first if own not in scene_data.dataset.nominal and np.isfinite(scene_data.span[own])]


def three_features(models: SceneModels) -> list[int]:
    """The map's two where those can be measured, and the scene's third or else the next best."""
    measurable = measurable_features(models)
    wanted = [*models.projection.columns, models.scene.show.third, *measurable]
    return [own for own in dict.fromkeys(wanted) if own in measurable][:3]


class _Cover(NamedTuple):
    """Spheres in the units that the rule sees. ``p`` is their norm, and ``distortion`` makes an ellipsoid of each."""

    rows: Ints
    radii: Floats
    p: float
    distortion: Floats
    is_whole: bool  # Whether every point lies in one of them.


@cached
def _largest_spheres(feature_view: FeatureView, spec: RuleSpec, columns: tuple[int, ...]) -> _Cover:
    """Again and again the largest sphere whose point lies in none of those before."""
    scene_data = feature_view.scene_data
    X = scene_data.prepared(scene_data.X[scene_data.train])[:, columns]
    training = spec.entry.build(**spec.settings).fit(X, scene_data.labels[scene_data.train]).training_
    p = training.fitted_metric.norm_power
    if p is None:
        raise InputError("Spheres in three dimensions need a metric that is a norm, such as euclidean or manhattan.")
    whitening = training.fitted_metric.whitening
    if whitening and whitening.matrix.shape != (3, 3):
        raise InputError("These three features lie in a plane, so their Mahalanobis spheres have no end.")
    distortion: Floats = np.linalg.inv(whitening.matrix).astype(float) if whitening else np.eye(3)

    radii = training.rivals.distances
    is_left = radii > 0
    chosen: list[int] = []
    while is_left.any() and len(chosen) < MAX_SPHERES:
        largest = int(np.where(is_left, radii, -1).argmax())
        chosen.append(largest)
        is_left &= training.fitted_metric.distances(training.features[[largest]], training.columns)[0] >= radii[largest]
    return _Cover(scene_data.train[chosen], radii[chosen], p, distortion, is_whole=not is_left.any())


def _unit_sphere(p: float) -> tuple[Floats, Ints]:
    """Its vertices and triangles."""
    latitude, longitude = np.meshgrid(np.linspace(-np.pi / 2, np.pi / 2, 17), np.linspace(0, 2 * np.pi, 33))
    across = signed_power(np.cos(latitude), p)
    x = across * signed_power(np.cos(longitude), p)
    y = across * signed_power(np.sin(longitude), p)
    z = signed_power(np.sin(latitude), p)
    return np.column_stack([x.ravel(), y.ravel(), z.ravel()]), _triangles(*x.shape)


def true_spheres(context: Context) -> Solid:
    models = context.models
    scene_data = context.scene_data
    columns = three_features(models)
    if len(columns) < 3:
        raise InputError("Spheres in three dimensions need points with three numeric features. Choose Iris or Wine.")
    cover = _largest_spheres(models.full, context.scene.rule_spec("ann"), tuple(columns))

    span = scene_data.span[columns]
    unit_vertices, triangles = _unit_sphere(cover.p)
    unit_vertices = unit_vertices @ cover.distortion
    meshes = [
        Mesh(scene_data.X[row, columns] + radius * span * unit_vertices, triangles, label, SPHERE_OPACITY)
        for row, radius, label in zip(cover.rows, cover.radii, scene_data.labels[cover.rows].tolist(), strict=True)
    ]
    rows = scene_data.drawn(TRAIN)
    points = Markers(scene_data.X[rows][:, columns], scene_data.labels[rows], size=2.2)

    everything = np.vstack([points.xy, *(mesh.vertices for mesh in meshes)])
    names = [scene_data.dataset.feature_names[column] for column in columns]
    x, y, z = (axis_around(values, name) for values, name in zip(everything.T, names, strict=True))
    sides = np.array([axis.high - axis.low for axis in (x, y, z)]) / span  # So that a sphere looks round.
    which = "together they hold every point" if cover.is_whole else "each around a point that no larger one holds"
    measured = f"Radii are measured on these 3 of {scene_data.X.shape[1]} features."
    title = heading(f"{len(meshes)} spheres: {which}", "Each reaches to the nearest point of another class.", measured)
    box = tuple((sides / sides.max()).tolist())
    return Solid(name="spheres", heading=title, x=x, y=y, z=z, box=box, layers=[*meshes, points])
