"""The options for a rule, all derived from the catalogue."""

from collections.abc import Iterable

from nnlab.render.glossary import symbols_in
from nnlab.rules.catalogue import PARAMETERS, Parameter, parameters_in_effect, rule_named
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Scene
from nnlab.scene.population import densities
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.explanation import N_LEADING
from nnlab.views.common.options import Folded, Formula, Menu, Number, Option, Paragraph, Pills, Toggle
from nnlab.views.common.references import REFERENCES


def parameter_option(parameter: Parameter) -> Option:
    path = f"settings.{parameter.name}"
    is_letter = len(parameter.symbol) == 1
    label = parameter.symbol if is_letter else parameter.symbol.capitalize()
    if parameter.choices:
        return Menu(label, path, {choice: choice for choice in parameter.choices}, help=parameter.help)
    if isinstance(parameter.default, bool):
        return Toggle(label, path, help=parameter.help)
    kind = type(parameter.default)
    low, high, step = map(kind, (parameter.low, parameter.high, parameter.step))
    return Number(label, path, low=low, high=high, step=step, help=parameter.help)


def parameter_options(specs: Iterable[RuleSpec], *, has_slider: bool = True) -> list[Option]:
    """For these rules, every parameter in effect, less the one that the stage ``has_slider`` for."""
    in_effect = {parameter.name for spec in specs for parameter in parameters_in_effect(spec.entry, spec.settings)}
    return [
        parameter_option(parameter)
        for parameter in PARAMETERS.values()
        if parameter.name in in_effect and not (has_slider and parameter.live_high)
    ]


def rule_menu(names: Iterable[str], shown: RuleSpec) -> Menu:
    titles = {name: f"{rule_named(name).short}: {rule_named(name).title}" for name in names}
    return Menu("Rule", "rule", titles, shown=shown.name)


def source(paper: str) -> Paragraph:
    return Paragraph(f"Source: *{paper}*", is_small=True)


def formula_options(formula: str, lead: str) -> list[Option]:
    """A formula, and what each of its symbols means."""
    meanings = "  \n".join(f"${symbol}$: {meaning}" for symbol, meaning in symbols_in(formula).items())
    return [Paragraph(lead, is_small=True), Formula(formula), Paragraph(meanings, is_small=True)]


def about_rule(spec: RuleSpec) -> list[Option]:
    entry = spec.entry
    if not entry.formula:
        return [Paragraph("This rule comes from the file that the app was started with.")]
    lead = f"Each class gets this score, and the {'largest' if entry.votes else 'smallest'} wins:"
    return [Paragraph(entry.idea), Folded("The formula", [*formula_options(entry.formula, lead), source(entry.source)])]


def all_classes_option(scene: Scene) -> list[Option]:
    if len(SceneModels(scene).scene_data.classes) <= N_LEADING:
        return []
    how = "A construction shows the winner and the runner-up. This adds the other classes."
    return [Toggle("Every class's construction", "show.all_classes", help=how)]


def outline_option(scene: Scene, names: Iterable[str]) -> Pills:
    bayes = ["bayes"] if densities(scene.data) else []
    offered = [*names, *bayes, *scene.show.outlines]
    return Pills("Outlines", "show.outlines", {name: REFERENCES[name].key.text for name in offered})
