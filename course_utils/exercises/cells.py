"""Exercises as they stand in a notebook's cells."""

import ast
import json
import re
from pathlib import Path

from course_utils.lessons import lesson_paths

_CHECK = re.compile(r"""^[^#\n]*\bexercise\(\s*["']([\w-]+)["']\s*\)\s*\.check\(""", re.MULTILINE)


def code_cells(path: Path) -> list[str]:
    """Each code cell's source. Outputs are not looked at, so they can neither help nor harm."""
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def checked_in(source: str) -> list[str]:
    """The names of the exercises that this cell's source checks."""
    return _CHECK.findall(source)


def starter_cell(name: str) -> str:
    """The source of the cell in which the course hands this exercise out, or ""."""
    paths = [path for path in lesson_paths() if path.name[:2] == name[:2]]
    return next(
        (cell for path in paths for cell in code_cells(path) if name in checked_in(cell)), ""
    )


def definition_of(variable: str, source: str) -> ast.stmt | None:
    """The `def`, `class` or assignment in `source` that makes `variable`."""
    for statement in ast.parse(source).body:
        match statement:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                if name == variable:
                    return statement
    return None
