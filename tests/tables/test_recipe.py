"""One recipe gives the same numbers for the training file, another file and typed rows."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from course_utils import load_table
from course_utils.tables import Recipe

FILES = Path(__file__).parent / "misread"
KINDS = {
    "plain": ["1.5", "-2.125", "300", "", "NA"],
    "mass": ["3.5 kg", "12kg", "0.25 kg", ""],
    "share": ["43%", "7.5%", "100%"],
    "price": ["$1250.5", "$3k", "$-", "($4)"],
    "flag": ["TRUE", "false", ""],
    "tick": ["x", "X", ""],
    "one": ["1", ""],
    "always": ["1", "NA"],
    "rot": ["None", "Mild", "mild ", "?"],
    "region": ["NA", "EU", "APAC"],
}
MARKS = st.sampled_from([",.", ";,", "\t.", "|."])


def write(frame, path, marks, encoding="utf-8"):
    frame = frame.map(lambda cell: cell.replace(".", marks[1]))
    frame.to_csv(path, sep=marks[0], index=False, encoding=encoding)
    return path


@pytest.mark.slow
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 999), st.sets(st.sampled_from(sorted(KINDS))), MARKS, MARKS)
def test_a_files_own_rows_give_the_same_numbers_every_way(tmp_path_factory, seed, kinds, one, two):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("rows")
    cells = {kind: rng.permutation(np.resize(KINDS[kind], 15)) for kind in sorted(kinds)}
    frame = pd.DataFrame(cells | {"x": rng.normal(size=15).round(2).astype(str), "y": [*"abc"] * 5})
    table = load_table(write(frame, folder / "train.csv", one))
    other = write(frame[rng.permutation(frame.columns)], folder / "test.csv", two, "utf-16")
    recipe = Recipe.from_dict(json.loads(json.dumps(table.recipe.to_dict(), allow_nan=False)))
    typed = pd.read_csv(folder / "train.csv", sep=one[0], dtype=str, keep_default_na=False)
    assert table.features.shape[1] > len(kinds)
    assert_array_equal(table.read(other).labels, table.labels)
    assert_allclose(table.read(other).features, table.features)
    assert_allclose(recipe.encode(other), table.features)
    assert_allclose(table.encode(typed), table.features)
    assert_allclose([recipe.encode(row)[0] for row in typed.to_dict("records")], table.features)


@pytest.fixture(scope="module")
def trees():
    return load_table(FILES / "trees-train.csv")


def test_read_keeps_the_columns_and_class_numbers(trees):
    test = trees.read(FILES / "trees-test.csv")
    assert (test.class_names, test.labels[:3].tolist()) == (["ash", "elm", "oak"], [0, 0, 2])
    assert_allclose(test.features[0], [20.1, 0, 1, 0, 0.4])


@pytest.mark.parametrize(
    "text",
    [
        "rot;share;height\nNone;40%;20,1\n",
        "20.1,None,40%\n",
        "share,tree,rot,height\n0.4,,None,20.1",
    ],
)
def test_a_file_of_one_row_without_a_label(trees, save, text):
    test = trees.read(save(text))
    assert test.labels is None and "labels: none" in repr(test)
    assert_allclose(test.features, [[20.1, 0, 1, 0, 0.4]])


def test_encode_gives_every_row_of_a_file_in_its_order(load, save):
    table = load("t,a,b,y\n1,1.5,2,p\n2,3.5,4,q\n", time="t")
    path = save("y,b,a,t\n,4,2.5,9\nNA,NA,NA,NA\nnew,2,1.5,1\n", "new.csv")
    assert_array_equal(table.encode(str(path)), [[2.5, 4], [np.nan, np.nan], [1.5, 2]])


def test_a_file_of_one_column_with_decimal_commas(load, save):
    table = load("body mass,y\n1.5,p\n3.5,q\n")
    assert table.encode(save("body mass\n1,5\n2,25\n")).tolist() == [[1.5], [2.25]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("height,rot,share,tree\n5,None,4%,yew\n", "line 2.*'yew' is none of .*ash, elm, oak"),
        ("height,rot,tree\n5,None,ash\n", "data.csv has no 'share'"),
    ],
)
def test_read_names_what_is_wrong(trees, save, text, message):
    with pytest.raises(ValueError, match=message):
        trees.read(save(text))


def test_a_value_far_outside_the_files(trees, save):
    with pytest.warns(UserWarning, match="'share' is 45, far outside.*0.07 to 0.89"):
        trees.recipe.encode({"height": 20, "rot": "None", "share": 45})
    assert "far outside" in trees.read(save("height,rot,share\n20,None,45\n")).warnings[0]


def test_a_value_far_below_the_files(load):
    with pytest.warns(UserWarning, match="'mass' is 3.5, far outside.*3000 to 5000"):
        load("mass,y\n3000,p\n5000,q\n").encode([3.5])


def test_units_that_plain_numbers_may_be_in(load):
    table = load("share,price,y\n0.25,40,p\n0.75,50,q\n")
    assert table.encode(["50%", "$45"]).tolist() == [[0.5, 45]]
    with pytest.raises(ValueError, match="'45%' is in %"):
        table.encode([0.5, "45%"])


def test_a_new_row_that_is_neither_yes_nor_no(load):
    with pytest.raises(ValueError, match="'maybe' is not true or false"):
        load("ringed,y\ntrue,p\nfalse,q\n").encode(["maybe"])


@pytest.mark.parametrize("text", ["bell,none\nflat,sweet\n", "bell,none,no\nflat,sweet,yes\n"])
def test_a_second_file_of_words_without_a_header(load, save, text):
    table = load("flat,none,yes\nbell,sweet,no\n" * 3)
    assert table.read(save(text)).features.tolist() == [[1, 0, 1, 0], [0, 1, 0, 1]]


def test_new_rows_of_words_whose_labels_were_amounts(load, save):
    table = load("flat,none,1.5\nbell,sweet,2.5\n" * 3)
    assert table.encode(save("bell,none\nflat,sweet\n")).tolist() == [[1, 0, 1, 0], [0, 1, 0, 1]]


def test_a_header_that_the_training_file_lacked(load, save):
    table = load("1.5,2.5,p\n3.5,4.5,q\n")
    assert table.encode(save("width,height\n2,3\n")).tolist() == [[2, 3]]


def test_units_of_new_rows(load):
    table = load("mass,length_cm,y\n3.5 kg,40,p\n4 kg,50,q\n")
    assert table.encode([["3.75kg", "45 cm"], [4, 50]]).tolist() == [[3.75, 45], [4, 50]]
    with pytest.raises(ValueError, match="'3500 g' is in g, but .* is in kg"):
        table.encode(["3500 g", 45])
    with pytest.raises(ValueError, match="'450 mm' is in mm, but .* plain numbers"):
        table.encode([3.5, "450 mm"])


@pytest.mark.parametrize("wrap", [list, np.array, pd.Series, lambda row: pd.DataFrame([row])])
def test_a_number_is_never_parsed_as_text(load, wrap):
    table = load("a;b;y\n1,5;2,5;p\n6,5;4,5;q\n")
    assert table.encode(wrap([np.float32(5.125), np.float32(3)])).tolist() == [[5.125, 3]]


@pytest.mark.parametrize(
    "damage",
    [
        {"version": 2},
        {"columns": None},
        {"columns": [{"column": "x", "kind": "eval"}]},
        {"columns": [{"column": "x", "kind": "number", "low": "0"}]},
        {"columns": [{"column": "x", "kind": "categories", "categories": "abc"}]},
        {"labels": []},
        {"class_names": [1]},
        {"other": 1},
    ],
)
def test_a_damaged_recipe(trees, damage):
    with pytest.raises((ValueError, TypeError)):
        Recipe.from_dict(trees.recipe.to_dict() | damage)


@pytest.mark.parametrize("rows", [40, 4501])
def test_blank_and_unlabelled_rows_leave_the_others_together(load, save, rows):
    lines = (f"{n / 2},{'ab'[n % 2]},{n * 3 if n % 7 else ''}\n" for n in range(rows))
    text = "x,kind,y\n" + "".join(line + "\n" * (n % 11 == 5) for n, line in enumerate(lines))
    table, kept = load(text), np.array([n for n in range(rows) if n % 7])
    for each in (table, table.read(save(text))):
        assert_array_equal(each.features, np.c_[kept / 2, 1 - kept % 2, kept % 2])
        assert_array_equal(each.labels, kept * 3)


def test_a_long_table_keeps_each_row_together(load):
    rows = np.arange(4501)
    table = load("x,kind,y\n" + "".join(f"{n / 2},{'ab'[n % 2]},{n % 3}\n" for n in rows))
    np.testing.assert_array_equal(table.features, np.c_[rows / 2, 1 - rows % 2, rows % 2])
    assert table.features.flags.c_contiguous
