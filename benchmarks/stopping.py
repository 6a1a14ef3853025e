"""How long the server stays busy with work that nobody wants any more."""

from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from benchmarks.timing import header, row
from nnlab.cli import warmup
from tests.browser.driver import Server, Tab, launch_chromium
from tests.browser.heavy_work import CASES, seconds_to_stop

PATIENCE_SECONDS = 15


def run() -> Iterator[str]:
    warmup.finish()
    yield header("Work, and how it is given up", "The server is idle after")
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for name, (start, lose_interest) in CASES.items():
            with Server() as server:
                # The Lessons page draws its cards once, which must not count as work that goes on.
                tab = Tab(browser, server).open(path="lessons").open().settle(all_frames=True)
                seconds = seconds_to_stop(tab, start, lose_interest, PATIENCE_SECONDS)
                tab.context.close()
                server.process.kill()  # It would first finish whatever it has not stopped.
            yield row(name, f"more than {PATIENCE_SECONDS} s" if seconds is None else f"{seconds:.1f} s")
