"""Figures from plain arrays and histories. A `plot_` function takes `ax=` and returns it."""

from course_utils.plots.batches import plot_batches
from course_utils.plots.canvas import as_png
from course_utils.plots.losses import plot_losses
from course_utils.plots.shapes import plot_shapes

__all__ = ["as_png", "plot_batches", "plot_losses", "plot_shapes"]
