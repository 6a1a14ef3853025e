"""What the subcommands do. Each imports what only it needs, to start sooner."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nnlab.data.builtin import make_dataset
from nnlab.data.dataset import Dataset
from nnlab.data.names import BUILTINS
from nnlab.data.preparation import Preparation
from nnlab.data.tables import Ambiguous, Choices, open_table
from nnlab.files import csv_bytes, with_column, write_whole
from nnlab.limits import MOST_CLASSES
from nnlab.rules.catalogue import PARAMETERS, RULES

_FLAGS = {
    "kinds": "--numeric or --nominal",
    "day_first": "--day-first or --no-day-first",
    "label": "--label, and perhaps --bins",
}


def _say(lines: list[str]) -> None:
    """Remarks come once the work is done, so that an error stays the only line."""
    for line in lines:
        print(line, file=sys.stderr)


def _choices(options: Namespace) -> Choices:
    kinds = dict.fromkeys(options.numeric, "numeric") | dict.fromkeys(options.nominal, "nominal")
    return Choices(options.label, None, kinds, options.decimal, options.day_first, options.bins)


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except Ambiguous as doubt:
        raise ValueError(f"{source}: {doubt} Use {_FLAGS.get(doubt.option, '--' + doubt.option)}.") from None
    except ValueError as error:
        raise ValueError(str(error) if source in str(error) else f"{source}: {error}") from None


def _is_builtin(source: str) -> bool:
    return source in BUILTINS and not Path(source).is_file()


def _load(source: str, options: Namespace, remarks: list[str]) -> Dataset:
    if _is_builtin(source):
        return make_dataset(source, seed=options.seed or 0)
    with _naming(source):
        table, choices = open_table(source, sheet=options.sheet), _choices(options)
        if (options.label or "").isdigit() and options.label not in table.cells(0) and int(options.label):
            choices = replace(choices, label=int(options.label) - 1)
        data = table.dataset(choices)
    complete = ~np.isnan(data.X).any(axis=1)
    handled = (
        []
        if complete.all()
        else ["They were dropped." if options.missing == "drop" else "Gaps were filled from the training rows."]
    )
    remarks.append(f"{source}: {' '.join(data.notes + handled)}")
    return replace(data, X=data.X[complete], y=data.y[complete]) if options.missing == "drop" else data


def _settings(options: Namespace, rules: list[str]) -> dict[str, Any]:
    given = {name: value for name in PARAMETERS if (value := getattr(options, name)) is not None}
    if idle := given.keys() - {name for rule in rules if rule in RULES for name in RULES[rule].parameters}:
        raise ValueError(f"--{min(idle).replace('_', '-')} is no parameter of {' or '.join(rules)}.")
    return given


def _check_output(output: Path | None, *sources: str) -> None:
    if output and not output.resolve().parent.is_dir():
        raise ValueError(f"Cannot write {output}: its folder does not exist.")
    if (
        output
        and output.is_file()
        and any(len(source) < 250 and Path(source).is_file() and output.samefile(source) for source in sources)
    ):
        raise ValueError(f"{output} is also an input, and would be lost. Choose another name.")


def _write_table(frame: pd.DataFrame, output: Path | None) -> None:
    if output:
        write_whole(output, csv_bytes(frame))
    else:
        sys.stdout.buffer.write(csv_bytes(frame))


@contextmanager
def _running(title: str, scheduler: str | None) -> Iterator[Any]:
    """Gives a progress callback, whose bar shows on a terminal."""
    from tqdm import tqdm

    from nnlab.experiments.engine import on_cluster

    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(on_cluster(scheduler))
        bar = stack.enter_context(
            tqdm(desc=title, total=100, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")
        )
        yield lambda done, total: bar.update(100 * done // total - bar.n)


def draw_map(options: Namespace) -> None:
    from nnlab.figures.export import save_figure
    from nnlab.lab.bench import Bench, fit
    from nnlab.lab.sources import recipe_of
    from nnlab.scene import Recipe, Scene
    from nnlab.storage import load_scene

    _check_output(options.output, options.data)
    remarks: list[str] = []
    is_scene = options.data.lower().endswith(".json") or "scene=" in options.data
    if is_scene:
        scene = load_scene(options.data)
    else:
        recipe = (
            Recipe(name=options.data)
            if _is_builtin(options.data)
            else recipe_of(_load(options.data, options, remarks), checked=False)
        )
        scene = Scene(data=recipe)
    name = options.rule or scene.rule
    given = _settings(options, list(RULES) if is_scene else [name])
    own = {} if is_scene else RULES[name].defaults
    changes = {
        "rule": name,
        "handling.scale": options.scale,
        "handling.missing": options.missing,
        "data.seed": options.seed,
    }
    scene = scene.updated(
        {path: value for path, value in changes.items() if value is not None}
        | {f"settings.{key}": value for key, value in (own | given).items()}
    )
    if not is_scene:
        if len(Bench(scene).world.classes) > MOST_CLASSES:
            raise ValueError(f"A map can tell at most {MOST_CLASSES} classes apart.")
        fit(
            Bench(scene).shown, scene.choice()
        )  # A rule that cannot be fitted is an error here, not a hint in the picture.
    save_figure(scene, options.output, options.preset, theme=options.theme)
    _say(remarks)


def predict(options: Namespace) -> None:
    _check_output(options.output, options.train, options.queries)
    remarks: list[str] = []
    name = options.rule or "mapnn"
    settings, data = _settings(options, [name]), _load(options.train, options, remarks)
    with _naming(options.queries):
        queries = open_table(options.queries)
        Q = queries.rows_for(data, _choices(options))
    preparation = Preparation(options.scale or data.scale, data.nominal).fit(data.X)
    rule = RULES[name].build(nominal=data.nominal, **settings).fit(preparation.transform(data.X), data.y)
    labels, parts = [], np.array_split(preparation.transform(Q), min(len(Q) // 5000 + 1, 50))
    with _running("predict", None) as progress:
        for part in parts:
            labels.append(rule.predict(part))
            progress(len(labels), len(parts))
    _write_table(with_column(queries.cells(), "prediction", np.concatenate(labels)), options.output)
    gaps = np.isnan(Q).any(axis=1).sum()
    _say(remarks + [f"{options.queries}: gaps were filled from the training rows in {gaps} of the rows."] * bool(gaps))


def compare(options: Namespace) -> None:
    from nnlab.experiments.study import study

    _check_output(options.output, *options.data)
    remarks: list[str] = []
    rules = options.rules.split(",")
    settings = _settings(options, [rule.split(":")[0].strip() for rule in rules])
    design = {name: getattr(options, name) for name in ("protocol", "folds", "repeats", "scale")} | {
        "seed": options.seed or 0
    }
    sets = [_load(source, options, remarks) for source in options.data]
    with _running("compare", options.scheduler) as progress:
        finding = study(sets, rules, "none", "corrected", progress, **design, **settings)
    _write_table(finding.tables["errors"], options.output)
    _say(remarks + finding.remarks)


def reproduce(options: Namespace) -> None:
    from nnlab.experiments.papers import PAPERS
    from nnlab.experiments.papers.shelf import Shelf
    from nnlab.figures.report import report_files

    paper, shelf, findings = PAPERS[options.paper], Shelf(options.folder), []
    options.output.mkdir(parents=True, exist_ok=True)
    for title, experiment in paper.experiments.items():
        with _running(title, options.scheduler) as progress:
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


COMMANDS = {"map": draw_map, "predict": predict, "compare": compare, "reproduce": reproduce}
