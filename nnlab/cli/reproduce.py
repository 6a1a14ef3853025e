"""``nnlab reproduce``: runs a paper's experiments."""

from argparse import Namespace

from nnlab.cli.outputs import running
from nnlab.experiments.findings import Finding
from nnlab.experiments.papers import PAPERS
from nnlab.experiments.papers.paper_datasets import PaperDatasets
from nnlab.files import write_whole
from nnlab.views.report import REPORT, report_files


def _print_verdicts(finding: Finding) -> None:
    print(finding.title)
    for claim in finding.claims:
        print(f"  {claim.verdict}: {claim.claim}")
    for remark in finding.remarks:
        print(f"  {remark}")


def run(options: Namespace) -> None:
    datasets = PaperDatasets(options.folder)
    options.output.mkdir(parents=True, exist_ok=True)
    findings = []
    for title, experiment in PAPERS[options.paper].experiments.items():
        with running(title, options.scheduler) as progress:
            findings.append(experiment(datasets, progress))
    for name, content in report_files(options.paper, findings).items():
        write_whole(options.output / name, content)
    for finding in findings:
        _print_verdicts(finding)
    print(f"The report is {options.output / REPORT}")
