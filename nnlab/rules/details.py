"""What each family of rules adds to a class's explanation. The type says which picture goes with it."""

from dataclasses import dataclass
from typing import Literal

from nnlab.arrays import Floats, Ints


@dataclass(frozen=True)
class Details:
    """For a rule whose neighbours and terms say it all, as votes do."""


@dataclass(frozen=True)
class AverageDetails(Details):
    """The terms are distances to averages of the class's neighbours."""

    kind: Literal["mean", "running means", "midpoints"]


@dataclass(frozen=True)
class SphereDetails(Details):
    """The sphere of the class's best point, and the training row that sets its radius."""

    radius: float
    rival: int


@dataclass(frozen=True)
class TwoSampleDetails(Details):
    """The test of the class's distances against those to the training rows in ``rest``."""

    statistic: float
    p: float
    rest: Ints
    rest_distances: Floats


@dataclass(frozen=True)
class PlacementDetails(Details):
    """The query is placed in the whole class, whose training rows are ``members``."""

    members: Ints
    mean: Floats
