"""One palette, in light and dark, and the markers and dashes that tell things apart without it."""

import colorsys
from typing import Any

import numpy as np

from nnlab.limits import MAX_CLASSES

# After Okabe and Ito: distinct to the colour-blind, and in an order whose neighbours differ in lightness.
_FIRST_COLORS = {
    "light": ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6f4bb8", "#8a8a2a"],
    "dark": ["#4aa8f0", "#f5b335", "#2fc79a", "#e690c0", "#a5dcff", "#f57b3a", "#a98bf0", "#d6d060"],
}
_NAMED = {
    "light": {"paper": "#ffffff", "ink": "#1c2330", "muted": "#5d6675", "grid": "#dde1e8", "black": "#000000",
              "red": "#d62020", "blue": "#1f3fe0", "cyan": "#00a9bf", "magenta": "#cf1fcf"},
    "dark": {"paper": "#12161d", "ink": "#e9edf3", "muted": "#9fa9b8", "grid": "#323a47", "black": "#ffffff",
             "red": "#ff6b6b", "blue": "#7a92ff", "cyan": "#2fdcf0", "magenta": "#ff66ff"},
}  # fmt: skip
# For a number from 0 to 1, in ten steps. It runs one way in lightness, and keeps clear of the first classes' tints.
_RAMP_COLORS = {
    "light": ["#fcbccf", "#f99fc1", "#f381b5", "#e961a9", "#d6429e",
              "#bb2a94", "#971b88", "#71157b", "#4d126a", "#2c0e52"],
    "dark": ["#4a2466", "#662a7d", "#85308c", "#a53895", "#c4459b",
             "#dd5ba1", "#ee7aad", "#f79bbd", "#fbbdd0", "#fddfe6"],
}  # fmt: skip
RAMP = [f"ramp{step}" for step in range(1, 11)]
BAND_COLORS = [*RAMP, "grid"]  # The last is for a band whose colours are not known yet.
DASHES: dict[str, list[float]] = {
    "solid": [],
    "dash": [4, 2.5],
    "dot": [1, 2],
    "dashdot": [5, 2, 1, 2],
    "long": [8, 3],
    "dashdots": [5, 2, 1, 2, 1, 2],
}
REGION_OPACITY = 0.2
DEEPEST_SHADE = 0.6  # Markers of the same colour must still stand out.
SHADE_STEPS = [DEEPEST_SHADE * step / 5 for step in range(6)]  # For the legend.
EYE = (0.4, -1.6, 1.25)  # From where a plot in three dimensions is first seen.
TEXT_SIZES = {"title": 17, "body": 15, "small": 13, "hint": 17}
# A legend's samples that are markers: the shape, size and hollowness of each. Others: dots, hatch, ramp, shades, none.
SAMPLES: dict[str, list[tuple[str, float, bool]]] = {
    "hollow": [("circle", 4, True)],
    "ringed": [("circle", 2.2, True), ("triangle", 5.6, True)],
    "square": [("square", 6, True)],
    "cross": [("cross", 4, False)],
    "star": [("star", 5, False)],
    "ball": [("circle", 6.5, True)],
    "diamond": [("diamond", 3.6, True)],
}
GOLDEN_RATIO = 0.618034  # Hues this far apart never come close to repeating.


def _polygon(radii: list[float], turn: float = 0) -> list[list[float]]:
    """Corners at these distances from the centre, evenly spaced from the top and turned by a share of a step."""
    angles = 2 * np.pi * (np.arange(len(radii)) + turn) / len(radii)
    directions = np.column_stack([np.sin(angles), np.cos(angles)])
    return np.round(directions * np.array(radii)[:, None], 3).tolist()


_HALF_A_PLUS = [[x * 0.42, y * 0.42] for x, y in ((1, 3), (1, 1), (3, 1), (3, -1), (1, -1), (1, -3))]
SHAPES = {
    "circle": _polygon([1.0] * 20),
    "triangle": _polygon([1.4] * 3),
    "square": _polygon([1.25] * 4, turn=0.5),
    "diamond": _polygon([1.3] * 4),
    "wedge": _polygon([1.4] * 3, turn=0.5),
    "plus": _HALF_A_PLUS + [[-x, -y] for x, y in _HALF_A_PLUS],
    "pentagon": _polygon([1.15] * 5),
    "star": _polygon([1.5, 0.62] * 5),
    "cross": _polygon([1.5, 0.3] * 4, turn=1),
}
CLASS_SHAPES = [name for name in SHAPES if name not in ("star", "cross")]  # Those two are no training points.


def class_shape(number: int) -> str:
    return CLASS_SHAPES[number % len(CLASS_SHAPES)]


def _class_colors(mode: str) -> list[str]:
    colors = list(_FIRST_COLORS[mode])
    darkest = 0.34 if mode == "light" else 0.52
    for number in range(len(colors), MAX_CLASSES):
        hue = number * GOLDEN_RATIO % 1
        lightness = darkest + 0.11 * (number % 3)
        channels = colorsys.hls_to_rgb(hue, lightness, 0.65)
        colors.append("#" + "".join(f"{round(255 * channel):02x}" for channel in channels))
    return colors


PALETTES: dict[str, dict[Any, str]] = {
    mode: dict(enumerate(_class_colors(mode))) | named | dict(zip(RAMP, _RAMP_COLORS[mode], strict=True))
    for mode, named in _NAMED.items()
}


def color_of(color: int | str, mode: str) -> str:
    """Grey for a class past the last colour, which only the library's own pictures can have."""
    return PALETTES[mode].get(color, PALETTES[mode]["muted"])


def tint_of(color: int | str, share: float, mode: str) -> str:
    """So much of the colour, mixed into the paper's."""
    own, paper = (np.array(list(bytes.fromhex(color_of(name, mode)[1:]))) for name in (color, "paper"))
    return "#" + np.rint(paper + share * (own - paper)).astype(np.uint8).tobytes().hex()


FOR_BROWSER = {
    "palettes": PALETTES,
    "shapes": SHAPES,
    "classShapes": CLASS_SHAPES,
    "dashes": DASHES,
    "samples": SAMPLES,
    "regionOpacity": REGION_OPACITY,
    "shadeSteps": SHADE_STEPS,
    "ramp": RAMP,
    "bandColors": BAND_COLORS,
}
