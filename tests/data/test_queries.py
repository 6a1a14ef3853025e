"""New rows are read as the training table was, and come back in their own file."""

import gzip
import io
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from nnlab import read_table
from nnlab.data.tables import Ambiguous, ReadOptions, open_table, read_queries
from nnlab.errors import InputError
from tests.data.test_tables import noted, workbook

nan = np.nan
NUTS = read_table("ID;Größe;Masse;Art\r\n1;1,5;20,25;Nuß\r\n2;3,5;40;Kern\r\n".encode("cp1252"))
POINTS = read_table(b"x,y,class\n1.5,2,a\n3,4,b")
COLOURS = read_table(b"x,colour,class\n1.5,red,a\n2.5,blue,b\n3,red,a")


@pytest.mark.parametrize(
    ("text", "X"),
    [
        ("ID;Größe;Masse;\n1;5,0;11;3\n2;8,5;17;7\n", [[5, 11], [8.5, 17]]),
        ("ID;Größe;Masse\nA1;;17,0\n", [[nan, 17]]),
        ("ID;Größe;Masse\nA1;5,125;1.040\n", [[5.125, 1040]]),
        ("Masse\tgröße\n1\t5,125\n", [[5.125, 1]]),
        ("Größe,Masse\n5.125,104\n", [[5.125, 104]]),
        ("Größe;Masse\n5.5;1.125\n", [[5.5, 1.125]]),
        ("Mai\n\nGröße;Masse\ncm;g\n1;2\n3;4\nTotal;6", [[1, 2], [3, 4]]),
        ("ID;Größe;Masse;\nA1;1;2;\nA2;3;4;faul\nA3;5;6;", [[1, 2], [3, 4], [5, 6]]),
        ("5,125;1", [[5.125, 1]]),
        ("7;;1", [[nan, 1]]),
    ],
)
def test_new_rows_are_read_as_the_training_table_was(text, X):
    assert_array_equal(read_queries(text.encode("cp1252"), NUTS).X, X)


def test_one_feature_needs_no_separator():
    assert read_queries(b"x\n1,125\n2,250\n", read_table(b"x;k\n1,5;a\n2;b")).X.tolist() == [[1.125], [2.25]]


def test_day_order_date_format_kinds_and_encoding_carry_over():
    data = read_table(b"d,x,k\n31/01/1970,1.5,a\n01/01/1970,low,b\n02/01/1970,2.5,b", kinds={"x": "numeric"})
    assert_array_equal(read_queries(b"d,x\n01/02/1970,high", data).X, [[31, nan]])
    declared = read_table(b"@relation r\n@attribute d date yyyyMMdd\n@attribute k {a}\n@data\n19700101,a")
    assert read_queries(b"d\n19700103", declared).X.tolist() == [[2]]
    assert read_queries(b"d\n1970-01-03", declared).X.tolist() == [[2]]
    polish = read_table("koń;k\n1,5;a\n2;b".encode("cp1250"), encoding="cp1250")
    assert read_queries("koń\n3".encode("cp1250"), polish).X.tolist() == [[3]]


@pytest.mark.parametrize("data", [POINTS, replace(POINTS, spelling=None)], ids=["other dialect", "no record"])
def test_what_neither_table_shows_is_asked(data):
    with pytest.raises(Ambiguous, match="decimal mark"):
        read_queries(b"x;y\n5,125;1", data)
    assert read_queries(b"x;y\n5,125;1", data, ReadOptions(decimal=",")).X.tolist() == [[5.125, 1]]
    with pytest.raises(Ambiguous, match="“tall” on line 2"):
        read_queries(b"x;y\ntall;1", data)
    assert_array_equal(read_queries(b"x;y\ntall;1", data, ReadOptions(kinds={"x": "numeric"})).X, [[nan, 1]])


def test_columns_are_matched_by_name_and_unseen_categories_noted():
    queries = read_queries(b"colour;extra;X\nred;u;2,5\ngreen;v;\n", COLOURS)
    assert_array_equal(queries.X, [[2.5, 1], [nan, -1]])
    assert noted(queries, "no category “green”")
    with pytest.raises(InputError, match="no column 'x'"):
        read_queries(b"colour,z\nred,1", COLOURS)


def test_respelled_codes_and_truth_values_match():
    data = read_table(pd.DataFrame({"code": pd.Categorical([1, 2]), "ripe": [True, False], "class": ["a", "b"]}))
    assert read_queries(b"code,ripe\n2.0,TRUE", data).X.tolist() == [[1, 1]]


def test_the_sheet_comes_back_with_one_column_more():
    text = "ID;Größe;Masse;Notiz\r\nA1;;;\r\nA2;5,0;-2,10;\r\nA3;8;1;ok\r\nA4;;;\r\n"
    queries = read_queries(text.encode("cp1252"), NUTS)
    assert len(queries) == 4
    assert queries.X.tolist() == [[5, -2.1], [8, 1]]
    expected = "ID;Größe;Masse;Notiz;prediction\r\nA1;;;;\r\nA2;5,0;-2,10;;Nuß\r\nA3;8;1;ok;Kern\r\nA4;;;;\r\n"
    assert queries.with_predictions(["Nuß", "Kern"]) == expected.encode("cp1252")
    assert queries.preview(["Nuß"], 2).to_numpy().tolist() == [
        ["A1", "", "", "", ""],
        ["A2", "5,0", "-2,10", "", "Nuß"],
    ]
    with pytest.raises(InputError, match="1 labels for 2 rows"):
        queries.with_predictions(["Nuß"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("May\n\nx,y,n\n1,2\n\n3,4,z\nEnd of list", "May\n\nx,y,n,prediction\n1,2,,a\n\n3,4,z,b\nEnd of list"),
        ('"x","y",n\r1, 2,"u\r""v"",w"\r3,4,\r', '"x","y",n,prediction\r1, 2,"u\r""v"",w",a\r3,4,,b\r'),
        ("\ufeffsep=;\nx;y\n1;2\n3;4", "\ufeffsep=;\nx;y;prediction\n1;2;a\n3;4;b"),
        ("x    y\n1   -2\n\n?    ?\n3    4\n", 'x    y prediction\n1   -2 a\n\n?    ? ""\n3    4 b\n'),
        ('"x" "y"\n"r" 1 2\n"s" 3 4\n', '"x" "y" prediction\n"r" 1 2 a\n"s" 3 4 b\n'),
        ('x,y,n\n1,2,-1|f!A1\n3,4,"=A"1', "x,y,n,prediction\n1,2,'-1|f!A1,a\n3,4,\"'=A\"1,b"),
        ("1,2\n3,4\n", "1,2,a\n3,4,b\n"),
        ('"x,y"\n"1,2"\n"3,4"\n', "x,y,prediction\n1,2,a\n3,4,b\n"),
        ("x,y,prediction\n1,2,\n3,4,\n", "x,y,prediction,prediction_\n1,2,,a\n3,4,,b\n"),
        ('x,y,@n\n1,2,=1+1\n3,-4,"-2+f(1,2)"', "x,y,'@n,prediction\n1,2,'=1+1,a\n3,-4,\"'-2+f(1,2)\",b"),
    ],
)
def test_text_keeps_its_spelling(before, after):
    assert read_queries(before.encode(), POINTS).with_predictions(["a", "b"]).decode() == after


def test_labels_are_quoted_and_never_formulas():
    written = read_queries(b"x,y\n1,2\n3,4\n5,6", POINTS).with_predictions(['big, "old"', "=1+1", "-1"])
    assert written == b'x,y,prediction\n1,2,"big, ""old"""\n3,4,\'=1+1\n5,6,-1'


@pytest.mark.parametrize(
    ("text", "before", "label", "after"),
    [
        ("1;2", "ascii", "Nuß", "cp1252"),
        ("Größe;Masse\n1;2", "cp1252", "日本", "utf-8-sig"),
        ("Größe;Masse\n1;2", "utf-16", "日本", "utf-16"),
        ("Größe;Masse\n1;2", "utf-8", "Nuß", "utf-8"),
    ],
)
def test_the_encoding_stays_if_it_can_hold_the_labels(text, before, label, after):
    expected = text.replace("Masse", "Masse;prediction") + f";{label}"
    assert read_queries(text.encode(before), NUTS).with_predictions([label]) == expected.encode(after)


def test_the_ending_follows_the_file():
    assert read_queries(gzip.compress(b"x\ty\n1\t2"), POINTS, name="new.txt.gz").suffix == ".txt"
    assert read_queries(b"x\ty\n1\t2", POINTS).suffix == ".tsv"
    queries = read_queries(pd.DataFrame({"x": [1.5, nan], "y": [2, nan]}), POINTS)
    assert queries.with_predictions(["a"]) == b"x,y,prediction\n1.5,2,a\n,,\n"


def test_a_workbook_comes_back_as_a_workbook():
    rows = [["May"], [], ["ID", "x", "y", "twice"], ["A1", 1.125, 2, "=B4*2"], ["A2"], ["A3", 3, 4]]
    queries = read_queries(workbook(about=[["a", "b"], ["c", "d"]], new=rows), POINTS)
    assert queries.suffix == ".xlsx"
    assert queries.preview(["=a"], 1).x[0] == "1.125"
    book = openpyxl.load_workbook(io.BytesIO(queries.with_predictions(["=a", "01"])))
    assert book.sheetnames == ["about", "new"]
    assert [cell.value for cell in book["new"]["E"]] == [None, None, "prediction", "=a", None, "01"]
    assert [cell.data_type for cell in book["new"][4]] == ["s", "n", "n", "f", "s"]


def test_parquet_comes_back_with_its_types():
    frame = pd.DataFrame({"id": [2**60 + 1, 2], "x": np.float32([1.5, nan]), "y": pd.array([2, None])})
    queries = read_queries(frame.to_parquet(), POINTS)
    assert queries.suffix == ".parquet"
    written = pd.read_parquet(io.BytesIO(queries.with_predictions(["a"])))
    pd.testing.assert_frame_equal(written, frame.assign(prediction=["a", None]))


def test_unlabelled_rows_keep_their_columns():
    table = open_table(b"ID;x;class\r\nA1;1,5;a\r\nA2;-2,50;\r\nA3;3;b\r\nA4;;\r\n")
    queries = table.unlabelled(ReadOptions())
    assert len(queries) == 2
    assert queries.with_predictions(["a"]) == b"ID;x;class;prediction\r\nA2;-2,50;;a\r\nA4;;;\r\n"
    assert len(open_table(b"x,k\n1,a\n2,b").unlabelled(ReadOptions())) == 0


def test_unlabelled_rows_of_typed_formats():
    frame = pd.DataFrame({"x": [1.5, 2.5, 3.5], "class": ["a", None, "b"]}, index=pd.RangeIndex(7, 10, name="id"))
    from_parquet = open_table(frame.to_parquet()).unlabelled(ReadOptions()).with_predictions(["b"])
    content = workbook(data=[["id", "x", "class"], [7, 1.5, "a"], [8, 2.5], [9, 3.5, "b"]])
    from_excel = open_table(content).unlabelled(ReadOptions()).with_predictions(["b"])
    for written in (pd.read_parquet(io.BytesIO(from_parquet)), pd.read_excel(io.BytesIO(from_excel))):
        assert written[["id", "x", "prediction"]].to_numpy().tolist() == [[8, 2.5, "b"]]
