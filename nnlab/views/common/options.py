"""A view's sidebar, as data. The app makes a widget of each option."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from nnlab.scene.model import Scene


@dataclass(frozen=True)
class Option:
    label: str


@dataclass(frozen=True)
class Setting(Option):
    """Shows the scene's value at ``path`` and changes it. ``change`` replaces that, where more must happen."""

    path: str
    _: KW_ONLY
    help: str | None = None
    shown: Any = None  # In place of the scene's value, where the view cannot use that.
    change: Callable[[Scene, Any], Scene] | None = None


@dataclass(frozen=True)
class Toggle(Setting):
    """On or off."""


@dataclass(frozen=True, kw_only=True)
class Number(Setting):
    low: float
    high: float
    step: float
    placeholder: str | None = None  # If the value may be left empty, what that means.


@dataclass(frozen=True, kw_only=True)
class Range(Number):
    """The same as a slider."""

    is_percent: bool = False


@dataclass(frozen=True)
class Menu(Setting):
    """One of ``names``, which gives each value's text."""

    names: Mapping[Any, str]


@dataclass(frozen=True)
class Switch(Menu):
    """The same as a row of buttons, of which one is down."""


@dataclass(frozen=True)
class Pills(Menu):
    """Any number of ``names``."""


@dataclass(frozen=True)
class TypedList(Menu):
    """Up to ``most`` of ``names``, or of texts that the visitor types."""

    most: int


@dataclass(frozen=True)
class Button(Option):
    """``act`` gets the scene, and the value of each of the menus in ``asks``: by label, its names and first value."""

    act: Callable[..., Scene]
    asks: Mapping[str, tuple[Mapping[str, str], str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Paragraph(Option):
    """The label is Markdown, so it must hold no visitor's text."""

    is_small: bool = False


@dataclass(frozen=True)
class Formula(Option):
    """The label is LaTeX."""


@dataclass(frozen=True)
class Folded(Option):
    options: Sequence[Option]


@dataclass(frozen=True)
class FeatureAxes(Option):
    """The controls that choose two axes for data with more features."""

    label: str = "View of the features"
    offers_matrix: bool = False
    offers_slice: bool = True


def also_setting(path: str, others: Mapping[str, Any]) -> Callable[[Scene, Any], Scene]:
    """A ``change`` that sets the value at ``path``, and these other values with it."""
    return lambda scene, value: scene.updated({path: value, **others})
