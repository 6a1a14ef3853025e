"""Fonts for exports: Matplotlib's own, then whichever installed ones have the letters that it lacks."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from matplotlib import font_manager, ft2font

from nnlab.render.layers import Labels
from nnlab.render.parts import Picture, Plot, Solid, Table

OWN = "DejaVu Sans"


def _plainest_first(path: str) -> tuple[bool, bool, str]:
    return "bold" in path.lower(), "serif" in path.lower(), path


@lru_cache(maxsize=64)
def families_covering(letters: frozenset[int]) -> list[str]:
    families = [OWN]
    missing = letters - font_manager.get_font(font_manager.findfont(OWN)).get_charmap().keys()
    # Matplotlib's list of fonts dates from its first run, so the system is asked again.
    paths = font_manager.findSystemFonts() if missing else []
    for path in sorted(paths, key=_plainest_first):
        with suppress(OSError, RuntimeError, NotImplementedError):
            font = ft2font.FT2Font(path)
            covered = {letter for letter in missing if font.get_char_index(letter)}
            if covered:
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                missing -= covered
        if not missing:
            break
    return [*families, "sans-serif"]


def _texts_of_plot(plot: Plot) -> Iterator[str]:
    yield from (key.text for key in plot.keys)
    if isinstance(plot, Solid):
        yield plot.z.name
    for axis in (plot.x, plot.y):
        yield axis.name
        yield from (text for _, text in axis.ticks or ())
    for layer in plot.layers:
        if isinstance(layer, Labels):
            yield from layer.texts


def families_for(picture: Picture) -> list[str]:
    texts = [picture.text, picture.caption, *(key.text for key in picture.legend)]
    for part in picture.parts():
        if isinstance(part, Plot):
            texts += _texts_of_plot(part)
        elif isinstance(part, Table):
            texts += [cell.text for row in part.rows for cell in row]
    return families_covering(frozenset(ord(letter) for letter in "".join(texts) if not letter.isascii()))
