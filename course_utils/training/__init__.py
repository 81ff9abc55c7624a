"""Build a network and train it. This is the one part of the course that imports TensorFlow."""

from course_utils.quiet import quietly

with quietly():
    from course_utils.training.history import History
    from course_utils.training.loop import train
    from course_utils.training.mlp import build_mlp

__all__ = ["History", "build_mlp", "train"]
