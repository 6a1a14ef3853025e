"""What a view is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nnlab.render.parts import Picture
from nnlab.scene.model import RuleSpec, Scene
from nnlab.views.common.context import Context
from nnlab.views.common.events import Event, apply_event
from nnlab.views.common.options import Option


@dataclass(frozen=True, kw_only=True)
class View:
    opening: Scene  # What a visitor sees who arrives here without a link.
    hint: Callable[[Scene], str]  # What to try, in a line above the picture.
    options: Callable[[Scene], Sequence[Option]]  # The sidebar, under the choice of data.
    rules: Callable[[Scene], list[RuleSpec]]  # Those in the picture. Its exports and its code name the same.
    picture: Callable[[Context], Picture]
    on_event: Callable[[Scene, Event], Scene] = apply_event
    shows_data_as_loaded: bool = False  # Without the noise and the edits that other views have added.
