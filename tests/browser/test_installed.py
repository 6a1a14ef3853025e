"""The ``nnlab`` command from another folder, with no cache folder that can be written to.

NNLAB_INSTALLED names the command of an installed wheel; without it, that of this environment is used.
"""

import os
import shutil
import subprocess
import sysconfig

import psutil

from tests.browser.driver import Server

COMMAND = os.environ.get("NNLAB_INSTALLED") or shutil.which("nnlab", path=sysconfig.get_path("scripts"))


def test_the_command_line_runs_anywhere(tmp_path):
    subprocess.run([COMMAND, "map", "spirals", "--rule", "blend", "-o", "map.pdf"], cwd=tmp_path, check=True)
    assert (tmp_path / "map.pdf").read_bytes().startswith(b"%PDF")


def test_the_app_compiles_with_progress_and_starts_safely_with_nowhere_to_write(new_tab, tmp_path):
    (nowhere := tmp_path / "a file").touch()  # No folder can be made in a file, not even by root.
    caches = dict.fromkeys(["XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(nowhere))
    with Server((COMMAND, "--no-browser", "--port"), tmp_path, TMPDIR=str(tmp_path), **caches) as server:
        tab = new_tab(server)
        tab.page.set_default_timeout(120_000)
        tab.page.goto(f"{server.url}/lessons")
        tab.page.get_by_text("Compiling the rules").wait_for()
        assert "KNN, k = 1" in tab.open_lesson("k: from noisy to smooth").text
        assert tab.page.get_by_text("Deploy").count() == 0
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {own.laddr.ip for own in sockets} == {"127.0.0.1"}
        tab.page.goto("about:blank")
