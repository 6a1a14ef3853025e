"""Hyperspheres: the blend from ANN to HC, or HC alone, over every point's sphere."""

from nnlab.figures.construction import explain_in
from nnlab.figures.curves import slider_curve
from nnlab.figures.maps import MapStyle, Sheet
from nnlab.figures.model import Spheres
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.rows import TRAIN


def rules_shown(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec(scene.show.sphere_rule)]


def draw(sheet: Sheet) -> None:
    show = sheet.scene.show
    (choice,) = rules_shown(sheet.scene)
    outlines = (*show.outlines, "ann") if choice.settings.get("log_distances") else show.outlines
    picture, aside = sheet.split()
    drawn = sheet.headed_map(picture, choice, MapStyle(show.spheres, tuple(dict.fromkeys(outlines))))
    spheres = next((layer for layer in drawn.panel.layers if isinstance(layer, Spheres)), None)
    if show.spheres and spheres and len(spheres.rows) < len(sheet.models.scene_data.drawn(TRAIN)):
        sheet.key(f"spheres of {len(spheres.rows)} points", "muted", "none")
    if aside and drawn.is_fitted:
        rest = explain_in(sheet.figure, aside, sheet.models, drawn.worked, share=0.55) if drawn.worked else aside
        slider_curve(sheet, rest, choice)
