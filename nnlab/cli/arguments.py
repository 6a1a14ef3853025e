"""The ``nnlab`` command's arguments."""

import argparse
from pathlib import Path
from typing import NoReturn

from nnlab.data.catalogue import DATASETS
from nnlab.rules.catalogue import BASELINES, PARAMETERS, RULES

DATA_HELP = f"a table file, openml:ID, openml:NAME or a built-in set ({', '.join(DATASETS)})"
RULES_FILE_HELP = "a Python file of your own, whose classifiers become rules"
LESSON_HELP = "a lesson file, or the name of a built-in lesson"
USUAL_RULES = ("knn", "mapnn", "hc")
EXAMPLES = {
    "": ["nnlab", "nnlab --rules mine.py", "nnlab --host 0.0.0.0 --port 8600 --no-browser", "nnlab map --help"],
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
        "nnlab compare iris wine --rules mine.py,knn,mapnn -o table.tex",
    ],
    "lesson": ["nnlab lesson mine.toml -o lesson.html", "nnlab lesson choosing-k -o k.html", "nnlab lesson -o course"],
    "grade": ["nnlab grade mine.toml handed-in -o marks.csv", "nnlab grade choosing-k a.json b.json -o marks.xlsx"],
    "reproduce": [
        "nnlab reproduce mapnn --data uci -o results",
        "nnlab reproduce ibt --data uci --scheduler tcp://127.0.0.1:8786 -o results",
    ],
}


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, without the usage."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def parser() -> Parser:
    top = Parser(
        prog="nnlab",
        description="Nearest Neighbor Lab. With no command, it starts the app.",
        epilog=_examples_of(""),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    _add_app_options(top)
    commands = top.add_subparsers(dest="command")

    def command(name: str, about: str) -> Parser:
        return commands.add_parser(
            name,
            help=about,
            description=about,
            epilog=_examples_of(name),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )

    _add_map_options(command("map", "Draw a rule's decision map, or a scene file."))
    _add_predict_options(command("predict", "Train on all rows of one table, and label the rows of another."))
    _add_compare_options(command("compare", "Compare rules on the same splits of one or more data sets."))
    _add_lesson_options(command("lesson", "Write a lesson as one HTML file, or the whole course as a folder."))
    _add_grade_options(command("grade", "Mark the answers that students handed in."))
    _add_reproduce_options(command("reproduce", "Run a paper's experiments, and write tables, figures and a report."))
    return top


def flag_of(parameter_name: str) -> str:
    """Such as ``--n-neighbors`` for ``n_neighbors``."""
    return "--" + parameter_name.replace("_", "-")


def _examples_of(command_name: str) -> str:
    return "\n  ".join(["examples:", *EXAMPLES[command_name]])


def _add_app_options(command: Parser) -> None:
    command.add_argument(
        "--host",
        nargs="?",
        const="0.0.0.0",
        default="127.0.0.1",
        help="the address to listen on (default: loopback); alone, all addresses, to serve a classroom",
    )
    command.add_argument("--port", type=int, help="default: the first free one from 8501")
    command.add_argument("--no-browser", action="store_true")
    command.add_argument(
        "--rules", dest="rule_files", action="append", default=[], metavar="FILE.py", help=RULES_FILE_HELP
    )
    command.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name under which visitors reach this server, besides those in NNLAB_ALLOW_HOST",
    )
    command.add_argument(
        "--data", dest="folder", type=Path, metavar="DIR", help="the papers' data sets, for the Papers page"
    )


def _add_map_options(command: Parser) -> None:
    command.add_argument("data", metavar="DATA", help=f"a scene file, a link, {DATA_HELP}")
    command.add_argument("-o", "--output", type=Path, required=True, help="ending in .svg, .png, .pdf, .gif or .html")
    command.add_argument("--preset", choices=["screen", "slide", "column"], default="screen")
    command.add_argument("--parts", metavar="NAMES", help="those to draw, such as map,errors,legend,caption")
    command.add_argument("--theme", choices=["light", "dark"], default="light")
    _add_rule_options(command, one_rule=True)
    _add_data_options(command)


def _add_predict_options(command: Parser) -> None:
    command.add_argument("train", metavar="TRAIN", help=DATA_HELP)
    command.add_argument("queries", metavar="QUERIES", help="a table file with the same column names")
    _add_rule_options(command, one_rule=True)
    _add_data_options(command)
    command.add_argument("-o", "--output", type=Path, help=".csv, .tsv, .xlsx or .parquet (default: standard output)")


def _add_compare_options(command: Parser) -> None:
    command.add_argument("data", metavar="DATA", nargs="+", help=DATA_HELP)
    command.add_argument(
        "--rules",
        action="append",
        default=[],
        help=f"of {', '.join([*RULES, *BASELINES])}, each perhaps with :NAME=VALUE; or FILE.py, for its "
        f"classifiers (default: {','.join(USUAL_RULES)})",
    )
    command.add_argument("--protocol", choices=["kfold", "halves", "loo"], default="kfold")
    command.add_argument("--folds", type=int, default=10)
    command.add_argument("--repeats", type=int, help="default: 50 for halves, otherwise 1")
    _add_rule_options(command, one_rule=False)
    _add_data_options(command)
    command.add_argument(
        "-o", "--output", type=Path, help=".csv, .tsv, .xlsx, .parquet, or .tex for a paper's table (default: CSV)"
    )
    _add_scheduler_option(command)


def _add_lesson_options(command: Parser) -> None:
    command.add_argument("lesson", metavar="LESSON", nargs="?", help=f"{LESSON_HELP} (default: all that are built in)")
    command.add_argument("-o", "--output", type=Path, required=True, help="ending in .html; or a folder, for all")
    command.add_argument("--rules", action="append", default=[], metavar="FILE.py", help=RULES_FILE_HELP)


def _add_grade_options(command: Parser) -> None:
    command.add_argument("lesson", metavar="LESSON", help=LESSON_HELP)
    command.add_argument("answers", metavar="ANSWERS", nargs="+", type=Path, help="students' files, or folders of them")
    command.add_argument("-o", "--output", type=Path, help=".csv, .tsv or .xlsx (default: standard output)")
    command.add_argument("--rules", action="append", default=[], metavar="FILE.py", help=RULES_FILE_HELP)


def _add_reproduce_options(command: Parser) -> None:
    command.add_argument("paper", choices=["mapnn", "hypersphere", "ibt", "mass"])
    command.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    command.add_argument(
        "--data",
        dest="folder",
        type=Path,
        default=argparse.SUPPRESS,  # Or it would undo a --data given before the command.
        metavar="DIR",
        help="NAME.csv files with the label last; default: OpenML",
    )
    _add_scheduler_option(command)


def _add_scheduler_option(command: Parser) -> None:
    command.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster to run on")


def _add_rule_options(command: Parser, one_rule: bool) -> None:
    group = command.add_argument_group("rule")
    if one_rule:
        group.add_argument("--rule", help=f"one of {', '.join(RULES)} (default: mapnn), or one from --rules")
        group.add_argument("--rules", action="append", default=[], metavar="FILE.py", help=RULES_FILE_HELP)
    for name, parameter in PARAMETERS.items():
        flags = [flag_of(name)]
        if parameter.symbol == "k":
            flags = ["-k", "--k", *flags]
        # A default of None tells a parameter that was left out from one that was given.
        if parameter.default is False:
            group.add_argument(*flags, dest=name, default=None, help=parameter.help, action="store_true")
        else:
            group.add_argument(
                *flags,
                dest=name,
                default=None,
                help=parameter.help,
                type=type(parameter.default),
                choices=parameter.choices or None,
            )


def _add_data_options(command: Parser) -> None:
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
