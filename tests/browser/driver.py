"""Starts the app on loopback and works it in Chromium. The benchmarks use this too."""

import io
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import numpy as np
from PIL import Image

from nnlab.app.page import PAGES
from nnlab.scene import storage

ROOT = Path(__file__).parents[2]
SCREEN = {"width": 1366, "height": 768}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
STAGE = "document.querySelector('.nn-stage').stage"
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    health = "_stcore/health"

    def __init__(self, command=(sys.executable, "-m", "nnlab", "--no-browser", "--port"), cwd=ROOT, **environment):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url, self.command, self.cwd = f"http://127.0.0.1:{self.port}", [*command, str(self.port)], cwd
        self.environment = os.environ | environment

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def start(self):
        self.process = subprocess.Popen(self.command, cwd=self.cwd, env=self.environment, stdout=subprocess.DEVNULL)
        for _ in range(2400):
            try:
                _DIRECT.open(f"{self.url}/{self.health}").close()
                return self
            except OSError:
                if self.process.poll() is not None:
                    break
                time.sleep(0.025)
        self.process.kill()
        raise RuntimeError("The app did not start.")

    def stop(self):
        self.process.terminate()
        self.process.wait()


def launch_chromium(playwright):
    return launch(playwright.chromium)


def launch(chromium, *flags):
    return chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-background-networking", *flags])


class Tab:
    """One visitor."""

    def __init__(self, browser, server, **options):
        self.server, self.errors, self.requests = server, [], []
        self.context = browser.new_context(**{"viewport": SCREEN} | options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def open(self, scene=None, path=""):
        if scene:
            path = f"{'' if scene.page == 'explore' else scene.page}?scene={storage.to_link(scene)}"
        self.page.goto(f"{self.server.url}/{path}")
        return self.settle()

    def settle(self, all_frames=False):
        """Until the script has ended and the stage, if there is one, has nothing left to wait for."""
        calm = """(states) => {
            const stages = [...document.querySelectorAll('[data-testid=stMain] .stBidiComponent')]
                .filter((own) => !own.closest('.st-key-keeper, .st-key-course'));
            const isCalm = document.querySelector('[data-test-script-state=notRunning]')
                && document.querySelector('[data-testid=stSidebarUserContent] :is(button, summary), .st-key-lesson')
                && window.nnlabKeeper?.isBusy === false && !window.nnlabKeeper.isBehind
                && !document.querySelector('.nn-still[aria-busy=true]')
                && stages.map((own) => own.querySelector('.nn-stage')?.stage)
                    .every((stage) => !stage?.viewer.picture?.is_waiting || stage.pointer.isActive)
                && stages.every((own) => states.includes(own.querySelector('.nn-stage')?.dataset.state));
            window.calmCount = isCalm ? (window.calmCount ?? 0) + 1 : 0;
            return window.calmCount > 6 && !(window.calmCount = 0);
        }"""
        self.page.wait_for_function(calm, arg=["ready"] if all_frames else ["ready", "shown"], polling=50)
        return self

    def reload(self):
        self.page.reload()
        return self.settle()

    @property
    def scene(self):
        """As the address holds it."""
        return storage.from_link(self.page.evaluate("location.href"), needs_data=False)

    @property
    def main_text(self):
        return self.page.locator("[data-testid=stMain]").inner_text().replace("\u2060", "")

    @property
    def legend(self):
        return self.page.locator(".nn-legend").inner_text()

    @property
    def text(self):
        return self.page.locator(".nn-picture").inner_text()

    def picture(self):
        """All that is painted and written."""
        canvases = self.page.locator(".nn-picture canvas").evaluate_all("all => all.map(own => own.toDataURL())")
        return self.text, *canvases

    def on_screen(self, x, y, panel=0):
        """Where a place on a map's axes is in the window."""
        place = self.page.evaluate(
            f"""([x, y, number]) => {{
                const {{ maps, shared }} = {STAGE}.viewer;
                const {{ canvas, mapping }} = maps[number];
                const {{ left, top }} = canvas.getBoundingClientRect();
                return [Math.round(left) + mapping.x(x) * shared.unit, Math.round(top) + mapping.y(y) * shared.unit];
            }}""",
            [float(x), float(y), panel],
        )
        return [float(value) for value in place]

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self.settle()

    def open_lesson(self, title):
        self.page.get_by_role("link", name=title, exact=True).click()
        self.page.locator(".nn-lesson-top", has_text=title).wait_for()
        return self.settle()

    def click(self, x, y):
        self.page.mouse.click(*self.on_screen(x, y))
        return self.settle()

    def drag(self, start, end, release=True):
        self.page.mouse.move(*self.on_screen(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(*end), steps=12)
        if release:
            self.page.mouse.up()
        return self.settle()

    def touch(self, path, rest=0):
        """One finger along these places in the window. It first rests for so many milliseconds."""
        device = self.context.new_cdp_session(self.page)

        def send(kind, *places):
            device.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in places]}
            )

        send("touchStart", path[0])
        self.page.wait_for_timeout(rest)
        for place in path[1:]:
            send("touchMove", place)
        send("touchEnd")
        return self.settle()

    def select(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(option)
        self.page.get_by_role("option", name=option).first.click()
        return self.settle()

    def unfold(self, label):
        self.page.get_by_text(label, exact=True).click()
        return self.settle()

    def visit(self, title):
        group = next(entry.group for entry in PAGES.values() if entry.title == title)
        if group:
            self.page.get_by_role("button", name=group).click()
        self.page.get_by_role("menuitem" if group else "link", name=title, exact=True).click()
        self.page.wait_for_function("(title) => document.title.startsWith(title)", arg=title)
        return self.settle()

    def upload(self, label, name, content):
        box = self.page.locator("[data-testid=stFileUploader]").filter(has_text=label)
        box.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
        self.page.wait_for_timeout(400)
        return self.settle()

    def download(self, name):
        with self.page.expect_download() as arriving:
            self.page.get_by_role("button", name=name, exact=True).first.click()
        return Path(arriving.value.path()).read_bytes()

    def colours(self, places):
        """The screenshot's colour at each of these places on the first map."""
        image = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        ratio = self.page.evaluate("devicePixelRatio")
        return np.array([image.getpixel([int(ratio * at) for at in self.on_screen(*place)]) for place in places])
