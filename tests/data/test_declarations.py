"""What a format declares is believed, unless the user says otherwise."""

import datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnlab import read_table
from nnlab.data.tables import open_table
from nnlab.errors import InputError
from tests.data.test_tables import noted, workbook

nan = np.nan


def arff(attributes, rows, roles=""):
    declarations = "".join(f"@attribute {attribute}\n" for attribute in attributes)
    return f"% about\n@relation r\n{declarations}{roles}@data\n{rows}\n".encode()


def test_an_omitted_value_is_zero_or_the_first_declared():
    rows = "{0 2.5, 1 wet, 2 3}\n{}\n{0 ?, 2 3}, {0.5}"
    data = read_table(arff(["x real", "soil {dry,wet}", "k {7,3}"], rows))
    assert_array_equal(data.X, [[2.5, 1], [0, 0], [nan, 0]])
    assert data.y.tolist() == ["3", "7", "3"]
    assert noted(data, "weights are ignored")


PLOTS = arff(
    ["side {l,r}", "\t'soil code'\t{ 1, 2, 3 }", 'sown DATE "ddMMyyyy"', "yield integer % kg", "mark {0,1}"],
    "l,1,31011970,2.5,0 % first\nr,3,01021970,1,1,{2}\nl,2,?,3,1",
)


def test_arff_declares_kinds_dates_and_the_label():
    data = read_table(PLOTS)
    assert data.label_name == "mark"
    assert data.feature_names == ["side", "soil code", "sown", "yield"]
    assert_array_equal(data.X, [[0, 0, 30, 2.5], [1, 2, 31, 1], [0, 1, nan, 3]])
    assert [column.kind for column in open_table(PLOTS).columns] == ["nominal", "nominal", "date", "numeric", "nominal"]


def test_the_user_overrules_a_declaration():
    data = read_table(PLOTS, label="side", features=["soil code", "yield"], kinds={"SOIL CODE": "numeric"})
    assert data.y.tolist() == ["l", "r", "l"]
    assert data.X.tolist() == [[1, 2.5], [3, 1], [2, 3]]


@pytest.mark.parametrize(
    ("declared", "cell", "days"),
    [
        ("date", "1970-01-02T12:00:00", 1.5),
        ("date \"yyyy-MM-dd'T'HH:mm\"", "1970-01-02T06:00", 1.25),
        ("date 'MM/dd/yy'", "02/01/70", 31),
        ("date 'd MMM yyyy h:mm a'", "'3 Jan 1970 6:00 PM'", 2.75),
        ("date HH:mm", "18:00", 0.75),
    ],
)
def test_a_date_has_its_declared_format(declared, cell, days):
    assert read_table(arff([f"d {declared}", "k {a}"], f"{cell},a")).X.tolist() == [[days]]


def test_declared_values_are_not_taken_for_gaps_or_comments():
    data = read_table(arff(["zone {NA,EU,'5 %'}", "k {a,b}"], "NA,a\n'5 %',b\n?,a"))
    assert data.categories == {0: ("5 %", "NA")}
    assert_array_equal(data.X, [[1], [0], [nan]])


def test_an_attribute_called_class_is_the_label_wherever_it_stands():
    assert read_table(arff(["class {1,2}", "x real", "side {l,r}"], "1,1.5,l\n2,2.5,r")).label_name == "class"


def test_keel_names_its_inputs_and_outputs():
    attributes = ["k {a,b}", "other {a,b}", "unused real", "id integer [1, 2]", "x real[0,9]"]
    data = read_table(arff(attributes, "a,b,5,1,<null>\nb,a,6,2,3", "@inputs id, x\n@outputs k, other\n"))
    assert data.label_name == "k"
    assert data.feature_names == ["id", "x"]
    assert_array_equal(data.X, [[1, nan], [2, 3]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (arff(["x real", "k {a,b}"], "1,a\n2,5%c"), "5%c not found in nominal declaration, at line 7"),
        (arff(["x real", "k {a,b}"], "1,a,3"), "line 6"),
        (arff(["x real", "k {a,b}"], "1,?\n2,?"), "No row has a label in “k”"),
        (arff(["x real", "k {a,b}"], ""), "empty"),
        (arff(["bag relational", "k {a}"], "1,a"), "“bag” has the type"),
        (arff(["x real", "k {" + "a," * 60 + "b c}"], "1,a"), "quotes around"),
        (arff(["d date 'yyyy-ww'", "k {a}"], "2001-05,a"), "“ww”"),
        (arff(["x real", "k {a}"], "1,a", "@outputs z\n"), "not an attribute"),
        (b"@relation r\n@attribute x real", "no @data"),
    ],
)
def test_a_faulty_arff_file_gets_a_message(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content)


@pytest.mark.parametrize(
    "header",
    [
        "C#x\tD#code\tcD#k\ti#shelf\tS#remark",
        "x\tD#code\tc#k\tm#shelf\tmS#remark",
        "x\tcode\tk\tshelf\tremark\nc\td\td\td\ts\n\t\tclass\tignore\t",
        "x\tcode\tk\tshelf\tremark\ncontinuous\t1 2\tdiscrete\td\tstring\nunit=cm\t\tc\ti\tm",
    ],
)
def test_orange_declares_kinds_and_roles(header):
    data = read_table(f"{header}\n1.5\t1\t0\tup\tu\n~\t2\t1\tdown\tv\n2.5\t~\t0\tup\tu".encode())
    assert data.label_name == "k"
    assert data.feature_names == ["x", "code"]
    assert data.nominal == [1]
    assert_array_equal(data.X, [[1.5, 0], [nan, 1], [2.5, nan]])


def test_data_is_not_taken_for_an_orange_header():
    assert read_table(b"C#4,1.5,a\nD#4,2.5,b\nC#4,3.5,a").categories == {0: ("C#4", "D#4")}
    assert len(read_table(b"one,two,class\nc,d,t\ne,c,s\nc,d,t\ne,d,s").y) == 4


TYPED = pd.DataFrame(
    {
        "code": pd.Categorical([10, None, 30]),
        "zone": pd.Categorical(["1", "2", "1"]),
        "flag": pd.array([True, False, None]),
        "digits": ["1", "2", "4"],
        "day": pd.to_datetime(["1970-01-02", None, "1970-01-04"]),
        "clock": [datetime.time(9, 30), datetime.time(10), None],
        "span": pd.to_timedelta(["26h", "90min", None]),
        "x": [1.125, 2.125, 3.125],
        "class": ["a", "b", "a"],
    }
)


@pytest.mark.parametrize("source", [TYPED, TYPED.to_parquet()], ids=["frame", "parquet"])
def test_a_columns_type_is_its_kind(source):
    data = read_table(source, decimal=",")
    assert data.categories == {0: ("10", "30"), 1: ("1", "2"), 2: ("False", "True")}
    assert_array_equal(data.X[:, 3:], [[1, 1, 9.5, 26, 1.125], [2, nan, 10, 1.5, 2.125], [4, 3, nan, nan, 3.125]])


def test_excels_times_are_hours():
    rows = [
        ["clock", "span", "class"],
        [datetime.time(9, 54), datetime.timedelta(hours=30), "a"],
        [datetime.time(0, 0, 36), datetime.timedelta(minutes=6), "b"],
    ]
    assert_allclose(read_table(workbook(data=rows)).X, [[9.9, 30], [0.01, 0.1]])
