"""DataFrames with categories, and sparse rows, give what plain arrays give."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

import nnlab
from nnlab import InputError, KNNClassifier, Preparation
from tests.samples import build, every_rule, mixed_table, overlapping

FRAME, CODES, LABELS = mixed_table()
NORMS = [{"metric": "chebyshev"}, *({"p": p} for p in (0.5, 1, 1.5, 2, 3))]


@every_rule
def test_text_and_categorical_columns_are_nominal_with_no_option(name):
    expected = build(name, nominal=[1, 2]).fit(CODES, LABELS).class_scores(CODES)
    rule = build(name).fit(FRAME, LABELS)
    assert_allclose(rule.class_scores(FRAME), expected, atol=1e-9)
    assert rule.explain(FRAME.iloc[3]).winner == rule.predict(FRAME)[3]


@pytest.mark.parametrize("types", [{}, {"size": "Float64", "colour": "string", "ripe": "boolean"}, {"size": str}])
def test_nominal_takes_names(types):
    frame = FRAME.astype({"zone": int} | types)
    expected = nnlab.dissimilarity(CODES, CODES, nominal=[1, 2])
    assert_allclose(nnlab.dissimilarity(frame, frame, nominal=["zone"]), expected)
    rule = KNNClassifier().fit(frame, LABELS).set_params(nominal="zone")
    assert_allclose(rule.kneighbors(frame)[0], np.sort(expected)[:, :5])


@pytest.mark.parametrize("output", ["default", "pandas"])
def test_a_pipeline_fills_and_scales_a_frame_and_keeps_its_categories(output):
    frame, codes = FRAME.copy(), CODES.copy()
    frame.iloc[0, :3] = codes[0, :3] = np.nan
    frame.iloc[1, 1], codes[1, 1] = "never seen", 9
    by_codes = make_pipeline(Preparation(nominal=[1, 2]), KNNClassifier(nominal=[1, 2])).fit(codes[2:], LABELS[2:])
    pipeline = make_pipeline(Preparation(), KNNClassifier()).set_output(transform=output).fit(frame[2:], LABELS[2:])
    assert_allclose(pipeline.predict_proba(frame), by_codes.predict_proba(codes))
    prepared = pipeline[0].transform(frame)
    assert prepared.index.equals(frame.index)
    assert prepared.colour.iloc[:2].tolist() == [frame.colour[2:].mode()[0], "never seen"]


def test_set_output_names_the_columns_of_numbers():
    prepared = Preparation().set_output(transform="pandas").fit_transform(FRAME[["size", "ripe"]])
    assert prepared.max().to_dict() == {"size": 1, "ripe": 1}


def sparse_rows(seed, n_rows):
    """With an empty row, a copy, and a row that nearly is one."""
    random = np.random.RandomState(seed)
    rows = random.standard_normal((n_rows, 12)) * (random.random_sample((n_rows, 12)) < 0.5)
    rows[0], rows[1], rows[2] = 0, rows[3], rows[3] * (1 + 1e-9)
    return rows


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("metric", [*NORMS, {"metric": "cosine"}], ids=str)
def test_sparse_distances_follow_the_definition(metric, seed):
    rows = sparse_rows(seed, 40)
    queries = np.vstack([rows[:5], sparse_rows(seed + 9, 10)])
    if metric.get("metric") == "cosine":
        expected = np.nan_to_num(cdist(queries, rows, "cosine"), nan=1)
    else:
        expected = np.linalg.norm(queries[:, None] - rows, ord=metric.get("p", np.inf), axis=2)
    found = nnlab.dissimilarity(sparse.coo_array(queries), sparse.csc_matrix(rows), **metric)
    assert_allclose(found, expected, rtol=1e-12, atol=1e-15 if "p" not in metric else 0)


@every_rule
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_a_rule_takes_sparse_rows_or_says_why_not(name, metric):
    rows, queries = sparse_rows(0, 60)[3:], sparse_rows(1, 20)
    labels = np.arange(len(rows)) % 3
    settings = {} if name == "tbc" else {"metric": metric}
    dense = build(name, **settings).fit(rows, labels)
    assert_array_equal(dense.predict(sparse.csr_array(queries)), dense.predict(queries))
    if dense.averages:
        with pytest.raises(InputError, match="averages rows"):
            build(name, **settings).fit(sparse.csr_array(rows), labels)
        return
    rule = build(name, **settings).fit(sparse.csr_matrix(rows), labels)
    for given in (queries, sparse.csr_array(queries)):
        assert_allclose(rule.class_scores(given), dense.class_scores(queries), rtol=1e-9, atol=1e-12)
        assert_array_equal(rule.predict(given), dense.predict(queries))
        assert rule.explain(given[[5]]).reason == dense.explain(queries[5]).reason
    assert_array_equal(rule.kneighbors()[1], dense.kneighbors()[1])


def test_a_rule_on_sparse_rows_has_a_map():
    rows, labels, _ = overlapping()
    dense, of_sparse = (KNNClassifier().fit(given, labels) for given in (rows, sparse.csr_array(rows)))
    assert_array_equal(*(nnlab.decision_map(rule, (-2, 2), (-2, 2), (40, 40)).winner for rule in (dense, of_sparse)))


def test_texts_are_classified_by_their_words():
    texts = ["red ripe apple", "green apple tree", "fast red car", "car engine oil"]
    model = make_pipeline(TfidfVectorizer(), KNNClassifier(1, metric="cosine")).fit(texts, list("ffcc"))
    assert model.predict(["an apple", "engine", "nothing known"]).tolist() == ["f", "c", "f"]


@pytest.mark.parametrize("name", ["knn", "pnn", "hc"])
def test_memory_follows_the_values_that_are_not_zero(name):
    rows = sparse.random_array((4000, 1_000_000), density=2e-5, format="csr", random_state=np.random.default_rng(0))
    labels = np.arange(4000) % 40
    build(name, metric="cosine").fit(rows[:100], labels[:100]).predict(rows[:5])  # Compiles.
    tracemalloc.start()
    build(name, metric="cosine").fit(rows, labels).predict(rows)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6  # All distances would take 128 MB, and dense rows 32 GB.


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: KNNClassifier(nominal=["shape"]).fit(FRAME, LABELS), "does not have"),
        (lambda: KNNClassifier(nominal=["zone"]).fit(CODES, LABELS), "no column names"),
        (lambda: KNNClassifier().fit(FRAME.assign(day=pd.Timestamp(0)), LABELS), "'day' holds dates"),
        (lambda: KNNClassifier().fit(FRAME.convert_dtypes().shift(), LABELS), "missing"),
        (lambda: KNNClassifier().fit(FRAME, LABELS).predict(FRAME.assign(size="big")), "big"),
        (lambda: Preparation().fit(FRAME).transform(FRAME.iloc[:, ::-1]), "same order"),
        (lambda: Preparation().fit(sparse.csr_array(CODES)), "sparse"),
        (lambda: KNNClassifier(metric="mass").fit(sparse.csr_array(CODES), LABELS), "counts the zeros"),
        (lambda: KNNClassifier(nominal=[1]).fit(sparse.csr_array(CODES), LABELS), "nominal"),
        (lambda: KNNClassifier().fit(sparse.csr_array([[np.nan, np.nan]] + [[0, 1]] * 79), LABELS), "in 1 of its rows"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
