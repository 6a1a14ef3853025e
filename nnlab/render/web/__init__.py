"""The browser's side of drawing, and the way in which its ES modules travel as one script."""

import json
from importlib.resources import files
from pathlib import Path

from nnlab.render import glossary, theme

FOLDER = Path(__file__).parent


def bundle(*more_folders: Path) -> str:
    """A script that defines ``load(name)``, which imports any module in these folders or in this one.

    One script needs one request, and fits inside an offline page. Module names must be unique across the folders.
    """
    paths = [path for folder in (FOLDER, *more_folders) for path in sorted(folder.glob("*.js"))]
    sources = {path.name: path.read_text(encoding="utf-8") for path in paths}
    loader = sources.pop("loader.js")
    sources["theme.js"] = sources["theme.js"].replace('"@THEME@"', json.dumps(json.dumps(theme.FOR_BROWSER)))
    sources["terms.js"] = sources["terms.js"].replace('"@GLOSSARY@"', json.dumps(json.dumps(glossary.FOR_BROWSER)))
    as_json = json.dumps(sources).replace("<", "\\u003c")  # Nothing in it can then end a script element.
    return f"{loader}\nconst load = loaderOf({as_json});\n"


def style_sheet() -> str:
    return (FOLDER / "viewer.css").read_text(encoding="utf-8")


def plotly_script() -> Path:
    """The copy that Plotly's Python package ships, so that nothing needs the network."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))
