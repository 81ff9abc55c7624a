"""Figures from plain arrays and histories. A `plot_` function takes `ax=` and returns it."""

from .batches import plot_batches
from .canvas import as_png
from .losses import plot_losses
from .shapes import plot_shapes

__all__ = ["as_png", "plot_batches", "plot_losses", "plot_shapes"]
