"""The contestants of an experiment, and the text by which users name them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from nnlab.errors import InputError
from nnlab.rules.catalogue import PARAMETERS, RULES, TUNED, parse_rule

BASELINES = {"centroid": "Nearest centroid", "svm": "SVM", "tree": "Decision tree"}


@dataclass(frozen=True)
class Candidate:
    """``rule`` is as the user wrote it. A setting of ``tuned`` is chosen anew inside each training split."""

    rule: str
    name: str
    settings: dict[str, Any] = field(default_factory=dict)

    def at(self, **settings: Any) -> "Candidate":
        return replace(self, settings=self.settings | settings)

    @property
    def tuned(self) -> str | None:
        return next((key for key, value in self.settings.items() if value == TUNED), None)

    @property
    def in_full(self) -> str:
        """Every setting, defaults too, so that a stored result still says what ran."""
        if self.name in BASELINES:
            return "scikit-learn defaults"
        return " ".join(f"{key}={value}" for key, value in (RULES[self.name].defaults | self.settings).items())

    def variants(self, n_rows: int) -> list["Candidate"]:
        """What tuning tries: k = 1 … 20, or eleven evenly spaced values of λ or g."""
        assert self.tuned
        stops = PARAMETERS[self.tuned].stops
        values = stops[:n_rows] if self.tuned == "n_neighbors" else stops[:: (len(stops) - 1) // 10]
        return [self.at(**{self.tuned: value}) for value in values]


def parse(rule: str, **shared: Any) -> Candidate:
    name, own = parse_rule(rule)
    if name not in RULES and name not in BASELINES:
        raise InputError(f"There is no rule called {name!r}. Choose from {', '.join([*RULES, *BASELINES])}.")
    settings = {key: value for key, value in shared.items() if name in RULES and key in RULES[name].parameters} | own
    if list(settings.values()).count(TUNED) > 1:
        raise InputError(f"Only one parameter can be tuned, but {rule!r} names more.")
    return Candidate(rule, name, settings)


def parse_all(rules: Iterable[str], **shared: Any) -> list[Candidate]:
    if unknown := shared.keys() - PARAMETERS.keys():
        raise InputError(f"No rule has a parameter {min(unknown)!r}.")
    candidates = [parse(rule, **shared) for rule in dict.fromkeys([rules] if isinstance(rules, str) else rules)]
    if not candidates:
        raise InputError("Name at least one rule.")
    return candidates
