"""Draws one plot on axes that belong to the caller, in the caller's style as far as that goes."""

from collections.abc import Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.path import Path

from nnlab.errors import InputError
from nnlab.render import theme
from nnlab.render.matplotlib.axes import set_up_axes
from nnlab.render.matplotlib.fonts import families_for
from nnlab.render.matplotlib.layers import LayerPainter
from nnlab.render.parts import Chart, Key, Picture, Plot

MAX_KEYS = 12  # A longer legend would cover the map.


def axes_or_new(axes: object, size: tuple[float, float]) -> Axes:
    if axes is None:
        from matplotlib import pyplot  # It starts a window system, so only those who want a new figure get it.

        return pyplot.subplots(figsize=size, layout="constrained")[1]
    if not isinstance(axes, Axes):
        raise InputError(f"ax must be one Matplotlib Axes, not a {type(axes).__name__}.")
    return axes


def _mode_of(axes: Axes) -> str:
    *color, opacity = to_rgba(axes.get_facecolor())
    return "dark" if opacity and np.mean(color) < 0.5 else "light"


def _add_legend(axes: Axes, keys: Sequence[Key], mode: str) -> None:
    handles = []
    for key in keys:
        corners = theme.SHAPES[theme.class_shape(int(key.color))]
        marker = Path([*corners, corners[0]], closed=True)
        handles.append(Line2D([], [], marker=marker, color=theme.color_of(key.color, mode), linestyle="none"))
    legend = axes.legend(handles, ["?"] * len(keys), loc="upper right", handletextpad=0.1, borderpad=0.3)
    for text, key in zip(legend.get_texts(), keys, strict=True):
        text.set_text(key.text)  # Given at once, a name that starts with _ would be left out.


def draw_on(axes: Axes, plot: Plot, keys: Sequence[Key] = ()) -> None:
    """``keys`` are those of classes."""
    mode = _mode_of(axes)
    families = [*mpl.rcParams["font.family"], *families_for(Picture(main=[plot], legend=keys))]
    as_text = {"parse_math": False, "usetex": False, "family": families}
    with mpl.rc_context({"font.family": families, "text.parse_math": False, "text.usetex": False}):
        if isinstance(plot, Chart):
            set_up_axes(axes, plot, mode)
        axes.set(xlim=(plot.x.low, plot.x.high), ylim=(plot.y.low, plot.y.high))
        for label, axis in ((axes.xaxis.label, plot.x), (axes.yaxis.label, plot.y)):
            if axis.name:
                label.set(text=axis.name, **as_text)
        if plot.heading:
            axes.set_title("\n".join(text.text for text in plot.heading), size="medium")
        painter = LayerPainter(axes, mode)
        for layer in plot.layers:
            painter.draw(layer)
        if 0 < len(keys) <= MAX_KEYS:
            _add_legend(axes, keys, mode)
