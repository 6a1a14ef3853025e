"""Splits delimited text into records and fields as they were typed, quotes included.

pandas reads the values, but it forgets how they were written, and how many fields each line had.
"""

import re
from collections.abc import Iterator

QUOTED_ROW = re.compile(r'(?<![^\r\n])"((?:[^"\r\n]|"")*)"[,;]*(?![^\r\n])')


def unquote_rows(text: str) -> str:
    """Takes off the quotes that a spreadsheet puts around a line that it holds in one cell."""
    return QUOTED_ROW.sub(lambda row: row[1].replace('""', '"'), text)


class Splitter:
    """For one separator and quote. A space stands for any run of blanks."""

    def __init__(self, separator: str, quote: str = '"') -> None:
        self.separator = separator
        self.quote = quote
        quoted = f"{quote}(?:[^{quote}]++|{quote}{quote})*+{quote}"
        if separator == " ":
            field = rf"[ \t]*+(?=[^ \t\r\n])(?:{quoted})?[^ \t\r\n]*+"
            record = rf"(?:{field})*+[ \t]*"
            self._field = re.compile(f"({field})")
        else:
            between = re.escape(separator)
            field = rf"(?: *{quoted})?[^{between}\r\n]*+"
            record = f"{field}(?:{between}{field})*+"
            self._field = re.compile(f"{between}({field})")
        self._record = re.compile(rf"(?!\Z)({record})(\r\n|\r|\n|\Z)")

    def records(self, text: str) -> Iterator[tuple[str, str]]:
        """Each record and its line ending. A line break inside quotes does not end a record."""
        for match in self._record.finditer(text):
            yield match[1], match[2]

    def fields(self, record: str) -> list[str]:
        """Between spaces, a field includes the blanks before it, so that the alignment survives."""
        if self.separator == " ":
            return self._field.findall(record)
        if self.quote not in record:
            return record.split(self.separator)
        return self._field.findall(self.separator + record)

    def join(self, fields: list[str]) -> str:
        return "".join(fields) if self.separator == " " else self.separator.join(fields)

    def value(self, field: str) -> str:
        """The text that a field stands for."""
        field = field.strip()
        if len(field) > 1 and field[0] == field[-1] == self.quote:
            return field[1:-1].replace(self.quote * 2, self.quote)
        return field

    def field(self, value: str) -> str:
        """The field that stands for a text."""
        needs_quotes = any(mark in value for mark in (self.separator, self.quote, ",", ";", "\t", "\r", "\n"))
        if needs_quotes or (self.separator == " " and not value):
            value = self.quote + value.replace(self.quote, self.quote * 2) + self.quote
        return " " + value if self.separator == " " else value
