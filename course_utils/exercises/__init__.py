"""Exercises that answer back. Each lesson's exercises live in its own `lessonNN` module.

`registry.py` finds an exercise, `checking.py` judges an answer with the help of `blanks.py` and
`mistakes.py`, and `replies.py` shows the result.
"""

from course_utils.exercises.registry import exercise, exercises_of

__all__ = ["exercise", "exercises_of"]
