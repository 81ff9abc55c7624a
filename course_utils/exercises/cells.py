"""Exercises as they stand in a notebook's cells."""

import ast
import json
import re

from course_utils.lessons import lesson_paths

_CHECK = re.compile(r"""^[^#\n]*\bexercise\(\s*["']([\w-]+)["']\s*\)\s*\.check\(""", re.MULTILINE)


def checked_in(source: str) -> list[str]:
    """The names of the exercises that this cell's source checks."""
    return _CHECK.findall(source)


def starter_cell(name: str) -> str:
    """The source of the cell in which the course hands this exercise out, or ""."""
    for path in lesson_paths():
        if path.name[:2] == name[:2]:
            for cell in json.loads(path.read_bytes())["cells"]:
                source = "".join(cell["source"])
                if cell["cell_type"] == "code" and name in checked_in(source):
                    return source
    return ""


def definition_of(variable: str, source: str) -> ast.stmt | None:
    """The `def`, `class` or assignment in `source` that makes `variable`."""
    for statement in ast.parse(source).body:
        match statement:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                if name == variable:
                    return statement
    return None
