"""The right cause for each program, and silence for errors of other families."""

import linecache

import pytest

from course_utils import explain
from scripts.write_error_index import error_of, read_cases

# Keras warns about some of these programs, which are faulty on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SAMPLE = read_cases("sample")
ROUNDS = [case for number in range(1, 9) for case in read_cases(f"round{number}")]


def kind_of(error):
    return getattr(explain(error), "kind", "none")


@pytest.mark.parametrize("case", SAMPLE + ROUNDS, ids=lambda case: case["id"])
def test_the_cause_is_named(case):
    error = error_of(case["code"])
    assert error is not None
    if case.get("missed"):
        assert explain(error) is None
        return
    assert kind_of(error) == case["kind"]
    assert [word for word in case["mentions"] if word not in str(explain(error))] == []

    # Code typed at a prompt has no source. That may cost the answer, but never makes it wrong.
    linecache.clearcache()
    assert kind_of(error) in ({case["kind"]} if case in SAMPLE else {case["kind"], "none"})


def test_an_error_raised_from_another_is_explained_by_that_one():
    program = """
try:
    np.ones((4, 2)).train
except AttributeError as error:
    raise RuntimeError("training failed") from error
"""
    assert kind_of(error_of(program)) == "not-a-dataset"


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        (
            "Cannot feed value of shape (5000, 100) for Tensor 'Placeholder:0', "
            "which has shape '(200, 100)'",
            "fixed-batch",
        ),
        (
            "ValueError: Cannot feed value of shape (784,) for Tensor u'x:0',\n"
            "    which has shape '(?, 784)'",
            "missing-batch-axis",
        ),
        (
            "Cannot feed value of shape (1, 6, 9) for Tensor x:0, which has shape (None, 9)",
            "extra-batch-axis",
        ),
        (
            "Cannot feed value of shape (30, 12) for Tensor x:0, which has shape (None, 14)",
            "feature-width",
        ),
        (
            "Cannot feed value of shape (18,) for Tensor p:0, which has shape (None, 4)",
            "label-shape",
        ),
        (
            "Expected shape (None, 784), but input has incompatible shape (32,)",
            "missing-batch-axis",
        ),
        ("AttributeError: 'numpy.ndarray' object has no attribute 'train'", "not-a-dataset"),
        ("module 'tensorflow' has no attribute 'Session'", "tf1-api"),
        ("No module named 'tensorflow.examples.tutorials'", "tf1-api"),
        ("Data cardinality is ambiguous:\n  x sizes: 60000\n  y sizes: 10000\n", "row-count"),
        (
            "You must feed a value for placeholder tensor 'keep_prob' with dtype float",
            "unfed-placeholder",
        ),
        ("Can't convert non-rectangular Python sequence to Tensor.", "ragged-rows"),
        ("ZeroDivisionError: division by zero", "none"),
        ("could not convert string to float: 'fast'", "none"),
        ("'dict' object has no attribute 'train'", "none"),
        ("expected ndim=3, found ndim=2. Full shape received: (None, 8)", "none"),
        ("", "none"),
    ],
)
def test_a_pasted_message(message, kind):
    assert kind_of(message) == kind


def test_shapes_are_aligned_axis_by_axis():
    message = "Cannot feed value of shape (9, 9, 1) for Tensor x:0, which has shape (None, 9, 9, 1)"
    assert explain(message).shapes.splitlines() == [
        "wanted   None      9      9      1",
        "given       -      9      9      1",
        "            ^",
    ]


def test_a_removed_name_gets_both_the_old_way_and_todays():
    text = str(explain("module 'tensorflow._api.v2.train' has no attribute 'AdamOptimizer'"))
    assert "tf.compat.v1.train.AdamOptimizer" in text and "keras.optimizers.Adam" in text
