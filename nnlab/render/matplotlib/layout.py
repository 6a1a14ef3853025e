"""Runs Matplotlib's layout engine, which takes half of a picture's time. Pictures that are alike can share one run."""

from collections.abc import Iterator
from typing import Any

from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure

Layouts = dict[object, tuple[list[Any], list[Any]]]  # The boxes of the subfigures, and those of the axes.


def _subfigures(figure: Figure | SubFigure) -> Iterator[SubFigure]:
    for own in figure.subfigs:
        yield own
        yield from _subfigures(own)


def _room_needed(axis: Axis) -> object:
    texts = axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs()))
    return axis.get_label_text(), max(map(len, texts), default=0)


def _likeness(figure: Figure) -> object:
    """All that the engine goes by."""
    boxes = tuple(own.bbox.bounds for own in _subfigures(figure))
    return boxes, tuple((_room_needed(axes.xaxis), _room_needed(axes.yaxis)) for axes in figure.axes)


def lay_out(figure: Figure, known: Layouts | None = None) -> None:
    """Saving then leaves the layout as it is."""
    engine = figure.get_layout_engine()
    assert engine is not None
    figure.set_layout_engine(None)
    if known is None:
        engine.execute(figure)
        return

    subfigures = list(_subfigures(figure))
    likeness = _likeness(figure)
    if likeness not in known:
        engine.execute(figure)
        of_axes = [axes.get_position(original=True) for axes in figure.axes]
        known[likeness] = [own.bbox_relative.frozen() for own in subfigures], of_axes
    of_subfigures, of_axes = known[likeness]
    for own, box in zip(subfigures, of_subfigures, strict=True):
        own.bbox_relative.set_points(box.get_points())
    for axes, box in zip(figure.axes, of_axes, strict=True):
        axes.set_position(box)
