"""The map of one rule, with its points and its query. Most views start here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Codes, Floats, Ints
from nnlab.errors import InputError
from nnlab.render.layers import Layer, Regions
from nnlab.render.parts import Key, Map, Text
from nnlab.scene import progressive, slider_maps
from nnlab.scene.fitting import fit
from nnlab.scene.population import densities
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.construction import LAST_STEP, construction, construction_keys, query_key
from nnlab.views.common.context import Context
from nnlab.views.common.errors import is_held_out_known
from nnlab.views.common.explanation import PlacedExplanation, Verdict, explain, verdict_of
from nnlab.views.common.frame import MapFrame, map_frame
from nnlab.views.common.headings import heading, name_of, remarks_on_data, rule_heading
from nnlab.views.common.points import fading_all_but, point_layers, query_marker
from nnlab.views.common.references import NO_BAYES_BOUNDARY, REFERENCES, outline

SHADING_DENSITY = 0.3  # Shading is smooth, so it needs far fewer pixels than a boundary.
TIE = Key("tie", "muted", "dots")
NARROW_MARGIN = Key("pale: a narrow margin", "muted", "none")


def doubt(scores: Floats, typical_margin: float) -> Floats:
    """Pale where the runner-up is close."""
    return 0.9 * np.exp(-1.6 * (scores[:, 1] - scores[:, 0]) / typical_margin)


class MapStyle(NamedTuple):
    outlines: Sequence[str] = ()
    step: int = LAST_STEP  # How far the query's construction has got. The regions come last.
    shading: progressive.Measure | None = None
    band: Codes | None = None
    under_points: Sequence[Layer] = ()
    kept: Ints | None = None  # If the rule is given only these training rows, the others fade.
    is_built: bool = True  # Whether the query's construction is drawn, or its ★ alone.


PLAIN = MapStyle()


class DrawnMap(NamedTuple):
    """A map, and what was worked out for it."""

    part: Map
    classes: Codes | None = None  # Of each pixel.
    explanation: PlacedExplanation | None = None
    references: dict[str, Codes] | None = None  # The classes under each outline.
    verdict: Verdict | None = None  # On the query, with an explanation or without.

    @property
    def is_fitted(self) -> bool:
        return not self.part.obstacle


def empty_map(frame: MapFrame, name: str, heading: Sequence[Text] = ()) -> Map:
    return Map(name=name, heading=heading, x=frame.x, y=frame.y, aspect=frame.aspect, room=frame.room, layers=[])


def with_layers(part: Map, layers: Sequence[Layer], keys: Sequence[Key] = ()) -> Map:
    return replace(part, layers=[*part.layers, *layers], keys=[*part.keys, *keys])


def with_regions(part: Map, context: Context, frame: MapFrame, spec: RuleSpec, style: MapStyle) -> tuple[Map, Codes]:
    """The map with the rule's regions on it, and the class of each pixel."""
    scene = context.scene
    options = context.options
    codes, progress = slider_maps.regions(scene, spec, frame.window, frame.shape(options.density), options.seconds)
    keys = []
    shading = style.shading
    if shading is None and scene.show.margin and spec.entry.explains:
        shading = doubt
        keys.append(NARROW_MARGIN)
    veil = None
    if shading:
        shape = frame.shape(SHADING_DENSITY)
        veil, shaded = progressive.field(scene, spec, frame.window, shape, shading, options.seconds)
        progress = min(progress, shaded)
    if codes.max() >= progressive.TIED:
        keys.append(TIE)
    part = with_layers(replace(part, progress=progress), [Regions(codes, frame.window, veil, style.band)], keys)
    return part, codes & progressive.CLASS_BITS


def _with_rule(part: Map, context: Context, frame: MapFrame, spec: RuleSpec, style: MapStyle) -> DrawnMap:
    scene = context.scene
    models = context.models
    fit(models.shown, spec)  # Raises at once if it cannot be fitted, whatever the step.
    explanation = explain(models, spec, scene.query) if scene.query and spec.entry.explains else None
    is_decided = style.step == LAST_STEP

    classes = None
    if is_decided:
        part, classes = with_regions(part, context, frame, spec, style)
    references = {}
    for name in style.outlines:
        if found := outline(scene, name, frame.window, frame.shape(context.options.density)):
            references[name] = found.classes
            part = with_layers(part, [found.boundary], [REFERENCES[name].key])
        elif name == "bayes" and densities(scene.data):
            part = with_layers(part, [], [NO_BAYES_BOUNDARY])
    part = with_layers(part, style.under_points)

    is_built = explanation is not None and style.is_built
    is_dimmed = is_built and style.step > 1
    judged_by = spec if is_decided and is_held_out_known(context, spec) else None
    (points, *held_out), keys = point_layers(models, frame, judged_by=judged_by, is_dimmed=is_dimmed)
    part = with_layers(part, [points if style.kept is None else fading_all_but(points, style.kept), *held_out], keys)
    if explanation and is_built:
        keys = construction_keys(explanation, style.step)
        part = with_layers(part, construction(explanation, frame, style.step), keys)
    verdict = explanation.verdict if explanation else None
    if scene.query and not is_built:
        verdict = verdict or verdict_of(models, spec, scene.query)
        star = query_marker(models.place_of(scene.query), verdict.winner)
        part = with_layers(part, [star], [query_key(models, scene.query)])
    return DrawnMap(part, classes, explanation, references, verdict)


def can_be_fitted(context: Context, spec: RuleSpec) -> bool:
    try:
        fit(context.models.shown, spec)
    except InputError:  # Its map says why not.
        return False
    return True


def draw_map(
    context: Context, spec: RuleSpec, frame: MapFrame, style: MapStyle = PLAIN, *, name: str = "map"
) -> DrawnMap:
    """Where no rule can be fitted yet, the map has the points and says why, so that the visitor can paint on."""
    part = empty_map(frame, name)
    try:
        return _with_rule(part, context, frame, spec, style)
    except InputError as obstacle:
        part = with_layers(part, *point_layers(context.models, frame))
        if context.scene.query:
            part = with_layers(part, [query_marker(context.models.place_of(context.scene.query))])
        return DrawnMap(replace(part, obstacle=str(obstacle)))


def main_map(
    context: Context, spec: RuleSpec, style: MapStyle = PLAIN, *, remark: str = "", frame: MapFrame | None = None
) -> DrawnMap:
    """A view's one large map, under its rule's name and errors."""
    drawn = draw_map(context, spec, frame or map_frame(context), style)
    if not drawn.is_fitted:
        return drawn._replace(part=replace(drawn.part, heading=heading(name_of(spec), *remarks_on_data(context))))

    part = replace(drawn.part, heading=rule_heading(context, spec, remark))
    if drawn.verdict and drawn.verdict.on_map and style.step == LAST_STEP:
        verdicts = f"the ★ is “{drawn.verdict.label}”, where the map says “{drawn.verdict.on_map}”"
        part = with_layers(part, [], [Key(verdicts, "ink", "none")])
    return drawn._replace(part=part)


def small_map_heading(context: Context, title: str, drawn: DrawnMap, errors: str = "") -> list[Text]:
    """For one of several maps: its rule, what that says of the query, and its errors."""
    verdict = drawn.verdict
    if verdict is None:
        lines = [Text(title)]
    elif verdict.is_off_the_map:
        on_map = f"; map: {verdict.on_map}" if verdict.on_map else ""
        lines = [Text(f"{title}: {verdict.label} on all {context.scene_data.X.shape[1]}{on_map}", mark=verdict.winner)]
    else:
        lines = [Text(f"{title}: {verdict.label}", mark=verdict.winner)]
    return [*lines, Text(errors, "small")] if errors else lines
