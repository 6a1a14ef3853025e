"""What ``serialization.py`` packs, ``packet.js`` reads."""

import base64
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnlab.render import web
from nnlab.render.layers import Lines, Markers, joined
from nnlab.render.parts import Axis, Chart, Picture
from nnlab.render.serialization import Packet

RANDOM = np.random.RandomState(0)


def packed(layer, known=()):
    packet = Packet(known=known)
    packet.add(0, Picture(main=[Chart(name="chart", x=Axis(0, 1), y=Axis(-1, 1), layers=[layer])]))
    return base64.b64encode(packet.pack()).decode()


@pytest.fixture
def read(tab):
    """Gives a packet's only layer, and the names that a stage would then send. The layer before it is on screen."""
    tab.page.goto(f"{tab.server.url}/{tab.server.health}")  # Any page from which modules may be loaded.
    tab.page.add_script_tag(content=f"{web.bundle()}window.load = load;", type="module")
    tab.page.wait_for_function("window.load !== undefined")
    reader = tab.page.evaluate_handle(
        """async () => {
            const { byName, fromBase64, unpack } = await load("packet.js");
            let known = {};
            return async (text) => {
                const [layer] = (await unpack(fromBase64(text), known)).frames[0].main[0].layers;
                known = byName([layer]);
                return { xy: [...layer.xy], size: layer.size, names: Object.keys(known) };
            };
        }"""
    )
    return partial(reader.evaluate, "(reader, text) => reader(text)")


def test_a_curve_arrives_within_half_a_step_with_its_gaps_and_sharp_bends(read):
    x = np.linspace(0, 1, 200)
    xy = joined([np.column_stack([x, np.sin(9 * x)]), RANDOM.uniform(-50, 50, (40, 2))])
    arrived = read(packed(Lines(xy, "ink")))
    assert_allclose(arrived["xy"], xy.ravel(), rtol=0, atol=1.01 / 3000)


def test_an_array_on_screen_is_not_sent_again_and_still_arrives(read):
    xy, classes = RANDOM.random_sample((500, 2)), np.zeros(500, int)
    first = read(packed(Markers(xy, classes, size=3)))
    changed = packed(Markers(xy, classes, size=4), known=first["names"])
    assert len(changed) < xy.nbytes / 5
    second = read(changed)
    assert (second["size"], second["xy"]) == (4, xy.ravel().tolist())
