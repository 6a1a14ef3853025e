"""Pictures for the browser: zlib of a length, JSON, and the arrays that the JSON points into.

``web/packet.js`` reads them. A layer that several frames share travels once.
"""

import hashlib
import json
import math
import struct
import zlib
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnlab.render.layers import Bars, Labels, Layer, Lines, Markers
from nnlab.render.parts import Chart, Grid, Part, Picture, Plot
from nnlab.runs import Runs

Arrays = dict[str, bytes]  # By the digest of each.

QUICK, SMALL = 1, 6  # Levels of zlib. The second takes twice as long, and saves a fifth.

_ARRAY_TYPES = {"u": "u1", "b": "u1", "i": "i4", "f": "f8"}
_JSON_SCALARS = {str, int, float, bool, type(None)}
_ALIGNMENT = 8  # A typed array in JavaScript must start at a multiple of its item size.
# A map travels as runs of equal pixels.
_LEAST_MEAN_RUN = 8
_LEAST_PIXELS = 1000
_LEAST_CURVE_POINTS = 30
_GAP = 2**28  # In the steps of a curve, where it is broken.
_MOST_LISTED = 600  # Numbers in a layer.
_STEPS_IN_A_PLOT = 3000  # At least. Half a step is then far less than a pixel.


def _digest(content: bytes) -> str:
    return hashlib.sha1(content, usedforsecurity=False).hexdigest()[:16]


def _as_json(content: object) -> bytes:
    return json.dumps(content, separators=(",", ":")).encode()


def _padded(content: bytes) -> bytes:
    return content + bytes(-len(content) % _ALIGNMENT)


def _runs(image: NDArray[np.uint8]) -> bytes | None:
    """Each run's value, then each length's low byte, then each one's high byte. None if it has too many runs."""
    values, lengths, _ = Runs.of(image)
    if len(values) > image.size // _LEAST_MEAN_RUN:
        return None
    low, high = lengths.astype("<u2").view(np.uint8).reshape(-1, 2).T
    return values.tobytes() + low.tobytes() + high.tobytes()


def _encoded(array: NDArray[Any]) -> tuple[dict[str, Any], bytes]:
    """What stands for it in the JSON, and its bytes."""
    item_type = "f4" if array.dtype == np.float32 else _ARRAY_TYPES[array.dtype.kind]
    pointer: dict[str, Any] = {"type": item_type, "shape": array.shape}
    is_image = array.ndim == 2 and array.size >= _LEAST_PIXELS and array.dtype == np.uint8
    content = _runs(array) if is_image else None
    if content is None:
        content = array.astype(f"<{item_type}", copy=False).tobytes()
    else:
        pointer["runs"] = len(content) // 3
    pointer["array"] = _digest(content)
    return pointer, _padded(content)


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


class Packet:
    """``plotly_mode`` is the theme in which Plotly draws the plots that stand still. With None, the canvas does.

    ``known_layers`` are the names of those that the browser has already.
    """

    def __init__(self, plotly_mode: str | None = None, known_layers: Collection[str] = ()) -> None:
        self._known_layers = set(known_layers)
        self.frames: dict[int, Any] = {}
        self._variants: dict[int, dict[int, Any]] = defaultdict(dict)  # By stop: those of one stop are most alike.
        self._plotly_mode = plotly_mode
        self._layers: dict[str, Any] = {}
        self._arrays: Arrays = {}
        # By id. Holding an array keeps its id its own.
        self._encoded: dict[int, tuple[NDArray[Any], dict[str, Any], bytes]] = {}

    def add(self, stop: int, picture: Picture) -> None:
        """The picture at one stop of its slider."""
        self.frames[stop] = self._frame(picture, is_variant=False)

    def add_variant(self, place: int, stop: int, picture: Picture) -> None:
        """The same with the query at another place. Variants are many, so what is new in one is written small."""
        self._variants[stop][place] = self._frame(picture, is_variant=True)

    def pack(self, level: int = QUICK, **header: Any) -> bytes:
        content = self._plain(header) | {"frames": self.frames, "variants": self._variants, "layers": self._layers}
        content["offsets"] = {}
        offset = 0
        for name, array in self._arrays.items():
            content["offsets"][name] = offset
            offset += len(array)
        text = _as_json(content)
        pieces = [struct.pack("<Q", len(text)), _padded(text), *self._arrays.values()]
        return zlib.compress(b"".join(pieces), level)

    def _frame(self, picture: Picture, is_variant: bool) -> dict[str, Any]:
        return {
            "main": [self._part(part, is_variant) for part in picture.main],
            "aside": [self._part(part, is_variant) for part in picture.aside],
            "main_share": picture.main_share,
            "legend": self._plain(picture.legend),
            "caption": picture.caption,
            "tools": picture.tools,
            "progress": picture.progress,
            "is_waiting": picture.is_waiting,
        }

    def _part(self, part: Part, is_variant: bool) -> dict[str, Any]:
        fields = {"kind": type(part).__name__, **vars(part)}
        if isinstance(part, Grid):
            cells = [self._part(cell, is_variant) if cell else None for cell in fields.pop("parts")]
            return self._plain(fields) | {"parts": cells}
        if not isinstance(part, Plot):
            return self._plain(fields)
        fields["layers"] = []
        if part.is_still and self._plotly_mode:
            from nnlab.render.plotly import figure_of  # Only a page that has such a plot pays for Plotly.

            return self._plain(fields) | {"plotly": figure_of(part, self._plotly_mode).to_json()}
        return self._plain(fields) | {"layers": [self._layer_in(part, layer, is_variant) for layer in part.layers]}

    def _layer_in(self, plot: Plot, layer: Layer, is_variant: bool) -> str | dict[str, Any]:
        if isinstance(layer, Lines) and isinstance(plot, Chart) and len(layer.xy) >= _LEAST_CURVE_POINTS:
            return self._layer(layer, xy=self._curve(layer.xy, plot))
        if is_variant and _is_small(layer) and self._written(layer)[0] not in self._layers:
            return self._small_layer(layer, plot)
        return self._layer(layer)

    def _curve(self, xy: NDArray[Any], chart: Chart) -> dict[str, Any]:
        """In whole steps that are too small to see. On a smooth curve their second differences are nearly all 0."""
        low = np.array([chart.x.low, chart.y.low])
        step = (np.array([chart.x.high, chart.y.high]) - low) / _STEPS_IN_A_PLOT
        steps = np.rint((xy - low) / step).clip(1 - _GAP, _GAP - 1)
        steps[np.isnan(steps)] = _GAP
        bends = np.diff(steps.astype(np.int32), n=2, axis=0, prepend=np.zeros((2, 2), np.int32))
        return {"bends": np.ascontiguousarray(bends.T), "low": low.tolist(), "step": step.tolist()}

    def _layer(self, layer: Layer, **replaced: Any) -> str:
        name, plain, arrays = self._written(layer, **replaced)
        if name not in self._known_layers:
            self._layers[name] = plain
            self._arrays |= arrays
        return name

    def _written(self, layer: Layer, **replaced: Any) -> tuple[str, dict[str, Any], Arrays]:
        """A name that stands for its content, its JSON, and the arrays which that points to."""
        arrays: Arrays = {}
        plain = {"kind": type(layer).__name__, **self._plain(vars(layer) | replaced, arrays)}
        return _digest(repr(plain).encode()), plain, arrays

    def _small_layer(self, layer: Layer, plot: Plot) -> dict[str, Any]:
        """Written out in its place, since a name would take more room than its numbers."""
        plain: dict[str, Any] = {"kind": type(layer).__name__}
        for name, value in vars(layer).items():
            plain[name] = _listed(value, plot) if isinstance(value, np.ndarray) else self._plain(value)
        return plain

    def _plain(self, value: Any, arrays: Arrays | None = None) -> Any:
        """The value in JSON's own types. It points to its arrays, which go into ``arrays`` or else the packet."""
        if isinstance(value, np.ndarray):
            if id(value) not in self._encoded:
                self._encoded[id(value)] = (value, *_encoded(value))
            _, pointer, content = self._encoded[id(value)]
            (self._arrays if arrays is None else arrays)[pointer["array"]] = content
            return pointer
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, (str, int, float)):
            return value
        if hasattr(value, "_asdict"):
            value = value._asdict()
        # Most items are plain already, and a call for each would double the time.
        if isinstance(value, dict):
            return {key: own if type(own) in _JSON_SCALARS else self._plain(own, arrays) for key, own in value.items()}
        return [own if type(own) in _JSON_SCALARS else self._plain(own, arrays) for own in value]
