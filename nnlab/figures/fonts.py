"""Fonts for exports: Matplotlib's own, then whichever installed ones have the letters that it lacks."""

from contextlib import suppress
from functools import lru_cache

from matplotlib import font_manager, ft2font

from nnlab.figures.model import Figure

OWN = "DejaVu Sans"


@lru_cache(maxsize=64)
def _covering(letters: frozenset[int]) -> list[str]:
    families = [OWN]
    missing = letters - font_manager.get_font(font_manager.findfont(OWN)).get_charmap().keys()
    # Matplotlib's list of fonts dates from its first run, so the system is asked again.
    paths = font_manager.findSystemFonts() if missing else []
    for path in sorted(paths, key=lambda path: ("bold" in path.lower(), "serif" in path.lower(), path)):
        with suppress(OSError, RuntimeError, NotImplementedError):
            font = ft2font.FT2Font(path)
            if covered := {letter for letter in missing if font.get_char_index(letter)}:
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                missing -= covered
        if not missing:
            break
    return [*families, "sans-serif"]


def families_for(figure: Figure) -> list[str]:
    texts = [figure.text, figure.caption, *(key.text for key in figure.legend)]
    for panel in figure.panels:
        texts += [panel.x.name, panel.y.name, *(text for _, text in (*panel.x.ticks, *panel.y.ticks))]
        texts += [text for layer in panel.layers for text in getattr(layer, "texts", ())]
    return _covering(frozenset(ord(letter) for letter in "".join(texts) if ord(letter) > 127))
