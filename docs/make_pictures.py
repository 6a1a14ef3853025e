"""Draws the manual's pictures. Run it from the project's folder: ``python docs/make_pictures.py``."""

from pathlib import Path

from nnlab import save_figure
from nnlab.scene.model import OPENING, Recipe
from nnlab.views.catalogue import view_named

FOLDER = Path(__file__).parent
SIZE = (900, 480)

SCENES = {
    "explore.png": OPENING,
    "pseudo_neighbours.png": view_named("pseudo_neighbours").opening,
    "side_by_side.png": view_named("side_by_side").opening,
    "slice.png": OPENING.with_data(Recipe(name="wine")).updated({"view.mode": "slice"}),
}

if __name__ == "__main__":
    for name, scene in SCENES.items():
        save_figure(scene, FOLDER / name, size=SIZE)
    save_figure(
        view_named("hyperspheres").opening, FOLDER / "lambda.gif", size=SIZE, parts=["map", "profile", "legend"]
    )
