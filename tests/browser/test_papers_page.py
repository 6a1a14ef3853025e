import io

import pandas as pd

from nnlab.experiments.papers import PAPERS
from nnlab.experiments.papers.recorded import recorded_findings

PHONE = {"width": 390, "height": 844}


def main_area(tab):
    return tab.page.locator("[data-testid=stMain]")


def text(tab):
    return main_area(tab).inner_text().replace("\u2060", "")


def choose(tab, name):
    main_area(tab).get_by_role("radio", name=name, exact=True).click()
    return tab.settle()


def run_again(tab):
    main_area(tab).get_by_role("button", name="Run it again").click()
    main_area(tab).get_by_text("Fresh run", exact=True).wait_for(timeout=120_000)
    return tab.settle()


def test_every_experiment_opens_on_its_record(tab):
    tab.open(path="papers")
    for name, paper in PAPERS.items():
        choose(tab, paper.short)
        for title, finding in recorded_findings(name).items():
            shown = text(choose(tab, title))
            assert "Recorded" in shown
            for claim in finding.claims:
                assert all(words in shown for words in claim), claim
            assert finding.charts[0].title in tab.text
    assert len(pd.read_csv(io.BytesIO(tab.download("CSV")))) == len(finding.tables["hubness"])
    assert tab.download("PDF").startswith(b"%PDF")


def test_a_fresh_run_is_marked_and_the_record_stays_within_reach(tab):
    assert "agrees" in text(tab.open(path="papers"))
    fresh = text(run_again(tab))
    assert "not run" in fresh
    assert "agrees" not in fresh
    assert "only 3 of 21 sets" in tab.text

    recorded = text(choose(tab, "Recorded run"))
    assert "agrees" in recorded
    assert "Fresh run" not in recorded
    assert "Mean error on 21 sets" in tab.text

    assert "not run" in text(run_again(tab))
    assert "Fresh run" not in text(choose(tab, "Gaussians"))
    assert "Fresh run" in text(choose(tab, "Real data"))


def test_a_run_that_is_stopped_leaves_the_record(tab):
    choose(tab.open(path="papers"), "Gaussians")
    main_area(tab).get_by_role("button", name="Run it again").click()
    main_area(tab).get_by_role("button", name="Stop").click()
    shown = text(tab.settle())
    assert "Recorded" in shown
    assert "Your run" not in shown
    assert "Running" not in shown


def test_a_phone_can_choose_and_run_an_experiment(new_tab):
    tab = new_tab(viewport=PHONE, has_touch=True).open(path="papers")
    choose(tab, "IBT")
    choose(tab, "Outliers in Balance")
    assert "agrees" in text(run_again(tab))
    assert main_area(tab).evaluate("(main) => main.scrollWidth") <= PHONE["width"]
