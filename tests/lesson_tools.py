"""Reading and running lessons, for the tests."""

import linecache
import os

import nbformat
from nbclient import NotebookClient

from course_utils.lessons import lesson_paths

LESSONS = {path.name[:2]: path for path in lesson_paths()}


def read(number):
    return nbformat.read(LESSONS[number], as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def run(notebook, folder):
    """Run as a student would: under pytest's variable, the kernel would hide C++ noise."""
    env = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    env.pop("TF_CPP_MIN_LOG_LEVEL", None)
    client = NotebookClient(notebook, timeout=600, resources={"metadata": {"path": folder}})
    return client.execute(env=env)


def define(source, namespace):
    """Run source as a kernel would, so that tracebacks can quote its lines."""
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), namespace)
    return namespace
