"""One entry for each metric. The rules, controls, command line options and tests all derive from here.

Nothing heavy is imported, so that ``nnlab --help`` can read it at once.
"""

from dataclasses import dataclass
from enum import Enum, auto

from nnlab import checks


class Family(Enum):
    """How a metric is measured. Each family has its own branch in ``FittedMetric``."""

    NORM = auto()  # The p-norm of the difference between two rows.
    WHITENED = auto()  # The Euclidean distance, once the training rows' covariance has been made the identity.
    ANGLE = auto()  # 1 − cos, which is half the squared chord between the unit vectors.
    MASS = auto()  # The power mean, over the features, of the share of training values between two rows.


@dataclass(frozen=True)
class MetricEntry:
    """A metric that the rules can take.

    Attributes
    ----------
    name : str
        The value of a rule's ``metric`` parameter.
    title : str
        The name in a sentence or on a control.
    family : Family
        How it is measured.
    fixed_p : float or None
        The power it always uses. None means that it takes the rule's ``p``, a finite number above 0.
    allows_zero_p : bool
        Whether the rule's ``p`` may also be 0.
    """

    name: str
    title: str
    family: Family
    fixed_p: float | None = None
    allows_zero_p: bool = False

    @property
    def takes_p(self) -> bool:
        """Whether the rule's ``p`` has any effect."""
        return self.fixed_p is None

    def norm_power(self, p: float | None) -> float | None:
        """The power of the norm that this metric is when a rule sets ``p``, or None if it is no norm."""
        if self.family is not Family.NORM:
            return None
        return p if self.takes_p else self.fixed_p


METRICS: dict[str, MetricEntry] = {
    entry.name: entry
    for entry in (
        MetricEntry("euclidean", "Euclidean", Family.NORM, fixed_p=2.0),
        MetricEntry("manhattan", "Manhattan", Family.NORM, fixed_p=1.0),
        MetricEntry("minkowski", "Minkowski", Family.NORM),
        MetricEntry("chebyshev", "Chebyshev", Family.NORM, fixed_p=float("inf")),
        MetricEntry("mahalanobis", "Mahalanobis", Family.WHITENED, fixed_p=2.0),
        MetricEntry("cosine", "Cosine", Family.ANGLE, fixed_p=2.0),
        MetricEntry("mass", "Mass", Family.MASS, allows_zero_p=True),
    )
}

METRICS_WITH_P = tuple(name for name, entry in METRICS.items() if entry.takes_p)

# The estimators' default, as in scikit-learn: p alone then takes effect.
DEFAULT_METRIC = "minkowski"
# The same distance at the default p. Controls and scenes start from this name, which needs no p beside it.
DEFAULT_SCENE_METRIC = "euclidean"

_ALIASES = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean"}  # scikit-learn's other names.


def metric_named(name: object) -> MetricEntry:
    if isinstance(name, str):
        name = _ALIASES.get(name, name)
    return METRICS[checks.one_of("metric", name, METRICS)]
