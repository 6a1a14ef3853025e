"""Which differences between rules are more than chance."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from nnlab import checks
from nnlab.arrays import Floats
from nnlab.errors import InputError

ALPHA = 0.05
TESTS = ("corrected", "plain")
DECIMALS = 12  # Errors that differ only beyond these differ by rounding, and tie.


def standard_error(values: Floats) -> Floats:
    """Of the mean over the first axis. One value has none: NaN."""
    if len(values) < 2:
        return np.full(values.shape[1:], np.nan)
    return values.std(axis=0, ddof=1) / np.sqrt(len(values))


def corrected_standard_error(values: Floats, overlap: float) -> Floats:
    """The same for splits that share rows, after Nadeau and Bengio. ``overlap`` is test rows over training rows."""
    return np.sqrt(values.var(axis=0, ddof=1) * (1 / len(values) + overlap))


def mean_gap(gaps: ArrayLike) -> float:
    """The mean of paired differences, and exactly 0 if they cancel but for rounding."""
    mean = float(np.mean(np.asarray(gaps)))
    return mean if round(mean, DECIMALS) else 0.0


def require(table: pd.DataFrame, keys: list[str], numbers: list[str], message: str) -> None:
    if not isinstance(table, pd.DataFrame) or not {*keys, *numbers} <= set(table.columns):
        raise InputError(message)
    for column in numbers:
        if not pd.api.types.is_numeric_dtype(table[column]):
            raise InputError(f"The column {column!r} must hold numbers.")


def weighted_by_size(splits: pd.DataFrame, by: str) -> pd.Series:
    """A split's error counts by its test rows, as it does in a summary. A score does not, as in scikit-learn."""
    if by != "error" or "n_test" not in splits:
        return splits[by]
    keys = [column for column in ("data", "rule") if column in splits]
    return splits.error * splits.n_test / splits.groupby(keys).n_test.transform("mean")


def _t_statistic(gaps: Floats, overlap: float) -> float:
    difference = mean_gap(gaps)
    if difference == 0:
        return 0.0
    spread = float(corrected_standard_error(gaps, overlap))
    return difference / spread if spread else np.copysign(np.inf, difference)


def pairwise_tests(splits: pd.DataFrame, test: str = "corrected", by: str = "error") -> pd.DataFrame:
    """Compare each pair of rules by a two-tailed paired t-test.

    A split counts by its number of test rows, so rules that make equally many mistakes tie: t = 0 and p = 1.

    Parameters
    ----------
    splits : DataFrame
        One row a rule and split, as ``compare(..., per_split=True)`` gives.
    test : {"corrected", "plain"}, default="corrected"
        Splits share rows, so the plain test finds too many differences. The corrected one adds n_test/n_train to
        the 1/n by which the variance is multiplied.
    by : str, default="error"
        The column that is compared, such as one that ``scoring`` has added.

    Returns
    -------
    tests : DataFrame
        One row a pair: ``rule``, ``other``, ``difference`` (the error of ``rule`` less that of ``other``), ``t``,
        ``p``, ``significant`` (at 5%) and ``test``.

    References
    ----------
    C. Nadeau and Y. Bengio (2003). Inference for the generalization error. Machine Learning 52, 239-281.

    Examples
    --------
    >>> from nnlab import compare, make_dataset, pairwise_tests
    >>> circles = make_dataset("circles")
    >>> splits = compare(circles.X, circles.y, ["knn", "centroid"], per_split=True)
    >>> pairwise_tests(splits)[["rule", "other", "significant"]]
      rule     other  significant
    0  knn  centroid         True
    """
    checks.one_of("test", test, TESTS)
    usage = "pairwise_tests needs one row a rule and split, as compare(..., per_split=True) gives."
    require(splits, keys=["rule", "split"], numbers=[by, "n_train", "n_test"], message=usage)
    if splits.duplicated(["rule", "split"]).any():
        raise InputError(usage)
    weighted = splits.assign(error=weighted_by_size(splits, by))
    errors = weighted.pivot(index="split", columns="rule", values="error")
    if len(errors) < 2:
        raise InputError("A test needs at least two splits.")
    if not np.isfinite(errors.to_numpy(float)).all():
        raise InputError("Every rule needs an error on every split.")
    overlap = (splits.n_test / splits.n_train).mean() if test == "corrected" else 0
    rows = []
    for rule, other in combinations(splits.rule.unique(), 2):
        gaps = (errors[rule] - errors[other]).to_numpy()
        t = _t_statistic(gaps, overlap)
        p = 2 * stats.t.sf(abs(t), df=len(gaps) - 1)
        rows.append((rule, other, mean_gap(gaps), t, p, p < ALPHA, test))
    return pd.DataFrame(rows, columns=["rule", "other", "difference", "t", "p", "significant", "test"])


class Friedman(NamedTuple):
    """``ranks`` are mean ranks, best first. Two that differ by more than ``critical_difference`` differ at 5%."""

    ranks: pd.Series
    chi_squared: float
    p: float
    critical_difference: float


def means_by_set(summary: pd.DataFrame, by: str = "error") -> pd.DataFrame:
    """Data sets × rules. Values that differ only by rounding are equal."""
    weighted = summary.assign(**{by: weighted_by_size(summary, by)})
    return weighted.pivot_table(index="data", columns="rule", values=by, sort=False).round(DECIMALS)


def ranks_by_set(summary: pd.DataFrame, by: str = "error") -> pd.DataFrame:
    """Data sets × rules: 1 for the best. Rules that tie share the mean of their ranks."""
    return means_by_set(summary, by).dropna().rank(axis=1, ascending=by == "error")


def friedman(summary: pd.DataFrame, by: str = "error") -> Friedman:
    """Test whether rules differ across data sets, by their ranks on each.

    Parameters
    ----------
    summary : DataFrame
        The columns ``data``, ``rule`` and ``error``, for at least two data sets and three rules. Several rows of
        one set and rule are averaged, and a set that lacks a rule is left out. Equal errors share their ranks.
    by : str, default="error"
        The column to rank by. In any other, such as ``"roc_auc"``, the largest is the best.

    Returns
    -------
    result : Friedman
        ``ranks`` (a Series of mean ranks, best first), ``chi_squared``, ``p``, and Nemenyi's
        ``critical_difference`` at 5%.

    References
    ----------
    M. Friedman (1937). The use of ranks to avoid the assumption of normality implicit in the analysis of
    variance. Journal of the American Statistical Association 32, 675-701.

    J. Demšar (2006). Statistical comparisons of classifiers over multiple data sets. Journal of Machine Learning
    Research 7, 1-30.

    Examples
    --------
    >>> import pandas as pd
    >>> from nnlab import friedman
    >>> errors = [0.1, 0.2, 0.3, 0.2, 0.2, 0.4]
    >>> table = pd.DataFrame({"data": list("AAABBB"), "rule": ["hc", "ann", "knn"] * 2, "error": errors})
    >>> friedman(table).ranks.to_dict()
    {'hc': 1.25, 'ann': 1.75, 'knn': 3.0}
    """
    usage = f"friedman needs a table with the columns data, rule and {by}."
    require(summary, keys=["data", "rule"], numbers=[by], message=usage)
    ranks = ranks_by_set(summary, by)
    n_sets, n_rules = ranks.shape
    if n_sets < 2 or n_rules < 3:
        raise InputError("Friedman's test needs at least two data sets and three rules.")
    if (ranks.nunique(axis=1) == 1).all():  # With nothing but ties, the statistic would be 0/0.
        chi_squared, p = 0.0, 1.0
    else:
        chi_squared, p = stats.friedmanchisquare(*ranks.to_numpy().T)
    q = stats.studentized_range.ppf(1 - ALPHA, n_rules, np.inf) / np.sqrt(2)
    critical_difference = q * np.sqrt(n_rules * (n_rules + 1) / (6 * n_sets))
    mean_ranks = ranks.mean().sort_values(kind="stable")
    return Friedman(mean_ranks, float(chi_squared), float(p), float(critical_difference))
