"""The record of a paper's run: what ``nnlab reproduce`` writes, and what the Papers page opens on."""

import gzip
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from nnlab.experiments.findings import Finding
from nnlab.experiments.records import finding_from_json, finding_to_json

FOLDER = Path(__file__).parent / "full_runs"


def record_name(paper: str) -> str:
    return f"{paper}.jsonl.gz"


def record_bytes(findings: Iterable[Finding]) -> bytes:
    """One finding a line. It holds no date, so the same results give the same file."""
    lines = [finding_to_json(finding) + b"\n" for finding in findings]
    return gzip.compress(b"".join(lines), mtime=0)


def read_record(path: Path) -> dict[str, Finding]:
    """The findings by their titles."""
    lines = gzip.decompress(path.read_bytes()).splitlines()
    return {finding.title: finding for finding in map(finding_from_json, lines)}


@cache
def recorded_findings(paper: str) -> dict[str, Finding]:
    """Of the full run that ships with the package. All visitors share them, so they must not be changed."""
    return read_record(FOLDER / record_name(paper))
