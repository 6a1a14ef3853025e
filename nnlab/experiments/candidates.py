"""The contestants of an experiment, and the ways in which users name them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from nnlab.errors import InputError
from nnlab.rules.baselines import baseline
from nnlab.rules.catalogue import BASELINES, PARAMETERS, TUNED, RuleEntry, describe, known_rules, parse_rule
from nnlab.rules.own import OwnRule, named_rules, one_line

TUNING_STEPS = 10  # From the lowest λ or g to the highest.


@dataclass(frozen=True)
class Candidate:
    """``rule`` is as the user named it, and ``own`` names the settings that stand in its text.

    A setting of ``tuned`` is chosen anew inside each training split.
    """

    rule: str
    entry: RuleEntry
    settings: dict[str, Any] = field(default_factory=dict)
    own: frozenset[str] = frozenset()
    is_baseline: bool = False

    def at(self, **settings: Any) -> Candidate:
        return replace(self, settings=self.settings | settings)

    def follows(self, parameter: str) -> bool:
        """Whether a sweep of this parameter changes the rule. A rule's own setting wins over the sweep."""
        return parameter in self.entry.parameters and parameter not in self.own

    @property
    def tuned(self) -> str | None:
        return next((key for key, value in self.settings.items() if value == TUNED), None)

    @property
    def all_settings(self) -> dict[str, Any]:
        """With the rule's defaults for what was not set."""
        return self.entry.defaults | self.settings

    @property
    def in_full(self) -> str:
        """Every setting, so that a stored result still says what ran."""
        if self.is_baseline:
            return "scikit-learn defaults"
        if isinstance(self.entry, OwnRule):
            return one_line(self.entry.build(**self.settings))
        return " ".join(f"{key}={value}" for key, value in self.all_settings.items())

    @property
    def description(self) -> str:
        """What runs, for a sentence: such as ``MAPNN, k = 5``."""
        if self.is_baseline:
            return f"{self.entry.short}, with scikit-learn's defaults"
        return describe(self.entry, self.all_settings)

    def variants(self, n_rows: int) -> list[Candidate]:
        """What tuning tries: k = 1 … 20, or eleven evenly spaced values of λ or g."""
        assert self.tuned
        stops = PARAMETERS[self.tuned].stops
        stride = (len(stops) - 1) // TUNING_STEPS
        values = stops[:n_rows] if self.tuned == "n_neighbors" else stops[::stride]
        return [self.at(**{self.tuned: value}) for value in values]


def parse(label: str, rule: str | OwnRule, **shared: Any) -> Candidate:
    """``shared`` settings apply if the rule has that parameter and does not set it itself."""
    entry: RuleEntry
    own: dict[str, Any] = {}
    if isinstance(rule, OwnRule):
        entry = rule
    else:
        name, own = parse_rule(rule)
        if name in BASELINES:
            return Candidate(label, baseline(name), is_baseline=True)
        known = known_rules()
        if name not in known:
            raise InputError(f"There is no rule called {name!r}. Choose from {', '.join([*known, *BASELINES])}.")
        entry = known[name]
    settings = {key: value for key, value in shared.items() if key in entry.parameters} | own
    if list(settings.values()).count(TUNED) > 1:
        raise InputError(f"Only one parameter can be tuned, but {label!r} names more.")
    return Candidate(label, entry, settings, own=frozenset(own))


def parse_all(rules: Any, **shared: Any) -> list[Candidate]:
    """One candidate for each rule, however often it is named."""
    for key, value in shared.items():
        if key not in PARAMETERS:
            raise InputError(f"No rule has a parameter {key!r}.")
        if isinstance(value, Iterable) and not isinstance(value, str):
            raise InputError(f"{key} must be one value, not {value!r}.")
        if value == TUNED and not PARAMETERS[key].stops:
            raise InputError(f"{key} cannot be tuned.")
    candidates = [parse(label, rule, **shared) for label, rule in named_rules(rules).items()]
    if not candidates:
        raise InputError("Name at least one rule.")
    return candidates
