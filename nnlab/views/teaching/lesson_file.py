"""A lesson as one HTML file, which needs no server; and the whole course as a folder of them."""

import base64
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from nnlab.lessons import course
from nnlab.lessons.model import Lesson
from nnlab.render import web
from nnlab.render.parts import Part, Photo, Picture, Solid
from nnlab.scene.model import Scene
from nnlab.stopping import counted
from nnlab.views.catalogue import draw
from nnlab.views.common.context import RenderOptions
from nnlab.views.offline import OfflinePicture
from nnlab.views.teaching.cards import course_packet
from nnlab.views.teaching.slides import Draw, check_pictures, drawing_of, outline_of, words_of

LARGEST_FILE = 5_000_000  # Up to ten steps. A longer lesson has a tenth of this for each.
STEPS_IN_LARGEST_FILE = 10
MOST_STOPS = 41
PAGE_SIZE = (940, 600)  # The room that a picture has beside the words, on a laptop.
PHOTO_SIZE = (560, 460)
DENSITIES = (1.5, 1, 0.6)  # A picture too large for its share of the file is drawn with fewer pixels.
WEIGHT_OF_A_LIVE_SLIDE = 6  # A question's picture is one frame, and an answer's has many.
INDEX = "index.html"

Progress = Callable[[int, int], object]


def _photo(part: Part) -> Part:
    """Plotly alone would fill the file, so three dimensions stand still."""
    if not isinstance(part, Solid):
        return part
    from nnlab.render.matplotlib.page import render

    png = render(Picture(main=[replace(part, heading=())]), PHOTO_SIZE, "png", scale=1.5)
    return Photo(name=part.name, heading=part.heading, png=np.frombuffer(png, np.uint8))


def _packet_text(scene: Scene, drawing: Draw, room: float) -> str:
    from nnlab.render.matplotlib.page import map_sizes

    draft = draw(scene, RenderOptions(density=0.05, tool="query"))
    sizes = map_sizes(replace(draft, caption=""), PAGE_SIZE)
    for density in DENSITIES:

        def picture_of(own: Scene, density: float = density) -> Picture:
            picture = drawing(own, RenderOptions(map_sizes=sizes, density=density, tool="query"))
            return replace(picture, main=[_photo(part) for part in picture.main])

        text = OfflinePicture(scene, picture_of).as_text(room, MOST_STOPS)
        if len(text) <= room:
            break
    return text


def _is_still(lesson: Lesson, slide: int) -> bool:
    return lesson.is_asking(slide) and not lesson.step_of(slide).live


def lesson_file(lesson: Lesson, links: dict[str, object] | None = None, progress: Progress | None = None) -> bytes:
    """``links`` lead from its end to the course's other files."""
    check_pictures(lesson)
    words = {slide: words_of(lesson, slide) for slide in lesson.slides}
    content = {"lesson": outline_of(lesson), "words": words, "links": links or {}, "packets": {}}
    room = LARGEST_FILE * max(len(lesson.steps) / STEPS_IN_LARGEST_FILE, 1)
    room -= len(web.offline_page(lesson.title, "offline_lesson", content))

    # The still slides come first, and leave the others all that they do not need. The end has the last one's picture.
    slides = sorted(lesson.slides[:-1], key=lambda slide: not _is_still(lesson, slide))
    weights = [1 if _is_still(lesson, slide) else WEIGHT_OF_A_LIVE_SLIDE for slide in slides]
    packets = {}
    for done, slide in enumerate(counted(slides)):
        if progress:
            progress(done, len(slides))
        share = weights[done] / sum(weights[done:])
        packets[slide] = _packet_text(
            lesson.scene_of(slide), drawing_of(lesson, slide), share * room - len(f'"{slide}": "", ')
        )
        room -= len(f'"{slide}": "{packets[slide]}", ')
    return web.offline_page(lesson.title, "offline_lesson", content | {"packets": packets})


def _course_lesson_file(name: str) -> tuple[str, bytes]:
    following = course.following(name)
    links: dict[str, object] = {"index": INDEX}
    if following:
        links["next"] = {"title": course.builtin_lesson(following).title, "address": f"{following}.html"}
    return f"{name}.html", lesson_file(course.builtin_lesson(name), links)


def course_files() -> Iterator[tuple[str, bytes]]:
    """The name and the content of each. Drawing is mostly Python's own work, so each core gets a process."""
    from joblib import Parallel, delayed

    cards = base64.b64encode(course_packet()).decode()
    yield INDEX, web.offline_page("Nearest neighbours: a course", "offline_course", cards)
    yield from Parallel(n_jobs=-1, return_as="generator_unordered")(map(delayed(_course_lesson_file), course.NAMES))
