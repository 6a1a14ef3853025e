"""One entry for each rule and each parameter. Controls, command line options and links all derive from here.

Nothing heavy is imported, so that ``nnlab --help`` can read it at once.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from nnlab.errors import InputError
from nnlab.limits import MAX_NEIGHBORS

if TYPE_CHECKING:
    from nnlab.rules.base import Rule


@dataclass(frozen=True)
class Parameter:
    """An estimator's argument. The type of ``default`` is its type; a slider runs from ``low`` to ``live_high``."""

    name: str
    symbol: str
    help: str
    default: Any
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = 0
    step: float = 0
    live_high: float | None = None

    @property
    def stops(self) -> list[Any]:
        """The values of its slider; none if it has no slider."""
        if self.live_high is None:
            return []
        count = round((self.live_high - self.low) / self.step) + 1
        return [type(self.default)(round(self.low + stop * self.step, 6)) for stop in range(count)]


PARAMETERS = {
    parameter.name: parameter
    for parameter in (
        Parameter("n_neighbors", "k", "number of neighbours", 5, low=1, high=MAX_NEIGHBORS, step=1, live_high=20),
        Parameter(
            "lam", "λ", "0 is the adaptive rule, 1 the hypersphere classifier", 0.2, high=1, step=0.01, live_high=1
        ),
        Parameter("damping", "damping", "δ is √λ, λ, λ² or 0", "sqrt", ("sqrt", "linear", "square", "none")),
        Parameter("g", "g", "share of the radius taken off, in halves", 2.0, high=10, step=0.05, live_high=4),
        Parameter("log_distances", "log distances", "run on the logarithms of s and r", False),
        Parameter("test", "test", "the two-sample test", "ranksum", ("ranksum", "t", "ks", "precedence")),
        Parameter("neighbors", "samples", "which distances are tested", "direct", ("direct", "separate", "all")),
        Parameter(
            "metric",
            "metric",
            "the dissimilarity",
            "euclidean",
            ("euclidean", "manhattan", "minkowski", "cosine", "mass"),
        ),
        Parameter("p", "p", "power of the Minkowski and mass dissimilarities", 2.0, high=100, step=0.5),
    )
}

METRICS_WITH_P = ("minkowski", "mass")
TUNED = "tuned"  # In place of a value: chosen by validation inside each training split.

MAPNN_PAPER = "A multi-average based pseudo nearest neighbor classifier"
HYPERSPHERE_PAPER = (
    "Relation, Transition and Comparison Between the Adaptive Nearest Neighbor Rule and the Hypersphere "
    "Classifier, doi:10.1007/978-3-030-30642-7_13"
)
IBT_PAPER = "Instance-Based Classification through Hypothesis Testing, arXiv:1901.00560"
MASS_PAPER = (
    "Data-dependent dissimilarity measure: an effective alternative to geometric distance measures, "
    "doi:10.1007/s10115-017-1046-0"
)


@dataclass(frozen=True)
class RuleEntry:
    name: str
    short: str
    title: str
    estimator: str  # As module.Class, within nnlab.rules.
    parameters: tuple[str, ...]
    formula: str  # The score of class c, in LaTeX.
    idea: str
    source: str

    @cached_property
    def estimator_class(self) -> "type[Rule]":
        module, name = self.estimator.split(".")
        return getattr(import_module(f"nnlab.rules.{module}"), name)

    def build(self, **settings: Any) -> "Rule":
        return self.estimator_class(**settings)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {name: getattr(self.build(), name) for name in self.parameters}


_WITH_K = ("n_neighbors", "metric", "p")

RULES = {
    entry.name: entry
    for entry in (
        RuleEntry(
            "knn", "KNN", "k nearest neighbours", "votes.KNNClassifier", _WITH_K,
            r"-\,\#\{\,j \le k : x_j \in c\,\}",
            "The k nearest training points each cast one vote. A small k follows every point; a large k smooths.",
            MAPNN_PAPER,
        ),
        RuleEntry(
            "wknn", "WKNN", "distance-weighted votes", "votes.WKNNClassifier", _WITH_K,
            r"-\sum_{j \le k,\; x_j \in c} \frac{d_k - d_j}{d_k - d_1}",
            "Dudani's votes weigh 1 at the nearest neighbour and fall to 0 at the k-th. So a large k blurs less.",
            MAPNN_PAPER,
        ),
        RuleEntry(
            "lmknn", "LMKNN", "local means", "pseudo.LMKNNClassifier", _WITH_K,
            r"d\Big(q,\ \tfrac1k \sum_{j \le k} x_j\Big)",
            "Each class averages its own k nearest points, and the nearest mean wins. One stray point is diluted.",
            MAPNN_PAPER,
        ),
        RuleEntry(
            "pnn", "PNN", "pseudo nearest neighbour", "pseudo.PNNClassifier", _WITH_K,
            r"\sum_{j \le k} \frac{d(q, x_j)}{j}",
            "Each class adds up the distances to its own k nearest points. The j-th counts one j-th as much.",
            MAPNN_PAPER,
        ),
        RuleEntry(
            "lmpnn", "LMPNN", "running means", "pseudo.LMPNNClassifier", _WITH_K,
            r"\sum_{j \le k} \frac{d(q, z_j)}{j},\quad z_j = \tfrac1j \sum_{i \le j} x_i",
            "PNN's sum, taken to the running means of the neighbours. A class that surrounds the query draws its "
            "means close.",
            MAPNN_PAPER,
        ),
        RuleEntry(
            "mapnn", "MAPNN", "nearest midpoints", "pseudo.MAPNNClassifier", _WITH_K,
            r"\sum_{j \le k} \frac{d(q, z_j)}{j},\quad z_j \in \Big\{\frac{x_a + x_b}{2}\Big\}",
            "Each class joins all pairs of its k nearest points and keeps the k midpoints nearest the query. "
            "They fill the gaps in a small sample.",
            MAPNN_PAPER,
        ),
        RuleEntry(
            "hlm", "HLM", "harmonic local means", "pseudo.HarmonicLMClassifier", _WITH_K,
            r"k \Big/ \sum_{j \le k} \frac{1}{d(q, z_j)},\quad z_j = \tfrac1j \sum_{i \le j} x_i",
            "The distances to LMPNN's running means are averaged harmonically. "
            "So whichever mean comes closest counts most, wherever it is in the chain.",
            "Nearest Neighbor Lab's example of adding a rule; it is in none of the four papers",
        ),
        RuleEntry(
            "ann", "ANN", "adaptive nearest neighbour", "spheres.AdaptiveNNClassifier", ("metric", "p"),
            r"\min_{i \in c}\ \frac{s_i}{r_i}",
            "Each distance s is divided by the point's radius r, its distance to the nearest other class. "
            "Points deep inside their class reach far; strays hardly reach at all.",
            HYPERSPHERE_PAPER,
        ),
        RuleEntry(
            "hc", "HC", "hypersphere classifier", "spheres.HypersphereClassifier",
            ("g", "log_distances", "metric", "p"),
            r"\min_{i \in c}\ s_i - \frac{g\, r_i}{2}",
            "Distance is measured to the surface of each point's sphere, and is negative inside. "
            "Big spheres push the boundary away.",
            HYPERSPHERE_PAPER,
        ),
        RuleEntry(
            "blend", "Blend", "from ANN to HC", "spheres.BlendClassifier", ("lam", "damping", "metric", "p"),
            r"\min_{i \in c}\ \frac{(1-\lambda)\, s_i}{r_i + \delta} + \lambda\,(s_i - r_i)",
            "λ moves from dividing by the radius (ANN) to subtracting it (HC). "
            "The damping δ keeps tiny spheres from vanishing on the way.",
            HYPERSPHERE_PAPER,
        ),
        RuleEntry(
            "ibt", "IBT", "hypothesis test", "ibt.IBTClassifier", ("n_neighbors", "test", "neighbors", "metric", "p"),
            r"\log p\,(\,\text{class } c \text{ is no nearer}\,)",
            "The query's distances to a class are tested against its distances to all others. "
            "The smallest one-sided p-value wins.",
            IBT_PAPER,
        ),
        RuleEntry(
            "tbc", "TBC", "Hotelling's T²", "tbc_idc.TBCClassifier", (),
            r"T^2_{\,q \to \text{rest}} - T^2_{\,q \to c}",
            "The query joins the class, and then the rest. It belongs where it leaves the two further apart.",
            IBT_PAPER,
        ),
        RuleEntry(
            "idc", "IDC", "interpoint distances", "tbc_idc.IDCClassifier", ("metric", "p"),
            r"|\Delta \mathrm{BF}_{q \to c}| - |\Delta \mathrm{BF}_{q \to \text{rest}}|",
            "BF is twice the mean distance between two groups, less the mean within each. "
            "The query belongs where it changes BF least.",
            IBT_PAPER,
        ),
    )
}  # fmt: skip


SIX_RULES = ("knn", "wknn", "lmknn", "pnn", "lmpnn", "mapnn")  # Those that the MAPNN paper compares.


def _value(parameter: Parameter, text: str) -> Any:
    if text == TUNED and parameter.live_high:
        return text
    try:
        if parameter.default is False:
            return {"true": True, "false": False}[text.lower()]
        return type(parameter.default)(text)
    except (KeyError, ValueError):
        raise InputError(f"{text!r} is no value for {parameter.symbol}.") from None


def parse_rule(text: str) -> tuple[str, dict[str, Any]]:
    """A name and its settings from text such as ``mapnn``, ``knn:k=1`` or ``blend:lam=tuned:damping=none``."""
    name, *assignments = (part.strip() for part in text.split(":"))
    allowed, settings = RULES[name].parameters if name in RULES else (), {}
    for assignment in assignments:
        key, _, value = assignment.partition("=")
        key = "n_neighbors" if key == "k" else key
        if key not in allowed:
            raise InputError(f"{name} has no parameter {key!r}. It has: {', '.join(allowed) or 'none'}.")
        settings[key] = _value(PARAMETERS[key], value)
    return name, settings


def metric_for_p(given: Mapping[str, Any], metric: str) -> dict[str, Any]:
    """The settings given, with Minkowski named if they set a p that ``metric`` would ignore, and name no other."""
    if "p" in given and "metric" not in given and metric not in METRICS_WITH_P:
        return {**given, "metric": "minkowski"}
    return dict(given)


def parameters_in_effect(name: str, settings: dict[str, Any]) -> list[Parameter]:
    """The rule's parameters, less those that its other settings make idle."""
    idle = set() if settings.get("metric") in METRICS_WITH_P else {"p"}
    if "test" in RULES[name].parameters:
        if settings.get("test") == "precedence":
            idle.add("neighbors")
        elif settings.get("neighbors") == "all":
            idle.add("n_neighbors")
    return [PARAMETERS[key] for key in RULES[name].parameters if key not in idle]


def short_name(text: str) -> str:
    """``MAPNN`` for ``mapnn``. Any other text stays as it is."""
    return RULES[text].short if text in RULES else text


def describe(name: str, settings: dict[str, Any]) -> str:
    """Such as ``MAPNN, k = 7, cosine``."""
    if settings.get("metric") == "minkowski" and settings.get("p") == 2:
        settings = settings | {"metric": "euclidean"}
    words = [RULES[name].short]
    for parameter in parameters_in_effect(name, settings):
        value = settings.get(parameter.name)
        if value is True:
            words.append(parameter.symbol)
        elif isinstance(value, str):
            words += [] if value == "euclidean" else [f"{value} damping" if parameter.name == "damping" else value]
        elif value is not None and value is not False:
            words.append(f"{parameter.symbol} = {value:g}")
    return ", ".join(words)
