"""Every choice in a view's sidebar leads to a picture."""

import pytest

from nnlab.scene.model import Recipe
from nnlab.scene.view_catalogue import VIEWS
from nnlab.views.catalogue import draw, view_named
from nnlab.views.common.context import RenderOptions
from nnlab.views.common.options import Button, Folded, Menu, Pills, Toggle, TypedList
from tests.samples import THREE_BLOBS

COARSE = RenderOptions(density=0.1, tool="query")
GAUSSIANS = THREE_BLOBS.with_data(Recipe(name="gaussian-i", n_per_class=20)).updated({"query": {"x": 0.5, "y": 0.5}})


def scenes_offered(scene, options):
    """The label of each choice, and the scene that it gives."""
    for option in options:
        match option:
            case Folded():
                yield from scenes_offered(scene, option.options)
            case Button():
                yield option.label, option.act(scene, *(first for _, first in option.asks.values()))
            case Toggle():
                yield option.label, scene.updated({option.path: not scene.get(option.path)})
            case TypedList():
                yield option.label, scene.updated({option.path: list(option.names)[: option.most]})
            case Pills():
                yield option.label, scene.updated({option.path: list(option.names)})
            case Menu():
                for value, text in option.names.items():
                    changed = option.change(scene, value) if option.change else scene.updated({option.path: value})
                    yield f"{option.label}: {text}", changed


@pytest.mark.parametrize("name", [name for name in VIEWS if name != "data"])
def test_every_choice_gives_a_picture_with_a_hint_and_options_of_its_own(name):
    view = view_named(name)
    scene = GAUSSIANS.updated({"page": name})
    offered = list(scenes_offered(scene, view.options(scene)))
    assert offered
    for label, changed in offered:
        assert not draw(changed, COARSE).obstacle, label
        assert view.hint(changed), label
        assert view.options(changed), label
