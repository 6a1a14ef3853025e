"""The swept band, the profile and the pictures in three dimensions, against the blend's plain formula."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from nnlab.errors import InputError
from nnlab.render.layers import Lines, Markers, Mesh, Regions, Spheres
from nnlab.render.theme import BAND_COLORS
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Recipe
from nnlab.scene.profile import line_of, places_along
from nnlab.views.catalogue import draw
from nnlab.views.common.context import RenderOptions
from nnlab.views.export import PRESETS, export
from nnlab.views.hyperspheres import VIEW
from tests.samples import THREE_BLOBS
from tests.views.drawing import SMALL, layers, pixels

FEW = VIEW.opening
BLOBS = THREE_BLOBS.updated({"page": "hyperspheres", "query": None})
SPIRALS = FEW.with_data(Recipe(name="spirals"))


def plain_scores(scene, places, lam):
    """Places × classes."""
    scene_data = SceneModels(scene).scene_data
    X, y = scene_data.X[scene_data.train], scene_data.labels[scene_data.train]
    r = np.where(y[:, None] != y, cdist(X, X), np.inf).min(axis=1)
    s = cdist(places, X)
    corrected = (1 - lam) * s / (r + np.sqrt(lam)) + lam * (s - r)
    return np.column_stack([corrected[:, y == label].min(axis=1) for label in np.unique(y)])


@pytest.mark.parametrize("scene", [FEW, BLOBS], ids=["few", "blobs"])
def test_the_band_is_where_the_ends_differ_and_has_the_colour_of_the_first_turn(scene):
    picture = draw(scene, SMALL)
    (regions,) = layers(picture, Regions)
    classes = np.array([plain_scores(scene, pixels(regions), stop / 100).argmin(axis=1) for stop in range(101)])
    is_swept = classes[0] != classes[-1]
    first_turn = (classes != classes[0]).argmax(axis=0)
    assert_array_equal(regions.band.ravel(), np.where(is_swept, np.ceil(first_turn / 10), 0))
    assert len(np.unique(regions.band)) > 8
    assert f"The swept band, {is_swept.mean():.1%} of this area" in picture.text


def test_until_its_colours_are_known_the_band_is_there_in_grey():
    scene = BLOBS.updated({"data.seed": 4321})
    postponed = []
    early = draw(scene, RenderOptions(density=0.25, postponed=postponed))
    grey = layers(early, Regions)[0].band
    assert (early.is_waiting, np.unique(grey).tolist()) == (True, [0, len(BAND_COLORS)])
    assert_array_equal(grey > 0, layers(draw(scene, SMALL), Regions)[0].band > 0)


def test_the_page_opens_where_the_transition_is_plain_and_spirals_is_one_click_away():
    assert np.count_nonzero(layers(draw(FEW, SMALL), Regions)[0].band) > 0.15 * 140 * 125
    assert VIEW.options(FEW)[0].act(FEW) == SPIRALS


@pytest.mark.parametrize("lam", [0, 0.3, 1])
def test_the_bold_lines_are_the_scores_and_the_boundary_is_where_they_cross(lam):
    scene = FEW.updated({"settings.lam": lam})
    chart = draw(scene, SMALL).part("profile")
    for bold in [layer for layer in chart.layers if isinstance(layer, Lines) and layer.width == 3]:
        expected = plain_scores(scene, places_along(line_of(scene), bold.xy[:, 0]), lam)[:, bold.color]
        assert_allclose(bold.xy[:, 1], expected, atol=1e-5)

    (crossings,) = [layer.xy for layer in chart.layers if isinstance(layer, Markers)]
    scores = plain_scores(scene, places_along(line_of(scene), crossings[:, 0]), lam)
    assert len(crossings) == (2 if lam == 0 else 1)
    assert_allclose(scores, crossings[:, [1, 1]], atol=1e-3)


def test_the_line_stays_while_a_point_is_moved_and_goes_with_the_data():
    moved = VIEW.on_event(BLOBS, {"type": "move", "row": 0, "x": 0, "y": 0})
    assert line_of(moved) == line_of(BLOBS)
    dragged = VIEW.on_event(BLOBS, {"type": "line", "ends": [0, 1, 2, 3]})
    assert line_of(dragged) == (0, 1, 2, 3)
    assert dragged.with_data(Recipe(name="wine")).show.line is None


@pytest.mark.parametrize("line", [(1, 1, 1, 1), (500, 500, 600, 600)])
def test_a_line_with_no_length_or_far_away_still_has_a_profile(line):
    assert draw(BLOBS.updated({"show.line": line}), SMALL).part("profile").layers


def test_only_a_few_spheres_show_unless_all_are_asked_for():
    def n_visible(scene):
        return sum(len(layer.rows) for layer in layers(draw(scene, SMALL), Spheres) if layer.opacity)

    assert 2 <= n_visible(SPIRALS) <= 4
    assert n_visible(SPIRALS.updated({"show.all_spheres": True})) > 136
    assert n_visible(SPIRALS.updated({"show.spheres": False})) == 0


def test_the_landscape_is_the_smallest_score_in_its_classs_colour():
    scene = FEW.updated({"show.space": "cones", "settings.lam": 0.4})
    meshes = [layer for layer in draw(scene, SMALL).part("cones").layers if isinstance(layer, Mesh)]
    assert [mesh.color for mesh in meshes] == [0, 1]
    for mesh in meshes:
        assert_allclose(mesh.vertices[:, 2], plain_scores(scene, mesh.vertices[:, :2], 0.4).min(axis=1), atol=1e-9)
        centres = mesh.vertices[mesh.triangles].mean(axis=1)[:, :2]
        assert set(plain_scores(scene, centres, 0.4).argmin(axis=1)) == {mesh.color}


@pytest.mark.parametrize(("metric", "plain"), [("euclidean",) * 2, ("manhattan", "cityblock"), ("chebyshev",) * 2])
def test_each_true_sphere_reaches_to_the_nearest_other_class_in_those_three_features(metric, plain):
    scene = FEW.with_data(Recipe(name="wine")).updated({"show.space": "spheres", "settings.metric": metric})
    solid = draw(scene, SMALL).part("spheres")
    *meshes, points = solid.layers
    span = np.ptp(points.xy, axis=0)
    assert len(meshes) > 3
    for mesh in meshes:
        centre = (mesh.vertices.min(axis=0) + mesh.vertices.max(axis=0)) / 2
        to_points = cdist([centre / span], points.xy / span, plain)[0]
        assert to_points[points.classes == mesh.color].min() < 1e-9
        radius = to_points[points.classes != mesh.color].min()
        assert_allclose(cdist([centre / span], mesh.vertices / span, plain), radius, rtol=1e-6)
    sides = np.array([axis.high - axis.low for axis in (solid.x, solid.y, solid.z)]) / span
    assert_allclose(solid.box, sides / sides.max())


@pytest.mark.parametrize(
    ("name", "metric", "cause"), [("moons", "euclidean", "three numeric"), ("iris", "mass", "norm")]
)
def test_spheres_that_cannot_be_drawn_in_three_dimensions_say_why(name, metric, cause):
    with pytest.raises(InputError, match=cause):
        draw(FEW.with_data(Recipe(name=name)).updated({"show.space": "spheres", "settings.metric": metric}), SMALL)


def test_an_svg_of_spirals_is_small():
    assert len(export(SPIRALS, "svg", PRESETS["screen"])) < 300_000
