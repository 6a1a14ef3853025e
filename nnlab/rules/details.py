"""What each family of rules adds to a class's explanation. The type says which picture goes with it."""

from dataclasses import dataclass
from typing import Literal

from nnlab.arrays import Floats, Ints


@dataclass(frozen=True)
class Details:
    """For a rule whose neighbours and terms say it all."""


@dataclass(frozen=True)
class VoteDetails(Details):
    """The terms are votes.

    Attributes
    ----------
    reach : float
        The distance from the query to the k-th neighbour, of whichever class.
    """

    reach: float


@dataclass(frozen=True)
class AverageDetails(Details):
    """The terms are distances to averages of the class's neighbours.

    Attributes
    ----------
    kind : {"mean", "running means", "midpoints"}
        Which averages: of all the neighbours, of the first 1, 2, … k, or of pairs.
    """

    kind: Literal["mean", "running means", "midpoints"]


@dataclass(frozen=True)
class SphereDetails(Details):
    """The sphere of the class's best point.

    Attributes
    ----------
    radius : float
        The distance from that point to its nearest point of another class.
    rival : int
        The training row of that other point.
    """

    radius: float
    rival: int


@dataclass(frozen=True)
class TwoSampleDetails(Details):
    """The test of the query's distances to the class against its distances to the rest.

    Attributes
    ----------
    statistic : float
        z, t, D or the class's count, as the test has it. NaN if it is undefined.
    p : float
        The one-sided p-value.
    rest : ndarray of int
        The training rows of other classes that were tested, nearest first.
    rest_distances : ndarray of float
        Their distances from the query.
    """

    statistic: float
    p: float
    rest: Ints
    rest_distances: Floats


@dataclass(frozen=True)
class PlacementDetails(Details):
    """The query is placed in the whole class.

    Attributes
    ----------
    members : ndarray of int
        The class's training rows.
    mean : ndarray of shape (n_features,)
        Their mean, in the columns of X, with NaN in the nominal ones.
    """

    members: Ints
    mean: Floats
