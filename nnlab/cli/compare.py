"""``nnlab compare``: runs rules on the same splits."""

from argparse import Namespace

from nnlab.cli.inputs import load
from nnlab.cli.outputs import check_output, running, say, write_table
from nnlab.cli.settings import rule_settings
from nnlab.experiments.study import study


def run(options: Namespace) -> None:
    check_output(options.output, *options.data)
    rules = options.rules.split(",")
    names = [rule.split(":")[0].strip() for rule in rules]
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
    write_table(finding.tables["errors"], options.output)
    say(remarks + finding.remarks)
