"""Rows that are pictures: a query, its neighbours, and what a rule builds from them."""

from dataclasses import replace
from functools import partial

import numpy as np

from nnlab.arrays import Codes, Ints
from nnlab.errors import InputError
from nnlab.render.parts import Cell, Table, Text
from nnlab.rules.details import AverageDetails, PlacementDetails, SphereDetails
from nnlab.rules.explanation import ClassExplanation, format_number
from nnlab.scene.fitting import SceneModels, held_out_predictions
from nnlab.scene.model import Handling, Query, Scene
from nnlab.scene.rows import TEST
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.sources import image_shape
from nnlab.views.common.explanation import PlacedExplanation, explain, leading_classes
from nnlab.views.common.options import Button, Option

TILES_IN_A_ROW = 10
TINT = 0.22


def image_of(models: SceneModels, rows: Ints | list[int]) -> Codes | None:
    """The mean of these rows, if they are pictures."""
    shape = image_shape(models.scene.data)
    if shape is None:
        return None
    pixels = models.scene_data.X[:, : shape[0] * shape[1]]
    return np.clip(255 * pixels[rows].mean(axis=0) / pixels.max(), 0, 255).astype(np.uint8).reshape(shape)


def with_image_as_query(scene: Scene) -> Scene:
    """A held-out picture, and rules that see all its pixels."""
    test_share = scene.handling.test_share or Handling().test_share
    scene = scene.updated({"handling.test_share": test_share, "view.mode": "slice"})
    rows = SceneModels(scene).scene_data.drawn(TEST)
    return scene.updated({"query": Query(row=int(rows[scene.show.image % len(rows)])) if len(rows) else None})


def _next_mistake(scene: Scene, drawn: Scene, spec: RuleSpec) -> Scene:
    models = SceneModels(drawn)
    rows = models.scene_data.drawn(TEST)
    numbers = np.flatnonzero(held_out_predictions(models.full, spec) != models.scene_data.labels[rows])
    if not len(numbers):
        raise InputError(f"{spec.entry.short} gets every held-out picture right.")
    following = np.searchsorted(numbers, scene.show.image % len(rows), side="right") % len(numbers)
    return scene.updated({"show.image": int(numbers[following])})


def image_buttons(drawn: Scene, spec: RuleSpec) -> list[Option]:
    return [
        Button("Another digit", lambda scene: scene.updated({"show.image": scene.show.image + 1})),
        Button(f"One that {spec.entry.short} gets wrong", partial(_next_mistake, drawn=drawn, spec=spec)),
    ]


def query_row(models: SceneModels) -> int:
    if models.scene.query is None or models.scene.query.row is None:
        raise InputError("No picture is held out to ask about. Hold some out under “Data options”.")
    return models.scene.query.row


def explain_image(models: SceneModels, spec: RuleSpec) -> PlacedExplanation:
    """There is no map, so there is no other verdict."""
    return explain(models, spec, Query(row=query_row(models)))._replace(on_map=None)


def query_table(models: SceneModels, zoom: float) -> Table:
    row = query_row(models)
    truth = models.scene_data.classes[models.scene_data.labels[row]]
    tile = Cell(f"★ truly “{truth}”", tint=TINT / 2, image=image_of(models, [row]), tip=f"row {row}")
    return Table(name="query", rows=[[tile]], has_tiles=True, zoom=zoom)


def _tile(placed: PlacedExplanation, training_rows: Ints | list[int], distance: float = np.nan) -> Cell:
    """Of one training row, or of the mean of several of one class."""
    scene_data = placed.models.scene_data
    rows = placed.fitted.rows[training_rows]
    label = int(scene_data.labels[rows[0]])
    what = f"row {rows[0]}" if len(rows) == 1 else f"the mean of {len(rows):,} rows"
    how_far = "" if np.isnan(distance) else f", at {format_number(distance)}"
    image = image_of(placed.models, rows)
    return Cell(scene_data.classes[label], color=label, tint=TINT, image=image, tip=what + how_far)


def _table(name: str, heading: list[Text], tiles: list[Cell]) -> Table:
    """Filled up, so that the tiles of all tables have one size."""
    tiles = tiles + [Cell()] * (-len(tiles) % TILES_IN_A_ROW)
    rows = [tiles[first : first + TILES_IN_A_ROW] for first in range(0, len(tiles), TILES_IN_A_ROW)]
    return Table(name=name, heading=heading, rows=rows, has_tiles=True)


def nearest_table(placed: PlacedExplanation, k: int, most: int, lead: str = "") -> Table:
    """The k nearest training pictures of any class, or the first of them."""
    models = placed.models
    query = models.full.features(models.scene_data.X[[query_row(models)]])
    k = min(k, len(placed.fitted.rows))
    (distances,), (rows,) = placed.fitted.rule.kneighbors(query, min(k, most))
    tiles = [_tile(placed, [row], distance) for row, distance in zip(rows, distances, strict=True)]
    which = "The nearest picture" if k == 1 else f"The {k} nearest pictures"
    shown = f"; here are the first {most}" if k > most else ""
    return _table("nearest", [Text(f"{lead}{which}{shown}")], tiles)


def _built_tiles(placed: PlacedExplanation, why: ClassExplanation) -> list[Cell]:
    if isinstance(why.details, PlacementDetails):
        return [_tile(placed, why.details.members)]
    if why.terms and why.terms[0].point is not None:
        return [_tile(placed, list(term.rows), term.distance) for term in why.terms]
    nearest = zip(why.neighbors[:TILES_IN_A_ROW], why.distances[:TILES_IN_A_ROW], strict=True)
    return [_tile(placed, [row], distance) for row, distance in nearest]


def _what_is_built(why: ClassExplanation) -> str:
    if isinstance(why.details, AverageDetails):
        return "the local mean" if why.details.kind == "mean" else f"the {why.details.kind}"
    if isinstance(why.details, SphereDetails):
        return "the picture that scores best"
    return "the mean" if isinstance(why.details, PlacementDetails) else "the nearest pictures"


def enlarged(table: Table) -> Table:
    """A single row of tiles as two, for a picture that has room to spare."""
    if len(table.rows) > 1:
        return table
    (row,) = table.rows
    half = len(row) // 2
    rows = [cells for cells in (row[:half], row[half:]) if cells[0].image is not None]
    return replace(table, rows=rows, zoom=1.5)


def built_table(placed: PlacedExplanation, spec: RuleSpec) -> Table:
    """What each class sets against the query, the winner first. If that is one picture, every class has room."""
    ranked = leading_classes(placed.explanation, placed.fitted, TILES_IN_A_ROW)
    best = ranked[0].why
    is_single = len(_built_tiles(placed, best)) == 1
    shown = ranked if is_single else ranked[:2]
    room = 1 if is_single else TILES_IN_A_ROW // 2
    tiles = []
    for _, why in shown:
        own = _built_tiles(placed, why)[:room]
        tiles += own + [Cell()] * (room - len(own))
    whose = "of each class, best first" if is_single else f"of “{best.label}” and of the runner-up"
    cut = f", the first {room} of each" if len(best.terms) > room else ""
    title = f"{spec.entry.short} says “{best.label}”. {_what_is_built(best).capitalize()} {whose}{cut}"
    return _table(f"built by {spec.entry.short}", [Text(title)], tiles[:TILES_IN_A_ROW])
