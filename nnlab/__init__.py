"""Nearest Neighbor Lab: nearest-neighbour rules that show why they decide.

Names are imported when first used, so that ``import nnlab`` costs nothing.
"""

from importlib import import_module
from typing import Any

from nnlab.rules.catalogue import RULES

_PATHS = (
    *(f"rules.{entry.estimator}" for entry in RULES.values()),
    "errors.InputError",
    "rules.maps.decision_map",
    "rules.fitted_metric.dissimilarity",
    "data.dataset.Dataset",
    "data.builtin.make_dataset",
    "data.fisher.fisher_scores",
    "data.preparation.Preparation",
    "data.tables.read_table",
    "experiments.measures.k_occurrences",
    "experiments.measures.nearest_others",
    "experiments.measures.precision_at",
    "experiments.measures.relative_contrast",
    "experiments.statistics.friedman",
    "experiments.statistics.pairwise_tests",
    "experiments.sweeps.compare",
    "experiments.sweeps.sweep_data",
    "experiments.sweeps.sweep_k",
    "experiments.sweeps.sweep_lambda",
    "experiments.sweeps.sweep_size",
    "figures.export.save_figure",
    "scene.model.Scene",
    "scene.storage.load_scene",
)
_HOMES = {name: module for module, _, name in (path.rpartition(".") for path in _PATHS)}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nnlab' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"nnlab.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
