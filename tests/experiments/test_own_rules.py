"""Any classifier is a rule in an experiment, with scikit-learn's cv, groups and scoring; and a paper's table."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

import nnlab
from nnlab import InputError, KNNClassifier, MAPNNClassifier, compare
from tests.samples import NearestByHand, mixed_table, overlapping

X, numbers, _ = overlapping(sizes=(50, 40), n_features=3)
y = np.array(["yes", "no"])[numbers]
GROUPS = np.arange(len(y)) // 5


class Broken(NearestByHand):
    def predict(self, X):
        return 1 / 0


class Inventive(NearestByHand):
    def predict(self, X):
        return ["maybe"] * len(X)


def test_classifiers_stand_beside_names_and_stay_unfitted():
    mine = NearestByHand()
    table = compare(X, y, [mine, "knn", MAPNNClassifier(7), "mapnn:k=7", NearestByHand()]).set_index("rule").error
    assert table["NearestByHand"] == table["NearestByHand′"] == table["knn"]
    assert table["MAPNNClassifier(n_neighbors=7)"] == table["mapnn:k=7"]
    assert not hasattr(mine, "classes_")


@pytest.mark.parametrize("cv", [4, KFold(3, shuffle=True, random_state=1), None])
def test_scores_are_those_of_cross_val_score(cv):
    rules = {"line": LogisticRegression(class_weight={"yes": 3, "no": 1}), "ours": MAPNNClassifier()}
    table = compare(X, y, rules | {"named": "mapnn"}, cv=cv, scoring=["roc_auc", "f1_macro"], per_split=True)
    for name, rule in (rules | {"named": MAPNNClassifier()}).items():
        own = table[table.rule == name]
        for scoring, found in (("roc_auc", own.roc_auc), ("f1_macro", own.f1_macro), ("accuracy", 1 - own.error)):
            model = make_pipeline(MinMaxScaler(), rule)
            assert_allclose(found, cross_val_score(model, X, y, cv=cv or nnlab.make_splits(y), scoring=scoring))
    assert len(nnlab.pairwise_tests(table, by="roc_auc")) == 3


@pytest.mark.parametrize("protocol", ["kfold", "halves", "loo"])
def test_a_group_is_never_on_both_sides(protocol):
    options = {"protocol": protocol, "groups": GROUPS, "repeats": 2}
    splits = nnlab.make_splits(y, **options)
    assert len(splits) == {"kfold": 20, "halves": 2, "loo": 18}[protocol]
    assert not any(set(GROUPS[train]) & set(GROUPS[test]) for train, test in splits)
    assert compare(X, y, ["knn"], **options).error[0] == compare(X, y, ["knn"], cv=splits).error[0]


def test_a_sweep_sets_the_k_that_was_left_at_its_default():
    rules = {"free": make_pipeline(StandardScaler(), NearestByHand()), "fixed": NearestByHand(3), "knn": "knn"}
    table = nnlab.sweep_k(X, y, rules, ks=[1, 3, 9], scale="standard", scoring="accuracy")
    errors = table.pivot(index="k", columns="rule", values="error")
    assert_array_equal(errors.free, errors.knn)
    assert set(errors.fixed) == {errors.knn[3]}
    assert_allclose(table.accuracy, 1 - table.error)


def test_the_other_sweeps_take_a_classifier():
    rules = {"mine": NearestByHand(), "knn": "knn"}
    for table in (
        nnlab.sweep_size(X, y, rules, sizes=[20, 50]),
        nnlab.sweep_data(X, y, rules, over="noise_features", values=[0, 3]),
        nnlab.sweep_lambda(X, y, ["sqrt"], [0, 1], rules=rules),
    ):
        assert_array_equal(table.error[table.rule == "mine"], table.error[table.rule == "knn"])


def test_the_seed_fixes_a_classifier_that_draws_at_random():
    tables = [compare(X, y, RandomForestClassifier(3), per_split=True, n_jobs=n_jobs) for n_jobs in (1, 2)]
    pd.testing.assert_frame_equal(*tables)


def test_categories_come_one_hot_or_by_name():
    frame, codes, labels = mixed_table()
    encode = make_column_transformer((OneHotEncoder(), ["colour", "zone"]), remainder="passthrough")
    table = compare(frame, labels, [NearestByHand(), make_pipeline(encode, NearestByHand()), KNNClassifier(), "knn"])
    assert set(table.error) == set(compare(codes, labels, "knn", nominal=[1, 2]).error)


def test_sparse_rows_are_compared_unscaled():
    rules = ["knn", "hc", "pnn", LogisticRegression()]
    assert_array_equal(compare(sparse.csr_matrix(X), y, rules).error, compare(X, y, rules, scale="none").error)


def test_several_data_sets_give_one_table(tmp_path):
    wine = nnlab.make_dataset("wine")
    wine.to_frame().to_csv(tmp_path / "wine.csv", index=False)
    table = compare({"a": wine, "b": "wine", "c": tmp_path / "wine.csv", "d": (wine.X, wine.y)}, ["knn", "hc"])
    assert table.data.tolist() == list("aabbccdd")
    assert table.error.tolist() == 4 * compare(wine.X, wine.y, ["knn", "hc"]).error.tolist()


def test_the_table_for_a_paper():
    errors = {"error": [0.1, 0.2, 0.3, 0.3], "error_se": [0.01, 0.02, 0.03, np.nan]}
    table = pd.DataFrame({"data": ["[a]_1"] * 2 + ["50%"] * 2, "rule": ["R&D", "$x$"] * 2, **errors})
    assert nnlab.to_latex(table).splitlines()[2:-2] == [
        r"Error (\%) & R\&D & \$x\$ \\",
        r"\midrule",
        r"{[}a{]}\_1 & \textbf{10.0} $\pm$ 1.0 & 20.0 $\pm$ 2.0 \\",
        r"50\% & \textbf{30.0} $\pm$ 3.0 & \textbf{30.0} \\",
        r"\midrule",
        r"Mean rank & \textbf{1.25} & 1.75 \\",
    ]
    assert r"0.100 & \textbf{0.200}" in nnlab.to_latex(table.assign(auc=table.error), by="auc")


def test_a_summary_and_its_splits_give_the_same_table():
    summary, splits = (compare(["iris", "wine"], ["knn", "hc"], per_split=per_split) for per_split in (False, True))
    assert nnlab.to_latex(summary) == nnlab.to_latex(splits)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rules": [NearestByHand]}, r"NearestByHand\(\)"),
        ({"rules": [StandardScaler()]}, "neither"),
        ({"rules": [LinearRegression()]}, "neither"),
        ({"rules": [KMeans()]}, "neither"),
        ({"X": ["a text"] * len(y), "rules": ["knn"]}, "vectorise"),
        ({"rules": {"mine": Broken()}}, "“mine” failed to predict: ZeroDivisionError"),
        ({"rules": [Inventive()]}, "'maybe', which is none"),
        ({"rules": [KNNClassifier(metric="precomputed")]}, "precomputed"),
        ({"rules": [KNNClassifier(nominal=[1])]}, "for the data"),
        ({"rules": [NearestByHand()], "scoring": "roc_auc"}, "to be scored by roc_auc"),
        ({"scoring": "beauty"}, "not a valid scoring"),
        ({"cv": "five"}, "cv"),
        ({"cv": [([0, 1], [999])]}, "row numbers"),
        ({"cv": KFold(4, shuffle=True, random_state=0), "groups": GROUPS}, "both training and test"),
        ({"groups": GROUPS[1:]}, "each row's group"),
        ({"groups": GROUPS % 3}, "fewer folds"),
        ({"X": sparse.csr_array(X), "rules": ["knn", "mapnn"]}, "averages rows"),
        ({"X": sparse.csr_array(X), "scale": "minmax"}, "sparse"),
        ({"X": ["iris", "nowhere.csv"], "y": None}, "nowhere.csv"),
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_bad_input(options, cause):
    with pytest.raises(InputError, match=cause):
        compare(**{"X": X, "y": y} | options)
