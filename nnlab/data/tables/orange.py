"""Orange's two headers: names over a row of types and a row of roles, or flags before each name, as in ``cD#kind``."""

import re
from typing import NamedTuple

from nnlab.data.tables.columns import is_value, is_word
from nnlab.data.tables.grid import Declaration, Role

MISSING_MARKS = ("~", ".", "NA", "nan")

_KINDS = {
    "c": "numeric", "continuous": "numeric", "d": "nominal", "discrete": "nominal",
    "s": "text", "string": "text", "text": "text",
    "t": None, "time": None, "": None,  # A time may be a date, a time of day or a number.
}  # fmt: skip
_ROLES = {
    "c": Role.TARGET, "class": Role.TARGET, "m": Role.IGNORED, "meta": Role.IGNORED,
    "i": Role.IGNORED, "ignore": Role.IGNORED, "w": Role.IGNORED, "weight": Role.IGNORED,
}  # fmt: skip
_FLAGGED_NAME = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(\S.*)")


class OrangeHeader(NamedTuple):
    names: list[str]
    declarations: list[Declaration]
    n_rows: int


def _declaration(type_word: str, role_word: str) -> Declaration:
    kind = _KINDS.get(type_word, "nominal")  # Any other type is a list of the values.
    role = _ROLES.get(role_word)
    if kind == "text":  # Orange never learns from text.
        return Declaration("nominal", role or Role.IGNORED)
    return Declaration(kind, role)


def _role_word(cell: str) -> str:
    """A role may come with attributes of the form key=value."""
    return " ".join(word for word in cell.split() if "=" not in word)


def _header_in_rows(rows: list[list[str]]) -> OrangeHeader | None:
    if len(rows) < 3 or not all(cell in _KINDS or " " in cell for cell in rows[1]):
        return None
    names, types = rows[:2]
    roles = [_role_word(cell) for cell in rows[2]]
    has_roles = all(word in _ROLES or not word for word in roles)
    # Single letters could be data, so more evidence is needed: a full word, or numbers under each "c".
    has_full_word = bool({"continuous", "discrete"} & set(types)) or (has_roles and max(map(len, roles)) > 1)
    n_header_rows = 3 if has_roles else 2
    if len(rows) <= n_header_rows:
        return None
    first_row = rows[n_header_rows]
    continuous = [cell for cell, word in zip(first_row, types, strict=True) if word == "c"]
    has_numbers = any(map(is_value, continuous)) and not any(map(is_word, continuous))
    if not (has_full_word or has_numbers):
        return None
    if not has_roles:  # That row was empty, and is gone.
        roles = [""] * len(names)
    return OrangeHeader(names, list(map(_declaration, types, roles, strict=True)), n_rows=n_header_rows)


def _header_with_flags(row: list[str]) -> OrangeHeader | None:
    matches = [_FLAGGED_NAME.fullmatch(cell) for cell in row]
    if not any(matches):
        return None
    names = []
    declarations = []
    for cell, match in zip(row, matches, strict=True):
        flags = match[1] if match else ""
        type_letter = "".join(filter(str.isupper, flags))
        role_letter = "".join(filter(str.islower, flags))
        names.append(match[2] if match else cell)
        declarations.append(_declaration(type_letter.lower(), role_letter))
    return OrangeHeader(names, declarations, n_rows=1)


def read_orange_header(rows: list[list[str]]) -> OrangeHeader | None:
    """From a file's first rows, if it is Orange's."""
    # If such cells recur further down, they are data, as the musical note "C#4" is.
    flagged = _header_with_flags(rows[0])
    if flagged and not any(_FLAGGED_NAME.fullmatch(cell) for row in rows[1:] for cell in row):
        return flagged
    return _header_in_rows(rows)
