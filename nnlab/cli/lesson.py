"""``nnlab lesson``: writes a lesson as one HTML file, or the whole course as a folder."""

from argparse import Namespace
from pathlib import Path

from nnlab.cli.inputs import load_lesson
from nnlab.cli.outputs import check_output, running, say
from nnlab.cli.settings import offer_files
from nnlab.errors import InputError
from nnlab.files import write_whole
from nnlab.lessons import course
from nnlab.render.web import iframe_for
from nnlab.views.teaching.lesson_file import INDEX, course_files, lesson_file


def _write_course(folder: Path) -> None:
    if folder.suffix.lower() == ".html" or folder.is_file():
        raise InputError("The whole course is a folder of files. Name a folder after -o, or name one lesson.")
    folder.mkdir(parents=True, exist_ok=True)
    with running("course", None) as progress:
        for done, (name, content) in enumerate(course_files()):
            write_whole(folder / name, content)
            progress(done, len(course.NAMES))
    say([f"Open {folder / INDEX}, or put the folder on any web server."])


def run(options: Namespace) -> None:
    if options.lesson is None:
        _write_course(options.output)
        return
    if options.output.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"A lesson is written as HTML, so the name after -o must end in .html, unlike {options.output}."
        )
    check_output(options.output, options.lesson)
    offer_files(options.rules)
    lesson = load_lesson(options.lesson)
    with running("lesson", None) as progress:
        content = lesson_file(lesson, progress=progress)
    write_whole(options.output, content)
    say([f"To show it inside a page: {iframe_for(options.output.name, lesson.title)}"])
