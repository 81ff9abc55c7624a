"""Lesson 08's training runs. They are kept out of the notebook so that the curve comes first."""

from course_utils.exercises.mysteries.cases import mystery, plot_healthy_runs

__all__ = ["mystery", "plot_healthy_runs"]
