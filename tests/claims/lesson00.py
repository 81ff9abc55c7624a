assert data.train.num_examples == 3500
assert list(labels[::500]) == list(range(10))
assert history.loss[-1] < history.loss[0] / 2
assert max(history.loss[-1], history.val_loss[-1]) < history.baseline_loss / 4
assert 0.87 < history.val_accuracy[-1] < 0.94  # "about nine in ten"
