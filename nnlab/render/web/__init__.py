"""The browser's side of drawing, and the way in which its ES modules travel as one script."""

import html
import json
import re
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from nnlab.render import glossary, theme

FOLDER = Path(__file__).parent


def _for_script(value: object) -> str:
    """JSON in which nothing can end a script element."""
    return json.dumps(value).replace("<", "\\u003c")


def bundle(*more_folders: Path) -> str:
    """A script that defines ``load(name)``, which imports any module in these folders or in this one.

    One script needs one request, and fits inside an offline page. Module names must be unique across the folders.
    """
    paths = [path for folder in (FOLDER, *more_folders) for path in sorted(folder.glob("*.js"))]
    sources = {path.name: path.read_text(encoding="utf-8") for path in paths}
    loader = sources.pop("loader.js")
    sources["theme.js"] = sources["theme.js"].replace('"@THEME@"', json.dumps(json.dumps(theme.FOR_BROWSER)))
    sources["terms.js"] = sources["terms.js"].replace('"@GLOSSARY@"', json.dumps(json.dumps(glossary.FOR_BROWSER)))
    return f"{loader}\nconst load = loaderOf({_for_script(sources)});\n"


def style_sheet() -> str:
    return "".join(path.read_text(encoding="utf-8") for path in (FOLDER / "viewer.css", FOLDER / "lesson.css"))


def offline_page(title: str, module: str, content: object, mode: str | None = None, has_plotly: bool = False) -> bytes:
    """A whole HTML file, which hands ``content`` to ``show`` in this module. With no ``mode``, the reader's holds."""
    fillings = {
        "TITLE": html.escape(title),
        "STYLE": style_sheet(),
        "PLOTLY": f"<script>{plotly_script().read_text(encoding='utf-8')}</script>" if has_plotly else "",
        "CONTENT": _for_script({"content": content, "mode": mode}),
        "SCRIPT": bundle(),
        "MODULE": module,
    }
    template = (FOLDER / "offline.html").read_text(encoding="utf-8")
    # In one pass, since a title may itself hold such a name.
    return re.sub(r"@([A-Z]+)@", lambda name: fillings[name[1]], template).encode()


def iframe_for(file_name: str, title: str) -> str:
    """What to paste into a course's page."""
    source = html.escape(quote(file_name))
    return f'<iframe src="{source}" title="{html.escape(title)}" width="100%" height="700" allow="fullscreen"></iframe>'


def plotly_script() -> Path:
    """The copy that Plotly's Python package ships, so that nothing needs the network."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))
