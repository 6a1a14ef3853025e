"""The Experiments page's study: chosen rules on chosen data sets, compared or swept, as one finding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from nnlab.data.dataset import Dataset
from nnlab.experiments import sweeps
from nnlab.experiments.engine import Progress, part_of
from nnlab.experiments.findings import Curves, Dots, Finding, Ranks
from nnlab.experiments.statistics import friedman, in_words, pairwise_tests

SWEEPS = {
    "none": "Nothing: compare the rules",
    "k": "k",
    "lam": "λ of the four blends",
    "size": "Training size",
    "noise_features": "Noise features",
    "outliers": "Outliers",
    "label_noise": "Label noise",
}
_AMOUNTS: dict[str, list[float]] = {
    "noise_features": [0, 1, 2, 4, 8, 16],
    "outliers": [0, 0.05, 0.1, 0.2, 0.3],
    "label_noise": [0, 0.1, 0.2, 0.3],
}


def _sweep(data: Dataset, rules: Sequence[str], over: str, options: dict[str, Any]) -> pd.DataFrame:
    options = options | {"scale": options.get("scale") or data.scale, "nominal": data.nominal}
    splits = sweeps.design_for(rules, dict(options))[0].splits
    n_train = len(splits.split(data.coded_labels[0], 0)[0])
    if over == "k":
        return sweeps.sweep_k(data.X, data.y, rules, range(1, min(20, n_train) + 1), **options)
    if over == "lam":
        return sweeps.sweep_lambda(data.X, data.y, **options)
    if over == "size":
        sizes = np.unique(np.linspace(min(max(n_train // 8, 30), n_train), n_train, 8).astype(int))
        return sweeps.sweep_size(data.X, data.y, rules, sizes=sizes.tolist(), **options)
    return sweeps.sweep_data(data.X, data.y, rules, over=over, values=_AMOUNTS[over], **options)


def study(
    sets: Sequence[Dataset],
    rules: Sequence[str],
    over: str = "none",
    test: str = "corrected",
    progress: Progress | None = None,
    **options: Any,
) -> Finding:
    n_parts = 1 if over == "none" else 1 + len(sets)
    summary, splits = sweeps.compare_sets(sets, rules, progress=part_of(progress, 0, n_parts), **options)
    summary.insert(2, "rank", summary.groupby("data").error.rank(method="min").astype(int))
    summary = summary.sort_values("rank", kind="stable").set_index("data").loc[summary.data.unique()].reset_index()
    method = f"All rules see the same splits. Pairs are compared by the {test} paired t-test at 5%."
    method += " The ranking and the tests use each rule's own settings (k = 5 unless named), not the sweep's best." * (
        over != "none"
    )
    finding, tests = Finding("Results", method, tables={"errors": summary}), []
    for name, own in summary.groupby("data", sort=False):
        if over == "none":
            finding.charts.append(Dots(str(name), own))
        if len(own) > 1 and splits.split.max() > 0:
            tests.append(pairwise_tests(splits[splits.data == name], test).assign(data=name))
            finding.remarks.append(f"{name}: {in_words(own, tests[-1])}")
    if tests:
        finding.tables["pairwise tests"] = pd.concat(tests, ignore_index=True)
    if len(sets) > 1 and len(rules) > 2:
        ranks = friedman(summary)
        finding.charts.append(Ranks("Mean rank across the data sets", ranks))
        outcome = "the rules differ" if ranks.p < 0.05 else "no difference is established"
        finding.remarks.append(
            f"Across the data sets {outcome} (Friedman χ² = {ranks.chi_squared:.2f}, p = {ranks.p:.2g})."
        )
    if over != "none":
        curves = []
        for number, (data, name) in enumerate(zip(sets, summary.data.unique(), strict=True)):
            curves.append(
                _sweep(data, rules, over, options | {"progress": part_of(progress, number + 1, n_parts)}).assign(
                    data=name
                )
            )
            finding.charts.insert(number, Curves(name, curves[-1], over, by="damping" if over == "lam" else "rule"))
        finding.tables["sweep"] = pd.concat(curves, ignore_index=True)
    return finding
