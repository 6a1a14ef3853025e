"""``nnlab reproduce``: runs a paper's experiments."""

from argparse import Namespace

from nnlab.cli.outputs import running
from nnlab.experiments.papers import PAPERS
from nnlab.experiments.papers.shelf import Shelf
from nnlab.figures.report import report_files
from nnlab.files import write_whole


def run(options: Namespace) -> None:

    paper, shelf, findings = PAPERS[options.paper], Shelf(options.folder), []
    options.output.mkdir(parents=True, exist_ok=True)
    for title, experiment in paper.experiments.items():
        with running(title, options.scheduler) as progress:
            findings.append(experiment(shelf, progress))
    for name, content in list(report_files(paper.citation, findings)):
        write_whole(options.output / name, content)
    for finding in findings:
        print(
            "\n".join(
                [
                    finding.title,
                    *(f"  {claim.verdict}: {claim.claim}" for claim in finding.claims),
                    *(f"  {remark}" for remark in finding.remarks),
                ]
            )
        )
    print(f"The report is {options.output / 'report.md'}")
