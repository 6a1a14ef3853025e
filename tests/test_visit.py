"""Which scene a visitor finds on each page."""

import pytest

from nnlab.app.visit import Visit
from nnlab.errors import InputError
from nnlab.scene.model import OPENING, Recipe
from nnlab.scene.view_catalogue import VIEWS
from nnlab.views.catalogue import view_named


def test_each_view_has_its_own_scene_and_is_found_as_it_was_left():
    visit = Visit()
    visit.change({"rule": "pnn"})
    for name in list(VIEWS)[1:]:
        visit.turn_to(name)
        assert visit.scene == view_named(name).opening
    visit.turn_to("explore")
    assert (visit.scene, visit.history.can_undo) == (OPENING.updated({"rule": "pnn"}), False)


@pytest.mark.parametrize("choice", [{"data": Recipe(name="wine")}, {"edits.points": [(0, (1, 1), None)]}])
def test_chosen_or_edited_data_goes_along_to_every_view(choice):
    visit = Visit()
    visit.change(choice)
    chosen = visit.scene
    for name in list(VIEWS)[1:]:
        visit.turn_to(name)
        assert (visit.scene.page, visit.scene.data, visit.scene.edits) == (name, chosen.data, chosen.edits)


def test_a_link_counts_as_a_choice_unless_it_has_its_views_own_data():
    for scene, is_chosen in ((view_named("mass").opening, False), (OPENING.updated({"page": "mass"}), True)):
        visit = Visit()
        visit.return_to(scene)
        assert (visit.scene, visit.has_chosen_data) == (scene, is_chosen)


def test_a_large_k_comes_down_for_another_rule_or_fewer_rows():
    visit = Visit()
    visit.change({"data.n_per_class": 400, "settings.n_neighbors": 600})
    visit.change({"rule": "mapnn"})
    assert visit.scene.settings.n_neighbors == 100
    visit.change({"data.n_per_class": 30})
    assert visit.scene.settings.n_neighbors == 50


@pytest.mark.parametrize(
    "changes",
    [{"rule": "mapnn"}, {"page": "pseudo_neighbours"}, {"page": "side_by_side", "compared": ["knn", "pnn:k=101"]}],
)
def test_a_link_past_a_rules_limit_for_k_is_refused(changes):
    large = OPENING.updated({"data.n_per_class": 400, "settings.n_neighbors": 101})
    Visit().return_to(large)
    with pytest.raises(InputError, match=r"too many neighbours for .* limit is 100"):
        Visit().return_to(large.updated(changes))
