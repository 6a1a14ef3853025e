"""The contestants of an experiment, and the text by which users name them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from nnlab.checks import as_list
from nnlab.errors import InputError
from nnlab.rules.catalogue import BASELINES, PARAMETERS, RULES, TUNED, describe, parse_rule

TUNING_STEPS = 10  # From the lowest λ or g to the highest.


@dataclass(frozen=True)
class Candidate:
    """``rule`` is as the user wrote it, and ``own`` names the settings that stand in that text.

    A setting of ``tuned`` is chosen anew inside each training split.
    """

    rule: str
    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    own: frozenset[str] = frozenset()

    def at(self, **settings: Any) -> "Candidate":
        return replace(self, settings=self.settings | settings)

    def follows(self, parameter: str) -> bool:
        """Whether a sweep of this parameter changes the rule. A rule's own setting wins over the sweep."""
        return parameter in _parameters_of(self.name) and parameter not in self.own

    @property
    def tuned(self) -> str | None:
        return next((key for key, value in self.settings.items() if value == TUNED), None)

    @property
    def all_settings(self) -> dict[str, Any]:
        """With the rule's defaults for what was not set."""
        return {} if self.name in BASELINES else RULES[self.name].defaults | self.settings

    @property
    def in_full(self) -> str:
        """Every setting, so that a stored result still says what ran."""
        if self.name in BASELINES:
            return "scikit-learn defaults"
        return " ".join(f"{key}={value}" for key, value in self.all_settings.items())

    @property
    def description(self) -> str:
        """What runs, for a sentence: such as ``MAPNN, k = 5``."""
        if self.name in BASELINES:
            return f"{BASELINES[self.name]}, with scikit-learn's defaults"
        return describe(self.name, self.all_settings)

    def variants(self, n_rows: int) -> list["Candidate"]:
        """What tuning tries: k = 1 … 20, or eleven evenly spaced values of λ or g."""
        assert self.tuned
        stops = PARAMETERS[self.tuned].stops
        stride = (len(stops) - 1) // TUNING_STEPS
        values = stops[:n_rows] if self.tuned == "n_neighbors" else stops[::stride]
        return [self.at(**{self.tuned: value}) for value in values]


def _parameters_of(name: str) -> tuple[str, ...]:
    return RULES[name].parameters if name in RULES else ()


def parse(rule: str, **shared: Any) -> Candidate:
    """``shared`` settings apply if the rule has that parameter and does not set it itself."""
    if not isinstance(rule, str):
        raise InputError(f"Name a rule by text, such as 'knn:k=1', not by {rule!r}.")
    name, own = parse_rule(rule)
    if name not in RULES and name not in BASELINES:
        raise InputError(f"There is no rule called {name!r}. Choose from {', '.join([*RULES, *BASELINES])}.")
    settings = {key: value for key, value in shared.items() if key in _parameters_of(name)} | own
    if list(settings.values()).count(TUNED) > 1:
        raise InputError(f"Only one parameter can be tuned, but {rule!r} names more.")
    return Candidate(rule, name, settings, own=frozenset(own))


def parse_all(rules: Iterable[str], **shared: Any) -> list[Candidate]:
    """One candidate for each rule, however often it is named."""
    for key, value in shared.items():
        if key not in PARAMETERS:
            raise InputError(f"No rule has a parameter {key!r}.")
        if isinstance(value, Iterable) and not isinstance(value, str):
            raise InputError(f"{key} must be one value, not {value!r}.")
        if value == TUNED and not PARAMETERS[key].stops:
            raise InputError(f"{key} cannot be tuned.")
    candidates = [parse(rule, **shared) for rule in as_list("rules", rules)]
    if not candidates:
        raise InputError("Name at least one rule.")
    return list({candidate.rule: candidate for candidate in candidates}.values())
