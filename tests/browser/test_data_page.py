"""Loading a table never costs what was there, and predictions go back into the visitor's own sheet."""

import pytest
from playwright.sync_api import expect

from tests.samples import THREE_BLOBS

HERBS = "Nr;Höhe;Breite;Beet;Art\r\n" + "".join(
    f"P{n};{n % 2 * 5 + 1},{n};{n % 5},5;{'Nord' if n % 3 else 'Süd'};{'Salbei' if n % 2 else 'Minze'}\r\n"
    for n in range(24)
)


def with_herbs(tab, more=""):
    return tab.open(path="data").upload("Upload a table", "herbs.csv", (HERBS + more).encode("cp1252"))


def menu(tab, label):
    return tab.page.locator("[data-testid=stSidebar]").get_by_role("combobox", name=label)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x,k\n1.5,a\n2.5,a\n3.5,a", "needs two classes"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b"", "empty"),
    ],
    ids=["one class", "picture", "empty"],
)
def test_a_bad_file_gets_a_message_and_everything_stays(tab, content, cause):
    with_herbs(tab).select("Label", "Beet").upload("Upload a table", "bad.csv", content)
    assert cause in tab.main_text
    assert "herbs: 24 rows" in tab.main_text
    expect(menu(tab, "Label")).to_have_value("Beet")
    assert "Salbei" in tab.select("Label", "Art").legend
    assert cause not in tab.main_text


def test_label_and_features_outlast_a_change_of_spelling(tab):
    with_herbs(tab).select("Label", "Beet")
    tab.page.get_by_role("button", name="Remove Breite").click()
    tab.settle().unfold("Spelling").select("Separator", "semicolons").select("Encoding", "cp1251")
    expect(menu(tab, "Label")).to_have_value("Beet")
    assert "24 rows, 2 features" in tab.main_text
    assert "cannot be read that way" in tab.select("Separator", "bars").main_text
    assert "24 rows, 2 features" in tab.main_text


def test_the_table_of_a_scene_file_can_be_given_another_label(new_tab):
    scene_file = with_herbs(new_tab(), "P99;6,2;1,5;Nord;\r\n").press("Share").download("Save a scene file")
    tab = new_tab().open(THREE_BLOBS).press("Share").upload("Open a scene file", "scene.json", scene_file)
    tab.page.keyboard.press("Escape")
    assert b"Salbei" in tab.download("Download the predictions")
    assert "Süd" in tab.select("Label", "Beet").legend
    assert "25 rows" in tab.main_text


def test_predictions_keep_the_sheet_and_ignore_noise_added_elsewhere(tab):
    with_herbs(tab, "P99;6,2;-1,50;Nord;\r\n")
    assert tab.download("Download the predictions").endswith(b"\r\nP99;6,2;-1,50;Nord;;Salbei\r\n")
    tab.visit("Explore").unfold("Data options and upload")
    for name in ("Label noise", "Noise features"):
        tab.page.get_by_role("slider", name=name).press("End")
        tab.settle()
    assert "leave out what was changed on other pages: 50% label noise, 50 noise" in tab.visit("Your data").main_text
    tab.upload(
        "Rows to predict", "new.csv", "Höhe;Breite;Beet;Notiz\n1,125;2;Ost;=1+1\n;;;leer\n6,250;2;Nord;\n".encode()
    )
    assert "Ost" in tab.main_text
    assert tab.download("Download the predictions").decode("utf-8-sig").splitlines() == [
        "Höhe;Breite;Beet;Notiz;prediction",
        "1,125;2;Ost;'=1+1;Minze",
        ";;;leer;",
        "6,250;2;Nord;;Salbei",
    ]
