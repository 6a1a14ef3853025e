"""Scores besides the error, as scikit-learn's ``scoring`` names them. A larger score is a better one."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from numpy.typing import NDArray
from sklearn.metrics import get_scorer

from nnlab import checks
from nnlab.arrays import Floats
from nnlab.errors import InputError, checking_input
from nnlab.rules.outsider import Outsider, blaming

Scorers = dict[str, Callable[..., float]]  # By the name of each one's column.
TAKEN = ("data", "rule", "error", "split", "k", "size", "seed", "scale", "folds", "repeats", "protocol", "settings")


def _scorer(scoring: object) -> Callable[..., float]:
    if not (isinstance(scoring, str) or callable(scoring)):
        raise InputError(f"scoring must be the name of a scorer, or a function, not {scoring!r}.")
    with checking_input():
        return get_scorer(scoring)


def scorers_of(scoring: Any) -> Scorers:
    if scoring is None:
        return {}
    if callable(scoring):
        return {"score": scoring}
    named = scoring if isinstance(scoring, Mapping) else {str(own): own for own in checks.as_list("scoring", scoring)}
    if taken := [name for name in named if name in TAKEN]:
        raise InputError(f"The table has a column {taken[0]!r} already. Give that score another name.")
    return {str(name): _scorer(own) for name, own in named.items()}


def scores_of(label: str, fitted: Any, scorers: Scorers, X: Floats, y: NDArray[Any]) -> list[float]:
    scores = []
    for name, scorer in scorers.items():
        with blaming(label, f"to be scored by {name}"):
            score = float(fitted.score_by(scorer, X, y) if isinstance(fitted, Outsider) else scorer(fitted, X, y))
        if math.isnan(score):
            raise InputError(
                f"{name} has no value on a split, perhaps since its test rows lack a class. Use fewer folds."
            )
        scores.append(score)
    return scores
