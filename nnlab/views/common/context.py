"""What a view is given to draw with."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from nnlab.render.parts import Size, Slider
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Query, Scene
from nnlab.scene.tasks import Task

USUAL_MAP_SIZE = (560, 500)  # Until whoever lays the picture out has said.


@dataclass(frozen=True, kw_only=True)
class RenderOptions:
    """How finely and how fast a picture is wanted."""

    map_sizes: Mapping[str, Size] = field(default_factory=dict)  # By each map's ``room``.
    density: float = 1  # Predictions for each pixel, along one side.
    seconds: float = math.inf  # A map that needs longer comes coarse first.
    settled: Scene | None = None  # The scene before the gesture under way, if there is one.
    tool: str | None = None  # The one chosen on the stage. None for a picture that leaves the app.
    postponed: list[Task] | None = None  # If given, slow work is not waited for, but put here.


class Context:
    def __init__(self, scene: Scene, options: RenderOptions, slider: Slider | None = None) -> None:
        self.scene = scene
        self.options = options
        self.slider = slider
        self.models = SceneModels(scene)
        self.scene_data = self.models.scene_data
        # Whatever must hold still during a drag keeps to the scene from before it.
        self.settled = SceneModels(options.settled) if options.settled else self.models

    def result_of[Result](self, task: Task[Result]) -> Result | None:
        """None if the work is postponed. The picture is then drawn again when it is done."""
        if self.options.postponed is None or task.is_done:
            return task.result()
        self.options.postponed.append(task)
        return None

    def with_query(self) -> Context:
        """For a view that always explains something: the query is in the centre unless one was placed."""
        return Context(self.scene.updated({"query": self.models.query_or_centre}), self.options, self.slider)

    def shared_by(self, n_maps: int) -> Context:
        """For one of several maps, which share the picture's time."""
        return Context(self.scene, replace(self.options, seconds=self.options.seconds / n_maps), self.slider)


def with_query_as_place(scene: Scene) -> Scene:
    """For a view about the map's own rule. A picked row would be decided on all its features."""
    if scene.query is None or scene.query.row is None:
        return scene
    x, y = SceneModels(scene).place_of(scene.query).tolist()
    return scene.updated({"query": Query(x=x, y=y)})


def without_query(scene: Scene) -> Scene:
    """For a view that explains no single place."""
    return scene.updated({"query": None})
