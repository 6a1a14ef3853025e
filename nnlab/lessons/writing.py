"""Writes a lesson file that a person can read and change."""

from typing import Any

import tomli_w

from nnlab.lessons.model import Lesson
from nnlab.lessons.reading import VERSION
from nnlab.lessons.scene_changes import changes_between
from nnlab.scene.model import Scene


def _given(fields: Any) -> dict[str, Any]:
    """Those of a lesson or a step that differ from their defaults."""
    return {
        name: getattr(fields, name) for name, usual in fields._field_defaults.items() if getattr(fields, name) != usual
    }


def write_lesson(lesson: Lesson) -> bytes:
    table_names = {table: f"table_{number}" for number, table in enumerate(lesson.tables, start=1)}
    pieces = [tomli_w.dumps({"version": VERSION, "title": lesson.title, **_given(lesson)})]

    scene = Scene()
    for number, step in enumerate(lesson.steps):
        asking = changes_between(scene, step.asked, table_names, names_data=number == 0)
        revealing = changes_between(step.asked, step.revealed, table_names, names_data=False)
        # Dumped apart, since the library would squeeze a short step onto one line.
        pieces.append("[[steps]]\n" + tomli_w.dumps(_given(step)))
        pieces += [
            tomli_w.dumps({"steps": {name: own}}) for name, own in (("scene", asking), ("reveal", revealing)) if own
        ]
        scene = step.revealed

    pieces += [tomli_w.dumps({"tables": {name: table.model_dump(mode="json")}}) for table, name in table_names.items()]
    return "\n".join(pieces).encode()
