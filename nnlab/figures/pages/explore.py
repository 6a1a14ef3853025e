"""Explore: one rule's map, with the reasons for a query or what the view leaves out."""

import itertools

import numpy as np

from nnlab.figures import charts
from nnlab.figures.construction import explain_in
from nnlab.figures.curves import slider_curve
from nnlab.figures.hints import TOOL_HINTS
from nnlab.figures.maps import MapStyle, Sheet, slider_for
from nnlab.figures.model import Box, Text
from nnlab.rules.catalogue import describe
from nnlab.scene.fitting import predictions
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.rows import TEST, unedited

MATRIX_FEATURES = 4


def _matrix(sheet: Sheet, box: Box) -> None:
    """The best features in pairs, each with the rule refitted on it."""
    scene, choice, scene_data = sheet.scene, sheet.scene.rule_spec(), sheet.models.scene_data
    best = np.argsort(-unedited(scene.data, scene.handling).fisher, kind="stable")[:MATRIX_FEATURES].tolist()
    sheet.figure.caption, sheet.figure.slider, sheet.figure.tools = (
        describe(choice.name, choice.settings),
        slider_for(choice),
        "",
    )
    heading = f"Rule refitted on each pair of the {len(best)} best of {scene_data.X.shape[1]} features."
    if sheet.look.tool:
        heading += " Click a pair to open it."
    room = charts.write(sheet.figure, box, [Text(sheet.figure.caption, "title"), Text(heading, "small")])
    side = len(best) - 1
    cells = room.inset(left=20, bottom=20).grid(side * side, side, gap=6)
    for column, row in itertools.combinations(range(len(best)), 2):
        pair = (best[column], best[row])
        own = Sheet(scene.updated({"view": {"kind": "pair", "pair": pair}, "window": None, "query": None}), sheet.look)
        own.figure = sheet.figure
        panel = own.panel(cells[(row - 1) * side + column], ticks=False)
        own.draw_map(panel, choice, MapStyle(shared_by=6))
        names = [charts.shortened(name, int(size / 6.5)) for name, size in zip(panel.names, panel.box[2:], strict=True)]
        panel.x, panel.y = (
            panel.x._replace(name=names[0] * (row == side)),
            panel.y._replace(name=names[1] * (column == 0)),
        )
        panel.event = {"type": "pair", "pair": pair}


def rules_shown(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec()]


def draw(sheet: Sheet) -> None:
    scene, models, figure, choice = sheet.scene, sheet.models, sheet.figure, sheet.scene.rule_spec()
    picture, aside = sheet.split()
    fisher = (models.scene_data.dataset.feature_names, unedited(scene.data, scene.handling).fisher)
    if scene.view.kind == "matrix" and models.hides_features:
        _matrix(sheet, picture)
        if aside:
            charts.fisher_chart(
                figure, aside, *fisher, np.argsort(-fisher[1], kind="stable")[:MATRIX_FEATURES].tolist()
            )
        return
    drawn = sheet.headed_map(picture, choice, MapStyle(outlines=scene.show.outlines))
    if aside is None or not drawn.is_fitted:
        return
    if drawn.worked:
        aside = explain_in(figure, aside, models, drawn.worked, share=0.68 if figure.slider else 1)
        best, is_crowded = drawn.worked.leading[0][1], len(sheet.settled.scene_data.train) > 80
        if is_crowded and aside.height > 320 and 0 < len(best.neighbors) <= 100 and not hasattr(best.details, "radius"):
            lens, aside = aside.cut_top(aside.height - 170, gap=8)
            sheet.lens(lens, drawn)
    else:
        if sheet.look.tool:
            aside = charts.write(figure, aside, [Text(TOOL_HINTS[sheet.look.tool])]).inset(top=8)
        if models.hides_features:
            bars, aside = aside.cut_top(min(aside.height * 0.58, 60 + 22 * len(fisher[0])), gap=8)
            charts.fisher_chart(figure, bars, *fisher, models.projection.columns)
    if not slider_curve(sheet, aside, choice) and len(rows := models.scene_data.drawn(TEST)) and aside.height > 100:
        title = "Held-out rows: true class down, predicted across"
        charts.confusion_chart(
            figure,
            aside,
            title,
            models.scene_data.labels[rows],
            predictions(models.shown, (choice,), TEST)[0],
            models.scene_data.classes,
        )
