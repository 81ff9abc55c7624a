"""Copies of the course's files, written without harm to what is already there."""

import os
from collections.abc import Mapping
from pathlib import Path

import nbformat

from course_utils import lessons


def read_notebook(path: Path) -> nbformat.NotebookNode:
    return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)


def notebook_bytes(notebook: nbformat.NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def clear_outputs(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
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


def course_files(notebooks: Mapping[str, nbformat.NotebookNode]) -> dict[Path, bytes]:
    """A folder to work in: the notebooks at the top, beside data/ and the docs/ they link to."""
    files = {"data" / name: data for name, data in files_in(lessons.FOLDER / "data").items()}
    for name, page in files_in(lessons.FOLDER.parent / "docs").items():
        files["docs" / name] = page.replace(b"](../notebooks/", b"](../")
    for file_name, notebook in notebooks.items():
        files[Path(file_name)] = notebook_bytes(notebook).replace(b"](../docs/", b"](docs/")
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
