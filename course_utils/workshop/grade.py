"""`next-batch grade`: re-run each student's notebooks, and write a table of their exercises."""

import csv
import io
import math
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from course_utils.workshop.copies import write_whole
from course_utils.workshop.marking import Mark, course_exercises, is_work, mark_student

COLUMNS = ["student", "lesson", "exercise", "status", "message"]
LONGEST_MESSAGE = 1000


def grade(folder: Path, out: Path, timeout: float) -> int:
    if not 0 < timeout < math.inf:
        raise ValueError(f"--timeout is {timeout:g}. Give the seconds a notebook may take, as 300.")
    students = _students_in(folder)
    _require_safe_to_write(out, students)
    for stray in sorted(folder.glob("*.ipynb")):
        print(f"{stray.name} is in no student's subfolder, so it is not graded.")

    marks: dict[str, dict[str, Mark]] = {}
    try:
        for student in (progress := tqdm(students, unit="student")):
            progress.set_postfix_str(student.name)
            marks[student.name] = mark_student(student, timeout)
    finally:  # an interrupted run keeps the students it has finished
        if marks:
            write_whole(out, _table(marks))
            print(f"Wrote {out}, with {len(marks)} of {len(students)} students.")
    print(hardest(marks))
    return 0


def _students_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Give one with a subfolder for each student.")
    students = sorted(path for path in folder.iterdir() if path.is_dir() and is_work(path.name))
    if not students:
        raise ValueError(f"{folder} has no subfolders. Put each student's notebooks in their own.")
    return students


def _require_safe_to_write(out: Path, students: list[Path]) -> None:
    """Find out now, not after an hour of grading."""
    if any(out.resolve().is_relative_to(student.resolve()) for student in students):
        raise ValueError(f"{out} is among a student's files. Give --out a place outside them.")
    if not out.exists():
        write_whole(out, b"")
        out.unlink()
        return
    with out.open("r+", encoding="utf-8-sig", errors="replace") as earlier:
        if earlier.readline().strip() not in ("", ",".join(COLUMNS)):
            raise ValueError(f"{out} exists and is not a table of grades. Give --out another name.")


def as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading the cell as a formula."""
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + cell if risky else cell


def _table(marks: dict[str, dict[str, Mark]]) -> bytes:
    text = io.StringIO()
    # Quoted, so that a spreadsheet which splits at semicolons finds no formula inside a cell.
    text.write(",".join(COLUMNS) + "\r\n")
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    lesson_of = course_exercises()
    for student, own in marks.items():
        for name, (status, message) in own.items():
            one_line = " ".join(message.split())[:LONGEST_MESSAGE]
            writer.writerow(map(as_text, [student, lesson_of[name], name, status, one_line]))
    # Excel reads UTF-8 only after a byte order mark.
    return text.getvalue().encode("utf-8-sig", "replace")


def hardest(marks: dict[str, dict[str, Mark]]) -> str:
    """The five exercises that the most students tried without passing."""
    counts = {
        name: Counter(own[name].status for own in marks.values()) for name in course_exercises()
    }
    stuck = [name for name, count in counts.items() if count["failed"] or count["error"]]
    if not stuck:
        return "No exercise stands out as hardest: nobody tried one without passing."
    # An error weighs less than a wrong answer, since a damaged file gives one to a whole lesson.
    stuck.sort(
        key=lambda name: (
            -2 * counts[name]["failed"] - counts[name]["error"],
            counts[name]["passed"],
        )
    )
    statuses = ["failed", "error", "passed", "not-attempted"]
    lines = [f"{'Hardest exercises':<32}" + "".join(f"{status:>15}" for status in statuses)]
    for name in stuck[:5]:
        lines.append(f"{name:<32}" + "".join(f"{counts[name][status]:>15}" for status in statuses))
    return "\n".join(lines)
