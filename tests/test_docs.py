"""Every Python block in the README and docs/ runs as it stands, beside the lessons' data."""

import re
from pathlib import Path

import matplotlib
import pytest

from course_utils import exercise, explain

ROOT = Path(__file__).parents[1]
# The index of errors is made from programs that fail on purpose, and has its own test.
PAGES = [ROOT / "README.md", *sorted(set((ROOT / "docs").glob("*.md")) - {ROOT / "docs/errors.md"})]


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "code",
    [pytest.param(code, id=page.name) for page in PAGES for code in blocks(page, "python")],
)
def test_block_runs(code, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(ROOT / "notebooks")
    exec(code, {"exercise": exercise})


def test_the_readme_shows_the_explainers_real_words(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(
        "import numpy as np\n"
        "spectra, labels = np.ones((56, 286)), np.arange(56) % 2\n"
        "x, y = spectra.train.next_batch(8)\n"
    )
    with pytest.raises(AttributeError) as raised:
        exec(compile(program.read_text(), program, "exec"), {})
    assert blocks(ROOT / "README.md", "text") == [f"{explain(raised.value)}\n"]
