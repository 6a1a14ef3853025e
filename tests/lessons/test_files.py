"""Lesson files: reading every version, writing, and what a mistake is told."""

import html
import re

import numpy as np
import pytest

from nnlab.errors import InputError
from nnlab.lessons import course
from nnlab.lessons.markup import html_of
from nnlab.lessons.model import Lesson, Step
from nnlab.lessons.reading import read_draft, read_lesson
from nnlab.lessons.writing import write_lesson
from nnlab.scene import editing, storage
from nnlab.scene.model import Scene
from nnlab.scene.view_catalogue import VIEWS
from nnlab.views.catalogue import view_named
from nnlab.views.teaching.slides import check_pictures
from tests.lessons.samples import PLANTS, STORED, lesson_of
from tests.samples import THREE_BLOBS


def test_the_stored_lesson_of_version_1_opens_whole():
    lesson = read_lesson((STORED / "lesson-version-1.toml").read_bytes())
    first, second, third = lesson.steps
    assert first.question == "At k = 1, how many of the six rules give the ★ to B?"
    assert (first.kind, first.live, first.asked.show.step, first.revealed.show.step) == ("text", True, 2, 4)
    assert (second.asked.edits.points, third.asked.query, third.revealed.rule) == (((30, (1, 1.4), "B"),), None, "ann")


def test_the_stored_lesson_of_version_2_opens_whole():
    assert [step.kind for step in PLANTS.steps] == ["", "tap", "number", "choice", "number", "text"]
    assert PLANTS.slides == [0, *range(2, 13)]  # The first step has nothing to reveal.
    (table,) = PLANTS.tables
    assert (table.name, table.n_rows, table.classes) == ("plants", 8, ("herb", "tree"))
    assert (PLANTS.steps[3].choices, PLANTS.steps[3].right) == (("2", "3", "*none*"), "3")


@pytest.mark.parametrize(
    "typed",
    [
        "$5-$9 and $k$",
        "**a** _b_ `c` ~d~",
        "# 1",
        "1. one",
        "- a",
        "> a",
        "<b>y</b> &amp;",
        "![](x.png) [a](b)",
        "a \\ b \\*",
    ],
)
def test_version_1_keeps_its_text_as_typed(typed):
    shown = html_of(lesson_of(f"text = '''{typed}'''", version=1).steps[1].text)
    assert html.unescape(re.fullmatch("<p>([^<]*)</p>\n", shown)[1]) == typed


def test_version_2_takes_markdown_and_formulas():
    shown = html_of("**Bold** at $5 or $9, $\\frac{k}{n} < \\lambda$, and [a link](https://example.org)")
    assert "<strong>Bold</strong> at $5 or $9, " in shown
    assert all(piece in shown for piece in ("<mfrac>", "<mi>λ</mi>", "&lt;", 'rel="noopener noreferrer"'))


@pytest.mark.parametrize(
    "typed",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        "![a](https://example.org/a.png)",
        "![a][b]\n\n[b]: https://example.org/a.png",
        "[a](javascript:alert(1))",
        "$\\text{<img src=x>}$ and $\\text{&lt;img src=x&gt;}$",
        "$\\href{javascript:alert(1)}{x} \\style{background:url(a.png)}{y}$",
    ],
)
def test_no_html_image_or_script_gets_through(typed):
    assert not re.search(r"<(script|img)|<[^>]*(javascript:|style=|onerror)", html_of(typed))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("text = 3", "Step 2, field “text”: This must be a text, in quotes."),
        ('qestion = "a"', "Step 2, field “qestion”: There is no such field. Check its spelling."),
        ("scene.settings.lam = 3", "Step 2, field “scene.settings.lam”: This must be at most 1."),
        ("reveal.setings.lam = 0", "Step 2, field “reveal.setings”: There is no such field"),
        ('scene.data.name = "mons"', "Step 2, field “scene.data.name”: This must be one of moons"),
        ('scene.data.table = "mine"', "Step 2, field “scene.data.table”: The lesson has no table called “mine”"),
        ('reveal.rule = "knm"', "Step 2, field “reveal”: There is no rule called 'knm'"),
        ('link = "?scene=abc"', "Step 2, field “link”: This link is cut short"),
        ('text = "no end\n', "Step 2: It is not valid TOML. .* line 6"),
        ('text = "$\\lambda$"', "Step 2: .* 'single quotes'"),
        ('text = "$k \\times n$"', "Step 2, field “text”: A backslash is lost"),
        ('text = "$\\frac{k}{n}$"', "Step 2, field “text”: A backslash is lost"),
        ("answer = '$k^$'", "Step 2, field “answer”: The formula .* cannot be read"),
        ('choices = ["a", "b"]\nright = "a"', "Step 2, field “question”: This is missing"),
        ('question = "q"\nchoices = ["a", "b"]\nright = "A"', "Step 2, field “right”: This must repeat one of"),
        ('question = "q"\nchoices = ["a", "a"]\nright = "a"', "Step 2, field “choices”: .* all must differ"),
        ('question = "q"\nnumber = 0\ntap = "change"', "Step 2, field “tap”: A question is of one kind"),
        ('question = "q"\nnumber = nan', "Step 2, field “number”: This must be a number"),
        ('question = "q"\nnumber = "eror"', "Step 2, field “number”: .* no figure “eror”. It has “error”"),
        ('question = "q"\ntap = "class"\nright = "Z"', "Step 2, field “tap”: .* one of the classes: A, B"),
        ('question = "q"\ntap = "change"', "Step 2, field “tap”: No place on the map would be right."),
        ('figures = "side"', "Step 2, field “figures”: .* no figure “side”"),
        ('hide = "all"', "Step 2, field “hide”: This picture can hide only regions, numbers, errors."),
        ("scene.settings.n_neighbors = 150", "Step 2, field “scene”: This has too many neighbours"),
    ],
)
def test_a_mistake_is_told_plainly_with_its_step_and_field(step, message):
    with pytest.raises(InputError, match=message):
        check_pictures(lesson_of(step))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'version = 3\ntitle = "t"', "Please upgrade"),
        (b'[[steps]]\ntext = "t"', "This lesson, field “title”: This is missing."),
        (b'title = "t"', "field “steps”: It has none"),
        (b'title = "t"\n[[steps]]\nlive = true', "Step 1, field “live”: This needs the line “version = 2”"),
        (b'version = 2\ntitle = "t"\ntables.a = "train.csv"', "field “tables.a”"),
        ('title = "é"'.encode("cp1252"), "UTF-8"),
    ],
)
def test_so_is_one_in_the_lesson_as_a_whole(content, message):
    with pytest.raises(InputError, match=message):
        read_lesson(content)


@pytest.mark.parametrize("lesson", [PLANTS, *map(course.builtin_lesson, course.NAMES)], ids=lambda own: own.title)
def test_a_lesson_is_read_as_it_was_written(lesson):
    assert read_lesson(write_lesson(lesson)) == lesson


@pytest.mark.parametrize("seed", range(5))
def test_so_are_any_scenes_in_any_order(seed):
    painted = editing.delete(editing.add(THREE_BLOBS, [[1, 2]], 1), [3])
    scenes = [
        *(view_named(name).opening for name in VIEWS),
        painted,
        painted.updated({"settings.p": 3, "handling.scale": "minmax", "window": (0, 1, 0, 1), "show.beside": "hc"}),
        Scene(page="mass", settings={"p": 1}, compared=["knn:k=1", "svm"], query={"row": 2}),
        PLANTS.steps[2].revealed.updated({"data.label_noise": 0.2}),
    ]
    pairs = np.random.RandomState(seed).randint(len(scenes), size=(30, 2))
    lesson = Lesson('"Mine"\n', tuple(Step(scenes[one], scenes[other], text="a\n\n$\\nu$") for one, other in pairs))
    assert read_draft(write_lesson(lesson)) == lesson


def test_a_step_can_start_from_a_link():
    written = (
        f'title = "Mine"\n[[steps]]\ntext = "Look."\nlink = "http://a/?scene={storage.to_link(THREE_BLOBS)}"\n'
        "reveal.query = false"
    )
    (step,) = read_lesson(written.encode("utf-8-sig")).steps
    assert (step.asked, step.revealed) == (THREE_BLOBS, THREE_BLOBS.updated({"query": None}))


def scene_of(step):
    return read_lesson(f'title = "t"\n[[steps]]\ntext = "t"\n{step}'.encode()).steps[0].revealed


def test_false_is_null_at_any_depth_but_in_a_switch():
    scene = scene_of(
        "scene = { data.name = 'wine', view.anchor = 3, show.partner = 2, handling.scale = 'none' }\n"
        "[steps.reveal]\n"
        "view.anchor = false\n"
        "handling.scale = false\n"
        "show = { partner = false, spheres = false }\n"
        "query = { x = 1, y = 2, row = false }\n"
        "edits.points = [[4, false, false]]\n"
    )
    assert (scene.view.anchor, scene.handling.scale, scene.show.partner, scene.query.row) == (None,) * 4
    assert (scene.show.spheres, scene.edits.points) == (False, ((4, None, None),))


def test_a_link_without_its_data_is_refused_unless_the_step_names_some():
    link = f"https://example.org/?scene={storage.to_link(THREE_BLOBS)}&partial=1"
    with pytest.raises(InputError, match=r"Step 1.* holds the settings only"):
        scene_of(f"link = '{link}'")
    with pytest.raises(InputError, match="holds the settings only"):
        storage.load_scene(link)
    assert scene_of(f"link = '{link}'\nscene.data.name = 'iris'").data.name == "iris"


def test_p_alone_means_minkowski_except_on_the_mass_page():
    assert scene_of("scene.settings.p = 1").settings.metric == "minkowski"
    assert scene_of("scene = { page = 'mass', settings.p = 1 }").settings.metric == "euclidean"
