"""Every exercise: the solution passes, and each wrong answer gets the reply meant for it."""

from importlib import import_module

import pytest
from lesson_tools import LESSONS

from course_utils.exercises import exercises_of
from course_utils.exercises.checking import Question

EXERCISES = {name: task for number in LESSONS for name, task in exercises_of(number).items()}
every_exercise = pytest.mark.parametrize("task", EXERCISES.values(), ids=EXERCISES)


def answers(task):
    return import_module(f"wrong_answers.lesson{task.name[:2]}")


def wrong_answers(task):
    if isinstance(task, Question):
        return [pair for pair in task.replies.items() if pair[0] != task.right_answer]
    return answers(task).WRONG[task.name]


@every_exercise
def test_right_answers_pass(task):
    others = getattr(answers(task), "ALSO_RIGHT", {}).get(task.name, [])
    for answer in [task.right_answer, *others]:
        result = task.check(answer)
        assert result.status == "passed", result


@every_exercise
def test_blank_is_not_attempted(task):
    assert task.check(...).status == "not-attempted"


@every_exercise
def test_wrong_answers_get_their_own_replies(task):
    assert len({reply for _, reply in wrong_answers(task)}) >= 2
    for answer, reply in wrong_answers(task):
        result = task.check(answer)
        assert result.status == "failed"
        assert reply.lower() in result.message.lower()


@every_exercise
def test_odd_answers_fail_without_raising(task):
    for answer in (None, "no idea", object(), lambda *args, **kwargs: None):
        assert task.check(answer).status == "failed"


@every_exercise
def test_hints_are_graded_and_the_solution_says_why(task):
    assert len({task.hint().text for _ in task.hints}) == len(task.hints)
    assert len(task.hints) >= (1 if isinstance(task, Question) else 2)
    assert len(task.why) > 20
    assert task.solution_code in str(task.solution())
