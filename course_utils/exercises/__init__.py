"""Exercises that answer back. Each lesson's exercises live in its own `lessonNN` module."""

from course_utils.exercises.registry import exercise, exercises_of

__all__ = ["exercise", "exercises_of"]
