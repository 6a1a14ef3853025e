"""The command that runs a visitor's study on their own computer."""

import shlex

from nnlab.app.study_form import StudyForm
from nnlab.data.catalogue import DATASETS

SWEEP_FUNCTIONS = {"k": "sweep_k", "lam": "sweep_lambda", "size": "sweep_size"}


def command_for(form: StudyForm) -> str:
    """The visitor's own tables stand in it as files: the scene's as ``data.csv``, and the others numbered."""
    added = [name for name in form.sets if name not in DATASETS and name != "own"]
    files = {"own": "data.csv"} | {name: f"table{number}.csv" for number, name in enumerate(added, start=1)}
    words = ["nnlab", "compare", *(files.get(name, name) for name in form.sets), "--rules", ",".join(form.rules)]
    options: dict[str, object] = {"protocol": form.protocol}
    if form.protocol == "kfold":
        options["folds"] = form.folds
    if form.protocol != "loo":
        options["repeats"] = form.repeats
    if form.scale:
        options["scale"] = form.scale
    for name, value in (options | {"seed": form.seed}).items():
        words += [f"--{name}", str(value)]
    return shlex.join([*words, "-o", "errors.csv"])


def remedy_for(form: StudyForm) -> str:
    """As Markdown. The rules are typed by the visitor, and stay text inside the indented block."""
    command = " ".join(command_for(form).split())
    remedy = (
        f"Choose fewer rules or repeats, or run it on your own computer, with your tables as files:\n\n    {command}"
    )
    if form.sweep == "none":
        return remedy
    return f"{remedy}\n\nThe library's `nnlab.{SWEEP_FUNCTIONS.get(form.sweep, 'sweep_data')}` gives the curves."
