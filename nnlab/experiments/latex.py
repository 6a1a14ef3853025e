"""A comparison as a paper's table: data sets down, rules across."""

import numpy as np
import pandas as pd

from nnlab import checks
from nnlab.errors import InputError
from nnlab.experiments.statistics import means_by_set, ranks_by_set, require

_ESCAPES = str.maketrans(
    {character: rf"\{character}" for character in "&%$#_{}"}
    # At the start of a row, [ and * would be read as part of the line break before it.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "λ": r"$\lambda$", "′": "$'$"}
)
_SWEPT = ("k", "lam", "size", "noise_features", "outliers", "label_noise")


def _text(name: object) -> str:
    return str(name).translate(_ESCAPES)


def _row(*cells: str) -> str:
    return " & ".join(cells) + r" \\"


def _standard_errors(table: pd.DataFrame, by: str) -> pd.DataFrame:
    """Data sets × rules, with NaN where none is known."""
    groups = table.groupby(["data", "rule"])
    if f"{by}_se" in table and not table.duplicated(["data", "rule"]).any():
        return groups[f"{by}_se"].first().unstack()
    return groups[by].sem().unstack()


def _number(value: float, digits: int, is_best: bool = False) -> str:
    text = f"{value:.{digits}f}".replace("-", "$-$")
    return rf"\textbf{{{text}}}" if is_best else text


def _cell(mean: float, spread: float, digits: int, is_best: bool) -> str:
    if np.isnan(mean):
        return "--"
    value = _number(mean, digits, is_best)
    return value if np.isnan(spread) else rf"{value} $\pm$ {_number(spread, digits)}"


def to_latex(table: pd.DataFrame, by: str = "error", digits: int | None = None) -> str:
    r"""Write a comparison as a LaTeX table: mean ± standard error, each data set's best in bold, and mean ranks.

    Parameters
    ----------
    table : DataFrame
        What ``compare`` gives, with or without ``per_split``. Names stand as they do in its columns ``data`` and
        ``rule``.
    by : str, default="error"
        The column to show. The error is given in percent. In any other column, the largest is the best.
    digits : int, default=None
        Decimal places. None means one for the error, and otherwise three.

    Returns
    -------
    latex : str
        A ``tabular``, which needs the package ``booktabs``. Mean ranks are over the sets that have every rule, and
        are left out if there are fewer than two.

    Examples
    --------
    >>> import pandas as pd
    >>> from nnlab import to_latex
    >>> table = pd.DataFrame({"data": "Iris", "rule": ["mine", "KNN"], "error": [0.04, 0.053], "error_se": 0.01})
    >>> print(to_latex(table).splitlines()[4])
    Iris & \textbf{4.0} $\pm$ 1.0 & 5.3 $\pm$ 1.0 \\
    """
    require(table, keys=["rule"], numbers=[by], message=f"to_latex needs a table with the columns rule and {by}.")
    if table[by].isna().all():
        raise InputError(f"The table has no value of {by}.")
    if swept := [column for column in _SWEPT if column in table and table[column].nunique() > 1]:
        raise InputError(f"The table has several values of {swept[0]}. Choose the rows of one.")
    if "data" not in table:
        table = table.assign(data="")
    unit, title, usual_digits = (100, r"Error (\%)", 1) if by == "error" else (1, _text(by), 3)
    digits = usual_digits if digits is None else checks.whole("digits", digits, 0, 15)

    means = means_by_set(table, by)
    spreads = _standard_errors(table, by).reindex_like(means)
    best = means.min(axis=1) if by == "error" else means.max(axis=1)
    lines = [
        rf"\begin{{tabular}}{{l{'r' * means.shape[1]}}}",
        r"\toprule",
        _row(title, *map(_text, means)),
        r"\midrule",
    ]
    for name in means.index:
        pairs = zip(means.loc[name], spreads.loc[name], strict=True)
        cells = [_cell(unit * mean, unit * spread, digits, mean == best[name]) for mean, spread in pairs]
        lines.append(_row(_text(name), *cells))

    ranks = ranks_by_set(table, by)
    if len(ranks) > 1:
        mean_ranks = ranks.mean()
        cells = [_number(rank, 2, is_best=rank == mean_ranks.min()) for rank in mean_ranks]
        lines += [r"\midrule", _row("Mean rank", *cells)]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])
