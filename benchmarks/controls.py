"""Every switch and list in the sidebar of every picture page, from the click to the finished picture."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from benchmarks.browser import seconds_to_picture
from benchmarks.timing import header, ms, row
from nnlab.cli import warmup
from nnlab.scene.model import Recipe
from tests.browser.driver import Server, Tab, launch_chromium
from tests.samples import THREE_BLOBS

# A control's label and what to choose in it; a label of "" is a button or a switch.
STEPS = {
    "explore": [("Metric", name) for name in ("manhattan", "cosine", "mass", "euclidean")]
    + [
        ("Rule", f"{name}:")
        for name in ("KNN", "WKNN", "LMKNN", "PNN", "LMPNN", "Adaptive NN", "HC", "Blend", "IBT", "TBC", "IDC")
    ]
    + [("Data", name) for name in ("Spirals", "Gaussian II", "Balance", "Digits")],
    "hyperspheres": [
        ("Damping", "linear"),
        ("", "HC alone"),
        ("", "Log distances"),
        ("Metric", "manhattan"),
        ("", "Cones"),
    ],
    "pseudo_neighbours": [("", "3"), ("", "4"), ("", "Find a point where they disagree"), ("", "One"), ("", "By rank")],
    "side_by_side": [
        ("", "KNN at k = 1, 5, 25"),
        ("", "From Adaptive NN to HC"),
        ("", "KNN under four metrics"),
        ("", "The MAPNN paper's six"),
    ],
    "hypothesis_tests": [
        ("Test", "ks"),
        ("Samples", "separate"),
        ("", "p-values"),
        ("", "outliers"),
        ("", "Exactly KNN"),
        ("", "The Balance experiment"),
    ],
    "mass": [("", "Log"), ("", "Cube"), ("Show", "High dimensions"), ("Points", "Uniform"), ("Show", "Retrieval")],
}


def _use(tab: Tab, label: str, choice: str) -> float:
    page = tab.settle().page
    if not label:
        return seconds_to_picture(
            tab, page.locator("[data-testid=stSidebar]").get_by_text(choice, exact=True).first.click
        )
    page.get_by_role("combobox", name=label).first.click()
    page.keyboard.press("Control+a")
    page.keyboard.type(choice)
    return seconds_to_picture(tab, page.get_by_role("option", name=choice).first.click)


def run() -> Iterator[str]:
    warmup.finish()
    yield header("Page, with 400 rows in 8-D", "Controls", "Median", "Slowest")
    with sync_playwright() as playwright, Server() as server:
        tab = Tab(launch_chromium(playwright), server)
        for page, steps in STEPS.items():
            tab.open(THREE_BLOBS.with_data(Recipe(name="gaussian-i")).updated({"page": page}))
            found = [(_use(tab, *step), " ".join(step).strip(" :")) for step in steps]
            yield row(
                page.replace("_", " "),
                len(found),
                ms(statistics.median(own[0] for own in found)),
                f"{max(found)[1]}, {ms(max(found)[0])}",
            )
