"""Every view and every export, on data that they were not tuned to. The times are Python's, without a browser."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.timing import header, ms, row
from nnlab.cli import warmup
from nnlab.errors import InputError
from nnlab.scene.model import Recipe, Scene
from nnlab.scene.tasks import Task
from nnlab.scene.view_catalogue import VIEWS
from nnlab.stage.frames import ANSWER_SECONDS
from nnlab.stopping import Stopped, Watch
from nnlab.views.catalogue import draw, view_named
from nnlab.views.common.context import RenderOptions
from nnlab.views.export import PRESETS, export

PATIENCE_SECONDS = 20
DATA = {
    "600 × 2": Recipe(name="checkerboard", n_per_class=300, seed=7),
    "Digits": Recipe(name="digits"),
    "20,000 × 8": Recipe(name="gaussian-i", dims=8, n_per_class=5_000, seed=7),
    "200,000 × 8": Recipe(name="gaussian-i", dims=8, n_per_class=50_000, seed=7),
}


def _timed(work: Callable[[], object]) -> str:
    start = time.perf_counter()
    try:
        Watch(lambda: time.perf_counter() < start + PATIENCE_SECONDS).run(work)
    except Stopped:
        return f"over {PATIENCE_SECONDS} s"
    except InputError:
        return "refused"
    return ms(time.perf_counter() - start)


def first_and_whole(scene: Scene) -> str:
    """Until the first form, and then until the exact picture with all its numbers."""
    postponed: list[Task] = []
    options = RenderOptions(seconds=ANSWER_SECONDS, tool="query", postponed=postponed)

    def finish() -> None:
        while (picture := draw(scene, options)).progress < 1 or picture.is_waiting:
            while postponed:
                postponed.pop().result()
        if picture.obstacle:
            raise InputError(picture.obstacle)

    return f"{_timed(partial(draw, scene, options))} + {_timed(finish)}"


def on_data(name: str, recipe: Recipe) -> Scene:
    view = view_named(name)
    return view.on_first_visit(view.opening.with_data(recipe))


def views() -> Iterator[str]:
    yield header("The first form + all the rest", *DATA)
    for name, entry in VIEWS.items():
        if view_named(name).uses_data:
            yield row(entry.title, *(first_and_whole(on_data(name, recipe)) for recipe in DATA.values()))
    slices = (on_data("explore", recipe).updated({"view.mode": "slice"}) for recipe in DATA.values())
    yield row("Explore, as a slice", *map(first_and_whole, slices))


def exports() -> Iterator[str]:
    kinds = ("png", "svg", "gif", "html")
    yield header("Exports of the opening picture", *map(str.upper, kinds))
    for name, entry in VIEWS.items():
        scene = view_named(name).opening
        yield row(entry.title, *(_timed(partial(export, scene, kind, PRESETS["screen"])) for kind in kinds))


def run() -> Iterator[str]:
    warmup.finish()
    export(view_named("explore").opening.updated({"data.seed": 7}), "png", PRESETS["screen"])  # Loads the code.
    yield from views()
    yield from exports()
