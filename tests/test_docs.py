"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import nnlab
from nnlab.lessons.reading import read_lesson

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)


def test_the_librarys_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples(ROOT / "docs" / "library.md", "python")), {})
    assert (tmp_path / "spirals.svg").exists()


def test_every_public_name_exists_and_is_documented():
    manual = "".join(path.read_text(encoding="utf-8") for path in PAGES)
    assert [name for name in nnlab.__all__ if getattr(nnlab, name) and name not in manual] == []


def test_the_example_lesson_opens():
    (written,) = examples(ROOT / "docs" / "formats.md", "toml")
    assert read_lesson(written.encode()).steps[0].revealed.settings.n_neighbors == 15


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_a_file_and_a_heading(path):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", path.read_text(encoding="utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
