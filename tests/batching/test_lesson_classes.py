"""The classes written in lessons 04 and 05 behave as the library's do."""

import copy
from functools import cache
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lesson_tools import code_cells, define, read

import course_utils


@cache
def written_in(number):
    cells = [c for c in code_cells(read(number)) if "lesson-class" in c.metadata.get("tags", [])]
    return define("\n".join(cell.source for cell in cells), {"np": np, "copy": copy})


@pytest.mark.filterwarnings("ignore:A batch of")
@given(st.integers(1, 20), st.lists(st.integers(1, 45), max_size=10), st.integers(0, 99))
def test_dataset(n_rows, sizes, seed):
    arrays = np.arange(n_rows)[:, None] * [2, 3], np.arange(n_rows)
    lesson = written_in("04")["DataSet"](*arrays, seed=seed)
    library = course_utils.DataSet(*arrays, seed=seed)
    assert lesson.num_examples == library.num_examples
    for size in sizes:
        np.testing.assert_equal(lesson.next_batch(size), library.next_batch(size))


@given(st.integers(1, 20), st.integers(1, 22), st.integers(0, 99))
def test_training_epochs(n_rows, size, seed):
    def epochs(cls):
        try:
            made = cls(list(range(n_rows)), size, np.random.default_rng(seed))
        except ValueError:
            return "refused"
        return [(len(epoch), list(epoch), epoch[-1]) for epoch in islice(made, 3)]

    assert epochs(written_in("05")["TrainingEpochs"]) == epochs(course_utils.TrainingEpochs)
