"""A scene's picture to take away: PNG, SVG, PDF, the slider's sweep as a GIF, and an offline page."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from nnlab import checks
from nnlab.errors import InputError
from nnlab.files import write_whole
from nnlab.render import web
from nnlab.render.parts import Map, Picture, Size, Slider, Solid, Text, Words, words
from nnlab.render.theme import PALETTES
from nnlab.scene.model import Scene
from nnlab.stopping import checkpoint, counted
from nnlab.views.catalogue import draw
from nnlab.views.common.context import RenderOptions
from nnlab.views.offline import OfflinePicture, evenly
from nnlab.views.selection import check_parts, part_names, with_only

FORMATS = ("png", "svg", "pdf", "gif", "html")
MAX_GIF_FRAMES = 26
GIF_MILLISECONDS = 160 * MAX_GIF_FRAMES  # For the way there.
ROOM_FOR_A_PICTURE = 4_500_000  # Bytes of an offline page.
N_KEPT_COLORS = 40
PRINT_DENSITY = 2
SWEEP_DENSITY = 1.5
DRAFT_DENSITY = 0.05  # Enough for finding out how large the maps will be.
SMALLEST_SIDE = 200


class PageFormat(NamedTuple):
    size: Size
    has_aside: bool = True  # Unless ``parts`` says otherwise.
    scale: float = 2  # A PNG's dots for each pixel.
    is_slide: bool = False
    parts: Sequence[str] | None = None


# Type has one size in pixels, so a slide of fewer pixels has larger type. It is the first of these that its parts fit.
SLIDE_SIZES = ((576, 324), (720, 405), (960, 540))
SLIDE_MAP_SHARE = 0.6

PRESETS = {
    "screen": PageFormat((1020, 620)),
    "slide": PageFormat(SLIDE_SIZES[-1], has_aside=False, is_slide=True),
    "column": PageFormat((336, 400), has_aside=False, scale=300 / 96),  # 3.5 inches wide, at 300 dots an inch.
}


def _with_words_beside(picture: Picture) -> Picture:
    """A lone map takes a slide's whole height. Its heading, legend and caption stand beside it."""
    (first, *others) = [*picture.main, *picture.aside]
    if others or not isinstance(first, Map | Solid):
        return picture
    heading = [text._replace(text=line) for text in first.heading for line in text.text.split("  ·  ")]
    aside = [Words(name="heading", heading=heading, keys=picture.legend)]
    if picture.caption:
        aside.append(words("caption", Text(picture.caption, "small")))
    main = [replace(first, heading=())]
    return replace(picture, main=main, aside=aside, main_share=SLIDE_MAP_SHARE, legend=(), caption="")


class _Printer:
    """Draws one scene, or the stops of its slider, with the chosen parts and with maps that fit a page."""

    def __init__(self, scene: Scene, page: PageFormat, density: float, kind: str) -> None:
        from nnlab.render.matplotlib.page import fits, map_sizes  # The app loads Matplotlib only for a download.

        whole = draw(scene, RenderOptions(density=DRAFT_DENSITY))
        parts = part_names(whole).usual(page.has_aside) if page.parts is None else page.parts
        check_parts(whole, parts)
        self._scene = scene
        self._parts = [name for name in parts if (name, kind) != ("caption", "gif")]  # It would flicker.
        self._is_slide = page.is_slide and kind != "html"  # That is laid out by the browser that opens it.
        self.draft = self._arranged(whole)

        self.size = page.size
        if self._is_slide:
            self.size = next((size for size in SLIDE_SIZES if fits(self.draft, size)), page.size)
        self.zoom = page.size[0] / self.size[0]
        self._options = RenderOptions(map_sizes=map_sizes(self.draft, self.size), density=density * self.zoom)

    def _arranged(self, picture: Picture) -> Picture:
        chosen = with_only(picture, self._parts)
        return _with_words_beside(chosen) if self._is_slide else chosen

    def picture(self, scene: Scene | None = None) -> Picture:
        return self._arranged(draw(scene or self._scene, self._options))

    @property
    def slider(self) -> Slider:
        if self.draft.slider is None:
            raise InputError(
                "This picture has no slider, so there is nothing to sweep. Export it as PNG, SVG, PDF or HTML."
            )
        return self.draft.slider

    def sweep(self, stops: Sequence[float]) -> Iterator[Picture]:
        """The picture at each stop, less those where it cannot be drawn, such as a k above the number of rows."""
        for stop in counted(stops):
            with suppress(InputError):
                yield self.picture(self._scene.updated({self.slider.path: stop}))


def _shared_palette(frame: Image.Image) -> Image.Image:
    """The commonest colours are kept as they are: a quantiser alone merges the regions' pale tints."""
    by_count = sorted(frame.getcolors(maxcolors=2**24) or [], reverse=True)
    kept = np.ravel([color for _, color in by_count[:N_KEPT_COLORS]]).tolist()
    palette = frame.quantize(256 - N_KEPT_COLORS, Image.Quantize.MAXCOVERAGE)
    palette.putpalette([*kept, *(palette.getpalette() or [])])
    return palette


def _with_palette(frame: Image.Image, palette: Image.Image, size: Size) -> Image.Image:
    checkpoint()
    return frame.resize(size).quantize(palette=palette, dither=Image.Dither.NONE)


def _gif(scene: Scene, page: PageFormat, mode: str) -> bytes:
    from nnlab.render.matplotlib.page import render

    printer = _Printer(scene, page, SWEEP_DENSITY, "gif")
    frames = []
    layouts: dict[object, Any] = {}
    for picture in printer.sweep(evenly(printer.slider.stops, MAX_GIF_FRAMES)):
        png = render(picture, printer.size, "png", mode, scale=printer.zoom, layouts=layouts)
        frames.append(Image.open(io.BytesIO(png)).convert("RGB"))
    palette = _shared_palette(frames[0])
    first, *others = (_with_palette(frame, palette, frames[0].size) for frame in frames)
    there_and_back = others + others[-2::-1]
    # The steps of k are large, and each needs time to be read.
    milliseconds = max(400 if printer.slider.name == "k" else 0, GIF_MILLISECONDS // len(frames))
    content = io.BytesIO()
    first.save(content, "GIF", save_all=True, append_images=there_and_back, duration=milliseconds, loop=0)
    return content.getvalue()


def _offline_page(scene: Scene, page: PageFormat, mode: str) -> bytes:
    printer = _Printer(scene, page, SWEEP_DENSITY, "html")
    # The canvas draws everything flat, so Plotly's megabytes come along only for three dimensions.
    is_solid = any(isinstance(part, Solid) for part in printer.draft.parts())
    packet = OfflinePicture(scene, printer.picture, mode if is_solid else None).as_text(ROOM_FOR_A_PICTURE)
    return web.offline_page("Nearest Neighbor Lab", "offline_picture", packet, mode, has_plotly=is_solid)


def export(scene: Scene, kind: str, page: PageFormat, mode: str = "light") -> bytes:
    from nnlab.render.matplotlib.page import render

    checks.one_of("The theme", mode, PALETTES)
    checks.one_of("The file's ending", kind, FORMATS)
    if kind == "html":
        return _offline_page(scene, page, mode)
    if kind == "gif":
        return _gif(scene, page, mode)
    printer = _Printer(scene, page, PRINT_DENSITY, kind)
    return render(printer.picture(), printer.size, kind, mode, scale=page.scale * printer.zoom)


def save_figure(
    scene: Scene,
    path: str | PathLike[str],
    preset: str = "screen",
    *,
    size: Size | None = None,
    theme: str = "light",
    parts: Sequence[str] | None = None,
) -> None:
    """Write a scene's picture to a file.

    Parameters
    ----------
    scene : Scene
        What to draw.
    path : str or path
        Its ending chooses the format: ``.png``, ``.svg`` or ``.pdf``; ``.gif`` for the slider's whole sweep; or
        ``.html`` for a page whose slider works, and on which a tap explains.
    preset : {"screen", "slide", "column"}, default="screen"
        As on a laptop; 16:9 with large type; or 3.5 inches wide. The last two have the map alone.
    size : tuple of int, default=None
        Width and height in pixels, in place of the preset's. The page grows taller if its parts need that.
    theme : {"light", "dark"}, default="light"
        The colours.
    parts : sequence of str, default=None
        The parts to draw in place of the preset's, such as ``["map", "errors", "legend", "caption"]``. A name that
        the picture lacks is refused with a list of those that it has.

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
        page = page._replace(size=(width, height), is_slide=False)
    if parts is not None:
        page = page._replace(parts=[parts] if isinstance(parts, str) else list(parts))
    kind = Path(path).suffix.lower().removeprefix(".")
    write_whole(Path(path), export(scene, kind, page, theme))
