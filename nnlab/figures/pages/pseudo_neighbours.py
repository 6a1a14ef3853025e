"""Pseudo neighbours: one query under the six rules of the MAPNN paper."""

import numpy as np

from nnlab.errors import InputError
from nnlab.figures import charts
from nnlab.figures.construction import STEPS, Worked, explain_in, member_places, work_out
from nnlab.figures.curves import error_by_k
from nnlab.figures.maps import MapStyle, Sheet, slider_for
from nnlab.figures.model import Box, Lines, Markers, Note, Text
from nnlab.rules.catalogue import RULES, SIX_RULES
from nnlab.rules.explanation import format_number
from nnlab.rules.neighbors import NeighborsRule
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.projection import Window

STEPPED_RULES = [name for name, entry in RULES.items() if issubclass(entry.estimator_class, NeighborsRule)]
_WHAT_IS_BUILT = {
    "knn": "one vote each",
    "wknn": "votes that fall with distance",
    "lmknn": "one mean",
    "pnn": "the neighbours themselves",
    "lmpnn": "a chain of running means",
    "mapnn": "the k nearest midpoints",
}


def _close_up(models: SceneModels) -> Window | None:
    """Around the query, with room for the eight nearest points of the two nearest classes."""
    try:
        near = models.scene.rule_spec("pnn").at(n_neighbors=min(8, len(models.scene_data.train)))
        worked = work_out(models, near, models.query_or_centre)
    except InputError:
        return None
    members = np.concatenate([account.neighbors for _, account in worked.leading[:2]])
    return models.projection.window_around(np.r_[[worked.place], member_places(models, worked, members)])


def _six(sheet: Sheet, box: Box, window: Window | None) -> list[Text]:
    step, verdicts = sheet.scene.show.step, []
    heading = f"k = {sheet.scene.settings.n_neighbors}  ·  step {step} of 4: {STEPS[step].lower()}"
    mode = sheet.mode(None)
    room = charts.write(sheet.figure, box, [Text(heading, "title"), *([Text(mode, "small")] if mode else [])])
    for name, cell in zip(SIX_RULES, room.grid(6, 3 if room.width > room.height else 2), strict=True):
        label, below = cell.cut_top(19)
        drawn = sheet.draw_map(
            sheet.panel(below, False, window), sheet.scene.rule_spec(name), MapStyle(step=step, shared_by=6)
        )
        line = Text(
            RULES[name].short + (f": {_WHAT_IS_BUILT[name]}" if step == 3 else ""), "small" if step == 3 else "body"
        )
        if drawn.worked and step == 4:
            (winner, best), (_, second) = drawn.worked.leading[:2]
            line = Text(f"{RULES[name].short}: {best.label}", "body", winner)
            tie = ", tie" * bool(drawn.worked.explanation.tied)
            verdicts.append(
                Text(
                    f"{RULES[name].short}: {format_number(best.score)} against {format_number(second.score)}{tie}",
                    "small",
                    winner,
                )
            )
        sheet.figure.notes.append(Note(label, [line]))
    return verdicts


def _distances_by_rank(sheet: Sheet, box: Box, worked: Worked, name: str, reach: float) -> None:
    ranks = len(max((account.terms for _, account in worked.leading), key=len))
    x, y = (
        charts.axis(0.6, ranks + 0.4, box.width, "rank j", whole=True),
        charts.axis(0, reach * 1.08, box.height - 40, "distance to zⱼ"),
    )
    panel = charts.chart(sheet.figure, box, f"{RULES[name].short} chooses “{worked.explanation.winner}”", x, y)
    for c, account in worked.leading:
        xy = np.array([(j + 1, term.distance) for j, term in enumerate(account.terms)])
        tips = [f"{account.label}, {term.name}: {format_number(term.distance)}" for term in account.terms]
        panel.layers += [Lines(xy, c, 2), Markers(xy, np.full(len(xy), c), 4.5, tips=tips)]


def rules_shown(scene: Scene) -> list[RuleSpec]:
    stepped = scene.rule if scene.rule in STEPPED_RULES else "mapnn"
    names = {"six": SIX_RULES, "one": (stepped,), "ranks": ("lmpnn", "mapnn")}
    return [scene.rule_spec(name) for name in names[scene.show.pseudo]]


def draw(sheet: Sheet) -> None:
    window, show_ = _close_up(sheet.settled), sheet.scene.show
    query = sheet.models.query_or_centre
    scene = sheet.scene = sheet.scene.updated({"query": query})
    choices = [scene.rule_spec(name) for name in SIX_RULES]
    picture, aside = sheet.split(0.68 if show_.pseudo == "six" else 0.56)
    if show_.pseudo == "six":
        verdicts = _six(sheet, picture, window)
        sheet.figure.slider, sheet.figure.caption = (
            slider_for(choices[0]),
            f"Six rules, k = {scene.settings.n_neighbors}",
        )
        if aside and verdicts:
            error_by_k(
                sheet,
                charts.write(sheet.figure, aside, [Text("Best score and runner-up"), *verdicts]).inset(top=8),
                choices,
            )
    elif show_.pseudo == "one":
        (choice,) = rules_shown(scene)
        drawn = sheet.headed_map(
            picture, choice, MapStyle(step=show_.step), f"Step {show_.step} of 4: {STEPS[show_.step].lower()}.", window
        )
        if aside and drawn.worked and show_.step == 4:
            error_by_k(
                sheet,
                explain_in(sheet.figure, aside, sheet.models, drawn.worked, 0.6),
                list(dict.fromkeys([*choices, choice])),
                choice.name,
            )
    elif sheet.headed_map(picture, scene.rule_spec("mapnn"), window=window).is_fitted and aside:
        both = {choice.name: work_out(sheet.models, choice, query) for choice in rules_shown(scene)}
        reach = max(term.distance for worked in both.values() for _, own in worked.leading for term in own.terms)
        if sheet.models.scene_data.has(query.row):
            truth = sheet.models.scene_data.labels[query.row]
            aside = charts.write(
                sheet.figure,
                aside,
                [Text(f"Row {query.row} is truly “{sheet.models.scene_data.classes[truth]}”.", "body", int(truth))],
            )
        for (name, worked), box in zip(both.items(), aside.grid(2, 1), strict=True):
            _distances_by_rank(sheet, box, worked, name, reach)
