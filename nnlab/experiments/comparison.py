"""Rules against each other on the same splits, of one data set or of several."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nnlab.arrays import Ints
from nnlab.data.dataset import Dataset
from nnlab.data.sources import dataset_from
from nnlab.errors import InputError
from nnlab.experiments.design import Design, checked_labels, design_for, results_table
from nnlab.files import free_name
from nnlab.rules.catalogue import SIX_RULES

SPLIT_OPTIONS = ("protocol", "folds", "repeats", "seed", "groups")


class Comparison(NamedTuple):
    """``summary`` has one row a data set and rule; ``splits`` has one for each of their splits."""

    summary: pd.DataFrame
    splits: pd.DataFrame


def _is_pair(source: object) -> bool:
    return isinstance(source, tuple) and len(source) == 2 and np.ndim(source[0]) == 2


def _are_data_sets(X: object) -> bool:
    def is_one(source: object) -> bool:
        return isinstance(source, Dataset | str | PathLike | pd.DataFrame) or _is_pair(source)

    if isinstance(X, list | tuple):
        return all(map(is_one, X))
    return isinstance(X, Mapping | Dataset | str | PathLike)


def _named_sets(sets: Any) -> dict[str, tuple[Any, Any]]:
    """Each as the X and y of a trial. A name that is taken gets a prime: Iris, Iris′."""
    if isinstance(sets, Mapping):
        given = [(str(name), source) for name, source in sets.items()]
    else:
        given = [("", source) for source in (sets if isinstance(sets, list | tuple) else [sets])]
    named: dict[str, tuple[Any, Any]] = {}
    for number, (name, source) in enumerate(given, start=1):
        X, y = source if _is_pair(source) else (dataset_from(source), None)
        name = name or (X.name if isinstance(X, Dataset) else f"data {number}")
        named[free_name(name, named, mark="′")] = (X, y)
    return named


def compare_sets(sets: Any, rules: Any, **options: Any) -> Comparison:
    """``compare`` on each data set."""
    named = _named_sets(sets)
    if not named:
        raise InputError("Name at least one data set.")
    design, candidates = design_for(rules, options)
    if len(named) > 1 and (design.groups is not None or design.nominal is not None):
        raise InputError("groups and nominal belong to one data set. Compare on each by itself, and join the tables.")
    trials = [design.trial(X, y, candidates) for X, y in named.values()]
    summaries = []
    splits = []
    for name, trial, outcomes in zip(named, trials, design.run(trials), strict=True):
        summary = results_table(trial, outcomes)
        summary.insert(0, "data", name)
        summaries.append(summary)
        splits.append(results_table(trial, outcomes, per_split=True, data=name))
    return Comparison(pd.concat(summaries, ignore_index=True), pd.concat(splits, ignore_index=True))


def compare(X: Any, y: Any = None, rules: Any = SIX_RULES, **options: Any) -> pd.DataFrame:
    """Estimate the error of several rules on the same splits.

    Filling, scaling and tuning are fitted on each split's training rows alone.

    Parameters
    ----------
    X : array-like, DataFrame or sparse matrix of shape (n_samples, n_features); or data sets
        The rows, with NaN for a missing value. Several data sets are a list, or a mapping that names them. Each is a
        ``Dataset``, the name of a built-in set, a path, or a pair (X, y).
    y : array-like of shape (n_samples,), default=None
        Class labels. Data sets bring their own.
    rules : list or mapping, default=("knn", "wknn", "lmknn", "pnn", "lmpnn", "mapnn")
        Each is a classifier, a pipeline, or a name with its own settings after colons, such as ``"knn:k=1"`` or
        ``"blend:lam=tuned"``. ``"centroid"``, ``"svm"`` and ``"tree"`` are scikit-learn's. A mapping names them.
        A classifier is cloned for each split, and gets the same filled and scaled rows as our rules.
    **options
        Any rule parameter, such as ``metric="mass"``, for every rule that has it and does not set it itself; and:

        protocol : {"kfold", "halves", "loo"}, default="kfold"
            Stratified folds, random halves, or leave-one-out.
        folds : int, default=10
        repeats : int, default=None
            None means 50 for halves, and otherwise 1.
        cv : int, splitter or iterable of (train, test), default=None
            As in scikit-learn. It takes the place of the three options above.
        groups : array-like of shape (n_samples,), default=None
            Rows of one group are never both trained and tested on.
        scoring : str, callable, list or mapping, default=None
            As in scikit-learn. Each score gets a column of its name. That of a lone function is ``score``.
        scale : {"minmax", "standard", "none", "pca"}, default=None
            None means min-max; or none for sparse rows; or a data set's own.
        seed : int, default=0
            Fixes the splits, whatever the number of workers.
        nominal : sequence of int or str, default=None
            The columns that hold categories, besides a DataFrame's text and categorical ones.
        per_split : bool, default=False
            Give one row for each rule and split, as ``pairwise_tests`` needs.
        n_jobs : int, default=None
            Workers, as in joblib. None uses all cores if the work is worth them.
        progress : callable, default=None
            Called as ``progress(done, total)``. It may raise to stop the work.

    Returns
    -------
    table : DataFrame
        One row a rule: ``error``, ``balanced_accuracy``, their standard errors over the splits, and the settings.
        ``error`` is all mistakes divided by all predictions, so rules with equally many mistakes tie.
        With data sets, a first column names the ``data``.

    Examples
    --------
    >>> from nnlab import compare, make_dataset
    >>> iris = make_dataset("iris")
    >>> compare(iris.X, iris.y, ["knn:k=1", "mapnn:k=tuned", "svm"]).error.lt(0.07).tolist()
    [True, True, True]

    >>> from sklearn.naive_bayes import GaussianNB
    >>> compare(["iris", "wine"], rules={"Bayes": GaussianNB(), "1-NN": "knn:k=1"})[["data", "rule"]]
       data   rule
    0  Iris  Bayes
    1  Iris   1-NN
    2  Wine  Bayes
    3  Wine   1-NN
    """
    if _are_data_sets(X):
        if y is not None and rules is not SIX_RULES:
            raise InputError("Data sets bring their own labels, so leave y out. If X holds texts, vectorise them.")
        comparison = compare_sets(X, rules if y is None else y, **options)
        return comparison.splits if options.get("per_split") else comparison.summary
    design, candidates = design_for(rules, options)
    trial = design.trial(X, y, candidates)
    (outcomes,) = design.run([trial])
    return results_table(trial, outcomes, per_split=design.per_split)


def make_splits(y: ArrayLike, **options: Any) -> list[tuple[Ints, Ints]]:
    """Give the splits that ``compare`` and the sweeps make with these options, as scikit-learn's ``cv`` takes them.

    Parameters
    ----------
    y : array-like of shape (n_samples,)
        Class labels.
    **options
        ``protocol``, ``folds``, ``repeats``, ``seed`` and ``groups``, as in ``compare``.

    Returns
    -------
    splits : list of (train, test)
        The numbers of each split's rows, in the order of the column ``split``.

    Examples
    --------
    >>> from nnlab import make_splits
    >>> [(len(train), len(test)) for train, test in make_splits(list("aaaabbbbbb"), folds=2)]
    [(5, 5), (5, 5)]
    """
    if unknown := [name for name in options if name not in SPLIT_OPTIONS]:
        raise InputError(f"There is no option {unknown[0]!r}. The options are {', '.join(SPLIT_OPTIONS)}.")
    labels, classes = checked_labels(y, np.size(y))
    protocol = Design(**options).splits_for(labels, labels, classes)
    return [protocol.split(labels, number) for number in range(protocol.count(len(labels)))]
