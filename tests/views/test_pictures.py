"""What the pages draw, and what leaves as a file."""

import io
import json
import runpy
import struct
import zlib
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageColor
from sklearn.pipeline import make_pipeline

import nnlab
from nnlab.errors import InputError
from nnlab.files import csv_bytes
from nnlab.render import theme
from nnlab.render.layers import Bars, Markers, Regions, Spheres
from nnlab.render.matplotlib.page import render
from nnlab.render.parts import Picture
from nnlab.render.serialization import Packet
from nnlab.scene import editing
from nnlab.scene.fitting import SceneModels, fit
from nnlab.scene.model import Query, Recipe, Scene
from nnlab.scene.progressive import TIED, GrowingImage, Pace
from nnlab.scene.sources import recipe_of
from nnlab.scene.tables import rows_table
from nnlab.views.catalogue import draw
from nnlab.views.code import code_for
from nnlab.views.common.context import RenderOptions
from nnlab.views.export import PRESETS, PageFormat, export
from tests.samples import (
    AWKWARD_LABELS,
    THREE_BLOBS,
    awkward_table,
    build,
    every_metric,
    every_rule,
    lattice,
    overlapping,
)
from tests.views.drawing import SMALL, layers, pixels

PAGE = PageFormat((1000, 420))
ON_STAGE = replace(SMALL, tool="query")
WINE = THREE_BLOBS.with_data(Recipe(name="wine"))
PICTURES = [
    {"page": "explore", "show.margin": True, "show.outlines": ["1nn", "centroid", "bayes"]},
    {"page": "explore", "view.kind": "matrix"},
    {"page": "explore", "view.kind": "pca", "view.mode": "slice", "query": Query(row=1), "rule": "hc"},
    {"page": "hyperspheres", "view.mode": "slice"},
    {"page": "hyperspheres", "show.space": "cones"},
    {"page": "hyperspheres", "settings.metric": "mass", "show.sphere_rule": "hc", "settings.log_distances": True},
    *(
        {"page": "pseudo_neighbours", "show.pseudo": view, "show.step": step}
        for view, step in [("six", 4), ("six", 1), ("one", 3), ("ranks", 4)]
    ),
    {"page": "side_by_side", "compared": ["knn:k=1", "tbc", "ibt"]},
    *({"page": "hypothesis_tests", "show.tests": view} for view in ("samples", "p-values", "outliers")),
    *(
        {"page": "mass", "show.mass": view, "show.warp": "cube", "show.cloud": "own"}
        for view in ("contours", "dimensions", "retrieval")
    ),
    {"page": "data"},
]


def of_table(X, y, **more):
    names = [f"f{number}" for number in range(np.shape(X)[1])]
    return Scene(data=recipe_of(nnlab.Dataset(np.array(X, dtype=float), np.array(y), names, **more)))


def hints_in(picture):
    hints = [line.text for part in picture.parts() for line in part.heading if line.style == "hint"]
    return hints + [own.obstacle for own in picture.maps if own.obstacle]


def json_of(packed):
    content = zlib.decompress(packed)
    (length,) = struct.unpack_from("<Q", content)
    return content[8 : 8 + length]


def svg_text(scene):
    return "\n".join(ElementTree.fromstring(export(scene, "svg", PAGE)).itertext())


def _odd_data():
    X, y, _ = overlapping(n_features=3)
    gaps = np.where(np.arange(X.size).reshape(X.shape) % 11 == 0, np.nan, X)
    return {
        "blobs": THREE_BLOBS,
        "gaussians": THREE_BLOBS.with_data(Recipe(name="ness", n_per_class=30, noise_features=1)),
        "one feature": of_table(X[:, :1], y),
        "nominal only": of_table(*lattice(n_features=3, side=3)[:2], categories=dict.fromkeys(range(3), tuple("uvw"))),
        "mixed": of_table(np.c_[X, y % 2], y, categories={3: ("no", "yes")}),
        "a class of one": of_table(X, np.r_[9, y[1:]]),
        "gaps and a constant": of_table(np.c_[gaps[:, 0], np.ones(len(X))], y),
        "timestamps": of_table(X.round() + 1.7e9, y, scale="none"),
        "nothing held out": THREE_BLOBS.updated({"handling.test_share": 0}),
    }


@pytest.mark.parametrize("changes", PICTURES, ids=lambda changes: "-".join(map(str, list(changes.values())[:2])))
@pytest.mark.parametrize(("name", "scene"), _odd_data().items(), ids=_odd_data())
def test_every_picture_copes_with_odd_data(name, scene, changes):
    picture = draw(scene.updated({"query": Query(x=0.5, y=0.5)} | changes), ON_STAGE)
    hints = hints_in(picture)
    needs_numbers = changes.get("show.mass") == "contours" and name in ("one feature", "nominal only", "mixed")
    assert [hint[:17] for hint in hints] == ["The contours need"] * needs_numbers
    names = [part.name for part in picture.parts()]
    assert len(set(names)) == len(names)
    packet = Packet(plotly_mode="light")
    packet.add(0, picture)
    json.loads(json_of(packet.pack()), parse_constant=pytest.fail)  # The browser cannot parse NaN.


@pytest.mark.parametrize("changes", PICTURES, ids=lambda changes: "-".join(map(str, list(changes.values())[:2])))
@pytest.mark.parametrize(
    "points", [[], [(0, (1, 1), "A")], [(0, (1, 1), "A"), (1, (1, 1), "B")]], ids=["none", "one", "two"]
)
def test_too_few_points_get_a_hint(changes, points):
    picture = draw(Scene(data=Recipe(name="canvas")).updated({"edits.points": points} | changes), ON_STAGE)
    hints = hints_in(picture)
    assert hints or len(points) == 2 or changes["page"] == "data"
    assert all(any(words in hint for words in ("points", "rows")) for hint in hints), hints


@pytest.mark.parametrize("changes", PICTURES, ids=lambda changes: "-".join(map(str, list(changes.values())[:2])))
def test_every_picture_exports_with_its_own_words(changes):
    scene = WINE.updated({"query": Query(x=2, y=700)} | changes)
    printed = "".join(svg_text(scene).split())
    for line in draw(scene, SMALL).text.splitlines():
        if "of this area" not in line:  # The area depends on the map's shape.
            assert "".join(line.split()) in printed


@every_rule
@pytest.mark.parametrize("mode", ["refit", "slice"])
def test_each_pixel_is_the_prediction_at_its_place_in_the_users_units(name, mode):
    scene = WINE.updated({"rule": name, "view.mode": mode, "view.anchor": 7, "view.hidden": [(0, 13.5)]})
    scene_data, columns = SceneModels(scene).scene_data, list(SceneModels(scene).projection.columns)
    (regions,) = layers(draw(scene, SMALL), Regions)
    Q = np.tile(np.r_[13.5, scene_data.X[7, 1:]], (regions.codes.size, 1))
    Q[:, columns] = pixels(regions)
    used = columns if mode == "refit" else slice(None)
    rule = make_pipeline(nnlab.Preparation(), build(name, 5)).fit(
        scene_data.X[scene_data.train][:, used], scene_data.labels[scene_data.train]
    )
    assert_array_equal(regions.codes.ravel() % TIED, rule.predict(Q[:, used]))


@every_metric
def test_a_sphere_has_its_true_shape(metric):
    scene = THREE_BLOBS.updated(
        {"page": "hyperspheres", "query": None} | {f"settings.{key}": value for key, value in metric.items()}
    )
    spheres, _ = layers(picture := draw(scene, SMALL), Spheres)
    rule, places = fit(SceneModels(scene).full, scene.rule_spec("ann")).rule, pixels(layers(picture, Regions)[0])
    inside = nnlab.dissimilarity(places, rule.training_.X, **metric) < rule.radii_ * (1 - 1e-9)

    for n in np.argsort(-inside.sum(axis=0))[:3]:
        outline = spheres.centres[n] + spheres.radii[n] * spheres.outlines[n % len(spheres.outlines)]
        rings = [ring[~np.isnan(ring[:, 0])] for ring in np.split(outline, np.flatnonzero(np.isnan(outline[:, 0])))]
        drawn = np.sum([Path(ring).contains_points(places) for ring in rings if len(ring)], axis=0) % 2
        assert (drawn != inside[:, n]).sum() < 0.1 * inside[:, n].sum()


def test_each_region_has_the_colour_of_its_own_points():
    scene = of_table([[0, 0]] * 3 + [[0.1, 0.1]] + [[5, 5]] * 3, [3, 3, 3, 7, 40, 40, 40]).updated(
        {"rule": "knn", "settings.n_neighbors": 3, "handling.test_share": 0}
    )
    picture = draw(scene, SMALL)
    assert [(key.text, key.color) for key in picture.legend] == [("3", 0), ("7", 1), ("40", 2)]
    assert np.unique(layers(picture, Regions)[0].codes).tolist() == [0, 2]
    assert layers(picture, Markers)[0].classes.tolist() == [0, 0, 0, 1, 2, 2, 2]


@pytest.mark.parametrize("mode", theme.PALETTES)
def test_each_of_many_classes_has_its_own_colour_and_legend_entry(mode):
    picture = draw(THREE_BLOBS.with_data(Recipe(name="blobs", n_classes=26, n_per_class=8)), SMALL)
    assert len({theme.PALETTES[mode][key.color] for key in picture.legend if key.sample == "class"}) == 26
    assert len({theme.PALETTES[mode][number] for number in range(100)}) == 100


@pytest.mark.parametrize("span", [1e-6, 1e9])
def test_the_picture_is_the_same_at_any_span(span):
    X, y, _ = overlapping()
    usual, scaled = (layers(draw(of_table(X * own, y, scale="none"), SMALL), Regions)[0].codes for own in (1, span))
    assert abs(usual.shape[1] - scaled.shape[1]) < 6
    assert_allclose(np.bincount(scaled.ravel()) / scaled.size, np.bincount(usual.ravel()) / usual.size, atol=0.02)


@pytest.mark.filterwarnings("error:Glyph")
def test_users_text_stays_text_in_exports(needs_japanese_font):
    scene = Scene(data=recipe_of(nnlab.read_table(awkward_table())), query=Query())
    assert set(AWKWARD_LABELS) <= set(svg_text(scene).splitlines())
    assert export(scene, "pdf", PAGE).startswith(b"%PDF")
    assert b"<b>x" not in export(scene, "html", PAGE)
    table = pd.read_csv(io.BytesIO(csv_bytes(rows_table(scene))))
    assert set(table["class"]) == {"<b>x</b>", "$5-$9", "_low", "'=1+1", "日本"}
    assert "'@b :red[x]" in table


def test_a_printed_map_has_the_colour_of_each_pixels_class():
    picture = draw(THREE_BLOBS.updated({"query": None, "rule": "tbc"}), RenderOptions())
    (regions,) = layers(picture, Regions)
    bare_map = replace(picture.maps[0], layers=[regions], heading=())
    png = render(Picture(main=[bare_map]), (600, 500), "png")
    image = np.array(Image.open(io.BytesIO(png)).convert("RGB"))

    colours = np.array([ImageColor.getrgb(theme.PALETTES["light"][number]) for number in range(3)])
    tints = 255 + theme.REGION_OPACITY * (colours - 255)
    has_tint = np.abs(image[:, :, None] - tints).max(axis=3) < 3
    rows, columns = np.nonzero(has_tint.any(axis=2))
    printed = has_tint.argmax(axis=2)[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    printed = Image.fromarray(printed[::-1].astype(np.uint8)).resize(regions.codes.shape[::-1], Image.NEAREST)
    assert (np.array(printed) == regions.codes % TIED).mean() > 0.98


def test_presets_and_sweeps():
    slide = Image.open(io.BytesIO(export(THREE_BLOBS, "png", PRESETS["slide"])))
    assert slide.width / slide.height == pytest.approx(16 / 9, rel=0.03)
    column = ElementTree.fromstring(export(THREE_BLOBS, "svg", PRESETS["column"]))
    assert column.get("width") == "252pt"
    assert not any("image" in part.tag for part in column.iter())
    assert "MAPNN, k = 5. Blobs" in svg_text(THREE_BLOBS)
    assert "seed 136" in svg_text(THREE_BLOBS)
    sweep = Image.open(io.BytesIO(export(THREE_BLOBS, "gif", PRESETS["column"])))
    commonest = [colour for _, colour in sorted(sweep.convert("RGB").getcolors(), reverse=True)[:4]]
    tints = [(250, 236, 204), (204, 236, 227), (204, 227, 240), (255, 255, 255)]
    assert_allclose(sorted(commonest, key=lambda colour: colour[2]), tints, atol=4)
    assert sweep.n_frames == 38
    with pytest.raises(InputError, match="no slider"):
        export(THREE_BLOBS.updated({"rule": "ann"}), "gif", PAGE)


@every_rule
def test_the_code_shown_makes_the_figure(name, tmp_path, monkeypatch):
    scene = editing.add(THREE_BLOBS.updated({"rule": name}), [(1, 2)], 1)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "script.py").write_text(code_for(scene, (500, 300)), encoding="utf-8")
    made = runpy.run_path("script.py")
    assert (made["scene"], type(made["rule"])) == (scene, type(build(name)))
    printed = "".join("".join(ElementTree.parse("figure.svg").getroot().itertext()).split())
    assert "".join(SceneModels(scene).explain(scene.rule_spec(), scene.query)[0].reason.split()) in printed


@every_rule
def test_an_explanation_shows_in_a_notebook(name):
    X, y, Q = overlapping(n_features=3)
    shown = build(name).fit(X, np.array(AWKWARD_LABELS)[y]).explain(Q[0])._repr_html_()
    assert all(part in shown for part in ("<table", "data:image/png", "&lt;b&gt;x"))
    assert "<b>" not in shown


def test_a_terms_bar_points_to_its_pseudo_neighbour():
    picture, (explanation, _) = (
        draw(THREE_BLOBS, SMALL),
        SceneModels(THREE_BLOBS).explain(THREE_BLOBS.rule_spec(), THREE_BLOBS.query),
    )
    best = min(explanation.classes, key=lambda own: own.score)
    bars = next(layer for layer in picture.part("terms").layers if isinstance(layer, Bars))
    assert_allclose(bars.spots, best.pseudo_neighbors)
    assert bars.boxes[-1, 1] == pytest.approx(best.score)


def test_the_share_of_disagreement_and_the_bayes_error():
    scene = THREE_BLOBS.with_data(Recipe(name="gaussian-i-i")).updated({"page": "side_by_side"})
    picture = draw(scene, SMALL)
    first, second = (layers(picture, Regions, panel)[0].codes % TIED for panel in (0, 1))
    assert f"disagree on {(first != second).mean():.1%}" in picture.text
    assert float(picture.text.split("Bayes error: ")[1].split("%")[0]) == pytest.approx(10, abs=0.3)
    assert_allclose(np.nanmean(picture.maps[0].layers[2].xy[:, 0]), 1.28, atol=0.1)


def test_edits_move_neither_the_scale_nor_the_view():
    row = int(SceneModels(WINE).scene_data.train[0])
    moved = SceneModels(editing.move(WINE, row, 40, 9000))
    assert (moved.projection.columns, moved.home) == (SceneModels(WINE).projection.columns, SceneModels(WINE).home)
    assert_allclose(moved.place_of(Query(row=row)), [40, 9000])
    principal = SceneModels(editing.move(WINE.updated({"view.kind": "pca"}), row, 0.5, -0.25))
    assert_allclose(principal.place_of(Query(row=row)), [0.5, -0.25])


def test_many_rows_are_sampled_for_drawing_but_not_for_the_rule():
    scene = THREE_BLOBS.with_data(Recipe(name="moons", n_per_class=10_000))
    assert "sample of 3,000 points" in draw(scene, SMALL).text
    assert len(fit(SceneModels(scene).shown, scene.rule_spec()).rule.training_.X) == 14_000


def test_a_slow_map_comes_coarse_first_and_ends_exact(monkeypatch):
    clock = [0.0]
    for name in ("perf_counter", "thread_time"):
        monkeypatch.setattr(f"nnlab.scene.progressive.{name}", lambda: clock[0])

    def compute(x, y):
        clock[0] += 1e-5 * len(x) * len(y)
        return ((x * y[:, None]) % 7).astype(np.uint8)

    axis = np.arange(300.0)
    image, shares = GrowingImage(compute, axis, axis, Pace()), []
    while not shares or shares[-1] < 1:
        start = clock[0]
        shares.append(image.advance(0.09)[1])
        assert clock[0] - start < 0.12
    assert shares[0] == 0
    assert_array_equal(image.codes, compute(axis, axis))
