"""Figures for the browser: zlib of a length, JSON, and the arrays that the JSON points into.

A layer that several frames share travels once.
"""

import hashlib
import json
import struct
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from nnlab.figures.model import Figure, Layer
from nnlab.figures.theme import FOR_BROWSER

_TYPES = {"u": "<u1", "b": "<u1", "i": "<i4", "f": "<f8"}


@cache
def web_source(*names: str) -> str:
    return "\n".join((Path(__file__).parent / "web" / name).read_text(encoding="utf-8") for name in names)


def viewer_script() -> str:
    return f"const THEME = {json.dumps(FOR_BROWSER)};\n" + web_source("regions.js", "paint.js", "viewer.js")


class Packet:
    def __init__(self) -> None:
        self._layers: dict[str, Any] = {}
        self._arrays: dict[str, bytes] = {}
        self.frames: dict[int, Any] = {}

    def _plain(self, value: Any) -> Any:
        if value is None or type(value) in (str, int, float, bool):
            return value
        if isinstance(value, np.ndarray):
            content = value.astype(_TYPES[value.dtype.kind], copy=False).tobytes()
            name = hashlib.sha1(content, usedforsecurity=False).hexdigest()[:16]
            self._arrays[name] = content
            return {"array": name, "type": _TYPES[value.dtype.kind][1:], "shape": value.shape}
        if isinstance(value, dict) or hasattr(value, "_asdict"):
            return {
                key: self._plain(part) for key, part in (value if isinstance(value, dict) else value._asdict()).items()
            }
        if isinstance(value, list | tuple | range):
            return [self._plain(part) for part in value]
        return value.item() if isinstance(value, np.generic) else value

    def _layer(self, layer: Layer) -> str:
        plain = {"kind": type(layer).__name__, **self._plain(vars(layer))}
        name = hashlib.sha1(repr(plain).encode(), usedforsecurity=False).hexdigest()[:16]
        self._layers[name] = plain
        return name

    def add(self, stop: int, figure: Figure) -> None:
        panels = [
            vars(panel) | {"layers": [self._layer(layer) for layer in panel.layers], "gutter": panel.gutter}
            for panel in figure.panels
        ]
        self.frames[stop] = self._plain(vars(figure) | {"panels": panels, "slider": None})

    def pack(self, **header: Any) -> bytes:
        places, end = {}, 0
        for name, content in self._arrays.items():
            places[name], end = end, end + len(content) + -len(content) % 8
        text = json.dumps(
            self._plain(header) | {"frames": self.frames, "layers": self._layers, "places": places}
        ).encode()
        parts = [struct.pack("<Q", len(text)), text, *self._arrays.values()]
        return zlib.compress(b"".join(part + bytes(-len(part) % 8) for part in parts), 1)
