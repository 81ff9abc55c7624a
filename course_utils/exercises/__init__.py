"""Exercises that answer back. Each lesson's exercises live in its own `lessonNN` module."""

from .registry import exercise, exercises_of

__all__ = ["exercise", "exercises_of"]
