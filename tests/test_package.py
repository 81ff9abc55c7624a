import subprocess
import sys

import pytest

import course_utils

LIGHT_USE = """
import sys, course_utils
assert "numpy" not in sys.modules
for name in set(course_utils.__all__) - {"build_mlp", "train", "History"}:
    getattr(course_utils, name)
assert "tensorflow" not in sys.modules
"""


def test_only_training_imports_tensorflow():
    run = subprocess.run([sys.executable, "-c", LIGHT_USE], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_every_public_name_is_documented():
    assert all(getattr(course_utils, name).__doc__ for name in course_utils.__all__)


@pytest.mark.parametrize("part", ["batching", "plots"])
def test_a_part_that_stands_alone_imports_no_other(part):
    code = f"import sys, course_utils.{part}; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.split(".")[1] for name in modules if name.startswith("course_utils.")} == {part}
