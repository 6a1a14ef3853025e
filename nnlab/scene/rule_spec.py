"""How a scene holds a rule: as a name or a program's own classifier, and with its settings as a cache key."""

from typing import Annotated, Any, NamedTuple

from pydantic import PlainSerializer, PlainValidator

from nnlab.errors import InputError
from nnlab.rules.baselines import baseline
from nnlab.rules.catalogue import BASELINES, RuleEntry, parse_rule, rule_named
from nnlab.rules.own import OwnRule, named_rules, own_rule

LONGEST_RULE_TEXT = 200


def _as_rule(rule: object) -> str | OwnRule:
    if isinstance(rule, str) and len(rule) > LONGEST_RULE_TEXT:
        raise InputError(f"a rule has at most {LONGEST_RULE_TEXT} characters")
    return rule if isinstance(rule, str | OwnRule) else own_rule(rule)


def with_names(rules: Any) -> Any:
    """Classifiers get names that tell them apart."""
    are_texts = isinstance(rules, list | tuple) and all(isinstance(rule, str | OwnRule) for rule in rules)
    return rules if are_texts else tuple(named_rules(rules).values())


def stored_name(rule: str | OwnRule) -> str:
    return rule if isinstance(rule, str) else rule.name


# A name, perhaps with settings, such as "knn:k=1"; or a program's own classifier, of which only the name is stored.
SceneRule = Annotated[str | OwnRule, PlainValidator(_as_rule), PlainSerializer(stored_name, return_type=str)]


class RuleSpec(NamedTuple):
    """A rule and the values of its parameters. They are pairs, so that a spec can be a cache key."""

    entry: RuleEntry
    pairs: tuple[tuple[str, Any], ...]

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.pairs)

    def at(self, **changes: Any) -> RuleSpec:
        """The same rule with these values. A parameter that it lacks is ignored."""
        pairs = tuple((key, changes.get(key, value)) for key, value in self.pairs)
        return RuleSpec(self.entry, pairs)


def entry_and_settings(rule: str | OwnRule) -> tuple[RuleEntry, dict[str, Any]]:
    """The settings are those that stand in its text."""
    if isinstance(rule, OwnRule):
        return rule, {}
    name, settings = parse_rule(rule)
    return (baseline(name) if name in BASELINES else rule_named(name)), settings
