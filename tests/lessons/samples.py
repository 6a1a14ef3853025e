"""The stored lessons and answers."""

from pathlib import Path

from nnlab.lessons.reading import read_lesson

STORED = Path(__file__).parents[1] / "stored"
PLANTS_FILE = STORED / "lesson-version-2.toml"
ANSWERS_FILE = STORED / "answers-version-1.json"
PLANTS = read_lesson(PLANTS_FILE.read_bytes())


def lesson_of(step, version=2):
    return read_lesson(f'version = {version}\ntitle = "t"\n[[steps]]\ntext = "first"\n[[steps]]\n{step}'.encode())
