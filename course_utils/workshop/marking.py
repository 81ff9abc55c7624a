"""One student's folder in, a mark for every exercise out."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from course_utils import lessons
from course_utils.exercises import exercises_of
from course_utils.exercises.cells import code_cells
from course_utils.workshop.kernel import Outcome, run_cells

# Of several copies of a lesson, the one that got furthest with an exercise counts.
WORST_TO_BEST = ["not-attempted", "error", "failed", "passed"]
_NOT_WORK = {"__MACOSX", "__pycache__", "site-packages"}


class Mark(NamedTuple):
    status: str
    message: str


def course_exercises() -> dict[str, str]:
    """The name of every exercise, with its lesson's."""
    paths = lessons.lesson_paths()
    return {name: path.stem for path in paths for name in exercises_of(path.name[:2])}


def mark_student(folder: Path, seconds: float) -> dict[str, Mark]:
    found: dict[str, list[Mark]] = {name: [] for name in course_exercises()}
    for path in work_in(folder):
        if path.name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt")):
            for name, mark in _mark_notebook(path, folder, seconds).items():
                found.get(name, []).append(mark)
    missing = Mark("not-attempted", "No notebook that was handed in checks this exercise.")
    return {
        name: max(marks, key=lambda mark: WORST_TO_BEST.index(mark.status), default=missing)
        for name, marks in found.items()
    }


def is_work(name: str) -> bool:
    """False for checkpoints, environments and what unzipping leaves behind."""
    return not name.startswith(".") and name not in _NOT_WORK


def work_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(filter(is_work, folders))
        paths = (Path(parent, name) for name in sorted(filter(is_work, files)))
        yield from filter(Path.is_file, paths)


def _named_in(text: str) -> list[str]:
    known = course_exercises()
    return [name for name in re.findall(r"\d\d-[\w-]+", text) if name in known]


def _mark_notebook(path: Path, student: Path, seconds: float) -> dict[str, Mark]:
    try:
        sources = code_cells(path)
    except (OSError, ValueError, LookupError, TypeError) as error:
        unreadable = Mark("error", f"{path.name} cannot be read as a notebook: {error}")
        return dict.fromkeys(_exercises_meant_by(path), unreadable)

    named = _named_in("\n".join(sources))
    if not named:
        return {}
    if any(sources == code_cells(lesson) for lesson in lessons.lesson_paths()):
        untouched = Mark("not-attempted", f"{path.name} is as it was handed out.")
        return dict.fromkeys(named, untouched)
    while not (_named_in(sources[-1]) or ".check(" in sources[-1]):
        sources.pop()  # what follows the last check cannot change a mark
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            beside_notebook = Path(scratch) / path.parent.relative_to(student)
            _copy_work(student, Path(scratch))
            _copy_work(lessons.FOLDER / "data", beside_notebook / "data")
            return _marks_from(sources, run_cells(sources, beside_notebook, seconds))
    except OSError as error:
        not_run = Mark("error", f"{path.name} could not be run: {error}")
        return dict.fromkeys(named, not_run)


def _marks_from(sources: list[str], outcomes: list[Outcome]) -> dict[str, Mark]:
    """An exercise's last attempt counts."""
    marks: dict[str, Mark] = {}
    for source, outcome in zip(sources, outcomes, strict=True):
        for result in outcome.results:
            match result:
                case {"exercise": str(name), "status": "not-attempted"}:
                    marks.setdefault(name, Mark("not-attempted", "It was left blank."))
                case {"exercise": str(name), "status": "passed" | "failed", "message": str(why)}:
                    marks[name] = Mark(result["status"], why)
        for name in _named_in(source) if outcome.problem and ".check(" in source else []:
            marks.setdefault(name, Mark("error", f"Its cell did not finish. {outcome.problem}"))
    return marks


def _exercises_meant_by(damaged: Path) -> list[str]:
    """The exercises of the lesson that the file is named after, or of which traces are left."""
    text = damaged.read_text("utf-8", "replace") if os.access(damaged, os.R_OK) else ""
    in_its_name = re.findall(r"(?<!\d)\d\d(?!\d)", damaged.stem)[:1]
    numbers = [name[:2] for name in _named_in(text)] or in_its_name
    return [name for name in course_exercises() if name[:2] in numbers]


def _copy_work(source: Path, target: Path) -> None:
    """Copy contents only: a link would lead back to the original, and it may be read-only."""
    for path in work_in(source):
        if os.access(path, os.R_OK):
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
