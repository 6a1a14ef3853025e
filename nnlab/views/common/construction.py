"""What a rule builds around one query, as layers on a map. Each family of rules registers its own."""

import itertools
from dataclasses import replace
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from nnlab.render.layers import Labels, Layer, Lines, segments
from nnlab.render.parts import Key
from nnlab.rules.details import AverageDetails, Details, PlacementDetails, SphereDetails, VoteDetails
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Query
from nnlab.views.common.explanation import PlacedExplanation, RankedClass
from nnlab.views.common.frame import MapFrame
from nnlab.views.common.points import marker_size, markers_of, query_marker
from nnlab.views.common.spheres import ball, spheres_of

STEPS = {1: "The query", 2: "Its neighbours", 3: "What each class builds", 4: "The scores"}
LAST_STEP = 4
MAX_NEIGHBORS_DRAWN = 100
MAX_NUMBERED = 20
MAX_BOLD_SPOKES = 10
MAX_SPOKES_IN_A_BALL = 15
NEIGHBOR_SIZE = 5.5
LABEL_ROOM = 17  # Pixels.


class Built(NamedTuple):
    """One class's construction, under and over all classes' neighbours."""

    under: list[Layer]
    over: list[Layer]


def has_few_neighbors(ranked: RankedClass) -> bool:
    return len(ranked.why.neighbors) <= MAX_NEIGHBORS_DRAWN


def _spokes(placed: PlacedExplanation, ranked: RankedClass) -> list[Layer]:
    if not has_few_neighbors(ranked):
        return []
    spokes = segments(placed.place, placed.places_of(ranked.why.neighbors))
    are_many = len(ranked.why.neighbors) > MAX_BOLD_SPOKES
    return [Lines(spokes, ranked.number, width=0.8 if are_many else 1.5, opacity=0.5 if are_many else 0.9)]


@singledispatch
def built_by_class(details: Details, placed: PlacedExplanation, ranked: RankedClass, frame: MapFrame) -> Built:
    """A rule that only measures to its neighbours gets a line to each."""
    return Built(under=_spokes(placed, ranked), over=[])


@built_by_class.register
def _votes(details: VoteDetails, placed: PlacedExplanation, ranked: RankedClass, frame: MapFrame) -> Built:
    """The metric's ball through the k-th neighbour. All classes share it, so the winner draws it."""
    k = sum(len(own.why.neighbors) for own in placed.leading)
    under = _spokes(placed, ranked) if k <= MAX_SPOKES_IN_A_BALL or placed.is_off_the_map else []
    if ranked.number == placed.winner and not placed.is_off_the_map:
        outline = ball(placed.models, placed.fitted, placed.place, details.reach, frame.window)
        under.insert(0, Lines(outline, "ink", width=1.8, fill=0.05))
    return Built(under, over=[])


def _every_midpoint(placed: PlacedExplanation, ranked: RankedClass) -> list[Layer]:
    """Those that MAPNN chooses from."""
    number, why = ranked
    if why.details != AverageDetails("midpoints") or len(why.neighbors) < 2:
        return []
    neighbors = placed.places_of(why.neighbors[:MAX_NUMBERED])
    first, second = np.array(list(itertools.combinations(neighbors, 2))).swapaxes(0, 1)
    return [
        Lines(segments(first, second), number, width=0.8, opacity=0.35),
        markers_of((first + second) / 2, number, size=1.8, shape="circle"),
    ]


@built_by_class.register
def _averages(details: AverageDetails, placed: PlacedExplanation, ranked: RankedClass, frame: MapFrame) -> Built:
    number, why = ranked
    if len(why.neighbors) == 1:  # There is nothing to average.
        return Built(under=_spokes(placed, ranked), over=[])
    neighbors = placed.places_of(why.neighbors)
    averages = placed.term_places(why)
    layers: list[Layer]
    if details.kind == "midpoints":
        chosen = placed.places_of([row for term in why.terms for row in term.rows])
        layers = [Lines(segments(chosen[::2], chosen[1::2]), number, width=1.1, dash="dot")]
    elif details.kind == "running means":
        pulls = Lines(segments(averages, neighbors), number, width=1.1, dash="dot")
        layers = [pulls, Lines(averages, number, width=1.1, opacity=0.6)]
    else:
        layers = [Lines(segments(averages[0], neighbors), number, width=1.2, dash="dot")]
    layers.append(Lines(segments(placed.place, averages), number, width=1.5))
    return Built(under=layers, over=[markers_of(averages, number, size=3.6, hollow=True, shape="diamond")])


@built_by_class.register
def _sphere(details: SphereDetails, placed: PlacedExplanation, ranked: RankedClass, frame: MapFrame) -> Built:
    models = placed.models
    under = _spokes(placed, ranked)
    # A picked row is explained in all features, where a sphere has no outline on a refitted map.
    if models.is_slice or not placed.is_off_the_map:
        under.append(spheres_of(models, placed.fitted, ranked.why.neighbors, frame.window, fill=0.1))
    owner, rival = placed.places_of([ranked.why.neighbors[0], details.rival])
    under.append(Lines(np.array([owner, rival]), ranked.number, dash="dash"))
    middles = np.array([owner + rival, owner + placed.place]) / 2
    return Built(under, over=[Labels(middles, ["r", "s"], bold=True)])


@built_by_class.register
def _class_mean(details: PlacementDetails, placed: PlacedExplanation, ranked: RankedClass, frame: MapFrame) -> Built:
    mean = placed.places_of(details.members).mean(axis=0, keepdims=True)
    line = Lines(segments(placed.place, mean), ranked.number, dash="dash")
    return Built(under=[line, markers_of(mean, ranked.number, size=8, hollow=True)], over=[])


def is_numbered(ranked: RankedClass) -> bool:
    """Ranks matter where they weigh the neighbours. A sphere rule has one point a class, and a vote has its ball."""
    why = ranked.why
    return 0 < len(why.neighbors) <= MAX_NUMBERED and not isinstance(why.details, SphereDetails | VoteDetails)


def _neighbors(placed: PlacedExplanation, ranked: RankedClass, frame: MapFrame) -> list[Layer]:
    number, why = ranked
    if not has_few_neighbors(ranked) and not isinstance(why.details, VoteDetails):
        return []
    places = placed.places_of(why.neighbors)
    size = 1.2 * marker_size(placed.models, frame)
    if max(len(own.why.neighbors) for own in placed.leading) <= MAX_NUMBERED:
        size = max(size, min(NEIGHBOR_SIZE, 1.6 * size))
    layers: list[Layer] = [markers_of(places, number, size=size)]
    if is_numbered(ranked):
        ranks = np.arange(1, len(places) + 1) if why.ranks is None else why.ranks
        layers.append(Labels(places, [str(rank) for rank in ranks], align="left", offset=(6, -9), bold=True))
    return layers


def legible(layers: list[Layer], frame: MapFrame) -> list[Layer]:
    """Leaves out each label that would overprint another, or the map's edge. Those on top stay."""
    width, height = frame.size
    edge = LABEL_ROOM / 2
    taken: list[tuple[float, float]] = []
    kept_layers = []
    for layer in reversed(layers):
        if isinstance(layer, Labels):
            kept = []
            right, down = layer.offset
            for number, (x, y) in enumerate((frame.pixels_of(layer.xy) + np.array([right, -down])).tolist()):
                is_inside = edge < x < width - edge and edge < y < height - edge
                if is_inside and all(max(abs(x - u), abs(y - v)) > LABEL_ROOM for u, v in taken):
                    taken.append((x, y))
                    kept.append(number)
            layer = replace(layer, xy=layer.xy[kept], texts=[layer.texts[number] for number in kept])
        kept_layers.append(layer)
    return kept_layers[::-1]


def construction(placed: PlacedExplanation, frame: MapFrame, step: int = LAST_STEP) -> list[Layer]:
    under: list[Layer] = []
    over: list[Layer] = []
    for ranked in reversed(placed.leading):  # The winner is drawn last, on top.
        if step >= 2:
            over += _neighbors(placed, ranked, frame)
        if step == 3:
            under += _every_midpoint(placed, ranked)
        if step >= 3:
            built = built_by_class(ranked.why.details, placed, ranked, frame)
            under += built.under
            over += built.over
    star = query_marker(placed.place, placed.winner if step == LAST_STEP else None)
    return [*under, *legible(over, frame), star]


def query_key(models: SceneModels, query: Query) -> Key:
    """A map that leaves the app alone must still say which rule decided."""
    if models.hides_features and models.scene_data.has(query.row):
        return Key(f"row {query.row}, decided on {models.features_in_words(models.full)}", "muted", "star")
    return Key("query", "muted", "star")


def construction_keys(placed: PlacedExplanation, step: int = LAST_STEP) -> list[Key]:
    """What the legend says of it."""
    best = placed.leading[0].why
    keys = [query_key(placed.models, placed.query)]
    if step >= 3 and isinstance(best.details, VoteDetails) and not placed.is_off_the_map:
        keys.append(Key("as far as the k-th neighbour", "ink", "ball"))
    if step >= 3 and isinstance(best.details, AverageDetails) and len(best.neighbors) > 1:
        keys.append(Key("pseudo neighbour", "muted", "diamond"))
    if step >= 3 and isinstance(best.details, SphereDetails):
        keys.append(Key("r: radius,  s: distance", "muted", "none"))
    return keys
