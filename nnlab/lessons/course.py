"""The built-in lessons, in the order in which to take them. Each is a file in ``course/``."""

from functools import cache
from pathlib import Path

from nnlab.lessons.model import Lesson
from nnlab.lessons.reading import read_lesson

FOLDER = Path(__file__).parent / "course"
PARTS = {
    "The first lecture": (
        "nearest-neighbour",
        "choosing-k",
        "bias-and-variance",
        "a-fair-test",
        "more-and-fewer-points",
        "what-near-means",
        "curse-of-dimensionality",
    ),
    "The four papers": (
        "one-outlier",
        "pnn-to-mapnn",
        "ann-to-hc",
        "spirals",
        "classification-as-a-test",
        "units-and-mass",
    ),
}
NAMES = [name for names in PARTS.values() for name in names]
# The step whose picture a card shows, if not the first.
COVERS = {"nearest-neighbour": 2, "more-and-fewer-points": 4, "curse-of-dimensionality": 4, "units-and-mass": 3}
# Links that people have stored hold these names, and a slide's number. So add a step only at a lesson's end.
FORMER_NAMES = {
    "1-choosing-k": "choosing-k",
    "2-one-outlier": "one-outlier",
    "3-pnn-to-mapnn": "pnn-to-mapnn",
    "4-ann-to-hc": "ann-to-hc",
    "5-spirals": "spirals",
    "6-classification-as-a-test": "classification-as-a-test",
    "7-units-and-mass": "units-and-mass",
    "8-curse-of-dimensionality": "curse-of-dimensionality",
}


def file_of(name: str) -> bytes:
    return (FOLDER / f"{name}.toml").read_bytes()


@cache
def builtin_lesson(name: str) -> Lesson:
    return read_lesson(file_of(name))


def following(name: str) -> str | None:
    """The name of the next lesson. None after the last, and for a lesson that is not of the course."""
    return NAMES[NAMES.index(name) + 1] if name in NAMES[:-1] else None
