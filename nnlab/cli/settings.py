"""The rule parameters that a command was given."""

from argparse import Namespace
from typing import Any

from nnlab.cli.arguments import flag_of
from nnlab.errors import InputError
from nnlab.rules.catalogue import PARAMETERS, RULES


def rule_settings(options: Namespace, rules: list[str]) -> dict[str, Any]:
    """The parameters that were given. Each must belong to at least one of these rules."""
    values = {name: getattr(options, name) for name in PARAMETERS}
    given = {name: value for name, value in values.items() if value is not None}
    unused = set(given)
    for rule in rules:
        if rule in RULES:  # A baseline, such as svm, has no parameters.
            unused -= set(RULES[rule].parameters)
    if unused:
        raise InputError(f"{flag_of(min(unused))} is no parameter of {' or '.join(rules)}.")
    return given
