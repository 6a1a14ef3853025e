"""One entry for each built-in data set and each of their options. ``make_dataset``, scenes and controls read it.

To add a set, write its generator in ``shapes.py`` and give it an entry in ``DATASETS``. An option that no other set
has also needs an entry in ``DATA_OPTIONS``.

Nothing heavy is imported, so that ``nnlab --help`` can read it at once. That is why entries name their functions.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, NamedTuple

from nnlab import checks
from nnlab.errors import InputError
from nnlab.limits import MAX_CLASSES, MAX_SEED


@dataclass(frozen=True)
class DataOption:
    """An option that some sets have.

    Attributes
    ----------
    label : str
        The name of its control.
    low, high, step : int or float
        Its slider. They are ints if the option is a whole number.
    choices : dict
        If it has no slider: each value that it may take, with the text that stands for it.
    minimum, maximum : int or float
        The values that make sense.
    app_limit : int or float
        The largest value that a scene may hold. The library has no such limit.
    """

    label: str
    low: float = 0
    high: float = 0
    step: float = 0
    choices: dict[Any, str] = field(default_factory=dict)
    minimum: float = 0
    maximum: float = math.inf
    app_limit: float = 100

    @property
    def is_whole(self) -> bool:
        return isinstance(self.step, int)

    def checked(self, name: str, value: Any) -> Any:
        """The value, if the option may take it. ``name`` is for the message if not."""
        if self.choices:
            if value not in list(self.choices):
                allowed = " or ".join(str(choice) for choice in self.choices)
                raise InputError(f"{name} must be {allowed}, not {value!r}.")
            return value
        if self.is_whole:
            return checks.whole(name, value, int(self.minimum), self.maximum)
        return checks.number(name, value, self.minimum, self.maximum)


# Each is a field of a stored scene, under this name and in this order.
DATA_OPTIONS = {
    "noise": DataOption("Noise", low=0.0, high=2.0, step=0.01),
    "n_classes": DataOption("Classes", low=2, high=26, step=1, minimum=2, app_limit=MAX_CLASSES),
    "turns": DataOption("Turns", low=0.5, high=6.0, step=0.25),
    "arms": DataOption("Arms", low=2, high=8, step=1, minimum=2, app_limit=MAX_CLASSES),
    "dims": DataOption("Features", choices={2: "2-D", 8: "8-D"}),
    "delta": DataOption("Δ between the means", low=0.0, high=6.0, step=0.25),
    "layout": DataOption("Layout of the centres", low=0, high=50, step=1, maximum=MAX_SEED, app_limit=MAX_SEED),
}


class DatasetEntry(NamedTuple):
    """A built-in data set. Its rows come from a ``generator``, from its ``densities`` or from a ``loader``.

    Each of those three names a function within ``nnlab.data``, as ``module.function``.

    Attributes
    ----------
    title : str
        Its name on screen.
    n_per_class : int or None
        The default size of a class. None for a fixed table, all of which is used.
    options : dict
        The default of each of its own options, which are keys of ``DATA_OPTIONS``.
    generator : str
        ``function(sizes, random, **options)`` gives an array of points for each class.
    densities : str
        ``function(**options)`` gives the classes' true densities, or None, for the Bayes boundary and error.
        A set with no generator is sampled from them.
    needs_noise : bool
        Whether the generator always gives the same points unless its ``noise`` is above 0.
    loader : str
        ``function()`` gives a fixed table, as a ``Dataset``.
    table_rows : int
        The number of rows in that table.
    features, classes : int or str
        How many it has, or the name of the option that says so.
    scale : {"none", "minmax", "standard"}
        The scaling that the app and the command line use unless told otherwise.
    image_shape : tuple of int, or None
        Height and width, if each row is a picture.
    """

    title: str
    n_per_class: int | None = None
    options: dict[str, Any] = {}  # noqa: RUF012
    generator: str = ""
    densities: str = ""
    needs_noise: bool = False
    loader: str = ""
    table_rows: int = 0
    features: int | str = 2
    classes: int | str = 2
    scale: str = "none"
    image_shape: tuple[int, int] | None = None

    def n_features(self, options: Mapping[str, Any]) -> int:
        return options[self.features] if isinstance(self.features, str) else self.features

    def n_classes(self, options: Mapping[str, Any]) -> int:
        return options[self.classes] if isinstance(self.classes, str) else self.classes

    def is_random(self, options: Mapping[str, Any]) -> bool:
        """Whether the points are drawn from a distribution, which can then give fresh ones."""
        if self.needs_noise:
            return options["noise"] > 0
        return not self.loader

    def max_rows(self, n_per_class: int | None, options: Mapping[str, Any]) -> int:
        """The set has no more rows than this. It has fewer if its classes differ in size."""
        if self.loader or n_per_class is None:
            return self.table_rows
        return n_per_class * self.n_classes(options)


def find_function(path: str) -> Callable[..., Any]:
    """The function that an entry names, such as ``shapes.moons``."""
    module, name = path.split(".")
    return getattr(import_module(f"nnlab.data.{module}"), name)


DATASETS = {
    "moons": DatasetEntry(
        "Moons",
        generator="shapes.moons",
        densities="mixtures.moons",
        n_per_class=100,
        options={"noise": 0.25},
    ),
    "blobs": DatasetEntry(
        "Blobs",
        generator="shapes.blobs",
        densities="gaussians.blobs",
        n_per_class=70,
        options={"noise": 1.0, "n_classes": 3},
        classes="n_classes",
    ),
    "spirals": DatasetEntry(
        "Spirals",
        generator="shapes.spirals",
        densities="mixtures.spirals",
        needs_noise=True,
        n_per_class=97,
        options={"noise": 0.0, "turns": 3.0, "arms": 2},
        classes="arms",
    ),
    "circles": DatasetEntry(
        "Circles",
        generator="shapes.circles",
        densities="mixtures.circles",
        n_per_class=100,
        options={"noise": 0.14, "n_classes": 2},
        classes="n_classes",
    ),
    "checkerboard": DatasetEntry(
        "Checkerboard",
        generator="shapes.checkerboard",
        densities="board.checkerboard",
        n_per_class=200,
        options={"noise": 0.0},
    ),
    "mixture": DatasetEntry(
        "Mixture",
        generator="shapes.mixture",
        densities="mixtures.mixture",
        n_per_class=100,
        options={"layout": 0},
    ),
    "gaussian-i": DatasetEntry(
        "Gaussian I",
        densities="gaussians.gaussian_i",
        n_per_class=100,
        options={"dims": 8},
        features="dims",
        classes=4,
    ),
    "gaussian-ii": DatasetEntry(
        "Gaussian II",
        densities="gaussians.gaussian_ii",
        n_per_class=100,
        options={"dims": 8},
        features="dims",
        classes=4,
    ),
    "gaussian-i-i": DatasetEntry(
        "Gaussian I-I",
        densities="gaussians.gaussian_i_i",
        n_per_class=100,
        options={"dims": 8},
        features="dims",
    ),
    "ness": DatasetEntry(
        "Ness",
        densities="gaussians.ness",
        n_per_class=100,
        options={"dims": 8},
        features="dims",
    ),
    "van-ness": DatasetEntry(
        "Van Ness",
        densities="gaussians.van_ness",
        n_per_class=100,
        options={"dims": 8, "delta": 1.0},
        features="dims",
    ),
    "balance": DatasetEntry(
        "Balance",
        loader="loaders.balance",
        table_rows=625,
        features=4,
        classes=3,
    ),
    "iris": DatasetEntry(
        "Iris",
        loader="loaders.iris",
        table_rows=150,
        features=4,
        classes=3,
        scale="minmax",
    ),
    "wine": DatasetEntry(
        "Wine",
        loader="loaders.wine",
        table_rows=178,
        features=13,
        classes=3,
        scale="minmax",
    ),
    "breast-cancer": DatasetEntry(
        "Breast Cancer",
        loader="loaders.breast_cancer",
        table_rows=569,
        features=30,
        scale="minmax",
    ),
    "digits": DatasetEntry(
        "Digits",
        loader="loaders.digits",
        table_rows=1797,
        features=64,
        classes=10,
        scale="minmax",
        image_shape=(8, 8),
    ),
}
DEFAULT_DATASET = "moons"
