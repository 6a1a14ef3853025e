"""The plots that stand still, as Plotly figures with hover and zoom. Their headings and keys stay HTML."""

import html
import math
from functools import singledispatch
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nnlab.render import theme
from nnlab.render.layers import Bars, Color, Labels, Layer, Lines, Markers, Mesh
from nnlab.render.parts import Axis, Map, Plot, Solid

MAX_NAMED_TICKS = {"x": 6, "y": 24}
_SYMBOLS = {"triangle": "triangle-up", "wedge": "triangle-down", "plus": "cross", "cross": "x"}
# Plotly has few symbols in three dimensions. The triangle's place goes to the one that is most like it.
_SOLID_SYMBOLS = ["circle", "diamond", "square", "cross", "x"]
_LIGHTING = {"ambient": 0.75, "diffuse": 0.35, "specular": 0.02, "roughness": 0.8, "fresnel": 0.1}


def _literal(text: str) -> str:
    """Plotly reads HTML in all text."""
    return html.escape(text, quote=False)


def _rgba(color: Color, opacity: float, mode: str) -> str:
    red, green, blue = bytes.fromhex(theme.color_of(color, mode).removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def _hover(tips: Any) -> dict[str, Any]:
    if tips is None:
        return {"hoverinfo": "skip"}
    return {"hoverinfo": "text", "hovertext": [_literal(tip) for tip in tips]}


@singledispatch
def _trace(layer: Layer, mode: str) -> Any:
    raise NotImplementedError(f"A plot that stands still cannot hold {type(layer).__name__}.")


@_trace.register
def _lines(layer: Lines, mode: str) -> go.Scatter:
    dashes = ",".join(f"{length * layer.width}px" for length in theme.DASHES[layer.dash])
    line = {"color": _rgba(layer.color, layer.opacity, mode), "width": layer.width, "dash": dashes or "solid"}
    hover = {"hovertemplate": "%{x}: %{y}<extra>%{fullData.name}</extra>"} if layer.name else _hover(None)
    return go.Scatter(
        x=layer.xy[:, 0],
        y=layer.xy[:, 1],
        mode="lines",
        name=_literal(layer.name),
        line=line,
        fill="toself" if layer.fill else "none",
        fillcolor=_rgba(layer.color, layer.fill, mode),
        hoveron="points",
        **hover,
    )


@_trace.register
def _markers(layer: Markers, mode: str) -> go.Scatter:
    shapes = [layer.shape or theme.class_shape(number) for number in layer.classes]
    colors = [theme.color_of(number if layer.color is None else layer.color, mode) for number in layer.classes.tolist()]
    inside = _rgba("paper", 0 if layer.role == "ring" else 1, mode)
    marker = {
        "symbol": [_SYMBOLS.get(shape, shape) for shape in shapes],
        "size": 2 * layer.size,
        "color": inside if layer.hollow else colors,
        "opacity": 1 if layer.opacity is None else layer.opacity,
        "line": {
            "color": colors if layer.hollow else theme.color_of("ink", mode),
            "width": 1.7 if layer.hollow else 0.5,
        },
    }
    return go.Scatter(x=layer.xy[:, 0], y=layer.xy[:, 1], mode="markers", marker=marker, **_hover(layer.tips))


@_trace.register
def _bars(layer: Bars, mode: str) -> go.Bar:
    left, right, bottom, top = layer.boxes.astype(float).T
    marker = {
        "color": [theme.color_of(color, mode) for color in layer.colors],
        "opacity": layer.opacity,
        "line_width": 0,
    }
    return go.Bar(
        orientation="h",
        base=left.tolist(),
        x=right - left,
        y=(bottom + top) / 2,
        width=np.abs(top - bottom),
        marker=marker,
        **_hover(layer.tips),
    )


@_trace.register
def _labels(layer: Labels, mode: str) -> go.Scatter:
    height = "top" if layer.offset[1] < 0 else "middle"
    side = "right" if layer.align == "left" else "center"
    return go.Scatter(
        x=layer.xy[:, 0],
        y=layer.xy[:, 1],
        mode="markers+text",
        marker={"size": 2 * layer.offset[0], "opacity": 0},  # Plotly sets text off by the size of its marker.
        text=[_literal(text) for text in layer.texts],
        textposition=f"{height} {side}",
        textfont={"color": theme.color_of("ink", mode), "weight": "bold" if layer.bold else "normal"},
        cliponaxis=False,
        hoverinfo="skip",
    )


def _axis(axis: Axis, direction: str, mode: str) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "type": "linear",
        "range": [axis.low, axis.high],
        "title": {"text": _literal(axis.name), "standoff": 6, "font_color": theme.color_of("ink", mode)},
        "gridcolor": theme.color_of("grid", mode),
        "zeroline": False,
        "automargin": True,
        "ticklabelstandoff": 4,
    }
    if axis.is_percent:
        settings |= {"tickformat": ".2~%", "hoverformat": ".2%"}
    if axis.ticks is not None:
        shown = axis.ticks[:: math.ceil(len(axis.ticks) / MAX_NAMED_TICKS[direction]) or 1]
        settings["tickvals"] = [value for value, _ in shown]
        settings["ticktext"] = [_literal(text) for _, text in shown]
    elif axis.is_whole and axis.high - axis.low < 8:  # So short an axis would get ticks between whole numbers.
        settings["dtick"] = 1
    return settings


def _solid_trace(layer: Layer, mode: str) -> Any:
    if isinstance(layer, Mesh):
        x, y, z = layer.vertices.T
        i, j, k = layer.triangles.T
        color = theme.tint_of(layer.color, layer.tint, mode)
        style = {"color": color, "opacity": layer.opacity, "lighting": _LIGHTING, "hoverinfo": "skip"}
        return go.Mesh3d(x=x, y=y, z=z, i=i, j=j, k=k, **style)

    assert isinstance(layer, Lines | Markers)
    x, y, z = layer.xy.T
    if isinstance(layer, Lines):
        line = {"color": _rgba(layer.color, layer.opacity, mode), "width": 2 * layer.width}
        return go.Scatter3d(x=x, y=y, z=z, mode="lines", line=line, hoverinfo="skip")
    marker = {
        "symbol": [_SOLID_SYMBOLS[number % len(_SOLID_SYMBOLS)] for number in layer.classes.tolist()],
        "color": [theme.color_of(number, mode) for number in layer.classes.tolist()],
        "size": 1.5 * layer.size,
        "line": {"color": theme.color_of("ink", mode), "width": 1},
    }
    return go.Scatter3d(x=x, y=y, z=z, mode="markers", marker=marker, hoverinfo="x+y+z")


def _solid_layout(solid: Solid, mode: str) -> dict[str, Any]:
    scene: dict[str, Any] = {
        "aspectmode": "manual",
        "aspectratio": dict(zip("xyz", solid.box, strict=True)),
        "camera": {"eye": dict(zip("xyz", theme.EYE, strict=True)), "center": {"z": -0.15}},
    }
    for name, axis in (("xaxis", solid.x), ("yaxis", solid.y), ("zaxis", solid.z)):
        scene[name] = {
            "range": [axis.low, axis.high],
            "title": {"text": _literal(axis.name), "font_color": theme.color_of("ink", mode)},
            "gridcolor": theme.color_of("grid", mode),
            "nticks": 5,
            "zeroline": False,
            "showspikes": False,
        }
    # The picture stays as it was turned while the slider moves.
    return {"scene": scene, "uirevision": solid.name, "margin": {"l": 0, "r": 0, "t": 0, "b": 0}}


def _flat_layout(plot: Plot, mode: str) -> dict[str, Any]:
    y_axis = _axis(plot.y, "y", mode)
    if isinstance(plot, Map) and plot.aspect:
        units = (plot.x.high - plot.x.low) / (plot.y.high - plot.y.low)
        y_axis |= {"scaleanchor": "x", "scaleratio": plot.aspect * units}
    return {
        "xaxis": _axis(plot.x, "x", mode),
        "yaxis": y_axis,
        "barmode": "overlay",
        "margin": {"l": 4, "r": 14, "t": 6, "b": 4},
        "minreducedheight": 2,  # Or a chart of two bars has no room for its ticks.
    }


def figure_of(plot: Plot, mode: str) -> go.Figure:
    layout = {
        "template": "none",
        "hovermode": "closest",
        "showlegend": False,
        "paper_bgcolor": _rgba("paper", 0, mode),
        "plot_bgcolor": _rgba("paper", 0, mode),
        "font": {"color": theme.color_of("muted", mode), "size": 13},
        "modebar": {"bgcolor": _rgba("paper", 0.8, mode), "color": theme.color_of("muted", mode)},
    }
    if isinstance(plot, Solid):
        return go.Figure([_solid_trace(layer, mode) for layer in plot.layers], layout | _solid_layout(plot, mode))
    return go.Figure([_trace(layer, mode) for layer in plot.layers], layout | _flat_layout(plot, mode))
