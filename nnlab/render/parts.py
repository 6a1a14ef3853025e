"""The named parts that a picture is made of: maps, charts, tables and words.

A part says what it shows, and not where it goes. The browser lays parts out with CSS, and Matplotlib does so in print.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from nnlab.arrays import Codes
from nnlab.render.layers import Color, Layer
from nnlab.scene.projection import Window

Size = tuple[int, int]  # Width and height, in pixels.


class Text(NamedTuple):
    """One paragraph. A ``mark`` puts that class's marker in front of it."""

    text: str
    style: Literal["title", "body", "small", "hint"] = "body"
    mark: int | None = None


class Key(NamedTuple):
    """A legend entry. ``sample`` is ``class``, a dash from ``theme.DASHES``, or one of ``theme.SAMPLES``."""

    text: str
    color: Color
    sample: str = "class"


class Axis(NamedTuple):
    """``ticks`` are values with their texts. With None, whoever draws the axis puts round numbers where they fit."""

    low: float
    high: float
    name: str = ""
    ticks: Sequence[tuple[float, str]] | None = None
    is_percent: bool = False
    is_whole: bool = False
    shows_name: bool = True  # If not, the name appears in tips only.
    categories: Sequence[str] | None = None


@dataclass(frozen=True, kw_only=True)
class Part:
    name: str  # Unique within its picture.
    heading: Sequence[Text] = ()
    is_pending: bool = False  # Its content is still being worked out. The stage keeps the old one meanwhile, faded.


@dataclass(frozen=True, kw_only=True)
class Words(Part):
    """Nothing but its heading, and perhaps keys under it."""

    keys: Sequence[Key] = ()


@dataclass(frozen=True, kw_only=True)
class Plot(Part):
    """Layers on two axes. One that ``is_still`` need not follow the hand, so on screen Plotly draws it."""

    x: Axis
    y: Axis
    layers: Sequence[Layer]
    keys: Sequence[Key] = ()
    is_still: bool = False

    @property
    def window(self) -> Window:
        return self.x.low, self.x.high, self.y.low, self.y.high


@dataclass(frozen=True, kw_only=True)
class Chart(Plot):
    """A plot with a grid, and its ``keys`` above it."""

    n_rows: int | None = None  # If it is a list of bars or dots, it is as tall as they need.
    is_along_slider: bool = False  # If so, it tells what the slider's other stops would show.


@dataclass(frozen=True, kw_only=True)
class Map(Plot):
    """A plot of the data's own space, which takes gestures. Its ``keys`` go into the picture's legend."""

    aspect: float | None  # The ratio of height to width at which both axes have one scale, if they must.
    room: str  # Whoever lays the picture out reports the size that it has for the map under this name.
    event: dict[str, Any] | None = None  # If set, a click sends this and nothing else.
    progress: float = 1  # Below 1 while it is still coarse.
    obstacle: str = ""  # Why no rule could be drawn on it.


@dataclass(frozen=True, kw_only=True)
class CloseUp(Plot):
    """A detail of a map. If it ``fills`` its place, it shows more than its limits to keep its ``aspect``."""

    aspect: float | None
    fills: bool = True


@dataclass(frozen=True, kw_only=True)
class Solid(Plot):
    """A plot in three dimensions, to turn in the hand. ``box`` is the ratio of its three sides."""

    z: Axis
    box: tuple[float, float, float]
    is_still: bool = True


@dataclass(frozen=True, kw_only=True)
class Photo(Part):
    """A part that has been drawn already, as the bytes of a PNG file."""

    png: Codes


class Cell(NamedTuple):
    text: str = ""
    mark: int | None = None
    color: Color = "muted"
    tint: float = 0  # The opacity of the colour behind it.
    image: Codes | None = None  # The ink in each pixel, from 0 to 255, top row first.
    tip: str = ""


@dataclass(frozen=True, kw_only=True)
class Table(Part):
    """Square cells: small ones for a number each, or tiles for a picture over a word."""

    rows: Sequence[Sequence[Cell]]
    has_tiles: bool = False
    zoom: float = 1  # Its cells may be this many times as large as usual.


@dataclass(frozen=True, kw_only=True)
class Grid(Part):
    """Parts of equal size, row by row. None leaves a cell empty."""

    parts: Sequence[Part | None]
    columns: int
    narrow_columns: int = 1  # On a phone, or in a paper's column.


class Figure(NamedTuple):
    """One result of a picture, which a lesson can show large or ask for. ``value`` is the number in ``text``."""

    label: str
    text: str
    value: float | None = None


def percent(label: str, share: float) -> Figure:
    text = f"{share:.1%}"
    return Figure(label, text, float(text.removesuffix("%")))


def rounded(label: str, value: float) -> Figure:
    text = f"{value:.3g}"
    return Figure(label, text, float(text))


class Slider(NamedTuple):
    """Moves the scene's value at ``path``. Values up to ``most`` can be typed."""

    path: str
    name: str
    stops: Sequence[float]
    most: float
    ahead: bool = True  # Whether all stops are sent ahead.
    is_log: bool = False
    last_name: str = ""  # What the last stop stands for, if not for its own number.

    def stop_of(self, value: float) -> int:
        """−1 for a typed value that is none of the stops."""
        return self.stops.index(value) if value in self.stops else -1


@dataclass(frozen=True, kw_only=True)
class Picture:
    """``aside`` stands beside ``main`` where there is room, and under it where there is not."""

    main: Sequence[Part]
    aside: Sequence[Part] = ()
    main_share: float = 0.6  # Of the width.
    needs_aside: bool = False  # Whether even a slide must have it, since ``main`` alone would not make the point.
    figures: Mapping[str, Figure] = field(default_factory=dict)  # Besides those of its rules: see ``views/figures.py``.
    legend: Sequence[Key] = ()
    names_classes: bool = True  # Whether the legend starts with the data's classes.
    caption: str = ""
    slider: Slider | None = None
    tools: Literal["edit", "query", ""] = ""
    is_waiting: bool = False  # For slow numbers, which a later drawing will have.
    problem: str = ""  # Why there is nothing to draw.

    def parts(self) -> Iterator[Part]:
        """All of them, those in grids too."""
        for part in [*self.main, *self.aside]:
            yield part
            if isinstance(part, Grid):
                yield from filter(None, part.parts)

    def part(self, name: str) -> Part:
        return {part.name: part for part in self.parts()}[name]

    @property
    def maps(self) -> list[Map]:
        return [part for part in self.parts() if isinstance(part, Map)]

    @property
    def progress(self) -> float:
        return min((own.progress for own in self.maps), default=1)

    @property
    def obstacle(self) -> str:
        """Why some or all of it could not be drawn."""
        return self.problem or next((own.obstacle for own in self.maps if own.obstacle), "")

    @property
    def text(self) -> str:
        return "\n".join(line.text for part in self.parts() for line in part.heading)


def words(name: str, *lines: Text) -> Words:
    return Words(name=name, heading=lines)


def problem_picture(problem: str) -> Picture:
    return Picture(main=[words("problem", Text(problem, "hint"))], problem=problem, names_classes=False)


def class_keys(names: Sequence[str]) -> list[Key]:
    return [Key(name, number) for number, name in enumerate(names)]
