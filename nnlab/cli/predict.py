"""``nnlab predict``: trains on one table, and labels the rows of another."""

from argparse import Namespace

import numpy as np

from nnlab.cli.inputs import load, naming, read_choices
from nnlab.cli.outputs import check_output, running, say, write_table
from nnlab.cli.settings import rule_settings
from nnlab.data.preparation import Preparation
from nnlab.data.tables import open_table
from nnlab.files import with_column
from nnlab.rules.catalogue import RULES


def run(options: Namespace) -> None:
    check_output(options.output, options.train, options.queries)
    remarks: list[str] = []
    name = options.rule or "mapnn"
    settings, data = rule_settings(options, [name]), load(options.train, options, remarks)
    with naming(options.queries):
        queries = open_table(options.queries)
        Q = queries.rows_for(data, read_choices(options))
    preparation = Preparation(options.scale or data.scale, data.nominal).fit(data.X)
    rule = RULES[name].build(nominal=data.nominal, **settings).fit(preparation.transform(data.X), data.y)
    labels, parts = [], np.array_split(preparation.transform(Q), min(len(Q) // 5000 + 1, 50))
    with running("predict", None) as progress:
        for part in parts:
            labels.append(rule.predict(part))
            progress(len(labels), len(parts))
    write_table(with_column(queries.cells(), "prediction", np.concatenate(labels)), options.output)
    gaps = np.isnan(Q).any(axis=1).sum()
    say(remarks + [f"{options.queries}: gaps were filled from the training rows in {gaps} of the rows."] * bool(gaps))
