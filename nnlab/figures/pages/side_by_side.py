"""Side by side: several rules on the same data, hatched where they disagree."""

import math

import numpy as np

from nnlab.figures import charts
from nnlab.figures.maps import MapStyle, Sheet, percent, slider_for, window_of
from nnlab.figures.model import Note, Shade, Text
from nnlab.figures.references import bayes_error, densities
from nnlab.rules.catalogue import describe, parse_rule
from nnlab.scene.fitting import accuracies, predictions
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.rows import TEST


def _bayes(sheet: Sheet) -> str:
    recipe, models = sheet.scene.data, sheet.models
    if densities(recipe) is None:
        return ""
    text = f"Bayes error of the Gaussians: {bayes_error(recipe, None):.1%}"
    if models.hides_features and not models.is_slice and models.projection.columns:
        text += f" in all features, {bayes_error(recipe, models.projection.columns):.1%} in these two"
    return text + "."


def rules_shown(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec(text) for text in scene.compared]


def draw(sheet: Sheet) -> None:
    scene, models, figure = sheet.scene, sheet.models, sheet.figure
    choices = rules_shown(scene)
    names = [describe(choice.name, choice.settings) for choice in choices]
    sliders = [(slider_for(choice), parse_rule(text)[1]) for choice, text in zip(choices, scene.compared, strict=True)]
    figure.slider = next((own for own, fixed in sliders if own and own.path.split(".")[1] not in fixed), None)
    figure.caption = "; ".join(names)
    picture, aside = sheet.split(0.84 if len(choices) == 2 else 0.76)
    remarks = [Text(text, "small") for text in [f"{sheet.mode(None)} {_bayes(sheet)}".strip()] if text]
    heading, room = picture.cut_top(charts.height_of([Text("x" * 50, "title"), *remarks], picture.width), gap=3)
    columns = 2 if len(choices) in (2, 4) or room.width < room.height else 3
    style = MapStyle(outlines=tuple(dict.fromkeys((*scene.show.outlines, "bayes"))), shared_by=len(choices))
    maps = []
    for choice, name, cell in zip(choices, names, room.grid(len(choices), columns), strict=True):
        label, below = cell.cut_top(37)
        maps.append(drawn := sheet.draw_map(sheet.panel(below, ticks=len(choices) == 2), choice, style))
        error = f"test error {percent(1 - accuracies(models.shown, [choice])[0])}" if drawn.is_fitted else ""
        result = Text(error, "small")
        if drawn.worked:
            result = Text(f"query: {drawn.worked.explanation.winner}  ·  {error}", "small", drawn.worked.winner)
        figure.notes.append(Note(label, [Text(charts.shortened(name, int(label.width / 6.8))), result]))
    images = [drawn.classes for drawn in maps if drawn.classes is not None]
    if len(images) < len(maps):
        return
    disputed = np.any([image != images[0] for image in images[1:]], axis=0)
    for drawn in maps:
        drawn.panel.layers.insert(
            1, Shade(disputed.astype(np.uint8) * np.uint8(255), window_of(drawn.panel), "ink", hatched=True)
        )
    sheet.key("the rules disagree", "muted", "hatch")
    about = "about " * (figure.progress < 1)
    figure.notes.append(
        Note(heading, [Text(f"They disagree on {about}{disputed.mean():.1%} of this area", "title"), *remarks])
    )
    if aside and len(rows := models.scene_data.drawn(TEST)):
        room = charts.write(figure, aside, [Text("Held-out rows: true class down, predicted across", "small")]).inset(
            top=4
        )
        boxes = room.grid(len(choices), math.ceil(len(choices) / 3), gap=6)
        for choice, name, box in zip(choices, names, boxes, strict=True):
            predicted = predictions(models.shown, (choice,), TEST)[0]
            title = charts.shortened(name, int(box.width / 6.2))
            charts.confusion_chart(
                figure, box, title, models.scene_data.labels[rows], predicted, models.scene_data.classes
            )
