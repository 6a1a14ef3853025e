"""Pictures for the browser: zlib of a length, JSON, and the arrays that the JSON points into.

``web/packet.js`` reads them. A layer or an array that several frames share travels once, and not at all if the browser
has it already. Each is known by a *name*, which is a digest of its content.
"""

import hashlib
import json
import math
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnlab.render.layers import Bars, Labels, Layer, Lines, Markers
from nnlab.render.parts import Chart, Grid, Part, Picture, Plot
from nnlab.runs import Runs

QUICK, SMALL = 1, 6  # Levels of zlib. The second takes twice as long, and saves a fifth.

_ARRAY_TYPES = {"u": "u1", "b": "u1", "i": "i4", "f": "f8"}
_JSON_SCALARS = {str, int, float, bool, type(None)}
_ALIGNMENT = 8  # A typed array in JavaScript must start at a multiple of its item size.
# A map travels as runs of equal pixels.
_LEAST_MEAN_RUN = 8
_LEAST_PIXELS = 1000
_LEAST_NAMED_BYTES = 400  # A smaller array is sent again sooner than it is named.
_LEAST_CURVE_POINTS = 30
_GAP = 2**28  # In the steps of a curve, where it is broken.
_SHARP = 127  # A lesser bend takes one byte. The others are marked with this, and listed apart.
_MOST_LISTED = 600  # Numbers in a layer.
_STEPS_IN_A_PLOT = 3000  # At least. Half a step is then far less than a pixel.


def _digest(content: bytes) -> str:
    return hashlib.sha1(content, usedforsecurity=False).hexdigest()[:12]


def _as_json(content: object, for_array: Callable[[NDArray[Any]], object]) -> bytes:
    def for_others(value: Any) -> object:
        if isinstance(value, np.ndarray):
            return for_array(value)
        return value.item() if isinstance(value, np.generic) else list(value)

    return json.dumps(content, separators=(",", ":"), default=for_others, check_circular=False).encode()


def _plain(value: Any) -> Any:
    """With its named tuples as dictionaries, since JSON would drop their names."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    # Most items are plain already, and a call for each would double the time.
    if isinstance(value, dict):
        return {key: own if type(own) in _JSON_SCALARS else _plain(own) for key, own in value.items()}
    if isinstance(value, (list, tuple)):
        return [own if type(own) in _JSON_SCALARS else _plain(own) for own in value]
    return value


def _padded(content: bytes) -> bytes:
    return content + bytes(-len(content) % _ALIGNMENT)


def _runs(image: NDArray[np.uint8]) -> bytes | None:
    """Each run's value, then each length's low byte, then each one's high byte. None if it has too many runs."""
    values, lengths, _ = Runs.of(image)
    if len(values) > image.size // _LEAST_MEAN_RUN:
        return None
    low, high = lengths.astype("<u2").view(np.uint8).reshape(-1, 2).T
    return values.tobytes() + low.tobytes() + high.tobytes()


class _Encoded(NamedTuple):
    """An array as it travels."""

    name: str
    form: dict[str, Any]  # How to read the content.
    content: bytes


def _encoded(array: NDArray[Any]) -> _Encoded:
    item_type = "f4" if array.dtype == np.float32 else _ARRAY_TYPES[array.dtype.kind]
    form: dict[str, Any] = {"type": item_type, "shape": array.shape}
    is_image = array.ndim == 2 and array.size >= _LEAST_PIXELS and array.dtype == np.uint8
    content = _runs(array) if is_image else None
    if content is None:
        content = array.astype(f"<{item_type}", copy=False).tobytes()
    else:
        form["runs"] = len(content) // 3
    return _Encoded(_digest(f"{item_type}{array.shape}".encode() + content), form, content)


def _curve(xy: NDArray[Any], chart: Chart) -> dict[str, Any]:
    """In whole steps that are too small to see. On a smooth curve their second differences, the bends, are tiny."""
    low = np.array([chart.x.low, chart.y.low])
    step = (np.array([chart.x.high, chart.y.high]) - low) / _STEPS_IN_A_PLOT
    steps = np.rint((xy - low) / step).clip(1 - _GAP, _GAP - 1)
    steps[np.isnan(steps)] = _GAP
    from_rest = np.zeros((2, 2 + len(xy)), np.int64)  # Each axis starts with two zeros.
    from_rest[:, 2:] = steps.T
    bends = np.diff(from_rest, n=2).ravel()
    is_sharp = abs(bends) >= _SHARP
    return {
        "bends": (_SHARP + np.where(is_sharp, _SHARP, bends)).astype(np.uint8),
        "sharp": bends[is_sharp],
        "low": low.tolist(),
        "step": step.tolist(),
    }


def _fields(value: Layer | Part) -> dict[str, Any]:
    return {"kind": type(value).__name__, **vars(value)}


def _is_small(layer: Layer) -> bool:
    """And not of the data's own rows, whose tips show their values in full."""
    n_numbers = sum(value.size for value in vars(layer).values() if isinstance(value, np.ndarray))
    return (
        n_numbers <= _MOST_LISTED
        and isinstance(layer, Lines | Markers | Bars | Labels)
        and getattr(layer, "rows", None) is None
    )


def _listed(array: NDArray[Any], plot: Plot) -> dict[str, Any]:
    """As numbers in the JSON, with only the digits that a screen can show."""
    item_type = _ARRAY_TYPES[array.dtype.kind]
    if array.dtype.kind == "f":
        extent = min(abs(axis.high - axis.low) for axis in (plot.x, plot.y))
        decimals = max(math.ceil(math.log10(_STEPS_IN_A_PLOT / extent)), 2)
        array = array.round(decimals)
    numbers = [number if math.isfinite(number) else None for number in array.ravel().tolist()]  # JSON has no NaN.
    return {"list": numbers, "type": item_type, "shape": array.shape}


def _written_out(layer: Layer, plot: Plot) -> dict[str, Any]:
    return {key: _listed(own, plot) if isinstance(own, np.ndarray) else own for key, own in _fields(layer).items()}


class Packet:
    """``plotly_mode`` is the theme in which Plotly draws the plots that stand still. With None, the canvas does.

    ``known`` are the names of the layers and arrays that the browser has already.
    """

    def __init__(self, plotly_mode: str | None = None, known: Collection[str] = ()) -> None:
        self.frames: dict[int, Any] = {}
        self._variants: dict[int, dict[int, Any]] = defaultdict(dict)  # By stop: those of one stop are most alike.
        self._plotly_mode = plotly_mode
        self._known = set(known)
        self._layers: list[dict[str, Any]] = []
        self._layer_numbers: dict[str, int] = {}  # By name.
        self._encodings: dict[int, tuple[NDArray[Any], _Encoded]] = {}  # By id. Holding an array keeps its id its own.

    def add(self, stop: int, picture: Picture) -> None:
        """The picture at one stop of its slider."""
        self.frames[stop] = self._frame(picture, is_variant=False)

    def add_variant(self, place: int, stop: int, picture: Picture) -> None:
        """The same with the query at another place. Variants are many, so what is new in one is written small."""
        self._variants[stop][place] = self._frame(picture, is_variant=True)

    def pack(self, level: int = QUICK, **header: Any) -> bytes:
        arrays = bytearray()
        starts: dict[str, int] = {}

        def pointer_to(array: NDArray[Any]) -> dict[str, Any]:
            name, form, content = self._encoding_of(array)
            if name in self._known:
                return {"known": name}
            if name not in starts:
                starts[name] = len(arrays)
                arrays.extend(_padded(content))
            pointer = form | {"start": starts[name]}
            return pointer | {"name": name} if len(content) >= _LEAST_NAMED_BYTES else pointer

        everything = _plain(header) | {"frames": self.frames, "variants": self._variants, "layers": self._layers}
        text = _as_json(everything, for_array=pointer_to)
        return zlib.compress(struct.pack("<Q", len(text)) + _padded(text) + arrays, level)

    def _encoding_of(self, array: NDArray[Any]) -> _Encoded:
        if id(array) not in self._encodings:
            self._encodings[id(array)] = array, _encoded(array)
        return self._encodings[id(array)][1]

    def _frame(self, picture: Picture, is_variant: bool) -> dict[str, Any]:
        return {
            "main": [self._part(part, is_variant) for part in picture.main],
            "aside": [self._part(part, is_variant) for part in picture.aside],
            "main_share": picture.main_share,
            "legend": _plain(picture.legend),
            "caption": picture.caption,
            "tools": picture.tools,
            "progress": picture.progress,
            "is_waiting": picture.is_waiting,
        }

    def _part(self, part: Part, is_variant: bool) -> dict[str, Any]:
        fields = _fields(part)
        if isinstance(part, Grid):
            cells = [self._part(cell, is_variant) if cell else None for cell in fields.pop("parts")]
            return _plain(fields) | {"parts": cells}
        if not isinstance(part, Plot):
            return _plain(fields)
        fields["layers"] = []
        if part.is_still and self._plotly_mode:
            from nnlab.render.plotly import figure_of  # Only a page that has such a plot pays for Plotly.

            return _plain(fields) | {"plotly": figure_of(part, self._plotly_mode).to_json()}
        return _plain(fields) | {"layers": [self._layer_in(part, layer, is_variant) for layer in part.layers]}

    def _layer_in(self, plot: Plot, layer: Layer, is_variant: bool) -> int | dict[str, Any]:
        """Its number in the packet's list or, where that would take more room, the layer itself."""
        fields = _fields(layer)
        is_curve = False
        if isinstance(layer, Lines) and isinstance(plot, Chart) and len(layer.xy) >= _LEAST_CURVE_POINTS:
            fields["xy"] = _curve(layer.xy, plot)
            is_curve = True
        name = _digest(_as_json(fields, for_array=lambda array: self._encoding_of(array).name))
        if name not in self._layer_numbers:
            if is_variant and not is_curve and _is_small(layer):
                return _written_out(layer, plot)
            self._layer_numbers[name] = len(self._layers)
            self._layers.append({"known": name} if name in self._known else fields | {"id": name})
        return self._layer_numbers[name]
