"""The rules that a command was given, and their parameters."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from nnlab.cli.arguments import USUAL_RULES, flag_of
from nnlab.errors import InputError
from nnlab.rules.catalogue import OFFERED, PARAMETERS, known_rules, parse_rule


def _is_file(item: str) -> bool:
    return item.strip().lower().endswith(".py")


def offer_files(files: list[str]) -> None:
    if not files:
        return
    from nnlab.rules.own_files import offer_rules_in  # Slow to import, and the app should start at once.

    for file in dict.fromkeys(files):
        if not _is_file(file):
            raise InputError(f"--rules takes a Python file here, and {file} does not end in .py.")
        offer_rules_in(Path(file.strip()))


def one_rule(options: Namespace, is_optional: bool = False) -> str | None:
    """What ``--rule`` names, or else the one classifier of ``--rules``."""
    offer_files([*options.rule_files, *options.rules])
    if options.rule:
        name, settings = parse_rule(options.rule)
        if name not in known_rules() or settings:
            raise InputError(f"--rule must be one of {', '.join(known_rules())}, not {options.rule!r}.")
        return name
    if len(OFFERED) > 1 and not is_optional:
        raise InputError(f"Choose one of your rules with --rule: {', '.join(OFFERED)}.")
    return None if is_optional else next(iter(OFFERED), None)


def several_rules(options: Namespace) -> list[str]:
    """Those named. A file's classifiers all join them, unless some of them are among the named."""
    items = [item for listed in options.rules for item in listed.split(",")]
    offer_files([*options.rule_files, *filter(_is_file, items)])
    named = [item for item in items if not _is_file(item)] or list(USUAL_RULES)
    names_own = any(parse_rule(item)[0] in OFFERED for item in named)
    return named if names_own else [*OFFERED, *named]


def rule_settings(options: Namespace, rules: list[str]) -> dict[str, Any]:
    """The parameters that were given. Each must belong to at least one of these rules."""
    values = {name: getattr(options, name) for name in PARAMETERS}
    given = {name: value for name, value in values.items() if value is not None}
    unused = set(given)
    known = known_rules()
    for rule in rules:
        if rule in known:  # A baseline, such as svm, has no parameters.
            unused -= set(known[rule].parameters)
    if unused:
        raise InputError(f"{flag_of(min(unused))} is no parameter of {' or '.join(rules)}.")
    return given
