"""Starts the app from any folder, with the safe settings of its own ``.streamlit/config.toml``."""

import ipaddress
import os
import socket
from pathlib import Path

from nnlab.cli import warmup

DATA_VARIABLE = "NNLAB_PAPER_DATA"


def app_script() -> Path:
    """A wheel carries the app inside the package; a checkout has it next to the package."""
    packaged = Path(__file__).parents[1] / "entry" / "app.py"
    return packaged if packaged.exists() else Path(__file__).parents[2] / "app.py"


def _means_all_addresses(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:  # It is a name.
        return False


def _names_of_this_machine() -> list[str]:
    import psutil

    hostname = socket.gethostname()
    names = [hostname, f"{hostname}.local"]
    for interface in psutil.net_if_addrs().values():
        names += [entry.address for entry in interface if entry.family == socket.AF_INET]
    return names


def allowed_hosts(host: str, extra: list[str]) -> list[str]:
    """The names under which a browser may reach the app. Any other could be a hostile site's, pointed at us."""
    names = ["localhost", "127.0.0.1", host, *extra]
    if _means_all_addresses(host):
        names += _names_of_this_machine()
    return list(dict.fromkeys(names))


def serve(host: str, port: int | None, open_browser: bool, extra_hosts: list[str], data: Path | None) -> None:
    warmup.progress()  # The first compile starts before anything else loads.
    from streamlit.web import cli

    if data:
        os.environ[DATA_VARIABLE] = str(data.resolve())
    options = [f"--server.address={host}"]
    for name in allowed_hosts(host, extra_hosts):
        options.append(f"--server.allowedHosts={name}")
    if port is not None:
        options.append(f"--server.port={port}")
    if not open_browser:
        options.append("--server.headless=true")
    cli.main(["run", str(app_script()), *options], prog_name="nnlab")
