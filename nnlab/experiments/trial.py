"""The work of one split: prepare on its training rows alone, tune inside them, and count mistakes on its test rows."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.data.builtin import disturb
from nnlab.data.dataset import Dataset
from nnlab.data.preparation import fit_scaling
from nnlab.data.sampling import stratified_order
from nnlab.errors import InputError, checking_input
from nnlab.experiments.candidates import BASELINES, Candidate
from nnlab.experiments.splits import Protocol
from nnlab.kernels.threads import one_core
from nnlab.rules.batch_predict import fit_together, predict_together
from nnlab.rules.catalogue import RULES, TUNED
from nnlab.rules.fitted_metric import FittedMetric

INNER_FOLDS = 5
warnings.filterwarnings("ignore", "self.within_class_std_dev_", module="sklearn")  # It concerns an unused option.


class Outcome(NamedTuple):
    n_train: int
    tested: Ints  # For each class.
    wrong: Ints  # Candidates × classes


def _baseline(name: str, seed: int) -> Any:
    from sklearn import neighbors, svm, tree

    if name == "tree":
        return tree.DecisionTreeClassifier(random_state=seed)
    return svm.SVC() if name == "svm" else neighbors.NearestCentroid()


@dataclass(frozen=True)
class Trial:
    """``scale`` may also be ``pca``: standard scores, then the components that hold 95% of the variance."""

    X: Floats
    labels: Ints
    nominal: list[int]
    candidates: list[Candidate]
    protocol: Protocol
    scale: str
    train_size: int | None = None
    harm: dict[str, float] = field(default_factory=dict)  # Label noise or outliers, for the training rows only.

    def __call__(self, split: int) -> Outcome:
        train, test = self.protocol.split(self.labels, split)
        if self.train_size is not None:
            if self.train_size > len(train):
                raise InputError(f"A training size of {self.train_size} is more than the {len(train)} rows of a split.")
            random = np.random.RandomState([self.protocol.seed, split, 1])
            train = train[np.sort(stratified_order(self.labels[train], random)[: self.train_size])]
        X, labels = self.X[train], self.labels[train]
        if self.harm:
            rows = Dataset(X, labels, [], categories=dict.fromkeys(self.nominal, ()))
            rows = disturb(rows, seed=(self.protocol.seed + split) % 2**32, **self.harm)  # type: ignore[arg-type]
            X, labels = rows.X, rows.y
        with one_core():
            predicted = self._predict(self._tuned(X, labels), X, labels, self.X[test])
        truth, n_classes = self.labels[test], self.labels.max() + 1
        candidate, query = np.nonzero(predicted != truth)
        wrong = np.bincount(candidate * n_classes + truth[query], minlength=len(predicted) * n_classes)
        return Outcome(len(train), np.bincount(truth, minlength=n_classes), wrong.reshape(-1, n_classes))

    def _tuned(self, X: Floats, labels: Ints) -> list[Candidate]:
        """Nested validation: each tuned candidate takes the value that errs least within these training rows."""
        options = {
            n: c.variants(len(X) * 3 // 4) for n, c in enumerate(self.candidates) if TUNED in c.settings.values()
        }
        if not options:
            return self.candidates
        protocol = Protocol("kfold", min(INNER_FOLDS, len(X)), seed=self.protocol.seed)
        tried = [variant for variants in options.values() for variant in variants]
        inner = replace(self, X=X, labels=labels, candidates=tried, protocol=protocol, train_size=None, harm={})
        mistakes = iter(np.sum([inner(fold).wrong.sum(axis=1) for fold in range(protocol.folds)], axis=0))
        best = {n: variants[np.argmin([next(mistakes) for _ in variants])] for n, variants in options.items()}
        return [best.get(number, candidate) for number, candidate in enumerate(self.candidates)]

    def _prepared(self, X: Floats, Q: Floats) -> tuple[Floats, Floats, list[int]]:
        scaling = fit_scaling(X, "standard" if self.scale == "pca" else self.scale, self.nominal)
        X, Q = scaling.apply(X), scaling.apply(Q)
        if self.scale != "pca":
            return X, Q, self.nominal
        from sklearn.decomposition import PCA

        fitted_metric = FittedMetric(X, "euclidean", 2, self.nominal)
        components = PCA(0.95, svd_solver="full").fit(fitted_metric.features(X))
        return components.transform(fitted_metric.features(X)), components.transform(fitted_metric.features(Q)), []

    def _predict(self, candidates: list[Candidate], X: Floats, labels: Ints, Q: Floats) -> Ints:
        X, Q, nominal = self._prepared(X, Q)
        predicted = np.empty((len(candidates), len(Q)), int)
        rules = {}
        for number, candidate in enumerate(candidates):
            if candidate.name in BASELINES:
                fitted_metric = FittedMetric(X, "euclidean", 2, nominal)
                with np.errstate(divide="ignore", invalid="ignore"), checking_input():
                    model = _baseline(candidate.name, self.protocol.seed).fit(fitted_metric.features(X), labels)
                predicted[number] = model.predict(fitted_metric.features(Q))
            else:
                rules[number] = RULES[candidate.name].build(nominal=nominal, **candidate.settings)
        fit_together(list(rules.values()), X, labels)
        winners = predict_together(list(rules.values()), Q)
        for (number, rule), own_winners in zip(rules.items(), winners, strict=True):
            predicted[number] = rule.classes_[own_winners]
        return predicted
