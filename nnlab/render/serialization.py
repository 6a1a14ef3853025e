"""Pictures for the browser: zlib of a length, JSON, and the arrays that the JSON points into.

``web/packet.js`` reads them. A layer that several frames share travels once.
"""

import hashlib
import json
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnlab.render.layers import Layer
from nnlab.render.parts import Grid, Part, Picture, Plot

_ARRAY_TYPES = {"u": "u1", "b": "u1", "i": "i4", "f": "f8"}
_ALIGNMENT = 8  # A typed array in JavaScript must start at a multiple of its item size.


def _digest(content: bytes) -> str:
    return hashlib.sha1(content, usedforsecurity=False).hexdigest()[:16]


def _padded(content: bytes) -> bytes:
    return content + bytes(-len(content) % _ALIGNMENT)


class Packet:
    """``plotly_mode`` is the theme in which Plotly draws the plots that stand still. With None, the canvas does."""

    def __init__(self, plotly_mode: str | None = None) -> None:
        self.frames: dict[int, Any] = {}
        self._plotly_mode = plotly_mode
        self._layers: dict[str, Any] = {}
        self._arrays: dict[str, bytes] = {}

    def add(self, stop: int, picture: Picture) -> None:
        """The picture at one stop of its slider."""
        self.frames[stop] = {
            "main": [self._part(part) for part in picture.main],
            "aside": [self._part(part) for part in picture.aside],
            "main_share": picture.main_share,
            "legend": self._plain(picture.legend),
            "caption": picture.caption,
            "tools": picture.tools,
            "progress": picture.progress,
            "is_waiting": picture.is_waiting,
        }

    def pack(self, **header: Any) -> bytes:
        content = self._plain(header) | {"frames": self.frames, "layers": self._layers, "offsets": {}}
        offset = 0
        for name, array in self._arrays.items():
            content["offsets"][name] = offset
            offset += len(array)
        text = json.dumps(content).encode()
        pieces = [struct.pack("<Q", len(text)), _padded(text), *self._arrays.values()]
        return zlib.compress(b"".join(pieces), level=1)

    def _part(self, part: Part) -> dict[str, Any]:
        fields = {"kind": type(part).__name__, **vars(part)}
        if isinstance(part, Grid):
            cells = [self._part(cell) if cell else None for cell in fields.pop("parts")]
            return self._plain(fields) | {"parts": cells}
        if isinstance(part, Plot) and part.is_still and self._plotly_mode:
            from nnlab.render.plotly import figure_of  # Only a page that has such a plot pays for Plotly.

            fields["layers"] = []
            fields["plotly"] = figure_of(part, self._plotly_mode).to_json()
        elif isinstance(part, Plot):
            fields["layers"] = [self._layer(layer) for layer in part.layers]
        return self._plain(fields)

    def _layer(self, layer: Layer) -> str:
        plain = {"kind": type(layer).__name__, **self._plain(vars(layer))}
        name = _digest(repr(plain).encode())
        self._layers[name] = plain
        return name

    def _array(self, array: NDArray[Any]) -> dict[str, Any]:
        item_type = "f4" if array.dtype == np.float32 else _ARRAY_TYPES[array.dtype.kind]
        content = array.astype(f"<{item_type}", copy=False).tobytes()
        name = _digest(content)
        self._arrays[name] = _padded(content)
        return {"array": name, "type": item_type, "shape": array.shape}

    def _plain(self, value: Any) -> Any:
        """The value in JSON's own types."""
        if value is None or type(value) in (str, int, float, bool):
            return value
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, np.generic):
            return value.item()
        if hasattr(value, "_asdict"):
            value = value._asdict()
        if isinstance(value, dict):
            return {key: self._plain(item) for key, item in value.items()}
        return [self._plain(item) for item in value]
