"""The advised fix, put in place of the lines that it replaces, makes the program run."""

from textwrap import dedent, indent

import pytest

from course_utils import explain
from course_utils.diagnosis.explaining.diagnosis import KINDS
from course_utils.lessons import FOLDER
from scripts.write_error_index import PAGE, error_of, page, read_cases

# Keras warns about some of these programs, which are faulty on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
CASES = read_cases("index")
ROUNDS = {case["id"]: case for number in range(1, 9) for case in read_cases(f"round{number}")}
# These fixes ask for something that only the student has: labels, a value to feed, or a graph.
NEED_MORE = ("none", "not-a-dataset", "unfed-placeholder", "tf1-api")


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


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in NEED_MORE])
def test_each_rewritten_line_runs_unless_the_program_needs_another_change(kind):
    failing = set()
    for name, case in ROUNDS.items():
        diagnosis = explain(error_of(case["code"])) if case["kind"] == kind else None
        if diagnosis and diagnosis.replaces and error_of(repaired(case["code"], diagnosis)):
            failing.add(name)
    flagged = {name for name, case in ROUNDS.items() if case.get("needs_another_change")}
    assert failing == {name for name in flagged if ROUNDS[name]["kind"] == kind}


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("learning-rate-slot-5", "lr_value = 0.1"),
        ("placeholder-made-again-5", "placeholder_value = np.ones((4, 4))"),
        ("feed-built-but-not-passed-5", ""),
        ("keep-prob-at-test-time-6", "keep_prob_value = 1.0"),
        ("notds-bunch", ""),
        ("list-labels-attribute-5", ""),
        ("array-num-examples-loop-5", ""),
        ("frame-next-batch-5", "labels = np.zeros(12)"),
    ],
)
def test_a_feed_or_a_container_runs_with_the_students_data(name, given):
    program = ROUNDS[name]["code"]
    assert error_of(f"{given}\n{repaired(program, explain(error_of(program)))}") is None


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("dtype-eager-divide", "is uint8, where float32 is needed"),
        ("divide-by-shape-count-6", "is int32, where"),
        ("labelshape-return-sequences", "Flatten"),
        ("one-hot-twice-in-map-5", "one-hot twice"),
        ("mask-void-255-5", "ignore_class=255"),
        ("validation-pair-crossed-6", "`Xb` has 9 rows, but `ya` has 27"),
        ("two-inputs-uneven-5", "`users` has 14 rows, but `items` has 13. Every input"),
        ("skip-after-batch-predict-5", "`skip(24)` skips all of its 3 elements"),
        ("date-text-in-values-6", "select_dtypes"),
        ("text-raw-reviews-into-embedding-8", "TextVectorization"),
        ("width-index-column-from-csv-8", 'drop(columns="Unnamed: 0")'),
        ("fixed-feed-class-predicts-few-7", "`self.inp`"),
    ],
)
def test_the_advice_suits_the_cause_and_does_not_merely_run(name, words):
    assert words in " ".join(str(explain(error_of(ROUNDS[name]["code"]))).split())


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
