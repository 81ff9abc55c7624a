"""Copies of the course's files, written without harm to what is already there."""

import os
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_utils import lessons


def read_notebook(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def clear_outputs(notebook: NotebookNode) -> NotebookNode:
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def files_in(folder: Path) -> dict[Path, bytes]:
    """Every file under the folder that is not hidden, by its path relative to it."""
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        name: (folder / name).read_bytes()
        for name in names
        if not any(part.startswith(".") for part in name.parts)
    }


def course_files(change: Callable[[NotebookNode], NotebookNode]) -> dict[Path, bytes]:
    """The lessons, each passed through `change`, beside their data and glossary."""
    files = files_in(lessons.FOLDER)
    for path in lessons.lesson_paths():
        files[Path(path.name)] = notebook_bytes(change(read_notebook(path)))
    return files


def require_folder(folder: Path) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder. Give another name.")


def write_whole(path: Path, data: bytes) -> None:
    """Write the file in one piece, so that an interruption leaves no half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
