"""A paper's findings as files: tables, figures and a short report."""

from collections.abc import Iterator, Sequence

from nnlab.experiments.findings import Finding
from nnlab.figures.printing import render
from nnlab.figures.results import draw_charts
from nnlab.files import csv_bytes, slug

WIDTH = 1100


def as_markdown(finding: Finding) -> str:
    rows = [("Claim", "Printed", "Ours", "Verdict", "Why"), ("---",) * 5, *finding.claims]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([finding.method, table, *finding.remarks])


def report_files(title: str, findings: Sequence[Finding]) -> Iterator[tuple[str, bytes]]:
    """Names and contents. The report comes last, so that it never points to a file that is not there."""
    parts = [f"# {title}"]
    for finding in findings:
        parts += [f"## {finding.title}", as_markdown(finding)]
        for name, table in finding.tables.items():
            yield f"{slug(finding.title, name)}.csv", csv_bytes(table)
            parts.append(f"Table: [{name}]({slug(finding.title, name)}.csv)")
        if finding.charts:
            yield f"{slug(finding.title)}.svg", render(draw_charts(finding.charts, WIDTH), "svg")
            parts.append(f"![{finding.title}]({slug(finding.title)}.svg)")
    yield "report.md", "\n\n".join(parts).encode() + b"\n"
