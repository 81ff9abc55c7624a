import subprocess
import sys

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
