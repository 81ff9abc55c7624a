"""`explain` runs none of the student's code, changes nothing, copies no data and never raises."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils import Diagnosis, explain
from scripts.write_error_index import error_of


def variables(error):
    return error.__traceback__.tb_next.tb_frame.f_globals


def test_no_call_property_or_iterator_is_run_again():
    error = error_of("""
runs = []
class Loader:
    @property
    def rows(self):
        runs.append("rows")
        return np.ones(3)
    def __getattr__(self, name):
        runs.append(name)
        raise AttributeError(name)
    def __len__(self):
        runs.append("len")
        return 1
    __repr__ = __bool__ = __iter__ = __eq__ = __getitem__ = __len__
loader, stream = Loader(), iter([np.ones(3), np.zeros(3)])
keras.layers.Dense(1)(loader.rows + next(stream))
""")
    assert explain(error).kind == "missing-batch-axis"
    assert variables(error)["runs"] == ["rows"]
    assert next(variables(error)["stream"]).tolist() == [0, 0, 0]


def test_a_dataset_is_not_read():
    error = error_of("""
served = []
def rows():
    served.append(1)
    yield np.ones(3, "float32")
dataset = tf.data.Dataset.from_generator(rows, output_signature=tf.TensorSpec([3]))
keras.Sequential([keras.Input((3,)), keras.layers.Dense(1)]).predict(dataset, verbose=0)
""")
    before = len(variables(error)["served"])
    assert explain(error).kind == "missing-batch-axis"
    assert len(variables(error)["served"]) == before


def test_variables_and_traceback_stay_as_they_were():
    error = error_of("rows = [[1, 2], [3]]\nnp.array(rows)")
    names, traceback, args = dict(variables(error)), error.__traceback__, error.args
    assert explain(error).kind == "ragged-rows"
    assert variables(error) == names and names["rows"] == [[1, 2], [3]]
    assert error.__traceback__ is traceback and error.args == args


@pytest.mark.parametrize(
    ("program", "kind"),
    [
        ("huge = np.broadcast_to(1.0, (10**9, 784))\nhuge.train", "not-a-dataset"),
        ("huge = np.broadcast_to('a', (10**8, 9))\nnp.asarray(huge[:2], float)", "non-numeric"),
        ("huge = [[1, 2]] * 10**6 + [[3]]\nnp.array(huge)", "ragged-rows"),
    ],
)
def test_huge_data_is_only_sampled(program, kind):
    error = error_of(program)
    explain(error)  # the first call compiles the patterns
    tracemalloc.start()
    diagnosis = explain(error)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert diagnosis.kind == kind and peak < 2_000_000


def test_text_from_the_data_stays_text():
    error = error_of("""
table = pd.DataFrame({"<b>town</b>": ["<i>Oslo</i> & `x`"]})
table.to_numpy("float32")
""")
    html = explain(error)._repr_html_()
    assert "&lt;b&gt;town" in html and "&lt;i&gt;Oslo&lt;/i&gt; &amp;" in html
    assert "<i>" not in html and "<b>town" not in html and "<code>x" not in html


def test_tensorflow_is_not_imported():
    program = """
import sys
from course_utils import explain
print(explain("module 'tensorflow' has no attribute 'placeholder'").kind)
print(sorted({"tensorflow", "keras"} & sys.modules.keys()))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.split() == ["tf1-api", "[]"], result.stderr


@pytest.mark.parametrize("thing", [None, 3, ValueError, ValueError(), ValueError(np.ones(3))])
def test_anything_else_gives_none(thing):
    assert explain(thing) is None


shapes = st.lists(st.sampled_from([None, 0, 1, 3, 32]), max_size=4).map(tuple)


@given(shapes, shapes)
def test_any_two_shapes_give_a_printable_diagnosis_or_none(given, wanted):
    found = explain(f"Cannot feed value of shape {given} for Tensor x:0, which has shape {wanted}")
    assert found is None or isinstance(found, Diagnosis) and found.kind in found._repr_html_()
    assert found is None or given != wanted
