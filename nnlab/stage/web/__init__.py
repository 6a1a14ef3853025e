"""The scripts that turn gestures into requests. The app and the notebook each add a host for them."""

from pathlib import Path

from nnlab.render import web

FOLDER = Path(__file__).parent


def style_sheet() -> str:
    return web.style_sheet() + (FOLDER / "stage.css").read_text(encoding="utf-8")
