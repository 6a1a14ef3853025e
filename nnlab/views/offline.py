"""Every frame that a picture can show with no server: its slider's stops, and the places where a tap can put the ★.

All are drawn by Python. Where they would not fit, there are fewer of them.
"""

import base64
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.errors import InputError
from nnlab.render.parts import Picture
from nnlab.render.serialization import SMALL, Packet
from nnlab.scene.model import Scene
from nnlab.scene.progressive import grid_places, pixel_centres
from nnlab.stopping import counted
from nnlab.views.catalogue import view_named

MOST_PLACES = 300
WANTED_PLACES = 200  # Stops give way first, down to three.
FEW_PLACES = 30  # Below that, the slider is given up once the ★ has moved.
LEAST_PLACES = 12
WANTED_TAPPED_STOPS = 3  # The ends, and the scene's own.
MOST_TAPPED_MAPS = 1000  # Places × stops × maps. More would take too long to draw.
MOST_SLOW_STOPS = 26  # Of a slider whose stops are not sent ahead.
SHARE_FOR_STOPS = 0.35  # Of the room, if there are taps too.
SAFETY = 0.9
BASE64 = 4 / 3


class Plan(NamedTuple):
    """The slider has ``n_stops`` while the ★ is where the scene has it, and ``n_tapped_stops`` once it has moved."""

    n_stops: int = 1
    n_tapped_stops: int = 1
    n_places: int = 0

    def halved(self) -> Plan:
        if self.n_tapped_stops > 1 and self.n_places:
            return self._replace(n_tapped_stops=self.n_tapped_stops // 2)
        n_places = self.n_places // 2 if self.n_places >= 2 * LEAST_PLACES else 0
        return Plan(max(self.n_stops // 2, 1), 1, n_places)


def evenly(stops: Sequence[float], count: int, own: float | None = None) -> list[float]:
    """At most so many, with the first and the last. ``own`` takes the place of the nearest one between them."""
    chosen = [stops[round(place)] for place in np.linspace(0, len(stops) - 1, min(len(stops), count))]
    if own is None or own in chosen:
        return chosen
    replaceable = chosen[1:-1] or chosen
    chosen.remove(min(replaceable, key=lambda stop: abs(stops.index(stop) - stops.index(own))))
    return sorted([*chosen, own])


class OfflinePicture:
    """``draw`` gives the picture of a scene as the page shows it. It is asked once for each."""

    def __init__(self, scene: Scene, draw: Callable[[Scene], Picture], plotly_mode: str | None = None) -> None:
        self._scene = scene
        self._draw = draw
        self._plotly_mode = plotly_mode
        self._first = draw(scene)
        self._slider = self._first.slider
        self._value = scene.get(self._slider.path) if self._slider else 0  # It may be none of the stops.
        self._all_stops = sorted({*self._slider.stops, self._value}) if self._slider else [0]
        self._pictures: dict[tuple[float, tuple[float, ...]], Picture | None] = {(self._value, ()): self._first}

    @property
    def takes_taps(self) -> bool:
        maps = self._first.maps
        return bool(self._first.tools and maps) and not (maps[0].event or self._first.obstacle)

    def _picture(self, stop: float, place: tuple[float, ...] = ()) -> Picture | None:
        """None where it cannot be drawn, as at a k above the number of rows."""
        if (stop, place) not in self._pictures:
            scene = self._scene.updated({self._slider.path: stop}) if self._slider else self._scene
            try:
                if place:
                    scene = view_named(scene.page).on_event(scene, {"type": "query", "x": place[0], "y": place[1]})
                picture = self._draw(scene)
                self._pictures[stop, place] = None if picture.obstacle else picture
            except InputError:
                self._pictures[stop, place] = None
        return self._pictures[stop, place]

    def _places(self, count: int) -> Floats:
        """A grid over the map, of about square cells."""
        if not count:
            return np.empty((0, 2))
        shown = self._first.maps[0]
        n_rows = max(round(math.sqrt(count * (shown.aspect or 1))), 1)
        return grid_places(*pixel_centres(shown.window, (n_rows, max(count // n_rows, 1))))

    def _draw_all(self, plan: Plan) -> None:
        """In one loop, so that its progress can be shown."""
        stops = evenly(self._all_stops, plan.n_stops, self._value)
        tapped_stops = evenly(stops, plan.n_tapped_stops, self._value)
        taps = [(stop, tuple(place)) for place in self._places(plan.n_places).tolist() for stop in tapped_stops]
        for stop, place in counted([*((stop, ()) for stop in stops), *taps]):
            self._picture(stop, place)

    def _packed(self, plan: Plan) -> bytes:
        packet = Packet(self._plotly_mode)
        stops = [stop for stop in evenly(self._all_stops, plan.n_stops, self._value) if self._picture(stop)]
        for number, stop in enumerate(stops):
            packet.add(number, replace(self._picture(stop) or self._first, tools=""))
        tapped_stops = evenly(stops, plan.n_tapped_stops, self._value)
        places = self._places(plan.n_places)
        for place_number, place in enumerate(places.tolist()):
            for number, stop in enumerate(tapped_stops):
                if picture := self._picture(stop, tuple(place)):
                    packet.add_variant(place_number, number, replace(picture, tools=""))

        def slider_of(own: list[float]) -> object:
            if self._slider is None or len(own) < 2:
                return None
            last_name = self._slider.last_name if own[-1] == self._slider.stops[-1] else ""
            return self._slider._replace(stops=own, most=own[-1], last_name=last_name)

        sliders = {"slider": slider_of(stops), "tappedSlider": slider_of(tapped_stops)}
        return packet.pack(level=SMALL, **sliders, value=self._value, places=places.tolist())

    def _plan(self, room: float, most_stops: int) -> Plan:
        """From the sizes of a few frames."""
        if self._slider and not self._slider.ahead:
            most_stops = min(most_stops, MOST_SLOW_STOPS)
        alone = len(self._packed(Plan()))
        few = Plan(n_stops=WANTED_TAPPED_STOPS, n_tapped_stops=WANTED_TAPPED_STOPS)
        n_few = min(few.n_stops, len(self._all_stops))
        with_few = len(self._packed(few))
        per_stop = max(with_few - alone, 1) / max(n_few - 1, 1)
        room = SAFETY * room - alone
        for_stops = room * SHARE_FOR_STOPS if self.takes_taps else room
        n_stops = int(np.clip(1 + for_stops / per_stop, 1, min(most_stops, len(self._all_stops))))
        if not self.takes_taps:
            return Plan(n_stops)

        with_taps = len(self._packed(few._replace(n_places=LEAST_PLACES)))
        per_tap = max(with_taps - with_few, 1) / (len(self._places(LEAST_PLACES)) * n_few)
        n_frames = int(min((room - per_stop * (n_stops - 1)) / per_tap, MOST_TAPPED_MAPS / len(self._first.maps)))
        keeps_slider = n_frames >= WANTED_TAPPED_STOPS * FEW_PLACES
        n_tapped_stops = min(max(n_frames // WANTED_PLACES, WANTED_TAPPED_STOPS if keeps_slider else 1), n_stops)
        n_places = min(n_frames // n_tapped_stops, MOST_PLACES)
        return Plan(n_stops, n_tapped_stops, n_places if n_places >= LEAST_PLACES else 0)

    def as_text(self, room: float, most_stops: int = 1000) -> str:
        """The packet in base64. It is no longer than ``room``, unless a single frame is."""
        plan = self._plan(room / BASE64, most_stops)
        self._draw_all(plan)
        while len(packed := self._packed(plan)) * BASE64 > room and plan != Plan():
            plan = plan.halved()
        return base64.b64encode(packed).decode()
