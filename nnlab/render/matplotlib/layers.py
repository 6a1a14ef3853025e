"""Draws layers on Matplotlib's axes."""

from functools import singledispatchmethod
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import IdentityTransform, offset_copy

from nnlab.arrays import Floats
from nnlab.render import theme
from nnlab.render.contours import boundaries, rings
from nnlab.render.layers import Bars, Borders, Color, Hatching, Labels, Layer, Lines, Markers, Regions, Shades, Spheres
from nnlab.scene.progressive import TIED
from nnlab.scene.projection import Window

POINTS = 0.75  # In a pixel.
TYPE_SIZE = 0.85 * POINTS  # Matplotlib's type looks larger than the browser's at the same size.
SIMPLIFIED_WITHIN = 0.25  # Pixels.
DOTS = "...."
STRIPES = "//////"


def line_style(dash: str) -> Any:
    return "-" if dash == "solid" else (0, theme.DASHES[dash])


def _path(xy: Floats) -> Path:
    is_gap = np.isnan(xy[:, 0])
    follows_gap = np.concatenate([[True], is_gap[:-1]])
    return Path(xy[~is_gap], np.where(follows_gap, Path.MOVETO, Path.LINETO)[~is_gap])


class LayerPainter:
    """Later layers lie on top."""

    def __init__(self, axes: Axes, mode: str) -> None:
        self.axes = axes
        self.mode = mode

    def _color(self, color: Color) -> str:
        return theme.color_of(color, self.mode)

    def _add(self, artist: Any) -> None:
        artist.set(zorder=1, in_layout=False)
        if artist.axes is None:
            self.axes.add_artist(artist)

    def _simplified(self, path: Path) -> Path:
        """Matplotlib drops needless points by itself only from paths that are not filled. Files would be huge."""
        in_pixels = self.axes.transData.transform_path(path)
        in_pixels.simplify_threshold = SIMPLIFIED_WITHIN
        cleaned = in_pixels.cleaned(simplify=in_pixels.should_simplify)
        return self.axes.transData.inverted().transform_path(Path(cleaned.vertices[:-1], cleaned.codes[:-1]))  # type: ignore[index]

    def _stroke(self, lines: Lines, hatch: str | None = None) -> None:
        if np.isnan(lines.xy).all():
            return
        patch = PathPatch(
            self._simplified(_path(lines.xy)),
            facecolor=to_rgba(self._color(lines.color), lines.fill),
            edgecolor=to_rgba(self._color(lines.color), lines.opacity),
            linewidth=lines.width * POINTS,
            linestyle=line_style(lines.dash),
            joinstyle="round",
            hatch=hatch,
        )
        self._add(patch)

    def _image(self, pixels: Floats, window: Window) -> None:
        """For shades, which as vectors would make a file many times larger."""
        self._add(self.axes.imshow(pixels, extent=window, origin="lower", aspect="auto", interpolation="bilinear"))

    @singledispatchmethod
    def draw(self, layer: Layer) -> None:
        raise NotImplementedError

    @draw.register
    def _lines(self, layer: Lines) -> None:
        self._stroke(layer)

    @draw.register
    def _regions(self, layer: Regions) -> None:
        classes = layer.codes % TIED
        for number in np.unique(classes).tolist():
            self._stroke(Lines(rings(classes == number, layer.window), number, width=0, fill=theme.REGION_OPACITY))
        if layer.veil is not None:
            paper = np.broadcast_to(to_rgb(self._color("paper")), (*layer.veil.shape, 3))
            self._image(np.dstack([paper, layer.veil / 255]), layer.window)
        if layer.band is not None:
            colors = np.array([(0, 0, 0, 0), *(to_rgba(self._color(name)) for name in theme.BAND_COLORS)])
            self._image(colors[layer.band], layer.window)
        if (is_tied := layer.codes >= TIED).any():
            self._stroke(Lines(rings(is_tied, layer.window), "ink", width=0, opacity=0.4), hatch=DOTS)
        self._borders(Borders(classes, layer.window))

    @draw.register
    def _borders(self, layer: Borders) -> None:
        self._stroke(Lines(boundaries(layer.codes, layer.window), "ink", width=layer.width, opacity=layer.opacity))

    @draw.register
    def _shades(self, layer: Shades) -> None:
        if isinstance(layer.color, str):
            colors = np.broadcast_to(to_rgb(self._color(layer.color)), (*layer.strength.shape, 3))
        else:
            colors = np.array([to_rgb(self._color(number)) for number in range(layer.color.max() + 1)])[layer.color]
        self._image(np.dstack([colors, layer.strength / 255]), layer.window)

    @draw.register
    def _hatching(self, layer: Hatching) -> None:
        self._stroke(Lines(rings(layer.marked > 0, layer.window), "ink", width=0, opacity=0.7), hatch=STRIPES)

    @draw.register
    def _markers(self, layer: Markers) -> None:
        for number in np.unique(layer.classes).tolist():
            own = layer.classes == number
            corners = np.array(theme.SHAPES[layer.shape or theme.class_shape(number)])
            color = self._color(number if layer.color is None else layer.color)
            markers = PathCollection(
                [Path(np.concatenate([corners, corners[:1]]), closed=True)],
                sizes=[(layer.size * POINTS) ** 2],
                offsets=layer.xy[own],
                offset_transform=self.axes.transData,
                transform=IdentityTransform(),
                **self._marker_style(layer, color),
            )
            if layer.opacity is not None:
                markers.set_alpha(layer.opacity[own])
            self._add(markers)

    def _marker_style(self, layer: Markers, color: str) -> dict[str, Any]:
        if layer.hollow:
            inside = "none" if layer.role == "ring" else self._color("paper")
            return {"facecolors": inside, "edgecolors": color, "linewidths": min(1.7, layer.size / 2) * POINTS}
        is_query = layer.role == "query"
        edge = self._color("ink" if is_query or self.mode == "light" else "paper")
        width = 1.5 if is_query else layer.size / 9
        return {"facecolors": color, "edgecolors": edge, "linewidths": width * POINTS}

    @draw.register
    def _spheres(self, layer: Spheres) -> None:
        if not layer.opacity:
            return
        width = 1.6 if layer.fill else 0.9
        for sphere, number in enumerate(layer.classes.tolist()):
            outline = layer.centres[sphere] + layer.radii[sphere] * layer.outlines[sphere % len(layer.outlines)]
            self._stroke(Lines(outline, number, width=width, opacity=layer.opacity, fill=layer.fill))

    @draw.register
    def _bars(self, layer: Bars) -> None:
        corners = layer.boxes[:, [[0, 2], [1, 2], [1, 3], [0, 3]]]
        opacities = np.broadcast_to(layer.opacity, len(layer.boxes))
        colors = [to_rgba(self._color(color), opacity) for color, opacity in zip(layer.colors, opacities, strict=True)]
        self._add(PolyCollection(list(corners), facecolors=colors, linewidths=0))

    @draw.register
    def _labels(self, layer: Labels) -> None:
        right, down = layer.offset
        figure = self.axes.get_figure(root=True)
        transform = offset_copy(self.axes.transData, figure, right * POINTS, -down * POINTS, units="points")
        halo = [withStroke(linewidth=2, foreground=self._color("paper"))] if layer.bold else []
        for (x, y), text in zip(layer.xy, layer.texts, strict=True):
            label = self.axes.text(
                x,
                y,
                text,
                transform=transform,
                color=self._color("ink"),
                size=layer.size * TYPE_SIZE,
                weight="bold" if layer.bold else "normal",
                ha=layer.align,
                va="center",
                path_effects=halo,
                clip_on=True,
            )
            self._add(label)
