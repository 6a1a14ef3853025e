"""The map of one rule, with its points and its heading. Every page's picture starts here."""

import math
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError
from nnlab.figures import charts
from nnlab.figures.construction import Worked, construction, member_places, query_marker, work_out
from nnlab.figures.model import (
    Axis,
    Box,
    Codes,
    Figure,
    Key,
    Labels,
    Look,
    Markers,
    Note,
    Panel,
    Regions,
    Slider,
    Text,
    margins,
)
from nnlab.figures.references import REFERENCES, outline
from nnlab.figures.spheres import all_spheres
from nnlab.rules.catalogue import describe, parameters_in_effect
from nnlab.scene import progressive
from nnlab.scene.fitting import SceneModels, accuracies, fit, predictions
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.projection import Window
from nnlab.scene.rows import TEST, TRAIN
from nnlab.scene.sources import changes_to_data

MAX_PIXELS = 4_000_000
_LONGEST = {"n_neighbors": 100, "lam": 0.55, "g": 1.55}
STACK_BELOW = 640  # On a narrower screen, what stands beside the map goes under it.


def doubt(scores: Floats, typical_margin: float) -> Floats:
    """Pale where the runner-up is close."""
    return 0.9 * np.exp(-1.6 * (scores[:, 1] - scores[:, 0]) / typical_margin)


def slider_for(choice: RuleSpec) -> Slider | None:
    for parameter in parameters_in_effect(choice.name, choice.settings):
        if parameter.live_high:
            return Slider(f"settings.{parameter.name}", parameter.symbol, parameter.stops, parameter.high)
    return None


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"


class MapStyle(NamedTuple):
    spheres: bool = False
    outlines: tuple[str, ...] = ()
    step: int = 4
    shading: progressive.Measure | None = None
    shared_by: int = 1  # The number of maps that share the figure's time.


PLAIN = MapStyle()


class Drawn(NamedTuple):
    panel: Panel
    is_fitted: bool
    classes: Codes | None
    worked: Worked | None
    references: dict[str, Codes]


class Sheet:
    """A figure being drawn for a scene."""

    def __init__(self, scene: Scene, look: Look) -> None:
        self.scene, self.look, self.models = scene, look, SceneModels(scene)
        # Curves and other slow extras keep to the scene from before the drag, so that the map can follow the hand.
        self.settled = SceneModels(look.settled) if look.settled else self.models
        self.figure = Figure(look.width, look.height, tools="edit")
        self.figure.legend = [Key(name, number) for number, name in enumerate(self.models.scene_data.classes)]
        if changes := changes_to_data(scene):
            self.key(f"edited: {', '.join(changes)}", "ink", "none")

    def cannot_draw(self, box: Box, obstacle: InputError) -> None:
        """On the stage, say in this box what is missing. Anywhere else that is an error."""
        if self.look.tool is None:
            raise obstacle
        self.figure.obstacle = str(obstacle)
        self.figure.notes.append(Note(box, [Text(str(obstacle), "hint")]))

    def split(self, share: float = 0.6) -> tuple[Box, Box | None]:
        """Room for the picture, and for what stands beside it."""
        whole = self.figure.box
        if self.look.compact:
            return whole, None
        if whole.width >= STACK_BELOW:
            return whole.cut_left(round(share * whole.width), gap=22)
        picture = min(whole.height, whole.width + 40)
        self.figure.height = int(picture + 480)
        return self.figure.box.cut_top(picture, gap=12)

    def key(self, text: str, color: int | str, sample: str) -> None:
        if Key(text, color, sample) not in self.figure.legend:
            self.figure.legend.append(Key(text, color, sample))

    def axes(self, window: Window, room: Box, ticks: bool) -> tuple[Axis, Axis]:
        """The window, widened until a length is the same on both axes."""
        projection, sizes = self.models.projection, np.array([room.width, room.height])
        low, high = np.array(window[::2], dtype=float), np.array(window[1::2], dtype=float)
        extent = np.maximum(high - low, 1e-11 * np.abs(high))
        if projection.is_metric:
            extent = (extent / projection.span / sizes).max() * sizes * projection.span
        low, high = (low + high - extent) / 2, (low + high + extent) / 2
        x, y = (Axis(low[n], high[n], categories=projection.categories[n]) for n in (0, 1))
        if not ticks:
            return x, y

        def with_ticks(own: Axis, n: int) -> Axis:
            name = charts.shortened(projection.names[n], int(sizes[n] / 7))
            if own.categories:
                every = math.ceil(len(own.categories) * (70, 18)[n] / sizes[n])
                named = [(code, charts.shortened(text, 11)) for code, text in enumerate(own.categories)]
                return own._replace(ticks=named[::every], name=name)
            return (
                own._replace(name=name)
                if n >= len(projection.columns) > 0
                else charts.axis(own.low, own.high, sizes[n], name)
            )

        return with_ticks(x, 0), with_ticks(y, 1)

    def panel(self, box: Box, ticks: bool = True, window: Window | None = None) -> Panel:
        window = self.scene.window or window or self.models.home
        left, bottom = margins(*self.axes(window, box, ticks))
        room = box.inset(max(left, 56 * ticks), 1, 1, bottom)
        panel = Panel(room, *self.axes(window, room, ticks), kind="map", names=self.models.projection.names)
        self.figure.panels.append(panel)
        return panel

    def shape(self, panel: Panel, density: float | None = None) -> tuple[int, int]:
        density = min(density or self.look.density, math.sqrt(MAX_PIXELS / (panel.box.width * panel.box.height)))
        return max(round(panel.box.height * density), 2), max(round(panel.box.width * density), 2)

    def regions(self, panel: Panel, choice: RuleSpec, style: MapStyle) -> Codes:
        window, seconds, veil = window_of(panel), self.look.seconds / style.shared_by, None
        codes, progress = progressive.regions(self.scene, choice, window, self.shape(panel), seconds)
        if measure := style.shading or (doubt if self.scene.show.margin else None):
            veil, shaded = progressive.field(self.scene, choice, window, self.shape(panel, 0.3), measure, seconds)
            progress = min(progress, shaded)
        if measure is doubt:
            self.key("pale: a narrow margin", "muted", "none")
        if codes.max() >= progressive.TIED:
            self.key("tie", "muted", "dots")
        self.figure.progress = min(self.figure.progress, progress)
        panel.layers.append(Regions(codes, window, veil))
        return codes & np.uint8(progressive.TIED - 1)

    def outlines(self, panel: Panel, names: tuple[str, ...]) -> dict[str, Codes]:
        found = {}
        for name in names:
            if drawn := outline(self.scene, name, window_of(panel), self.shape(panel)):
                found[name] = drawn[0]
                panel.layers.append(drawn[1])
                self.key(*REFERENCES[name][:3])
        return found

    def _fading(self, rows: Ints, places: Floats) -> Floats | None:
        """In a slice, points fade with their distance from the plane."""
        if not self.models.is_slice or not len(rows):
            return None
        off = np.linalg.norm(
            self.models.full.features(self.models.scene_data.X[rows]) - self.models.rows_at(places), axis=1
        )
        return 0.1 + 0.9 * np.exp(-((off / (np.quantile(off, 0.3) or 1)) ** 2) / 1.5)

    def points(self, panel: Panel, choice: RuleSpec | None, dimmed: bool = False) -> None:
        scene_data = self.models.scene_data
        crowding = (len(scene_data.drawing_order) + 30) / (panel.box.width * panel.box.height)
        size = float(np.clip(0.135 / np.sqrt(crowding), 1.9, 5.5))
        for role, name in ((TRAIN, "train"), (TEST, "test")):
            rows = scene_data.drawn(role)
            places, labels = self.models.projection.drawn_places(scene_data, rows), scene_data.labels[rows]
            opacity = self._fading(rows, places)
            if dimmed:
                opacity = np.full(len(rows), 0.65) * (1 if opacity is None else opacity)
            predicted = predictions(self.models.shown, (choice,), TEST)[0] if choice and role == TEST else None
            panel.layers.append(
                Markers(
                    places,
                    labels,
                    size * (0.85 if role == TEST else 1),
                    role == TEST,
                    None,
                    None,
                    opacity,
                    rows,
                    name,
                    predicted,
                )
            )
            if role == TEST and len(rows):
                self.key("held out", "muted", "hollow")
            if predicted is not None and (wrong := predicted != labels).any():
                faded = None if opacity is None else opacity[wrong]
                panel.layers.append(
                    Markers(places[wrong], predicted[wrong], size * 1.9, True, opacity=faded, role="ring")
                )
                self.key("mistake, ringed as predicted", "muted", "ringed")

    def draw_map(self, panel: Panel, choice: RuleSpec, style: MapStyle = PLAIN) -> Drawn:
        """Where no rule can be fitted yet, the points are drawn with a hint."""
        query, step = self.scene.query, style.step
        try:
            fit(self.models.shown, choice)
            worked = work_out(self.models, choice, query) if query else None
            codes = self.regions(panel, choice, style) if step == 4 else None
            references = self.outlines(panel, style.outlines)
        except InputError as obstacle:
            self.points(panel, None)
            panel.layers += [query_marker(self.models.place_of(query))] if query else []
            self.cannot_draw(panel.box.inset(20, 14, 20, panel.box.height / 2), obstacle)
            return Drawn(panel, False, None, None, {})
        if style.spheres:
            panel.layers.append(all_spheres(self.scene, window_of(panel)))
        self.points(panel, choice if step == 4 else None, dimmed=worked is not None and step > 1)
        if worked:
            panel.layers += construction(self.models, worked, window_of(panel), step)
        return Drawn(panel, True, codes, worked, references)

    def lens(self, box: Box, drawn: Drawn) -> None:
        """The construction close up. Where it is tiny on the map, its ranks are written here alone."""
        assert drawn.worked
        places = np.r_[
            [drawn.worked.place],
            member_places(
                self.models, drawn.worked, np.concatenate([own.neighbors for _, own in drawn.worked.leading[:2]])
            ),
        ]
        left, right, bottom, top = self.models.projection.window_around(places, pad=0.14)
        panel = Panel(box.inset(1, 1, 1, 1), *self.axes((left, right, bottom, top), box, ticks=False), kind="lens")
        self.points(panel, None, dimmed=True)
        panel.layers += construction(self.models, drawn.worked, window_of(panel))
        self.figure.panels.append(panel)
        if (np.ptp(places, axis=0) / np.diff(window_of(drawn.panel))[::2] * drawn.panel.box[2:]).max() < 110:
            drawn.panel.layers[:] = [layer for layer in drawn.panel.layers if not isinstance(layer, Labels)]

    def mode(self, choice: RuleSpec | None) -> str:
        """How the picture relates to data with more than two features, and whether it shows every point."""
        models, scene_data, words = self.models, self.models.scene_data, []
        n_features = scene_data.X.shape[1]
        if models.is_slice:
            through = f"row {self.scene.view.anchor}" if scene_data.has(self.scene.view.anchor) else "the mean"
            moved = ", moved" if self.scene.view.hidden else ""
            words.append(
                f"Slice through the {n_features}-D rule at {through}{moved}; points fade with their distance from it."
            )
        elif models.hides_features:
            seen = (
                f"these 2 of {n_features} features"
                if models.projection.columns
                else f"2 components of {n_features} features"
            )
            words.append(f"Rule refitted on {seen}.")
            if choice and len(scene_data.test):
                words.append(f"On all {n_features}: test {percent(accuracies(self.settled.full, [choice])[0])}.")
        if scene_data.is_sampled:
            drawn = len(scene_data.drawn(TRAIN)) + len(scene_data.drawn(TEST))
            words.append(
                f"A sample of {drawn:,} points is drawn and scored; the rule uses all {len(scene_data.train):,} "
                "training rows."
            )
        if self.scene.handling.unit != 1:
            words.append(f"Distances × {self.scene.handling.unit:g}.")
        return " ".join(words)

    def headed_map(
        self, box: Box, choice: RuleSpec, style: MapStyle = PLAIN, remark: str = "", window: Window | None = None
    ) -> Drawn:
        """A map under its rule's name and accuracies."""
        title = describe(choice.name, choice.settings)
        try:
            train, test = (percent(accuracies(self.models.shown, [choice], role)[0]) for role in (TRAIN, TEST))
            title, mode = f"{title}  ·  train {train}  ·  test {test}", self.mode(choice)
        except InputError:
            mode = self.mode(None)
        # The heading's height must not depend on the slider, or the map would move under the hand.
        below = [Text(f"{mode} {remark}".strip(), "small")] if mode or remark else []
        lines = [Text(title, "title" if box.width > 480 else "small"), *below]
        height = charts.height_of(
            [Text(f"{describe(choice.name, choice.at(**_LONGEST).settings)}{'x' * 31}", lines[0].style), *below],
            box.width,
        )
        heading, room = box.cut_top(height, gap=3)
        self.figure.notes.append(Note(heading, lines))
        self.figure.slider, self.figure.caption = slider_for(choice), describe(choice.name, choice.settings)
        return self.draw_map(self.panel(room, window=window), choice, style)


def window_of(panel: Panel) -> Window:
    return panel.x.low, panel.x.high, panel.y.low, panel.y.high
