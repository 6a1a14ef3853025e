"""One entry for each rule and each parameter. Controls, command line options and links all derive from here.

Nothing heavy is imported, so that ``nnlab --help`` can read it at once.
"""

from __future__ import annotations  # Or reading a signature would fail on the names that are not imported.

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from nnlab.errors import InputError
from nnlab.lazy import lazy_property
from nnlab.limits import MAX_NEIGHBORS, MAX_VOTERS
from nnlab.rules.metrics import DEFAULT_METRIC, DEFAULT_SCENE_METRIC, METRICS, METRICS_WITH_P

if TYPE_CHECKING:
    from nnlab.columns import Layout
    from nnlab.rules.base import Rule


@dataclass(frozen=True)
class Parameter:
    """An argument of the estimators, as controls and the command line offer it.

    Attributes
    ----------
    name : str
        The argument's name.
    symbol : str
        Its name on screen.
    help : str
        What it does, in a few words.
    default : int, float, bool or str
        The value that a control starts from. Its type is the parameter's type.
    choices : tuple of str
        The values allowed, if it is text.
    low, high, step : float
        The range and the step, if it is a number.
    live_high : float or None
        Where its slider ends. None means that it has no slider.
    """

    name: str
    symbol: str
    help: str
    default: Any
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = 0
    step: float = 0
    live_high: float | None = None

    @lazy_property
    def stops(self) -> list[Any]:
        """The values of its slider; none if it has no slider."""
        if self.live_high is None:
            return []
        n_stops = round((self.live_high - self.low) / self.step) + 1
        number_type = type(self.default)
        # Rounding turns 0.35000000000000003 into the 0.35 that a user would type.
        return [number_type(round(self.low + stop * self.step, 6)) for stop in range(n_stops)]


PARAMETERS = {
    parameter.name: parameter
    for parameter in (
        Parameter(
            name="n_neighbors",
            symbol="k",
            help="number of neighbours",
            default=5,
            low=1,
            high=MAX_VOTERS,
            step=1,
            live_high=20,
        ),
        Parameter(
            name="lam",
            symbol="λ",
            help="0 is the adaptive rule, 1 the hypersphere classifier",
            default=0.2,
            high=1,
            step=0.01,
            live_high=1,
        ),
        Parameter(
            name="damping",
            symbol="damping",
            help="δ is √λ, λ, λ² or 0",
            default="sqrt",
            choices=("sqrt", "linear", "square", "none"),
        ),
        Parameter(
            name="g",
            symbol="g",
            help="share of the radius taken off, in halves",
            default=2.0,
            high=10,
            step=0.05,
            live_high=4,
        ),
        Parameter(
            name="log_distances",
            symbol="log distances",
            help="run on the logarithms of s and r",
            default=False,
        ),
        Parameter(
            name="test",
            symbol="test",
            help="the two-sample test",
            default="ranksum",
            choices=("ranksum", "t", "ks", "precedence"),
        ),
        Parameter(
            name="neighbors",
            symbol="samples",
            help="which distances are tested",
            default="direct",
            choices=("direct", "separate", "all"),
        ),
        Parameter(
            name="metric",
            symbol="metric",
            help="the dissimilarity",
            default=DEFAULT_SCENE_METRIC,
            choices=tuple(METRICS),
        ),
        Parameter(
            name="p",
            symbol="p",
            help=f"power of the dissimilarity, for {' and '.join(METRICS_WITH_P)}",
            default=2.0,
            high=100,
            step=0.5,
        ),
    )
}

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


@dataclass(frozen=True, eq=False)
class RuleEntry:
    """A rule, as the app, the command line and the experiments know it.

    Attributes
    ----------
    name : str
        Its name in links, scenes and commands.
    short : str
        Its abbreviation.
    title : str
        What the abbreviation stands for.
    estimator : str
        Its class, as ``module.Class`` within ``nnlab.rules``.
    parameters : tuple of str
        The names in ``PARAMETERS`` that it takes.
    formula : str
        The score of class c as a reader sees it, in LaTeX.
    idea : str
        How it decides, in a sentence or two.
    source : str
        The paper that defines or compares it.
    votes : bool
        Whether the k nearest points vote. The largest value of ``formula`` then wins, and not the smallest.
    max_rows : int or None
        The most training rows that a picture fits it on, if it would be too slow on the app's largest tables.
    """

    name: str
    short: str
    title: str
    estimator: str
    parameters: tuple[str, ...]
    formula: str
    idea: str
    source: str
    votes: bool = False
    max_rows: int | None = None

    @property
    def max_neighbors(self) -> int:
        """The largest k that the app takes."""
        return MAX_VOTERS if self.votes else MAX_NEIGHBORS

    @lazy_property
    def estimator_class(self) -> type[Rule]:
        """The class, which is imported on first use."""
        module, class_name = self.estimator.split(".")
        return getattr(import_module(f"nnlab.rules.{module}"), class_name)

    @property
    def explains(self) -> bool:
        """Whether it has scores and explanations. Somebody's own classifier may have only predictions."""
        return True

    def build(self, **settings: Any) -> Rule:
        """A new estimator with these parameters, not yet fitted."""
        return self.estimator_class(**settings)

    def build_for(self, layout: Layout, seed: int, **settings: Any) -> Any:
        """The same for rows with these columns. The seed is for a classifier that draws at random."""
        return self.build(nominal=layout.nominal, **settings)

    @lazy_property
    def defaults(self) -> dict[str, Any]:
        """The estimator's own default for each of its parameters."""
        estimator = self.build()
        return {name: getattr(estimator, name) for name in self.parameters}


_K_AND_METRIC = ("n_neighbors", "metric", "p")

RULES = {
    entry.name: entry
    for entry in (
        RuleEntry(
            name="knn",
            short="KNN",
            title="k nearest neighbours",
            estimator="knn.KNNClassifier",
            parameters=_K_AND_METRIC,
            formula=r"\#\{\,j \le k : x_j \in c\,\}",
            idea="The k nearest training points each cast one vote. A small k follows every point; a large k smooths.",
            source="Fix and Hodges (1951); Cover and Hart (1967)",
            votes=True,
        ),
        RuleEntry(
            name="wknn",
            short="WKNN",
            title="distance-weighted votes",
            estimator="votes.WKNNClassifier",
            parameters=_K_AND_METRIC,
            formula=r"\sum_{j \le k,\; x_j \in c} \frac{d_k - d_j}{d_k - d_1}",
            idea="Dudani's votes weigh 1 at the nearest neighbour and fall to 0 at the k-th. So a large k blurs less.",
            source="Dudani (1976)",
            votes=True,
        ),
        RuleEntry(
            name="lmknn",
            short="LMKNN",
            title="local means",
            estimator="pseudo.LMKNNClassifier",
            parameters=_K_AND_METRIC,
            formula=r"d\Big(q,\ \tfrac1k \sum_{j \le k} x_j\Big)",
            idea="Each class averages its own k nearest points, and the nearest mean wins. One stray point is diluted.",
            source=MAPNN_PAPER,
        ),
        RuleEntry(
            name="pnn",
            short="PNN",
            title="pseudo nearest neighbour",
            estimator="pseudo.PNNClassifier",
            parameters=_K_AND_METRIC,
            formula=r"\sum_{j \le k} \frac{d(q, x_j)}{j}",
            idea="Each class adds up the distances to its own k nearest points. The j-th counts one j-th as much.",
            source=MAPNN_PAPER,
        ),
        RuleEntry(
            name="lmpnn",
            short="LMPNN",
            title="running means",
            estimator="pseudo.LMPNNClassifier",
            parameters=_K_AND_METRIC,
            formula=r"\sum_{j \le k} \frac{d(q, z_j)}{j},\quad z_j = \tfrac1j \sum_{i \le j} x_i",
            idea=(
                "PNN's sum, taken to the running means of the neighbours. A class that surrounds the query draws its "
                "means close."
            ),
            source=MAPNN_PAPER,
        ),
        RuleEntry(
            name="mapnn",
            short="MAPNN",
            title="nearest midpoints",
            estimator="pseudo.MAPNNClassifier",
            parameters=_K_AND_METRIC,
            formula=r"\sum_{j \le k} \frac{d(q, z_j)}{j},\quad z_j \in \Big\{\frac{x_a + x_b}{2}\Big\}",
            idea=(
                "Each class joins all pairs of its k nearest points and keeps the k midpoints nearest the query. "
                "They fill the gaps in a small sample."
            ),
            source=MAPNN_PAPER,
        ),
        RuleEntry(
            name="hlm",
            short="HLM",
            title="harmonic local means",
            estimator="pseudo.HarmonicLMClassifier",
            parameters=_K_AND_METRIC,
            formula=r"k \Big/ \sum_{j \le k} \frac{1}{d(q, z_j)},\quad z_j = \tfrac1j \sum_{i \le j} x_i",
            idea=(
                "The distances to LMPNN's running means are averaged harmonically. "
                "So whichever mean comes closest counts most, wherever it is in the chain."
            ),
            source="Nearest Neighbor Lab's example of adding a rule; it is in none of the four papers",
        ),
        RuleEntry(
            name="ann",
            short="Adaptive NN",
            title="distance over radius",
            estimator="spheres.AdaptiveNNClassifier",
            parameters=("metric", "p"),
            formula=r"\min_{i \in c}\ \frac{s_i}{r_i}",
            idea=(
                "Each distance s is divided by the point's radius r, its distance to the nearest other class. "
                "Points deep inside their class reach far; strays hardly reach at all."
            ),
            source=HYPERSPHERE_PAPER,
        ),
        RuleEntry(
            name="hc",
            short="HC",
            title="hypersphere classifier",
            estimator="spheres.HypersphereClassifier",
            parameters=("g", "log_distances", "metric", "p"),
            formula=r"\min_{i \in c}\ s_i - \frac{g\, r_i}{2}",
            idea=(
                "Distance is measured to the surface of each point's sphere, and is negative inside. "
                "Big spheres push the boundary away."
            ),
            source=HYPERSPHERE_PAPER,
        ),
        RuleEntry(
            name="blend",
            short="Blend",
            title="from Adaptive NN to HC",
            estimator="spheres.BlendClassifier",
            parameters=("lam", "damping", "metric", "p"),
            formula=r"\min_{i \in c}\ \frac{(1-\lambda)\, s_i}{r_i + \delta} + \lambda\,(s_i - r_i)",
            idea=(
                "λ moves from dividing by the radius (Adaptive NN) to subtracting it (HC). "
                "The damping δ keeps tiny spheres from vanishing on the way."
            ),
            source=HYPERSPHERE_PAPER,
        ),
        RuleEntry(
            name="ibt",
            short="IBT",
            title="hypothesis test",
            estimator="ibt.IBTClassifier",
            parameters=("n_neighbors", "test", "neighbors", "metric", "p"),
            formula=r"p\,(\,\text{class } c \text{ is no nearer}\,)",
            idea=(
                "The query's distances to a class are tested against its distances to all others. "
                "The smallest one-sided p-value wins."
            ),
            source=IBT_PAPER,
        ),
        RuleEntry(
            name="tbc",
            short="TBC",
            title="Hotelling's T²",
            estimator="tbc.TBCClassifier",
            parameters=(),
            formula=r"T^2_{\,q \to \text{rest}} - T^2_{\,q \to c}",
            idea="The query joins the class, and then the rest. It belongs where it leaves the two further apart.",
            source=IBT_PAPER,
        ),
        RuleEntry(
            name="idc",
            short="IDC",
            title="interpoint distances",
            estimator="idc.IDCClassifier",
            parameters=("metric", "p"),
            formula=r"|\Delta \mathrm{BF}_{q \to c}| - |\Delta \mathrm{BF}_{q \to \text{rest}}|",
            idea=(
                "BF is twice the mean distance between two groups, less the mean within each. "
                "The query belongs where it changes BF least."
            ),
            source=IBT_PAPER,
        ),
    )
}

# Of other families. ``baselines.py`` takes them from scikit-learn.
BASELINES = {"centroid": "Nearest centroid", "logistic": "Logistic regression", "svm": "SVM", "tree": "Decision tree"}
OFFERED: dict[str, RuleEntry] = {}  # Those of ``--rules``. Only whoever starts the program can add to them.
SIX_RULES = ("knn", "wknn", "lmknn", "pnn", "lmpnn", "mapnn")  # Those that the MAPNN paper compares.


def known_rules() -> dict[str, RuleEntry]:
    """All that a name can stand for in a scene."""
    return RULES | OFFERED


def rule_named(name: str) -> RuleEntry:
    entry = RULES.get(name) or OFFERED.get(name)
    if entry is None:
        raise InputError(
            f"There is no rule called {name!r} here. If it is somebody's own, nnlab needs their file, with --rules."
        )
    return entry


def _parse_value(parameter: Parameter, text: str) -> Any:
    if text == TUNED and parameter.live_high:
        return text
    value_type = type(parameter.default)
    try:
        if value_type is bool:
            return {"true": True, "false": False}[text]
        return value_type(text)
    except KeyError, ValueError:
        raise InputError(f"{text!r} is no value for {parameter.symbol}.") from None


def parse_rule(text: str) -> tuple[str, dict[str, Any]]:
    """Read a rule's name and the settings that follow it after colons.

    Parameters
    ----------
    text : str
        Such as ``mapnn``, ``knn:k=1`` or ``blend:lam=tuned:damping=none``. Case does not matter, and a name may be
        written as the app shows it.

    Returns
    -------
    name : str
        The name, which need not be in ``RULES``: experiments know other classifiers too.
    settings : dict
        The values by parameter name.

    Examples
    --------
    >>> parse_rule("knn:k=1")
    ('knn', {'n_neighbors': 1})
    """
    name, *assignments = (part.strip() for part in text.lower().split(":"))
    if name == "1-nn":
        name = "knn"
        assignments.append("k=1")
    known = known_rules()
    name = next((entry.name for entry in known.values() if name in (entry.name.lower(), entry.short.lower())), name)
    if assignments and name not in known:
        raise InputError(f"There is no rule called {name!r} that takes parameters. Those that do: {', '.join(known)}.")
    allowed = known[name].parameters if name in known else ()
    settings = {}
    for assignment in assignments:
        key, _, value = (part.strip() for part in assignment.partition("="))
        key = {"k": "n_neighbors", "λ": "lam"}.get(key, key)
        if key not in allowed:
            raise InputError(f"{name} has no parameter {key!r}. It has: {', '.join(allowed) or 'none'}.")
        settings[key] = _parse_value(PARAMETERS[key], value)
    return name, settings


def metric_for_p(given: Mapping[str, Any], metric: str) -> dict[str, Any]:
    """The settings given, with Minkowski named if they set a p that ``metric`` would ignore, and name no other."""
    if "p" in given and "metric" not in given and metric not in METRICS_WITH_P:
        return {**given, "metric": DEFAULT_METRIC}
    return dict(given)


def parameters_in_effect(entry: RuleEntry, settings: dict[str, Any]) -> list[Parameter]:
    """The rule's parameters, less those that its other settings make it ignore."""
    ignored = set()
    if settings.get("metric") not in METRICS_WITH_P:
        ignored.add("p")
    if "test" in entry.parameters:
        if settings.get("test") == "precedence":
            ignored.add("neighbors")
        elif settings.get("neighbors") == "all":
            ignored.add("n_neighbors")
    return [PARAMETERS[key] for key in entry.parameters if key not in ignored]


def short_name(text: str) -> str:
    """The name on screen of what ``parse_rule`` reads. Any other text stays as it is.

    >>> [short_name(text) for text in ("mapnn", "knn:k=1", "blend:lam=tuned", "svm", "Printed")]
    ['MAPNN', '1-NN', 'Blend, λ tuned', 'SVM', 'Printed']
    """
    try:
        name, settings = parse_rule(text)
    except InputError:
        return text
    if name not in known_rules():
        return BASELINES.get(name, text)
    if (name, settings) == ("knn", {"n_neighbors": 1}):
        return "1-NN"
    words = [_describe_value(PARAMETERS[key], value) for key, value in settings.items() if value is not False]
    return ", ".join([rule_named(name).short, *words])


def describe(entry: RuleEntry, settings: dict[str, Any]) -> str:
    """Write a rule and its settings as a caption.

    Parameters
    ----------
    entry : RuleEntry
        The rule.
    settings : dict
        Values by parameter name. Those that the rule lacks or ignores are left out, as is the Euclidean distance.

    Returns
    -------
    caption : str
        The abbreviation and the settings, with commas between.

    Examples
    --------
    >>> describe(RULES["mapnn"], {"n_neighbors": 7, "metric": "cosine", "p": 3})
    'MAPNN, k = 7, cosine'
    """
    metric = METRICS.get(settings.get("metric", ""))
    is_euclidean = metric is not None and metric.norm_power(settings.get("p")) == 2
    words = [entry.short]
    for parameter in parameters_in_effect(entry, settings):
        value = settings.get(parameter.name)
        if value is None or value is False:
            continue
        if is_euclidean and parameter.name in ("metric", "p"):
            continue
        words.append(_describe_value(parameter, value))
    return ", ".join(words)


def _describe_value(parameter: Parameter, value: Any) -> str:
    if value is True:
        return parameter.symbol
    if value == TUNED:
        return f"{parameter.symbol} {TUNED}"
    if not isinstance(value, str):
        return f"{parameter.symbol} = {value:g}"
    if parameter.name == "damping":
        return f"{value} damping"
    return value
