"""A scene's picture to take away: PNG, SVG, PDF, the slider's sweep as a GIF or an offline page, and its code."""

import base64
import io
import math
import pprint
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from nnlab import checks
from nnlab.errors import InputError
from nnlab.figures.model import Figure, Look, Slider
from nnlab.figures.pages import draw, rules_shown
from nnlab.figures.theme import PALETTES
from nnlab.figures.wire import Packet, viewer_script, web_source
from nnlab.files import write_whole
from nnlab.rules.catalogue import RULES
from nnlab.scene.model import RuleSpec, Scene

FORMATS = ("png", "svg", "pdf", "gif", "html")
# With legend and caption, a slide is 16:9 and a column 3.5 inches wide.
PRESETS = {"screen": Look(1000, 560), "slide": Look(940, 470), "column": Look(316, 320, compact=True)}
MAX_GIF_FRAMES = 26


def _slider(figure: Figure) -> Slider:
    if figure.slider is None:
        raise InputError("This picture has no slider, so there is nothing to sweep. Export it as PNG, SVG or PDF.")
    return figure.slider


def _sweep(scene: Scene, look: Look, slider: Slider, stops: Sequence[float]) -> dict[float, Figure]:
    """The picture at each stop, less those where it cannot be drawn, such as a k above the number of rows."""
    figures = {}
    for stop in stops:
        with suppress(InputError):
            figures[stop] = draw(scene.updated({slider.path: stop}), look)
    return figures


def _few_stops(slider: Slider) -> Sequence[float]:
    return slider.stops[:: math.ceil(len(slider.stops) / MAX_GIF_FRAMES)]


def _gif(scene: Scene, look: Look, mode: str) -> bytes:
    from PIL import Image

    from nnlab.figures.printing import render

    slider = _slider(draw(scene, look))
    frames = []
    for figure in _sweep(scene, look, slider, _few_stops(slider)).values():
        picture = render(figure, "png", mode, scale=1, caption=False)
        frames.append(Image.open(io.BytesIO(picture)).convert("RGB"))
    # The commonest colours are kept as they are: a quantiser alone merges the regions' pale tints.
    common = sorted(frames[0].getcolors(2**24) or [], reverse=True)[:40]
    palette = frames[0].quantize(216, Image.Quantize.MAXCOVERAGE)
    palette.putpalette([*np.ravel([color for _, color in common]).tolist(), *(palette.getpalette() or [])])
    frames = [frame.resize(frames[0].size).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    rest = frames[1:] + frames[-2:0:-1]
    frames[0].save(
        out := io.BytesIO(),
        "GIF",
        save_all=True,
        append_images=rest,
        duration=160 if slider.name != "k" else 400,
        loop=0,
    )
    return out.getvalue()


def _offline_page(scene: Scene, look: Look, mode: str) -> bytes:
    slider = _slider(draw(scene, look))
    value = scene.get(slider.path)  # It may have been typed, and be none of the stops.
    figures = _sweep(scene, look, slider, sorted({*(slider.stops if slider.ahead else _few_stops(slider)), value}))
    packet = Packet()
    for number, figure in enumerate(figures.values()):
        packet.add(number, replace(figure, tools=""))
    packed = packet.pack(slider=slider._replace(stops=list(figures), most=max(figures)), value=value, mode=mode)
    parts = {
        "STYLE": web_source("viewer.css"),
        "PAPER": PALETTES[mode]["paper"],
        "MUTED": PALETTES[mode]["muted"],
        "SCRIPT": viewer_script(),
        "PACKET": base64.b64encode(packed).decode(),
    }
    page = web_source("offline.html")
    for name, text in parts.items():
        page = page.replace(f"@{name}@", text)
    return page.encode()


def export(scene: Scene, kind: str, look: Look, mode: str = "light") -> bytes:
    checks.one_of("The theme", mode, PALETTES)
    if checks.one_of("The file's ending", kind, FORMATS) == "html":
        return _offline_page(scene, replace(look, density=1.5), mode)
    if kind == "gif":
        return _gif(scene, replace(look, density=1.5), mode)
    from nnlab.figures.printing import render

    return render(draw(scene, replace(look, density=2)), kind, mode, scale=300 / 96 if look.compact else 2)


def save_figure(
    scene: Scene,
    path: str | PathLike[str],
    preset: str = "screen",
    *,
    size: tuple[int, int] | None = None,
    theme: str = "light",
) -> None:
    """Write the scene's picture; the ending chooses the format. ``preset`` is ``screen``, ``slide`` or ``column``."""
    look = PRESETS[checks.one_of("preset", preset, PRESETS)]
    look = replace(look, width=size[0], height=size[1]) if size else look
    write_whole(Path(path), export(scene, Path(path).suffix.lower().removeprefix("."), look, theme))


def _scene_code(scene: Scene) -> str:
    if scene.data.table:
        return '# Your table is in the scene file: download it under "Share".\nscene = nnlab.load_scene("scene.json")'
    fields = scene.model_dump(mode="json", exclude_defaults=True)
    if "p" in fields.get("settings", {}):
        fields["settings"]["metric"] = scene.settings.metric  # A p alone would mean Minkowski.
    arguments = "".join(
        f"    {name}={pprint.pformat(value, width=90, sort_dicts=False, compact=True)},\n"
        for name, value in fields.items()
    )
    return f"scene = nnlab.Scene(\n{arguments})"


def _rule_code(choice: RuleSpec) -> str:
    settings = ", ".join(f"{key}={value!r}" for key, value in choice.pairs)
    return f"nnlab.{RULES[choice.name].estimator_class.__name__}({settings})"


def code_for(scene: Scene, size: str | tuple[int, int], mode: str = "light") -> str:
    """A script that makes this picture, in a preset's size or in that many pixels."""
    size_argument = f'preset="{size}"' if isinstance(size, str) else f"size={size}"
    paragraphs = [
        "import nnlab",
        f'{_scene_code(scene)}\nnnlab.save_figure(scene, "figure.svg", {size_argument}, theme="{mode}")',
    ]
    rules = [_rule_code(choice) for choice in rules_shown(scene)]
    if len(rules) == 1:
        paragraphs.append(f"# The rule on its own, ready for fit(X, y):\nrule = {rules[0]}")
    elif rules:
        listed = "".join(f"    {rule},\n" for rule in rules)
        paragraphs.append(f"# The rules on their own, ready for fit(X, y):\nrules = [\n{listed}]")
    return "\n\n".join(paragraphs) + "\n"
