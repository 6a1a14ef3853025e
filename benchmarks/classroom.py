"""A class on one server on loopback, or on two replicas. The simulated visitors share the cores with them."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, suppress
from functools import partial
from itertools import cycle

import numpy as np
import psutil

from benchmarks.timing import header, ms, row
from benchmarks.visitor import Visitor, visiting
from nnlab.cli import warmup
from nnlab.rules.catalogue import RULES
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Scene
from tests.browser import heavy_work
from tests.browser.driver import Server
from tests.samples import THREE_BLOBS

Case = Callable[..., Awaitable[list[str]]]  # It is given the servers.
Waits = dict[str, list[float]]

MAX_VISITORS = 100
UPDATES = ("Changing the rule", "Dragging a point")
SLIDER_PATIENCE = 600
SLIDER_TARGET = 5
SETTLED_AFTER = 20  # Seconds. All arrive within the first ten.
BESIDE_SECONDS = 20


def own_scene(number: int) -> Scene:
    """300 training points that nobody else has."""
    return THREE_BLOBS.updated({"data.seed": 1000 + number, "data.n_per_class": 143})


def megabytes(*servers: Server) -> str:
    n_bytes = sum(psutil.Process(server.process.pid).memory_info().rss for server in servers)
    return f"{n_bytes / 2**20:,.0f}"


def _in_words(n_servers: int) -> str:
    return "one server" if n_servers == 1 else f"{n_servers} replicas"


async def _change_rule(visitor: Visitor, name: str) -> float:
    entry = RULES[name]
    return await visitor.rerun("Rule", string_value=f"{entry.short}: {entry.title}")


async def _drag(visitor: Visitor, point: int, waits: list[float], held_up: float = 0) -> list[str]:
    """For a second or two. Returns the captions of the pictures that came."""
    release = time.perf_counter() + random.uniform(1, 2)
    captions = []
    is_held = True
    while is_held:
        is_held = time.perf_counter() < release
        event = {"type": "move", "row": point, "x": random.uniform(-3, 3), "y": 1}
        waits.append(held_up + await visitor.ask(event=event, live=is_held))
        held_up = 0
        captions.append(next(iter(visitor.packet["frames"].values()))["caption"])
    return captions


async def _student(server: Server, number: int, end: float, waits: Waits) -> tuple[int, int]:
    """Changes the rule, looks for 2 to 6 s, drags a point, and looks again. Returns errors and wrong pictures."""
    scene = own_scene(number)
    point = int(SceneModels(scene).scene_data.train[0])
    n_wrong = 0
    await asyncio.sleep(random.uniform(0, 10))
    async with visiting(server, scene) as visitor:
        while time.perf_counter() < end:
            entry = random.choice(list(RULES.values()))
            waits["Changing the rule"].append(await _change_rule(visitor, entry.name))
            held_up = await visitor.look(random.uniform(2, 6))
            for caption in await _drag(visitor, point, waits["Dragging a point"], held_up):
                n_wrong += not (caption.startswith(entry.short) and caption.endswith(f"seed {scene.data.seed}."))
            await visitor.look(random.uniform(2, 6))
    return visitor.errors, n_wrong


async def _researcher(server: Server, seconds: float) -> None:
    scene = THREE_BLOBS.updated({"data.n_per_class": 20_000, "data.noise_features": 20})
    async with visiting(server, scene, "experiments") as visitor:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while True:
                    await visitor.rerun("Run", trigger_value=True)


async def lecture(*servers: Server, n_students: int, seconds: float) -> list[str]:
    """The servers take the students in turn. One more visitor runs an experiment on 60,000 rows all the while."""
    end = time.perf_counter() + seconds
    waits: Waits = {name: [] for name in UPDATES}

    async def memory() -> list[str]:
        sizes = []
        for _ in range(10):
            await asyncio.sleep(seconds / 10)
            sizes.append(megabytes(*servers))
        return sizes

    async def counts_once_settled() -> dict[str, int]:
        await asyncio.sleep(SETTLED_AFTER)
        return {name: len(own) for name, own in waits.items()}

    def summary(name: str) -> str:
        is_quick = np.array(waits[name]) < 1
        shares = (f"{np.mean(own):.1%}" for own in (is_quick, is_quick[n_early[name] :]))
        return row(name, len(is_quick), *map(ms, np.quantile(waits[name], [0.5, 0.95])), *shares)

    seats = zip(cycle(servers), range(n_students), strict=False)
    students = asyncio.gather(*(_student(server, number, end, waits) for server, number in seats))
    outcomes, sizes, n_early, _ = await asyncio.gather(
        students, memory(), counts_once_settled(), _researcher(servers[0], seconds)
    )
    errors, n_wrong = np.sum(outcomes, axis=0)
    return [
        header(
            f"{n_students} visitors, {_in_words(len(servers))}",
            "Count",
            "Median",
            "95th percentile",
            "Within a second",
            f"After the first {SETTLED_AFTER} s",
        ),
        *map(summary, UPDATES),
        f"\nErrors: {errors}. Pictures of another visitor's data or rule: {n_wrong}. "
        f"Memory every {seconds / 10:.0f} s: {', '.join(sizes)} MB.",
    ]


async def _all_drag(*servers: Server, name: str, changes: dict[str, str]) -> list[str]:
    async with AsyncExitStack() as tabs:
        scenes = [own_scene(number).updated(changes) for number in range(30)]
        seats = zip(cycle(servers), scenes, strict=False)
        visitors = [await tabs.enter_async_context(visiting(server, scene)) for server, scene in seats]
        for visitor in visitors:
            await visitor.ask()  # Tells the size of the map.
        start = time.perf_counter()
        loading = asyncio.gather(
            *(visitor.load_stops(SLIDER_PATIENCE, is_dragging=True, until_errors=False) for visitor in visitors)
        )
        await asyncio.wait([loading], timeout=SLIDER_TARGET)
        by_then = np.mean([visitor.share_loaded for visitor in visitors])
        await loading
        return [row(name, ms(time.perf_counter() - start), f"{by_then:.0%}")]


async def _beside(server: Server, name: str, scene: Scene) -> list[str]:
    """The light visitor changes between two rules, and drags a point under each."""

    async def heavy() -> None:
        for seed in range(100):
            async with visiting(server, scene.updated({"data.seed": seed})) as visitor:
                await visitor.load_stops(BESIDE_SECONDS)

    waits: list[float] = []
    point = int(SceneModels(own_scene(0)).scene_data.train[0])
    async with visiting(server, own_scene(0)) as visitor:
        neighbor = asyncio.create_task(heavy())
        end = time.perf_counter() + BESIDE_SECONDS
        changes: list[float] = []
        while time.perf_counter() < end:
            changes.append(await _change_rule(visitor, "blend" if len(changes) % 2 else "knn"))
            await _drag(visitor, point, waits)
        neighbor.cancel()
    shares = (f"{np.mean(np.array(own) < 0.3):.0%} of {len(own)}" for own in (changes, waits))
    return [row(name, *shares, ms(max(changes + waits)))]


def on_a_fresh_server(case: Case, n_replicas: int = 1) -> list[str]:
    async def run_case(servers: list[Server]) -> list[str]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MAX_VISITORS))
        for server in servers:
            async with visiting(server, THREE_BLOBS) as first:  # So that nobody waits for imports.
                await first.load_stops(10)
        return await case(*servers)

    warmup.finish()
    random.seed(0)
    with ExitStack() as running:
        return asyncio.run(run_case([running.enter_context(Server()) for _ in range(n_replicas)]))


def sliders(n_replicas: int = 1) -> Iterator[str]:
    yield header(
        f"30 visitors drag at once, {_in_words(n_replicas)}",
        "Until all have a map at every stop (target: 5 s)",
        "Stops after 5 s",
    )
    for name, changes in {
        "λ, on Explore": {"rule": "blend"},
        "λ, with the band and the profile": {"page": "hyperspheres"},
        "k, MAPNN": {"rule": "mapnn"},
        "k, KNN, up to all rows": {"rule": "knn"},
    }.items():
        yield from on_a_fresh_server(partial(_all_drag, name=name, changes=changes), n_replicas)


def neighbors() -> Iterator[str]:
    yield header("Beside, on 200,000 rows", "Rule changes within 0.3 s", "Drags within 0.3 s", "Longest wait")
    for name, scene in {
        "IDC": heavy_work.IDC,
        "The blend at p = 2.5": heavy_work.BLEND,
        "IBT on all points": heavy_work.LARGE.updated({"rule": "ibt", "settings.neighbors": "all"}),
        "MAPNN at k = 100": heavy_work.LARGE.updated({"settings.n_neighbors": 100}),
    }.items():
        yield from on_a_fresh_server(partial(_beside, name=name, scene=scene))


def run() -> Iterator[str]:
    for n_replicas in (1, 2):
        yield from on_a_fresh_server(partial(lecture, n_students=MAX_VISITORS, seconds=90), n_replicas)
        yield from sliders(n_replicas)
    yield from neighbors()
