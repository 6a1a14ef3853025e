"""The live stage in a notebook. It runs the app's scripts, with the kernel in place of the server."""

from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets
from cachetools import LRUCache

from nnlab.data.sources import dataset_of
from nnlab.errors import InputError
from nnlab.render import web
from nnlab.rules.catalogue import RULES, metric_for_p, short_name
from nnlab.rules.metrics import DEFAULT_SCENE_METRIC
from nnlab.rules.own import OwnRule, named_rules
from nnlab.scene.model import Scene
from nnlab.scene.rule_spec import entry_and_settings
from nnlab.stage import web as stage_web
from nnlab.stage.failures import message_for
from nnlab.stage.frames import Request, StageState, answer
from nnlab.stage.workbench import Workbench
from nnlab.views.common.events import Event
from nnlab.views.side_by_side import MAX_RULES

FOLDER = Path(__file__).parent / "web"
MAX_VIEWS = 8  # Cells that show one widget, and reloads of the page.
CHOSEN_BY_RULES = ("page", "rule", "compared")

Choices = dict[str, dict[str, Any]]  # By each title in the menu, its changes to the scene.


class StageWidget(anywidget.AnyWidget):
    """What ``explore`` returns."""

    _esm = f"""{web.bundle(stage_web.FOLDER, FOLDER)}
        export default {{ render: async (widget) => (await load("notebook_stage.js")).render(widget) }};
    """
    _css = stage_web.style_sheet() + (FOLDER / "notebook.css").read_text(encoding="utf-8")
    titles = traitlets.List(traitlets.Unicode()).tag(sync=True)
    chosen = traitlets.Int(0).tag(sync=True)

    def __init__(self, scene: Scene, choices: Choices) -> None:
        super().__init__(titles=list(choices))
        self._bench = Workbench(scene)
        self._choices = list(choices.values())
        self._stages: LRUCache[str, StageState] = LRUCache(MAX_VIEWS)
        self._settings_before: dict[str, Any] = {}
        self._choose(0)
        self.on_msg(self._take_message)

    @property
    def scene(self) -> Scene:
        """As it is now, with the slider's value, the query and the moved points."""
        return self._bench.scene

    def _choose(self, number: int) -> None:
        """A rule's own settings last only while it is chosen."""
        changes = self._choices[number]
        scene = self.scene.updated(self._settings_before)
        self._bench.go(scene.updated(changes))
        self._settings_before = {path: scene.get(path) for path in changes if path.startswith("settings.")}
        self.chosen = number

    def _carry_out(self, event: Event) -> str:
        """Returns why it could not be done, if so."""
        try:
            if event.get("type") == "choose":
                self._choose(event["number"])
            else:
                self._bench.carry_out(event)
        except Exception as error:
            return message_for(error)
        return ""

    def _take_message(self, _: object, content: dict[str, Any], buffers: object) -> None:
        view = content["view"]
        if view not in self._stages:
            self._stages[view] = StageState(self._bench, page_settings={"fills": True})
        stage = self._stages[view]

        refusal = ""
        request = Request.model_validate(content["request"]) if content["request"] else None
        if request and request.id != stage.last_event:  # While the kernel is busy, the browser asks again.
            stage.last_event = request.id
            if request.event and not request.live:
                refusal = self._carry_out(request.event)
        self.send({"view": view}, buffers=[answer(stage, request, refusal)])


def _alone(rule: str | OwnRule) -> dict[str, Any]:
    entry, settings = entry_and_settings(rule)
    if isinstance(rule, OwnRule):
        return {"page": "explore", "rule": rule}
    own_values = Scene().rule_spec(rule).settings
    changed = metric_for_p(settings, DEFAULT_SCENE_METRIC)
    return {"page": "explore", "rule": entry.name, **{f"settings.{name}": own_values[name] for name in changed}}


def _choices_of(rules: Any) -> Choices:
    named = named_rules(list(RULES) if rules is None else rules)
    if not named:
        raise InputError("Name at least one rule.")
    choices: Choices = {}
    if 2 <= len(named) <= MAX_RULES:
        choices["Side by side"] = {"page": "side_by_side", "compared": tuple(named.values())}
    return choices | {short_name(name) if name == rule else name: _alone(rule) for name, rule in named.items()}


def explore(X: Any, y: Any = None, rules: Any = None, **fields: Any) -> StageWidget:
    """Show the app's live picture in a notebook: move the slider, click for a reason, and drag any point.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n_samples, n_features); or data
        The rows. Without y, anything that a ``Scene`` takes as its data, such as a ``Dataset`` or a path.
    y : array-like of shape (n_samples,), default=None
        Class labels.
    rules : rule, list or mapping, default=None
        Names and classifiers, as in ``compare``. A menu offers each, and two to six open side by side. None offers
        all our rules.
    **fields
        Other fields of the ``Scene``, such as ``handling={"scale": "none"}``. By default, rows are scaled min-max,
        or as a ``Dataset`` says, and 30% are held out, as in the app.

    Returns
    -------
    widget : StageWidget
        Leave it as a cell's last line. Its ``scene`` is what it shows now, which ``save_figure`` can draw.

    Examples
    --------
    >>> from nnlab import explore, make_dataset
    >>> moons = make_dataset("moons")
    >>> explore(moons.X, moons.y, rules=["knn", "mapnn"]).scene.page
    'side_by_side'
    """
    if taken := [name for name in (*CHOSEN_BY_RULES, "data") if name in fields]:
        raise InputError(f"explore sets {taken[0]} itself, from X and rules.")
    if y is None and isinstance(X, np.ndarray | list):
        raise InputError("explore needs the labels too, as y.")
    return StageWidget(Scene(data=X if y is None else dataset_of(X, y), **fields), _choices_of(rules))
