"""Write docs/errors.md by running the programs in tests/explaining/cases/index.toml.

Usage: python scripts/write_error_index.py
"""

import linecache
import re
import tomllib
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from course_utils import explain, quietly
from course_utils.diagnosis.explaining.diagnosis import KINDS

with quietly():
    import keras
    import tensorflow as tf

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "errors.md"
INTRODUCTION = """\
# Errors, by their message

Find your message below; your numbers and names will differ. One message can have several causes,
so compare the shapes. To get such a diagnosis for your own code, see [the explainer](explain.md).

Each program really raises its error, and runs once the fix is in place. They assume:

```python
import keras
import numpy as np
import pandas as pd
import tensorflow as tf

tf1 = tf.compat.v1
```

`python scripts/write_error_index.py` writes this page from `tests/explaining/cases/index.toml`.

| Message | Cause |
| --- | --- |"""


def read_cases(name: str) -> list[dict[str, Any]]:
    path = ROOT / "tests" / "explaining" / "cases" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))["case"]


def error_of(program: str) -> Exception | None:
    """Run a program as a notebook would, so that its traceback leads to its source."""
    name = f"program-{hash(program)}"
    linecache.cache[name] = (len(program), None, program.splitlines(keepends=True), name)
    names = {"np": np, "pd": pd, "tf": tf, "keras": keras, "tf1": tf.compat.v1}
    try:
        exec(compile(program, name, "exec"), names)
    except Exception as error:
        return error
    return None


def section(case: dict[str, Any]) -> str:
    error = error_of(case["code"])
    if case["message"] not in str(error):
        raise ValueError(f"Expected {case['message']!r}, but the program raised: {error}")
    diagnosis = explain(error)
    headline, lesson = KINDS[diagnosis.kind]
    parts = [
        f"## {as_code(case['message'])}",
        f"```python\n{case['code']}```",
        fill(f"**{headline}.** {diagnosis.what}", 100, break_on_hyphens=False),
        f"```text\n{diagnosis.shapes}\n```" if diagnosis.shapes else "",
        fill(f"**Fix:** {diagnosis.advice}", 100, break_on_hyphens=False),
        f"```python\n{diagnosis.fix}\n```",
        f"More in [lesson {lesson[:2]}](../notebooks/{lesson}.ipynb).",
    ]
    return "\n\n".join(part for part in parts if part)


def as_code(message: str) -> str:
    return f"`` {message} ``" if "`" in message else f"`{message}`"


def anchor(heading: str) -> str:
    """The name that both GitHub and the exported site give to a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def page() -> str:
    cases = sorted(read_cases("index"), key=lambda case: case["message"].strip("'").lower())
    rows = [
        f"| [{as_code(case['message'])}](#{anchor(case['message'])}) | {KINDS[case['kind']][0]} |"
        for case in cases
    ]
    sections = [section(case) for case in cases]
    return "\n\n".join(["\n".join([INTRODUCTION, *rows]), *sections]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
