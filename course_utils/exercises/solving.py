"""Make the solved copy of a lesson."""

import copy

from nbformat import NotebookNode

from course_utils.exercises.cells import checked_in, definition_of
from course_utils.exercises.registry import exercise


def solved(notebook: NotebookNode) -> NotebookNode:
    """Return a copy with each exercise's solution written in, and those cells' outputs cleared."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        for name in checked_in(cell.source) if cell.cell_type == "code" else []:
            cell.update(source=_with_solution(name, cell.source), outputs=[], execution_count=None)
    return notebook


def _with_solution(name: str, source: str) -> str:
    task = exercise(name)
    blank = definition_of(task.variable, source)
    if blank is None:
        raise ValueError(f"The cell that checks {name} must define `{task.variable}`.")
    first = min(node.lineno for node in [blank, *getattr(blank, "decorator_list", [])])
    lines = source.splitlines()
    lines[first - 1 : blank.end_lineno] = [task.solution_code]
    return "\n".join(lines)
