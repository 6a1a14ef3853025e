"""What a picture suggests is true, and it says which rule made each verdict."""

import re

import numpy as np
import pytest
from matplotlib.path import Path
from numpy.testing import assert_array_equal

import nnlab
from nnlab.errors import InputError
from nnlab.render import glossary
from nnlab.render.contours import boundaries
from nnlab.render.layers import Bars, Labels, Lines, Markers, Regions
from nnlab.rules.catalogue import RULES, short_name
from nnlab.scene.fitting import SceneModels, held_out_predictions
from nnlab.scene.model import OPENING, Query, Recipe
from nnlab.scene.tables import explanation_table
from nnlab.scene.view_catalogue import VIEWS
from nnlab.views import hypothesis_tests, mass, pseudo_neighbours
from nnlab.views.catalogue import draw, view_named
from nnlab.views.common.context import RenderOptions
from nnlab.views.common.options import Button, FeatureAxes
from tests.samples import THREE_BLOBS, every_metric
from tests.views.drawing import SMALL, layers, legend_of, pixels

GAUSSIANS = OPENING.with_data(Recipe(name="gaussian-i"))


def test_the_first_screen_is_a_plain_vote():
    picture = draw(OPENING, SMALL)
    assert "3 of the 5 nearest points are A (60%), so the prediction is A." in picture.text
    assert "A:  3 votes\nB:  2 votes" in picture.text
    bars = [layer.boxes for layer in picture.part("terms").layers if isinstance(layer, Bars)]
    assert [(own[:, 0].min(), own[:, 1].max()) for own in bars] == [(0, 3), (0, 2)]
    assert "−" not in picture.text


@pytest.mark.parametrize("name", VIEWS)
def test_each_view_opens_on_a_picture_of_its_own_with_no_chosen_seed_and_no_accuracy(name):
    opening = view_named(name).opening
    assert (opening.page, opening.data.seed) == (name, 0)
    assert not re.search("accuracy|test error|ANN|Click", draw(opening, SMALL).text)


@every_metric
def test_the_ball_is_the_metrics_own_through_the_kth_neighbour(metric):
    scene = OPENING.updated({"settings.n_neighbors": 9} | {f"settings.{key}": value for key, value in metric.items()})
    picture = draw(scene, SMALL)
    (ball,) = [layer.xy for layer in layers(picture, Lines) if layer.fill]
    X = SceneModels(scene).scene_data.X
    query = np.array([[scene.query.x, scene.query.y]])
    places = pixels(layers(picture, Regions)[0])
    reach = np.sort(nnlab.dissimilarity(query, X, **metric))[0, 8]
    fitted = nnlab.KNNClassifier(**metric).fit(X, np.arange(len(X)) % 2).training_.fitted_metric
    inside = fitted.distances(fitted.features(query), fitted.columns(fitted.features(places).T))[0] <= reach * (
        1 + 1e-9
    )

    rings = [ring[~np.isnan(ring[:, 0])] for ring in np.split(ball, np.flatnonzero(np.isnan(ball[:, 0])))]
    drawn = np.sum([Path(ring).contains_points(places) for ring in rings if len(ring)], axis=0) % 2
    assert (drawn != inside).sum() < 0.08 * inside.sum()


def test_beside_a_query_held_out_points_have_no_classs_look():
    for query, look in ((Query(), ("muted", "cross")), (None, (None, None))):
        markers = layers(draw(THREE_BLOBS.updated({"query": query}), SMALL), Markers)
        assert [(layer.color, layer.shape) for layer in markers if layer.role == "test"] == [look]


def test_a_construction_shows_two_classes_and_the_rest_on_request():
    def classes_built(scene):
        return {layer.classes[0] for layer in layers(draw(scene, SMALL), Markers) if layer.shape == "diamond"}

    assert len(classes_built(THREE_BLOBS)) == 2
    assert len(classes_built(THREE_BLOBS.updated({"show.all_classes": True}))) == 3


def test_no_two_ranks_overprint():
    picture = draw(THREE_BLOBS.updated({"page": "pseudo_neighbours", "settings.n_neighbors": 15}), SMALL)
    part = picture.part("pnn")
    xy = np.vstack([layer.xy for layer in part.layers if isinstance(layer, Labels)])
    in_pixels = xy * 560 / (part.x.high - part.x.low)
    assert len(xy) > 10
    assert (np.abs(in_pixels[:, None] - in_pixels).max(axis=2) < 16).sum() == len(xy)


def picked(scene, do_differ):
    """A held-out row that KNN on the axes and KNN on all features decide differently, or alike."""
    models = SceneModels(scene)
    on_map, in_all = (held_out_predictions(view, scene.rule_spec("knn")) for view in (models.shown, models.full))
    place = np.flatnonzero((on_map != in_all) == do_differ)[0]
    return (
        scene.updated({"query": Query(row=int(models.scene_data.test[place]))}),
        "ABCD"[on_map[place]],
        "ABCD"[in_all[place]],
    )


def test_where_the_full_rule_and_the_drawn_one_differ_the_sentence_and_the_legend_say_so():
    scene, on_map, in_all = picked(GAUSSIANS, do_differ=True)
    picture = draw(scene, SMALL)
    sentence = rf"On all 8 features: .* prediction is {in_all}\. The map's rule.* says “{on_map}” instead\."
    assert re.search(sentence, picture.text)
    assert f"the ★ is “{in_all}”, where the map says “{on_map}”" in legend_of(picture)
    assert "The map's rule is fitted on these 2 of 8 features" in picture.caption
    assert "instead" not in draw(picked(GAUSSIANS, do_differ=False)[0], SMALL).text


@pytest.mark.parametrize("page", ["pseudo_neighbours", "side_by_side"])
def test_small_maps_name_their_axes_and_both_verdicts(page):
    scene, on_map, in_all = picked(GAUSSIANS.updated({"page": page}), do_differ=True)
    first = draw(scene, SMALL).maps[0]
    assert first.heading[0].text.endswith(f": {in_all} on all 8; map: {on_map}")
    assert (first.x.shows_name, first.y.shows_name) == (True, True)


def test_an_exported_explanation_names_the_features_that_decided():
    for query, features in ((Query(row=3), "all 8 features"), (Query(), "these 2 of 8 features")):
        assert set(explanation_table(GAUSSIANS, [GAUSSIANS.rule_spec()], query).features) == {features}


def test_a_slice_is_offered_only_where_it_does_something_and_mass_says_what_it_measures_on():
    scenes = [mass.VIEW.opening, GAUSSIANS.updated({"view.kind": "matrix"}), GAUSSIANS]
    options = [own for scene in scenes for own in view_named(scene.page).options(scene) if isinstance(own, FeatureAxes)]
    assert [own.offers_slice for own in options] == [False, False, True]
    assert "measure on these 2 of 13 features" in draw(mass.VIEW.opening, SMALL).text


def test_a_missing_bayes_boundary_is_explained():
    scene = GAUSSIANS.updated({"page": "side_by_side", "view.kind": "pca"})
    assert "no Bayes boundary is known on principal components" in legend_of(draw(scene, SMALL))


def test_a_map_in_a_tall_room_stays_about_square():
    options = RenderOptions(map_sizes={"one of several": (200, 600)})
    assert draw(view_named("side_by_side").opening, options).maps[0].aspect == pytest.approx(1.1)


@pytest.mark.parametrize(
    ("typed", "shown"), [("KNN:k=1", "1-NN"), ("1-nn", "1-NN"), ("Blend: λ = 0.5", "Blend, λ = 0.5")]
)
def test_a_rule_can_be_typed_as_the_app_writes_it(typed, shown):
    assert short_name(typed) == shown
    assert draw(OPENING.updated({"page": "side_by_side", "compared": [typed, "Adaptive NN"]}), SMALL).maps


def test_a_rule_that_does_not_exist_is_not_said_to_lack_a_parameter():
    with pytest.raises(InputError, match="no rule called 'knm'"):
        OPENING.updated({"compared": ["knm:k=1", "hc"]})


PSEUDO = pseudo_neighbours.VIEW


@pytest.mark.parametrize("k", [3, 5, 15, 20])
def test_the_close_up_holds_every_neighbour(k):
    assert pseudo_neighbours.OUTSIDE not in draw(PSEUDO.opening.updated({"settings.n_neighbors": k}), SMALL).legend


@pytest.mark.parametrize("event", [{"type": "query", "x": 1, "y": 1}, {"type": "move", "row": 0, "x": 0, "y": 0}])
def test_no_gesture_reframes_the_close_up_but_fit_does(event):
    before, after = PSEUDO.opening, PSEUDO.on_event(PSEUDO.opening, event)
    assert draw(after, SMALL).maps[0].window == draw(before, SMALL).maps[0].window
    moved_away = PSEUDO.on_event(after, {"type": "query", "x": 3, "y": 3})
    assert pseudo_neighbours.OUTSIDE in draw(moved_away, SMALL).legend
    assert pseudo_neighbours.OUTSIDE not in draw(PSEUDO.on_event(moved_away, {"type": "fit"}), SMALL).legend


def test_a_disagreement_is_between_rules_that_are_drawn_and_names_its_row():
    (button,) = [own for own in PSEUDO.options(PSEUDO.opening) if isinstance(own, Button)]
    assert [list(names) for names, _ in button.asks.values()] == [
        [spec.name for spec in PSEUDO.rules(PSEUDO.opening)]
    ] * 2
    found = button.act(PSEUDO.opening, *(first for _, first in button.asks.values()))
    assert f"The ★ is row {found.query.row}, which is truly" in draw(found, SMALL).text


TESTS = hypothesis_tests.VIEW
BALANCE = next(own for own in TESTS.options(TESTS.opening) if own.label == "The Balance experiment").act(TESTS.opening)


def rings_of(scene):
    return next(layer.xy for layer in layers(draw(scene, SMALL), Markers) if layer.role == "ring")


def test_every_flagged_row_of_balance_has_a_ring_of_its_own():
    for alpha in (0.05, 0.5):
        scene = BALANCE.updated({"show.alpha": alpha})
        n_flagged = int(re.search(r"(\d+) of 49", draw(scene, SMALL).text)[1])
        assert len(np.unique(rings_of(scene), axis=0)) == n_flagged
    assert n_flagged < 49


def test_a_query_changes_no_flag_and_a_picked_outlier_is_called_one():
    title = draw(BALANCE, SMALL).maps[0].heading[0]
    assert draw(BALANCE.updated({"query": Query(x=5, y=1)}), SMALL).maps[0].heading[0] == title
    row = next(layer.rows[0] for layer in layers(draw(BALANCE, SMALL), Markers) if layer.role == "test")
    assert f"Row {row} is an outlier" in draw(BALANCE.updated({"query": Query(row=int(row))}), SMALL).text


def test_leaving_the_outliers_leaves_their_settings():
    direct = TESTS.opening.updated({"settings.neighbors": "direct"})
    (switch,) = [own for own in TESTS.options(direct) if own.label == "Show"]
    outliers = switch.change(direct, "outliers")
    assert TESTS.rules(outliers)[0].settings["neighbors"] == "all"
    assert TESTS.rules(switch.change(outliers, "samples")) == TESTS.rules(direct)
    assert TESTS.on_leave(BALANCE).handling.unseen is None


def test_the_slider_stays_where_nothing_can_be_drawn():
    scene = mass.VIEW.opening.with_data(Recipe(name="digits"))
    scene = scene.updated({"show.mass": "dimensions", "show.cloud": "own", "show.dims": 1})
    picture = draw(scene, RenderOptions(tool="query"))
    assert (bool(picture.problem), picture.slider.most) == (True, 64)


def test_the_claim_about_hubs_is_made_only_of_normal_points():
    scenes = [
        mass.VIEW.opening.updated({"show.mass": "dimensions", "show.cloud": own}) for own in ("normal", "uniform")
    ]
    assert ["smaller hubs" in mass.hint(scene) for scene in scenes] == [True, False]


def test_a_typed_k_has_its_mark_on_the_chart():
    scene = THREE_BLOBS.updated({"data.n_per_class": 60, "settings.n_neighbors": 60})
    chart = draw(scene, SMALL).part("errors")
    (mark,) = [layer.xy[0] for layer in chart.layers if isinstance(layer, Markers)]
    assert_array_equal(mark, nnlab.error_curve(scene).iloc[-1][["value", "expected"]])
    assert chart.x.high == 60


@pytest.mark.parametrize("slope", [0.03, 0.2, 0.7])
def test_a_printed_boundary_has_no_stairs_and_stays_within_a_pixel(slope):
    y, x = np.indices((200, 200)) + 0.5
    line = boundaries((y > 20 + slope * x).astype(np.uint8), (0, 200, 0, 200))[:-1]
    assert np.abs(line[:, 1] - 20 - slope * line[:, 0]).max() < 0.55
    steps = np.diff(line, axis=0)
    assert np.abs(np.arctan(steps[2:-2, 1] / steps[2:-2, 0]) - np.arctan(slope)).max() < np.radians(8)


@pytest.mark.parametrize("name", RULES)
def test_every_rule_and_every_letter_of_its_formula_has_a_meaning(name):
    entry = RULES[name]
    assert entry.short in glossary.TERMS
    bare = re.sub(r"\\(text|mathrm)\{[^}]*\}|\\(?!lambda|delta)[A-Za-z]+", " ", entry.formula)
    letters = set(re.findall(r"\\?[A-Za-z]+", bare)) - set("ijab")  # Those only count.
    explained = "".join(glossary.symbols_in(entry.formula))
    assert [letter for letter in letters if letter not in explained] == []
