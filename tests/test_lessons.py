"""What nbval cannot see: silence, solved copies, the prose's claims and clean stored outputs."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from lesson_tools import LESSONS, code_cells, read, run

from course_utils.exercises import exercises_of
from course_utils.exercises.replies import RESULT_TYPE
from course_utils.exercises.solving import solved

CLAIMS = Path(__file__).parent / "claims"
every_lesson = pytest.mark.parametrize("number", LESSONS)


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def statuses(notebook):
    results = [o.data[RESULT_TYPE] for o in outputs(notebook) if RESULT_TYPE in o.get("data", {})]
    return {result["exercise"]: result["status"] for result in results}


@every_lesson
def test_solved_copy_passes_in_silence_and_the_claims_hold(number):
    notebook = solved(read(number))
    claims = (CLAIMS / f"lesson{number}.py").read_text(encoding="utf-8")
    notebook.cells.append(nbformat.v4.new_code_cell(claims))
    run(notebook, LESSONS[number].parent)
    assert statuses(notebook) == dict.fromkeys(exercises_of(number), "passed")
    assert [output.text for output in outputs(notebook) if output.get("name") == "stderr"] == []


@every_lesson
def test_stored_exercises_are_all_not_attempted(number):
    assert statuses(read(number)) == dict.fromkeys(exercises_of(number), "not-attempted")


@every_lesson
def test_stored_outputs_come_from_one_clean_run(number):
    cells = code_cells(read(number))
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        raised = any(output.output_type == "error" for output in cell.outputs)
        assert raised == ("raises-exception" in cell.metadata.get("tags", [])), cell.source
        text = json.dumps(
            [[o.get("text"), o.get("traceback"), o.get("evalue")] for o in cell.outputs]
        )
        assert not re.search(r"site-packages|/(home|root|tmp|Users)/", text), cell.source


@every_lesson
def test_every_picture_has_a_description(number):
    for cell in code_cells(read(number)):
        if any("image/png" in output.get("data", {}) for output in cell.outputs):
            assert len(cell.metadata.get("alt", "")) > 20, cell.source


@every_lesson
def test_no_cell_opts_out_of_validation(number):
    for cell in code_cells(read(number)):
        assert not re.search("nbval", cell.source + str(cell.metadata.get("tags")), re.IGNORECASE)
