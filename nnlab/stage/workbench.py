"""The scene that somebody is working on, with their tool and what they can undo."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from nnlab.render.parts import Size
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Scene
from nnlab.scene.sources import check_width
from nnlab.stage.history import History, has_same_points
from nnlab.views.catalogue import check_k, usable_k, view_named
from nnlab.views.common.events import TOOL_HINTS, Event
from nnlab.views.selection import PartNames


@dataclass
class OnScreen:
    """What the stage last showed, for exports."""

    size: Size = (1020, 620)
    mode: str = "light"
    has_slider: bool = False
    obstacle: str = ""
    parts: PartNames = field(default_factory=PartNames)


@dataclass
class Workbench:
    """In a notebook it takes any scene. The app's subclass has limits."""

    has_limits: ClassVar[bool] = False

    scene: Scene = OPENING
    history: History = field(default_factory=History)
    tool: str = "query"
    on_screen: OnScreen = field(default_factory=OnScreen)

    def go(self, scene: Scene) -> None:
        """Show this scene, if it can be laid out. Any change of data or points can be undone."""
        scene_data = SceneModels(scene).scene_data
        if scene.settings.n_neighbors == self.scene.settings.n_neighbors:
            scene = self._with_usable_k(scene)
        if self.has_limits:
            check_k(scene)
            if scene.data is not self.scene.data:
                check_width(scene_data.dataset)
        if not has_same_points(scene, self.scene):
            self.history.record(self.scene)
        self._show(scene)

    def preview(self, event: Event) -> Scene:
        """What the gesture would make of the scene, which stays as it is."""
        scene = view_named(self.scene.page).on_event(self.scene, event)
        if self.has_limits and scene.settings != self.scene.settings:
            check_k(scene)
        return scene

    def change(self, changes: Mapping[str, Any]) -> None:
        self.go(self.scene.updated(changes))

    def undo(self) -> None:
        self._show(self._with_usable_k(self.history.undo(self.scene)))

    def redo(self) -> None:
        self._show(self._with_usable_k(self.history.redo(self.scene)))

    def carry_out(self, event: Event) -> None:
        match event:
            case {"type": "undo"}:
                self.undo()
            case {"type": "redo"}:
                self.redo()
            case {"type": "tool", "tool": str(tool)} if tool in TOOL_HINTS:
                self.tool = tool
            case _:
                self.go(view_named(self.scene.page).on_event(self.scene, event))

    def _with_usable_k(self, scene: Scene) -> Scene:
        """All rules share one k. A large one comes down with a change to another rule, or to fewer rows."""
        k = min(scene.settings.n_neighbors, usable_k(scene, self.has_limits))
        return scene if k == scene.settings.n_neighbors else scene.updated({"settings.n_neighbors": k})

    def _show(self, scene: Scene) -> None:
        if scene.data != self.scene.data or scene.page != self.scene.page:
            self.tool = "query"
        self.scene = scene
