"""What each gesture on the stage does to a scene."""

from typing import Any

import numpy as np

from nnlab.scene import editing
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Edits, Query, Scene
from nnlab.scene.warps import warp_of


def applied(scene: Scene, event: dict[str, Any]) -> Scene:
    match event:
        case {"type": "slide", "path": str(path), "value": value} if path.startswith(("settings.", "show.")):
            return scene.updated({path: value})
        case {"type": "query", "x": x, "y": y}:
            place = float(warp_of(SceneModels(scene)).back(np.array(x))) if scene.page == "mass" else x
            return scene.updated({"query": Query(x=place, y=y)})
        case {"type": "pick", "row": row}:
            return scene.updated({"query": Query(row=row)})
        case {"type": "clear"}:
            return scene.updated({"query": None})
        case {"type": "partner", "row": row}:
            return scene.updated({"show.partner": row})
        case {"type": "window", "limits": limits}:
            return scene.updated({"window": limits})
        case {"type": "fit"}:
            return editing.fit_window(scene)
        case {"type": "pair", "pair": pair}:
            return scene.updated({"view.kind": "pair", "view.pair": pair, "window": None, "query": None})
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
