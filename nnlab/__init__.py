"""Nearest Neighbor Lab: nearest-neighbour rules that show why they decide.

The public names are listed once, in ``__init__.pyi``. Editors and type checkers read that file as ordinary imports.
This one reads it too, and imports each name when it is first used, so that ``import nnlab`` costs nothing.
"""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any

__version__ = "0.1.0"


def _read_stub() -> dict[str, str]:
    """The module that each public name comes from."""
    stub = Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8")
    modules = {}
    for statement in ast.parse(stub).body:
        if isinstance(statement, ast.ImportFrom) and statement.module:
            for imported in statement.names:
                modules[imported.name] = statement.module
    return modules


_MODULE_OF = _read_stub()
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'nnlab' has no attribute {name!r}")
    value = getattr(import_module(_MODULE_OF[name]), name)
    globals()[name] = value  # Python then finds it without asking here again.
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
