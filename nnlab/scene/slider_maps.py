"""A rule's maps at all stops of its slider. Once several stops have been asked for, all are computed in one job."""

import threading

from nnlab.arrays import Codes
from nnlab.lazy import lazy_property
from nnlab.limits import MAX_VOTERS
from nnlab.rules.catalogue import Parameter, parameters_in_effect
from nnlab.rules.map_sweeps import MAX_CORRECTIONS, sharing_groups, sweep_on
from nnlab.runs import Runs
from nnlab.scene import progressive
from nnlab.scene.cache import cached
from nnlab.scene.fitting import FEW_ROWS, SceneModels, fit, fit_all, predict_held_out_ahead
from nnlab.scene.model import Scene
from nnlab.scene.progressive import Shape, as_codes, essentials, pixel_centres
from nnlab.scene.projection import Window
from nnlab.scene.rule_spec import RuleSpec

STOPS_ASKED_FIRST = 3  # A single picture may need so many: its own, and the slider's two ends.
MAX_SHARE_FOR_ONE_MAP = 1 / 2  # Of the time allowed. A sweep takes as long as ten or twenty maps, and all at once.

# Round numbers, about evenly spaced on a log scale.
LARGE_KS = (22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90, 100, 120, 140, 160, 180, 200)
LARGER_KS = (250, 300, 350, 400, 500, 600, 700, 800, 900)


def stops_for_votes(parameter: Parameter, n_rows: int) -> list[int]:
    """Up to all training rows, so that the error's whole U shows."""
    largest = min(n_rows, MAX_VOTERS)
    return [*(k for k in (*parameter.stops, *LARGE_KS, *LARGER_KS) if k < largest), largest]


class SliderMaps:
    """The stops fall into groups, and each group is one job."""

    def __init__(self, scene: Scene, spec: RuleSpec, parameter: Parameter, window: Window, shape: Shape) -> None:
        self._spec = spec
        self._parameter = parameter
        self._asked: set[RuleSpec] = set()
        self._maps: dict[RuleSpec, Runs] = {}
        self._scene = scene
        self._window = window
        self._shape = shape
        self._lock = threading.Lock()

    @lazy_property
    def _models(self) -> SceneModels:
        return SceneModels(self._scene)

    def _at_all_stops(self) -> list[RuleSpec]:
        stops = self._parameter.stops
        if self._spec.entry.votes:
            stops = stops_for_votes(self._parameter, len(self._models.scene_data.train))
        return [self._spec.at(**{self._parameter.name: stop}) for stop in stops]

    @lazy_property
    def _group_of(self) -> dict[RuleSpec, list[RuleSpec]]:
        """For each stop whose map can be computed together with others."""
        models = self._models
        at_all_stops = self._at_all_stops()
        n_rows = len(fit(models.shown, at_all_stops[0]).rows)
        specs = [spec for spec in at_all_stops if spec.settings.get("n_neighbors", 0) <= n_rows]
        if len(specs) * n_rows > MAX_CORRECTIONS or not models.projection.is_metric:
            return {}
        rules = [fitted.rule for fitted in fit_all(models.shown, specs)]
        groups = [[specs[number] for number in numbers] for numbers in sharing_groups(rules, models.plane)]
        return {spec: group for group in groups for spec in group if len(group) > 1}

    def _sweep(self, group: list[RuleSpec]) -> dict[RuleSpec, Runs]:
        models = self._models
        fitted = fit_all(models.shown, group)
        if len(fitted[0].rows) <= FEW_ROWS:
            predict_held_out_ahead(models.shown, group, fitted)
        x, y = pixel_centres(self._window, self._shape)
        spots = models.projection.spots
        sweep = sweep_on([own.rule for own in fitted], spots(x, axis=0), spots(y, axis=1), models.plane)
        return {spec: Runs.of(as_codes(fitted[0], *sweep.at(stop))) for stop, spec in enumerate(group)}

    def is_swept(self, spec: RuleSpec) -> bool:
        """Whether this map can be computed together with others."""
        return spec in self._group_of

    def from_sweep(self, spec: RuleSpec) -> Codes:
        with self._lock:
            if spec not in self._maps:
                self._maps |= self._sweep(self._group_of[spec])
        return self._maps[spec].image()

    def codes(self, spec: RuleSpec, seconds: float) -> Codes | None:
        """None if this map is better computed by itself."""
        self._asked.add(spec)
        is_due = spec in self._maps or (len(self._asked) > STOPS_ASKED_FIRST and self._is_quick(seconds))
        return self.from_sweep(spec) if is_due and self.is_swept(spec) else None

    def _is_quick(self, seconds: float) -> bool:
        """By the quickest map so far. The slowest would otherwise be computed twice: alone, and then with the rest."""
        guesses = [progressive.seconds_for_map(self._models, spec, self._shape) for spec in self._asked.copy()]
        return min(guesses) <= MAX_SHARE_FOR_ONE_MAP * seconds


@cached
def _slider_maps(scene: Scene, spec: RuleSpec, parameter: Parameter, window: Window, shape: Shape) -> SliderMaps:
    return SliderMaps(scene, spec, parameter, window, shape)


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
