"""A figure as data. Boxes and sizes are in pixels from the top left; layers are in their panel's units.

A colour is a class's number or a name from ``theme``, so that one figure serves light and dark.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from nnlab.arrays import Codes, Floats, Ints
from nnlab.scene.model import Scene
from nnlab.scene.projection import Window

Color = int | str


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(
            round(self.x + left),
            round(self.y + top),
            max(round(self.width - left - right), 10),
            max(round(self.height - top - bottom), 10),
        )

    def cut_top(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self._replace(height=height), self.inset(top=height + gap)

    def cut_left(self, width: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self._replace(width=width), self.inset(left=width + gap)

    def grid(self, count: int, columns: int, gap: float = 10) -> list["Box"]:
        width, height = (self.width + gap) / columns, (self.height + gap) / math.ceil(count / columns)
        return [
            Box(self.x + n % columns * width, self.y + n // columns * height, width - gap, height - gap)
            for n in range(count)
        ]


@dataclass(frozen=True)
class Look:
    """The room and the time that a figure has.

    ``settled`` is the scene before the gesture under way, if there is one. ``tool`` is the one chosen on the stage.
    A figure without one leaves the app: it invites no click, and what cannot be drawn is an error and not a hint.
    """

    width: int = 1000
    height: int = 520
    density: float = 1  # Map pixels for each pixel of the figure.
    seconds: float = math.inf
    settled: Scene | None = None
    compact: bool = False  # The main picture alone, as for a paper's column.
    tool: str | None = None


@dataclass(frozen=True)
class Regions:
    """The class of each pixel, bottom row first, plus ``TIED`` where a tie was broken. ``veil`` fades the colours."""

    codes: Codes
    window: Window
    veil: Codes | None = None


@dataclass(frozen=True)
class Shade:
    """One colour, with an opacity of 0 … 255 for each pixel. ``hatched`` stripes the opaque pixels instead."""

    opacity: Codes
    window: Window
    color: Color
    hatched: bool = False


@dataclass(frozen=True)
class Markers:
    """Each has its class's shape, and colour unless one is given. With ``rows`` they can be picked up."""

    xy: Floats
    classes: Ints
    size: float = 4
    hollow: bool = False
    color: Color | None = None
    shape: str | None = None
    opacity: Floats | None = None
    rows: Ints | None = None
    role: str = ""  # ``train``, ``test``, ``query``, or ``ring`` for one drawn around another
    predicted: Ints | None = None
    tips: Sequence[str] | None = None


@dataclass(frozen=True)
class Lines:
    """Paths, parted by rows of NaN. ``fill`` is the opacity of their inside."""

    xy: Floats
    color: Color
    width: float = 1.5
    dash: str = "solid"
    opacity: float = 1
    fill: float = 0


@dataclass(frozen=True)
class Spheres:
    """Sphere i is centres[i] + radii[i] · outline, for the i-th outline or the only one. Its rival sets its radius."""

    outlines: Sequence[Floats]
    centres: Floats
    radii: Floats
    classes: Ints
    rows: Ints
    places: Floats
    rivals: Floats
    opacity: float


@dataclass(frozen=True)
class Bars:
    """Rows of left, right, bottom, top. Hovering one shows its tip and lights up its ``spots`` on the map."""

    boxes: Floats
    colors: Sequence[Color]
    opacity: Floats | float = 1
    tips: Sequence[str] | None = None
    spots: Floats | None = None


@dataclass(frozen=True)
class Labels:
    xy: Floats
    texts: Sequence[str]
    color: Color = "ink"
    align: str = "center"
    offset: tuple[float, float] = (0, 0)
    size: float = 13
    bold: bool = False


Layer = Regions | Shade | Markers | Lines | Spheres | Bars | Labels


class Axis(NamedTuple):
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()
    name: str = ""
    categories: Sequence[str] | None = None


def margins(x: Axis, y: Axis) -> tuple[float, float]:
    """The room that the ticks and names need on the left and below."""
    widest = max((len(text) for _, text in y.ticks), default=0)
    return 8 * bool(widest) + 7.3 * widest + 19 * bool(y.name) + 1, 20 * bool(x.ticks) + 18 * bool(x.name) + 1


@dataclass
class Panel:
    """``kind`` is ``map``, ``lens``, ``chart`` or ``bare``.

    A click on a panel with an ``event`` sends that instead of a query.
    """

    box: Box
    x: Axis
    y: Axis
    layers: list[Layer] = field(default_factory=list)
    kind: str = "chart"
    event: dict[str, Any] | None = None
    names: tuple[str, str] = ("", "")  # For tips, where the axes show none.

    @property
    def shows_places(self) -> bool:
        return self.kind in ("map", "lens")

    @property
    def gutter(self) -> float:
        return margins(self.x, self.y)[0]


class Text(NamedTuple):
    """``style`` is ``title``, ``body``, ``small`` or ``hint``. A ``mark`` puts that class's marker in front."""

    text: str
    style: str = "body"
    mark: int | None = None


class Note(NamedTuple):
    box: Box
    lines: Sequence[Text]


class Key(NamedTuple):
    """A legend entry: a class's marker, a named shape, or a line."""

    text: str
    color: Color
    sample: str = "class"


class Slider(NamedTuple):
    """Moves the scene's value at ``path``. Values up to ``most`` can be typed. ``ahead``: send all stops ahead."""

    path: str
    name: str
    stops: Sequence[float]
    most: float
    ahead: bool = True

    def stop_of(self, value: float) -> int:
        """−1 for a typed value that is none of the stops."""
        return self.stops.index(value) if value in self.stops else -1


@dataclass
class Figure:
    width: int
    height: int
    panels: list[Panel] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    legend: list[Key] = field(default_factory=list)
    caption: str = ""
    slider: Slider | None = None
    tools: str = ""  # ``edit``, ``query`` or none
    progress: float = 1  # Below 1 while a map is still coarse.
    obstacle: str = ""  # Why some or all of it could not be drawn.

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def text(self) -> str:
        return "\n".join(line.text for note in self.notes for line in note.lines)


def joined(paths: Sequence[Floats]) -> Floats:
    gap = np.full((1, 2), np.nan)
    return np.concatenate([part for path in paths for part in (path, gap)] or [gap])


def segments(starts: Floats, ends: Floats) -> Floats:
    paths = np.full((len(ends), 3, 2), np.nan)
    paths[:, 0], paths[:, 1] = starts, ends
    return paths.reshape(-1, 2)
