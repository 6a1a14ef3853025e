"""The rules in a Python file. It is run, so its path must come from whoever starts the program, and no one else."""

import runpy
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from nnlab.errors import InputError
from nnlab.rules.catalogue import BASELINES, OFFERED, known_rules, parse_rule
from nnlab.rules.own import is_classifier, own_rule

RUN_AS = "nnlab_own_rules"  # Not "__main__", so that the file's own experiments do not start.


def _run(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"Cannot read {path}: there is no such file.")
    sys.path.append(str(path.resolve().parent))  # So that it can import the files beside it.
    try:
        return runpy.run_path(str(path), run_name=RUN_AS)
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        raise InputError(f"{place}: {type(error).__name__}: {error}") from None


def _classifiers_in(names: dict[str, Any]) -> dict[str, Any]:
    """Those that it assigns to a name, and one of each class that it defines and does not use itself."""
    public = {name: value for name, value in names.items() if not name.startswith("_")}
    found = {name: value for name, value in public.items() if is_classifier(value)}
    used = {type(classifier) for classifier in found.values()}
    for name, value in public.items():
        if isinstance(value, type) and value.__module__ == RUN_AS and value not in used and hasattr(value, "predict"):
            with suppress(TypeError):  # It needs arguments.
                found[name] = value()
    return {name: value for name, value in found.items() if is_classifier(value)}


def offer_rules_in(path: Path) -> list[str]:
    """Makes them known by their names in the file, which it returns. One that is taken gets ``my_`` in front."""
    found = _classifiers_in(_run(path))
    if not found:
        raise InputError(f"{path} holds no classifier. Define one with fit and predict, or add a line: mine = SVC()")
    offered = []
    for name, classifier in found.items():
        while parse_rule(name)[0] in (*known_rules(), *BASELINES):
            name = f"my_{name}"
        OFFERED[name] = own_rule(classifier, name)
        offered.append(name)
    return offered
