"""What a map or chart is painted with. Places are in the units of its axes, and sizes in pixels.

A colour is a class's number or a name from ``theme``, so that one layer serves light and dark.
In three dimensions, the ``xy`` of markers and lines has a third column.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from nnlab.arrays import Codes, Floats, Ints
from nnlab.scene.projection import Window

Color = int | str


@dataclass(frozen=True)
class Regions:
    """The class of each pixel, bottom row first, plus ``TIED`` where a tie was broken.

    ``veil`` fades the colours. Where ``band`` is n and not 0, a pixel has the n-th colour of ``theme.BAND_COLORS``.
    """

    codes: Codes
    window: Window
    veil: Codes | None = None
    band: Codes | None = None


@dataclass(frozen=True)
class Shades:
    """At each pixel, bottom row first, the paper with ``strength`` / 255 of a colour: one for all, or its class's."""

    strength: Codes
    window: Window
    color: str | Codes


@dataclass(frozen=True)
class Borders:
    """Lines between the pixels whose codes differ, bottom row first."""

    codes: Codes
    window: Window
    _: KW_ONLY
    width: float = 1.3
    opacity: float = 0.85


@dataclass(frozen=True)
class Hatching:
    """Stripes over the pixels that are not 0, bottom row first."""

    marked: Codes
    window: Window


@dataclass(frozen=True)
class Markers:
    """Each has its class's shape and colour, unless one is given. With ``rows`` they can be picked up."""

    xy: Floats
    classes: Ints
    _: KW_ONLY
    size: float = 4
    hollow: bool = False
    color: Color | None = None
    shape: str | None = None
    opacity: Floats | None = None
    rows: Ints | None = None
    role: Literal["", "train", "test", "query", "ring", "handle"] = ""  # A ring is drawn around another marker.
    predicted: Ints | None = None
    tips: Sequence[str] | None = None


@dataclass(frozen=True)
class Lines:
    """Paths, parted by rows of NaN. ``fill`` is the opacity of their inside."""

    xy: Floats
    color: Color
    _: KW_ONLY
    width: float = 1.5
    dash: str = "solid"
    opacity: float = 1
    fill: float = 0
    name: str = ""  # Where hovering reads values off a line, it names the line too.


@dataclass(frozen=True, kw_only=True)
class Spheres:
    """Sphere i is centres[i] + radii[i] · outline, for the i-th outline or the only one.

    ``places`` are the points that own the spheres, and ``rivals`` the points that set their radii.
    """

    outlines: Sequence[Floats]
    centres: Floats
    radii: Floats
    classes: Ints
    rows: Ints
    places: Floats
    rivals: Floats
    opacity: float  # At 0, a sphere shows only under the pointer.
    fill: float  # The opacity of their inside. Filled spheres are drawn bolder.


@dataclass(frozen=True)
class Bars:
    """Rows of left, right, bottom, top. Hovering over one shows its tip and lights up its spot on the map."""

    boxes: Floats
    colors: Sequence[Color]
    _: KW_ONLY
    opacity: Floats | float = 1
    tips: Sequence[str] | None = None
    spots: Floats | None = None


@dataclass(frozen=True)
class Labels:
    xy: Floats
    texts: Sequence[str]
    _: KW_ONLY
    align: Literal["left", "center"] = "center"
    offset: tuple[float, float] = (0, 0)  # To the right and down.
    size: float = 13
    bold: bool = False


@dataclass(frozen=True)
class Mesh:
    """A surface in three dimensions. Each triangle is three rows of ``vertices``."""

    vertices: Floats
    triangles: Ints
    color: Color
    opacity: float = 1
    tint: float = 1  # How much of the colour is mixed into the paper's.


Layer = Mesh | Regions | Shades | Borders | Hatching | Markers | Lines | Spheres | Bars | Labels


def joined(paths: Sequence[Floats]) -> Floats:
    """The paths in one array, for ``Lines``."""
    gap = np.full((1, 2), np.nan)
    pieces = [piece for path in paths for piece in (path, gap)]
    return np.concatenate(pieces or [gap])


def segments(starts: Floats, ends: Floats) -> Floats:
    """A straight line to each end, from its own start or from the only one."""
    paths = np.full((len(ends), 3, 2), np.nan)
    paths[:, 0] = starts
    paths[:, 1] = ends
    return paths.reshape(-1, 2)
