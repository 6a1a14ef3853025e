"""The λ slider in Firefox and in WebKit, which Safari is built on."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from nnlab.scene import storage
from tests.browser.needs import lacking

STATE = "return document.querySelector('.nn-stage')?.dataset.state"
TITLE = "return document.querySelector('.nn-title').textContent"
PAINTED = "return [...document.querySelectorAll('.nn-picture canvas')].map((own) => own.toDataURL())"


def found(*programs):
    paths = [shutil.which(program) for program in programs]
    if not all(paths):
        lacking(f"needs {', '.join(programs)} on the PATH")
    return paths


@pytest.fixture
def firefox():
    browser, driver = found("firefox-esr", "geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as running:
        yield running


@pytest.fixture
def webkit():
    driver, xvfb = found("WebKitWebDriver", "Xvfb")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=environment)) as running:
                yield running
        finally:
            screen.terminate()


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_the_map_and_the_profile_follow_lambda(name, server, request):
    browser = request.getfixturevalue(name)
    wait = WebDriverWait(browser, 90).until
    browser.set_window_size(1366, 860)
    browser.get(f"{server.url}/hyperspheres")
    wait(lambda _: browser.execute_script(STATE) == "ready")
    slider = browser.find_element(By.CSS_SELECTOR, "input[type=range][aria-label='λ']")
    before = browser.execute_script(PAINTED)

    left_end = 6 - slider.size["width"] // 2
    ActionChains(browser).move_to_element_with_offset(slider, left_end, 0).click_and_hold().move_to_element(
        slider
    ).perform()
    wait(lambda _: f"λ = {slider.get_property('value')}," in browser.execute_script(TITLE))
    lam = float(slider.get_property("value"))
    assert lam == pytest.approx(0.5, abs=0.03)
    assert all(new != old for new, old in zip(browser.execute_script(PAINTED), before, strict=True))
    assert storage.from_link(browser.current_url).settings.lam == 0  # The button is still down.

    ActionChains(browser).release().perform()
    wait(lambda _: storage.from_link(browser.current_url).settings.lam == lam)
    slider.send_keys(Keys.END)
    wait(lambda _: "λ = 1," in browser.execute_script(TITLE))
