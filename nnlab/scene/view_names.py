"""The name of each view, as scenes store it, with its title and its group in the app's top bar."""

from typing import NamedTuple

PAPERS_RULES = "Beyond plain KNN"
COMPARE = "Compare rules"


class PageEntry(NamedTuple):
    title: str
    group: str = ""  # With none, it stands in the top bar itself.


VIEWS = {
    "explore": PageEntry("Explore"),
    "hyperspheres": PageEntry("Hyperspheres", PAPERS_RULES),
    "pseudo_neighbours": PageEntry("Pseudo neighbours", PAPERS_RULES),
    "side_by_side": PageEntry("Side by side", COMPARE),
    "hypothesis_tests": PageEntry("Hypothesis tests", PAPERS_RULES),
    "mass": PageEntry("Mass as a distance", PAPERS_RULES),
    "data": PageEntry("Your data"),
}
