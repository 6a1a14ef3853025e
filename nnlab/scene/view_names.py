"""The name of each view, as scenes store it, and its title on screen."""

VIEW_TITLES = {
    "explore": "Explore",
    "hyperspheres": "Hyperspheres",
    "pseudo_neighbours": "Pseudo neighbours",
    "side_by_side": "Side by side",
    "hypothesis_tests": "Tests",
    "mass": "Mass",
    "data": "Data",
}
