"""The advised fix, put in place of the lines that it replaces, makes the program run."""

from textwrap import dedent, indent

import pytest

from course_utils import explain
from course_utils.diagnosis.explaining.diagnosis import KINDS
from course_utils.lessons import FOLDER
from scripts.write_error_index import PAGE, error_of, page, read_cases

CASES = read_cases("index")


def repaired(program, diagnosis):
    lines, length = program.splitlines(), len(diagnosis.replaces.splitlines())
    for start, line in enumerate(lines):
        if length and dedent("\n".join(lines[start : start + length])) == diagnosis.replaces:
            margin = line.removesuffix(line.lstrip())
            return "\n".join(
                [*lines[:start], indent(diagnosis.fix, margin), *lines[start + length :]]
            )
    raise AssertionError(f"The program has no line {diagnosis.replaces!r}.")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["message"][:50])
def test_the_fix_makes_the_program_run(case):
    diagnosis = explain(error_of(case["code"]))
    assert diagnosis.kind == case["kind"]
    assert error_of(repaired(case["code"], diagnosis)) is None


def test_every_kind_has_such_a_case_and_a_lesson():
    assert {case["kind"] for case in CASES} == KINDS.keys()
    assert all((FOLDER / f"{lesson}.ipynb").exists() for _, lesson in KINDS.values())


def test_the_page_of_errors_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run scripts/write_error_index.py"


def test_a_width_taken_from_the_row_count_is_not_mistaken_for_a_transposed_table():
    diagnosis = explain(
        error_of("""
spectra = np.ones((56, 286))
n_input = spectra.shape[0]
with tf.Graph().as_default():
    x = tf1.placeholder(tf.float32, [None, n_input])
    tf1.Session().run(x * 2, {x: spectra})
""")
    )
    assert diagnosis.fix == "x = tf1.placeholder(tf.float32, [None, 286])"


def test_a_line_with_accents_is_rewritten_in_the_right_place():
    diagnosis = explain(
        error_of('größe = tf.ones(3)\nprint("größe", keras.layers.Dense(1)(größe))')
    )
    assert diagnosis.fix == 'print("größe", keras.layers.Dense(1)(größe[None]))'


def test_the_validation_labels_are_blamed_when_it_is_they():
    program = """
model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(4, activation="softmax")])
model.compile("sgd", "categorical_crossentropy")
x, train_y, validation_y = np.ones((4, 3)), np.eye(4), np.arange(4)
model.fit(x, train_y, validation_data=(x, validation_y), verbose=0)
"""
    diagnosis = explain(error_of(program))
    assert "`validation_y`" in diagnosis.what
    assert error_of(repaired(program, diagnosis)) is None


def test_one_short_row_among_thousands_is_found():
    program = "rows = [[1, 2]] * 5000\nrows[4321] = [1]\nnp.array(rows)"
    assert "row 4321 has length 1" in explain(error_of(program)).what
