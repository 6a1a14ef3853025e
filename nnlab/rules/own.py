"""Somebody's own classifier as an entry like those of the catalogue, so that it goes wherever they do."""

import inspect
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from nnlab import checks
from nnlab.columns import Layout, nominal_columns
from nnlab.errors import InputError
from nnlab.files import free_name
from nnlab.lazy import lazy_property
from nnlab.rules.base import Rule
from nnlab.rules.catalogue import RuleEntry
from nnlab.rules.outsider import Outsider, blaming, deep_parameters
from nnlab.rules.votes import VotingRule

LONGEST_NAME = 44  # Characters. A longer one is given without its parameters.


@dataclass(frozen=True, eq=False, kw_only=True)
class OwnRule(RuleEntry):
    """``template`` is never fitted. ``paths`` has the name by which ``set_params`` knows each of ``parameters``."""

    template: Any
    paths: Mapping[str, str]

    @property
    def explains(self) -> bool:
        """One that fits or predicts in its own way may not do what our explanation would say."""
        kind = type(self.template)
        keeps_our_ways = issubclass(kind, Rule) and kind.fit is Rule.fit and kind.predict is Rule.predict
        return keeps_our_ways and "nominal" in deep_parameters(self.template)

    @lazy_property
    def defaults(self) -> dict[str, Any]:
        values = deep_parameters(self.template)
        return {parameter: values[path] for parameter, path in self.paths.items()}

    def build(self, **settings: Any) -> Any:
        estimator = clone(self.template, safe=False)
        if settings:
            estimator.set_params(**{self.paths[parameter]: value for parameter, value in settings.items()})
        return estimator

    def build_for(self, layout: Layout, seed: int, **settings: Any) -> Any:
        estimator = self.build(**settings)
        parameters = deep_parameters(estimator)
        # Or the map and its errors would be those of different fits.
        unseeded = [path for path, value in parameters.items() if path.endswith("random_state") and value is None]
        if unseeded:
            estimator.set_params(**dict.fromkeys(unseeded, seed))
        if not self.explains:
            return Outsider(self.name, estimator, layout)
        n_columns = max(layout.nominal, default=0) + 1 if layout.names is None else len(layout.names)
        self._check_nominal(estimator, layout, n_columns)
        return estimator.set_params(nominal=layout.nominal)

    def _check_nominal(self, rule: Rule, layout: Layout, n_columns: int) -> None:
        try:
            is_known = set(nominal_columns(rule.nominal, n_columns, layout.names)) <= set(layout.nominal)
        except InputError:
            is_known = False
        if not is_known:
            raise InputError(
                f"“{self.name}” has nominal columns that the data does not. Name them for the data, and not the rule."
            )


def is_classifier(candidate: object) -> bool:
    """Anything with ``fit`` and ``predict``, unless it says that it is something else, such as a regressor."""
    if isinstance(candidate, type) or not (hasattr(candidate, "fit") and hasattr(candidate, "predict")):
        return False
    return not isinstance(candidate, BaseEstimator) or get_tags(candidate).estimator_type in ("classifier", None)


def check_classifier(candidate: object) -> None:
    if isinstance(candidate, type):
        raise InputError(f"{candidate.__name__} is a class. Pass one of its estimators: {candidate.__name__}().")
    if not is_classifier(candidate):
        raise InputError(
            f"A rule is a name, or a classifier with fit and predict. {reprlib.repr(candidate)} is neither."
        )


def one_line(estimator: object) -> str:
    """What Python prints for it."""
    return " ".join(repr(estimator).split()) if isinstance(estimator, BaseEstimator) else type(estimator).__name__


def usual_name(estimator: object) -> str:
    if isinstance(estimator, Pipeline):
        steps = [step for _, step in estimator.steps if hasattr(step, "fit")]
        return " + ".join(usual_name(step) for step in steps)
    name = one_line(estimator).removesuffix("()")
    return name if len(name) <= LONGEST_NAME else type(estimator).__name__


def _paths_left_open(estimator: Any, prefix: str = "") -> dict[str, str]:
    """A slider or a sweep sets only what was left at its default, just as it sets ``knn`` and not ``knn:k=1``."""
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        return _paths_left_open(last, f"{prefix}{step}__")
    if not isinstance(estimator, BaseEstimator):
        return {}
    meanings = {"k": "n_neighbors", "n_neighbors": "n_neighbors"}
    if isinstance(estimator, Rule):  # In other classifiers, these letters may mean anything.
        meanings |= {"lam": "lam", "g": "g"}
    paths = {}
    for name, parameter in inspect.signature(type(estimator)).parameters.items():
        value = getattr(estimator, name, None)
        if name in meanings and isinstance(value, int | float) and value == parameter.default:
            paths[meanings[name]] = prefix + name
    return paths


def own_rule(estimator: Any, name: str | None = None) -> OwnRule:
    """The estimator is copied, so that what happens to it later changes nothing."""
    check_classifier(estimator)
    name = name or usual_name(estimator)
    with blaming(name, "to be cloned"):
        template = clone(estimator, safe=False)
    if isinstance(template, BaseEstimator) and get_tags(template).input_tags.pairwise:
        raise InputError(f"“{name}” takes precomputed distances, but here it would be given features.")
    paths = _paths_left_open(template)
    return OwnRule(
        name=name,
        short=name,
        title="your own rule",
        estimator="",
        parameters=tuple(paths),
        formula="",
        idea="",
        source="",
        votes=isinstance(template, VotingRule),
        template=template,
        paths=paths,
    )


def named_rules(rules: Any) -> dict[str, str | OwnRule]:
    """From what a user passes: one rule, a list, or a mapping that names them. Each is a text or a classifier."""
    if isinstance(rules, Mapping):
        pairs: Iterable[tuple[str | None, Any]] = [(str(name), rule) for name, rule in rules.items()]
    else:
        is_one = hasattr(rules, "fit")
        pairs = [(None, rule) for rule in ([rules] if is_one else checks.as_list("rules", rules))]

    named: dict[str, str | OwnRule] = {}
    for name, rule in pairs:
        if isinstance(rule, str | OwnRule):
            named[name or (rule if isinstance(rule, str) else rule.name)] = rule
            continue
        check_classifier(rule)
        name = free_name(name or usual_name(rule), named, mark="′")
        named[name] = own_rule(rule, name)
    return named
