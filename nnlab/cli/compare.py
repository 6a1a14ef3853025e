"""``nnlab compare``: runs rules on the same splits."""

from argparse import Namespace

import pandas as pd

from nnlab.cli.inputs import load
from nnlab.cli.outputs import check_output, running, say, write_bytes
from nnlab.cli.settings import rule_settings, several_rules
from nnlab.data.tables.writing import typed_file
from nnlab.errors import InputError
from nnlab.experiments.study import paper_table, study
from nnlab.files import csv_bytes
from nnlab.rules.catalogue import parse_rule

SUFFIXES = ("", ".csv", ".tsv", ".xlsx", ".parquet", ".tex")


def _file_of(errors: pd.DataFrame, rules: list[str], suffix: str) -> bytes:
    if suffix == ".tex":
        return paper_table(errors, rules).encode()
    if suffix in (".xlsx", ".parquet"):
        return typed_file(errors, suffix)
    return csv_bytes(errors, separator="\t" if suffix == ".tsv" else ",")


def run(options: Namespace) -> None:
    check_output(options.output, *options.data)
    suffix = options.output.suffix.lower() if options.output else ""
    if suffix not in SUFFIXES:
        raise InputError(f"A comparison cannot be written as {suffix}. Choose .csv, .tsv, .xlsx, .parquet or .tex.")
    rules = several_rules(options)
    names = [parse_rule(rule)[0] for rule in rules]
    settings = rule_settings(options, names)
    remarks: list[str] = []
    sets = [load(source, options, remarks) for source in options.data]
    with running("compare", options.scheduler) as progress:
        finding = study(
            sets,
            rules,
            progress=progress,
            protocol=options.protocol,
            folds=options.folds,
            repeats=options.repeats,
            scale=options.scale,
            seed=options.seed or 0,
            **settings,
        )
    write_bytes(_file_of(finding.tables["errors"], rules, suffix), options.output)
    say(remarks + finding.remarks)
