"""The slider under a picture, for the parameter that its rules have."""

from collections.abc import Callable, Sequence

from nnlab.limits import MAX_NEIGHBORS
from nnlab.render.parts import Slider
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.slider_maps import live_parameter, stops_for_votes

K_PATH = "settings.n_neighbors"


def rule_slider(scene: Scene, specs: Sequence[RuleSpec]) -> Slider | None:
    """For the first of these rules that has one."""
    parameter = next(filter(None, map(live_parameter, specs)), None)
    if parameter is None:
        return None
    if parameter.name != "n_neighbors":
        return Slider(f"settings.{parameter.name}", parameter.symbol, parameter.stops, most=parameter.high)

    n_rows = len(SceneModels(scene).scene_data.train)
    all_vote = all(spec.entry.votes for spec in specs if live_parameter(spec) == parameter)
    if all_vote and n_rows > 1:
        stops = stops_for_votes(parameter, n_rows)
        return Slider(K_PATH, parameter.symbol, stops, most=stops[-1], is_log=True)
    return Slider(K_PATH, parameter.symbol, parameter.stops, most=MAX_NEIGHBORS)


def at_both_ends(spec: RuleSpec) -> tuple[RuleSpec, ...]:
    """The rule at the first and the last stop of its slider. What holds still while it moves is made from these."""
    parameter = live_parameter(spec)
    assert parameter is not None
    return tuple(spec.at(**{parameter.name: stop}) for stop in (parameter.stops[0], parameter.stops[-1]))


def up_to(slider: Slider | None, largest_k: int) -> Slider | None:
    """The same slider, for a rule that is given fewer rows than the scene has."""
    if slider is None or slider.path != K_PATH:
        return slider
    stops = [k for k in slider.stops if k <= max(largest_k, 1)]
    return slider._replace(stops=stops, most=stops[-1])


def sets_parameter(slider: Slider) -> bool:
    """Whether it sets a rule's parameter, and not something that only the view knows."""
    return slider.path.startswith("settings.")


def parameter_of(slider: Slider) -> str:
    return slider.path.removeprefix("settings.")


def rules_with_sliders(
    rules: Callable[[Scene], list[RuleSpec]], scene: Scene, slider: Slider | None
) -> list[tuple[RuleSpec, Slider | None]]:
    """Each rule, with the slider if that changes it."""
    specs = rules(scene)
    if slider is None or not sets_parameter(slider):
        return [(spec, None) for spec in specs]
    other_stop = slider.stops[0] if scene.get(slider.path) != slider.stops[0] else slider.stops[-1]
    elsewhere = rules(scene.updated({slider.path: other_stop}))
    return [
        (spec, slider if spec != other and live_parameter(spec) else None)
        for spec, other in zip(specs, elsewhere, strict=True)
    ]
