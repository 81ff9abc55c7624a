"""Exercises of lesson 15: windows over time."""

from typing import Any

import numpy as np

from course_utils.exercises.checking import Exercise, prediction, question
from course_utils.exercises.mistakes import require, returned_array, returned_number, trying


def cut(series, length, ahead):
    features, labels = [], []
    for start in range(len(series) - length - ahead + 1):
        features.append(series[start : start + length])
        labels.append(series[start + length - 1 + ahead])
    return np.array(features), np.array(labels)


def judge_cut(answer: Any) -> None:
    meanings = {
        "inhomogeneous": "The pieces that you cut differ in length, so they cannot be stacked. "
        "A window has `length` values wherever it starts, and its label is one value.",
        "out of bounds": "An index ran past the end of the series. Count from the window's last "
        "value, which stands one place before the end of its slice.",
    }
    for count, length, ahead in [(4, 2, 1), (6, 2, 2), (9, 4, 3), (9, 1, 5), (5, 3, 2)]:
        series = np.arange(1, count + 1) * 10
        with trying(f"the series {series.tolist()}, length={length} and ahead={ahead}", meanings):
            features, labels = map(returned_array, _pair(answer(series.copy(), length, ahead)))
            right_features, right_labels = cut(series, length, ahead)
            for got, label, window, right in zip(features, labels, right_features, right_labels):
                require(
                    np.array_equal(got, window),
                    f"the window {window.tolist()} came out as {got.astype(int).tolist()}.",
                )
                require(
                    np.array_equal(label, right),
                    f"the window {window.tolist()} has the label {label.astype(int)}, not {right}.",
                )
            require(
                len(features) == len(labels) == len(right_labels),
                f"there are {len(features)} windows and {len(labels)} labels, but there is room "
                f"for {len(right_labels)} of each.",
            )


def split_by_time(rows, n_test, gap):
    test = rows[len(rows) - n_test :]
    training = rows[: len(rows) - n_test - gap]
    return training, test


def judge_split_by_time(answer: Any) -> None:
    for count, n_test, gap in [(6, 2, 1), (10, 2, 3), (5, 1, 0), (12, 5, 2)]:
        rows = np.arange(count)
        with trying(f"rows 0 to {count - 1}, n_test={n_test} and gap={gap}"):
            training, test = _pair(answer(rows.copy(), n_test, gap))
            right_training, right_test = split_by_time(rows, n_test, gap)
            for name, part, right in [
                ("test", test, right_test),
                ("training", training, right_training),
            ]:
                got = returned_array(part, f"`{name}`").astype(int).tolist()
                require(got == right.tolist(), f"`{name}` is {got}, not {right.tolist()}.")


def last_known_error(features, labels):
    misses = abs(features[:, -1] - labels)
    return np.mean(misses)


def judge_last_known_error(answer: Any) -> None:
    for features, labels in [
        ([[1, 2, 4]], [7]),
        ([[1, 2, 4], [2, 4, 7]], [7, 6]),
        ([[5, 3], [3, 8], [8, 1]], [8, 1, 2]),
    ]:
        with trying(f"the windows {features} and the labels {labels}"):
            arrays = np.array(features, float), np.array(labels, float)
            right, got = last_known_error(*arrays), returned_number(answer(*arrays))
            require(np.isclose(got, right), f"the result is {got:.3g}, not {right:.3g}.")


def _pair(result: Any) -> Any:
    is_pair = isinstance(result, tuple | list) and len(result) == 2
    require(is_pair, "the function should return two things, with a comma between them.")
    return result


EXERCISES = [
    prediction(
        "15-count-windows",
        88,
        wrong={
            10: "That many would fit side by side, but a window starts on every day.",
            91: "That many windows fit, but the last few have no label 3 days later.",
            90: "That would be right for a label 1 day ahead.",
            87: "One more: the first window counts too.",
        },
        otherwise="Count the days that can be a label.",
        hints=["The first window is days 1 to 10.", "The labels are days 13 to 100."],
        why="The first label is day 13 and the last is day 100, which makes 88.",
    ),
    Exercise(
        "15-cut-windows",
        judge_cut,
        cut,
        hints=[
            "A window that begins at `start` has its last value at `start + length - 1`.",
            "The label lies `ahead` places after that last value.",
        ],
        why="A window's last value is at `start + length - 1`, and its label is `ahead` further.",
    ),
    Exercise(
        "15-split-by-time",
        judge_split_by_time,
        split_by_time,
        hints=[
            "Each part is one slice. The test rows begin at `len(rows) - n_test`.",
            "The training rows begin at 0, and stop `gap` rows before the test rows begin.",
        ],
        why="The test rows are the latest, and the gap is taken from the end of the training rows.",
    ),
    Exercise(
        "15-last-known-error",
        judge_last_known_error,
        last_known_error,
        hints=[
            "Each row of `features` is a window, so you want the last column: `[:, -1]`.",
            "Take `abs` of each difference before `np.mean`, or the misses cancel out.",
        ],
        why="Each guess is its window's last value, and `abs` counts both kinds of miss alike.",
    ),
    question(
        "15-quiz-shuffle",
        "b",
        {
            "a": "Each row carries its own past inside its window, whenever it is served.",
            "b": "The split is already made, so no test window can get among the training rows.",
            "c": "Batches of neighbours are all alike, which makes for worse steps, not better.",
        },
        hints=["The leak came from which part a window was in. Can this shuffle change that?"],
    ),
    question(
        "15-quiz-prices",
        "c",
        {
            "a": "A price rarely moves much in a day, so repeating today's may come just as close.",
            "b": "The mean of past years is easy to beat when a series drifts.",
            "c": "Only what the network gains over the last known value is a forecast.",
        },
        hints=["How far off would you be if you always said 'the same as today'?"],
    ),
]
