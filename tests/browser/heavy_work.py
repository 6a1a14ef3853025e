"""Ways to keep a server busy for minutes, and to lose interest. The benchmarks use this too."""

import time

import psutil

from nnlab.scene import storage
from nnlab.scene.model import Scene

BUSY = 50  # Per cent of one core.
LOOK_SECONDS = 0.1
LARGE = Scene(data={"name": "gaussian-i", "dims": 8, "n_per_class": 50_000}).updated({"view.mode": "slice"})
IDC = LARGE.updated({"rule": "idc"})
BLEND = LARGE.updated({"rule": "blend", "settings.metric": "minkowski", "settings.p": 2.5})


def seconds_until(server, is_busy, looks=5, patience=30):
    """Until it has been busy, or idle, for so many looks in a row. They do not count. None if it never was."""
    process = psutil.Process(server.process.pid)
    start = since = time.monotonic()
    in_a_row = 0
    while in_a_row < looks:
        if time.monotonic() - start > patience:
            return None
        if (process.cpu_percent(LOOK_SECONDS) > (BUSY if is_busy else BUSY / 2)) == is_busy:
            in_a_row += 1
        else:
            in_a_row = 0
            since = time.monotonic()
    return since - start


def _open_without_waiting(tab, scene):
    tab.page.goto(f"{tab.server.url}/?scene={storage.to_link(scene)}")
    tab.page.get_by_role("button", name="Share").wait_for()


def start_idc(tab):
    _open_without_waiting(tab, IDC)


def start_blend(tab):
    _open_without_waiting(tab, BLEND)


def start_hours(tab):
    _open_without_waiting(tab, BLEND.updated({"data.noise_features": 30, "settings.p": 1.3}))


def start_experiment(tab):
    tab.page.goto(f"{tab.server.url}/experiments?scene={storage.to_link(LARGE)}")
    tab.settle().page.get_by_role("button", name="Run").click()


def start_gif(tab):
    tab.open(Scene(page="bias_variance", data="mixture")).settle(all_frames=True).press("Export")
    tab.page.get_by_role("button", name="GIF").click()


def close_tab(tab):
    tab.page.close()


def change_page(tab):
    tab.page.get_by_role("link", name="Lessons").click()


def press_stop(tab):
    tab.page.locator("[data-testid=stMain]").get_by_role("button", name="Stop").click()


CASES = {
    "IDC on 200,000 rows; the tab is closed": (start_idc, close_tab),
    "IDC on 200,000 rows; another page is opened": (start_idc, change_page),
    "The blend at p = 2.5 on 200,000 rows; the tab is closed": (start_blend, close_tab),
    "An experiment on 200,000 rows; Stop is pressed": (start_experiment, press_stop),
    "A GIF of bias and variance; the tab is closed": (start_gif, close_tab),
    "A GIF of bias and variance; Stop is pressed": (start_gif, press_stop),
}


def seconds_to_stop(tab, start, lose_interest, patience=30):
    start(tab)
    assert seconds_until(tab.server, is_busy=True, looks=20) is not None, "The work never got under way."
    lose_interest(tab)
    return seconds_until(tab.server, is_busy=False, patience=patience)
