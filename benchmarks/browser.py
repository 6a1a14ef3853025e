"""The app in headless Chromium at 1366 × 768, which shares the cores with the server."""

import itertools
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
    const {{ viewer }} = {STAGE}, start = performance.now(), seen = [], places = new Set();
    while (performance.now() - start < 1000 * seconds) {{
        const now = await new Promise(requestAnimationFrame), share = (1 - Math.cos((now - start) / 400)) / 2;
        if (viewer.picture !== seen.at(-1)) seen.push(viewer.picture);
        places.add(viewer.shared.carried);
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
    return [seen.length, places.size].map((count) => 1000 * (count - 1) / (performance.now() - start));
}}"""


def slider_rate(tab: Tab, scene: Scene) -> float:
    return tab.open(scene).settle(all_frames=True).page.evaluate(_COUNT_PICTURES, [3, None, None])[0]


def _point_to_drag(tab: Tab, scene: Scene, is_query: bool) -> list[float]:
    """Opens the scene, and gives the place on screen of its query or of its rightmost point."""
    scene_data = SceneModels(scene).scene_data
    points = scene_data.X[scene_data.train]
    place = (0, 0) if is_query else points[points[:, 0].argmax()]
    return tab.open(scene).settle(all_frames=True).on_screen(*place)


def _rates_in_a_drag(tab: Tab, start: list[float]) -> list[float]:
    """Of pictures, and of places of the point."""
    tab.page.mouse.move(*start)
    tab.page.mouse.down()
    picked_up = [start[0] - 6, start[1]]  # A press becomes a drag after four pixels, and counting starts only then.
    tab.page.mouse.move(*picked_up)
    rates = tab.page.evaluate(_COUNT_PICTURES, [3, picked_up, tab.on_screen(-2, 1)])
    tab.page.mouse.up()
    tab.settle()
    return rates


def _drag_rate(tab: Tab, scene: Scene, is_query: bool) -> float:
    return _rates_in_a_drag(tab, _point_to_drag(tab, scene, is_query))[0]


def _on_a_slow_network(tab: Tab, spheres: Scene) -> Iterator[str]:
    def is_of_frames(response: Any) -> bool:
        return response.url.endswith("stage-frames")

    responses: list[Any] = []
    tab.page.on("response", lambda response: responses.append(response))
    for name, scene in (
        ("on Explore", spheres.updated({"page": "explore", "rule": "blend"})),
        ("with the band", spheres),
    ):
        responses.clear()
        tab.open(scene).settle(all_frames=True)
        kilobytes = sum(int(own.headers["content-length"]) for own in filter(is_of_frames, responses)) / 1000
        yield row(f"All stops of λ, {name}", f"{kilobytes:.0f} kB", f"200 kB, {_verdict(kilobytes <= 200)}")

    device = tab.context.new_cdp_session(tab.page)
    device.send("Network.enable")
    speeds = dict.fromkeys(["downloadThroughput", "uploadThroughput"], 5e6 / 8)
    for name, scene in (("MAPNN", THREE_HUNDRED), ("blend with the band", spheres)):
        start = _point_to_drag(tab, scene, is_query=False)
        device.send("Network.emulateNetworkConditions", {"offline": False, "latency": 100, **speeds})
        pictures, places = _rates_in_a_drag(tab, start)
        device.send("Network.emulateNetworkConditions", {"offline": False, "latency": 0, **dict.fromkeys(speeds, -1)})
        yield row(f"Dragging a point, {name}: the map", f"{pictures:.1f} a second", f"20, {_verdict(pictures >= 20)}")
        yield row("The point itself", f"{places:.1f} a second", f"60, {_verdict(round(places) >= 60)}")


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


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


def _control(
    tab: Tab, picture: str, rest: Callable[[int], object], menu: str = "Metric", choice: str = "manhattan"
) -> float:
    times = []
    for number in range(7):
        rest(number)
        tab.page.get_by_role("combobox", name=menu).click()
        times.append(seconds_to_picture(tab, tab.page.get_by_role("option", name=choice).click, picture))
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
                yield row(name, f"{rate:.1f}", f"{target}, {_verdict(round(rate) >= target)}")
            yield header("At 100 ms and 5 Mbit/s", "Measured", "Target")
            yield from _on_a_slow_network(tab, spheres.updated({"data.seed": 1}))
            # A new seed each time, so that no picture comes from the cache.
            seeds = itertools.count()

            def open_knn(_: int) -> None:
                tab.open(THREE_BLOBS.updated({"rule": "knn", "data.seed": next(seeds)})).settle(all_frames=True)

            ours = _control(tab, OUR_PICTURE, open_knn)
            another_rule = _control(tab, OUR_PICTURE, open_knn, "Rule", "MAPNN")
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
        yield Race("Another rule, to the finished picture", another_rule, plain, "plain page", 6)
        launches = [
            (_launch(browser, Server(), OUR_PICTURE), _launch(browser, Server(PLAIN), PLAIN_PICTURE)) for _ in range(3)
        ]
        ours, plain = map(statistics.median, zip(*launches, strict=True))
        yield Race("Launch to first picture, kernels cached", ours, plain, "plain page", 1)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            first = _launch(browser, Server(NUMBA_CACHE_DIR=empty), OUR_PICTURE)
        yield row("The very first launch", f"{first:.1f} s", "", "", f"15 s, {_verdict(first < 15)}")
