"""A finding as JSON, and back.

The content may come from anywhere, so reading checks all that showing the finding relies on.
"""

from dataclasses import fields
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field, ValidationError

from nnlab.errors import InputError
from nnlab.experiments.findings import VERDICTS, Chart, Claim, Curves, Dots, Finding, OneQuery, Ranks
from nnlab.experiments.statistics import Friedman
from nnlab.experiments.stored_tables import Stored, StoredColumn, StoredTable
from nnlab.rules.catalogue import RULES

VERSION = 1
# Far above what an experiment gives. They keep a small record from asking for a vast page or picture.
MAX_PARTS = 200  # Claims, tables or charts.
MAX_DOTS = 2000  # In all charts together.
MAX_NEIGHBORS = 200
MAX_VALUE = 1e12

Number = Annotated[float, Field(ge=-MAX_VALUE, le=MAX_VALUE)]


def _check_plotted(frame: pd.DataFrame, numbers: list[str], by: str, spread: str | None = None) -> None:
    """A chart needs names in the column ``by``, and finite ``numbers``. Its ``spread`` may be absent or have gaps."""
    if frame.empty or not {*numbers, by} <= set(frame.columns):
        raise ValueError("a chart lacks its rows or columns")
    if not all(isinstance(name, str) for name in frame[by]):
        raise ValueError(f"a chart's column {by!r} must hold names")
    plotted = [*numbers, spread] if spread in frame else numbers
    for name in plotted:
        if frame[name].dtype.kind not in "iuf":
            raise ValueError(f"a chart's column {name!r} must hold numbers")
        values = frame[name].dropna() if name == spread else frame[name]
        if not (np.abs(values.to_numpy(float)) <= MAX_VALUE).all():
            raise ValueError(f"a chart's column {name!r} must hold finite numbers")


class _Curves(Stored):
    kind: Literal["curves"] = "curves"
    title: str
    frame: StoredTable
    x: str
    y: str
    by: str
    level: tuple[str, Number] | None

    def restore(self) -> Curves:
        frame = self.frame.restore()
        _check_plotted(frame, [self.x, self.y], self.by, spread=f"{self.y}_se")
        return Curves(self.title, frame, self.x, self.y, self.by, self.level)


class _Dots(Stored):
    kind: Literal["dots"] = "dots"
    title: str
    frame: StoredTable
    value: str
    by: str

    def restore(self) -> Dots:
        frame = self.frame.restore()
        numbers = [self.value, "printed"] if "printed" in frame else [self.value]
        _check_plotted(frame, numbers, self.by, spread=f"{self.value}_se")
        return Dots(self.title, frame, self.value, self.by)


class _Ranks(Stored):
    kind: Literal["ranks"] = "ranks"
    title: str
    rules: StoredColumn
    ranks: StoredColumn
    chi_squared: float
    p: float
    critical_difference: Annotated[float, Field(gt=0, le=MAX_VALUE)]

    def restore(self) -> Ranks:
        ranks = self.ranks.restore().set_axis(pd.Index(self.rules.restore()))
        _check_plotted(pd.DataFrame({"rule": ranks.index, "rank": ranks.array}), ["rank"], by="rule")
        return Ranks(self.title, Friedman(ranks, self.chi_squared, self.p, self.critical_difference))


class _OneQuery(Stored):
    kind: Literal["one query"] = "one query"
    title: str
    frame: StoredTable
    query: tuple[Number, Number]
    rule: str
    k: int

    def restore(self) -> OneQuery:
        frame = self.frame.restore()
        if frame.shape[1] != 3 or len(frame) > MAX_NEIGHBORS:
            raise ValueError("a query's chart needs a few rows of two features and a class")
        first, second, label = frame.columns
        _check_plotted(frame, [first, second], by=label)
        if self.rule not in RULES or "n_neighbors" not in RULES[self.rule].parameters:
            raise ValueError(f"{self.rule!r} is no rule with a k")
        chart = OneQuery(self.title, frame, self.query, self.rule, self.k)
        chart.explain()  # The rule checks k and the classes.
        return chart


_StoredChart = Annotated[_Curves | _Dots | _Ranks | _OneQuery, Field(discriminator="kind")]


class _Versioned(BaseModel):
    version: int


class _Record(Stored):
    version: int
    title: str
    method: str
    claims: list[Claim]
    tables: dict[str, StoredTable]
    charts: list[_StoredChart]
    remarks: list[str]

    def restore(self) -> Finding:
        if max(len(self.claims), len(self.tables), len(self.charts)) > MAX_PARTS:
            raise ValueError("it has too many parts")
        if any(claim.verdict not in VERDICTS for claim in self.claims):
            raise ValueError("a verdict is unknown")
        tables = {name: table.restore() for name, table in self.tables.items()}
        charts: list[Chart] = [chart.restore() for chart in self.charts]
        if sum(len(chart.frame) for chart in charts if isinstance(chart, Dots)) > MAX_DOTS:
            raise ValueError("its charts are too large")
        return Finding(self.title, self.method, self.claims, tables, charts, self.remarks)


def _stored_chart(chart: Chart) -> _StoredChart:
    if isinstance(chart, Ranks):
        result = chart.friedman
        return _Ranks(
            title=chart.title,
            rules=StoredColumn.of(result.ranks.index),
            ranks=StoredColumn.of(result.ranks),
            chi_squared=result.chi_squared,
            p=result.p,
            critical_difference=result.critical_difference,
        )
    values = {field.name: getattr(chart, field.name) for field in fields(chart)}
    values["frame"] = StoredTable.of(chart.frame)
    if isinstance(chart, Curves):
        return _Curves(**values)
    if isinstance(chart, Dots):
        return _Dots(**values)
    return _OneQuery(**values)


def finding_to_json(finding: Finding) -> bytes:
    """One line of UTF-8, in which every number keeps all its digits."""
    record = _Record(
        version=VERSION,
        title=finding.title,
        method=finding.method,
        claims=finding.claims,
        tables={name: StoredTable.of(table) for name, table in finding.tables.items()},
        charts=[_stored_chart(chart) for chart in finding.charts],
        remarks=finding.remarks,
    )
    return record.model_dump_json().encode()


def finding_from_json(content: bytes) -> Finding:
    """Raises InputError if the content is damaged, or of another version of the format."""
    try:
        version = _Versioned.model_validate_json(content).version
        if version != VERSION:
            raise ValueError(f"its format is version {version}, and this program reads version {VERSION}")
        return _Record.model_validate_json(content).restore()
    except ValidationError:
        raise InputError("The stored result cannot be read: it is damaged.") from None
    except ValueError as error:
        raise InputError(f"The stored result cannot be read: {str(error).rstrip('.')}.") from None
