import math

import numpy as np

WRONG = {
    "01-predict-shape": [((200, 784), "how many are there"), ((784, 150), "rows come first")],
    "01-count-steps": [
        (lambda n, size: n // size + 1, "n_rows=1 and batch_size=1: you return 2, so the last"),
        (lambda n, size: n / size, "whole numbers"),
        (lambda n, size: round(n / size), "never used"),
    ],
    "01-get-batch": [
        (lambda rows, i, size: rows[i : i + size], "starts at row 2"),
        (lambda rows, i, size: rows[i * size : size], "empty"),
        (lambda rows, i, size: rows[i * size : (i + 1) * size - 1], "ends just before"),
    ],
    "01-hidden-batch-size": [
        (lambda outputs, labels: np.sum(outputs.argmax(1) == labels) / 5000, "row count"),
        (lambda outputs, labels: np.sum(outputs.argmax(1) == labels), "between 0 and 1"),
    ],
}
ALSO_RIGHT = {
    "01-predict-shape": [[150, 784], np.array([150, 784])],
    "01-count-steps": [lambda n, size: math.ceil(n / size), lambda n, size: np.ceil(n / size)],
    "01-get-batch": [lambda rows, i, size: list(rows[i * size :][:size])],
    "01-hidden-batch-size": [lambda outputs, labels: np.mean(outputs.argmax(1) == labels)],
}
