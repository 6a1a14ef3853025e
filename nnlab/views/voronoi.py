"""Voronoi cells: the ground that each training point owns. A class's cells together are its region."""

from dataclasses import replace

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.render.contours import rings, told_apart
from nnlab.render.layers import Borders, Layer, Lines
from nnlab.render.parts import Key, Part, Picture, Slider, Text, words
from nnlab.rules.maps import Plane
from nnlab.rules.neighbor_maps import owners
from nnlab.scene import progressive
from nnlab.scene.fitting import Fitted
from nnlab.scene.model import OPENING, Query, Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.context import Context, with_query_as_place
from nnlab.views.common.error_charts import error_chart
from nnlab.views.common.explanation import explain, explanation_words
from nnlab.views.common.frame import MapFrame, map_frame
from nnlab.views.common.headings import name_of
from nnlab.views.common.maps import MapStyle, can_be_fitted, main_map
from nnlab.views.common.options import FeatureAxes, Menu, Option, Toggle
from nnlab.views.common.rule_options import parameter_options
from nnlab.views.common.sliders import rule_slider
from nnlab.views.common.view import View

RULE_NAMES = {"knn": "1-NN", "ann": "Adaptive NN", "hc": "HC", "blend": "Blend"}
LEAST_PIXELS_IN_A_CELL = 60  # On average. Smaller cells would be all border.
CELL_BORDER = Key("border of a cell", "muted", "solid")
TOO_SMALL = Key("the cells are too small to see at this zoom", "ink", "none")
PLAIN_CELL = "A point's cell is all the ground that is nearer to it than to any other point."
SPHERE_CELL = "A point's cell is all the ground where its corrected distance is least, so a large radius helps."
MERGING = (
    "The cells of one class merge into its region. The boundary is the borders between cells of different classes."
)


def _rule_name(scene: Scene) -> str:
    return scene.rule if isinstance(scene.rule, str) and scene.rule in RULE_NAMES else "knn"


def rules(scene: Scene) -> list[RuleSpec]:
    name = _rule_name(scene)
    return [scene.rule_spec("knn:k=1" if name == "knn" else name)]


def slider(scene: Scene) -> Slider | None:
    return None if _rule_name(scene) == "knn" else rule_slider(scene, rules(scene))


def hint(scene: Scene) -> str:
    if slider(scene):
        return "Drag the slider, and watch the cells change shape."
    return "Drag a point, and its cell follows. Then try another metric, or the Blend."


def options(scene: Scene) -> list[Option]:
    return [
        FeatureAxes(),
        Menu("Rule", "rule", RULE_NAMES, shown=_rule_name(scene)),
        *parameter_options(rules(scene)),
        Toggle("Merge the cells of each class", "show.merged"),
    ]


def _owners(fitted: Fitted, x: Floats, y: Floats, plane: Plane) -> Ints:
    return owners(fitted.rule, x, y, plane)


def _cell_of_query(context: Context, spec: RuleSpec, owner_of_pixel: Ints, frame: MapFrame) -> list[Layer]:
    if context.scene.query is None:
        return []
    number, why = explain(context.models, spec, context.scene.query).leading[0]
    return [Lines(rings(owner_of_pixel == why.neighbors[0], frame.window), number, width=0, fill=0.35)]


def _cells(context: Context, spec: RuleSpec, frame: MapFrame) -> tuple[list[Layer], list[Key], float]:
    """The layers, their keys, and the share of them that is exact."""
    shape = frame.shape(context.options.density)
    owner_of_pixel, progress = progressive.image_of(
        _owners, context.scene, spec, frame.window, shape, context.options.seconds
    )
    layers = _cell_of_query(context, spec, owner_of_pixel, frame)
    n_cells = np.count_nonzero(np.bincount(owner_of_pixel.ravel()))
    if n_cells * LEAST_PIXELS_IN_A_CELL > np.prod(frame.size):
        return layers, [TOO_SMALL], progress
    borders = Borders(told_apart(owner_of_pixel), frame.window, width=0.9, opacity=0.4)
    return [*layers, borders], [CELL_BORDER], progress


def picture(context: Context) -> Picture:
    (spec,) = rules(context.scene)
    frame = map_frame(context)
    layers: list[Layer] = []
    keys: list[Key] = []
    progress = 1.0
    if can_be_fitted(context, spec) and not context.scene.show.merged:
        layers, keys, progress = _cells(context, spec, frame)
    drawn = main_map(context, spec, MapStyle(under_points=layers, is_built=False), frame=frame)

    aside: list[Part] = [words("cells", Text(PLAIN_CELL if spec.entry.votes else SPHERE_CELL), Text(MERGING))]
    if drawn.explanation and not spec.entry.votes:
        aside.append(explanation_words(drawn.explanation))
    if drawn.is_fitted and context.slider:
        aside.append(error_chart(context, spec))
    main = replace(drawn.part, progress=min(progress, drawn.part.progress))
    caption = f"The cells of {name_of(spec)}"
    return Picture(main=[main], aside=aside, legend=keys, caption=caption, tools="edit")


VIEW = View(
    opening=OPENING.with_data(OPENING.data.updated({"n_per_class": 20, "imbalance": 1})).updated(
        {"page": "voronoi", "handling.test_share": 0, "query": Query(x=2.0, y=0.3)}
    ),
    hint=hint,
    options=options,
    rules=rules,
    picture=picture,
    slider=slider,
    as_drawn=with_query_as_place,
)
