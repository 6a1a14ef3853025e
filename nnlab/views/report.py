"""A paper's findings as files: tables, figures, the record of the run, and a short report."""

from collections.abc import Sequence

from nnlab.experiments.findings import Finding
from nnlab.experiments.papers import PAPERS
from nnlab.experiments.papers.recorded import record_bytes, record_name
from nnlab.files import csv_bytes, slug
from nnlab.views.results import print_results

REPORT = "report.md"
HEADINGS = ("Claim", "Printed", "Ours", "Verdict", "Why")


def as_markdown(finding: Finding) -> str:
    """The method, the claims as a table, and the remarks."""
    rows = [HEADINGS, ["---"] * len(HEADINGS), *finding.claims]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([finding.method, table, *finding.remarks])


def report_files(paper: str, findings: Sequence[Finding]) -> dict[str, bytes]:
    """Contents by name. The report comes last, so that it never points to a file that is not yet written."""
    files = {}
    parts = [f"# {PAPERS[paper].citation}"]
    for finding in findings:
        parts += [f"## {finding.title}", as_markdown(finding)]
        for title, table in finding.tables.items():
            name = f"{slug(finding.title, title)}.csv"
            files[name] = csv_bytes(table)
            parts.append(f"Table: [{title}]({name})")
        if finding.charts:
            name = f"{slug(finding.title)}.svg"
            files[name] = print_results(finding.charts, "svg")
            parts.append(f"![{finding.title}]({name})")
    record = record_name(paper)
    files[record] = record_bytes(findings)
    parts.append(f"All of this as data: [the record of the run]({record})")
    files[REPORT] = "\n\n".join(parts).encode() + b"\n"
    return files
