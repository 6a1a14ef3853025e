"""The rule parameters that a command was given."""

from argparse import Namespace
from typing import Any

from nnlab.errors import InputError
from nnlab.rules.catalogue import PARAMETERS, RULES


def rule_settings(options: Namespace, rules: list[str]) -> dict[str, Any]:
    given = {name: value for name in PARAMETERS if (value := getattr(options, name)) is not None}
    if idle := given.keys() - {name for rule in rules if rule in RULES for name in RULES[rule].parameters}:
        raise InputError(f"--{min(idle).replace('_', '-')} is no parameter of {' or '.join(rules)}.")
    return given
