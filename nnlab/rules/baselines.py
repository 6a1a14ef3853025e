"""Classifiers of other families, from scikit-learn, to set beside the nearest-neighbour rules."""

from dataclasses import replace
from functools import cache
from typing import Any

from nnlab.rules.catalogue import BASELINES
from nnlab.rules.own import OwnRule, own_rule

# In a picture, and in the app's experiments. An SVM's time grows with the square of its rows, or faster.
MAX_ROWS = {"svm": 10_000}


def _classifier(name: str) -> Any:
    from sklearn import linear_model, neighbors, pipeline, preprocessing, svm, tree  # Slow, and seldom needed.

    return {
        "centroid": neighbors.NearestCentroid(),
        # On features of very different sizes, its solver would stop short.
        "logistic": pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression()),
        "svm": svm.SVC(),
        "tree": tree.DecisionTreeClassifier(),
    }[name]


@cache
def baseline(name: str) -> OwnRule:
    """``name`` is a key of ``BASELINES``. Each has scikit-learn's defaults."""
    entry = own_rule(_classifier(name), name)
    return replace(entry, short=BASELINES[name], title="from scikit-learn", max_rows=MAX_ROWS.get(name))
