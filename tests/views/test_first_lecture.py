"""Each picture of the first lecture shows what a plain version of it gives."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import nnlab
from nnlab.app.visit import Visit
from nnlab.data import shapes
from nnlab.render.layers import Bars, Borders, Hatching, Lines, Markers, Regions, Shades
from nnlab.render.parts import Table
from nnlab.render.theme import DEEPEST_SHADE
from nnlab.scene import editing, population, spread
from nnlab.scene.fitting import SceneModels, training_rows
from nnlab.scene.learning_curve import cover_hart_bound, learning_curve
from nnlab.scene.model import Query, Recipe, Scene
from nnlab.scene.progressive import CLASS_BITS, grid_places, pixel_centres
from nnlab.scene.samples import with_fold
from nnlab.scene.view_catalogue import FIRST_LECTURE, INFINITE_POWER, N_FOLDS, N_SAMPLES, VIEWS
from nnlab.views import bias_variance, curse
from nnlab.views.catalogue import as_drawn, draw, view_named
from nnlab.views.code import code_for
from nnlab.views.common.context import RenderOptions
from nnlab.views.export import PRESETS, export
from tests import naive
from tests.samples import every_metric, mixed_table
from tests.views.drawing import SMALL, layers, legend_of, pixels

NAMES = [name for name, entry in VIEWS.items() if entry.group == FIRST_LECTURE]
COARSE = RenderOptions(density=0.08)


def opening(name, **changes):
    return view_named(name).opening.updated({path.replace("__", "."): value for path, value in changes.items()})


def training_set(scene):
    scene_data = SceneModels(scene).scene_data
    return scene_data.X[scene_data.train], scene_data.labels[scene_data.train]


def places_of(image, window):
    return grid_places(*pixel_centres(window, image.shape))


def line_of(chart, name):
    (xy,) = [layer.xy for layer in chart.layers if isinstance(layer, Lines) and layer.name == name]
    return xy[:, 1]


def percent_after(words, text):
    return float(re.search(rf"{words} ([\d.]+)%", text)[1]) / 100


def mixture_chances(places):
    logs = [naive.log_mixture(places, centres, np.sqrt(1 / 5)) for centres in shapes.mixture_centres(0)]
    first = 1 / (1 + np.exp(logs[1] - logs[0]))
    return np.column_stack([first, 1 - first])


def assert_same_borders(codes, owners):
    owners = owners.reshape(codes.shape)
    for axis in (0, 1):
        assert_array_equal(np.diff(codes, axis=axis) != 0, np.diff(owners, axis=axis) != 0)


# Voronoi cells.


@every_metric
def test_a_cell_is_the_ground_nearest_to_its_point(metric):
    scene = opening("voronoi", **{f"settings__{key}": value for key, value in metric.items()})
    (borders,) = layers(draw(scene, SMALL), Borders)
    X, _ = training_set(scene)
    distances = nnlab.dissimilarity(places_of(borders.codes, borders.window), X, **metric)
    assert_same_borders(borders.codes, distances.argmin(axis=1))


@pytest.mark.parametrize(("rule", "lam"), [("ann", 0), ("hc", 0), ("blend", 0.1), ("blend", 0.7)])
def test_under_a_sphere_rule_cells_follow_the_corrected_distance_and_merge_into_its_map(rule, lam):
    scene = opening("voronoi", rule=rule, settings__lam=lam)
    picture = draw(scene, SMALL)
    (borders,) = layers(picture, Borders)
    (regions,) = layers(picture, Regions)
    X, y = training_set(scene)
    distances = np.linalg.norm(pixels(regions)[:, None] - X, axis=2)
    owners = naive.corrected_distances(rule, distances, naive.radii(X, y), lam=lam).argmin(axis=1)
    assert_same_borders(borders.codes, owners)
    assert_array_equal(regions.codes.ravel(), y[owners])


def test_cells_are_left_out_when_merged_or_too_small():
    assert not layers(draw(opening("voronoi", show__merged=True), SMALL), Borders)
    crowded = opening("voronoi", data=Recipe(name="checkerboard", n_per_class=9_000))
    picture = draw(crowded, RenderOptions(tool="query", postponed=[]))
    assert "the cells are too small to see at this zoom" in legend_of(picture)


# The vote as a probability.


@pytest.mark.parametrize("rule", ["knn", "wknn"])
def test_the_shades_are_the_shares_of_the_vote_and_the_true_chances(rule):
    scene = opening("probability", rule=rule, settings__n_neighbors=8)
    picture = draw(scene, COARSE)
    (vote,), (truth,) = (layers(picture, Shades, number) for number in (0, 1))
    places = places_of(vote.strength, vote.window)
    X, y = training_set(scene)
    scores = naive.scores(rule, places, X, y, 8)
    assert_array_equal(vote.color.ravel(), naive.predict(scores, places, X, y))
    assert_array_equal(truth.color.ravel(), mixture_chances(places).argmax(axis=1))
    for shades, shares in ((vote, scores / scores.sum(axis=1, keepdims=True)), (truth, mixture_chances(places))):
        assert_allclose(0.5 + shades.strength.ravel() / (2 * 255 * DEEPEST_SHADE), shares.max(axis=1), atol=0.005)
    assert percent_after("true chance", picture.text) == pytest.approx(
        mixture_chances(np.full((1, 2), 0.5))[0, 0], abs=0.005
    )


def test_a_table_has_no_true_chances_and_says_so():
    picture = draw(opening("probability").with_data(Recipe(name="iris")), SMALL)
    assert [part.name for part in picture.maps] == ["vote"]
    assert "known only for generated data" in picture.text


# Bias and variance.


def samples_of(scene, count):
    feature_view = SceneModels(scene).full
    return [scene.updated({"edits": spread.sample_of(feature_view, number)}) for number in range(count)]


def predictions_of_samples(scene, count, places):
    k = scene.settings.n_neighbors
    return np.array(
        [KNeighborsClassifier(k).fit(*training_set(own)).predict(places) for own in samples_of(scene, count)]
    )


def test_twenty_boundaries_calm_down_as_k_grows():
    def length(k):
        lines = layers(draw(opening("bias_variance", settings__n_neighbors=k), SMALL), Lines)
        assert len({line.xy.tobytes() for line in lines}) == N_SAMPLES
        return sum(np.nansum(np.linalg.norm(np.diff(line.xy, axis=0), axis=1)) for line in lines)

    assert length(1) > 1.5 * length(15) > 1.5 * length(100)


def test_the_button_brings_another_training_set_of_the_same_size_over_the_same_boundaries():
    scene = opening("bias_variance")
    first, second = (draw(own, SMALL) for own in (scene, bias_variance.draw_again(scene)))
    (old,), (new,) = (layers(picture, Markers) for picture in (first, second))
    assert len(old.xy) == len(new.xy) == 200
    assert not np.isin(new.xy, old.xy).any()
    assert_array_equal(layers(first, Lines)[-1].xy, layers(second, Lines)[-1].xy)


def test_the_map_shades_where_samples_disagree_and_hatches_where_they_miss_together():
    scene = opening("bias_variance", show__spread="ground", settings__n_neighbors=45)
    picture = draw(scene, SMALL)
    (shades,), (wrong,) = layers(picture, Shades), layers(picture, Hatching)
    places = places_of(shades.strength, shades.window)
    predicted = predictions_of_samples(scene, N_SAMPLES, places)
    minority = np.minimum(predicted.mean(axis=0), 1 - predicted.mean(axis=0))
    assert_allclose(shades.strength.ravel() / (255 * DEEPEST_SHADE), 2 * minority, atol=0.005)
    assert_array_equal(wrong.marked.ravel(), (predicted != mixture_chances(places).argmax(axis=1)).sum(axis=0) >= 15)
    assert wrong.marked.any()


def test_the_figures_are_those_of_their_definitions():
    scene = opening("bias_variance", settings__n_neighbors=45)
    places = population.fresh_points(scene.data, 0).X[spread.SCORED]
    predicted = predictions_of_samples(scene, spread.N_MEASURED, places)
    majority = (predicted.mean(axis=0) > 0.5).astype(int)
    chances = mixture_chances(places)
    everyone = np.arange(len(places))
    text = draw(scene, COARSE).text
    assert percent_after("variance", text) == pytest.approx((predicted != majority).mean(), abs=6e-4)
    assert percent_after("bias", text) == pytest.approx((chances.max(1) - chances[everyone, majority]).mean(), abs=6e-4)
    assert percent_after("mean error", text) == pytest.approx(1 - chances[everyone, predicted].mean(), abs=0.015)


def test_variance_falls_and_bias_rises_and_a_second_rule_has_its_own_lines():
    picture = draw(opening("bias_variance"), COARSE)
    variance, bias = (line_of(picture.part(name), "KNN") for name in ("variance", "bias"))
    assert variance[0] > 3 * variance[-1]
    assert bias[0] < 0.01 < 0.03 < bias[-1]
    chart = draw(opening("bias_variance", show__beside="mapnn"), COARSE).part("variance")
    assert line_of(chart, "MAPNN")[0] == line_of(chart, "KNN")[0] == variance[0]  # Both are 1-NN there.
    assert line_of(chart, "MAPNN")[-1] != line_of(chart, "KNN")[-1]


def test_a_table_is_resampled_and_no_row_is_scored_by_a_sample_that_holds_it():
    random = np.random.RandomState(0)
    scene = Scene(data=(random.random_sample((200, 2)), random.randint(2, size=200)), page="bias_variance", rule="knn")
    scene = scene.updated({"settings.n_neighbors": 1})
    training = SceneModels(scene).scene_data.train
    for sample in samples_of(scene, 3):
        rows = SceneModels(sample).scene_data.train
        assert (len(rows), np.isin(rows, training).all()) == (70, True)
    text = draw(scene, COARSE).text
    assert percent_after("mean error", text) > 0.42  # The labels are noise. With a leak, it would be half that.
    assert "resamples" in text


# More data.


@pytest.mark.parametrize(
    "data", [{"name": "mixture"}, {"name": "blobs", "noise": 1.5}, {"name": "spirals", "noise": 0.4}]
)
def test_one_neighbor_settles_at_its_limit_between_the_bayes_error_and_the_bound(data):
    scene = Scene(data=data)
    shown = SceneModels(scene).shown
    curve = learning_curve(shown, (scene.rule_spec("knn:k=1"),), (10, 5000)).result()
    chances = np.concatenate([population.fresh_chances(scene.data, batch, (0, 1)) for batch in range(10)])
    least = population.bayes_error(scene.data, (0, 1))
    few, many = curve.errors[0]
    assert many == pytest.approx(1 - (chances**2).sum(axis=1).mean(), abs=0.01)
    assert least < many < min(cover_hart_bound(least, chances.shape[1]), few)


def test_the_bound_is_known_where_the_bayes_error_is():
    scene = opening("more_data", data=Recipe(name="gaussian-i-i", dims=2))
    chart = draw(scene, COARSE).part("errors")
    least = stats.norm.cdf(-2.56 / 2)
    keys = " ".join(key.text for key in chart.keys)
    assert percent_after("Bayes error", keys) == pytest.approx(least, abs=0.004)
    assert percent_after("bound", keys) == pytest.approx(2 * least * (1 - least), abs=0.007)
    on_a_table = draw(scene.with_data(Recipe(name="iris")), COARSE)
    assert [key.text for key in on_a_table.part("errors").keys] == ["KNN, k = 1"]
    assert on_a_table.slider.stops[-1] == 94  # Nine tenths of 105 training rows.


def test_a_larger_sample_adds_points_to_the_smaller_one():
    small, large = (layers(draw(opening("more_data", show__size=n), COARSE), Markers)[0].xy for n in (30, 300))
    assert (len(small), len(large)) == (30, 300)
    assert np.isin(small, large).all()


# Choosing k fairly.


def test_the_folds_part_the_training_rows_and_choose_as_a_grid_search_does():
    scene = opening("choosing_k")
    scene_data = SceneModels(scene).scene_data
    folds = [SceneModels(with_fold(scene, number)).scene_data for number in range(N_FOLDS)]
    assert_array_equal(np.sort(np.concatenate([fold.test for fold in folds])), scene_data.train)
    for number, fold in enumerate(folds):
        markers = layers(draw(scene.updated({"show.fold": number + 1}), COARSE), Markers)
        drawn = {layer.role: layer.rows for layer in markers}
        assert_array_equal(drawn["test"], fold.test)
        assert_array_equal(drawn["train"], np.setdiff1d(scene_data.train, fold.test))

    at_the_test = draw(scene.updated({"show.fold": N_FOLDS + 1}), COARSE)
    ks = np.rint(10 ** at_the_test.part("errors").layers[0].xy[:, 0]).astype(int).tolist()
    search = GridSearchCV(nnlab.KNNClassifier(), {"n_neighbors": ks}, cv=[(fold.train, fold.test) for fold in folds])
    search.fit(scene_data.X, scene_data.labels)
    assert_allclose(line_of(at_the_test.part("errors"), "the folds"), 1 - search.cv_results_["mean_test_score"])

    X, y = scene_data.X[scene_data.test], scene_data.labels[scene_data.test]
    n_wrong = {k: (nnlab.KNNClassifier(k).fit(*training_set(scene)).predict(X) != y).sum() for k in ks}
    fair = search.best_params_["n_neighbors"]
    peeked = min(n_wrong, key=n_wrong.get)
    assert f"the folds chose k = {fair}, which gets {n_wrong[fair]} of 60 wrong" in at_the_test.text
    assert (
        f"k = {peeked} does best on the test rows, and would have claimed {n_wrong[peeked]} of 60" in at_the_test.text
    )


def test_the_test_rows_cannot_change_the_choice():
    scene = opening("choosing_k", show__fold=N_FOLDS)
    relabelled = editing.relabel(scene, SceneModels(scene).scene_data.test.tolist(), 0)
    assert draw(relabelled, COARSE).text == draw(scene, COARSE).text


@pytest.mark.parametrize("seed", range(3))
def test_peeking_claims_too_little_on_average(seed):
    text = draw(opening("choosing_k", show__fold=N_FOLDS + 1, data__seed=seed), COARSE).text
    assert percent_after("peeking claims", text) < percent_after("whose true error is", text) - 0.02


# Fewer points.


@pytest.mark.parametrize("method", ["condensed", "edited", "both"])
@pytest.mark.parametrize("rule", ["knn", "mapnn", "hc"])
def test_dropped_points_fade_and_any_rule_is_fitted_on_the_rest(method, rule):
    scene = opening("fewer_points", show__thinning=method, rule=rule, settings__metric="manhattan")
    scene = scene.updated({"settings.n_neighbors": 3})
    X, y = training_set(scene)
    kept = np.arange(len(y)) if method == "condensed" else nnlab.edited_rows(X, y, metric="manhattan")
    if method != "edited":
        kept = kept[nnlab.condensed_rows(X[kept], y[kept], metric="manhattan")]
    picture = draw(scene, COARSE)
    (points,), (regions,) = layers(picture, Markers), layers(picture, Regions)
    assert_array_equal(points.rows[points.opacity == 1], kept)
    assert f"{len(kept)} of 200 points are kept" in picture.text
    spec = scene.rule_spec()
    expected = spec.entry.build(**spec.settings).fit(X[kept], y[kept]).predict(pixels(regions))
    assert_array_equal((regions.codes & CLASS_BITS).ravel(), expected)


def test_condensed_points_leave_no_training_error_and_folds_are_thinned_by_themselves():
    assert "training error 0.0%" in draw(opening("fewer_points"), COARSE).text
    random = np.random.RandomState(0)
    noise = Scene(data=(random.random_sample((400, 2)), random.randint(2, size=400)), page="fewer_points", rule="knn")
    curve = nnlab.error_curve(noise.updated({"show.thinning": "edited"}))
    assert curve.expected[0] > 0.42  # Edited before the folds were cut, it would be about 0.2.


def test_a_k_above_the_points_kept_is_explained():
    scene = opening("fewer_points", show__thinning="both", settings__n_neighbors=50)
    n_kept = len(training_rows(SceneModels(as_drawn(scene)).shown).rows)
    picture = draw(scene, RenderOptions(tool="query"))
    assert picture.obstacle.startswith(f"Only {n_kept} points are kept")
    assert picture.slider.stops[-1] <= n_kept


# What "near" means.


@pytest.mark.parametrize(
    ("show", "metric"),
    [
        ({"power": 0.5}, {"metric": "minkowski", "p": 0.5}),
        ({"power": 1, "stretch": 0.25}, {"metric": "manhattan"}),
        ({"power": INFINITE_POWER, "stretch": 4}, {"metric": "chebyshev"}),
        ({"mahalanobis": True, "stretch": 5}, {"metric": "mahalanobis"}),
    ],
)
def test_the_map_and_the_ball_are_those_of_the_stretched_points(show, metric):
    scene = opening("nearness", show=show)
    picture = draw(scene, COARSE)
    stretch = (scene.show.stretch, 1)
    X, y = training_set(scene)
    X = X * stretch
    (regions,) = layers(picture, Regions)
    places = pixels(regions) * stretch
    assert_array_equal(regions.codes.ravel(), naive.scores("knn", places, X, y, 15, **metric).argmin(axis=1))

    (ball,) = [layer.xy for layer in layers(picture, Lines) if layer.fill]
    query = np.array([scene.query.x, scene.query.y]) * stretch
    reach = np.sort(naive.dissimilarities(query, X, X, **metric))[14]
    assert_allclose(naive.dissimilarities(query, ball * stretch, X, **metric), reach, rtol=1e-5)


def test_mahalanobis_undoes_the_stretch_that_harms_euclid():
    chart = draw(opening("nearness", show__slides="stretch"), COARSE).part("errors")
    assert np.ptp(line_of(chart, "Mahalanobis")) < 1e-9
    assert np.ptp(line_of(chart, "Euclidean")) > 0.05


def test_a_stretch_stays_in_its_view_and_out_of_stored_scenes():
    visit = Visit(opening("nearness", show__stretch=4), has_chosen_data=True)
    visit.turn_to("explore")
    assert_array_equal(SceneModels(as_drawn(visit.scene)).scene_data.span, 1)
    with pytest.raises(nnlab.InputError, match="stretch"):
        Scene(handling={"stretch": 4})


# Other families.


def test_other_families_stand_side_by_side():
    scene = opening("side_by_side", compared=["logistic", "tree", "svm"])
    picture = draw(scene, COARSE)
    peers = [make_pipeline(StandardScaler(), LogisticRegression()), DecisionTreeClassifier(random_state=0), SVC()]
    for number, peer in enumerate(peers):
        (regions,) = layers(picture, Regions, number)
        assert_array_equal(regions.codes.ravel(), peer.fit(*training_set(scene)).predict(pixels(regions)))
    assert "your own file" not in code_for(scene, "screen")
    with pytest.raises(nnlab.InputError, match="too many training rows for a picture of SVM"):
        draw(scene.updated({"data.n_per_class": 7_000}), COARSE)


# The curse of dimensionality.


@pytest.mark.parametrize("dims", [20, 500])
def test_distances_narrow_as_theory_says(dims):
    chart = draw(opening("curse", show__dims=dims), SMALL).part("distances")
    (boxes,) = [layer.boxes for layer in chart.layers if isinstance(layer, Bars)]
    assert boxes[:, 3].sum() == pytest.approx(1)
    variance = np.average((boxes[:, :2].mean(axis=1) - 1) ** 2, weights=boxes[:, 3])
    # Given the query, a squared difference has the mean 1/6 and the variance 1/30, on average.
    assert np.sqrt(variance) == pytest.approx(np.sqrt(0.3 / dims), rel=0.1)


def test_the_cube_is_the_textbooks():
    assert "spans 63.1% of every feature" in draw(opening("curse", show__dims=10), SMALL).text
    assert curse.cube_side(100, 1000, 10) == pytest.approx(0.794, abs=1e-3)


# Images.


def images_in(picture, name):
    return np.array([cell.image.ravel() for row in picture.part(name).rows for cell in row if cell.image is not None])


def test_pseudo_neighbours_are_the_means_of_the_nearest_pictures():
    scene = opening("images")
    picture = draw(scene, SMALL)
    scene_data = SceneModels(scene).scene_data
    X, y = training_set(scene)
    query = scene_data.X[scene_data.test[0]]
    order = np.argsort(np.linalg.norm(scene_data.prepared(X) - scene_data.prepared(query), axis=1), kind="stable")
    nearest = X[order[y[order] == scene_data.labels[scene_data.test[0]]][:5]]
    for name, expected in {
        "query": [query],
        "nearest": X[order[:5]],
        "built by LMKNN": [nearest.mean(axis=0)],
        "built by PNN": nearest,
        "built by LMPNN": nearest.cumsum(axis=0) / np.arange(1, 6)[:, None],
    }.items():
        assert_allclose(images_in(picture, name)[: len(expected)], 255 / 16 * np.array(expected), atol=1)
    midpoints = 255 / 16 * (nearest[:, None] + nearest).reshape(-1, 64) / 2
    assert all(np.abs(midpoints - own).max(axis=1).min() <= 1 for own in images_in(picture, "built by MAPNN")[:5])


def test_choosing_digits_shows_pictures_and_a_stored_scene_keeps_its_map():
    visit = Visit()
    visit.use_data(Recipe(name="digits"))
    picture = draw(visit.scene, SMALL)
    assert (picture.maps, len(images_in(picture, "nearest"))) == ([], 5)
    assert not any(isinstance(part, Table) for part in draw(Scene(data="digits"), COARSE).parts())


def test_the_button_finds_a_digit_that_the_rule_gets_wrong():
    scene = opening("images")
    _, button, *_ = view_named("images").options(scene)
    picture = draw(button.act(scene), SMALL)
    truth = re.search("“(.)”", picture.part("query").rows[0][0].text)[1]
    assert re.search("KNN says “(.)”", picture.part("nearest").heading[0].text)[1] != truth


# All of them.

FRAME, _, LABELS = mixed_table()
CANVAS = Scene(data={"name": "canvas"})
AWKWARD = {
    "empty": CANVAS,
    "one class": editing.add(CANVAS, [[1, 1], [2, 2]], 0),
    "categories": Scene(data=FRAME.assign(label=LABELS)),
    "one feature": Scene(data=(FRAME[["size"]], LABELS)),
    "components": Scene(data={"name": "gaussian-i", "n_per_class": 12}, view={"kind": "pca"}),
    "slice": Scene(data="iris", view={"mode": "slice"}, query=Query(row=3), rule="ann"),
    "a class added by hand": editing.add_class(Scene(data={"name": "moons", "n_per_class": 12})),
}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_data_gives_a_picture_or_says_what_is_missing(name, kind):
    view = view_named(name)
    scene = AWKWARD[kind].updated({"page": name, "settings.n_neighbors": 1})
    picture = draw(scene, RenderOptions(density=0.05, tool="query"))
    assert bool(picture.obstacle) == (view.uses_data and kind in ("empty", "one class"))
    assert view.options(scene)
    assert not re.search(r"\bnan\b", picture.text)


@pytest.mark.parametrize("name", NAMES)
def test_each_picture_can_be_exported_with_its_parts(name):
    svg = export(opening(name), "svg", PRESETS["screen"]).decode()
    first_word = re.search(r"\w+", draw(opening(name), COARSE).text)[0]
    assert first_word in svg
    assert "…" not in svg  # No figure is still being worked out.


@pytest.mark.parametrize(("name", "words"), [("images", "MAPNN says"), ("more_data", "Cover–Hart bound")])
def test_a_slide_has_the_parts_that_make_the_point(name, words):
    assert words in export(opening(name), "svg", PRESETS["slide"]).decode()
