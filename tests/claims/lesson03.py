assert (data.train.num_examples, data.validation.num_examples) == (42, 14)
assert n_batches == 0
assert 0.3 < untrained < 0.7  # "a coin toss"
assert max(few_steps) < 0.6
assert np.mean(more_steps) >= 0.85
assert min(more_steps) > 0.75
assert round(0.85**14, 1) == 0.1  # "one try out of ten"
