import csv
import json

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from course_utils import exercise, lessons
from course_utils.exercises.replies import RESULT_TYPE
from course_utils.exercises.solving import solved
from course_utils.workshop import grade as grading
from course_utils.workshop import kernel
from course_utils.workshop.cli import main
from course_utils.workshop.copies import read_notebook
from course_utils.workshop.marking import Mark, course_exercises

LESSON = lessons.FOLDER / "01_rows_and_batches.ipynb"
NAMES = [name for name in course_exercises() if name.startswith("01")]
FIRST, SECOND, THIRD = [name for name in NAMES if exercise(name).variable == "answer"][:3]
IMPORT = "from course_utils import exercise"


def right(name):
    return f'{exercise(name).solution_code}\nexercise("{name}").check(answer)'


def wrong(name):
    return f'exercise("{name}").check("wrong")'


def hand_in(path, notebook):
    if isinstance(notebook, list):
        notebook = new_notebook(cells=[new_code_cell(source) for source in [IMPORT, *notebook]])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook))


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    solution = solved(read_notebook(LESSON))
    solution.metadata.kernelspec = {"name": "not-installed", "display_name": "Mine"}
    hand_in(folder / "élève 学生/week 1/final (2).ipynb", solution)
    hand_in(folder / "élève 学生" / LESSON.name, read_notebook(LESSON))

    forged = new_notebook(cells=[new_code_cell(IMPORT), new_code_cell(wrong(FIRST))])
    claim = {RESULT_TYPE: {"exercise": FIRST, "status": "passed", "message": "Yes."}}
    forged.cells[1].outputs = [new_output("display_data", claim)]
    hand_in(folder / "forged" / LESSON.name, forged)
    hand_in(folder / "forged/.ipynb_checkpoints/old.ipynb", [right(FIRST)])

    hand_in(folder / "=1+1" / LESSON.name, read_notebook(LESSON))
    (folder / "absent").mkdir()
    (folder / "__MACOSX").mkdir()
    hand_in(folder / "corrupt/mine.ipynb", solution)
    (folder / "corrupt/mine.ipynb").write_text(json.dumps(solution)[:-50])
    (folder / "empty file").mkdir()
    (folder / "empty file" / LESSON.name).touch()

    uses_files = (
        "import helper\nopen('data/penguins.csv').close()\nopen('helper.py', 'w').close()\n"
    )
    cells = [
        "def broken(:\n" + right(FIRST),
        uses_files + right(SECOND),
        right(THIRD),
        wrong(THIRD),
    ]
    hand_in(folder / "slips/a.ipynb", cells)
    (folder / "slips/helper.py").write_text("value = 1")

    before = snapshot(folder)
    out = tmp_path_factory.mktemp("out") / "grades.csv"
    assert main(["grade", str(folder), "--out", str(out)]) == 0
    assert snapshot(folder) == before
    return rows_of(out)


def statuses(rows, student, names=NAMES):
    own = {row["exercise"]: row["status"] for row in rows if row["student"] == student}
    return [own[name] for name in names]


def test_there_is_a_row_for_each_student_and_exercise(graded):
    assert list(graded[0]) == ["student", "lesson", "exercise", "status", "message"]
    assert len(graded) == 7 * len(course_exercises())
    assert {row["lesson"] for row in graded if row["exercise"] == FIRST} == {LESSON.stem}


def test_a_renamed_solution_passes_beside_a_blank_copy(graded):
    assert set(statuses(graded, "élève 学生")) == {"passed"}


def test_stored_outputs_and_checkpoints_count_for_nothing(graded):
    assert statuses(graded, "forged", [FIRST]) == ["failed"]


@pytest.mark.parametrize("student", ["absent", "'=1+1"])
def test_missing_and_untouched_notebooks_are_not_attempted(graded, student):
    assert set(statuses(graded, student)) == {"not-attempted"}


@pytest.mark.parametrize("student", ["corrupt", "empty file"])
def test_a_damaged_notebook_costs_its_own_lesson(graded, student):
    errors = [r["exercise"] for r in graded if (r["student"], r["status"]) == (student, "error")]
    assert errors == NAMES


def test_an_error_costs_one_cell_and_the_last_attempt_counts(graded):
    assert statuses(graded, "slips", [FIRST, SECOND, THIRD]) == ["error", "passed", "failed"]


@pytest.mark.parametrize(
    "trouble, words",
    [
        ("while True: print('again')", "never ends"),
        ("import signal\nsignal.signal(2, signal.SIG_IGN)\nwhile True: pass", "never ends"),
        ("import os; os._exit(1)", "kernel died"),
        ("import time\nhoard = b'x' * 400_000_000\ntime.sleep(60)", "over 0.3 GB"),
        ("input()", "StdinNotImplementedError"),
        ("exit()", ""),
    ],
)
def test_trouble_in_one_cell_spares_the_others(trouble, words, tmp_path, monkeypatch):
    monkeypatch.setattr(kernel, "MEMORY_LIMIT_GB", 0.3)
    # Only the cell in trouble gets a short limit, so that a slow machine changes nothing.
    run = kernel.Kernel.run
    monkeypatch.setattr(
        kernel.Kernel,
        "run",
        lambda self, code, left: run(self, code, 1 if code.count("while True") else left),
    )
    cells = ["kept = 7", trouble, "import time; time.sleep(0.3); assert kept == 7"]
    before, during, after = kernel.run_cells(cells, tmp_path, 300)
    assert (before.problem, after.problem) == ("", "")
    assert words in during.problem and bool(words) == bool(during.problem)


def test_a_cell_gets_half_of_the_time_left(tmp_path, monkeypatch):
    clock, limits = [0.0], []

    def use_it_all(self, source, seconds):
        limits.append(seconds)
        clock[0] += seconds + 10
        return kernel.Outcome(finished=False), True

    monkeypatch.setattr(kernel, "time", type("Clock", (), {"monotonic": lambda: clock[0]}))
    monkeypatch.setattr(kernel.Kernel, "run", use_it_all)
    outcomes = kernel.run_cells(["loop"] * 4, tmp_path, 100)
    assert limits == [50, 20, 5]
    assert outcomes[3].problem == "The notebook's 100 s ran out before it."


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1"])
def test_a_formula_stays_text(text):
    assert grading.as_text(text) == "'" + text


def test_the_hardest_exercise_comes_first():
    blank = dict.fromkeys(course_exercises(), Mark("not-attempted", ""))
    failed, passed = Mark("failed", ""), Mark("passed", "")
    marks = {
        "a": blank | {FIRST: failed, SECOND: failed, THIRD: passed},
        "b": blank | {FIRST: passed, SECOND: failed},
    }
    table = [line.split() for line in grading.hardest(marks).splitlines()[1:]]
    assert table == [[SECOND, "2", "0", "0", "0"], [FIRST, "1", "0", "1", "0"]]


def test_an_interrupted_run_keeps_the_finished_students(tmp_path, monkeypatch):
    for student in "ab":
        (tmp_path / student).mkdir()
    mark = grading.mark_student

    def stop_at_b(folder, seconds):
        if folder.name == "b":
            raise KeyboardInterrupt
        return mark(folder, seconds)

    monkeypatch.setattr(grading, "mark_student", stop_at_b)
    assert main(["grade", str(tmp_path), "--out", str(tmp_path / "grades.csv")]) == 130
    assert {row["student"] for row in rows_of(tmp_path / "grades.csv")} == {"a"}
    assert (tmp_path / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["nowhere"], "nowhere is not a folder"),
        (["class/a"], "has no subfolders"),
        (["class", "--timeout", "0"], "--timeout is 0"),
        (["class", "--timeout", "nan"], "--timeout is nan"),
        (["class", "--out", "class/a/grades.csv"], "among a student's files"),
        (["class", "--out", "register.csv"], "is not a table of grades"),
    ],
)
def test_bad_arguments_are_refused(arguments, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class/a").mkdir(parents=True)
    (tmp_path / "register.csv").write_text("name,seat\n")
    before = snapshot(tmp_path)
    assert main(["grade", *arguments]) == 1
    assert words in capsys.readouterr().err
    assert snapshot(tmp_path) == before
