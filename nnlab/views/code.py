"""The Python that makes a scene's picture."""

import pprint
from collections.abc import Sequence

from nnlab.render.parts import Size
from nnlab.rules.catalogue import BASELINES, RULES
from nnlab.scene.model import Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.catalogue import view_named


def _scene_code(scene: Scene) -> str:
    if scene.data.table:
        return '# Your table is in the scene file: download it under "Share".\nscene = nnlab.load_scene("scene.json")'
    fields = scene.model_dump(mode="json", exclude_defaults=True)
    if "p" in fields.get("settings", {}):
        fields["settings"]["metric"] = scene.settings.metric  # A p alone would mean Minkowski.
    arguments = "".join(
        f"    {name}={pprint.pformat(value, width=90, sort_dicts=False, compact=True)},\n"
        for name, value in fields.items()
    )
    return f"scene = nnlab.Scene(\n{arguments})"


def _rule_code(spec: RuleSpec) -> str:
    settings = ", ".join(f"{key}={value!r}" for key, value in spec.pairs)
    return f"nnlab.{spec.entry.estimator_class.__name__}({settings})"


def code_for(scene: Scene, size: str | Size, mode: str = "light", parts: Sequence[str] | None = None) -> str:
    """A script that makes this picture, in a preset's size or in that many pixels."""
    size_argument = f'preset="{size}"' if isinstance(size, str) else f"size={size}"
    if parts is not None:
        size_argument += f", parts={list(parts)}"
    paragraphs = [
        "import nnlab",
        f'{_scene_code(scene)}\nnnlab.save_figure(scene, "figure.svg", {size_argument}, theme="{mode}")',
    ]
    specs = view_named(scene.page).rules(scene)
    named = [scene.rule_spec(text) for text in (scene.rule, *scene.compared)]
    if own := dict.fromkeys(repr(spec.name) for spec in named if spec.name not in RULES | BASELINES):
        paragraphs.insert(1, f"# In place of {' and '.join(own)}, put the classifier of that name from your own file.")
    rules = [_rule_code(spec) for spec in specs if spec.name in RULES]
    if len(rules) == 1:
        paragraphs.append(f"# The rule on its own, ready for fit(X, y):\nrule = {rules[0]}")
    elif rules:
        listed = "".join(f"    {rule},\n" for rule in rules)
        paragraphs.append(f"# The rules on their own, ready for fit(X, y):\nrules = [\n{listed}]")
    return "\n\n".join(paragraphs) + "\n"
