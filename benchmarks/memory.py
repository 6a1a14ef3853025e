"""The server's memory: under large tables, after their visitors have left, and through a long lecture."""

import asyncio
import time
from collections.abc import Iterator
from functools import partial

from benchmarks.classroom import lecture, megabytes, on_a_fresh_server
from benchmarks.timing import header, ms, row
from benchmarks.visitor import visiting
from nnlab.app.server import TIDY_SECONDS
from nnlab.scene.model import Scene
from tests.browser.driver import Server

THIRTY_MEGABYTES = Scene(data={"name": "moons", "n_per_class": 100_000, "noise_features": 17}, rule="knn")
SESSION_SECONDS = 120  # For which Streamlit waits for a closed tab to come back.


async def _large_tables(server: Server, n_visitors: int, n_moves: int) -> list[str]:
    async def visit(seed: int) -> float:
        start = time.perf_counter()
        async with visiting(server, THIRTY_MEGABYTES.updated({"data.seed": seed})) as visitor:
            await visitor.finish_picture()
            seconds = time.perf_counter() - start
            for point in range(n_moves):
                await visitor.ask(event={"type": "move", "row": point, "x": 0.5, "y": 0.5}, live=False)
                await visitor.finish_picture()
            await all_have_finished.wait()
            sizes.append(megabytes(server))
        return seconds

    all_have_finished = asyncio.Barrier(n_visitors)
    sizes = [megabytes(server)]
    seconds = await asyncio.gather(*map(visit, range(n_visitors)))
    await asyncio.sleep(SESSION_SECONDS + TIDY_SECONDS + 5)
    name = f"{n_visitors} visitors, each moving {n_moves} points"
    return [row(name, ms(max(seconds)), *(f"{size} MB" for size in (*sizes[:2], megabytes(server))))]


def large_tables() -> Iterator[str]:
    yield header("Each on 200,000 × 19", "Slowest first map", "Memory before", "At the end", "3 minutes later")
    yield from on_a_fresh_server(partial(_large_tables, n_visitors=8, n_moves=30))


def run() -> Iterator[str]:
    yield from large_tables()
    yield from on_a_fresh_server(partial(lecture, n_students=30, seconds=20 * 60))
