import numpy as np

from course_utils import windows
from course_utils.exercises.lesson15 import cut


def label_inside(series, length, ahead):
    features, _ = cut(series, length, ahead)
    return features, features[:, -1]


WRONG = {
    "15-count-windows": [(91, "no label"), (10, "side by side"), (87, "One more")],
    "15-cut-windows": [
        (label_inside, "has the label 20, not 30"),
        (lambda series, length, ahead: cut(series, length, 1), "has the label 30, not 40"),
        (lambda series, length, ahead: cut(series[:-1], length, ahead), "room for 2"),
        (lambda series, length, ahead: np.array([series[n:length] for n in (0, 1)]), "in length"),
        (lambda series, length, ahead: series[1 + length + ahead], "past the end"),
    ],
    "15-split-by-time": [
        (lambda rows, n, gap: (rows[:-n], rows[-n:]), "`training` is [0, 1, 2, 3]"),
        (lambda rows, n, gap: (rows[n + gap :], rows[:n]), "`test` is [0, 1]"),
        (lambda rows, n, gap: (rows[:-n][:-gap], rows[-n:]), "`training` is []"),
    ],
    "15-last-known-error": [
        (lambda x, y: np.mean(abs(x[:, 0] - y)), "is 6, not 3"),
        (lambda x, y: np.mean(y - x[:, -1]), "is 1, not 2"),
    ],
}
ALSO_RIGHT = {
    "15-cut-windows": [lambda series, length, ahead: windows(series, length, ahead=ahead)],
    "15-split-by-time": [lambda rows, n, gap: (rows[: -n - gap], rows[-n:])],
}
