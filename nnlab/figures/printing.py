"""The Matplotlib back end: the same layers in the same boxes as on screen, with every boundary as a vector path."""

import io
import textwrap
import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import singledispatchmethod
from typing import Any

import matplotlib as mpl
import matplotlib.figure
import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from nnlab.arrays import Floats
from nnlab.figures import theme
from nnlab.figures.contours import boundaries, rings
from nnlab.figures.fonts import families_for
from nnlab.figures.model import (
    Bars,
    Box,
    Codes,
    Color,
    Figure,
    Key,
    Labels,
    Layer,
    Lines,
    Markers,
    Note,
    Panel,
    Regions,
    Shade,
    Spheres,
    Text,
    joined,
)
from nnlab.scene.progressive import TIED
from nnlab.scene.projection import Window

POINTS = 0.75  # In a pixel.
NARROWING = 0.85  # Matplotlib's type runs wider than the browser's; this much smaller, it takes the same room.
EDGE = 10
_settings = threading.Lock()  # Matplotlib's settings are global.


def _path(xy: Floats) -> Path:
    gaps = np.isnan(xy[:, 0])
    return Path(xy[~gaps], np.where(np.r_[True, gaps[:-1]], Path.MOVETO, Path.LINETO)[~gaps])


def _columns(text: str) -> int:
    """How many average letters wide the text is."""
    return sum(2 if ord(letter) > 0x2E80 else 1 for letter in text)


class _Page:
    """Draws in the figure's own pixels, later things on top."""

    def __init__(self, figure: Figure, mode: str, above: float, below: float) -> None:
        width, height = figure.width + 2 * EDGE, figure.height + above + below + 2 * EDGE
        self.mode, self.colors = mode, defaultdict(lambda: theme.PALETTES[mode]["muted"], theme.PALETTES[mode])
        self.sheet = matplotlib.figure.Figure((width / 96, height / 96), facecolor=self.colors["paper"])
        self.axes = self.sheet.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[], autoscale_on=False)
        self.axes.set(xlim=(-EDGE, width - EDGE), ylim=(height - EDGE - above, -EDGE - above))
        self.panel: Panel | None = None

    def add(self, artist: Any) -> None:
        artist.set_zorder(1)
        if artist.axes is None:
            self.axes.add_artist(artist)
        if self.panel:
            box = self.panel.box if self.panel.shows_places else self.panel.box.inset(-6, -6, -6, -6)
            artist.set_clip_path(Rectangle(box[:2], *box[2:], transform=self.axes.transData))

    def at(self, xy: Floats) -> Floats:
        assert self.panel
        box, x, y = self.panel.box, self.panel.x, self.panel.y
        return (xy - (x.low, y.high)) / (x.high - x.low, y.low - y.high) * box[2:] + box[:2]

    def stroke(
        self,
        xy: Floats,
        color: Color,
        width: float,
        dash: str = "solid",
        opacity: float = 1,
        fill: float = 0,
        **more: Any,
    ) -> None:
        if not np.isnan(xy).all():
            style: Any = (0, theme.DASHES[dash]) if dash != "solid" else "-"
            inside, edge = to_rgba(self.colors[color], fill), to_rgba(self.colors[color], opacity)
            self.add(PathPatch(_path(xy), fc=inside, ec=edge, lw=width * POINTS, ls=style, joinstyle="round", **more))

    def write(self, text: str, x: float, y: float, color: Color = "muted", size: float = 13, **style: Any) -> None:
        style = {"ha": "center", "va": "center", "parse_math": False, **style}
        self.add(self.axes.text(x, y, text, color=self.colors[color], size=size * POINTS * NARROWING, **style))

    def image(self, opacity: Codes, window: Window, color: Color, interpolation: str) -> None:
        (left, bottom), (right, top) = self.at(np.reshape(window, (2, 2)).T)
        pixels = np.dstack([np.broadcast_to(to_rgb(self.colors[color]), (*opacity.shape, 3)), opacity / 255])
        self.add(
            self.axes.imshow(
                pixels, extent=(left, right, bottom, top), origin="lower", aspect="auto", interpolation=interpolation
            )
        )

    def marks(self, xy: Floats, layer: Markers) -> None:
        shapes = [layer.shape or theme.CLASS_SHAPES[c % len(theme.CLASS_SHAPES)] for c in layer.classes]
        outlines = [
            np.array(theme.SHAPES[shape]) * (layer.size, -layer.size) + place
            for shape, place in zip(shapes, xy, strict=True)
        ]
        own = [self.colors[c if layer.color is None else layer.color] for c in layer.classes]
        faces = "none" if layer.role == "ring" else self.colors["paper"] if layer.hollow else own
        edges = (
            own if layer.hollow else self.colors["ink" if self.mode == "light" or layer.role == "query" else "paper"]
        )
        width = min(1.7, layer.size / 2) if layer.hollow else 1.5 if layer.role == "query" else layer.size / 9
        paths = [Path(np.r_[outline, outline[:1]], closed=True) for outline in outlines]
        if paths:
            self.add(
                PathCollection(
                    paths,
                    facecolors=faces,
                    edgecolors=edges,
                    linewidths=width * POINTS,
                    alpha=layer.opacity,
                    transform=self.axes.transData,
                )
            )

    @singledispatchmethod
    def draw(self, layer: Layer) -> None:
        raise NotImplementedError

    @draw.register
    def _regions(self, layer: Regions) -> None:
        classes = layer.codes % TIED
        for c in np.unique(classes).tolist():
            self.stroke(self.at(joined(rings(classes == c, layer.window))), c, 0, fill=theme.REGION_OPACITY)
        if layer.veil is not None:
            self.image(layer.veil, layer.window, "paper", "bilinear")
        self.stroke(self.at(joined(rings(layer.codes >= TIED, layer.window))), "ink", 0, opacity=0.4, hatch="....")
        self.stroke(self.at(boundaries(classes, layer.window)), "ink", 1.3, opacity=0.85)

    @draw.register
    def _shade(self, layer: Shade) -> None:
        if layer.hatched:
            self.stroke(
                self.at(joined(rings(layer.opacity > 0, layer.window))), layer.color, 0, opacity=0.7, hatch="//////"
            )
        else:
            self.image(layer.opacity, layer.window, layer.color, "nearest")

    @draw.register
    def _markers(self, layer: Markers) -> None:
        self.marks(self.at(layer.xy), layer)

    @draw.register
    def _lines(self, layer: Lines) -> None:
        self.stroke(self.at(layer.xy), layer.color, layer.width, layer.dash, layer.opacity, layer.fill)

    @draw.register
    def _spheres(self, layer: Spheres) -> None:
        is_alone = layer.opacity == 1
        for n, c in enumerate(layer.classes.tolist()):
            outline = layer.centres[n] + layer.radii[n] * layer.outlines[n % len(layer.outlines)]
            self.stroke(self.at(outline), c, 2 if is_alone else 0.9, opacity=layer.opacity, fill=0.12 * is_alone)

    @draw.register
    def _bars(self, layer: Bars) -> None:
        for box, color, opacity in zip(
            layer.boxes, layer.colors, np.broadcast_to(layer.opacity, len(layer.boxes)), strict=True
        ):
            self.stroke(self.at(box[[[0, 2], [1, 2], [1, 3], [0, 3]]]), color, 0, fill=float(opacity))

    @draw.register
    def _labels(self, layer: Labels) -> None:
        halo = [withStroke(linewidth=2, foreground=self.colors["paper"])] * layer.bold
        for (x, y), text in zip(self.at(layer.xy) + layer.offset, layer.texts, strict=True):
            weight = "bold" if layer.bold else "normal"
            self.write(
                text, x, y, layer.color, layer.size, ha=layer.align, weight=weight, path_effects=halo, clip_on=True
            )

    def _axes(self, panel: Panel) -> None:
        (left, top, width, height), is_map = panel.box, panel.kind == "map"
        self.panel = panel
        across = [(self.at(np.array([value, 0]))[0], text) for value, text in panel.x.ticks]
        up = [(self.at(np.array([0, value]))[1], text) for value, text in panel.y.ticks]
        self.panel, bottom, color = None, top + height, "muted" if is_map else "grid"
        for x, text in (tick for tick in across if left - 1 < tick[0] < left + width + 1):
            self.stroke(np.array([[x, bottom + 4], [x, bottom if is_map else top]]), color, 1)
            self.write(text, x, bottom + 13)
        for y, text in (tick for tick in up if top - 1 < tick[0] < bottom + 1):
            self.stroke(np.array([[left - 4, y], [left if is_map else left + width, y]]), color, 1)
            self.write(text, left - 7, y, ha="right")
        self.write(panel.x.name, left + width / 2, bottom + (30 if across else 11), "ink", 14)
        self.write(panel.y.name, left - panel.gutter + 9, top + height / 2, "ink", 14, rotation=90)

    def draw_panel(self, panel: Panel) -> None:
        if panel.kind != "bare":
            self._axes(panel)
        self.panel = panel
        for layer in panel.layers:
            self.draw(layer)
        self.panel = None
        if panel.shows_places:
            self.add(Rectangle(panel.box[:2], *panel.box[2:], fill=False, ec=self.colors["muted"], lw=POINTS))

    def draw_note(self, note: Note) -> None:
        y = note.box.y
        for text, style, mark in note.lines:
            size, indent = theme.TEXT_SIZES[style], 0 if mark is None else 19
            if mark is not None:
                self.marks(np.array([[note.box.x + 8, y + size * 0.62]]), Markers(np.empty(0), np.array([mark]), 5))
            color = "muted" if style in ("small", "hint") and mark is None else "ink"
            letters = (note.box.width - indent) / (0.45 * size) * len(text) / max(_columns(text), 1)
            for line in textwrap.wrap(text, max(int(letters), 8)):
                weight, shrink = ("bold", 0.9) if style == "title" else ("normal", 1)
                self.write(line, note.box.x + indent, y + size * 0.62, color, size * shrink, ha="left", weight=weight)
                y += size * theme.LINE_HEIGHT

    def draw_key(self, key: Key, x: float, y: float) -> None:
        def mark(shape: str | None, size: float, hollow: bool) -> None:
            number = np.array([key.color if isinstance(key.color, int) else 0])
            self.marks(
                np.array([[x + 12, y]]),
                Markers(np.empty(0), number, size, hollow, key.color, shape, role="ring" * hollow),
            )

        if key.sample in theme.DASHES:
            self.stroke(np.array([[x - 2, y], [x + 20, y]]), key.color, 2, key.sample)
        elif key.sample in ("dots", "hatch"):
            square = np.array([[5, -7], [19, -7], [19, 7], [5, 7]]) + np.array([x, y])
            self.stroke(square, key.color, 0, hatch="...." if key.sample == "dots" else "//////")
        samples: dict[str, Any] = {
            "class": [(None, 5, False)],
            "hollow": [("circle", 4, True)],
            "square": [("square", 6, True)],
            "ringed": [("circle", 2.2, True), ("triangle", 5.6, True)],
        }
        for sample in samples.get(key.sample, ()):
            mark(*sample)
        self.write(key.text, x + 23, y, "ink" if key.sample == "class" else "muted", 14, ha="left")


def _flow(keys: Sequence[Key], width: float) -> list[tuple[float, int]]:
    """Each legend entry's left edge and row."""
    places, x, row = [], 0.0, 0
    for key in keys:
        own = 34 + 6.6 * _columns(key.text)
        x, row = (0.0, row + 1) if x and x + own > width else (x, row)
        places.append((x, row))
        x += own
    return places


def render(figure: Figure, kind: str, mode: str = "light", scale: float = 2, caption: bool = True) -> bytes:
    """``kind`` is ``png``, ``svg`` or ``pdf``. A PNG has ``scale`` dots for each of the figure's pixels."""
    places = _flow(figure.legend, figure.width)
    above = 21 * (places[-1][1] + 1) + 4 if places else 0
    below = 17 * len(textwrap.wrap(figure.caption, int(figure.width / 5.9))) + 6 if caption and figure.caption else 0
    with (
        _settings,
        mpl.rc_context(
            {"font.family": families_for(figure), "svg.fonttype": "none", "hatch.linewidth": 0.5, "text.usetex": False}
        ),
    ):
        page = _Page(figure, mode, above, below)
        for panel in figure.panels:
            page.draw_panel(panel)
        for note in figure.notes:
            page.draw_note(note)
        for key, (x, row) in zip(figure.legend, places, strict=True):
            page.draw_key(key, x, 21 * row + 10 - above)
        if below:
            page.draw_note(Note(Box(0, figure.height + 6, figure.width, below), [Text(figure.caption, "small")]))
        page.sheet.savefig(out := io.BytesIO(), format=kind, dpi=96 * scale)
    return out.getvalue()
