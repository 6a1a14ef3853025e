"""Writes the recorded results into docs/papers.md: ``python -m tests.experiments.papers_manual``."""

import textwrap
from pathlib import Path

from nnlab.experiments.papers import PAPERS
from nnlab.experiments.papers.recorded import recorded_findings
from nnlab.views.report import as_markdown

MANUAL = Path(__file__).parents[2] / "docs" / "papers.md"
MARK = "<!-- Everything below is written from the records. -->\n"


def manual_as_recorded():
    lines = []
    for name, paper in PAPERS.items():
        lines += ["", f"## {paper.short}"]
        for title, finding in recorded_findings(name).items():
            lines += ["", f"### {title}", "", *as_markdown(finding).splitlines()]
    wrapped = [line if line.startswith("|") else textwrap.fill(line, 120, break_on_hyphens=False) for line in lines]
    introduction, _ = MANUAL.read_text(encoding="utf-8").split(MARK)
    return introduction + MARK + "\n".join(wrapped) + "\n"


if __name__ == "__main__":
    MANUAL.write_text(manual_as_recorded(), encoding="utf-8")
