"""A lesson's words as HTML: Markdown with formulas between dollar signs, but no HTML and no images."""

import html
import re
from functools import cache
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from nnlab.errors import InputError

MAX_FORMULA_IN_MESSAGE = 60
SINGLE_QUOTES = "Put words with a backslash in 'single quotes'"
# Those that only shape a formula. LaTeX could also ask for a link or a style.
_MATH_ATTRIBUTES = frozenset(
    [
        "accent",
        "columnalign",
        "display",
        "displaystyle",
        "fence",
        "form",
        "largeop",
        "linethickness",
        "lspace",
        "mathvariant",
        "maxsize",
        "minsize",
        "movablelimits",
        "rspace",
        "scriptlevel",
        "separator",
        "stretchy",
        "width",
    ]
)
_MARKS = re.compile(r"[\\`*_\[\]<>&$#~|]|^[-+=]|^\d+(?=[.)])")
# In double quotes, TOML makes a control character of the start of \beta, \frac, \times and \rho.
_LOST_BACKSLASH = re.compile(r"(?<!\\)\$[^$\n]*[\b\f\t\r][a-z][^$\n]*\$")


def as_markdown(text: str) -> str:
    """Markdown that shows exactly this text, on one line."""

    def escaped(mark: re.Match[str]) -> str:
        return f"{mark[0]}\\" if mark[0].isdigit() else f"\\{mark[0]}"

    return _MARKS.sub(escaped, " ".join(text.split()))


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        formula = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter has an exception of its own for each kind of mistake.
        raise InputError(f"The formula ${latex[:MAX_FORMULA_IN_MESSAGE]}$ cannot be read") from None
    for element in formula.iter():
        element.attrib = {name: value for name, value in element.attrib.items() if name in _MATH_ATTRIBUTES}
        element.text = html.unescape(element.text or "")  # It holds entities, which would be escaped twice.
    return ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)


def _link_in_new_tab(renderer: Any, tokens: Any, place: int, options: Any, env: Any) -> str:
    tokens[place].attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    return renderer.renderToken(tokens, place, options, env)


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False}).disable("image")
    # Without these two, “$5 or $9” would be a formula.
    markdown.use(
        dollarmath_plugin,
        renderer=_mathml,
        allow_digits=False,
        allow_space=False,
        allow_labels=False,
        double_inline=True,
    )
    markdown.add_render_rule("link_open", _link_in_new_tab)
    return markdown


def html_of(text: str) -> str:
    if _LOST_BACKSLASH.search(text):
        raise InputError(f"A backslash is lost from a formula. {SINGLE_QUOTES}")
    return _markdown().render(text)


def inline_html_of(text: str) -> str:
    """With no paragraph around it."""
    return _markdown().renderInline(text)
