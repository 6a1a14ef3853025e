"""What a rule builds around one query, as layers on a map. Each family of rules registers its own."""

import itertools
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from nnlab.render.layers import Labels, Layer, Lines, segments
from nnlab.rules.details import AverageDetails, Details, PlacementDetails, SphereDetails
from nnlab.scene.projection import Window
from nnlab.views.common.explanation import PlacedExplanation, RankedClass
from nnlab.views.common.points import markers_of, query_marker
from nnlab.views.common.spheres import spheres_of

STEPS = {1: "The query", 2: "Its neighbours", 3: "What each class builds", 4: "The scores"}
LAST_STEP = 4
MAX_NEIGHBORS_DRAWN = 100
MAX_NUMBERED = 20


class Built(NamedTuple):
    """One class's construction, under and over all classes' neighbours."""

    under: list[Layer]
    over: list[Layer]


def has_few_neighbors(ranked: RankedClass) -> bool:
    return len(ranked.why.neighbors) <= MAX_NEIGHBORS_DRAWN


def _spokes(placed: PlacedExplanation, ranked: RankedClass) -> list[Layer]:
    if not has_few_neighbors(ranked):
        return []
    return [Lines(segments(placed.place, placed.places_of(ranked.why.neighbors)), ranked.number, opacity=0.9)]


@singledispatch
def built_by_class(details: Details, placed: PlacedExplanation, ranked: RankedClass, window: Window) -> Built:
    """A rule that only measures to its neighbours gets a line to each."""
    return Built(under=_spokes(placed, ranked), over=[])


def _midpoints_on_chords(placed: PlacedExplanation, ranked: RankedClass) -> list[Layer]:
    number, why = ranked
    neighbors = placed.places_of(why.neighbors[:MAX_NUMBERED])
    first, second = np.array(list(itertools.combinations(neighbors, 2))).swapaxes(0, 1)
    chosen = placed.places_of([row for term in why.terms for row in term.rows])
    return [
        Lines(segments(first, second), number, width=0.8, opacity=0.35),
        markers_of((first + second) / 2, number, size=1.8, shape="circle"),
        Lines(segments(chosen[::2], chosen[1::2]), number, width=1.8),
    ]


@built_by_class.register
def _averages(details: AverageDetails, placed: PlacedExplanation, ranked: RankedClass, window: Window) -> Built:
    number, why = ranked
    if len(why.neighbors) == 1:  # There is nothing to average.
        return Built(under=_spokes(placed, ranked), over=[])
    neighbors = placed.places_of(why.neighbors)
    averages = placed.term_places(why)
    layers: list[Layer]
    if details.kind == "midpoints":
        layers = _midpoints_on_chords(placed, ranked)
    elif details.kind == "running means":
        pulls = Lines(segments(averages, neighbors), number, width=1.1, dash="dot")
        layers = [pulls, Lines(averages, number, width=2.4)]
    else:
        layers = [Lines(segments(averages[0], neighbors), number, width=1.2, dash="dot")]
    layers.append(Lines(segments(placed.place, averages), "ink", width=0.9, opacity=0.6))
    layers.append(markers_of(averages, number, size=3.6, hollow=True, shape="diamond"))
    return Built(under=layers, over=[])


@built_by_class.register
def _sphere(details: SphereDetails, placed: PlacedExplanation, ranked: RankedClass, window: Window) -> Built:
    models = placed.models
    under = _spokes(placed, ranked)
    # A picked row is explained in all features, where a sphere has no outline on a refitted map.
    is_in_other_features = models.hides_features and not models.is_slice and models.scene_data.has(placed.query.row)
    if not is_in_other_features:
        under.append(spheres_of(models, placed.fitted, ranked.why.neighbors, window, is_highlighted=True))
    owner, rival = placed.places_of([ranked.why.neighbors[0], details.rival])
    under.append(Lines(np.array([owner, rival]), ranked.number, dash="dash"))
    middles = np.array([owner + rival, owner + placed.place]) / 2
    return Built(under, over=[Labels(middles, ["r", "s"], bold=True, size=15)])


@built_by_class.register
def _class_mean(details: PlacementDetails, placed: PlacedExplanation, ranked: RankedClass, window: Window) -> Built:
    mean = placed.places_of(details.members).mean(axis=0, keepdims=True)
    line = Lines(segments(placed.place, mean), ranked.number, dash="dash")
    return Built(under=[line, markers_of(mean, ranked.number, size=8, hollow=True)], over=[])


def has_ranked_neighbors(ranked: RankedClass) -> bool:
    """A sphere rule has one point a class, which needs no number."""
    why = ranked.why
    return len(why.neighbors) > 0 and has_few_neighbors(ranked) and not isinstance(why.details, SphereDetails)


def _neighbors(placed: PlacedExplanation, ranked: RankedClass) -> list[Layer]:
    if not has_few_neighbors(ranked):
        return []
    number, why = ranked
    places = placed.places_of(why.neighbors)
    layers: list[Layer] = [markers_of(places, number, size=5.5)]
    if has_ranked_neighbors(ranked):
        ranks = np.arange(1, len(places) + 1) if why.ranks is None else why.ranks
        texts = [str(rank) for rank in ranks[:MAX_NUMBERED]]
        layers.append(Labels(places[:MAX_NUMBERED], texts, align="left", offset=(6, -9), bold=True))
    return layers


def construction(placed: PlacedExplanation, window: Window, step: int = LAST_STEP) -> list[Layer]:
    under: list[Layer] = []
    over: list[Layer] = []
    for ranked in reversed(placed.leading):  # The winner is drawn last, on top.
        if step >= 2:
            over += _neighbors(placed, ranked)
        if step >= 3:
            built = built_by_class(ranked.why.details, placed, ranked, window)
            under += built.under
            over += built.over
    return [*under, *over, query_marker(placed.place, placed.winner if step == LAST_STEP else None)]
