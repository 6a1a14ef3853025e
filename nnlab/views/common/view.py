"""What a view is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nnlab.render.parts import Picture, Slider
from nnlab.scene.model import Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.context import Context
from nnlab.views.common.events import Event, apply_event
from nnlab.views.common.options import Option


@dataclass(frozen=True, kw_only=True)
class View:
    opening: Scene  # Shows the view's idea, until the visitor has chosen data.
    hint: Callable[[Scene], str]  # What to try, in a line above the picture.
    options: Callable[[Scene], Sequence[Option]]  # The sidebar, under the choice of data.
    rules: Callable[[Scene], list[RuleSpec]]  # Those in the picture. Its exports and its code name the same.
    picture: Callable[[Context], Picture]
    slider: Callable[[Scene], Slider | None] = lambda scene: None
    on_event: Callable[[Scene, Event], Scene] = apply_event
    on_first_visit: Callable[[Scene], Scene] = lambda scene: scene  # By a visitor who brings data of their choice.
    on_leave: Callable[[Scene], Scene] = lambda scene: scene  # Takes back what makes sense in this view alone.
    # What its options make of the scene, such as a stretched feature. The picture and all exports get that scene.
    as_drawn: Callable[[Scene], Scene] = lambda scene: scene
    uses_data: bool = True  # If not, it brings its own, and the visitor's is left alone.
