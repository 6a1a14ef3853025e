"""The course's cards: each lesson's picture, its length, and what comes next."""

from dataclasses import replace
from functools import cache

from nnlab.lessons import course
from nnlab.lessons.model import Lesson
from nnlab.render.parts import Map, Picture, Plot
from nnlab.render.serialization import SMALL, Packet
from nnlab.views.common.context import RenderOptions
from nnlab.views.teaching.slides import drawing_of

PICTURE_SIZE = (300, 180)


def _cover(name: str, lesson: Lesson) -> Picture:
    """The first plot of a question's picture, with no words."""
    slide = 2 * (course.COVERS.get(name, 1) - 1)
    sizes = dict.fromkeys(("map", "one of several", "small map"), PICTURE_SIZE)
    options = RenderOptions(map_sizes=sizes, density=1.5, tool="query", postponed=[])

    def first_plot(options: RenderOptions) -> Plot:
        picture = drawing_of(lesson, slide)(lesson.scene_of(slide), options)
        return next(part for part in picture.parts() if isinstance(part, Plot))

    plot = first_plot(options)
    if plot.is_pending:  # Most need none of their picture's slow numbers.
        plot = first_plot(replace(options, postponed=None))
    x, y = (axis._replace(ticks=(), shows_name=False) for axis in (plot.x, plot.y))
    plot = replace(plot, heading=(), keys=(), x=x, y=y, is_still=False)
    return Picture(main=[replace(plot, event=None) if isinstance(plot, Map) else plot])


def length_of(lesson: Lesson) -> str:
    n_steps = len(lesson.steps)
    return f"{n_steps} {'step' if n_steps == 1 else 'steps'}, about {lesson.minutes} min"


@cache
def course_packet() -> bytes:
    """For ``render/web/cards.js``. Frame n is the picture of card n."""
    packet = Packet()
    cards: list[dict[str, str]] = []
    for part, names in course.PARTS.items():
        for name in names:
            lesson = course.builtin_lesson(name)
            following = course.following(name)
            packet.add(len(cards), _cover(name, lesson))
            cards.append(
                {
                    "part": part,
                    "name": name,
                    "title": lesson.title,
                    "about": lesson.about,
                    "length": length_of(lesson),
                    "next": course.builtin_lesson(following).title if following else "",
                }
            )
    return packet.pack(level=SMALL, cards=cards)
