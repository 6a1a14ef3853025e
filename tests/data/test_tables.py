"""Tables as people save them."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnlab import read_table
from nnlab.data.tables import Ambiguous, ReadOptions, open_table
from nnlab.errors import InputError

nan = np.nan


def noted(data, words):
    return any(words in note for note in data.notes)


def test_wild_files_read_as_expected(data_folder):
    for row in pd.read_csv(data_folder / "wild" / "EXPECTED.csv").itertuples():
        data = read_table(data_folder / "wild" / row.file)
        label = f"column {row.label_column}" if row.label_column.isdigit() else row.label_column
        found = len(data.y), data.label_name, len(set(data.y)), data.X.shape[1] - len(data.nominal)
        assert found == (row.rows, label, row.classes, row.numeric_features), row.file
        assert np.isnan(data.X).any(axis=1).sum() == row.rows_with_missing, row.file


def test_clean_files_read_as_their_index_says(data_folder):
    for row in pd.read_csv(data_folder / "uci" / "INDEX.csv").itertuples():
        data = read_table(data_folder / "uci" / row.file)
        found = *data.X.shape, len(set(data.y)), len(data.nominal), np.isnan(data.X).sum()
        assert found == (row.rows, row.features, row.classes, row.nominal_features, row.missing_cells), row.file


def spell(seed):
    """A random table, and its bytes in a random spelling."""
    random = np.random.RandomState(seed)

    def pick(*options):
        return options[random.randint(len(options))]

    n_rows, n_features = random.randint(15, 60), random.randint(1, 6)
    X = np.round(random.standard_normal((n_rows, n_features)) * 10.0 ** random.randint(0, 5, n_features), 2)
    y = random.permutation(np.resize(pick(["a", "b"], ["été", "größer", "Bär"], ["big cat", "x, y", "NA"]), n_rows))
    X[1:][random.random_sample((n_rows - 1, n_features)) < pick(0, 0.05)] = nan
    separator = pick(",", ";", "\t", "|", " ")
    decimal = pick(".", ",") if separator in ";\t|" else "."
    group = pick("", "", "," if decimal == "." else ".", "'")
    gap = pick("?", "NA", "NaN", "null", *([""] if separator != " " else []))
    marks = str.maketrans({",": group, ".": decimal})
    rows = [[gap if np.isnan(value) else f"{value:,.2f}".translate(marks) for value in row] for row in X]
    names, place, has_header = (
        [f"f{f}" for f in range(n_features)],
        random.randint(n_features + 1),
        pick(True, True, False),
    )
    for row, label in zip([names, *rows], ["sort", *y], strict=True):
        row.insert(place, label)
    rows = [names, *rows] if has_header else rows
    if separator != " " and pick(True, False, False):
        rows = [[*row, ""] for row in rows]
    rows = [*pick([], [], [["Measurements"], []]), *rows, *pick([], [[], []])]
    text = io.StringIO()
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    csv.writer(text, delimiter=separator, lineterminator=pick("\n", "\r\n"), quoting=quoting).writerows(rows)
    return X, y, text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))


@pytest.mark.parametrize("seed", range(200))
def test_a_random_table_in_a_random_spelling_reads_back(seed):
    X, y, content = spell(seed)
    data = read_table(content)
    assert_array_equal(data.X, X)
    assert data.y.tolist() == y.tolist()


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffx;y;kind\r\n1,5;2,25;a\r\n3;-4;b\r\n",
        "Results of May\n\nx,y,kind\n1.5,2.25,a\n3,-4,b\n\n,,\n",
        "x , y , kind\n 1.5 , 2.25 , a \n3,  -4,b",
        "x,y,kind\r1.5,2.25,a\r3,-4,b\r",
        "sep=;\nx;y;kind\n1.5;2.25;a\n3;−4;b",
        "# made by a script\nx    y     kind\n1.5  2.25  a\n3    -4    b\n",
        ",,,\n,x,y,kind\n,1.5,2.25,a\n,,,\n,3,-4,b\n",
        "Id,x,y,kind\n1,1.5,2.25,a\n2,3,-4,b",
        ",x,y,kind\n0,1.5,2.25,a\n1,3,-4,b",
        '"x" "y" "kind"\n"1" 1.5 2.25 "a"\n"2" 3 -4 "b"',
        "x,y,kind\ncm,kg,\n$1.50,2.25%,a\n$3,(4%),b\nSource: the lab",
        "kind,x,y\na,1.5e0,+2.25\nb,3.,-4",
        "@relation r\n@attribute x real\n@attribute 'y' numeric\n@attribute kind {a,b}\n@data\n% rows\n"
        "1.5,2.25,a\n3,-4,b",
        "@relation r\n@attribute kind{a, b}\n@attribute x real [1, 3]\n@attribute y real[-4,3]\n@inputs x, y\n@outputs kind\n@data\na, 1.5, 2.25\nb, 3, -4",  # noqa: E501
        "x\ty\tnote\tkind\nc\tc\ts\td\n\t\tmeta\tclass\n1.5\t2.25\tu\ta\n3\t-4\tv\tb",
    ],
)
def test_one_table_in_many_spellings(content):
    data = read_table(content.encode())
    assert (data.feature_names, data.X.tolist(), data.y.tolist()) == (["x", "y"], [[1.5, 2.25], [3, -4]], ["a", "b"])


FRAME = pd.DataFrame({"x": [1.125, nan, 3], "colour": ["red", "blue", None], "class": [1, 2, 1]})


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items() if isinstance(cells, dict) else ():
            sheet[place] = value
        for row in cells if isinstance(cells, list) else ():
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    "source",
    [
        FRAME,
        FRAME.to_parquet(),
        io.StringIO(FRAME.to_csv()),
        workbook(about=[["Read me"]], data=[list(FRAME), [1.125, "red", 1], [None, "blue", 2], [3, None, 1]]),
    ],
    ids=["frame", "parquet", "pasted", "excel"],
)
def test_typed_formats(source):
    data = read_table(source)
    assert_array_equal(data.X, [[1.125, 1], [nan, 0], [3, nan]])
    assert (data.y.tolist(), data.categories) == (["1", "2", "1"], {1: ("blue", "red")})


def test_a_sheet_can_be_chosen():
    content = workbook(one=[["x", "k"], [1, "a"]], two=[["x", "k"], [2, "b"]])
    assert read_table(content, sheet="two").y.tolist() == ["b"]
    with pytest.raises(InputError, match="one, two"):
        read_table(content, sheet="three")


def test_labels_stay_as_typed():
    words = read_table(b"x,k\n1.5,NA\n2,None\n3,null\n4,cat\n5,Cat\n5,Cat\n6,\n7,?")
    assert words.y.tolist() == ["NA", "None", "null", "cat", "Cat", "Cat"]
    assert words.queries.tolist() == [[6], [7]]
    assert noted(words, "mean “missing”")
    assert noted(words, "letter case were kept apart")
    assert read_table(b"x,k\n1.5,cat\n2,Cat\n3,Cat\n4,dog", merge_case=True).y.tolist() == ["Cat", "Cat", "Cat", "dog"]
    assert read_table(b"x,k\n1.5,01\n2.5,1\n3.5,01").y.tolist() == ["01", "1", "01"]


def test_invisible_differences_vanish_and_lookalikes_are_pointed_out():
    data = read_table("colour,class\nred,\u00e9\nRed.,e\u0301\nred,b".encode(), header=True)
    assert data.y.tolist() == ["é", "é", "b"]
    assert noted(data, "look alike")
    assert noted(read_table("x,class\n1,oak\n2,oak.\n3,ｏａｋ".encode()), "“oak”, “oak.”, “ｏａｋ”")


def test_missing_marks_leave_a_column_numeric():
    assert_array_equal(
        read_table(b"x,y,k\n?,1,a\nNA,2,b\n,3,a\n4,-,b\n5,6,a").X, [[nan, 1], [nan, 2], [nan, 3], [4, nan], [5, 6]]
    )


def test_repeated_names_and_dates():
    data = read_table(b"x,x,day,k\n1,2,1970-01-03,a\n3,4,1970-02-01 12:00,b")
    assert (data.feature_names, data.X[:, 2].tolist()) == (["x", "x (2)", "day"], [2, 31.5])


@pytest.mark.parametrize(
    ("content", "cause", "choice", "first_column"),
    [
        ("x;k\n1,234;a\n2,500;b", "“1,234” on line 2", {"decimal": ","}, [1.234, 2.5]),
        ("x;k\n1,234;a\n2,500;b", "thousands", {"decimal": "."}, [1234, 2500]),
        ("x;k\n1.250;a\n980;b", "“1.250” on line 2", {"decimal": ","}, [1250, 980]),
        ("d,k\n02/01/1970,a\n01/02/1970,b", "day or the month", {"day_first": True}, [1, 31]),
        ("x,k\n1.5,a\n2.5,b\n3.5x,a\n4,b", "“3.5x” on line 4", {"kinds": {"x": "numeric"}}, [1.5, 2.5, nan, 4]),
        ("x,k\n1.5,a\ninf,b\n3.5,a", "“inf” on line 3", {"kinds": {"x": "nominal"}}, [0, 2, 1]),
        (
            "x,price\n1.5,1.1\n2.5,2.2\n3.5,3.3",
            "No column looks like a label",
            {"label": "price", "bins": 2},
            [1.5, 2.5, 3.5],
        ),
    ],
)
def test_an_ambiguous_table_names_the_cause_and_takes_a_choice(content, cause, choice, first_column):
    with pytest.raises(Ambiguous, match=cause):
        read_table(content.encode())
    assert_allclose(read_table(content.encode(), **choice).X[:, 0], first_column)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"x,y,k\n", "no rows|No column|no feature"),
        (b"a\nb\nc\n", "one column"),
        (b"x,y,k\n1,2,a\n3,4,b\n5,6,5,a\n7,8,b", "Line 4 has more values"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1 cut short", "damaged"),
    ],
)
def test_what_is_no_table_gets_a_message(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content)


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"1,a\n" * 14_000_000, "50 MB"),
        (lambda: b"x,k\n" + b"1,a\n" * 200_001, "200,000"),
        (lambda: b"x,k\n" + b"1,a\n" * 5_000_000, "200,000"),
        (lambda: (b"1," * 2000 + b"a\n") * 3, "2,000"),
        (lambda: b"x,class\n" + b"".join(b"1.5,c%d\n" % (n % 101) for n in range(999)), "limit is 100"),
        (lambda: zipped({"xl/worksheets/sheet1.xml": bytes(60 * 2**20)}), "once unpacked"),
        (lambda: workbook(far={"A1": 1, "XFD1048576": 2}), "2,000"),
        (lambda: pd.DataFrame({"x": np.zeros(300_000)}).to_parquet(), "200,000"),
        (lambda: pd.DataFrame({"x": pd.Categorical(["a" * 10**6] * 999)}).to_parquet(), "once unpacked"),
    ],
)
def test_the_app_refuses_what_is_past_a_limit(make, cause):
    with pytest.raises(InputError, match=cause):
        open_table(make(), app_limits=True).dataset(ReadOptions())


def test_the_row_limit_itself_is_allowed_and_the_library_has_none():
    assert len(open_table(b"x,k\n" + b"1,a\n2,b\n" * 100_000, app_limits=True).dataset(ReadOptions()).y) == 200_000
    assert len(read_table(b"x,k\n" + b"1,a\n2,b\n" * 150_000).y) == 300_000


CLEAN = b"x,y,class\n1.5,2,a\n2.5,3,b\n1,4,a\n"
CLEAN_X = [[1.5, 2], [2.5, 3], [1, 4]]


@pytest.mark.parametrize(
    "content",
    [
        b'"x,y,class"\r\n"1.5,2,a"\r\n"2.5,3,b"\r\n"1,4,a"\r\n',
        b'"x;y;class",\n"1,5;2;""a""",\n"2,5;3;b",\n"1;4;a",',
        b'"""x"",""y"",""class"""\n1.5,2,a\n2.5,3,b\n1,4,a',
        b'"Results, May"\n' + CLEAN,
    ],
)
def test_whole_rows_in_quotes(content):
    data = read_table(content)
    assert data.feature_names == ["x", "y"]
    assert data.X.tolist() == CLEAN_X


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lambda content: lzma.compress(content, preset=0),
    "zip": lambda content: zipped({"d/": "", "d/t.data": content, "d/t.names": "x", "__MACOSX/._t": "x", "README": ""}),
}


@pytest.mark.parametrize("ending", PACKERS)
def test_a_packed_table_is_read_within_the_limit(ending, tmp_path, monkeypatch):
    path = tmp_path / f"plots.csv.{ending}"
    path.write_bytes(PACKERS[ending](CLEAN))
    assert read_table(path).X.tolist() == CLEAN_X
    assert read_table(path).name == "plots"
    monkeypatch.setattr("nnlab.data.tables.grid.MAX_BYTES", 5000)
    with pytest.raises(InputError, match="once unpacked"):
        open_table(PACKERS[ending](CLEAN * 1000), app_limits=True)


def test_a_zip_holds_one_table_of_any_format():
    assert read_table(zipped({"t.xlsx": workbook(one=[["x", "k"], [1, "a"]])})).y.tolist() == ["a"]
    with pytest.raises(InputError, match=r"train\.csv, test\.csv"):
        read_table(zipped({"train.csv": CLEAN, "test.csv": CLEAN}))


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["9:30", "10:15", "?"], [9.5, 10.25, nan]),
        (["12:30 AM", "12:30 pm", "1:00:36 p.m."], [0.5, 12.5, 13.01]),
        (["125:30:00", "0:00:01.8", "1 days 02:00:00"], [125.5, 0.0005, 26]),
    ],
)
def test_times_are_hours(cells, hours):
    rows = "".join(f"{cell},a\n" for cell in cells)
    assert_allclose(read_table(f"time,class\n{rows}".encode()).X[:, 0], hours)


def sorted_table(values):
    rows = [f"{n * 7 % 5}.5;{value};{'ab'[2 * n >= len(values)]}\n" for n, value in enumerate(values)]
    return ("x;specimen;class\n" + "".join(rows)).encode()


@pytest.mark.parametrize(
    "values", [range(30), [100 + n * n for n in range(30)], range(90, 0, -3), [*range(15), "", *range(20, 34)]]
)
def test_a_running_number_in_a_sorted_table_is_left_out(values):
    assert read_table(sorted_table(values)).feature_names == ["x"]
    assert read_table(sorted_table(values), features=["specimen"]).feature_names == ["specimen"]


@pytest.mark.parametrize(
    "values", [range(8), [f"{n},5" for n in range(30)], [f"2024-01-{day:02}" for day in range(1, 31)]]
)
def test_what_may_be_a_sorted_measurement_is_pointed_out(values):
    data = read_table(sorted_table(values))
    assert data.feature_names == ["x", "specimen"]
    assert noted(data, "“specimen” is a feature, but it follows the order of the rows")


def test_a_rising_number_is_harmless_among_mixed_classes():
    data = read_table(("x,age,class\n" + "".join(f"{n % 4}.5,{n},{'ab'[n % 2]}\n" for n in range(30))).encode())
    assert data.feature_names == ["x", "age"]
    assert not noted(data, "leak")


@pytest.mark.parametrize("word", ["España", "niño", "año", "Piña", "pêche", "°C", "Þór", "Länge"])
def test_a_western_file_with_few_accents(word):
    assert read_table(f"{word};y;class\n1,5;2;a\n3;4;b\n".encode("cp1252")).feature_names[0] == word
    assert read_table(f"x;class\n1,5;{word}\n3;b\n".encode("cp1252")).y[0] == word


def test_other_code_pages():
    assert read_table("x;class\n1,5;яблоко\n3;груша\n".encode("cp1251")).y[0] == "яблоко"
    assert read_table("x;class\n1,5;koń\n3;gęś\n".encode("cp1250"), encoding="cp1250").y[0] == "koń"


def test_a_blank_header_cell_does_not_shift_the_names():
    data = read_table(b"x;y;class;\n1,5;2;a;7\n2,5;3;b;9\n1;4;a;8\n")
    assert data.feature_names == ["x", "y", "column 4"]
    assert data.X[:, :2].tolist() == CLEAN_X


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["50%", "0.25", "75%"], "mixes % and fractions"),
        (["1.5", "٣", "2.5"], "“٣” on line 3"),
        (["59:30", "1:02:03", "1:10:00"], "“59:30” on line 2"),
        (["13/01/2024", "01/14/2024", "02/03/2024"], "“02/03/2024” on line 4"),
    ],
)
def test_mixed_spellings_are_not_guessed(cells, cause):
    with pytest.raises(Ambiguous, match=cause):
        read_table(("x,class\n" + "".join(f"{cell},a\n" for cell in cells)).encode())


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        FRAME.to_parquet(),
        workbook(data=[["x", "k"], [1, "a"]]),
        b"@relation r\n@attribute x real\n@attribute d date 'yyyy'\n@attribute k {a,'b'}\n@data\n1,2001,a\n{0 2,1 ?}",
        *(pack(CLEAN) for pack in PACKERS.values()),
    ],
    ids=["text", "parquet", "excel", "arff", *PACKERS],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_damaged_file_raises_nothing_but_an_input_error(content):
    random = np.random.RandomState(0)
    n_refused = 0
    for _ in range(40):
        place = random.randint(len(content))
        for damaged in (content[:place], content[:place] + random.bytes(1) + content[place + 1 :]):
            try:
                open_table(damaged, app_limits=True).dataset(ReadOptions())
            except InputError:
                n_refused += 1
    assert n_refused > 0


@pytest.mark.parametrize(
    ("function", "content"),
    [
        ("delimited._first_lines", CLEAN),
        ("workbooks._cell_text", workbook(data=[["x", "k"], [1, "a"]])),
        ("frames._declaration", FRAME.to_parquet()),
        ("archives._only_table", zipped({"t.csv": CLEAN})),
    ],
    ids=["text", "excel", "parquet", "zip"],
)
def test_a_fault_of_ours_is_not_blamed_on_the_file(function, content, monkeypatch):
    monkeypatch.setattr(f"nnlab.data.tables.{function}", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        read_table(content)


@pytest.mark.parametrize(
    ("encoding", "header", "labels"),
    [
        ("cp1252", "año,x,clase", ["a", "b"]),
        ("cp1252", "x,y,clase", ["piña", "niño"]),
        ("cp1252", "temp °C,y,class", ["a", "b"]),
        ("cp1252", "x,y,class", ["maçã", "pão"]),
        ("cp1250", "długość,szerokość,odmiana", ["żółty", "biały"]),
        ("cp1250", "délka,šířka,třída", ["červená", "modrá"]),
        ("cp1250", "x,y,class", ["kő", "fű"]),
        ("big5", "長度,寬度,類別", ["蘋果", "香蕉"]),
    ],
)
def test_code_pages_are_told_apart(encoding, header, labels):
    rows = "".join(f"\n{n}.5,{n % 7},{labels[n % 2]}" for n in range(30))
    data = read_table((header + rows).encode(encoding))
    assert ([*data.feature_names, data.label_name], data.y[:2].tolist()) == (header.split(","), labels)


@pytest.mark.parametrize("line_end", [b"\n", b"\n\n"])
def test_a_small_file_of_short_cells_is_read_at_any_length(line_end):
    for n_pairs in range(2, 15):
        content = b"x,k\n" + (b"1,a" + line_end + b"2,b" + line_end) * n_pairs
        assert len(open_table(content).dataset(ReadOptions()).y) == 2 * n_pairs
