"""``nnlab predict``: trains on one table, and labels the rows of another."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from nnlab.arrays import Floats
from nnlab.cli.inputs import load, naming, read_choices
from nnlab.cli.outputs import check_output, running, say, write_bytes
from nnlab.cli.settings import one_rule, rule_settings
from nnlab.columns import Layout
from nnlab.data.preparation import Preparation
from nnlab.data.tables import Queries, read_queries
from nnlab.data.tables.writing import check_suffix
from nnlab.rules.catalogue import rule_named

ROWS_PER_STEP = 5000  # Of the progress bar.
MAX_STEPS = 50


def _predict(rule: Any, preparation: Preparation, X: Floats) -> list[Any]:
    if len(X) == 0:
        return []
    parts = np.array_split(preparation.transform(X), min(len(X) // ROWS_PER_STEP + 1, MAX_STEPS))
    labels: list[Any] = []
    with running("predict", scheduler=None) as progress:
        for n_done, part in enumerate(parts, start=1):
            labels.extend(rule.predict(part))
            progress(n_done, len(parts))
    return labels


def _output_suffix(output: Path | None, queries: Queries) -> str:
    """The ending that is asked for decides the format. With none, the output is text, as a terminal or pipe needs."""
    if output and output.suffix:
        return output.suffix
    return ".csv" if queries.suffix in (".xlsx", ".parquet") else queries.suffix


def run(options: Namespace) -> None:
    check_output(options.output, options.train, options.queries)
    if options.output:
        check_suffix(options.output.suffix)
    name = one_rule(options) or "mapnn"
    settings = rule_settings(options, [name])
    remarks: list[str] = []
    data = load(options.train, options, remarks)
    with naming(options.queries):
        queries = read_queries(options.queries, data, read_choices(options))
    if queries.notes:
        remarks.append(f"{options.queries}: {' '.join(queries.notes)}")

    preparation = Preparation(options.scale or data.scale, data.nominal).fit(data.X)
    rule = rule_named(name).build_for(Layout(data.feature_names, data.categories), options.seed or 0, **settings)
    rule.fit(preparation.transform(data.X), data.y)
    labels = _predict(rule, preparation, queries.X)
    write_bytes(queries.with_predictions(labels, _output_suffix(options.output, queries)), options.output)
    say(remarks)
