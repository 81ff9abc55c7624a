"""Figures from plain arrays and histories. Each `plot_` function takes `ax=` and returns the Axes."""

from .batches import plot_batches
from .canvas import as_png
from .losses import plot_losses
from .shapes import plot_shapes

__all__ = ["as_png", "plot_batches", "plot_losses", "plot_shapes"]
