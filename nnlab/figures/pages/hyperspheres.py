"""Hyperspheres: the blend from ANN to HC, or HC alone, over every point's sphere."""

from nnlab.figures.construction import explain_in
from nnlab.figures.curves import slider_curve
from nnlab.figures.maps import MapStyle, Sheet
from nnlab.figures.model import Spheres
from nnlab.lab.world import TRAIN
from nnlab.scene import Choice, Scene


def rules_shown(scene: Scene) -> list[Choice]:
    return [scene.choice(scene.show.sphere_rule)]


def draw(sheet: Sheet) -> None:
    show = sheet.scene.show
    (choice,) = rules_shown(sheet.scene)
    outlines = (*show.outlines, "ann") if choice.settings.get("log_distances") else show.outlines
    picture, aside = sheet.split()
    drawn = sheet.headed_map(picture, choice, MapStyle(show.spheres, tuple(dict.fromkeys(outlines))))
    spheres = next((layer for layer in drawn.panel.layers if isinstance(layer, Spheres)), None)
    if show.spheres and spheres and len(spheres.rows) < len(sheet.bench.world.drawn(TRAIN)):
        sheet.key(f"spheres of {len(spheres.rows)} points", "muted", "none")
    if aside and drawn.is_fitted:
        rest = explain_in(sheet.figure, aside, sheet.bench, drawn.worked, share=0.55) if drawn.worked else aside
        slider_curve(sheet, rest, choice)
