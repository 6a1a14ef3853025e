"""A scene's picture to take away: PNG, SVG, PDF, and the slider's sweep as a GIF or an offline page."""

import base64
import io
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from nnlab import checks
from nnlab.errors import InputError
from nnlab.files import write_whole
from nnlab.render import web
from nnlab.render.parts import Picture, Size, Slider
from nnlab.render.serialization import Packet
from nnlab.render.theme import PALETTES
from nnlab.scene.model import Scene
from nnlab.views.catalogue import draw
from nnlab.views.common.context import RenderOptions

FORMATS = ("png", "svg", "pdf", "gif", "html")
MAX_GIF_FRAMES = 26
N_KEPT_COLORS = 40
PRINT_DENSITY = 2
SWEEP_DENSITY = 1.5
DRAFT_DENSITY = 0.05  # Enough for finding out how large the maps will be.
SMALLEST_SIDE = 200


class PageFormat(NamedTuple):
    size: Size
    has_aside: bool = True
    scale: float = 2  # A PNG's dots for each pixel.


PRESETS = {
    "screen": PageFormat((1020, 620)),
    "slide": PageFormat((960, 540)),
    "column": PageFormat((336, 400), has_aside=False, scale=300 / 96),  # 3.5 inches wide, at 300 dots an inch.
}


class _Printer:
    """Draws one scene, or the stops of its slider, with maps that fit a page."""

    def __init__(self, scene: Scene, page: PageFormat, density: float, has_caption: bool = True) -> None:
        from nnlab.render.matplotlib.page import map_sizes  # The app loads Matplotlib only for a download.

        self._scene = scene
        self._page = page
        self._draft = self._drawn(scene, RenderOptions(density=DRAFT_DENSITY))
        self._options = RenderOptions(map_sizes=map_sizes(self._draft, page.size, has_caption), density=density)

    def _drawn(self, scene: Scene, options: RenderOptions) -> Picture:
        picture = draw(scene, options)
        return picture if self._page.has_aside else replace(picture, aside=())

    def picture(self) -> Picture:
        return self._drawn(self._scene, self._options)

    @property
    def slider(self) -> Slider:
        if self._draft.slider is None:
            raise InputError("This picture has no slider, so there is nothing to sweep. Export it as PNG, SVG or PDF.")
        return self._draft.slider

    def sweep(self, stops: Sequence[float]) -> dict[float, Picture]:
        """The picture at each stop, less those where it cannot be drawn, such as a k above the number of rows."""
        pictures = {}
        for stop in stops:
            with suppress(InputError):
                pictures[stop] = self._drawn(self._scene.updated({self.slider.path: stop}), self._options)
        return pictures


def _few_stops(slider: Slider) -> Sequence[float]:
    return slider.stops[:: math.ceil(len(slider.stops) / MAX_GIF_FRAMES)]


def _shared_palette(frame: Image.Image) -> Image.Image:
    """The commonest colours are kept as they are: a quantiser alone merges the regions' pale tints."""
    by_count = sorted(frame.getcolors(maxcolors=2**24) or [], reverse=True)
    kept = np.ravel([color for _, color in by_count[:N_KEPT_COLORS]]).tolist()
    palette = frame.quantize(256 - N_KEPT_COLORS, Image.Quantize.MAXCOVERAGE)
    palette.putpalette([*kept, *(palette.getpalette() or [])])
    return palette


def _gif(scene: Scene, page: PageFormat, mode: str) -> bytes:
    from nnlab.render.matplotlib.page import render

    printer = _Printer(scene, page, SWEEP_DENSITY, has_caption=False)
    frames = []
    for picture in printer.sweep(_few_stops(printer.slider)).values():
        png = render(picture, page.size, "png", mode, scale=1, has_caption=False)
        frames.append(Image.open(io.BytesIO(png)).convert("RGB"))
    palette = _shared_palette(frames[0])
    first, *others = (
        frame.resize(frames[0].size).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
    )
    there_and_back = others + others[-2::-1]
    # Where the sweep shows every stop, the steps are large and each needs time to be read.
    milliseconds = 400 if len(printer.slider.stops) <= MAX_GIF_FRAMES else 160
    content = io.BytesIO()
    first.save(content, "GIF", save_all=True, append_images=there_and_back, duration=milliseconds, loop=0)
    return content.getvalue()


def _offline_page(scene: Scene, page: PageFormat, mode: str) -> bytes:
    printer = _Printer(scene, page, SWEEP_DENSITY)
    slider = printer.slider
    value = scene.get(slider.path)  # It may have been typed, and be none of the stops.
    stops = slider.stops if slider.ahead else _few_stops(slider)
    pictures = printer.sweep(sorted({*stops, value}))
    packet = Packet()
    for number, picture in enumerate(pictures.values()):
        packet.add(number, replace(picture, tools=""))
    packed = packet.pack(slider=slider._replace(stops=list(pictures), most=max(pictures)), value=value, mode=mode)

    html = (web.FOLDER / "offline.html").read_text(encoding="utf-8")
    fillings = {
        "STYLE": web.style_sheet(),
        "PAPER": PALETTES[mode]["paper"],
        "MUTED": PALETTES[mode]["muted"],
        "PACKET": base64.b64encode(packed).decode(),
        "SCRIPT": web.bundle(),
    }
    for name, text in fillings.items():
        html = html.replace(f"@{name}@", text)
    return html.encode()


def export(scene: Scene, kind: str, page: PageFormat, mode: str = "light") -> bytes:
    from nnlab.render.matplotlib.page import render

    checks.one_of("The theme", mode, PALETTES)
    checks.one_of("The file's ending", kind, FORMATS)
    if kind == "html":
        return _offline_page(scene, page, mode)
    if kind == "gif":
        return _gif(scene, page, mode)
    return render(_Printer(scene, page, PRINT_DENSITY).picture(), page.size, kind, mode, scale=page.scale)


def save_figure(
    scene: Scene, path: str | PathLike[str], preset: str = "screen", *, size: Size | None = None, theme: str = "light"
) -> None:
    """Write a scene's picture to a file.

    Parameters
    ----------
    scene : Scene
        What to draw.
    path : str or path
        Its ending chooses the format: ``.png``, ``.svg`` or ``.pdf``; or, for the slider's whole sweep, ``.gif`` or
        ``.html``.
    preset : {"screen", "slide", "column"}, default="screen"
        As on a laptop, 16:9, or 3.5 inches wide with the main part alone.
    size : tuple of int, default=None
        Width and height in pixels, in place of the preset's. The page grows taller if its parts need that.
    theme : {"light", "dark"}, default="light"
        The colours.

    Raises
    ------
    InputError
        If the picture cannot be drawn, for instance with a k above the number of rows. No file is written.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> from nnlab import Scene, save_figure
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_figure(Scene(data={"name": "spirals"}, rule="hc"), Path(folder) / "map.pdf", "column")
    ...     (Path(folder) / "map.pdf").read_bytes()[:4]
    b'%PDF'
    """
    page = PRESETS[checks.one_of("preset", preset, PRESETS)]
    if size is not None:
        width, height = (checks.whole("Each side of size", side, SMALLEST_SIDE) for side in size)
        page = page._replace(size=(width, height))
    kind = Path(path).suffix.lower().removeprefix(".")
    write_whole(Path(path), export(scene, kind, page, theme))
