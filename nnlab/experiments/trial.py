"""The work of one split: prepare on its training rows alone, tune inside them, and count mistakes on its test rows."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from nnlab.arrays import Floats, Ints
from nnlab.columns import Layout
from nnlab.data.builtin import disturb
from nnlab.data.dataset import Dataset
from nnlab.data.preparation import fit_scaling
from nnlab.data.sampling import stratified_order
from nnlab.errors import InputError
from nnlab.experiments.candidates import Candidate
from nnlab.experiments.scoring import Scorers, scores_of
from nnlab.experiments.splits import Protocol
from nnlab.kernels.threads import one_core
from nnlab.limits import MAX_SEED
from nnlab.rules.batch_predict import fit_together, predict_together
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
    scores: Floats = np.empty((0, 0))  # Candidates × scorers


def _one_hot(X: Floats, Q: Floats, nominal: list[int]) -> tuple[Floats, Floats]:
    """Training rows and queries for PCA, which knows no nominal features."""
    euclidean = FittedMetric(X, "euclidean", 2, nominal)
    return euclidean.features(X), euclidean.features(Q)


@dataclass(frozen=True)
class Trial:
    """Called with the number of a split, it gives that split's ``Outcome``.

    ``scale`` may also be ``pca``: standard scores, then the components that hold 95% of the variance.
    """

    X: Floats
    labels: Ints
    classes: NDArray[Any]  # What each number in ``labels`` stands for.
    layout: Layout
    candidates: list[Candidate]
    protocol: Protocol
    scale: str
    scorers: Scorers = field(default_factory=dict)
    train_size: int | None = None
    harm: dict[str, Any] = field(default_factory=dict)  # Label noise or outliers, for the training rows only.

    def __call__(self, split: int) -> Outcome:
        train, test = self.protocol.split(self.labels, split)
        X, labels = self._training_rows(train, split)
        with one_core():
            candidates = self._tuned(X, labels)
            X, Q, layout = self._prepared(X, self.X[test])
            rules = self._fitted(candidates, X, labels, layout)
            predicted = self._predict(candidates, rules, Q)
            truth = self.classes[self.labels[test]]
            scores = [
                scores_of(own.rule, rule, self.scorers, Q, truth) for own, rule in zip(candidates, rules, strict=True)
            ]
        tested, wrong = self._count(predicted, self.labels[test])
        return Outcome(n_train=len(labels), tested=tested, wrong=wrong, scores=np.array(scores))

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
        clean = Dataset(X, labels, feature_names=[], categories=dict.fromkeys(self.layout.nominal, ()))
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
                variants_by_number[number] = candidate.variants(int(TUNING_SHARE * len(labels)))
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
        protocol = Protocol("kfold", folds=min(INNER_FOLDS, len(labels)), seed=self.protocol.seed)
        inner = replace(
            self, X=X, labels=labels, candidates=candidates, protocol=protocol, scorers={}, train_size=None, harm={}
        )
        by_fold = [inner(fold).wrong.sum(axis=1) for fold in range(protocol.folds)]
        return np.sum(by_fold, axis=0)

    def _prepared(self, X: Floats, Q: Floats) -> tuple[Floats, Floats, Layout]:
        """Training rows and queries, filled and scaled, and what their columns then are."""
        if sparse.issparse(X):
            return X, Q, self.layout
        is_pca = self.scale == "pca"
        scaling = fit_scaling(X, "standard" if is_pca else self.scale, self.layout.nominal)
        X = scaling.apply(X)
        Q = scaling.apply(Q)
        if not is_pca:
            return X, Q, self.layout
        from sklearn.decomposition import PCA

        X, Q = _one_hot(X, Q, self.layout.nominal)
        components = PCA(PCA_VARIANCE, svd_solver="full").fit(X)
        return components.transform(X), components.transform(Q), Layout(names=None, categories={})

    def _fitted(self, candidates: list[Candidate], X: Floats, labels: Ints, layout: Layout) -> list[Any]:
        """Class numbers are quicker than labels. But a user's classifier or scorer may look at the labels."""
        rules = [own.entry.build_for(layout, self.protocol.seed, **own.settings) for own in candidates]
        sharing = []
        for candidate, rule in zip(candidates, rules, strict=True):
            if self._sees_labels(candidate):
                rule.fit(X, self.classes[labels])
            else:
                sharing.append(rule)
        fit_together(sharing, X, labels)
        return rules

    def _sees_labels(self, candidate: Candidate) -> bool:
        return bool(self.scorers) or not (candidate.entry.explains or candidate.is_baseline)

    def _predict(self, candidates: list[Candidate], rules: list[Any], Q: Floats) -> Ints:
        """Candidates × queries: the number of the predicted class."""
        predicted = predict_together(rules, Q)
        for number, (candidate, rule) in enumerate(zip(candidates, rules, strict=True)):
            class_numbers = rule.classes_
            if self._sees_labels(candidate):
                class_numbers = pd.Index(self.classes).get_indexer(pd.Index(rule.classes_))
            predicted[number] = class_numbers[predicted[number]]
        return predicted
