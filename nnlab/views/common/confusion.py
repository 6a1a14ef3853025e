"""Which classes a rule mistakes for which, among the held-out rows."""

from collections.abc import Sequence

import numpy as np

from nnlab.arrays import Ints
from nnlab.render.parts import Cell, Part, Table, Text, words
from nnlab.scene.fitting import held_out_predictions
from nnlab.scene.rows import TEST
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.context import Context
from nnlab.views.common.errors import is_held_out_known

MAX_CLASSES_IN_TABLE = 10  # With more, a table of all pairs is too fine to read.
N_MISTAKES_LISTED = 4
HOW_TO_READ = "True class down, predicted across."


def _commonest_mistakes(counts: Ints, classes: Sequence[str]) -> list[Text]:
    mistakes = counts * (1 - np.eye(len(classes), dtype=int))
    lines = []
    for flat in np.argsort(-mistakes.ravel(), kind="stable")[:N_MISTAKES_LISTED].tolist():
        true, predicted = divmod(flat, len(classes))
        if mistakes[true, predicted]:
            text = f"{mistakes[true, predicted]} of “{classes[true]}” as “{classes[predicted]}”"
            lines.append(Text(text, "small", mark=true))
    return lines


def confusion_part(context: Context, spec: RuleSpec, name: str, title: str) -> Part:
    """Rows are the true classes and columns the predicted ones, each under its marker."""
    if not is_held_out_known(context, spec):
        return words(name, Text(title, "small"))
    scene_data = context.scene_data
    classes = scene_data.classes
    truth = scene_data.labels[scene_data.drawn(TEST)]
    counts = np.zeros((len(classes), len(classes)), int)
    np.add.at(counts, (truth, held_out_predictions(context.models.shown, spec)), 1)
    if len(classes) > MAX_CLASSES_IN_TABLE:
        return words(name, Text(title, "small"), *_commonest_mistakes(counts, classes))

    marks = [Cell(mark=number, tip=own) for number, own in enumerate(classes)]
    rows = [[Cell(), *marks]]
    for true, row_counts in enumerate(counts.tolist()):
        cells = [marks[true]]
        for guess, count in enumerate(row_counts):
            tint = 0.06 + 0.4 * (count / max(sum(row_counts), 1)) ** 0.5
            tip = f"{count} of “{classes[true]}” predicted as “{classes[guess]}”"
            cells.append(Cell(str(count), color=guess, tint=tint, tip=tip))
        rows.append(cells)
    return Table(name=name, heading=[Text(title, "small")], rows=rows)
