"""Lessons in the app and as files: taking one, presenting one, writing one, and handing in."""

from urllib.parse import urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

from nnlab.app.share_menu import is_on_this_machine
from nnlab.cli import main
from nnlab.lessons import course
from nnlab.lessons.reading import read_lesson
from nnlab.render.web import iframe_for
from nnlab.scene import storage
from nnlab.scene.model import OPENING
from nnlab.views.export import PRESETS, export
from nnlab.views.teaching.lesson_file import lesson_file
from tests.browser.driver import PHONE
from tests.lessons.samples import PLANTS, PLANTS_FILE

WALL = {"viewport": {"width": 1920, "height": 1080}}


@pytest.fixture(scope="module")
def plants_page(tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "plants.html"
    path.write_bytes(lesson_file(PLANTS))
    return path


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tap(page, across, down):
    """At these shares of the map's canvas."""
    canvas = page.locator(".nn-part-map canvas").first
    box = canvas.bounding_box()
    canvas.click(position={"x": across * box["width"], "y": down * box["height"]})


def reveal_and_go_on(page, verdict):
    button(page, "Reveal").click()
    expect(page.locator(".nn-lesson-lower")).to_contain_text(verdict)
    button(page, "Next").click()


def test_a_student_takes_the_file_on_a_phone_and_is_marked(new_tab, plants_page, tmp_path):
    tab = new_tab(**PHONE)
    page = tab.page
    page.goto(plants_page.as_uri())
    expect(page.locator(".nn-lesson-words math")).to_be_visible()
    button(page, "Next").click()

    expect(button(page, "Reveal")).to_be_disabled()
    tap(page, 0.85, 0.2)
    reveal_and_go_on(page, "✓ Right")
    page.get_by_label("Your answer ").last.fill("4")
    page.reload()
    expect(page.get_by_role("spinbutton").first).to_have_value("4")
    reveal_and_go_on(page, "✓ Right")
    button(page, "2").click()
    reveal_and_go_on(page, "The answer: 3")

    expect(button(page, "Skip")).to_be_visible()
    page.go_back()
    page.go_back()
    expect(button(page, "3")).to_be_disabled()  # The answer has been seen.
    reveal_and_go_on(page, "✗ Not right")
    button(page, "Skip").click()
    button(page, "Next").click()
    page.get_by_placeholder("Your answer").fill("=1+1 <b>x</b>")
    reveal_and_go_on(page, "You said: =1+1 <b>x</b>")

    expect(page.get_by_text("You got 2 of 4 right.")).to_be_visible()
    page.get_by_label("Your name").fill("Student Ü")
    (tmp_path / "handed in").mkdir()
    (tmp_path / "handed in" / "a.json").write_bytes(tab.download("Download your answers"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert {urlsplit(url).scheme for url in tab.requests} <= {"file", "blob"}
    assert all(plants_page.name in url for url in tab.requests if url.startswith("file"))

    assert main(["grade", str(PLANTS_FILE), str(tmp_path / "handed in"), "-o", str(tmp_path / "marks.csv")]) == 0
    row = pd.read_csv(tmp_path / "marks.csv").iloc[0]
    assert (row["student"], row["score"], row["step 6 answer"]) == ("Student Ü", 2, "'=1+1 <b>x</b>")


@pytest.mark.parametrize("sandbox", ["", 'sandbox="allow-scripts" '])
def test_the_file_works_in_a_frame(tab, plants_page, sandbox):
    outer = plants_page.with_name("outer.html")
    outer.write_text(iframe_for(plants_page.name, "Plants").replace("src=", f"{sandbox}src="))
    tab.page.goto(outer.as_uri())
    frame = tab.page.frame_locator("iframe")
    button(frame, "Next").click()
    tap(frame, 0.2, 0.8)
    reveal_and_go_on(frame, "✗ Not right")
    expect(frame.get_by_text("does not keep your answers")).to_have_count(1 if sandbox else 0)


def test_in_an_exported_picture_a_tap_explains_and_the_slider_goes_on_working(tab, tmp_path):
    (path := tmp_path / "picture.html").write_bytes(export(OPENING, "html", PRESETS["screen"]))
    tab.page.goto(path.as_uri())
    explanation = tab.page.locator("[data-part=explanation]")
    expect(explanation).to_contain_text("3 of the 5 nearest points are A")
    tap(tab.page, 0.8, 0.75)
    expect(explanation).to_contain_text("so the prediction is B")
    tab.page.get_by_role("slider").press("End")
    expect(explanation).to_contain_text("30 of the 50 nearest points are A")


def slide_of(tab):
    return int(tab.settle().page.evaluate("new URLSearchParams(location.search).get('slide')"))


def test_a_presentation_is_large_and_its_keys_step_whatever_was_touched_last(new_tab):
    tab = new_tab(**WALL).open(path="lessons?lesson=ann-to-hc").press("Present")
    page = tab.page
    assert page.evaluate("Boolean(document.fullscreenElement)")
    page.keyboard.press("PageDown")
    assert slide_of(tab) == 1

    def size_of(selector):
        return page.locator(selector).first.evaluate("(own) => parseFloat(getComputedStyle(own).fontSize)")

    assert size_of(".nn-lesson-lower p") > 32
    assert size_of(".nn-figure strong") > 60
    page.get_by_role("slider", name="λ").click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert slide_of(tab) == 3
    tab.click(0, 0).page.keyboard.press("PageUp")
    assert slide_of(tab) == 2

    expect(tab.reload().page.locator(".nn-presenting")).to_contain_text("Step 2 of 3")
    page.keyboard.press("Escape")
    expect(page.locator(".nn-presenting")).to_have_count(0)
    assert not page.evaluate("document.fullscreenElement")


def test_back_keeps_the_place_also_after_another_page(tab):
    tab.open(path="lessons").open_lesson("k: from noisy to smooth").press("It falls").press("Reveal")
    assert "16.0% → 11.7%" in tab.main_text
    tab.visit("Explore").page.go_back()
    assert "✓ Right" in tab.settle().main_text
    tab.page.go_back()
    assert (slide_of(tab), "KNN, k = 1" in tab.text) == (0, True)


def test_the_end_leads_on(tab):
    tab.open(path="lessons?lesson=a-fair-test&slide=4").press("Next lesson: More points, and fewer")
    assert "With 5,000 points" in tab.main_text


def test_a_link_to_a_lesson_of_the_first_release_opens_its_slide_with_or_without_its_scene(tab):
    revealed = course.builtin_lesson("ann-to-hc").steps[0].revealed
    moved = storage.to_link(revealed.updated({"settings.lam": 0.5}))
    assert "λ = 0.5," in tab.open(path=f"lessons?scene={moved}&lesson=4-ann-to-hc&slide=1").text
    assert "λ = 1," in tab.open(path="lessons?lesson=4-ann-to-hc&slide=1").text
    assert "Ask for the lesson's file" in tab.open(path="lessons?lesson=own&slide=1").main_text


def fill(tab, label, text):
    box = tab.page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.blur()
    return tab.settle()


def test_a_lesson_is_written_in_the_app_and_travels_in_its_link(new_tab):
    tab = new_tab().open().press("Share").press("Add as a step")
    fill(tab, "Words", "Five **vote**.")
    fill(tab, "Question", "Is one better?")
    tab.page.get_by_role("radio", name="Choice").click()
    tab.settle().select("The right one", "No").press("Done")
    tab.page.get_by_role("slider").press("Home")
    fill(tab.settle().press("Add as its answer"), "Answer", "It follows the noise.").press("Done")
    fill(tab.select("Rule", "MAPNN").press("Add as a step"), "Words", "Midpoints.").press("Done")

    tab.reload().visit("Lessons")
    button(tab.page, "Down").first.click()
    fill(tab.settle(), "Title", "Mine")
    first, second = read_lesson(tab.download("Save the lesson file")).steps
    assert (first.text, first.asked.rule) == ("Midpoints.", "mapnn")
    assert (second.right, second.asked, second.revealed.settings.n_neighbors) == ("No", OPENING, 1)

    link = tab.press("Preview").press("Next").press("Share").page.locator("code").first.inner_text()
    expect(tab.page.get_by_text("works on this machine only")).to_be_visible()
    expect(tab.page.locator("[data-testid=stImage] img")).to_be_visible()
    student = new_tab(**PHONE).open(path=link.rsplit("/", 1)[1]).press("No").press("Reveal")
    assert "✓ Right" in student.reload().main_text
    assert "It follows the noise." in student.main_text


def test_a_lesson_with_a_table_outlives_a_reload_and_share_says_what_to_do(tab):
    tab.open(path="lessons").press("Your own lesson").upload(
        "Open a lesson file", "plants.toml", PLANTS_FILE.read_bytes()
    )
    assert "Where is a tree?" in tab.press("Next").reload().main_text
    expect(tab.press("Share").page.get_by_text("download it for students as one HTML file")).to_be_visible()
    tab.page.keyboard.press("Escape")
    tab.page.set_default_timeout(120_000)
    assert b"Where is a tree?" in tab.settle().press("Save").download("Download for students")


def test_a_faulty_lesson_is_refused_with_its_step_and_field(tab):
    faulty = b'title = "t"\n[[steps]]\ntext = "t"\nscene.settings.lam = 3'
    tab.open(path="lessons").press("Your own lesson").upload("Open a lesson file", "faulty.toml", faulty)
    assert "Step 1, field “scene.settings.lam”: This must be at most 1." in tab.main_text


def test_only_a_loopback_address_counts_as_this_machines():
    hosts = ["localhost:8501", "127.0.0.1", "[::1]", "0.0.0.0", "192.168.1.4:8501", "lab.example.edu"]
    assert [is_on_this_machine(f"http://{host}/") for host in hosts] == [True] * 4 + [False] * 2
