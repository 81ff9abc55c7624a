"""One small table, saved in the ways that people save it, always gives the same reading."""

import json
import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from course_utils import load_table

HEADER = "length,mass,shore,kind\n"
ROWS = """39.1,3750,Côte,gull
39.5,,Bay,tern
-4.25,3250,Côte,gull
36.7,950,Bay,tern
41.0,4100,Bay,gull
38.9,3625,Côte,tern
"""
TEXT = HEADER + ROWS
FEATURES = [
    [39.1, 3750, 0, 1],
    [39.5, np.nan, 1, 0],
    [-4.25, 3250, 0, 1],
    [36.7, 950, 1, 0],
    [41.0, 4100, 1, 0],
    [38.9, 3625, 0, 1],
]
NAMES = ["length", "mass", "shore=Bay", "shore=Côte"]


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


def spaced(text, gap):
    return text.replace(",,", ",?,").replace(",", gap)


def european(text, separator):
    return text.replace(",", separator).replace(".", ",")


def quoted(text):
    return each_line(text, lambda line: '"' + line.replace(",", '","') + '"')


FORMS = {
    "plain": lambda t: t,
    "semicolons": lambda t: t.replace(",", ";"),
    "tabs": lambda t: t.replace(",", "\t"),
    "bars": lambda t: t.replace(",", "|"),
    "one space": lambda t: spaced(t, " "),
    "runs of spaces": lambda t: each_line(spaced(t, "    "), lambda line: f"  {line} "),
    "spaces and a tab": lambda t: each_line(
        spaced(t, "  "), lambda x: "\t".join(x.rsplit("  ", 1))
    ),
    "a doubled tab": lambda t: spaced(t, "\t").replace("3250\t", "3250\t\t"),
    "padded separators": lambda t: t.replace(",", " , "),
    "decimal commas": lambda t: european(t, ";"),
    "decimal commas, tabs": lambda t: european(t, "\t"),
    "decimal commas, spaces": lambda t: european(spaced(t, ","), " "),
    "decimal commas, quoted": lambda t: quoted(t).replace(".", ","),
    "thousands commas": lambda t: re.sub(r"(\d)(\d{3})", r'"\1,\2"', t),
    "thousands points": lambda t: re.sub(r"(\d)(\d{3})", r"\1.\2", european(t, ";")),
    "thousands spaces": lambda t: re.sub(r"(\d)(\d{3})", "\\1\u202f\\2", european(t, ";")),
    "all quoted": quoted,
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "cr": lambda t: t.replace("\n", "\r"),
    "mixed line ends": lambda t: t.replace("tern\n", "tern\r"),
    "a stray NUL": lambda t: t.replace("950,Bay", "950,Bay\0"),
    "no final newline": str.rstrip,
    "bom": lambda t: t.encode("utf-8-sig"),
    "windows": lambda t: t.encode("cp1252"),
    "utf-16": lambda t: t.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "decomposed accent": lambda t: t.replace("ô", "o\u0302", 1),
    "title": lambda t: "Birds of the bay\n\n" + t,
    "title with a comma": lambda t: "Birds, spring 2024\nRows,6\n\n" + t,
    "long title over spaces": lambda t: "Birds seen in the bay in May\n" + spaced(t, "  "),
    "year as title": lambda t: "2024\n\n" + t,
    "title with two commas": lambda t: "Birds, the bay, May\n\n" + t,
    "padded title": lambda t: "Birds,,,\n,,,\n" + t,
    "title over spaces": lambda t: "Birds\n" + spaced(t, "  "),
    "excel's sep line": lambda t: "sep=;\n" + t.replace(",", ";"),
    "comments": lambda t: "# birds\n" + t.replace("36.7", "# second day\n36.7"),
    "code fence": lambda t: f"```csv\n{t}```\n",
    "blank rows": lambda t: "\n\n" + t.replace("tern\n", "tern\n\n  \n"),
    "rows of separators": lambda t: t.replace("tern\n", "tern\n,,,\n"),
    "trailing columns": lambda t: each_line(t, lambda line: line + ",,"),
    "some trailing separators": lambda t: t.replace("tern", "tern,"),
    "leading column": lambda t: each_line(t, lambda line: "," + line),
    "totals": lambda t: t + "Total,15675,,\n",
    "totals without the word": lambda t: t + "190.95,15675,,\n",
    "remark below": lambda t: t + "\nSource: the harbour log\n",
    "case and spaces in classes": lambda t: t.replace("950,Bay,tern", "950, bay ,TERN "),
    **{
        f"missing as {m}": lambda t, m=m: t.replace(",,", f",{m},") for m in ["?", "NA", "n/A", "-"]
    },
}
WITH_HEADER = {
    "group names": "size,,place,\n" + TEXT,
    "units": HEADER + "(mm),(g),,\n" + ROWS,
    "bare units": HEADER + "mm,g,place,class\n" + ROWS,
    "savetxt header": "# " + spaced(TEXT, " "),
    "savetxt header, commas": "# " + TEXT,
    "separator after rows only": HEADER + each_line(ROWS, lambda line: line + ","),
    "separator after header only": HEADER.replace("\n", ",\n") + ROWS,
    "R row names": HEADER + "".join(f'"bird{n}",{x}\n' for n, x in enumerate(ROWS.split())),
    "R write.table": spaced(HEADER, " ")
    + "".join(f'"{n}" {x}\n' for n, x in enumerate(spaced(ROWS, " ").splitlines(), 1)),
    "pandas index": "," + HEADER + "".join(f"{n * n},{x}\n" for n, x in enumerate(ROWS.split())),
}


def assert_the_birds(table, named=True):
    assert table.features.dtype == np.float32
    assert_array_equal(table.features, np.float32(FEATURES))
    assert table.labels.tolist() == [0, 1] * 3
    assert table.class_names == ["gull", "tern"]
    numbered = ["column 0", "column 1", "column 2=Bay", "column 2=Côte"]
    assert table.feature_names == (NAMES if named else numbered)


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("form", FORMS)
def test_text_forms(load, form, named):
    assert_the_birds(load(FORMS[form](TEXT if named else ROWS)), named)


@pytest.mark.parametrize("form", WITH_HEADER)
def test_header_forms(load, form):
    assert_the_birds(load(WITH_HEADER[form]))


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("corner", [0, 2])
def test_workbooks(save, tmp_path, named, corner):
    frame = pd.read_csv(save(TEXT))
    path = tmp_path / "birds.XLSX"
    with path.open("wb") as file:
        frame.to_excel(file, index=False, header=named, startrow=corner, startcol=corner)
    assert_the_birds(load_table(path), named)


def test_workbook_with_a_cover_sheet_a_title_and_numbers_as_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    page = book.create_sheet("Counts")
    for line in ["Birds", "", *TEXT.splitlines()]:
        page.append(line.split(","))
    book.save(tmp_path / "birds.xlsx")
    table = load_table(tmp_path / "birds.xlsx")
    assert_the_birds(table)
    assert "'Counts'" in table.notes[0] and "not 'Sheet'" in table.notes[0]


def test_arrays(tmp_path):
    path = tmp_path / "a.npy"
    np.save(path, [[0.5, np.nan, 2], [1.5, 3, 7], [2.5, 4, 2], [0.1, 1, 7]])
    table = load_table(path)
    assert_allclose(table.features, [[0.5, np.nan], [1.5, 3], [2.5, 4], [0.1, 1]])
    assert table.class_names == ["2", "7"]
    np.save(path, np.array([(1.5, b"a"), (2.5, b"b")], [("x", "f4"), ("y", "S1")]))
    table = load_table(path)
    assert (table.feature_names, table.class_names) == (["x"], ["a", "b"])


@pytest.mark.parametrize(
    "header", ["0,1,2,3", "400,410,420,kind", "1900.5,1850.2,1800,kind", "size,2019,2020,kind"]
)
def test_numbers_as_column_names(load, header):
    table = load(f"{header}\n" + "0.5,0.25,1.5,0\n1.5,2.25,0.5,1\n" * 4)
    assert table.features.shape == (8, 3)
    assert table.feature_names == header.split(",")[:3]


@pytest.mark.parametrize(
    "rows",
    [
        np.arange(0, 60).reshape(10, 6),
        np.arange(0, 30).reshape(10, 3),
        [[0, 1, 2], [2, 0, 1], [1, 1, 0], [0, 2, 2]],
        [[0, 0], [0.5, 0.25], [1.5, 2.25], [2.5, 6.25], [3.5, 12.25], [4.5, 20.25]],
        [[1.5, 2.5, 0]],
    ],
)
def test_a_first_row_in_rising_order_is_still_data(load, rows):
    table = load("".join(",".join(map(str, row)) + "\n" for row in rows))
    assert_array_equal(table.features, np.array(rows)[:, :-1])


def test_a_first_row_far_above_the_others_is_still_data(load):
    table = load("body,brain,sleep\n6654,5712,330\n1.5,6.5,8\n3.5,4.5,12\n0.5,5.5,9\n")
    assert (table.feature_names, table.features[0, 0]) == (["body", "brain"], 6654)


def test_years_as_names_under_a_row_of_group_names(load):
    table = load("shop,year,year,year\nname,2019,2020,2021\n" + "a,1.5,6.5,8.5\nb,3.5,4.5,1\n" * 2)
    assert (table.feature_names[-1], len(table.labels)) == ("2020", 4)


@pytest.mark.parametrize("header", ["", "cap,smell,edible\n"])
def test_a_table_of_words_alone(load, header):
    table = load(header + "flat,none,yes\nbell,sweet,no\n" * 3)
    assert table.features.tolist() == [[0, 1, 1, 0], [1, 0, 0, 1]] * 3


def test_a_table_of_signs_alone(load):
    assert len(load("-,-,-\n+,-,+\n-,+,+\n+,+,-\n").labels) == 4


@pytest.mark.parametrize("header", ["0,1,2,3", "400,410,420,kind"])
@pytest.mark.parametrize("classes", ["01", "pq"])
def test_numbers_as_names_over_whole_numbers(load, header, classes):
    table = load(f"{header}\n" + f"7,900,0,{classes[0]}\n500,1,640,{classes[1]}\n" * 4)
    assert (len(table.labels), table.class_names) == (8, list(classes))


def test_a_nearly_empty_first_row_is_data(load):
    assert load(HEADER + ",,,swan\n" + ROWS).class_names == ["gull", "swan", "tern"]


def test_a_count_line_is_skipped(load):
    table = load("2,3,red,blue\n0.5,1.5,1,0\n2.5,3.5,2,1\n")
    assert table.feature_names == ["column 0", "column 1", "column 2"]


@pytest.mark.parametrize("note", ["it's 5'11", "C:\\data\\", "a long text " * 90 + ", and so on"])
def test_text_that_could_mislead_the_sniffer(load, note):
    table = load("".join(f"n{n} {note}\t{n},5\t{n % 2}\n" for n in range(8)))
    assert table.features.ravel().tolist() == [n + 0.5 for n in range(8)]


def test_a_wide_table(load):
    numbers = np.random.default_rng(0).normal(size=(6, 300)).round(2)
    frame = pd.DataFrame(numbers, columns=range(400, 700)).assign(kind=["NA", "EU"] * 3)
    table = load(frame.to_csv(index=False))
    assert_allclose(table.features, numbers, rtol=1e-6)
    assert (table.feature_names[-1], table.class_names) == ("699", ["EU", "NA"])


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "odd", ["", "  ", ",,", " , , ", "# a, b, c, d", '"a\nb",1.5,', "a,1.5,,,"]
)
def test_lines_that_are_no_rows_far_down(load, odd, end):
    rows = "a,1.5,p\nb,2.5,q\n" * 200
    table = load(f"c,x,y\n{rows}{odd}\n{rows}\n{rows}".replace("\n", end))
    assert (table.features[:, -1].tolist(), table.class_names) == ([1.5, 2.5] * 600, ["p", "q"])
    assert any("blank row" in note for note in table.notes)


def test_text_in_quotes_may_hold_separators_and_line_ends(load):
    rows = (f'"Note {n}; a, b\nand ""c""",{n}.5,{n % 2}\n' for n in range(8))
    table = load("note,x,y\n" + "".join(rows))
    assert table.features.ravel().tolist() == [n + 0.5 for n in range(8)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le", "utf-16-be"])
def test_an_accent_far_down_a_file(load, encoding):
    table = load(("x,y\n" + "1.5,plain\n" * 30_000 + "2.5,crème\n").encode(encoding))
    assert table.class_names == ["crème", "plain"]


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    seed=st.integers(0, 10_000),
    shape=st.tuples(st.integers(6, 40), st.integers(1, 6)),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", "|."]),
    header=st.booleans(),
    index=st.booleans(),
)
def test_what_pandas_writes_is_read_back(tmp_path_factory, seed, shape, marks, header, index):
    rng = np.random.default_rng(seed)
    numbers = (rng.normal(size=shape) * 10.0 ** rng.integers(-2, 5, shape[1])).round(5)
    numbers[2:][rng.random(numbers[2:].shape) < 0.1] = np.nan
    frame = pd.DataFrame(numbers).add_prefix("x").assign(y=np.arange(shape[0]) % 2)
    path = tmp_path_factory.mktemp("written") / "data.csv"
    frame.to_csv(path, sep=marks[0], decimal=marks[1], header=header, index=index, na_rep="NA")
    table = load_table(path)
    assert_allclose(table.features, numbers, rtol=1e-6)
    assert_array_equal(table.labels, frame.y)


PUBLIC = Path(__file__).resolve().parents[3] / "shared" / "files"


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the folder of public tables is absent")
def test_public_tables():
    for answer in json.loads((PUBLIC / "answers.json").read_text(encoding="utf-8")):
        table = load_table(PUBLIC / answer["file"], **answer["arguments"])
        numeric = table.features[:, ["=" not in name for name in table.feature_names]]
        assert numeric.shape == (answer["rows"], answer["numeric_columns"]), answer["file"]
        assert np.nansum(numeric, dtype=float) == pytest.approx(answer["numeric_sum"], rel=1e-7)
        names = table.class_names
        counts = names and dict(zip(names, np.bincount(table.labels), strict=True))
        assert counts == answer["classes"]
