"""``make_dataset``, which makes any set in the catalogue, and ``disturb``, which makes any data set harder."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from nnlab import checks
from nnlab.arrays import Floats, Ints
from nnlab.data.catalogue import DATA_OPTIONS, DATASETS, DatasetEntry, find_function
from nnlab.data.dataset import Dataset
from nnlab.data.sampling import class_sizes, rows_of_each_class
from nnlab.errors import InputError
from nnlab.limits import MAX_SEED

OUTLIER_REACH = (-0.15, 1.15)  # Where outliers may land, if 0 … 1 is a feature's range.

# Each disturbance has its own random stream, so raising one only adds to what was there.
LABEL_NOISE_STREAM = 1
OUTLIER_STREAM = 2
NOISE_FEATURE_STREAM = 3


def make_dataset(
    name: str,
    n_per_class: int | None = None,
    *,
    seed: int = 0,
    imbalance: float = 1,
    label_noise: float = 0,
    outliers: float = 0,
    noise_features: int = 0,
    **options: Any,
) -> Dataset:
    """Make a built-in data set. The same seed gives the same points in every release.

    Parameters
    ----------
    name : str
        A key of ``nnlab.data.catalogue.DATASETS``, such as "moons", "spirals", "gaussian-i" or "iris".
    n_per_class : int, default=None
        The size of the first class; by default, the set's own. A fixed table, such as Iris, can only shrink.
    seed : int, default=0
        Seeds everything that is random.
    imbalance : float, default=1
        How many times smaller the last class is made. The sizes in between fall geometrically.
    label_noise : float, default=0
        The share of rows that are given another label.
    outliers : float, default=0
        The share of rows that are thrown anywhere in and around the data.
    noise_features : int, default=0
        How many features of pure noise to add.
    **options
        The set's own, such as ``noise``, ``n_classes`` or ``dims``. ``DATASETS[name].options`` has their defaults.

    Returns
    -------
    Dataset
        With the rows in ``X`` and their labels in ``y``. Generated classes are called A, B, C and so on.

    Raises
    ------
    InputError
        If there is no such set, it has no such option, or a value is out of range.

    References
    ----------
    .. [1] K. J. Lang and M. J. Witbrock, 1988, for the two spirals.
    .. [2] T. Hastie, R. Tibshirani and J. Friedman, The Elements of Statistical Learning, 2.3.3, for the mixture.

    Examples
    --------
    >>> make_dataset("gaussian-i", n_per_class=100, dims=2).X.shape
    (400, 2)
    >>> make_dataset("moons", n_per_class=4, imbalance=2).y.tolist()
    ['A', 'A', 'A', 'A', 'B', 'B']
    """
    entry = DATASETS[checks.one_of("The data set", name, DATASETS)]
    options = _checked_options(name, options)
    random = RandomState(checks.whole("seed", seed, 0, MAX_SEED))
    size = entry.n_per_class if n_per_class is None else checks.whole("n_per_class", n_per_class, 1)
    imbalance = checks.number("imbalance", imbalance, 1)

    if entry.loader:
        data = _shrunk(find_function(entry.loader)(), size, imbalance, random)
    else:
        sizes = class_sizes(np.full(entry.n_classes(options), size), imbalance)
        data = generate(entry, sizes, random, options)
    data = replace(data, name=entry.title, scale=entry.scale)
    return disturb(data, seed=seed, label_noise=label_noise, outliers=outliers, noise_features=noise_features)


def class_name(number: int) -> str:
    """A … Z, then AA, AB …"""
    rest, letter = divmod(number, len(ascii_uppercase))
    prefix = class_name(rest - 1) if rest else ""
    return prefix + ascii_uppercase[letter]


def _checked_options(name: str, given: dict[str, Any]) -> dict[str, Any]:
    """All of the set's own options, with defaults for those that were not given."""
    defaults = DATASETS[name].options
    unknown = given.keys() - defaults.keys()
    if unknown:
        allowed = ", ".join(defaults) or "none"
        raise InputError(f"{name} has no option {min(unknown)!r}. Its own are: {allowed}.")
    return {key: DATA_OPTIONS[key].checked(key, value) for key, value in (defaults | given).items()}


def generate(entry: DatasetEntry, sizes: Ints, random: RandomState, options: dict[str, Any]) -> Dataset:
    """So many points of each class, from a set that is no fixed table."""
    if entry.generator:
        classes = find_function(entry.generator)(sizes, random, **options)
        features = range(entry.n_features(options))
    else:
        densities = find_function(entry.densities)(**options)
        classes = densities.sample(sizes, random)
        features = densities.features
    class_names = [class_name(number) for number in range(len(sizes))]
    return Dataset(
        X=np.vstack(classes),
        y=np.repeat(class_names, sizes),
        feature_names=[f"x{feature + 1}" for feature in features],
    )


def _shrunk(table: Dataset, n_per_class: int | None, imbalance: float, random: RandomState) -> Dataset:
    """A random part of each class. A fixed table cannot grow: copies would leak into the test rows."""
    labels, _ = table.coded_labels
    available = np.bincount(labels)
    if n_per_class is not None:
        available = np.minimum(available, n_per_class)
    rows = rows_of_each_class(labels, class_sizes(available, imbalance), random)
    return replace(table, X=table.X[rows], y=table.y[rows])


def disturb(
    data: Dataset,
    *,
    seed: int = 0,
    label_noise: float = 0,
    outliers: float = 0,
    noise_features: int = 0,
    like: Dataset | None = None,
) -> Dataset:
    """A harder copy of the data. The options are those of ``make_dataset``.

    The outliers' reach and the noise features' spread are those of the rows ``like``, by default the data's own.
    """
    like = like or data
    n_rows = len(data.y)
    n_relabelled = round(checks.number("label_noise", label_noise, 0, 1) * n_rows)
    n_outliers = round(checks.number("outliers", outliers, 0, 1) * n_rows)
    noise_features = checks.whole("noise_features", noise_features, 0)

    X = data.X.copy()
    y = data.y.copy()
    if n_relabelled:
        _relabel(y, n_relabelled, RandomState([seed, LABEL_NOISE_STREAM]))
    if n_outliers:
        _scatter(X, like, n_outliers, RandomState([seed, OUTLIER_STREAM]))
    if noise_features:
        noise = _noise_columns(like, n_rows, noise_features, RandomState([seed, NOISE_FEATURE_STREAM]))
        X = np.hstack([X, noise])

    noise_names = [f"noise {number + 1}" for number in range(noise_features)]
    queries = np.pad(data.queries, [(0, 0), (0, noise_features)], constant_values=np.nan)
    return replace(data, X=X, y=y, feature_names=[*data.feature_names, *noise_names], queries=queries)


def _numeric_columns(data: Dataset) -> list[int]:
    """Those that are neither nominal nor empty."""
    has_values = ~np.isnan(data.X).all(axis=0)
    return [column for column in np.flatnonzero(has_values).tolist() if column not in data.categories]


def _relabel(y: NDArray[Any], count: int, random: RandomState) -> None:
    """Gives so many random rows another label, in place."""
    classes, labels = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise InputError("Label noise needs at least two classes.")
    rows = random.permutation(len(y))[:count]
    shifts = random.randint(1, len(classes), size=len(y), dtype=np.int32)
    y[rows] = classes[(labels[rows] + shifts[rows]) % len(classes)]


def _scatter(X: Floats, like: Dataset, count: int, random: RandomState) -> None:
    """Throws so many random rows anywhere in and around the data, in place."""
    columns = _numeric_columns(like)
    low = np.nanmin(like.X[:, columns], axis=0)
    high = np.nanmax(like.X[:, columns], axis=0)
    rows = random.permutation(len(X))[:count]
    shares = random.uniform(*OUTLIER_REACH, size=(count, len(columns)))
    X[rows[:, None], columns] = low + (high - low) * shares


def _noise_columns(data: Dataset, n_rows: int, count: int, random: RandomState) -> Floats:
    """Rows × count, with the mean spread of the real features."""
    columns = _numeric_columns(data)
    spread = np.nanstd(data.X[:, columns], axis=0).mean() if columns else 1.0
    # Drawn column by column, so that one more leaves the others as they were.
    return spread * random.standard_normal((count, n_rows)).T
