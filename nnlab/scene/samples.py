"""Other training sets for a scene: a sample drawn anew, or a fold of cross-validation.

Each takes the place of the scene's edits, so the scaling and the axes stay as they are. Neither is ever stored.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.random import RandomState

from nnlab.data.sampling import stratified_order
from nnlab.experiments.splits import Protocol
from nnlab.scene import population
from nnlab.scene.cache import cached
from nnlab.scene.model import Edits, Handling, Recipe, Scene
from nnlab.scene.rows import SceneData, edited, with_roles
from nnlab.scene.view_catalogue import N_FOLDS


class Sample(Edits):
    """``size`` rows of ``n_drawn`` new points or, if none can be drawn, of the scene's own training rows.

    A larger sample of the same ``number`` holds the smaller one.
    """

    number: int
    size: int
    n_drawn: int


class Fold(Edits):
    """One part of the training rows is held out. The rows that the scene itself holds out are gone."""

    number: int


def can_draw_again(recipe: Recipe, handling: Handling, edits: Edits) -> bool:
    """Whether new training sets can be drawn, and the chance of each class is known everywhere."""
    is_known = population.has_population(recipe, edits) and population.densities(recipe) is not None
    return is_known and handling.unseen is None


def sample_for(recipe: Recipe, handling: Handling, edits: Edits, *, number: int, size: int, n_drawn: int) -> Sample:
    by_hand = {} if can_draw_again(recipe, handling, edits) else dict(edits)  # A moved point is none of the new ones.
    return Sample(**by_hand, number=number, size=size, n_drawn=n_drawn)


def with_fold(scene: Scene, number: int) -> Scene:
    return scene.updated({"edits": Fold(**dict(scene.edits), number=number)})


def _edited_by_hand(recipe: Recipe, handling: Handling, edits: Edits) -> SceneData:
    return edited(recipe, handling, Edits(points=edits.points, classes=edits.classes))


def sampled(recipe: Recipe, handling: Handling, sample: Sample) -> SceneData:
    scene_data = _edited_by_hand(recipe, handling, sample)
    rows = scene_data.train
    if can_draw_again(recipe, handling, sample):
        new = population.fresh_sample(recipe, sample.number, sample.n_drawn)
        labels = pd.Index(scene_data.classes).get_indexer(pd.Index(new.y))
        scene_data = replace(scene_data, dataset=replace(scene_data.dataset, X=new.X, y=new.y), X=new.X, labels=labels)
        rows = np.arange(len(labels))
    random = RandomState([recipe.seed, population.SAMPLE_STREAM, sample.number, 1])
    chosen = rows[stratified_order(scene_data.labels[rows], random)[: sample.size]]
    return with_roles(scene_data, training=chosen, held_out=chosen[:0])


def _folded(recipe: Recipe, handling: Handling, fold: Fold) -> SceneData:
    scene_data = _edited_by_hand(recipe, handling, fold)
    rows = scene_data.train
    training, held_out = Protocol("kfold", N_FOLDS, seed=recipe.seed).split(scene_data.labels[rows], fold.number)
    return with_roles(scene_data, rows[training], rows[held_out])


@cached
def _replaced(recipe: Recipe, handling: Handling, edits: Sample | Fold) -> SceneData:
    return sampled(recipe, handling, edits) if isinstance(edits, Sample) else _folded(recipe, handling, edits)


def rows_of(recipe: Recipe, handling: Handling, edits: Edits) -> SceneData:
    return _replaced(recipe, handling, edits) if isinstance(edits, Sample | Fold) else edited(recipe, handling, edits)
