"""Reads ARFF, and KEEL, which adds ranges and roles to it.

liac-arff reads the rows, dense or sparse, and checks them against the declared values. It knows no dates, weights,
ranges, tabs in a declaration or comments at the end of a line, so it is given the lines without these.
"""

import csv
import re
from dataclasses import dataclass, field, replace

import arff
import pandas as pd
import psutil

from nnlab.data.tables.frames import read_frame
from nnlab.data.tables.grid import Declaration, Grid, Limits, Role
from nnlab.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_VALUE = rf"""\s*+(?:{_QUOTED}|[^\s,'"{{}}]++)\s*+"""
_NOMINAL = re.compile(rf"\{{{_VALUE}(?:,{_VALUE})*+\}}")
_NUMERIC = re.compile(r"(?:integer|real|numeric)\s*(?:[\[(].*[\])])?", re.IGNORECASE)
_DATE = re.compile(r"date(?:\s+(.+))?", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_KEEL_ROLES = re.compile(r"@(input|output)s?\s+(.*)", re.IGNORECASE)
_QUOTED_OR_COMMENT = re.compile(rf"({_QUOTED})|(?<![^\s}}])%.*")
_WEIGHT = re.compile(r",\s*\{\s*[\d.eE+-]+\s*\}$")
_HEAD_CHARACTERS = 100_000
_BYTES_PER_CELL = 40  # While it is read, a cell is a Python object and then text.

# Java's date fields as strptime's. One that is not listed is looked up by its letter.
_DATE_FIELDS = {
    "yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j", "EEEE": "%A", "E": "%a",
    "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "z": "%Z", "Z": "%z", "X": "%z",
}  # fmt: skip


@dataclass
class _Header:
    names: list[str] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)


def is_arff(text: str) -> bool:
    after_comments = re.match(r"(?:\s*+%[^\r\n]*+)*+", text)
    start = after_comments.end() if after_comments else 0
    head = text[start : start + _HEAD_CHARACTERS]
    return re.search(r"(?im)(?:^|\r)[ \t]*@attribute\s", head) is not None


def _unquoted(text: str) -> str:
    text = text.strip()
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text


def _without_comment(line: str) -> str:
    if "%" in line:
        line = _QUOTED_OR_COMMENT.sub(lambda match: match[1] or "", line)
    return line.strip()


def _strptime_format(java_format: str) -> str:
    def translated(match: re.Match[str]) -> str:
        part = match[0]
        if part.startswith("'"):
            return part[1:-1] or "'"
        directive = _DATE_FIELDS.get(part) or _DATE_FIELDS.get(part[0])
        if directive is None:
            raise InputError(f"The date format “{java_format}” has a field, “{part}”, that cannot be read.")
        return directive

    return re.sub(r"'[^']*'|([A-Za-z])\1*", translated, java_format.replace("%", "%%"))


def _read_type(declared: str, name: str) -> tuple[Declaration, str]:
    """What an attribute's type declares, and the type as liac-arff is to read it."""
    if _NOMINAL.fullmatch(declared):
        return Declaration("nominal"), "{" + declared[1:-1].strip() + "}"
    if _NUMERIC.fullmatch(declared):
        return Declaration("numeric", decimal="."), "real"  # As an integer, 2.5 would be cut to 2.
    if declared.lower() == "string":
        return Declaration("nominal"), "string"
    if date := _DATE.fullmatch(declared):
        date_format = _strptime_format(_unquoted(date[1])) if date[1] else None
        return Declaration("date", date_format=date_format), "string"
    raise InputError(
        f"The attribute “{name}” has the type “{declared[:40]}”. It must be numeric, string, date, "
        "or a list of values in braces, with quotes around any that hold a space."
    )


def _read_header_line(line: str, header: _Header) -> str:
    """Adds what the line declares to the header, and returns the line for liac-arff."""
    if attribute := _ATTRIBUTE.fullmatch(line):
        name = _unquoted(attribute[1])
        declaration, plain_type = _read_type(attribute[2], name)
        header.names.append(name)
        header.declarations.append(declaration)
        return f"@attribute a{len(header.names)} {plain_type}"
    if roles := _KEEL_ROLES.fullmatch(line):
        listed = header.inputs if roles[1].lower() == "input" else header.outputs
        listed.extend(_unquoted(name) for name in re.findall(rf"\s*({_QUOTED}|[^,]+)", roles[2]))
    return ""


def _role(name: str, header: _Header) -> Role | None:
    if name in header.outputs:
        return Role.TARGET
    if name in header.inputs:
        return Role.FEATURE
    is_usual_target = name == header.names[-1] and not header.outputs
    if is_usual_target:
        return Role.USUAL_TARGET
    return Role.IGNORED if header.inputs else None


def _parse(lines: list[str]) -> list[list[object]]:
    try:
        # One line is added in front, so the line that liac-arff names is one too far.
        return arff.load(["@relation table", *lines])["data"]
    except arff.ArffException as error:
        # Not str(error), which fails if the value that it quotes holds a per cent sign.
        reason = error.message.replace("line %d", f"line {error.line - 1}")
        raise InputError(f"This ARFF or KEEL file cannot be read: {reason[:200]}") from None
    except (ValueError, OverflowError, csv.Error) as error:
        raise InputError(f"This ARFF or KEEL file cannot be read: {error}") from None


def read_arff(text: str, limits: Limits) -> Grid:
    lines = [_without_comment(line) for line in re.split(r"\r\n|\r|\n", text)]
    data_line = next((number for number, line in enumerate(lines) if line.lower().startswith("@data")), None)
    if data_line is None:
        raise InputError("This ARFF or KEEL file has no @data line; it may be cut short.")
    header = _Header()
    lines[:data_line] = [_read_header_line(line, header) for line in lines[:data_line]]
    if unknown := set(header.inputs + header.outputs) - set(header.names):
        raise InputError(f"@inputs or @outputs names “{min(unknown)}”, which is not an attribute.")

    row_lines = [number for number in range(data_line + 1, len(lines)) if lines[number]]
    limits.check_shape(len(row_lines), len(header.names))
    if len(row_lines) * len(header.names) * _BYTES_PER_CELL > psutil.virtual_memory().total:
        raise InputError(
            f"With every omitted value filled in, this table has {len(row_lines):,} × {len(header.names):,} cells, "
            "which is more than this computer's memory holds."
        )
    has_weights = False
    for number in row_lines:
        if lines[number].endswith("}") and (weight := _WEIGHT.search(lines[number])):
            has_weights = True
            lines[number] = lines[number][: weight.start()]
        lines[number] = lines[number].replace("<null>", "?")  # KEEL's missing value.

    grid = read_frame(pd.DataFrame(_parse(lines), columns=header.names))
    grid.cells.index = pd.Index(row_lines)
    for position, (name, declaration) in enumerate(zip(header.names, header.declarations, strict=True)):
        grid.declarations[position] = replace(declaration, role=_role(name, header))
    if has_weights:
        grid.notes.append("The rows' weights are ignored: every row counts once.")
    return grid
