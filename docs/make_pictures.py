"""Draws the manual's pictures. Run it from the project's folder: ``python docs/make_pictures.py``."""

from pathlib import Path

from nnlab import save_figure
from nnlab.scene.model import OPENING, Recipe

FOLDER = Path(__file__).parent
SIZE = (900, 460)
WINE = OPENING.with_data(Recipe(name="wine"))

SCENES = {
    "explore.png": OPENING,
    "pseudo_neighbours.png": OPENING.updated({"page": "pseudo_neighbours"}),
    "side_by_side.png": OPENING.updated({"page": "side_by_side", "compared": ["knn:k=1", "knn:k=15"], "query": None}),
    "slice.png": WINE.updated({"rule": "knn", "view.mode": "slice"}),
    "lambda.gif": OPENING.updated({"page": "hyperspheres", "query": None, "settings.lam": 0}),
}

if __name__ == "__main__":
    for name, scene in SCENES.items():
        save_figure(scene, FOLDER / name, size=SIZE)
