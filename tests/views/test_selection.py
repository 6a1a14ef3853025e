"""An export has the parts that were ticked, and a slide can be read from the back row."""

import re
from xml.etree import ElementTree

import pytest

import nnlab
from nnlab.cli import main
from nnlab.scene.model import OPENING, Recipe
from nnlab.scene.view_catalogue import VIEWS
from nnlab.views.catalogue import view_named
from nnlab.views.code import code_for
from nnlab.views.export import PRESETS, export

SHOWS = {"map": "x2", "explanation": "3 of the 5", "errors": "Error against k", "legend": "query", "caption": "seed 0"}


def parts_in(svg):
    text = " ".join("".join(ElementTree.fromstring(svg).itertext()).split())
    return [name for name, words in SHOWS.items() if words in text]


@pytest.mark.parametrize(("preset", "parts"), [("screen", list(SHOWS)), ("slide", ["map", "legend", "caption"])])
def test_what_a_preset_has_by_default(preset, parts):
    assert parts_in(export(OPENING, "svg", PRESETS[preset])) == parts


@pytest.mark.parametrize("parts", [["map"], ["errors", "caption"], ["map", "explanation", "legend"]])
def test_only_the_chosen_parts_are_drawn(parts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code_for(OPENING, "slide", parts=parts))
    assert parts_in((tmp_path / "figure.svg").read_bytes()) == parts


def test_the_command_line_takes_parts_and_refuses_a_wrong_one(tmp_path, capsys):
    path = tmp_path / "map.svg"
    assert main(["map", "moons", "--rule", "knn", "--parts", "errors, caption", "-o", str(path)]) == 0
    assert parts_in(path.read_bytes()) == ["errors", "caption"]
    assert main(["map", "moons", "--parts", "chart", "-o", str(path)]) == 1
    assert "no part 'chart'. It has: map, errors, legend, caption" in capsys.readouterr().err
    with pytest.raises(nnlab.InputError, match="at least one"):
        nnlab.save_figure(OPENING, path, parts=["legend"])


@pytest.mark.parametrize(
    "scene",
    [
        *(view_named(name).opening for name in ("explore", "hyperspheres", "hypothesis_tests", "mass")),
        OPENING.with_data(Recipe(name="wine")),
    ],
    ids=lambda scene: scene.page,
)
def test_a_slide_of_one_map_has_no_type_under_sixteen_points(scene):
    svg = export(scene, "svg", PRESETS["slide"]).decode()
    width, height = map(float, ElementTree.fromstring(svg).get("viewBox").split()[2:])
    smallest = min(map(float, re.findall(r"font(?:-size)?:[^;\"]*?([\d.]+)px", svg)))
    assert width / height == pytest.approx(16 / 9)
    assert smallest / height * 540 > 16  # A slide is 540 points tall.


@pytest.mark.parametrize("name", VIEWS)
def test_no_slide_asks_for_a_gesture(name):
    svg = export(view_named(name).opening.updated({"query": None}), "svg", PRESETS["slide"])
    assert not re.search(r"(?i)\b(click|drag|tap|hover)\b", "".join(ElementTree.fromstring(svg).itertext()))
