"""The four papers' experiments. Each computes its own figures and sets them beside the printed ones."""

from collections.abc import Callable
from typing import NamedTuple

from nnlab.experiments.engine import Progress
from nnlab.experiments.findings import Finding
from nnlab.experiments.papers import hypersphere, ibt, mapnn, mapnn_gaussians, mass, mass_hubness
from nnlab.experiments.papers.paper_datasets import PaperDatasets
from nnlab.rules.catalogue import HYPERSPHERE_PAPER, IBT_PAPER, MAPNN_PAPER, MASS_PAPER

Experiment = Callable[[PaperDatasets, Progress | None], Finding]


class Paper(NamedTuple):
    short: str
    citation: str
    experiments: dict[str, Experiment]


PAPERS = {
    "mapnn": Paper(
        "MAPNN",
        MAPNN_PAPER,
        {
            "Real data": mapnn.real_data,
            "One query": mapnn.one_query,
            "Gaussians": mapnn_gaussians.gaussian_sets,
            "Learning curves": mapnn_gaussians.learning_curves,
        },
    ),
    "hypersphere": Paper(
        "Hypersphere",
        HYPERSPHERE_PAPER,
        {"Spirals": hypersphere.spirals, "Real data and blends": hypersphere.real_data},
    ),
    "ibt": Paper("IBT", IBT_PAPER, {"Accuracy": ibt.accuracy, "Outliers in Balance": ibt.balance_outliers}),
    "mass": Paper(
        "Mass",
        MASS_PAPER,
        {
            "Classification": mass.classification,
            "Retrieval": mass.retrieval,
            "Concentration and hubness": mass_hubness.concentration,
        },
    ),
}
