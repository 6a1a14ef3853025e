"""What a gesture on the stage does to a scene, unless the view says otherwise."""

from typing import Any

from nnlab.scene import editing
from nnlab.scene.model import Edits, Query, Scene

Event = dict[str, Any]

TOOL_HINTS = {
    "query": "Click anywhere on the map to see why the rule decides as it does.",
    "add": "Click to add a point of the class chosen in the legend.",
    "brush": "Drag to paint points of the class chosen in the legend.",
    "relabel": "Click or sweep over points to give them the class chosen in the legend.",
    "erase": "Click or sweep over points to delete them.",
}


def apply_event(scene: Scene, event: Event) -> Scene:
    match event:
        case {"type": "slide", "path": str(path), "value": value} if path.startswith(("settings.", "show.")):
            return scene.updated({path: value})
        case {"type": "query", "x": x, "y": y}:
            return scene.updated({"query": Query(x=x, y=y)})
        case {"type": "pick", "row": row}:
            return scene.updated({"query": Query(row=row)})
        case {"type": "clear"}:
            return scene.updated({"query": None})
        case {"type": "window", "limits": limits}:
            return scene.updated({"window": limits})
        case {"type": "fit"}:
            return editing.fit_window(scene)
        case {"type": "move", "row": int(row), "x": x, "y": y}:
            return editing.move(scene, row, x, y)
        case {"type": "add", "places": list(places), "label": int(label)}:
            return editing.add(scene, places, label)
        case {"type": "relabel", "rows": list(rows), "label": int(label)}:
            return editing.relabel(scene, rows, label)
        case {"type": "delete", "rows": list(rows)}:
            return editing.delete(scene, rows)
        case {"type": "reset"}:
            return scene.updated({"edits": Edits()})
        case {"type": "class"}:
            return editing.add_class(scene)
    return scene
