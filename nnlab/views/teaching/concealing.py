"""A slide's picture, less whatever would give away the answer to its question, or to a later one."""

from collections.abc import Sequence
from dataclasses import replace

from nnlab.lessons.model import Step
from nnlab.render.layers import Borders, Hatching, Layer, Markers, Regions, Shades
from nnlab.render.parts import Chart, Grid, Map, Part, Picture, Slider, words
from nnlab.scene.model import Scene
from nnlab.views.catalogue import draw
from nnlab.views.common.context import RenderOptions
from nnlab.views.common.maps import TIE
from nnlab.views.common.points import MISTAKE
from nnlab.views.figures import figures_of
from nnlab.views.selection import ONLY_ON_STAGE, group_of, part_names

REGIONS = "regions"
NUMBERS = "numbers"
NO_GESTURE = {"type": "nothing"}


def can_be_hidden(step: Step) -> list[str]:
    names = part_names(draw(step.asked, RenderOptions(density=0.05, tool="query")))
    return [REGIONS, NUMBERS, *names.main[1:], *names.aside]


def _bare(scene: Scene) -> Scene:
    """Without what is only drawn on its map."""
    return scene.updated({"show.outlines": (), "show.merged": False, "query": None})


def _hidden(step: Step) -> set[str]:
    """What the step names, and what it asks for if the question's picture shows that already."""
    hidden = set(step.hide)
    if step.kind == "tap" and _bare(step.asked) == _bare(step.revealed):
        hidden.add(REGIONS)
    if isinstance(step.number, str):
        shown, asked_for = (figures_of(scene).get(step.number) for scene in (step.asked, step.revealed))
        if shown == asked_for:
            hidden.add(NUMBERS)
    return hidden | {NUMBERS} if REGIONS in hidden else hidden


def _without_regions(layers: Sequence[Layer]) -> list[Layer]:
    """The ★'s colour and the rings around mistakes would tell the prediction too."""
    kept: list[Layer] = []
    for layer in layers:
        if isinstance(layer, Markers) and layer.role != "ring":
            kept.append(replace(layer, predicted=None, color="ink" if layer.role == "query" else layer.color))
        elif not isinstance(layer, Markers | Regions | Shades | Borders | Hatching):
            kept.append(layer)
    return kept


def _concealed(part: Part, hidden: set[str], is_live: bool) -> Part:
    if isinstance(part, Grid):
        cells = [cell and _concealed(cell, hidden, is_live) for cell in part.parts]
        return replace(part, parts=cells, heading=() if NUMBERS in hidden else part.heading)
    if NUMBERS in hidden:  # A small map's title ends with its verdict.
        part = replace(
            part, heading=[text._replace(text=text.text.partition(": ")[0], mark=None) for text in part.heading[:1]]
        )
    if isinstance(part, Map) and REGIONS in hidden:
        part = replace(part, layers=_without_regions(part.layers))
    return replace(part, event=NO_GESTURE) if isinstance(part, Map) and not is_live else part


def _looks_ahead(part: Part) -> bool:
    return isinstance(part, Chart) and part.is_along_slider


def _keeping_room(aside: Sequence[Part], picture: Picture) -> Sequence[Part]:
    """So that the map stays where it is when the rest comes."""
    return aside or ([words("room")] if picture.aside or picture.tools == "edit" else [])


def asking_picture(step: Step, scene: Scene, options: RenderOptions) -> Picture:
    """``scene`` is the step's, with whatever the student has changed. That counts only in a step that is live."""
    hidden = _hidden(step)
    scene = scene if step.live else step.asked
    picture = draw(scene.updated({"query": None}) if step.kind == "tap" else scene, options)

    def is_shown(part: Part) -> bool:
        return not _looks_ahead(part) and group_of(part) not in {*hidden, ONLY_ON_STAGE}

    is_live = step.live and step.kind != "tap"
    aside = [] if NUMBERS in hidden else list(filter(is_shown, picture.aside))
    return replace(
        picture,
        main=[_concealed(part, hidden, is_live) for part in picture.main if is_shown(part)],
        aside=_keeping_room(aside, picture),
        legend=[key for key in picture.legend if REGIONS not in hidden or key not in (TIE, MISTAKE)],
        slider=picture.slider if is_live else None,
        tools=picture.tools if is_live else "",
    )


def _next_question_along(slider: Slider, shown: Scene, later: Sequence[Step]) -> Step | None:
    """The first that asks what another of its stops does to the same points."""
    for step in later:
        stays_on_the_page = shown.page == step.asked.page == step.revealed.page
        is_same_picture = stays_on_the_page and step.asked.data == shown.data
        moves_slider = step.asked.get(slider.path) != step.revealed.get(slider.path)
        if step.question and not step.live and is_same_picture and moves_slider:
            return step
    return None


def open_picture(shown: Scene, later: Sequence[Step], scene: Scene, options: RenderOptions) -> Picture:
    """For a slide that asks nothing, and starts on ``shown``. Its slider stops short of what a later step asks."""
    picture = draw(scene, options)
    slider = picture.slider
    step = slider and _next_question_along(slider, shown, later)
    if slider is None or step is None:
        return picture
    known = [shown.get(slider.path), step.asked.get(slider.path)]
    goes_up = step.revealed.get(slider.path) > known[1]
    stops = [stop for stop in slider.stops if (stop <= max(known) if goes_up else stop >= min(known))]
    last_name = slider.last_name if slider.stops[-1] in stops else ""
    return replace(
        picture,
        aside=_keeping_room([part for part in picture.aside if not _looks_ahead(part)], picture),
        slider=slider._replace(stops=stops, most=stops[-1], last_name=last_name) if len(stops) > 1 else None,
    )
