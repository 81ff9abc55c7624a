import numpy as np


def squares(model, x, y, size):
    return [(model(x[i : i + size]) - y[i : i + size]) ** 2 for i in range(0, len(x), size)]


WRONG = {
    "06-count-weights": [(56, "biases"), (15, "every pair")],
    "06-loss-in-batches": [
        (lambda *given: np.mean([s.mean() for s in squares(*given)]), "count the same"),
        (lambda *given: sum(s.sum() for s in squares(*given)) / len(given[1]), "columns too"),
        (lambda model, x, y, size: np.mean((model(x) - y) ** 2), "Use batches"),
    ],
    "06-best-epoch": [
        (lambda loss, val_loss: np.argmin(val_loss), "count from 1"),
        (lambda loss, val_loss: np.argmin(loss) + 1, "validation loss is lowest"),
        (lambda loss, val_loss: min(val_loss), "which is a loss"),
    ],
    "06-baseline": [
        (lambda train, other: np.mean((other - other.mean(0)) ** 2), "peeks"),
        (lambda train, other: np.mean((other - train.mean()) ** 2), "one mean for all"),
    ],
}
ALSO_RIGHT = {
    "06-loss-in-batches": [lambda *given: np.concatenate(squares(*given)).mean()],
    "06-best-epoch": [lambda loss, val_loss: val_loss.index(min(val_loss)) + 1],
}
