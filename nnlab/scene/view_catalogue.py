"""The views, as scenes store them: the name of each, and the fields that its options set.

This and the view's own module, ``views/NAME.py``, are all that a new view needs.
"""

from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from pydantic import Field

from nnlab.limits import MAX_COLUMNS, MAX_NEIGHBORS
from nnlab.rules.catalogue import BASELINES, RULES
from nnlab.scene.packing import Feature
from nnlab.scene.section import Number, Row, Section

FIRST_LECTURE = "First lecture"
PAPERS_RULES = "Beyond plain KNN"
COMPARE = "Compare rules"

N_SAMPLES = 20
N_FOLDS = 5
MAX_SAMPLE_SIZE = 5_000
INFINITE_POWER = 32  # JSON has no infinity, so the end of the slider for p stands for it.
if TYPE_CHECKING:
    RuleName = str
else:
    RuleName = Literal[(*RULES, *BASELINES)]


class PageEntry(NamedTuple):
    title: str
    group: str = ""  # With none, it stands in the top bar itself.


VIEWS = {
    "explore": PageEntry("Explore"),
    "voronoi": PageEntry("Voronoi cells", FIRST_LECTURE),
    "probability": PageEntry("The vote as a probability", FIRST_LECTURE),
    "bias_variance": PageEntry("Bias and variance", FIRST_LECTURE),
    "choosing_k": PageEntry("Choosing k fairly", FIRST_LECTURE),
    "more_data": PageEntry("More data", FIRST_LECTURE),
    "fewer_points": PageEntry("Fewer points", FIRST_LECTURE),
    "nearness": PageEntry("What “near” means", FIRST_LECTURE),
    "curse": PageEntry("The curse of dimensionality", FIRST_LECTURE),
    "images": PageEntry("Images", FIRST_LECTURE),
    "hyperspheres": PageEntry("Hyperspheres", PAPERS_RULES),
    "pseudo_neighbours": PageEntry("Pseudo neighbours", PAPERS_RULES),
    "side_by_side": PageEntry("Side by side", COMPARE),
    "hypothesis_tests": PageEntry("Hypothesis tests", PAPERS_RULES),
    "mass": PageEntry("Mass as a distance", PAPERS_RULES),
    "data": PageEntry("Your data"),
}


class Show(Section):
    """What is drawn besides the points and the map. A new field needs a default, so that stored scenes open."""

    margin: bool = False
    outlines: Annotated[tuple[Literal["1nn", "knn", "ann", "hc", "centroid", "bayes"], ...], Field(max_length=6)] = ()
    all_classes: bool = False  # In a construction, and not only the winner and the runner-up.
    images: bool = False  # In place of Explore's map, if each row is a picture.
    image: Row = 0  # Which of the held-out pictures is the query.
    # Voronoi cells
    merged: bool = False
    # Bias and variance
    spread: Literal["boundaries", "ground"] = "boundaries"
    sample: Annotated[int, Field(ge=1, le=N_SAMPLES)] = 1
    beside: RuleName | None = None
    # More data
    size: Annotated[int, Field(ge=2, le=MAX_SAMPLE_SIZE)] = 100
    # Choosing k fairly
    fold: Annotated[int, Field(ge=1, le=N_FOLDS + 1)] = 1  # After the last fold comes the test.
    # What "near" means
    slides: Literal["power", "stretch"] = "power"
    power: Annotated[float, Field(ge=0.1, le=INFINITE_POWER)] = 2
    stretch: Annotated[float, Field(ge=0.1, le=10)] = 1
    mahalanobis: bool = False
    # Fewer points
    thinning: Literal["condensed", "edited", "both"] = "condensed"
    editing_k: Annotated[int, Field(ge=1, le=MAX_NEIGHBORS)] = 3
    # The curse of dimensionality. It shares ``dims`` with Mass.
    n_points: Literal[100, 1000, 10000] = 1000
    # Hyperspheres
    spheres: bool = True
    all_spheres: bool = False
    sphere_rule: Literal["blend", "hc"] = "blend"
    space: Literal["map", "cones", "spheres"] = "map"
    band: bool = True
    dampings: bool = False
    line: tuple[Number, Number, Number, Number] | None = None  # The profile's two ends, each as x and y.
    third: Feature | None = None  # The feature that points up, among spheres in three dimensions.
    # Pseudo neighbours
    pseudo: Literal["six", "one", "ranks"] = "six"
    step: Annotated[int, Field(ge=1, le=4)] = 4
    focus: tuple[Number, Number] | None = None  # Where the close-up stays once the query has been moved.
    # Side by side
    confusion: bool = False  # In place of the chart of errors. With no slider, it is shown anyway.
    # Tests
    tests: Literal["samples", "p-values", "outliers"] = "samples"
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.05
    only_unseen: bool = False
    outlier_samples: Literal["direct", "separate", "all"] | None = None  # For outliers alone. None: as in the settings.
    # Mass
    mass: Literal["contours", "dimensions", "retrieval"] = "contours"
    warp: Literal["none", "log", "cube", "unit"] = "none"
    partner: Row | None = None
    cloud: Literal["uniform", "normal", "own"] = "normal"
    dims: Annotated[int, Field(ge=1, le=MAX_COLUMNS)] = 10
    row: Row = 0
