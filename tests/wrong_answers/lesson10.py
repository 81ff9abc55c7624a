import numpy as np


def bend_by(saved):
    def last_useful_size(sizes, steps):
        pairs = zip(sizes, steps, steps[1:], strict=False)
        return next((size for size, now, then in pairs if saved(now, then) < 0.5), sizes[-1])

    return last_useful_size


def quickest_by(seconds):
    return lambda sizes, steps, *costs: sizes[np.argmin(seconds(*np.array([sizes, steps]), *costs))]


WRONG = {
    "10-third-of-the-noise": [(60, "square root"), (80, "halves")],
    "10-find-the-bend": [
        (bend_by(lambda now, then: now - then), "under a half"),
        (bend_by(lambda now, then: (then - now) / now), "worth it"),
        (bend_by(lambda now, then: (now - then) / then), "40% of 100"),
        (lambda sizes, steps: 1, "not one of the sizes"),
    ],
    "10-quickest-size": [
        (quickest_by(lambda size, n, fixed, per_row: fixed + n * per_row * size), "only 40"),
        (quickest_by(lambda size, n, fixed, per_row: n * (fixed + per_row)), "only 1600"),
    ],
}
ALSO_RIGHT = {"10-find-the-bend": [bend_by(lambda now, then: 1 - then / now)]}
