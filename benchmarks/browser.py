"""The app in headless Chromium at 1366 × 768, which shares the cores with the server."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.timing import RACE_HEADER, Race, header, row
from nnlab.cli import warmup
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Recipe, Scene
from tests.browser.driver import STAGE, Server, Tab, launch_chromium
from tests.samples import THREE_BLOBS

PLAIN = (
    sys.executable,
    "-m",
    "streamlit",
    "run",
    "benchmarks/plain_page.py",
    "--server.headless=true",
    "--server.port",
)
# Each names the finished picture, or is empty while there is none. Its errors may follow later.
OUR_PICTURE = """(() => {
    const stage = document.querySelector('.nn-stage')?.stage;
    if (!(stage?.viewer.picture?.progress >= 1) || document.querySelector('.nn-still[aria-busy=true]')) return '';
    const { maps, body } = stage.viewer;
    if (!maps.every(({ plot }) => plot.room in stage.packet.viewport.map_sizes)) return '';
    if (maps.length) return maps.flatMap(({ plot }) => plot.layers.map((layer) => layer.id)) + body.ariaLabel;
    return body.textContent;
})()"""
PLAIN_PICTURE = "document.querySelector('.heatmaplayer image')?.href.baseVal.length ?? ''"
THREE_HUNDRED = Scene(data=Recipe(name="blobs", n_per_class=143), query=THREE_BLOBS.query)

# Counts the different pictures that are painted while the hand moves, once in every frame of the display.
_COUNT_PICTURES = f"""async ([seconds, from, to]) => {{
    const {{ viewer }} = {STAGE}, start = performance.now(), seen = [];
    while (performance.now() - start < 1000 * seconds) {{
        const now = await new Promise(requestAnimationFrame), share = (1 - Math.cos((now - start) / 400)) / 2;
        if (viewer.picture !== seen.at(-1)) seen.push(viewer.picture);
        if (from) {{
            const [clientX, clientY] = from.map((at, n) => at + (to[n] - at) * share);
            const move = {{ clientX, clientY, pointerId: 1, buttons: 1 }};
            viewer.body.dispatchEvent(new PointerEvent('pointermove', move));
        }} else {{
            const {{ range, stops, stop }} = viewer.slider;
            const next = stops[(stop + 1) % stops.length];
            range.value = viewer.slider.spec.is_log ? Math.log10(next) : next;
            range.dispatchEvent(new Event('input'));
        }}
    }}
    return 1000 * (seen.length - 1) / (performance.now() - start);
}}"""


def slider_rate(tab: Tab, scene: Scene) -> float:
    return tab.open(scene).settle(all_frames=True).page.evaluate(_COUNT_PICTURES, [3, None, None])


def _drag_rate(tab: Tab, scene: Scene, is_query: bool) -> float:
    scene_data = SceneModels(scene).scene_data
    start = (
        tab.open(scene)
        .settle(all_frames=True)
        .on_screen(
            *((0, 0) if is_query else scene_data.X[scene_data.train[scene_data.X[scene_data.train, 0].argmax()]])
        )
    )
    tab.page.mouse.move(*start)
    tab.page.mouse.down()
    rate = tab.page.evaluate(_COUNT_PICTURES, [3, start, tab.on_screen(-2, 1)])
    tab.page.mouse.up()
    return rate


def seconds_to_picture(tab: Tab, act: Callable[[], Any], picture: str = OUR_PICTURE) -> float:
    """From the release of the mouse button or key, to the frame in which another finished picture shows."""
    tab.page.evaluate(f"""() => {{
        const before = {picture};
        let start;
        for (const kind of ['pointerup', 'keydown']) addEventListener(kind, () => (start = performance.now()), true);
        window.arrival = (async () => {{
            for (let now = before; !now || now === before; now = {picture}) await new Promise(requestAnimationFrame);
            return (performance.now() - start) / 1000;
        }})();
    }}""")
    act()
    return tab.page.evaluate("Promise.race([window.arrival, new Promise((done) => setTimeout(done, 30000, NaN))])")


def _control(tab: Tab, picture: str, rest: Callable[[int], object]) -> float:
    times = []
    for number in range(7):
        rest(number)
        tab.page.get_by_role("combobox", name="Metric").click()
        times.append(seconds_to_picture(tab, tab.page.get_by_role("option", name="manhattan").click, picture))
    return statistics.median(times)


def _launch(browser: Any, server: Server, picture: str) -> float:
    tab, start = Tab(browser, server), time.perf_counter()
    with server:
        tab.page.goto(server.url)
        tab.page.wait_for_function(picture, polling=20)
        seconds = time.perf_counter() - start
        tab.context.close()
    return seconds


def run() -> Iterator[object]:
    warmup.finish()
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        with Server() as server:
            tab, spheres = Tab(browser, server), THREE_HUNDRED.updated({"page": "hyperspheres"})
            yield header("Dragging, with 300 training points", "Pictures a second", "Target")
            for name, measure, target in [
                ("λ, with the band and the profile", partial(slider_rate, tab, spheres), 60),
                ("k, MAPNN", partial(slider_rate, tab, THREE_HUNDRED), 60),
                ("k, KNN, up to all rows", partial(slider_rate, tab, THREE_HUNDRED.updated({"rule": "knn"})), 60),
                ("a training point, blend with the band", partial(_drag_rate, tab, spheres, False), 20),
                ("a training point, MAPNN", partial(_drag_rate, tab, THREE_HUNDRED, False), 20),
                ("the query, MAPNN", partial(_drag_rate, tab, THREE_HUNDRED, True), 20),
            ]:
                rate = measure()
                yield row(name, f"{rate:.1f}", f"{target}, {'met' if round(rate) >= target else '**missed**'}")
            # A new seed each time, so that no picture comes from the cache.
            ours = _control(
                tab,
                OUR_PICTURE,
                lambda seed: tab.open(THREE_BLOBS.updated({"rule": "knn", "data.seed": seed})).settle(all_frames=True),
            )
            tab.context.close()
        with Server(PLAIN) as server:
            tab = Tab(browser, server)
            plain = _control(
                tab,
                PLAIN_PICTURE,
                lambda _: (
                    tab.page.goto(server.url),
                    tab.page.wait_for_function(PLAIN_PICTURE),
                    tab.page.wait_for_timeout(500),
                ),
            )
            tab.context.close()
        yield RACE_HEADER
        yield Race("A control to the finished picture", ours, plain, "plain page", 3)
        launches = [
            (_launch(browser, Server(), OUR_PICTURE), _launch(browser, Server(PLAIN), PLAIN_PICTURE)) for _ in range(3)
        ]
        ours, plain = map(statistics.median, zip(*launches, strict=True))
        yield Race("Launch to first picture, kernels cached", ours, plain, "plain page", 1)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            first = _launch(browser, Server(NUMBA_CACHE_DIR=empty), OUR_PICTURE)
        yield row("The very first launch", f"{first:.1f} s", "", "", f"15 s, {'met' if first < 15 else '**missed**'}")
