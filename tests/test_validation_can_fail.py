"""Break a copy of a lesson, and see nbval go red."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from lesson_tools import LESSONS, code_cells, read

SANITIZER = Path(__file__).with_name("nbval.cfg")


@pytest.mark.parametrize(
    ("number", "old", "new", "complaint"),
    [
        pytest.param("01", "np.array(uneven)", "x = uneven", "evalue", id="no longer raises"),
        pytest.param("01", "np.array(uneven)", "uneven.train", "AttributeError", id="other error"),
        pytest.param("01", "[1, 200, 5000]", "[1, 201, 5000]", "(201, 784)", id="other shape"),
        pytest.param(
            "04",
            "self.cursor += 1\n        return self.features[rows], self.labels[rows]",
            "self.cursor += 1\n        return self.features[rows], self.labels[sorted(rows)]",
            "Input:\ncheck_batcher(DataSet)",
            id="misaligned labels",
        ),
    ],
)
def test_a_broken_lesson_fails(tmp_path, number, old, new, complaint):
    notebook = read(number)
    [cell] = [cell for cell in code_cells(notebook) if old in cell.source]
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, tmp_path / "copy.ipynb")
    shutil.copytree(LESSONS[number].parent / "data", tmp_path / "data")
    options = ["--nbval", "--nbval-current-env", f"--nbval-sanitize-with={SANITIZER}"]
    command = [sys.executable, "-X", "utf8", "-m", "pytest", "--color=no", *options, "copy.ipynb"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert run.returncode == 1
    assert re.search(r"\b1 failed, \d+ passed", run.stdout), run.stdout
    assert complaint in run.stdout
