"""A visitor's work outlives a reload, a sleeping laptop and a restart of the server, and stays theirs."""

import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from nnlab.scene import editing, storage
from nnlab.scene.model import Recipe, Scene
from tests.browser.driver import STAGE, Server
from tests.samples import THREE_BLOBS

# Streamlit forgets a visitor this many seconds after their connection breaks. The default is two minutes.
FORGETFUL = (
    *(sys.executable, "-m", "streamlit", "run", "app.py"),
    *("--server.headless=true", "--server.disconnectedSessionTTL=1", "--server.port"),
)
PLANTS = "Höhe;Breite;Beet;Art\n" + "".join(
    f"{n % 7},{n};{n % 5},5;{'Nord' if n % 3 else 'Süd'};{'Geheimkraut' if n % 2 else 'Minze'}\n" for n in range(24)
)
LESSON = b'title = "Mine"\n[[steps]]\ntext = "My first step"\nanswer = "My answer"\nscene.rule = "tbc"'


def painting():
    canvas = Scene(data=Recipe(name="canvas"), rule="knn")
    places = np.random.RandomState(0).uniform(0, 10, (2, 600, 2)).tolist()
    scene = editing.add(editing.add(canvas, places[0], 0), places[1], 1)
    assert storage.to_link(scene) is None
    return scene


def session_of(tab):
    return tab.page.evaluate("window.nnlabKeeper.session.token")


def wait_for_another_session(tab, old):
    tab.page.wait_for_function("(old) => window.nnlabKeeper.session.token !== old", arg=old, timeout=70_000)
    return tab.settle()


class Laptop:
    """A tab whose connection can be cut as sleep cuts it."""

    def __init__(self, tab):
        self.tab = tab
        self.is_asleep = False
        self.sockets = []
        tab.page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, socket):
        if self.is_asleep:
            socket.close()
        else:
            self.sockets = [socket, socket.connect_to_server()]

    def sleep(self):
        old = session_of(self.tab)
        self.is_asleep = True
        for socket in self.sockets:
            socket.close()
        self.tab.page.wait_for_timeout(2500)
        self.is_asleep = False
        wait_for_another_session(self.tab, old)


@pytest.fixture
def forgetful_server(tmp_path):
    with Server(FORGETFUL, NNLAB_PAPER_DATA=str(tmp_path)) as server:
        yield server


def restart(tab):
    old = session_of(tab)
    tab.server.stop()
    tab.server.start()
    wait_for_another_session(tab, old)


@pytest.mark.parametrize("mishap", ["reload", "sleep", "restart"])
def test_all_of_a_visitors_work_comes_back(new_tab, forgetful_server, mishap):
    tab = new_tab(forgetful_server)
    laptop = Laptop(tab)
    happen = {"reload": tab.reload, "sleep": laptop.sleep, "restart": lambda: restart(tab)}[mishap]

    tab.open(path="lessons").press("Your own lesson").upload("Open a lesson file", "own.toml", LESSON)
    tab.page.get_by_role("button", name="Reveal").click()
    tab.settle().visit("Experiments").select("Sweep", "Nothing").press("Run")
    result = tab.main_text
    tab.visit("Your data").upload("Upload a table", "plants.csv", PLANTS.encode()).select("Label", "Beet")
    tab.upload("Rows to predict", "new.csv", "Höhe;Breite;Art\n1,5;2,5;Minze\n".encode())
    table, predictions = tab.main_text, tab.download("Download the predictions")

    happen()
    assert "plants" in tab.main_text
    assert "holds the settings only" not in tab.main_text
    assert table.splitlines()[0] in tab.main_text
    expect(tab.page.get_by_role("combobox", name="Label")).to_have_value("Beet")
    assert tab.download("Download the predictions") == predictions
    assert "Geheimkraut" in tab.select("Label", "Art").legend
    assert tab.visit("Experiments").main_text.endswith(result[result.index("Stratified") :])
    assert "other settings or data" in tab.main_text
    expect(tab.page.get_by_role("combobox", name="Sweep")).to_have_value("Nothing: compare the rules")

    tab.visit("Explore").press("Share").upload("Open a scene file", "scene.json", storage.to_file(painting()))
    tab.page.keyboard.press("Escape")
    picture = tab.press("Add").click(5, 5).press("Query").text
    happen()
    assert tab.text == picture
    assert "so the prediction is" in tab.click(2, 2).text
    assert "Geheimkraut" in tab.press("Undo").press("Undo").legend

    tab.visit("Lessons").press("Mine")
    happen()
    assert "My first step" in tab.main_text


@pytest.mark.parametrize("has_table", [False, True])
def test_a_click_while_the_server_is_down_is_made_when_it_is_back(new_tab, forgetful_server, has_table):
    tab = new_tab(forgetful_server).open(THREE_BLOBS.updated({"query": None}))
    if has_table:
        tab.unfold("Data options and upload").upload("Upload a table", "plants.csv", PLANTS.encode())
    old = session_of(tab)
    place = tab.page.evaluate(f"{STAGE}.viewer.maps.map(({{ plot }}) => [plot.x.high, plot.y.high])[0]")
    forgetful_server.stop()
    tab.page.mouse.click(*np.add(tab.on_screen(*place), (-15, 15)))
    expect(tab.page.locator(".nn-status")).to_contain_text("The server does not answer")
    forgetful_server.start()
    wait_for_another_session(tab, old)
    expect(tab.page.locator(".nn-picture")).to_contain_text("wins")
    expect(tab.page.locator(".nn-status")).to_be_empty()
    assert ("Geheimkraut" in tab.legend) == has_table


def test_the_first_click_after_a_restart_works(new_tab, forgetful_server):
    tab = new_tab(forgetful_server).open(THREE_BLOBS)
    tab.click(1, 1)
    forgetful_server.stop()
    forgetful_server.start()
    tab.page.mouse.click(*tab.on_screen(2, -2))
    assert tab.settle().scene.query.x == pytest.approx(2, abs=0.05)


STORED_BYTES = """async () => {
    const pieces = await (await window.nnlabKeeper.store).read();
    return [...pieces.values()].map((piece) => new TextDecoder().decode(piece)).join('');
}"""


def test_the_next_person_at_the_computer_gets_nothing(tab):
    tab.open(path="data").upload("Upload a table", "plants.csv", PLANTS.encode())
    address, stored = tab.page.url, tab.page.evaluate(STORED_BYTES)
    assert len(stored) > len(PLANTS)
    assert "Geheimkraut" not in stored
    tab.page.close()
    tab.page = tab.context.new_page()
    tab.page.goto(address)
    assert "holds the settings only" in tab.settle().main_text
    assert "plants" not in tab.main_text


def test_a_duplicated_tab_has_a_copy_of_its_own(tab):
    first = tab.open(path="data").upload("Upload a table", "plants.csv", PLANTS.encode()).page
    with tab.context.expect_page() as opening:
        first.evaluate("window.open(location.href)")
    tab.page = opening.value
    assert "plants" in tab.settle().main_text
    tab.upload("Upload a table", "other.csv", b"x,k\n1.5,a\n2.5,b")
    tab.page = first
    assert "plants" in tab.reload().main_text


def test_opening_another_link_leaves_the_work_one_undo_away(tab):
    tab.open(path="data").upload("Upload a table", "plants.csv", PLANTS.encode())
    assert tab.open(THREE_BLOBS).scene == THREE_BLOBS
    assert "Geheimkraut" in tab.press("Undo").legend


def test_a_browser_that_cannot_keep_the_work_says_so(tab):
    tab.page.add_init_script("IDBObjectStore.prototype.put = () => { throw new Error('full'); };")
    tab.open(path="data").upload("Upload a table", "plants.csv", PLANTS.encode())
    assert "This browser cannot keep your work" in tab.main_text
