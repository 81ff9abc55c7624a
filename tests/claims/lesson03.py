assert (data.train.num_examples, data.validation.num_examples) == (42, 14)
assert n_batches == 0
assert 0.3 < untrained < 0.7  # "a coin toss"
assert max(few_steps) < 0.6
assert np.mean(more_steps) >= 0.85
assert min(more_steps) > 0.75
assert round(0.85**14, 1) == 0.1  # "one try out of ten"
# Students run cells twice: the split must not split its own result, and the warning comes once.
again = [cell for cell in In[:-1] if "\ndata = split(" in cell or "as caught" in cell]
assert len(again) == 2
for cell in again:
    exec(cell)
    exec(cell)
assert data.train.num_examples == 42 and caught == []
