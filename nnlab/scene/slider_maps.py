"""A rule's maps at all stops of its slider. Once several stops have been asked for, all are computed in one job."""

import numpy as np

from nnlab.arrays import Codes
from nnlab.lazy import lazy_property
from nnlab.rules.catalogue import Parameter, parameters_in_effect
from nnlab.rules.map_sweeps import MAX_CORRECTIONS, MapSweep, sharing_groups, sweep_on
from nnlab.scene import progressive
from nnlab.scene.cache import cached
from nnlab.scene.fitting import SceneModels, fit, fit_all
from nnlab.scene.model import Scene
from nnlab.scene.progressive import Shape, as_codes, essentials, pixel_centres
from nnlab.scene.projection import Window
from nnlab.scene.rule_spec import RuleSpec

STOPS_ASKED_FIRST = 3  # A single picture may need so many: its own, and the slider's two ends.
MAX_SHARE_FOR_ONE_MAP = 1 / 2  # Of the time allowed. A sweep takes as long as ten or twenty maps, and all at once.


class SliderMaps:
    def __init__(self, scene: Scene, specs: list[RuleSpec], window: Window, shape: Shape) -> None:
        self.stop_of = {spec: stop for stop, spec in enumerate(specs)}
        self._asked: set[RuleSpec] = set()
        self._models = SceneModels(scene)
        self._window = window
        self._shape = shape

    @lazy_property
    def sweep(self) -> MapSweep | None:
        """With the scene's numbers for the classes. None if these maps cannot be computed together."""
        models = self._models
        specs = list(self.stop_of)
        first = fit(models.shown, specs[0])
        n_rows = len(first.rows)
        has_too_few_rows = specs[-1].settings.get("n_neighbors", 0) > n_rows
        if has_too_few_rows or len(specs) * n_rows > MAX_CORRECTIONS or not models.projection.is_metric:
            return None
        rules = [fitted.rule for fitted in fit_all(models.shown, specs)]
        if len(sharing_groups(rules, models.plane)) > 1:
            return None

        x, y = pixel_centres(self._window, self._shape)
        spots = models.projection.spots
        steady, changes = sweep_on(rules, spots(x, axis=0), spots(y, axis=1), models.plane)
        classes = first.classes.astype(np.uint8)
        return MapSweep(classes.take(steady), changes._replace(winner=classes.take(changes.winner)))

    def codes(self, spec: RuleSpec, seconds: float) -> Codes | None:
        """None if this map is better computed by itself."""
        if spec not in self.stop_of:
            return None
        self._asked.add(spec)
        is_due = len(self._asked) > STOPS_ASKED_FIRST and self._is_quick(spec, seconds)
        if ("sweep" in vars(self) or is_due) and self.sweep:
            classes, tied = self.sweep.at(self.stop_of[spec])
            return as_codes(classes.view(np.uint8), tied)
        return None

    def _is_quick(self, spec: RuleSpec, seconds: float) -> bool:
        return progressive.seconds_for_map(self._models, spec, self._shape) <= MAX_SHARE_FOR_ONE_MAP * seconds


@cached
def _slider_maps(scene: Scene, spec: RuleSpec, parameter: Parameter, window: Window, shape: Shape) -> SliderMaps:
    return SliderMaps(scene, [spec.at(**{parameter.name: stop}) for stop in parameter.stops], window, shape)


def live_parameter(spec: RuleSpec) -> Parameter | None:
    """The rule's parameter that has a slider."""
    in_effect = parameters_in_effect(spec.entry, spec.settings)
    return next((parameter for parameter in in_effect if parameter.live_high), None)


def slider_maps(scene: Scene, spec: RuleSpec, window: Window, shape: Shape) -> SliderMaps | None:
    parameter = live_parameter(spec)
    if parameter is None or not spec.entry.explains:
        return None
    at_any_stop = spec.at(**{parameter.name: parameter.default})  # So that every stop finds the same in the cache.
    return _slider_maps(essentials(scene), at_any_stop, parameter, window, shape)


def regions(scene: Scene, spec: RuleSpec, window: Window, shape: Shape, seconds: float) -> tuple[Codes, float]:
    """What ``progressive.regions`` gives, for a map that has a slider under it."""
    maps = slider_maps(scene, spec, window, shape)
    codes = maps.codes(spec, seconds) if maps else None
    return progressive.regions(scene, spec, window, shape, seconds) if codes is None else (codes, 1.0)
