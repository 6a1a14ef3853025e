"""The ``nnlab`` command's arguments."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

from nnlab.data.catalogue import DATASETS
from nnlab.rules.catalogue import PARAMETERS, RULES

DATA = f"a table file, openml:ID, openml:NAME or a built-in set ({', '.join(DATASETS)})"
EXAMPLES = {
    "": ["nnlab", "nnlab --host 0.0.0.0 --port 8600 --no-browser", "nnlab map --help"],
    "map": [
        "nnlab map spirals --rule blend --lam 0.3 -o map.svg",
        "nnlab map mine.csv --rule mapnn -k 7 -o sweep.html",
        "nnlab map scene.json --preset slide -o slide.png",
    ],
    "predict": [
        "nnlab predict train.csv new.csv --rule blend -o labels.csv",
        "nnlab predict iris new.xlsx --rule knn -k 3 --metric mass",
    ],
    "compare": [
        "nnlab compare iris wine mine.csv --rules knn,mapnn,hc -o errors.csv",
        "nnlab compare wine --rules knn:k=1,mapnn:k=tuned,svm --protocol halves",
    ],
    "reproduce": [
        "nnlab reproduce mapnn --data uci -o results",
        "nnlab reproduce ibt --data uci --scheduler tcp://127.0.0.1:8786 -o results",
    ],
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def _help(name: str) -> dict[str, Any]:
    return {
        "epilog": "examples:\n  " + "\n  ".join(EXAMPLES[name]),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
    }


def _data_options(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("data")
    group.add_argument("--label", help="the label's column, by name or by number from 1")
    group.add_argument(
        "--scale", choices=["none", "minmax", "standard"], help="default: minmax for tables, none for generated data"
    )
    group.add_argument("--missing", choices=["fill", "drop"], help="what to do with incomplete rows (default: fill)")
    group.add_argument("--seed", type=int, help="for generated data and splits (default: 0)")
    group.add_argument("--sheet", help="of a workbook")
    group.add_argument("--encoding", help="of a text file, such as cp1250 (default: detected)")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, where it is ambiguous")
    group.add_argument(
        "--day-first", action=argparse.BooleanOptionalAction, help="the order in dates, where it is ambiguous"
    )
    group.add_argument("--bins", type=int, help="cut a measured label into this many classes")
    for kind in ("numeric", "nominal"):
        group.add_argument(
            f"--{kind}", action="append", default=[], metavar="COLUMN", help=f"read this column as {kind}"
        )


def _rule_options(command: argparse.ArgumentParser, one_rule: bool = True) -> None:
    group = command.add_argument_group("rule")
    if one_rule:
        group.add_argument("--rule", choices=list(RULES), help="default: mapnn")
    for name, parameter in PARAMETERS.items():
        flags = ["-k", "--k"] * (parameter.symbol == "k") + [f"--{name.replace('_', '-')}"]
        kind: dict[str, Any] = (
            {"action": "store_true"}
            if parameter.default is False
            else {"type": type(parameter.default), "choices": parameter.choices or None}
        )
        group.add_argument(*flags, dest=name, default=None, help=parameter.help, **kind)


def parser() -> Parser:
    top = Parser(prog="nnlab", description="Nearest Neighbor Lab. With no command, it starts the app.", **_help(""))
    top.add_argument(
        "--host",
        nargs="?",
        const="0.0.0.0",
        default="127.0.0.1",
        help="the address to listen on (default: loopback); alone, all addresses, to serve a classroom",
    )
    top.add_argument("--port", type=int, help="default: the first free one from 8501")
    top.add_argument("--no-browser", action="store_true")
    top.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name under which visitors reach this server",
    )
    top.add_argument(
        "--data", dest="folder", type=Path, metavar="DIR", help="the papers' data sets, for the Papers page"
    )
    commands = top.add_subparsers(dest="command")

    def command(name: str, about: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=about, description=about, **_help(name))

    drawing = command("map", "Draw a rule's decision map, or a scene file.")
    drawing.add_argument("data", metavar="DATA", help=f"a scene file, a link, {DATA}")
    drawing.add_argument("-o", "--output", type=Path, required=True, help="ending in .svg, .png, .pdf, .gif or .html")
    drawing.add_argument("--preset", choices=["screen", "slide", "column"], default="screen")
    drawing.add_argument("--theme", choices=["light", "dark"], default="light")

    predicting = command("predict", "Train on all rows of one table, and label the rows of another.")
    predicting.add_argument("train", metavar="TRAIN", help=DATA)
    predicting.add_argument("queries", metavar="QUERIES", help="a table file with the same column names")

    comparing = command("compare", "Compare rules on the same splits of one or more data sets.")
    comparing.add_argument("data", metavar="DATA", nargs="+", help=DATA)
    comparing.add_argument(
        "--rules",
        default="knn,mapnn,hc",
        help=f"of {', '.join(RULES)}, centroid, svm and tree, each perhaps with :NAME=VALUE",
    )
    comparing.add_argument("--protocol", choices=["kfold", "halves", "loo"], default="kfold")
    comparing.add_argument("--folds", type=int, default=10)
    comparing.add_argument("--repeats", type=int, help="default: 50 for halves, otherwise 1")

    reproducing = command("reproduce", "Run a paper's experiments, and write tables, figures and a report.")
    reproducing.add_argument("paper", choices=["mapnn", "hypersphere", "ibt", "mass"])
    reproducing.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    reproducing.add_argument(
        "--data",
        dest="folder",
        type=Path,
        default=argparse.SUPPRESS,
        metavar="DIR",
        help="NAME.csv files with the label last; default: OpenML",
    )

    for own in (drawing, predicting, comparing):
        _rule_options(own, one_rule=own is not comparing)
        _data_options(own)
    predicting.add_argument(
        "-o", "--output", type=Path, help=".csv, .tsv, .xlsx or .parquet (default: standard output)"
    )
    comparing.add_argument("-o", "--output", type=Path, help="a CSV file (default: standard output)")
    for own in (comparing, reproducing):
        own.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster to run on")
    return top
