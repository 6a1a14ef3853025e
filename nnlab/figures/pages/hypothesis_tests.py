"""Hypothesis tests: a query's two samples of distances, a map of p-values, and the outlier rule."""
# mypy: disable-error-code="attr-defined"

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.errors import InputError
from nnlab.figures import charts
from nnlab.figures.construction import Worked, explain_in, explanation_lines, query_marker
from nnlab.figures.curves import slider_curve
from nnlab.figures.maps import MapStyle, Sheet
from nnlab.figures.model import Axis, Box, Labels, Lines, Markers, Slider, Text
from nnlab.figures.references import REFERENCES
from nnlab.rules.catalogue import describe
from nnlab.rules.explanation import ClassExplanation, format_number
from nnlab.rules.p_values import least_alpha
from nnlab.scene.cache import cached
from nnlab.scene.fitting import FeatureView, SceneModels, fit
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.rows import TEST

ALPHAS = [step / 200 for step in range(1, 101)]
MAX_DOTS = 400


def rules_shown(scene: Scene) -> list[RuleSpec]:
    """Only IBT has p-values, so the other two are offered in the view of samples alone."""
    is_offered = scene.rule in ("tbc", "idc") and scene.show.tests == "samples"
    return [scene.rule_spec(scene.rule if is_offered else "ibt")]


def weakness(scores: Floats, typical_margin: float) -> Floats:
    """Full colour where the best p-value is 0.001 or less, none where it is ½ or more."""
    return (scores[:, 0] - np.log(0.001)) / (np.log(0.5) - np.log(0.001))


def _samples(sheet: Sheet, box: Box, c: int, account: ClassExplanation, reach: float) -> None:
    """Both samples on one axis, with their distribution functions and, where there are few, their ranks."""
    samples = ((account.details.rest_distances, "muted", "dash", -0.3), (account.distances, c, "solid", -0.13))
    y = Axis(-0.42, 1.05, [(0, "0"), (1, "1")], "CDF")
    title = f"“{account.label}” against the rest (grey): p = {format_number(account.details.p)}"
    panel = charts.chart(
        sheet.figure, box, title, charts.axis(0, reach * 1.06, box.width, "distance from the query"), y
    )
    pooled = np.sort(np.r_[samples[0][0], samples[1][0]])
    for distances, color, dash, height in samples:
        if not len(distances):
            continue
        kept = np.unique(np.linspace(0, len(distances) - 1, MAX_DOTS).astype(int))
        values, shares = distances[kept], (kept + 1) / len(distances)
        stairs = np.c_[np.r_[0, values.repeat(2), panel.x.high], np.r_[0, shares].repeat(2)]
        dots = np.c_[values, np.full(len(values), height)]
        markers = Markers(
            dots,
            np.full(len(dots), c),
            4 if len(pooled) < 40 else 2,
            color=color,
            shape=None if color == c else "circle",
        )
        panel.layers += [Lines(stairs, color, 2, dash), markers]
        if len(pooled) <= 12:
            ranks = (np.searchsorted(pooled, values) + np.searchsorted(pooled, values, "right") + 1) / 2
            has_room = np.diff(values, append=np.inf) * panel.box.width > 18 * panel.x.high
            panel.layers.append(
                Labels(dots[has_room], [f"{rank:g}" for rank in ranks[has_room]], "ink", "left", (6, 0), 12)
            )


def _two_samples(sheet: Sheet, box: Box, worked: Worked) -> None:
    room = charts.write(sheet.figure, box, explanation_lines(sheet.models, worked), most=0.4).inset(top=6)
    leading = worked.leading[: 2 if room.height < 450 else 3]
    reach = max(np.r_[own.distances, own.details.rest_distances].max() for _, own in leading)
    for (c, account), own in zip(leading, room.grid(len(leading), 1), strict=True):
        _samples(sheet, own, c, account, reach)


@cached
def _p_values(feature_view: FeatureView, choice: RuleSpec, rows: tuple[int, ...], extra: tuple[float, ...]) -> Floats:
    X = np.r_[feature_view.scene_data.X[list(rows)], np.reshape(extra, (-1, feature_view.scene_data.X.shape[1]))]
    return np.exp(fit(feature_view, choice).rule.class_scores(feature_view.features(X)))


def outlier_batch(models: SceneModels) -> tuple[Ints, Floats, Bools]:
    """The held-out rows tested, their p-values in all features, and which are outliers. The query comes last."""
    scene, scene_data = models.scene, models.scene_data
    rows, query = scene_data.drawn(TEST), scene.query
    if scene.show.only_unseen and scene.handling.unseen in scene_data.classes:
        rows = rows[scene_data.labels[rows] == scene_data.classes.index(scene.handling.unseen)]
    extra = (
        models.projection.moved(scene_data, models.anchor, query.x, query.y)
        if query and query.row is None
        else np.empty(0)
    )
    if not len(rows) + len(extra):
        raise InputError("No rows are held out to test. Hold some out under “Data options”, or click to place a query.")
    p_values = _p_values(models.full, scene.rule_spec("ibt"), tuple(rows.tolist()), tuple(extra.tolist()))
    return rows, p_values, least_alpha(p_values).min(axis=1) > scene.show.alpha


def _staircase(sheet: Sheet, box: Box, p_values: Floats, classes: Ints) -> None:
    alpha, n = sheet.scene.show.alpha, len(p_values)
    ranks, floor = np.arange(1, n + 1), -6.0
    y = Axis(floor - 0.3, 0.2, [(0, "1"), (-2, "0.01"), (-4, "0.0001"), (-6, "≤ 10⁻⁶")])
    title = "Sorted p-values and the Benjamini-Hochberg staircase, α·i/n"
    panel = charts.chart(
        sheet.figure, box, title, charts.axis(0.5, n + 0.5, box.width, "rank i (filled: accepted)", whole=True), y
    )
    for column, c in enumerate(classes[:8]):
        own = np.sort(p_values[:, column])
        accepted, xy = least_alpha(own[:, None])[:, 0] <= alpha, np.c_[ranks, np.log10(np.maximum(own, 10**floor))]
        panel.layers += [
            Markers(xy[part], np.full(part.sum(), c), 3, hollow)
            for part, hollow in ((accepted, False), (~accepted, True))
        ]
    stairs = np.c_[np.r_[0.5, (ranks[:-1] + 0.5).repeat(2), n + 0.5], np.log10(alpha * ranks / n).repeat(2)]
    panel.layers.append(Lines(stairs, "ink", 2))


def _outliers(sheet: Sheet, picture: Box, aside: Box | None) -> None:
    scene, models, figure, choice = sheet.scene, sheet.models, sheet.figure, sheet.scene.rule_spec("ibt")
    figure.slider = Slider("show.alpha", "α", ALPHAS, 0.999)
    figure.caption = f"{describe(choice.name, choice.settings)}, α = {scene.show.alpha:g}"
    rows, p_values, flagged = outlier_batch(models)
    title = f"α = {scene.show.alpha:g}: {flagged[: len(rows)].sum()} of {len(rows)} held-out points are outliers"
    where = (
        f"Tested in all {models.scene_data.X.shape[1]} features. {sheet.mode(None).replace('Rule', 'Map')}"
        * models.hides_features
    )
    room = charts.write(
        figure, picture, [Text(title, "title"), Text(where or "Pale where no class has a small p-value.", "small")]
    )
    panel = sheet.panel(room)
    sheet.regions(panel, choice, MapStyle(shading=weakness))
    sheet.points(panel, None, dimmed=True)
    places = models.projection.drawn_places(models.scene_data, rows)
    lines = [Text("A point that no class accepts is an outlier. That catches ambiguous points, not far ones.")]
    if scene.query:
        panel.layers.append(query_marker(models.place_of(scene.query)))
    if len(flagged) > len(rows) and scene.query:
        places = np.r_[places, [models.place_of(scene.query)]]
        outcome = "is an outlier" if flagged[-1] else "is not an outlier"
        lines.append(Text(f"The query {outcome}: its smallest p-value is {format_number(p_values[-1].min())}."))
    panel.layers.append(Markers(places[flagged], np.zeros(flagged.sum(), int), 8, True, "red", "square", role="ring"))
    sheet.key("outlier", "red", "square")
    if aside:
        _staircase(sheet, charts.write(figure, aside, lines).inset(top=8), p_values, fit(models.full, choice).classes)


def draw(sheet: Sheet) -> None:
    picture, aside = sheet.split(0.56)
    view = sheet.scene.show.tests
    if view == "outliers":
        return _outliers(sheet, picture, aside)
    scene = sheet.scene = sheet.scene.updated({"query": sheet.models.query_or_centre})
    (choice,) = rules_shown(scene)
    remark = "Full colour where the best p-value is 0.001 or less; none at ½." if view == "p-values" else ""
    drawn = sheet.headed_map(
        picture, choice, MapStyle(False, scene.show.outlines, 4, weakness if remark else None), remark
    )
    if aside and drawn.worked:
        for name, classes in drawn.references.items():
            agreement = f"Agrees with {REFERENCES[name].name} on {(classes == drawn.classes).mean():.1%} of this area."
            aside = charts.write(sheet.figure, aside, [Text(agreement, "title")])
        if hasattr(drawn.worked.leading[0][1].details, "rest"):
            _two_samples(sheet, aside, drawn.worked)
        else:
            slider_curve(sheet, explain_in(sheet.figure, aside, sheet.models, drawn.worked), choice)
    return None
