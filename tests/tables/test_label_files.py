import ast
import re

import numpy as np
import pandas as pd
import pytest

from course_utils import load_table

FEATURES = "0.5,1.5\n2.5,3.5\n4.5,5.5\n6.5,7.5\n8.5,9.5\n0.25,0.75\n"
CLASSES = [0, 1, 1, 0, 1, 0]


def lines(first, second):
    return "".join(f"{(first, second)[label]}\n" for label in CLASSES)


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (lines(1, 3), ["1", "3"]),
        (lines("0.000e+00", "1.000e+00"), ["0", "1"]),
        ("class\n" + lines(1, 3), ["1", "3"]),
        (lines("cat", "dog"), ["cat", "dog"]),
        ("pet\n" + lines("cat", "dog"), ["cat", "dog"]),
        ("My pets\n\npet\n" + lines("cat", "dog"), ["cat", "dog"]),
        (lines("class 1", "class 2"), ["class 1", "class 2"]),
        ("1\n  \n3\n3\n1\n3\n1\n", ["1", "3"]),
        ("1,3,3,1,3,1", ["1", "3"]),
        ("1 3 3 1 3 1\n", ["1", "3"]),
        ("cat;dog;dog;cat;dog;cat;\r\n", ["cat", "dog"]),
        ("pet,cat,dog,dog,cat,dog,cat\n", ["cat", "dog"]),
        (lines("1,0", "0,1"), ["0", "1"]),
        (lines("1 0", "0 1"), ["0", "1"]),
        ("cat,dog\n" + lines("True,False", "False,True"), ["cat", "dog"]),
        ("0,1\n" + lines("1.0,0.0", "0.0,1.0"), ["0", "1"]),
        ("1,0,0,1,0,1\n0,1,1,0,1,0\n", ["0", "1"]),
        (pd.Series(CLASSES, name="y").to_csv(), ["0", "1"]),
        (pd.Series(CLASSES).to_csv(), ["0", "1"]),
        (pd.Series(CLASSES).to_csv(header=False), ["0", "1"]),
    ],
)
def test_classes(save, content, names):
    table = load_table(save(FEATURES), labels=str(save(content, "labels.csv")))
    assert table.features.shape == (6, 2)
    assert (table.labels.tolist(), table.class_names) == (CLASSES, names)


@pytest.mark.parametrize("row", [",1,3,,1,3", ",cat,dog,,cat,dog", "1,3,,1,3,"])
def test_a_row_of_labels_with_a_gap_at_one_end(save, row):
    table = load_table(save(FEATURES), labels=save(row, "y.csv"))
    kept = [at for at, label in enumerate(row.split(",")) if label]
    assert table.labels.tolist() == [0, 1, 0, 1]
    assert table.features.tolist() == np.loadtxt(FEATURES.split(), delimiter=",")[kept].tolist()


def test_a_rare_class_on_the_first_line_is_not_a_header(save):
    table = load_table(save(FEATURES), labels=save("ant\ncat\ncat\ndog\ncat\ncat\n", "y.txt"))
    assert table.labels.tolist() == [0, 1, 1, 2, 1, 1]


def test_several_targets(save):
    table = load_table(save(FEATURES), labels=save("u,v\n" + lines("1.5,2", "3,4.5"), "y.csv"))
    assert table.class_names is None
    assert table.labels[:2].tolist() == [[1.5, 2], [3, 4.5]]


def test_decimal_commas_in_one_column(save):
    features = save(FEATURES.replace(",", ";").replace(".", ","))
    table = load_table(features, labels=save(lines("17,5", "2,25"), "y.csv"))
    assert table.labels[:2].tolist() == [17.5, 2.25]


def test_a_blank_line_is_a_missing_label_only_if_the_count_needs_it(save):
    table = load_table(save(FEATURES), labels=save("0\n\n1\n0\n1\n0\n", "y.csv"))
    assert table.features[:2, 0].tolist() == [0.5, 4.5] and len(table.labels) == 5
    table = load_table(save(FEATURES), labels=save("0\n\n1\n1\n0\n1\n0\n", "y.csv"))
    assert table.labels.tolist() == CLASSES


@pytest.mark.parametrize(
    "labels", [CLASSES, [CLASSES], np.eye(2, dtype=bool)[CLASSES], np.array(["a", "b"])[CLASSES]]
)
def test_images_and_labels_as_arrays(tmp_path, labels):
    images = np.random.default_rng(0).integers(0, 255, (6, 2, 3), np.uint8)
    np.save(tmp_path / "x.npy", images)
    np.save(tmp_path / "y.npy", labels)
    table = load_table(tmp_path / "x.npy", labels="y.npy")  # found beside the features
    with pytest.raises(ValueError, match="x.npy has more than two axes"):
        load_table(tmp_path / "x.npy")
    assert table.features.tolist() == images.reshape(6, 6).tolist()
    assert table.labels.tolist() == CLASSES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0\n1\n1\n0\n1\n", "data.csv has 6 rows but y.csv has 5 labels"),
        ("0\n" + lines(0, 1), "6 rows but y.csv has 7 labels.*If '0' is a header, pass label_"),
        ("a,b,c,d,e,f\n1,0,0,1,0,1\n", "along a row, pass label_options={'transpose': True}"),
        ("ant\nant\n" + lines("cat", "dog"), "6 rows but y.csv has 8 labels"),
        ("pet\ncat\ndog\ncat\ndog\ncat\n", "5 labels below its header"),
        ("0\n1\noops\n0\n1\n0\n", "y.csv, line 3.*'oops'"),
        ("", "y.csv is empty"),
    ],
)
def test_faults(save, content, message):
    with pytest.raises(ValueError, match=message):
        load_table(save(FEATURES), labels=save(content, "y.csv"))


def test_a_blank_row_of_features_takes_its_label_with_it(save):
    table = load_table(save("1.5,2\n,\n2.5,1\n3.5,7\n"), labels=save("0\n0\n1\n0\n", "y.csv"))
    assert table.labels.tolist() == [0, 1, 0]


def test_both_files_with_the_headers_that_pandas_makes_up(save):
    table = load_table(save("0,1\n" + FEATURES), labels=save("0\n" + lines(0, 1), "y.csv"))
    assert table.labels.tolist() == CLASSES


def test_one_broken_one_hot_row(save):
    with pytest.raises(ValueError, match="y.csv, line 12: a one-hot row"):
        load_table(save(FEATURES * 2), labels=save("1,0\n" * 11 + "1,1\n", "y.csv"))


def test_ids_under_other_names_are_paired_and_left_out(save):
    features = save("number,x\n70,0.5\n9,1.5\n41,2.5\n")
    table = load_table(features, labels=save("case,y\n41,a\n70,a\n9,b\n", "y.csv"))
    assert (table.feature_names, table.labels.tolist()) == (["x"], [0, 1, 0])


@pytest.mark.parametrize("name", ["y", None])
@pytest.mark.parametrize("classes", [(0, 1), ("cat", "dog")])
@pytest.mark.parametrize("column", [[0.5, 1.5] * 3, ["p", "q"] * 3])
@pytest.mark.parametrize("indexed", [(True, True), (True, False), (False, True)])
def test_a_split_that_pandas_saved_with_its_shuffled_index(save, name, classes, column, indexed):
    index = [41, 7, 130, 2, 88, 19]
    features = pd.DataFrame({"x": column}, index).to_csv(index=indexed[0])
    labels = pd.Series(np.take(classes, CLASSES), index, name=name).to_csv(index=indexed[1])
    if name is None and not indexed[1]:
        labels = labels.removeprefix("0\n")  # alone, it could be a label
    table = load_table(save(features), labels=save(labels, "y.csv"))
    assert table.labels.tolist() == CLASSES
    assert table.feature_names in (["x"], ["x=p", "x=q"])


def test_a_shuffled_index_in_only_one_file(save):
    order = np.random.default_rng(0).permutation(6)
    features = pd.DataFrame({"x": np.arange(6) ** 2 + 0.5}, order)
    labels = pd.Series(CLASSES, name="y")
    table = load_table(save(features.to_csv()), labels=save(labels[order].to_csv(), "y.csv"))
    assert table.labels.tolist() == labels[order].tolist()
    with pytest.raises(ValueError, match="number their rows in different orders"):
        load_table(save(features.to_csv()), labels=save(labels.to_csv(), "y.csv"))


def test_ids_in_both_files_pair_the_rows(save):
    features = save("id,x\n7,0.5\n9,1.5\n4,2.5\n")
    table = load_table(features, labels=save("Id,y\n7,a\n9,b\n4,a\n", "y.csv"))
    assert table.labels.tolist() == [0, 1, 0]
    table = load_table(features, labels=save("Id,y\n4,a\n7,a\n9,b\n", "y.csv"))
    assert table.labels.tolist() == [0, 1, 0]
    with pytest.raises(ValueError, match="'Id' of y.csv and data.csv do not pair one to one"):
        load_table(features, labels=save("Id,y\n1,a\n2,a\n3,b\n", "y.csv"))


def advised(message):
    """The last label_options that a message spells out, as a student would copy them."""
    return ast.literal_eval(re.findall(r"label_options=({.*?})", message)[-1])


@pytest.mark.parametrize("title", ["Labels", "Ann's labels"])
def test_labels_on_another_sheet_of_the_same_workbook(tmp_path, title):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        rows = pd.DataFrame(np.loadtxt(FEATURES.split(), delimiter=","), columns=["a", "b"])
        rows.to_excel(book, sheet_name="Rows", index=False)
        pd.DataFrame({"y": CLASSES}).to_excel(book, sheet_name=title, index=False)
    mistaken = load_table(path, labels=path)
    assert "any score is too good" in mistaken.warnings[0]
    (note,) = (note for note in mistaken.notes if "To read another, pass label_options" in note)
    table = load_table(path, labels=path, label_options=advised(note))
    assert (table.features.shape, table.labels.tolist(), table.warnings) == ((6, 2), CLASSES, [])
    assert table.read(path, labels=path, label_options=advised(note)).labels.tolist() == CLASSES


def test_two_whole_numbers_or_one_with_a_decimal_comma(save):
    paths = {"path": save(FEATURES), "labels": save(lines("17,5", "2,25"), "y.csv")}
    (warning,) = load_table(**paths).warnings
    for options, first in [
        (advised(warning), 17.5),
        ({"decimal": ","}, 17.5),
        ({"sep": ","}, [17, 5]),
    ]:
        table = load_table(**paths, label_options=options)
        assert (table.labels[0].tolist(), table.warnings) == (first, [])


@pytest.mark.parametrize(
    ("content", "options", "names"),
    [
        (lines("oak, red", "oak, white"), {"sep": ";"}, ["oak, red", "oak, white"]),
        ("7\n" + lines(7, 8), {"header": True}, ["7", "8"]),
        (lines(7, 8) + "45\n", {"footer": 1}, ["7", "8"]),
        (lines("pšenice", "žito").encode("cp1250"), {"encoding": "cp1250"}, ["pšenice", "žito"]),
    ],
)
def test_label_options_leave_the_features_alone(save, content, options, names):
    table = load_table(save(FEATURES), labels=save(content, "y.csv"), label_options=options)
    assert table.features.shape == (6, 2)
    assert (table.labels.tolist(), table.class_names) == (CLASSES, names)


def test_an_error_in_a_label_file_names_its_own_argument(save):
    labels = save("913\n5.345\n1.200\n2.750\n640\n3.100\n", "y.csv")
    with pytest.raises(ValueError, match="decimals or thousands") as caught:
        load_table(save(FEATURES), labels=labels)
    table = load_table(save(FEATURES), labels=labels, label_options=advised(str(caught.value)))
    assert (table.features[0].tolist(), table.labels[:2].tolist()) == ([0.5, 1.5], [913, 5345])
    with pytest.raises(ValueError, match=r"check label_options={'sep': \.\.\.}"):
        load_table(save(FEATURES), labels=save("u,v\n" + lines("1,2,3", "4,5,6") + "x", "y.csv"))


def test_label_options_that_cannot_be_followed(save):
    with pytest.raises(ValueError, match="for a label file, but labels is -1"):
        load_table(save(FEATURES), label_options={"sep": ";"})
    for options in [{"delimiter": ";"}, ";"]:
        with pytest.raises(
            TypeError, match="label_options got .*It takes column, sheet, .* decimal"
        ):
            load_table(save(FEATURES), labels=save(lines(0, 1), "y.csv"), label_options=options)


def test_one_column_of_a_sheet_about_the_samples(save):
    features = save("sample,x\ns1,0.5\ns2,1.5\ns3,2.5\n")
    about = save(
        "sample,kind,age,mass,remark\ns3,b,7.5,1,\ns1,a,3.5,2,late\ns2,b,1.5,3,\n", "y.csv"
    )
    with pytest.raises(ValueError, match="y.csv has the columns 'kind', 'age', .*{'column': "):
        load_table(features, labels=about)
    for column in ("Kind", 1):
        table = load_table(features, labels=about, label_options={"column": column})
        assert (table.feature_names, table.labels.tolist()) == (["x"], [0, 1, 1])
        assert table.read(features, labels=about).labels.tolist() == [0, 1, 1]
    table = load_table(features, labels=about, label_options={"column": ["mass", "age"]})
    assert table.labels.tolist() == [[2, 3.5], [3, 1.5], [1, 7.5]]
    with pytest.raises(ValueError, match="y.csv has no such column. Did you mean 'kind'"):
        load_table(features, labels=about, label_options={"column": "knid"})


def test_a_test_label_file_with_its_columns_in_another_order(save):
    table = load_table(save(FEATURES), labels=save("cat,dog\n" + lines("1,0", "0,1"), "y.csv"))
    test = table.read(save(FEATURES), labels=save("dog,cat\n" + lines("0,1", "1,0"), "y.csv"))
    assert table.labels.tolist() == test.labels.tolist() == CLASSES
