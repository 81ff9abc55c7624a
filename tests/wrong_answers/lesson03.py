def too_strict(n_rows, batch_size):
    if n_rows <= batch_size:
        raise ValueError("too few rows")
    return n_rows // batch_size


WRONG = {
    "03-count-rows": [
        (lambda features: features.size, "every number"),
        (lambda features: features.shape[1], "counts the columns"),
        (lambda features: features.shape, "one number"),
        (lambda features: features.num_examples, "AttributeError"),
    ],
    "03-make-it-loud": [
        (too_strict, "there are rows for a full batch"),
        (lambda n, size: max(1, n // size), "no batch is full"),
        (lambda n, size: n // size or ValueError("too few"), "`raise` it"),
    ],
    "03-placeholder-shapes": [
        (lambda x, y: (x.shape, y.shape), "fixes the number of rows"),
        (lambda x, y: ([None, x.shape[1]], [None]), "need [None, 2]"),
    ],
}
ALSO_RIGHT = {
    "03-count-rows": [lambda features: features.shape[0]],
    "03-placeholder-shapes": [lambda x, y: ((None, *x[0].shape), (None, *y[0].shape))],
}
