"""The curse of dimensionality: among uniform points, all distances grow alike, and the neighbours are not local."""

import numpy as np
from numpy.random import RandomState

from nnlab.arrays import Floats
from nnlab.errors import InputError
from nnlab.limits import MAX_NEIGHBORS
from nnlab.render.layers import Bars, Lines
from nnlab.render.parts import Axis, Chart, CloseUp, Key, Picture, Slider, Text, percent
from nnlab.rules.catalogue import PARAMETERS
from nnlab.rules.dissimilarity import dissimilarity
from nnlab.rules.metrics import METRICS
from nnlab.scene.cache import cached
from nnlab.scene.model import OPENING, Scene
from nnlab.views.common.context import Context
from nnlab.views.common.headings import heading
from nnlab.views.common.options import Number, Option, Paragraph, Switch
from nnlab.views.common.rule_options import parameter_option
from nnlab.views.common.slider_charts import series_along, slider_chart
from nnlab.views.common.view import View

DIMENSIONS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 500)
SLIDER = Slider("show.dims", "d", DIMENSIONS, most=DIMENSIONS[-1], is_log=True)
N_DISTANCES = 50_000  # Fewer points get more queries.
N_BINS = 100
LEAST_REACH = 2.5
LINE_ASPECT = 0.08  # A thin strip stands for the cube of one dimension.
LEAST_HEIGHT = 0.08  # Of the histogram's axis, which holds still until the bars outgrow it.


def options(scene: Scene) -> list[Option]:
    power = [parameter_option(PARAMETERS["p"])] if METRICS[scene.settings.metric].takes_p else []
    return [
        Paragraph("The points lie evenly in a cube of side 1, and so do the queries."),
        Switch("Points, n", "show.n_points", {n: f"{n:,}" for n in (100, 1000, 10000)}),
        Number("Neighbours, k", "settings.n_neighbors", low=1, high=MAX_NEIGHBORS, step=1),
        parameter_option(PARAMETERS["metric"]),
        *power,
    ]


def cube_side(k: int, n_points: int, dims: int | Floats) -> float | Floats:
    """Of the cube that holds k of the points, on average: its volume must be k/n."""
    return (k / n_points) ** (1 / dims)


@cached
def relative_distances(n_points: int, dims: int, metric: str, p: float) -> Floats:
    """Queries × points: each distance, over that query's mean distance."""
    n_queries = N_DISTANCES // n_points
    # Drawn feature by feature, so that one more dimension leaves the others as they were.
    rows = RandomState(0).random_sample((dims, n_queries + n_points)).T
    distances = dissimilarity(rows[:n_queries], rows[n_queries:], metric, p)
    means = distances.mean(axis=1, keepdims=True)
    if not means.all():
        raise InputError("In one dimension all these points lie in the same direction, so their cosine distance is 0.")
    return distances / means


def _nearest_and_farthest(distances: Floats) -> tuple[float, float]:
    return distances.min(axis=1).mean(), distances.max(axis=1).mean()


def _histogram(distances: Floats, title: str) -> Chart:
    edges = np.linspace(0, max(distances.max(), LEAST_REACH), N_BINS + 1)
    shares = np.histogram(distances, edges)[0] / distances.size
    top = max(1.15 * shares.max(), LEAST_HEIGHT)
    bars = Bars(np.column_stack([edges[:-1], edges[1:], np.zeros(len(shares)), shares]), [0] * len(shares), opacity=0.8)
    nearest, farthest = _nearest_and_farthest(distances)
    ends = {Key("the nearest point", "ink", "solid"): nearest, Key("the farthest", "ink", "dash"): farthest}
    lines = [Lines(np.array([[x, 0], [x, top]]), key.color, dash=key.sample) for key, x in ends.items()]
    first, *small = heading(
        title, "That is the mean over the queries. Each query's distances are divided by their own mean."
    )
    return Chart(
        name="distances",
        heading=[first, Text(f"The nearest point is {nearest / farthest:.0%} as far as the farthest."), *small],
        x=Axis(0, edges[-1], "distance from a query, over its mean distance"),
        y=Axis(0, top, "share of the points", is_percent=True),
        layers=[bars, *lines],
        keys=list(ends),
    )


def _cube(k: int, n_points: int, dims: int) -> CloseUp:
    """Its shadow on the first two features."""
    side = float(cube_side(k, n_points, dims))
    low = (1 - side) / 2
    high = 1 - low
    bottom, top = (low, high) if dims > 1 else (0, 1)
    corners = np.array([[low, bottom], [high, bottom], [high, top], [low, top], [low, bottom]])
    ticks = [(0, "0"), (1, "1")]
    return CloseUp(
        name="cube",
        heading=[Text(f"A cube that holds {k} of the {n_points:,} points spans {side:.1%} of every feature.")],
        x=Axis(0, 1, "feature 1", ticks),
        y=Axis(0, 1, "feature 2", ticks) if dims > 1 else Axis(0, 1, ticks=()),
        aspect=1 if dims > 1 else LINE_ASPECT,
        fills=False,
        layers=[Lines(corners, "magenta", width=2, fill=0.25)],
    )


def _side_chart(k: int, n_points: int, dims: int) -> Chart:
    sides = cube_side(k, n_points, np.array(DIMENSIONS, dtype=float))
    series = series_along(SLIDER, Key("side", "magenta", "solid"), DIMENSIONS, sides)
    return slider_chart("side", [Text("Its side, (k/n)^(1/d)")], SLIDER, dims, [series], keys=[])


def picture(context: Context) -> Picture:
    scene = context.scene
    n_points = scene.show.n_points
    dims = min(scene.show.dims, DIMENSIONS[-1])
    k = min(scene.settings.n_neighbors, n_points)
    title = f"{n_points:,} uniform points in {dims} {'dimension' if dims == 1 else 'dimensions'}"
    distances = relative_distances(n_points, dims, scene.settings.metric, scene.settings.p)
    nearest, farthest = _nearest_and_farthest(distances)
    return Picture(
        main=[_histogram(distances, title)],
        aside=[_cube(k, n_points, dims), _side_chart(k, n_points, dims)],
        figures={
            "nearest over farthest": percent("nearest over farthest", nearest / farthest),
            "side": percent("side of the cube", float(cube_side(k, n_points, dims))),
        },
        names_classes=False,
        caption=f"{title}, {METRICS[scene.settings.metric].title} distances, k = {k}, seed 0.",
    )


VIEW = View(
    opening=OPENING.updated({"page": "curse", "show.dims": 2, "settings.n_neighbors": 10}),
    hint=lambda scene: "Drag d to add dimensions. Is the nearest point still near?",
    options=options,
    rules=lambda scene: [],
    picture=picture,
    slider=lambda scene: SLIDER,
    uses_data=False,
)
