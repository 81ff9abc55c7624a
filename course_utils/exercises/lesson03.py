"""Exercises of lesson 03: ndarray has no train."""

from typing import Any

import numpy as np

from course_utils.exercises.checking import Exercise, question
from course_utils.exercises.mistakes import Wrong, require, returned_number, trying


def count_rows(features):
    return len(features)


def judge_rows(answer: Any) -> None:
    for shape in [(2, 3), (1, 4), (56, 286), (7, 4, 4)]:
        with trying(f"an array of shape {shape}"):
            got = returned_number(answer(np.zeros(shape)))
            require(got != np.prod(shape), f"you return {got:g}, which counts every number in it.")
            require(got != shape[1], f"you return {got:g}, which counts the columns.")
            require(got == shape[0], f"you return {got:g}, but it has {shape[0]} rows.")


def count_batches(n_rows, batch_size):
    if n_rows < batch_size:
        raise ValueError(f"{n_rows} rows do not fill one batch of {batch_size}.")
    return n_rows // batch_size


def judge_loud(answer: Any) -> None:
    for n_rows, batch_size in [(1, 2), (2, 2), (3, 2), (4, 2), (42, 100), (42, 8), (100, 100)]:
        right = n_rows // batch_size
        with trying(f"n_rows={n_rows} and batch_size={batch_size}"):
            try:
                got = answer(n_rows, batch_size)
            except ValueError:
                require(right == 0, "you raise the error, but there are rows for a full batch.")
                continue
            require(not isinstance(got, ValueError), "you return the error. `raise` it instead.")
            require(right > 0, f"you return {got}, but no batch is full: raise a `ValueError`.")
            require(returned_number(got) == right, f"you return {got}, but {right} are full.")


def placeholder_shapes(features, labels):
    x_shape = [None] + list(features.shape[1:])
    y_shape = [None] + list(labels.shape[1:])
    return x_shape, y_shape


def judge_shapes(answer: Any) -> None:
    for shapes in [((5, 3), (5,)), ((5, 3), (5, 2)), ((6, 4, 4), (6,)), ((56, 286), (56, 1))]:
        with trying(f"features of shape {shapes[0]} and labels of shape {shapes[1]}"):
            pair = answer(*map(np.zeros, shapes))
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise Wrong("return two shapes, one for `x` and one for `y`.")
            for name, got, shape in zip(["x_shape", "y_shape"], pair, shapes):
                require(isinstance(got, tuple | list) and got, f"`{name}` should be a list.")
                require(got[0] is None, f"`{name}` is {got}, which fixes the number of rows.")
                require(
                    tuple(got[1:]) == shape[1:],
                    f"`{name}` is {got}, but rows of shape {shape[1:]} need {[None, *shape[1:]]}.",
                )


EXERCISES = [
    Exercise(
        "03-count-rows",
        judge_rows,
        count_rows,
        hints=[
            "An array has neither `.train` nor `.num_examples`. What does it have?",
            "The rows are counted by the first number in `features.shape`.",
        ],
        why="`len` of an array is its number of rows, the same as `features.shape[0]`. "
        "That is all that `num_examples` ever was.",
    ),
    Exercise(
        "03-make-it-loud",
        judge_loud,
        count_batches,
        hints=[
            "Put an `if` before the `return`. When is there no full batch?",
            "100 rows do fill one batch of 100, so compare with `<`, not `<=`.",
        ],
        why="The check runs before any training, and its message gives both numbers, "
        "so whoever meets it knows what to change.",
    ),
    Exercise(
        "03-placeholder-shapes",
        judge_shapes,
        placeholder_shapes,
        hints=[
            "Each shape is `None`, followed by the shape of one row.",
            "`features.shape[1:]` is the shape of one row. Make it a list and put `[None]` before.",
        ],
        why="The first axis counts rows, so it becomes `None`. The rest is one row's shape.",
    ),
    question(
        "03-quiz-dataframe",
        "c",
        {
            "a": "No version of TensorFlow gives your DataFrame a `.train`. The tutorial's "
            "container had it, and only for the tutorial's digits.",
            "b": "Then the message would say `'numpy.ndarray'` in place of `'DataFrame'`.",
            "c": "It is the same fault with another type. `split(features, labels)` takes "
            "DataFrames too.",
        },
        hints=["Which object had a `.train` in the tutorial?"],
    ),
    question(
        "03-quiz-zero-cost",
        "b",
        {
            "a": "A tiny learning rate leaves the cost where it started, and that is well above 0.",
            "b": "Exactly 0 is the value that the sum started with. Print the number of batches.",
            "c": "A network starts with random weights. It cannot be perfect in its first epoch.",
        },
        hints=["What is `average_cost` before any batch has been added to it?"],
    ),
]
