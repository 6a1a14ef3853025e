"""The work of one split: prepare on its training rows alone, tune inside them, and count mistakes on its test rows."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.data.builtin import disturb
from nnlab.data.catalogue import MAX_SEED
from nnlab.data.dataset import Dataset
from nnlab.data.preparation import fit_scaling
from nnlab.data.sampling import stratified_order
from nnlab.errors import InputError, checking_input
from nnlab.experiments.candidates import Candidate
from nnlab.experiments.splits import Protocol
from nnlab.kernels.threads import one_core
from nnlab.rules.batch_predict import fit_together, predict_together
from nnlab.rules.catalogue import BASELINES, RULES
from nnlab.rules.fitted_metric import FittedMetric

INNER_FOLDS = 5
TUNING_SHARE = 3 / 4  # A tuned k is at most this share of the training rows, so that it fits in every inner fold.
PCA_VARIANCE = 0.95
SUBSET_STREAM = 1  # Keeps the choice of a smaller training set apart from the split's own random numbers.

warnings.filterwarnings("ignore", "self.within_class_std_dev_", module="sklearn")  # It concerns an unused option.


class Outcome(NamedTuple):
    n_train: int
    tested: Ints  # For each class.
    wrong: Ints  # Candidates × classes


def _baseline(name: str, seed: int) -> Any:
    from sklearn import neighbors, svm, tree

    if name == "tree":
        return tree.DecisionTreeClassifier(random_state=seed)
    if name == "svm":
        return svm.SVC()
    return neighbors.NearestCentroid()


def _one_hot(X: Floats, Q: Floats, nominal: list[int]) -> tuple[Floats, Floats]:
    """Training rows and queries for scikit-learn, which knows no nominal features."""
    euclidean = FittedMetric(X, "euclidean", 2, nominal)
    return euclidean.features(X), euclidean.features(Q)


@dataclass(frozen=True)
class Trial:
    """Called with the number of a split, it gives that split's ``Outcome``.

    ``scale`` may also be ``pca``: standard scores, then the components that hold 95% of the variance.
    """

    X: Floats
    labels: Ints
    nominal: list[int]
    candidates: list[Candidate]
    protocol: Protocol
    scale: str
    train_size: int | None = None
    harm: dict[str, Any] = field(default_factory=dict)  # Label noise or outliers, for the training rows only.

    def __call__(self, split: int) -> Outcome:
        train, test = self.protocol.split(self.labels, split)
        X, labels = self._training_rows(train, split)
        with one_core():
            candidates = self._tuned(X, labels)
            predicted = self._predict(candidates, X, labels, self.X[test])
        tested, wrong = self._count(predicted, self.labels[test])
        return Outcome(n_train=len(labels), tested=tested, wrong=wrong)

    def _training_rows(self, train: Ints, split: int) -> tuple[Floats, Ints]:
        """The split's training rows and their labels, cut down to ``train_size`` and harmed."""
        if self.train_size is not None:
            if self.train_size > len(train):
                raise InputError(f"A training size of {self.train_size} is more than the {len(train)} rows of a split.")
            random = np.random.RandomState([self.protocol.seed, split, SUBSET_STREAM])
            chosen = stratified_order(self.labels[train], random)[: self.train_size]
            train = train[np.sort(chosen)]
        X = self.X[train]
        labels = self.labels[train]
        if not self.harm:
            return X, labels
        clean = Dataset(X, labels, feature_names=[], categories=dict.fromkeys(self.nominal, ()))
        seed = (self.protocol.seed + split) % (MAX_SEED + 1)
        harmed = disturb(clean, seed=seed, **self.harm)
        return harmed.X, harmed.y

    def _count(self, predicted: Ints, truth: Ints) -> tuple[Ints, Ints]:
        """The test rows of each class, and each candidate's mistakes on each class."""
        n_classes = self.labels.max() + 1
        tested = np.bincount(truth, minlength=n_classes)
        # One cell for each candidate and class, so that one pass counts the mistakes of a whole sweep.
        candidate, query = np.nonzero(predicted != truth)
        cells = candidate * n_classes + truth[query]
        wrong = np.bincount(cells, minlength=len(predicted) * n_classes)
        return tested, wrong.reshape(-1, n_classes)

    def _tuned(self, X: Floats, labels: Ints) -> list[Candidate]:
        """Nested validation: each tuned candidate takes the value that errs least within these training rows."""
        variants_by_number = {}
        for number, candidate in enumerate(self.candidates):
            if candidate.tuned:
                variants_by_number[number] = candidate.variants(int(TUNING_SHARE * len(X)))
        if not variants_by_number:
            return self.candidates

        # All variants run in one trial, so that they share their searches.
        all_variants = [variant for variants in variants_by_number.values() for variant in variants]
        mistakes = self._inner_mistakes(all_variants, X, labels)

        chosen = list(self.candidates)
        start = 0
        for number, variants in variants_by_number.items():
            stop = start + len(variants)
            chosen[number] = variants[np.argmin(mistakes[start:stop])]
            start = stop
        return chosen

    def _inner_mistakes(self, candidates: list[Candidate], X: Floats, labels: Ints) -> Ints:
        """Each candidate's mistakes in a cross-validation of these rows."""
        protocol = Protocol("kfold", folds=min(INNER_FOLDS, len(X)), seed=self.protocol.seed)
        inner = replace(self, X=X, labels=labels, candidates=candidates, protocol=protocol, train_size=None, harm={})
        by_fold = [inner(fold).wrong.sum(axis=1) for fold in range(protocol.folds)]
        return np.sum(by_fold, axis=0)

    def _prepared(self, X: Floats, Q: Floats) -> tuple[Floats, Floats, list[int]]:
        """Training rows and queries, filled and scaled, and the columns that are then nominal."""
        is_pca = self.scale == "pca"
        scaling = fit_scaling(X, "standard" if is_pca else self.scale, self.nominal)
        X = scaling.apply(X)
        Q = scaling.apply(Q)
        if not is_pca:
            return X, Q, self.nominal
        from sklearn.decomposition import PCA

        X, Q = _one_hot(X, Q, self.nominal)
        components = PCA(PCA_VARIANCE, svd_solver="full").fit(X)
        return components.transform(X), components.transform(Q), []

    def _predict(self, candidates: list[Candidate], X: Floats, labels: Ints, Q: Floats) -> Ints:
        """Candidates × queries: the predicted label."""
        X, Q, nominal = self._prepared(X, Q)
        predicted = np.empty((len(candidates), len(Q)), int)
        rules = {}
        for number, candidate in enumerate(candidates):
            if candidate.name in BASELINES:
                predicted[number] = self._predict_by_baseline(candidate.name, X, labels, Q, nominal)
            else:
                rules[number] = RULES[candidate.name].build(nominal=nominal, **candidate.settings)
        fit_together(list(rules.values()), X, labels)
        winners_by_rule = predict_together(list(rules.values()), Q)
        for (number, rule), winners in zip(rules.items(), winners_by_rule, strict=True):
            predicted[number] = rule.classes_[winners]
        return predicted

    def _predict_by_baseline(self, name: str, X: Floats, labels: Ints, Q: Floats, nominal: list[int]) -> Ints:
        X, Q = _one_hot(X, Q, nominal)
        with np.errstate(divide="ignore", invalid="ignore"), checking_input():
            model = _baseline(name, self.protocol.seed).fit(X, labels)
        return model.predict(Q)
