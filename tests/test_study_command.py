"""The command that a refused experiment names does what the form asked for."""

import shlex

import pandas as pd
import pytest

import nnlab
from nnlab.app.study_command import command_for, remedy_for
from nnlab.app.study_form import StudyForm
from nnlab.cli import main


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ({"folds": 4, "kfold_repeats": 2, "seed": 3}, {"folds": 4, "repeats": 2, "seed": 3}),
        ({"protocol": "halves", "halves_repeats": 4}, {"protocol": "halves", "repeats": 4}),
        ({"protocol": "loo", "scale": "none"}, {"protocol": "loo", "scale": "none"}),
    ],
)
def test_the_command_gives_the_forms_errors(form, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = ("knn:k=1", "hc")
    main(shlex.split(command_for(StudyForm(sets=("wine",), rules=rules, **form)))[1:])
    expected = nnlab.compare(nnlab.make_dataset("wine"), None, list(rules), **options)
    assert sorted(pd.read_csv("errors.csv").error) == pytest.approx(sorted(expected.error))


def test_a_typed_rule_stays_one_word_on_one_line():
    (line,) = [line for line in remedy_for(StudyForm(rules=("a;\n\n[b](c)",))).splitlines() if "[b]" in line]
    assert line.startswith("    nnlab compare data.csv wine")
    assert "a; [b](c)" in shlex.split(line)
