import pandas as pd
import pytest

from nnlab.experiments.findings import AGREES, DIFFERS, TOO_CLOSE
from nnlab.experiments.papers import hypersphere, hypersphere_claims
from nnlab.experiments.papers.verdicts import Lead, verdict_on_all, weakest


@pytest.mark.parametrize(
    ("gaps", "expected"),
    [
        ([1, 2, 3], AGREES),
        ([-1, -2, -3], DIFFERS),
        ([5, -4, 2], TOO_CLOSE),
        ([-5, 4, -2], TOO_CLOSE),
        ([0, 0, 0], TOO_CLOSE),
        ([0.1 + 0.2 - 0.3] * 3, TOO_CLOSE),  # A tie but for rounding.
        ([0.7, 0, 0, 0, 0, 0], TOO_CLOSE),  # The lead equals its standard error.
        ([9], TOO_CLOSE),  # There is no standard error.
    ],
)
def test_a_lead_must_exceed_its_standard_error(gaps, expected):
    assert Lead.of(gaps).verdict == expected


def test_a_claim_against_several_rivals_is_as_weak_as_its_weakest_lead():
    leads = {"clear": Lead(1, 0.1), "close": Lead(2, 3), "lost": Lead(-1, 0.1)}
    assert (verdict_on_all(leads.values()), weakest(leads)) == (DIFFERS, "lost")
    del leads["lost"]
    assert (verdict_on_all(leads.values()), weakest(leads)) == (TOO_CLOSE, "close")


def test_direction_and_size_are_two_claims():
    accuracy = pd.DataFrame({"1-NN": [80, 81, 82, 83], "ANN": [60, 62, 61, 63]})
    direction, size = hypersphere._spiral_claims("ANN", few=accuracy, many=accuracy)
    assert (direction.verdict, size.verdict) == (AGREES, DIFFERS)


def test_the_best_lambda_on_the_test_curves_earns_no_verdict():
    splits = pd.DataFrame(
        {"data": "iris", "split": [0, 1, 0, 1], "rule": ["1-NN"] * 2 + ["sqrt"] * 2, "accuracy": [0.9, 0.8, 0.85, 0.74]}
    )
    blends = pd.DataFrame({"data": ["iris"], "lam": [0.3], "accuracy": [0.99]})
    _, iris, _ = hypersphere_claims.on_single_sets(splits, blends)
    assert iris.verdict == DIFFERS
    assert "99.00" in iris.why


def test_values_of_lambda_that_tie_share_their_set():
    blends = pd.DataFrame([(name, step / 10, 0.9) for name in "abc" for step in range(11)])
    claim = hypersphere_claims._best_lambda(blends.set_axis(["data", "lam", "accuracy"], axis=1))
    assert (claim.ours, claim.verdict) == ("on 1 of 3 sets", DIFFERS)
