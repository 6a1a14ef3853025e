"""The app under a public name: two replicas behind nginx, set up as docs/hosting.md says. All runs on loopback."""

import http.client
import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

from nnlab.cli import warmup
from nnlab.scene.model import Scene
from tests.browser.driver import PHONE, ROOT, Server, Tab, launch
from tests.browser.needs import lacking

NAME = "lab.example.edu"
SCENE = Scene(data="moons")
STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port")
TABLE = b"x,y,kind\n" + b"".join(b"%d,%d,%s\n" % (n, n * n % 7, b"oak" if n < 10 else b"elm") for n in range(20))
AROUND_THE_SITE = """daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    %s
}"""


class Replica(Server):
    health = "lab/_stcore/health"


class Proxy(Server):
    health = Replica.health

    def __init__(self, folder, replicas):
        super().__init__()
        nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or lacking("no nginx")
        site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(encoding="utf-8"), re.S)[1]
        ports = {"8601": replicas[0].port, "8602": replicas[1].port}
        site = re.sub("860[12]", lambda port: str(ports[port[0]]), site)
        site = site.replace("listen 80;", f"listen 127.0.0.1:{self.port}; ")
        site = site.replace("add_header", "add_header X-Replica $upstream_addr; add_header")
        (folder / "nginx.conf").write_text(AROUND_THE_SITE % site, encoding="utf-8")
        self.command = [nginx, "-p", str(folder), "-c", "nginx.conf", "-e", "errors.log"]


@pytest.fixture(scope="module")
def replicas(browser):
    """One is started in each way. One has the name as people paste it."""
    warmup.finish()
    path = {"STREAMLIT_SERVER_BASE_URL_PATH": "lab"}
    with (
        Replica(NNLAB_ALLOW_HOST=NAME, **path) as first,
        Replica(STREAMLIT_RUN, NNLAB_ALLOW_HOST=f"other.example.edu, https://{NAME}/lab/", **path) as second,
    ):
        yield first, second


@pytest.fixture(scope="module")
def proxy(replicas, tmp_path_factory):
    with Proxy(tmp_path_factory.mktemp("nginx"), replicas) as running:
        running.url = f"http://{NAME}:{running.port}/lab"
        yield running


@pytest.fixture
def campus_browser(browser):
    """For which every name is this machine."""
    chromium = launch(browser.browser_type, "--host-resolver-rules=MAP * 127.0.0.1", "--no-proxy-server")
    yield chromium
    chromium.close()


def ask(server, host, path="/lab/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers={"Host": host, **headers})
    with connection.getresponse() as response:
        return response.status, response.headers, response.read().decode()


def visitor_of(replica, proxy, browser, **options):
    """A tab with the cookie of somebody whom the proxy has sent to that replica."""
    answers = (ask(proxy, NAME)[1] for _ in range(100))
    headers = next(headers for headers in answers if headers["X-Replica"].endswith(f":{replica.port}"))
    cookie = re.search(r"nnlab=(\w+)", " ".join(headers.get_all("Set-Cookie")))[1]
    tab = Tab(browser, proxy, **options)
    tab.context.add_cookies([{"name": "nnlab", "value": cookie, "url": f"{proxy.url}/"}])
    return tab


@pytest.mark.parametrize(("number", "screen"), [(0, {}), (1, PHONE)], ids=["nnlab", "streamlit run"])
def test_the_app_works_under_a_public_name_and_a_sub_path(campus_browser, proxy, replicas, number, screen):
    tab = visitor_of(replicas[number], proxy, campus_browser, **screen)
    responses = []
    tab.page.on("response", lambda response: responses.append(response))
    tab.open(SCENE).settle(all_frames=True).page.get_by_role("slider", name="k").press("ArrowRight")
    expect(tab.page.locator(".nn-title").first).to_contain_text("k = 6")

    fetched = [response for response in responses if response.url.startswith("http")]
    assert {response.status for response in fetched if "stage-frames" in response.url} == {200}
    assert {response.headers.get("x-replica") for response in fetched} == {f"127.0.0.1:{replicas[number].port}"}
    assert tab.errors == []


def test_a_shared_link_is_public_and_opens_on_the_other_replica(campus_browser, proxy, replicas):
    lecturer, student = (visitor_of(replica, proxy, campus_browser) for replica in replicas)
    link = lecturer.open(SCENE).visit("Hyperspheres").press("Share").page.locator("code").inner_text()
    assert link.startswith(f"{proxy.url}/hyperspheres?")
    student.page.goto(link)
    assert student.settle().scene == lecturer.scene
    assert "λ" in student.text
    assert lecturer.download("Save a scene file").startswith(b"{")


def test_an_upload_moves_to_the_other_replica_when_its_own_stops(campus_browser, proxy, replicas):
    tab = visitor_of(replicas[0], proxy, campus_browser).open()
    tab.unfold("Data options and upload").upload("Upload a table", "trees.csv", TABLE)
    assert "oak" in tab.legend
    replicas[0].stop()
    try:
        assert "oak" in tab.reload().legend
    finally:
        replicas[0].start()


def test_a_wrong_name_gets_a_page_that_says_so(campus_browser, proxy):
    page = campus_browser.new_page()
    assert page.goto(proxy.url.replace(NAME, "wrong.example.edu") + "/").status == 403
    expect(page.locator("body")).to_contain_text('does not answer to the name "wrong.example.edu"')
    expect(page.locator("body")).to_contain_text("NNLAB_ALLOW_HOST")


@pytest.mark.parametrize("host", ["wrong.example.edu", f"{NAME}.example.org", "<b>x</b>", "[", ""])
def test_a_wrong_name_reaches_nothing_but_the_health_check(replicas, host):
    for replica in replicas:
        for path in ("/lab/", "/lab/nnlab.js", "/lab/kept-work"):
            status, _, page = ask(replica, host, path)
            assert status == 403
            assert "does not answer to the name" in page
            assert "<b>x" not in page
        assert ask(replica, host, "/lab/_stcore/health")[0] == 200


def test_by_default_only_this_machines_names_are_answered(server):
    assert [ask(server, host, "/")[0] for host in ("localhost:8501", "127.0.0.1", NAME)] == [200, 200, 403]
