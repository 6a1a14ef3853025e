"""No text overlaps or leaves the screen, and an accessibility checker finds nothing serious in our own parts."""

import itertools

import pytest

from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Query, Recipe
from nnlab.scene.view_catalogue import VIEWS
from nnlab.views.catalogue import view_named
from tests.browser.driver import ROOT
from tests.browser.needs import lacking
from tests.browser.test_layout import SCREENS, overlap

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"

# Notes the box of everything that is written on a canvas, until that is cleared.
NOTE_CANVAS_TEXT = """{
    const { fillText, fillRect } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillRect = function (x, y, width, height) {
        const matrix = this.getTransform();
        const [from, to] = [{ x, y }, { x: x + width, y: y + height }].map((corner) => matrix.transformPoint(corner));
        const isCovered = ([, left, , top]) => left >= from.x && left <= to.x && top >= from.y && top <= to.y;
        this.canvas.written = x || y ? this.canvas.written?.filter((own) => !isCovered(own)) : [];
        fillRect.call(this, x, y, width, height);
    };
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        const ink = this.measureText(text), matrix = this.getTransform();
        const one = matrix.transformPoint({ x: x - ink.actualBoundingBoxLeft, y: y - ink.actualBoundingBoxAscent });
        const other = matrix.transformPoint({ x: x + ink.actualBoundingBoxRight, y: y + ink.actualBoundingBoxDescent });
        this.canvas.written?.push([text, one.x, other.x, one.y, other.y]);
        fillText.call(this, text, x, y);
    };
}"""

# Every line of text, with its box and with whether it is cut off.
ALL_TEXT = """() => {
    const lines = [];
    const add = (text, { left, right, top, bottom }, isCut) => lines.push({
        text, left, right, top, bottom, isCut: isCut || left < -1 || right > innerWidth + 1,
    });
    for (const root of document.querySelectorAll('.nn-bar, .nn-picture, .st-key-top_line, .st-key-words')) {
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        for (let node; (node = walker.nextNode()); ) {
            if (!node.data.trim() || !node.parentElement.checkVisibility({ opacityProperty: true })) continue;
            const range = document.createRange();
            range.selectNodeContents(node);
            for (const { left, right, top, bottom, height } of range.getClientRects()) {
                add(node.data, { left, right, top: top + height / 5, bottom: bottom - height / 5 }, false);
            }
        }
    }
    for (const canvas of document.querySelectorAll('.nn-plot > canvas')) {
        const place = canvas.getBoundingClientRect(), scale = place.width / canvas.width;
        for (const [text, x1, x2, y1, y2] of canvas.written ?? []) {
            const [left, right] = [Math.min(x1, x2), Math.max(x1, x2)].map((x) => place.left + x * scale);
            const [top, bottom] = [Math.min(y1, y2), Math.max(y1, y2)].map((y) => place.top + y * scale);
            const beyond = Math.max(place.left - left, right - place.right, place.top - top, bottom - place.bottom);
            add(text, { left, right, top, bottom }, beyond > 1);
        }
    }
    return lines;
}"""


def on(page, name, **changes):
    scene = view_named(page).opening.with_data(Recipe(name=name))
    return scene.updated({path.replace("__", "."): value for path, value in changes.items()})


def held_out_row(name):
    return Query(row=int(SceneModels(on("explore", name)).scene_data.test[0]))


OPENINGS = [view_named(name).opening for name in VIEWS]
SCENES = [
    *OPENINGS,
    on("explore", "blobs", rule="mapnn", query=Query()),
    on("explore", "wine", rule="lmpnn", query=held_out_row("wine")),
    on("explore", "digits", query=held_out_row("digits")),
    on("hyperspheres", "spirals"),
    on("hyperspheres", "iris", query=Query(x=4.5, y=1.5)),
    on("pseudo_neighbours", "gaussian-i", settings__n_neighbors=15, query=held_out_row("gaussian-i")),
    on("pseudo_neighbours", "moons", show__pseudo="ranks"),
    on("side_by_side", "breast-cancer", compared=["knn", "hc", "mapnn", "ann"], query=Query(row=3)),
    on("hypothesis_tests", "iris", settings__neighbors="direct"),
    on("hypothesis_tests", "iris", show__tests="outliers"),
    on("mass", "digits", show__mass="dimensions"),
    on("explore", "digits", rule="lmpnn", show__images=True),
    on("bias_variance", "iris", show__spread="ground", show__beside="mapnn"),
    on("choosing_k", "mixture", show__fold=6),
    on("nearness", "moons", show__slides="stretch", show__stretch=2.5),
]


def faults_in_text(tab):
    lines = tab.page.evaluate(ALL_TEXT)
    assert len(lines) > 10
    cut_off = [line["text"] for line in lines if line["isCut"]]
    overlapping = [
        (one["text"], other["text"]) for one, other in itertools.combinations(lines, 2) if overlap(one, other)
    ]
    return cut_off + overlapping


@pytest.mark.parametrize("width", [390, 1366, 1920])
def test_no_text_overlaps_or_leaves_the_screen(new_tab, width):
    tab = new_tab(**SCREENS[width])
    tab.page.add_init_script(NOTE_CANVAS_TEXT)
    faults = {}
    for number, scene in enumerate(SCENES):
        faults[number] = faults_in_text(tab.open(scene))
        faults[number] += tab.page.locator(".nn-main, .nn-aside").evaluate_all(
            "all => all.filter((own) => own.scrollHeight > own.clientHeight + 2).map((own) => own.className)"
        )
    for path in ("experiments", "papers"):
        faults[path] = faults_in_text(tab.open(path=path))
    faults["course"] = faults_in_text(tab.open(path="lessons"))
    faults["lesson"] = faults_in_text(tab.open_lesson("From Adaptive NN to HC").press("Skip"))
    assert {where: own for where, own in faults.items() if own} == {}


def test_that_check_sees_text_that_does_overlap(tab):
    tab.open(OPENING).page.add_style_tag(content=".nn-title { translate: 0 1.2em; }")
    assert faults_in_text(tab)


@pytest.mark.parametrize("mode", ["light", "dark"])
def test_an_accessibility_checker_finds_nothing_serious(new_tab, mode):
    if not AXE.exists():
        lacking("no axe-core: run `npm install`")
    tab = new_tab(color_scheme=mode)
    found = []
    solid = view_named("hyperspheres").opening.updated({"show.space": "cones"})
    for scene in [*OPENINGS, solid, on("explore", "wine", rule="ann"), on("mass", "digits", show__mass="retrieval")]:
        tab.open(scene).page.evaluate(AXE.read_text(encoding="utf-8"))
        results = tab.page.evaluate("axe.run('.nn-stage')")
        assert results["passes"]
        serious = [own for own in results["violations"] if own["impact"] in ("serious", "critical")]
        found += [(scene.page, own["id"], own["nodes"][0]["html"][:150]) for own in serious]
    assert found == []
