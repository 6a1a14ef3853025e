"""The calls that scikit-learn has too, beside its own, on small and large inputs. Times include fitting."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

import nnlab
from benchmarks.timing import header, ms, require, row, timed
from tests.samples import overlapping

Pair = tuple[Callable[[], Any], Callable[[], Any]]  # Ours, and scikit-learn's.
SIZES = (200, 10_000)
N_WORDS = 50_000
WORDS_IN_A_TEXT = 60
TARGET = 2


def _rows(n_rows: int, n_features: int = 6) -> tuple[Any, Any, Any]:
    return overlapping(sizes=(n_rows // 2, n_rows // 2), n_features=n_features, n_queries=min(n_rows, 2_000))


def _both(X: Any, y: Any, method: str, Q: Any, **settings: Any) -> Pair:
    def call(kind: type) -> Any:
        return getattr(kind(**settings).fit(X, y), method)(Q)

    return partial(call, nnlab.KNNClassifier), partial(call, KNeighborsClassifier)


def _dense(method: str, n_rows: int, **settings: Any) -> Pair:
    X, y, Q = _rows(n_rows)
    return _both(X, y, method, Q, **settings)


def _precomputed(n_rows: int) -> Pair:
    X, y, Q = _rows(min(n_rows, 3_000))
    return _both(nnlab.dissimilarity(X, X), y, "predict_proba", nnlab.dissimilarity(Q, X), metric="precomputed")


def _texts(n_rows: int) -> Pair:
    """Words are as unevenly common as in a language."""
    _, y, Q = _rows(n_rows)
    n_texts = n_rows + len(Q)
    words = (N_WORDS ** np.random.RandomState(0).random_sample(n_texts * WORDS_IN_A_TEXT)).astype(int)
    texts = np.arange(n_texts).repeat(WORDS_IN_A_TEXT)
    X = TfidfTransformer().fit_transform(sparse.csr_matrix((np.ones(len(words)), (texts, words))))
    return _both(X[:n_rows], y, "predict_proba", X[n_rows:], metric="cosine")


def _frame(n_rows: int) -> Pair:
    X, y, _ = _rows(n_rows)
    frame = pd.DataFrame(X, columns=list("abcdef")).assign(a=np.array(["x", "y", "z"])[np.arange(n_rows) % 3])
    encode = make_column_transformer((OneHotEncoder(), ["a"]), remainder="passthrough")
    ours, theirs = nnlab.KNNClassifier(), make_pipeline(encode, KNeighborsClassifier())
    return partial(_fit_and_predict, ours, frame, y), partial(_fit_and_predict, theirs, frame, y)


def _fit_and_predict(model: Any, frame: pd.DataFrame, y: Any) -> Any:
    return model.fit(frame, y).predict_proba(frame[:2_000])


def _compared(ours: Any, theirs: Any, n_rows: int) -> Pair:
    X, y, _ = _rows(n_rows)
    return (
        lambda: nnlab.compare(X, y, [ours], cv=5, scoring="roc_auc", per_split=True).roc_auc,
        lambda: cross_val_score(make_pipeline(MinMaxScaler(), theirs), X, y, cv=5, scoring="roc_auc"),
    )


def _plotted(n_rows: int) -> Pair:
    """Up to the finished image, at about the same number of pixels."""
    X, y, _ = _rows(n_rows, n_features=2)

    def theirs(ax: Any) -> None:
        fitted = KNeighborsClassifier().fit(X, y)
        DecisionBoundaryDisplay.from_estimator(fitted, X, grid_resolution=470, response_method="predict", ax=ax)
        ax.scatter(*X.T, c=y, edgecolors="black")

    def drawn(plot: Callable[[Any], object]) -> float:
        figure = Figure()
        plot(figure.subplots())
        FigureCanvasAgg(figure).draw()
        return 0

    return partial(drawn, lambda ax: nnlab.plot_map(nnlab.KNNClassifier(), X, y, ax)), partial(drawn, theirs)


CALLS: dict[str, Callable[[int], Pair]] = {
    "`predict_proba`": partial(_dense, "predict_proba"),
    'The same with `weights="distance"`': partial(_dense, "predict_proba", weights="distance"),
    "`kneighbors`": partial(_dense, "kneighbors"),
    "Precomputed distances, at most 3,000 rows": _precomputed,
    "TF-IDF under cosine": _texts,
    "A DataFrame with text, against `OneHotEncoder`": _frame,
    "`compare` with KNN, against `cross_val_score`": partial(_compared, nnlab.KNNClassifier(), KNeighborsClassifier()),
    "The same with `GaussianNB` on both sides": partial(_compared, GaussianNB(), GaussianNB()),
    "`plot_map`, against `DecisionBoundaryDisplay`": _plotted,
}


def _race(name: str, n_rows: int) -> str:
    (ours, found), (theirs, expected) = (timed(work, seconds=0.3) for work in CALLS[name](n_rows))
    require(np.allclose(found, expected, atol=1e-6), name)
    return f"{ms(ours)}, {theirs / ours:.1f}×{'' if theirs / ours >= TARGET else ', **missed**'}"


def run() -> Iterator[str]:
    yield header("Call", *(f"{n_rows:,} rows" for n_rows in SIZES))
    for name in CALLS:
        yield row(name, *(_race(name, n_rows) for n_rows in SIZES))
