"""What ``import nnlab`` offers: to Python, to a type checker, and in its docstrings."""

import dataclasses
import inspect
import pkgutil
import re
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from pydantic import BaseModel

import nnlab
from nnlab.rules import details
from nnlab.rules.catalogue import RULES
from nnlab.rules.explanation import ClassExplanation, Explanation, Term
from nnlab.rules.maps import DecisionMap
from tests.samples import build, every_rule, overlapping

ROOT = Path(__file__).parents[1]


def test_the_public_estimators_are_those_of_the_catalogue():
    public = {getattr(nnlab, name) for name in nnlab.__all__ if name.endswith("Classifier")}
    assert public == {entry.estimator_class for entry in RULES.values()}


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="KNNClasifier"):
        nnlab.KNNClasifier  # noqa: B018


def test_importing_nnlab_imports_none_of_its_modules():
    check = "import sys, nnlab; nnlab.__version__; print([name for name in sys.modules if name.startswith('nnlab')])"
    assert subprocess.check_output([sys.executable, "-c", check], text=True, cwd=ROOT).strip() == "['nnlab']"


def test_the_version_is_the_projects():
    assert nnlab.__version__ == tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def test_mypy_sees_the_type_of_every_public_name(tmp_path):
    expected_types = {f"nnlab.{name}": "def " for name in nnlab.__all__} | {
        "nnlab.__version__": "str",
        "nnlab.KNNClassifier().fit([[0]], [0]).explain([0])": "nnlab.rules.explanation.Explanation",
        "nnlab.decision_map(nnlab.TBCClassifier(), (0, 1), (0, 1))": "nnlab.rules.maps.DecisionMap",
    }
    mistakes = ["nnlab.KNNClasifier", "nnlab.KNNClassifier(n_neighbors='five')"]
    script = tmp_path / "script.py"
    script.write_text("\n".join(["import nnlab", *(f"reveal_type({code})" for code in expected_types), *mistakes]))

    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", str(script)]
    report = subprocess.run(command, capture_output=True, text=True, cwd=ROOT).stdout
    revealed = re.findall(r'Revealed type is "(.*)"', report)
    assert len(revealed) == len(expected_types), report
    for (code, start), found in zip(expected_types.items(), revealed, strict=True):
        assert found.removeprefix("builtins.").startswith((start, f"Overload({start}")), code
    assert re.findall(r"error: .*\[([\w-]+)\]", report) == ["attr-defined", "arg-type"]


def sections(documented):
    """The text under each numpydoc heading. A class must have a docstring of its own; a method may inherit one."""
    docstring = inspect.cleandoc(documented.__doc__) if inspect.isclass(documented) else inspect.getdoc(documented)
    _, *parts = re.split(r"(?m)^(\w[\w ]*)\n-{3,}\n", docstring or "")
    return dict(zip(parts[::2], parts[1::2], strict=True))


def entries(documented, heading):
    """The names that a section lists, each with text indented under it."""
    listed = re.findall(r"(?m)^\**(\w+(?:, \w+)*)(?: : .*)?\n +\S", sections(documented).get(heading, ""))
    return [name for names in listed for name in names.split(", ")]


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


def check_function(function):
    assert entries(function, "Parameters") == parameters(function), function
    if inspect.signature(function).return_annotation is not None:
        assert "Returns" in sections(function), function


def public_methods(documented_class):
    return [
        method
        for name, method in inspect.getmembers(documented_class, inspect.isfunction)
        if not name.startswith("_") and method.__module__.startswith("nnlab")
    ]


PUBLIC = [getattr(nnlab, name) for name in nnlab.__all__]
RESULTS = [DecisionMap, Explanation, ClassExplanation, Term]


@pytest.mark.parametrize("public", PUBLIC + RESULTS, ids=lambda public: public.__name__)
def test_a_public_name_has_a_numpydoc_docstring(public):
    assert ">>> " in sections(public)["Examples"]
    if not inspect.isclass(public):
        check_function(public)
        return
    if dataclasses.is_dataclass(public) or issubclass(public, BaseModel):
        fields = entries(public, "Parameters") + entries(public, "Attributes")
        computed = [name for name in fields if name not in parameters(public)]
        assert sorted(fields) == sorted(parameters(public) + computed)
        assert all(hasattr(public, name) for name in computed)
    elif not issubclass(public, Exception):
        assert entries(public, "Parameters") == parameters(public)
    for method in public_methods(public):
        check_function(method)


@pytest.mark.parametrize("details_class", details.Details.__subclasses__())
def test_details_document_their_fields(details_class):
    assert entries(details_class, "Attributes") == parameters(details_class)


@every_rule
def test_a_rule_documents_its_source_its_defaults_and_what_fit_learns(name):
    X, y, _ = overlapping()
    rule = build(name).fit(X, y)
    written = sections(type(rule))
    assert written["References"].strip()

    defaults = dict(re.findall(r"(?m)^(\w+) : .*default=(.*)", written["Parameters"]))
    assert defaults == {key: repr(value).replace("'", '"') for key, value in rule.get_params().items()}

    learnt = {attribute for attribute in vars(rule) if attribute.endswith("_")}
    for_rule_writers = {"training_", "search_"}
    assert set(entries(type(rule), "Attributes")) == learnt - for_rule_writers | {"feature_names_in_"}


def test_every_signature_can_be_read():
    """Notebooks and editors evaluate the annotations, which fails on a name that is imported only for mypy."""
    found = pkgutil.walk_packages(nnlab.__path__, "nnlab.")
    modules = [import_module(own.name) for own in found if own.name != "nnlab.__main__"]
    classes = [own for module in modules for own in vars(module).values() if inspect.isclass(own)]
    functions = [own for owner in modules + classes for own in vars(owner).values() if inspect.isfunction(own)]
    signatures = [inspect.signature(own) for own in functions if str(own.__module__).startswith("nnlab")]
    assert len(signatures) > 1000
